//! The futures of async host functions. No executor owns them: whoever awaits a promise of the engine polls them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use parking_lot::{Mutex, ReentrantMutex};

use crate::Error;

pub(crate) type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

#[derive(Default)]
pub(crate) struct Tasks {
    /// Borrowed while they are polled, so that a task that awaits a promise does not poll itself.
    running: ReentrantMutex<RefCell<FuturesUnordered<BoxFuture<()>>>>,
    incoming: Mutex<Vec<BoxFuture<()>>>,
    count: AtomicUsize,
    pub waiters: Arc<Waiters>,
}

#[derive(Default)]
pub(crate) struct Waiters {
    by_id: Mutex<HashMap<WaiterId, Waiter>>,
    last_id: AtomicU64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct WaiterId(u64);

struct Waiter {
    /// The address of the realm of the awaited promise.
    realm: usize,
    waker: Option<Waker>,
    failure: Option<Error>,
}

impl Wake for Waiters {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let wakers: Vec<_> = self.by_id.lock().values_mut().filter_map(|waiter| waiter.waker.take()).collect();
        wakers.into_iter().for_each(Waker::wake);
    }
}

impl Waiters {
    pub fn add(&self, realm: usize) -> WaiterId {
        let id = WaiterId(self.last_id.fetch_add(1, Ordering::Relaxed));
        self.by_id.lock().insert(id, Waiter { realm, waker: None, failure: None });
        id
    }

    pub fn remove(&self, id: WaiterId) {
        let waiter = self.by_id.lock().remove(&id);
        drop(waiter);
    }

    /// Has the waker woken by the next event.
    pub fn listen(&self, id: WaiterId, waker: &Waker) {
        self.by_id.lock().entry(id).and_modify(|waiter| waiter.waker = Some(waker.clone()));
    }

    /// Fails if a limit has stopped the waiter's realm.
    pub fn check(&self, id: WaiterId) -> Result<(), Error> {
        self.by_id.lock().get_mut(&id).and_then(|waiter| waiter.failure.take()).map_or(Ok(()), Err)
    }
}

impl Tasks {
    pub fn spawn(&self, task: BoxFuture<()>) {
        self.count.fetch_add(1, Ordering::AcqRel);
        self.incoming.lock().push(task);
        self.waiters.wake_by_ref();
    }

    pub fn is_empty(&self) -> bool {
        self.count.load(Ordering::Acquire) == 0
    }

    /// Polls the tasks that can make progress.
    pub fn drive(&self) {
        let running = self.running.lock();
        let Ok(mut running) = running.try_borrow_mut() else { return };
        let waker = Waker::from(self.waiters.clone());
        running.extend(std::mem::take(&mut *self.incoming.lock()));
        while let Poll::Ready(Some(())) = running.poll_next_unpin(&mut Context::from_waker(&waker)) {
            if self.count.fetch_sub(1, Ordering::AcqRel) == 1 {
                waker.wake_by_ref();
            }
        }
    }

    /// Ends the waits for promises of a realm whose jobs have been discarded.
    pub fn fail(&self, realm: usize, error: Error) {
        let mut waiters = self.waiters.by_id.lock();
        waiters
            .values_mut()
            .filter(|waiter| waiter.realm == realm)
            .for_each(|waiter| waiter.failure = Some(error.clone()));
        drop(waiters);
        self.waiters.wake_by_ref();
    }

    pub fn cancel(&self) {
        let incoming = std::mem::take(&mut *self.incoming.lock());
        // Whoever is polling them meanwhile finds the engine gone, and cancels the rest.
        let running = self
            .running
            .try_lock()
            .and_then(|running| running.try_borrow_mut().ok().map(|mut tasks| std::mem::take(&mut *tasks)));
        drop((incoming, running));
        self.waiters.wake_by_ref();
    }
}

/// Polls on this thread, which sleeps in between.
pub(crate) fn block_on<T>(mut poll: impl FnMut(&mut Context) -> Poll<T>) -> T {
    struct Unpark(std::thread::Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
    loop {
        match poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(result) => return result,
            Poll::Pending => std::thread::park(),
        }
    }
}
