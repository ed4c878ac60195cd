//! What follows a backslash.

use super::{Class, Parsed, Parser, Term};
use crate::text::{MAX_CODE_POINT, combine_surrogates};
use crate::unicode::Property;
use crate::{Flags, SyntaxError};

/// About as much memory as a property takes, in units of plain pattern.
const PROPERTY_SIZE: usize = 1 << 8;
const PROPERTY_OF_STRINGS_SIZE: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Atom,
    Class,
}

impl Parser<'_> {
    pub(super) fn atom_escape(&mut self) -> Parsed<Term> {
        if let Some(reference) = self.back_reference()? {
            self.has_back_references = true;
            return Ok(reference);
        }
        match self.class_escape(Context::Atom)? {
            Some(class) => Ok(Term::Class(class)),
            None => self.character_escape(Context::Atom).map(Term::Character),
        }
    }

    fn back_reference(&mut self) -> Parsed<Option<Term>> {
        match self.peek() {
            Some(b'1'..=b'9') => {
                let captures = self.census().captures;
                let group = self.attempt(|parser| parser.number(10, usize::MAX).filter(|&group| group <= captures));
                if group.is_none() {
                    self.forbid_in_unicode_mode(SyntaxError::InvalidEscape)?;
                }
                Ok(group.map(|group| Term::BackReference(group as u32)))
            }
            Some(b'k') if self.flags.is_unicode() || self.census().has_names => {
                if !self.eat("k<") {
                    return Err(SyntaxError::InvalidNamedReference);
                }
                let name = self.group_name()?;
                self.referenced_names.push(name);
                Ok(Some(Term::NamedReference(self.referenced_names.len() - 1)))
            }
            _ => Ok(None),
        }
    }

    /// An escape that stands for a set, if one follows.
    pub(super) fn class_escape(&mut self, context: Context) -> Parsed<Option<Class>> {
        let letter = self.peek().ok_or(SyntaxError::EscapeAtEnd)?;
        let negated = letter.is_ascii_uppercase();
        let class = match letter.to_ascii_lowercase() {
            b'd' => Class::Digit { negated },
            b's' => Class::Space { negated },
            b'w' => Class::Word { negated },
            b'p' if self.flags.is_unicode() => return self.property_escape(negated, context).map(Some),
            _ => return Ok(None),
        };
        self.position += 1;
        Ok(Some(class))
    }

    fn property_escape(&mut self, negated: bool, context: Context) -> Parsed<Class> {
        self.position += 1;
        let allows_strings = !negated && self.flags.contains(Flags::UNICODE_SETS);
        let property = self.property().filter(|property| allows_strings || !property.has_strings());
        let property = property.ok_or(match context {
            Context::Atom => SyntaxError::InvalidPropertyName,
            Context::Class => SyntaxError::InvalidClassPropertyName,
        })?;
        self.grow(if property.has_strings() { PROPERTY_OF_STRINGS_SIZE } else { PROPERTY_SIZE })?;
        Ok(Class::Property { negated, property })
    }

    fn property(&mut self) -> Option<Property> {
        self.eat("{").then_some(())?;
        let len = self.source[self.position..].iter().position(|&unit| unit == u16::from(b'}'))?;
        let expression = String::from_utf16(&self.source[self.position..][..len]).ok()?;
        self.position += len + 1;
        Property::parse(&expression)
    }

    pub(super) fn character_escape(&mut self, context: Context) -> Parsed<u32> {
        let letter = self.peek().ok_or(SyntaxError::EscapeAtEnd)?;
        if let b'0'..=b'9' = letter {
            return self.digit_escape(letter);
        }
        let character = self.character().ok_or(SyntaxError::EscapeAtEnd)?;
        let (value, error) = match letter {
            b'b' => return Ok(0x08),
            b't' => return Ok(0x09),
            b'n' => return Ok(0x0A),
            b'v' => return Ok(0x0B),
            b'f' => return Ok(0x0C),
            b'r' => return Ok(0x0D),
            b'c' => return self.control_escape(context),
            b'k' if self.census().has_names => return Err(SyntaxError::InvalidEscape),
            b'x' => (self.hexadecimal(2), SyntaxError::InvalidEscape),
            b'u' => (self.unicode_escape(self.flags.is_unicode()), SyntaxError::InvalidUnicodeEscape),
            _ => (self.needs_escape(letter, context).then_some(character), SyntaxError::InvalidEscape),
        };
        value.map_or_else(|| self.forbid_in_unicode_mode(error).map(|()| character), Ok)
    }

    fn needs_escape(&self, symbol: u8, context: Context) -> bool {
        let in_class: &[u8] = if self.flags.contains(Flags::UNICODE_SETS) { b"&-!#%,:;<=>@`~" } else { b"-" };
        b"^$\\.*+?()[]{}|/".contains(&symbol) || context == Context::Class && in_class.contains(&symbol)
    }

    fn digit_escape(&mut self, first: u8) -> Parsed<u32> {
        if first != b'0' || self.peek_at(1).is_some_and(|next| next.is_ascii_digit()) {
            let error = if first < b'8' { SyntaxError::InvalidDecimalEscape } else { SyntaxError::InvalidEscape };
            self.forbid_in_unicode_mode(error)?;
        }
        match self.number(8, if first <= b'3' { 3 } else { 2 }) {
            Some(octal) => Ok(octal as u32),
            None => self.character().ok_or(SyntaxError::EscapeAtEnd),
        }
    }

    fn control_escape(&mut self, context: Context) -> Parsed<u32> {
        let is_lenient = context == Context::Class && !self.flags.is_unicode();
        let is_control = |next: &u8| next.is_ascii_alphabetic() || is_lenient && matches!(next, b'0'..=b'9' | b'_');
        if let Some(letter) = self.peek().filter(is_control) {
            self.position += 1;
            return Ok(u32::from(letter % 32));
        }
        self.forbid_in_unicode_mode(SyntaxError::InvalidUnicodeEscape)?;
        // The backslash stands for itself, and the `c` is read again.
        self.position -= 1;
        Ok('\\'.into())
    }

    /// Follows the `u`. With `whole_code_points`, braces and escaped surrogate pairs count too.
    pub(super) fn unicode_escape(&mut self, whole_code_points: bool) -> Option<u32> {
        if whole_code_points && self.eat("{") {
            let value = self.number(16, usize::MAX).filter(|&value| value <= MAX_CODE_POINT.into())?;
            return self.eat("}").then_some(value as u32);
        }
        let unit = self.hexadecimal(4)?;
        let pair = self.attempt(|parser| {
            (whole_code_points && parser.eat("\\u")).then_some(())?;
            combine_surrogates(unit, parser.hexadecimal(4)?)
        });
        Some(pair.unwrap_or(unit))
    }

    fn hexadecimal(&mut self, len: usize) -> Option<u32> {
        let end = self.position + len;
        self.attempt(|parser| parser.number(16, len).filter(|_| parser.position == end)).map(|value| value as u32)
    }
}
