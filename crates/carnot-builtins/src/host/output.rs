//! The standard streams. Each line is written at once, so that none is lost if the process is killed.

use std::io::{self, Write};

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

/// Throws if the stream is closed, so that a loop that prints into a broken pipe ends.
pub fn print_line(vm: &mut Vm, stream: Stream, line: &str) -> JsResult<()> {
    let line = [line, "\n"].concat();
    let written = match stream {
        Stream::Output => io::stdout().write_all(line.as_bytes()),
        Stream::Error => io::stderr().write_all(line.as_bytes()),
    };
    written.map_err(|error| vm.raise(message::HOST_FAILED, error.to_string()))
}
