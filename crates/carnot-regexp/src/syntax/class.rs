//! Character classes, and the set expressions of the `v` flag.

use super::escape::Context;
use super::{Class, Parsed, Parser};
use crate::{Flags, SyntaxError};

/// Only a character can be the end of a range.
enum Operand {
    Character(u32),
    Set(Class),
}

impl From<Operand> for Class {
    fn from(operand: Operand) -> Self {
        match operand {
            Operand::Character(character) => Self::Range(character, character),
            Operand::Set(class) => class,
        }
    }
}

impl Parser<'_> {
    /// Follows the opening bracket.
    pub(super) fn class(&mut self) -> Parsed<Class> {
        let negated = self.eat("^");
        let has_sets = self.flags.contains(Flags::UNICODE_SETS);
        let class = if has_sets { self.nested(Self::set_expression)? } else { self.class_ranges()? };
        match negated {
            true if class.may_contain_strings() => Err(SyntaxError::NegatedClassWithStrings),
            true => Ok(Class::Complement(Box::new(class))),
            false => Ok(class),
        }
    }

    fn class_ranges(&mut self) -> Parsed<Class> {
        let mut members = Vec::new();
        while !self.eat("]") {
            let first = self.class_atom()?;
            if self.looking_at("-]") || !self.eat("-") {
                members.push(first.into());
                continue;
            }
            match (first, self.class_atom()?) {
                (Operand::Character(first), Operand::Character(last)) => members.push(range(first, last)?),
                (first, last) => {
                    self.forbid_in_unicode_mode(SyntaxError::InvalidClass)?;
                    members.extend([first, Operand::Character('-'.into()), last].map(Class::from));
                }
            }
        }
        Ok(Class::Union(members))
    }

    fn class_atom(&mut self) -> Parsed<Operand> {
        if !self.eat("\\") {
            return self.character().map(Operand::Character).ok_or(SyntaxError::UnterminatedClass);
        }
        match self.class_escape(Context::Class)? {
            Some(class) => Ok(Operand::Set(class)),
            None => self.character_escape(Context::Class).map(Operand::Character),
        }
    }

    fn set_expression(&mut self) -> Parsed<Class> {
        let mut members = Vec::new();
        while !self.eat("]") {
            if self.looking_at("--") {
                return Err(SyntaxError::InvalidSetOperation);
            }
            let first = self.set_operand()?;
            if members.is_empty() && self.looking_at("--") {
                return self.set_operands(first, "--").map(Class::Difference);
            }
            if members.is_empty() && self.looking_at("&&") {
                return self.set_operands(first, "&&").map(Class::Intersection);
            }
            if self.looking_at("--") || !self.eat("-") {
                members.push(first.into());
                continue;
            }
            match (first, self.set_operand()?) {
                (Operand::Character(first), Operand::Character(last)) => members.push(range(first, last)?),
                _ => return Err(SyntaxError::InvalidClass),
            }
        }
        Ok(Class::Union(members))
    }

    fn set_operands(&mut self, first: Operand, operator: &str) -> Parsed<Vec<Class>> {
        let mut operands = vec![first.into()];
        while !self.eat("]") {
            self.peek().ok_or(SyntaxError::UnterminatedClass)?;
            if !self.eat(operator) {
                return Err(SyntaxError::InvalidSetOperation);
            }
            if operator == "&&" && self.looking_at("&") {
                return Err(SyntaxError::InvalidCharacterInClass);
            }
            operands.push(self.set_operand()?.into());
        }
        Ok(operands)
    }

    fn set_operand(&mut self) -> Parsed<Operand> {
        if self.eat("[") {
            self.class().map(Operand::Set)
        } else if self.eat("\\q{") {
            self.string_disjunction().map(Operand::Set)
        } else if self.looking_at("\\") {
            self.class_atom()
        } else {
            self.set_character().map(Operand::Character)
        }
    }

    fn string_disjunction(&mut self) -> Parsed<Class> {
        let mut strings = Vec::new();
        loop {
            let mut string = Vec::new();
            while !matches!(self.peek(), Some(b'|' | b'}')) {
                string.push(self.set_character()?);
            }
            strings.push(if let [only] = string[..] { Class::Range(only, only) } else { Class::String(string) });
            if self.eat("}") {
                return Ok(Class::Union(strings));
            }
            self.position += 1;
        }
    }

    fn set_character(&mut self) -> Parsed<u32> {
        if self.eat("\\") {
            return self.character_escape(Context::Class);
        }
        match self.peek() {
            Some(symbol) if b"()[]{}/-|".contains(&symbol) => Err(SyntaxError::InvalidCharacterInClass),
            Some(symbol) if b"&!#$%*+,.:;<=>?@^`~".contains(&symbol) && self.peek_at(1) == Some(symbol) => {
                Err(SyntaxError::InvalidSetOperation)
            }
            _ => self.character().ok_or(SyntaxError::UnterminatedClass),
        }
    }
}

fn range(first: u32, last: u32) -> Parsed<Class> {
    if first <= last { Ok(Class::Range(first, last)) } else { Err(SyntaxError::RangeOutOfOrder) }
}
