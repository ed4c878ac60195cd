//! `for (key in object)`.

use crate::*;

/// The keys to visit, from the shape's own list if the prototypes add none.
pub fn enumerate_keys(vm: &mut Vm, value: Value) -> JsResult<Gc<KeyList>> {
    if value.is_nullish() {
        return Ok(KeyList::new(vm, [].into_iter()));
    }
    let object = value.to_object(vm)?;
    if let Some(list) = object.key_list(vm).filter(|_| inherits_no_keys(vm, object)) {
        return Ok(list);
    }
    let keys = collect_keys(vm, object)?;
    Ok(KeyList::new(vm, (0..keys.len()).map(|index| keys.get(index))))
}

fn inherits_no_keys(vm: &Vm, object: Object) -> bool {
    let mut prototypes = std::iter::successors(object.prototype(vm), |prototype| prototype.prototype(vm));
    !object.kind().is_proxy()
        && prototypes.all(|prototype| !prototype.has_flag(ObjectBase::HAS_ENUMERABLE) && !prototype.may_have_elements())
}

fn collect_keys(vm: &mut Vm, mut object: Object) -> JsResult<Gc<List<PropertyKey>>> {
    if inherits_no_keys(vm, object) {
        return object.enumerable_keys(vm);
    }
    let (keys, mut visited) = (List::new(vm), Table::new(vm, 16));
    loop {
        for key in object.own_keys(vm)?.iter().filter(|key| key.as_symbol().is_none()) {
            if visited.find_identical(key.raw()).is_none()
                && let Some(attributes) = object.own_attributes(vm, key)?
            {
                visited.add_identical(vm, |_, grown| visited = grown, key.raw(), Value::UNDEFINED, 0);
                attributes.is_enumerable().then(|| keys.push(vm, key));
            }
        }
        match object.get_prototype_of(vm)? {
            Some(prototype) if !inherits_no_keys(vm, object) => object = prototype,
            _ => return Ok(keys),
        }
    }
}

/// The next key that has not been deleted meanwhile, or empty. `cursor` is its index.
#[inline]
pub fn next_key(vm: &mut Vm, value: Value, keys: Gc<KeyList>, cursor: &mut usize) -> JsResult<Value> {
    while *cursor < keys.len() {
        let key = keys.key(*cursor);
        *cursor += 1;
        let is_present = match value.as_object() {
            Some(object) => keys.describes(object) || object.kind().is_proxy() || object.has_property(vm, key)?,
            None => true,
        };
        if is_present {
            return Ok(key.to_value(vm));
        }
    }
    Ok(Value::EMPTY)
}
