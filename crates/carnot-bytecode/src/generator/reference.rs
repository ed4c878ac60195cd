//! References: the variables and properties that can be read, assigned, called and deleted.
//!
//! <https://tc39.es/ecma262/#sec-reference-record-specification-type>

use carnot_syntax::ast::{ExpressionId, ExpressionKind};
use carnot_syntax::{Atom, Span};

use super::Generator;
use super::variables::Storage;
use crate::Instruction::{
    GetArgument, GetArgumentCount, GetKeyed, GetNamed, GetPrototype, GetSuper, LoadBoolean, LoadUndefined, SetKeyed,
    SetNamed, ToKey,
};
use crate::{ConstantId, Fault, Read, Register, Runtime, Test, Text, Update, Write};

/// A target whose own operands have been evaluated.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    kind: ReferenceKind,
    position: u32,
}

#[derive(Clone, Copy)]
enum ReferenceKind {
    Variable(Atom),
    /// `holder` is the dynamic scope that has the name, or `undefined`.
    Dynamic {
        name: Atom,
        holder: Register,
    },
    Property {
        object: Register,
        key: PropertyKey,
    },
    Super {
        base: Register,
        receiver: Register,
        key: PropertyKey,
    },
    Private {
        object: Register,
        name: Atom,
    },
    /// A call, which has thrown by now.
    Invalid,
}

#[derive(Clone, Copy)]
pub(super) enum PropertyKey {
    /// A string that is no array index.
    Named(ConstantId),
    Computed(Register),
}

impl Reference {
    /// The `this` of a call through this member.
    pub fn receiver(self) -> Option<Register> {
        match self.kind {
            ReferenceKind::Property { object, .. } | ReferenceKind::Private { object, .. } => Some(object),
            ReferenceKind::Super { receiver, .. } => Some(receiver),
            _ => None,
        }
    }

    pub fn position(self) -> u32 {
        self.position
    }
}

