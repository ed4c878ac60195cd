//! The garbage collector: non-moving, and generational by sticky mark bits.
//!
//! This crate knows cells, sizes and marks. The VM knows roots and layouts, and drives a collection:
//!
//! 1. [`Heap::find_cell`] turns words of the stacks into cells, while liveness is still known.
//! 2. [`Heap::begin_collection`], then [`Heap::mark`] for each root.
//! 3. Trace each cell that [`Heap::next_marked`] hands out.
//! 4. Clear weak references with [`Heap::is_marked`], then [`Heap::finish_collection`].
//!
//! A marked cell is old, and stays marked until the next full collection. New cells are zeroed.

mod allocation;
mod blocks;
mod collection;
mod header;
mod policy;
mod size_class;
mod stack;

pub use allocation::{Allocator, Heap};
pub use carnot_system::Mapping;
pub use collection::Collection;
pub use header::{Age, CellPointer, Header};
pub use size_class::{GRANULE, SizeClass};
pub use stack::{SEES_ALL_ROOTS, stack_pointer, visit_native_stack};
