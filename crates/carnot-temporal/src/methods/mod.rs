//! What several classes do alike: a trait for what differs, and the rows that each class joins into its tables.

mod arithmetic;
mod common;
mod composite;
mod getters;

pub(crate) use arithmetic::*;
pub(crate) use common::*;
pub(crate) use composite::*;
pub(crate) use getters::*;

use crate::prelude::*;

/// The blueprint of a prototype, from its class, its constructor and arrays of rows.
macro_rules! class_prototype {
    ($class:ty, $constructor:expr, $($rows:expr),+ $(,)?) => {{
        const PARTS: &[&[Builtin]] = &[$(&$rows,)+ &common_rows::<$class>()];
        static JOINED: [Builtin; 1 + common_rows::<$class>().len() $(+ $rows.len())+] =
            join(extra("constructor", $constructor), PARTS);
        Blueprint::object(&JOINED)
    }};
}

pub(crate) use class_prototype;

pub(crate) const fn join<const N: usize>(first: Builtin, parts: &[&[Builtin]]) -> [Builtin; N] {
    let mut rows = [first; N];
    let (mut part, mut rest) = (0, rows.split_at_mut(1).1);
    while part < parts.len() {
        let (next, after) = rest.split_at_mut(parts[part].len());
        next.copy_from_slice(parts[part]);
        (part, rest) = (part + 1, after);
    }
    rows
}
