//! The text of a script or module, and a script that has been parsed.

use std::sync::Arc;

use crate::SourceMap;

/// Text with the name that messages show and that its imports are resolved against. A string converts to one.
///
/// ```
/// let source = carnot::Source::new("rules.js", "\nnull.x");
/// let error = carnot::Engine::new().eval::<()>(source).unwrap_err();
/// assert_eq!(error.as_exception().unwrap().location().unwrap().to_string(), "rules.js:2:6");
/// ```
#[derive(Clone, Debug)]
pub struct Source(pub(crate) Arc<carnot_bytecode::Source>);

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Source(carnot_bytecode::Source::new(name.into(), text.into().into_bytes()))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Makes errors and stacks point at the code that this was generated from.
    #[must_use]
    pub fn with_map(mut self, map: impl SourceMap + 'static) -> Self {
        Arc::make_mut(&mut self.0).map = Some(Arc::new(map));
        self
    }

    /// Marks the code as part of the host, so that reports of errors point at its caller.
    #[must_use]
    pub fn internal(mut self) -> Self {
        Arc::make_mut(&mut self.0).is_internal = true;
        self
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Source::new("<anonymous>", text)
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        source.clone()
    }
}

/// A script from [`Realm::compile`](crate::Realm::compile). It belongs to no engine, and all that run it share its
/// bytecode.
#[derive(Clone)]
pub struct Script(pub(crate) Arc<carnot_bytecode::FunctionInfo>);

impl std::fmt::Debug for Script {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Script").field(&self.0.source.name).finish()
    }
}
