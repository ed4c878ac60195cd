//! Array and object literals, and the keys and method heads that objects share with classes.

use super::function::Head;
use super::{Parsed, Parser};
use crate::ast::{ExpressionId, ExpressionKind, Key, MethodKind, Name, Property, PropertyKind};
use crate::lexer::TokenKind;
use crate::literal::cooked_value;
use crate::{Atom, FunctionFlags, FunctionKind, Span, message};

/// A key with the `get`, `set`, `async` or `*` before it.
pub(super) struct ElementHead {
    pub start: u32,
    pub key: Key,
    pub kind: MethodKind,
    pub flags: FunctionFlags,
}

impl ElementHead {
    pub fn has_modifiers(&self) -> bool {
        self.kind != MethodKind::Method || !self.flags.is_empty()
    }

    pub fn function_head(&self) -> Head {
        let kind = match self.kind {
            MethodKind::Method => FunctionKind::Method,
            MethodKind::Getter => FunctionKind::Getter,
            MethodKind::Setter => FunctionKind::Setter,
        };
        Head::anonymous(self.start, kind, self.flags)
    }
}

impl Parser<'_> {
    pub(super) fn array_literal(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        self.advance();
        let elements = self.ast.open_list();
        while !self.eat(TokenKind::RightBracket) {
            let element_start = self.start();
            let element = if self.at(TokenKind::Comma) {
                self.elision()
            } else if self.eat(TokenKind::Ellipsis) {
                let argument = self.assignment_or_pattern()?;
                self.finish_expression(element_start, ExpressionKind::Spread(argument))
            } else {
                self.assignment_or_pattern()?
            };
            self.ast.append(element);
            self.separator(TokenKind::RightBracket)?;
        }
        let elements = self.ast.close_list(elements);
        Ok(self.finish_expression(start, ExpressionKind::Array(elements)))
    }

    pub(super) fn elision(&mut self) -> ExpressionId {
        self.finish_expression(self.lexer.previous_end, ExpressionKind::Elision)
    }

    pub(super) fn object_literal(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        self.advance();
        let properties = self.ast.open_list();
        let mut has_prototype = false;
        while !self.eat(TokenKind::RightBrace) {
            let property_start = self.start();
            let (kind, value) = self.property()?;
            let span = self.span_from(property_start);
            if matches!(kind, PropertyKind::Prototype(_)) && std::mem::replace(&mut has_prototype, true) {
                self.cover_errors.push((span, message::DUPLICATE_PROTO));
            }
            self.ast.append(Property { span, kind, value });
            self.separator(TokenKind::RightBrace)?;
        }
        let properties = self.ast.close_list(properties);
        Ok(self.finish_expression(start, ExpressionKind::Object(properties)))
    }

    fn property(&mut self) -> Parsed<(PropertyKind, ExpressionId)> {
        if self.eat(TokenKind::Ellipsis) {
            return Ok((PropertyKind::Spread, self.assignment_or_pattern()?));
        }
        let bookmark = self.lexer.bookmark();
        let head = self.element_head(Self::property_key)?;
        if head.has_modifiers() || self.at(TokenKind::LeftParen) {
            let function = self.function(head.function_head())?;
            let value = self.finish_expression(head.start, ExpressionKind::Function(function));
            return Ok((PropertyKind::Method(head.key, head.kind), value));
        }
        if self.eat(TokenKind::Colon) {
            let is_prototype = self.key_is(head.key, Atom::PROTO);
            let kind = if is_prototype { PropertyKind::Prototype(head.key) } else { PropertyKind::Value(head.key) };
            return Ok((kind, self.assignment_or_pattern()?));
        }
        let Key::Name(name) = head.key else { return Err(self.unexpected()) };
        self.lexer.rewind(bookmark);
        Ok((PropertyKind::Shorthand(name), self.shorthand_value()?))
    }

    fn shorthand_value(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        let target = self.identifier_reference()?;
        if !self.at(TokenKind::Assign) {
            return Ok(target);
        }
        let assign = self.token_span();
        self.advance();
        let default = self.assignment()?;
        self.cover_errors.push((assign, message::SHORTHAND_INITIALIZER));
        Ok(self.finish_expression(start, ExpressionKind::AssignmentPattern { target, default }))
    }

    #[inline]
    pub(super) fn element_head(&mut self, parse_key: fn(&mut Self) -> Parsed<Key>) -> Parsed<ElementHead> {
        let start = self.start();
        let (mut kind, mut flags) = (MethodKind::Method, FunctionFlags::empty());
        let word = self.lexer.token.atom;
        if matches!(word, Atom::GET | Atom::SET | Atom::ASYNC) && self.at_word(word) {
            let next = self.lexer.peek();
            match word {
                Atom::GET if starts_key(next.kind, next.is_name()) => kind = MethodKind::Getter,
                Atom::SET if starts_key(next.kind, next.is_name()) => kind = MethodKind::Setter,
                Atom::ASYNC if !next.follows_newline => {
                    flags.set(
                        FunctionFlags::ASYNC,
                        next.kind == TokenKind::Star || starts_key(next.kind, next.is_name()),
                    );
                }
                _ => {}
            }
            if kind != MethodKind::Method || !flags.is_empty() {
                self.advance();
            }
        }
        if kind == MethodKind::Method && self.eat(TokenKind::Star) {
            flags |= FunctionFlags::GENERATOR;
        }
        Ok(ElementHead { start, key: parse_key(self)?, kind, flags })
    }

    pub(super) fn property_key(&mut self) -> Parsed<Key> {
        let token = self.lexer.token;
        match token.kind {
            _ if token.is_name() => {
                self.advance();
                Ok(Key::Name(Name { atom: token.atom, span: token.span }))
            }
            TokenKind::String | TokenKind::Number | TokenKind::BigInt => self.literal().map(Key::Literal),
            TokenKind::LeftBracket => {
                self.advance();
                let key = self.allowing_in(Self::assignment)?;
                self.expect(TokenKind::RightBracket)?;
                Ok(Key::Computed(key))
            }
            _ => Err(self.unexpected()),
        }
    }

    /// Whether a key that is not computed spells `name`.
    #[inline]
    pub(super) fn key_is(&self, key: Key, name: Atom) -> bool {
        match key {
            Key::Name(key) => key.atom == name,
            Key::Literal(key) if matches!(self.ast[key].kind, ExpressionKind::String) => {
                let span = self.ast[key].span;
                let text = Span::new(span.start + 1, span.end - 1).text(self.lexer.source);
                let name = self.lexer.names.text(name);
                text == name.as_bytes() || (text.contains(&b'\\') && name.encode_utf16().eq(cooked_value(text)))
            }
            _ => false,
        }
    }
}

pub(super) fn starts_key(kind: TokenKind, is_name: bool) -> bool {
    use TokenKind::{BigInt, LeftBracket, Number, PrivateName, String};
    is_name || matches!(kind, String | Number | BigInt | LeftBracket | PrivateName)
}
