//! The command line.

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use carnot::{Builder, Diagnostics, Setting, Syntax, Tier};
use carnot_runtime::Format;
use lexopt::prelude::*;

use crate::explain::Outputs;

const HELP: &str = "\
Usage: carnot [OPTIONS] FILE [ARGS...]    run a file, or standard input for -
       carnot [OPTIONS] -e CODE           run code
       carnot [OPTIONS] -p EXPRESSION     print an expression
       carnot [OPTIONS]                   start the REPL
       carnot explain [OPTIONS] FILE …    run, then say what was slow and why

Options:
  --script, --module             what the input is; by default Node's rules decide
  -I, --include FILE             run this script first, in the same realm; may be repeated
  -r, --require MODULE           load this module first; may be repeated
  --check                        report early errors, and run nothing
  --max-heap MEGABYTES           stop a program that keeps more memory than this
  --timeout SECONDS              stop a program that runs longer than this
  --max-tier TIER                interpreter, baseline, mid or top
  --jitless                      the same as --max-tier interpreter
  --no-cache                     neither read nor write compiled WebAssembly; CARNOT_CACHE_DIR moves it
  --no-lazy                      compile functions before their first call
  --expose-gc                    define gc()
  --expose-262                   define print and $262, and ignore unhandled rejections
  --allow-natives-syntax         accept V8's %HaveSameMap(a, b) and its kin
  --html OUT, --json             with explain: also write a page, or give the report as JSON
  --cpu-prof, --cpu-prof-name OUT
                                 write a profile for Chrome's developer tools
  --count-functions              say how many functions were compiled eagerly, lazily and never
  --trace-ic, --trace-gc         report each site that meets a new shape, or each collection
  --print-tokens, --print-ast    show the tokens, or the tree as ESTree JSON
  --print-bytecode               show the bytecode of each function that runs
  --print-bytecode-filter NAME   only of this function; NAME* matches a prefix
  --trace-opt, --trace-deopt, --trace-osr
                                 report when optimized code is made, left, or entered in a loop
  --print-ir, --print-opt-code   show the graph after each pass, or the machine code
  --print-opt-code-filter NAME   only of this function
  --verify-ir                    check the graph after each pass
  --disable-pass NAME            leave out one pass of the optimizer; may be repeated
  --perf-map                     name compiled functions for perf
  --stress-jit, --stress-deopt, --stress-gc
                                 compile, deoptimize or collect very often, to find faults
  -h, --help
  -v, --version";

pub enum Command {
    Print(&'static str),
    Run(Box<Run>),
}

#[derive(Default)]
pub struct Run {
    pub builder: Builder,
    pub input: Input,
    pub includes: Vec<PathBuf>,
    pub required: Vec<String>,
    pub format: Option<Format>,
    pub only_checks: bool,
    pub shown: Vec<Syntax>,
    pub timeout: Option<Duration>,
    pub ignores_rejections: bool,
    pub outputs: Outputs,
    skips_cache: bool,
    /// What follows the options, and belongs to the program.
    pub arguments: Vec<String>,
}

#[derive(Default)]
pub enum Input {
    File(PathBuf),
    Standard,
    Code(String),
    Expression(String),
    /// The REPL at a terminal, and otherwise standard input.
    #[default]
    Unnamed,
}

pub fn parse(mut parser: lexopt::Parser) -> Result<Command, lexopt::Error> {
    let (mut run, mut diagnostics) =
        (Run::default(), Diagnostics { disassembler: Some(crate::disassemble::disassemble), ..Diagnostics::default() });
    let (mut prints_bytecode, mut filter) = (false, "*".to_owned());
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(Command::Print(HELP)),
            Short('v') | Long("version") => return Ok(Command::Print(concat!("carnot ", env!("CARGO_PKG_VERSION")))),
            Short('e') | Long("eval") => run.input = Input::Code(parser.value()?.string()?),
            Short('p') | Long("print") => run.input = Input::Expression(parser.value()?.string()?),
            Short('I') | Long("include") => run.includes.push(parser.value()?.into()),
            Short('r') | Long("require") => run.required.push(parser.value()?.string()?),
            Long("print-bytecode") => prints_bytecode = true,
            Long("print-bytecode-filter") => filter = parser.value()?.string()?,
            Long("disable-pass") => diagnostics.disabled_passes.push(parser.value()?.string()?),
            Long("print-opt-code-filter") => diagnostics.filter = Some(parser.value()?.string()?),
            Long(name) if diagnose(&mut diagnostics, name) => {}
            Long(name) => {
                // The name borrows the parser, which may have to read a value.
                let name = name.to_owned();
                run.apply(&name, &mut parser)?;
            }
            Short(_) => return Err(argument.unexpected()),
            Value(first) if first == "explain" && !run.outputs.explains && matches!(run.input, Input::Unnamed) => {
                run.outputs.explains = true
            }
            Value(first) => run.take_rest(first, parser.raw_args()?),
        }
    }
    if run.format == Some(Format::Module) && matches!(run.input, Input::Expression(_)) {
        return Err("-p cannot be used with --module".into());
    }
    let builder = run.builder.diagnostics(diagnostics).time_zone(Setting::System).locale(Setting::System);
    let builder = cache_folder().filter(|_| !run.skips_cache).into_iter().fold(builder, Builder::cache_folder);
    run.builder = if prints_bytecode { print_bytecode(builder, filter) } else { builder };
    Ok(Command::Run(Box::new(run)))
}

