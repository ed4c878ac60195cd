//! The event loop, in Node's order: timers, finished input and output, immediates. After each callback come the
//! queue of `process.nextTick` and then the promise jobs.
//!
//! Work that blocks runs on a pool of threads. The reactor starts only when the loop first has to wait.

mod timers;

use std::collections::{HashMap, VecDeque};
use std::pin::{Pin, pin};
use std::sync::OnceLock;
use std::task::{Context, Poll};
use std::time::Instant;

use async_channel::{Receiver, Sender};
use carnot::{Engine, Error, Function, IntoJs, Result, Value};
use futures_lite::StreamExt;
use parking_lot::Mutex;
pub(crate) use timers::Timers;

use crate::host::Host;

/// Names a timer, an immediate or a request.
pub(crate) type Id = u32;

type Delivery = Box<dyn FnOnce(&Function) -> Result<()> + Send>;

/// What another thread has for the callback of a request.
struct Completion {
    id: Id,
    deliver: Delivery,
    is_last: bool,
}

struct Request {
    callback: Function,
    keeps_alive: bool,
    /// Dropping it cancels work that has no end of its own.
    _task: Option<blocking::Task<()>>,
}

#[derive(Default)]
pub(crate) struct Queues {
    pub ticks: VecDeque<Function>,
    pub timers: Timers,
    requests: HashMap<Id, Request>,
    last_id: Id,
}

impl Queues {
    pub fn new_id(&mut self) -> Id {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    pub fn keep_alive(&mut self, id: Id, keeps_alive: bool) {
        self.timers.keep_alive(id, keeps_alive);
        self.requests.entry(id).and_modify(|request| request.keeps_alive = keeps_alive);
    }

    pub fn cancel(&mut self, id: Id) {
        self.timers.cancel(id);
        self.requests.remove(&id);
    }
}

#[derive(Default)]
pub(crate) struct EventLoop {
    pub queues: Mutex<Queues>,
    channel: OnceLock<(Sender<Completion>, Receiver<Completion>)>,
}

/// Calls the callback of a request from another thread.
pub(crate) struct Notifier {
    id: Id,
    sender: Sender<Completion>,
}

impl Notifier {
    /// The callback gets `(error)` or `(null, value)`. Says whether the loop still exists.
    pub fn send(&self, outcome: Result<impl IntoJs + Send + 'static>, is_last: bool) -> bool {
        let deliver: Delivery = Box::new(|callback| match outcome {
            Ok(value) => callback.call((Value::Null, value)),
            Err(error) => callback.call((error,)),
        });
        self.sender.try_send(Completion { id: self.id, deliver, is_last }).is_ok()
    }
}

impl EventLoop {
    pub fn request(&self, callback: Function) -> (Id, Notifier) {
        let mut queues = self.queues.lock();
        let id = queues.new_id();
        queues.requests.insert(id, Request { callback, keeps_alive: true, _task: None });
        (id, Notifier { id, sender: self.channel.get_or_init(async_channel::unbounded).0.clone() })
    }

    /// Runs `work` on another thread, and gives its outcome to the callback.
    pub fn unblock<T: IntoJs + Send + 'static>(
        &self,
        callback: Function,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Id {
        let (id, notifier) = self.request(callback);
        let task = blocking::unblock(move || _ = notifier.send(work(), true));
        self.queues.lock().requests.entry(id).and_modify(|request| request._task = Some(task));
        id
    }

    pub fn is_alive(&self) -> bool {
        let queues = self.queues.lock();
        !queues.ticks.is_empty()
            || queues.timers.is_alive()
            || queues.requests.values().any(|request| request.keeps_alive)
    }

    pub fn clear(&self) {
        let queues = std::mem::take(&mut *self.queues.lock());
        drop(queues);
    }

    fn take_callback(&self, completion: &Completion) -> Option<Function> {
        let requests = &mut self.queues.lock().requests;
        match completion.is_last {
            true => requests.remove(&completion.id).map(|request| request.callback),
            false => requests.get(&completion.id).map(|request| request.callback.clone()),
        }
    }
}

/// Why a wait has ended.
enum Wake<T> {
    Completion(Completion),
    Ready(T),
    Other,
}

impl Host {
    pub fn turn<T>(&self, engine: &Engine, steps: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        engine.batch(|| {
            let result = steps().map(Some).or_else(|error| self.offer(error, "uncaughtException").map(|()| None));
            // Nothing more runs after an error that ends the program.
            result.and_then(|result| self.drain(engine).map(|()| result)).inspect_err(|_| _ = engine.discard_jobs())
        })
    }

    /// Gives an exception to the listeners of `process`, and passes it on if there are none.
    fn offer(&self, error: Error, origin: &str) -> Result<()> {
        let is_catchable = matches!(error, Error::Exception(_) | Error::Host(_) | Error::Conversion(_));
        match self.loaded("#lifecycle")?.filter(|_| is_catchable) {
            Some(lifecycle) if lifecycle.call_method("emitUncaught", (error.clone(), origin))? => Ok(()),
            _ => Err(error),
        }
    }

