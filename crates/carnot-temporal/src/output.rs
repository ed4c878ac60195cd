//! The library's results as JavaScript values.

use std::cmp::Ordering;

use carnot_vm::BigInt;
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{MonthCode, TinyAsciiStr};

use crate::prelude::*;

pub(crate) trait Output {
    fn output(self, vm: &mut Vm) -> JsResult<Value>;
}

impl<T: Class> Output for T {
    fn output(self, vm: &mut Vm) -> JsResult<Value> {
        let prototype = vm.intrinsic(T::prototype());
        Ok(crate::object::create(vm, prototype, self.wrap()))
    }
}

impl<T: Output> Output for TemporalResult<T> {
    fn output(self, vm: &mut Vm) -> JsResult<Value> {
        self.or_throw(vm)?.output(vm)
    }
}

impl<T: Output> Output for Option<T> {
    fn output(self, vm: &mut Vm) -> JsResult<Value> {
        self.map_or(Ok(Value::UNDEFINED), |value| value.output(vm))
    }
}

macro_rules! outputs {
    ($($($type:ty),+ => |$vm:pat_param, $value:ident| $result:expr;)*) => {$($(
        impl Output for $type {
            fn output(self, $vm: &mut Vm) -> JsResult<Value> {
                let $value = self;
                Ok($result.into())
            }
        }
    )+)*};
}

outputs! {
    bool, i8, u8, u16, i32, i64, f64 => |_, value| value;
    i128 => |_, number| number as f64;
    Ordering => |_, order| order as i8;
    EpochNanoseconds => |vm, time| BigInt::from_i128(vm, time.0);
    &str => |vm, text| vm.string(text);
    String, MonthCode, TinyAsciiStr<16> => |vm, text| vm.string(text.as_str());
}
