//! Entering and leaving scopes, which gives each variable its register or slot.
//!
//! Only a scope with slots exists at run time. It stays in a register of its own while it is open, so leaving it
//! takes no code.

use std::sync::Arc;

use carnot_syntax::Atom;
use carnot_syntax::scope::{ScopeFlags, ScopeId, ScopeKind, Usage, Variable, VariableKind};
use rustc_hash::FxHashMap;

use super::surroundings::{MethodSlots, SavedScope, SavedVariable, ScopeLink, SlotAddress, Surroundings};
use super::variables::Storage;
use super::{Content, Generator};
use crate::Instruction::{LoadEmpty, LoadScope, LoadUndefined, NewScope};
use crate::{Constant, FunctionKind, Read, Register, Runtime, ScopeLayout, Write};

/// Variables past this many registers go to slots, which leaves room for temporaries.
const VARIABLE_REGISTER_LIMIT: usize = 20_000;
/// Captured constants are also kept in registers, unless a scope is so large that they would bloat the frame.
const CACHED_VARIABLE_LIMIT: usize = 32;

#[derive(Default)]
pub(super) struct Scopes {
    pub open: Vec<OpenScope>,
    pub bindings: Vec<Binding>,
    /// The index of each name's innermost binding.
    pub innermost: FxHashMap<Atom, usize>,
    /// The scope of the running closure, then each open scope that has slots.
    pub registers: Vec<Register>,
    /// Registers that variables of the next scope are to live in, because their values arrive there.
    pub presets: FxHashMap<Atom, Register>,
    pub closure_count: usize,
    /// False as long as no `with` or sloppy eval is around, which spares every name a search for them.
    pub may_be_dynamic: bool,
    binding_count: u32,
}

pub(super) struct OpenScope {
    pub kind: ScopeKind,
    pub first_binding: usize,
    pub initialized_before: u32,
    pub has_slots: bool,
    register_height: usize,
    saved: Option<Arc<SavedScope>>,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub variable: Variable,
    pub storage: Storage,
    /// Where this function can read it, which for a captured constant is a copy.
    pub register: Option<Register>,
    pub state: State,
    pub dead_until: Option<u32>,
    pub is_written: bool,
    pub serial: u32,
    pub scope: usize,
    pub shadowed: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Its declaration has yet to run.
    Dead,
    Live,
    /// Only a test can tell, as in a `switch` or for the `this` of a derived constructor.
    Unknown,
}

/// The ways in which a scope can differ from what the parser recorded.
#[derive(Clone, Copy, Default)]
pub(super) struct ScopeOptions {
    /// Nameless slots, which come first.
    pub hidden_slots: u32,
    /// The parameters go to slots, where an arguments object can alias them.
    pub maps_parameters: bool,
    /// The parameters have expressions, and so dead zones.
    pub is_for_parameters: bool,
    /// The variables are never initialized, as the subject of a `for` loop sees them.
    pub is_dead: bool,
}

