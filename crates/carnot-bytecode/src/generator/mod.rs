//! The generator: one walk over a function's tree that emits its bytecode.
//!
//! Registers are allocated as a stack: `this`, the parameters, then variables and temporaries as they come and go.
//! An expression is compiled for its destination, for its effect, or as a branch.
//!
//! Failure is sticky. A method that meets a limit records it and returns, and the code is thrown away at the end.

mod arguments;
mod assignment;
mod builder;
mod call;
mod class;
mod condition;
mod constants;
mod control;
mod coroutine;
mod culprit;
mod declarations;
mod disposal;
mod expression;
mod folding;
mod function;
mod iteration;
mod literal;
mod module;
mod operators;
mod pattern;
mod private;
mod reference;
mod scopes;
mod statement;
mod surroundings;
mod switch;
mod variables;

use std::sync::Arc;

use carnot_syntax::ast::{Ast, Function, Id, List, StatementId};
use carnot_syntax::scope::ScopeId;
use carnot_syntax::{Atom, Outline, Span, SummaryId};

use self::arguments::ArgumentsObject;
use self::builder::Builder;
use self::class::Initializer;
use self::constants::Constants;
use self::control::Control;
use self::disposal::Resource;
pub(crate) use self::function::function_info;
pub(crate) use self::module::module_record;
use self::scopes::Scopes;
pub(crate) use self::surroundings::Surroundings;
use crate::Instruction::{self, CallRuntime, LoadInt, LoadUndefined, Move};
use crate::{
    Arguments, CompileError, Fault, FunctionCode, FunctionInfo, Int, Label, Options, Range, Read, Register, Runtime,
    SiteTable, Source, Write,
};

/// A source that has been checked.
#[derive(Debug)]
pub(crate) struct Unit {
    pub source: Arc<Source>,
    pub outline: Outline,
}

/// What a function's bytecode is made from.
#[derive(Debug)]
pub(crate) struct Origin {
    pub unit: Arc<Unit>,
    pub surroundings: Surroundings,
    pub recipe: Recipe,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Recipe {
    Parse(SummaryId),
    DefaultConstructor,
    /// Compiled from the tree that it was found in, before anything can call it.
    Immediate,
}

#[derive(Clone, Copy)]
pub(crate) enum Job {
    Program { scope: ScopeId, body: List<StatementId> },
    Function(Id<Function>),
    DefaultConstructor,
    Initializer(Initializer),
}

/// Compiles a function, and with it the inner ones whose trees are in `ast`.
pub(crate) fn generate<'a>(
    ast: &Ast,
    info: &'a FunctionInfo,
    job: Job,
    options: &Options,
) -> Result<&'a FunctionCode, CompileError> {
    let mut pending = Vec::new();
    let code = generate_one(ast, info, job, options, &mut pending)?;
    while let Some((inner, job)) = pending.pop() {
        let code = generate_one(ast, &inner, job, options, &mut pending)?;
        inner.code.get_or_init(|| code);
    }
    Ok(info.code.get_or_init(|| code))
}

fn generate_one(
    ast: &Ast,
    info: &FunctionInfo,
    job: Job,
    options: &Options,
    pending: &mut Vec<(Arc<FunctionInfo>, Job)>,
) -> Result<FunctionCode, CompileError> {
    let mut generator = Generator::new(ast, info, options, ArgumentsObject::Undecided);
    generator.run(job);
    if generator.arguments_object == ArgumentsObject::Escaped {
        generator = Generator::new(ast, info, options, ArgumentsObject::Real);
        generator.run(job);
    }
    pending.append(&mut generator.inner_jobs);
    generator.finish()
}

/// What a register holds, as far as evaluation order is concerned.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// Nothing that the program can see, so it may be written early and often.
    Temporary,
    /// A variable that is never assigned again.
    Constant,
    Variable(Atom),
}

struct Generator<'a> {
    ast: &'a Ast,
    info: &'a FunctionInfo,
    unit: &'a Arc<Unit>,
    options: &'a Options,
    builder: Builder,
    constants: Constants,
    sites: SiteTable,
    /// The stack of live registers.
    registers: Vec<Content>,
    register_count: usize,
    scopes: Scopes,
    controls: Vec<Control>,
    /// The `using` declarations still to come in the open scopes, the next one last.
    resources: Vec<Resource>,
    /// Unlike the function's own strictness, this is also true within a class.
    is_strict: bool,
    parameter_count: u16,
    keeps_arguments: bool,
    takes_new_target: bool,
    arguments_object: ArgumentsObject,
    coroutine: Option<Register>,
    /// The completion value of a script or eval.
    completion: Option<Register>,
    /// Where the optional chain being compiled goes when it is cut short.
    chain_exit: Option<Label>,
    inner_jobs: Vec<(Arc<FunctionInfo>, Job)>,
    failure: Option<CompileError>,
}

impl<'a> Generator<'a> {
    fn new(ast: &'a Ast, info: &'a FunctionInfo, options: &'a Options, arguments_object: ArgumentsObject) -> Self {
        Self {
            ast,
            info,
            unit: &info.origin.unit,
            options,
            builder: Builder::new(info.span.start),
            constants: Constants::default(),
            sites: SiteTable::default(),
            registers: vec![Content::Constant],
            register_count: 1,
            scopes: Scopes::default(),
            controls: Vec::new(),
            resources: Vec::new(),
            is_strict: info.strict,
            parameter_count: 0,
            keeps_arguments: false,
            takes_new_target: false,
            arguments_object,
            coroutine: None,
            completion: None,
            chain_exit: None,
            inner_jobs: Vec::new(),
            failure: None,
        }
    }

