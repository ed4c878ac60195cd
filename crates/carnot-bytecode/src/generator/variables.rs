//! Resolving names, and reading, assigning and initializing variables.

use carnot_syntax::Atom;
use carnot_syntax::scope::{ScopeKind, VariableKind};

use super::Generator;
use super::builder::Fact;
use super::scopes::State;
use super::surroundings::{SavedVariable, ScopeLink, SlotAddress};
use crate::Instruction::{
    CheckInitialized, GetGlobal, GetScoped, In, InitGlobal, InitScoped, LoadEmpty, LoadUndefined, SetGlobal, SetScoped,
};
use crate::{CompileError, Count, Fault, Read, Register, Runtime, Slot, Test, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Register(Register),
    Slot(SlotAddress),
    /// Found by name: a global, or a module's import or export.
    Global,
    /// The variable is never initialized.
    Nowhere,
}

/// A variable as the code at the current point sees it.
#[derive(Clone, Copy)]
pub(super) struct Resolved {
    pub name: Atom,
    pub kind: VariableKind,
    pub storage: Storage,
    pub check: Check,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Check {
    None,
    /// It is certainly in its dead zone.
    Fails,
    /// It may be, unless this fact is known.
    Unless(Fact),
}

/// A `with` object or an eval's variable object, which is searched before a variable further out.
#[derive(Clone, Copy)]
pub(super) struct DynamicScope {
    object: Resolved,
}

impl Resolved {
    /// Its register, if reads need no check.
    pub fn plain_register(self) -> Option<Register> {
        match (self.storage, self.check) {
            (Storage::Register(register), Check::None) => Some(register),
            _ => None,
        }
    }

    pub fn is_mutable(self) -> bool {
        !matches!(self.kind, VariableKind::Const | VariableKind::Import | VariableKind::FunctionName)
    }
}

impl Generator<'_> {
    /// Finds a variable, whatever dynamic scopes lie in between.
    pub(super) fn resolve(&self, name: Atom) -> Resolved {
        if let Some(&index) = self.scopes.innermost.get(&name) {
            return self.resolve_binding(index);
        }
        let mut links = self.info.origin.surroundings.links();
        let found = links.find_map(|link| Some(self.resolve_saved(name, link.scope.find(name, self.unit)?, link)));
        found.unwrap_or(Resolved { name, kind: VariableKind::Var, storage: Storage::Global, check: Check::None })
    }

    pub(super) fn resolve_binding(&self, index: usize) -> Resolved {
        let binding = &self.scopes.bindings[index];
        let check = match binding.state {
            _ if binding.storage == Storage::Global => Check::None,
            State::Live => Check::None,
            State::Dead => Check::Fails,
            State::Unknown => self.check_unless(Fact::BindingInitialized(binding.serial)),
        };
        let storage = binding.register.map_or(binding.storage, Storage::Register);
        Resolved { name: binding.variable.name, kind: binding.variable.kind, storage, check }
    }

    pub(super) fn resolve_saved(&self, name: Atom, variable: SavedVariable, link: &ScopeLink) -> Resolved {
        let check = match variable.storage {
            Storage::Nowhere => Check::Fails,
            Storage::Slot(address) if variable.dead_until.is_some_and(|end| end >= link.initialized_before) => {
                self.check_unless(Fact::SlotInitialized(address))
            }
            _ => Check::None,
        };
        Resolved { name, kind: variable.kind, storage: variable.storage, check }
    }

    fn check_unless(&self, fact: Fact) -> Check {
        if self.builder.knows(fact) { Check::None } else { Check::Unless(fact) }
    }

    /// The dynamic scopes between here and the variable `name`, from the inside out.
    pub(super) fn dynamic_scopes(&self, name: Atom) -> Vec<DynamicScope> {
        if !self.scopes.may_be_dynamic {
            return Vec::new();
        }
        let mut found = Vec::new();
        let holders = [Atom::WITH_OBJECT, Atom::EVAL_VARIABLES];
        // An eval's variables shadow the name of the function that it is in, but none of its other variables.
        let ends_search = |kind| kind != VariableKind::FunctionName;
        let target = self.scopes.innermost.get(&name).map(|&index| &self.scopes.bindings[index]);
        let floor = target.map_or(0, |binding| binding.scope + usize::from(ends_search(binding.variable.kind)));
        let mut indices = Vec::new();
        for holder in holders {
            let chain = std::iter::successors(self.scopes.innermost.get(&holder).copied(), |&index| {
                self.scopes.bindings[index].shadowed
            });
            indices.extend(chain.take_while(|&index| self.scopes.bindings[index].scope >= floor));
        }
        indices.sort_unstable();
        found.extend(indices.iter().rev().map(|&index| DynamicScope { object: self.resolve_binding(index) }));
        if target.is_some() {
            return found;
        }
        for link in self.info.origin.surroundings.links() {
            let variable = link.scope.find(name, self.unit);
            for holder in holders.into_iter().filter(|_| !variable.is_some_and(|variable| ends_search(variable.kind))) {
                let object = link.scope.find(holder, self.unit);
                found.extend(object.map(|object| DynamicScope { object: self.resolve_saved(holder, object, link) }));
            }
            if variable.is_some() {
                break;
            }
        }
        found
    }

