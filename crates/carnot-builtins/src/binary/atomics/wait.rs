//! `Atomics.wait`, `waitAsync` and `notify`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::Place;
use super::waiters::{SharedWord, Ticket, Waiter};
use crate::prelude::*;
use crate::promise::{Promise, settle};

/// A sleeping thread looks this often whether its script must stop.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// <https://tc39.es/ecma262/#sec-atomics.wait>
pub(super) fn wait(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (request, (sender, inbox)) = (Request::read(vm, args)?, channel());
    let Some(waiter) = request.join(vm, sender) else { return Ok(vm.string("not-equal").into()) };
    vm.poll_interrupt()?;
    let deadline = request.deadline();
    while !has_passed(deadline) && inbox.recv_timeout(nap_before(deadline)).is_err() {
        vm.poll_interrupt()?;
    }
    Ok(outcome(vm, &waiter))
}

/// <https://tc39.es/ecma262/#sec-atomics.waitasync>
pub(super) fn wait_async(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (request, sender) = (Request::read(vm, args)?, vm.extension::<AsyncWaits>().sender.clone());
    let value = match request.join(vm, sender) {
        None => vm.string("not-equal").into(),
        Some(waiter) if request.timeout.is_zero() => outcome(vm, &waiter),
        Some(waiter) => {
            let promise = Promise::new(vm).into();
            let wait = AsyncWait {
                waiter,
                deadline: request.deadline(),
                promise: vm.add_root(promise),
                array: vm.add_root(args.get(0)),
            };
            vm.extension::<AsyncWaits>().add(wait);
            watch_between_jobs(vm);
            promise
        }
    };
    Ok(object_with(vm, &[("async", value.is_object().into()), ("value", value)]))
}

/// <https://tc39.es/ecma262/#sec-atomics.notify>
pub(super) fn notify(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let array = waitable_array(vm, args.get(0))?;
    let place = Place::within(vm, array, args)?;
    let count = args.get(2).defined().map_or(Ok(u64::MAX), |count| count.to_length(vm))?;
    let woken = shared_word(place).map_or(0, |word| word.notify(narrow(count)));
    // This engine's own waiters settle now, in the order of the script's other jobs.
    while let Some(wait) = vm.extension::<AsyncWaits>().take_notified(Duration::ZERO) {
        wait.settle(vm);
    }
    Ok(woken.into())
}

/// Sleeps until a promise from `waitAsync` settles. Gives `false` if none ever can.
pub(crate) fn settle_next_waiter(vm: &mut Vm) -> JsResult<bool> {
    while !vm.extension::<AsyncWaits>().waits.is_empty() {
        vm.poll_interrupt()?;
        let waits = vm.extension::<AsyncWaits>();
        // Asked first, because another engine may notify and then end.
        let can_end_later = !waits.deadlines.is_empty() || waits.waits.values().any(|wait| wait.waiter.has_company());
        match if can_end_later { waits.take_ended(POLL_INTERVAL) } else { waits.take_notified(Duration::ZERO) } {
            Some(wait) => {
                wait.settle(vm);
                watch_between_jobs(vm);
                return Ok(true);
            }
            None if can_end_later => {}
            None => break,
        }
    }
    Ok(false)
}

/// Keeps one job in the queue that settles the waits that have ended, or else jobs that keep bringing more
/// jobs would starve them.
pub fn watch_between_jobs(vm: &mut Vm) {
    fn watch(vm: &mut Vm, _: [Value; 3]) -> JsResult<()> {
        vm.extension::<AsyncWaits>().is_watched = false;
        while let Some(wait) = vm.extension::<AsyncWaits>().take_ended(Duration::ZERO) {
            wait.settle(vm);
        }
        if vm.has_jobs() {
            watch_between_jobs(vm);
        }
        Ok(())
    }
    let waits = vm.extension::<AsyncWaits>();
    if !waits.waits.is_empty() && !std::mem::replace(&mut waits.is_watched, true) {
        vm.enqueue_job(watch, [Value::UNDEFINED; 3]);
    }
}

fn waitable_array(vm: &mut Vm, value: Value) -> JsResult<Gc<TypedArray>> {
    let is_waitable =
        |array: &Gc<TypedArray>| matches!(array.element_type(), ElementType::Int32 | ElementType::BigInt64);
    value.downcast().filter(is_waitable).ok_or_else(|| vm.raise(message::NOT_WAITABLE, value))
}