impl Generator<'_> {
    /// The register of the variable that an expression names, if it can be used there without any test.
    pub(super) fn register_variable(&self, expression: ExpressionId) -> Option<Register> {
        let ExpressionKind::Identifier(name) = self.ast[expression].kind else { return None };
        self.resolve_static(name).filter(|variable| variable.is_mutable())?.plain_register()
    }

    /// Evaluates a target's operands, and keeps them safe from the code up to the position `until`.
    pub(super) fn reference(&mut self, target: ExpressionId, until: u32) -> Reference {
        let position = self.ast[target].span.start;
        self.builder.position = position;
        let kind = match self.ast[target].kind {
            ExpressionKind::Identifier(name) => match self.dynamic_scopes(name).as_slice() {
                [] => ReferenceKind::Variable(name),
                scopes => ReferenceKind::Dynamic { name, holder: self.search_dynamic_scopes(name, scopes, None) },
            },
            ExpressionKind::Call { .. } | ExpressionKind::EvalCall { .. } => {
                self.effect(target);
                self.throw_fault(Fault::InvalidAssignmentTarget, None);
                ReferenceKind::Invalid
            }
            _ => return self.member_reference(target, until, None),
        };
        Reference { kind, position }
    }

    /// `towards` is the destination of the whole expression, which may serve for the object.
    pub(super) fn member_reference(
        &mut self,
        member: ExpressionId,
        until: u32,
        towards: Option<Register>,
    ) -> Reference {
        let end = self.ast[member].span.end;
        let (base, is_optional, position) = match self.ast[member].kind {
            ExpressionKind::Member { object, name, is_optional }
            | ExpressionKind::PrivateMember { object, name, is_optional } => {
                (object, is_optional, end.saturating_sub(self.name(name).len() as u32))
            }
            ExpressionKind::ComputedMember { object, is_optional, .. } => {
                (object, is_optional, self.operator_position(object))
            }
            _ => unreachable!("the parser allows no other target"),
        };
        if matches!(self.ast[base].kind, ExpressionKind::Super) {
            let (receiver, key) = (self.hidden_operand(Atom::THIS), self.member_key(member, until));
            return Reference { kind: ReferenceKind::Super { base: self.super_base(), receiver, key }, position };
        }
        let object = match towards {
            Some(dst) => self.operand_towards(base, dst),
            None => self.operand(base),
        };
        let object = self.guard(object, Span::new(self.ast[base].span.end, until));
        self.leave_chain_if_nullish(is_optional, object);
        let kind = match self.ast[member].kind {
            ExpressionKind::PrivateMember { name, .. } => ReferenceKind::Private { object, name },
            _ => ReferenceKind::Property { object, key: self.member_key(member, until) },
        };
        Reference { kind, position }
    }

    fn member_key(&mut self, member: ExpressionId, until: u32) -> PropertyKey {
        match self.ast[member].kind {
            ExpressionKind::Member { name, .. } => PropertyKey::Named(self.name_constant(name)),
            ExpressionKind::ComputedMember { key, .. } => match self.string_name(key) {
                Some(name) => PropertyKey::Named(self.constants.string(name)),
                None => PropertyKey::Computed(self.operand_before(key, Span::new(self.ast[member].span.end, until))),
            },
            _ => unreachable!("the caller handles private members"),
        }
    }

    /// The value of a string literal that can be the name in a named access.
    pub(super) fn string_name(&self, key: ExpressionId) -> Option<Text> {
        let is_string = matches!(self.ast[key].kind, ExpressionKind::String);
        is_string.then(|| self.string_value(self.ast[key].span)).filter(|name| !name.may_be_index())
    }

    fn super_base(&mut self) -> Register {
        let address = self.info.origin.surroundings.method.home_object.expect("a method that uses `super` has one");
        let base = self.slot_operand(address);
        self.emit(GetPrototype { dst: Write(base), object: Read(base) });
        base
    }

    /// A reference that is read and then written converts its key only once.
    pub(super) fn updatable_reference(&mut self, target: ExpressionId, until: u32) -> Reference {
        let mut reference = self.reference(target, until);
        if let ExpressionKind::ComputedMember { key: key_expression, .. } = self.ast[target].kind
            && !self.is_primitive(key_expression)
            && let ReferenceKind::Property { object, key } | ReferenceKind::Super { base: object, key, .. } =
                &mut reference.kind
            && let PropertyKey::Computed(raw_key) = *key
        {
            // The error for a missing object comes before any conversion, and this read raises it.
            let unconverted = Reference {
                kind: ReferenceKind::Property { object: *object, key: *key },
                position: reference.position,
            };
            let converted = self.temporary();
            self.only_if_is(Test::Nullish, true, *object, |this| this.load(unconverted, converted));
            self.emit(ToKey { dst: Write(converted), src: Read(raw_key) });
            *key = PropertyKey::Computed(converted);
        }
        reference
    }

    pub(super) fn is_primitive(&self, expression: ExpressionId) -> bool {
        use ExpressionKind::{BigInt, Binary, Boolean, Null, Number, String, Template, Unary, Update};
        let kind = self.ast[expression].kind;
        matches!(
            kind,
            Null | Boolean(_) | Number | BigInt | String | Template(_) | Unary { .. } | Update { .. } | Binary { .. }
        )
    }

    pub(super) fn member(&mut self, member: ExpressionId, dst: Register) {
        match self.ast[member].kind {
            ExpressionKind::Member { object, name: Atom::LENGTH, .. }
                if let Some(arguments) = self.virtual_arguments(object) =>
            {
                self.emit(GetArgumentCount { dst: Write(dst), arguments: Read(arguments) });
            }
            ExpressionKind::ComputedMember { object, key, .. }
                if let Some(arguments) = self.virtual_arguments(object) =>
            {
                let (index, site) = (Read(self.operand(key)), self.sites.flags());
                self.emit(GetArgument { dst: Write(dst), arguments: Update(arguments), index, site });
            }
            _ => {
                let reference = self.member_reference(member, self.ast[member].span.end, Some(dst));
                self.load(reference, dst);
            }
        }
    }

    pub(super) fn load(&mut self, reference: Reference, dst: Register) {
        self.builder.position = reference.position;
        match reference.kind {
            ReferenceKind::Variable(name) => self.load_variable(self.resolve(name), dst, false),
            ReferenceKind::Dynamic { name, holder } => self.load_dynamic(name, holder, dst, false),
            ReferenceKind::Property { object, key } => self.get(object, key, dst),
            ReferenceKind::Super { base, receiver, key: PropertyKey::Named(name) } => {
                let site = self.named_site(name);
                self.emit(GetSuper { dst: Write(dst), base: Read(base), receiver: Read(receiver), site });
            }
            ReferenceKind::Super { base, receiver, key: PropertyKey::Computed(key) } => {
                self.runtime_into(dst, Runtime::GetSuperKeyed, &[base, key, receiver]);
            }
            ReferenceKind::Private { object, name } => {
                self.with_temporaries(|this| this.get_private(object, name, dst))
            }
            ReferenceKind::Invalid => self.emit(LoadUndefined { dst: Write(dst) }),
        }
    }

    pub(super) fn get(&mut self, object: Register, key: PropertyKey, dst: Register) {
        let (dst, object) = (Write(dst), Read(object));
        let instruction = match key {
            PropertyKey::Named(name) => GetNamed { dst, object, site: self.named_site(name) },
            PropertyKey::Computed(key) => GetKeyed { dst, object, key: Read(key), site: self.sites.keyed(false) },
        };
        self.emit(instruction);
    }

    pub(super) fn store(&mut self, reference: Reference, value: Register) {
        self.with_temporaries(|this| match reference.kind {
            ReferenceKind::Variable(name) => this.store_variable(this.resolve(name), value),
            ReferenceKind::Dynamic { name, holder } => this.store_dynamic(name, holder, value),
            ReferenceKind::Property { object, key: PropertyKey::Named(name) } => {
                let site = this.named_site(name);
                this.emit(SetNamed { object: Read(object), value: Read(value), site });
            }
            ReferenceKind::Property { object, key: PropertyKey::Computed(key) } => {
                let site = this.sites.keyed(this.is_strict);
                this.emit(SetKeyed { object: Read(object), key: Read(key), value: Read(value), site });
            }
            ReferenceKind::Super { base, receiver, key } => {
                let (key, strict) = (this.key_operand(key), this.boolean(this.is_strict));
                this.runtime(Runtime::SetSuper, &[base, key, value, receiver, strict]);
            }
            ReferenceKind::Private { object, name } => this.set_private(object, name, value),
            ReferenceKind::Invalid => {}
        });
    }

    pub(super) fn key_operand(&mut self, key: PropertyKey) -> Register {
        match key {
            PropertyKey::Named(name) => self.load_constant(name),
            PropertyKey::Computed(key) => key,
        }
    }

    /// <https://tc39.es/ecma262/#sec-delete-operator>
    pub(super) fn delete(&mut self, argument: ExpressionId, dst: Register) {
        let load = |value| move |this: &mut Self| this.emit(LoadBoolean { dst: Write(dst), value });
        match self.ast[argument].kind {
            ExpressionKind::Chain(link) => self.optional_chain(|this| this.delete(link, dst), load(true)),
            ExpressionKind::Identifier(_) | ExpressionKind::Member { .. } | ExpressionKind::ComputedMember { .. } => {
                let reference = self.reference(argument, self.ast[argument].span.end);
                self.delete_reference(reference, dst);
            }
            _ => {
                self.effect(argument);
                load(true)(self);
            }
        }
    }

    fn delete_reference(&mut self, reference: Reference, dst: Register) {
        let delete_property = |this: &mut Self, object, key| {
            let (key, strict) = (this.key_operand(key), this.boolean(this.is_strict));
            this.runtime_into(dst, Runtime::Delete, &[object, key, strict]);
        };
        match reference.kind {
            ReferenceKind::Property { object, key } => delete_property(self, object, key),
            ReferenceKind::Variable(name) => self.delete_variable(name, dst),
            ReferenceKind::Dynamic { name, holder } => {
                let key = PropertyKey::Named(self.name_constant(name));
                self.if_is(
                    Test::Undefined,
                    holder,
                    |this| this.delete_variable(name, dst),
                    |this| delete_property(this, holder, key),
                );
            }
            _ => {
                self.throw_fault(Fault::DeleteSuper, None);
                self.emit(LoadBoolean { dst: Write(dst), value: false });
            }
        }
    }

    fn delete_variable(&mut self, name: Atom, dst: Register) {
        if self.resolve(name).storage == Storage::Global {
            let name = self.load_name(name);
            self.runtime_into(dst, Runtime::DeleteGlobal, &[name]);
        } else {
            self.emit(LoadBoolean { dst: Write(dst), value: false });
        }
    }
}
