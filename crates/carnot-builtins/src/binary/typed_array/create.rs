//! The ways to make a typed array.

use super::super::to_size;
use super::kinds::intrinsics_of;
use super::{elements, require_typed, validate};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-typedarray>
pub(super) fn construct(vm: &mut Vm, args: Args, element_type: ElementType) -> JsResult<Gc<TypedArray>> {
    require_new(vm, args)?;
    let default_prototype = intrinsics_of(element_type).1;
    let Some(source) = args.get(0).as_object() else {
        let length = to_size(vm, args.get(0), message::INVALID_TYPED_ARRAY_LENGTH)?;
        let prototype = instance_prototype(vm, args, default_prototype)?;
        return Species { element_type, prototype }.allocate(vm, length);
    };
    let species = Species { element_type, prototype: instance_prototype(vm, args, default_prototype)? };
    if let Some(buffer) = source.downcast() {
        return species.view(vm, buffer, args.get(1), args.get(2));
    }
    if let Some(source) = source.downcast() {
        return species.convert(vm, source);
    }
    let (source, length) = gather(vm, source.into(), true)?;
    let array = species.allocate(vm, length)?;
    elements::copy_array_like(vm, array, 0, source, length).map(|()| array)
}

/// All that is known of a new typed array before it has a buffer.
#[derive(Clone, Copy)]
pub(crate) struct Species {
    element_type: ElementType,
    prototype: Object,
}

impl Species {
    pub fn intrinsic(vm: &mut Vm, element_type: ElementType) -> Self {
        Species { element_type, prototype: vm.intrinsic(intrinsics_of(element_type).1) }
    }

    /// <https://tc39.es/ecma262/#sec-allocatetypedarraybuffer>
    pub fn allocate(self, vm: &mut Vm, length: usize) -> JsResult<Gc<TypedArray>> {
        let buffer_prototype = vm.intrinsic(Intrinsic::ArrayBufferPrototype);
        let buffer = ArrayBuffer::new(vm, buffer_prototype, length.saturating_mul(self.element_type.size()), None)?;
        Ok(self.wrap(vm, buffer, 0, Some(length)))
    }

    fn wrap(self, vm: &mut Vm, buffer: Gc<ArrayBuffer>, offset: usize, length: Option<usize>) -> Gc<TypedArray> {
        let view = View::new(vm, Some(self.element_type), self.prototype, buffer, offset, length);
        view.object().downcast().expect("a view with an element type is a typed array")
    }

    /// <https://tc39.es/ecma262/#sec-initializetypedarrayfromtypedarray>
    pub(super) fn convert(self, vm: &mut Vm, source: Gc<TypedArray>) -> JsResult<Gc<TypedArray>> {
        let length = source.length().ok_or_else(|| vm.raise(message::DETACHED, "Construct"))?;
        let array = self.allocate(vm, length)?;
        elements::require_same_content(vm, self.element_type, source.element_type())?;
        elements::copy(vm, array, 0, source, 0..length);
        Ok(array)
    }

    /// <https://tc39.es/ecma262/#sec-initializetypedarrayfromarraybuffer>
    pub(super) fn view(
        self,
        vm: &mut Vm,
        buffer: Gc<ArrayBuffer>,
        offset: Value,
        length: Value,
    ) -> JsResult<Gc<TypedArray>> {
        let (name, size) = (self.element_type.name(), self.element_type.size());
        let offset = to_size(vm, offset, message::OFFSET_OUTSIDE_BUFFER)?;
        if !offset.is_multiple_of(size) {
            return Err(vm.raise(message::MISALIGNED, ("start offset", name, size)));
        }
        let length =
            length.defined().map(|length| to_size(vm, length, message::INVALID_TYPED_ARRAY_LENGTH)).transpose()?;
        if buffer.is_detached() {
            return Err(vm.raise(message::DETACHED, "Construct"));
        }
        let byte_length = buffer.byte_length();
        let fixed_length = match length {
            Some(length) if length.saturating_mul(size).saturating_add(offset) > byte_length => {
                return Err(vm.raise(message::INVALID_TYPED_ARRAY_LENGTH, length));
            }
            Some(length) => Some(length),
            None if offset > byte_length => return Err(vm.raise(message::OFFSET_OUTSIDE_BUFFER, offset)),
            None if buffer.max_length().is_some() => None,
            None if byte_length.is_multiple_of(size) => Some((byte_length - offset) / size),
            None => return Err(vm.raise(message::MISALIGNED, ("byte length", name, size))),
        };
        Ok(self.wrap(vm, buffer, offset, fixed_length))
    }
}

