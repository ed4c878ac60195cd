//! What the crates that extend the standard library share with it.

pub use crate::date::zone::{is_time_zone, time_zone};
pub use crate::date::{now, time_value};
pub use crate::json::parse_text as parse_json;
pub use crate::support::{
    callee_name, captured, closure, constructed_prototype, incompatible_receiver, instance_prototype, next_result,
    object_with, receiver, require_new, require_object, return_this,
};