impl Run {
    fn apply(&mut self, name: &str, parser: &mut lexopt::Parser) -> Result<(), lexopt::Error> {
        self.ignores_rejections |= name == "expose-262";
        match name {
            "check" => self.only_checks = true,
            "count-functions" => self.outputs.counts_functions = true,
            "cpu-prof" => {
                _ = self.outputs.cpu_profile.get_or_insert(
                    std::path::absolute(format!("CPU.{}.cpuprofile", std::process::id())).map_err(unusable)?,
                )
            }
            "cpu-prof-name" => self.outputs.cpu_profile = Some(output_path(parser, "cpuprofile")?),
            "html" if self.outputs.explains => self.outputs.page = Some(output_path(parser, "html")?),
            "json" if self.outputs.explains => self.outputs.is_json = true,
            "no-cache" => self.skips_cache = true,
            "module" => self.format = Some(Format::Module),
            "print-ast" => self.shown.push(Syntax::Tree),
            "print-tokens" => self.shown.push(Syntax::Tokens),
            "script" => self.format = Some(Format::Script),
            "timeout" => self.timeout = Some(parser.value()?.parse_with(parse_seconds)?),
            _ => self.builder = configure(std::mem::take(&mut self.builder), name, parser)?,
        }
        Ok(())
    }

    fn take_rest(&mut self, mut first: OsString, others: impl Iterator<Item = OsString>) {
        match self.input {
            Input::Unnamed if first == "-" => self.input = Input::Standard,
            Input::Unnamed => {
                self.input = Input::File(first.clone().into());
                first = std::path::absolute(&first).map_or(first, PathBuf::into_os_string);
            }
            _ => {}
        }
        self.arguments = [first].into_iter().chain(others).map(|word| word.to_string_lossy().into_owned()).collect();
    }
}

/// <https://specifications.freedesktop.org/basedir-spec/latest/>
fn cache_folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || {
        variable("XDG_CACHE_HOME").filter(|path| path.is_absolute()).or_else(|| Some(variable("HOME")?.join(".cache")))
    };
    variable("CARNOT_CACHE_DIR").map_or_else(|| Some(shared()?.join("carnot")), |path| std::path::absolute(path).ok())
}

/// Insisting on the extension keeps a forgotten name from overwriting the program.
fn output_path(parser: &mut lexopt::Parser, extension: &str) -> Result<PathBuf, lexopt::Error> {
    let path = PathBuf::from(parser.value()?);
    if path.extension().is_none_or(|given| !given.eq_ignore_ascii_case(extension)) {
        return Err(
            format!("expected a file to write whose name ends in .{extension}, and not {}", path.display()).into()
        );
    }
    std::path::absolute(path).map_err(unusable)
}

fn unusable(error: io::Error) -> lexopt::Error {
    lexopt::Error::Custom(error.into())
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a number of seconds above 0")
}

/// Turns on the report that an option names, if it names one.
fn diagnose(diagnostics: &mut Diagnostics, name: &str) -> bool {
    match name {
        "perf-map" => diagnostics.perf_map = true,
        "print-ir" => diagnostics.print_ir = true,
        "print-opt-code" => diagnostics.print_code = true,
        "trace-gc" => diagnostics.trace_gc = true,
        "trace-ic" => diagnostics.trace_ic = true,
        "trace-deopt" => diagnostics.trace_deopt = true,
        "trace-opt" => diagnostics.trace_opt = true,
        "trace-osr" => diagnostics.trace_osr = true,
        "verify-ir" => diagnostics.verify_ir = true,
        _ => return false,
    }
    true
}

/// Applies an option of the engine itself.
fn configure(builder: Builder, name: &str, parser: &mut lexopt::Parser) -> Result<Builder, lexopt::Error> {
    Ok(match name {
        "allow-natives-syntax" => builder.allow_natives_syntax(true),
        "expose-262" => builder.expose_test262(true),
        "expose-gc" => builder.expose_gc(true),
        "jitless" => builder.max_tier(Tier::Interpreter),
        "max-heap" => builder.memory_limit((parser.value()?.parse::<NonZeroU32>()?.get() as usize) << 20),
        "max-tier" => builder.max_tier(parser.value()?.parse_with(parse_tier)?),
        "no-lazy" => builder.lazy(false),
        "stress-deopt" => builder.stress_deopt(true),
        "stress-gc" => builder.stress_gc(true),
        "stress-jit" => builder.stress_jit(true),
        _ => return Err(Long(name).unexpected()),
    })
}

fn parse_tier(name: &str) -> Result<Tier, &'static str> {
    match name {
        "interpreter" => Ok(Tier::Interpreter),
        "baseline" => Ok(Tier::Baseline),
        "mid" => Ok(Tier::Mid),
        "top" => Ok(Tier::Top),
        _ => Err("expected interpreter, baseline, mid or top"),
    }
}

fn print_bytecode(builder: Builder, filter: String) -> Builder {
    builder.on_bytecode(move |name, listing| {
        if filter.strip_suffix('*').map_or(name == filter, |prefix| name.starts_with(prefix)) {
            // The program's own output reports a closed stream.
            let _ = writeln!(io::stdout(), "{listing}");
        }
    })
}
