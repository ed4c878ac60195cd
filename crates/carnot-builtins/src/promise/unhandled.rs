//! The promises that were rejected with no reaction, for the host to report.

use super::Promise;
use crate::prelude::*;

#[derive(Default)]
struct Rejections(Option<RootId>);

fn rejections(vm: &mut Vm) -> Option<Gc<List>> {
    let root = vm.extension::<Rejections>().0?;
    vm.root(root).downcast()
}

fn is_unhandled(value: Value) -> bool {
    value.downcast::<Promise>().is_some_and(|promise| promise.is_unhandled())
}

pub(super) fn remember(vm: &mut Vm, promise: Gc<Promise>) {
    let list = rejections(vm).unwrap_or_else(|| {
        let list = List::new(vm);
        vm.extension::<Rejections>().0 = Some(vm.add_root(list.into()));
        list
    });
    list.push(vm, promise.into());
}

/// Most rejections are handled before the next one, so trimming the end keeps the list short.
pub(super) fn forget_handled(vm: &mut Vm) {
    if let Some(list) = rejections(vm) {
        list.truncate(list.as_slice().iter().rposition(|&promise| is_unhandled(promise)).map_or(0, |last| last + 1));
    }
}

/// The promises that were rejected since the last call, and still have no handler.
pub fn take_unhandled_rejections(vm: &mut Vm) -> impl Iterator<Item = Value> + use<> {
    let list = rejections(vm);
    vm.extension::<Rejections>().0.take().into_iter().for_each(|root| vm.remove_root(root));
    list.into_iter().flat_map(|list| list.iter()).filter(|&promise| is_unhandled(promise))
}
