//! Functions of every kind: parsing them, summarizing them, and skipping them by their summaries.

use super::{Context, Parsed, Parser};
use crate::ast::{
    Body, Definition, ExpressionId, ExpressionKind, Function, Id, List, Name, StatementId, StatementKind,
};
use crate::lexer::TokenKind;
use crate::outline::Summaries;
use crate::scope::{ScopeFlags, ScopeKind, Usage, VariableKind};
use crate::{Atom, FunctionFlags, FunctionKind, Span, Summary, SummaryId, message};

pub(super) enum Pass<'a> {
    /// Checks everything and records summaries.
    First(Summaries),
    /// Builds one function's tree. The summaries come in source order, so `next` is the next function in the text.
    Again { saved: &'a Summaries, next: SummaryId },
}

impl<'a> Pass<'a> {
    pub fn again(saved: &'a Summaries, function: SummaryId) -> Self {
        Self::Again { saved, next: function }
    }

    #[inline]
    pub fn record_free_name(&mut self, name: Atom, usage: Usage) {
        if let Self::First(summaries) = self {
            summaries.free_names.push((name, usage));
        }
    }

    /// How many functions and free names have been recorded.
    pub fn mark(&self) -> (usize, usize) {
        match self {
            Self::First(summaries) => (summaries.functions.len(), summaries.free_names.len()),
            Self::Again { next, .. } => (next.0 as usize, 0),
        }
    }

    pub fn rewind(&mut self, (functions, free_names): (usize, usize)) {
        match self {
            Self::First(summaries) => {
                summaries.functions.truncate(functions);
                summaries.free_names.truncate(free_names);
            }
            Self::Again { next, .. } => *next = SummaryId(functions as u32),
        }
    }

    /// The summary of the next function in the text, if an earlier pass made one.
    #[inline]
    pub fn upcoming(&self) -> Option<&'a Summary> {
        match *self {
            Self::First(_) => None,
            Self::Again { saved, next } => saved.functions.get(next.0 as usize),
        }
    }

    fn summary(&self, id: SummaryId) -> &Summary {
        match self {
            Self::First(summaries) => &summaries.functions[id.0 as usize],
            Self::Again { saved, .. } => &saved.functions[id.0 as usize],
        }
    }

    fn begin_function(&mut self, summary: &Summary) -> SummaryId {
        let id = SummaryId(self.mark().0 as u32);
        match self {
            Self::First(summaries) => summaries.functions.push(summary.clone()),
            Self::Again { next, .. } => next.0 += 1,
        }
        id
    }

    fn end_function(&mut self, id: SummaryId, summary: Summary) {
        if let Self::First(summaries) = self {
            let successor = SummaryId(summaries.functions.len() as u32);
            summaries.functions[id.0 as usize] = Summary { successor, ..summary };
        }
    }
}

/// What precedes a function's parameters.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub start: u32,
    pub kind: FunctionKind,
    pub flags: FunctionFlags,
    pub name: Option<Name>,
}

impl Head {
    pub fn anonymous(start: u32, kind: FunctionKind, flags: FunctionFlags) -> Self {
        Self { start, kind, flags, name: None }
    }
}

struct Parameters {
    list: List<ExpressionId>,
    has_expressions: bool,
    duplicate: Option<Span>,
}

