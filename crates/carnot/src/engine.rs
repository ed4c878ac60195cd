//! The owner of a heap.

use std::ops::Deref;
use std::sync::Arc;

use carnot_vm::{Collection, Interrupter, Termination};

use crate::entry::{Handle, Shared};
use crate::{Builder, Realm, Result};

/// A heap with its first [`Realm`], whose methods it has. A new engine can reach nothing outside itself.
///
/// Clones share the engine. Dropping the last frees it, and its handles then give
/// [`EngineDropped`](crate::Error::EngineDropped). A host function that captured a clone would keep it forever: take
/// a [`Realm`] parameter instead.
///
/// ```
/// let engine = carnot::Engine::new();
/// let clone = engine.clone();
/// std::thread::spawn(move || clone.set_global("answer", 42)).join().unwrap()?;
/// assert_eq!(engine.eval::<i32>("answer")?, 42);
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Engine(Arc<Owner>);

#[derive(Debug)]
struct Owner(Realm);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.0.shared().close();
    }
}

impl Deref for Engine {
    type Target = Realm;

    fn deref(&self) -> &Realm {
        &self.0.0
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    pub fn new() -> Self {
        Builder::default().build()
    }

    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(crate) fn from_shared(shared: Arc<Shared>) -> Self {
        Engine(Arc::new(Owner(Realm(Handle::of_first_realm(shared)))))
    }

    fn shared(&self) -> &Arc<Shared> {
        self.0.0.0.shared()
    }

    pub fn stop_handle(&self) -> StopHandle {
        StopHandle(self.shared().interrupter.clone())
    }

    /// Frees all that nothing can reach, and drops the host data in it.
    pub fn collect_garbage(&self) -> Result<()> {
        self.0.0.enter(|context| {
            context.vm().collect(Collection::Full);
            context.sweep();
            Ok(())
        })
    }

    /// Whether the future of an async host function has yet to finish.
    pub fn has_tasks(&self) -> bool {
        !self.shared().tasks.is_empty()
    }

    /// Runs the futures of async host functions until none is left.
    pub async fn idle(&self) {
        struct Listening<'a>(&'a Shared, crate::tasks::WaiterId);
        impl Drop for Listening<'_> {
            fn drop(&mut self) {
                self.0.tasks.waiters.remove(self.1);
            }
        }
        let listening = Listening(self.shared(), self.shared().tasks.waiters.add(0));
        let tasks = &listening.0.tasks;
        std::future::poll_fn(|task| {
            tasks.waiters.listen(listening.1, task.waker());
            tasks.drive();
            if tasks.is_empty() { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
        })
        .await;
    }
}

/// Stops an engine's running script from any thread.
///
/// ```
/// let engine = carnot::Engine::new();
/// let stop = engine.stop_handle();
/// engine.set_global("quit", move || stop.stop())?;
/// assert!(matches!(engine.eval::<()>("try { quit(); for (;;); } catch {}"), Err(carnot::Error::Stopped)));
/// assert_eq!(engine.eval::<i32>("1 + 1")?, 2);
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone)]
pub struct StopHandle(Arc<Interrupter>);

impl StopHandle {
    /// Does nothing if no script is running.
    pub fn stop(&self) {
        self.0.interrupt(Termination::Requested);
    }
}
