//! Leaving optimized code: rebuilding its frames, inlined ones too, and finishing them in the interpreter.
//!
//! The native frame stays where it is, hidden from stack walks, and returns the interpreter's result. The
//! code is invalidated each time, and a function is optimized only so often, so this nests only so deep.

use std::ops::ControlFlow;

use carnot_asm::{FloatRegister, Register};
use carnot_bytecode::{Instruction, Role};
use carnot_ir::{Location, Repr};
use carnot_vm::*;

use super::builder::{FrameState, Kept, Resume};
use super::exits::{Exit, Recipe};
use super::{OptimizedCode, box_bits, codegen};
use crate::convention::SAVED_FRAME;
use crate::native_frames::NativeFrame;
use crate::tiering;

/// Where a frame keeps its return address once that has been redirected.
pub const ORIGINAL_RETURN: i32 = -24;

/// The registers at an exit.
#[repr(C)]
pub struct SavedRegisters {
    pub general: [u64; Register::COUNT],
    pub float: [u64; FloatRegister::COUNT],
}

struct Reader<'a> {
    frame: NativeFrame,
    registers: Option<&'a SavedRegisters>,
    cells: Option<Gc<List>>,
}

impl Reader<'_> {
    /// The bits of a value, or of a raw word. `None` for a cell that has not been made.
    fn bits(&self, recipe: Recipe) -> Option<u64> {
        let (location, repr) = match recipe {
            Recipe::Constant(bits) => return Some(bits),
            Recipe::Cell(index) => return Some(self.cells?.get(index as usize).bits()),
            Recipe::OwnAddress(_) => return None,
            Recipe::At(location, repr) => (location, repr),
        };
        let bits = match location {
            Location::Register(index) => self.registers?.general[usize::from(index)],
            Location::FloatRegister(index) => self.registers?.float[usize::from(index)],
            Location::Stack(slot) => self.frame.word(codegen::spill_offset(slot)) as u64,
        };
        Some(if matches!(repr, Repr::Tagged | Repr::Word) { bits } else { box_bits(bits, repr, true).bits() })
    }

    fn value(&self, recipe: Recipe) -> Option<Value> {
        // SAFETY: callers pass the recipes of values, which the frame keeps alive.
        self.bits(recipe).map(|bits| unsafe { Value::from_bits(bits) })
    }

    fn required(&self, recipe: Recipe) -> Value {
        self.value(recipe).expect("all registers and cells are at hand")
    }

    fn make_cells(&mut self, vm: &mut Vm, exit: &Exit) {
        let cells = *self.cells.insert(List::new(vm));
        for (size, words) in &exit.cells {
            let word = |cell: usize, recipe| {
                if let Recipe::OwnAddress(offset) = recipe {
                    Some((cell + usize::from(offset)) as u64)
                } else {
                    self.bits(recipe)
                }
            };
            // SAFETY: these are the words that the code would have written.
            let cell = unsafe {
                vm.allocate_from_words(usize::from(*size), |cell| {
                    words.iter().map(move |&recipe| word(cell, recipe).unwrap_or(0))
                })
            };
            cells.push(vm, cell.into());
        }
    }

    /// The script's values that an instruction was about to use. The frame or the list of cells keeps them alive.
    fn operands(&self, state: &FrameState, instruction: &Instruction, values: &[Recipe]) -> Vec<Value> {
        let (registers, mut operands) = (&values[1 + state.kept.value_count()..], Vec::new());
        instruction.roles(|role| {
            if let (Role::Reads(register), Resume::Before) = (role, state.resume) {
                operands.extend(
                    state
                        .registers
                        .iter()
                        .position(|&live| live == register)
                        .map(|index| self.required(registers[index])),
                );
            }
        });
        operands.retain(|value| {
            value.is_number()
                || value.is_string()
                || value.is_object()
                || value.is_nullish()
                || [Value::TRUE, Value::FALSE].contains(value)
        });
        operands
    }

    /// Builds an interpreter frame at `start`, or above its arguments there, and returns it.
    unsafe fn build_frame(&self, start: Frame, state: &FrameState, values: &[Recipe]) -> Frame {
        let (callee, (kept, registers)) = (self.required(values[0]), values[1..].split_at(state.kept.value_count()));
        // SAFETY: the stack has slack for the frames, and the recipes are those of this state.
        unsafe {
            let function = callee.downcast::<Closure>().expect("a frame has a closure");
            let arguments: Vec<_> = match state.kept {
                Kept::OnStack => {
                    let first = std::ptr::with_exposed_provenance::<Value>(self.required(kept[0]).bits() as usize);
                    std::slice::from_raw_parts(first, self.required(kept[1]).bits() as u32 as usize).to_vec()
                }
                Kept::None | Kept::Values(_) => kept.iter().map(|&recipe| self.required(recipe)).collect(),
            };
            start.lay_out(function.object(), Value::UNDEFINED, arguments.iter().copied());
            let frame = if state.kept == Kept::None { start } else { start.next(1 + arguments.len()) };
            (*frame.header()).callee = function.object();
            (*frame.header()).argument_count = arguments.len() as u32;
            frame.clear(0..state.code.register_count.into());
            state
                .registers
                .iter()
                .zip(registers)
                .for_each(|(&register, &recipe)| frame.write(register, self.required(recipe)));
            frame
        }
    }
}

