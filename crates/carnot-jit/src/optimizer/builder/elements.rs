//! Access by a computed key: the elements of arrays, typed arrays and strings.

use carnot_asm::Condition;
use carnot_bytecode::KeyedSite;
use carnot_ir::{Alias, Barrier, FloatUnary, Format, NodeId, Op, Place, Repr, Type};
use carnot_vm::cache::{Access, KeyedCache, keyed};
use carnot_vm::{Array, ElementType, Kind, StringCell, Subject, Value, View, offsets};

use super::{Build, Builder};
use crate::convention::{DETAIL, FLAGS};
use crate::masm::Masm;
use crate::operations::{Operation, Query};
use crate::stubs::Stub;

const ELEMENT: Place = Place::element(Format::Word, Alias::ELEMENT);

#[derive(Clone, Copy)]
enum Elements {
    Dense,
    Characters,
    Typed(ElementType),
}

impl Elements {
    /// The kinds that a site has met, if all can be handled in line and they are few.
    fn of(seen: u32) -> Option<Vec<Elements>> {
        let typed = ElementType::ALL.iter().copied().filter(|&each| seen & keyed::typed(each) != 0);
        let simple = [(keyed::ARRAY, Elements::Dense), (keyed::STRING, Elements::Characters)]
            .into_iter()
            .filter(|(bit, _)| seen & bit != 0);
        let kinds: Vec<_> = simple.map(|(_, kind)| kind).chain(typed.clone().map(Elements::Typed)).collect();
        let is_supported =
            seen & (keyed::OBJECT | keyed::NAME | keyed::OTHER) == 0 && typed.into_iter().all(Masm::is_simple_element);
        (is_supported && (1..=4).contains(&kinds.len())).then_some(kinds)
    }

    fn kind(self) -> Kind {
        match self {
            Elements::Dense => Kind::Array,
            Elements::Characters => Kind::String,
            Elements::Typed(element_type) => element_type.kind(),
        }
    }
}

pub(super) fn format_of(element_type: ElementType) -> Format {
    match element_type {
        ElementType::Int8 => Format::I8,
        ElementType::Uint8 | ElementType::Uint8Clamped => Format::U8,
        ElementType::Int16 => Format::I16,
        ElementType::Uint16 | ElementType::Float16 => Format::U16,
        ElementType::Int32 | ElementType::Uint32 => Format::I32,
        ElementType::Float32 => Format::F32,
        ElementType::Float64 => Format::F64,
        ElementType::BigInt64 | ElementType::BigUint64 => Format::Word,
    }
}

