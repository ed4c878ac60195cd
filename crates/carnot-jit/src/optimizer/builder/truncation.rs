//! Finding the sums of which only the low 32 bits are ever used, as in `(a + b) | 0`.
//!
//! Such a sum may wrap around. It may also stay wrapped if the code is left before its use, since the
//! interpreter then truncates it to the same value.

use carnot_bytecode::{Instruction, Register, Role};

use super::Builder;

/// How many instructions may lie between a sum and its use.
const FURTHEST: usize = 16;

enum Use {
    None,
    Truncates,
    /// Adds a constant, and leaves the result in this register.
    Continues(Register),
    Other,
}

impl Builder<'_> {
    /// Whether the result of the current instruction is only truncated.
    pub(super) fn is_only_truncated(&self) -> bool {
        let frame = self.frame();
        let mut sum = Register::THIS;
        self.current_instruction().roles(|role| {
            if let Role::Writes(register) = role {
                sum = register;
            }
        });
        let mut offset = self.next_offset();
        for _ in 0..if frame.code.handlers.is_empty() { FURTHEST } else { 0 } {
            let instruction = self.instruction_at(offset);
            let is_last_use = || !frame.analysis.live_across(frame.code, offset, instruction).contains(sum);
            match use_of(instruction, sum) {
                Use::None => {}
                Use::Truncates => return is_last_use(),
                Use::Continues(next) if is_last_use() => sum = next,
                Use::Continues(_) | Use::Other => return false,
            }
            offset += instruction.size() as u32;
        }
        false
    }
}

fn use_of(instruction: &Instruction, sum: Register) -> Use {
    use Instruction as I;
    let (mut reads, mut leaves) = (false, !instruction.falls_through());
    instruction.roles(|role| match role {
        Role::Reads(register) => reads |= register == sum,
        Role::Writes(_) => {}
        Role::JumpsBy(_) => leaves = true,
    });
    match *instruction {
        I::Switch { .. } | I::Suspend { .. } => Use::Other,
        _ if leaves => Use::Other,
        _ if !reads => Use::None,
        I::AddInt { dst, .. } | I::SubtractInt { dst, .. } => Use::Continues(dst.0),
        I::BitAnd { .. }
        | I::BitOr { .. }
        | I::BitXor { .. }
        | I::BitNot { .. }
        | I::BitAndInt { .. }
        | I::BitOrInt { .. }
        | I::ShiftLeft { .. }
        | I::ShiftRight { .. }
        | I::ShiftRightUnsigned { .. }
        | I::ShiftLeftInt { .. }
        | I::ShiftRightInt { .. }
        | I::ShiftRightUnsignedInt { .. } => Use::Truncates,
        _ => Use::Other,
    }
}
