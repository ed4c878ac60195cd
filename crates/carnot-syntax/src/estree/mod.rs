//! The tree as ESTree JSON, with the fields and positions that acorn gives.
//!
//! The tree keeps only the positions that compiling needs; the others are found among the tokens.

/// Writes a node: its type, its range and its fields.
macro_rules! node {
    ($out:expr, $kind:expr, $span:expr $(, $field:literal: $value:expr)* $(,)?) => {
        $out.node($kind, $span, &[$(($field, &$value)),*])
    };
}

mod expression;
mod function;
mod json;
mod module;
mod statement;

use json::{Json, Null, With};

use crate::ast::Ast;
use crate::lexer::{Token, TokenKind};
use crate::{Error, ErrorKind, Span, StackLimit, Whole};

impl Whole<'_> {
    pub fn to_estree(&self, stack_limit: StackLimit) -> Result<String, Error> {
        let mut out = Writer { whole: self, ast: &self.program.ast, text: String::new(), stack_limit, too_deep: None };
        let (span, body) = (Span::new(0, self.source.len() as u32), statement::Prologued(self.program.body));
        node!(out, "Program", span, "body": body, "sourceType": if self.outline.is_module { "module" } else { "script" });
        out.too_deep.map_or(Ok(out.text), |span| Err(Error { kind: ErrorKind::TooDeep, span }))
    }
}

struct Writer<'a> {
    whole: &'a Whole<'a>,
    ast: &'a Ast,
    text: String,
    stack_limit: StackLimit,
    too_deep: Option<Span>,
}

impl<'a> Writer<'a> {
    fn node(&mut self, kind: &str, span: Span, fields: &[(&str, &dyn Json)]) {
        if self.stack_limit.is_exceeded() {
            return self.too_deep = Some(span);
        }
        let [start, end] = [span.start, span.end].map(|offset| f64::from(self.whole.position(offset)));
        self.object([("type", &kind as &dyn Json), ("start", &start), ("end", &end)].iter().chain(fields));
    }

    fn source(&self, span: Span) -> &'a [u8] {
        span.text(self.whole.source)
    }

    fn tokens_from(&self, offset: u32) -> &'a [Token] {
        &self.whole.tokens[self.whole.tokens.partition_point(|token| token.span.start < offset)..]
    }

    /// The nearest token of this kind that starts before `offset`.
    fn last_before(&self, offset: u32, kind: TokenKind) -> Span {
        let mut earlier = self.whole.tokens[..self.whole.tokens.len() - self.tokens_from(offset).len()].iter().rev();
        earlier.find(|token| token.kind == kind).expect("the grammar requires this token").span
    }

    fn last_token(&self, span: Span) -> Token {
        self.whole.tokens[self.whole.tokens.len() - self.tokens_from(span.end).len() - 1]
    }

    /// The first token from `offset` on that closes no parenthesis.
    fn operator_at(&self, offset: u32) -> &'a [u8] {
        let token = self.tokens_from(offset).iter().find(|token| token.kind != TokenKind::RightParen);
        self.source(token.expect("an operator follows").span)
    }
}

/// A name, a private name, or a string that stands for a name.
impl Json for Token {
    fn write(&self, out: &mut Writer) {
        let name = out.whole.outline.names.text(self.atom);
        match self.kind {
            TokenKind::String => expression::string(out, self.span),
            TokenKind::PrivateName => node!(out, "PrivateIdentifier", self.span, "name": name.trim_start_matches('#')),
            _ => node!(out, "Identifier", self.span, "name": name),
        }
    }
}

impl Json for crate::ast::Name {
    fn write(&self, out: &mut Writer) {
        out.tokens_from(self.span.start)[0].write(out);
    }
}
