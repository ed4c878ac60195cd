//! Compares every tier with `regress` on generated patterns. `CARNOT_REGEXP_PATTERNS` sets how many.

use crate::{Groups, regex, results, utf16};

const ATOMS: &[&str] = &[
    "a", "a", "b", "b", "c", "ab", "abc", "B", "é", "Ā", " ", r"\n", ".", ".", "[ab]", "[^a]", "[b-é]", "[^]", r"\w",
    r"\d", r"\s", r"\S", "😀",
];
const ASSERTIONS: &[&str] = &["^", "$", r"\b", r"\B"];
/// Each with whether it allows no iteration.
const QUANTIFIERS: &[(&str, bool)] =
    &[("*", true), ("+", false), ("?", true), ("{2}", false), ("{0,2}", true), ("{1,3}", false), ("{2,}", false)];
const LETTERS: &[&str] = &["a", "a", "a", "b", "b", "c", "A", "B", " ", "\n", "1", "é", "É", "ÿ", "ā", "😀"];

/// Part of a pattern, and whether it can match nothing.
type Piece = (String, bool);

struct Generator {
    state: u64,
    groups: usize,
    open_groups: usize,
    /// The oracle may hang or miss a match if a loop's body is counted or can match nothing, or
    /// if a group refers to itself.
    trips_oracle: bool,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    fn disjunction(&mut self, depth: usize) -> Piece {
        let count = [1, 1, 1, 1, 2, 2, 3, 6][self.below(8)];
        let (texts, empties): (Vec<_>, Vec<_>) = (0..count).map(|_| self.alternative(depth)).unzip();
        (texts.join("|"), empties.contains(&true))
    }

    fn alternative(&mut self, depth: usize) -> Piece {
        let (text, empties): (String, Vec<_>) = (0..=self.below(3)).map(|_| self.term(depth)).unzip();
        (text, !empties.contains(&false))
    }

    fn term(&mut self, depth: usize) -> Piece {
        let (atom, may_be_empty) = match self.below(if depth == 0 { 12 } else { 18 }) {
            0 => return (self.pick(ASSERTIONS).into(), true),
            1 if self.groups > 0 && self.below(3) == 0 => (self.back_reference(), true),
            1..12 => (self.pick(ATOMS).into(), false),
            12 => return (self.group(&["(?=", "(?!", "(?<=", "(?<!"], depth).0, true),
            _ => self.group(&["(", "(", "(?:"], depth),
        };
        if self.below(5) < 3 {
            return (atom, may_be_empty);
        }
        self.trips_oracle |= may_be_empty || atom.contains('{');
        let (quantifier, is_optional) = QUANTIFIERS[self.below(QUANTIFIERS.len())];
        (atom + quantifier + self.pick(&["", "", "?"]), may_be_empty || is_optional)
    }

    fn group(&mut self, openings: &[&'static str], depth: usize) -> Piece {
        self.open_groups += 1;
        let (opening, (body, may_be_empty)) = (self.pick(openings), self.disjunction(depth - 1));
        self.open_groups -= 1;
        self.groups += usize::from(opening == "(");
        (format!("{opening}{body})"), may_be_empty)
    }

    fn back_reference(&mut self) -> String {
        self.trips_oracle |= self.open_groups > 0;
        format!(r"(?:\{})", 1 + self.below(self.groups))
    }

    fn subject(&mut self) -> String {
        let (len, letters) = (self.below(8), &LETTERS[..[5, 14, 16][self.below(3)]]);
        (0..len).map(|_| self.pick(letters)).collect()
    }
}

fn ask_oracle(pattern: &str, flags: &str, subject: &[u16], start: usize, sticky: bool) -> Groups {
    let compile = |characters: Vec<u32>| regress::Regex::from_unicode(characters.into_iter(), flags).unwrap();
    let found = if flags.contains(['u', 'v']) {
        compile(pattern.chars().map(u32::from).collect()).find_from_utf16(subject, start).next()
    } else {
        compile(pattern.encode_utf16().map(u32::from).collect()).find_from_ucs2(subject, start).next()
    };
    found.filter(|found| !sticky || found.start() == start).map(|found| found.groups().collect())
}

#[test]
fn tiers_agree_with_each_other_and_the_oracle() {
    let count = std::env::var("CARNOT_REGEXP_PATTERNS").map_or(3000, |count| count.parse().unwrap());
    for seed in 0..count {
        let mut generator = Generator { state: seed, groups: 0, open_groups: 0, trips_oracle: false };
        let flags = generator.pick(&["", "", "i", "m", "s", "u", "iu", "v"]);
        let (pattern, _) = generator.disjunction(seed as usize % 3);
        let regex = regex(&pattern, flags);
        for _ in 0..8 {
            let text = generator.subject();
            let (subject, sticky) = (utf16(&text), generator.below(4) == 0);
            let start = text.chars().take(generator.below(2)).map(char::len_utf16).sum();
            let mut all = results(&regex, &subject, start, sticky);
            if !generator.trips_oracle {
                all.push(ask_oracle(&pattern, flags, &subject, start, sticky));
            }
            all.dedup();
            assert_eq!(all.len(), 1, "/{pattern}/{flags} on {text:?} from {start}, sticky {sticky}: {all:?}");
        }
    }
}
