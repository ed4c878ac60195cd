//! Type conversion: <https://tc39.es/ecma262/#sec-type-conversion>

use carnot_bytecode::Test;

use super::{number_to_int32, number_to_string, string_to_number};
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Value {
    /// 2^53 − 1
    pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

    #[inline(always)]
    pub fn to_boolean(self) -> bool {
        match self.as_cell() {
            Some(cell) => match cell.downcast::<StringCell>() {
                Some(string) => !string.is_empty(),
                None => cell.downcast::<BigInt>().is_none_or(|bigint| !bigint.is_zero()),
            },
            None => self.as_number().map_or(self == Value::TRUE, |number| number.abs() > 0.0),
        }
    }

    #[inline]
    pub fn to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Value> {
        self.as_object().map_or(Ok(self), |object| object.to_primitive(vm, hint))
    }

    #[inline(always)]
    pub fn to_number(self, vm: &mut Vm) -> JsResult<f64> {
        self.as_number().map_or_else(|| self.convert_to_number(vm), Ok)
    }

    fn convert_to_number(self, vm: &mut Vm) -> JsResult<f64> {
        match self.unpack() {
            Unpacked::Undefined => Ok(f64::NAN),
            Unpacked::Null => Ok(0.0),
            Unpacked::Boolean(boolean) => Ok(u8::from(boolean).into()),
            Unpacked::Number(number) => Ok(number),
            Unpacked::String(string) => Ok(string_to_number(string.units(vm))),
            Unpacked::Symbol(_) => Err(vm.raise(message::SYMBOL_TO_NUMBER, ())),
            Unpacked::BigInt(_) => Err(vm.raise(message::BIGINT_TO_NUMBER, ())),
            Unpacked::Object(object) => object.to_primitive(vm, Hint::Number)?.to_number(vm),
        }
    }

    /// A number or a BigInt.
    #[inline]
    pub fn to_numeric(self, vm: &mut Vm) -> JsResult<Value> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        if primitive.is_number() || primitive.downcast::<BigInt>().is_some() {
            Ok(primitive)
        } else {
            Ok(primitive.to_number(vm)?.into())
        }
    }

    #[inline]
    pub fn to_int32(self, vm: &mut Vm) -> JsResult<i32> {
        self.as_int().map_or_else(|| self.to_number(vm).map(number_to_int32), Ok)
    }

    #[inline]
    pub fn to_uint32(self, vm: &mut Vm) -> JsResult<u32> {
        Ok(self.to_int32(vm)? as u32)
    }

    /// ToIntegerOrInfinity
    #[inline]
    pub fn to_integer(self, vm: &mut Vm) -> JsResult<f64> {
        if let Some(integer) = self.as_int() {
            return Ok(integer.into());
        }
        let number = self.to_number(vm)?;
        Ok(if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    /// ToIntegerOrInfinity, saturated to 64 bits.
    #[inline]
    pub fn to_i64(self, vm: &mut Vm) -> JsResult<i64> {
        self.as_int().map_or_else(|| Ok(self.to_number(vm)? as i64), |integer| Ok(integer.into()))
    }

    #[inline]
    pub fn to_length(self, vm: &mut Vm) -> JsResult<u64> {
        Ok(self.to_i64(vm)?.clamp(0, Self::MAX_SAFE_INTEGER as i64) as u64)
    }

    /// ToIndex, which throws `error` with this value as its detail if it is out of range.
    #[inline]
    pub fn to_index(self, vm: &mut Vm, error: Message) -> JsResult<u64> {
        let index = u64::try_from(self.to_i64(vm)?).ok();
        index.filter(|&index| index <= Self::MAX_SAFE_INTEGER).ok_or_else(|| vm.raise(error, self))
    }

    /// An index that counts from the end if it is negative, clamped to `0..=len`.
    #[inline]
    pub fn to_relative_index(self, vm: &mut Vm, len: u64) -> JsResult<u64> {
        let index = self.to_i64(vm)?;
        Ok(if index < 0 { len.saturating_sub(index.unsigned_abs()) } else { len.min(index as u64) })
    }

    /// As `to_relative_index`, but `undefined` stands for `len`.
    #[inline]
    pub fn to_relative_end(self, vm: &mut Vm, len: u64) -> JsResult<u64> {
        self.defined().map_or(Ok(len), |end| end.to_relative_index(vm, len))
    }

    pub fn to_bigint(self, vm: &mut Vm) -> JsResult<Gc<BigInt>> {
        let primitive = self.to_primitive(vm, Hint::Number)?;
        match primitive.unpack() {
            Unpacked::BigInt(bigint) => Ok(bigint),
            Unpacked::Boolean(boolean) => Ok(BigInt::from_i128(vm, boolean.into())),
            Unpacked::String(string) => {
                let units = string.units(vm);
                let integer = BigInt::parse(vm, units)?.ok_or_else(|| vm.raise(message::BIGINT_SYNTAX, string))?;
                BigInt::new(vm, &integer)
            }
            _ => Err(vm.raise(message::TO_BIGINT, primitive)),
        }
    }

    #[inline(always)]
    pub fn to_string(self, vm: &mut Vm) -> JsResult<JsString> {
        self.as_string().map_or_else(|| self.convert_to_string(vm), Ok)
    }

    fn convert_to_string(self, vm: &mut Vm) -> JsResult<JsString> {
        match self.unpack() {
            Unpacked::Undefined => Ok(vm.name(Name::Undefined)),
            Unpacked::Null => Ok(vm.name(Name::Null)),
            Unpacked::Boolean(boolean) => Ok(vm.name(if boolean { Name::True } else { Name::False })),
            Unpacked::Number(number) => Ok(number_to_string(vm, number)),
            Unpacked::String(string) => Ok(string),
            Unpacked::Symbol(_) => Err(vm.raise(message::SYMBOL_TO_STRING, ())),
            Unpacked::BigInt(bigint) => Ok(vm.string(&bigint.to_radix_string(10))),
            Unpacked::Object(object) => object.to_primitive(vm, Hint::String)?.to_string(vm),
        }
    }

    #[inline]
    pub fn to_property_key(self, vm: &mut Vm) -> JsResult<PropertyKey> {
        PropertyKey::try_from_value(self).map_or_else(|| self.convert_to_key(vm), Ok)
    }

    fn convert_to_key(self, vm: &mut Vm) -> JsResult<PropertyKey> {
        match self.unpack() {
            Unpacked::Number(number) if f64::from(number as u32) == number => Ok((number as u32).into_key(vm)),
            Unpacked::Object(object) => object.to_primitive(vm, Hint::String)?.to_property_key(vm),
            _ => Ok(self.to_string(vm)?.into_key(vm)),
        }
    }

    #[inline(always)]
    pub fn to_object(self, vm: &mut Vm) -> JsResult<Object> {
        self.as_object().map_or_else(|| self.wrap(vm), Ok)
    }

    fn wrap(self, vm: &mut Vm) -> JsResult<Object> {
        let prototype = vm.primitive_prototype(self).ok_or_else(|| vm.raise(message::NULLISH_TO_OBJECT, ()))?;
        Ok(Wrapper::new(vm, prototype, self).object())
    }

    /// `typeof`
    #[inline]
    pub fn type_of(self) -> Name {
        match self.unpack() {
            Unpacked::Undefined => Name::Undefined,
            Unpacked::Boolean(_) => Name::Boolean,
            Unpacked::Number(_) => Name::Number,
            Unpacked::String(_) => Name::String,
            Unpacked::Symbol(_) => Name::Symbol,
            Unpacked::BigInt(_) => Name::BigInt,
            Unpacked::Object(object) if object.is_callable() => Name::Function,
            Unpacked::Null | Unpacked::Object(_) => Name::Object,
        }
    }

    #[inline(always)]
    pub fn passes(self, test: Test) -> bool {
        match test {
            Test::Undefined => self.is_undefined(),
            Test::Null => self.is_null(),
            Test::Nullish => self.is_nullish(),
            Test::Empty => self.is_empty(),
            Test::Object => self.is_object(),
            Test::TypeOfObject => self.is_null() || (self.is_object() && !self.is_callable()),
            Test::TypeOfFunction => self.is_callable(),
            Test::TypeOfString => self.is_string(),
            Test::TypeOfNumber => self.is_number(),
            Test::TypeOfBoolean => self.as_boolean().is_some(),
            Test::TypeOfSymbol => self.downcast::<Symbol>().is_some(),
            Test::TypeOfBigInt => self.downcast::<BigInt>().is_some(),
        }
    }
}

impl Object {
    fn to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Value> {
        let Some(method) = Value::from(self).get_method(vm, WellKnown::ToPrimitive)? else {
            return self.ordinary_to_primitive(vm, hint);
        };
        let hint = vm.name([Name::Default, Name::Number, Name::String][hint as usize]);
        let result = vm.call(method, self, &[hint.into()])?;
        if result.is_object() { Err(vm.raise(message::OBJECT_TO_PRIMITIVE, ())) } else { Ok(result) }
    }

    /// <https://tc39.es/ecma262/#sec-ordinarytoprimitive>
    pub fn ordinary_to_primitive(self, vm: &mut Vm, hint: Hint) -> JsResult<Value> {
        for name in if hint == Hint::String { [Name::ToString, Name::ValueOf] } else { [Name::ValueOf, Name::ToString] }
        {
            let method = self.get(vm, name)?;
            if method.is_callable()
                && let result = vm.call(method, self, &[])?
                && !result.is_object()
            {
                return Ok(result);
            }
        }
        Err(vm.raise(message::OBJECT_TO_PRIMITIVE, ()))
    }
}

impl Vm {
    /// `None` for `undefined`, `null` and objects.
    pub fn primitive_prototype(&mut self, value: Value) -> Option<Object> {
        Some(self.intrinsic(match value.unpack() {
            Unpacked::Boolean(_) => Intrinsic::BooleanPrototype,
            Unpacked::Number(_) => Intrinsic::NumberPrototype,
            Unpacked::String(_) => Intrinsic::StringPrototype,
            Unpacked::Symbol(_) => Intrinsic::SymbolPrototype,
            Unpacked::BigInt(_) => Intrinsic::BigIntPrototype,
            Unpacked::Undefined | Unpacked::Null | Unpacked::Object(_) => return None,
        }))
    }
}
