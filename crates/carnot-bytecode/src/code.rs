//! What the generator produces.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::generator::{Origin, Surroundings};
use crate::operands::Register;
use crate::positions::Positions;
use crate::sites::SiteTable;
use crate::stream::Stream;
use crate::{Source, Text};

/// The most values that one instruction of an array or object literal takes.
pub const LITERAL_CHUNK: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Script,
    Eval,
    /// A coroutine: creates its hoisted functions, suspends with `Start`, then evaluates.
    Module,
    /// A `function` that is neither async nor a generator: the only kind besides classes that constructs.
    Normal,
    Arrow,
    /// Also accessors, field initializers and static blocks.
    Method,
    BaseConstructor,
    DerivedConstructor,
    Generator,
    /// Also async arrows and methods.
    Async,
    AsyncGenerator,
}

/// What is known of a function before it is compiled.
#[derive(Debug)]
pub struct FunctionInfo {
    pub source: Arc<Source>,
    /// What `toString` shows.
    pub span: Range<u32>,
    /// The `name` property, where it is known statically, with any `get ` or `set `.
    pub name: Text,
    /// The `length` property.
    pub length: u16,
    pub kind: FunctionKind,
    pub strict: bool,
    pub(crate) origin: Origin,
    pub(crate) code: OnceLock<FunctionCode>,
}

impl FunctionInfo {
    /// The bytecode, if it has been generated.
    #[inline]
    pub fn code(&self) -> Option<&FunctionCode> {
        self.code.get()
    }

    /// How many functions the first parse of its source found.
    pub fn functions_in_source(&self) -> usize {
        self.origin.unit.outline.function_count() - usize::from(self.source.is_wrapper(0))
    }

    /// How error messages name the value that the instruction at `offset` calls, constructs, iterates or
    /// destructures, such as `a.b(...).c`.
    pub fn culprit_at(&self, offset: u32) -> Option<String> {
        self.code()?.positions.culprit_at(offset)
    }
}

#[derive(Debug)]
pub struct FunctionCode {
    pub instructions: Stream,
    /// Includes `this` and the parameters.
    pub register_count: u16,
    /// The formal parameters before any rest parameter.
    pub parameter_count: u16,
    /// Whether the frame must keep all actual arguments, apart from the parameters.
    pub keeps_arguments: bool,
    pub takes_new_target: bool,
    pub constants: Box<[Constant]>,
    pub sites: SiteTable,
    pub jump_tables: Box<[JumpTable]>,
    /// Inner handlers come before the ones that enclose them.
    pub handlers: Box<[Handler]>,
    pub(crate) positions: Positions,
}

impl FunctionCode {
    /// The source position of the instruction at `offset`, which is exact if that instruction can throw.
    pub fn position_at(&self, offset: u32) -> u32 {
        self.positions.position_at(offset)
    }
}

#[derive(Debug)]
pub enum Constant {
    Number(f64),
    String(Text),
    /// The digits, without separators, prefix or `n`.
    BigInt {
        digits: Box<str>,
        radix: u32,
    },
    RegExp {
        pattern: Text,
        flags: Text,
    },
    Function(Arc<FunctionInfo>),
    Scope(ScopeLayout),
    /// The keys of an object literal: distinct, no array indices, at most [`LITERAL_CHUNK`], maybe none.
    Keys(Box<[Text]>),
    /// An array literal of numbers and strings.
    Array(Box<[Constant]>),
    Template {
        cooked: Box<[Option<Text>]>,
        raw: Box<[Text]>,
    },
    /// For each parameter its slot, or `None` where a later parameter has the same name.
    ParameterMap(Box<[Option<u32>]>),
    Declarations(Box<Declarations>),
    EvalContext(Arc<EvalContext>),
}

#[derive(Clone, Copy, Debug)]
pub struct ScopeLayout {
    pub slot_count: u32,
    /// This many leading slots start as `undefined`; the others start empty.
    pub variable_count: u32,
}

/// The global names that a script or a sloppy eval declares.
#[derive(Debug, Default)]
pub struct Declarations {
    /// Each with whether it is constant.
    pub lexical: Vec<(Text, bool)>,
    pub functions: Vec<Text>,
    pub variables: Vec<Text>,
    /// Block-level functions of Annex B, which become variables only where that causes no error.
    pub block_functions: Vec<Text>,
    /// True for eval.
    pub configurable: bool,
}

/// The scopes around a direct eval. Opaque to the VM.
#[derive(Debug)]
pub struct EvalContext {
    pub(crate) surroundings: Surroundings,
    pub(crate) syntax: carnot_syntax::Context,
}

#[derive(Debug)]
pub struct JumpTable {
    pub first_value: i32,
    /// Offsets from the start of the function; gaps lead to the instruction after the `Switch`.
    pub targets: Box<[u32]>,
}

#[derive(Clone, Debug)]
pub struct Handler {
    /// The offsets of the instructions that it covers.
    pub covers: Range<u32>,
    pub target: u32,
    /// Receives what was thrown.
    pub exception: Register,
}

/// A module's code, with the tables of a Source Text Module Record.
#[derive(Debug)]
pub struct ModuleCode {
    pub function: Arc<FunctionInfo>,
    pub has_top_level_await: bool,
    /// In source order, without duplicates.
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<Import>,
    /// Exported name and local name. The VM creates each local empty; the prologue initializes `var`s and functions.
    pub local_exports: Vec<(Text, Text)>,
    /// Re-exports, where `name` is the exported name.
    pub indirect_exports: Vec<Import>,
    /// Indices into `requests`.
    pub star_exports: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModuleRequest {
    pub specifier: Text,
    pub attributes: Vec<(Text, Text)>,
}

#[derive(Debug)]
pub struct Import {
    /// An index into [`ModuleCode::requests`].
    pub request: usize,
    /// `None` for the namespace object.
    pub imported: Option<Text>,
    pub name: Text,
}
