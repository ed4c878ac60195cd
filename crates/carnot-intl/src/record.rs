//! Builds the plain objects and arrays that `Intl` returns.

use crate::prelude::*;

/// Rust data as a property's value, or `None` to leave the property out.
pub trait Property {
    fn into_value(self, vm: &mut Vm) -> Option<Value>;
}

macro_rules! properties {
    ($($type:ty: |$this:ident, $vm:pat_param| $value:expr;)*) => {$(
        impl Property for $type {
            fn into_value(self, $vm: &mut Vm) -> Option<Value> {
                let $this = self;
                Some($value.into())
            }
        }
    )*};
}

properties! {
    Value: |value, _| value;
    bool: |flag, _| flag;
    i16: |number, _| i32::from(number);
    &str: |text, vm| vm.string(text);
    &String: |text, vm| vm.string(text);
    String: |text, vm| vm.string(&text);
}

impl<T: Choice> Property for T {
    fn into_value(self, vm: &mut Vm) -> Option<Value> {
        self.name().into_value(vm)
    }
}

impl<T: Property> Property for Option<T> {
    fn into_value(self, vm: &mut Vm) -> Option<Value> {
        self?.into_value(vm)
    }
}

pub struct Record<'vm> {
    pub vm: &'vm mut Vm,
    object: Object,
}

impl<'vm> Record<'vm> {
    pub fn new(vm: &'vm mut Vm) -> Self {
        Record { object: vm.new_object(), vm }
    }

    pub fn put(&mut self, key: &str, value: impl Property) -> &mut Self {
        if let Some(value) = value.into_value(self.vm) {
            self.object.put(self.vm, key, value, Attributes::DEFAULT);
        }
        self
    }

    pub fn finish(&self) -> Value {
        self.object.into()
    }
}

pub fn array_of(vm: &mut Vm, items: impl IntoIterator<Item: Property>) -> JsResult<Value> {
    let array = Array::new(vm);
    for item in items {
        let value = item.into_value(vm).unwrap_or(Value::UNDEFINED);
        array.push(vm, value)?;
    }
    Ok(array.into())
}
