//! Rust types as classes.

mod members;
mod trace;

use std::any::TypeId;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::Deref;

use carnot_vm::List;
use members::Receiver;
pub use members::{Members, Role};
pub use trace::{Trace, Tracer};

use crate::convert::{from_js_by_raw, into_js_by_raw};
use crate::entry::{Context, Raw};
use crate::host::HostData;
use crate::{FromJs, IntoJs, Object, Result};

/// A type whose `impl` block has `#[carnot::class]`. Its functions become members, named in camel case.
///
/// | In Rust | In JavaScript |
/// | --- | --- |
/// | takes `&self` or `&mut self` | a method |
/// | takes no `self` | a static method |
/// | `#[js(constructor)]`, returns `Self` or a `Result` of it | the constructor |
/// | `#[js(getter)]`, `#[js(setter)]` | an accessor; a setter's name loses its `set_` |
/// | `#[js(method)]`, takes `This<Instance<Self>>` | a method, which may be async |
/// | `#[js(name = "…")]`, `#[js(skip)]` | another name, or nothing |
///
/// `#[carnot::class(name = "…")]` renames the class. `#[carnot::class(trace(a, b))]` lists the fields that hold
/// handles, so that a cycle through them is collected.
///
/// ```
/// use carnot::{Engine, Function};
///
/// #[derive(Default)]
/// struct Counter {
///     count: u32,
///     listeners: Vec<Function>,
/// }
///
/// #[carnot::class(trace(listeners))]
/// impl Counter {
///     #[js(constructor)]
///     fn new() -> Self {
///         Self::default()
///     }
///
///     #[js(getter)]
///     fn count(&self) -> u32 {
///         self.count
///     }
///
///     fn on_change(&mut self, listener: Function) {
///         self.listeners.push(listener);
///     }
///
///     fn add(&mut self, amount: u32) -> carnot::Result<()> {
///         self.count += amount;
///         self.listeners.iter().try_for_each(|listener| listener.call((self.count,)))
///     }
/// }
///
/// let engine = Engine::new();
/// engine.set_global("Counter", engine.class::<Counter>()?)?;
/// let seen: u32 = engine.eval("let seen; const c = new Counter(); c.onChange(n => seen = n); c.add(2); seen + c.count")?;
/// assert_eq!(seen, 4);
/// # Ok::<(), carnot::Error>(())
/// ```
pub trait Class: Send + Sized + 'static {
    const NAME: &'static str;

    #[doc(hidden)]
    const IS_TRACED: bool;

    #[doc(hidden)]
    fn define(members: &mut Members<Self>) -> Result<()>;

    #[doc(hidden)]
    fn trace_fields(&self, tracer: &mut Tracer);
}

/// An object that holds a `T`. It also has the methods of [`Object`].
#[derive(Debug)]
pub struct Instance<T>(Object, PhantomData<fn() -> T>);

impl<T: Class> Instance<T> {
    /// Fails if a `&mut self` method of the object is running.
    pub fn with<R>(&self, action: impl FnOnce(&T) -> R) -> Result<R> {
        self.0.0.enter(|context, object| Ok(action(&*Receiver::of(context, object)?.read()?)))
    }

    /// Fails if any method of the object is running.
    pub fn with_mut<R>(&self, action: impl FnOnce(&mut T) -> R) -> Result<R> {
        self.0.0.enter(|context, object| Ok(action(&mut *Receiver::of(context, object)?.write()?)))
    }
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Self {
        Instance(self.0.clone(), PhantomData)
    }
}

impl<T> Deref for Instance<T> {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl<T: Class> FromJs for Instance<T> {
    from_js_by_raw!(&format!("an instance of {}", T::NAME));

    fn from_raw(value: Raw, context: &mut Context) -> Result<Self> {
        Receiver::<T>::of(context, value)?;
        Ok(Instance(Object::from_raw(value, context)?, PhantomData))
    }
}

impl<T> IntoJs for Instance<T> {
    into_js_by_raw!();

    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        self.0.into_raw(context)
    }
}

impl<T> IntoJs for &Instance<T> {
    into_js_by_raw!();

    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        (&self.0).into_raw(context)
    }
}

pub(crate) fn instantiate<T: Class>(context: &mut Context, prototype: carnot_vm::Object, value: T) -> Raw {
    // The handles of an object that is being changed stay roots.
    let trace: fn(&RefCell<T>, &mut Tracer) =
        |cell, tracer| cell.try_borrow().into_iter().for_each(|value| value.trace_fields(tracer));
    HostData::create(context, Some(prototype), RefCell::new(value), T::IS_TRACED.then_some(trace))
}

pub(crate) struct Definition {
    pub constructor: carnot_vm::Object,
    pub prototype: carnot_vm::Object,
}

/// The classes that an engine has met. Each realm keeps two slots for each, in this order.
#[derive(Default)]
struct Classes(Vec<TypeId>);

/// The class in the current realm, made on first use.
pub(crate) fn definition<T: Class>(context: &mut Context) -> Result<Definition> {
    let vm = context.vm();
    let Classes(classes) = vm.extension();
    let first = 2 * classes.iter().position(|&class| class == TypeId::of::<T>()).unwrap_or_else(|| {
        classes.push(TypeId::of::<T>());
        classes.len() - 1
    });
    let slots = vm.realm().host_slots.get().unwrap_or_else(|| List::new(vm));
    vm.realm().host_slots.set_if_changed(vm, Some(slots));
    (slots.len()..first + 2).for_each(|_| slots.push(vm, Raw::UNDEFINED));
    if let Some((constructor, prototype)) = slots.get(first).as_object().zip(slots.get(first + 1).as_object()) {
        return Ok(Definition { constructor, prototype });
    }
    let definition = Members::<T>::build(context)?;
    slots.set(context.vm(), first, definition.constructor.into());
    slots.set(context.vm(), first + 1, definition.prototype.into());
    Ok(definition)
}
