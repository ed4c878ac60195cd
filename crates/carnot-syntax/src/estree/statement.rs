//! Statements and declarations.

use super::{Json, With, Writer, function, module};
use crate::Span;
use crate::ast::*;
use crate::lexer::TokenKind;

/// Statements that may start with directives.
pub(super) struct Prologued(pub List<StatementId>);

impl Json for Prologued {
    fn write(&self, out: &mut Writer) {
        let mut is_in_prologue = true;
        out.array(&out.ast[self.0], |out, &id| {
            let directive = expression_in(out, id).filter(|&inner| {
                is_in_prologue && matches!(out.ast[inner], Expression { kind: ExpressionKind::String, is_parenthesized: false, .. })
            });
            is_in_prologue = directive.is_some();
            let Some(string) = directive else { return id.write(out) };
            let raw = out.source(out.ast[string].span);
            node!(out, "ExpressionStatement", out.ast[id].span, "expression": string, "directive": &raw[1..raw.len() - 1]);
        });
    }
}

fn expression_in(out: &Writer, id: StatementId) -> Option<ExpressionId> {
    if let StatementKind::Expression(expression) = out.ast[id].kind { Some(expression) } else { None }
}

/// A declaration, or an expression that the tree has wrapped in a statement.
pub(super) fn unwrapped(id: StatementId) -> impl Json {
    With(move |out| match expression_in(out, id) {
        Some(expression) => expression.write(out),
        None => id.write(out),
    })
}

impl Json for StatementId {
    #[rustfmt::skip]
    fn write(&self, out: &mut Writer) {
        use StatementKind as S;
        let Statement { span, kind } = out.ast[*self];
        let tokens = out.tokens_from(span.start);
        match kind {
            S::Empty => node!(out, "EmptyStatement", span),
            S::Debugger => node!(out, "DebuggerStatement", span),
            S::Expression(expression) => node!(out, "ExpressionStatement", span, "expression": expression),
            S::Block { body, .. } => node!(out, "BlockStatement", span, "body": body),
            S::Variables(Declaration { kind, declarators }) => node!(out, "VariableDeclaration", span, "declarations": declarators, "kind": kind),
            S::Function(id) => function::function(out, "FunctionDeclaration", span, id),
            S::Class(id) => function::class(out, "ClassDeclaration", id),
            S::If { test, consequent, alternate } =>
                node!(out, "IfStatement", span, "test": test, "consequent": branch(consequent), "alternate": alternate.map(branch)),
            S::Switch { discriminant, cases, .. } => node!(out, "SwitchStatement", span, "discriminant": discriminant, "cases": cases),
            S::While { test, body } => node!(out, "WhileStatement", span, "test": test, "body": body),
            S::DoWhile { body, test } => node!(out, "DoWhileStatement", span, "body": body, "test": test),
            S::For { init, test, update, body, .. } =>
                node!(out, "ForStatement", span, "init": init.map(unwrapped), "test": test, "update": update, "body": body),
            S::ForEach { kind: ForEachKind::In, target, subject, body, .. } =>
                node!(out, "ForInStatement", span, "left": unwrapped(target), "right": subject, "body": body),
            S::ForEach { kind, target, subject, body, .. } =>
                node!(out, "ForOfStatement", span, "await": kind == ForEachKind::AwaitOf, "left": unwrapped(target), "right": subject, "body": body),
            S::Labeled { body, .. } => node!(out, "LabeledStatement", span, "body": body, "label": tokens[0]),
            S::Break(label) => node!(out, "BreakStatement", span, "label": label.map(|_| tokens[1])),
            S::Continue(label) => node!(out, "ContinueStatement", span, "label": label.map(|_| tokens[1])),
            S::Return(argument) => node!(out, "ReturnStatement", span, "argument": argument),
            S::Throw(argument) => node!(out, "ThrowStatement", span, "argument": argument),
            S::Try { block, handler, finalizer } =>
                node!(out, "TryStatement", span, "block": block, "handler": handler.map(|handler| catch(block, handler)), "finalizer": finalizer),
            S::With { object, body, .. } => node!(out, "WithStatement", span, "object": object, "body": body),
            S::Import { .. } | S::ExportNamed { .. } | S::ExportAll { .. } | S::ExportDeclaration(_) | S::ExportDefault(_) =>
                module::item(out, span, kind),
        }
    }
}

/// A function declaration after `if` has been put in a block of its own.
fn branch(id: StatementId) -> impl Json {
    With(move |out| match out.ast[id].kind {
        StatementKind::Block { body, .. } if out.tokens_from(out.ast[id].span.start)[0].kind == TokenKind::Function => {
            out.ast[body][0].write(out)
        }
        _ => id.write(out),
    })
}

fn catch(block: StatementId, Catch { parameter, body, .. }: Catch) -> impl Json {
    With(move |out| {
        let span = Span::new(out.tokens_from(out.ast[block].span.end)[0].span.start, out.ast[body].span.end);
        node!(out, "CatchClause", span, "param": parameter, "body": body);
    })
}

impl Json for DeclarationKind {
    fn write(&self, out: &mut Writer) {
        let keywords = match self {
            DeclarationKind::Var => "var",
            DeclarationKind::Let => "let",
            DeclarationKind::Const => "const",
            DeclarationKind::Using => "using",
            DeclarationKind::AwaitUsing => "await using",
        };
        keywords.write(out);
    }
}

impl Json for Declarator {
    fn write(&self, out: &mut Writer) {
        node!(out, "VariableDeclarator", self.span, "id": self.target, "init": self.value);
    }
}

impl Json for Case {
    fn write(&self, out: &mut Writer) {
        node!(out, "SwitchCase", self.span, "consequent": self.body, "test": self.test);
    }
}
