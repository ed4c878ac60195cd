//! Polymorphic method calls. The code from the load of the method to its call is built once for each method, so
//! that the call needs no second dispatch and the inlined method knows the shape of its receiver.

use carnot_bytecode::{Instruction, Write};

use super::{Build, Builder, Join, Unreachable};

/// The most instructions that are copied for the arguments.
const MOST_COPIED: usize = 6;

impl Builder<'_> {
    /// Ends a load whose paths each have a value.
    pub(super) fn finish_load(&mut self, dst: Write, paths: Join) -> Build<()> {
        let are_methods = paths.len() > 1
            && paths.values().all(|value| self.value_of(value).is_some_and(|value| value.is_callable()));
        let Some(end) = are_methods.then(|| self.end_of_call(dst)).flatten() else {
            return self.meet(paths).map(|value| self.set(dst, value));
        };
        let (registers, start) = (self.frame().registers.clone(), self.next_offset());
        for path in paths.split() {
            self.frame_mut().registers.clone_from(&registers);
            let method = self.meet(path)?;
            self.set(dst, method);
            self.range(start, end);
            self.jump_to(end);
        }
        Err(Unreachable)
    }

    /// The offset after the call of this method, if only plain loads and arithmetic lie before it.
    fn end_of_call(&self, method: Write) -> Option<u32> {
        use Instruction as I;
        let mut offset = self.next_offset();
        for _ in 0..=MOST_COPIED {
            let instruction = self.instruction_at(offset);
            if self.frame().pending.contains_key(&offset)
                || self.frame().analysis.loops.iter().any(|each| each.header == offset)
            {
                return None;
            }
            offset += instruction.size() as u32;
            match *instruction {
                I::CallMethod { callee, .. } => return (callee.0 == method.0).then_some(offset),
                I::Move { .. }
                | I::LoadUndefined { .. }
                | I::LoadNull { .. }
                | I::LoadBoolean { .. }
                | I::LoadInt { .. }
                | I::LoadConstant { .. }
                | I::GetScoped { .. }
                | I::GetGlobal { .. }
                | I::GetNamed { .. }
                | I::AddInt { .. }
                | I::SubtractInt { .. } => {}
                _ => return None,
            }
        }
        None
    }
}
