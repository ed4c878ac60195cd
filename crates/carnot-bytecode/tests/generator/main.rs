//! Tests that go from source text to bytecode.

mod entry_points;
mod listings;
mod random;

use std::sync::Arc;

use carnot_bytecode::{CompileError, Constant, FunctionInfo, Options, Source, compile_script};
use carnot_syntax::StackLimit;

fn options(lazy: bool) -> Options {
    Options { stack_limit: StackLimit::after(1 << 20), validate_regexp: |_, _| Ok(()), lazy, allows_natives: false }
}

fn source(text: &str) -> Arc<Source> {
    Source::new("test.js".into(), text.into())
}

fn inner_functions(function: &FunctionInfo) -> Vec<Arc<FunctionInfo>> {
    let constants = function.code().into_iter().flat_map(|code| &code.constants);
    constants.filter_map(|each| if let Constant::Function(inner) = each { Some(inner.clone()) } else { None }).collect()
}

/// Compiles and verifies a script and every function in it, and lists them with outer ones first.
fn compile_all(text: &str, lazy: bool) -> Result<Vec<Arc<FunctionInfo>>, CompileError> {
    let mut functions = vec![compile_script(&source(text), &options(lazy))?];
    let mut index = 0;
    while let Some(function) = functions.get(index).cloned() {
        if let Err(fault) = function.compile(&options(lazy))?.verify() {
            panic!("{fault}\n{text}\n{}", function.listing());
        }
        functions.extend(inner_functions(&function));
        index += 1;
    }
    Ok(functions)
}
