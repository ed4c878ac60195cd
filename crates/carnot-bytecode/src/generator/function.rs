//! Closures, and the prologue and epilogue of a function.

use std::sync::Arc;

use carnot_syntax::ast::{Body, Definition, ExpressionId, ExpressionKind, Function, Id};
use carnot_syntax::scope::{ScopeId, VariableKind};
use carnot_syntax::{Atom, FunctionFlags, FunctionKind as Syntax, Summary, SummaryId};

use super::pattern::Mode;
use super::scopes::ScopeOptions;
use super::surroundings::{MethodSlots, Surroundings};
use super::{Generator, Job, Origin, Recipe, Unit};
use crate::Instruction::{CoerceThis, CreateRest, LoadCallee, LoadUndefined, NewClosure, TakeNewTarget};
use crate::{Constant, Count, FunctionInfo, FunctionKind, Read, Register, Runtime, Text, Update, Write};

/// The name that an anonymous function or class takes from its context.
#[derive(Clone)]
pub(super) enum Naming {
    None,
    Atom(Atom),
    Text(Text),
    /// The computed key in this register.
    Key(Register),
}

impl Naming {
    pub fn of_variable(name: Atom) -> Self {
        Self::Atom(if name == Atom::DEFAULT_EXPORT { Atom::DEFAULT } else { name })
    }
}

pub(crate) fn function_info(unit: &Arc<Unit>, id: SummaryId, name: Text, surroundings: Surroundings) -> FunctionInfo {
    let summary = &unit.outline[id];
    FunctionInfo {
        source: unit.source.clone(),
        span: summary.span.start..summary.span.end,
        name,
        length: summary.length.try_into().unwrap_or(u16::MAX),
        kind: function_kind(summary),
        strict: summary.flags.contains(FunctionFlags::STRICT),
        origin: Origin { unit: unit.clone(), surroundings, recipe: Recipe::Parse(id) },
        code: Default::default(),
    }
}

fn function_kind(summary: &Summary) -> FunctionKind {
    let is_async = summary.flags.contains(FunctionFlags::ASYNC);
    match summary.kind {
        _ if summary.flags.contains(FunctionFlags::GENERATOR) && is_async => FunctionKind::AsyncGenerator,
        _ if summary.flags.contains(FunctionFlags::GENERATOR) => FunctionKind::Generator,
        _ if is_async => FunctionKind::Async,
        Syntax::Declaration | Syntax::Expression => FunctionKind::Normal,
        Syntax::Arrow => FunctionKind::Arrow,
        Syntax::BaseConstructor => FunctionKind::BaseConstructor,
        Syntax::DerivedConstructor => FunctionKind::DerivedConstructor,
        Syntax::Method | Syntax::Getter | Syntax::Setter | Syntax::FieldInitializer | Syntax::StaticBlock => {
            FunctionKind::Method
        }
    }
}

