//! Named access through any handler that a site or a megamorphic table holds.
//!
//! These keep `A1` to `A4`, so that a miss can go on to the operation. The object is in `A1`, its shape id
//! in `SHAPE_ID`, and the address of the handler in `HANDLER`.

use std::mem::offset_of;

use carnot_asm::Condition::*;
use carnot_asm::Size::{S8, S16, S32};
use carnot_asm::Width::{W32, W64};
use carnot_asm::{Address, Label, Register, Scale};
use carnot_vm::cache::{Handler, HandlerKind, Handlers, MegamorphicEntry, MegamorphicTable, NamedCache};
use carnot_vm::{Array, CellState, Constructor, ObjectBase, PropertyCell, Shape, StringCell, Value, View, offsets};

use crate::convention::*;
use crate::masm::Masm;
use crate::operations::Operation;

pub(super) const SHAPE_ID: Register = A5;
const HANDLER: Register = A0;
const HANDLER_KIND: Address = at(HANDLER, offset_of!(Handler, kind));
const HANDLER_OFFSET: Address = at(HANDLER, offset_of!(Handler, offset));
const HANDLER_DATA: Address = at(HANDLER, offset_of!(Handler, data));
pub(super) const CELL_VALUE: usize = offset_of!(PropertyCell, value);

/// Finds the handler in a megamorphic table, which lies at `table` in the engine.
pub(super) fn probe(masm: &mut Masm, table: usize, key: Register, miss: Label) {
    masm.mul(W32, HANDLER, SHAPE_ID, MegamorphicTable::SHAPE_MULTIPLIER as i32);
    masm.add(W32, HANDLER, HANDLER, key);
    masm.add(W32, HANDLER, HANDLER, HANDLER);
    masm.and(W64, HANDLER, HANDLER, at(VM, table + offset_of!(MegamorphicTable, mask)));
    masm.add(W64, HANDLER, HANDLER, at(VM, table + offset_of!(MegamorphicTable, first)));
    masm.branch(W64, NotEqual, key, at(HANDLER, offset_of!(MegamorphicEntry, key)), miss);
    masm.branch(S32, NotEqual, SHAPE_ID, at(HANDLER, offset_of!(Handler, shape)), miss);
}

/// Finds the handler through the site's cache, whatever its state, and jumps to `found` or falls through.
pub(super) fn find_handler(masm: &mut Masm, cache: Register, table: usize, found: Label, miss: Label) {
    let not_polymorphic = masm.label();
    masm.mov(W64, HANDLER, cache);
    masm.branch(S32, Equal, SHAPE_ID, at(HANDLER, offset_of!(Handler, shape)), found);
    masm.branch(S8, NotEqual, HANDLER_KIND, HandlerKind::Polymorphic as i32, not_polymorphic);
    masm.load(W64, HANDLER, HANDLER_DATA);
    for index in 0..Handlers::COUNT {
        masm.add(
            W64,
            HANDLER,
            HANDLER,
            if index == 0 { offset_of!(Handlers, entries) } else { size_of::<Handler>() } as i32,
        );
        masm.branch(S32, Equal, SHAPE_ID, at(HANDLER, offset_of!(Handler, shape)), found);
    }
    masm.jump(miss);
    masm.bind(not_polymorphic);
    masm.branch(S8, NotEqual, HANDLER_KIND, HandlerKind::Megamorphic as i32, miss);
    masm.load(W64, RESULT, at(cache, offset_of!(NamedCache, name)));
    probe(masm, table, RESULT, miss);
}

/// Emits `body` for one kind of handler. It must not fall through.
fn for_kind(masm: &mut Masm, kind: HandlerKind, body: impl FnOnce(&mut Masm)) {
    let next = masm.label();
    masm.branch(S8, NotEqual, HANDLER_KIND, kind as i32, next);
    body(masm);
    masm.bind(next);
}

/// The slot at the handler's offset in `owner`.
fn slot_in(masm: &mut Masm, owner: Register) -> Address {
    masm.load(S16, RESULT, HANDLER_OFFSET);
    Address::indexed(owner, RESULT, Scale::X1, 0)
}

fn return_length(masm: &mut Masm, size: carnot_asm::Size, length: Address, miss: Label) {
    masm.load(size, RESULT, length);
    masm.branch(W64, Above, RESULT, i32::MAX, miss);
    masm.box_int(RESULT, RESULT);
    masm.ret();
}

fn load_from_cell(masm: &mut Masm, miss: Label) {
    masm.load(W64, RESULT, HANDLER_DATA);
    masm.load(W64, RESULT, at(RESULT, CELL_VALUE));
    masm.branch_if_constant(RESULT, Value::EMPTY, true, miss);
}

