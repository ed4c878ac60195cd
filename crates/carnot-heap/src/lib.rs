//! The garbage collector.
