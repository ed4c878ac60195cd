//! The optimizer's intermediate representation: a control-flow graph in SSA form. Knows no heap.
//!
//! JavaScript's operations arrive already lowered to loads, stores, guards and machine arithmetic; what
//! remains of it is tagged values with their [`Type`]s, boxing, and the state that a guard needs to leave.
//! Nothing is ever moved: a loop's invariants are hoisted by building its first turn apart, after which
//! they are redundant in the loop.

#![forbid(unsafe_code)]

mod effects;
mod graph;
mod op;
pub mod passes;
mod print;
mod registers;
mod types;
mod verify;

pub use effects::{Alias, Effects};
pub use graph::{Block, BlockId, ExitId, Graph, Node, NodeId, ShapeFacts};
pub use op::*;
pub use registers::{Allocation, Constraints, Location, Machine, Step, allocate_registers};
pub use types::{Repr, Type};
pub use verify::verify;
