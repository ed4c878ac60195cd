//! Numeric literals.

use super::{Lexer, Scanned, TokenKind};
use crate::{message, text};

/// A complaint and the offset of the byte that caused it.
type Malformed = (&'static str, usize);

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn number(&mut self, start: usize) -> Scanned {
        match self.numeric_literal(start) {
            Ok((_, end)) if self.continues_number(end) => self.illegal(message::INVALID_TOKEN, end + 1),
            Ok(scanned) => scanned,
            Err((complaint, offset)) => self.illegal(complaint, offset + 1),
        }
    }

    fn continues_number(&self, end: usize) -> bool {
        match self.byte(end) {
            0x80.. => char::from_u32(text::decode(&self.source[end..]).0).is_some_and(text::is_identifier_start),
            byte => byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_' | b'\\'),
        }
    }

    fn numeric_literal(&mut self, start: usize) -> Result<Scanned, Malformed> {
        let (end, is_decimal) = match (self.byte(start), self.byte(start + 1)) {
            (b'0', b'x' | b'X') => (self.digits(start + 2, 16)?, false),
            (b'0', b'o' | b'O') => (self.digits(start + 2, 8)?, false),
            (b'0', b'b' | b'B') => (self.digits(start + 2, 2)?, false),
            (b'0', b'_') => return Err((message::SEPARATOR_AFTER_ZERO, start + 1)),
            (b'0', b'0'..=b'9') => return self.leading_zero_literal(start),
            (b'.', _) => (start, true),
            _ => (self.digits(start, 10)?, true),
        };
        if self.byte(end) == b'n' {
            return Ok((TokenKind::BigInt, end + 1));
        }
        Ok((TokenKind::Number, if is_decimal { self.fraction_and_exponent(end)? } else { end }))
    }

    fn leading_zero_literal(&mut self, start: usize) -> Result<Scanned, Malformed> {
        self.token.is_irregular = true;
        let end = start + self.source[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_octal = self.source[start..end].iter().all(|&digit| digit < b'8');
        Ok((TokenKind::Number, if is_octal { end } else { self.fraction_and_exponent(end)? }))
    }

    fn fraction_and_exponent(&self, mut end: usize) -> Result<usize, Malformed> {
        if self.byte(end) == b'.' {
            end += 1;
            if self.byte(end).is_ascii_digit() {
                end = self.digits(end, 10)?;
            }
        }
        if matches!(self.byte(end), b'e' | b'E') {
            let sign = usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            end = self.digits(end + 1 + sign, 10)?;
        }
        Ok(end)
    }

    /// Scans at least one digit, with single separators between digits.
    #[inline(always)]
    fn digits(&self, mut end: usize, radix: u32) -> Result<usize, Malformed> {
        let is_digit = |offset| char::from(self.byte(offset)).is_digit(radix);
        if !is_digit(end) {
            return Err((message::INVALID_TOKEN, end));
        }
        loop {
            end += 1;
            match self.byte(end) {
                _ if is_digit(end) => {}
                b'_' if is_digit(end + 1) => {}
                b'_' if self.byte(end + 1) == b'_' => return Err((message::DOUBLE_SEPARATOR, end + 1)),
                b'_' => return Err((message::TRAILING_SEPARATOR, end)),
                _ => return Ok(end),
            }
        }
    }
}
