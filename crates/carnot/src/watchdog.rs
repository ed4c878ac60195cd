//! The thread that enforces time limits for all engines. It starts on first need, and sleeps while none runs.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use carnot_vm::{Interrupter, Termination};
use parking_lot::{Condvar, Mutex};

/// Looking at intervals means that a short call never has to wake the thread.
const INTERVAL: Duration = Duration::from_millis(4);
const STACK_BYTES: usize = 64 << 10;

/// `None` until the thread has started.
static WATCHED: Mutex<Option<Vec<Arc<Watch>>>> = Mutex::new(None);
static ARRIVAL: Condvar = Condvar::new();

pub(crate) struct Watch {
    limit: Duration,
    interrupter: Arc<Interrupter>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    is_running: bool,
    is_watched: bool,
    /// When the thread first saw the running call, which saves each call from reading the clock.
    first_seen: Option<Instant>,
}

/// Times one call, until it is dropped.
pub(crate) struct Timing<'a>(&'a Watch);

impl Drop for Timing<'_> {
    fn drop(&mut self) {
        self.0.progress.lock().is_running = false;
    }
}

impl Watch {
    pub fn new(limit: Duration, interrupter: Arc<Interrupter>) -> Arc<Self> {
        Arc::new(Watch { limit, interrupter, progress: Mutex::default() })
    }

    pub fn start(self: &Arc<Self>) -> io::Result<Timing<'_>> {
        let running = Progress { is_running: true, is_watched: true, first_seen: None };
        if !std::mem::replace(&mut *self.progress.lock(), running).is_watched {
            self.enlist().inspect_err(|_| *self.progress.lock() = Progress::default())?;
        }
        Ok(Timing(self))
    }

    fn enlist(self: &Arc<Self>) -> io::Result<()> {
        let mut watched = WATCHED.lock();
        if watched.is_none() {
            std::thread::Builder::new().name("carnot-watchdog".into()).stack_size(STACK_BYTES).spawn(patrol)?;
        }
        let watched = watched.get_or_insert_default();
        watched.push(self.clone());
        ARRIVAL.notify_one();
        Ok(())
    }

    /// Stops a call that is overdue. Says whether there is still one to watch.
    fn inspect(&self, now: Instant) -> bool {
        let mut progress = self.progress.lock();
        progress.is_watched = progress.is_running;
        if progress.is_running && now - *progress.first_seen.get_or_insert(now) >= self.limit {
            self.interrupter.interrupt(Termination::OutOfTime);
        }
        progress.is_watched
    }
}

fn patrol() {
    loop {
        let mut watched = WATCHED.lock();
        ARRIVAL.wait_while(&mut watched, |watched| watched.as_ref().is_none_or(Vec::is_empty));
        let now = Instant::now();
        watched.get_or_insert_default().retain(|watch| watch.inspect(now));
        drop(watched);
        std::thread::sleep(INTERVAL);
    }
}
