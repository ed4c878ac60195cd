//! An upper bound on how deep the tree of some code is, without parsing it.
//!
//! Each level of a tree takes an operator, a bracket or a keyword. A comma or a semicolon ends the levels that were
//! opened since the last bracket, except those of an `else` chain.

const DEEPEST: usize = 10_000;

/// A bracket takes the parser through all levels of precedence.
const BRACKET_WEIGHT: usize = 10;

const NESTING_WORDS: [&str; 16] = [
    "as",
    "await",
    "delete",
    "do",
    "extends",
    "for",
    "if",
    "in",
    "instanceof",
    "keyof",
    "new",
    "satisfies",
    "typeof",
    "void",
    "while",
    "yield",
];

/// The position at which the code gets too deep, if it does.
pub(crate) fn first_too_deep(text: &str) -> Option<usize> {
    // For each open bracket, the depth before it and the depth that a separator went back to.
    let (mut open, mut floor, mut depth, mut rest) = (Vec::new(), 0, 0, text);
    while let Some(token) = next_token(rest) {
        match token {
            "(" | "[" | "{" => {
                open.push((depth + usize::from(token != "{"), floor));
                depth += BRACKET_WEIGHT;
                floor = depth;
            }
            // What follows a block may be a new statement.
            "}" => (depth, floor) = open.pop().map_or((depth, floor), |(_, floor)| (floor, floor)),
            ")" | "]" => (depth, floor) = open.pop().unwrap_or((depth, floor)),
            "," | ";" => depth = floor,
            "const" | "export" | "import" | "let" | "return" | "var" => depth = floor,
            "else" => (depth, floor) = (depth + 1, floor + 1),
            _ if NESTING_WORDS.contains(&token) || (token.len() == 1 && token.as_bytes()[0].is_ascii_punctuation()) => {
                depth += 1
            }
            _ => {}
        }
        if depth > DEEPEST {
            return Some(text.len() - rest.len());
        }
        rest = &rest[token.len()..];
    }
    None
}

/// A word, a comment, a string on one line, or one character.
fn next_token(text: &str) -> Option<&str> {
    let is_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    let first = text.chars().next()?;
    let end = match first {
        _ if is_word(first) => text.find(|character| !is_word(character)),
        '/' if text.starts_with("//") => text.find('\n'),
        '/' if text.starts_with("/*") => text[2..].find("*/").map(|end| end + 4),
        '\'' | '"' => Some(string_end(text, first).unwrap_or(1)),
        _ => Some(first.len_utf8()),
    };
    Some(&text[..end.unwrap_or(text.len())])
}

fn string_end(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (_, '\n') => return None,
            (_, '\\') => _ = characters.next(),
            (index, character) if character == quote => return Some(index + 1),
            _ => {}
        }
    }
}