    fn drain(&self, engine: &Engine) -> Result<()> {
        let next_tick = || self.event_loop.queues.lock().ticks.pop_front();
        loop {
            while let Some(tick) = next_tick() {
                tick.call(()).or_else(|error| self.offer(error, "uncaughtException"))?;
            }
            engine.run_jobs()?;
            if self.event_loop.queues.lock().ticks.is_empty() && !self.report_rejections(engine)? {
                return Ok(());
            }
        }
    }

    /// Says whether there were any.
    fn report_rejections(&self, engine: &Engine) -> Result<bool> {
        let rejections = engine.take_unhandled_rejections()?;
        for (promise, reason) in rejections.iter().filter(|_| !self.parts.ignores_rejections) {
            let lifecycle = self.loaded("#lifecycle")?;
            match lifecycle
                .map_or(Ok(false), |lifecycle| lifecycle.call_method("emitRejection", (reason.clone(), promise)))
            {
                Ok(true) => {}
                Ok(false) => self.offer(reason.clone(), "unhandledRejection")?,
                Err(error) => self.offer(error, "uncaughtException")?,
            }
        }
        Ok(!rejections.is_empty())
    }

    /// Without a future, runs until nothing keeps the loop alive.
    pub fn run_loop<F: Future>(&self, engine: &Engine, goal: Option<F>) -> Result<Option<F::Output>> {
        let mut goal = pin!(goal);
        loop {
            if goal.is_none() && !self.is_busy(engine) {
                self.turn(engine, || engine.finish_atomic_waits())?;
                if !self.is_busy(engine) {
                    return Ok(None);
                }
            }
            self.turn(engine, || engine.poll_atomic_waits())?;
            let now = Instant::now();
            self.run_each(engine, |timers| timers.take_due(now))?;
            if let Some(result) = self.poll(engine, goal.as_mut())? {
                return Ok(Some(result));
            }
            let mut count = self.event_loop.queues.lock().timers.immediate_count();
            self.run_each(engine, |timers| timers.take_immediate(&mut count))?;
        }
    }

    fn is_busy(&self, engine: &Engine) -> bool {
        self.event_loop.is_alive() || engine.has_tasks()
    }

    fn run_each(&self, engine: &Engine, mut take: impl FnMut(&mut Timers) -> Option<Function>) -> Result<()> {
        let mut callbacks = std::iter::from_fn(|| take(&mut self.event_loop.queues.lock().timers));
        callbacks.try_for_each(|callback| self.turn(engine, || callback.call::<()>(())).map(drop))
    }

    /// Delivers what other threads have finished. If nothing else is due, waits for that or for the next timer.
    fn poll<F: Future>(&self, engine: &Engine, goal: Pin<&mut Option<F>>) -> Result<Option<F::Output>> {
        let has_others = goal.is_some() || engine.has_tasks();
        let must_wait =
            has_others || (self.event_loop.is_alive() && !self.event_loop.queues.lock().timers.has_live_immediate());
        let first = match must_wait.then(|| self.wait(engine, goal)) {
            Some(Wake::Ready(result)) => return Ok(Some(result)),
            Some(Wake::Completion(completion)) => Some(completion),
            Some(Wake::Other) | None => None,
        };
        if has_others {
            self.turn(engine, || Ok(()))?;
        }
        let receiver = self.event_loop.channel.get().map(|channel| &channel.1);
        let others =
            receiver.into_iter().flat_map(|receiver| (0..receiver.len()).map_while(|_| receiver.try_recv().ok()));
        for completion in first.into_iter().chain(others) {
            if let Some(callback) = self.event_loop.take_callback(&completion) {
                self.turn(engine, || (completion.deliver)(&callback))?;
            }
        }
        Ok(None)
    }

    fn wait<F: Future>(&self, engine: &Engine, mut goal: Pin<&mut Option<F>>) -> Wake<F::Output> {
        let mut completions = pin!(self.event_loop.channel.get_or_init(async_channel::unbounded).1.clone());
        let (mut tasks, mut alarm) = (pin!(engine.has_tasks().then(|| engine.idle())), async_io::Timer::never());
        let poll = |task: &mut Context| {
            if let Some(Poll::Ready(result)) = goal.as_mut().as_pin_mut().map(|goal| goal.poll(task)) {
                return Poll::Ready(Wake::Ready(result));
            }
            // The async functions of the host may schedule callbacks as they finish.
            let have_ended = tasks.as_mut().as_pin_mut().is_some_and(|tasks| tasks.poll(task).is_ready());
            let queues = self.event_loop.queues.lock();
            queues.timers.next_deadline().into_iter().for_each(|deadline| alarm.set_at(deadline));
            if have_ended
                || !queues.ticks.is_empty()
                || queues.timers.has_live_immediate()
                || alarm.poll_next(task).is_ready()
            {
                return Poll::Ready(Wake::Other);
            }
            completions.poll_next(task).map(|completion| completion.map_or(Wake::Other, Wake::Completion))
        };
        async_io::block_on(std::future::poll_fn(poll))
    }
}
