//! The REPL. Lines are edited on a thread of their own, so that timers run meanwhile.

mod editor;
mod hoist;

use std::sync::mpsc;

use carnot::{Error, InspectOptions, Promise, Realm, Result, Source, Value};
use carnot_runtime::Runtime;

const NAME: &str = "[repl]";

const HELP: &str = "\
.exit, Ctrl-D   leave
Ctrl-C          clear the input, or stop the code that is running
Tab             complete a name
_               the last result";

pub fn run(runtime: &Runtime, stack_size: usize) -> Result<()> {
    runtime.expose_modules(NAME)?;
    crate::print_line(concat!("Carnot ", env!("CARGO_PKG_VERSION"), ". Type .help for help."))?;
    let (requests, stop) = (editor::start((**runtime.engine()).clone(), stack_size)?, runtime.engine().stop_handle());
    let mut interrupts = signal_hook::iterator::Signals::new([signal_hook::consts::SIGINT])?;
    let (alarm, alarms) = async_channel::bounded(1);
    // One ends code that runs, and the other a wait for a promise.
    let interrupt = move |_| _ = (stop.stop(), alarm.try_send(()));
    std::thread::Builder::new().spawn(move || interrupts.forever().for_each(interrupt))?;
    while let Some(input) = next_input(runtime, &requests)? {
        match input.trim() {
            "" => {}
            ".exit" => break,
            ".help" => crate::print_line(HELP)?,
            _ => evaluate(runtime, &input, &alarms)
                .and_then(|value| show(runtime, value))
                .or_else(|error| report(runtime, error))?,
        }
    }
    runtime.turn(|engine| engine.eval::<()>("process.exit()")).map(drop)
}

/// Runs the loop until the user has entered something. An error in a timer does not end the REPL.
fn next_input(runtime: &Runtime, requests: &mpsc::Sender<editor::Request>) -> Result<Option<String>> {
    let (request, answer) = async_channel::bounded(1);
    // Without an editor, the request is dropped and there is no answer.
    let _ = requests.send(request).map_err(drop);
    loop {
        match runtime.run_until(answer.recv()) {
            Ok(input) => return Ok(input.ok()),
            Err(error) => report(runtime, error)?,
        }
    }
}

fn report(runtime: &Runtime, error: Error) -> Result<()> {
    if runtime.exit_code().is_some() { Err(error) } else { crate::print_line(&format!("Uncaught {error}")) }
}

fn show(runtime: &Runtime, value: Value) -> Result<()> {
    runtime.engine().set_global("_", &value)?;
    match value {
        Value::String(_) => crate::print_line(&value.inspect(InspectOptions::default(), None)?),
        _ => runtime.print(&value),
    }
}

/// What starts with a brace is an object if it can be one.
fn as_script(realm: &Realm, input: &str) -> Result<carnot::Script> {
    let object = input.trim_start().starts_with('{').then(|| realm.compile(Source::new(NAME, format!("({input}\n)"))));
    object.and_then(Result::ok).map_or_else(|| realm.compile(Source::new(NAME, input)), Ok)
}

fn evaluate(runtime: &Runtime, input: &str, alarms: &async_channel::Receiver<()>) -> Result<Value> {
    let (engine, _stale) = (runtime.engine(), alarms.try_recv());
    // In a script, `await (x)` is a call.
    let awaiting = if input.contains("await") { hoist::make_async(engine, input)? } else { None };
    let Some(code) = awaiting else {
        let script = as_script(engine, input)?;
        return Ok(runtime.turn(|engine| engine.run(&script))?.unwrap_or(Value::Undefined));
    };
    let start = |engine: &carnot::Engine| engine.eval::<Promise>(Source::new(NAME, code)).map(IntoFuture::into_future);
    let interrupted = async { alarms.recv().await.map_or(Ok(Value::Undefined), |()| Err(Error::Stopped)) };
    runtime
        .turn(start)?
        .map_or(Ok(Value::Undefined), |result| runtime.run_until(futures_lite::future::or(result, interrupted))?)
}

/// Whether more lines could make the input valid.
fn is_incomplete(realm: &Realm, input: &str) -> bool {
    let wants_more = |error: Error| {
        let message = error.as_exception().map_or("", |exception| exception.message());
        ["end of input", "Unterminated template", "Unterminated comment"].iter().any(|words| message.contains(words))
    };
    match (as_script(realm, input), realm.check_module(&Source::new(NAME, input))) {
        (Err(as_script), Err(as_module)) => wants_more(as_script) || wants_more(as_module),
        _ => false,
    }
}
