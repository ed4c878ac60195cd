//! The `carnot` command.

#![forbid(unsafe_code)]

mod arguments;
mod disassemble;
mod files;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use arguments::{Command, Input, Run};
use carnot::{Error, Source};
use rustix::process::{Resource, getrlimit};

const WRONG_USAGE: u8 = 2;

/// Used where the stack has no limit, or a higher one.
const LARGEST_STACK: u64 = 64 << 20;

fn main() -> ExitCode {
    let result = match arguments::parse(lexopt::Parser::from_env()) {
        Ok(Command::Print(text)) => print_line(text),
        Ok(Command::Run(run)) => execute(*run),
        Err(error) => return fail(&format!("carnot: {error}\nTry 'carnot --help'."), WRONG_USAGE),
    };
    result.map_or_else(|error| fail(&error.to_string(), 1), |()| ExitCode::SUCCESS)
}

fn fail(message: &str, status: u8) -> ExitCode {
    // With standard error closed, the status is all that can be said.
    let _ = writeln!(io::stderr(), "{message}");
    ExitCode::from(status)
}

fn print_line(text: &str) -> Result<(), Error> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn execute(run: Run) -> Result<(), Error> {
    let source = match &run.input {
        Input::File(path) => files::read_source(path)?,
        Input::Standard => files::read_standard_input()?,
        Input::Code(code) | Input::Expression(code) => Source::new("[eval]", code),
    };
    // The system takes the heap back faster than the engine could.
    let mut engine = ManuallyDrop::new(run.builder.stack_size(stack_size()).module_loader(files::FileLoader).build()?);
    for stage in run.shown {
        print_line(&engine.show_syntax(&source, run.is_module, stage)?)?;
    }
    if run.only_checks {
        return if run.is_module { engine.check_module(&source) } else { engine.check_script(&source) };
    }
    for path in &run.includes {
        engine.run_script(&files::read_source(path)?)?;
    }
    match run.input {
        Input::Expression(_) => print_line(&engine.evaluate(&source)?)?,
        _ if run.is_module => engine.run_module(&source)?,
        _ => engine.run_script(&source)?,
    }
    engine.run_jobs()
}

/// What is certain to be left of the main thread's stack, a quarter of which arguments and environment may fill.
fn stack_size() -> usize {
    let limit = getrlimit(Resource::Stack).current.unwrap_or(u64::MAX).min(LARGEST_STACK);
    (limit - limit / 4) as usize
}
