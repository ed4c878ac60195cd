//! Variable declarations and binding patterns.

use super::{Context, Parsed, Parser};
use crate::ast::{
    Declaration, DeclarationKind, Declarator, ExpressionId, ExpressionKind, Key, Name, Property, PropertyKind,
};
use crate::lexer::TokenKind;
use crate::scope::{ScopeFlags, ScopeKind, VariableKind};
use crate::{Atom, message};

impl Parser<'_> {
    /// The kind of the declaration that starts at the current token, if one does.
    #[inline]
    pub(super) fn declaration_kind(&mut self, in_loop_head: bool) -> Option<DeclarationKind> {
        match self.lexer.token.atom {
            _ if self.lexer.token.is_irregular => None,
            Atom::VAR => Some(DeclarationKind::Var),
            Atom::CONST => Some(DeclarationKind::Const),
            Atom::LET => {
                use TokenKind::{EscapedKeyword, Identifier, LeftBrace, LeftBracket};
                let starts_binding =
                    matches!(self.lexer.peek().kind, Identifier | LeftBracket | LeftBrace | EscapedKeyword);
                starts_binding.then_some(DeclarationKind::Let)
            }
            Atom::USING => self.at_using(in_loop_head).then_some(DeclarationKind::Using),
            Atom::AWAIT if self.at_await() => {
                let bookmark = self.lexer.bookmark();
                self.advance();
                let is_using = self.at_word(Atom::USING) && !self.follows_newline() && self.at_using(false);
                self.lexer.rewind(bookmark);
                is_using.then_some(DeclarationKind::AwaitUsing)
            }
            _ => None,
        }
    }

    fn at_using(&mut self, in_loop_head: bool) -> bool {
        let bookmark = self.lexer.bookmark();
        self.advance();
        let mut starts_binding = self.at(TokenKind::Identifier) && !self.follows_newline();
        // `for (using of x)` iterates into a variable named `using`.
        if starts_binding && in_loop_head && self.at_word(Atom::OF) {
            starts_binding = self.lexer.peek().kind == TokenKind::Assign;
        }
        self.lexer.rewind(bookmark);
        starts_binding
    }

    /// Parses a declaration from its keyword on. In the head of a loop it may end at `in` or `of`.
    pub(super) fn declaration(&mut self, kind: DeclarationKind) -> Parsed<Declaration> {
        if matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing) {
            self.note_using(kind)?;
        }
        self.advance();
        let declarators = self.ast.open_list();
        loop {
            let declarator = self.declarator(kind)?;
            self.ast.append(declarator);
            if !self.eat(TokenKind::Comma) {
                return Ok(Declaration { kind, declarators: self.ast.close_list(declarators) });
            }
        }
    }

    fn note_using(&mut self, kind: DeclarationKind) -> Parsed<()> {
        if matches!(self.current_scope().kind, ScopeKind::Script | ScopeKind::Eval | ScopeKind::Switch) {
            return Err(self.fail_here(message::MISPLACED_USING));
        }
        self.current_scope().flags |= ScopeFlags::HAS_USING;
        if kind == DeclarationKind::AwaitUsing {
            self.note_await()?;
            self.current_scope().flags |= ScopeFlags::HAS_AWAIT_USING;
            self.advance();
        }
        Ok(())
    }

    fn declarator(&mut self, kind: DeclarationKind) -> Parsed<Declarator> {
        let start = self.start();
        let target = match kind {
            DeclarationKind::Var => self.binding_target(VariableKind::Var)?,
            DeclarationKind::Let => self.binding_target(VariableKind::Let)?,
            DeclarationKind::Const => self.binding_target(VariableKind::Const)?,
            DeclarationKind::Using | DeclarationKind::AwaitUsing => self.binding_identifier(VariableKind::Const)?,
        };
        let is_loop_variable =
            self.context.contains(Context::NO_IN) && (self.at(TokenKind::In) || self.at_word(Atom::OF));
        let value = if self.eat(TokenKind::Assign) { Some(self.assignment()?) } else { None };
        if value.is_none() && !is_loop_variable {
            let needs_value = match kind {
                _ if !matches!(self.ast[target].kind, ExpressionKind::Identifier(_)) => Some("destructuring"),
                DeclarationKind::Const => Some("const"),
                DeclarationKind::Using => Some("using"),
                DeclarationKind::AwaitUsing => Some("await using"),
                DeclarationKind::Var | DeclarationKind::Let => None,
            };
            if let Some(what) = needs_value {
                return Err(self.fail_with(self.span_from(start), message::MISSING_INITIALIZER, what));
            }
        }
        Ok(Declarator { span: self.span_from(start), target, value })
    }

    #[inline]
    pub(super) fn binding_name(&mut self) -> Parsed<Name> {
        let name = self.identifier()?;
        if name.atom.is_restricted() && self.is_strict() {
            self.check_strict_binding(name)?;
        }
        Ok(name)
    }

    pub(super) fn check_strict_binding(&mut self, name: Name) -> Parsed<()> {
        if name.atom.is_eval_or_arguments() {
            Err(self.fail(name.span, message::STRICT_EVAL_OR_ARGUMENTS))
        } else if name.atom.is_strict_reserved() {
            Err(self.fail(name.span, message::UNEXPECTED_STRICT_RESERVED))
        } else {
            Ok(())
        }
    }

    pub(super) fn binding_identifier(&mut self, kind: VariableKind) -> Parsed<ExpressionId> {
        let name = self.binding_name()?;
        if name.atom == Atom::LET && matches!(kind, VariableKind::Let | VariableKind::Const) {
            return Err(self.fail(name.span, message::LET_AS_LEXICAL_NAME));
        }
        self.declare(name, kind)?;
        if kind == VariableKind::Var {
            // The value goes to whatever the name means here, which may be a catch parameter or a `with` object.
            self.reference_assignment(name.atom);
        }
        Ok(self.finish_expression(name.span.start, ExpressionKind::Identifier(name.atom)))
    }

    #[inline]
    pub(super) fn binding_target(&mut self, kind: VariableKind) -> Parsed<ExpressionId> {
        match self.kind() {
            TokenKind::LeftBracket => self.allowing_in(|parser| parser.array_binding(kind)),
            TokenKind::LeftBrace => self.allowing_in(|parser| parser.object_binding(kind)),
            _ => self.binding_identifier(kind),
        }
    }

    #[inline]
    pub(super) fn binding_element(&mut self, kind: VariableKind) -> Parsed<ExpressionId> {
        let start = self.start();
        let target = self.binding_target(kind)?;
        if !self.eat(TokenKind::Assign) {
            return Ok(target);
        }
        self.binding_expressions += 1;
        let default = self.assignment()?;
        Ok(self.finish_expression(start, ExpressionKind::AssignmentPattern { target, default }))
    }

    pub(super) fn binding_rest(&mut self, kind: VariableKind, complaint_if_not_last: &str) -> Parsed<ExpressionId> {
        let start = self.start();
        self.advance();
        let target = self.binding_target(kind)?;
        match self.kind() {
            TokenKind::Assign => Err(self.fail_here(message::REST_INITIALIZER)),
            TokenKind::Comma => Err(self.fail(self.span_from(start), complaint_if_not_last)),
            _ => Ok(self.finish_expression(start, ExpressionKind::Rest(target))),
        }
    }

    fn array_binding(&mut self, kind: VariableKind) -> Parsed<ExpressionId> {
        self.check_stack()?;
        let start = self.start();
        self.advance();
        let elements = self.ast.open_list();
        while !self.eat(TokenKind::RightBracket) {
            let element = match self.kind() {
                TokenKind::Comma => self.elision(),
                TokenKind::Ellipsis => self.binding_rest(kind, message::ELEMENT_AFTER_REST)?,
                _ => self.binding_element(kind)?,
            };
            self.ast.append(element);
            self.separator(TokenKind::RightBracket)?;
        }
        let elements = self.ast.close_list(elements);
        Ok(self.finish_expression(start, ExpressionKind::ArrayPattern(elements)))
    }

    fn object_binding(&mut self, kind: VariableKind) -> Parsed<ExpressionId> {
        self.check_stack()?;
        let start = self.start();
        self.advance();
        let properties = self.ast.open_list();
        while !self.eat(TokenKind::RightBrace) {
            let property_start = self.start();
            let (property_kind, value) = self.binding_property(kind)?;
            self.ast.append(Property { span: self.span_from(property_start), kind: property_kind, value });
            self.separator(TokenKind::RightBrace)?;
        }
        let properties = self.ast.close_list(properties);
        Ok(self.finish_expression(start, ExpressionKind::ObjectPattern(properties)))
    }

    fn binding_property(&mut self, kind: VariableKind) -> Parsed<(PropertyKind, ExpressionId)> {
        if self.eat(TokenKind::Ellipsis) {
            if !self.at(TokenKind::Identifier) {
                return Err(self.fail_here(message::INVALID_REST_BINDING));
            }
            let target = self.binding_identifier(kind)?;
            if !self.at(TokenKind::RightBrace) {
                return Err(self.fail(self.ast[target].span, message::ELEMENT_AFTER_REST));
            }
            return Ok((PropertyKind::Spread, target));
        }
        let bookmark = self.lexer.bookmark();
        let key = self.property_key()?;
        self.binding_expressions += u32::from(matches!(key, Key::Computed(_)));
        let property_kind = match key {
            Key::Name(name) if !self.at(TokenKind::Colon) => {
                self.lexer.rewind(bookmark);
                PropertyKind::Shorthand(name)
            }
            _ => {
                self.expect(TokenKind::Colon)?;
                PropertyKind::Value(key)
            }
        };
        Ok((property_kind, self.binding_element(kind)?))
    }
}
