//! Objects and arrays.

use carnot_vm::{Attributes, JsResult, Kind, PropertyDescriptor, PropertyKey, Vm};

use super::{handle_type, object_type};
use crate::entry::{Context, Handle, Raw};
use crate::{Arguments, Bindable, FromJs, IntoJs, Realm, Result};

/// Any object. Handles are equal if they refer to the same one. A key is a string, an index or a symbol.
///
/// ```
/// let engine = carnot::Engine::new();
/// let point: carnot::Object = engine.eval("({ x: 3, length() { return Math.hypot(this.x, this.y) } })")?;
/// point.set("y", 4)?;
/// assert_eq!(point.call_method::<f64>("length", ())?, 5.0);
/// assert_eq!(point.keys()?, ["x", "length", "y"]);
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object(pub(crate) Handle);

/// An array, which also has the methods of [`Object`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array(Object);

handle_type!(Object, "an object", |value| value.is_object(), |handle| Object(handle), |this| this.0);
object_type!(Array, "an array", |value| value.downcast::<carnot_vm::Array>().is_some());

impl Object {
    #[inline]
    pub(crate) fn enter<T>(&self, action: impl FnOnce(&mut Context, carnot_vm::Object) -> Result<T>) -> Result<T> {
        self.0.enter(|context, value| action(context, value.as_object().expect("the handle was made of an object")))
    }

    fn at_key<T>(
        &self,
        key: impl IntoJs,
        action: impl FnOnce(&mut Vm, carnot_vm::Object, PropertyKey) -> JsResult<T>,
    ) -> Result<T> {
        self.enter(|context, object| key.into_key(context).and_then(|key| context.run(|vm| action(vm, object, key))))
    }

    /// The realm that this handle was made in, which is also that of the values that its methods make.
    pub fn realm(&self) -> Result<Realm> {
        self.0.enter(|context, _| Ok(context.realm()))
    }

    pub fn get<T: FromJs>(&self, key: impl IntoJs) -> Result<T> {
        self.enter(|context, object| {
            let key = key.into_key(context)?;
            T::from_raw(context.run(|vm| object.get(vm, key))?, context)
        })
    }

    /// Assigns, as strict code does: a value, or a function made of a closure.
    pub fn set<Kind>(&self, key: impl IntoJs, value: impl Bindable<Kind>) -> Result<()> {
        self.enter(|context, object| {
            let key = key.into_key(context)?;
            let value = value.bind(key, context)?;
            context.run(|vm| object.set(vm, key, value))
        })
    }

    /// Adds a property that is not enumerable, as those of built-in objects are, and runs no setter.
    pub fn define<Kind>(&self, key: impl IntoJs, value: impl Bindable<Kind>) -> Result<()> {
        self.enter(|context, object| {
            let key = key.into_key(context)?;
            let descriptor = PropertyDescriptor::data(value.bind(key, context)?, Attributes::HIDDEN);
            context.run(|vm| object.define_property_or_throw(vm, key, &descriptor))
        })
    }

    /// As [`Object::define`], with a value that is made when it is first read.
    pub fn define_lazy<T: IntoJs>(&self, key: impl IntoJs, create: impl Fn(Realm) -> T + Send + 'static) -> Result<()> {
        self.enter(|context, object| {
            let key = key.into_key(context)?;
            let create = create.bind(key, context)?;
            context.run(|vm| carnot_builtins::define_lazy(vm, object, key, create))
        })
    }

    pub fn has(&self, key: impl IntoJs) -> Result<bool> {
        self.at_key(key, |vm, object, key| object.has_property(vm, key))
    }

    pub fn delete(&self, key: impl IntoJs) -> Result<()> {
        self.at_key(key, |vm, object, key| object.delete_property_or_throw(vm, key))
    }

    /// `Object.keys(object)`
    pub fn keys(&self) -> Result<Vec<String>> {
        let keys = |vm: &mut Vm, object: carnot_vm::Object| {
            object
                .enumerable_keys(vm)?
                .iter()
                .map(|key| Ok(key.to_value(vm).to_string(vm)?.to_rust_string(vm)))
                .collect()
        };
        self.enter(|context, object| context.run(|vm| keys(vm, object)))
    }

    pub fn call_method<T: FromJs>(&self, key: impl IntoJs, arguments: impl Arguments) -> Result<T> {
        self.enter(|context, object| {
            let key = key.into_key(context)?;
            let result = arguments
                .pass(context, |context, values| context.run(|vm| Raw::from(object).invoke(vm, key, values)))?;
            T::from_raw(result, context)
        })
    }

    /// What the object was made as, whatever its prototype now says: `"Object"`, `"Array"`, `"Function"`, `"Error"`,
    /// `"Date"`, `"RegExp"`, `"Map"`, `"Promise"`, `"Proxy"`, `"Uint8Array"` and so on.
    pub fn kind(&self) -> Result<String> {
        self.enter(|_, object| {
            Ok(match (object.kind(), object.erase().class()) {
                (_, Some(class)) => class.name.to_owned(),
                (Kind::CallableProxy, _) => "Proxy".to_owned(),
                (Kind::MappedArguments, _) => "Arguments".to_owned(),
                (Kind::StringWrapper, _) => "Wrapper".to_owned(),
                (kind, _) if kind.is_callable() => "Function".to_owned(),
                (kind, _) => format!("{kind:?}"),
            })
        })
    }
}

impl Array {
    pub fn len(&self) -> Result<usize> {
        self.get("length")
    }

    pub fn is_empty(&self) -> Result<bool> {
        self.len().map(|len| len == 0)
    }

    pub fn push(&self, value: impl IntoJs) -> Result<()> {
        self.0.0.enter(|_, _| self.set(self.len()?, value))
    }
}
