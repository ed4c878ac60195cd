//! The tokens of a whole source. Only a parse can tell where regular expressions and template parts are.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::ast::{Ast, Expression, ExpressionKind, TemplatePart};
use crate::lexer::{Lexer, Token, TokenKind};
use crate::{Error, Goal, Options, Outline, Program, parse_program};

/// A source with the trees of all its functions, and its tokens.
pub struct Whole<'a> {
    pub(crate) source: &'a [u8],
    pub(crate) program: Program,
    pub(crate) outline: Outline,
    pub(crate) tokens: Vec<Token>,
    /// For each byte, how many UTF-16 code units come before it.
    units_before: Vec<u32>,
}

impl<'a> Whole<'a> {
    pub fn parse(source: &'a [u8], goal: Goal<'_>, options: &Options) -> Result<Self, Error> {
        let (program, outline) = parse_program(source, goal, &Options { lazy: false, ..options.clone() })?;
        let tokens = scan(source, &program.ast, &outline);
        let lengths = source.iter().map(|&byte| u32::from(!(0x80..0xC0).contains(&byte)) + u32::from(byte >= 0xF0));
        let units_before =
            lengths.chain([0]).scan(0, |sum, length| Some(std::mem::replace(sum, *sum + length))).collect();
        Ok(Whole { source, program, outline, tokens, units_before })
    }

    /// The position of a byte in UTF-16 code units.
    pub(crate) fn position(&self, offset: u32) -> u32 {
        self.units_before[offset as usize]
    }

    /// One line for each token: its range, its kind and its text.
    pub fn list_tokens(&self) -> String {
        let line = |token: &Token| {
            let (start, end) = (self.position(token.span.start), self.position(token.span.end));
            format!("{start}..{end}\t{:?}\t{:?}", token.kind, String::from_utf8_lossy(token.span.text(self.source)))
        };
        self.tokens.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

fn scan(source: &[u8], ast: &Ast, outline: &Outline) -> Vec<Token> {
    let regexps = ast.all::<Expression>().iter().filter(|each| matches!(each.kind, ExpressionKind::RegExp { .. }));
    let parts = ast.all::<TemplatePart>().iter().map(|part| part.text.start - 1);
    let rescanned: FxHashSet<_> = regexps.map(|regexp| regexp.span.start).chain(parts).collect();
    let (mut lexer, mut tokens) = (Lexer::new(source, Cow::Borrowed(&outline.names), 0, outline.is_module), Vec::new());
    while lexer.token.kind != TokenKind::End {
        match lexer.token.kind {
            _ if !rescanned.contains(&lexer.token.span.start) => {}
            TokenKind::RightBrace => lexer.rescan_as_template(),
            TokenKind::Slash | TokenKind::SlashAssign => _ = lexer.rescan_as_regexp(),
            _ => {}
        }
        tokens.push(lexer.token);
        lexer.advance();
    }
    tokens
}
