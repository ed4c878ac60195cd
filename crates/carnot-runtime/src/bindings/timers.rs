//! `#loop`: scheduling callbacks, and the clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use carnot::{Function, Object, Result};

use super::export;
use crate::event_loop::Id;
use crate::host::Host;

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    let start = Instant::now();
    export!(exports, host {
        "cancel": move |id: Id| host.event_loop.queues.lock().cancel(id),
        "keepAlive": move |id: Id, keeps_alive: bool| host.event_loop.queues.lock().keep_alive(id, keeps_alive),
        "nextTick": move |callback: Function| host.event_loop.queues.lock().ticks.push_back(callback),
        "now": move || start.elapsed().as_secs_f64() * 1e3,
        "schedule": move |callback: Function, milliseconds: Option<u32>| {
            let mut queues = host.event_loop.queues.lock();
            let id = queues.new_id();
            queues.timers.add(id, callback, milliseconds.map(|milliseconds| Duration::from_millis(milliseconds.into())));
            id
        },
    })
}
