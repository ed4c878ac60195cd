//! Classes.

use super::function::Head;
use super::object::{ElementHead, starts_key};
use super::{Context, Parsed, Parser};
use crate::ast::{
    Class, ClassElement, ClassElementKind, ExpressionId, ExpressionKind, Function, Id, Key, List, MethodKind, Name,
    StatementId, StatementKind,
};
use crate::lexer::TokenKind;
use crate::scope::{ScopeKind, VariableKind};
use crate::{Atom, FunctionFlags, FunctionKind, message};

impl Parser<'_> {
    pub(super) fn class_expression(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        let class = self.class(false)?;
        Ok(self.finish_expression(start, ExpressionKind::Class(class)))
    }

    /// `default_name` is given where the name may be left out.
    pub(super) fn class_declaration(&mut self, default_name: Option<Atom>) -> Parsed<StatementId> {
        let keyword = self.token_span();
        let class = self.class(default_name.is_none())?;
        if let Some(name) = self.ast[class].name.or(default_name.map(|atom| Name { atom, span: keyword })) {
            self.declare(name, VariableKind::Let)?;
        }
        Ok(self.finish_statement(keyword.start, StatementKind::Class(class)))
    }

    fn class(&mut self, needs_name: bool) -> Parsed<Id<Class>> {
        self.check_stack()?;
        self.with_context((self.context | Context::STRICT) - Context::NO_IN, |parser| {
            let start = parser.start();
            parser.advance();
            let has_name = needs_name || !matches!(parser.kind(), TokenKind::Extends | TokenKind::LeftBrace);
            let name = if has_name { Some(parser.binding_name()?) } else { None };
            let scope = parser.open_scope(ScopeKind::Class);
            if let Some(name) = name {
                parser.add_variable(name.atom, VariableKind::Const, name.span.start);
            }
            let heritage = if parser.eat(TokenKind::Extends) { Some(parser.left_hand_side()?) } else { None };
            parser.report_cover_error(start)?;
            let body_scope = parser.open_scope(ScopeKind::Class);
            let elements = parser.class_body(heritage.is_some())?;
            parser.close_scope();
            parser.close_scope();
            Ok(parser.ast.add(Class { span: parser.span_from(start), name, scope, body_scope, heritage, elements }))
        })
    }

    fn class_body(&mut self, is_derived: bool) -> Parsed<List<ClassElement>> {
        self.expect(TokenKind::LeftBrace)?;
        let elements = self.ast.open_list();
        let mut has_constructor = false;
        while !self.eat(TokenKind::RightBrace) {
            if self.eat(TokenKind::Semicolon) {
                continue;
            }
            let first_token = self.token_span();
            let is_static = self.eat_static();
            let kind = self.class_element(is_static, is_derived)?;
            if matches!(kind, ClassElementKind::Constructor(_)) && std::mem::replace(&mut has_constructor, true) {
                return Err(self.fail(first_token, message::DUPLICATE_CONSTRUCTOR));
            }
            self.ast.append(ClassElement { span: self.span_from(first_token.start), is_static, kind });
        }
        Ok(self.ast.close_list(elements))
    }

    fn eat_static(&mut self) -> bool {
        if !self.at_word(Atom::STATIC) {
            return false;
        }
        let next = self.lexer.peek();
        (starts_key(next.kind, next.is_name()) || matches!(next.kind, TokenKind::Star | TokenKind::LeftBrace))
            && self.eat_word(Atom::STATIC)
    }

    fn class_element(&mut self, is_static: bool, is_derived: bool) -> Parsed<ClassElementKind> {
        if is_static && self.at(TokenKind::LeftBrace) {
            return self.initializer(FunctionKind::StaticBlock).map(ClassElementKind::StaticBlock);
        }
        let head = self.element_head(Self::class_key)?;
        let (key, head_span) = (head.key, self.span_from(head.start));
        if is_static && self.key_is(key, Atom::PROTOTYPE) {
            return Err(self.fail(head_span, message::STATIC_PROTOTYPE));
        }
        let is_method = head.has_modifiers() || self.at(TokenKind::LeftParen);
        if self.key_is(key, Atom::CONSTRUCTOR) && !(is_method && is_static) {
            return if is_method {
                self.class_constructor(&head, is_derived)
            } else {
                Err(self.fail(head_span, message::CONSTRUCTOR_FIELD))
            };
        }
        if let Key::Private(name) = key {
            let method = VariableKind::PrivateMethod { kind: head.kind, is_static };
            self.declare(name, if is_method { method } else { VariableKind::PrivateField })?;
        }
        if is_method {
            return Ok(ClassElementKind::Method {
                key,
                kind: head.kind,
                function: self.function(head.function_head())?,
            });
        }
        let has_value = self.eat(TokenKind::Assign);
        let initializer = if has_value { Some(self.initializer(FunctionKind::FieldInitializer)?) } else { None };
        self.semicolon()?;
        Ok(ClassElementKind::Field { key, initializer })
    }

    fn class_constructor(&mut self, head: &ElementHead, is_derived: bool) -> Parsed<ClassElementKind> {
        if head.has_modifiers() {
            let what = match head.kind {
                MethodKind::Getter | MethodKind::Setter => "an accessor",
                MethodKind::Method if head.flags.contains(FunctionFlags::GENERATOR) => "a generator",
                MethodKind::Method => "an async method",
            };
            return Err(self.fail_with(self.span_from(head.start), message::SPECIAL_CONSTRUCTOR, what));
        }
        let kind = if is_derived { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
        self.function(Head::anonymous(head.start, kind, head.flags)).map(ClassElementKind::Constructor)
    }

    /// The initializers of a class are compiled together, so none can be left to be parsed alone.
    fn initializer(&mut self, kind: FunctionKind) -> Parsed<Id<Function>> {
        self.function(Head::anonymous(self.start(), kind, FunctionFlags::EAGER))
    }

    fn class_key(&mut self) -> Parsed<Key> {
        let token = self.lexer.token;
        if token.atom == Atom::PRIVATE_CONSTRUCTOR {
            return Err(self.fail_here(message::CONSTRUCTOR_FIELD));
        }
        if self.eat(TokenKind::PrivateName) {
            return Ok(Key::Private(Name { atom: token.atom, span: token.span }));
        }
        self.property_key()
    }
}
