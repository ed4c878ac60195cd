//! The globals of each part. Each is made when a script first reads it.

use std::sync::Arc;

use carnot::{Realm, Result, Value};

use crate::host::Host;
use crate::library;

/// A module, with those of its exports that are globals.
type Exports = &'static [(&'static str, &'static [&'static str])];

const TIMERS: Exports = &[
    ("timers", &["clearImmediate", "clearInterval", "clearTimeout", "setImmediate", "setInterval", "setTimeout"]),
    ("#microtask", &["queueMicrotask"]),
];

const WEB: Exports = &[
    ("#web/abort", &["AbortController", "AbortSignal"]),
    ("#web/clone", &["structuredClone"]),
    ("#web/crypto", &["crypto"]),
    ("#web/encoding", &["TextDecoder", "TextEncoder", "atob", "btoa"]),
    ("#web/events", &["CustomEvent", "Event", "EventTarget"]),
    ("#web/exception", &["DOMException"]),
    ("#web/performance", &["performance"]),
    ("#web/url", &["URL", "URLSearchParams"]),
    ("stream/web", &["ByteLengthQueuingStrategy", "CountQueuingStrategy"]),
    ("stream/web", &["ReadableStream", "TransformStream", "WritableStream"]),
];

const NODE: Exports = &[
    ("#buffer", &["Buffer"]),
    ("#buffer/blob", &["Blob", "File"]),
    ("#web/navigator", &["navigator"]),
    ("worker_threads", &["MessagePort"]),
];

pub(crate) fn install(host: &Arc<Host>, realm: &Realm) -> Result<()> {
    let (globals, parts) = (realm.globals()?, &host.parts);
    let chosen = [(parts.timers, TIMERS), (parts.web, WEB), (parts.node, NODE)].into_iter().filter(|&(is_on, _)| is_on);
    for &(module, names) in chosen.flat_map(|(_, exports)| exports) {
        for &name in names {
            let host = host.clone();
            globals.define_lazy(name, move |realm| library::require(&host, &realm, module)?.get::<Value>(name))?;
        }
    }
    for (_, module) in [(parts.console, "console"), (parts.node, "process")].into_iter().filter(|&(is_on, _)| is_on) {
        let host = host.clone();
        globals.define_lazy(module, move |realm| library::require(&host, &realm, module))?;
    }
    if parts.node { globals.define("global", &globals) } else { Ok(()) }
}
