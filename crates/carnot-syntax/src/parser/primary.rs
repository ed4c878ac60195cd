//! Identifiers, literals and templates.

use super::function::Pass;
use super::{Context, Parsed, Parser};
use crate::ast::{ExpressionId, ExpressionKind, List, Name, TemplatePart};
use crate::lexer::TokenKind;
use crate::{Atom, Span, message};

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        let kind = match self.kind() {
            TokenKind::Identifier if self.at_async_function() => return self.function_expression(),
            TokenKind::Identifier => return self.identifier_reference(),
            TokenKind::Number | TokenKind::BigInt | TokenKind::String => return self.literal(),
            TokenKind::LeftParen => return self.parenthesized(),
            TokenKind::LeftBracket => return self.allowing_in(Self::array_literal),
            TokenKind::LeftBrace => return self.allowing_in(Self::object_literal),
            TokenKind::Function => return self.function_expression(),
            TokenKind::Class => return self.class_expression(),
            TokenKind::New => return self.new_expression(),
            TokenKind::Super => return self.super_keyword(),
            TokenKind::Import => return self.import_expression(),
            TokenKind::TemplatePart | TokenKind::TemplateTail => {
                let parts = self.template_parts(false)?;
                return Ok(self.finish_expression(start, ExpressionKind::Template(parts)));
            }
            TokenKind::Slash | TokenKind::SlashAssign => self.regexp()?,
            TokenKind::This => {
                self.reference(Atom::THIS);
                ExpressionKind::This
            }
            TokenKind::Percent if self.options.allows_natives => return self.native_reference(),
            TokenKind::Null => ExpressionKind::Null,
            TokenKind::True => ExpressionKind::Boolean(true),
            TokenKind::False => ExpressionKind::Boolean(false),
            _ => return Err(self.unexpected()),
        };
        self.advance();
        Ok(self.finish_expression(start, kind))
    }

    fn native_reference(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        self.advance();
        let name = self.identifier()?.atom;
        let name = format!("%{}", self.lexer.names.text(name));
        let atom = self.lexer.names.find(&name).unwrap_or_else(|| self.lexer.names.to_mut().insert(&name));
        self.reference(atom);
        Ok(self.finish_expression(start, ExpressionKind::Identifier(atom)))
    }

    /// Parentheses in a place where no arrow function can start.
    fn parenthesized(&mut self) -> Parsed<ExpressionId> {
        self.advance();
        self.parenthesized_start = self.start();
        let expression = self.allowing_in(Self::expression)?;
        self.expect(TokenKind::RightParen)?;
        self.ast[expression].is_parenthesized = true;
        Ok(expression)
    }

    #[inline]
    pub(super) fn identifier_reference(&mut self) -> Parsed<ExpressionId> {
        let Name { atom, span } = self.identifier()?;
        if atom == Atom::ARGUMENTS && self.context.contains(Context::NO_ARGUMENTS) {
            return Err(self.fail(span, message::ARGUMENTS_IN_INITIALIZER));
        }
        self.reference(atom);
        Ok(self.finish_expression(span.start, ExpressionKind::Identifier(atom)))
    }

    /// A name that is not reserved in this context.
    #[inline(always)]
    pub(super) fn identifier(&mut self) -> Parsed<Name> {
        let token = self.lexer.token;
        if token.kind != TokenKind::Identifier || (token.atom.is_restricted() && self.is_reserved(token.atom)) {
            return Err(self.unexpected());
        }
        self.advance();
        Ok(Name { atom: token.atom, span: token.span })
    }

    pub(super) fn is_reserved(&self, name: Atom) -> bool {
        match name {
            Atom::AWAIT => self.is_module || self.context.intersects(Context::AWAIT | Context::NO_AWAIT),
            Atom::YIELD if self.context.contains(Context::YIELD) => true,
            _ => name.is_strict_reserved() && self.is_strict(),
        }
    }

    /// A string, number or BigInt.
    pub(super) fn literal(&mut self) -> Parsed<ExpressionId> {
        let token = self.lexer.token;
        if token.is_irregular && self.is_strict() {
            return Err(self.fail_here(self.legacy_literal_complaint()));
        }
        self.advance();
        let kind = match token.kind {
            TokenKind::String => ExpressionKind::String,
            TokenKind::BigInt => ExpressionKind::BigInt,
            _ => ExpressionKind::Number,
        };
        Ok(self.finish_expression(token.span.start, kind))
    }

    /// Why strict code refuses the current token.
    pub(super) fn legacy_literal_complaint(&self) -> &'static str {
        if self.at(TokenKind::String) {
            self.lexer.complaint
        } else if self.token_span().text(self.lexer.source).iter().all(|digit| (b'0'..b'8').contains(digit)) {
            message::STRICT_OCTAL
        } else {
            message::STRICT_LEADING_ZERO
        }
    }

    fn regexp(&mut self) -> Parsed<ExpressionKind> {
        let Some(flags_start) = self.lexer.rescan_as_regexp() else {
            return Err(self.fail_here(message::UNTERMINATED_REGEXP));
        };
        if matches!(self.pass, Pass::First(_)) {
            let Span { start, end } = self.token_span();
            let pattern = Span::new(start + 1, flags_start - 1).text(self.lexer.source);
            let flags = Span::new(flags_start, end).text(self.lexer.source);
            (self.options.validate_regexp)(pattern, flags).map_err(|complaint| self.fail_here(&complaint))?;
        }
        Ok(ExpressionKind::RegExp { flags_start })
    }

    pub(super) fn template_parts(&mut self, is_tagged: bool) -> Parsed<List<TemplatePart>> {
        let parts = self.ast.open_list();
        loop {
            let token = self.lexer.token;
            if token.kind == TokenKind::Illegal || (token.is_irregular && !is_tagged) {
                return Err(self.fail_here(self.lexer.complaint));
            }
            let is_last = token.kind == TokenKind::TemplateTail;
            let text = Span::new(token.span.start + 1, token.span.end - if is_last { 1 } else { 2 });
            self.advance();
            let substitution = if is_last { None } else { Some(self.allowing_in(Self::expression)?) };
            self.ast.append(TemplatePart { text, can_be_cooked: !token.is_irregular, substitution });
            if is_last {
                return Ok(self.ast.close_list(parts));
            }
            if !self.at(TokenKind::RightBrace) {
                return Err(self.fail_here(message::UNTERMINATED_SUBSTITUTION));
            }
            self.lexer.rescan_as_template();
        }
    }
}
