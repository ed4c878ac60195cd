//! What the builder does only while it is being watched.

use carnot_asm::Condition;
use carnot_bytecode::Instruction;
use carnot_ir::{Alias, Call, Convention, Format, OnThrow, Op, Place, Repr};
use carnot_vm::recorder::{Incident, Obstacle};
use carnot_vm::{Gc, Record};

use super::{Build, Builder, Join, Resume};
use crate::operations::Operation;

impl Builder<'_> {
    pub(super) fn tick(&mut self, is_entry: bool) -> Build<()> {
        let Some(flag) = self.vm.recorder().map(|recorder| recorder.flag().as_ptr().expose_provenance()) else {
            return Ok(());
        };
        let (flag, undefined, mut join) = (self.word(flag), self.undefined(), Join::default());
        let flag = self.load(Place::new(0, Format::U8, Alias::ENGINE), Repr::Int32, &[flag]);
        let is_due = self.compare_with(Condition::NotEqual, flag, 0);
        self.when(is_due, &mut join, |this| {
            this.block.into_iter().for_each(|block| this.graph[block].is_cold = true);
            let (inputs, (exit, values)) =
                ([this.word(this.tier as usize), this.word(is_entry.into())], this.describe_frames(Resume::WithResult));
            let call = Call {
                target: this.targets.operation(Operation::Sample),
                convention: Convention::Sample,
                on_throw: OnThrow::Continue,
            };
            let node = this.emit(Op::Call(call), Repr::Tagged, &inputs);
            this.graph.set_exit(node, exit, &values);
            Ok(undefined)
        })?;
        self.arrive(&mut join, Ok(undefined));
        self.meet(join).map(drop)
    }

    pub(super) fn annotate(&mut self, instruction: &Instruction) {
        let frame = self.frame();
        if (instruction.has_position() || frame.offset == 0) && !frame.feedback.record.get().unit().is_builtin() {
            let note = frame.feedback.record.get().info().source.annotation(frame.code.position_at(frame.offset));
            self.graph.annotate(note);
        }
    }

    pub(super) fn note_obstacle(&self, callee: Option<Gc<Record>>, obstacle: Obstacle) {
        if self.vm.recorder().is_some() {
            let callee = callee.map(|callee| callee.info().name.to_string());
            self.vm.record_at(
                self.feedback().record.get(),
                self.frame().offset,
                Incident::NotInlined { callee, obstacle },
            );
        }
    }
}
