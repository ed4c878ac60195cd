//! Strings, templates and regular expressions: found and checked, but not cooked.

use super::{Lexer, Scanned, TokenKind};
use crate::literal::read_escape;
use crate::{message, text};

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn string(&mut self, start: usize, quote: u8) -> Scanned {
        let mut end = start + 1;
        loop {
            end = self.plain_text_end(end, quote);
            match self.source.get(end) {
                Some(&byte) if byte == quote => return (TokenKind::String, end + 1),
                Some(b'\\') => match read_escape(&self.source[end + 1..]) {
                    Ok(escape) => {
                        if escape.is_legacy && !self.token.is_irregular {
                            self.token.is_irregular = true;
                            let is_octal = self.byte(end + 1) < b'8';
                            self.complaint =
                                if is_octal { message::STRICT_OCTAL_ESCAPE } else { message::STRICT_8_OR_9 };
                        }
                        end += 1 + escape.len;
                    }
                    Err(complaint) => return self.illegal(complaint, end + 2),
                },
                None | Some(b'\n' | b'\r') => return self.illegal(message::INVALID_TOKEN, end),
                Some(_) => end += 1,
            }
        }
    }

    /// The offset of the next `quote`, backslash or control character up to carriage return.
    #[inline(always)]
    fn plain_text_end(&self, mut offset: usize, quote: u8) -> usize {
        let each = |byte| u64::from_le_bytes([byte; 8]);
        // A borrow can mark a wrong byte only above a right one, and only the lowest mark is used.
        let below = |word: u64, bound| word.wrapping_sub(each(bound)) & !word & each(0x80);
        loop {
            let word = text::word_at(self.source, offset);
            let stops = below(word ^ each(quote), 1) | below(word ^ each(b'\\'), 1) | below(word, b'\r' + 1);
            if stops != 0 {
                return offset + stops.trailing_zeros() as usize / 8;
            }
            offset += 8;
        }
    }

    /// Scans template text from its opening backtick or brace.
    #[inline(never)]
    pub(super) fn template(&mut self, start: usize) -> Scanned {
        let mut end = start + 1;
        while let Some(len) = memchr::memchr3(b'`', b'$', b'\\', &self.source[end..]) {
            end += len + 1;
            match self.byte(end - 1) {
                b'`' => return (TokenKind::TemplateTail, end),
                b'$' if self.byte(end) == b'{' => return (TokenKind::TemplatePart, end + 1),
                b'$' => {}
                _ => match read_escape(&self.source[end..]) {
                    Ok(escape) if !escape.is_legacy => end += escape.len,
                    malformed => {
                        let is_octal = self.byte(end) < b'8';
                        let legacy = if is_octal { message::TEMPLATE_OCTAL_ESCAPE } else { message::TEMPLATE_8_OR_9 };
                        self.complaint = malformed.err().unwrap_or(legacy);
                        self.token.is_irregular = true;
                    }
                },
            }
        }
        self.illegal(message::UNEXPECTED_END, self.source.len())
    }

    /// Reads the current `}` again, as the start of more template text.
    pub fn rescan_as_template(&mut self) {
        let (kind, end) = self.template(self.token.span.start as usize);
        (self.token.kind, self.token.span.end) = (kind, end as u32);
    }

    /// Reads the current `/` or `/=` again, as a regular expression, and returns where its flags start.
    pub fn rescan_as_regexp(&mut self) -> Option<u32> {
        let mut end = self.token.span.start as usize + 1;
        let (mut in_class, mut is_escaped) = (false, false);
        loop {
            if end >= self.source.len() || text::starts_with_line_terminator(&self.source[end..]) {
                return None;
            }
            end += 1;
            match self.byte(end - 1) {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
        }
        let flags_start = end as u32;
        while end < self.source.len()
            && let (code_point, len) = text::decode(&self.source[end..])
            && char::from_u32(code_point).is_some_and(text::is_identifier_part)
        {
            end += len;
        }
        (self.token.kind, self.token.span.end) = (TokenKind::RegExp, end as u32);
        Some(flags_start)
    }
}