impl Builder<'_> {
    pub(super) fn keyed<'a>(&self, site: KeyedSite) -> &'a KeyedCache {
        // SAFETY: the site comes from an instruction of this function.
        unsafe { self.feedback().keyed(site) }
    }

    /// What the site has met, and the kinds of elements to handle in line.
    fn elements_at(&mut self, site: KeyedSite) -> Build<(u32, Option<Vec<Elements>>)> {
        let seen = self.keyed(site).seen.get();
        if seen == 0 {
            self.skip_unused()?;
        }
        let is_possible = self.trusts_feedback()
            && (seen & keyed::MISSING == 0 || seen & (keyed::ARRAY | keyed::STRING) == 0 || self.relies_on_holes());
        Ok((seen, Elements::of(seen).filter(|_| is_possible)))
    }

    fn by_kind(
        &mut self,
        object: NodeId,
        kinds: &[Elements],
        mut body: impl FnMut(&mut Self, Elements) -> Build,
    ) -> Build {
        self.guard_type(object, Type::CELL)?;
        let (actual, (&last, others)) = (self.kind_of(object), kinds.split_last().expect("the site has met a kind"));
        self.cases(|this, join| {
            for &each in others {
                let matches = this.compare_with(Condition::Equal, actual, each.kind() as i64);
                this.when(matches, join, |this| body(this, each))?;
            }
            match last {
                // Arguments objects count as arrays in feedback, and are met only after an exit.
                Elements::Dense if !this.may_guess() => {
                    let rank = this.int_with(carnot_ir::IntOperator::Subtract, actual, Kind::Array as i32);
                    this.guard_compare(Condition::Below, rank, 2)?;
                }
                _ => this.guard_compare(Condition::Equal, actual, last.kind() as i64)?,
            }
            body(this, last)
        })
    }

    /// Builds `inside` where the condition holds. Elsewhere it leaves, or if `tolerant` builds `outside`.
    fn within(
        &mut self,
        condition: NodeId,
        tolerant: bool,
        inside: impl FnOnce(&mut Self) -> Build,
        outside: impl FnOnce(&mut Self) -> Build,
    ) -> Build {
        if !tolerant {
            return self.guard(condition).and_then(|()| inside(self));
        }
        self.cases(|this, join| this.when(condition, join, inside).and_then(|()| outside(this)))
    }

    pub(super) fn array_capacity(&mut self, array: NodeId) -> NodeId {
        self.load(Place::new(Array::CAPACITY_OFFSET, Format::I32, Alias::ARRAY_STORAGE), Repr::Int32, &[array])
    }

    pub(super) fn array_elements(&mut self, array: NodeId) -> NodeId {
        self.load(Place::word(Array::ELEMENTS_OFFSET, Alias::ARRAY_STORAGE), Repr::Word, &[array])
    }

    /// Leaves if the array has any of these restrictions.
    pub(super) fn guard_unrestricted(&mut self, array: NodeId, bits: u8) -> Build<()> {
        let detail = self.load(Place::new(DETAIL, Format::U8, Alias::OTHER), Repr::Int32, &[array]);
        let is_restricted = self.has_bits(detail, bits);
        self.guard_not(is_restricted)
    }

    pub(super) fn is_dense_index(&mut self, array: NodeId, index: NodeId) -> NodeId {
        let capacity = self.array_capacity(array);
        self.compare(Condition::Below, index, capacity)
    }

    /// Zero for a hole. The index must be dense.
    pub(super) fn dense_slot(&mut self, array: NodeId, index: NodeId) -> NodeId {
        let elements = self.array_elements(array);
        self.load_value(ELEMENT, &[elements, index], Type::VALUE)
    }

    pub(super) fn store_slot(&mut self, array: NodeId, index: NodeId, value: NodeId) {
        let elements = self.array_elements(array);
        let barrier = if self.graph[value].repr == Repr::Tagged { Barrier::Element(Type::ANY) } else { Barrier::None };
        let inputs = [value, elements, index, array];
        self.emit(Op::Store(ELEMENT, barrier), Repr::None, &inputs[..if barrier == Barrier::None { 3 } else { 4 }]);
    }

    pub(super) fn set_array_length(&mut self, array: NodeId, length: NodeId) {
        self.store(Place::new(Array::LENGTH_OFFSET, Format::I32, Alias::ARRAY_LENGTH), array, length);
    }

    /// If `tolerant`, the code must rely on holes being `undefined`.
    pub(super) fn load_dense(&mut self, array: NodeId, index: NodeId, tolerant: bool) -> Build {
        let missing = |this: &mut Self| {
            this.guard_unrestricted(array, Array::IRREGULAR)?;
            this.guard_compare(Condition::GreaterOrEqual, index, 0)?;
            Ok(this.undefined())
        };
        let is_dense = self.is_dense_index(array, index);
        let inside = |this: &mut Self| {
            let value = this.dense_slot(array, index);
            let is_present = this.compare_with(Condition::NotEqual, value, 0);
            this.within(is_present, tolerant, |_| Ok(value), missing)
        };
        self.within(is_dense, tolerant, inside, missing)
    }

    /// Overwrites an element, or if `tolerant` also fills a hole or appends; `generic` does the rest.
    pub(super) fn store_dense(
        &mut self,
        array: NodeId,
        index: NodeId,
        value: NodeId,
        tolerant: bool,
        generic: impl FnOnce(&mut Self) -> Build,
    ) -> Build {
        let is_dense = self.is_dense_index(array, index);
        if !tolerant {
            self.guard_unrestricted(array, Array::FROZEN)?;
            self.load_dense(array, index, false)?;
            self.store_slot(array, index, value);
            return Ok(array);
        }
        let detail = self.load(Place::new(DETAIL, Format::U8, Alias::OTHER), Repr::Int32, &[array]);
        let (length, is_irregular) = (self.array_length(array), self.has_bits(detail, Array::IRREGULAR));
        let (is_beyond, leaves_gap) = (self.not(is_dense), self.compare(Condition::Above, index, length));
        self.unless_any(&[is_beyond, is_irregular, leaves_gap], generic, |this| {
            let (appends, next) =
                (this.compare(Condition::Equal, index, length), this.int_with(carnot_ir::IntOperator::Add, index, 1));
            let length = this.select(appends, next, length);
            this.set_array_length(array, length);
            this.store_slot(array, index, value);
            Ok(array)
        })
    }

    /// Builds `rare`, out of line, for where any of the conditions holds, and `usual` for where none does.
    pub(super) fn unless_any(
        &mut self,
        conditions: &[NodeId],
        rare: impl FnOnce(&mut Self) -> Build,
        usual: impl FnOnce(&mut Self) -> Build,
    ) -> Build {
        let (mut done, mut unusual) = Default::default();
        let value = conditions
            .iter()
            .try_for_each(|&condition| self.when(condition, &mut unusual, |_| Ok(conditions[0])))
            .and_then(|()| usual(self));
        self.arrive(&mut done, value);
        let value = self.meet(unusual).and_then(|_| {
            self.block.into_iter().for_each(|block| self.graph[block].is_cold = block != self.graph.order[0]);
            rare(self)
        });
        self.arrive(&mut done, value);
        self.meet(done)
    }

    /// The data pointer and the length of a typed array or DataView.
    pub(super) fn view(&mut self, view: NodeId) -> (NodeId, NodeId) {
        let is_stable = !self.vm.buffers_have_changed();
        if is_stable {
            self.watch(Subject::BUFFERS);
        }
        if let Some(constant) = self.cell_of::<View>(view).filter(|view| is_stable && !view.buffer().is_shared()) {
            let (data, length) = (constant.bytes(self.vm).as_ptr().expose_provenance(), constant.length().unwrap_or(0));
            return (self.word(data), self.graph.constant(Repr::Int64, length as u64));
        }
        let alias = if is_stable { Alias::CONSTANT } else { Alias::OTHER };
        (
            self.load(Place::word(View::DATA_OFFSET, alias), Repr::Word, &[view]),
            self.load(Place::word(View::LENGTH_OFFSET, alias), Repr::Int64, &[view]),
        )
    }

    /// The data pointer, and whether the index is within the view.
    fn typed_bounds(&mut self, array: NodeId, index: NodeId) -> (NodeId, NodeId) {
        let (data, length) = self.view(array);
        match self.graph.as_integer(length).filter(|&length| length <= i32::MAX.into()) {
            Some(length) => (data, self.compare_with(Condition::Below, index, length)),
            None => {
                let wide = self.emit(Op::SignExtend, Repr::Int64, &[index]);
                (data, self.compare(Condition::Below, wide, length))
            }
        }
    }

    pub(super) fn load_number(&mut self, element_type: ElementType, address: &[NodeId]) -> NodeId {
        let place = Place { indexed: address.len() > 1, ..Place::element(format_of(element_type), Alias::BUFFER_DATA) };
        let is_float = matches!(place.format, Format::F32 | Format::F64);
        let mut number = self.load(place, if is_float { Repr::Float64 } else { Repr::Int32 }, address);
        if is_float {
            number = self.emit(Op::FloatUnary(FloatUnary::Canonicalize), Repr::Float64, &[number]);
        } else if element_type == ElementType::Uint32 {
            number = self.emit(Op::ZeroExtend, Repr::Int64, &[number]);
        }
        self.boxed(number)
    }

    /// Converts a value for a store, with the guards that this takes.
    pub(super) fn encode_number(&mut self, element_type: ElementType, value: NodeId) -> NodeId {
        match element_type {
            ElementType::Float32 | ElementType::Float64 => self.float64(value),
            ElementType::Uint8Clamped => self.clamp_to_byte(value),
            _ => self.truncated(value),
        }
    }

    pub(super) fn store_number(&mut self, element_type: ElementType, address: &[NodeId], number: NodeId) {
        let place = Place { indexed: address.len() > 1, ..Place::element(format_of(element_type), Alias::BUFFER_DATA) };
        self.emit(Op::Store(place, Barrier::None), Repr::None, &[&[number], address].concat());
    }

    pub(super) fn string_length(&mut self, string: NodeId) -> NodeId {
        match self.cell_of::<StringCell>(string) {
            Some(constant) => self.graph.int32(constant.len() as i32),
            None => {
                self.load(Place::new(StringCell::LENGTH_OFFSET, Format::I32, Alias::CONSTANT), Repr::Int32, &[string])
            }
        }
    }

    /// The code unit at an index that is in bounds.
    fn code_unit(&mut self, string: NodeId, index: NodeId) -> NodeId {
        self.emit(Op::Flatten, Repr::None, &[string]);
        let flags = self.load(Place::new(FLAGS, Format::U8, Alias::STRING), Repr::Int32, &[string]);
        let data = self.load(Place::word(StringCell::DATA_OFFSET, Alias::STRING), Repr::Word, &[string]);
        let is_wide = self.int_with(carnot_ir::IntOperator::And, flags, StringCell::WIDE.into());
        self.emit(Op::CodeUnit, Repr::Int32, &[data, index, is_wide])
    }

    /// The string of one code unit.
    pub(super) fn character(&mut self, unit: NodeId) -> Build {
        let (engine, byte) = (self.engine(), self.int_with(carnot_ir::IntOperator::And, unit, 255));
        let cached = self.load_value(
            Place { offset: offsets::CHARACTERS as i32, ..Place::element(Format::Word, Alias::OTHER) },
            &[engine, byte],
            Type::STRING,
        );
        let rare = [self.compare_with(Condition::Above, unit, 255), self.compare_with(Condition::Equal, cached, 0)];
        self.unless_any(&rare, |this| Ok(this.query(Query::Character, &[unit], Type::STRING)), |_| Ok(cached))
    }

    /// Builds `inside` for an index within a string; past it, leaves or if `tolerant` gives `otherwise`.
    pub(super) fn in_string(
        &mut self,
        string: NodeId,
        index: NodeId,
        otherwise: Option<Value>,
        inside: impl FnOnce(&mut Self, NodeId) -> Build,
    ) -> Build {
        let length = self.string_length(string);
        let is_inside = self.compare(Condition::Below, index, length);
        let inside = |this: &mut Self| {
            let unit = this.code_unit(string, index);
            inside(this, unit)
        };
        self.within(is_inside, otherwise.is_some(), inside, |this| {
            Ok(this.constant(otherwise.unwrap_or(Value::UNDEFINED)))
        })
    }

    pub(super) fn get_keyed(&mut self, object: NodeId, key: NodeId, site: KeyedSite) -> Build {
        let generic = |this: &mut Self| {
            let inputs = [object, key, this.site_address(site.0)];
            Ok(this.stub(Stub::GetKeyed, &inputs))
        };
        let (seen, kinds) = self.elements_at(site)?;
        let tolerant = seen & keyed::MISSING != 0;
        let Some(kinds) = kinds else {
            let plan = if seen == keyed::NAME { self.plan_for_key(object, key, site, Access::Load)? } else { None };
            let Some(plan) = plan else { return generic(self) };
            return self.by_shape(
                object,
                &plan,
                |this, handler| this.load_with(object, object, handler, plan.key),
                generic,
            );
        };
        let index = self.index(key, seen & keyed::DOUBLE_INDEX != 0);
        self.by_kind(object, &kinds, |this, kind| match kind {
            Elements::Dense => this.load_dense(object, index, tolerant),
            Elements::Characters => {
                if tolerant {
                    this.guard_compare(Condition::GreaterOrEqual, index, 0)?;
                }
                this.in_string(object, index, tolerant.then_some(Value::UNDEFINED), Self::character)
            }
            Elements::Typed(element_type) => {
                let (data, is_inside) = this.typed_bounds(object, index);
                let outside = |this: &mut Self| this.guard_unshared(object).map(|()| this.undefined());
                this.within(is_inside, tolerant, |this| Ok(this.load_number(element_type, &[data, index])), outside)
            }
        })
    }

    /// A view whose buffer another thread can grow may be longer than it knows.
    fn guard_unshared(&mut self, view: NodeId) -> Build<()> {
        self.guard_unrestricted(view, View::MAY_GROW)
    }

    pub(super) fn set_keyed(&mut self, object: NodeId, key: NodeId, value: NodeId, site: KeyedSite) -> Build<()> {
        let generic = |this: &mut Self| {
            let inputs = [object, key, value, this.site_address(site.0)];
            this.stub(Stub::SetKeyed, &inputs);
            Ok(object)
        };
        let (seen, kinds) = self.elements_at(site)?;
        let Some(kinds) = kinds else {
            let plan = if seen == keyed::NAME { self.plan_for_key(object, key, site, Access::Store)? } else { None };
            let Some(plan) = plan else { return generic(self).map(|_| ()) };
            return self
                .by_shape(
                    object,
                    &plan,
                    |this, handler| this.store_with(object, value, handler, plan.key, Access::Store),
                    generic,
                )
                .map(|_| ());
        };
        let (index, tolerant) = (self.index(key, seen & keyed::DOUBLE_INDEX != 0), seen & keyed::MISSING != 0);
        let stored = self.by_kind(object, &kinds, |this, kind| match kind {
            Elements::Dense => this.store_dense(object, index, value, tolerant, generic),
            Elements::Characters => generic(this),
            Elements::Typed(element_type) => {
                let (number, (data, is_inside)) =
                    (this.encode_number(element_type, value), this.typed_bounds(object, index));
                let inside = |this: &mut Self| {
                    this.store_number(element_type, &[data, index], number);
                    Ok(object)
                };
                this.within(is_inside, tolerant, inside, |this| this.guard_unshared(object).map(|()| object))
            }
        });
        stored.map(|_| ())
    }

    /// `key in object`
    pub(super) fn has(&mut self, object: NodeId, key: NodeId, site: KeyedSite) -> Build {
        let generic = |this: &mut Self| {
            let inputs = [object, key, this.site_address(site.0)];
            let result = this.operation(Operation::In, &inputs);
            Ok(this.typed(result, Type::BOOLEAN))
        };
        let seen = self.elements_at(site)?.0;
        if seen == keyed::ARRAY && self.may_guess() {
            let index = self.int32(key);
            self.guard_kind(object, Kind::Array)?;
            return self.load_dense(object, index, false).map(|_| self.constant(Value::TRUE));
        }
        // A plan for a constant has its properties, even if it is a primitive.
        let has_plan = seen == keyed::NAME && self.type_of(object).maybe(Type::OBJECT);
        let plan = if has_plan { self.plan_for_key(object, key, site, Access::Load)? } else { None };
        let Some(plan) = plan else { return generic(self) };
        let answer = |this: &mut Self, handler: carnot_vm::cache::Handler| {
            handler.cell().into_iter().for_each(|cell| this.watch_cell(cell));
            Ok(this.constant((handler.finds(false) == Some(true)).into()))
        };
        self.by_shape(object, &plan, answer, generic)
    }
}
