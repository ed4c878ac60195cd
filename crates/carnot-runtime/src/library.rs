//! The built-in modules. A name that starts with `#` is for other built-in modules only.

use std::sync::Arc;

use carnot::{Exception, Object, Realm, Result, Source};

use crate::bindings::{self, Binding};
use crate::host::Host;

enum Definition {
    /// The body of a function of `module` and `require`.
    Script(&'static str),
    Native(Binding),
    /// One export of another module.
    Part(&'static str, &'static str),
}

macro_rules! script {
    ($path:literal) => {
        Definition::Script(include_str!(concat!("../js/", $path, ".js")))
    };
}

const fn unsupported(name: &'static str) -> (&'static str, Definition) {
    (name, Definition::Part("#unsupported", name))
}

static MODULES: &[(&str, Definition)] = &[
    ("#assert/equality", script!("assert/equality")),
    ("#buffer", script!("buffer/buffer")),
    ("#buffer/blob", script!("buffer/blob")),
    ("#buffer/numbers", script!("buffer/numbers")),
    ("#child_process", Definition::Native(bindings::child_process::bind)),
    ("#commonjs", script!("internal/commonjs")),
    ("#crypto", Definition::Native(bindings::crypto::bind)),
    ("#descriptors", Definition::Native(bindings::descriptors::bind)),
    ("#encoding", Definition::Native(bindings::encoding::bind)),
    ("#errors", script!("internal/errors")),
    ("#format", Definition::Native(bindings::format::bind)),
    ("#fs", Definition::Native(bindings::fs::bind)),
    ("#fs/callbacks", script!("fs/callbacks")),
    ("#fs/stats", script!("fs/stats")),
    ("#fs/streams", script!("fs/streams")),
    ("#fs/sync", script!("fs/sync")),
    ("#fs/trees", script!("fs/trees")),
    ("#inspect", script!("util/inspect")),
    ("#lifecycle", script!("internal/lifecycle")),
    ("#loop", Definition::Native(bindings::timers::bind)),
    ("#microtask", script!("internal/microtask")),
    ("#modules", Definition::Native(crate::modules::bind)),
    ("#objects", script!("internal/objects")),
    ("#outputs", script!("internal/outputs")),
    ("#pipes", script!("internal/pipes")),
    ("#process", Definition::Native(bindings::process::bind)),
    ("#readline/cursor", script!("readline/cursor")),
    ("#readline/keys", script!("readline/keys")),
    ("#stream/base", script!("stream/base")),
    ("#stream/duplex", script!("stream/duplex")),
    ("#stream/iteration", script!("stream/iteration")),
    ("#stream/pipeline", script!("stream/pipeline")),
    ("#stream/readable", script!("stream/readable")),
    ("#stream/writable", script!("stream/writable")),
    ("#system", Definition::Native(bindings::system::bind)),
    ("#table", script!("util/table")),
    ("#unsupported", script!("internal/unsupported")),
    ("#url", Definition::Native(bindings::url::bind)),
    ("#util/arguments", script!("util/arguments")),
    ("#vm", Definition::Native(bindings::vm::bind)),
    ("#web/abort", script!("web/abort")),
    ("#web/clone", script!("web/clone")),
    ("#web/crypto", script!("web/crypto")),
    ("#web/encoding", script!("web/encoding")),
    ("#web/events", script!("web/events")),
    ("#web/exception", script!("web/exception")),
    ("#web/navigator", script!("web/navigator")),
    ("#web/performance", script!("web/performance")),
    ("#web/streams/pipe", script!("web/streams/pipe")),
    ("#web/streams/queue", script!("web/streams/queue")),
    ("#web/streams/readable", script!("web/streams/readable")),
    ("#web/streams/writable", script!("web/streams/writable")),
    ("#web/url", script!("web/url")),
    ("#zlib", Definition::Native(bindings::zlib::bind)),
    ("assert", script!("assert/index")),
    ("assert/strict", Definition::Part("assert", "strict")),
    unsupported("async_hooks"),
    ("buffer", script!("buffer/index")),
    ("child_process", script!("child_process")),
    unsupported("cluster"),
    ("console", script!("console")),
    ("constants", script!("constants")),
    ("crypto", script!("crypto")),
    unsupported("dgram"),
    ("diagnostics_channel", script!("diagnostics_channel")),
    unsupported("dns"),
    unsupported("dns/promises"),
    unsupported("domain"),
    ("events", script!("events")),
    ("fs", script!("fs/index")),
    ("fs/promises", script!("fs/promises")),
    unsupported("http"),
    unsupported("http2"),
    unsupported("https"),
    unsupported("inspector"),
    ("module", Definition::Part("#commonjs", "Module")),
    unsupported("net"),
    ("os", script!("os")),
    ("path", Definition::Native(bindings::path::bind)),
    ("path/posix", Definition::Part("path", "posix")),
    ("path/win32", Definition::Part("path", "win32")),
    ("perf_hooks", Definition::Part("#web/performance", "hooks")),
    ("process", script!("process")),
    ("punycode", Definition::Part("url", "domains")),
    ("querystring", script!("querystring")),
    ("readline", script!("readline/index")),
    ("readline/promises", Definition::Part("readline", "promises")),
    unsupported("repl"),
    ("stream", script!("stream/index")),
    ("stream/consumers", script!("stream/consumers")),
    ("stream/promises", Definition::Part("stream", "promises")),
    ("stream/web", script!("web/streams/index")),
    ("string_decoder", script!("string_decoder")),
    ("timers", script!("timers/index")),
    ("timers/promises", script!("timers/promises")),
    unsupported("tls"),
    ("tty", script!("tty")),
    ("url", script!("url")),
    ("util", script!("util/index")),
    ("util/types", script!("util/types")),
    unsupported("v8"),
    ("vm", script!("vm")),
    unsupported("worker_threads"),
    ("zlib", script!("zlib")),
];

/// The names that programs can import.
pub(crate) fn public_names() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|&(name, _)| name).filter(|name| !name.starts_with('#'))
}

