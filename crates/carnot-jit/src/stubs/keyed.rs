//! Keyed access to any common kind of element, or by name. Records what it meets, as the operation would.

use std::mem::offset_of;

use carnot_asm::Condition::*;
use carnot_asm::Size::{S8, S32};
use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, Label, Register, Test};
use carnot_vm::cache::{Handler, HandlerKind, KeyedCache, NamedCache, keyed};
use carnot_vm::{Array, ElementType, Kind, StringCell, Value, offsets};

use super::named;
use crate::convention::*;
use crate::masm::Masm;
use crate::operations::Operation;

fn note(masm: &mut Masm, cache: Register, bits: u32) {
    masm.or_to_memory(S32, at(cache, offset_of!(KeyedCache, seen)), bits as i32);
}

/// Runs `body` for the type of the typed array in `A1`; jumps to `miss` for anything else.
fn for_typed_array(masm: &mut Masm, miss: Label, mut body: impl FnMut(&mut Masm, ElementType)) {
    let cases: Vec<_> =
        ElementType::ALL.iter().map(|&each| if Masm::is_simple_element(each) { masm.label() } else { miss }).collect();
    masm.load(S8, RESULT, at(A1, KIND));
    masm.sub(W32, RESULT, RESULT, Kind::FIRST_TYPED_ARRAY as i32);
    masm.branch(W32, AboveOrEqual, RESULT, cases.len() as i32, miss);
    masm.jump_table(RESULT, &cases);
    for (&element_type, &case) in ElementType::ALL.iter().zip(&cases).filter(|&(_, &case)| case != miss) {
        masm.bind(case);
        body(masm, element_type);
    }
}

/// Finds the handler for the key in `A2`, which is no int32.
fn find_by_name(masm: &mut Masm, cache: Register, table: usize, miss: Label) {
    let (one_name, is_key, found) = (masm.label(), masm.label(), masm.label());
    masm.load(S32, named::SHAPE_ID, at(A1, SHAPE));
    masm.branch(S8, NotEqual, at(cache, offset_of!(Handler, kind)), HandlerKind::Megamorphic as i32, one_name);
    masm.branch_if_kind(A2, Kind::Symbol..=Kind::String, false, miss);
    masm.mov(W64, RESULT, A2);
    masm.branch_test(S8, Test::Zero, at(A2, FLAGS), i32::from(StringCell::FORWARDED), is_key);
    masm.load(W64, RESULT, at(A2, StringCell::DATA_OFFSET));
    masm.load_address(RESULT, Address::new(RESULT, -(size_of::<StringCell>() as i32)));
    masm.bind(is_key);
    masm.branch_test(S8, Test::Zero, at(RESULT, FLAGS), i32::from(StringCell::KEY), miss);
    named::probe(masm, table, RESULT, miss);
    masm.jump(found);
    masm.bind(one_name);
    masm.branch(W64, NotEqual, A2, at(cache, offset_of!(NamedCache, name)), miss);
    named::find_handler(masm, cache, table, found, miss);
    masm.bind(found);
}

pub(super) fn get_keyed(masm: &mut Masm) {
    let [miss, by_name, not_array, absent, typed] = [(); 5].map(|()| masm.label());
    masm.branch_if_cell(A1, false, miss);
    masm.branch_if_int(A2, false, by_name);
    masm.branch_if_cell_kind(A1, Kind::Array..=Kind::Arguments, false, not_array);
    masm.load_dense(absent);
    masm.branch(W64, Equal, RESULT, 0, absent);
    note(masm, A3, keyed::ARRAY);
    masm.ret();

    masm.bind(absent);
    masm.branch_test(S8, Test::NonZero, at(A1, DETAIL), i32::from(Array::IRREGULAR), miss);
    masm.branch(S8, Equal, at(VM, offsets::HOLES_ARE_UNDEFINED), 0, miss);
    masm.branch(W32, Less, A2, 0, miss);
    note(masm, A3, keyed::ARRAY | keyed::MISSING);
    masm.mov_value(RESULT, Value::UNDEFINED);
    masm.ret();

    masm.bind(not_array);
    masm.branch_if_cell_kind(A1, Kind::String..=Kind::String, false, typed);
    masm.load_character(miss);
    note(masm, A3, keyed::STRING);
    masm.ret();

    masm.bind(typed);
    for_typed_array(masm, miss, |masm, element_type| {
        let done = masm.label();
        masm.load_typed(element_type, miss);
        note(masm, A3, keyed::typed(element_type));
        masm.branch_if_int(RESULT, true, done);
        note(masm, A3, keyed::DOUBLE_VALUE);
        masm.bind(done);
        masm.ret();
    });

    masm.bind(by_name);
    find_by_name(masm, A3, offsets::LOADS, miss);
    named::load(masm, miss);
    masm.bind(miss);
    masm.tail_call(Operation::GetKeyed);
}

pub(super) fn set_keyed(masm: &mut Masm) {
    let [miss, by_name, typed] = [(); 3].map(|()| masm.label());
    let finish = |masm: &mut Masm, bits| {
        note(masm, A4, bits);
        masm.mov(W64, RESULT, A3);
        masm.ret();
    };
    masm.branch_if_cell(A1, false, miss);
    masm.branch_if_int(A2, false, by_name);
    masm.branch_if_cell_kind(A1, Kind::Array..=Kind::Arguments, false, typed);
    masm.store_dense(miss, |masm| note(masm, A4, keyed::MISSING));
    finish(masm, keyed::ARRAY);

    masm.bind(typed);
    for_typed_array(masm, miss, |masm, element_type| {
        let done = masm.label();
        masm.store_typed(element_type, miss);
        masm.branch_if_int(A3, true, done);
        note(masm, A4, keyed::DOUBLE_VALUE);
        masm.bind(done);
        finish(masm, keyed::typed(element_type));
    });

    masm.bind(by_name);
    find_by_name(masm, A4, offsets::STORES, miss);
    named::store(masm, A3, miss);
    masm.bind(miss);
    masm.tail_call(Operation::SetKeyed);
}