/// Runs the rest of an optimized frame, and gives its result. `frame` has the return address of the exit.
///
/// # Safety
/// Only the deoptimization stub may call this, with the frame and the registers that it was reached with.
pub unsafe extern "C" fn deoptimize(
    vm: &mut Vm,
    registers: &SavedRegisters,
    frame: usize,
    return_address: usize,
) -> Option<Value> {
    let frame = NativeFrame(carnot_vm::Exit { frame, return_address });
    let code: Gc<Code> = frame.owner().downcast().expect("the frame is optimized");
    let output = OptimizedCode::of(code).output();
    let exit = output.exits.at(return_address - output.machine_code.address()).expect("every exit is listed");
    let mut states: Vec<_> = output.exits.frames(exit).collect();
    let innermost = states[0].0;
    states.reverse();

    // SAFETY: the exit describes this frame, and the frames are built at the top of the stack.
    unsafe {
        vm.set_exit(frame.caller().0);
        let result = Option::<Value>::from_word(registers.general[Register::RETURN.index()]);
        let instruction = innermost.code.instructions.at(innermost.offset);
        let written = written_by(vm, instruction, innermost.resume, result);
        let mut reader = Reader { frame, registers: Some(registers), cells: None };
        reader.make_cells(vm, exit);
        let (_, values) = states.last().expect("an exit has a frame");
        tiering::note_exit(vm, code, innermost, &reader.operands(innermost, instruction, &exit.values[values.clone()]));

        let (mut frames, mut next) = (Vec::new(), vm.top());
        for (state, values) in states {
            let built = reader.build_frame(next, state, &exit.values[values]);
            frames.push((built, state.offset));
            next = built.next(state.code.register_count.into());
        }
        let (last, offset) = frames.last_mut().expect("an exit has a frame");
        let has_thrown = innermost.resume != Resume::Before && result.is_none();
        if innermost.resume != Resume::Before && !has_thrown {
            written.into_iter().flatten().for_each(|(register, value)| last.write(register, value));
            *offset = offset_after(instruction, *offset, result);
        }
        let outcome =
            vm.activate(|vm| vm.interpret_frames(&frames, if has_thrown { Err(Throw::pending()) } else { Ok(()) }));
        if output.restores_top {
            vm.set_top(frame.slot(SAVED_FRAME.offset).cast::<Frame>().read());
        }
        code.keep_alive();
        outcome.ok()
    }
}

/// What an instruction wrote, if a call has just finished it. No instruction writes more than two registers.
unsafe fn written_by(
    vm: &Vm,
    instruction: &Instruction,
    resume: Resume,
    result: Option<Value>,
) -> [Option<(carnot_bytecode::Register, Value)>; 2] {
    let (mut written, mut count) = ([None; 2], 0);
    instruction.roles(|role| match (role, resume, result) {
        (Role::Writes(register), Resume::Detached, Some(_)) => {
            // SAFETY: the instruction ran on the frame at the top of the stack.
            written[count] = Some((register, unsafe { vm.top().read(register) }));
            count += 1;
        }
        (Role::Writes(register), Resume::WithResult, Some(result)) => {
            // The other is an `arguments` that has not been made.
            written[count] = Some((register, if count == 0 { result } else { Value::EMPTY }));
            count += 1;
        }
        _ => {}
    });
    written
}

fn offset_after(instruction: &Instruction, offset: u32, result: Option<Value>) -> u32 {
    let mut next = offset + instruction.size() as u32;
    instruction.roles(|role| match role {
        Role::JumpsBy(label) if result == Some(Value::TRUE) => next = offset.wrapping_add_signed(label.0),
        _ => {}
    });
    next
}

/// Visits the functions that an optimized frame is running, from the innermost outwards.
pub fn describe_frames(
    vm: &Vm,
    frame: NativeFrame,
    code: Gc<Code>,
    visit: &mut dyn FnMut(StackFrame) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let output = OptimizedCode::of(code).output();
    let exit = output.exits.at(frame.return_address().wrapping_sub(output.machine_code.address()));
    let reader = Reader { frame, registers: None, cells: None };
    // A check of the stack has no exit, and its function has done nothing yet.
    exit.into_iter()
        .flat_map(|exit| output.exits.frames(exit).map(move |(state, values)| (exit, state, &exit.values[values])))
        .try_for_each(|(exit, state, values)| {
            let function = reader.value(values[0]).and_then(Value::downcast);
            let this = values[1 + state.kept.value_count()];
            let this = reader.value(this).or_else(|| virtual_shape(vm, exit, this)).unwrap_or(Value::UNDEFINED);
            visit(StackFrame { record: state.record(), function, offset: state.offset, this })
        })
}

/// The shape of an object that was never made.
fn virtual_shape(vm: &Vm, exit: &Exit, object: Recipe) -> Option<Value> {
    let Recipe::Cell(index) = object else { return None };
    let &Recipe::Constant(header) = exit.cells[index as usize].1.first()? else { return None };
    vm.shape_by_id(ShapeId(header as u32)).map(Value::from)
}
