//! Interned strings, which compare by address. The table holds them weakly.

use hashbrown::HashTable;

use super::{JsString, StringCell, Units};
use crate::Vm;
use crate::heap::{Collection, Gc};

#[derive(Default)]
pub(crate) struct Atoms {
    table: HashTable<JsString>,
    /// Interned since the last collection: all that a minor one must look at.
    young: Vec<JsString>,
}

/// The table uses the top bits of a hash as well as the bottom ones.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Atoms {
    pub fn with_capacity(capacity: usize) -> Self {
        Atoms { table: HashTable::with_capacity(capacity), young: Vec::with_capacity(capacity) }
    }

    #[inline]
    fn find(&self, hash: u32, units: Units) -> Option<JsString> {
        self.table.find(spread(hash), |atom| atom.hash.get() == hash && atom.flat_units() == units).copied()
    }

    fn add(&mut self, string: JsString, hash: u32) -> JsString {
        string.hash.set(hash);
        let is_key = string.flat_units().as_array_index().is_none();
        string.set_flag(StringCell::INTERNED | if is_key { StringCell::KEY } else { 0 });
        self.table.insert_unique(spread(hash), string, |atom| spread(atom.hash.get()));
        self.young.push(string);
        string
    }
}

impl Vm {
    #[inline]
    pub fn intern(&mut self, units: Units) -> JsString {
        let hash = units.hash_code();
        self.atoms.find(hash, units).unwrap_or_else(|| {
            let string = self.flat_string(units);
            self.atoms.add(string, hash)
        })
    }

    pub(crate) fn forget_dead_atoms(&mut self, collection: Collection) {
        let Vm { atoms, heap, .. } = self;
        let is_live = |atom: JsString| heap.is_marked(atom.header().into());
        match collection {
            Collection::Full => atoms.table.retain(|&mut atom| is_live(atom)),
            Collection::Minor => {
                for &dead in atoms.young.iter().filter(|&&atom| !is_live(atom)) {
                    if let Ok(entry) = atoms.table.find_entry(spread(dead.hash.get()), |&atom| atom == dead) {
                        entry.remove();
                    }
                }
            }
        }
        atoms.young.clear();
    }
}

impl JsString {
    /// The interned twin, if this string is one or already knows it.
    #[inline(always)]
    pub fn known_atom(self) -> Option<JsString> {
        if self.has_flag(StringCell::INTERNED) {
            return Some(self);
        }
        // SAFETY: a forwarded string points to the characters of a flat one, which follow its fields.
        self.has_flag(StringCell::FORWARDED)
            .then(|| unsafe { Gc::from_address(self.data.get() - size_of::<StringCell>()) })
    }

    #[inline]
    pub fn interned(self, vm: &mut Vm) -> JsString {
        self.known_atom().unwrap_or_else(|| self.intern_slowly(vm))
    }

    fn intern_slowly(self, vm: &mut Vm) -> JsString {
        let hash = self.hash_code(vm);
        let units = self.units(vm);
        let atom = match vm.atoms.find(hash, units) {
            Some(atom) => atom,
            None if self.data.get() == self.tail::<u8>().addr() && !self.is_wide() => return vm.atoms.add(self, hash),
            None => {
                let copy = vm.flat_string(units);
                vm.atoms.add(copy, hash)
            }
        };
        // An empty string has no character for a pointer to keep alive.
        if !self.is_empty() {
            self.data.set(atom.data.get());
            self.header.flags.set(StringCell::FORWARDED | atom.header.flags.get() & StringCell::WIDE);
            vm.remember(self);
        }
        atom
    }
}
