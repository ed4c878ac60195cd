//! The parser: <https://tc39.es/ecma262/#sec-patterns>, with Annex B.

mod ast;
mod class;
mod escape;
mod group;
mod term;

use std::collections::HashMap;
use std::ops::Range;

pub use ast::GroupName;
pub(crate) use ast::{Class, Pattern, Quantifier, Term, UNBOUNDED};

use crate::text::{Direction, code_point_at};
use crate::{Flags, SyntaxError};

/// Every later pass recurses over the pattern, so this bounds the native stack that they all use.
const MAX_DEPTH: u32 = 256;
const MAX_GROUPS: u32 = 1 << 15;
/// Bounds the memory of compiling. In code units, with what expands counted as its expansion.
const MAX_SIZE: usize = 1 << 21;

type Parsed<T> = Result<T, SyntaxError>;

pub(crate) fn parse(source: &[u16], flags: Flags) -> Parsed<Pattern> {
    let mut parser = Parser { source, flags, group_count: 1, ..Parser::default() };
    parser.grow(source.len())?;
    let root = parser.disjunction()?;
    if parser.peek().is_some() {
        return Err(SyntaxError::UnmatchedParenthesis);
    }
    let named_references = parser.resolve_named_references()?;
    let Parser { group_count, names, deepest: depth, has_back_references, .. } = parser;
    Ok(Pattern { root, flags, group_count, names, named_references, depth, has_back_references })
}

#[derive(Default)]
struct Parser<'a> {
    source: &'a [u16],
    position: usize,
    flags: Flags,
    depth: u32,
    deepest: u32,
    size: usize,
    group_count: u32,
    names: Vec<GroupName>,
    name_indices: HashMap<String, usize>,
    referenced_names: Vec<String>,
    /// For each open disjunction, the groups of its finished alternatives.
    excluded_groups: Vec<Range<u32>>,
    has_back_references: bool,
    census: Option<group::Census>,
}

impl Parser<'_> {
    /// The next unit for matching against syntax, which is all ASCII. Others read as 0xFF.
    fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    fn peek_at(&self, distance: usize) -> Option<u8> {
        self.source.get(self.position + distance).map(|&unit| unit.min(0xFF) as u8)
    }

    fn looking_at(&self, text: &str) -> bool {
        text.bytes().enumerate().all(|(distance, byte)| self.peek_at(distance) == Some(byte))
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.looking_at(text);
        if found {
            self.position += text.len();
        }
        found
    }

    /// Takes a code point in Unicode mode, and a code unit otherwise.
    fn character(&mut self) -> Option<u32> {
        if self.flags.is_unicode() {
            return self.code_point();
        }
        let unit = *self.source.get(self.position)?;
        self.position += 1;
        Some(unit.into())
    }

    fn code_point(&mut self) -> Option<u32> {
        let (code_point, len) = code_point_at(self.source, self.position, Direction::Forward)?;
        self.position += len;
        Some(code_point)
    }

    /// Takes up to `max_len` digits, and at least one. The value saturates.
    fn number(&mut self, radix: u32, max_len: usize) -> Option<u64> {
        let (start, mut value) = (self.position, 0u64);
        while self.position - start < max_len
            && let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(radix))
        {
            value = value.saturating_mul(radix.into()).saturating_add(digit.into());
            self.position += 1;
        }
        (self.position > start).then_some(value)
    }

    /// Takes nothing unless `parse` succeeds.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.position;
        let result = parse(self);
        if result.is_none() {
            self.position = start;
        }
        result
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn grow(&mut self, size: usize) -> Parsed<()> {
        self.size += size;
        if self.size > MAX_SIZE { Err(SyntaxError::TooLarge) } else { Ok(()) }
    }

    /// Annex B's leniency ends under `u` and `v`.
    fn forbid_in_unicode_mode(&self, error: SyntaxError) -> Parsed<()> {
        if self.flags.is_unicode() { Err(error) } else { Ok(()) }
    }
}
