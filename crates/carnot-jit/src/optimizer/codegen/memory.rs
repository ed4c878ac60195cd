//! Loads, stores and allocations.

use carnot_asm::Size::{S8, S16, S32, S64};
use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, Condition, Register, Scale, Size, Test};
use carnot_ir::{Barrier, Format, Place, Type};
use carnot_vm::{Array, StringCell};

use super::{Generator, Operands, Source};
use crate::convention::*;
use crate::masm::element_scale;
use crate::operations::Helper;

pub(super) fn size_of_format(format: Format) -> Size {
    [S8, S16, S32, S64][format.size().ilog2() as usize]
}

fn address(place: Place, inputs: &[Source]) -> Address {
    let index = place.indexed.then(|| (inputs[1].register(), element_scale(place.format.size())));
    Address { base: inputs[0].register(), index, offset: place.offset }
}

impl Generator<'_> {
    pub(super) fn load(&mut self, place: Place, operands: &Operands) {
        let (address, result) = (address(place, &operands.inputs), operands.result);
        match place.format {
            Format::F32 => self.masm.load_float32(result.float(), address),
            Format::F64 => self.masm.load_double(result.float(), address),
            Format::I8 | Format::I16 => {
                self.masm.load_signed(size_of_format(place.format), W32, result.register(), address)
            }
            Format::U8 | Format::U16 | Format::I32 | Format::Word => {
                self.masm.load(size_of_format(place.format), result.register(), address)
            }
        }
    }

    pub(super) fn store(&mut self, place: Place, barrier: Barrier, operands: &Operands) {
        let (value, address) = (operands.inputs[0], address(place, &operands.inputs[1..]));
        let owner = operands.inputs[operands.inputs.len() - 1].register();
        match (place.format, barrier) {
            (_, Barrier::Element(kind)) if kind.maybe(Type::NUMBER) && !kind.is(Type::DOUBLE) => {
                return self.masm.store_element(owner, address, value.register());
            }
            (Format::F32, _) => self.masm.store_float32(address, value.float()),
            (Format::F64 | Format::Word, _) => self.transfer(value, Source::Stack(address)),
            (format, _) => self.masm.store(size_of_format(format), address, value.operand()),
        }
        if let Barrier::Element(kind) = barrier {
            self.masm.or_to_memory(
                S8,
                at(owner, DETAIL),
                i32::from(if kind.is(Type::DOUBLE) { Array::DOUBLES } else { Array::OTHERS }),
            );
        }
        if let Barrier::Field(kind) | Barrier::Element(kind) = barrier
            && kind.maybe(Type::CELL)
        {
            self.masm.barrier(owner, address, value.register(), kind.is(Type::CELL));
        }
    }

    pub(super) fn allocate(&mut self, size: u16, operands: &Operands) {
        let (cell, scratch) = (operands.result.register(), operands.temporary);
        self.masm.allocate(cell, scratch, size.into());
        for (index, &word) in operands.inputs.iter().enumerate() {
            match word {
                Source::Constant(0) => {}
                Source::OwnAddress(offset) => {
                    self.masm.load_address(scratch, at(cell, offset.into()));
                    self.masm.store(W64, at(cell, index * 8), scratch);
                }
                _ => self.transfer(word, Source::Stack(at(cell, index * 8))),
            }
        }
    }

    pub(super) fn flatten(&mut self, string: Register) {
        let rope = self.masm.label();
        self.masm.branch_test(S8, Test::NonZero, at(string, FLAGS), i32::from(StringCell::ROPE), rope);
        self.masm.rejoining(rope, |masm| masm.call_helper(Helper::Flatten, None, |masm| masm.mov(W64, A0, string)));
    }

    pub(super) fn code_unit(&mut self, target: Register, data: Register, index: Register, is_wide: Register) {
        let (wide, done) = (self.masm.near_label(), self.masm.near_label());
        self.masm.branch(W32, Condition::NotEqual, is_wide, 0, wide);
        self.masm.load(S8, target, Address::indexed(data, index, Scale::X1, 0));
        self.masm.jump(done);
        self.masm.bind(wide);
        self.masm.load(S16, target, Address::indexed(data, index, Scale::X2, 0));
        self.masm.bind(done);
    }
}
