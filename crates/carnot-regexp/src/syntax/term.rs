//! Disjunctions, terms and quantifiers.

use super::{Parsed, Parser, Quantifier, Term, UNBOUNDED};
use crate::SyntaxError;

impl Parser<'_> {
    pub(super) fn disjunction(&mut self) -> Parsed<Term> {
        let first_group = self.group_count;
        let first = self.alternative()?;
        if self.peek() != Some(b'|') {
            return Ok(first);
        }
        let mut alternatives = vec![first];
        while self.eat("|") {
            self.excluded_groups.push(first_group..self.group_count);
            alternatives.push(self.alternative()?);
            self.excluded_groups.pop();
        }
        Ok(Term::Disjunction(alternatives))
    }

    fn alternative(&mut self) -> Parsed<Term> {
        let mut terms = Vec::new();
        while !matches!(self.peek(), None | Some(b'|' | b')')) {
            terms.push(self.term()?);
        }
        Ok(Term::Sequence(terms))
    }

    fn term(&mut self) -> Parsed<Term> {
        if let Some(character) = self.plain_character() {
            return Ok(Term::Character(character.into()));
        }
        if let Some(assertion) = self.assertion() {
            return Ok(assertion);
        }
        let first_group = self.group_count;
        let is_lookahead = self.looking_at("(?=") || self.looking_at("(?!");
        let is_lookbehind = self.looking_at("(?<=") || self.looking_at("(?<!");
        let atom = self.atom()?;
        // A loop or a lookaround clears each group within it.
        self.grow((self.group_count - first_group) as usize)?;
        let Some(quantifier) = self.quantifier()? else { return Ok(atom) };
        if is_lookbehind || is_lookahead && self.flags.is_unicode() {
            return Err(SyntaxError::InvalidQuantifier);
        }
        Ok(Term::Repeat { quantifier, groups: first_group..self.group_count, body: Box::new(atom) })
    }

    /// The commonest term by far: a letter or digit without a quantifier.
    fn plain_character(&mut self) -> Option<u8> {
        let is_quantified = matches!(self.peek_at(1), Some(b'*' | b'+' | b'?' | b'{'));
        let character = self.peek().filter(|byte| byte.is_ascii_alphanumeric() && !is_quantified)?;
        self.position += 1;
        Some(character)
    }

    fn assertion(&mut self) -> Option<Term> {
        let (assertion, len) = match (self.peek()?, self.peek_at(1)) {
            (b'^', _) => (Term::LineStart, 1),
            (b'$', _) => (Term::LineEnd, 1),
            (b'\\', Some(letter @ (b'b' | b'B'))) => (Term::WordBoundary { negated: letter == b'B' }, 2),
            _ => return None,
        };
        self.position += len;
        Some(assertion)
    }

    fn atom(&mut self) -> Parsed<Term> {
        if self.attempt(Self::braced_bounds).is_some() {
            return Err(SyntaxError::NothingToRepeat);
        }
        let character = self.character().ok_or(SyntaxError::NothingToRepeat)?;
        match u8::try_from(character) {
            Ok(b'.') => Ok(Term::Dot),
            Ok(b'(') => self.nested(Self::group),
            Ok(b'[') => self.class().map(Term::Class),
            Ok(b'\\') => self.atom_escape(),
            Ok(b'*' | b'+' | b'?') => Err(SyntaxError::NothingToRepeat),
            Ok(b'{' | b'}' | b']') if self.flags.is_unicode() => Err(SyntaxError::LoneQuantifierBrackets),
            _ => Ok(Term::Character(character)),
        }
    }

    fn quantifier(&mut self) -> Parsed<Option<Quantifier>> {
        let (min, max) = match self.peek() {
            Some(symbol @ (b'*' | b'+' | b'?')) => {
                self.position += 1;
                (u64::from(symbol == b'+'), if symbol == b'?' { 1 } else { u64::MAX })
            }
            Some(b'{') => match self.attempt(Self::braced_bounds) {
                Some(bounds) => bounds,
                None => return self.forbid_in_unicode_mode(SyntaxError::IncompleteQuantifier).map(|()| None),
            },
            _ => return Ok(None),
        };
        if min > max {
            return Err(SyntaxError::QuantifierOutOfOrder);
        }
        let [min, max] = [min, max].map(|count| count.min(UNBOUNDED.into()) as u32);
        Ok(Some(Quantifier { min, max, greedy: !self.eat("?") }))
    }

    fn braced_bounds(&mut self) -> Option<(u64, u64)> {
        self.eat("{").then_some(())?;
        let min = self.number(10, usize::MAX)?;
        let max = if self.eat(",") { self.number(10, usize::MAX).unwrap_or(u64::MAX) } else { min };
        self.eat("}").then_some((min, max))
    }
}
