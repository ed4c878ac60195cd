//! Making nodes: constants, conversions, conditions, loads and stores.

use carnot_asm::Condition;
use carnot_ir::{Alias, Barrier, Format, IntOperator, NodeId, Op, Place, Predicate, Repr, Type};
use carnot_vm::{CellType, Gc, Kind, Unpacked, Value};

use super::{Build, Builder};
use crate::convention::{KIND, SHAPE};

pub const KIND_PLACE: Place = Place::new(KIND, Format::U8, Alias::CONSTANT);
pub const SHAPE_PLACE: Place = Place::new(SHAPE, Format::I32, Alias::SHAPE);

impl Builder<'_> {
    pub(super) fn emit(&mut self, op: Op, repr: Repr, inputs: &[NodeId]) -> NodeId {
        let (node, block) = (self.graph.add(op, repr, inputs), self.block.expect("the code can be reached"));
        self.graph[block].nodes.push(node);
        node
    }

    pub(super) fn typed(&mut self, node: NodeId, kind: Type) -> NodeId {
        self.graph[node].kind = kind;
        node
    }

    pub(super) fn type_of(&self, node: NodeId) -> Type {
        self.graph[node].kind
    }

    pub(super) fn constant(&mut self, value: Value) -> NodeId {
        let kind = match (value.as_int(), value.unpack()) {
            (Some(integer), _) => return self.int_value(integer),
            (_, Unpacked::Number(number)) => {
                let number = self.graph.float64(number);
                return self.boxed(number);
            }
            (_, Unpacked::Boolean(boolean)) => {
                let boolean = self.graph.boolean(boolean);
                return self.boxed(boolean);
            }
            (_, Unpacked::Undefined) if value.is_empty() => Type::EMPTY,
            (_, Unpacked::Undefined) if value.as_cell().is_some() => Type::INTERNAL,
            (_, Unpacked::Undefined) => Type::UNDEFINED,
            (_, Unpacked::Null) => Type::NULL,
            (_, Unpacked::String(_)) => Type::STRING,
            (_, Unpacked::Symbol(_)) => Type::SYMBOL,
            (_, Unpacked::BigInt(_)) => Type::BIGINT,
            (_, Unpacked::Object(object)) => {
                if object.is_callable() {
                    Type::CALLABLE
                } else {
                    Type::PLAIN_OBJECT
                }
            }
        };
        let (known, node) = (self.graph.node_count(), self.graph.constant(Repr::Tagged, value.bits()));
        if node.index() >= known && value.as_cell().is_some() {
            self.keep_alive(value);
        }
        self.typed(node, kind)
    }

    pub(super) fn undefined(&mut self) -> NodeId {
        self.constant(Value::UNDEFINED)
    }

    pub(super) fn int_value(&mut self, integer: i32) -> NodeId {
        let integer = self.graph.int32(integer);
        self.boxed(integer)
    }

    pub(super) fn word(&mut self, bits: usize) -> NodeId {
        self.graph.constant(Repr::Word, bits as u64)
    }

    pub(super) fn engine(&mut self) -> NodeId {
        self.graph.float(Op::Engine, Repr::Word, &[])
    }

    /// The value of a constant node.
    pub(super) fn value_of(&self, node: NodeId) -> Option<Value> {
        crate::optimizer::constant_value(&self.graph, node)
    }

    pub(super) fn cell_of<T: CellType>(&self, node: NodeId) -> Option<Gc<T>> {
        self.value_of(node)?.downcast()
    }

    pub(super) fn boxed(&mut self, value: NodeId) -> NodeId {
        self.graph.boxed(value, false)
    }

    fn unbox(&mut self, value: NodeId, check: Op, repr: Repr) -> NodeId {
        self.graph
            .unboxed(value)
            .filter(|&inner| self.graph[inner].repr == repr)
            .unwrap_or_else(|| self.checked(check, repr, &[value]))
    }

    pub(super) fn int32(&mut self, value: NodeId) -> NodeId {
        self.unbox(value, Op::CheckInt32, Repr::Int32)
    }

    pub(super) fn float64(&mut self, value: NodeId) -> NodeId {
        self.unbox(value, Op::CheckNumber, Repr::Float64)
    }

    pub(super) fn truncated(&mut self, value: NodeId) -> NodeId {
        self.unbox(value, Op::CheckTruncate, Repr::Int32)
    }

    pub(super) fn int(&mut self, operator: IntOperator, left: NodeId, right: NodeId) -> NodeId {
        self.emit(Op::Int(operator), Repr::Int32, &[left, right])
    }

    pub(super) fn int_with(&mut self, operator: IntOperator, left: NodeId, right: i32) -> NodeId {
        let right = self.graph.int32(right);
        self.int(operator, left, right)
    }

    pub(super) fn offset_address(&mut self, address: NodeId, bytes: i64) -> NodeId {
        let bytes = self.word(bytes as usize);
        self.emit(Op::Int(IntOperator::Add), Repr::Word, &[address, bytes])
    }

    pub(super) fn test(&mut self, predicate: Predicate, inputs: &[NodeId]) -> NodeId {
        self.graph.float(Op::Test(predicate), Repr::Bool, inputs)
    }

    pub(super) fn compare(&mut self, condition: Condition, left: NodeId, right: NodeId) -> NodeId {
        self.test(Predicate::Compare(condition), &[left, right])
    }

    /// Compares with a constant of the same width.
    pub(super) fn compare_with(&mut self, condition: Condition, left: NodeId, right: i64) -> NodeId {
        let right =
            self.graph.constant(if self.graph[left].repr.is_wide() { Repr::Word } else { Repr::Int32 }, right as u64);
        self.compare(condition, left, right)
    }

    pub(super) fn has_bits(&mut self, value: NodeId, bits: u8) -> NodeId {
        let bits = self.graph.int32(bits.into());
        self.test(Predicate::Intersects, &[value, bits])
    }

    pub(super) fn is(&mut self, value: NodeId, kind: Type) -> NodeId {
        let known = self.type_of(value);
        if known.is(kind) || !known.maybe(kind) {
            self.graph.boolean(known.is(kind))
        } else {
            self.test(Predicate::Is(kind), &[value])
        }
    }

    pub(super) fn not(&mut self, condition: NodeId) -> NodeId {
        match self.graph.as_integer(condition) {
            Some(truth) => self.graph.boolean(truth == 0),
            None if self.graph[condition].op == Op::Not => self.graph.inputs(condition)[0],
            None => self.graph.float(Op::Not, Repr::Bool, &[condition]),
        }
    }

    pub(super) fn truthy(&mut self, value: NodeId) -> NodeId {
        match (self.value_of(value), self.graph.unboxed(value)) {
            (Some(constant), _) => self.graph.boolean(constant.to_boolean()),
            (_, Some(inner)) if self.graph[inner].repr == Repr::Bool => inner,
            _ => self.test(Predicate::Truthy, &[value]),
        }
    }

    pub(super) fn select(&mut self, condition: NodeId, if_true: NodeId, if_false: NodeId) -> NodeId {
        match self.graph.as_integer(condition) {
            Some(truth) => {
                if truth != 0 {
                    if_true
                } else {
                    if_false
                }
            }
            None => {
                let node = self.emit(Op::Select, self.graph[if_true].repr, &[condition, if_true, if_false]);
                self.typed(node, self.type_of(if_true) | self.type_of(if_false))
            }
        }
    }

    pub(super) fn guard_type(&mut self, value: NodeId, kind: Type) -> Build<()> {
        let condition = self.is(value, kind);
        self.guard(condition)
    }

    pub(super) fn guard_compare(&mut self, condition: Condition, left: NodeId, right: i64) -> Build<()> {
        let condition = self.compare_with(condition, left, right);
        self.guard(condition)
    }

    /// Returns the constant, which can stand for the value from here on.
    pub(super) fn guard_equals(&mut self, value: NodeId, expected: Value) -> Build {
        let expected = self.constant(expected);
        let condition = if self.graph.is_constant(value) {
            self.graph.boolean(value == expected)
        } else {
            self.compare(Condition::Equal, value, expected)
        };
        self.guard(condition).map(|()| expected)
    }

    /// The kind byte of a cell.
    pub(super) fn kind_of(&mut self, cell: NodeId) -> NodeId {
        match self.value_of(cell).and_then(Value::as_cell) {
            Some(constant) => self.graph.int32(constant.kind() as i32),
            None => self.load(KIND_PLACE, Repr::Int32, &[cell]),
        }
    }

    pub(super) fn guard_kind(&mut self, value: NodeId, kind: Kind) -> Build<()> {
        self.guard_type(value, Type::CELL)?;
        let actual = self.kind_of(value);
        self.guard_compare(Condition::Equal, actual, kind as i64)
    }

    /// `address` is the base, and the index if the place has one.
    pub(super) fn load(&mut self, place: Place, repr: Repr, address: &[NodeId]) -> NodeId {
        self.emit(Op::Load(place), repr, address)
    }

    pub(super) fn load_value(&mut self, place: Place, address: &[NodeId], kind: Type) -> NodeId {
        let node = self.load(place, Repr::Tagged, address);
        self.typed(node, kind)
    }

    pub(super) fn store(&mut self, place: Place, base: NodeId, value: NodeId) {
        self.emit(Op::Store(place, Barrier::None), Repr::None, &[value, base]);
    }

    pub(super) fn store_field(&mut self, place: Place, owner: NodeId, value: NodeId) {
        self.emit(Op::Store(place, Barrier::Field(Type::ANY)), Repr::None, &[value, owner]);
    }

    /// A word of an allocation that nothing overwrites.
    pub(super) fn initial_word(&self, cell: NodeId, offset: usize) -> Option<NodeId> {
        matches!(self.graph[cell].op, Op::Allocate(_)).then(|| self.graph.inputs(cell).get(offset / 8).copied())?
    }
}
