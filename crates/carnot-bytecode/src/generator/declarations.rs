//! What happens before the first statement of a script, module, eval or block.

use carnot_syntax::Atom;
use carnot_syntax::ast::{Function, Id, List, StatementId};
use carnot_syntax::scope::{ScopeFlags, ScopeId, ScopeKind, Usage, Variable, VariableKind};
use rustc_hash::FxHashSet;

use super::function::Naming;
use super::scopes::ScopeOptions;
use super::variables::Resolved;
use super::{Content, Generator};
use crate::Instruction::LoadUndefined;
use crate::{CompileError, Constant, Declarations, FunctionKind, Register, Runtime, Text, Write};

/// Where a `var` of a script or sloppy eval goes.
#[derive(Clone, Copy)]
enum Destination {
    Global,
    /// The calling function has such a variable already.
    Existing(Resolved),
    /// The calling function's variable object.
    Object(Resolved),
    /// A lexical variable or parameter is in the way.
    Blocked,
}

impl Generator<'_> {
    pub(super) fn program(&mut self, scope: ScopeId, body: List<StatementId>) {
        let statements = &self.ast[body];
        self.prepare_outer_scope();
        if self.info.kind == FunctionKind::Module {
            return self.module(scope, statements);
        }
        let completion = self.temporary();
        self.registers[completion.index()] = Content::Constant;
        self.builder.emit_default(completion, LoadUndefined { dst: Write(completion) });
        self.completion = Some(completion);
        self.enter_top_scope(scope);
        if self.declares_outwards() {
            self.declare_outwards(scope, statements);
        } else {
            self.hoist_functions(scope, statements);
        }
        self.statements(statements);
        self.return_value(completion);
    }

    fn enter_top_scope(&mut self, scope: ScopeId) {
        self.scopes.presets.insert(Atom::THIS, Register::THIS);
        self.enter_scope_with(scope, ScopeOptions::default());
        if self.scopes.innermost.contains_key(&Atom::THIS) {
            self.initialize(Atom::THIS, Register::THIS);
        }
    }

    fn module(&mut self, scope: ScopeId, statements: &[StatementId]) {
        self.enter_top_scope(scope);
        for variable in self.ast.variables(scope) {
            if variable.kind == VariableKind::Var && variable.usage.contains(Usage::EXPORTED) {
                self.with_temporaries(|this| {
                    let undefined = this.undefined();
                    this.initialize(variable.name, undefined);
                });
            }
        }
        self.hoist_functions(scope, statements);
        self.start_coroutine();
        self.scope_statements(scope, statements);
        self.return_undefined();
    }

    /// Whether this code's `var`s belong to the global object or to the caller of an eval.
    fn declares_outwards(&self) -> bool {
        self.info.kind == FunctionKind::Script || (self.info.kind == FunctionKind::Eval && !self.info.strict)
    }

    /// Creates the functions that are declared among these statements of the innermost scope.
    pub(super) fn hoist_functions(&mut self, scope: ScopeId, statements: &[StatementId]) {
        let ast = self.ast;
        if !ast[scope].flags.contains(ScopeFlags::HAS_FUNCTIONS) {
            return;
        }
        for function in statements.iter().filter_map(|&statement| ast.declared_function(statement)) {
            self.with_temporaries(|this| {
                let name = this.declared_name(function);
                let target = this.initialization_target(name);
                this.function_value(function, target, Naming::of_variable(name));
                this.initialize(name, target);
            });
        }
    }

    fn declared_name(&self, function: Id<Function>) -> Atom {
        self.unit.outline[self.ast[function].summary].name.map_or(Atom::DEFAULT_EXPORT, |name| name.atom)
    }

    /// <https://tc39.es/ecma262/#sec-globaldeclarationinstantiation> and
    /// <https://tc39.es/ecma262/#sec-evaldeclarationinstantiation>
    fn declare_outwards(&mut self, scope: ScopeId, statements: &[StatementId]) {
        let ast = self.ast;
        let mut seen = FxHashSet::default();
        let last_to_first = statements.iter().rev().filter_map(|&statement| ast.declared_function(statement));
        let mut functions: Vec<_> =
            last_to_first.filter(|&function| seen.insert(self.declared_name(function))).collect();
        functions.reverse();

        let configurable = self.info.kind == FunctionKind::Eval;
        let mut globals = Declarations { configurable, ..Declarations::default() };
        for variable in ast.variables(scope) {
            self.with_temporaries(|this| this.declare_variable(variable, &mut globals));
        }
        let names = functions.iter().map(|&function| self.declared_name(function));
        let global_names = names.filter(|&name| matches!(self.destination(name), Destination::Global));
        globals.functions = global_names.map(|name| self.name(name).into()).collect();
        let lists = [&globals.functions, &globals.variables, &globals.block_functions];
        if !globals.lexical.is_empty() || lists.iter().any(|names| !names.is_empty()) {
            self.with_temporaries(|this| {
                let declarations = this.load_constant_index(Constant::Declarations(Box::new(globals)));
                this.runtime(Runtime::DeclareGlobals, &[declarations]);
            });
        }
        for function in functions {
            self.with_temporaries(|this| this.define_outer_function(function, configurable));
        }
    }

    fn declare_variable(&mut self, variable: &Variable, globals: &mut Declarations) {
        let text = || Text::from(self.name(variable.name));
        if !variable.kind.is_var_like() {
            if variable.kind != VariableKind::Hidden && self.info.kind == FunctionKind::Script {
                globals.lexical.push((text(), variable.kind == VariableKind::Const));
            }
            return;
        }
        match (self.destination(variable.name), variable.kind) {
            (Destination::Global, VariableKind::Var) => globals.variables.push(text()),
            (Destination::Global, VariableKind::BlockFunctionVar) => globals.block_functions.push(text()),
            (Destination::Global | Destination::Existing(_), _) => {}
            (Destination::Blocked, VariableKind::BlockFunctionVar) => {}
            (Destination::Blocked, _) => {
                let name = self.name(variable.name);
                let message = format!("Identifier '{name}' has already been declared");
                self.fail(CompileError::Syntax {
                    message,
                    span: variable.position..variable.position + name.len() as u32,
                });
            }
            (Destination::Object(object), _) => {
                let (object, name) = (self.variable_operand(object), self.load_name(variable.name));
                self.runtime(Runtime::DeclareEvalVariable, &[object, name]);
            }
        }
    }

    fn destination(&self, name: Atom) -> Destination {
        for link in self.info.origin.surroundings.links() {
            let object = link.scope.find(Atom::EVAL_VARIABLES, self.unit);
            if let Some(variable) = link.scope.find(name, self.unit) {
                match variable.kind {
                    VariableKind::SimpleCatchParameter | VariableKind::FunctionName => {}
                    kind if kind.is_var_like() && !link.scope.is_for_parameters => {
                        return Destination::Existing(self.resolve_saved(name, variable, link));
                    }
                    _ => return Destination::Blocked,
                }
            }
            if let Some(object) = object {
                return Destination::Object(self.resolve_saved(Atom::EVAL_VARIABLES, object, link));
            }
        }
        Destination::Global
    }

    fn define_outer_function(&mut self, function: Id<Function>, configurable: bool) {
        let (name, value) = (self.declared_name(function), self.temporary());
        self.function_value(function, value, Naming::None);
        if !self.assign_in_caller(name, value) {
            let (name, configurable) = (self.load_name(name), self.boolean(configurable));
            self.runtime(Runtime::DefineGlobalFunction, &[name, value, configurable]);
        }
    }

    /// Assigns a `var` of the function that called this eval. Returns false if the name is a global instead.
    fn assign_in_caller(&mut self, name: Atom, value: Register) -> bool {
        match self.destination(name) {
            Destination::Global => return false,
            Destination::Existing(variable) => self.store_variable(variable, value),
            Destination::Object(object) => {
                let object = self.variable_operand(object);
                self.set_dynamic_binding(name, object, value);
            }
            Destination::Blocked => {}
        }
        true
    }

    /// Copies a function that is declared in a block to the `var` of its name (Annex B.3.2).
    pub(super) fn assign_block_function(&mut self, function: Id<Function>) {
        let name = self.declared_name(function);
        let value = self.variable_operand(self.resolve(name));
        if !self.declares_outwards() {
            let bindings = &self.scopes.bindings;
            let mut chain =
                std::iter::successors(Some(self.scopes.innermost[&name]), |&index| bindings[index].shadowed);
            let variable = chain.find(|&index| ScopeKind::holds_vars(self.scopes.open[bindings[index].scope].kind));
            self.store_variable(self.resolve_binding(variable.expect("the parser declared this variable")), value);
        } else if !self.assign_in_caller(name, value) {
            let name = self.load_name(name);
            self.runtime(Runtime::SetBlockFunctionGlobal, &[name, value]);
        }
    }
}
