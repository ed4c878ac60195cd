//! From the pattern as written to the tree for one encoding.

use std::cmp::Reverse;
use std::ops::Range;

use super::class::{self, Members};
use super::{Kind, MaskedUnit, Node};
use crate::Flags;
use crate::byte_set::Lookahead;
use crate::char_set::CharSet;
use crate::syntax::{Class, Pattern, Quantifier, Term};
use crate::text::{Direction, Encoding, LEAD_SURROGATES, MAX_CODE_POINT, TRAIL_SURROGATES, split_surrogates};
use crate::unicode::{CaseFolding, LINE_TERMINATORS};

pub(crate) fn resolve(pattern: &Pattern, encoding: Encoding) -> Node {
    let has_pairs = encoding == Encoding::Utf16 && pattern.flags.is_unicode();
    let limit = if has_pairs { MAX_CODE_POINT } else { encoding.max_unit() };
    let mut resolver = Resolver { pattern, flags: pattern.flags, limit, next_group: 1 };
    let root = resolver.term(&pattern.root);
    // Matching moves by whole code points, so only the search can land inside a pair.
    if has_pairs && root.first(Lookahead::ANYTHING).buckets.contains(255) {
        return Node::sequence([code_point_boundary(), root]);
    }
    root
}

struct Resolver<'a> {
    pattern: &'a Pattern,
    flags: Flags,
    /// The largest character that a subject can hold.
    limit: u32,
    next_group: u32,
}

