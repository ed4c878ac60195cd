//! Built-in objects as static tables.
//!
//! An intrinsic is made when it is first asked for. It lists all its keys from the start, but each value
//! is made only when it is first read, which does not count as a write.

use carnot_bytecode::{Constant, Source};

use super::RealmValue;
use crate::*;

/// How to make one intrinsic.
pub struct Blueprint {
    pub prototype: Option<Intrinsic>,
    pub body: Body,
    pub properties: &'static [Builtin],
}

pub enum Body {
    Ordinary,
    Function(Native),
    Array,
    Wrapper(fn(&mut Vm) -> Value),
}

impl Blueprint {
    /// An ordinary object that inherits from `Object.prototype`.
    pub const fn object(properties: &'static [Builtin]) -> Self {
        Blueprint { prototype: Some(Intrinsic::ObjectPrototype), body: Body::Ordinary, properties }
    }

    pub const fn function(native: Native, properties: &'static [Builtin]) -> Self {
        Blueprint { prototype: Some(Intrinsic::FunctionPrototype), body: Body::Function(native), properties }
    }

    pub const fn inheriting(self, prototype: Option<Intrinsic>) -> Self {
        Blueprint { prototype, ..self }
    }

    pub const fn with_body(self, body: Body) -> Self {
        Blueprint { body, ..self }
    }

