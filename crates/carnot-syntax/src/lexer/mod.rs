//! The lexer. It holds one token and never fails: bad text becomes an `Illegal` token that no production accepts.
//!
//! Only the parser knows whether `/` starts a regular expression and whether `}` resumes a template, so it asks
//! for those tokens to be read again.

mod identifier;
mod number;
mod quoted;
mod token;

use std::borrow::Cow;

pub(crate) use token::{Token, TokenKind};

use crate::text::{self, word_at};
use crate::{Atom, Names, Span, message};

pub(crate) struct Lexer<'a> {
    pub source: &'a [u8],
    /// Borrowed when a function is parsed again, since all its names are known by then.
    pub names: Cow<'a, Names>,
    pub token: Token,
    pub previous_end: u32,
    /// Why the latest `Illegal` token is one.
    pub complaint: &'static str,
    allows_html_comments: bool,
}

/// A place to which the lexer can return.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    token: Token,
    previous_end: u32,
}

/// A token's kind and where it ends.
type Scanned = (TokenKind, usize);

#[derive(Clone, Copy)]
enum ByteClass {
    Space,
    Newline,
    Letter,
    /// A whole token in one byte.
    Single(TokenKind),
    Other,
}

static BYTE_CLASSES: [ByteClass; 256] = {
    let mut classes = [ByteClass::Other; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b' ' | b'\t' | 0x0B | 0x0C => ByteClass::Space,
            b'\n' | b'\r' => ByteClass::Newline,
            b'a'..=b'z' | b'A'..=b'Z' | b'$' | b'_' => ByteClass::Letter,
            b'(' => ByteClass::Single(TokenKind::LeftParen),
            b')' => ByteClass::Single(TokenKind::RightParen),
            b'[' => ByteClass::Single(TokenKind::LeftBracket),
            b']' => ByteClass::Single(TokenKind::RightBracket),
            b'{' => ByteClass::Single(TokenKind::LeftBrace),
            b'}' => ByteClass::Single(TokenKind::RightBrace),
            b';' => ByteClass::Single(TokenKind::Semicolon),
            b',' => ByteClass::Single(TokenKind::Comma),
            b':' => ByteClass::Single(TokenKind::Colon),
            b'~' => ByteClass::Single(TokenKind::Tilde),
            _ => ByteClass::Other,
        };
        byte += 1;
    }
    classes
};

impl<'a> Lexer<'a> {
    /// A lexer that holds the first token at or after `start`.
    pub fn new(source: &'a [u8], names: Cow<'a, Names>, start: u32, is_module: bool) -> Self {
        let token = Token {
            span: Span::default(),
            atom: Atom::EMPTY,
            kind: TokenKind::End,
            follows_newline: false,
            is_irregular: false,
        };
        let mut lexer = Self { source, names, token, previous_end: 0, complaint: "", allows_html_comments: !is_module };
        lexer.resume_at(if start == 0 { lexer.hashbang_end() as u32 } else { start });
        lexer
    }

    /// Editors put a byte order mark in front of the hashbang.
    fn hashbang_end(&self) -> usize {
        if matches!(self.source, [b'#', b'!', ..] | [0xEF, 0xBB, 0xBF, b'#', b'!', ..]) { self.line_end(0) } else { 0 }
    }

    pub fn resume_at(&mut self, offset: u32) {
        self.token.span.end = offset;
        self.advance();
    }

    #[inline]
    pub fn bookmark(&self) -> Bookmark {
        Bookmark { token: self.token, previous_end: self.previous_end }
    }

    #[inline]
    pub fn rewind(&mut self, bookmark: Bookmark) {
        Bookmark { token: self.token, previous_end: self.previous_end } = bookmark;
    }

    /// The token after the current one.
    pub fn peek(&mut self) -> Token {
        let bookmark = self.bookmark();
        self.advance();
        let token = self.token;
        self.rewind(bookmark);
        token
    }

    #[inline(never)]
    pub fn advance(&mut self) {
        self.previous_end = self.token.span.end;
        self.token.atom = Atom::EMPTY;
        self.token.follows_newline = false;
        self.token.is_irregular = false;
        let mut start = self.previous_end as usize;
        // Stepping over one space without a branch spares the dispatch below its least predictable case.
        start += usize::from(self.byte(start) == b' ');
        let (kind, end) = loop {
            match BYTE_CLASSES[usize::from(self.byte(start))] {
                ByteClass::Letter => break self.identifier(start),
                ByteClass::Single(kind) => break (kind, start + 1),
                ByteClass::Space => start += 1,
                ByteClass::Newline => {
                    self.token.follows_newline = true;
                    start = self.indentation_end(start + 1);
                }
                ByteClass::Other => match self.token_or_trivia(start) {
                    (None, end) => start = end,
                    (Some(kind), end) => break (kind, end),
                },
            }
        };
        self.token.kind = kind;
        self.token.span = Span::new(start as u32, end as u32);
    }

