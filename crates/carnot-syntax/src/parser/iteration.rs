//! Loops.

use super::{Context, Parsed, Parser};
use crate::ast::{Declaration, DeclarationKind, ExpressionId, ExpressionKind, ForEachKind, StatementId, StatementKind};
use crate::lexer::TokenKind;
use crate::scope::{ScopeId, ScopeKind};
use crate::{Atom, Span, message};

impl Parser<'_> {
    pub(super) fn iteration_statement(&mut self) -> Parsed<StatementKind> {
        let keyword = self.kind();
        self.advance();
        match keyword {
            TokenKind::While => Ok(StatementKind::While { test: self.condition()?, body: self.loop_body()? }),
            TokenKind::Do => {
                let body = self.loop_body()?;
                self.expect(TokenKind::While)?;
                let test = self.condition()?;
                self.eat(TokenKind::Semicolon);
                Ok(StatementKind::DoWhile { body, test })
            }
            _ => self.for_statement(),
        }
    }

    fn loop_body(&mut self) -> Parsed<StatementId> {
        self.with_context(self.context | Context::BREAK | Context::CONTINUE, Self::body)
    }

    fn for_statement(&mut self) -> Parsed<StatementKind> {
        let is_await = self.at_await();
        if is_await {
            self.note_await()?;
            self.advance();
        }
        self.expect(TokenKind::LeftParen)?;
        let scope = self.open_scope(ScopeKind::Block);
        let init = if self.at(TokenKind::Semicolon) {
            None
        } else {
            Some(self.with_context(self.context | Context::NO_IN, |parser| parser.for_head(is_await))?)
        };
        let statement = match init {
            Some(target) if self.at_word(Atom::OF) => {
                self.for_each(if is_await { ForEachKind::AwaitOf } else { ForEachKind::Of }, scope, target)?
            }
            _ if is_await => return Err(self.unexpected()),
            Some(target) if self.at(TokenKind::In) => self.for_each(ForEachKind::In, scope, target)?,
            _ => {
                self.expect(TokenKind::Semicolon)?;
                let test = self.optional_expression_before(TokenKind::Semicolon)?;
                let update = self.optional_expression_before(TokenKind::RightParen)?;
                StatementKind::For { scope, init, test, update, body: self.loop_body()? }
            }
        };
        self.close_scope();
        Ok(statement)
    }

    fn optional_expression_before(&mut self, closer: TokenKind) -> Parsed<Option<ExpressionId>> {
        let expression = if self.at(closer) { None } else { Some(self.expression()?) };
        self.expect(closer)?;
        Ok(expression)
    }

    fn at_in_or_of(&self) -> bool {
        self.at(TokenKind::In) || self.at_word(Atom::OF)
    }

    /// What stands before the first `;`, or before `in` or `of`.
    fn for_head(&mut self, is_await: bool) -> Parsed<StatementId> {
        let first = self.lexer.token;
        let start = first.span.start;
        if let Some(kind) = self.declaration_kind(true) {
            let declaration = self.declaration(kind)?;
            if self.at_in_or_of() {
                self.check_loop_declaration(declaration, self.span_from(start))?;
            }
            return Ok(self.finish_statement(start, StatementKind::Variables(declaration)));
        }
        let mut expression = self.assignment_or_pattern()?;
        if self.at_word(Atom::OF) && first.is_word(Atom::LET) {
            return Err(self.fail(first.span, message::FOR_OF_LET));
        }
        if self.at_word(Atom::OF) && first.is_word(Atom::ASYNC) && self.span_from(start) == first.span && !is_await {
            return Err(self.fail(first.span, message::FOR_OF_ASYNC));
        }
        if self.at_in_or_of() {
            self.target_or_pattern(start, expression, message::INVALID_LOOP_TARGET)?;
        } else if self.at(TokenKind::Comma) {
            expression = self.sequence(start, expression)?;
        }
        self.report_cover_error(start)?;
        Ok(self.finish_statement(start, StatementKind::Expression(expression)))
    }

    fn check_loop_declaration(&mut self, declaration: Declaration, span: Span) -> Parsed<()> {
        let is_in = self.at(TokenKind::In);
        let description = if is_in { "for-in" } else { "for-of" };
        let [declarator] = self.ast[declaration.declarators] else {
            return Err(self.fail_with(span, message::LOOP_BINDINGS, description));
        };
        if is_in && matches!(declaration.kind, DeclarationKind::Using | DeclarationKind::AwaitUsing) {
            return Err(self.fail(span, message::USING_IN_FOR_IN));
        }
        // Annex B.3.5.
        let allows_value = is_in
            && declaration.kind == DeclarationKind::Var
            && !self.is_strict()
            && matches!(self.ast[declarator.target].kind, ExpressionKind::Identifier(_));
        if declarator.value.is_some() && !allows_value {
            return Err(self.fail_with(declarator.span, message::LOOP_INITIALIZER, description));
        }
        Ok(())
    }

    fn for_each(&mut self, kind: ForEachKind, scope: ScopeId, target: StatementId) -> Parsed<StatementKind> {
        self.advance();
        let subject = if kind == ForEachKind::In { self.expression()? } else { self.assignment()? };
        self.expect(TokenKind::RightParen)?;
        Ok(StatementKind::ForEach { kind, scope, target, subject, body: self.loop_body()? })
    }
}
