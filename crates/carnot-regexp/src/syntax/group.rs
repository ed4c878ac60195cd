//! Groups, their names and their modifiers.

use super::{GroupName, MAX_GROUPS, Parsed, Parser, Term};
use crate::text::Direction;
use crate::unicode::{is_identifier_part, is_identifier_start};
use crate::{Flags, SyntaxError};

const LOOKAROUNDS: [(&str, Direction, bool); 4] = [
    ("?=", Direction::Forward, false),
    ("?!", Direction::Forward, true),
    ("?<=", Direction::Backward, false),
    ("?<!", Direction::Backward, true),
];

/// What `\1` and `\k` mean depends on groups that may come later.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub captures: u64,
    pub has_names: bool,
}

impl Parser<'_> {
    /// Follows the opening parenthesis.
    pub(super) fn group(&mut self) -> Parsed<Term> {
        if let Some(&(_, direction, negated)) = LOOKAROUNDS.iter().find(|(opening, ..)| self.eat(opening)) {
            return Ok(Term::Look { direction, negated, body: self.group_body()? });
        }
        if self.eat("?<") {
            self.declare_name()?;
        } else if self.eat("?") {
            let (add, remove) = self.modifiers()?;
            return Ok(Term::Modified { add, remove, body: self.group_body()? });
        }
        let group = self.group_count;
        if group == MAX_GROUPS {
            return Err(SyntaxError::TooManyCaptures);
        }
        self.group_count += 1;
        Ok(Term::Capture { group, body: self.group_body()? })
    }

    fn group_body(&mut self) -> Parsed<Box<Term>> {
        let body = self.disjunction()?;
        if self.eat(")") { Ok(Box::new(body)) } else { Err(SyntaxError::UnterminatedGroup) }
    }

    /// The flags to add and to remove, through the colon. A plain `(?:` has neither.
    fn modifiers(&mut self) -> Parsed<(Flags, Flags)> {
        let (mut add, mut remove, mut after_dash) = (Flags::default(), Flags::default(), false);
        while !self.eat(":") {
            let letter = self.character().ok_or(SyntaxError::InvalidGroup)?;
            match Flags::from_letter(letter) {
                Some(flag @ (Flags::IGNORE_CASE | Flags::MULTILINE | Flags::DOT_ALL)) => {
                    if (add | remove).contains(flag) {
                        return Err(SyntaxError::RepeatedFlag);
                    }
                    let side = if after_dash { &mut remove } else { &mut add };
                    *side = *side | flag;
                }
                _ if letter != u32::from('-') => return Err(SyntaxError::InvalidGroup),
                _ if after_dash => return Err(SyntaxError::MultipleFlagDashes),
                _ => after_dash = true,
            }
        }
        if after_dash && add | remove == Flags::default() {
            return Err(SyntaxError::InvalidFlagGroup);
        }
        Ok((add, remove))
    }

    /// Gives the next group the name that follows.
    fn declare_name(&mut self) -> Parsed<()> {
        let name = self.group_name()?;
        let index = *self.name_indices.entry(name.clone()).or_insert(self.names.len());
        if index == self.names.len() {
            self.names.push(GroupName { name, groups: Vec::new() });
        }
        let groups = &mut self.names[index].groups;
        // Namesakes exclude each other, so a group that excludes the last one excludes them all.
        if groups.last().is_some_and(|last| !self.excluded_groups.iter().any(|range| range.contains(last))) {
            return Err(SyntaxError::DuplicateGroupName);
        }
        groups.push(self.group_count);
        Ok(())
    }

    /// Follows the `<`.
    pub(super) fn group_name(&mut self) -> Parsed<String> {
        let mut name = String::new();
        while name.is_empty() || !self.eat(">") {
            let code_point = if self.eat("\\u") {
                Some(self.unicode_escape(true).ok_or(SyntaxError::InvalidUnicodeEscape)?)
            } else {
                self.code_point()
            };
            let is_allowed = if name.is_empty() { is_identifier_start } else { is_identifier_part };
            let character = code_point.and_then(char::from_u32).filter(|&character| is_allowed(character));
            name.push(character.ok_or(SyntaxError::InvalidGroupName)?);
        }
        Ok(name)
    }

    /// The index of the name of each reference.
    pub(super) fn resolve_named_references(&mut self) -> Parsed<Vec<usize>> {
        let names = std::mem::take(&mut self.referenced_names);
        let resolve = |name: &String| {
            let index = *self.name_indices.get(name).ok_or(SyntaxError::UnknownGroupName)?;
            self.grow(self.names[index].groups.len()).map(|()| index)
        };
        names.iter().map(resolve).collect()
    }

    pub(super) fn census(&mut self) -> Census {
        let (source, classes_nest) = (self.source, self.flags.contains(Flags::UNICODE_SETS));
        *self.census.get_or_insert_with(|| Parser { source, ..Parser::default() }.count_groups(classes_nest))
    }

    fn count_groups(&mut self, classes_nest: bool) -> Census {
        let (mut census, mut class_depth) = (Census::default(), 0);
        while let Some(byte) = self.peek() {
            self.position += 1;
            match byte {
                b'\\' => self.position += 1,
                b'[' if class_depth == 0 || classes_nest => class_depth += 1,
                b']' if class_depth > 0 => class_depth -= 1,
                b'(' if class_depth == 0 => {
                    let is_named = self.looking_at("?<") && !matches!(self.peek_at(2), Some(b'=' | b'!'));
                    census.has_names |= is_named;
                    census.captures += u64::from(is_named || !self.looking_at("?"));
                }
                _ => {}
            }
        }
        census
    }
}
