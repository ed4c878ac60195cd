//! Typed arrays: their elements and internal methods.

use std::ops::Deref;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use half::f16;

use super::{Attributes, Exotic, IntegrityLevel, Object, Property, PropertyDescriptor, View, object_type};
use crate::heap::{Gc, Kind, List};
use crate::operations::{number_to_int32, number_to_string, string_to_number};
use crate::{BigInt, JsResult, PropertyKey, Value, Vm};

#[repr(transparent)]
pub struct TypedArray(View);

object_type!(TypedArray, kind if kind.is_typed_array());

impl Deref for TypedArray {
    type Target = View;

    #[inline(always)]
    fn deref(&self) -> &View {
        &self.0
    }
}

macro_rules! element_types {
    ($($name:ident = $kind:ident, $size:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ElementType {
            $($name),*
        }

        impl ElementType {
            pub const ALL: &[ElementType] = &[$(Self::$name),*];

            #[inline(always)]
            pub const fn of(kind: Kind) -> Option<Self> {
                match kind {
                    $(Kind::$kind => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub const fn kind(self) -> Kind {
                match self { $(Self::$name => Kind::$kind),* }
            }

            #[inline(always)]
            pub const fn size(self) -> usize {
                match self { $(Self::$name => $size),* }
            }

            /// The name of the constructor.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($kind)),* }
            }
        }
    };
}

element_types! {
    Int8 = Int8Array, 1;
    Uint8 = Uint8Array, 1;
    Uint8Clamped = Uint8ClampedArray, 1;
    Int16 = Int16Array, 2;
    Uint16 = Uint16Array, 2;
    Int32 = Int32Array, 4;
    Uint32 = Uint32Array, 4;
    Float32 = Float32Array, 4;
    Float64 = Float64Array, 8;
    Float16 = Float16Array, 2;
    BigInt64 = BigInt64Array, 8;
    BigUint64 = BigUint64Array, 8;
}

/// The raw bits of one element, in the low bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element(pub u64);

impl ElementType {
    #[inline]
    pub const fn is_bigint(self) -> bool {
        matches!(self, Self::BigInt64 | Self::BigUint64)
    }

    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Float16 | Self::Float32 | Self::Float64)
    }

    /// Converts any value as a store does, which may run code.
    #[inline]
    pub fn encode(self, vm: &mut Vm, value: Value) -> JsResult<Element> {
        if self.is_bigint() {
            Ok(Element(value.to_bigint(vm)?.low_bits()))
        } else {
            Ok(self.encode_number(value.to_number(vm)?))
        }
    }

    /// For the types that hold numbers.
    #[inline(always)]
    pub fn encode_number(self, number: f64) -> Element {
        Element(match self {
            Self::Uint8Clamped => u64::from(number.round_ties_even() as u8),
            Self::Float16 => round_to_half(number).to_bits().into(),
            Self::Float32 => (number as f32).to_bits().into(),
            Self::Float64 => number.to_bits(),
            _ => number_to_int32(number) as u64,
        })
    }

    /// For the types that hold numbers.
    #[inline(always)]
    pub fn decode_number(self, Element(bits): Element) -> f64 {
        match self {
            Self::Int8 => (bits as i8).into(),
            Self::Uint8 | Self::Uint8Clamped => (bits as u8).into(),
            Self::Int16 => (bits as i16).into(),
            Self::Uint16 => (bits as u16).into(),
            Self::Int32 => (bits as i32).into(),
            Self::Uint32 => (bits as u32).into(),
            Self::Float16 => f16::from_bits(bits as u16).to_f64(),
            Self::Float32 => f32::from_bits(bits as u32).into(),
            Self::Float64 | Self::BigInt64 | Self::BigUint64 => f64::from_bits(bits),
        }
    }

    #[inline(always)]
    pub fn decode(self, vm: &mut Vm, Element(bits): Element) -> Value {
        match self {
            Self::Int8 => (bits as i8).into(),
            Self::Uint8 | Self::Uint8Clamped => (bits as u8).into(),
            Self::Int16 => (bits as i16).into(),
            Self::Uint16 => (bits as u16).into(),
            Self::Int32 => (bits as i32).into(),
            Self::Uint32 => (bits as u32).into(),
            Self::Float16 => Value::double(f16::from_bits(bits as u16).to_f64()),
            Self::Float32 => Value::double(f32::from_bits(bits as u32).into()),
            Self::Float64 => Value::double(f64::from_bits(bits)),
            Self::BigInt64 => BigInt::from_i128(vm, (bits as i64).into()).into(),
            Self::BigUint64 => BigInt::from_i128(vm, bits.into()).into(),
        }
    }
}

/// The library's conversion drops the low half of the mantissa first, and so would miss a broken tie.
fn round_to_half(number: f64) -> f16 {
    let sticky = u64::from(number.to_bits() as u32 != 0) << 32;
    f16::from_f64_const(f64::from_bits(number.to_bits() | sticky))
}

impl Gc<TypedArray> {
    #[inline(always)]
    pub fn element_type(self) -> ElementType {
        // SAFETY: this layout has only those kinds.
        unsafe { ElementType::of(self.kind()).unwrap_unchecked() }
    }

    #[inline(always)]
    fn address_of(self, index: usize) -> Option<*mut u8> {
        let in_bounds = index < self.known_length.get() || self.length().is_some_and(|length| index < length);
        in_bounds.then(|| self.data.get().wrapping_add(index * self.element_type().size()))
    }

    /// `None` if the index is out of bounds.
    #[inline(always)]
    pub fn load(self, index: usize) -> Option<Element> {
        let address = self.address_of(index)?;
        // SAFETY: the element is in bounds and aligned.
        Some(Element(unsafe {
            match self.element_type().size() {
                1 => address.read().into(),
                2 => address.cast::<u16>().read().into(),
                4 => address.cast::<u32>().read().into(),
                _ => address.cast::<u64>().read(),
            }
        }))
    }

    /// Returns whether the index is in bounds.
    #[inline(always)]
    pub fn store(self, _vm: &mut Vm, index: usize, Element(bits): Element) -> bool {
        let Some(address) = self.address_of(index) else { return false };
        // SAFETY: the element is in bounds and aligned, and the borrow of the engine excludes any slice of it.
        unsafe {
            match self.element_type().size() {
                1 => address.write(bits as u8),
                2 => address.cast::<u16>().write(bits as u16),
                4 => address.cast::<u32>().write(bits as u32),
                _ => address.cast::<u64>().write(bits),
            }
        }
        true
    }

    /// Replaces an element in one sequentially consistent step, unless `change` gives `None`, and gives the
    /// old one. `None` if the index is out of bounds.
    #[inline]
    pub fn update_atomically(self, _vm: &mut Vm, index: usize, change: impl Fn(u64) -> Option<u64>) -> Option<Element> {
        let address = self.address_of(index)?;
        macro_rules! update {
            ($atomic:ty) => {{
                // SAFETY: the element is in bounds and aligned, and the borrow of the engine excludes any slice of it.
                let atomic = unsafe { <$atomic>::from_ptr(address.cast()) };
                let (Ok(old) | Err(old)) = atomic.try_update(SeqCst, SeqCst, |old| Some(change(old.into())? as _));
                old.into()
            }};
        }
        Some(Element(match self.element_type().size() {
            1 => update!(AtomicU8),
            2 => update!(AtomicU16),
            4 => update!(AtomicU32),
            _ => update!(AtomicU64),
        }))
    }

    #[inline(always)]
    pub fn get_element(self, vm: &mut Vm, index: usize) -> Option<Value> {
        Some(self.element_type().decode(vm, self.load(index)?))
    }

    /// <https://tc39.es/ecma262/#sec-typedarraysetelement>
    #[inline]
    pub fn set_element(self, vm: &mut Vm, index: usize, value: Value) -> JsResult<()> {
        let element = self.element_type().encode(vm, value)?;
        self.store(vm, index, element);
        Ok(())
    }
}

/// For a key that is the canonical form of a number, its index, or one that is never in bounds.
fn numeric_index(vm: &mut Vm, key: PropertyKey) -> Option<usize> {
    let Some(string) = key.as_string() else { return key.as_index().map(|index| index as usize) };
    let units = string.units(vm);
    if !matches!(u8::try_from(units.get(0)?), Ok(b'0'..=b'9' | b'-' | b'I' | b'N')) {
        return None;
    }
    let number = string_to_number(units);
    let is_index = number.fract() == 0.0 && number > 0.0;
    (units == *"-0" || number_to_string(vm, number).equals(vm, string)).then_some(if is_index {
        number as usize
    } else {
        usize::MAX
    })
}

pub(super) fn is_numeric_key(vm: &mut Vm, key: PropertyKey) -> bool {
    numeric_index(vm, key).is_some()
}

/// <https://tc39.es/ecma262/#sec-typedarray-exotic-objects>
pub(super) struct Methods;

fn typed(object: Object) -> Gc<TypedArray> {
    object.downcast().expect("these methods serve only those kinds")
}

impl Exotic for Methods {
    fn prevent_extensions(&self, vm: &mut Vm, object: Object) -> JsResult<bool> {
        let (array, buffer) = (typed(object), typed(object).buffer());
        let is_fixed = !array.tracks_length() && (buffer.max_length().is_none() || buffer.is_shared());
        if is_fixed {
            object.restrict(vm, IntegrityLevel::NotExtensible);
        }
        Ok(is_fixed)
    }

    fn get_own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Option<Property>> {
        Ok(match numeric_index(vm, key) {
            Some(index) => typed(object).get_element(vm, index).map(|value| Property::new(value, Attributes::DEFAULT)),
            None => object.ordinary_get_own_property(vm, key),
        })
    }

    fn define_own_property(
        &self,
        vm: &mut Vm,
        object: Object,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool> {
        let Some(index) = numeric_index(vm, key) else {
            return object.ordinary_define_own_property(vm, key, descriptor);
        };
        let restricts = [descriptor.configurable, descriptor.enumerable, descriptor.writable].contains(&Some(false));
        if typed(object).load(index).is_none() || restricts || descriptor.is_accessor() {
            return Ok(false);
        }
        descriptor.value.map_or(Ok(()), |value| typed(object).set_element(vm, index, value)).map(|()| true)
    }

    fn has_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        match numeric_index(vm, key) {
            Some(index) => Ok(typed(object).load(index).is_some()),
            None => object.ordinary_has_property(vm, key),
        }
    }

    fn get(&self, vm: &mut Vm, object: Object, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match numeric_index(vm, key) {
            Some(index) => Ok(typed(object).get_element(vm, index).unwrap_or(Value::UNDEFINED)),
            None => object.ordinary_get(vm, key, receiver),
        }
    }

    fn set(&self, vm: &mut Vm, object: Object, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        match numeric_index(vm, key) {
            Some(index) if receiver == object.into() => typed(object).set_element(vm, index, value).map(|()| true),
            Some(index) if typed(object).load(index).is_none() => Ok(true),
            _ => object.ordinary_set(vm, key, value, receiver),
        }
    }

    fn delete(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
        match numeric_index(vm, key) {
            Some(index) => Ok(typed(object).load(index).is_none()),
            None => object.ordinary_delete(vm, key),
        }
    }

    fn own_keys(&self, vm: &mut Vm, object: Object) -> JsResult<Gc<List<PropertyKey>>> {
        let length = typed(object).length().unwrap_or(0);
        vm.ensure_room(length.saturating_mul(8))?;
        let keys = List::with_capacity(vm, length);
        (0..length as u32).for_each(|index| keys.push(vm, PropertyKey::index(index)));
        object.append_names(vm, keys);
        Ok(keys)
    }
}
