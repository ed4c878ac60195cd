//! Scopes and globals. A variable that has been written only once is a constant, under a watch.

use std::mem::offset_of;

use carnot_bytecode::{FlagSite, GlobalSite, Slot};
use carnot_ir::{Alias, NodeId, Place, Type};
use carnot_vm::cache::seen;
use carnot_vm::{CellState, Closure, Gc, PropertyCell, Scope, ScopeRecord, Subject};

use super::{Build, Builder};
use crate::operations::Operation;

fn slot_place(Slot(slot): Slot) -> Place {
    Place::word(size_of::<Scope>() + slot as usize * 8, Alias::named(slot.into()))
}

fn cell_place(cell: Gc<PropertyCell>) -> Place {
    Place::word(offset_of!(PropertyCell, value), Alias::named(cell.address() as u64))
}

impl Builder<'_> {
    pub(super) fn closure_scope(&mut self, closure: NodeId) -> NodeId {
        let known = self.cell_of::<Closure>(closure).map(|closure| closure.scope.get());
        self.link(closure, offset_of!(Closure, scope), known)
    }

    /// A field that leads to a scope and never changes.
    fn link(&mut self, owner: NodeId, offset: usize, known: Option<carnot_vm::Value>) -> NodeId {
        let known = known.map(|value| self.constant(value)).or_else(|| self.initial_word(owner, offset));
        known.unwrap_or_else(|| {
            self.load_value(Place::word(offset, Alias::CONSTANT), &[owner], Type::INTERNAL | Type::UNDEFINED)
        })
    }

    fn ancestor(&mut self, scope: NodeId, depth: u16) -> NodeId {
        (0..depth).fold(scope, |scope, _| {
            self.link(scope, offset_of!(Scope, parent), self.cell_of::<Scope>(scope).map(|scope| scope.parent.get()))
        })
    }

    pub(super) fn get_scoped(&mut self, scope: NodeId, depth: u16, slot: Slot) -> NodeId {
        let (scope, index) = (self.ancestor(scope, depth), slot.0 as usize);
        let known = self.cell_of::<Scope>(scope).map(|scope| (scope.record.get(), scope.slots()[index].get()));
        match known {
            Some((record, value)) if !record.is_mutable(index) && !value.is_undefined() && !value.is_empty() => {
                self.watch(Subject::slot(record, index));
                self.constant(value)
            }
            // A binding never goes back into its dead zone.
            Some((_, value)) if !value.is_empty() => self.load_value(slot_place(slot), &[scope], !Type::EMPTY),
            _ => self.load_value(slot_place(slot), &[scope], Type::ANY),
        }
    }

    /// Without a site, this initializes the slot.
    pub(super) fn set_scoped(
        &mut self,
        scope: NodeId,
        depth: u16,
        slot: Slot,
        value: NodeId,
        site: Option<FlagSite>,
    ) -> Build<()> {
        let scope = self.ancestor(scope, depth);
        let allocated = || self.cell_of::<ScopeRecord>(self.initial_word(scope, offset_of!(Scope, record))?);
        let record = self.cell_of::<Scope>(scope).map(|scope| scope.record.get()).or_else(allocated);
        match site.filter(|&site| {
            self.flags(site) != seen::MUTABLE && !record.is_some_and(|record| record.is_mutable(slot.0 as usize))
        }) {
            None => self.store_field(slot_place(slot), scope, value),
            Some(site) => {
                let inputs = [scope, self.word(slot.0 as usize), value, self.site_address(site.0)];
                self.operation(Operation::SetScoped, &inputs);
            }
        }
        Ok(())
    }

    /// The value of a cell that is not empty.
    pub(super) fn cell_value(&mut self, cell: Gc<PropertyCell>) -> Build {
        if cell.state() == CellState::Constant {
            self.watch_cell(cell);
            return Ok(self.constant(cell.value.get()));
        }
        let (is_settled, address) = (cell.state() != CellState::Unset, self.constant(cell.into()));
        let value = self.load_value(
            cell_place(cell),
            &[address],
            if is_settled { Type::VALUE } else { Type::VALUE | Type::EMPTY },
        );
        if is_settled {
            self.watch_cell(cell);
        }
        let is_dead = self.is(value, Type::EMPTY);
        self.guard_not(is_dead).map(|()| value)
    }

    /// The cell must be direct.
    pub(super) fn store_in_cell(&mut self, cell: Gc<PropertyCell>, value: NodeId) {
        self.watch_cell(cell);
        let address = self.constant(cell.into());
        self.store_field(cell_place(cell), address, value);
    }

    fn global_cell(&mut self, site: GlobalSite) -> Option<Gc<PropertyCell>> {
        // SAFETY: the site comes from an instruction of this function.
        let (cache, unit) = (unsafe { self.feedback().global(site) }, self.feedback().record.get().unit());
        cache.current_cell(self.vm, unit).filter(|_| self.trusts_feedback())
    }

    fn global_inputs(&mut self, site: GlobalSite) -> [NodeId; 2] {
        [self.site_address(site.0), self.constant(self.feedback().record.get().unit().into())]
    }

    pub(super) fn get_global(&mut self, site: GlobalSite, for_typeof: bool) -> Build {
        if let Some(cell) = self.global_cell(site) {
            return self.cell_value(cell);
        }
        let ([cache, unit], for_typeof) = (self.global_inputs(site), self.word(for_typeof.into()));
        Ok(self.operation(Operation::GetGlobal, &[cache, unit, for_typeof]))
    }

    pub(super) fn set_global(&mut self, site: GlobalSite, value: NodeId, strict: bool) -> Build<()> {
        match self.global_cell(site) {
            Some(cell) if cell.state() == CellState::Direct => self.store_in_cell(cell, value),
            _ => {
                let ([cache, unit], strict) = (self.global_inputs(site), self.word(strict.into()));
                self.operation(Operation::SetGlobal, &[cache, unit, value, strict]);
            }
        }
        Ok(())
    }
}