/// Returns the property, or falls through or jumps to `miss`.
pub(super) fn load(masm: &mut Masm, miss: Label) {
    let return_slot = |masm: &mut Masm, owner| {
        let slot = slot_in(masm, owner);
        masm.load(W64, RESULT, slot);
        masm.ret();
    };
    for_kind(masm, HandlerKind::Inline, |masm| return_slot(masm, A1));
    for_kind(masm, HandlerKind::Cell, |masm| {
        load_from_cell(masm, miss);
        masm.ret();
    });
    for_kind(masm, HandlerKind::Overflow, |masm| {
        masm.load(W64, A5, at(A1, ObjectBase::STORAGE_OFFSET));
        return_slot(masm, A5);
    });
    for_kind(masm, HandlerKind::ArrayLength, |masm| return_length(masm, S32, at(A1, Array::LENGTH_OFFSET), miss));
    for_kind(masm, HandlerKind::StringLength, |masm| return_length(masm, S32, at(A1, StringCell::LENGTH_OFFSET), miss));
    for_kind(masm, HandlerKind::TypedArrayLength, |masm| {
        load_from_cell(masm, miss);
        return_length(masm, W64.into(), at(A1, View::LENGTH_OFFSET), miss);
    });
    for_kind(masm, HandlerKind::FunctionPrototype, |masm| {
        masm.load(W64, RESULT, at(A1, offset_of!(Constructor, prototype)));
        masm.branch(W64, Equal, RESULT, 0, miss);
        masm.ret();
    });
}

/// Stores `value` and returns, or falls through or jumps to `miss`.
pub(super) fn store(masm: &mut Masm, value: Register, miss: Label) {
    const OWNER: Register = COUNT;
    let (write, add) = (masm.label(), masm.label());
    masm.mov(W64, OWNER, A1);
    masm.branch(S8, Equal, HANDLER_KIND, HandlerKind::Inline as i32, write);
    masm.branch(S8, Equal, HANDLER_KIND, HandlerKind::AddInline as i32, add);
    masm.load(W64, OWNER, at(A1, ObjectBase::STORAGE_OFFSET));
    masm.branch(S8, Equal, HANDLER_KIND, HandlerKind::Overflow as i32, write);
    for_kind(masm, HandlerKind::Cell, |masm| {
        masm.load(W64, OWNER, HANDLER_DATA);
        masm.branch(S8, NotEqual, at(OWNER, DETAIL), CellState::Direct as i32, miss);
        masm.store_field(OWNER, at(OWNER, CELL_VALUE), value);
        masm.mov(W64, RESULT, value);
        masm.ret();
    });
    masm.branch(S8, NotEqual, HANDLER_KIND, HandlerKind::AddOverflow as i32, miss);
    masm.branch(W64, Equal, OWNER, 0, miss);
    // The storage's header holds its number of slots, and the header itself takes one word.
    masm.load(S16, RESULT, HANDLER_OFFSET);
    masm.shift_right_unsigned(W32, RESULT, RESULT, 3);
    masm.branch(S32, Above, RESULT, at(OWNER, SHAPE), miss);

    masm.bind(add);
    masm.load(W64, A5, HANDLER_DATA);
    masm.load(W64, RESULT, at(A5, offset_of!(Shape, guard)));
    masm.branch(S8, Equal, at(RESULT, DETAIL), CellState::Dead as i32, miss);
    masm.store(S32, at(A1, SHAPE), at(A5, SHAPE));
    masm.bind(write);
    let slot = slot_in(masm, OWNER);
    masm.store_field(OWNER, slot, value);
    masm.mov(W64, RESULT, value);
    masm.ret();
}

pub(super) fn load_shape(masm: &mut Masm, miss: Label) {
    masm.branch_if_cell(A1, false, miss);
    masm.load(S32, SHAPE_ID, at(A1, SHAPE));
}

pub(super) fn get_named(masm: &mut Masm) {
    let (found, miss) = (masm.label(), masm.label());
    load_shape(masm, miss);
    find_handler(masm, A2, offsets::LOADS, found, miss);
    masm.bind(found);
    load(masm, miss);
    masm.bind(miss);
    masm.tail_call(Operation::GetNamed);
}

/// For a site that is known to be megamorphic.
pub(super) fn get_megamorphic(masm: &mut Masm) {
    let miss = masm.label();
    load_shape(masm, miss);
    masm.load(W64, RESULT, at(A2, offset_of!(NamedCache, name)));
    probe(masm, offsets::LOADS, RESULT, miss);
    load(masm, miss);
    masm.bind(miss);
    masm.tail_call(Operation::GetNamed);
}

pub(super) fn set_named(masm: &mut Masm) {
    let (found, miss) = (masm.label(), masm.label());
    load_shape(masm, miss);
    find_handler(masm, A3, offsets::STORES, found, miss);
    masm.bind(found);
    store(masm, A2, miss);
    masm.bind(miss);
    masm.tail_call(Operation::SetNamed);
}