impl Resolver<'_> {
    /// Each case is a call that is not inlined, which keeps the frames of this recursion small.
    fn term(&mut self, term: &Term) -> Node {
        match term {
            Term::Sequence(terms) => self.sequence(terms),
            Term::Disjunction(terms) => self.disjunction(terms),
            Term::Capture { group, body } => self.capture(*group, body),
            Term::Modified { add, remove, body } => self.modified((self.flags | *add).without(*remove), body),
            Term::Look { direction, negated, body } => self.look(*direction, *negated, body),
            Term::Repeat { quantifier, groups, body } => self.repeat(*quantifier, groups.clone(), body),
            Term::Character(character) => self.character(*character),
            Term::Dot => self.dot(),
            Term::Class(class) => self.class(class),
            Term::LineStart => self.line_edge(Direction::Backward),
            Term::LineEnd => self.line_edge(Direction::Forward),
            Term::WordBoundary { negated } => self.word_boundary(*negated),
            Term::BackReference(group) => self.back_references(std::slice::from_ref(group)),
            Term::NamedReference(index) => {
                self.back_references(&self.pattern.names[self.pattern.named_references[*index]].groups)
            }
        }
    }

    #[inline(never)]
    fn sequence(&mut self, mut terms: &[Term]) -> Node {
        let mut parts = Vec::new();
        while let Some(first) = terms.first() {
            // Most of a pattern is plain text, which is gathered without a node for each character.
            let units: Vec<_> = terms.iter().map_while(|term| self.plain_unit(term)).collect();
            terms = &terms[units.len().max(1)..];
            let part = if units.is_empty() { self.term(first) } else { Node::literal(units) };
            if parts.is_empty() && terms.is_empty() {
                return part;
            }
            parts.push(part);
        }
        Node::sequence(parts)
    }

    #[inline(never)]
    fn disjunction(&mut self, terms: &[Term]) -> Node {
        Node::alternation(terms.iter().map(|term| self.term(term)).collect())
    }

    #[inline(never)]
    fn capture(&mut self, group: u32, body: &Term) -> Node {
        self.next_group = group + 1;
        Node::capture(group, self.term(body))
    }

    fn modified(&mut self, flags: Flags, body: &Term) -> Node {
        let outer = std::mem::replace(&mut self.flags, flags);
        let node = self.term(body);
        self.flags = outer;
        node
    }

    #[inline(never)]
    fn look(&mut self, direction: Direction, negated: bool, body: &Term) -> Node {
        let (first_group, body) = (self.next_group, self.term(body));
        Node::look(direction, negated, first_group..self.next_group, body)
    }

    #[inline(never)]
    fn repeat(&mut self, quantifier: Quantifier, groups: Range<u32>, body: &Term) -> Node {
        Node::repeat(quantifier, groups, self.term(body))
    }

    fn plain_unit(&self, term: &Term) -> Option<MaskedUnit> {
        let Term::Character(character) = *term else { return None };
        let ascii = u8::try_from(character).ok().filter(u8::is_ascii)?;
        match CaseFolding::of(self.flags).filter(|_| ascii.is_ascii_alphabetic()) {
            None => Some(MaskedUnit { value: ascii.into(), mask: 0 }),
            Some(folding) if folding.is_plain_letter(character) => {
                Some(MaskedUnit { value: ascii.to_ascii_lowercase().into(), mask: 0x20 })
            }
            Some(_) => None,
        }
    }

    #[inline(never)]
    fn character(&self, character: u32) -> Node {
        self.set(class::close(CharSet::new([(character, character)]), self.flags))
    }

    #[inline(never)]
    fn dot(&self) -> Node {
        let excluded: &[_] = if self.flags.contains(Flags::DOT_ALL) { &[] } else { &LINE_TERMINATORS };
        self.set(CharSet::new(excluded).complement())
    }

    fn set(&self, set: CharSet) -> Node {
        let set = set.clip(0, self.limit);
        let involves_pairs =
            set.overlaps(LEAD_SURROGATES.start, TRAIL_SURROGATES.end - 1) || set.overlaps(0x10000, MAX_CODE_POINT);
        match *set.ranges() {
            _ if !(self.has_pairs() && involves_pairs) => Node::unit(set),
            [(first @ 0x10000.., last)] if first == last => {
                Node::literal(split_surrogates(first).map(|value| MaskedUnit { value, mask: 0 }).into())
            }
            _ => {
                let consumes = set.buckets();
                Node::consuming(Kind::CodePoint(set), consumes, 1)
            }
        }
    }

    /// The longest string is tried first, and the empty one last.
    #[inline(never)]
    fn class(&self, class: &Class) -> Node {
        let Members { characters, strings } = class::evaluate(class, self.flags, self.limit);
        if strings.is_empty() {
            return self.set(characters);
        }
        let mut strings: Vec<_> = strings.into_iter().collect();
        strings.sort_by_key(|string| Reverse(string.len()));
        let spell = |string: &Vec<u32>| Node::sequence(string.iter().map(|&character| self.character(character)));
        let mut alternatives: Vec<_> = strings.iter().map(spell).collect();
        alternatives.insert(strings.partition_point(|string| !string.is_empty()), self.set(characters));
        Node::alternation(alternatives)
    }

    #[inline(never)]
    fn line_edge(&self, direction: Direction) -> Node {
        if !self.flags.contains(Flags::MULTILINE) {
            return Node::edge(direction);
        }
        Node::peek(CharSet::new(LINE_TERMINATORS).complement().clip(0, self.limit), direction, true)
    }

    #[inline(never)]
    fn word_boundary(&self, negated: bool) -> Node {
        let word = class::word_characters(self.flags).clip(0, self.limit);
        Node::assertion(Kind::WordBoundary { word, negated }, Lookahead::ANYTHING)
    }

    /// A group that took no part matches nothing, so namesakes can simply follow each other.
    #[inline(never)]
    fn back_references(&self, groups: &[u32]) -> Node {
        let references = groups.iter().map(|&group| Node::back_reference(group, CaseFolding::of(self.flags)));
        // A captured lone surrogate must not match half of a pair, in either direction.
        let boundary = || self.has_pairs().then(code_point_boundary);
        Node::sequence(boundary().into_iter().chain(references).chain(boundary()))
    }

    fn has_pairs(&self) -> bool {
        self.limit == MAX_CODE_POINT
    }
}

fn code_point_boundary() -> Node {
    Node::assertion(Kind::CodePointBoundary, Lookahead::ANYTHING)
}
