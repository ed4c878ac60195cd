//! How values appear in error messages. Describing runs no script and cannot throw.

use std::fmt::Write;

use crate::*;

/// A longer string is cut short.
const LONGEST_DETAIL: usize = 1000;

pub trait Detail {
    fn describe(&self, vm: &mut Vm, text: &mut StringBuilder);
}

/// The details of one message.
pub trait Details {
    fn with_each<R>(self, action: impl FnOnce(&[&dyn Detail]) -> R) -> R;
}

impl<T: Detail> Details for T {
    fn with_each<R>(self, action: impl FnOnce(&[&dyn Detail]) -> R) -> R {
        action(&[&self])
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Detail),*> Details for ($($type,)*) {
            fn with_each<R>(self, action: impl FnOnce(&[&dyn Detail]) -> R) -> R {
                action(&[$(&self.$index),*])
            }
        }
    )*};
}

tuples!(() (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

macro_rules! displayed {
    ($($type:ty),*) => {$(
        impl Detail for $type {
            fn describe(&self, _: &mut Vm, text: &mut StringBuilder) {
                let _ = write!(text, "{self}");
            }
        }
    )*};
}

displayed!(&str, String, char, i32, u32, i64, u64, usize);

impl Detail for f64 {
    fn describe(&self, _: &mut Vm, text: &mut StringBuilder) {
        text.push_str(ryu_js::Buffer::new().format(*self));
    }
}

impl Detail for PropertyKey {
    fn describe(&self, vm: &mut Vm, text: &mut StringBuilder) {
        self.to_value(vm).describe(vm, text);
    }
}

impl<T> Detail for Gc<T> {
    fn describe(&self, vm: &mut Vm, text: &mut StringBuilder) {
        Value::from(*self).describe(vm, text);
    }
}

impl Detail for Value {
    fn describe(&self, vm: &mut Vm, text: &mut StringBuilder) {
        match self.unpack() {
            Unpacked::Object(object) => describe_object(vm, object, text),
            Unpacked::Symbol(symbol) => {
                let (open, close) = if symbol.is_private() { ("", "") } else { ("Symbol(", ")") };
                text.push_str(open);
                symbol.description().into_iter().for_each(|description| description.describe(vm, text));
                text.push_str(close);
            }
            _ => {
                let units = self.to_string(vm).map_or(Units::Latin1(&[]), |string| string.units(vm));
                text.push_units(units.slice(0..units.len().min(LONGEST_DETAIL)));
                text.push_str(if units.len() > LONGEST_DETAIL { "..." } else { "" });
            }
        }
    }
}

/// A value whose strings appear in quotation marks.
pub struct Quoted(pub Value);

impl Detail for Quoted {
    fn describe(&self, vm: &mut Vm, text: &mut StringBuilder) {
        let quote = if self.0.is_string() { "\"" } else { "" };
        text.push_str(quote);
        self.0.describe(vm, text);
        text.push_str(quote);
    }
}

fn describe_object(vm: &mut Vm, object: Object, text: &mut StringBuilder) {
    if let Some(source) = object.downcast::<Closure>().and_then(|closure| closure.source_text(vm)) {
        return source.describe(vm, text);
    }
    if object.is_callable() {
        text.push_str("function ");
        object
            .data_property(vm, vm.key(Name::Name))
            .filter(|name| name.is_string())
            .into_iter()
            .for_each(|name| name.describe(vm, text));
        return text.push_str("() { [native code] }");
    }
    match object.constructor_name(vm).filter(|_| object.kind() != Kind::Array) {
        Some(name) => {
            text.push_str("#<");
            name.describe(vm, text);
            text.push_str(">");
        }
        None => text.push_str(if object.kind() == Kind::Array { "[object Array]" } else { "[object Object]" }),
    }
}

impl Object {
    /// The value of an own or inherited data property, found without running any script.
    pub fn data_property(self, vm: &mut Vm, key: PropertyKey) -> Option<Value> {
        let mut object = self;
        loop {
            match object.ordinary_get_own_property(vm, key) {
                Some(property) => return (!property.attributes.is_accessor()).then_some(property.value),
                None => object = object.prototype(vm)?,
            }
        }
    }

    /// `constructor.name`, found without running any script.
    pub fn constructor_name(self, vm: &mut Vm) -> Option<JsString> {
        let constructor = self.data_property(vm, vm.key(Name::Constructor))?.as_object()?;
        constructor.data_property(vm, vm.key(Name::Name))?.as_string().filter(|name| !name.is_empty())
    }
}
