//! The syntax tree. Its nodes are ESTree's, as plain `Copy` data that refer to each other by index.
//!
//! A literal holds no value: [`crate::literal`] computes it from the node's text. An identifier holds only its
//! name, to be looked up in the [scopes](crate::scope) around it.

mod arena;
mod expression;
mod statement;

pub use arena::{Ast, Id, List};
pub(crate) use arena::{Mark, Node};
pub use expression::*;
pub use statement::*;

use crate::scope::ScopeId;
use crate::{Atom, Span, SummaryId};

/// A name and where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub atom: Atom,
    pub span: Span,
}

/// Any function, class field initializer or static block. Its [`crate::Summary`] holds its kind, name and range.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub summary: SummaryId,
    /// Absent if the function was only checked or skipped.
    pub definition: Option<Definition>,
    /// Whether this declaration in a block also assigns a `var` of its name (Annex B.3.2).
    pub assigns_var: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// Holds the parameters, and the body's variables too unless the body has a scope of its own.
    pub scope: ScopeId,
    /// Present if the parameters contain expressions, which must not see the body's variables.
    pub body_scope: Option<ScopeId>,
    pub parameters: List<ExpressionId>,
    pub body: Body,
}

#[derive(Clone, Copy, Debug)]
pub enum Body {
    Statements(List<StatementId>),
    Expression(ExpressionId),
}

#[derive(Clone, Copy, Debug)]
pub struct Class {
    pub span: Span,
    pub name: Option<Name>,
    /// Holds the class's own name.
    pub scope: ScopeId,
    /// Holds the private names, which the heritage cannot see.
    pub body_scope: ScopeId,
    pub heritage: Option<ExpressionId>,
    pub elements: List<ClassElement>,
}

#[derive(Clone, Copy, Debug)]
pub struct ClassElement {
    pub span: Span,
    pub is_static: bool,
    pub kind: ClassElementKind,
}

#[derive(Clone, Copy, Debug)]
pub enum ClassElementKind {
    Constructor(Id<Function>),
    Method { key: Key, kind: MethodKind, function: Id<Function> },
    Field { key: Key, initializer: Option<Id<Function>> },
    StaticBlock(Id<Function>),
}

/// Records that the expression around `position` assigns a variable. These are kept in source order.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub position: u32,
    pub name: Atom,
}

impl Ast {
    /// The function that a statement declares, under any labels or `export`.
    pub fn declared_function(&self, mut statement: StatementId) -> Option<Id<Function>> {
        loop {
            match self[statement].kind {
                StatementKind::Function(function) => return Some(function),
                StatementKind::Labeled { body, .. }
                | StatementKind::ExportDeclaration(body)
                | StatementKind::ExportDefault(body) => statement = body,
                _ => return None,
            }
        }
    }

    /// <https://tc39.es/ecma262/#sec-static-semantics-boundnames>
    pub fn bound_names(&self, declaration: Declaration) -> Vec<Name> {
        let mut names = Vec::new();
        let mut pending: Vec<_> = self[declaration.declarators].iter().rev().map(|each| each.target).collect();
        while let Some(pattern) = pending.pop() {
            match self[pattern].kind {
                ExpressionKind::Identifier(atom) => names.push(Name { atom, span: self[pattern].span }),
                ExpressionKind::AssignmentPattern { target, .. } | ExpressionKind::Rest(target) => pending.push(target),
                ExpressionKind::ArrayPattern(elements) => pending.extend(self[elements].iter().rev()),
                ExpressionKind::ObjectPattern(entries) => {
                    pending.extend(self[entries].iter().rev().map(|each| each.value))
                }
                _ => {}
            }
        }
        names
    }

    /// Whether the code in `span` may assign `name` directly, that is, other than by calling a closure.
    pub fn may_assign(&self, span: Span, name: Atom) -> bool {
        /// Past this many assignments the answer is yes, so that a query takes constant time.
        const SEARCH_LIMIT: usize = 32;
        let all = self.all::<Assignment>();
        let first = all.partition_point(|assignment| assignment.position < span.start);
        let inside = all[first..].iter().take_while(|assignment| assignment.position < span.end);
        inside.enumerate().any(|(index, assignment)| assignment.name == name || index == SEARCH_LIMIT)
    }
}
