//! The constructor and the prototype of each kind of typed array.

use super::create::construct;
use super::text;
use crate::prelude::*;

macro_rules! kinds {
    ($($module:ident: $type:ident, $constructor:ident, $prototype:ident $(, $statics:tt, $methods:tt)?;)*) => {
        $(pub(crate) mod $module {
            kinds!(@tables $type, $constructor, $prototype $(, $statics, $methods)?);
        })*

        /// The constructor and the prototype.
        pub(super) const fn intrinsics_of(element_type: ElementType) -> (Intrinsic, Intrinsic) {
            match element_type {
                $(ElementType::$type => (Intrinsic::$constructor, Intrinsic::$prototype)),*
            }
        }
    };
    (@tables $type:ident, $constructor:ident, $prototype:ident $(, [$($static:expr,)*], [$($method:expr,)*])?) => {
        use super::*;

        const TYPE: ElementType = ElementType::$type;
        const SIZE: Builtin = number("BYTES_PER_ELEMENT", TYPE.size() as f64);

        pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
            Native::constructor(TYPE.name(), 3, |vm, _, args| construct(vm, args, TYPE).map(Value::from)),
            &[prototype(Intrinsic::$prototype), SIZE, $($($static),*)?],
        )
        .inheriting(Some(Intrinsic::TypedArray));

        pub(crate) static PROTOTYPE: Blueprint =
            Blueprint::object(&[intrinsic("constructor", Intrinsic::$constructor), SIZE, $($($method),*)?])
                .inheriting(Some(Intrinsic::TypedArrayPrototype));
    };
}

kinds! {
    int8: Int8, Int8Array, Int8ArrayPrototype;
    uint8: Uint8, Uint8Array, Uint8ArrayPrototype, [
        method("fromBase64", 1, text::from_base64),
        method("fromHex", 1, text::from_hex),
    ], [
        method("setFromBase64", 1, text::set_from_base64),
        method("setFromHex", 1, text::set_from_hex),
        method("toBase64", 0, text::to_base64),
        method("toHex", 0, text::to_hex),
    ];
    uint8_clamped: Uint8Clamped, Uint8ClampedArray, Uint8ClampedArrayPrototype;
    int16: Int16, Int16Array, Int16ArrayPrototype;
    uint16: Uint16, Uint16Array, Uint16ArrayPrototype;
    int32: Int32, Int32Array, Int32ArrayPrototype;
    uint32: Uint32, Uint32Array, Uint32ArrayPrototype;
    float16: Float16, Float16Array, Float16ArrayPrototype;
    float32: Float32, Float32Array, Float32ArrayPrototype;
    float64: Float64, Float64Array, Float64ArrayPrototype;
    big_int64: BigInt64, BigInt64Array, BigInt64ArrayPrototype;
    big_uint64: BigUint64, BigUint64Array, BigUint64ArrayPrototype;
}
