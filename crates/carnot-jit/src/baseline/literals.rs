//! Allocating objects, arrays, closures and scopes in line.

use std::mem::offset_of;

use carnot_asm::Width::W64;
use carnot_bytecode::{AllocationSite, ConstantId, Instruction, Range, Read, Write};
use carnot_vm::{Array, Closure, Gc, Record, Scope, ScopeRecord, Value};

use super::{Compiler, slot};
use crate::convention::*;
use crate::layouts::{self, CellLayout};
use crate::operations::Operation;

impl Compiler<'_> {
    fn allocate(&mut self, layout: CellLayout) {
        self.masm.allocate(RESULT, A0, layout.size);
        self.masm.store_immediate(at(RESULT, 0), layout.header);
    }

    pub(super) fn new_object(&mut self, instruction: &Instruction, dst: Write, values: Range, site: AllocationSite) {
        // SAFETY: the site comes from an instruction of this function.
        match unsafe { self.feedback.literal_shape(site) }.get() {
            Some(shape) => {
                self.allocate(layouts::object(shape));
                values.iter().enumerate().for_each(|(index, value)| {
                    self.masm.store(W64, at(RESULT, layouts::FIRST_SLOT + index * 8), slot(value))
                });
            }
            None => self.call_with_frame(Operation::NewLiteral, instruction),
        }
        self.store_result(dst);
    }

    /// Only an empty array is made in line: the elements of another decide its kind.
    pub(super) fn new_array(&mut self, instruction: &Instruction, dst: Write, values: Range) {
        if values.count == 0 {
            let (layout, length_and_capacity) = layouts::array(self.vm, self.feedback.realm.get(), 0, 0);
            self.allocate(layout);
            self.masm.load_address(A0, at(RESULT, size_of::<Array>()));
            self.masm.store(W64, at(RESULT, Array::ELEMENTS_OFFSET), A0);
            self.masm.store_immediate(at(RESULT, Array::LENGTH_OFFSET), length_and_capacity);
        } else {
            self.call_with_frame(Operation::NewLiteral, instruction);
        }
        self.store_result(dst);
    }

    pub(super) fn new_closure(&mut self, dst: Write, scope: Read, function: ConstantId) {
        let record: Gc<Record> = self.constant(function).downcast().expect("the constant is a function");
        self.load([(A2, scope)]);
        self.masm.mov_value(A1, record.into());
        match layouts::closure(record) {
            Some(layout) => {
                self.allocate(layout);
                self.masm.store(W64, at(RESULT, Closure::RECORD_OFFSET), A1);
                self.masm.store(W64, at(RESULT, offset_of!(Closure, scope)), A2);
            }
            None => self.call(Operation::NewClosure),
        }
        self.store_result(dst);
    }

    pub(super) fn new_scope(&mut self, dst: Write, parent: Read, layout: ConstantId) {
        let record: Gc<ScopeRecord> = self.constant(layout).downcast().expect("the constant is a scope");
        self.load([(A2, parent)]);
        self.masm.mov_value(A1, record.into());
        match layouts::scope(record) {
            Some(layout) => {
                self.allocate(layout);
                self.masm.store(W64, at(RESULT, offset_of!(Scope, parent)), A2);
                self.masm.store(W64, at(RESULT, offset_of!(Scope, record)), A1);
                let slots = layouts::initial_slots(record).map(Value::bits).enumerate();
                slots.for_each(|(index, bits)| {
                    self.masm.store_immediate(at(RESULT, size_of::<Scope>() + index * 8), bits)
                });
            }
            None => self.call(Operation::NewScope),
        }
        self.store_result(dst);
    }
}
