//! Building the constructor and the prototype of a class, for the code that `#[carnot::class]` writes.

use std::cell::{Ref, RefCell, RefMut};

use carnot_vm::{Attributes, Name, PropertyDescriptor, PropertyKey, WellKnown};

use super::{Class, Definition, definition, instantiate};
use crate::entry::{Context, Raw};
use crate::host::{self, Borrowed, Call, HostData, Parameters};
use crate::{Bindable, Error, Exception, IntoJs, Result};

type Construct<T> = Box<dyn Fn(&mut Call, &mut Context) -> Result<T> + Send>;

pub struct Members<'a, 'b, T> {
    context: &'a mut Context<'b>,
    prototype: carnot_vm::Object,
    /// Holds the static members until there is a constructor.
    statics: carnot_vm::Object,
    constructor: Option<(usize, Construct<T>)>,
}

#[derive(Clone, Copy)]
pub enum Role {
    Method,
    Getter,
    Setter,
}

/// The data of `this`.
pub struct Receiver<T>(Borrowed<RefCell<T>>);

impl<T: Class> Receiver<T> {
    #[inline]
    pub(super) fn of(context: &mut Context, value: Raw) -> Result<Self> {
        HostData::get(value)
            .map(Receiver)
            .ok_or_else(|| context.mismatch(&format!("an instance of {}", T::NAME), value))
    }

    #[inline]
    pub fn read(&self) -> Result<Ref<'_, T>> {
        self.0.value().try_borrow().map_err(|_| Self::in_use())
    }

    #[inline]
    pub fn write(&self) -> Result<RefMut<'_, T>> {
        self.0.value().try_borrow_mut().map_err(|_| Self::in_use())
    }

    fn in_use() -> Error {
        Exception::new("TypeError", format!("this {} is in use by one of its own methods", T::NAME)).into()
    }
}

/// Converts a result while it may still borrow from the receiver.
pub struct Reply<'a, 'b>(&'a mut Context<'b>);

pub struct Sent(Raw);

impl Reply<'_, '_> {
    #[inline]
    pub fn send(self, result: impl IntoJs) -> Result<Sent> {
        result.into_raw(self.0).map(Sent)
    }
}

/// What a constructor may return.
pub trait Constructed<T> {
    fn into_result(self) -> Result<T>;
}

impl<T: Class> Constructed<T> for T {
    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T: Class, E: Into<Box<dyn std::error::Error + Send + Sync>>> Constructed<T> for Result<T, E> {
    fn into_result(self) -> Result<T> {
        self.map_err(Error::host)
    }
}

impl<T: Class> Members<'_, '_, T> {
    pub(super) fn build(context: &mut Context) -> Result<Definition> {
        let (prototype, statics) = (context.vm().new_object(), context.vm().new_object());
        let mut members = Members { context, prototype, statics, constructor: None };
        T::define(&mut members)?;
        let (length, construct) = members.constructor.unzip();
        let name = T::NAME.into_key(context)?;
        let body =
            Box::new(move |call: &mut Call, context: &mut Context| Self::construct(construct.as_ref(), call, context));
        let (constructor, vm) = (host::create_constructor(context, name, length.unwrap_or(0), body), context.vm());
        let constructor = constructor.as_object().expect("a function is an object");
        constructor.put(vm, Name::Prototype, prototype, Attributes::NONE);
        prototype.put(vm, Name::Constructor, constructor, Attributes::HIDDEN);
        prototype.put(vm, WellKnown::ToStringTag, name.raw(), Attributes::CONFIGURABLE);
        context.run(|vm| {
            statics.for_each_enumerable(vm, carnot_vm::Enumerate::Strings, |vm, key, value| {
                constructor.define_property_or_throw(vm, key, &PropertyDescriptor::data(value, Attributes::HIDDEN))
            })
        })?;
        Ok(Definition { constructor, prototype })
    }

    fn construct(construct: Option<&Construct<T>>, call: &mut Call, context: &mut Context) -> Result<Raw> {
        let refuse = |message| Err(Exception::new("TypeError", message).into());
        let Some(target) = call.args.new_target() else {
            return refuse(format!("Class constructor {} cannot be invoked without 'new'", T::NAME));
        };
        let Some(construct) = construct else { return refuse(format!("{} cannot be constructed", T::NAME)) };
        let prototype = context.run(|vm| target.get(vm, Name::Prototype))?.as_object();
        let prototype = prototype.map_or_else(|| definition::<T>(context).map(|class| class.prototype), Ok)?;
        let value = construct(call, context)?;
        Ok(instantiate(context, prototype, value))
    }

    pub fn constructor<P: Parameters, R: Constructed<T>>(&mut self, create: impl Fn(P) -> R + Send + 'static) {
        self.constructor =
            Some((P::LENGTH, Box::new(move |call, context| create(P::extract(call, context)?).into_result())));
    }

    pub fn member<P: Parameters>(
        &mut self,
        role: Role,
        name: &str,
        body: impl Fn(&Receiver<T>, P, Reply) -> Result<Sent> + Send + 'static,
    ) -> Result<()> {
        let key = name.into_key(self.context)?;
        let function = host::create_function(self.context, key, P::LENGTH, move |call, context| {
            let (receiver, parameters) = (Receiver::of(context, call.this)?, P::extract(call, context)?);
            body(&receiver, parameters, Reply(context)).map(|sent| sent.0)
        });
        self.add(role, key, function)
    }

    pub fn prototype_function<Kind>(&mut self, name: &str, function: impl Bindable<Kind>) -> Result<()> {
        let key = name.into_key(self.context)?;
        let function = function.bind(key, self.context)?;
        self.add(Role::Method, key, function)
    }

    pub fn static_function<Kind>(&mut self, name: &str, function: impl Bindable<Kind>) -> Result<()> {
        let key = name.into_key(self.context)?;
        let function = function.bind(key, self.context)?;
        self.context.run(|vm| self.statics.create_data_property_or_throw(vm, key, function))
    }

    fn add(&mut self, role: Role, key: PropertyKey, function: Raw) -> Result<()> {
        let accessor = PropertyDescriptor { configurable: Some(true), ..PropertyDescriptor::default() };
        let descriptor = match role {
            Role::Method => PropertyDescriptor::data(function, Attributes::HIDDEN),
            Role::Getter => PropertyDescriptor { get: Some(function), ..accessor },
            Role::Setter => PropertyDescriptor { set: Some(function), ..accessor },
        };
        self.context.run(|vm| self.prototype.define_property_or_throw(vm, key, &descriptor))
    }
}