    /// The byte at `offset`, or zero past the end.
    #[inline(always)]
    fn byte(&self, offset: usize) -> u8 {
        self.source.get(offset).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn indentation_end(&self, mut offset: usize) -> usize {
        loop {
            let spaces = (word_at(self.source, offset) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
            offset += spaces;
            if spaces < 8 {
                return offset;
            }
        }
    }

    /// Scans what the byte classes leave open. Comments and spaces have no kind.
    #[inline(always)]
    fn token_or_trivia(&mut self, start: usize) -> (Option<TokenKind>, usize) {
        let (kind, end) = match word_at(self.source, start).to_le_bytes() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(start),
            [quote @ (b'"' | b'\''), ..] => self.string(start, quote),
            [b'`', ..] => self.template(start),
            [b'#', ..] => self.private_name(start),
            [b'/', b'/', ..] => return (None, self.line_end(start)),
            [b'/', b'*', ..] => match self.block_comment_end(start) {
                Some(end) => return (None, end),
                None => self.illegal(message::INVALID_TOKEN, self.source.len()),
            },
            [b'<', b'!', b'-', b'-', ..] if self.allows_html_comments => return (None, self.line_end(start)),
            [b'-', b'-', b'>', ..] if self.allows_html_comments && self.is_first_on_line() => {
                return (None, self.line_end(start));
            }
            [b'\\', ..] => self.unusual_identifier(start, start),
            [0x80..=0xFF, ..] => match text::decode(&self.source[start..]) {
                (text::LINE_SEPARATOR | text::PARAGRAPH_SEPARATOR, len) => {
                    self.token.follows_newline = true;
                    return (None, start + len);
                }
                (code_point, len) if text::is_unicode_space(code_point) => return (None, start + len),
                _ => self.unusual_identifier(start, start),
            },
            bytes => match operator(bytes) {
                Some((kind, len)) => (kind, start + len),
                None if start == self.source.len() => (TokenKind::End, start),
                None => self.illegal(message::INVALID_TOKEN, start + 1),
            },
        };
        (Some(kind), end)
    }

    fn is_first_on_line(&self) -> bool {
        self.token.follows_newline || self.previous_end == 0
    }

    fn line_end(&self, start: usize) -> usize {
        text::find_line_terminator(&self.source[start..]).map_or(self.source.len(), |len| start + len)
    }

    fn block_comment_end(&mut self, start: usize) -> Option<usize> {
        let body = &self.source[start + 2..];
        let slash = memchr::memchr_iter(b'/', body).find(|&slash| slash > 0 && body[slash - 1] == b'*')?;
        self.token.follows_newline = self.token.follows_newline || text::find_line_terminator(&body[..slash]).is_some();
        Some(start + 2 + slash + 1)
    }

    #[cold]
    fn illegal(&mut self, complaint: &'static str, end: usize) -> Scanned {
        self.complaint = complaint;
        self.token.atom = Atom::EMPTY;
        (TokenKind::Illegal, end.min(self.source.len()))
    }
}

/// The longest operator that `bytes` start with, and its length.
#[inline(always)]
fn operator(bytes: [u8; 8]) -> Option<(TokenKind, usize)> {
    use TokenKind::*;
    Some(match bytes {
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b'=', b'=', b'=', ..] => (StrictEqual, 3),
        [b'=', b'=', ..] => (Equal, 2),
        [b'=', b'>', ..] => (Arrow, 2),
        [b'=', ..] => (Assign, 1),
        [b'!', b'=', b'=', ..] => (StrictNotEqual, 3),
        [b'!', b'=', ..] => (NotEqual, 2),
        [b'!', ..] => (Bang, 1),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'+', b'=', ..] => (PlusAssign, 2),
        [b'+', ..] => (Plus, 1),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'-', b'=', ..] => (MinusAssign, 2),
        [b'-', ..] => (Minus, 1),
        [b'*', b'*', b'=', ..] => (StarStarAssign, 3),
        [b'*', b'*', ..] => (StarStar, 2),
        [b'*', b'=', ..] => (StarAssign, 2),
        [b'*', ..] => (Star, 1),
        [b'/', b'=', ..] => (SlashAssign, 2),
        [b'/', ..] => (Slash, 1),
        [b'%', b'=', ..] => (PercentAssign, 2),
        [b'%', ..] => (Percent, 1),
        [b'<', b'<', b'=', ..] => (ShiftLeftAssign, 3),
        [b'<', b'<', ..] => (ShiftLeft, 2),
        [b'<', b'=', ..] => (LessEqual, 2),
        [b'<', ..] => (Less, 1),
        [b'>', b'>', b'>', b'=', ..] => (ShiftRightUnsignedAssign, 4),
        [b'>', b'>', b'>', ..] => (ShiftRightUnsigned, 3),
        [b'>', b'>', b'=', ..] => (ShiftRightAssign, 3),
        [b'>', b'>', ..] => (ShiftRight, 2),
        [b'>', b'=', ..] => (GreaterEqual, 2),
        [b'>', ..] => (Greater, 1),
        [b'&', b'&', b'=', ..] => (AmpersandAmpersandAssign, 3),
        [b'&', b'&', ..] => (AmpersandAmpersand, 2),
        [b'&', b'=', ..] => (AmpersandAssign, 2),
        [b'&', ..] => (Ampersand, 1),
        [b'|', b'|', b'=', ..] => (BarBarAssign, 3),
        [b'|', b'|', ..] => (BarBar, 2),
        [b'|', b'=', ..] => (BarAssign, 2),
        [b'|', ..] => (Bar, 1),
        [b'^', b'=', ..] => (CaretAssign, 2),
        [b'^', ..] => (Caret, 1),
        [b'?', b'?', b'=', ..] => (QuestionQuestionAssign, 3),
        [b'?', b'?', ..] => (QuestionQuestion, 2),
        [b'?', b'.', next, ..] if !next.is_ascii_digit() => (QuestionDot, 2),
        [b'?', ..] => (Question, 1),
        _ => return None,
    })
}
