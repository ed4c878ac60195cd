//! The library as the machine sees it.

use crate::prelude::*;
use crate::promise::Promise;
use crate::text::regexp;
use crate::{array, blueprints, error, generator, module, promise, proxy, weak_ref};

pub static LIBRARY: Library = Library {
    blueprint: blueprints::blueprint,
    proxy: &proxy::traps::Traps,
    namespace: &module::namespace::Methods,
    call_proxy: proxy::traps::call,
    create_error: |vm, kind, message| error::create(vm, kind.prototype(), message),
    create_suppressed_error: error::create_suppressed,
    validate_regexp: regexp::validate_literal,
    compile_regexp: regexp::compile_literal,
    create_regexp: regexp::create_literal,
    create_array_iterator: |vm, array, index| array::iterator::create_at(vm, array, IterationKind::Values, index),
    create_async_from_sync_iterator: generator::async_from_sync::create,
    create_promise: |vm| Promise::new(vm).object(),
    settle_promise: |vm, promise, outcome| promise::deliver(vm, promise.into(), outcome),
    await_value: promise::await_value,
    dynamic_import: |vm, unit, specifier, options| module::import_module(vm, unit.name.get(), specifier, options),
    import_meta: module::import_meta,
    finalize: weak_ref::finalize,
};

/// Runs jobs until nothing is left that could bring more.
pub fn run_until_idle(vm: &mut Vm) -> JsResult<()> {
    vm.run_jobs()?;
    while crate::binary::atomics::settle_next_waiter(vm)? {
        vm.run_jobs()?;
    }
    Ok(())
}
