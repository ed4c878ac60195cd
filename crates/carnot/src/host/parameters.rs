//! What the parameters of a host function can be.

use carnot_vm::Args;

use crate::entry::{Context, Raw};
use crate::{Error, FromJs, Realm, Result};

pub struct Call<'a> {
    pub(crate) this: Raw,
    pub(crate) args: Args<'a>,
    /// The first argument that no parameter has taken.
    pub(crate) next: usize,
}

impl Call<'_> {
    #[inline]
    fn take<T: FromJs>(&mut self, context: &mut Context) -> Result<T> {
        self.next += 1;
        T::from_raw(self.args.get(self.next - 1), context).map_err(|error| self.blame_argument(error, context))
    }

    #[cold]
    fn blame_argument(&self, error: Error, context: &mut Context) -> Error {
        let Error::Conversion(problem) = error else { return error };
        let name = self.args.captures()[1].as_string().map(|name| name.to_rust_string(context.vm()));
        Error::Conversion(format!("argument {} of {}: {problem}", self.next, name.unwrap_or_default()))
    }
}

/// A type that is [`FromJs`] takes the next argument, and a missing one is `undefined`. [`This`] takes the
/// receiver, [`Rest`] all remaining arguments, and [`Realm`] is that of the function.
pub trait Parameter: Sized {
    /// What it adds to the function's `length`.
    #[doc(hidden)]
    const LENGTH: usize = 0;

    #[doc(hidden)]
    fn extract(call: &mut Call, context: &mut Context) -> Result<Self>;
}

/// The `this` of a call.
#[derive(Clone, Debug)]
pub struct This<T>(pub T);

/// Any number of arguments, in a parameter list or in a call.
#[derive(Clone, Debug)]
pub struct Rest<T>(pub Vec<T>);

impl<T: FromJs> Parameter for T {
    const LENGTH: usize = 1;

    #[inline]
    fn extract(call: &mut Call, context: &mut Context) -> Result<Self> {
        call.take(context)
    }
}

impl<T: FromJs> Parameter for This<T> {
    fn extract(call: &mut Call, context: &mut Context) -> Result<Self> {
        T::from_raw(call.this, context).map(This)
    }
}

impl<T: FromJs> Parameter for Rest<T> {
    fn extract(call: &mut Call, context: &mut Context) -> Result<Self> {
        (call.next..call.args.len()).map(|_| call.take(context)).collect::<Result<_>>().map(Rest)
    }
}

impl Parameter for Realm {
    fn extract(_: &mut Call, context: &mut Context) -> Result<Self> {
        Ok(context.realm())
    }
}

/// A tuple of parameters.
pub trait Parameters: Sized {
    const LENGTH: usize;

    fn extract(call: &mut Call, context: &mut Context) -> Result<Self>;
}

macro_rules! tuples {
    ($(($($name:ident $kind:ident)*))*) => {$(
        impl<$($kind: Parameter),*> Parameters for ($($kind,)*) {
            const LENGTH: usize = 0 $(+ $kind::LENGTH)*;

            #[inline]
            fn extract(_call: &mut Call, _context: &mut Context) -> Result<Self> {
                Ok(($($kind::extract(_call, _context)?,)*))
            }
        }
    )*};
}

crate::convert::for_each_arity!(tuples);
