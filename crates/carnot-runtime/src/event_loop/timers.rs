//! Timers and immediates. Each fires once; an interval sets itself again.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::{Duration, Instant};

use carnot::Function;

use super::Id;

struct Entry {
    callback: Function,
    /// `None` for an immediate.
    key: Option<Key>,
    keeps_alive: bool,
}

/// Timers with the same deadline fire in the order in which they were set.
type Key = (Instant, Id);

#[derive(Default)]
pub(crate) struct Timers {
    entries: HashMap<Id, Entry>,
    deadlines: BTreeMap<Key, Id>,
    immediates: VecDeque<Id>,
    /// How many timers, and how many immediates, keep the loop alive.
    live: [usize; 2],
}

impl Timers {
    /// Without a delay, adds an immediate.
    pub fn add(&mut self, id: Id, callback: Function, delay: Option<Duration>) {
        let key = delay.map(|delay| (Instant::now() + delay, id));
        match key {
            Some(key) => _ = self.deadlines.insert(key, id),
            None => self.immediates.push_back(id),
        }
        self.entries.insert(id, Entry { callback, key, keeps_alive: false });
        self.keep_alive(id, true);
    }

    pub(super) fn keep_alive(&mut self, id: Id, keeps_alive: bool) {
        if let Some(entry) = self.entries.get_mut(&id) {
            let live = &mut self.live[usize::from(entry.key.is_none())];
            *live =
                *live + usize::from(keeps_alive) - usize::from(std::mem::replace(&mut entry.keeps_alive, keeps_alive));
        }
    }

    pub(super) fn cancel(&mut self, id: Id) -> Option<Function> {
        self.keep_alive(id, false);
        let entry = self.entries.remove(&id)?;
        entry.key.and_then(|key| self.deadlines.remove(&key));
        Some(entry.callback)
    }

    pub(super) fn is_alive(&self) -> bool {
        self.live != [0, 0]
    }

    pub(super) fn has_live_immediate(&self) -> bool {
        self.live[1] > 0
    }

    pub(super) fn next_deadline(&self) -> Option<Instant> {
        self.deadlines.keys().next().map(|&(deadline, _)| deadline)
    }

    pub(super) fn take_due(&mut self, now: Instant) -> Option<Function> {
        let (_, &id) = self.deadlines.first_key_value().filter(|((deadline, _), _)| *deadline <= now)?;
        self.cancel(id)
    }

    pub(super) fn immediate_count(&self) -> usize {
        self.immediates.len()
    }

    /// Looks at no more than `count` immediates, so that those which they add wait for the next turn of the loop.
    pub(super) fn take_immediate(&mut self, count: &mut usize) -> Option<Function> {
        loop {
            *count = count.checked_sub(1)?;
            let id = self.immediates.pop_front()?;
            if let Some(callback) = self.cancel(id) {
                return Some(callback);
            }
        }
    }
}
