//! Assignment targets, and the literals that turn out to be assignment patterns.

use super::{Parsed, Parser};
use crate::ast::{AssignmentOperator, ExpressionId, ExpressionKind, List, Property, PropertyKind};
use crate::{Span, message};

impl Parser<'_> {
    /// Fails if a literal at or after `start` was valid only as a pattern.
    #[inline(always)]
    pub(super) fn report_cover_error(&mut self, start: u32) -> Parsed<()> {
        match self.cover_errors.last() {
            Some(&(span, complaint)) if span.start >= start => Err(self.fail(span, complaint)),
            _ => Ok(()),
        }
    }

    pub(super) fn is_bare_literal(&self, expression: ExpressionId) -> bool {
        let expression = &self.ast[expression];
        matches!(expression.kind, ExpressionKind::Array(_) | ExpressionKind::Object(_)) && !expression.is_parenthesized
    }

    /// Checks the left side of `=`, `in` or `of`.
    #[inline]
    pub(super) fn target_or_pattern(&mut self, start: u32, target: ExpressionId, complaint: &str) -> Parsed<()> {
        if !self.is_bare_literal(target) {
            return self.target_or_call(target, complaint);
        }
        while self.cover_errors.pop_if(|(span, _)| span.start >= start).is_some() {}
        self.pattern_target(target)
    }

    /// <https://tc39.es/ecma262/#sec-runtime-errors-for-function-call-assignment-targets>
    #[inline]
    pub(super) fn target_or_call(&mut self, target: ExpressionId, complaint: &str) -> Parsed<()> {
        let is_plain_call = match self.ast[target].kind {
            ExpressionKind::Call { callee, .. } => !matches!(self.ast[callee].kind, ExpressionKind::Super),
            kind => matches!(kind, ExpressionKind::EvalCall { .. }),
        };
        if is_plain_call && !self.is_strict() { Ok(()) } else { self.simple_target(target, complaint) }
    }

    pub(super) fn simple_target(&mut self, target: ExpressionId, complaint: &str) -> Parsed<()> {
        let target = self.ast[target];
        match target.kind {
            ExpressionKind::Identifier(name) if name.is_eval_or_arguments() && self.is_strict() => {
                Err(self.fail(target.span, message::STRICT_EVAL_OR_ARGUMENTS))
            }
            ExpressionKind::Identifier(name) => {
                self.reference_assignment(name);
                Ok(())
            }
            ExpressionKind::Member { .. }
            | ExpressionKind::PrivateMember { .. }
            | ExpressionKind::ComputedMember { .. } => Ok(()),
            _ => Err(self.fail(target.span, complaint)),
        }
    }

    fn pattern_target(&mut self, target: ExpressionId) -> Parsed<()> {
        self.check_stack()?;
        let literal = self.ast[target];
        self.ast[target].kind = match literal.kind {
            ExpressionKind::Array(elements) if !literal.is_parenthesized => {
                self.array_pattern(elements, literal.span)?
            }
            ExpressionKind::Object(properties) if !literal.is_parenthesized => {
                self.object_pattern(properties, literal.span)?
            }
            _ => return self.simple_target(target, message::INVALID_PATTERN_TARGET),
        };
        Ok(())
    }

    fn pattern_element(&mut self, element: ExpressionId) -> Parsed<()> {
        match self.ast[element].kind {
            ExpressionKind::Assignment { operator: AssignmentOperator::Assign, target, value }
                if !self.ast[element].is_parenthesized =>
            {
                // The target was checked as that of an assignment, which differs only in tolerating calls.
                if matches!(self.ast[target].kind, ExpressionKind::Call { .. } | ExpressionKind::EvalCall { .. }) {
                    return Err(self.fail(self.ast[target].span, message::INVALID_PATTERN_TARGET));
                }
                self.ast[element].kind = ExpressionKind::AssignmentPattern { target, default: value };
                Ok(())
            }
            ExpressionKind::AssignmentPattern { target, .. } => self.pattern_target(target),
            _ => self.pattern_target(element),
        }
    }

    fn array_pattern(&mut self, elements: List<ExpressionId>, span: Span) -> Parsed<ExpressionKind> {
        for index in 0..elements.len() {
            let element = self.ast[elements][index];
            match self.ast[element].kind {
                ExpressionKind::Elision => {}
                ExpressionKind::Spread(target) => {
                    self.check_rest_is_last(self.ast[element].span, span)?;
                    self.pattern_target(target)?;
                    self.ast[element].kind = ExpressionKind::Rest(target);
                }
                _ => self.pattern_element(element)?,
            }
        }
        Ok(ExpressionKind::ArrayPattern(elements))
    }

    fn object_pattern(&mut self, properties: List<Property>, span: Span) -> Parsed<ExpressionKind> {
        for index in 0..properties.len() {
            let property = self.ast[properties][index];
            if matches!(property.kind, PropertyKind::Spread) {
                self.check_rest_is_last(property.span, span)?;
                self.simple_target(property.value, message::INVALID_REST_TARGET)?;
            } else {
                self.pattern_element(property.value)?;
            }
        }
        Ok(ExpressionKind::ObjectPattern(properties))
    }

    /// Looks at the text, since the tree does not record a trailing comma.
    fn check_rest_is_last(&mut self, rest: Span, pattern: Span) -> Parsed<()> {
        let bookmark = self.lexer.bookmark();
        self.lexer.resume_at(rest.end);
        let is_last = self.token_span().end == pattern.end;
        self.lexer.rewind(bookmark);
        if is_last { Ok(()) } else { Err(self.fail(rest, message::ELEMENT_AFTER_REST)) }
    }
}
