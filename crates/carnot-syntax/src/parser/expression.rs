//! Operators, from the comma down to the unary ones.

use super::{Context, Parsed, Parser};
use crate::ast::{AssignmentOperator, BinaryOperator, ExpressionId, ExpressionKind, LogicalOperator, UnaryOperator};
use crate::lexer::TokenKind;
use crate::{Atom, message};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    None,
    Coalesce,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Exponent,
}

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOperator),
    Logical(LogicalOperator),
}

impl Parser<'_> {
    #[inline]
    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        let first = self.assignment()?;
        if self.at(TokenKind::Comma) { self.sequence(start, first) } else { Ok(first) }
    }

    pub(super) fn sequence(&mut self, start: u32, first: ExpressionId) -> Parsed<ExpressionId> {
        let list = self.ast.open_list();
        self.ast.append(first);
        while self.eat(TokenKind::Comma) {
            let next = self.assignment()?;
            self.ast.append(next);
        }
        let list = self.ast.close_list(list);
        Ok(self.finish_expression(start, ExpressionKind::Sequence(list)))
    }

    #[inline]
    pub(super) fn assignment(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        let expression = self.assignment_or_pattern()?;
        self.report_cover_error(start)?;
        Ok(expression)
    }

    /// An *AssignmentExpression*. If it is a bare array or object literal, its cover errors are left pending.
    pub(super) fn assignment_or_pattern(&mut self) -> Parsed<ExpressionId> {
        self.check_stack()?;
        let start = self.start();
        let token = self.lexer.token;
        let operand = if token.kind == TokenKind::Identifier && !token.atom.is_restricted() && token.atom != Atom::ASYNC
        {
            // The commonest start of all goes straight to its suffixes.
            let bookmark = self.lexer.bookmark();
            self.advance();
            if self.at(TokenKind::Arrow) {
                self.lexer.rewind(bookmark);
                return self.arrow_function();
            }
            self.reference(token.atom);
            let identifier = self.finish_expression(start, ExpressionKind::Identifier(token.atom));
            self.postfix(start, identifier)?
        } else if token.kind == TokenKind::LeftParen || token.is_word(Atom::ASYNC) {
            let primary = self.arrow_or_primary()?;
            if self.is_bare_arrow(primary, start) {
                return Ok(primary);
            }
            self.postfix(start, primary)?
        } else if token.is_word(Atom::YIELD) && self.context.contains(Context::YIELD) {
            return self.yield_expression();
        } else if token.kind == TokenKind::Identifier && self.lexer.peek().kind == TokenKind::Arrow {
            return self.arrow_function();
        } else {
            self.binary_operand(Precedence::None)?
        };
        if ends_expression(self.kind()) && self.cover_errors.is_empty() {
            return Ok(operand);
        }
        self.operators_after(start, operand)
    }

    fn operators_after(&mut self, start: u32, operand: ExpressionId) -> Parsed<ExpressionId> {
        let left = self.binary_operators(start, operand, Precedence::None)?;
        if let Some(operator) = assignment_operator(self.kind()) {
            return self.assignment_to(start, left, operator);
        }
        if !self.is_bare_literal(left) || self.at(TokenKind::Question) {
            self.report_cover_error(start)?;
        }
        match self.kind() {
            TokenKind::Question => self.conditional(start, left),
            TokenKind::Arrow => Err(self.malformed_arrow(start)),
            _ => Ok(left),
        }
    }

    fn assignment_to(
        &mut self,
        start: u32,
        target: ExpressionId,
        operator: AssignmentOperator,
    ) -> Parsed<ExpressionId> {
        match operator {
            AssignmentOperator::Assign => self.target_or_pattern(start, target, message::INVALID_ASSIGNMENT_TARGET)?,
            AssignmentOperator::Binary(_) => self.target_or_call(target, message::INVALID_ASSIGNMENT_TARGET)?,
            AssignmentOperator::Logical(_) => self.simple_target(target, message::INVALID_ASSIGNMENT_TARGET)?,
        }
        self.report_cover_error(start)?;
        self.advance();
        let value = self.assignment()?;
        Ok(self.finish_expression(start, ExpressionKind::Assignment { operator, target, value }))
    }

    fn conditional(&mut self, start: u32, test: ExpressionId) -> Parsed<ExpressionId> {
        self.advance();
        let consequent = self.allowing_in(Self::assignment)?;
        self.expect(TokenKind::Colon)?;
        let alternate = self.assignment()?;
        Ok(self.finish_expression(start, ExpressionKind::Conditional { test, consequent, alternate }))
    }

    fn yield_expression(&mut self) -> Parsed<ExpressionId> {
        if self.context.contains(Context::PARAMETERS) {
            return Err(self.fail_here(message::YIELD_IN_PARAMETER));
        }
        let start = self.start();
        self.advance();
        let kind = if self.follows_newline() || ends_expression(self.kind()) || self.at(TokenKind::In) {
            ExpressionKind::Yield(None)
        } else if self.eat(TokenKind::Star) {
            ExpressionKind::YieldStar(self.assignment()?)
        } else {
            ExpressionKind::Yield(Some(self.assignment()?))
        };
        Ok(self.finish_expression(start, kind))
    }

    /// Takes the operators that bind tighter than `floor`. Only a rise in precedence recurses.
    #[inline]
    fn binary_operators(&mut self, start: u32, mut left: ExpressionId, floor: Precedence) -> Parsed<ExpressionId> {
        while let Some((infix, precedence)) = infix_operator(self.kind())
            && precedence > floor
            && !(self.at(TokenKind::In) && self.context.contains(Context::NO_IN))
        {
            left = self.binary(start, left, infix, precedence)?;
        }
        Ok(left)
    }

    fn binary(&mut self, start: u32, left: ExpressionId, infix: Infix, precedence: Precedence) -> Parsed<ExpressionId> {
        self.check_stack()?;
        if precedence == Precedence::Exponent || precedence <= Precedence::And {
            self.check_left_operand(left, precedence)?;
        }
        self.advance();
        let right = self.operand_above(match precedence {
            Precedence::Exponent => Precedence::Multiplicative,
            Precedence::Coalesce => Precedence::And,
            _ => precedence,
        })?;
        let kind = match infix {
            Infix::Binary(operator) => ExpressionKind::Binary { operator, left, right },
            Infix::Logical(operator) => ExpressionKind::Logical { operator, left, right },
        };
        Ok(self.finish_expression(start, kind))
    }

    /// Refuses the mixes of operators that need parentheses.
    fn check_left_operand(&mut self, left: ExpressionId, precedence: Precedence) -> Parsed<()> {
        let left = self.ast[left];
        match left.kind {
            _ if left.is_parenthesized => Ok(()),
            ExpressionKind::Unary { .. } | ExpressionKind::Await(_) if precedence == Precedence::Exponent => {
                Err(self.fail(left.span, message::UNARY_BEFORE_EXPONENT))
            }
            ExpressionKind::Logical { operator, .. }
                if (operator == LogicalOperator::Coalesce) != (precedence == Precedence::Coalesce) =>
            {
                Err(self.unexpected())
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn operand_above(&mut self, floor: Precedence) -> Parsed<ExpressionId> {
        let start = self.start();
        let operand = self.binary_operand(floor)?;
        self.binary_operators(start, operand, floor)
    }

    #[inline]
    fn binary_operand(&mut self, floor: Precedence) -> Parsed<ExpressionId> {
        if self.at(TokenKind::PrivateName) { self.private_in(floor) } else { self.unary() }
    }

    fn private_in(&mut self, floor: Precedence) -> Parsed<ExpressionId> {
        let is_allowed = floor < Precedence::Relational && !self.context.contains(Context::NO_IN);
        if !is_allowed || self.lexer.peek().kind != TokenKind::In {
            return Err(self.unexpected());
        }
        let start = self.start();
        let name = self.private_reference();
        self.advance();
        let object = self.operand_above(Precedence::Relational)?;
        Ok(self.finish_expression(start, ExpressionKind::PrivateIn { name, object }))
    }

    fn unary(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        let operator = match self.kind() {
            TokenKind::Bang => UnaryOperator::Not,
            TokenKind::Minus => UnaryOperator::Minus,
            TokenKind::Plus => UnaryOperator::Plus,
            TokenKind::Tilde => UnaryOperator::BitNot,
            TokenKind::Typeof => UnaryOperator::Typeof,
            TokenKind::Void => UnaryOperator::Void,
            TokenKind::Delete => UnaryOperator::Delete,
            TokenKind::PlusPlus | TokenKind::MinusMinus => return self.prefix_update(),
            TokenKind::Identifier if self.at_await() => return self.await_expression(),
            _ => {
                let primary = self.primary()?;
                return self.postfix(start, primary);
            }
        };
        let argument = self.prefix_operand()?;
        if operator == UnaryOperator::Delete {
            self.check_deletable(argument)?;
        }
        Ok(self.finish_expression(start, ExpressionKind::Unary { operator, argument }))
    }

    fn prefix_operand(&mut self) -> Parsed<ExpressionId> {
        self.check_stack()?;
        self.advance();
        self.unary()
    }

    fn check_deletable(&mut self, argument: ExpressionId) -> Parsed<()> {
        let argument = self.ast[argument];
        let kind = if let ExpressionKind::Chain(link) = argument.kind { self.ast[link].kind } else { argument.kind };
        match kind {
            ExpressionKind::Identifier(_) if self.is_strict() => Err(self.fail(argument.span, message::STRICT_DELETE)),
            ExpressionKind::PrivateMember { .. } => Err(self.fail(argument.span, message::DELETE_PRIVATE)),
            _ => Ok(()),
        }
    }

    fn prefix_update(&mut self) -> Parsed<ExpressionId> {
        let (start, is_increment) = (self.start(), self.at(TokenKind::PlusPlus));
        let target = self.prefix_operand()?;
        self.target_or_call(target, message::INVALID_PREFIX_TARGET)?;
        Ok(self.finish_expression(start, ExpressionKind::Update { is_increment, is_prefix: true, target }))
    }

    /// Takes the members, calls and `++` or `--` after a primary expression.
    #[inline(always)]
    fn postfix(&mut self, start: u32, primary: ExpressionId) -> Parsed<ExpressionId> {
        let target = self.suffixes(start, primary)?;
        if !matches!(self.kind(), TokenKind::PlusPlus | TokenKind::MinusMinus) || self.follows_newline() {
            return Ok(target);
        }
        let is_increment = self.at(TokenKind::PlusPlus);
        self.target_or_call(target, message::INVALID_POSTFIX_TARGET)?;
        self.advance();
        Ok(self.finish_expression(start, ExpressionKind::Update { is_increment, is_prefix: false, target }))
    }

    #[inline]
    pub(super) fn at_await(&self) -> bool {
        self.at_word(Atom::AWAIT) && self.context.contains(Context::AWAIT)
    }

    /// Notes that the code at the current token awaits.
    pub(super) fn note_await(&mut self) -> Parsed<()> {
        if self.context.contains(Context::PARAMETERS) {
            return Err(self.fail_here(message::AWAIT_IN_PARAMETER));
        }
        self.has_top_level_await |= self.context.contains(Context::TOP_LEVEL);
        Ok(())
    }

    fn await_expression(&mut self) -> Parsed<ExpressionId> {
        let start = self.start();
        self.note_await()?;
        let argument = self.prefix_operand()?;
        Ok(self.finish_expression(start, ExpressionKind::Await(argument)))
    }
}

#[inline(always)]
fn ends_expression(kind: TokenKind) -> bool {
    use TokenKind::{Colon, Comma, End, RightBrace, RightBracket, RightParen, Semicolon};
    matches!(kind, RightParen | Comma | Semicolon | RightBracket | RightBrace | Colon | End)
}

#[inline(always)]
fn infix_operator(kind: TokenKind) -> Option<(Infix, Precedence)> {
    use BinaryOperator as Operator;
    use Infix::{Binary, Logical};
    Some(match kind {
        TokenKind::QuestionQuestion => (Logical(LogicalOperator::Coalesce), Precedence::Coalesce),
        TokenKind::BarBar => (Logical(LogicalOperator::Or), Precedence::Or),
        TokenKind::AmpersandAmpersand => (Logical(LogicalOperator::And), Precedence::And),
        TokenKind::Bar => (Binary(Operator::BitOr), Precedence::BitOr),
        TokenKind::Caret => (Binary(Operator::BitXor), Precedence::BitXor),
        TokenKind::Ampersand => (Binary(Operator::BitAnd), Precedence::BitAnd),
        TokenKind::Equal => (Binary(Operator::Equal), Precedence::Equality),
        TokenKind::NotEqual => (Binary(Operator::NotEqual), Precedence::Equality),
        TokenKind::StrictEqual => (Binary(Operator::StrictEqual), Precedence::Equality),
        TokenKind::StrictNotEqual => (Binary(Operator::StrictNotEqual), Precedence::Equality),
        TokenKind::Less => (Binary(Operator::Less), Precedence::Relational),
        TokenKind::Greater => (Binary(Operator::Greater), Precedence::Relational),
        TokenKind::LessEqual => (Binary(Operator::LessEqual), Precedence::Relational),
        TokenKind::GreaterEqual => (Binary(Operator::GreaterEqual), Precedence::Relational),
        TokenKind::In => (Binary(Operator::In), Precedence::Relational),
        TokenKind::Instanceof => (Binary(Operator::Instanceof), Precedence::Relational),
        TokenKind::ShiftLeft => (Binary(Operator::ShiftLeft), Precedence::Shift),
        TokenKind::ShiftRight => (Binary(Operator::ShiftRight), Precedence::Shift),
        TokenKind::ShiftRightUnsigned => (Binary(Operator::ShiftRightUnsigned), Precedence::Shift),
        TokenKind::Plus => (Binary(Operator::Add), Precedence::Additive),
        TokenKind::Minus => (Binary(Operator::Subtract), Precedence::Additive),
        TokenKind::Star => (Binary(Operator::Multiply), Precedence::Multiplicative),
        TokenKind::Slash => (Binary(Operator::Divide), Precedence::Multiplicative),
        TokenKind::Percent => (Binary(Operator::Remainder), Precedence::Multiplicative),
        TokenKind::StarStar => (Binary(Operator::Exponent), Precedence::Exponent),
        _ => return None,
    })
}

#[inline(always)]
fn assignment_operator(kind: TokenKind) -> Option<AssignmentOperator> {
    use AssignmentOperator::{Assign, Binary, Logical};
    Some(match kind {
        TokenKind::Assign => Assign,
        TokenKind::PlusAssign => Binary(BinaryOperator::Add),
        TokenKind::MinusAssign => Binary(BinaryOperator::Subtract),
        TokenKind::StarAssign => Binary(BinaryOperator::Multiply),
        TokenKind::SlashAssign => Binary(BinaryOperator::Divide),
        TokenKind::PercentAssign => Binary(BinaryOperator::Remainder),
        TokenKind::StarStarAssign => Binary(BinaryOperator::Exponent),
        TokenKind::ShiftLeftAssign => Binary(BinaryOperator::ShiftLeft),
        TokenKind::ShiftRightAssign => Binary(BinaryOperator::ShiftRight),
        TokenKind::ShiftRightUnsignedAssign => Binary(BinaryOperator::ShiftRightUnsigned),
        TokenKind::AmpersandAssign => Binary(BinaryOperator::BitAnd),
        TokenKind::BarAssign => Binary(BinaryOperator::BitOr),
        TokenKind::CaretAssign => Binary(BinaryOperator::BitXor),
        TokenKind::AmpersandAmpersandAssign => Logical(LogicalOperator::And),
        TokenKind::BarBarAssign => Logical(LogicalOperator::Or),
        TokenKind::QuestionQuestionAssign => Logical(LogicalOperator::Coalesce),
        _ => return None,
    })
}
