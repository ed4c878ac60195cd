//! Scripts that use `WebAssembly`, with the modules that they need as text.

mod cache;
mod calls;
mod exceptions;
mod limits;
mod linking;
mod memory;
mod references;

use carnot_bytecode::Source;
use carnot_vm::{Collection, Native, Options, Termination, Value, Vm};

const STACK_SIZE: usize = 1 << 20;

const HELPERS: &str = "
    const instantiate = env => new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports;
    const caught = action => { try { action(); } catch (error) { return error; } };
    const nameOf = action => caught(action)?.name;";

fn new_engine(options: Options) -> Box<Vm> {
    Vm::new(&carnot_builtins::LIBRARY, Options { extensions: &[carnot_wasm::EXTENSION], ..options }).unwrap()
}

/// The text of the script's result, or of its promise's. It finds the module, given as its fields, in `bytes`.
fn run(vm: &mut Vm, module: &str, script: &str) -> Result<String, Termination> {
    static COLLECT: Native = Native::new("gc", 0, |vm, _, _| {
        vm.collect(Collection::Full);
        Ok(Value::UNDEFINED)
    });
    let bytes = wat::parse_str(format!("(module {module})")).unwrap();
    let text = format!("{{ const bytes = new Uint8Array({bytes:?}); {HELPERS}\n{script} }}");
    vm.enter(STACK_SIZE, |vm| {
        let outcome = vm.attempt(|vm| {
            let collect = carnot_builtins::toolkit::closure(vm, &COLLECT, []);
            vm.global_object().set(vm, "gc", collect)?;
            let result = vm.run_script(&Source::new("test.js".into(), text.into_bytes()))?;
            vm.run_jobs()?;
            carnot_builtins::promise_outcome(result).unwrap_or(Ok(result)).map_err(|error| vm.throw(error))
        });
        let (prefix, value) = match outcome.map_err(|_| vm.termination().unwrap())? {
            Ok(value) => ("", value),
            Err(error) => ("uncaught ", error),
        };
        Ok(format!("{prefix}{}", value.to_string(vm).unwrap().to_rust_string(vm)))
    })
}

#[track_caller]
fn check(module: &str, script: &str, expected: &str) {
    assert_eq!(run(&mut new_engine(Options::default()), module, script).unwrap(), expected);
}

/// As [`check`], and again with a collection at nearly every allocation.
#[track_caller]
fn check_stressed(module: &str, script: &str, expected: &str) {
    check(module, script, expected);
    let mut stressed = new_engine(Options { stress_gc: true, ..Options::default() });
    assert_eq!(run(&mut stressed, module, script).unwrap(), expected);
}