impl Generator<'_> {
    /// Reserves the register for the scope of the running closure.
    pub(super) fn prepare_outer_scope(&mut self) {
        let register = self.temporary();
        self.builder.emit_default(register, LoadScope { dst: Write(register) });
        self.scopes.registers.push(register);
        self.scopes.may_be_dynamic = self.info.origin.surroundings.may_be_dynamic;
    }

    pub(super) fn scope_register(&self) -> Register {
        *self.scopes.registers.last().expect("the outer scope is prepared first")
    }

    pub(super) fn scope_level(&self) -> u32 {
        self.info.origin.surroundings.level + self.scopes.registers.len() as u32 - 1
    }

    /// The surroundings of a closure that is made here.
    pub(super) fn surroundings(&self, method: MethodSlots) -> Surroundings {
        Surroundings {
            scope: self.scope_link(),
            level: self.scope_level(),
            method,
            may_be_dynamic: self.scopes.may_be_dynamic,
        }
    }

    fn scope_link(&self) -> Option<ScopeLink> {
        let link = |open: &OpenScope| {
            Some(ScopeLink { scope: open.saved.clone()?, initialized_before: open.initialized_before })
        };
        self.scopes.open.iter().rev().find_map(link).or_else(|| self.info.origin.surroundings.scope.clone())
    }

    pub(super) fn enter_scope(&mut self, scope: ScopeId) {
        self.enter_scope_with(scope, ScopeOptions::default());
    }

    pub(super) fn enter_scope_with(&mut self, scope: ScopeId, options: ScopeOptions) {
        let ast = self.ast;
        let first_binding = self.open_scope(ast[scope].kind);
        for variable in ast.variables(scope) {
            self.add_binding(*variable, options);
        }
        let is_extensible = ast[scope].flags.contains(ScopeFlags::EXTENSIBLE);
        self.scopes.may_be_dynamic |= is_extensible || ast[scope].kind == ScopeKind::With;
        if is_extensible {
            self.add_binding(Variable::hidden(Atom::EVAL_VARIABLES, scope), options);
        }
        self.scopes.presets.clear();
        if self.scopes.bindings.len() == first_binding && options.hidden_slots == 0 {
            return;
        }
        let layout = self.assign_slots(first_binding, options.hidden_slots);
        if layout.slot_count > 0 {
            self.create_scope(layout);
        }
        self.save_scope(first_binding, options);
        if is_extensible {
            self.with_temporaries(|this| {
                let object = this.runtime_value(Runtime::NewVariableObject, &[]);
                this.initialize(Atom::EVAL_VARIABLES, object);
            });
        }
    }

    /// Enters a scope of one nameless slot.
    pub(super) fn enter_hidden_scope(&mut self) -> SlotAddress {
        self.open_scope(ScopeKind::Block);
        self.create_scope(ScopeLayout { slot_count: 1, variable_count: 0 });
        SlotAddress { level: self.scope_level(), slot: 0 }
    }

    fn open_scope(&mut self, kind: ScopeKind) -> usize {
        let (first_binding, register_height) = (self.scopes.bindings.len(), self.registers.len());
        let scope =
            OpenScope { kind, first_binding, initialized_before: 0, has_slots: false, register_height, saved: None };
        self.scopes.open.push(scope);
        first_binding
    }

    pub(super) fn leave_scope(&mut self) {
        let scope = self.scopes.open.pop().expect("scopes are entered and left in pairs");
        for binding in self.scopes.bindings.drain(scope.first_binding..).rev() {
            match binding.shadowed {
                Some(outer) => self.scopes.innermost.insert(binding.variable.name, outer),
                None => self.scopes.innermost.remove(&binding.variable.name),
            };
        }
        if scope.has_slots {
            self.scopes.registers.pop();
        }
        self.release(scope.register_height);
    }

    pub(super) fn innermost_scope(&mut self) -> &mut OpenScope {
        self.scopes.open.last_mut().expect("all code is inside a scope")
    }

    fn add_binding(&mut self, mut variable: Variable, options: ScopeOptions) {
        let &mut OpenScope { kind: scope_kind, first_binding, .. } = self.innermost_scope();
        if scope_kind == ScopeKind::Eval && self.belongs_to_caller(variable) {
            return;
        }
        if options.maps_parameters && variable.kind == VariableKind::Parameter {
            variable.usage |= Usage::CAPTURED | Usage::ASSIGNED;
        }
        let is_late_this = variable.name == Atom::THIS && self.info.kind == FunctionKind::DerivedConstructor;
        let has_dead_zone = match variable.kind {
            VariableKind::Let | VariableKind::Const | VariableKind::PatternCatchParameter => true,
            VariableKind::Parameter => options.is_for_parameters,
            _ => false,
        };
        let (state, dead_until) = match has_dead_zone {
            _ if is_late_this => (State::Unknown, Some(u32::MAX)),
            true if scope_kind == ScopeKind::Switch => (State::Unknown, Some(u32::MAX)),
            true => (State::Dead, Some(variable.position)),
            false => (State::Live, None),
        };
        let may_cache = state != State::Unknown && self.scopes.bindings.len() - first_binding < CACHED_VARIABLE_LIMIT;
        let (storage, register) = if options.is_dead {
            (Storage::Nowhere, None)
        } else {
            self.place_variable(variable, scope_kind, may_cache)
        };

        let scopes = &mut self.scopes;
        scopes.binding_count += 1;
        let shadowed = scopes.innermost.insert(variable.name, scopes.bindings.len());
        let (serial, scope) = (scopes.binding_count, scopes.open.len() - 1);
        let binding =
            Binding { variable, storage, register, state, dead_until, is_written: false, serial, scope, shadowed };
        scopes.bindings.push(binding);
        if let Some(register) = register {
            self.prepare_register(binding, register);
        }
    }

    /// A direct eval shares its caller's `this`, and a sloppy one declares its `var`s outside itself.
    fn belongs_to_caller(&self, variable: Variable) -> bool {
        match variable.name {
            Atom::THIS => self.resolve(Atom::THIS).storage != Storage::Global,
            _ => variable.kind.is_var_like() && !self.is_strict,
        }
    }

    /// A slot's address is a placeholder until `assign_slots`.
    fn place_variable(&mut self, variable: Variable, scope: ScopeKind, may_cache: bool) -> (Storage, Option<Register>) {
        let is_global = scope == ScopeKind::Script && variable.kind != VariableKind::Hidden;
        if is_global || variable.kind == VariableKind::Import || variable.usage.contains(Usage::EXPORTED) {
            return (Storage::Global, None);
        }
        let preset = self.scopes.presets.get(&variable.name).copied();
        let needs_slot = variable.usage.contains(Usage::CAPTURED)
            || variable.kind.is_private()
            || (preset.is_none() && self.registers.len() >= VARIABLE_REGISTER_LIMIT);
        if !needs_slot {
            let register = preset.unwrap_or_else(|| self.temporary());
            return (Storage::Register(register), Some(register));
        }
        let is_cached = may_cache && !variable.usage.contains(Usage::ASSIGNED);
        let copy = match variable.kind {
            VariableKind::Let | VariableKind::Const if is_cached => preset.or_else(|| Some(self.temporary())),
            _ => preset.filter(|_| is_cached),
        };
        (Storage::Slot(SlotAddress { level: 0, slot: 0 }), copy)
    }

    fn prepare_register(&mut self, binding: Binding, register: Register) {
        let dst = Write(register);
        match binding.state {
            State::Dead => return,
            State::Unknown => self.builder.emit_default(register, LoadEmpty { dst }),
            State::Live if starts_undefined(binding.variable.kind) => {
                self.builder.emit_default(register, LoadUndefined { dst });
            }
            State::Live => {}
        }
        self.expose_register(binding, register);
    }

    /// From here on the program can see what the register holds.
    pub(super) fn expose_register(&mut self, binding: Binding, register: Register) {
        let Variable { name, usage, .. } = binding.variable;
        let is_assigned = usage.contains(Usage::ASSIGNED);
        self.registers[register.index()] = if is_assigned { Content::Variable(name) } else { Content::Constant };
    }

    fn assign_slots(&mut self, first_binding: usize, hidden_slots: u32) -> ScopeLayout {
        let level = self.scope_level() + 1;
        let mut layout = ScopeLayout { slot_count: hidden_slots, variable_count: 0 };
        for is_variable in [true, false] {
            for binding in &mut self.scopes.bindings[first_binding..] {
                let kind = binding.variable.kind;
                if matches!(binding.storage, Storage::Slot(_)) && starts_undefined(kind) == is_variable {
                    binding.storage = Storage::Slot(SlotAddress { level, slot: layout.slot_count });
                    layout.slot_count += if matches!(kind, VariableKind::PrivateAccessorPair { .. }) { 2 } else { 1 };
                    layout.variable_count += u32::from(is_variable);
                }
            }
        }
        layout
    }

    fn create_scope(&mut self, layout: ScopeLayout) {
        let (parent, layout) = (Read(self.scope_register()), self.constants.add(Constant::Scope(layout)));
        let register = self.produce(|dst| NewScope { dst, parent, layout });
        self.scopes.registers.push(register);
        self.innermost_scope().has_slots = true;
    }

    /// Describes the scope for inner functions. A script's names need no description: unknown names are global.
    fn save_scope(&mut self, first_binding: usize, options: ScopeOptions) {
        let is_script = self.innermost_scope().kind == ScopeKind::Script;
        let variables: FxHashMap<_, _> = self.scopes.bindings[first_binding..]
            .iter()
            .filter(|binding| match binding.storage {
                Storage::Slot(_) => true,
                Storage::Register(_) => false,
                Storage::Global | Storage::Nowhere => !is_script && binding.variable.usage.contains(Usage::CAPTURED),
            })
            .map(|&Binding { variable, storage, dead_until, .. }| {
                (variable.name, SavedVariable { kind: variable.kind, storage, dead_until })
            })
            .collect();
        if !variables.is_empty() {
            let (unit, is_for_parameters) = (self.unit.clone(), options.is_for_parameters);
            let saved = SavedScope { unit, variables, is_for_parameters, parent: self.scope_link() };
            self.innermost_scope().saved = Some(Arc::new(saved));
        }
    }
}

fn starts_undefined(kind: VariableKind) -> bool {
    matches!(kind, VariableKind::Var | VariableKind::BlockFunctionVar)
}
