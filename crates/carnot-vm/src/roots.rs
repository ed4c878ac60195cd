//! Values that the host or the library keeps alive.
//!
//! A cycle that passes through Rust would never die if its handles were plain roots. So a full collection
//! asks each [`Holder`] for the roots that it alone owns, and treats those as fields of the holder's cell.

use crate::heap::WeakLists;
use crate::{AnyCell, Boxed, Gc, List, Value, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RootId(u32);

/// Rust data in the heap that owns roots.
pub trait Holder: std::any::Any + Send {
    /// A root that is listed wrongly reads as [`Value::EMPTY`] once the holder has died.
    fn list_roots(&self, _visit: &mut dyn FnMut(RootId)) {}
}

#[derive(Default)]
pub(crate) struct Roots {
    pub values: Option<Gc<List>>,
    free: Vec<u32>,
    /// Held weakly.
    holders: Vec<Gc<Boxed<Box<dyn Holder>>>>,
}

impl Vm {
    #[inline]
    pub fn add_root(&mut self, value: Value) -> RootId {
        let values = self.roots.values.unwrap_or_else(|| List::new(self));
        self.roots.values = Some(values);
        let index = self.roots.free.pop().unwrap_or_else(|| {
            values.push(self, Value::UNDEFINED);
            values.len() as u32 - 1
        });
        values.set(self, index as usize, value);
        RootId(index)
    }

    #[inline]
    pub fn root(&self, id: RootId) -> Value {
        self.roots.values.map_or(Value::UNDEFINED, |values| values.get(id.0 as usize))
    }

    #[inline]
    pub fn remove_root(&mut self, id: RootId) {
        self.set_root(id, Value::UNDEFINED);
        self.roots.free.push(id.0);
    }

    fn set_root(&mut self, id: RootId, value: Value) {
        self.roots.values.into_iter().for_each(|values| values.set(self, id.0 as usize, value));
    }

    pub fn add_holder(&mut self, holder: Gc<Boxed<Box<dyn Holder>>>) {
        self.promoted.push(holder.erase());
        self.roots.holders.push(holder);
    }

    /// Makes the roots of holders wait for their holder to be marked, and gives them with their values.
    pub(crate) fn lend_held_roots(&mut self, weak: &mut WeakLists) -> Vec<(RootId, Value)> {
        let mut held: Vec<(Gc<AnyCell>, RootId)> = Vec::new();
        for holder in &self.roots.holders {
            holder.list_roots(&mut |root| held.push((holder.erase(), root)));
        }
        let lent: Vec<_> = held.iter().map(|&(_, root)| (root, self.root(root))).collect();
        for (&(holder, root), &(_, value)) in held.iter().zip(&lent) {
            weak.waiting.entry(holder).or_default().push(value);
            self.set_root(root, Value::EMPTY);
        }
        lent
    }

    pub(crate) fn restore_held_roots(&mut self, lent: Vec<(RootId, Value)>) {
        for (root, value) in lent {
            if value.as_cell().is_none_or(|cell| self.is_marked(cell)) {
                self.set_root(root, value);
            }
        }
        let Vm { roots, heap, .. } = self;
        roots.holders.retain(|holder| heap.is_marked(holder.header().into()));
    }
}
