//! Closures as functions.

mod data;
mod parameters;

use carnot_vm::{Args, JsResult, Native, NativeFunction, PropertyKey, Vm};
pub(crate) use data::{Borrowed, HostData};
pub(crate) use parameters::{Call, Parameters};
pub use parameters::{Parameter, Rest, This};

use crate::entry::{Context, Raw};
use crate::{IntoJs, Resolver, Result};

/// What can be the value of a property: anything that is [`IntoJs`], or a closure. `Kind` is inferred.
///
/// A closure is `Fn + Send + 'static`, has up to eight [`Parameter`]s, and returns something that is `IntoJs`. If
/// that is an `Err`, the function throws. If it returns a future, the function returns a promise.
///
/// ```
/// use carnot::{Engine, Function, Promise, Rest};
///
/// let engine = Engine::new();
/// engine.set_global("sum", |Rest(terms): Rest<f64>| terms.iter().sum::<f64>())?;
/// engine.set_global("twice", |step: Function| step.call::<f64>((step.call::<f64>((1,))?,)))?;
/// engine.set_global("fetch", |key: String| async move { key.len() })?;
/// let total: Promise = engine.eval("fetch('four').then(length => sum(length, twice(x => x * 3)))")?;
/// assert_eq!(total.wait::<f64>()?, 13.0);
/// # Ok::<(), carnot::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot become a JavaScript value or function",
    note = "a closure must be `Fn + Send + 'static`, with owned parameters whose types are written out"
)]
pub trait Bindable<Kind> {
    #[doc(hidden)]
    fn bind(self, name: PropertyKey, context: &mut Context) -> Result<Raw>;
}

pub struct AsValue;
pub struct AsFunction<P>(P);
pub struct AsAsyncFunction<P>(P);

impl<T: IntoJs> Bindable<AsValue> for T {
    fn bind(self, _: PropertyKey, context: &mut Context) -> Result<Raw> {
        self.into_raw(context)
    }
}

macro_rules! closures {
    ($(($($name:ident $kind:ident)*))*) => {$(
        impl<F, R: IntoJs, $($kind: Parameter),*> Bindable<AsFunction<($($kind,)*)>> for F
        where
            F: Fn($($kind),*) -> R + Send + 'static,
        {
            fn bind(self, name: PropertyKey, context: &mut Context) -> Result<Raw> {
                Ok(create_function(context, name, <($($kind,)*) as Parameters>::LENGTH, move |call, context| {
                    let ($($name,)*) = Parameters::extract(call, context)?;
                    self($($name),*).into_raw(context)
                }))
            }
        }

        impl<F, R, $($kind: Parameter),*> Bindable<AsAsyncFunction<($($kind,)*)>> for F
        where
            F: Fn($($kind),*) -> R + Send + 'static,
            R: Future<Output: IntoJs> + Send + 'static,
        {
            fn bind(self, name: PropertyKey, context: &mut Context) -> Result<Raw> {
                Ok(create_function(context, name, <($($kind,)*) as Parameters>::LENGTH, move |call, context| {
                    let future = Parameters::extract(call, context).map(|($($name,)*)| self($($name),*));
                    promise_of(context, future)
                }))
            }
        }
    )*};
}

crate::convert::for_each_arity!(closures);

/// As with an async function, arguments that do not convert reject the promise.
pub(crate) fn promise_of(
    context: &mut Context,
    future: Result<impl Future<Output: IntoJs> + Send + 'static>,
) -> Result<Raw> {
    let (promise, resolver) = Resolver::new(context);
    match future {
        // If a limit stops the jobs that follow, those who wait on the realm are told.
        Ok(future) => context.shared.tasks.spawn(Box::pin(async move { _ = resolver.resolve(future.await) })),
        Err(error) => resolver.reject(error)?,
    }
    Ok(promise)
}

type Callback = Box<dyn Fn(&mut Call, &mut Context) -> Result<Raw> + Send>;

const MOST_PARAMETERS: usize = 8;

/// One description for each `length`, without and then with [[Construct]].
static NATIVES: [[Native; MOST_PARAMETERS + 1]; 2] = {
    let mut natives = [[Native::new(Native::CAPTURED_NAME, 0, call_closure); MOST_PARAMETERS + 1]; 2];
    let mut length = 0;
    while length <= MOST_PARAMETERS {
        natives[0][length].length = length as u8;
        natives[1][length] = Native::constructor(Native::CAPTURED_NAME, length as u8, call_closure);
        length += 1;
    }
    natives
};

pub(crate) fn create_function(
    context: &mut Context,
    name: PropertyKey,
    length: usize,
    body: impl Fn(&mut Call, &mut Context) -> Result<Raw> + Send + 'static,
) -> Raw {
    create(context, name, &NATIVES[0][length], Box::new(body))
}

pub(crate) fn create_constructor(context: &mut Context, name: PropertyKey, length: usize, body: Callback) -> Raw {
    create(context, name, &NATIVES[1][length], body)
}

fn create(context: &mut Context, name: PropertyKey, native: &'static Native, body: Callback) -> Raw {
    let (data, vm) = (HostData::create(context, None, body, None), context.vm());
    let name = name.as_string().unwrap_or(vm.empty_string());
    NativeFunction::new(vm, native, [data, name.into()]).into()
}

fn call_closure(vm: &mut Vm, this: Raw, args: Args) -> JsResult<Raw> {
    let data = HostData::get::<Callback>(args.captures()[0]).expect("the function was made with a closure");
    Context::call_host(&data.hosted().shared, vm, |context| data.value()(&mut Call { this, args, next: 0 }, context))
}
