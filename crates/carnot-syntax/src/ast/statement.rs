//! Statements, declarations and the items of modules.

use super::{Class, ExpressionId, Function, Id, List, Name};
use crate::scope::ScopeId;
use crate::{Atom, Span};

pub type StatementId = Id<Statement>;

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Empty,
    Debugger,
    Expression(ExpressionId),
    Block { scope: ScopeId, body: List<StatementId> },
    Variables(Declaration),
    Function(Id<Function>),
    Class(Id<Class>),

    If { test: ExpressionId, consequent: StatementId, alternate: Option<StatementId> },
    Switch { discriminant: ExpressionId, scope: ScopeId, cases: List<Case> },
    While { test: ExpressionId, body: StatementId },
    DoWhile { body: StatementId, test: ExpressionId },
    /// `init` is a declaration or an expression statement.
    For {
        scope: ScopeId,
        init: Option<StatementId>,
        test: Option<ExpressionId>,
        update: Option<ExpressionId>,
        body: StatementId,
    },
    /// `target` is a declaration, or an expression statement that holds an assignment target.
    ForEach { kind: ForEachKind, scope: ScopeId, target: StatementId, subject: ExpressionId, body: StatementId },

    Labeled { label: Atom, body: StatementId },
    Break(Option<Atom>),
    Continue(Option<Atom>),
    Return(Option<ExpressionId>),
    Throw(ExpressionId),
    Try { block: StatementId, handler: Option<Catch>, finalizer: Option<StatementId> },
    With { object: ExpressionId, scope: ScopeId, body: StatementId },

    Import { request: Id<ModuleRequest>, specifiers: List<Specifier> },
    ExportNamed { request: Option<Id<ModuleRequest>>, specifiers: List<Specifier> },
    ExportAll { request: Id<ModuleRequest>, alias: Option<Name> },
    ExportDeclaration(StatementId),
    /// Holds a function or class declaration, which may lack a name, or an expression statement.
    ExportDefault(StatementId),
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub declarators: List<Declarator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub span: Span,
    pub target: ExpressionId,
    pub value: Option<ExpressionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForEachKind {
    In,
    Of,
    AwaitOf,
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub span: Span,
    /// Absent for `default`.
    pub test: Option<ExpressionId>,
    pub body: List<StatementId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Catch {
    pub scope: ScopeId,
    pub parameter: Option<ExpressionId>,
    pub body: StatementId,
}

#[derive(Clone, Copy, Debug)]
pub struct ModuleRequest {
    /// The string literal, with its quotes.
    pub specifier: Span,
    pub attributes: List<ImportAttribute>,
}

#[derive(Clone, Copy, Debug)]
pub struct ImportAttribute {
    pub key: Name,
    /// The string literal, with its quotes.
    pub value: Span,
}

/// `original as alias`, in an import or an export.
#[derive(Clone, Copy, Debug)]
pub struct Specifier {
    /// Absent for `* as alias`.
    pub original: Option<Name>,
    pub alias: Name,
}
