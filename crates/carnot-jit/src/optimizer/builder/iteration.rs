//! `for-of` and destructuring over arrays, and `for-in`.

use carnot_asm::Condition;
use carnot_bytecode::{FlagSite, Read, Update, Write};
use carnot_ir::{Alias, Format, IntOperator, NodeId, Place, Repr, Type};
use carnot_vm::cache::seen;
use carnot_vm::{KeyList, RealmShape, Value, Watchpoint};

use super::values::SHAPE_PLACE;
use super::{Build, Builder};

impl Builder<'_> {
    pub(super) fn open_iterator(
        &mut self,
        iterator: Write,
        next: Write,
        iterable: NodeId,
        site: FlagSite,
    ) -> Build<()> {
        if self.flags(site) == 0 {
            self.skip_unused()?;
        }
        if self.flags(site) != seen::ARRAY || !self.may_guess() || !self.relies_on(Watchpoint::ArrayIteration) {
            return self.execute();
        }
        let shape = self.vm.realm_shape(RealmShape::Array).id();
        self.guard_shape(iterable, shape)?;
        let start = self.int_value(0);
        self.set(iterator, iterable);
        self.set(next, start);
        Ok(())
    }

    /// Goes on at the next instruction where the condition holds, with `dst` empty.
    fn finish_if(&mut self, is_done: NodeId, dst: Write) -> Build<()> {
        let (old, empty) = (self.get(Read(dst.0)), self.constant(Value::EMPTY));
        self.set(dst, empty);
        self.jump_if(is_done, self.next_offset())?;
        self.set(dst, old);
        Ok(())
    }

    fn advance(&mut self, cursor: Update, index: NodeId, dst: Write, value: NodeId) {
        let next = self.int_with(IntOperator::Add, index, 1);
        let next = self.boxed(next);
        self.set(Write(cursor.0), next);
        self.set(dst, value);
    }

    pub(super) fn step_iterator(&mut self, dst: Write, array: NodeId, next: Update, site: FlagSite) -> Build<()> {
        let (flags, cursor) = (self.flags(site), self.get(Read(next.0)));
        let is_array = self.type_of(cursor).is(Type::INT32) || flags & !seen::HOLE == seen::ARRAY;
        if !is_array || !self.trusts_feedback() || (flags & seen::HOLE != 0 && !self.relies_on_holes()) {
            return self.execute();
        }
        let (index, length) = (self.int32(cursor), self.array_length(array));
        let is_done = self.compare(Condition::AboveOrEqual, index, length);
        self.finish_if(is_done, dst)?;
        let value = self.load_dense(array, index, flags & seen::HOLE != 0)?;
        self.advance(next, index, dst, value);
        Ok(())
    }

    pub(super) fn close_iterator(&mut self, next: NodeId) -> Build<()> {
        if self.relies_on(Watchpoint::ArrayIteration) {
            let is_array = self.is(next, Type::INT32);
            self.jump_if(is_array, self.next_offset())?;
        }
        self.execute()
    }

    /// While the object has the shape that the keys come from, it has them all, and none is an index.
    pub(super) fn next_key(&mut self, dst: Write, object: NodeId, keys: NodeId, cursor: Update) -> Build<()> {
        let index = self.int32(self.get(Read(cursor.0)));
        let count = self.load(Place::new(KeyList::LEN_OFFSET, Format::I32, Alias::CONSTANT), Repr::Int32, &[keys]);
        let is_done = self.compare(Condition::AboveOrEqual, index, count);
        self.finish_if(is_done, dst)?;
        if self.may_guess() {
            self.guard_type(object, Type::CELL)?;
            let shapes = [object, keys].map(|cell| self.load(SHAPE_PLACE, Repr::Int32, &[cell]));
            let (is_described, registers) =
                (self.compare(Condition::Equal, shapes[0], shapes[1]), self.frame().registers.clone());
            self.when(is_described, &mut Default::default(), |this| {
                let (word, place) =
                    (this.int_with(IntOperator::ShiftLeft, index, 1), Place::element(Format::Word, Alias::CONSTANT));
                let key = this.load_value(
                    Place { offset: size_of::<KeyList>() as i32, ..place },
                    &[keys, word],
                    Type::STRING,
                );
                this.advance(cursor, index, dst, key);
                Err(this.jump_to(this.next_offset()))
            })?;
            self.frame_mut().registers = registers;
        }
        self.execute()
    }
}