fn shared_word(Place { array, index }: Place) -> Option<SharedWord> {
    let memory = Arc::clone(&*array.buffer().shared_memory()?);
    Some(SharedWord { memory, offset: array.byte_offset() + index * array.element_size() })
}

fn outcome(vm: &mut Vm, waiter: &Waiter) -> Value {
    vm.string(if waiter.leave() { "ok" } else { "timed-out" }).into()
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| deadline <= Instant::now())
}

fn nap_before(deadline: Option<Instant>) -> Duration {
    deadline.map_or(POLL_INTERVAL, |deadline| deadline.saturating_duration_since(Instant::now()).min(POLL_INTERVAL))
}

/// The arguments of either kind of wait.
struct Request {
    place: Place,
    expected: Element,
    timeout: Duration,
}

impl Request {
    /// <https://tc39.es/ecma262/#sec-dowait>
    fn read(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let array = waitable_array(vm, args.get(0))?;
        if !array.buffer().is_shared() {
            return Err(vm.raise(message::NOT_SHARED, array));
        }
        let place = Place::within(vm, array, args)?;
        let expected = Element(place.encode(vm, args.get(2))?);
        let seconds = args.get(3).to_number(vm)? / 1000.0;
        if !Environment::HAS_SYSTEM_CLOCK {
            return Err(vm.raise(message::CANNOT_WAIT, ()));
        }
        let timeout =
            if seconds <= 0.0 { Duration::ZERO } else { Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX) };
        Ok(Request { place, expected, timeout })
    }

    fn join(&self, vm: &mut Vm, inbox: Sender<Ticket>) -> Option<Waiter> {
        let Place { array, index } = self.place;
        shared_word(self.place)?.join_if(inbox, || array.update_atomically(vm, index, |_| None) == Some(self.expected))
    }

    fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.timeout)
    }
}

struct AsyncWait {
    waiter: Waiter,
    deadline: Option<Instant>,
    promise: RootId,
    /// Keeps this engine among the holders of the memory.
    array: RootId,
}

impl AsyncWait {
    fn settle(self, vm: &mut Vm) {
        let (promise, outcome) =
            (vm.root(self.promise).downcast().expect("a promise was rooted"), outcome(vm, &self.waiter));
        vm.remove_root(self.promise);
        vm.remove_root(self.array);
        settle(vm, promise, Ok(outcome));
    }
}

/// One engine's pending promises from `waitAsync`.
struct AsyncWaits {
    waits: BTreeMap<Ticket, AsyncWait>,
    deadlines: BTreeSet<(Instant, Ticket)>,
    sender: Sender<Ticket>,
    inbox: Receiver<Ticket>,
    /// The job of [`watch_between_jobs`] is in the queue.
    is_watched: bool,
}

impl Default for AsyncWaits {
    fn default() -> Self {
        let (sender, inbox) = channel();
        AsyncWaits { waits: BTreeMap::new(), deadlines: BTreeSet::new(), sender, inbox, is_watched: false }
    }
}

impl AsyncWaits {
    fn add(&mut self, wait: AsyncWait) {
        self.deadlines.extend(wait.deadline.map(|deadline| (deadline, wait.waiter.ticket)));
        self.waits.insert(wait.waiter.ticket, wait);
    }

    fn take(&mut self, ticket: Ticket) -> Option<AsyncWait> {
        let wait = self.waits.remove(&ticket)?;
        if let Some(deadline) = wait.deadline {
            self.deadlines.remove(&(deadline, ticket));
        }
        Some(wait)
    }

    fn take_notified(&mut self, patience: Duration) -> Option<AsyncWait> {
        // Any timeout reads the clock, which not every platform has.
        self.take(if patience.is_zero() { self.inbox.try_recv().ok() } else { self.inbox.recv_timeout(patience).ok() }?)
    }

    fn take_ended(&mut self, patience: Duration) -> Option<AsyncWait> {
        let first = self.deadlines.first().copied();
        let deadline = first.map(|(deadline, _)| deadline);
        self.take_notified(nap_before(deadline).min(patience))
            .or_else(|| self.take(first.filter(|_| has_passed(deadline))?.1))
    }
}
