//! From Rust data to values.

use carnot_vm::{Array, Gc, Object, PropertyKey};
use serde::Serialize;
use serde::ser::{self, Serializer};

use super::{Converter, Failure};
use crate::entry::Raw;
use crate::{Bytes, IntoJs};

type Result<T = Raw> = std::result::Result<T, Failure>;

/// An array or object that is being filled, and the variant that it is the content of.
pub(super) struct Compound<'c, 'a, 'b, T> {
    converter: &'c mut Converter<'a, 'b>,
    target: Gc<T>,
    variant: Option<&'static str>,
    key: Option<PropertyKey>,
}

type List<'c, 'a, 'b> = Compound<'c, 'a, 'b, Array>;
type Record<'c, 'a, 'b> = Compound<'c, 'a, 'b, carnot_vm::ObjectBase>;

impl<'a, 'b> Converter<'a, 'b> {
    fn list(&mut self, len: usize, variant: Option<&'static str>) -> Result<List<'_, 'a, 'b>> {
        let target = self.run(|vm| {
            vm.poll_interrupt()?;
            vm.ensure_room(len.saturating_mul(size_of::<Raw>())).map(|()| Array::with_capacity(vm, len))
        })?;
        Ok(Compound { converter: self, target, variant, key: None })
    }

    fn record(&mut self, len: usize, variant: Option<&'static str>) -> Result<Record<'_, 'a, 'b>> {
        let target = self.run(|vm| vm.poll_interrupt().map(|()| vm.new_object_with_capacity(len)))?;
        Ok(Compound { converter: self, target, variant, key: None })
    }

    #[inline]
    fn put(&mut self, object: Object, key: PropertyKey, value: Raw) -> Result<()> {
        self.run(|vm| object.create_data_property_or_throw(vm, key, value))
    }

    fn tagged(&mut self, variant: Option<&'static str>, content: Raw) -> Result {
        let Some(variant) = variant else { return Ok(content) };
        let (key, object) = (self.key(variant), self.context.vm().new_object_with_capacity(1));
        self.put(object, key, content).map(|()| object.into())
    }
}

macro_rules! primitives {
    ($($method:ident: $kind:ty),*) => {$(
        #[inline]
        fn $method(self, value: $kind) -> Result {
            Ok(value.into_raw(self.context)?)
        }
    )*};
}

impl<'c, 'a, 'b> Serializer for &'c mut Converter<'a, 'b> {
    type Ok = Raw;
    type Error = Failure;
    type SerializeSeq = List<'c, 'a, 'b>;
    type SerializeTuple = List<'c, 'a, 'b>;
    type SerializeTupleStruct = List<'c, 'a, 'b>;
    type SerializeTupleVariant = List<'c, 'a, 'b>;
    type SerializeMap = Record<'c, 'a, 'b>;
    type SerializeStruct = Record<'c, 'a, 'b>;
    type SerializeStructVariant = Record<'c, 'a, 'b>;

    primitives! {
        serialize_bool: bool, serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_f32: f32, serialize_f64: f64,
        serialize_char: char, serialize_str: &str
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        Ok(Bytes(bytes.to_vec()).into_raw(self.context)?)
    }

    fn serialize_none(self) -> Result {
        Ok(Raw::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(Raw::NULL)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(Raw::NULL)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        self.key(variant).as_string().map_or_else(|| self.serialize_str(variant), |name| Ok(name.into()))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        self.run(|vm| vm.poll_interrupt())?;
        let content = value.serialize(&mut *self)?;
        self.tagged(Some(variant), content)
    }

    fn serialize_seq(self, len: Option<usize>) -> Result<Self::SerializeSeq> {
        self.list(len.unwrap_or(0), None)
    }

    fn serialize_tuple(self, len: usize) -> Result<Self::SerializeSeq> {
        self.list(len, None)
    }

    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<Self::SerializeSeq> {
        self.list(len, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Self::SerializeSeq> {
        self.list(len, Some(variant))
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Self::SerializeMap> {
        self.record(len.unwrap_or(4), None)
    }

    fn serialize_struct(self, _: &'static str, len: usize) -> Result<Self::SerializeMap> {
        self.record(len, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Self::SerializeMap> {
        self.record(len, Some(variant))
    }
}

impl<T> Compound<'_, '_, '_, T> {
    fn finish(self) -> Result {
        self.converter.tagged(self.variant, self.target.into())
    }
}

impl List<'_, '_, '_> {
    #[inline]
    fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let (array, value) = (self.target, value.serialize(&mut *self.converter)?);
        self.converter.run(|vm| array.push(vm, value))
    }
}

impl Record<'_, '_, '_> {
    #[inline]
    fn field(&mut self, name: &'static str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let (value, key) = (value.serialize(&mut *self.converter)?, self.converter.key(name));
        self.converter.put(self.target, key, value)
    }
}

macro_rules! compounds {
    ($($name:ident for $kind:ident: $method:ident($($key:ident)?) => $add:ident;)*) => {$(
        impl ser::$name for $kind<'_, '_, '_> {
            type Ok = Raw;
            type Error = Failure;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<()> {
                self.$add($($key,)? value)
            }

            fn end(self) -> Result {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq for List: serialize_element() => push;
    SerializeTuple for List: serialize_element() => push;
    SerializeTupleStruct for List: serialize_field() => push;
    SerializeTupleVariant for List: serialize_field() => push;
    SerializeStruct for Record: serialize_field(name) => field;
    SerializeStructVariant for Record: serialize_field(name) => field;
}

impl ser::SerializeMap for Record<'_, '_, '_> {
    type Ok = Raw;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let key = key.serialize(&mut *self.converter)?;
        if key.is_object() || key.is_nullish() {
            return Err(ser::Error::custom("the key of a map must be a string, a number or a boolean"));
        }
        self.converter.run(|vm| key.to_property_key(vm)).map(|key| self.key = Some(key))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let key = self.key.take().ok_or_else(|| <Failure as ser::Error>::custom("a value came before its key"))?;
        let value = value.serialize(&mut *self.converter)?;
        self.converter.put(self.target, key, value)
    }

    fn end(self) -> Result {
        self.finish()
    }
}
