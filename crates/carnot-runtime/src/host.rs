//! The state that the bindings of one runtime share.

use std::collections::HashMap;
use std::sync::OnceLock;

use carnot::{Object, StopHandle};
use parking_lot::Mutex;

use crate::bindings::descriptors::Descriptors;
use crate::event_loop::EventLoop;
use crate::modules::Resolvers;

#[derive(Clone, Default)]
pub(crate) struct Parts {
    pub console: bool,
    pub timers: bool,
    pub web: bool,
    pub node: bool,
    pub arguments: Vec<String>,
    pub engine_options: Vec<String>,
    pub ignores_rejections: bool,
    pub prefers_modules: bool,
}

#[derive(Default)]
pub(crate) struct Host {
    pub parts: Parts,
    pub event_loop: EventLoop,
    pub descriptors: Descriptors,
    pub resolvers: Resolvers,
    /// The `module` object of each built-in module and binding that has been asked for.
    pub library: Mutex<HashMap<&'static str, Object>>,
    /// The path of the main module.
    pub main: OnceLock<String>,
    pub stop: OnceLock<StopHandle>,
    /// Set by `process.exit`.
    pub exit_code: OnceLock<i32>,
}

impl Host {
    /// The exports of a built-in module, if something has loaded it.
    pub fn loaded(&self, name: &str) -> carnot::Result<Option<Object>> {
        let module = self.library.lock().get(name).cloned();
        module.map(|module| module.get("exports")).transpose()
    }
}
