//! Finding arrow functions.
//!
//! Parameters look like an expression until the `=>`. They are parsed as one, and when the arrow shows, the parser
//! goes back and parses a function. Parameter lists are short, and nothing needs to be converted or moved.

use super::function::Head;
use super::resolver::ResolverMark;
use super::{Parsed, Parser};
use crate::ast::{ExpressionId, ExpressionKind, Mark};
use crate::lexer::{Bookmark, TokenKind};
use crate::{Atom, FunctionFlags, FunctionKind, message};

/// The parser's state before something that may turn out to be parameters.
struct Checkpoint {
    bookmark: Bookmark,
    ast: Mark,
    resolver: ResolverMark,
    summaries: (usize, usize),
    cover_errors: usize,
    parenthesized_start: u32,
}

impl Parser<'_> {
    /// Parses an arrow function if one starts at the current `(` or `async`, and otherwise a primary expression.
    #[inline(never)]
    pub(super) fn arrow_or_primary(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        if self.is_known_arrow(start) {
            return self.arrow_function();
        }
        let is_async = self.at_word(Atom::ASYNC);
        if is_async {
            let next = self.lexer.peek();
            match next.kind {
                TokenKind::Identifier if !next.follows_newline && self.is_async_arrow_parameter() => {
                    return self.arrow_function();
                }
                TokenKind::Arrow => return self.arrow_function(),
                TokenKind::LeftParen if !next.follows_newline => {}
                _ => return self.primary(),
            }
        }
        let checkpoint = self.checkpoint();
        let expression = if is_async { Some(self.async_call()?) } else { self.parenthesized_or_parameters()? };
        match expression {
            Some(expression) if !self.at(TokenKind::Arrow) => {
                self.report_cover_error(start)?;
                Ok(expression)
            }
            _ => {
                self.return_to(&checkpoint);
                self.arrow_function()
            }
        }
    }

    /// Tells `async x =>` from the `async of` in the head of a loop.
    fn is_async_arrow_parameter(&mut self) -> bool {
        let bookmark = self.lexer.bookmark();
        self.advance();
        let is_arrow = self.lexer.peek().kind == TokenKind::Arrow;
        self.lexer.rewind(bookmark);
        is_arrow
    }

    fn is_known_arrow(&self, start: u32) -> bool {
        match self.pass.upcoming() {
            Some(summary) => summary.span.start == start && summary.kind == FunctionKind::Arrow,
            None => !self.known_arrows.is_empty() && self.known_arrows.contains(&start),
        }
    }

    /// Without this, arrows nested in each other's default values would take exponential time.
    pub(super) fn remember_arrow(&mut self, start: u32) {
        self.known_arrows.insert(start);
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            bookmark: self.lexer.bookmark(),
            ast: self.ast.mark(),
            resolver: self.resolver.mark(&self.ast),
            summaries: self.pass.mark(),
            cover_errors: self.cover_errors.len(),
            parenthesized_start: self.parenthesized_start,
        }
    }

    fn return_to(&mut self, checkpoint: &Checkpoint) {
        self.lexer.rewind(checkpoint.bookmark);
        self.resolver.rewind(&mut self.ast, &checkpoint.resolver);
        self.ast.rewind(&checkpoint.ast);
        self.pass.rewind(checkpoint.summaries);
        self.cover_errors.truncate(checkpoint.cover_errors);
        self.parenthesized_start = checkpoint.parenthesized_start;
    }

    fn async_call(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        let callee = self.identifier_reference()?;
        let arguments = self.argument_list(Self::assignment_or_pattern)?;
        Ok(self.finish_expression(start, ExpressionKind::Call { callee, arguments, is_optional: false }))
    }

    /// Gives `None`, and stops early, if the text can only be parameters.
    fn parenthesized_or_parameters(&mut self) -> Parsed<Option<ExpressionId>> {
        self.advance();
        let start = self.start();
        self.parenthesized_start = start;
        if matches!(self.kind(), TokenKind::RightParen | TokenKind::Ellipsis) {
            return self.expect_parameters_end();
        }
        let mut expression = self.allowing_in(Self::assignment_or_pattern)?;
        if self.at(TokenKind::Comma) {
            let list = self.ast.open_list();
            self.ast.append(expression);
            while self.eat(TokenKind::Comma) {
                if matches!(self.kind(), TokenKind::RightParen | TokenKind::Ellipsis) {
                    self.ast.close_list(list);
                    return self.expect_parameters_end();
                }
                let element = self.allowing_in(Self::assignment_or_pattern)?;
                self.ast.append(element);
            }
            let list = self.ast.close_list(list);
            expression = self.finish_expression(start, ExpressionKind::Sequence(list));
        }
        self.expect(TokenKind::RightParen)?;
        self.ast[expression].is_parenthesized = true;
        Ok(Some(expression))
    }

    fn expect_parameters_end(&mut self) -> Parsed<Option<ExpressionId>> {
        let lacks_arrow = self.at(TokenKind::RightParen) && self.lexer.peek().kind != TokenKind::Arrow;
        if lacks_arrow { Err(self.unexpected()) } else { Ok(None) }
    }

    pub(super) fn arrow_function(&mut self) -> Parsed<ExpressionId> {
        let mut head = Head::anonymous(self.start(), FunctionKind::Arrow, FunctionFlags::empty());
        if self.at_word(Atom::ASYNC) && self.lexer.peek().kind != TokenKind::Arrow {
            self.advance();
            head.flags |= FunctionFlags::ASYNC;
        }
        let function = self.function(head)?;
        Ok(self.finish_expression(head.start, ExpressionKind::Function(function)))
    }

    /// Whether an expression that started at `start` is an arrow function, which no operator may follow.
    pub(super) fn is_bare_arrow(&self, expression: ExpressionId, start: u32) -> bool {
        let expression = self.ast[expression];
        matches!(expression.kind, ExpressionKind::Function(function) if self.is_arrow(function))
            && expression.span.start == start
    }

    #[cold]
    pub(super) fn malformed_arrow(&mut self, start: u32) -> super::Failed {
        self.fail(self.span_from(start), message::MALFORMED_ARROW)
    }
}