impl<'a> Generator<'a> {
    pub(super) fn summary(&self, function: Id<Function>) -> &'a Summary {
        &self.unit.outline[self.ast[function].summary]
    }

    pub(super) fn uses_home_object(&self, function: Id<Function>) -> bool {
        self.summary(function).flags.contains(FunctionFlags::USES_HOME_OBJECT)
    }

    pub(super) fn static_name(&self, naming: Naming) -> Text {
        match naming {
            Naming::Atom(atom) => self.name(atom).into(),
            Naming::Text(text) => text,
            Naming::None | Naming::Key(_) => "".into(),
        }
    }

    /// Makes a closure of anything but a method.
    pub(super) fn function_value(&mut self, function: Id<Function>, dst: Register, naming: Naming) {
        let summary = self.summary(function);
        let naming = summary.name.map_or(naming, |name| Naming::Atom(name.atom));
        let key = if let Naming::Key(key) = naming { Some(key) } else { None };
        let method =
            if summary.kind == Syntax::Arrow { self.info.origin.surroundings.method } else { MethodSlots::default() };
        self.closure(function, dst, self.static_name(naming), method);
        if let Some(key) = key {
            self.runtime(Runtime::SetFunctionName, &[dst, key]);
        }
    }

    pub(super) fn closure(&mut self, function: Id<Function>, dst: Register, name: Text, method: MethodSlots) {
        let info = function_info(self.unit, self.ast[function].summary, name, self.surroundings(method));
        self.new_closure(dst, info, self.job_for(function));
    }

    /// A function is compiled along with this one if the parser kept its tree.
    pub(super) fn job_for(&self, function: Id<Function>) -> Option<Job> {
        self.ast[function].definition.map(|_| Job::Function(function))
    }

    pub(super) fn new_closure(&mut self, dst: Register, info: FunctionInfo, job: Option<Job>) {
        let info = Arc::new(info);
        self.inner_jobs.extend(job.map(|job| (info.clone(), job)));
        self.scopes.closure_count += 1;
        let function = self.constants.add(Constant::Function(info));
        self.emit(NewClosure { dst: Write(dst), scope: Read(self.scope_register()), function });
    }

    pub(super) fn definition(&self, function: Id<Function>) -> Definition {
        self.ast[function].definition.expect("a function that is compiled has its tree")
    }

    pub(super) fn function(&mut self, function: Id<Function>) {
        let (summary, definition) = (self.summary(function), self.definition(function));
        for _ in 0..summary.parameter_count {
            self.temporary();
        }
        if self.must_stop() {
            return;
        }
        self.parameter_count = summary.parameter_count as u16;
        let is_class = matches!(self.info.kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor);
        let reads_new_target =
            || self.ast.variables(definition.scope).any(|variable| variable.name == Atom::NEW_TARGET);
        if is_class || (self.info.kind == FunctionKind::Normal && reads_new_target()) {
            let new_target = self.take_new_target();
            self.scopes.presets.insert(Atom::NEW_TARGET, new_target);
            if is_class {
                self.require_new_target(new_target);
            }
        }
        let contents = |this: &mut Self| {
            this.prepare_outer_scope();
            this.tick(this.info.span.start, true);
            this.prologue(summary, definition);
            if matches!(this.info.kind, FunctionKind::Generator | FunctionKind::AsyncGenerator) {
                this.start_coroutine();
            }
            this.function_body(definition);
        };
        if self.info.kind == FunctionKind::Async { self.async_function(contents) } else { contents(self) }
    }

    pub(super) fn take_new_target(&mut self) -> Register {
        self.takes_new_target = true;
        self.produce(|dst| TakeNewTarget { dst })
    }

    /// Enters a function's scopes.
    ///
    /// <https://tc39.es/ecma262/#sec-functiondeclarationinstantiation>
    pub(super) fn prologue(&mut self, summary: &Summary, definition: Definition) {
        let parameters = &self.ast[definition.parameters];
        if summary.flags.contains(FunctionFlags::USES_THIS) && !self.is_strict {
            self.emit(CoerceThis { this: Update(Register::THIS) });
        }
        self.scopes.presets.insert(Atom::THIS, Register::THIS);
        for (register, &parameter) in (1..=u16::MAX).map(Register).zip(parameters) {
            if let Some(name) = self.target_name(parameter) {
                self.scopes.presets.insert(name, register);
            }
        }
        let new_target = self.scopes.presets.get(&Atom::NEW_TARGET).copied();
        let maps_parameters = self.plan_arguments_object(summary, definition.scope);
        let is_for_parameters = definition.body_scope.is_some();
        self.enter_scope_with(
            definition.scope,
            ScopeOptions { maps_parameters, is_for_parameters, ..Default::default() },
        );
        self.bind_implicit_variables(summary, definition.scope, new_target);
        if self.info.kind == FunctionKind::BaseConstructor {
            self.initialize_instance(Register::THIS);
        }
        for (register, &parameter) in (1..=u16::MAX).map(Register).zip(parameters) {
            self.with_temporaries(|this| this.bind_parameter(parameter, register));
        }
        if maps_parameters {
            self.with_temporaries(|this| this.map_arguments(parameters));
        }
        if let Some(body_scope) = definition.body_scope {
            self.enter_body_scope(body_scope);
        }
        if let Body::Statements(body) = definition.body {
            self.hoist_functions(definition.body_scope.unwrap_or(definition.scope), &self.ast[body]);
        }
    }

    pub(super) fn target_name(&self, parameter: ExpressionId) -> Option<Atom> {
        let target = match self.ast[parameter].kind {
            ExpressionKind::AssignmentPattern { target, .. } => target,
            _ => parameter,
        };
        if let ExpressionKind::Identifier(name) = self.ast[target].kind { Some(name) } else { None }
    }

    fn bind_implicit_variables(&mut self, summary: &Summary, scope: ScopeId, new_target: Option<Register>) {
        for variable in self.ast.variables(scope) {
            let height = self.registers.len();
            let value = match (variable.name, variable.kind) {
                (Atom::THIS, _) if self.info.kind == FunctionKind::DerivedConstructor => continue,
                (Atom::THIS, _) => Register::THIS,
                (Atom::NEW_TARGET, _) => new_target.unwrap_or_else(|| {
                    let dst = self.initialization_target(Atom::NEW_TARGET);
                    self.emit(LoadUndefined { dst: Write(dst) });
                    dst
                }),
                (Atom::ACTIVE_FUNCTION, _) | (_, VariableKind::FunctionName) => {
                    let dst = self.initialization_target(variable.name);
                    self.emit(LoadCallee { dst: Write(dst) });
                    dst
                }
                (_, VariableKind::Arguments) => self.create_arguments(summary),
                _ => continue,
            };
            self.initialize(variable.name, value);
            self.release(height);
        }
    }

    fn bind_parameter(&mut self, parameter: ExpressionId, register: Register) {
        match self.ast[parameter].kind {
            ExpressionKind::Rest(target) => {
                self.keeps_arguments = true;
                let dst = self.pattern_register(target, Mode::Initialize);
                self.emit(CreateRest { dst: Write(dst), skip: Count(self.parameter_count) });
                self.bind_value(target, dst, Mode::Initialize);
            }
            // Of two parameters with one name, the later has given the variable its register.
            ExpressionKind::Identifier(name)
                if self.scopes.bindings[self.scopes.innermost[&name]].register.is_some_and(|home| home > register) => {}
            _ => self.bind_element(parameter, Mode::Initialize, register, |_| {}),
        }
    }

    /// A `var` in the body starts with the value of the parameter of its name.
    fn enter_body_scope(&mut self, scope: ScopeId) {
        self.enter_scope(scope);
        for index in self.innermost_scope().first_binding..self.scopes.bindings.len() {
            let binding = self.scopes.bindings[index];
            let Some(outer) = binding.shadowed.map(|outer| self.resolve_binding(outer)) else { continue };
            if binding.variable.kind == VariableKind::Var && outer.kind.is_var_like() {
                self.with_temporaries(|this| {
                    let value = this.variable_operand(outer);
                    this.initialize(outer.name, value);
                });
            }
        }
    }

    fn function_body(&mut self, definition: Definition) {
        let scope = definition.body_scope.unwrap_or(definition.scope);
        match definition.body {
            Body::Expression(value) => self.return_expression(value),
            Body::Statements(body) if self.info.kind == FunctionKind::DerivedConstructor => {
                self.derived_constructor_body(|this| this.scope_statements(scope, &this.ast[body]));
            }
            Body::Statements(body) => {
                self.scope_statements(scope, &self.ast[body]);
                self.return_undefined();
            }
        }
    }
}
