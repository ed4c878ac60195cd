//! Promises: waiting for one, and settling one.

use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{self, Poll, Wake};
use std::time::Instant;

use carnot_builtins as builtins;

use super::object_type;
use crate::entry::{Context, Handle, Raw};
use crate::tasks::{WaiterId, block_on};
use crate::{Bindable, Error, FromJs, IntoJs, Object, Result, Value};

/// A promise, which any executor can await. Meanwhile that also runs the futures of the engine's async functions.
///
/// ```
/// # tokio::runtime::Runtime::new().unwrap().block_on(async {
/// let engine = carnot::Engine::new();
/// engine.set_global("sleep", |millis: u64| tokio::time::sleep(std::time::Duration::from_millis(millis)))?;
/// let later: carnot::Promise = engine.eval("sleep(1).then(() => 'awake')")?;
/// assert_eq!(later.settled::<String>().await?, "awake");
/// # Ok::<(), carnot::Error>(())
/// # }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Promise(Object);

object_type!(Promise, "a promise", |value| builtins::is_promise(value));

impl Promise {
    /// The result or the rejection, or `None` while it is pending.
    pub fn result<T: FromJs>(&self) -> Result<Option<T>> {
        self.0.0.enter(|context, promise| match builtins::promise_outcome(promise) {
            None => Ok(None),
            Some(Ok(value)) => T::from_raw(value, context).map(Some),
            Some(Err(reason)) => Err(context.error_of(reason)),
        })
    }

    /// A future of the result. It waits for as long as it takes, since any other task may settle the promise.
    pub fn settled<T: FromJs>(&self) -> Settling<T> {
        Settling { promise: self.clone(), waiter: None, result: PhantomData }
    }

    /// Blocks until the promise settles. Fails with [`Error::Stalled`] once no async function is left running.
    /// All that runs meanwhile shares one time limit.
    pub fn wait<T: FromJs>(&self) -> Result<T> {
        let (shared, mut settling) = (self.0.0.shared(), self.settled());
        let mut time_left = shared.settings.time_limit;
        block_on(|task| {
            let (start, progress) = (time_left.map(|_| Instant::now()), Pin::new(&mut settling).poll(task));
            time_left = time_left.zip(start).map(|(left, start)| left.saturating_sub(start.elapsed()));
            match progress {
                Poll::Pending if time_left.is_some_and(|left| left.is_zero()) => Poll::Ready(Err(Error::TimeLimit)),
                Poll::Pending if shared.tasks.is_empty() => {
                    Poll::Ready(self.result().and_then(|result| result.ok_or(Error::Stalled)))
                }
                progress => progress,
            }
        })
    }

    /// Has the engine's waiters woken when the promise settles, and becomes one of them.
    fn start_waiting(&self) -> Result<WaiterId> {
        self.0.0.enter(|context, promise| {
            let waiters = context.shared.tasks.waiters.clone();
            let name = "".into_key(context)?;
            let wake = (move || waiters.wake_by_ref()).bind(name, context)?;
            builtins::when_settled(context.vm(), promise, wake);
            Ok(context.shared.tasks.waiters.add(context.vm().realm().address()))
        })
    }
}

impl IntoFuture for Promise {
    type Output = Result<Value>;
    type IntoFuture = Settling<Value>;

    fn into_future(self) -> Settling<Value> {
        self.settled()
    }
}

/// The future from [`Promise::settled`].
#[must_use = "a future does nothing unless it is awaited"]
pub struct Settling<T> {
    promise: Promise,
    waiter: Option<WaiterId>,
    result: PhantomData<fn() -> T>,
}

impl<T: FromJs> Settling<T> {
    fn advance(&mut self, waker: &task::Waker) -> Result<Option<T>> {
        let shared = self.promise.0.0.shared();
        if let Some(result) = self.promise.result()? {
            return Ok(Some(result));
        }
        if shared.is_entered() {
            return Err(Error::Busy);
        }
        let waiter = *self.waiter.insert(self.waiter.map_or_else(|| self.promise.start_waiting(), Ok)?);
        shared.tasks.waiters.listen(waiter, waker);
        shared.tasks.drive();
        shared.tasks.waiters.check(waiter)?;
        self.promise.result()
    }
}

impl<T: FromJs> Future for Settling<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context) -> Poll<Result<T>> {
        let progress = self.advance(task.waker());
        if matches!(progress, Err(Error::EngineDropped)) {
            self.promise.0.0.shared().tasks.cancel();
        }
        progress.transpose().map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T> Drop for Settling<T> {
    fn drop(&mut self) {
        self.waiter.into_iter().for_each(|waiter| self.promise.0.0.shared().tasks.waiters.remove(waiter));
    }
}

/// Settles a promise from [`Realm::promise`](crate::Realm::promise).
///
/// ```
/// let engine = carnot::Engine::new();
/// let (promise, resolver) = engine.promise()?;
/// std::thread::spawn(move || resolver.resolve(7)).join().unwrap()?;
/// assert_eq!(promise.result()?, Some(7));
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Debug)]
pub struct Resolver(Handle);

impl Resolver {
    pub(crate) fn new(context: &mut Context) -> (Raw, Resolver) {
        let promise = (builtins::LIBRARY.create_promise)(context.vm()).into();
        (promise, Resolver(Handle::new(context, promise)))
    }

    /// Rejects the promise if the value is an `Err`, or does not convert.
    pub fn resolve(self, value: impl IntoJs) -> Result<()> {
        self.settle(|context| value.into_raw(context))
    }

    pub fn reject(self, error: Error) -> Result<()> {
        self.settle(|_| Err(error))
    }

    pub(crate) fn settle(self, produce: impl FnOnce(&mut Context) -> Result<Raw>) -> Result<()> {
        self.0.enter(|context, promise| {
            let outcome = match produce(context) {
                Ok(value) => Ok(value),
                Err(error) => Err(context.value_of(error)?),
            };
            context.run(|vm| {
                promise.to_object(vm).and_then(|promise| (builtins::LIBRARY.settle_promise)(vm, promise, outcome))
            })
        })
    }
}
