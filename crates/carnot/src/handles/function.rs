//! Calling JavaScript.

use super::object_type;
use crate::{Arguments, FromJs, IntoJs, Object, Result};

/// Anything that can be called. It also has the methods of [`Object`].
///
/// ```
/// let engine = carnot::Engine::new();
/// let greet: carnot::Function = engine.eval("(name, times) => `Hello, ${name}` + '!'.repeat(times)")?;
/// assert_eq!(greet.call::<String>(("Ada", 2))?, "Hello, Ada!!");
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function(Object);

object_type!(Function, "a function", |value| value.is_callable());

impl Function {
    #[inline]
    pub fn call<T: FromJs>(&self, arguments: impl Arguments) -> Result<T> {
        self.call_on((), arguments)
    }

    #[inline]
    pub fn call_on<T: FromJs>(&self, this: impl IntoJs, arguments: impl Arguments) -> Result<T> {
        self.0.0.enter(|context, function| {
            let this = this.into_raw(context)?;
            let result =
                arguments.pass(context, |context, values| context.run(|vm| vm.call(function, this, values)))?;
            T::from_raw(result, context)
        })
    }

    /// `new function(…arguments)`
    pub fn construct<T: FromJs>(&self, arguments: impl Arguments) -> Result<T> {
        self.0.0.enter(|context, function| {
            let result =
                arguments.pass(context, |context, values| context.run(|vm| vm.construct(function, values, None)))?;
            T::from_raw(result.into(), context)
        })
    }
}
