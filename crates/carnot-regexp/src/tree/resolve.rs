//! From the pattern as written to the tree for one encoding.

use std::cmp::Reverse;

use super::class::{self, Members};
use super::{Kind, MaskedUnit, Node};
use crate::Flags;
use crate::byte_set::Lookahead;
use crate::char_set::CharSet;
use crate::syntax::{Pattern, Term};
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
    fn term(&mut self, term: &Term) -> Node {
        match term {
            Term::Sequence(terms) => self.sequence(terms),
            Term::Disjunction(terms) => Node::alternation(terms.iter().map(|term| self.term(term)).collect()),
            Term::Capture { group, body } => {
                self.next_group = group + 1;
                Node::capture(*group, self.term(body))
            }
            Term::Modified { add, remove, body } => {
                let outer = self.flags;
                self.flags = (outer | *add).without(*remove);
                let node = self.term(body);
                self.flags = outer;
                node
            }
            Term::Look { direction, negated, body } => {
                let (first_group, body) = (self.next_group, self.term(body));
                Node::look(*direction, *negated, first_group..self.next_group, body)
            }
            Term::Repeat { quantifier, groups, body } => Node::repeat(*quantifier, groups.clone(), self.term(body)),
            Term::Character(character) => self.character(*character),
            Term::Dot => self.dot(),
            Term::Class(class) => self.members(class::evaluate(class, self.flags, self.limit)),
            Term::LineStart => self.line_edge(Direction::Backward),
            Term::LineEnd => self.line_edge(Direction::Forward),
            Term::WordBoundary { negated } => self.word_boundary(*negated),
            Term::BackReference(group) => self.back_references(&[*group]),
            Term::NamedReference(name) => {
                let named = self.pattern.names.iter().find(|named| named.name == **name);
                self.back_references(&named.expect("the parser checks names").groups)
            }
        }
    }

    fn sequence(&mut self, mut terms: &[Term]) -> Node {
        Node::sequence(std::iter::from_fn(|| {
            // Most of a pattern is plain text, which is gathered without a node for each character.
            let plain =
                |term: &Term| if let Term::Character(character) = *term { self.plain_unit(character) } else { None };
            let units: Vec<_> = terms.iter().map_while(plain).collect();
            terms = &terms[units.len()..];
            if units.is_empty() {
                terms.split_off_first().map(|term| self.term(term))
            } else {
                Some(Node::literal(units))
            }
        }))
    }

    fn plain_unit(&self, character: u32) -> Option<MaskedUnit> {
        let ascii = u8::try_from(character).ok().filter(u8::is_ascii)?;
        match CaseFolding::of(self.flags).filter(|_| ascii.is_ascii_alphabetic()) {
            None => Some(MaskedUnit { value: ascii.into(), mask: 0 }),
            Some(folding) if folding.is_plain_letter(character) => {
                Some(MaskedUnit { value: ascii.to_ascii_lowercase().into(), mask: 0x20 })
            }
            Some(_) => None,
        }
    }

    fn character(&self, character: u32) -> Node {
        self.set(class::close(CharSet::new([(character, character)]), self.flags))
    }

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
    fn members(&self, Members { characters, strings }: Members) -> Node {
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

    fn line_edge(&self, direction: Direction) -> Node {
        if !self.flags.contains(Flags::MULTILINE) {
            return Node::edge(direction);
        }
        Node::peek(CharSet::new(LINE_TERMINATORS).complement().clip(0, self.limit), direction, true)
    }

    fn word_boundary(&self, negated: bool) -> Node {
        let word = class::word_characters(self.flags).clip(0, self.limit);
        Node::assertion(Kind::WordBoundary { word, negated }, Lookahead::ANYTHING)
    }

    /// A group that took no part matches nothing, so namesakes can simply follow each other.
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
