//! Typed arrays as text.

use super::validate;
use crate::array::join::{COMMA, join_elements, join_localized};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.join>
pub(super) fn join(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, this, args)?;
    let separator = args.get(0).defined().map(|separator| separator.to_string(vm)).transpose()?;
    let separator = separator.map_or(COMMA, |separator| separator.units(vm));
    join_elements(vm, array.object(), len as u64, separator, |vm, element| element.to_string(vm)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.tolocalestring>
pub(super) fn to_locale_string(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, len) = validate(vm, this, args)?;
    join_localized(vm, array.object(), len as u64, args).map(Value::from)
}
