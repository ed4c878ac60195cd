//! What is known of an exception: where it was thrown, and the frames that made it.

use std::sync::Arc;

use carnot_bytecode::{Location, Source};

use crate::error::stack;
use crate::prelude::*;

/// How much of a long line is shown on each side of the caret, in characters.
const CONTEXT: usize = 120;

/// A position in a source.
#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    pub position: u32,
}

impl std::fmt::Debug for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}", self.location())
    }
}

impl Place {
    pub fn of_frame(frame: StackFrame) -> Self {
        Place { source: frame.record.info().source.clone(), position: frame.position() }
    }

    /// Where a value was last thrown, or else where it was made.
    pub fn of_exception(vm: &mut Vm, error: Value) -> Option<Self> {
        let is_shown =
            |frame: &StackFrame| !frame.record.unit().is_builtin() && !frame.record.info().source.is_internal;
        let in_syntax = vm.syntax_error_site(error).map(|(source, position)| Place { source, position });
        in_syntax.or_else(|| {
            let thrown = vm.throw_site(error).filter(is_shown);
            thrown.or_else(|| stack::sites_of(vm, error).map(|site| site.frame).find(is_shown)).map(Place::of_frame)
        })
    }

    pub fn location(&self) -> Location {
        self.source.locate(self.position)
    }

    /// The location, its line of source, and a caret.
    pub fn excerpt(&self) -> String {
        let (location, mut text) = (self.location(), StringBuilder::new());
        text.push_wtf8(&self.source.original_line(self.position));
        let (units, caret) = (text.units(), text.len().min(location.column as usize - 1));
        let before = units.slice(caret.saturating_sub(CONTEXT)..caret).to_string();
        let after = units.slice(caret..units.len().min(caret + CONTEXT));
        let indent: String = before.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
        format!("{location}\n{before}{after}\n{indent}^\n")
    }
}

/// The name of each function that was running when an error was made, innermost first. Built-ins have no place.
pub fn frames_of(vm: &mut Vm, error: Value) -> Vec<(Option<String>, Option<Place>)> {
    let sites = stack::sites_of(vm, error);
    let describe = |site: crate::error::call_site::Site| {
        (
            site.function_name(vm).map(|name| name.to_rust_string(vm)),
            (!site.is_native()).then(|| Place::of_frame(site.frame)),
        )
    };
    sites.map(describe).collect()
}
