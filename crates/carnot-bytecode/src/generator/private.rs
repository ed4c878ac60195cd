//! Private names.
//!
//! They all live in the slots of their class's scope. A field's slot holds its name. A method's holds the function,
//! and the objects that have the method carry the class's brand, which is a private field too.

use carnot_syntax::Atom;
use carnot_syntax::ast::{ExpressionId, MethodKind};
use carnot_syntax::scope::VariableKind;

use super::Generator;
use super::surroundings::SlotAddress;
use super::variables::Storage;
use crate::Instruction::{DefinePrivate, GetPrivate, LoadUndefined, SetPrivate};
use crate::{Fault, Read, Register, Runtime, Write};

/// A class with private methods starts its scope with the brands of its instances and of itself.
pub(super) const BRAND_SLOTS: u32 = 2;

pub(super) fn brand_address(level: u32, is_static: bool) -> SlotAddress {
    SlotAddress { level, slot: is_static.into() }
}

/// The slots that a private name stands for.
#[derive(Clone, Copy)]
pub(super) enum PrivateName {
    Field(SlotAddress),
    Method { brand: SlotAddress, function: SlotAddress },
    Accessor { brand: SlotAddress, getter: Option<SlotAddress>, setter: Option<SlotAddress> },
}

impl PrivateName {
    /// The slot of the name that an object must have.
    pub fn key(self) -> SlotAddress {
        match self {
            Self::Field(key) | Self::Method { brand: key, .. } | Self::Accessor { brand: key, .. } => key,
        }
    }

    /// The slot of the function of this kind.
    pub fn function(self, kind: MethodKind) -> Option<SlotAddress> {
        match (self, kind) {
            (Self::Method { function, .. }, MethodKind::Method) => Some(function),
            (Self::Accessor { getter, .. }, MethodKind::Getter) => getter,
            (Self::Accessor { setter, .. }, MethodKind::Setter) => setter,
            _ => None,
        }
    }
}

impl Generator<'_> {
    pub(super) fn private_name(&self, name: Atom) -> PrivateName {
        let variable = self.resolve(name);
        let Storage::Slot(address) = variable.storage else { unreachable!("the parser found this name in a class") };
        match variable.kind {
            VariableKind::PrivateMethod { kind, is_static } => {
                let brand = brand_address(address.level, is_static);
                match kind {
                    MethodKind::Method => PrivateName::Method { brand, function: address },
                    MethodKind::Getter => PrivateName::Accessor { brand, getter: Some(address), setter: None },
                    MethodKind::Setter => PrivateName::Accessor { brand, getter: None, setter: Some(address) },
                }
            }
            VariableKind::PrivateAccessorPair { is_static } => {
                let brand = brand_address(address.level, is_static);
                PrivateName::Accessor { brand, getter: Some(address), setter: Some(address.offset(1)) }
            }
            _ => PrivateName::Field(address),
        }
    }

    fn read_private(&mut self, object: Register, key: SlotAddress, dst: Option<Register>) {
        let (key, site) = (self.slot_operand(key), self.sites.keyed(true));
        self.emit(GetPrivate { dst: Write(dst.unwrap_or(key)), object: Read(object), key: Read(key), site });
    }

    /// <https://tc39.es/ecma262/#sec-privateget>
    pub(super) fn get_private(&mut self, object: Register, name: Atom, dst: Register) {
        let private = self.private_name(name);
        self.read_private(object, private.key(), matches!(private, PrivateName::Field(_)).then_some(dst));
        match private {
            PrivateName::Field(_) => {}
            PrivateName::Method { function, .. } => self.load_slot(function, dst),
            PrivateName::Accessor { getter: Some(getter), .. } => {
                let getter = self.slot_operand(getter);
                self.call_method(dst, getter, object, &[]);
            }
            PrivateName::Accessor { getter: None, .. } => {
                self.throw_private_fault(Fault::PrivateGetterMissing, name);
                self.emit(LoadUndefined { dst: Write(dst) });
            }
        }
    }

    /// <https://tc39.es/ecma262/#sec-privateset>
    pub(super) fn set_private(&mut self, object: Register, name: Atom, value: Register) {
        let private = self.private_name(name);
        if let PrivateName::Field(key) = private {
            let (key, site) = (self.slot_operand(key), self.sites.keyed(true));
            return self.emit(SetPrivate { object: Read(object), key: Read(key), value: Read(value), site });
        }
        self.read_private(object, private.key(), None);
        match private {
            PrivateName::Accessor { setter: Some(setter), .. } => {
                let setter = self.slot_operand(setter);
                self.call_method(setter, setter, object, &[value]);
            }
            PrivateName::Accessor { .. } => self.throw_private_fault(Fault::PrivateSetterMissing, name),
            _ => self.throw_private_fault(Fault::PrivateMethodWrite, name),
        }
    }

    fn throw_private_fault(&mut self, fault: Fault, name: Atom) {
        let name = self.load_name(name);
        self.throw_fault(fault, Some(name));
    }

    pub(super) fn define_private(&mut self, object: Register, key: SlotAddress, value: Register) {
        let (key, site) = (self.slot_operand(key), self.sites.keyed(true));
        self.emit(DefinePrivate { object: Read(object), key: Read(key), value: Read(value), site });
    }

    pub(super) fn private_in(&mut self, name: Atom, object: ExpressionId, dst: Register) {
        let object = self.operand(object);
        let key = self.slot_operand(self.private_name(name).key());
        self.runtime_into(dst, Runtime::HasPrivate, &[object, key]);
    }
}
