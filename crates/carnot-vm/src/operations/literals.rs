//! Object, array, regular expression and template literals.

use carnot_bytecode::{Constant, ConstantId};

use crate::cache::Feedback;
use crate::*;

/// An object literal, whose site caches its shape.
#[inline(always)]
pub fn new_object(
    vm: &mut Vm,
    feedback: Gc<Feedback>,
    keys: ConstantId,
    site: &Field<Option<Gc<Shape>>>,
    values: &[Value],
) -> Object {
    let shape = literal_shape(vm, feedback, keys, site);
    vm.new_object_from(shape, values)
}

#[inline(always)]
pub fn literal_shape(
    vm: &mut Vm,
    feedback: Gc<Feedback>,
    keys: ConstantId,
    site: &Field<Option<Gc<Shape>>>,
) -> Gc<Shape> {
    site.get().unwrap_or_else(|| create_literal_shape(vm, feedback, keys, site))
}

#[cold]
fn create_literal_shape(
    vm: &mut Vm,
    feedback: Gc<Feedback>,
    keys: ConstantId,
    site: &Field<Option<Gc<Shape>>>,
) -> Gc<Shape> {
    let Constant::Keys(texts) = &feedback.code().constants[keys.0 as usize] else {
        unreachable!("the instruction names its keys")
    };
    let keys = List::with_capacity(vm, texts.len());
    for text in texts {
        let key = vm.text_key(text);
        keys.push(vm, key);
    }
    let shape = vm.literal_shape((0..keys.len()).map(|index| keys.get(index)));
    site.set(vm, Some(shape));
    shape
}

pub fn copy_array(vm: &mut Vm, source: Gc<Array>) -> JsResult<Gc<Array>> {
    let copy = Array::with_capacity(vm, source.len());
    copy.extend_from(vm, source, 0..source.len())?;
    Ok(copy)
}

pub fn append_elements(vm: &mut Vm, array: Gc<Array>, values: &[Value]) -> JsResult<()> {
    for value in values {
        array.push(vm, value.present().unwrap_or(Value::int(0)))?;
        if value.is_empty() {
            array.make_hole(array.len() - 1);
        }
    }
    Ok(())
}

pub fn append_spread(vm: &mut Vm, array: Gc<Array>, iterable: Value) -> JsResult<()> {
    if let Some(source) = vm.as_pristine_array(iterable).filter(|source| !source.is(Array::HOLEY)) {
        return array.extend_from(vm, source, 0..source.len());
    }
    Iteration::open(vm, iterable)?.for_each(vm, |vm, value| array.push(vm, value))
}

pub fn new_regexp(vm: &mut Vm, feedback: Gc<Feedback>, constant: ConstantId) -> JsResult<Object> {
    let slot = feedback.constant_slot(constant);
    let compiled = match (slot.get(), &feedback.code().constants[constant.0 as usize]) {
        (Some(compiled), _) => compiled,
        (None, Constant::RegExp { pattern, flags }) => {
            let (pattern, flags) = (vm.intern_text(pattern), vm.intern_text(flags));
            let compiled = (vm.library.compile_regexp)(vm, pattern, flags)?;
            slot.set(vm, Some(compiled));
            compiled
        }
        _ => unreachable!("the instruction names a pattern"),
    };
    Ok((vm.library.create_regexp)(vm, compiled))
}

/// <https://tc39.es/ecma262/#sec-gettemplateobject>
pub(super) fn template_object(vm: &mut Vm, feedback: Gc<Feedback>, constant: ConstantId) -> JsResult<Value> {
    let slot = feedback.constant_slot(constant);
    let (None, Constant::Template { cooked, raw }) = (slot.get(), &feedback.code().constants[constant.0 as usize])
    else {
        return Ok(slot.get().expect("the operation names a template"));
    };
    let (strings, raw_strings) = (Array::with_capacity(vm, raw.len()), Array::with_capacity(vm, raw.len()));
    for (cooked, raw) in cooked.iter().zip(raw) {
        let (cooked, raw) =
            (cooked.as_ref().map_or(Value::UNDEFINED, |text| vm.intern_text(text).into()), vm.intern_text(raw));
        strings.push(vm, cooked)?;
        raw_strings.push(vm, raw.into())?;
    }
    strings.object().put(vm, "raw", raw_strings, Attributes::NONE);
    [raw_strings, strings].into_iter().for_each(|array| array.object().restrict(vm, IntegrityLevel::Frozen));
    slot.set(vm, Some(strings.into()));
    Ok(strings.into())
}

/// <https://tc39.es/ecma262/#sec-copydataproperties>
pub(super) fn copy_data_properties(vm: &mut Vm, target: Object, source: Value, excluded: &[Value]) -> JsResult<()> {
    if source.is_nullish() {
        return Ok(());
    }
    let source = source.to_object(vm)?;
    let excluded_keys = (!excluded.is_empty()).then(|| List::<PropertyKey>::with_capacity(vm, excluded.len()));
    for (list, key) in excluded_keys.into_iter().cycle().zip(excluded) {
        let key = key.to_property_key(vm)?;
        list.push(vm, key);
    }
    let is_excluded = |key| excluded_keys.is_some_and(|list| list.iter().any(|other| other == key));
    if source.key_list(vm).is_some_and(|list| list.is_like_literal()) {
        // No getter can run, so reading an excluded property is not observable.
        return source.for_each_enumerable(vm, Enumerate::StringsAndSymbols, |vm, key, value| {
            if is_excluded(key) { Ok(()) } else { target.create_data_property_or_throw(vm, key, value) }
        });
    }
    for key in source.own_keys(vm)?.iter().filter(|&key| !is_excluded(key)) {
        source
            .get_if_enumerable(vm, key)?
            .map_or(Ok(()), |value| target.create_data_property_or_throw(vm, key, value))?;
    }
    Ok(())
}