    fn run(&mut self, job: Job) {
        match job {
            Job::Program { scope, body } => self.program(scope, body),
            Job::Function(function) => self.function(function),
            Job::DefaultConstructor => self.default_constructor(),
            Job::Initializer(initializer) => self.class_initializer(initializer),
        }
    }

    fn finish(self) -> Result<FunctionCode, CompileError> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        let assembly = self.builder.finish().ok_or(CompileError::TooLarge)?;
        Ok(FunctionCode {
            instructions: assembly.instructions,
            register_count: self.register_count as u16,
            parameter_count: self.parameter_count,
            keeps_arguments: self.keeps_arguments,
            takes_new_target: self.takes_new_target,
            constants: self.constants.into_list(),
            sites: self.sites,
            jump_tables: assembly.jump_tables,
            handlers: assembly.handlers,
            positions: assembly.positions,
        })
    }

    fn fail(&mut self, failure: CompileError) {
        self.failure.get_or_insert(failure);
    }

    /// Every cycle of recursive calls asks this first.
    fn must_stop(&mut self) -> bool {
        if self.options.stack_limit.is_exceeded() {
            self.fail(CompileError::TooDeep);
        }
        self.failure.is_some()
    }

    fn text(&self, span: Span) -> &'a [u8] {
        span.text(&self.unit.source.text)
    }

    fn name(&self, atom: Atom) -> &'a str {
        self.unit.outline.names.text(atom)
    }

    fn temporary(&mut self) -> Register {
        if self.registers.len() == usize::from(u16::MAX) {
            self.fail(CompileError::TooLarge);
            return Register::THIS;
        }
        self.registers.push(Content::Temporary);
        self.register_count = self.register_count.max(self.registers.len());
        Register(self.registers.len() as u16 - 1)
    }

    /// Makes a range of the registers allocated since the stack had this height.
    fn range_from(&self, height: usize) -> Range {
        let count = (self.registers.len() - height) as u16;
        Range { first: if count == 0 { Register::THIS } else { Register(height as u16) }, count }
    }

    fn release(&mut self, height: usize) {
        self.registers.truncate(height);
        self.builder.forget_defaults(height);
    }

    /// Frees the registers that `generate` allocates.
    #[inline]
    fn with_temporaries<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.registers.len();
        let result = generate(self);
        self.release(height);
        result
    }

    /// A register for the steps towards a value that is due in `dst`. A variable must not see those.
    fn scratch_for(&mut self, dst: Register) -> Register {
        if self.is_temporary(dst) { dst } else { self.temporary() }
    }

    fn is_temporary(&self, register: Register) -> bool {
        self.registers[register.index()] == Content::Temporary
    }

    /// Keeps the value in `register` safe from the assignments in the code that is evaluated next.
    fn guard(&mut self, register: Register, later: Span) -> Register {
        match self.registers[register.index()] {
            Content::Variable(name) if self.ast.may_assign(later, name) => self.copy(register),
            _ => register,
        }
    }

    fn copy(&mut self, src: Register) -> Register {
        self.produce(|dst| Move { dst, src: Read(src) })
    }

    #[inline]
    fn emit(&mut self, instruction: Instruction) {
        self.builder.emit(instruction);
    }

    /// Emits an instruction that writes a new temporary.
    #[inline]
    fn produce(&mut self, instruction: impl FnOnce(Write) -> Instruction) -> Register {
        let dst = self.temporary();
        self.emit(instruction(Write(dst)));
        dst
    }

    fn move_to(&mut self, dst: Register, src: Register) {
        if dst != src {
            self.emit(Move { dst: Write(dst), src: Read(src) });
        }
    }

    fn undefined(&mut self) -> Register {
        self.produce(|dst| LoadUndefined { dst })
    }

    fn integer(&mut self, value: i32) -> Register {
        self.produce(|dst| LoadInt { dst, value: Int(value) })
    }

    fn boolean(&mut self, value: bool) -> Register {
        self.produce(|dst| Instruction::LoadBoolean { dst, value })
    }

    /// Packs registers as arguments, and copies those past the third into a run if they are not one.
    fn pack_arguments(&mut self, registers: &[Register]) -> Arguments {
        let (first, rest) = registers.split_at(registers.len().min(3));
        let mut leading = [Register::THIS; 3];
        leading[..first.len()].copy_from_slice(first);
        let mut start = rest.first().copied().unwrap_or(Register::THIS);
        if !rest.windows(2).all(|pair| pair[1].index() == pair[0].index() + 1) {
            let height = self.registers.len();
            for &register in rest {
                self.copy(register);
            }
            start = self.range_from(height).first;
        }
        if self.failure.is_some() || registers.len() > usize::from(u16::MAX) {
            self.fail(CompileError::TooLarge);
            return Arguments { count: 0, leading, rest: start };
        }
        Arguments { count: registers.len() as u16, leading, rest: start }
    }

    fn runtime_into(&mut self, dst: Register, operation: Runtime, arguments: &[Register]) {
        self.with_temporaries(|this| {
            let arguments = this.pack_arguments(arguments);
            this.emit(CallRuntime { dst: Write(dst), operation, arguments });
        });
    }

    fn runtime_value(&mut self, operation: Runtime, arguments: &[Register]) -> Register {
        let dst = self.temporary();
        self.runtime_into(dst, operation, arguments);
        dst
    }

    fn runtime(&mut self, operation: Runtime, arguments: &[Register]) {
        self.with_temporaries(|this| this.runtime_value(operation, arguments));
    }

    fn throw_fault(&mut self, fault: Fault, detail: Option<Register>) {
        self.with_temporaries(|this| {
            let fault = this.integer(fault as i32);
            match detail {
                Some(detail) => this.runtime_into(fault, Runtime::ThrowFault, &[fault, detail]),
                None => this.runtime_into(fault, Runtime::ThrowFault, &[fault]),
            }
        });
    }
}