/// The name of the built-in module that a specifier means, with or without `node:`.
pub(crate) fn public_name(specifier: &str) -> Option<&'static str> {
    public_names().find(|&name| name == specifier.strip_prefix("node:").unwrap_or(specifier))
}

pub(crate) fn require(host: &Arc<Host>, realm: &Realm, name: &str) -> Result<Object> {
    if let Some(exports) = host.loaded(name)? {
        return Ok(exports);
    }
    let unknown = || {
        Exception::new("Error", format!("No such built-in module: node:{name}"))
            .with("code", "ERR_UNKNOWN_BUILTIN_MODULE")
    };
    let (name, definition) = MODULES.iter().find(|&&(other, _)| other == name).ok_or_else(unknown)?;
    let (module, exports) = (realm.object()?, realm.object()?);
    module.set("exports", &exports)?;
    // Listed first, because some modules need each other.
    host.library.lock().insert(name, module.clone());
    let outcome = match *definition {
        Definition::Script(text) => {
            run_script(host, realm, Source::new(format!("node:{}", name.replace('#', "internal/")), text), &module)
        }
        Definition::Native(bind) => bind(host, &exports),
        Definition::Part(whole, part) => {
            require(host, realm, whole).and_then(|whole| module.set("exports", whole.get::<Object>(part)?))
        }
    };
    outcome.inspect_err(|_| _ = host.library.lock().remove(name))?;
    module.get("exports")
}

fn run_script(host: &Arc<Host>, realm: &Realm, source: Source, module: &Object) -> Result<()> {
    let host = host.clone();
    let require = realm.function("require", move |realm: Realm, name: String| require(&host, &realm, &name))?;
    realm.compile_function(&["module", "require"], source.internal())?.call((module, require))
}
