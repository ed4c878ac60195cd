//! Date patterns, with the [field symbols](https://unicode.org/reports/tr35/tr35-dates.html#Date_Field_Symbol_Table)
//! of UTS 35, and the way that ICU4X stores them.

use icu_datetime::provider::fields::{FieldLength, FieldNumericOverrides};
use icu_datetime::provider::packed_pattern::{GenericPackedPatterns, PackedPatterns};
use icu_datetime::provider::pattern::{GenericPatternItem, PatternItem};
use icu_datetime::provider::semantic_skeletons::GluePattern;
use zerovec::ule::VarULE;

use super::request::{Component, Form, ZoneForm};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub symbol: char,
    pub width: u8,
    /// A way to write the number that does not use the locale's digits, such as Hebrew letters.
    pub numerals: Option<FieldNumericOverrides>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Literal(char),
    Field(Field),
}

pub type Pattern = Vec<Item>;

pub const LENGTHS: [FieldLength; 6] =
    [FieldLength::One, FieldLength::Two, FieldLength::Three, FieldLength::Four, FieldLength::Five, FieldLength::Six];

/// The symbol and width of each [`ZoneForm`].
const ZONE_FIELDS: [(char, u8); 6] = [('z', 1), ('z', 4), ('O', 1), ('O', 4), ('v', 1), ('v', 4)];

impl Form {
    pub fn width(self) -> u8 {
        match self {
            Form::Numeric => 1,
            Form::TwoDigit => 2,
            Form::Short => 3,
            Form::Long => 4,
            Form::Narrow => 5,
        }
    }
}

impl Field {
    /// `None` for a zone and for the fraction of a second.
    pub fn component(self) -> Option<Component> {
        Some(match self.symbol {
            'E' | 'e' | 'c' => Component::Weekday,
            'G' => Component::Era,
            'y' | 'u' | 'U' | 'r' => Component::Year,
            'M' | 'L' => Component::Month,
            'd' => Component::Day,
            'a' | 'b' | 'B' => Component::DayPeriod,
            'h' | 'H' | 'k' | 'K' => Component::Hour,
            'm' => Component::Minute,
            's' => Component::Second,
            _ => return None,
        })
    }

    pub fn is_text(self) -> bool {
        matches!(self.symbol, 'E' | 'G' | 'U' | 'a' | 'b' | 'B')
            || matches!(self.symbol, 'M' | 'L' | 'e' | 'c') && self.width > 2
    }

    pub fn form(self) -> Form {
        match self.width {
            2 if !self.is_text() => Form::TwoDigit,
            _ if !self.is_text() || self.symbol == 'U' => Form::Numeric,
            4 => Form::Long,
            5 => Form::Narrow,
            _ => Form::Short,
        }
    }

    /// The kind of part that it makes.
    pub fn kind(self) -> &'static str {
        match self.symbol {
            'U' => "yearName",
            'r' => "relatedYear",
            'S' => "fractionalSecond",
            _ => self.component().map_or("timeZoneName", Component::name),
        }
    }
}

impl Item {
    pub fn new(symbol: char, width: u8) -> Self {
        Item::Field(Field { symbol, width, numerals: None })
    }

    pub fn zone(form: ZoneForm) -> Self {
        let (symbol, width) = ZONE_FIELDS[form as usize];
        Item::new(symbol, width)
    }

    pub fn field(&self) -> Option<Field> {
        if let Item::Field(field) = self { Some(*field) } else { None }
    }

    pub fn is(&self, component: Component) -> bool {
        self.field().is_some_and(|field| field.component() == Some(component))
    }
}

impl From<PatternItem> for Item {
    fn from(item: PatternItem) -> Self {
        match item {
            PatternItem::Literal(character) => Item::Literal(plain_space(character)),
            PatternItem::Field(field) => {
                let width = LENGTHS.iter().position(|&length| length == field.length).unwrap_or(0) as u8 + 1;
                let numerals =
                    if let FieldLength::NumericOverride(numerals) = field.length { Some(numerals) } else { None };
                Item::Field(Field { symbol: field.symbol.into(), width, numerals })
            }
        }
    }
}

/// Browsers and Node write a plain space before AM and PM, because programs parse it.
pub fn plain_space(character: char) -> char {
    if character == '\u{202f}' { ' ' } else { character }
}

pub fn find(pattern: &[Item], component: Component) -> Option<Field> {
    pattern.iter().find(|item| item.is(component))?.field()
}

pub fn fields_mut(pattern: &mut [Item]) -> impl Iterator<Item = &mut Field> {
    pattern.iter_mut().filter_map(|item| if let Item::Field(field) = item { Some(field) } else { None })
}

/// Puts the pieces in the numbered places of `glue`. A space keeps apart two that would touch.
pub fn join<T: Copy>(glue: &GluePattern, pieces: [&[T]; 3], literal: impl Fn(char) -> T) -> Vec<T> {
    let (mut joined, mut is_after_piece) = (Vec::with_capacity(32), false);
    for item in glue.pattern.items.iter() {
        match item {
            GenericPatternItem::Literal(character) => joined.push(literal(character)),
            GenericPatternItem::Placeholder(index) => {
                joined.extend(is_after_piece.then(|| literal(' ')));
                joined.extend_from_slice(pieces[usize::from(index)]);
            }
        }
        is_after_piece = matches!(item, GenericPatternItem::Placeholder(_));
    }
    joined
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Long,
    Medium,
    Short,
}

/// Names one pattern of a table.
#[derive(Clone, Copy)]
pub struct Key {
    pub skeleton: &'static str,
    pub length: Length,
    /// For dates: as in the style, with the century, with the era. For times: to the hour, minute or second.
    pub variant: usize,
}

impl Key {
    /// Decodes the header as the documentation of [`GenericPackedPatterns`] describes it.
    pub fn element<'a, T: VarULE + ?Sized>(self, packed: &'a GenericPackedPatterns<T>) -> &'a T {
        let (header, length) = (packed.header as usize, self.length as usize);
        let standard = [0, header & 1, (header & 3).count_ones() as usize];
        let index = match (self.variant * 3 + length).checked_sub(3) {
            None => standard[length],
            Some(cell) if header & 4 != 0 => standard[2] + 1 + cell,
            Some(cell) => (header >> (3 + 3 * cell) & 7).checked_sub(1).unwrap_or(standard[length]),
        };
        &packed.elements[index]
    }

    pub fn pattern(self, packed: &PackedPatterns) -> Pattern {
        self.element(packed).get_default().1.iter().map(Item::from).collect()
    }
}