    /// Resolves a name that no dynamic scope can intercept.
    pub(super) fn resolve_static(&self, name: Atom) -> Option<Resolved> {
        self.dynamic_scopes(name).is_empty().then(|| self.resolve(name))
    }

    /// Gives the object of the first dynamic scope that has `name`, or `undefined`. `receiver` gets that object
    /// too, if it is that of a `with`.
    pub(super) fn search_dynamic_scopes(
        &mut self,
        name: Atom,
        scopes: &[DynamicScope],
        receiver: Option<Register>,
    ) -> Register {
        let (holder, found) = (self.temporary(), self.builder.label());
        self.with_temporaries(|this| {
            let (key, has_name) = (this.load_name(name), this.temporary());
            for scope in scopes {
                this.load_variable(scope.object, holder, false);
                if scope.object.name == Atom::WITH_OBJECT {
                    this.runtime_into(has_name, Runtime::HasWithBinding, &[holder, key]);
                    receiver.into_iter().for_each(|receiver| this.move_to(receiver, holder));
                } else {
                    let site = this.sites.keyed(false);
                    this.emit(In { dst: Write(has_name), key: Read(key), object: Read(holder), site });
                    receiver.into_iter().for_each(|receiver| this.emit(LoadUndefined { dst: Write(receiver) }));
                }
                this.jump_if(has_name, true, found);
            }
        });
        [Some(holder), receiver].into_iter().flatten().for_each(|dst| self.emit(LoadUndefined { dst: Write(dst) }));
        self.builder.bind(found);
        holder
    }

    /// Reads a name from the object that `search_dynamic_scopes` found, or else from its variable.
    pub(super) fn load_dynamic(&mut self, name: Atom, holder: Register, dst: Register, for_typeof: bool) {
        self.if_is(
            Test::Undefined,
            holder,
            |this| this.load_variable(this.resolve(name), dst, for_typeof),
            |this| {
                let (key, strict) = (this.load_name(name), this.boolean(this.is_strict));
                this.runtime_into(dst, Runtime::GetDynamicBinding, &[holder, key, strict]);
            },
        );
    }

    pub(super) fn store_dynamic(&mut self, name: Atom, holder: Register, value: Register) {
        self.if_is(
            Test::Undefined,
            holder,
            |this| this.store_variable(this.resolve(name), value),
            |this| {
                this.set_dynamic_binding(name, holder, value);
            },
        );
    }

    pub(super) fn set_dynamic_binding(&mut self, name: Atom, holder: Register, value: Register) {
        let (key, strict) = (self.load_name(name), self.boolean(self.is_strict));
        self.runtime(Runtime::SetDynamicBinding, &[holder, key, value, strict]);
    }

    pub(super) fn load_identifier(&mut self, name: Atom, dst: Register, for_typeof: bool) {
        let scopes = self.dynamic_scopes(name);
        if scopes.is_empty() {
            self.load_variable(self.resolve(name), dst, for_typeof);
        } else {
            let holder = self.search_dynamic_scopes(name, &scopes, None);
            self.load_dynamic(name, holder, dst, for_typeof);
        }
    }

    /// Reads a variable where it is, or else into a new temporary.
    pub(super) fn variable_operand(&mut self, variable: Resolved) -> Register {
        if let Storage::Register(register) = variable.storage
            && variable.check != Check::Fails
        {
            self.note_variable_use(variable);
            self.check_initialized(variable, register);
            return register;
        }
        let dst = self.temporary();
        self.load_variable(variable, dst, false);
        dst
    }

    /// Reads `this` or another hidden variable.
    pub(super) fn hidden_operand(&mut self, name: Atom) -> Register {
        let variable = self.resolve(name);
        self.variable_operand(variable)
    }

