//! `path`, for POSIX and for Windows. All of it is work on text, but for the current folder.

mod flavor;

use std::sync::Arc;

use carnot::{FromJs, Object, Realm, Rest, Result, Value};
use flavor::Flavor;

use super::{Blame, coded};
use crate::host::Host;

struct Path(String);

impl FromJs for Path {
    fn from_js(value: Value) -> Result<Self> {
        value.to().map(Path).map_err(|_| {
            let found = if let Value::Undefined | Value::Null = value {
                value.type_name().to_owned()
            } else {
                format!("type {}", value.type_name())
            };
            coded(
                "TypeError",
                "ERR_INVALID_ARG_TYPE",
                format!("The \"path\" argument must be of type string. Received {found}"),
            )
        })
    }
}

pub(crate) fn bind(_: &Arc<Host>, posix: &Object) -> Result<()> {
    define(posix, Flavor::Posix)?;
    let windows = posix.realm()?.object()?;
    define(&windows, Flavor::Windows)?;
    [posix, &windows]
        .into_iter()
        .try_for_each(|module| module.set("posix", posix).and_then(|()| module.set("win32", &windows)))
}

fn current_folder() -> Result<String> {
    std::env::current_dir().map(|folder| folder.to_string_lossy().into_owned()).blame("uv_cwd", &[])
}

fn resolve(flavor: Flavor, paths: &[&str]) -> Result<String> {
    let start = if paths.iter().any(|path| flavor.is_absolute(path)) { String::new() } else { current_folder()? };
    Ok(flavor.resolve(&start, paths))
}

fn texts(paths: &[Path]) -> Vec<&str> {
    paths.iter().map(|path| path.0.as_str()).collect()
}

fn define(module: &Object, flavor: Flavor) -> Result<()> {
    module.set("sep", flavor.separator())?;
    module.set("delimiter", if flavor == Flavor::Posix { ':' } else { ';' })?;
    module.set("basename", move |Path(path), suffix: Option<Path>| {
        flavor.basename(&path, suffix.as_ref().map_or("", |suffix| &suffix.0)).to_owned()
    })?;
    module.set("dirname", move |Path(path)| flavor.dirname(&path).to_owned())?;
    module.set("extname", move |Path(path)| flavor::split_extension(flavor.basename(&path, "")).1.to_owned())?;
    module.set("format", move |parts: Object| format(flavor, &parts))?;
    module.set("isAbsolute", move |Path(path)| flavor.is_absolute(&path))?;
    module.set("join", move |Rest(paths): Rest<Path>| flavor.join(&texts(&paths)))?;
    module.set("normalize", move |Path(path)| flavor.normalize(&path))?;
    module.set("parse", move |realm: Realm, Path(path)| parse(flavor, &realm, &path))?;
    module.set("relative", move |Path(from), Path(to)| {
        Ok::<_, carnot::Error>(flavor.relative(&resolve(flavor, &[&from])?, &resolve(flavor, &[&to])?))
    })?;
    module.set("resolve", move |Rest(paths): Rest<Path>| resolve(flavor, &texts(&paths)))?;
    module.set("toNamespacedPath", |path: Value| path)
}

fn parse(flavor: Flavor, realm: &Realm, path: &str) -> Result<Object> {
    let (root, (folder, base)) = (flavor.root(path), flavor.split_last(path));
    let (name, extension) = flavor::split_extension(base);
    let parts = realm.object()?;
    let fields = [("root", root), ("dir", folder), ("base", base), ("ext", extension), ("name", name)];
    fields.into_iter().try_for_each(|(key, text)| parts.set(key, text)).map(|()| parts)
}

fn format(flavor: Flavor, parts: &Object) -> Result<String> {
    let part = |key: &str| parts.get::<Option<String>>(key).map(Option::unwrap_or_default);
    let (root, folder, mut base, extension) = (part("root")?, part("dir")?, part("base")?, part("ext")?);
    if base.is_empty() {
        base = part("name")? + if extension.is_empty() || extension.starts_with('.') { "" } else { "." } + &extension;
    }
    Ok(if folder.is_empty() || folder == root { root + &base } else { format!("{folder}{}{base}", flavor.separator()) })
}
