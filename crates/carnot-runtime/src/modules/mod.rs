//! Modules in the file system, of both kinds. Each is named by its real path.

mod resolve;
mod source_map;
mod text;

use std::path::Path;
use std::sync::Arc;

use carnot::{Error, Function, Module, ModuleLoader, ModuleType, Object, Promise, Realm, Result, Source};
pub(crate) use resolve::Resolvers;
pub use text::decode_source;
pub(crate) use text::load_source;

use crate::bindings::{coded, export};
use crate::host::Host;
use crate::library;

const COMMONJS_PARAMETERS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];

/// How the text of a file is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Script,
    CommonJs,
    Module,
}

enum Compiled {
    CommonJs(Function),
    Module(Source),
}

/// Where neither the file's name nor its package tells, it is CommonJS unless only a module can have its syntax.
fn compile(realm: &Realm, source: Source, format: Option<Format>) -> Result<Compiled> {
    if format == Some(Format::Module) {
        return Ok(Compiled::Module(source));
    }
    let as_commonjs = match realm.compile_function(&COMMONJS_PARAMETERS, &source) {
        Err(error) if format.is_none() => error,
        compiled => return compiled.map(Compiled::CommonJs),
    };
    let reach = |error: &Error| error.as_exception()?.location().map(|location| (location.line, location.column));
    match realm.check_module(&source) {
        Ok(()) => Ok(Compiled::Module(source)),
        Err(as_module) => Err(if reach(&as_module) > reach(&as_commonjs) { as_module } else { as_commonjs }),
    }
}

fn compile_file(host: &Host, realm: &Realm, path: &Path) -> Result<Compiled> {
    compile(realm, load_source(path)?, host.resolvers.declared_format(path)?)
}

pub(crate) fn check(host: &Host, realm: &Realm, path: &Path, format: Option<Format>) -> Result<()> {
    let (source, format) =
        (load_source(path)?, format.map_or_else(|| host.resolvers.declared_format(path), |format| Ok(Some(format)))?);
    match format {
        Some(Format::Script) => realm.compile(source).map(drop),
        Some(Format::Module) => realm.check_module(&source),
        _ => compile(realm, source, format).map(drop),
    }
}

pub(crate) fn start_main(
    host: &Arc<Host>,
    realm: &Realm,
    path: &Path,
    format: Option<Format>,
) -> Result<Option<Promise>> {
    let path = host.resolvers.find_main(path)?;
    let compiled = match format {
        Some(Format::Script) => return realm.eval(load_source(&path)?).map(|()| None),
        Some(format) => compile(realm, load_source(&path)?, Some(format))?,
        None => compile_file(host, realm, &path)?,
    };
    host.main.get_or_init(|| path.to_string_lossy().into_owned());
    match compiled {
        // As in Node, promise jobs come before ticks when the first code is a module.
        Compiled::Module(source) => realm.eval_module(source).and_then(|main| realm.run_jobs().map(|()| Some(main))),
        Compiled::CommonJs(body) => library::require(host, realm, "#commonjs")?
            .call_method("runMain", (path.to_string_lossy(), body))
            .map(|()| None),
    }
}

/// What `require` gets: the function of a CommonJS module, or the namespace of an ES module.
fn for_require(realm: &Realm, name: &str, compiled: Compiled) -> Result<Object> {
    match compiled {
        Compiled::CommonJs(body) => Ok((*body).clone()),
        Compiled::Module(_) => realm.require(name).map_err(|error| match error {
            Error::Stalled => coded(
                "Error",
                "ERR_REQUIRE_ASYNC_MODULE",
                format!("require() cannot load {name}, since it or an import of it has a top-level await"),
            ),
            other => other,
        }),
    }
}

/// `#modules`
pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "builtin": move |realm: Realm, specifier: String| library::public_name(&specifier).map(|name| library::require(&host, &realm, name)).transpose(),
        "builtinNames": || library::public_names().collect::<Vec<_>>(),
        "compileFile": move |realm: Realm, path: String| for_require(&realm, &path, compile_file(&host, &realm, path.as_ref())?),
        "compileText": |realm: Realm, path: String, text: String| realm.compile_function(&COMMONJS_PARAMETERS, source_map::attach(path, text)),
        "isBuiltin": |specifier: String| library::public_name(&specifier).is_some(),
        "readText": |path: String| text::read_text(path.as_ref()),
        "resolve": move |specifier: String, folder: String, extensions: Vec<String>| host.resolvers.require(&specifier, folder.as_ref(), extensions),
    })
}

pub(crate) struct Loader(pub Arc<Host>);

/// A query or a fragment makes another instance of the same file. No path has this character.
const SUFFIX_MARK: char = '\0';

impl Loader {
    fn format_of(&self, path: &Path) -> Result<Option<Format>> {
        let is_preferred = self.0.parts.prefers_modules && !path.iter().any(|part| part == "node_modules");
        Ok(self.0.resolvers.declared_format(path)?.or(is_preferred.then_some(Format::Module)))
    }

    /// The exports of a built-in or CommonJS module, which runs when its turn comes.
    fn deferred(&self, realm: &Realm, name: &str, body: Option<Function>) -> Result<Module> {
        let (host, name) = (self.0.clone(), name.to_owned());
        let run = move |realm: Realm| {
            library::require(&host, &realm, "#commonjs")?.call_method::<Object>("importCommonJs", (&name, body.clone()))
        };
        realm.function("", run).map(Module::Deferred)
    }
}

impl ModuleLoader for Loader {
    fn resolve(&self, _: &Realm, specifier: &str, referrer: &str) -> Result<String> {
        self.0.resolvers.import(specifier, referrer.split(SUFFIX_MARK).next().unwrap_or_default())
    }

    fn load(&self, realm: &Realm, name: &str, module_type: ModuleType) -> Result<Module> {
        let path = name.split(SUFFIX_MARK).next().unwrap_or_default();
        match (name.split_once(':'), module_type) {
            (Some(("node", _)), _) => self.deferred(realm, name, None),
            (Some(("data", _)), ModuleType::Json) => text::of_data_url(name).map(Module::Json),
            (Some(("data", _)), _) => Ok(Module::Source(Source::new(name, text::of_data_url(name)?))),
            (_, ModuleType::Json) => text::read_text(path.as_ref()).map(Module::Json),
            _ if path.ends_with(".json") => Err(coded(
                "TypeError",
                "ERR_IMPORT_ATTRIBUTE_MISSING",
                format!("Module \"{path}\" needs an import attribute of \"type: json\""),
            )),
            _ => match compile(realm, load_source(path.as_ref())?, self.format_of(path.as_ref())?)? {
                Compiled::Module(source) => Ok(Module::Source(source)),
                Compiled::CommonJs(body) => self.deferred(realm, path, Some(body)),
            },
        }
    }

    fn describe(&self, name: &str, meta: &Object) -> Result<()> {
        let (path, host) = (name.split(SUFFIX_MARK).next().unwrap_or_default().to_owned(), self.0.clone());
        if let Some(folder) = Path::new(&path).parent().filter(|folder| folder.is_absolute()) {
            meta.set("dirname", folder.to_string_lossy())?;
            meta.set("filename", &path)?;
        }
        meta.set("main", host.main.get() == Some(&path))?;
        meta.set("resolve", move |specifier: String| host.resolvers.import_url(&specifier, &path))?;
        meta.set("url", resolve::url_of(name))
    }
}
