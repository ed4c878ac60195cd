//! Temporal objects: one layout for all eight classes, around an immutable value of the library.

use carnot_vm::{Boxed, Field, Gc};

use crate::classes::*;
use crate::prelude::*;

carnot_vm::instance! {
    struct TemporalObject { value: Gc<Boxed<TemporalValue>> }
}

/// A type of the library that scripts see as a class.
pub(crate) trait Class: Clone {
    const NAME: &'static str;
    fn prototype() -> &'static Blueprint;
    fn wrap(self) -> TemporalValue;
    fn select(value: TemporalValue) -> Option<Self>;
}

macro_rules! classes {
    ($($name:ident in $module:ident,)*) => {
        /// The internal slots of a Temporal object.
        #[derive(Clone, Debug)]
        pub enum TemporalValue {
            $($name($name),)*
        }

        $(impl Class for $name {
            const NAME: &'static str = concat!("Temporal.", stringify!($name));

            fn prototype() -> &'static Blueprint {
                &$module::PROTOTYPE
            }

            fn wrap(self) -> TemporalValue {
                TemporalValue::$name(self)
            }

            fn select(value: TemporalValue) -> Option<Self> {
                if let TemporalValue::$name(value) = value { Some(value) } else { None }
            }
        })*
    };
}

classes! {
    Duration in duration,
    Instant in instant,
    PlainDate in plain_date,
    PlainDateTime in plain_date_time,
    PlainMonthDay in plain_month_day,
    PlainTime in plain_time,
    PlainYearMonth in plain_year_month,
    ZonedDateTime in zoned_date_time,
}

impl TemporalValue {
    /// The `[[Calendar]]` slot, for the classes that have one.
    pub fn calendar(&self) -> Option<&Calendar> {
        match self {
            Self::Duration(_) | Self::Instant(_) | Self::PlainTime(_) => None,
            Self::PlainDate(value) => Some(value.calendar()),
            Self::PlainDateTime(value) => Some(value.calendar()),
            Self::PlainMonthDay(value) => Some(value.calendar()),
            Self::PlainYearMonth(value) => Some(value.calendar()),
            Self::ZonedDateTime(value) => Some(value.calendar()),
        }
    }
}

/// A copy of the internal slots, if the value is a Temporal object.
pub fn inner(value: Value) -> Option<TemporalValue> {
    Some(TemporalValue::clone(&value.downcast::<TemporalObject>()?.value.get()))
}

pub(crate) fn downcast<T: Class>(value: Value) -> Option<T> {
    inner(value).and_then(T::select)
}

/// `this`, which must be of the class that the running method belongs to.
pub(crate) fn receiver<T: Class>(vm: &mut Vm, this: Value, args: Args) -> JsResult<T> {
    downcast(this).ok_or_else(|| toolkit::incompatible_receiver(vm, this, args, T::NAME))
}

pub(crate) fn create(vm: &mut Vm, prototype: Object, value: TemporalValue) -> Value {
    let value = Boxed::new(vm, value, 0);
    vm.new_instance(Some(prototype), |base| TemporalObject { base, value: Field::new(value) }).into()
}
