//! Realms: a global object and its intrinsics, all made on first touch.

mod builtin;
mod globals;
mod intrinsic;
mod shapes;
mod watchpoint;

pub use builtin::*;
pub use intrinsic::{Intrinsic, IntrinsicName};
pub use shapes::RealmShape;
pub use watchpoint::Watchpoint;

use crate::heap::cell_type;
use crate::*;

/// The cells that the machine itself caches in each realm.
#[derive(Clone, Copy)]
pub(crate) enum RealmValue {
    CalleeThrower,
    BuiltinUnit,
    /// The relays of the watchpoints.
    Relays,
}

const REALM_VALUES: usize = RealmValue::Relays as usize + 1;

#[repr(C)]
pub struct Realm {
    header: Header,
    native_record: Field<Option<Gc<Record>>>,
    /// From the names of global `let`, `const` and `class` bindings to their cells.
    lexicals: Field<Option<Gc<Table>>>,
    /// The intrinsics of extensions, by the addresses of their blueprints.
    extra_intrinsics: Field<Option<Gc<Table>>>,
    shapes: [Field<Option<Gc<Shape>>>; RealmShape::COUNT],
    watchpoints: [Field<Option<Gc<PropertyCell>>>; Watchpoint::COUNT],
    values: [Field<Option<Value>>; REALM_VALUES],
    /// What the host keeps for each realm.
    pub host_slots: Field<Option<Gc<List>>>,
    /// For the library's own caches and state.
    pub library_slots: [Field<Option<Value>>; 32],
    intrinsics: [Field<Option<Object>>; Intrinsic::ALL.len()],
}

cell_type!(Realm, Kind::Realm);

impl Vm {
    pub fn create_realm(&mut self) -> Gc<Realm> {
        let realm = self.allocate(Realm {
            header: Kind::Realm.header(),
            native_record: Field::default(),
            lexicals: Field::default(),
            extra_intrinsics: Field::default(),
            shapes: std::array::from_fn(|_| Field::default()),
            watchpoints: std::array::from_fn(|_| Field::default()),
            values: Default::default(),
            host_slots: Field::default(),
            library_slots: Default::default(),
            intrinsics: std::array::from_fn(|_| Field::default()),
        });
        let record = Record::for_natives(self, realm);
        realm.native_record.set(self, Some(record));
        self.realm_count += 1;
        // Primitives have the same shape ids in all realms, so their cached lookups are now ambiguous.
        self.megamorphic.clear();
        self.in_realm(realm, |vm| vm.intrinsic(Intrinsic::Global));
        realm
    }

    #[inline(always)]
    pub fn realm(&self) -> Gc<Realm> {
        debug_assert!(self.realm.is_some());
        // SAFETY: `enter` makes the first realm before anything asks for it.
        unsafe { self.realm.unwrap_unchecked() }
    }

    #[inline]
    pub fn set_realm(&mut self, realm: Gc<Realm>) {
        self.realm = Some(realm);
    }

    #[inline(always)]
    pub fn in_realm<R>(&mut self, realm: Gc<Realm>, action: impl FnOnce(&mut Vm) -> R) -> R {
        let outer = self.realm.replace(realm);
        let result = action(self);
        self.realm = outer;
        result
    }

    #[inline(always)]
    pub fn intrinsic(&mut self, name: impl IntrinsicName) -> Object {
        name.resolve(self)
    }

    #[inline]
    pub fn global_object(&self) -> Object {
        self.realm().known_intrinsic(Intrinsic::Global).expect("a realm starts with its global object")
    }

    #[inline]
    pub(crate) fn native_record(&self) -> Gc<Record> {
        self.realm().native_record.get().expect("a realm starts with this record")
    }

    #[inline]
    pub(crate) fn realm_value(&mut self, which: RealmValue, create: impl FnOnce(&mut Vm) -> Value) -> Value {
        let realm = self.realm();
        realm.values[which as usize].get().unwrap_or_else(|| {
            let value = create(self);
            realm.values[which as usize].set(self, Some(value));
            value
        })
    }
}

impl Realm {
    /// The intrinsic, if it has been made.
    #[inline(always)]
    pub fn known_intrinsic(&self, intrinsic: Intrinsic) -> Option<Object> {
        self.intrinsics[intrinsic as usize].get()
    }
}
