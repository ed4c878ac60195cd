//! Built-ins in line. Each guesses at its receiver and arguments, and becomes a plain call once it is wrong.

use carnot_asm::Condition;
use carnot_ir::{Alias, Format, IntOperator, NodeId, Op, Place, Repr, Type};
use carnot_vm::{Array, ElementType, KeyedCollection, Kind, Leaf, Table, Value};

use super::{Build, Builder};
use crate::masm::Masm;
use crate::operations::{Operation, Query};

impl Builder<'_> {
    /// `None` if the call must be made after all.
    pub(super) fn call_leaf(&mut self, leaf: Leaf, this: NodeId, arguments: &[NodeId]) -> Build<Option<NodeId>> {
        let undefined = self.undefined();
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(undefined);
        let result = match leaf {
            Leaf::FunctionCall if self.trusts_feedback() => {
                self.call(this, argument(0), arguments.get(1..).unwrap_or_default(), None)
            }
            Leaf::StringCharCodeAt | Leaf::StringCharAt | Leaf::StringCodePointAt
                if self.failures() < 2 && arguments.len() == 1 =>
            {
                self.read_string(leaf, this, argument(0))
            }
            Leaf::DirectCall if self.trusts_feedback() => {
                self.call(argument(0), argument(1), arguments.get(2..).unwrap_or_default(), None)
            }
            Leaf::ToObject if self.may_guess() => self.guard_type(argument(0), Type::OBJECT).map(|()| argument(0)),
            Leaf::LengthOf if self.may_guess() => self.guard_kind(argument(0), Kind::Array).and_then(|()| {
                let length = self.array_length(argument(0));
                self.guard_compare(Condition::GreaterOrEqual, length, 0).map(|()| self.boxed(length))
            }),
            Leaf::DefineElement if self.may_guess() => self.guard_kind(argument(0), Kind::Array).and_then(|()| {
                let (inputs, index) = ([0, 1, 2].map(argument), self.int32(argument(1)));
                self.store_dense(inputs[0], index, inputs[2], true, |this| {
                    Ok(this.operation(Operation::DefineElement, &inputs))
                })
                .map(|_| undefined)
            }),
            Leaf::ArrayIsArray if self.may_guess() => self.is_array(argument(0)),
            Leaf::ArrayConstructor if arguments.len() != 1 => Ok(self.new_array(arguments)),
            Leaf::ArrayPush if self.may_guess() && arguments.len() == 1 && self.relies_on_holes() => {
                self.push(this, argument(0))
            }
            Leaf::ArrayPop if self.may_guess() && self.relies_on_holes() => self.pop(this),
            Leaf::FunctionApply if self.may_guess() => self
                .guard_type(this, Type::CALLABLE)
                .map(|()| self.operation(Operation::Apply, &[this, argument(0), argument(1)])),
            Leaf::HasOwnProperty if self.may_guess() => self.guard_type(this, Type::OBJECT).map(|()| {
                let result = self.operation(Operation::HasOwnProperty, &[this, argument(0)]);
                self.typed(result, Type::BOOLEAN)
            }),
            Leaf::StringFromCharCode if self.may_guess() && arguments.len() == 1 => {
                let unit = self.truncated(argument(0));
                let unit = self.int_with(IntOperator::And, unit, 0xFFFF);
                self.character(unit)
            }
            Leaf::CollectionGet | Leaf::CollectionHas(_) | Leaf::CollectionInsert(_) | Leaf::CollectionSize(_)
                if self.may_guess() =>
            {
                self.collection(leaf, this, argument(0), argument(1))
            }
            Leaf::DataViewGet(element_type) if let Some(swaps) = self.view_order(element_type, argument(1)) => self
                .view_address(element_type, this, argument(0))
                .map(|address| self.load_from_view(element_type, address, swaps)),
            Leaf::DataViewSet(element_type) if let Some(swaps) = self.view_order(element_type, argument(2)) => {
                let number = self.encode_number(element_type, argument(1));
                let number = if swaps { self.swap_bytes(element_type, number) } else { number };
                self.view_address(element_type, this, argument(0))
                    .map(|address| self.store_number(element_type, &[address], number))
                    .map(|()| undefined)
            }
            _ => return Ok(self.math(leaf, arguments)),
        };
        result.map(Some)
    }

    fn read_string(&mut self, leaf: Leaf, string: NodeId, position: NodeId) -> Build {
        self.guard_type(string, Type::STRING)?;
        let (index, is_tolerant) = (self.index(position, !self.may_guess()), !self.may_guess());
        let past_end = match leaf {
            Leaf::StringCharAt => self.vm.empty_string().into(),
            Leaf::StringCharCodeAt => Value::NAN,
            _ => Value::UNDEFINED,
        };
        self.in_string(string, index, is_tolerant.then_some(past_end), |this, unit| {
            if matches!(leaf, Leaf::StringCodePointAt) {
                let high_bits = this.int_with(IntOperator::And, unit, 0xFC00);
                this.guard_compare(Condition::NotEqual, high_bits, 0xD800)?;
            }
            if matches!(leaf, Leaf::StringCharAt) { this.character(unit) } else { Ok(this.boxed(unit)) }
        })
    }

    fn is_array(&mut self, value: NodeId) -> Build {
        let (is_cell, no) = (self.is(value, Type::CELL), self.constant(Value::FALSE));
        self.cases(|this, join| {
            this.when(is_cell, join, |this| {
                let kind = this.kind_of(value);
                this.guard_compare(Condition::NotEqual, kind, Kind::Proxy as i64)?;
                this.guard_compare(Condition::NotEqual, kind, Kind::CallableProxy as i64)?;
                let is_array = this.compare_with(Condition::Equal, kind, Kind::Array as i64);
                Ok(this.boxed(is_array))
            })?;
            Ok(no)
        })
    }

    /// The length of an array that can be changed freely.
    fn regular_length(&mut self, array: NodeId) -> Build {
        self.guard_kind(array, Kind::Array)?;
        self.guard_unrestricted(array, Array::IRREGULAR)?;
        Ok(self.array_length(array))
    }

    fn push(&mut self, array: NodeId, value: NodeId) -> Build {
        let length = self.regular_length(array)?;
        let capacity = self.array_capacity(array);
        let is_full = self.compare(Condition::AboveOrEqual, length, capacity);
        let grow = |this: &mut Self| {
            let is_dense = this.compare(Condition::Equal, length, capacity);
            this.guard(is_dense)?;
            let result = this.throwing_call(
                this.targets.operation(Operation::Push),
                carnot_ir::Convention::Grow,
                &[array, value],
                super::Resume::WithResult,
            );
            Ok(this.typed(result, Type::INT32))
        };
        self.unless_any(&[is_full], grow, |this| {
            let next = this.int_with(IntOperator::Add, length, 1);
            this.set_array_length(array, next);
            this.store_slot(array, length, value);
            Ok(this.boxed(next))
        })
    }

    fn pop(&mut self, array: NodeId) -> Build {
        let (length, undefined) = (self.regular_length(array)?, self.undefined());
        let is_empty = self.compare_with(Condition::Equal, length, 0);
        self.unless_any(
            &[is_empty],
            |_| Ok(undefined),
            |this| {
                let (last, hole) = (this.int_with(IntOperator::Subtract, length, 1), this.word(0));
                let value = this.load_dense(array, last, false)?;
                this.store_slot(array, last, hole);
                this.set_array_length(array, last);
                Ok(value)
            },
        )
    }

    fn collection(&mut self, leaf: Leaf, collection: NodeId, key: NodeId, value: NodeId) -> Build {
        let (Leaf::CollectionHas(kind) | Leaf::CollectionInsert(kind) | Leaf::CollectionSize(kind)) = leaf else {
            return self
                .guard_kind(collection, Kind::Map)
                .map(|()| self.query(Query::CollectionGet, &[collection, key], Type::VALUE));
        };
        self.guard_kind(collection, kind)?;
        Ok(match leaf {
            Leaf::CollectionHas(_) => self.query(Query::CollectionHas, &[collection, key], Type::BOOLEAN),
            Leaf::CollectionInsert(_) => self.operation(Operation::CollectionInsert, &[collection, key, value]),
            _ => {
                let table = self.load_value(
                    Place::word(KeyedCollection::TABLE_OFFSET, Alias::OTHER),
                    &[collection],
                    Type::INTERNAL,
                );
                let size = self.load(Place::new(Table::LIVE_OFFSET, Format::I32, Alias::OTHER), Repr::Int32, &[table]);
                self.boxed(size)
            }
        })
    }

    /// Whether an access must swap its bytes, if it can be done in line.
    fn view_order(&self, element_type: ElementType, little_endian: NodeId) -> Option<bool> {
        let swaps =
            element_type.size() > 1 && self.value_of(little_endian)?.to_boolean() != cfg!(target_endian = "little");
        (self.may_guess() && Masm::is_simple_element(element_type) && !(swaps && element_type.is_float()))
            .then_some(swaps)
    }

    fn load_from_view(&mut self, element_type: ElementType, address: NodeId, swaps: bool) -> NodeId {
        if !swaps {
            return self.load_number(element_type, &[address]);
        }
        let place = Place::new(0, super::elements::format_of(element_type), Alias::BUFFER_DATA);
        let stored = self.load(place, Repr::Int32, &[address]);
        let mut number = self.swap_bytes(element_type, stored);
        if element_type == ElementType::Uint32 {
            number = self.emit(Op::ZeroExtend, Repr::Int64, &[number]);
        }
        self.boxed(number)
    }

    /// Reverses the low bytes of an int32, and extends the result as the type requires.
    fn swap_bytes(&mut self, element_type: ElementType, number: NodeId) -> NodeId {
        let (size, mut swapped) = (element_type.size() as i32, self.graph.int32(0));
        for index in 0..size {
            let shifted = self.int_with(IntOperator::ShiftRight, number, 8 * index);
            let byte = self.int_with(IntOperator::And, shifted, 0xFF);
            let placed = self.int_with(IntOperator::ShiftLeft, byte, 24 - 8 * index);
            swapped = self.int(IntOperator::Or, swapped, placed);
        }
        let shift =
            if element_type == ElementType::Uint16 { IntOperator::ShiftRightUnsigned } else { IntOperator::ShiftRight };
        self.int_with(shift, swapped, 32 - 8 * size)
    }

    fn view_address(&mut self, element_type: ElementType, view: NodeId, position: NodeId) -> Build {
        self.guard_kind(view, Kind::DataView)?;
        let (position, (data, length)) = (self.int32(position), self.view(view));
        self.guard_compare(Condition::GreaterOrEqual, position, 0)?;
        let start = self.emit(Op::ZeroExtend, Repr::Word, &[position]);
        let end = self.offset_address(start, element_type.size() as i64);
        let is_inside = self.compare(Condition::BelowOrEqual, end, length);
        self.guard(is_inside)?;
        Ok(self.emit(Op::Int(IntOperator::Add), Repr::Word, &[data, start]))
    }
}
