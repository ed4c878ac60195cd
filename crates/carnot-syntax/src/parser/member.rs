//! Member accesses, calls, optional chains, `new`, `super` and `import`.

use super::{Context, Parsed, Parser};
use crate::ast::{ExpressionId, ExpressionKind, List};
use crate::lexer::TokenKind;
use crate::{Atom, message};

impl Parser<'_> {
    pub(super) fn left_hand_side(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        let primary = self.primary()?;
        self.suffixes(start, primary)
    }

    #[inline(always)]
    pub(super) fn suffixes(&mut self, start: u32, primary: ExpressionId) -> Parsed<ExpressionId> {
        use TokenKind::{Dot, LeftBracket, LeftParen, QuestionDot, TemplatePart, TemplateTail};
        if matches!(self.kind(), Dot | LeftParen | LeftBracket | QuestionDot | TemplatePart | TemplateTail) {
            self.links(start, primary)
        } else {
            Ok(primary)
        }
    }

    fn links(&mut self, start: u32, mut base: ExpressionId) -> Parsed<ExpressionId> {
        let mut is_chain = false;
        loop {
            let kind = match self.kind() {
                TokenKind::Dot => {
                    self.advance();
                    self.named_member(base, false)?
                }
                TokenKind::LeftParen => self.call(base, false)?,
                TokenKind::LeftBracket => self.computed_member(base, false)?,
                TokenKind::QuestionDot => {
                    is_chain = true;
                    self.optional_link(base)?
                }
                TokenKind::TemplatePart | TokenKind::TemplateTail if is_chain => {
                    return Err(self.fail_here(message::OPTIONAL_TEMPLATE));
                }
                TokenKind::TemplatePart | TokenKind::TemplateTail => self.tagged_template(base)?,
                _ if is_chain => return Ok(self.finish_expression(start, ExpressionKind::Chain(base))),
                _ => return Ok(base),
            };
            base = self.finish_expression(start, kind);
        }
    }

    fn optional_link(&mut self, base: ExpressionId) -> Parsed<ExpressionKind> {
        self.advance();
        match self.kind() {
            TokenKind::LeftParen => self.call(base, true),
            TokenKind::LeftBracket => self.computed_member(base, true),
            TokenKind::TemplatePart | TokenKind::TemplateTail => Err(self.fail_here(message::OPTIONAL_TEMPLATE)),
            _ => self.named_member(base, true),
        }
    }

    fn tagged_template(&mut self, tag: ExpressionId) -> Parsed<ExpressionKind> {
        Ok(ExpressionKind::TaggedTemplate { tag, parts: self.template_parts(true)? })
    }

    #[inline(always)]
    fn named_member(&mut self, object: ExpressionId, is_optional: bool) -> Parsed<ExpressionKind> {
        if self.lexer.token.is_name() {
            let name = self.lexer.token.atom;
            self.advance();
            Ok(ExpressionKind::Member { object, name, is_optional })
        } else if !self.at(TokenKind::PrivateName) {
            Err(self.unexpected())
        } else if matches!(self.ast[object].kind, ExpressionKind::Super) {
            Err(self.fail_here(message::UNEXPECTED_PRIVATE_NAME))
        } else {
            Ok(ExpressionKind::PrivateMember { object, name: self.private_reference(), is_optional })
        }
    }

    pub(super) fn private_reference(&mut self) -> Atom {
        let name = self.lexer.token.atom;
        self.reference(name);
        self.advance();
        name
    }

    #[inline(always)]
    fn computed_member(&mut self, object: ExpressionId, is_optional: bool) -> Parsed<ExpressionKind> {
        self.advance();
        let key = self.allowing_in(Self::expression)?;
        self.expect(TokenKind::RightBracket)?;
        Ok(ExpressionKind::ComputedMember { object, key, is_optional })
    }

    #[inline(always)]
    fn call(&mut self, callee: ExpressionId, is_optional: bool) -> Parsed<ExpressionKind> {
        let arguments = self.argument_list(Self::assignment)?;
        if matches!(self.ast[callee].kind, ExpressionKind::Identifier(Atom::EVAL)) && !is_optional {
            self.reference_everything();
            return Ok(ExpressionKind::EvalCall { callee, arguments, context: self.context & Context::INHERITED });
        }
        Ok(ExpressionKind::Call { callee, arguments, is_optional })
    }

    pub(super) fn argument_list(
        &mut self,
        argument: impl Fn(&mut Self) -> Parsed<ExpressionId>,
    ) -> Parsed<List<ExpressionId>> {
        self.advance();
        let list = self.ast.open_list();
        self.allowing_in(|parser| {
            while !parser.eat(TokenKind::RightParen) {
                let start = parser.start();
                let is_spread = parser.eat(TokenKind::Ellipsis);
                let mut value = argument(parser)?;
                if !parser.at(TokenKind::RightParen) && !parser.at(TokenKind::Comma) {
                    return Err(parser.fail(parser.ast[value].span, message::UNTERMINATED_ARGUMENTS));
                }
                if is_spread {
                    value = parser.finish_expression(start, ExpressionKind::Spread(value));
                }
                parser.ast.append(value);
                parser.eat(TokenKind::Comma);
            }
            Ok(())
        })?;
        Ok(self.ast.close_list(list))
    }

    pub(super) fn new_expression(&mut self) -> Parsed<ExpressionId> {
        self.check_stack()?;
        let start = self.start();
        self.advance();
        if self.eat(TokenKind::Dot) {
            self.expect_word(Atom::TARGET)?;
            if !self.context.contains(Context::NEW_TARGET) {
                return Err(self.fail(self.span_from(start), message::UNEXPECTED_NEW_TARGET));
            }
            self.reference(Atom::NEW_TARGET);
            return Ok(self.finish_expression(start, ExpressionKind::NewTarget));
        }
        let callee = self.constructor()?;
        let arguments = match self.kind() {
            TokenKind::LeftParen => self.argument_list(Self::assignment)?,
            TokenKind::QuestionDot => return Err(self.fail_here(message::OPTIONAL_NEW)),
            _ => List::EMPTY,
        };
        Ok(self.finish_expression(start, ExpressionKind::New { callee, arguments }))
    }

    /// The *MemberExpression* after `new`.
    fn constructor(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        if matches!(self.kind(), TokenKind::Import | TokenKind::Super) && self.lexer.peek().kind == TokenKind::LeftParen
        {
            let complaint = if self.at(TokenKind::Import) { message::NEW_IMPORT } else { message::UNEXPECTED_SUPER };
            return Err(self.fail_here(complaint));
        }
        let mut base = self.primary()?;
        loop {
            let kind = match self.kind() {
                TokenKind::Dot => {
                    self.advance();
                    self.named_member(base, false)?
                }
                TokenKind::LeftBracket => self.computed_member(base, false)?,
                TokenKind::TemplatePart | TokenKind::TemplateTail => self.tagged_template(base)?,
                _ => return Ok(base),
            };
            base = self.finish_expression(start, kind);
        }
    }

    pub(super) fn super_keyword(&mut self) -> Parsed<ExpressionId> {
        let span = self.token_span();
        self.advance();
        match self.kind() {
            TokenKind::Dot | TokenKind::LeftBracket if self.context.contains(Context::SUPER_PROPERTY) => {
                self.reference(Atom::HOME_OBJECT);
            }
            TokenKind::LeftParen if self.context.contains(Context::SUPER_CALL) => {
                self.reference(Atom::ACTIVE_FUNCTION);
                self.reference(Atom::NEW_TARGET);
            }
            _ => return Err(self.fail(span, message::UNEXPECTED_SUPER)),
        }
        self.reference(Atom::THIS);
        Ok(self.finish_expression(span.start, ExpressionKind::Super))
    }

    pub(super) fn import_expression(&mut self) -> Parsed<ExpressionId> {
        let keyword = self.token_span();
        self.advance();
        let kind = if self.eat(TokenKind::Dot) {
            self.expect_word(Atom::META)?;
            if !self.is_module {
                return Err(self.fail(self.span_from(keyword.start), message::IMPORT_META_OUTSIDE_MODULE));
            }
            ExpressionKind::ImportMeta
        } else if self.at(TokenKind::LeftParen) || self.is_module {
            self.allowing_in(Self::import_arguments)?
        } else {
            return Err(self.fail(keyword, message::IMPORT_OUTSIDE_MODULE));
        };
        Ok(self.finish_expression(keyword.start, kind))
    }

    fn import_arguments(&mut self) -> Parsed<ExpressionKind> {
        self.expect(TokenKind::LeftParen)?;
        if self.at(TokenKind::RightParen) {
            return Err(self.fail_here(message::MISSING_SPECIFIER));
        }
        let specifier = self.assignment()?;
        let mut options = None;
        if self.eat(TokenKind::Comma) && !self.at(TokenKind::RightParen) {
            options = Some(self.assignment()?);
            self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::RightParen)?;
        Ok(ExpressionKind::ImportCall { specifier, options })
    }
}
