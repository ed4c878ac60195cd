//! `Array`.

pub(crate) mod iterator;
pub(crate) mod merge_sort;
