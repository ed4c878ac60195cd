//! `gc`, and the `print` and `$262` that conformance tests expect of a host.

use carnot_bytecode::Source;

use super::agent;
use super::output::{Stream, print_line};
use crate::prelude::*;

pub(crate) static HOOKS: Blueprint = Blueprint::object(&[
    computed("agent", agent::create),
    method("createRealm", 0, create_realm),
    method("detachArrayBuffer", 1, detach_array_buffer),
    method("evalScript", 1, eval_script),
    method("gc", 0, collect),
    intrinsic("global", Intrinsic::Global),
]);

/// Defines `gc` in the current realm.
pub fn expose_gc(vm: &mut Vm) {
    static GLOBALS: &[Builtin] = &[method("gc", 0, collect)];
    vm.install_builtins(vm.global_object(), GLOBALS);
}

/// Defines `print` and `$262` in the current realm.
pub fn expose_test262(vm: &mut Vm) {
    static GLOBALS: &[Builtin] = &[method("print", 1, print), intrinsic("$262", Intrinsic::Test262)];
    vm.install_builtins(vm.global_object(), GLOBALS);
}

fn collect(vm: &mut Vm, _: Value, _: Args) -> JsResult<Value> {
    vm.collect(Collection::Full);
    Ok(Value::UNDEFINED)
}

fn print(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let words: JsResult<Vec<_>> =
        args.as_slice().iter().map(|value| Ok(value.to_string(vm)?.to_rust_string(vm))).collect();
    print_line(vm, Stream::Output, &words?.join(" ")).map(|()| Value::UNDEFINED)
}

fn create_realm(vm: &mut Vm, _: Value, _: Args) -> JsResult<Value> {
    let realm = vm.create_realm();
    vm.in_realm(realm, |vm| {
        expose_test262(vm);
        Ok(vm.intrinsic(Intrinsic::Test262).into())
    })
}

fn detach_array_buffer(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    receiver::<ArrayBuffer>(vm, args.get(0), "detachArrayBuffer")?.detach(vm);
    Ok(Value::NULL)
}

fn eval_script(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?.units(vm).to_wtf8();
    vm.run_script(&Source::new("<anonymous>".to_owned(), text))
}
