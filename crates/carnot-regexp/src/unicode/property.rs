//! The properties that `\p{…}` can name.

use std::sync::OnceLock;

use icu_properties::props::{
    BasicEmoji, GeneralCategory, GeneralCategoryGroup, IdContinue, IdStart, Script, WhiteSpace,
};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, CodePointSetDataBorrowed, EmojiSetData, PropertyParser};

use crate::char_set::CharSet;
use crate::text::MAX_CODE_POINT;

/// Every fully qualified emoji, one a line.
const EMOJI: &str = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt"));

#[derive(Clone, Copy, Debug)]
pub(crate) enum Property {
    UpTo(u32),
    Assigned,
    Binary(CodePointSetDataBorrowed<'static>),
    Category(GeneralCategoryGroup),
    Script(Script),
    ScriptExtensions(Script),
    /// The emoji of one kind, or of all.
    Emoji(Option<EmojiKind>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EmojiKind {
    Basic,
    Keycap,
    Flag,
    Modifier,
    Tag,
    Joined,
}

impl Property {
    /// Looks up what stands between the braces.
    pub fn parse(expression: &str) -> Option<Self> {
        let category = |name| PropertyParser::<GeneralCategoryGroup>::new().get_strict(name).map(Self::Category);
        match expression.split_once('=') {
            Some(("General_Category" | "gc", value)) => category(value),
            Some(("Script" | "sc", value)) => parse_script(value).map(Self::Script),
            Some(("Script_Extensions" | "scx", value)) => parse_script(value).map(Self::ScriptExtensions),
            Some(_) => None,
            None => category(expression).or_else(|| Self::parse_binary(expression)),
        }
    }

    fn parse_binary(name: &str) -> Option<Self> {
        Some(match name {
            "Any" => Self::UpTo(MAX_CODE_POINT),
            "ASCII" => Self::UpTo(0x7F),
            "Assigned" => Self::Assigned,
            "space" => Self::Binary(CodePointSetData::new::<WhiteSpace>()),
            "Basic_Emoji" => Self::Emoji(Some(EmojiKind::Basic)),
            "Emoji_Keycap_Sequence" => Self::Emoji(Some(EmojiKind::Keycap)),
            "RGI_Emoji_Flag_Sequence" => Self::Emoji(Some(EmojiKind::Flag)),
            "RGI_Emoji_Modifier_Sequence" => Self::Emoji(Some(EmojiKind::Modifier)),
            "RGI_Emoji_Tag_Sequence" => Self::Emoji(Some(EmojiKind::Tag)),
            "RGI_Emoji_ZWJ_Sequence" => Self::Emoji(Some(EmojiKind::Joined)),
            "RGI_Emoji" => Self::Emoji(None),
            _ => Self::Binary(CodePointSetData::new_for_ecma262(name.as_bytes())?),
        })
    }

    pub fn has_strings(self) -> bool {
        matches!(self, Self::Emoji(_))
    }

    /// The single code points that have the property. Those above `limit` may be left out.
    pub fn code_points(self, limit: u32) -> CharSet {
        match self {
            Self::UpTo(last) => CharSet::new([(0, last)]),
            Self::Assigned => category_members(GeneralCategoryGroup::Unassigned, limit).complement(),
            Self::Binary(set) => set.iter_ranges().take_while(|range| *range.start() <= limit).collect(),
            Self::Category(group) => category_members(group, limit),
            Self::Script(script) => CodePointMapData::<Script>::new().iter_ranges_for_value(script).collect(),
            Self::ScriptExtensions(script) => {
                ScriptWithExtensions::new().get_script_extensions_ranges(script).collect()
            }
            Self::Emoji(None | Some(EmojiKind::Basic)) => {
                let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
                basic.to_code_point_inversion_list_string_list().code_points().iter_ranges().collect()
            }
            Self::Emoji(_) => CharSet::default(),
        }
    }

    /// The sequences of several code points that have the property.
    pub fn strings(self) -> Vec<Vec<u32>> {
        let Self::Emoji(wanted) = self else { return Vec::new() };
        let sequences = EMOJI.lines().map(|line| line.chars().map(u32::from).collect::<Vec<_>>());
        sequences.filter(|emoji| emoji.len() > 1 && wanted.is_none_or(|kind| kind == emoji_kind(emoji))).collect()
    }
}

/// <https://www.unicode.org/reports/tr51/#Emoji_Sequences>
fn emoji_kind(sequence: &[u32]) -> EmojiKind {
    match sequence {
        _ if sequence.contains(&0x200D) => EmojiKind::Joined,
        [.., 0x20E3] => EmojiKind::Keycap,
        [.., 0x1F1E6..=0x1F1FF] => EmojiKind::Flag,
        [.., 0x1F3FB..=0x1F3FF] => EmojiKind::Modifier,
        [.., 0xE007F] => EmojiKind::Tag,
        _ => EmojiKind::Basic,
    }
}

/// ICU also knows codes of ISO 15924 that are no Unicode script; no character has those.
fn parse_script(name: &str) -> Option<Script> {
    let script = PropertyParser::<Script>::new().get_strict(name)?;
    CodePointMapData::<Script>::new().iter_ranges_for_value(script).next().map(|_| script)
}

fn category_members(group: GeneralCategoryGroup, limit: u32) -> CharSet {
    // Walking the trie is slow, and patterns tend to name categories many times over.
    static RUNS: OnceLock<Vec<(u32, u32, GeneralCategory)>> = OnceLock::new();
    let categories = CodePointMapData::<GeneralCategory>::new();
    if limit <= 0xFF {
        return (0..=limit).filter(|&unit| group.contains(categories.get32(unit))).map(|unit| unit..=unit).collect();
    }
    let all = || categories.iter_ranges().map(|run| (*run.range.start(), *run.range.end(), run.value)).collect();
    RUNS.get_or_init(all).iter().filter(|run| group.contains(run.2)).map(|run| run.0..=run.1).collect()
}

pub(crate) fn is_identifier_start(character: char) -> bool {
    matches!(character, '$' | '_') || CodePointSetData::new::<IdStart>().contains(character)
}

pub(crate) fn is_identifier_part(character: char) -> bool {
    matches!(character, '$' | '\u{200C}' | '\u{200D}') || CodePointSetData::new::<IdContinue>().contains(character)
}