    pub(super) fn load_variable(&mut self, variable: Resolved, dst: Register, for_typeof: bool) {
        match variable.storage {
            Storage::Global => {
                let site = self.global_site(variable.name);
                self.emit(GetGlobal { dst: Write(dst), site, for_typeof });
            }
            Storage::Register(_) if variable.check != Check::Fails => {
                let register = self.variable_operand(variable);
                self.move_to(dst, register);
            }
            Storage::Slot(address) if variable.check == Check::None => self.load_slot(address, dst),
            _ => self.with_temporaries(|this| {
                let value = this.scratch_for(dst);
                match variable.storage {
                    Storage::Slot(address) if variable.check != Check::Fails => this.load_slot(address, value),
                    _ => this.emit(LoadEmpty { dst: Write(value) }),
                }
                this.check_initialized(variable, value);
                this.move_to(dst, value);
            }),
        }
    }

    fn check_initialized(&mut self, variable: Resolved, value: Register) {
        if variable.check != Check::None {
            let name = self.name_constant(variable.name);
            self.emit(CheckInitialized { value: Read(value), name });
        }
        if let Check::Unless(fact) = variable.check {
            self.builder.learn(fact);
        }
    }

    pub(super) fn store_variable(&mut self, variable: Resolved, value: Register) {
        let is_exported_constant = variable.storage == Storage::Global && variable.kind == VariableKind::Const;
        if variable.check != Check::None || is_exported_constant {
            self.with_temporaries(|this| this.variable_operand(variable));
        }
        if !variable.is_mutable() {
            if self.is_strict || variable.kind != VariableKind::FunctionName {
                self.throw_fault(Fault::AssignToConstant, None);
            }
            return;
        }
        match variable.storage {
            Storage::Register(register) => self.move_to(register, value),
            Storage::Slot(address) => self.store_slot(address, value),
            Storage::Global => {
                let site = self.global_site(variable.name);
                self.emit(SetGlobal { site, value: Read(value), strict: self.is_strict });
            }
            Storage::Nowhere => {}
        }
    }

    /// The register in which `initialize` likes to find the value of this scope's variable `name`.
    pub(super) fn initialization_target(&mut self, name: Atom) -> Register {
        self.scopes.bindings[self.scopes.innermost[&name]].register.unwrap_or_else(|| self.temporary())
    }

    /// Gives the innermost variable of this name its first value.
    pub(super) fn initialize(&mut self, name: Atom, value: Register) {
        let index = self.scopes.innermost[&name];
        let binding = self.scopes.bindings[index];
        match binding.storage {
            Storage::Slot(address) if binding.is_written => self.store_slot(address, value),
            Storage::Slot(address) => self.initialize_slot(address, value),
            Storage::Global => {
                let site = self.global_site(name);
                self.emit(InitGlobal { site, value: Read(value) });
            }
            Storage::Register(_) | Storage::Nowhere => {}
        }
        if let Some(register) = binding.register {
            self.move_to(register, value);
            self.expose_register(binding, register);
        }
        self.scopes.bindings[index].is_written = true;
        let scope = &mut self.scopes.open[binding.scope];
        match binding.state {
            State::Dead => {
                debug_assert_ne!(scope.kind, ScopeKind::Switch);
                scope.initialized_before = binding.variable.position + 1;
                self.scopes.bindings[index].state = State::Live;
            }
            State::Unknown => self.builder.learn(Fact::BindingInitialized(binding.serial)),
            State::Live => {}
        }
    }

    /// The register from which a slot is reached, and how many parents up it is.
    fn reach(&mut self, address: SlotAddress) -> (Read, Count) {
        let outer_level = self.info.origin.surroundings.level;
        let register = self.scopes.registers[address.level.saturating_sub(outer_level) as usize];
        let depth = u16::try_from(outer_level.saturating_sub(address.level)).unwrap_or_else(|_| {
            self.fail(CompileError::TooLarge);
            0
        });
        (Read(register), Count(depth))
    }

    pub(super) fn load_slot(&mut self, address: SlotAddress, dst: Register) {
        let (scope, depth) = self.reach(address);
        self.emit(GetScoped { dst: Write(dst), scope, depth, slot: Slot(address.slot) });
    }

    pub(super) fn slot_operand(&mut self, address: SlotAddress) -> Register {
        let dst = self.temporary();
        self.load_slot(address, dst);
        dst
    }

    pub(super) fn store_slot(&mut self, address: SlotAddress, value: Register) {
        let ((scope, depth), site) = (self.reach(address), self.sites.flags());
        self.emit(SetScoped { scope, depth, slot: Slot(address.slot), value: Read(value), site });
    }

    /// The slot must be in a scope of this function.
    pub(super) fn initialize_slot(&mut self, address: SlotAddress, value: Register) {
        let (scope, _) = self.reach(address);
        self.emit(InitScoped { scope, slot: Slot(address.slot), value: Read(value) });
    }
}
