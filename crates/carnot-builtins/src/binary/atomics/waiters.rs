//! Who waits on which word of shared memory, across all engines of the process.
//!
//! A waiter compares the word and joins its queue under the lock that a notifier takes, so no
//! notification falls in between. Whoever removes a waiter from the queue decides how its wait ends.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use carnot_vm::SharedMemory;

/// Tickets sort by the word, and then by arrival.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    word: WordId,
    arrival: u64,
}

/// The address of a memory, and an offset in it.
type WordId = (usize, usize);

#[derive(Clone)]
pub(super) struct SharedWord {
    pub memory: Arc<SharedMemory>,
    pub offset: usize,
}

struct Waiters {
    queue: BTreeMap<Ticket, Sender<Ticket>>,
    arrivals: u64,
}

fn waiters() -> MutexGuard<'static, Waiters> {
    static WAITERS: Mutex<Waiters> = Mutex::new(Waiters { queue: BTreeMap::new(), arrivals: 0 });
    WAITERS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SharedWord {
    fn id(&self) -> WordId {
        (Arc::as_ptr(&self.memory).addr(), self.offset)
    }

    /// Joins the queue if `is_expected` holds. A notification sends the ticket to `inbox`.
    pub fn join_if(self, inbox: Sender<Ticket>, is_expected: impl FnOnce() -> bool) -> Option<Waiter> {
        let mut waiters = waiters();
        is_expected().then(|| {
            waiters.arrivals += 1;
            let ticket = Ticket { word: self.id(), arrival: waiters.arrivals };
            waiters.queue.insert(ticket, inbox);
            Waiter { ticket, memory: Arc::downgrade(&self.memory) }
        })
    }

    /// Wakes up to `count` waiters, and says how many.
    pub fn notify(&self, count: usize) -> usize {
        let tickets = Ticket { word: self.id(), arrival: 0 }..Ticket { word: self.id(), arrival: u64::MAX };
        let mut waiters = waiters();
        waiters
            .queue
            .extract_if(tickets, |_, _| true)
            .take(count)
            .filter(|(ticket, inbox)| inbox.send(*ticket).is_ok())
            .count()
    }
}

/// A place in a queue, which is given up when dropped.
pub(super) struct Waiter {
    pub ticket: Ticket,
    /// Also keeps the address in the ticket from being reused.
    memory: Weak<SharedMemory>,
}

impl Waiter {
    /// Whether a buffer other than the waiter's own has the memory.
    pub fn has_company(&self) -> bool {
        self.memory.strong_count() > 1
    }

    /// Leaves the queue, and says whether a notification had already taken the waiter from it.
    pub fn leave(&self) -> bool {
        waiters().queue.remove(&self.ticket).is_none()
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.leave();
    }
}
