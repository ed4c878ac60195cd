//! The `carnot` command.

#![forbid(unsafe_code)]

mod arguments;
mod disassemble;
mod explain;
mod repl;

use std::io::{self, IsTerminal, Read, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;
use std::time::Duration;

use arguments::{Command, Input, Run};
use carnot::{Promise, Result, Source};
use carnot_runtime::{Format, Runtime};
use rustix::process::{Resource, getrlimit};

const WRONG_USAGE: u8 = 2;

/// Used where the stack has no limit, or a higher one.
const LARGEST_STACK: u64 = 64 << 20;

fn main() -> ExitCode {
    let status = match arguments::parse(lexopt::Parser::from_env()) {
        Ok(Command::Print(text)) => print_line(text).map(|()| 0),
        Ok(Command::Run(run)) => execute(*run),
        Err(error) => Ok(fail(&format!("carnot: {error}\nTry 'carnot --help'."), WRONG_USAGE)),
    };
    ExitCode::from(status.unwrap_or_else(|error| fail(&error.report(), 1)))
}

fn fail(message: &str, status: u8) -> u8 {
    // With standard error closed, the status is all that can be said.
    let _ = writeln!(io::stderr(), "{message}");
    status
}

fn print_line(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn execute(mut run: Run) -> Result<u8> {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let engine_options = words.take(std::env::args_os().len() - 1 - run.arguments.len()).collect();
    let parts = Runtime::builder().node(std::mem::take(&mut run.arguments), engine_options);
    let (engine, profiler) = (std::mem::take(&mut run.builder).stack_size(stack_size()), run.outputs.start()?);
    let engine = profiler.iter().fold(engine, carnot::Builder::profiler);
    // The system takes the heap back faster than the engine could.
    let runtime = ManuallyDrop::new(
        parts.prefer_modules(run.format.is_some()).ignore_rejections(run.ignores_rejections).build(engine)?,
    );
    run.timeout.map(|limit| end_after(limit, &runtime)).transpose()?;
    let status = runtime.finish(start(&run, &runtime));
    profiler.iter().try_for_each(|profiler| run.outputs.write(profiler))?;
    // Only the lowest byte of a status reaches the parent.
    Ok(status as u8)
}

/// The limit also holds while the program waits in a system call, where the engine cannot be interrupted.
fn end_after(limit: Duration, runtime: &Runtime) -> io::Result<()> {
    let restore_terminal = runtime.terminal_restorer();
    let watch = move || {
        std::thread::sleep(limit);
        restore_terminal();
        std::process::exit(fail(&format!("carnot: the time limit of {limit:?} was reached"), 1).into());
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

fn start(run: &Run, runtime: &Runtime) -> Result<Option<Promise>> {
    let source = match &run.input {
        Input::File(path) if run.shown.is_empty() => return start_file(run, runtime, path),
        Input::File(path) => runtime.source_of(path)?,
        Input::Unnamed if io::stdin().is_terminal() => {
            return include(run, runtime).and_then(|()| repl::run(runtime, stack_size())).map(|()| None);
        }
        Input::Standard | Input::Unnamed => read_standard_input()?,
        Input::Code(code) | Input::Expression(code) => Source::new("[eval]", code),
    };
    let engine = runtime.engine();
    let is_module = match run.format {
        Some(format) => format == Format::Module,
        None => engine.compile(&source).is_err() && engine.check_module(&source).is_ok(),
    };
    run.shown.iter().try_for_each(|&stage| print_line(&engine.show_syntax(&source, is_module, stage)?))?;
    match &run.input {
        Input::File(path) => start_file(run, runtime, path),
        _ if run.only_checks && is_module => engine.check_module(&source).map(|()| None),
        _ if run.only_checks => engine.compile(source).map(|_| None),
        _ => include(run, runtime).and_then(|()| start_text(run, runtime, source, is_module)),
    }
}

fn start_file(run: &Run, runtime: &Runtime, path: &std::path::Path) -> Result<Option<Promise>> {
    if run.only_checks {
        return runtime.check_file(path, run.format).map(|()| None);
    }
    include(run, runtime).and_then(|()| runtime.start_file(path, run.format))
}

fn start_text(run: &Run, runtime: &Runtime, source: Source, is_module: bool) -> Result<Option<Promise>> {
    if is_module {
        return runtime.turn(|engine| engine.eval_module(source));
    }
    if run.format.is_none() {
        runtime.expose_modules(source.name())?;
    }
    let is_printed = matches!(run.input, Input::Expression(_));
    runtime
        .turn(|engine| engine.eval(source).and_then(|value| if is_printed { runtime.print(&value) } else { Ok(()) }))?;
    Ok(None)
}

fn include(run: &Run, runtime: &Runtime) -> Result<()> {
    run.includes.iter().try_for_each(|path| runtime.start_file(path, Some(Format::Script)).map(drop))?;
    run.required.iter().try_for_each(|specifier| runtime.require(specifier))
}

fn read_standard_input() -> Result<Source> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(Source::new("[stdin]", carnot_runtime::decode_source("standard input", bytes)?))
}

/// What is certain to be left of the main thread's stack, a quarter of which arguments and environment may fill.
fn stack_size() -> usize {
    let limit = getrlimit(Resource::Stack).current.unwrap_or(u64::MAX).min(LARGEST_STACK);
    (limit - limit / 4) as usize
}
