//! What has been recorded. Nothing here points into the heap.

use std::sync::Arc;
use std::time::Duration;

use carnot_bytecode::{Constant, FunctionInfo};
use foldhash::HashMap;

use crate::Tier;

/// Times count from the start of the recording. Numbers that name something are indices into these lists.
#[derive(Clone, Default)]
pub struct Log {
    pub functions: Vec<Function>,
    pub stacks: Vec<Stack>,
    pub samples: Vec<Sample>,
    pub events: Vec<Event>,
    pub collections: Vec<Pause>,
    pub shapes: Vec<ShapeOrigin>,
    /// In bytes.
    pub allocations: HashMap<Site, u64>,
    /// The latest of each function.
    pub listings: HashMap<usize, Listing>,
    pub parsing: Parsing,
    function_ids: HashMap<usize, usize>,
    stack_ids: HashMap<Stack, usize>,
    /// The events that are recorded once for each site, and then only counted.
    pub(super) repeated: HashMap<(Site, std::mem::Discriminant<Incident>), usize>,
    /// How many samples have ended at each site.
    pub(super) visits: HashMap<Site, u32>,
    sources: foldhash::HashSet<usize>,
}

#[derive(Clone)]
pub struct Function {
    pub info: Arc<FunctionInfo>,
    /// Whether it is part of the engine or the host, and so nothing that a user can change.
    pub is_hidden: bool,
}

/// An instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub function: usize,
    pub offset: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack {
    pub caller: Option<usize>,
    pub site: Site,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub stack: usize,
    pub tier: Tier,
    pub end: Duration,
    pub length: Duration,
}

#[derive(Clone, Copy)]
pub struct Pause {
    pub end: Duration,
    pub length: Duration,
    pub is_full: bool,
    /// The bytes in use.
    pub before: usize,
    pub after: usize,
}

#[derive(Clone, Default)]
pub struct ShapeOrigin {
    pub parent: Option<usize>,
    /// The property that it adds, or for a root the name of its class.
    pub label: String,
    pub site: Option<Site>,
}

#[derive(Clone)]
pub struct Listing {
    pub graph: String,
    pub machine_code: String,
}

/// Counts the program's functions.
#[derive(Clone, Copy, Default)]
pub struct Parsing {
    pub all: usize,
    /// Compiled along with their file.
    pub eager: usize,
    /// Parsed again and compiled later.
    pub lazy: usize,
}

#[derive(Clone)]
pub struct Event {
    pub time: Duration,
    pub site: Site,
    pub incident: Incident,
    pub count: u64,
}

/// A `culprit` is the event that made the object so.
#[derive(Clone, Debug)]
pub enum Incident {
    Compiled(Tier),
    /// `owner` is the function whose code was left, which may have inlined that of the site.
    Deoptimized {
        owner: usize,
        operands: Vec<String>,
    },
    /// Something that the function's code relied on was changed, at the place given.
    Invalidated {
        by: Option<Site>,
    },
    NotInlined {
        callee: Option<String>,
        obstacle: Obstacle,
    },
    /// A site has met one more shape.
    ShapesMet {
        property: String,
        shapes: Vec<usize>,
        is_megamorphic: bool,
    },
    Deleted {
        property: String,
    },
    DictionaryAccess {
        property: String,
        culprit: Option<usize>,
    },
    MadeHoley,
    MadeSparse,
    /// An array of numbers was given something else.
    MadeGeneric {
        value: String,
    },
    HoleRead {
        culprit: Option<usize>,
    },
    SparseAccess {
        culprit: Option<usize>,
    },
    /// Arithmetic has met what is no number, with the bits of its feedback.
    MixedOperands(u8),
}

/// Why a call was not inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    ManyCallees,
    Coroutine,
    Recursive,
    Unoptimizable,
    TooLarge,
    NoRoom,
}

impl Log {
    pub(super) fn function_id(&mut self, info: &Arc<FunctionInfo>, is_builtin: bool) -> usize {
        *self.function_ids.entry(Arc::as_ptr(info).addr()).or_insert_with(|| {
            self.functions.push(Function { info: info.clone(), is_hidden: is_builtin || info.source.is_internal });
            self.functions.len() - 1
        })
    }

    pub(super) fn stack_id(&mut self, stack: Stack) -> usize {
        *self.stack_ids.entry(stack).or_insert_with(|| {
            self.stacks.push(stack);
            self.stacks.len() - 1
        })
    }

    /// Takes a function that is about to run for the first time.
    pub(super) fn count_functions(&mut self, info: &Arc<FunctionInfo>, was_compiled: bool) {
        if self.sources.insert(Arc::as_ptr(&info.source).addr()) {
            // This keeps the source, and so its address.
            self.function_id(info, false);
            self.parsing.all += info.functions_in_source();
            self.parsing.eager += compiled_within(info);
        } else if !was_compiled {
            self.parsing.lazy += 1 + compiled_within(info);
        }
    }
}

fn compiled_within(info: &FunctionInfo) -> usize {
    let constants = info.code().into_iter().flat_map(|code| &code.constants);
    let count = |constant: &Constant| match constant {
        Constant::Function(inner) if inner.code().is_some() => 1 + compiled_within(inner),
        _ => 0,
    };
    constants.map(count).sum()
}
