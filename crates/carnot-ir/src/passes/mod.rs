//! The passes, each in its own file.

mod dead_code;
mod dominators;
mod phi_representation;
mod redundant_phis;
mod schedule;
mod simplify;
mod straight_lines;

pub(crate) use dead_code::is_recoverable;
pub use dead_code::{remove_dead_nodes, sink_into_exits};
pub(crate) use dominators::Dominators;
pub use phi_representation::unbox_phis;
pub use redundant_phis::remove_redundant_phis;
pub use schedule::{is_immediate, schedule};
pub use simplify::simplify;
pub use straight_lines::join_straight_lines;

use crate::Graph;

pub type Pass = (&'static str, fn(&mut Graph));

/// The passes that improve a graph. Only [`schedule`] may follow them, and must.
pub const PIPELINE: &[Pass] = &[
    ("redundant-phis", remove_redundant_phis),
    ("simplify", simplify),
    ("redundant-phis", remove_redundant_phis),
    ("dead-nodes", remove_dead_nodes),
    ("straight-lines", join_straight_lines),
    ("unbox-phis", unbox_phis),
    ("simplify", simplify),
    ("redundant-phis", remove_redundant_phis),
    ("straight-lines", join_straight_lines),
    ("sink-into-exits", sink_into_exits),
];