impl Parser<'_> {
    pub(super) fn function_expression(&mut self) -> Parsed<ExpressionId> {
        let mut head = self.function_keyword(FunctionKind::Expression)?;
        if !self.at(TokenKind::LeftParen) {
            let context = (self.context & Context::STRICT) | operator_context(head.flags);
            head.name = Some(self.with_context(context, Self::binding_name)?);
        }
        let function = self.function(head)?;
        Ok(self.finish_expression(head.start, ExpressionKind::Function(function)))
    }

    /// `default_name` is given where the name may be left out.
    pub(super) fn function_declaration(&mut self, default_name: Option<Atom>) -> Parsed<StatementId> {
        let mut head = self.function_keyword(FunctionKind::Declaration)?;
        if !self.at(TokenKind::LeftParen) {
            head.name = Some(self.binding_name()?);
        }
        let Some(name) = head.name.or(default_name.map(|atom| Name { atom, span: self.token_span() })) else {
            return Err(self.fail_here(message::MISSING_FUNCTION_NAME));
        };
        let is_plain_and_sloppy = head.flags.is_empty() && !self.is_strict();
        let scope = self.current_scope();
        scope.flags |= ScopeFlags::HAS_FUNCTIONS;
        let kind = match scope.kind {
            ScopeKind::Module => VariableKind::LexicalFunction,
            kind if kind.holds_vars() => VariableKind::Function,
            _ if is_plain_and_sloppy => VariableKind::SloppyBlockFunction,
            _ => VariableKind::LexicalFunction,
        };
        self.declare(name, kind)?;
        let function = self.function(head)?;
        // The arguments object counts as a parameter, and those are never overwritten.
        if kind == VariableKind::SloppyBlockFunction && name.atom != Atom::ARGUMENTS {
            self.propose_block_function(name, function);
        }
        Ok(self.finish_statement(head.start, StatementKind::Function(function)))
    }

    pub(super) fn at_async_function(&mut self) -> bool {
        self.at_word(Atom::ASYNC) && {
            let next = self.lexer.peek();
            next.kind == TokenKind::Function && !next.follows_newline
        }
    }

    pub(super) fn is_arrow(&self, function: Id<Function>) -> bool {
        self.pass.summary(self.ast[function].summary).kind == FunctionKind::Arrow
    }

    fn function_keyword(&mut self, kind: FunctionKind) -> Parsed<Head> {
        let mut head = Head::anonymous(self.start(), kind, FunctionFlags::empty());
        head.flags.set(FunctionFlags::ASYNC, self.eat_word(Atom::ASYNC));
        self.expect(TokenKind::Function)?;
        head.flags.set(FunctionFlags::GENERATOR, self.eat(TokenKind::Star));
        Ok(head)
    }

    /// <https://tc39.es/ecma262/#sec-createdynamicfunction>
    pub(super) fn dynamic_function(&mut self, parameters_end: u32) -> Parsed<List<StatementId>> {
        let mut head = self.function_keyword(FunctionKind::Declaration)?;
        head.name = Some(self.binding_name()?);
        head.flags |= FunctionFlags::EAGER;
        let function = self.function(head)?;
        let definition = self.ast[function].definition.expect("an eager function keeps its tree");

        // Text could only leak from the parameters into the body by hiding or anticipating the parenthesis.
        let end = self.lexer.bookmark();
        let parameters_start = self.pass.summary(self.ast[function].summary).parameters_start;
        let last = self.ast[definition.parameters].last().map(|&last| self.ast[last].span.end);
        self.lexer.resume_at(last.unwrap_or(parameters_start + 1));
        self.eat(TokenKind::Comma);
        if self.start() != parameters_end {
            return Err(self.fail_here(message::PARAMETERS_END_EARLY));
        }
        self.lexer.rewind(end);

        let body = self.ast.open_list();
        let statement = self.finish_statement(head.start, StatementKind::Function(function));
        self.ast.append(statement);
        Ok(self.ast.close_list(body))
    }

    /// Parses the function that a summary describes, in the context in which it was first met.
    pub(super) fn saved_function(&mut self, summary: &Summary) -> Parsed<Id<Function>> {
        self.context = summary.outer_context;
        let flags = summary.flags | FunctionFlags::EAGER;
        self.parse_function(Head { start: summary.span.start, kind: summary.kind, flags, name: summary.name })
    }

    /// Parses or skips a function from its parameters on.
    pub(super) fn function(&mut self, mut head: Head) -> Parsed<Id<Function>> {
        if let Some(summary) = self.pass.upcoming() {
            if !summary.flags.contains(FunctionFlags::EAGER) {
                return Ok(self.skip_function(summary));
            }
            head.flags |= FunctionFlags::EAGER;
        }
        self.parse_function(head)
    }

    fn skip_function(&mut self, summary: &Summary) -> Id<Function> {
        let Pass::Again { saved, next } = &mut self.pass else { unreachable!("only a later pass has summaries") };
        let id = std::mem::replace(next, summary.successor);
        for &(name, usage) in &saved.free_names[summary.free_names.start as usize..summary.free_names.end as usize] {
            self.resolver.reference(name, usage, summary.span.start);
        }
        if summary.flags.contains(FunctionFlags::CONTAINS_EVAL) {
            self.current_scope().flags |= ScopeFlags::CONTAINS_EVAL;
        }
        self.lexer.resume_at(summary.span.end);
        self.ast.add(Function { summary: id, definition: None, assigns_var: false })
    }

    fn parse_function(&mut self, head: Head) -> Parsed<Id<Function>> {
        self.check_stack()?;
        let mut summary = Summary {
            span: Span::new(head.start, head.start),
            name: head.name,
            kind: head.kind,
            flags: head.flags,
            length: 0,
            parameter_count: 0,
            parameters_start: self.start(),
            outer_context: self.context,
            free_names: 0..0,
            successor: SummaryId(0),
        };
        let id = self.pass.begin_function(&summary);
        let is_parenthesized = head.start == self.parenthesized_start;
        let mark = self.ast.mark();
        let outer_labels = std::mem::replace(&mut self.outer_labels, self.labels.len());
        let outer_binding_expressions = self.binding_expressions;

        let definition =
            self.with_context(inner_context(head, self.context), |parser| parser.definition(&mut summary))?;

        self.outer_labels = outer_labels;
        self.binding_expressions = outer_binding_expressions;
        summary.span.end = self.lexer.previous_end;
        if !self.options.lazy || self.is_called_at_once(head.kind, is_parenthesized) {
            summary.flags |= FunctionFlags::EAGER;
        }
        let definition = summary.flags.contains(FunctionFlags::EAGER).then_some(definition);
        if definition.is_none() {
            self.ast.rewind(&mark);
        }
        self.pass.end_function(id, summary);
        Ok(self.ast.add(Function { summary: id, definition, assigns_var: false }))
    }

    /// Guesses from the text after a function whether it is about to run.
    fn is_called_at_once(&self, kind: FunctionKind, is_parenthesized: bool) -> bool {
        let rest = &self.lexer.source[self.start() as usize..];
        let is_call =
            |rest: &[u8]| rest.starts_with(b"(") || rest.starts_with(b".call(") || rest.starts_with(b".apply(");
        match kind {
            // Minifiers put parentheses around a function to say that it runs soon.
            FunctionKind::Expression => is_parenthesized || is_call(rest),
            FunctionKind::Arrow => is_parenthesized && rest.strip_prefix(b")").is_some_and(is_call),
            _ => false,
        }
    }

    fn definition(&mut self, summary: &mut Summary) -> Parsed<Definition> {
        let scope = self.open_scope(ScopeKind::Function);
        let parameters = self.parameters(summary)?;
        let body_scope = parameters.has_expressions.then(|| self.open_scope(ScopeKind::FunctionBody));
        let was_strict = self.is_strict();
        let body = self.function_body(summary)?;
        if self.is_strict() {
            summary.flags |= FunctionFlags::STRICT;
            if !was_strict {
                self.recheck_names_as_strict(summary.name, parameters.list)?;
            }
        }
        let allows_duplicates = matches!(summary.kind, FunctionKind::Declaration | FunctionKind::Expression)
            && summary.flags.contains(FunctionFlags::SIMPLE_PARAMETERS)
            && !self.is_strict();
        if let Some(span) = parameters.duplicate.filter(|_| !allows_duplicates) {
            return Err(self.fail(span, message::DUPLICATE_PARAMETER));
        }
        if body_scope.is_some() {
            self.close_body_scope();
        }
        self.declare_implicit_variables(summary);
        summary.flags.set(FunctionFlags::CONTAINS_EVAL, self.ast[scope].flags.contains(ScopeFlags::CONTAINS_EVAL));

        let first_free_name = self.pass.mark().1 as u32;
        let uses_home_object = self.close_function_scope(summary.kind != FunctionKind::Arrow);
        summary.flags.set(FunctionFlags::USES_HOME_OBJECT, uses_home_object);
        summary.free_names = first_free_name..self.pass.mark().1 as u32;
        Ok(Definition { scope, body_scope, parameters: parameters.list, body })
    }

    fn close_body_scope(&mut self) {
        // `var arguments` starts out as the arguments object.
        let arguments = self.own_variable(Atom::ARGUMENTS).map(|variable| self.ast[variable].kind);
        self.close_scope();
        if arguments == Some(VariableKind::Var) {
            self.reference(Atom::ARGUMENTS);
        }
    }

    fn declare_implicit_variables(&mut self, summary: &mut Summary) {
        self.finish_declarations();
        if summary.kind == FunctionKind::Arrow {
            return;
        }
        if summary.kind == FunctionKind::DerivedConstructor {
            self.reference(Atom::THIS);
        }
        summary.flags.set(FunctionFlags::USES_THIS, self.declare_if_referenced(Atom::THIS, VariableKind::Hidden));
        self.declare_if_referenced(Atom::NEW_TARGET, VariableKind::Hidden);
        self.declare_if_referenced(Atom::ACTIVE_FUNCTION, VariableKind::Hidden);
        if self.declare_if_referenced(Atom::ARGUMENTS, VariableKind::Arguments) {
            summary.flags |= FunctionFlags::USES_ARGUMENTS;
            if let Some(variable) = self.own_variable(Atom::ARGUMENTS)
                && self.ast[variable].kind == VariableKind::Var
            {
                self.ast[variable].kind = VariableKind::Arguments;
            }
        }
        if let (FunctionKind::Expression, Some(name)) = (summary.kind, summary.name) {
            // An `eval` may mention the name even if nothing else does.
            if self.current_scope().flags.contains(ScopeFlags::CONTAINS_EVAL) {
                self.reference(name.atom);
            }
            self.declare_if_referenced(name.atom, VariableKind::FunctionName);
        }
    }

    fn parameters(&mut self, summary: &mut Summary) -> Parsed<Parameters> {
        let outer_duplicate = self.duplicate_parameter.take();
        let binding_expressions = self.binding_expressions;
        let start = self.start();
        let list = self.ast.open_list();
        match summary.kind {
            FunctionKind::FieldInitializer | FunctionKind::StaticBlock => {}
            FunctionKind::Arrow if !self.at(TokenKind::LeftParen) => {
                let parameter = self.binding_identifier(VariableKind::Parameter)?;
                self.ast.append(parameter);
            }
            _ => self.with_context((self.context | Context::PARAMETERS) - Context::NO_IN, Self::parameter_list)?,
        }
        let list: List<ExpressionId> = self.ast.close_list(list);

        let kinds = || self.ast[list].iter().map(|&parameter| self.ast[parameter].kind);
        let has_rest = matches!(kinds().next_back(), Some(ExpressionKind::Rest(_)));
        summary.parameter_count = (list.len() - usize::from(has_rest)) as u32;
        let first_default = kinds().position(|kind| matches!(kind, ExpressionKind::AssignmentPattern { .. }));
        summary.length = first_default.map_or(summary.parameter_count, |index| index as u32);
        let is_simple = kinds().all(|kind| matches!(kind, ExpressionKind::Identifier(_)));
        summary.flags.set(FunctionFlags::SIMPLE_PARAMETERS, is_simple);
        let complaint = match summary.kind {
            FunctionKind::Getter if !list.is_empty() => Some(message::GETTER_ARITY),
            FunctionKind::Setter if list.len() != 1 => Some(message::SETTER_ARITY),
            FunctionKind::Setter if has_rest => Some(message::SETTER_REST),
            _ => None,
        };
        if let Some(complaint) = complaint {
            return Err(self.fail(self.span_from(start), complaint));
        }
        let has_expressions = self.binding_expressions != binding_expressions;
        if has_expressions && summary.kind == FunctionKind::Arrow {
            self.remember_arrow(summary.span.start);
        }
        let duplicate = std::mem::replace(&mut self.duplicate_parameter, outer_duplicate);
        Ok(Parameters { list, has_expressions, duplicate })
    }

    fn parameter_list(&mut self) -> Parsed<()> {
        self.expect(TokenKind::LeftParen)?;
        while !self.eat(TokenKind::RightParen) {
            let parameter = if self.at(TokenKind::Ellipsis) {
                self.binding_rest(VariableKind::Parameter, message::PARAMETER_AFTER_REST)?
            } else {
                self.binding_element(VariableKind::Parameter)?
            };
            self.ast.append(parameter);
            self.separator(TokenKind::RightParen)?;
        }
        Ok(())
    }

    fn function_body(&mut self, summary: &Summary) -> Parsed<Body> {
        match summary.kind {
            FunctionKind::FieldInitializer => return self.assignment().map(Body::Expression),
            FunctionKind::Arrow => {
                if self.follows_newline() {
                    return Err(self.unexpected());
                }
                self.expect(TokenKind::Arrow)?;
                self.context -= Context::YIELD | Context::AWAIT | Context::NO_AWAIT;
                self.context |= operator_context(summary.flags);
                if !self.at(TokenKind::LeftBrace) {
                    return self.assignment().map(Body::Expression);
                }
            }
            _ => {}
        }
        self.context -= Context::NO_IN;
        self.expect(TokenKind::LeftBrace)?;
        let allows_use_strict = summary.flags.contains(FunctionFlags::SIMPLE_PARAMETERS);
        let statements = self.body_statements(TokenKind::RightBrace, allows_use_strict)?;
        self.expect(TokenKind::RightBrace)?;
        Ok(Body::Statements(statements))
    }

    /// A `"use strict"` in the body also governs the name and the parameters before it.
    fn recheck_names_as_strict(&mut self, name: Option<Name>, parameters: List<ExpressionId>) -> Parsed<()> {
        if let Some(name) = name {
            self.check_strict_binding(name)?;
        }
        for index in 0..parameters.len() {
            let parameter = self.ast[self.ast[parameters][index]];
            if let ExpressionKind::Identifier(atom) = parameter.kind {
                self.check_strict_binding(Name { atom, span: parameter.span })?;
            }
        }
        Ok(())
    }
}

