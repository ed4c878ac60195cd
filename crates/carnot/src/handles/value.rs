//! Any value, and the primitives that lie in the heap.

use carnot_vm::Unpacked;

use super::handle_type;
use crate::convert::into_js_by_raw;
use crate::entry::{Context, Handle, Raw};
use crate::{FromJs, Function, InspectOptions, IntoJs, Object, Result, Trace, Tracer};

/// Any JavaScript value.
///
/// ```
/// use carnot::{Engine, Value};
///
/// let engine = Engine::new();
/// let value: Value = engine.eval("({ primes: new Set([2, 3]) })")?;
/// assert_eq!(value.inspect(Default::default(), None)?, "{ primes: Set(2) { 2, 3 } }");
/// assert!(matches!(engine.eval("6 * 7")?, Value::Number(42.0)));
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(JsString),
    Symbol(Symbol),
    BigInt(BigInt),
    Object(Object),
}

/// A string that stays in the engine. Convert to `String` to read it.
#[derive(Clone, Debug)]
pub struct JsString(Handle);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(Handle);

#[derive(Clone, Debug)]
pub struct BigInt(Handle);

handle_type!(JsString, "a string", |value| value.is_string(), |handle| JsString(handle), |this| this.0);
handle_type!(
    Symbol,
    "a symbol",
    |value| value.downcast::<carnot_vm::Symbol>().is_some(),
    |handle| Symbol(handle),
    |this| this.0
);
handle_type!(
    BigInt,
    "a BigInt",
    |value| value.downcast::<carnot_vm::BigInt>().is_some(),
    |handle| BigInt(handle),
    |this| this.0
);

impl BigInt {
    pub(crate) fn to_i128(&self) -> Option<i128> {
        let convert = |value: Raw| i128::try_from(value.downcast::<carnot_vm::BigInt>()?.to_ibig()).ok();
        self.0.enter(|_, value| Ok(convert(value))).ok()?
    }
}

impl Value {
    /// Converts as [`FromJs`] does.
    pub fn to<T: FromJs>(&self) -> Result<T> {
        T::from_js(self.clone())
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Value::Object(object) = self { Some(object) } else { None }
    }

    /// As `typeof`, but `"null"` for `null` and `"object"` for functions.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Undefined => "undefined",
            Value::Null => "null",
            Value::Boolean(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Symbol(_) => "symbol",
            Value::BigInt(_) => "bigint",
            Value::Object(_) => "object",
        }
    }

    /// The value as Node's `util.inspect` shows it. For an object with its own way of being shown, `custom` is
    /// called with the object, its method and the depth that is left, and gives what to show.
    pub fn inspect(&self, options: InspectOptions, custom: Option<&Function>) -> Result<String> {
        self.with_raw(
            |context, value| context.inspect(value, options, custom),
            |value| carnot_builtins::inspect_constant(value, options),
        )
    }

    pub(crate) fn handle(&self) -> Option<&Handle> {
        match self {
            Value::Undefined | Value::Null | Value::Boolean(_) | Value::Number(_) => None,
            Value::String(JsString(handle)) | Value::Symbol(Symbol(handle)) | Value::BigInt(BigInt(handle)) => {
                Some(handle)
            }
            Value::Object(object) => Some(&object.0),
        }
    }

    /// For a value without a handle.
    fn constant(&self) -> Raw {
        match *self {
            Value::Null => Raw::NULL,
            Value::Boolean(truth) => truth.into(),
            Value::Number(number) => number.into(),
            _ => Raw::UNDEFINED,
        }
    }

    /// Runs `in_engine` on a value that belongs to one, and `alone` on any other.
    pub(crate) fn with_raw<T>(
        &self,
        in_engine: impl FnOnce(&mut Context, Raw) -> Result<T>,
        alone: impl FnOnce(Raw) -> T,
    ) -> Result<T> {
        self.handle().map_or_else(|| Ok(alone(self.constant())), |handle| handle.enter(in_engine))
    }
}

/// ToString of a value that needs no engine.
pub(crate) fn constant_text(value: Raw) -> String {
    carnot_builtins::inspect_constant(
        if value.as_number() == Some(0.0) { Raw::int(0) } else { value },
        InspectOptions::default(),
    )
}

impl Context<'_> {
    fn inspect(&mut self, value: Raw, options: InspectOptions, custom: Option<&Function>) -> Result<String> {
        let custom = custom.map(|function| function.into_raw(self)).transpose()?.map(|function| {
            move |vm: &mut carnot_vm::Vm, object: carnot_vm::Object, method: Raw, depth: Option<f64>| {
                vm.call(function, Raw::UNDEFINED, &[object.into(), method, depth.map_or(Raw::NULL, Raw::from)])
            }
        });
        self.run(|vm| carnot_builtins::inspect(vm, value, options, custom.as_ref().map(|custom| custom as _)))
    }
}

impl FromJs for Value {
    fn from_js(value: Value) -> Result<Value> {
        Ok(value)
    }

    #[inline]
    fn from_raw(value: Raw, context: &mut Context) -> Result<Value> {
        Ok(match value.unpack() {
            Unpacked::Undefined => Value::Undefined,
            Unpacked::Null => Value::Null,
            Unpacked::Boolean(truth) => Value::Boolean(truth),
            Unpacked::Number(number) => Value::Number(number),
            Unpacked::String(_) => Value::String(JsString(Handle::new(context, value))),
            Unpacked::Symbol(_) => Value::Symbol(Symbol(Handle::new(context, value))),
            Unpacked::BigInt(_) => Value::BigInt(BigInt(Handle::new(context, value))),
            Unpacked::Object(_) => Value::Object(Object(Handle::new(context, value))),
        })
    }
}

impl IntoJs for &Value {
    into_js_by_raw!();

    #[inline]
    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        self.handle().map_or(Ok(self.constant()), |handle| handle.raw(context))
    }
}

impl IntoJs for Value {
    into_js_by_raw!();

    #[inline]
    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        (&self).into_raw(context)
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Value::Object(object)
    }
}

impl Trace for Value {
    fn trace(&self, tracer: &mut Tracer) {
        self.handle().into_iter().for_each(|handle| tracer.visit_handle(handle));
    }
}
