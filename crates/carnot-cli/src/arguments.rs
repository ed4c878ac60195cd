//! The command line.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;

use carnot::{Builder, Diagnostics, Setting, Syntax, Tier};
use lexopt::prelude::*;

const HELP: &str = "\
Usage: carnot [OPTIONS] FILE [ARGS...]    run a file, or standard input for -
       carnot [OPTIONS] -e CODE           run code
       carnot [OPTIONS] -p EXPRESSION     print an expression

Options:
  --script, --module             what the input is; by default only .mjs files are modules
  -I, --include FILE             run this script first, in the same realm; may be repeated
  --check                        report early errors, and run nothing
  --max-heap MEGABYTES           stop a program that keeps more memory than this
  --max-tier TIER                interpreter, baseline, mid or top
  --jitless                      the same as --max-tier interpreter
  --no-lazy                      compile functions before their first call
  --expose-gc                    define gc()
  --expose-262                   define print and $262, and ignore unhandled rejections
  --allow-natives-syntax         accept V8's %HaveSameMap(a, b) and its kin
  --print-tokens, --print-ast    show the tokens, or the tree as ESTree JSON
  --print-bytecode               show the bytecode of each function that runs
  --print-bytecode-filter NAME   only of this function; NAME* matches a prefix
  --trace-opt, --trace-deopt, --trace-osr
                                 report when optimized code is made, left, or entered in a loop
  --print-ir, --print-opt-code   show the graph after each pass, or the machine code
  --print-opt-code-filter NAME   only of this function
  --verify-ir                    check the graph after each pass
  --perf-map                     name compiled functions for perf
  --stress-jit, --stress-deopt, --stress-gc
                                 compile, deoptimize or collect very often, to find faults
  -h, --help
  -v, --version";

pub enum Command {
    Print(&'static str),
    Run(Box<Run>),
}

pub struct Run {
    pub builder: Builder,
    pub input: Input,
    pub includes: Vec<PathBuf>,
    pub is_module: bool,
    pub only_checks: bool,
    pub shown: Vec<Syntax>,
}

pub enum Input {
    File(PathBuf),
    Standard,
    Code(String),
    Expression(String),
}

pub fn parse(mut parser: lexopt::Parser) -> Result<Command, lexopt::Error> {
    let (mut builder, mut input, mut includes) = (Builder::default(), None, Vec::new());
    let (mut is_module, mut only_checks, mut prints_bytecode, mut filter) = (None, false, false, "*".to_owned());
    let (mut diagnostics, mut shown) = (Diagnostics::default(), Vec::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(Command::Print(HELP)),
            Short('v') | Long("version") => return Ok(Command::Print(concat!("carnot ", env!("CARGO_PKG_VERSION")))),
            Short('e') | Long("eval") => input = Some(Input::Code(parser.value()?.string()?)),
            Short('p') | Long("print") => input = Some(Input::Expression(parser.value()?.string()?)),
            Short('I') | Long("include") => includes.push(parser.value()?.into()),
            Long(kind @ ("script" | "module")) => is_module = Some(kind == "module"),
            Long("check") => only_checks = true,
            Long("print-ast") => shown.push(Syntax::Tree),
            Long("print-tokens") => shown.push(Syntax::Tokens),
            Long("print-bytecode") => prints_bytecode = true,
            Long("print-bytecode-filter") => filter = parser.value()?.string()?,
            Long("disable-pass") => diagnostics.disabled_passes.push(parser.value()?.string()?),
            Long("print-opt-code-filter") => diagnostics.filter = Some(parser.value()?.string()?),
            Long(name) if diagnose(&mut diagnostics, name) => {}
            Long(name) => {
                // The name borrows the parser, which may have to read a value.
                let name = name.to_owned();
                builder = configure(builder, &name, &mut parser)?;
            }
            Short(_) => return Err(argument.unexpected()),
            Value(path) => {
                // What follows belongs to the program.
                input.get_or_insert(if path == "-" { Input::Standard } else { Input::File(path.into()) });
                break;
            }
        }
    }
    let input = input.ok_or("nothing to run: give a FILE, -e or -p")?;
    let is_module =
        is_module.unwrap_or(matches!(&input, Input::File(path) if path.extension().is_some_and(|end| end == "mjs")));
    if is_module && matches!(input, Input::Expression(_)) {
        return Err("-p cannot be used with --module".into());
    }
    let builder = builder.diagnostics(diagnostics).time_zone(Setting::System).locale(Setting::System);
    let builder = if prints_bytecode { print_bytecode(builder, filter) } else { builder };
    Ok(Command::Run(Box::new(Run { builder, input, includes, is_module, only_checks, shown })))
}

/// Turns on the report that an option names, if it names one.
fn diagnose(diagnostics: &mut Diagnostics, name: &str) -> bool {
    match name {
        "perf-map" => diagnostics.perf_map = true,
        "print-ir" => diagnostics.print_ir = true,
        "print-opt-code" => diagnostics.disassembler = Some(crate::disassemble::disassemble),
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
        "max-heap" => builder.heap_limit((parser.value()?.parse::<NonZeroU32>()?.get() as usize) << 20),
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
