//! Iterating over the code points of a string.

use super::this_string;
use crate::prelude::*;
use crate::text::TextSlot;

instance! {
    struct StringIterator { string: JsString, position: usize }
}

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    method("next", 0, |vm, this, _| next_result(vm, this, step)).step(step),
    to_string_tag("String Iterator"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

/// <https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator%>
pub(super) fn create(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (string, position) = (Field::new(this_string(vm, this, args)?), Field::new(0));
    let create = |base| StringIterator { base, string, position };
    Ok(new_common_instance(vm, TextSlot::StringIteratorShape as usize, Intrinsic::StringIteratorPrototype, create)
        .into())
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator: Gc<StringIterator> = receiver(vm, this, "String Iterator.prototype.next")?;
    let (string, position) = (iterator.string.get(), iterator.position.get());
    let Some((code_point, length)) = string.units(vm).code_point_at(position) else { return Ok(None) };
    iterator.position.set(vm, position + length);
    Ok(Some(
        if length == 1 { vm.character(code_point as u16) } else { string.substring(vm, position..position + length) }
            .into(),
    ))
}
