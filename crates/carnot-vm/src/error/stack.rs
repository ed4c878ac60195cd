//! Walking the JavaScript frames of all tiers.

use std::ops::ControlFlow;

use carnot_bytecode::Instruction;

use crate::{Closure, Gc, Record, Value, Vm};

/// A running function.
#[derive(Clone, Copy)]
pub struct StackFrame {
    pub record: Gc<Record>,
    /// `None` if optimized code never made the closure.
    pub function: Option<Gc<Closure>>,
    /// Of the instruction that is running.
    pub offset: u32,
    /// Its [`crate::Shape`] if optimized code never made the object, and `undefined` where it is not known.
    pub this: Value,
}

impl StackFrame {
    /// The byte offset in the source.
    pub fn position(&self) -> u32 {
        self.record.info().code().map_or(0, |code| code.position_at(self.offset))
    }

    /// Whether this frame is waiting for a `new` or `super(…)`.
    pub fn is_constructing(&self) -> bool {
        let code = self.record.info().code();
        let running = code.and_then(|code| code.instructions.iter().find(|&(offset, _)| offset == self.offset));
        matches!(running, Some((_, Instruction::Construct { .. } | Instruction::ConstructSpread { .. })))
    }
}

impl Vm {
    /// Visits the frames from the innermost outwards.
    pub fn walk_stack(&self, mut visit: impl FnMut(StackFrame) -> ControlFlow<()>) {
        // SAFETY: each exit belongs to code that is still running, further up the native stack.
        let _ = self.exits().try_for_each(|exit| unsafe {
            match (exit.interpreted(), self.options.compiler) {
                (Some(frame), _) => frame.with_callers().try_for_each(|frame| visit(frame.describe())),
                (None, Some(compiler)) if exit.return_address != 0 => compiler.walk(self, exit, &mut visit),
                (None, _) => ControlFlow::Continue(()),
            }
        });
    }

    pub fn current_frame(&self) -> Option<StackFrame> {
        let mut innermost = None;
        self.walk_stack(|frame| {
            innermost = Some(frame);
            ControlFlow::Break(())
        });
        innermost
    }

    /// The source text that the running instruction's error should name, such as the callee of a call.
    pub(crate) fn culprit(&mut self, value: Value) -> Value {
        let frame = self.current_frame().filter(|frame| !frame.record.unit().is_builtin());
        frame
            .and_then(|frame| frame.record.info().culprit_at(frame.offset))
            .map_or(value, |text| self.string(&text).into())
    }
}
