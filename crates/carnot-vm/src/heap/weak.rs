//! References that do not keep their target alive.
//!
//! Minor collections treat weak cells and tables as strong, so that their cost does not grow with the
//! number of weak entries. Full collections clear them.

use super::{AnyCell, Field, Gc, Header, Kind, Table};
use crate::cache::Feedback;
use crate::{PropertyCell, Value, Vm};

/// The target of a WeakRef, or one registration with a FinalizationRegistry.
#[repr(C)]
pub struct WeakCell {
    header: Header,
    /// `None` once the target has died.
    pub target: Field<Option<Value>>,
    /// Held strongly. When the target dies, a cell that has this goes to the library's `finalize` as a job.
    pub holdings: Field<Option<Value>>,
}

super::cell_type!(WeakCell, Kind::WeakCell);

impl WeakCell {
    pub fn new(vm: &mut Vm, target: Value, holdings: Option<Value>) -> Gc<WeakCell> {
        vm.allocate(WeakCell {
            header: Kind::WeakCell.header(),
            target: Field::new(Some(target)),
            holdings: Field::new(holdings),
        })
    }
}

/// A [`Table`] with identity keys whose entries last only as long as their keys.
pub struct WeakTable;

impl WeakTable {
    pub fn create(vm: &mut Vm) -> Gc<Table> {
        let table = Table::new(vm, 0);
        table.header().kind.set(Kind::WeakTable as u8);
        table
    }
}

/// What a full collection met while marking, and must come back to.
#[derive(Default)]
pub(crate) struct WeakLists {
    pub cells: Vec<Gc<WeakCell>>,
    pub tables: Vec<Gc<Table>>,
    pub parents: Vec<Gc<PropertyCell>>,
    pub feedback: Vec<Gc<Feedback>>,
    /// The values of weak tables, by the key that has yet to be marked for them to live.
    pub waiting: foldhash::HashMap<Gc<AnyCell>, Vec<Value>>,
}

impl Vm {
    pub(crate) fn is_marked<T>(&self, cell: Gc<T>) -> bool {
        self.heap.is_marked(cell.header().into())
    }

    pub(super) fn clear_weak_references(&mut self, weak: WeakLists) {
        let is_dead = |vm: &Vm, value: Value| value.as_cell().is_some_and(|cell| !vm.is_marked(cell));
        for table in weak.tables {
            for (key, _) in table.iter().filter(|&(key, _)| is_dead(self, key)) {
                table.remove_identical(key);
            }
        }
        for cell in weak.cells {
            if cell.target.get().is_some_and(|target| is_dead(self, target)) {
                cell.target.take();
                if cell.holdings.get().is_some() {
                    self.enqueue_job(self.library.finalize, [cell.into(), Value::UNDEFINED, Value::UNDEFINED]);
                }
            }
        }
        weak.parents.into_iter().for_each(|parent| parent.retain_dependents(|child| self.is_marked(child)));
        weak.feedback.into_iter().for_each(|feedback| feedback.forget_dead_targets(self));
    }

    /// Keeps a WeakRef's target alive until the job queue has drained.
    pub fn keep_during_job(&mut self, value: Value) {
        let kept = self.kept_objects.unwrap_or_else(|| Table::new(self, 0));
        self.kept_objects = Some(kept);
        if kept.find_identical(value).is_none() {
            kept.add_identical(self, |vm, table| vm.kept_objects = Some(table), value, Value::UNDEFINED, 0);
        }
    }
}
