//! Identifiers, keywords and private names.

use super::{Lexer, Scanned, TokenKind};
use crate::literal::read_unicode_escape;
use crate::text::{self, word_at};
use crate::{Atom, message};

impl Lexer<'_> {
    /// Scans a name that starts with an ASCII letter, eight bytes at a time.
    #[inline(always)]
    pub(super) fn identifier(&mut self, start: usize) -> Scanned {
        let mut prefix = word_at(self.source, start);
        let mut run = leading_name_bytes(prefix);
        let mut end = start + run;
        prefix &= u64::MAX >> (64 - 8 * run);
        while run == 8 {
            run = leading_name_bytes(word_at(self.source, end));
            end += run;
        }
        if matches!(self.byte(end), b'\\' | 0x80..) {
            return self.unusual_identifier(start, start);
        }
        let name = &self.source[start..end];
        let atom = self.names.find_with_prefix(name, prefix).unwrap_or_else(|| self.insert_ascii_name(name));
        self.token.atom = atom;
        (atom.token_kind(), end)
    }

    pub(super) fn private_name(&mut self, start: usize) -> Scanned {
        match self.unusual_identifier(start, start + 1) {
            (TokenKind::Identifier, end) => (TokenKind::PrivateName, end),
            illegal => illegal,
        }
    }

    /// Scans a name of any characters and escapes. Its atom includes the text between `start` and `name_start`.
    #[inline(never)]
    pub(super) fn unusual_identifier(&mut self, start: usize, name_start: usize) -> Scanned {
        let mut name = String::from_utf8_lossy(&self.source[start..name_start]).into_owned();
        let mut end = name_start;
        while end < self.source.len() {
            let is_escape = self.byte(end) == b'\\';
            let (code_point, len) = match &self.source[end..] {
                [b'\\', b'u', rest @ ..] => match read_unicode_escape(rest) {
                    Ok((code_point, len)) => (code_point, len + 2),
                    Err(complaint) => return self.illegal(complaint, end + 2),
                },
                rest => text::decode(rest),
            };
            let is_allowed = if end == name_start { text::is_identifier_start } else { text::is_identifier_part };
            match char::from_u32(code_point).filter(|&character| is_allowed(character)) {
                Some(character) => name.push(character),
                None if is_escape => return self.illegal(message::INVALID_UNICODE_ESCAPE, end + len),
                None if end == name_start => return self.illegal(message::INVALID_TOKEN, end + len),
                None => break,
            }
            self.token.is_irregular |= is_escape;
            end += len;
        }
        if end == name_start {
            return self.illegal(message::INVALID_TOKEN, end);
        }
        self.token.atom = self.intern(&name);
        match self.token.atom.token_kind() {
            kind if kind == TokenKind::Identifier || !self.token.is_irregular => (kind, end),
            _ => (TokenKind::EscapedKeyword, end),
        }
    }

    pub fn intern(&mut self, name: &str) -> Atom {
        self.names.find(name).unwrap_or_else(|| self.names.to_mut().insert(name))
    }

    #[cold]
    fn insert_ascii_name(&mut self, name: &[u8]) -> Atom {
        self.names.to_mut().insert(std::str::from_utf8(name).expect("the name is ASCII"))
    }
}

/// How many of the word's bytes, from the lowest up, are ASCII letters, digits, `$` or `_`.
#[inline(always)]
fn leading_name_bytes(word: u64) -> usize {
    let each = |byte| u64::from_le_bytes([byte; 8]);
    // With the top bits cleared no sum carries into its neighbour, and each sum's top bit is a comparison.
    let within = |bytes: u64, low: u8, high: u8| (bytes + each(0x80 - low)) & !(bytes + each(0x7F - high));
    let ascii = word & each(0x7F);
    let matches = within(ascii | each(0x20), b'a', b'z')
        | within(ascii, b'0', b'9')
        | within(ascii, b'$', b'$')
        | within(ascii, b'_', b'_');
    ((!matches | word) & each(0x80)).trailing_zeros() as usize / 8
}

#[cfg(test)]
mod tests {
    use super::leading_name_bytes;

    #[test]
    fn every_byte_is_classified_in_every_position() {
        for byte in 0..=u8::MAX {
            for position in 0..8 {
                let mut bytes = *b"aZ09_$zA";
                bytes[position] = byte;
                let continues = byte.is_ascii_alphanumeric() || byte == b'$' || byte == b'_';
                assert_eq!(leading_name_bytes(u64::from_le_bytes(bytes)), if continues { 8 } else { position });
            }
        }
    }
}