fn operator_context(flags: FunctionFlags) -> Context {
    let mut context = Context::empty();
    context.set(Context::YIELD, flags.contains(FunctionFlags::GENERATOR));
    context.set(Context::AWAIT, flags.contains(FunctionFlags::ASYNC));
    context
}

/// The context in which a function's parameters start.
fn inner_context(head: Head, outer: Context) -> Context {
    let function = (outer & Context::STRICT) | Context::NEW_TARGET;
    let method = function | Context::SUPER_PROPERTY;
    operator_context(head.flags)
        | match head.kind {
            FunctionKind::Arrow => {
                let operators = Context::YIELD | Context::AWAIT | Context::NO_AWAIT | Context::NO_IN;
                (outer & (Context::INHERITED | operators)) | Context::RETURN
            }
            FunctionKind::Declaration | FunctionKind::Expression => function | Context::RETURN,
            FunctionKind::Method | FunctionKind::Getter | FunctionKind::Setter | FunctionKind::BaseConstructor => {
                method | Context::RETURN
            }
            FunctionKind::DerivedConstructor => method | Context::SUPER_CALL | Context::RETURN,
            FunctionKind::FieldInitializer => method | Context::NO_ARGUMENTS,
            FunctionKind::StaticBlock => method | Context::NO_ARGUMENTS | Context::NO_AWAIT,
        }
}
