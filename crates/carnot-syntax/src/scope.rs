//! What the parser learns about scopes and their variables.
//!
//! `this`, `new.target`, the active function and `with` objects appear as
//! variables with [reserved names](Atom::NEW_TARGET), in the scopes that need them.

use bitflags::bitflags;

use crate::Atom;
use crate::ast::{Ast, Id, MethodKind};

pub type ScopeId = Id<Scope>;
pub type VariableId = Id<Variable>;

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub flags: ScopeFlags,
    pub(crate) first_variable: Option<VariableId>,
    pub(crate) last_variable: Option<VariableId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Script,
    Module,
    Eval,
    Function,
    /// The body of a function whose parameters contain expressions.
    FunctionBody,
    Block,
    Switch,
    Catch,
    CatchBody,
    With,
    Class,
}

impl ScopeKind {
    /// Whether `var` declarations stop here.
    pub fn holds_vars(self) -> bool {
        matches!(self, Self::Script | Self::Module | Self::Eval | Self::Function | Self::FunctionBody)
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ScopeFlags: u8 {
        /// A direct `eval` here or in any inner scope can see this scope's variables.
        const CONTAINS_EVAL = 1 << 0;
        /// A sloppy direct `eval` can add variables to this scope.
        const EXTENSIBLE = 1 << 1;
        const HAS_USING = 1 << 2;
        const HAS_AWAIT_USING = 1 << 3;
        /// A function is declared directly in this scope.
        const HAS_FUNCTIONS = 1 << 4;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Atom,
    pub kind: VariableKind,
    pub usage: Usage,
    /// The offset of its latest declaration.
    pub position: u32,
    pub(crate) scope: ScopeId,
    pub(crate) next_in_scope: Option<VariableId>,
    /// The variable of the same name in the nearest open scope further out.
    pub(crate) shadowed: Option<VariableId>,
}

impl Variable {
    /// A captured variable that a compiler adds to a scope.
    pub fn hidden(name: Atom, scope: ScopeId) -> Self {
        let (kind, usage) = (VariableKind::Hidden, Usage::REFERENCED | Usage::CAPTURED);
        Self { name, kind, usage, position: 0, scope, next_in_scope: None, shadowed: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Var,
    /// A `var` that exists only because a function of its name is declared in a block (Annex B.3.2).
    BlockFunctionVar,
    /// A function declared at the top of a function, script or `eval`, where it acts as a `var`.
    Function,
    Parameter,
    /// The `arguments` object.
    Arguments,
    Let,
    /// Also `using`, and a class's name as the class itself sees it.
    Const,
    /// A function declared in a block or module.
    LexicalFunction,
    /// A plain function declared in a block of sloppy code, which may be declared twice.
    SloppyBlockFunction,
    /// A catch parameter that is not a pattern, which a `var` may redeclare.
    SimpleCatchParameter,
    PatternCatchParameter,
    /// The name by which a function expression sees itself.
    FunctionName,
    Import,
    /// A variable that the source cannot name.
    Hidden,
    PrivateField,
    PrivateMethod {
        kind: MethodKind,
        is_static: bool,
    },
    /// A getter together with a setter.
    PrivateAccessorPair {
        is_static: bool,
    },
}

impl VariableKind {
    pub fn is_private(self) -> bool {
        matches!(self, Self::PrivateField | Self::PrivateMethod { .. } | Self::PrivateAccessorPair { .. })
    }

    /// Whether a `var` of the same name in the same scope means the same variable.
    pub fn is_var_like(self) -> bool {
        matches!(self, Self::Var | Self::BlockFunctionVar | Self::Function | Self::Parameter | Self::Arguments)
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Usage: u8 {
        const REFERENCED = 1 << 0;
        /// Written after it is initialized. The initializer of a `var` counts.
        const ASSIGNED = 1 << 1;
        /// Used by an inner function or visible to a direct `eval`.
        const CAPTURED = 1 << 2;
        const EXPORTED = 1 << 3;
    }
}

impl Ast {
    /// The variables of a scope, in the order of their first declarations.
    pub fn variables(&self, scope: ScopeId) -> impl Iterator<Item = &Variable> {
        std::iter::successors(self[scope].first_variable, |&id| self[id].next_in_scope).map(|id| &self[id])
    }
}
