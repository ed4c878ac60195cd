//! Arrays as text.

use super::array_like;
use crate::prelude::*;

pub(crate) const COMMA: Units = Units::Latin1(b",");

/// <https://tc39.es/ecma262/#sec-array.prototype.tostring>
pub(super) fn to_string(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let object = this.to_object(vm)?;
    let join = object.get(vm, Name::Join)?;
    let method = if join.is_callable() { join } else { vm.intrinsic(Intrinsic::ObjectToString).into() };
    vm.call(method, object, &[])
}

/// <https://tc39.es/ecma262/#sec-array.prototype.join>
pub(super) fn join(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "join")?;
    let separator = args.get(0).defined().map(|separator| separator.to_string(vm)).transpose()?;
    let separator = separator.map_or(COMMA, |separator| separator.units(vm));
    join_once(vm, object, |vm| join_elements(vm, object, len, separator, |vm, element| element.to_string(vm)))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tolocalestring>
pub(super) fn to_locale_string(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, len) = array_like(vm, this, "toLocaleString")?;
    join_once(vm, object, |vm| join_localized(vm, object, len, args))
}

/// The elements get the locales and options only if an extension gives them a meaning, as ECMA-402 does.
pub(crate) fn join_localized(vm: &mut Vm, object: Object, len: u64, args: Args) -> JsResult<JsString> {
    let mut amendments = vm.options.extensions.iter().copied().flatten();
    let knows_locales = amendments.any(|(amended, _)| *amended == Intrinsic::NumberPrototype);
    let passed: &[Value] = if knows_locales { &[args.get(0), args.get(1)] } else { &[] };
    join_elements(vm, object, len, COMMA, |vm, element| element.invoke(vm, "toLocaleString", passed)?.to_string(vm))
}

/// An array that contains itself is empty text in that place, as in every browser.
fn join_once(vm: &mut Vm, object: Object, join: impl FnOnce(&mut Vm) -> JsResult<JsString>) -> JsResult<Value> {
    let active: Gc<List> = realm_cache(vm, Slot::ArraysBeingJoined as usize, List::new);
    if active.as_slice().contains(&object.into()) {
        return Ok(vm.empty_string().into());
    }
    active.push(vm, object.into());
    let result = join(vm);
    active.pop();
    result.map(Value::from)
}

pub(crate) fn join_elements(
    vm: &mut Vm,
    object: Object,
    len: u64,
    separator: Units,
    convert: impl Fn(&mut Vm, Value) -> JsResult<JsString>,
) -> JsResult<JsString> {
    vm.check_string_length(narrow(len.saturating_sub(1)).saturating_mul(separator.len()))?;
    let mut text = StringBuilder::with_capacity(len.min(1 << 12) as usize * (separator.len().min(8) + 8));
    for index in 0..len {
        if index > 0 {
            text.push_units(separator);
        }
        let element = get_index(vm, object, index)?;
        if !element.is_nullish() {
            let string = convert(vm, element)?;
            if len == 1 {
                return Ok(string);
            }
            text.push_string(vm, string);
            text.check(vm)?;
        }
    }
    text.finish(vm)
}
