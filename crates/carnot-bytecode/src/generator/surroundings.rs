//! What a function that is compiled later, or a direct eval, knows of the scopes around it.

use std::sync::Arc;

use carnot_syntax::Atom;
use carnot_syntax::scope::VariableKind;
use rustc_hash::FxHashMap;

use super::Unit;
use super::variables::Storage;

/// A slot of a run-time scope. The outermost scope has level one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SlotAddress {
    pub level: u32,
    pub slot: u32,
}

impl SlotAddress {
    pub fn offset(self, slots: u32) -> Self {
        Self { slot: self.slot + slots, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    pub(super) scope: Option<ScopeLink>,
    /// The level of the scope that the function's closures are made with; zero if there is none.
    pub(super) level: u32,
    pub(super) method: MethodSlots,
    /// False if no `with` or sloppy eval is around.
    pub(super) may_be_dynamic: bool,
}

/// The hidden variables of the method that some code belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MethodSlots {
    pub home_object: Option<SlotAddress>,
    /// The function that gives an instance its fields, if this is a constructor whose class has any.
    pub initializer: Option<SlotAddress>,
}

/// A scope as it was when a closure or an inner scope was made in it.
#[derive(Clone, Debug)]
pub(super) struct ScopeLink {
    pub scope: Arc<SavedScope>,
    /// A scope's declarations run in source order, and those before this position had run.
    pub initialized_before: u32,
}

#[derive(Debug)]
pub(super) struct SavedScope {
    /// The source whose atoms these are.
    pub unit: Arc<Unit>,
    /// Only the variables that inner functions use.
    pub variables: FxHashMap<Atom, SavedVariable>,
    /// Whether it holds parameters and not the variables of their function's body.
    pub is_for_parameters: bool,
    pub parent: Option<ScopeLink>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SavedVariable {
    pub kind: VariableKind,
    pub storage: Storage,
    /// The position of its declaration, if it has a dead zone.
    pub dead_until: Option<u32>,
}

impl Surroundings {
    /// The scopes from the inside out.
    pub(super) fn links(&self) -> impl Iterator<Item = &ScopeLink> {
        std::iter::successors(self.scope.as_ref(), |link| link.scope.parent.as_ref())
    }

    pub fn declares(&self, name: &str) -> bool {
        self.links().any(|link| link.scope.find_text(name).is_some())
    }
}

impl SavedScope {
    /// Looks up an atom of `unit`, which for the code of an eval is not this scope's source.
    pub fn find(&self, name: Atom, unit: &Arc<Unit>) -> Option<SavedVariable> {
        if name.is_predefined() || Arc::ptr_eq(unit, &self.unit) {
            self.variables.get(&name).copied()
        } else {
            self.find_text(unit.outline.names.text(name))
        }
    }

    fn find_text(&self, name: &str) -> Option<SavedVariable> {
        self.variables.get(&self.unit.outline.names.find(name)?).copied()
    }
}
