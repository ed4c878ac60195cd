//! Keeps the formatters of `toLocaleString` and its kin from one call to the next.
//!
//! Only calls whose arguments run no script are served: no options, and one tag at most.

use std::sync::Arc;

use crate::prelude::*;

const CAPACITY: usize = 32;

struct Entry<T> {
    tag: Option<Box<[u8]>>,
    variant: u8,
    formatter: Arc<T>,
}

/// The oldest entry comes first.
struct Cache<T>(Vec<Entry<T>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Cache(Vec::new())
    }
}

/// The tag or its absence, for arguments that the cache serves.
#[inline]
fn key<'a>(vm: &mut Vm, [locales, options]: [Value; 2]) -> Option<Option<&'a [u8]>> {
    match locales.as_string().map(|tag| tag.units(vm)) {
        _ if !options.is_undefined() => None,
        Some(Units::Latin1(tag)) => Some(Some(tag)),
        _ => locales.is_undefined().then_some(None),
    }
}

#[inline]
pub fn find<T: Send + Sync + 'static>(vm: &mut Vm, arguments: [Value; 2], variant: u8) -> Option<&Arc<T>> {
    let tag = key(vm, arguments)?;
    let mut entries = vm.extension::<Cache<T>>().0.iter();
    entries.find(|entry| entry.variant == variant && entry.tag.as_deref() == tag).map(|entry| &entry.formatter)
}

/// The result of `create`, which may depend only on the arguments, on `variant` and on the engine's environment.
pub fn cached<T: Send + Sync + 'static>(
    vm: &mut Vm,
    arguments: [Value; 2],
    variant: u8,
    create: impl FnOnce(&mut Vm, Value, Value) -> JsResult<T>,
) -> JsResult<Arc<T>> {
    if let Some(formatter) = find::<T>(vm, arguments, variant) {
        return Ok(formatter.clone());
    }
    let formatter = Arc::new(create(vm, arguments[0], arguments[1])?);
    if let Some(tag) = key(vm, arguments) {
        let entries = &mut vm.extension::<Cache<T>>().0;
        if entries.len() == CAPACITY {
            entries.remove(0);
        }
        entries.push(Entry { tag: tag.map(Box::from), variant, formatter: formatter.clone() });
    }
    Ok(formatter)
}
