//! The fast paths of indexed access, for baseline code and its stubs.
//!
//! The base is a cell in `A1`, the key an int32 value in `A2`, and a value to store is in `A3`. These stay
//! as they are. A load leaves its result in `RESULT`.

use carnot_asm::Condition::*;
use carnot_asm::Size::{S8, S16, S32};
use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, FloatRegister, Label, Scale, Test};
use carnot_vm::{Array, ElementType, StringCell, View, offsets};

use super::Masm;
use crate::convention::*;

const NUMBER: FloatRegister = FloatRegister::RETURN;

pub fn element_scale(size: usize) -> Scale {
    [Scale::X1, Scale::X2, Scale::X4, Scale::X8][size.ilog2() as usize]
}

impl Masm<'_> {
    /// Whether these functions handle the type.
    pub fn is_simple_element(element_type: ElementType) -> bool {
        !element_type.is_bigint() && element_type != ElementType::Float16
    }

    fn dense_slot(&mut self, slow: Label) -> Address {
        self.branch(S32, AboveOrEqual, A2, at(A1, Array::CAPACITY_OFFSET), slow);
        self.zero_extend(S32, A0, A2);
        self.load(W64, A5, at(A1, Array::ELEMENTS_OFFSET));
        Address::indexed(A5, A0, Scale::X8, 0)
    }

    /// Leaves zero for a hole.
    pub fn load_dense(&mut self, slow: Label) {
        let slot = self.dense_slot(slow);
        self.load(W64, RESULT, slot);
    }

    /// `on_hole` runs before a hole is filled or an element appended.
    pub fn store_dense(&mut self, slow: Label, on_hole: impl FnOnce(&mut Self)) {
        let (slot, hole) = (self.dense_slot(slow), self.label());
        self.branch(W64, Equal, slot, 0, hole);
        self.branch_test(S8, Test::NonZero, at(A1, DETAIL), i32::from(Array::FROZEN), slow);
        let store = self.here();
        self.detour(hole, |masm| {
            masm.branch_test(S8, Test::NonZero, at(A1, DETAIL), i32::from(Array::IRREGULAR), slow);
            masm.branch(S8, Equal, at(VM, offsets::HOLES_ARE_UNDEFINED), 0, slow);
            masm.branch(S32, Above, A0, at(A1, Array::LENGTH_OFFSET), slow);
            on_hole(masm);
            masm.branch(S32, Below, A0, at(A1, Array::LENGTH_OFFSET), store);
            masm.add_to_memory(S32, at(A1, Array::LENGTH_OFFSET), 1);
            masm.jump(store);
        });
        self.store_element(A1, slot, A3);
    }

    fn typed_slot(&mut self, element_type: ElementType, slow: Label) -> Address {
        self.sign_extend(S32, W64, A0, A2);
        self.branch(W64, AboveOrEqual, A0, at(A1, View::LENGTH_OFFSET), slow);
        self.load(W64, A5, at(A1, View::DATA_OFFSET));
        Address::indexed(A5, A0, element_scale(element_type.size()), 0)
    }

    pub fn load_typed(&mut self, element_type: ElementType, slow: Label) {
        let slot = self.typed_slot(element_type, slow);
        match element_type {
            ElementType::Int8 => self.load_signed(S8, W32, RESULT, slot),
            ElementType::Uint8 | ElementType::Uint8Clamped => self.load(S8, RESULT, slot),
            ElementType::Int16 => self.load_signed(S16, W32, RESULT, slot),
            ElementType::Uint16 => self.load(S16, RESULT, slot),
            ElementType::Int32 => self.load(S32, RESULT, slot),
            ElementType::Uint32 => {
                self.load(S32, A0, slot);
                return self.box_wide(RESULT, A0, NUMBER);
            }
            ElementType::Float32 | ElementType::Float64 => {
                if element_type == ElementType::Float32 {
                    self.load_float32(NUMBER, slot)
                } else {
                    self.load_double(NUMBER, slot)
                }
                self.canonicalize(NUMBER);
                return self.box_double(RESULT, NUMBER);
            }
            ElementType::Float16 | ElementType::BigInt64 | ElementType::BigUint64 => return self.jump(slow),
        }
        self.box_int(RESULT, RESULT);
    }

    pub fn store_typed(&mut self, element_type: ElementType, slow: Label) {
        let slot = self.typed_slot(element_type, slow);
        match element_type {
            ElementType::Float32 | ElementType::Float64 => {
                self.unbox_number(NUMBER, A3, RESULT, slow);
                if element_type == ElementType::Float32 {
                    self.store_float32(slot, NUMBER)
                } else {
                    self.store_double(slot, NUMBER)
                }
            }
            ElementType::Uint8Clamped => {
                self.branch_if_int(A3, false, slow);
                self.branch(W32, Above, A3, 255, slow);
                self.store(S8, slot, A3);
            }
            ElementType::Float16 | ElementType::BigInt64 | ElementType::BigUint64 => self.jump(slow),
            _ => {
                self.truncate_value(RESULT, A3, NUMBER, slow);
                self.store([S8, S16, S32][element_type.size().ilog2() as usize], slot, RESULT);
            }
        }
    }

    /// A character of a string that is no rope, if the engine has the string for it.
    pub fn load_character(&mut self, slow: Label) {
        let (wide, loaded) = (self.near_label(), self.near_label());
        self.branch(S32, AboveOrEqual, A2, at(A1, StringCell::LENGTH_OFFSET), slow);
        self.branch_test(S8, Test::NonZero, at(A1, FLAGS), i32::from(StringCell::ROPE), slow);
        self.zero_extend(S32, A0, A2);
        self.load(W64, A5, at(A1, StringCell::DATA_OFFSET));
        self.branch_test(S8, Test::NonZero, at(A1, FLAGS), i32::from(StringCell::WIDE), wide);
        self.load(S8, A0, Address::indexed(A5, A0, Scale::X1, 0));
        self.jump(loaded);
        self.bind(wide);
        self.load(S16, A0, Address::indexed(A5, A0, Scale::X2, 0));
        self.branch(W32, Above, A0, 255, slow);
        self.bind(loaded);
        self.load(W64, RESULT, Address::indexed(VM, A0, Scale::X8, offsets::CHARACTERS as i32));
        self.branch(W64, Equal, RESULT, 0, slow);
    }
}
