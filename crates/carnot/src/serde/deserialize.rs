//! From values to Rust data.

use carnot_vm::{Enumerate, Gc, KeyedCollection, Kind, List, Object, Units, Unpacked};
use serde::de::value::{F64Deserializer, I64Deserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::{Converter, Failure};
use crate::entry::Raw;
use crate::{Bytes, FromJs};

type Result<T> = std::result::Result<T, Failure>;

pub(super) struct Deserializer<'c, 'a, 'b> {
    pub converter: &'c mut Converter<'a, 'b>,
    pub value: Raw,
}

/// A value that needs no engine.
struct Constant(Raw);

pub(super) fn constant<T: DeserializeOwned>(value: Raw) -> Result<T> {
    T::deserialize(Constant(value))
}

impl<'de> de::Deserializer<'de> for Constant {
    type Error = Failure;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match (self.0.as_number(), self.0.as_boolean()) {
            // -0 stays a float.
            (Some(number), _)
                if (number as i64 as f64).to_bits() == number.to_bits() && number.abs() < i64::MAX as f64 =>
            {
                I64Deserializer::new(number as i64).deserialize_any(visitor)
            }
            (Some(number), _) => F64Deserializer::new(number).deserialize_any(visitor),
            (_, Some(truth)) => visitor.visit_bool(truth),
            (None, None) => visitor.visit_unit(),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }
}

impl Deserializer<'_, '_, '_> {
    fn object<'de, V: Visitor<'de>>(self, object: Object, visitor: V) -> Result<V::Value> {
        let Deserializer { converter, value } = self;
        let is_list = converter.run(|vm| vm.poll_interrupt().and_then(|()| value.is_array(vm)))?
            || object.kind().is_typed_array();
        if is_list || object.kind() == Kind::Set {
            let list = if is_list { value } else { converter.run(|vm| spread(vm, value))? };
            let indices = 0..converter.context.length_of(list)?;
            let mut elements = Elements { converter, list, indices };
            let result = visitor.visit_seq(&mut elements)?;
            return if elements.indices.is_empty() {
                Ok(result)
            } else {
                Err(de::Error::invalid_length(elements.indices.end, &"fewer items"))
            };
        }
        if object.is_callable() || carnot_builtins::is_promise(value) {
            return Err(de::Error::custom("a function or a promise is no data"));
        }
        let entries = converter.run(|vm| entries_of(vm, object))?;
        converter.context.charge_copy(entries.len() * size_of::<Raw>())?;
        visitor.visit_map(Entries { converter, entries, next: 0 })
    }

    fn text<'de, V: Visitor<'de>>(self, string: carnot_vm::JsString, visitor: V) -> Result<V::Value> {
        self.converter.context.charge_copy(string.len())?;
        match string.units(self.converter.context.vm()) {
            Units::Latin1(bytes) if bytes.is_ascii() => {
                visitor.visit_str(std::str::from_utf8(bytes).unwrap_or_default())
            }
            _ => visitor.visit_string(string.to_rust_string(self.converter.context.vm())),
        }
    }
}

fn spread(vm: &mut carnot_vm::Vm, iterable: Raw) -> carnot_vm::JsResult<Raw> {
    let array = carnot_vm::Array::new(vm);
    carnot_vm::operations::append_spread(vm, array, iterable).map(|()| array.into())
}

/// Each key, followed by its value.
fn entries_of(vm: &mut carnot_vm::Vm, object: Object) -> carnot_vm::JsResult<Gc<List>> {
    let entries = List::with_capacity(vm, 15);
    if let Some(map) = object.downcast::<KeyedCollection>() {
        map.cursor().flat_map(<[Raw; 2]>::from).for_each(|item| entries.push(vm, item));
        return Ok(entries);
    }
    object.for_each_enumerable(vm, Enumerate::Strings, |vm, key, value| {
        if !value.is_undefined() {
            [key.to_value(vm), value].into_iter().for_each(|item| entries.push(vm, item));
        }
        Ok(())
    })?;
    Ok(entries)
}

impl<'de> de::Deserializer<'de> for Deserializer<'_, '_, '_> {
    type Error = Failure;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.as_cell().is_none() {
            return Constant(self.value).deserialize_any(visitor);
        }
        match self.value.unpack() {
            Unpacked::Object(object) => self.object(object, visitor),
            Unpacked::String(string) => self.text(string, visitor),
            _ => match i128::from_raw(self.value, self.converter.context)? {
                integer if let Ok(signed) = i64::try_from(integer) => visitor.visit_i64(signed),
                integer if let Ok(unsigned) = u64::try_from(integer) => visitor.visit_u64(unsigned),
                integer => visitor.visit_i128(integer),
            },
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match Bytes::from_raw(self.value, self.converter.context) {
            Ok(Bytes(bytes)) => visitor.visit_byte_buf(bytes),
            Err(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let Some(object) = self.value.as_object() else {
            return visitor.visit_enum(String::from_raw(self.value, self.converter.context)?.into_deserializer());
        };
        let entries = self.converter.run(|vm| vm.poll_interrupt().and_then(|()| entries_of(vm, object)))?;
        if entries.len() != 2 {
            return Err(de::Error::custom("expected an object with one property, named for the variant"));
        }
        visitor.visit_enum(de::value::MapAccessDeserializer::new(Entries {
            converter: self.converter,
            entries,
            next: 0,
        }))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string unit unit_struct seq tuple tuple_struct map
        struct identifier
    }
}

struct Elements<'c, 'a, 'b> {
    converter: &'c mut Converter<'a, 'b>,
    list: Raw,
    indices: std::ops::Range<usize>,
}

impl<'de> de::SeqAccess<'de> for Elements<'_, '_, '_> {
    type Error = Failure;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(index) = self.indices.next() else { return Ok(None) };
        let value = self.converter.context.element_of(self.list, index)?;
        seed.deserialize(Deserializer { converter: self.converter, value })
            .map(Some)
            .map_err(|failure| failure.within(format_args!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.indices.len())
    }
}

struct Entries<'c, 'a, 'b> {
    converter: &'c mut Converter<'a, 'b>,
    entries: Gc<List>,
    next: usize,
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_, '_> {
    type Error = Failure;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let Some(&value) = self.entries.as_slice().get(self.next) else { return Ok(None) };
        self.next += 2;
        seed.deserialize(Key(Deserializer { converter: self.converter, value })).map(Some)
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let [key, value] = [2, 1].map(|back| self.entries.get(self.next - back));
        seed.deserialize(Deserializer { converter: self.converter, value }).map_err(|failure| {
            failure.within(format_args!(".{}", String::from_raw(key, self.converter.context).unwrap_or_default()))
        })
    }
}

/// The name of a property, which is also accepted as the integer that it spells.
struct Key<'c, 'a, 'b>(Deserializer<'c, 'a, 'b>);

macro_rules! integer_keys {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.integer(visitor)
        }
    )*};
}

impl Key<'_, '_, '_> {
    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = String::from_raw(self.0.value, self.0.converter.context).unwrap_or_default();
        match (text.parse(), text.parse()) {
            (Ok(signed), _) => visitor.visit_i64(signed),
            (_, Ok(unsigned)) => visitor.visit_u64(unsigned),
            _ => de::Deserializer::deserialize_any(self.0, visitor),
        }
    }
}

impl<'de> de::Deserializer<'de> for Key<'_, '_, '_> {
    type Error = Failure;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.0.deserialize_enum(name, variants, visitor)
    }

    integer_keys!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);

    forward_to_deserialize_any! {
        bool i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
