//! The entry points: from source text to bytecode.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use carnot_syntax::ast::Ast;
use carnot_syntax::{Context, ErrorKind, Goal, Program, RegExpValidator, StackLimit};

use crate::generator::{self, Job, Origin, Recipe, Surroundings, Unit};
use crate::{EvalContext, FunctionCode, FunctionInfo, FunctionKind, ModuleCode, Source};

#[derive(Clone)]
pub struct Options {
    pub stack_limit: StackLimit,
    /// Takes a pattern and its flags, and gives the whole message if they are malformed.
    pub validate_regexp: RegExpValidator,
    /// If false, all inner functions are compiled at once.
    pub lazy: bool,
    /// Whether `%Name` is the name of a global variable.
    pub allows_natives: bool,
}

impl Options {
    fn for_parser(&self) -> carnot_syntax::Options {
        let Self { stack_limit, validate_regexp, lazy, allows_natives } = self.clone();
        carnot_syntax::Options { stack_limit, validate_regexp, lazy, allows_natives }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CompileError {
    Syntax {
        message: String,
        span: Range<u32>,
    },
    /// The code nests deeper than the native stack allows.
    TooDeep,
    /// The code needs more registers or bytes than bytecode can address.
    TooLarge,
}

impl From<carnot_syntax::Error> for CompileError {
    fn from(error: carnot_syntax::Error) -> Self {
        match error.kind {
            ErrorKind::Syntax(message) => Self::Syntax { message, span: error.span.start..error.span.end },
            ErrorKind::TooDeep => Self::TooDeep,
            ErrorKind::TooLong => Self::TooLarge,
        }
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Syntax { message, .. } => message,
            Self::TooDeep => "Maximum call stack size exceeded",
            Self::TooLarge => "Code is too large to compile",
        })
    }
}

impl std::error::Error for CompileError {}

/// The function returns the script's completion value.
pub fn compile_script(source: &Arc<Source>, options: &Options) -> Result<Arc<FunctionInfo>, CompileError> {
    let (program, unit) = parse(source, Goal::Script, options)?;
    compile_program(&program, unit, FunctionKind::Script, Surroundings::default(), options)
}

pub fn compile_module(source: &Arc<Source>, options: &Options) -> Result<ModuleCode, CompileError> {
    let (program, unit) = parse(source, Goal::Module, options)?;
    let function = compile_program(&program, unit, FunctionKind::Module, Surroundings::default(), options)?;
    Ok(generator::module_record(&program, function))
}

/// An indirect eval has no context.
pub fn compile_eval(
    source: &Arc<Source>,
    context: Option<&Arc<EvalContext>>,
    options: &Options,
) -> Result<Arc<FunctionInfo>, CompileError> {
    let surroundings = context.map(|context| context.surroundings.clone()).unwrap_or_default();
    let goal = Goal::Eval {
        context: context.map_or(Context::empty(), |context| context.syntax),
        has_private_name: &|name| surroundings.declares(name),
    };
    let (program, unit) = parse(source, goal, options)?;
    compile_program(&program, unit, FunctionKind::Eval, surroundings, options)
}

/// Compiles what a `Function` constructor makes of its arguments. `name` names the source.
///
/// <https://tc39.es/ecma262/#sec-createdynamicfunction>
pub fn compile_dynamic_function(
    name: String,
    kind: FunctionKind,
    parameters: &[u8],
    body: &[u8],
    options: &Options,
) -> Result<Arc<FunctionInfo>, CompileError> {
    let keywords = match kind {
        FunctionKind::Generator => "function*",
        FunctionKind::Async => "async function",
        FunctionKind::AsyncGenerator => "async function*",
        _ => "function",
    };
    let head = [keywords.as_bytes(), b" anonymous(", parameters, b"\n"].concat();
    let source = Source::new(name, [&head, &b") {\n"[..], body, b"\n}"].concat());
    compile_lone_function(&source, head.len() as u32, "anonymous", options)
}

/// Compiles a source from [`Source::as_function_body`].
pub fn compile_function_body(source: &Arc<Source>, options: &Options) -> Result<Arc<FunctionInfo>, CompileError> {
    compile_lone_function(source, source.prefix - ") {".len() as u32, "", options)
}

fn compile_lone_function(
    source: &Arc<Source>,
    parameters_end: u32,
    name: &str,
    options: &Options,
) -> Result<Arc<FunctionInfo>, CompileError> {
    let (program, unit) = parse(source, Goal::DynamicFunction { parameters_end }, options)?;
    let function = program.ast.declared_function(program.ast[program.body][0]).expect("the goal is one function");
    let summary = program.ast[function].summary;
    let info = Arc::new(generator::function_info(&unit, summary, name.into(), Surroundings::default()));
    generator::generate(&program.ast, &info, Job::Function(function), options)?;
    Ok(info)
}

/// A stage of parsing that can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// One line for each token.
    Tokens,
    /// ESTree, as JSON.
    Tree,
}

pub fn show_syntax(source: &Source, is_module: bool, stage: Syntax, options: &Options) -> Result<String, CompileError> {
    let whole = carnot_syntax::Whole::parse(
        &source.text,
        if is_module { Goal::Module } else { Goal::Script },
        &options.for_parser(),
    )?;
    Ok(match stage {
        Syntax::Tokens => whole.list_tokens(),
        Syntax::Tree => whole.to_estree(options.stack_limit.clone())?,
    })
}

fn parse(source: &Arc<Source>, goal: Goal<'_>, options: &Options) -> Result<(Program, Arc<Unit>), CompileError> {
    let (program, outline) = carnot_syntax::parse_program(&source.text, goal, &options.for_parser())?;
    Ok((program, Arc::new(Unit { source: source.clone(), outline })))
}

fn compile_program(
    program: &Program,
    unit: Arc<Unit>,
    kind: FunctionKind,
    surroundings: Surroundings,
    options: &Options,
) -> Result<Arc<FunctionInfo>, CompileError> {
    let info = Arc::new(FunctionInfo {
        source: unit.source.clone(),
        span: 0..unit.source.text.len() as u32,
        name: "".into(),
        length: 0,
        kind,
        strict: program.is_strict,
        origin: Origin { unit, surroundings, recipe: Recipe::Immediate },
        code: Default::default(),
    });
    generator::generate(&program.ast, &info, Job::Program { scope: program.scope, body: program.body }, options)?;
    Ok(info)
}

impl FunctionInfo {
    /// The bytecode, generated now if this is its first use.
    pub fn compile(&self, options: &Options) -> Result<&FunctionCode, CompileError> {
        if let Some(code) = self.code() {
            return Ok(code);
        }
        let (ast, job) = match self.origin.recipe {
            Recipe::Parse(summary) => {
                let outline = &self.origin.unit.outline;
                let (ast, function) =
                    carnot_syntax::parse_function(&self.source.text, outline, summary, &options.for_parser())?;
                (ast, Job::Function(function))
            }
            Recipe::DefaultConstructor => (Ast::default(), Job::DefaultConstructor),
            Recipe::Immediate => unreachable!("such a function is compiled before it is handed out"),
        };
        generator::generate(&ast, self, job, options)
    }
}
