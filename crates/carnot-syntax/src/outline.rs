//! What outlives the first parse of a source: its names, and a summary of each function.

use std::ops::{Index, Range};
use std::sync::Mutex;

use bitflags::bitflags;

use crate::ast::Name;
use crate::parser::NameTable;
use crate::scope::Usage;
use crate::{Atom, Context, Names, Span};

/// Everything but the text that is needed to parse one function of a source again.
#[derive(Debug)]
pub struct Outline {
    pub names: Names,
    pub(crate) summaries: Summaries,
    pub(crate) is_module: bool,
    /// Lent to each later parse, which would otherwise spend longer clearing a new table than parsing.
    pub(crate) spare_table: Mutex<NameTable>,
}

impl Outline {
    pub fn function_count(&self) -> usize {
        self.summaries.functions.len()
    }
}

impl Index<SummaryId> for Outline {
    type Output = Summary;

    #[inline]
    fn index(&self, id: SummaryId) -> &Summary {
        &self.summaries.functions[id.0 as usize]
    }
}

#[derive(Debug, Default)]
pub(crate) struct Summaries {
    /// In the order in which the functions start.
    pub functions: Vec<Summary>,
    pub free_names: Vec<(Atom, Usage)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SummaryId(pub(crate) u32);

#[derive(Clone, Debug)]
pub struct Summary {
    /// The text that `Function.prototype.toString` gives.
    pub span: Span,
    /// The name after `function`.
    pub name: Option<Name>,
    pub kind: FunctionKind,
    pub flags: FunctionFlags,
    /// The value of the `length` property.
    pub length: u32,
    /// The number of parameters, without a rest parameter.
    pub parameter_count: u32,
    /// Where parsing starts again, and in which context.
    pub(crate) parameters_start: u32,
    pub(crate) outer_context: Context,
    pub(crate) free_names: Range<u32>,
    /// The first function that starts after this one ends.
    pub(crate) successor: SummaryId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Declaration,
    Expression,
    Arrow,
    Method,
    Getter,
    Setter,
    BaseConstructor,
    DerivedConstructor,
    FieldInitializer,
    StaticBlock,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct FunctionFlags: u16 {
        const ASYNC = 1 << 0;
        const GENERATOR = 1 << 1;
        const STRICT = 1 << 2;
        const SIMPLE_PARAMETERS = 1 << 3;
        /// It or a function inside it calls `eval` directly.
        const CONTAINS_EVAL = 1 << 4;
        /// It is a method whose `super` needs [`Atom::HOME_OBJECT`] bound around it.
        const USES_HOME_OBJECT = 1 << 5;
        const USES_THIS = 1 << 6;
        const USES_ARGUMENTS = 1 << 7;
        /// Its tree is kept with its parent's, because it is about to run.
        const EAGER = 1 << 8;
    }
}
