//! The standard streams. Output is buffered unless a person is watching, and errors keep their place in it.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

struct Output {
    buffer: BufWriter<Stdout>,
    is_terminal: bool,
}

impl Default for Output {
    fn default() -> Self {
        Output { buffer: BufWriter::new(io::stdout()), is_terminal: io::stdout().is_terminal() }
    }
}

/// Throws if the stream is closed, so that a loop that prints into a broken pipe ends.
pub fn print_line(vm: &mut Vm, stream: Stream, line: &str) -> JsResult<()> {
    let Output { buffer, is_terminal } = vm.extension();
    let written = match stream {
        Stream::Output => writeln!(buffer, "{line}").and_then(|()| if *is_terminal { buffer.flush() } else { Ok(()) }),
        Stream::Error => buffer.flush().and_then(|()| writeln!(io::stderr(), "{line}")),
    };
    written.map_err(|error| vm.raise(message::HOST_FAILED, error.to_string()))
}

pub fn flush_output(vm: &mut Vm) -> io::Result<()> {
    vm.extension::<Output>().buffer.flush()
}
