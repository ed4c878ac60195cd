//! The parts of Web IDL that the interfaces use: <https://webidl.spec.whatwg.org/#js-type-mapping>

use std::sync::Arc;

use carnot_vm::{ArrayBuffer, Builtin, CellType, Iteration, NativeFn, View};

use crate::prelude::*;

/// Unlike the language's own methods, an operation is enumerable.
pub(crate) const fn operation(name: &'static str, length: u8, function: NativeFn) -> Builtin {
    method(name, length, function).attributes(Attributes::DEFAULT)
}

/// `name` starts with `get `.
pub(crate) const fn attribute(name: &'static str, function: NativeFn) -> Builtin {
    let attributes = Attributes::CONFIGURABLE.with(Attributes::ENUMERABLE, true).with(Attributes::ACCESSOR, true);
    getter(name, function).attributes(attributes)
}

pub(crate) fn require_arguments(vm: &mut Vm, args: Args, count: usize) -> JsResult<()> {
    if args.len() < count {
        Err(vm.raise(message::ARGUMENT_COUNT, (toolkit::callee_name(args), count)))
    } else {
        Ok(())
    }
}

pub(crate) fn interface<T: CellType>(vm: &mut Vm, value: Value, name: &str) -> JsResult<Gc<T>> {
    value.downcast().ok_or_else(|| vm.raise(message::NOT_A, (Quoted(value), name)))
}

/// A copy of the bytes of a BufferSource.
pub(crate) fn bytes(vm: &mut Vm, source: Value) -> JsResult<Arc<[u8]>> {
    let bytes = match (source.downcast::<ArrayBuffer>(), source.downcast::<View>()) {
        (Some(buffer), _) => buffer.bytes(vm),
        (_, Some(view)) => view.bytes(vm),
        _ => return Err(vm.raise(message::NOT_A, (Quoted(source), "buffer or a view of one"))),
    };
    Ok(bytes.into())
}

pub(crate) fn sequence(vm: &mut Vm, iterable: Value) -> JsResult<Gc<List>> {
    toolkit::require_object(vm, iterable)?;
    let list = List::new(vm);
    Iteration::open(vm, iterable)?.for_each(vm, |vm, item| {
        list.push(vm, item);
        vm.poll_interrupt()
    })?;
    Ok(list)
}

/// The choice that the text of `value` names.
pub(crate) fn enumeration<T: Clone>(vm: &mut Vm, value: Value, member: &str, choices: &[(&str, T)]) -> JsResult<T> {
    let text = value.to_string(vm)?;
    let name = text.to_rust_string(vm);
    let choice = choices.iter().find(|(candidate, _)| *candidate == name).map(|(_, choice)| choice.clone());
    choice.ok_or_else(|| vm.raise(message::BAD_ENUMERATION, (Quoted(text.into()), member)))
}

/// Whether the sizes and indexes of a memory or a table are Numbers or BigInts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AddressType {
    I32,
    I64,
}

impl AddressType {
    pub fn new(is_64: bool) -> Self {
        if is_64 { Self::I64 } else { Self::I32 }
    }

    /// <https://webassembly.github.io/spec/js-api/#addressvaluetou64>
    pub fn read(self, vm: &mut Vm, value: Value, name: &str) -> JsResult<u64> {
        let (integer, largest) = match self {
            Self::I32 => {
                let number = value.to_number(vm)?.trunc();
                ((0.0..=f64::from(u32::MAX)).contains(&number).then_some(number as u64), u64::from(u32::MAX))
            }
            Self::I64 => (u64::try_from(value.to_bigint(vm)?.to_ibig()).ok(), u64::MAX),
        };
        integer.ok_or_else(|| vm.raise(message::BAD_INTEGER, (name, largest.to_string())))
    }

    pub fn write(self, vm: &mut Vm, size: u64) -> Value {
        match self {
            Self::I32 => size.into(),
            Self::I64 => carnot_vm::BigInt::from_i128(vm, size.into()).into(),
        }
    }
}

/// What the descriptors of memories and tables share.
pub(crate) struct Sizes {
    pub address_type: AddressType,
    pub initial: u64,
    pub maximum: Option<u64>,
}

impl Sizes {
    pub fn read(vm: &mut Vm, descriptor: Object) -> JsResult<Self> {
        let choices = [("i32", AddressType::I32), ("i64", AddressType::I64)];
        let address_type = descriptor.get(vm, "address")?.defined();
        let address_type =
            address_type.map_or(Ok(AddressType::I32), |name| enumeration(vm, name, "address", &choices))?;
        let initial = descriptor.get(vm, "initial")?;
        let initial = address_type.read(vm, initial, "initial")?;
        let maximum = descriptor.get(vm, "maximum")?.defined();
        let maximum = maximum.map(|maximum| address_type.read(vm, maximum, "maximum")).transpose()?;
        if maximum.is_some_and(|maximum| maximum < initial) {
            return Err(vm.raise(message::MAXIMUM_BELOW_INITIAL, ()));
        }
        Ok(Sizes { address_type, initial, maximum })
    }
}
