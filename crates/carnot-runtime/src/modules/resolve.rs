//! From specifiers to files, by Node's rules.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use carnot::{Error, Result};
use oxc_resolver::{ResolveError, ResolveOptions, Resolver};
use parking_lot::Mutex;
use url::Url;

use super::{Format, SUFFIX_MARK};
use crate::bindings::{Blame, coded};
use crate::library;

#[derive(Default)]
pub(crate) struct Resolvers {
    for_import: OnceLock<Resolver>,
    /// With the extensions that it was made for, which a program can add to.
    for_require: Mutex<Option<(Vec<String>, Resolver)>>,
    /// The `type` of the package that each folder belongs to.
    formats: Mutex<std::collections::HashMap<PathBuf, Option<Format>>>,
}

fn options(condition: &str, extensions: Vec<String>) -> ResolveOptions {
    let condition_names = ["node", "module-sync", condition].map(str::to_owned).into();
    ResolveOptions { condition_names, extensions, builtin_modules: true, ..ResolveOptions::default() }
}

fn usual_extensions() -> Vec<String> {
    [".js", ".json", ".node"].map(str::to_owned).into()
}

/// Gives a path, or a name that starts with `node:`. A file may have been made since a miss was remembered.
fn find(resolver: &Resolver, folder: &Path, specifier: &str) -> Result<String, ResolveError> {
    let attempt = || match resolver.resolve(folder, specifier) {
        Ok(found) => Ok(found.path().to_string_lossy().into_owned()),
        Err(ResolveError::Builtin { resolved, .. }) => Ok(resolved),
        Err(error) => Err(error),
    };
    attempt().or_else(|_| {
        resolver.clear_cache();
        attempt()
    })
}

fn explain(error: ResolveError) -> Error {
    let code = match error {
        ResolveError::PackagePathNotExported { .. } => "ERR_PACKAGE_PATH_NOT_EXPORTED",
        ResolveError::PackageImportNotDefined(..) => "ERR_PACKAGE_IMPORT_NOT_DEFINED",
        ResolveError::InvalidPackageTarget(..) => "ERR_INVALID_PACKAGE_TARGET",
        ResolveError::InvalidModuleSpecifier(..) | ResolveError::Specifier(_) => "ERR_INVALID_MODULE_SPECIFIER",
        _ => "ERR_INVALID_PACKAGE_CONFIG",
    };
    coded("Error", code, error.to_string())
}

fn is_path(specifier: &str) -> bool {
    matches!(specifier, "." | "..") || ["/", "./", "../"].iter().any(|start| specifier.starts_with(start))
}

/// The URL of a module's name.
pub(super) fn url_of(name: &str) -> String {
    let (path, suffix) = name.split_once(SUFFIX_MARK).unwrap_or((name, ""));
    Url::from_file_path(path).map_or(name.to_owned(), |url| format!("{url}{suffix}"))
}

impl Resolvers {
    fn for_import(&self) -> &Resolver {
        self.for_import.get_or_init(|| Resolver::new(options("import", usual_extensions())))
    }

    /// `None` if there is no such module.
    pub fn require(&self, specifier: &str, folder: &Path, extensions: Vec<String>) -> Result<Option<String>> {
        let mut known = self.for_require.lock();
        known.take_if(|(made_for, _)| *made_for != extensions);
        let (_, resolver) = known.get_or_insert_with(|| {
            (extensions.clone(), self.for_import().clone_with_options(options("require", extensions)))
        });
        match find(resolver, folder, specifier) {
            Err(ResolveError::NotFound(_)) => Ok(None),
            found => found.map(Some).map_err(explain),
        }
    }