    pub(super) fn lists(&self, key: BuiltinKey) -> bool {
        self.properties.iter().any(|builtin| builtin.key == key)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuiltinKey {
    Name(&'static str),
    Symbol(WellKnown),
}

impl IntoKey for BuiltinKey {
    fn into_key(self, vm: &mut Vm) -> PropertyKey {
        match self {
            BuiltinKey::Name(name) => name.into_key(vm),
            BuiltinKey::Symbol(symbol) => symbol.into_key(vm),
        }
    }
}

/// One property of a built-in object.
#[derive(Clone, Copy)]
pub struct Builtin {
    key: BuiltinKey,
    value: BuiltinValue,
    attributes: Attributes,
}

#[derive(Clone, Copy)]
enum BuiltinValue {
    Method(Native),
    Getter {
        getter: Native,
        setter: Option<&'static Native>,
    },
    SelfHosted(&'static str),
    Intrinsic(Intrinsic),
    Extra(&'static Blueprint),
    /// The first value of another property of the same object.
    Alias(&'static str),
    Number(f64),
    Text(&'static str),
    Symbol(WellKnown),
    Computed(fn(&mut Vm) -> Value),
}

const fn row(name: &'static str, value: BuiltinValue, attributes: Attributes) -> Builtin {
    Builtin { key: BuiltinKey::Name(name), value, attributes }
}

/// The rows of a table of properties. Methods and intrinsics are writable and configurable by default.
pub mod rows {
    use super::*;

    pub const fn method(name: &'static str, length: u8, function: NativeFn) -> Builtin {
        row(name, BuiltinValue::Method(Native::new(name, length, function)), Attributes::HIDDEN)
    }

    /// `name` starts with `get `; the rest is the key.
    pub const fn getter(name: &'static str, function: NativeFn) -> Builtin {
        let value = BuiltinValue::Getter { getter: Native::new(name, 0, function), setter: None };
        row(name.split_at(4).1, value, Attributes::CONFIGURABLE.with(Attributes::ACCESSOR, true))
    }

    /// A method in strict JavaScript, such as `map(callback) { … }`. Its only globals are those of `Intrinsic::Private`.
    pub const fn self_hosted(name: &'static str, source: &'static str) -> Builtin {
        row(name, BuiltinValue::SelfHosted(source), Attributes::HIDDEN)
    }

    pub const fn intrinsic(name: &'static str, intrinsic: Intrinsic) -> Builtin {
        row(name, BuiltinValue::Intrinsic(intrinsic), Attributes::HIDDEN)
    }

    /// The `prototype` of a constructor.
    pub const fn prototype(prototype: Intrinsic) -> Builtin {
        intrinsic("prototype", prototype).attributes(Attributes::NONE)
    }

    /// As [`intrinsic`], for an intrinsic of an extension.
    pub const fn extra(name: &'static str, blueprint: &'static Blueprint) -> Builtin {
        row(name, BuiltinValue::Extra(blueprint), Attributes::HIDDEN)
    }

    pub const fn extra_prototype(prototype: &'static Blueprint) -> Builtin {
        extra("prototype", prototype).attributes(Attributes::NONE)
    }

    /// The same value as the property `original`.
    pub const fn alias(name: &'static str, original: &'static str) -> Builtin {
        row(name, BuiltinValue::Alias(original), Attributes::HIDDEN)
    }

    /// Has no attributes.
    pub const fn number(name: &'static str, value: f64) -> Builtin {
        row(name, BuiltinValue::Number(value), Attributes::NONE)
    }

    pub const fn text(name: &'static str, value: &'static str) -> Builtin {
        row(name, BuiltinValue::Text(value), Attributes::HIDDEN)
    }

    pub const fn to_string_tag(tag: &'static str) -> Builtin {
        text("", tag).key(WellKnown::ToStringTag).attributes(Attributes::CONFIGURABLE)
    }

    /// A property of `Symbol`.
    pub const fn well_known(symbol: WellKnown) -> Builtin {
        row(symbol.text().split_at("Symbol.".len()).1, BuiltinValue::Symbol(symbol), Attributes::NONE)
    }

    /// With `Attributes::ACCESSOR`, `create` gives an [`Accessor`].
    pub const fn computed(name: &'static str, create: fn(&mut Vm) -> Value) -> Builtin {
        row(name, BuiltinValue::Computed(create), Attributes::HIDDEN)
    }
}

impl Builtin {
    /// Uses a symbol as the key; the row's name, such as `[Symbol.iterator]`, still names the function.
    pub const fn key(self, symbol: WellKnown) -> Self {
        Builtin { key: BuiltinKey::Symbol(symbol), ..self }
    }

    pub const fn attributes(self, attributes: Attributes) -> Self {
        Builtin { attributes, ..self }
    }

    pub const fn setter(mut self, native: &'static Native) -> Self {
        let BuiltinValue::Getter { setter, .. } = &mut self.value else { panic!("only a getter takes a setter") };
        *setter = Some(native);
        self
    }

    pub const fn leaf(mut self, leaf: Leaf) -> Self {
        self.native().leaf = Some(leaf);
        self
    }

    pub const fn step(mut self, step: StepFn) -> Self {
        self.native().step = Some(step);
        self
    }

    const fn native(&mut self) -> &mut Native {
        match &mut self.value {
            BuiltinValue::Method(native) | BuiltinValue::Getter { getter: native, .. } => native,
            _ => panic!("the row has no native function"),
        }
    }

    fn create(&'static self, vm: &mut Vm, holder: Object) -> Value {
        let function = |vm: &mut Vm, native| NativeFunction::new(vm, native, [Value::UNDEFINED; 2]).into();
        match &self.value {
            BuiltinValue::Method(native) => function(vm, native),
            BuiltinValue::Getter { getter, setter } => {
                let (getter, setter) =
                    (function(vm, getter), setter.map_or(Value::UNDEFINED, |setter| function(vm, setter)));
                Accessor::new(vm, getter, setter).into()
            }
            BuiltinValue::SelfHosted(source) => vm.create_self_hosted(source).into(),
            BuiltinValue::Intrinsic(intrinsic) => vm.intrinsic(*intrinsic).into(),
            BuiltinValue::Extra(blueprint) => vm.intrinsic(*blueprint).into(),
            BuiltinValue::Alias(original) => {
                let key = original.into_key(vm);
                holder.find_named(vm, key).expect("an alias follows its original").value
            }
            BuiltinValue::Number(number) => (*number).into(),
            BuiltinValue::Text(text) => vm.string(text).into(),
            BuiltinValue::Symbol(symbol) => vm.symbol(*symbol).into(),
            BuiltinValue::Computed(create) => create(vm),
        }
    }
}

impl Vm {
    #[cold]
    pub(super) fn create_intrinsic(&mut self, intrinsic: Intrinsic) -> Object {
        let blueprint = (self.library.blueprint)(intrinsic);
        let object = self.create_body(blueprint);
        let realm = self.realm();
        realm.intrinsics[intrinsic as usize].set(self, Some(object));
        if matches!(intrinsic, Intrinsic::ObjectPrototype | Intrinsic::ArrayPrototype | Intrinsic::StringPrototype) {
            object.set_flag(ObjectBase::BEHIND_ARRAYS);
        }
        if !blueprint.properties.is_empty() {
            object.start_watching(self, blueprint.properties.len());
            let rows = self.extended_rows(intrinsic, blueprint);
            self.install_builtins(object, rows);
        }
        if intrinsic == Intrinsic::ThrowTypeError {
            object.restrict(self, IntegrityLevel::Frozen);
        }
        object
    }

    fn extended_rows(&self, intrinsic: Intrinsic, blueprint: &'static Blueprint) -> Vec<&'static Builtin> {
        let mut rows: Vec<_> = blueprint.properties.iter().collect();
        let amendments = self.options.extensions.iter().copied().flatten().filter(|(amended, _)| *amended == intrinsic);
        for row in amendments.flat_map(|&(_, rows)| rows) {
            match rows.iter_mut().find(|standard| standard.key == row.key) {
                Some(standard) => *standard = row,
                None => rows.push(row),
            }
        }
        rows
    }

    pub(super) fn create_body(&mut self, blueprint: &'static Blueprint) -> Object {
        let prototype = blueprint.prototype.map(|prototype| self.intrinsic(prototype));
        match &blueprint.body {
            Body::Ordinary => {
                let shape = self.root_shape(prototype, Layout::plain(0));
                self.new_object_with_shape(shape)
            }
            Body::Function(native) => {
                let shape = self.function_shape::<NativeFunction>(Kind::NativeFunction, prototype);
                NativeFunction::with_shape(self, shape, native, [Value::UNDEFINED; 2]).object()
            }
            Body::Array => {
                let shape = self.root_shape(prototype, Array::LAYOUT);
                let array = Array::create(self, ObjectBase::new(shape), 0);
                array.widen(Array::IRREGULAR);
                array.object()
            }
            Body::Wrapper(value) => {
                let value = value(self);
                Wrapper::new(self, prototype.expect("a wrapper has a prototype"), value).object()
            }
        }
    }

    /// Adds properties that the object lacks. Their values will belong to the current realm.
    pub fn install_builtins(&mut self, object: Object, properties: impl IntoIterator<Item = &'static Builtin>) {
        object.watch(self);
        object.set_builtin_realm(self);
        for builtin in properties {
            let key = builtin.key.into_key(self);
            // An address is exact as a number, and the collector ignores numbers.
            let address = Value::double(std::ptr::from_ref(builtin).expose_provenance() as f64);
            object.add_entry(
                self,
                key,
                Property::new(address, builtin.attributes | Attributes::LAZY | Attributes::ORIGINAL),
            );
            if matches!(builtin.value, BuiltinValue::Alias(_)) {
                // Later the original might have been replaced.
                object.materialize(self, key);
            }
        }
    }

    /// A function from the source of one method, which sees only the library's private globals.
    pub fn create_self_hosted(&mut self, method: &str) -> Gc<Closure> {
        let source = Source::new(String::new(), format!("'use strict';({{{method}}})").into_bytes());
        // The source is ours, short and flat, so it fits the reserve that the stack limit leaves.
        let options = carnot_bytecode::Options { stack_limit: Default::default(), ..self.compile_options() };
        let script = carnot_bytecode::compile_script(&source, &options).expect("self-hosted code is valid");
        let constants = script.compile(&options).expect("self-hosted code is valid").constants.iter();
        let mut functions =
            constants.filter_map(|constant| if let Constant::Function(info) = constant { Some(info) } else { None });
        let unit = self.realm_value(RealmValue::BuiltinUnit, |vm| CodeUnit::builtin(vm).into());
        self.instantiate(
            unit.downcast().expect("a unit was stored"),
            functions.next().expect("a method").clone(),
            Value::UNDEFINED,
        )
    }
}

impl Object {
    /// Makes the value of a lazy property, stores it and returns it.
    #[cold]
    pub(crate) fn materialize(self, vm: &mut Vm, key: PropertyKey) -> Value {
        let entry = || self.table().and_then(|table| table.find_identical(key.raw())).expect("the property exists");
        let address = entry().value.get().as_number().expect("a lazy property holds an address");
        // SAFETY: `install_builtins` stored the address of a static row.
        let builtin: &'static Builtin = unsafe { &*std::ptr::with_exposed_provenance(address as usize) };
        let value = vm.in_realm(self.builtin_realm(), |vm| builtin.create(vm, self));
        entry().set_attributes(entry().attributes().with(Attributes::LAZY, false));
        entry().value.set(vm, value);
        value
    }

    fn set_builtin_realm(self, vm: &mut Vm) {
        let realm = vm.realm();
        self.table().expect("a watched object is a dictionary").realm.set(vm, Some(realm));
    }

    fn builtin_realm(self) -> Gc<Realm> {
        self.table().and_then(|table| table.realm.get()).expect("an object with lazy properties knows its realm")
    }
}
