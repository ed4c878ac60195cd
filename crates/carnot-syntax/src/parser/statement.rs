//! Statements other than loops.

use super::{Context, Failed, Parsed, Parser};
use crate::ast::{Case, Catch, DeclarationKind, ExpressionId, ExpressionKind, List, Name, StatementId, StatementKind};
use crate::lexer::TokenKind;
use crate::scope::{ScopeKind, VariableKind};
use crate::{Atom, message};

pub(super) struct Label {
    name: Atom,
    /// Where the labelled statement starts, past any further labels.
    body_start: u32,
    is_loop: bool,
}

/// Whether a statement may be a labelled function (Annex B.3.1).
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    List,
    Body,
}

impl Parser<'_> {
    /// The statements of a function or script, whose directives may make the context strict.
    pub(super) fn body_statements(&mut self, closer: TokenKind, allows_use_strict: bool) -> Parsed<List<StatementId>> {
        let list = self.ast.open_list();
        let mut legacy_string = None;
        while self.at(TokenKind::String) {
            let token = self.lexer.token;
            let complaint = self.legacy_literal_complaint();
            let statement = self.statement(Place::List)?;
            self.ast.append(statement);
            let StatementKind::Expression(expression) = self.ast[statement].kind else { break };
            if self.ast[expression].span != token.span {
                break;
            }
            if token.is_irregular {
                legacy_string.get_or_insert((token.span, complaint));
            }
            if matches!(token.span.text(self.lexer.source), b"'use strict'" | b"\"use strict\"") {
                let refusal = (!allows_use_strict).then_some((token.span, message::USE_STRICT_WITH_PARAMETERS));
                if let Some((span, complaint)) = refusal.or(legacy_string) {
                    return Err(self.fail(span, complaint));
                }
                self.context |= Context::STRICT;
            }
        }
        self.append_statements(closer)?;
        Ok(self.ast.close_list(list))
    }

    #[inline]
    fn append_statements(&mut self, closer: TokenKind) -> Parsed<()> {
        while !self.at(closer) {
            let statement = self.list_item()?;
            self.ast.append(statement);
        }
        Ok(())
    }

    /// A statement or declaration.
    pub(super) fn list_item(&mut self) -> Parsed<StatementId> {
        if !self.lexer.token.atom.is_predefined() {
            return self.expression_or_labeled(Place::List);
        }
        match self.kind() {
            TokenKind::Function => self.function_declaration(None),
            TokenKind::Class => self.class_declaration(None),
            TokenKind::Identifier if self.at_async_function() => self.function_declaration(None),
            _ => match self.declaration_kind(false) {
                Some(kind) => self.declaration_statement(kind),
                None => self.statement(Place::List),
            },
        }
    }

    pub(super) fn declaration_statement(&mut self, kind: DeclarationKind) -> Parsed<StatementId> {
        let start = self.start();
        let declaration = self.declaration(kind)?;
        self.semicolon()?;
        Ok(self.finish_statement(start, StatementKind::Variables(declaration)))
    }

    /// The body of a loop, `if` or `with`.
    pub(super) fn body(&mut self) -> Parsed<StatementId> {
        self.statement(Place::Body)
    }

    fn statement(&mut self, place: Place) -> Parsed<StatementId> {
        self.check_stack()?;
        let start = self.start();
        let kind = match self.kind() {
            TokenKind::LeftBrace => return self.block(ScopeKind::Block),
            TokenKind::If => return self.if_statement(),
            TokenKind::Var => return self.declaration_statement(DeclarationKind::Var),
            TokenKind::Return => self.return_statement()?,
            TokenKind::For | TokenKind::While | TokenKind::Do => {
                self.labels.iter_mut().rev().take_while(|label| label.body_start == start).for_each(|label| {
                    label.is_loop = true;
                });
                self.iteration_statement()?
            }
            TokenKind::Switch => self.switch_statement()?,
            TokenKind::Break | TokenKind::Continue => self.break_or_continue()?,
            TokenKind::Throw => self.throw_statement()?,
            TokenKind::Try => self.try_statement()?,
            TokenKind::With => self.with_statement()?,
            TokenKind::Semicolon => {
                self.advance();
                StatementKind::Empty
            }
            TokenKind::Debugger => {
                self.advance();
                self.semicolon()?;
                StatementKind::Debugger
            }
            _ => {
                self.refuse_declaration()?;
                return self.expression_or_labeled(place);
            }
        };
        Ok(self.finish_statement(start, kind))
    }

    fn refuse_declaration(&mut self) -> Parsed<()> {
        let complaint = match self.kind() {
            TokenKind::Class => return Err(self.unexpected()),
            TokenKind::Function if self.is_strict() => message::STRICT_FUNCTION,
            TokenKind::Function => message::SLOPPY_FUNCTION,
            TokenKind::Identifier if self.at_async_function() => message::ASYNC_FUNCTION_IN_STATEMENT,
            TokenKind::Identifier if self.at_word(Atom::LET) && self.declaration_kind(false).is_some() => {
                let next = self.lexer.peek();
                if next.follows_newline && next.kind != TokenKind::LeftBracket {
                    return Ok(());
                }
                message::LEXICAL_IN_STATEMENT
            }
            _ => return Ok(()),
        };
        Err(self.fail_here(complaint))
    }

    fn expression_or_labeled(&mut self, place: Place) -> Parsed<StatementId> {
        let first = self.lexer.token;
        let expression = self.expression()?;
        if self.at(TokenKind::Colon)
            && matches!(self.ast[expression].kind, ExpressionKind::Identifier(_))
            && !self.ast[expression].is_parenthesized
        {
            return self.labeled(Name { atom: first.atom, span: first.span }, place);
        }
        if !self.eat(TokenKind::Semicolon) && !self.at_statement_end() {
            return Err(self.unterminated_statement(expression));
        }
        Ok(self.finish_statement(first.span.start, StatementKind::Expression(expression)))
    }

    #[cold]
    fn unterminated_statement(&mut self, expression: ExpressionId) -> Failed {
        match self.ast[expression].kind {
            ExpressionKind::Identifier(Atom::AWAIT) => {
                self.fail(self.ast[expression].span, message::AWAIT_OUTSIDE_ASYNC)
            }
            _ => self.unexpected(),
        }
    }

    /// The label was first taken for an expression. The reference that this left behind does no harm.
    fn labeled(&mut self, label: Name, place: Place) -> Parsed<StatementId> {
        if self.find_label(label.atom).is_some() {
            return Err(self.fail_with_name(label.span, message::DUPLICATE_LABEL, label.atom));
        }
        self.advance();
        let (start, body_start) = (label.span.start, self.start());
        for outer in self.labels.iter_mut().rev().take_while(|outer| outer.body_start == start) {
            outer.body_start = body_start;
        }
        self.labels.push(Label { name: label.atom, body_start, is_loop: false });
        let is_function = self.at(TokenKind::Function) && place == Place::List && !self.is_strict();
        let body = if is_function { self.plain_function_declaration()? } else { self.statement(place)? };
        self.labels.pop();
        Ok(self.finish_statement(start, StatementKind::Labeled { label: label.atom, body }))
    }

    fn find_label(&self, name: Atom) -> Option<&Label> {
        self.labels[self.outer_labels..].iter().find(|label| label.name == name)
    }

    fn plain_function_declaration(&mut self) -> Parsed<StatementId> {
        if self.lexer.peek().kind == TokenKind::Star {
            return Err(self.fail_here(message::GENERATOR_IN_STATEMENT));
        }
        self.function_declaration(None)
    }

    fn block(&mut self, kind: ScopeKind) -> Parsed<StatementId> {
        let start = self.start();
        self.expect(TokenKind::LeftBrace)?;
        let scope = self.open_scope(kind);
        let list = self.ast.open_list();
        self.append_statements(TokenKind::RightBrace)?;
        let body = self.ast.close_list(list);
        self.close_scope();
        self.advance();
        Ok(self.finish_statement(start, StatementKind::Block { scope, body }))
    }

    pub(super) fn condition(&mut self) -> Parsed<ExpressionId> {
        self.expect(TokenKind::LeftParen)?;
        let test = self.expression()?;
        self.expect(TokenKind::RightParen)?;
        Ok(test)
    }

    /// Builds an `else if` chain front to back, linking each `if` into the one before it.
    fn if_statement(&mut self) -> Parsed<StatementId> {
        let first = self.if_without_else()?;
        let mut last = first;
        while self.eat(TokenKind::Else) {
            let continues = self.at(TokenKind::If);
            let branch = if continues { self.if_without_else()? } else { self.branch()? };
            if let StatementKind::If { alternate, .. } = &mut self.ast[last].kind {
                *alternate = Some(branch);
            }
            if !continues {
                break;
            }
            last = branch;
        }
        let mut link = first;
        loop {
            self.ast[link].span.end = self.lexer.previous_end;
            match self.ast[link].kind {
                StatementKind::If { alternate: Some(next), .. } if link != last => link = next,
                _ => return Ok(first),
            }
        }
    }

    fn if_without_else(&mut self) -> Parsed<StatementId> {
        let start = self.start();
        self.advance();
        let test = self.condition()?;
        let consequent = self.branch()?;
        Ok(self.finish_statement(start, StatementKind::If { test, consequent, alternate: None }))
    }

    /// A function as a branch of sloppy code stands in a block of its own (Annex B.3.3).
    fn branch(&mut self) -> Parsed<StatementId> {
        if !self.at(TokenKind::Function) || self.is_strict() {
            return self.body();
        }
        let start = self.start();
        let scope = self.open_scope(ScopeKind::Block);
        let list = self.ast.open_list();
        let function = self.plain_function_declaration()?;
        self.ast.append(function);
        let body = self.ast.close_list(list);
        self.close_scope();
        Ok(self.finish_statement(start, StatementKind::Block { scope, body }))
    }

    fn return_statement(&mut self) -> Parsed<StatementKind> {
        if !self.context.contains(Context::RETURN) {
            return Err(self.fail_here(message::ILLEGAL_RETURN));
        }
        self.advance();
        let value = if self.at_statement_end() { None } else { Some(self.expression()?) };
        self.semicolon()?;
        Ok(StatementKind::Return(value))
    }

    fn throw_statement(&mut self) -> Parsed<StatementKind> {
        let keyword = self.token_span();
        self.advance();
        if self.follows_newline() {
            return Err(self.fail(keyword, message::NEWLINE_AFTER_THROW));
        }
        let value = self.expression()?;
        self.semicolon()?;
        Ok(StatementKind::Throw(value))
    }

    fn break_or_continue(&mut self) -> Parsed<StatementKind> {
        let (keyword, is_break) = (self.token_span(), self.at(TokenKind::Break));
        self.advance();
        let label = if self.at_statement_end() { None } else { Some(self.identifier()?) };
        match label.map(|label| (label, self.find_label(label.atom).map(|found| found.is_loop))) {
            Some((label, None)) => return Err(self.fail_with_name(label.span, message::UNDEFINED_LABEL, label.atom)),
            Some((label, Some(false))) if !is_break => {
                return Err(self.fail_with_name(label.span, message::CONTINUE_TO_NON_LOOP, label.atom));
            }
            None if is_break && !self.context.contains(Context::BREAK) => {
                return Err(self.fail(keyword, message::ILLEGAL_BREAK));
            }
            None if !is_break && !self.context.contains(Context::CONTINUE) => {
                return Err(self.fail(keyword, message::ILLEGAL_CONTINUE));
            }
            _ => {}
        }
        self.semicolon()?;
        let label = label.map(|label| label.atom);
        Ok(if is_break { StatementKind::Break(label) } else { StatementKind::Continue(label) })
    }

    fn switch_statement(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let discriminant = self.condition()?;
        self.expect(TokenKind::LeftBrace)?;
        let scope = self.open_scope(ScopeKind::Switch);
        let cases = self.ast.open_list();
        let mut has_default = false;
        while !self.eat(TokenKind::RightBrace) {
            if self.at(TokenKind::Default) && std::mem::replace(&mut has_default, true) {
                return Err(self.fail_here(message::DUPLICATE_DEFAULT));
            }
            let case = self.with_context(self.context | Context::BREAK, Self::case)?;
            self.ast.append(case);
        }
        self.close_scope();
        Ok(StatementKind::Switch { discriminant, scope, cases: self.ast.close_list(cases) })
    }

    fn case(&mut self) -> Parsed<Case> {
        let start = self.start();
        let mut test = None;
        if !self.eat(TokenKind::Default) {
            self.expect(TokenKind::Case)?;
            test = Some(self.expression()?);
        }
        self.expect(TokenKind::Colon)?;
        let list = self.ast.open_list();
        while !matches!(self.kind(), TokenKind::Case | TokenKind::Default | TokenKind::RightBrace) {
            let statement = self.list_item()?;
            self.ast.append(statement);
        }
        Ok(Case { span: self.span_from(start), test, body: self.ast.close_list(list) })
    }

    fn try_statement(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let block = self.block(ScopeKind::Block)?;
        let handler = if self.eat(TokenKind::Catch) { Some(self.catch_clause()?) } else { None };
        let finalizer = if self.eat(TokenKind::Finally) { Some(self.block(ScopeKind::Block)?) } else { None };
        if handler.is_none() && finalizer.is_none() {
            return Err(self.fail_here(message::MISSING_HANDLER));
        }
        Ok(StatementKind::Try { block, handler, finalizer })
    }

    fn catch_clause(&mut self) -> Parsed<Catch> {
        let scope = self.open_scope(ScopeKind::Catch);
        let mut parameter = None;
        if self.eat(TokenKind::LeftParen) {
            let is_simple = self.at(TokenKind::Identifier);
            let kind = if is_simple { VariableKind::SimpleCatchParameter } else { VariableKind::PatternCatchParameter };
            parameter = Some(self.binding_target(kind)?);
            self.expect(TokenKind::RightParen)?;
        }
        let body = self.block(ScopeKind::CatchBody)?;
        self.close_scope();
        Ok(Catch { scope, parameter, body })
    }

    fn with_statement(&mut self) -> Parsed<StatementKind> {
        if self.is_strict() {
            return Err(self.fail_here(message::STRICT_WITH));
        }
        self.advance();
        let object = self.condition()?;
        let scope = self.open_scope(ScopeKind::With);
        let body = self.body()?;
        self.close_with_scope();
        Ok(StatementKind::With { object, scope, body })
    }
}