    /// The file that a command line names, which may lack its extension or be a folder.
    pub fn find_main(&self, path: &Path) -> Result<PathBuf> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_dir()) {
            // A pipe has no real path.
            return Ok(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        }
        let absolute = std::path::absolute(path)?.to_string_lossy().into_owned();
        let found = self.require(&absolute, Path::new("/"), usual_extensions())?;
        found
            .map(PathBuf::from)
            .ok_or_else(|| coded("Error", "MODULE_NOT_FOUND", format!("Cannot find module '{absolute}'")))
    }

    /// The URL that a specifier means, if that needs no search.
    fn as_url(specifier: &str, referrer: &Path) -> Option<Url> {
        if is_path(specifier) {
            Url::from_file_path(referrer).ok()?.join(specifier).ok()
        } else {
            Url::parse(specifier).ok()
        }
    }

    fn absolute(referrer: &str) -> Result<PathBuf> {
        std::path::absolute(if referrer.is_empty() { "[eval]" } else { referrer }).blame("uv_cwd", &[])
    }

    pub fn import_url(&self, specifier: &str, referrer: &str) -> Result<String> {
        let url = Self::as_url(specifier, &Self::absolute(referrer)?);
        url.map_or_else(|| self.import(specifier, referrer).map(|name| url_of(&name)), |url| Ok(url.into()))
    }

    pub fn import(&self, specifier: &str, referrer: &str) -> Result<String> {
        let referrer = Self::absolute(referrer)?;
        match (library::public_name(specifier), Self::as_url(specifier, &referrer)) {
            (Some(name), _) => Ok(format!("node:{name}")),
            (None, Some(url)) => import_url(&url, &referrer),
            (None, None) => {
                find(self.for_import(), referrer.parent().unwrap_or(&referrer), specifier).map_err(|error| {
                    let ResolveError::NotFound(_) = error else { return explain(error) };
                    let folders = referrer.ancestors().skip(1).filter(|folder| !folder.ends_with("node_modules"));
                    let searched: String =
                        folders.map(|folder| format!("\n- {}", folder.join("node_modules").display())).collect();
                    not_found(format!(
                        "Cannot find package '{specifier}' imported from {}\nLooked in:{searched}",
                        referrer.display()
                    ))
                })
            }
        }
    }

    /// What a file's extension says, or else the `type` of its package.
    pub fn declared_format(&self, path: &Path) -> Result<Option<Format>> {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("mjs" | "mts") => Ok(Some(Format::Module)),
            Some("cjs" | "cts") => Ok(Some(Format::CommonJs)),
            _ => self.format_in(std::path::absolute(path)?.parent()),
        }
    }

    fn format_in(&self, folder: Option<&Path>) -> Result<Option<Format>> {
        let Some(folder) = folder.filter(|folder| !folder.ends_with("node_modules")) else { return Ok(None) };
        if let Some(&known) = self.formats.lock().get(folder) {
            return Ok(known);
        }
        let manifest = folder.join("package.json");
        let format = if manifest.is_file() { package_format(&manifest)? } else { self.format_in(folder.parent())? };
        self.formats.lock().insert(folder.to_owned(), format);
        Ok(format)
    }
}

fn package_format(manifest: &Path) -> Result<Option<Format>> {
    let invalid = |error| {
        coded("Error", "ERR_INVALID_PACKAGE_CONFIG", format!("Invalid package config {}: {error}", manifest.display()))
    };
    let fields: serde_json::Value = serde_json::from_str(&super::text::read_text(manifest)?).map_err(invalid)?;
    Ok([("module", Format::Module), ("commonjs", Format::CommonJs)]
        .into_iter()
        .find(|&(name, _)| fields["type"] == name)
        .map(|(_, format)| format))
}

fn not_found(message: String) -> Error {
    coded("Error", "ERR_MODULE_NOT_FOUND", message)
}

fn import_url(url: &Url, referrer: &Path) -> Result<String> {
    let path = match (url.scheme(), url.to_file_path()) {
        ("file", Ok(path)) => path,
        ("data", _) => return Ok(url.to_string()),
        ("node", _) => {
            return Err(coded("Error", "ERR_UNKNOWN_BUILTIN_MODULE", format!("No such built-in module: {url}")));
        }
        _ => {
            return Err(coded(
                "Error",
                "ERR_UNSUPPORTED_ESM_URL_SCHEME",
                format!("Only file:, data: and node: URLs can be imported, and not {url}"),
            ));
        }
    };
    let real = path.canonicalize().map_err(|_| {
        not_found(format!("Cannot find module '{}' imported from {}", path.display(), referrer.display()))
    })?;
    if real.is_dir() {
        let message = format!(
            "Directory import '{}' is not supported resolving ES modules imported from {}",
            path.display(),
            referrer.display()
        );
        return Err(coded("Error", "ERR_UNSUPPORTED_DIR_IMPORT", message));
    }
    let suffix = &url[url::Position::AfterPath..];
    Ok(if suffix.is_empty() {
        real.to_string_lossy().into_owned()
    } else {
        format!("{}{SUFFIX_MARK}{suffix}", real.display())
    })
}
