//! Watchpoints: facts about a realm's built-ins that fast paths rely on, and that hold until a script
//! changes one of the listed properties.

use super::BuiltinKey::{Name, Symbol};
use super::{BuiltinKey, Intrinsic, RealmValue};
use crate::{Attributes, CellState, Gc, IntoKey, List, Property, PropertyCell, Value, Vm, WellKnown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watchpoint {
    /// Iterating over an array runs no script.
    ArrayIteration,
    /// Arrays make plain arrays, and `concat` spreads them.
    ArraySpecies,
    /// `then`, `constructor`, the species and `Promise.resolve`.
    Promise,
    /// Everything that the string methods look up on a RegExp.
    RegExp,
}

impl Watchpoint {
    pub(super) const COUNT: usize = Watchpoint::RegExp as usize + 1;

    /// The properties that must be as the library defined them, or else absent.
    fn guards(self) -> &'static [(Intrinsic, &'static [BuiltinKey])] {
        const SPECIES: &[BuiltinKey] = &[Symbol(WellKnown::Species)];
        match self {
            Self::ArrayIteration => &[
                (Intrinsic::ArrayPrototype, &[Symbol(WellKnown::Iterator)]),
                (Intrinsic::ArrayIteratorPrototype, &[Name("next"), Name("return")]),
            ],
            Self::ArraySpecies => &[
                (Intrinsic::ArrayPrototype, &[Name("constructor"), Symbol(WellKnown::IsConcatSpreadable)]),
                (Intrinsic::Array, SPECIES),
            ],
            Self::Promise => &[
                (Intrinsic::PromisePrototype, &[Name("then"), Name("constructor")]),
                (Intrinsic::Promise, &[Name("resolve"), Symbol(WellKnown::Species)]),
            ],
            Self::RegExp => &[(Intrinsic::RegExpPrototype, REGEXP_KEYS), (Intrinsic::RegExp, SPECIES)],
        }
    }
}

const REGEXP_KEYS: &[BuiltinKey] = &[
    Name("constructor"),
    Name("exec"),
    Name("flags"),
    Name("dotAll"),
    Name("global"),
    Name("hasIndices"),
    Name("ignoreCase"),
    Name("multiline"),
    Name("sticky"),
    Name("unicode"),
    Name("unicodeSets"),
    Symbol(WellKnown::Match),
    Symbol(WellKnown::MatchAll),
    Symbol(WellKnown::Replace),
    Symbol(WellKnown::Search),
    Symbol(WellKnown::Split),
];

impl Vm {
    /// Whether the watchpoint of the current realm still holds.
    #[inline(always)]
    pub fn is_intact(&mut self, watchpoint: Watchpoint) -> bool {
        !self.watchpoint_cell(watchpoint).is_dead()
    }

    /// The cell that dies with the watchpoint.
    #[inline(always)]
    pub fn watchpoint_cell(&mut self, watchpoint: Watchpoint) -> Gc<PropertyCell> {
        self.realm().watchpoints[watchpoint as usize].get().unwrap_or_else(|| self.create_watchpoint(watchpoint))
    }

    #[cold]
    fn create_watchpoint(&mut self, watchpoint: Watchpoint) -> Gc<PropertyCell> {
        let cell = PropertyCell::new(self, Property::new(true, Attributes::NONE));
        let relays = self.realm_value(RealmValue::Relays, |vm| List::<Value>::new(vm).into());
        let relays: Gc<List> = relays.downcast().expect("a list was stored");
        for &(intrinsic, keys) in watchpoint.guards() {
            for &key in keys {
                match self.original_cell(intrinsic, key) {
                    Some(source) => {
                        let relay = source.relay_to(self, cell);
                        relays.push(self, relay.into());
                    }
                    None => cell.kill(self),
                }
            }
        }
        let realm = self.realm();
        realm.watchpoints[watchpoint as usize].set(self, Some(cell));
        cell
    }

    fn original_cell(&mut self, intrinsic: Intrinsic, key: BuiltinKey) -> Option<Gc<PropertyCell>> {
        let (object, is_listed) = (self.intrinsic(intrinsic), (self.library.blueprint)(intrinsic).lists(key));
        let key = key.into_key(self);
        let cell = object.property_cell(self, key).filter(|cell| cell.state() == CellState::Constant)?;
        let is_original =
            object.named_attributes(self, key).is_some_and(|attributes| attributes.has(Attributes::ORIGINAL));
        (if is_listed { is_original } else { cell.is_absent() }).then_some(cell)
    }
}
