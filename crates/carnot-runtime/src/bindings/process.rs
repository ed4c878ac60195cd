//! `#process`: this process, and its signals.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use carnot::{Function, Object, Realm, Result};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::{self, Signal};
use nix::sys::stat::{Mode, umask};
use nix::sys::time::TimeValLike;
use nix::unistd::{self, Pid};
use parking_lot::Mutex;

use super::{Blame, coded, export, text_of};
use crate::event_loop::Id;
use crate::host::Host;

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    let platform = std::env::consts::OS.replace("macos", "darwin");
    let architecture = std::env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    export!(exports, host {
        "arch": architecture,
        "arguments": &host.parts.arguments[..],
        "chdir": |folder: String| std::env::set_current_dir(&folder).blame("chdir", &[&folder]),
        "cwd": || std::env::current_dir().map(text_of).blame("uv_cwd", &[]),
        "engineOptions": &host.parts.engine_options[..],
        "environment": || std::env::vars_os().map(|(name, value)| (text_of(name), text_of(value))).collect::<Vec<_>>(),
        "executable": std::env::current_exe().map(text_of).unwrap_or_default(),
        "exit": move |code: i32| {
            host.exit_code.get_or_init(|| code);
            host.stop.get().into_iter().for_each(carnot::StopHandle::stop);
            Err::<(), _>(carnot::Error::Stopped)
        },
        "heapSize": |realm: Realm| realm.memory_in_use(),
        "ids": || [unistd::getuid().as_raw(), unistd::getgid().as_raw(), unistd::geteuid().as_raw(), unistd::getegid().as_raw()],
        "kill": |id: i32, number: i32| signal::kill(Pid::from_raw(id), Signal::try_from(number).ok()).blame("kill", &[]),
        "pid": std::process::id(),
        "platform": platform,
        "ppid": unistd::getppid().as_raw(),
        "signals": || Signal::iterator().map(|signal| (signal.as_str(), signal as i32)).collect::<Vec<_>>(),
        "umask": |mask: u32| umask(Mode::from_bits_truncate(mask as _)).bits(),
        "usage": || getrusage(UsageWho::RUSAGE_SELF).map(|usage| {
            (usage.user_time().num_microseconds(), usage.system_time().num_microseconds(), usage.max_rss())
        }),
        "version": env!("CARGO_PKG_VERSION"),
        "watchSignal": move |number: i32, callback: Function| watch_signal(&host, number, callback),
    })?;
    bind_default_actions(exports)
}

/// A handler cannot be removed, so for a signal that has lost its listeners we do what the system would.
fn bind_default_actions(exports: &Object) -> Result<()> {
    let flags = Mutex::new(HashMap::<i32, Arc<AtomicBool>>::new());
    exports.set("setSignalUnheard", move |number: i32, is_unheard: bool| {
        flags.lock().entry(number).or_insert_with(|| default_action_flag(number)).store(is_unheard, Ordering::SeqCst);
    })?;
    exports.set("takeDefaultAction", |number: i32| signal_hook::low_level::emulate_default_handler(number))
}

/// While the flag is set, the handler itself takes the default action, even if a script is busy.
fn default_action_flag(number: i32) -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    // This fails only for a rare signal whose default the library does not know.
    let _ = signal_hook::flag::register_conditional_default(number, Arc::clone(&flag));
    flag
}

fn watch_signal(host: &Host, number: i32, callback: Function) -> Result<Id> {
    if signal_hook::consts::FORBIDDEN.contains(&number) {
        return Err(coded("Error", "EINVAL", "this signal cannot be handled"));
    }
    let mut signals = signal_hook::iterator::Signals::new([number]).blame("sigaction", &[])?;
    let (id, notifier) = host.event_loop.request(callback);
    host.event_loop.queues.lock().keep_alive(id, false);
    std::thread::Builder::new().spawn(move || signals.forever().all(|number| notifier.send(Ok(number), false)))?;
    Ok(id)
}
