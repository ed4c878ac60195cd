//! Reading and writing globals and module bindings.

use crate::*;

#[repr(C)]
pub struct GlobalCache {
    /// A dead cell until the name is resolved. Never that of an accessor or of an absent name.
    pub cell: Field<Gc<PropertyCell>>,
    pub name: Field<PropertyKey>,
}

impl GlobalCache {
    pub(super) fn initialize(&self, vm: &Vm, name: PropertyKey) {
        self.cell.set_unbarriered(vm.dead_cell.expect("an engine starts with this cell"));
        self.name.set_unbarriered(name);
    }

    /// Caches the cell of the name if it has one, and returns it if it is a declarative binding's.
    fn find(&self, vm: &mut Vm, unit: Gc<CodeUnit>) -> Option<Gc<PropertyCell>> {
        let name = self.name.get();
        let binding = vm.declarative_binding(unit, name);
        let is_data = |cell: &Gc<PropertyCell>| !cell.is_absent() && !cell.attributes().is_accessor();
        if let Some(cell) = binding.or_else(|| unit.globals.get().property_cell(vm, name).filter(is_data)) {
            self.cell.set(vm, cell);
        }
        binding
    }

    /// As `find`, but throws for a binding in its dead zone.
    fn resolve(&self, vm: &mut Vm, unit: Gc<CodeUnit>) -> JsResult<Option<Gc<PropertyCell>>> {
        match self.find(vm, unit) {
            Some(cell) if cell.value.get().is_empty() => Err(vm.raise(message::UNINITIALIZED, self.name.get())),
            binding => Ok(binding),
        }
    }

    /// The cell that holds the name's value now, if one does.
    pub fn current_cell(&self, vm: &mut Vm, unit: Gc<CodeUnit>) -> Option<Gc<PropertyCell>> {
        if self.cell.get().is_dead() {
            self.find(vm, unit);
        }
        Some(self.cell.get()).filter(|cell| !cell.value.get().is_empty())
    }

    /// The slow path of `GetGlobal`, taken when the cell's value is empty.
    pub fn load(&self, vm: &mut Vm, unit: Gc<CodeUnit>, for_typeof: bool) -> JsResult<Value> {
        self.resolve(vm, unit)?;
        let (name, globals) = (self.name.get(), unit.globals.get());
        match self.cell.get().value.get().present() {
            Some(value) => Ok(value),
            None if globals.has_property(vm, name)? => globals.get(vm, name),
            None if for_typeof => Ok(Value::UNDEFINED),
            None => Err(vm.raise(message::NOT_DEFINED, name)),
        }
    }

    /// The slow path of `SetGlobal`, taken unless the cell is direct.
    pub fn store(&self, vm: &mut Vm, unit: Gc<CodeUnit>, value: Value, strict: bool) -> JsResult<()> {
        let binding = if self.cell.get().value.get().is_empty() { self.resolve(vm, unit)? } else { None };
        let (cell, name, globals) = (self.cell.get(), self.name.get(), unit.globals.get());
        if cell.is_own() && cell.attributes().is_writable() && !cell.is_dead() {
            cell.write(vm, value);
            return Ok(());
        }
        if binding.or_else(|| vm.declarative_binding(unit, name)).is_some() {
            return Err(vm.raise(message::ASSIGN_TO_CONSTANT, ()));
        }
        if strict && !globals.has_property(vm, name)? {
            return Err(vm.raise(message::NOT_DEFINED, name));
        }
        vm.set_property(globals.into(), name, value, strict)
    }

    pub fn initialize_binding(&self, vm: &mut Vm, unit: Gc<CodeUnit>, value: Value) {
        let cell = vm.declarative_binding(unit, self.name.get()).expect("the binding was declared");
        self.cell.set(vm, cell);
        cell.write(vm, value);
    }
}