/// What an iterable yields, as an array, or else the array-like itself; and the length. Unless it
/// `is_read_at_once`, scripts may run while the caller reads the result.
fn gather(vm: &mut Vm, source: Value, is_read_at_once: bool) -> JsResult<(Object, usize)> {
    if let Some(array) = vm.as_pristine_array(source).filter(|_| is_read_at_once)
        && array
            .elements(vm)
            .is_some_and(|items| !array.is(Array::OTHERS) || items.iter().flatten().all(|item| !item.is_object()))
    {
        return Ok((array.object(), array.len()));
    }
    let Some(method) = source.get_method(vm, WellKnown::Iterator)? else {
        let object = source.to_object(vm)?;
        return Ok((object, narrow(object.length_of_array_like(vm)?)));
    };
    let values = Array::new(vm);
    Iteration::from_method(vm, source, method)?.for_each(vm, |vm, value| values.push(vm, value))?;
    Ok((values.object(), values.len()))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.from>
pub(super) fn from(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let constructor = require_constructor(vm, this)?;
    let mapper = args.get(1).defined().map(|mapper| mapper.require_callable(vm)).transpose()?;
    let is_built_in =
        ElementType::ALL.iter().any(|&kind| vm.realm().known_intrinsic(intrinsics_of(kind).0) == Some(constructor));
    let (source, length) = gather(vm, args.get(0), is_built_in && mapper.is_none())?;
    let array = construct_with_length(vm, constructor, length, args)?;
    let Some(mapper) = mapper else {
        return elements::copy_array_like(vm, array, 0, source, length).map(|()| array.into());
    };
    for index in 0..length {
        let value = get_index(vm, source, index as u64)?;
        let mapped = vm.call(mapper, args.get(2), &[value, index.into()])?;
        array.set_element(vm, index, mapped)?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.of>
pub(super) fn of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let constructor = require_constructor(vm, this)?;
    let array = construct_with_length(vm, constructor, args.len(), args)?;
    args.as_slice().iter().enumerate().try_for_each(|(index, &value)| array.set_element(vm, index, value))?;
    Ok(array.into())
}

fn require_constructor(vm: &mut Vm, value: Value) -> JsResult<Object> {
    value
        .as_object()
        .filter(|object| object.is_constructor())
        .ok_or_else(|| vm.raise(message::NOT_A_CONSTRUCTOR, Quoted(value)))
}

/// <https://tc39.es/ecma262/#sec-typedarraycreatefromctor>
fn construct_with_length(vm: &mut Vm, constructor: Object, length: usize, args: Args) -> JsResult<Gc<TypedArray>> {
    let result = vm.construct(constructor, &[length.into()], None)?;
    let (array, actual_length) = validate(vm, result.into(), args)?;
    if actual_length < length { Err(vm.raise(message::SPECIES_ARRAY_TOO_SHORT, ())) } else { Ok(array) }
}

/// The species constructor, unless it is the default one, whose work can be done without calling it.
pub(super) fn custom_species(vm: &mut Vm, exemplar: Gc<TypedArray>) -> JsResult<Option<Object>> {
    let default = intrinsics_of(exemplar.element_type()).0;
    let constructor = exemplar.object().species_constructor(vm, default)?;
    Ok((constructor != vm.intrinsic(default)).then_some(constructor))
}

/// <https://tc39.es/ecma262/#typedarray-species-create>
pub(super) fn species_create(
    vm: &mut Vm,
    exemplar: Gc<TypedArray>,
    length: usize,
    args: Args,
) -> JsResult<Gc<TypedArray>> {
    let Some(constructor) = custom_species(vm, exemplar)? else {
        return Species::intrinsic(vm, exemplar.element_type()).allocate(vm, length);
    };
    let array = construct_with_length(vm, constructor, length, args)?;
    elements::require_same_content(vm, array.element_type(), exemplar.element_type()).map(|()| array)
}

/// `typedSpeciesCreate(exemplar, length)`, for self-hosted code.
pub(crate) fn create_like(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (exemplar, length) = (require_typed(vm, args.get(0))?, args.get(1).to_length(vm)?);
    species_create(vm, exemplar, length as usize, args).map(Value::from)
}
