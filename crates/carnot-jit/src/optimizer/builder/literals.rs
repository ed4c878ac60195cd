//! Allocating objects, arrays, closures and scopes.

use carnot_bytecode::{AllocationSite, ConstantId, Range};
use carnot_ir::{NodeId, Op, Repr, Type};
use carnot_vm::{Array, Gc, Record, ScopeRecord, Shape, operations};

use super::Builder;
use crate::layouts::{self, CellLayout};
use crate::operations::Operation;

impl Builder<'_> {
    /// `fields` are the words after the header.
    fn allocate(&mut self, layout: CellLayout, kind: Type, fields: &[NodeId]) -> NodeId {
        let header = self.word(layout.header as usize);
        let cell = self.emit(Op::Allocate(layout.size as u16), Repr::Tagged, &[&[header], fields].concat());
        self.typed(cell, kind)
    }

    /// `values` has one for each property of the shape.
    pub(super) fn allocate_object(&mut self, shape: Gc<Shape>, values: &[NodeId]) -> NodeId {
        self.keep_alive(shape.into());
        let storage = self.word(0);
        self.allocate(layouts::object(shape), Type::PLAIN_OBJECT, &[&[storage], values].concat())
    }

    pub(super) fn new_object(&mut self, keys: ConstantId, values: Range, site: AllocationSite) -> NodeId {
        // SAFETY: the site comes from an instruction of this function.
        let (feedback, site) = (self.feedback(), unsafe { self.feedback().literal_shape(site) });
        let shape = operations::literal_shape(self.vm, feedback, keys, site);
        self.allocate_object(shape, &self.get_all(values.iter()))
    }

    /// Writes values to the top of the stack, and gives their address and number.
    pub(super) fn spill_list(&mut self, values: &[NodeId]) -> [NodeId; 2] {
        [self.spill(values.iter().copied().enumerate()), self.graph.int32(values.len() as i32)]
    }

    pub(super) fn new_array(&mut self, values: &[NodeId]) -> NodeId {
        if values.len() > Array::MOST_INLINE {
            let ([first, count], skip) = (self.spill_list(values), self.word(0));
            return self.simple_operation(Operation::NewArrayOf, &[first, count, skip], Type::PLAIN_OBJECT);
        }
        let kind = values.iter().fold(0, |kind, &value| match self.type_of(value) {
            known if known.is(Type::INT32) => kind,
            known if known.is(Type::NUMBER) => kind | Array::DOUBLES,
            _ => kind | Array::DOUBLES | Array::OTHERS,
        });
        let (layout, length_and_capacity) = layouts::array(self.vm, self.feedback().realm.get(), values.len(), kind);
        let fields = [
            self.word(0),
            self.graph.float(Op::OwnAddress(size_of::<Array>() as u16), Repr::Word, &[]),
            self.word(length_and_capacity as usize),
        ];
        self.allocate(layout, Type::PLAIN_OBJECT, &[&fields, values].concat())
    }

    pub(super) fn copy_array(&mut self, constant: ConstantId) -> NodeId {
        let source: Gc<Array> = self.linked(constant).downcast().expect("the constant is an array");
        if source.len() > Array::MOST_INLINE {
            let source = self.constant(source.into());
            return self.simple_operation(Operation::CopyArray, &[source], Type::PLAIN_OBJECT);
        }
        let values: Vec<_> =
            (0..source.len()).filter_map(|index| source.get_dense(index)).map(|value| self.constant(value)).collect();
        self.new_array(&values)
    }

    pub(super) fn new_regexp(&mut self, ConstantId(id): ConstantId) -> NodeId {
        let inputs = [self.constant(self.feedback().into()), self.word(id as usize)];
        self.simple_operation(Operation::NewRegExp, &inputs, Type::PLAIN_OBJECT)
    }

    pub(super) fn new_closure(&mut self, scope: NodeId, function: ConstantId) -> NodeId {
        let record: Gc<Record> = self.linked(function).downcast().expect("the constant is a function");
        let (storage, constant) = (self.word(0), self.constant(record.into()));
        match layouts::closure(record) {
            Some(layout) => self.allocate(layout, Type::CALLABLE, &[storage, constant, scope]),
            None => self.simple_operation(Operation::NewClosure, &[constant, scope], Type::CALLABLE),
        }
    }

    pub(super) fn new_scope(&mut self, parent: NodeId, layout: ConstantId) -> NodeId {
        let record: Gc<ScopeRecord> = self.linked(layout).downcast().expect("the constant is a scope");
        let constant = self.constant(record.into());
        let Some(layout) = layouts::scope(record) else {
            return self.simple_operation(Operation::NewScope, &[constant, parent], Type::INTERNAL);
        };
        let fields: Vec<_> = [parent, constant]
            .into_iter()
            .chain(layouts::initial_slots(record).map(|value| self.constant(value)))
            .collect();
        self.allocate(layout, Type::INTERNAL, &fields)
    }
}
