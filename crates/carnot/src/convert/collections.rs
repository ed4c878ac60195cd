//! Conversions of lists, tuples, maps and bytes.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use carnot_vm::{Array, ArrayBuffer, ElementType, Intrinsic, View};

use super::{from_js_by_raw, into_js_by_raw};
use crate::entry::{Context, Raw};
use crate::{Buffer, Error, FromJs, IntoJs, Result};

/// Bytes that become a `Uint8Array` without a copy. From JavaScript, they are a copy of any buffer or view; a
/// [`Buffer`] reads one in place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl IntoJs for Bytes {
    into_js_by_raw!();

    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        context.run(|vm| {
            let (len, buffer) = (self.0.len(), ArrayBuffer::from_vec(vm, self.0)?);
            let prototype = vm.intrinsic(Intrinsic::Uint8ArrayPrototype);
            Ok(View::new(vm, Some(ElementType::Uint8), prototype, buffer, 0, Some(len)).into())
        })
    }
}

impl FromJs for Bytes {
    from_js_by_raw!(Buffer::EXPECTED);

    fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
        let bytes = crate::handles::bytes_of(context.vm(), value).map(|bytes| Bytes(bytes.to_vec()));
        let bytes = bytes.ok_or_else(|| context.mismatch(Buffer::EXPECTED, value))?;
        context.charge_copy(bytes.0.len()).map(|()| bytes)
    }
}

impl Context<'_> {
    pub(crate) fn array_of(&mut self, items: impl Iterator<Item: IntoJs>) -> Result<Raw> {
        let array = Array::new(self.vm());
        self.run(|vm| array.reserve(vm, items.size_hint().0))?;
        for item in items {
            let value = item.into_raw(self)?;
            self.run(|vm| array.push(vm, value))?;
        }
        Ok(array.into())
    }

    /// The length of an array or a typed array.
    pub(crate) fn length_of(&mut self, list: Raw) -> Result<usize> {
        let is_list = self.run(|vm| list.is_array(vm))? || list.downcast::<carnot_vm::TypedArray>().is_some();
        let object = list.as_object().filter(|_| is_list).ok_or_else(|| self.mismatch("an array", list))?;
        let length = self.run(|vm| object.length_of_array_like(vm))? as usize;
        self.charge_copy(length.saturating_mul(size_of::<Raw>())).map(|()| length)
    }

    #[inline]
    pub(crate) fn element_of(&mut self, list: Raw, index: usize) -> Result<Raw> {
        self.run(|vm| {
            vm.poll_interrupt()?;
            list.downcast::<Array>().and_then(|array| array.get_dense(index)).map_or_else(|| list.get(vm, index), Ok)
        })
    }

    fn object_of(&mut self, entries: impl Iterator<Item = (impl IntoJs, impl IntoJs)>) -> Result<Raw> {
        let object = self.vm().new_object();
        for (key, value) in entries {
            let (key, value) = (key.into_key(self)?, value.into_raw(self)?);
            self.run(|vm| object.create_data_property_or_throw(vm, key, value))?;
        }
        Ok(object.into())
    }

    fn entries_of<T: FromJs, M: FromIterator<(String, T)>>(&mut self, value: Raw) -> Result<M> {
        let object = value.as_object().ok_or_else(|| self.mismatch("an object", value))?;
        let keys = self.run(|vm| object.enumerable_keys(vm))?;
        let entry = |key: carnot_vm::PropertyKey| {
            let (name, value) =
                self.run(|vm| Ok((key.to_value(vm).to_string(vm)?.to_rust_string(vm), object.get(vm, key)?)))?;
            self.charge_copy(name.len() + size_of::<Raw>())?;
            Ok((name, T::from_raw(value, self)?))
        };
        keys.iter().map(entry).collect()
    }
}

macro_rules! containers {
    ($([$($generics:tt)*] $kind:ty: |$this:ident, $context:ident| $raw:expr;)*) => {$(
        impl<$($generics)*> IntoJs for $kind {
            into_js_by_raw!();

            fn into_raw(self, $context: &mut Context) -> Result<Raw> {
                let $this = self;
                $raw
            }
        }
    )*};
}

containers! {
    [T: IntoJs] Vec<T>: |items, context| context.array_of(items.into_iter());
    [T: IntoJs, const N: usize] [T; N]: |items, context| context.array_of(items.into_iter());
    [T: IntoJs + Clone] &[T]: |items, context| context.array_of(items.iter().cloned());
    [K: IntoJs, V: IntoJs, S] HashMap<K, V, S>: |map, context| context.object_of(map.into_iter());
    [K: IntoJs, V: IntoJs] BTreeMap<K, V>: |map, context| context.object_of(map.into_iter());
}

impl<T: FromJs> FromJs for Vec<T> {
    from_js_by_raw!("an array");

    fn from_raw(list: Raw, context: &mut Context) -> Result<Self> {
        (0..context.length_of(list)?).map(|index| T::from_raw(context.element_of(list, index)?, context)).collect()
    }
}

impl<T: FromJs, S: BuildHasher + Default> FromJs for HashMap<String, T, S> {
    from_js_by_raw!("an object");

    fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
        context.entries_of(value)
    }
}

impl<T: FromJs> FromJs for BTreeMap<String, T> {
    from_js_by_raw!("an object");

    fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
        context.entries_of(value)
    }
}

macro_rules! tuples {
    (() $(($($name:ident $kind:ident)*))*) => {$(
        impl<$($kind: IntoJs),*> IntoJs for ($($kind,)*) {
            into_js_by_raw!();

            fn into_raw(self, context: &mut Context) -> Result<Raw> {
                crate::Arguments::pass(self, context, |context, items| Ok(Array::from_slice(context.vm(), items).into()))
            }
        }

        impl<$($kind: FromJs),*> FromJs for ($($kind,)*) {
            from_js_by_raw!("an array");

            fn from_raw(list: Raw, context: &mut Context) -> Result<Self> {
                let (wanted, found) = ([$(stringify!($name)),*].len(), context.length_of(list)?);
                if found != wanted {
                    return Err(Error::Conversion(format!("expected an array of {wanted} items, found one of {found}")));
                }
                let mut indices = 0..wanted;
                Ok(($($kind::from_raw(context.element_of(list, indices.next().unwrap_or(0))?, context)?,)*))
            }
        }
    )*};
}

super::for_each_arity!(tuples);
