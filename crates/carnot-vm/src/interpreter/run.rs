//! The dispatch loop, with the instructions that are common or that change the flow of control.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use carnot_bytecode::{Arguments, Count, Instruction, Label, Register, Write};

use super::Frame;
use crate::cache::{Access, Feedback, seen};
use crate::operations::{self, BinaryOperator, UnaryOperator};
use crate::*;

type Position = (Frame, *const Instruction);

/// Runs until the outermost of the frames that `frame` is chained to has ended.
///
/// # Safety
/// `frame` must be the interpreter's current frame, and `pc` one of its function's instructions.
pub(super) unsafe fn run(vm: &mut Vm, mut frame: Frame, mut pc: *const Instruction) -> JsResult<Value> {
    // This function takes many kilobytes of WebAssembly's hidden stack, which the visible one must answer for.
    #[cfg(target_family = "wasm")]
    let ballast = std::mem::MaybeUninit::<[u8; 12 << 10]>::uninit();
    #[cfg(target_family = "wasm")]
    std::hint::black_box(&ballast);
    // SAFETY: see the module's header.
    unsafe {
        let mut feedback = frame.feedback();
        'dispatch: loop {
            let outcome: JsResult<Value> = 'leave: {
                macro_rules! get {
                    ($operand:expr) => {
                        frame.read($operand.0)
                    };
                }
                /// Evaluates what may call or throw.
                macro_rules! attempt {
                    ($result:expr) => {{
                        (*frame.header()).instruction = pc;
                        match $result {
                            Ok(value) => value,
                            Err(throw) => break 'leave Err(throw),
                        }
                    }};
                }
                macro_rules! jump_if {
                    ($instruction:expr, $condition:expr, $target:expr) => {{
                        let Label(distance) = $target;
                        if $condition {
                            // Keeps this a branch: a conditional move would make the next dispatch wait for it.
                            std::hint::black_box(());
                            pc = pc.byte_offset(distance as isize);
                        } else {
                            pc = pc.byte_add($instruction.size());
                        }
                        continue 'dispatch;
                    }};
                }
                /// Goes on to the next instruction, after writing the result if there is one.
                macro_rules! next {
                    ($instruction:expr $(, $dst:expr => $value:expr)?) => {{
                        let size = $instruction.size();
                        $(frame.write($dst.0, Value::from($value));)?
                        pc = pc.byte_add(size);
                        continue 'dispatch;
                    }};
                }
                macro_rules! binary {
                    ($instruction:expr, $operator:ident, $dst:expr, $lhs:expr, $rhs:expr, $site:expr) => {{
                        let (lhs, rhs) = (get!($lhs), $rhs);
                        if let Some(result) = lhs.as_int().zip(rhs.as_int()).and_then(|(lhs, rhs)| BinaryOperator::$operator.on_ints(lhs, rhs)) {
                            next!($instruction, $dst => Value::int(result))
                        }
                        next!($instruction, $dst => attempt!(operations::binary(vm, BinaryOperator::$operator, lhs, rhs, feedback.flags($site))))
                    }};
                }
                macro_rules! unary {
                    ($instruction:expr, $operator:ident, $dst:expr, $src:expr, $site:expr) => {
                        next!($instruction, $dst => attempt!(operations::unary(vm, UnaryOperator::$operator, get!($src), feedback.flags($site))))
                    };
                }
                /// Runs the call that lies at the top of the stack: in this loop if it is interpreted.
                macro_rules! call {
                    ($instruction:expr, $dst:expr, $callee:expr, $count:expr, $dispatch:ident, $prepare:expr) => {{
                        if let Some(closure) = $callee.downcast::<Closure>().filter(|closure| closure.record().tier() == Tier::Interpreter)
                            && let Some(callee_feedback) = attempt!(vm.count_call(closure, $count))
                        {
                            attempt!($prepare(vm, closure));
                            frame = attempt!(vm.push_frame(callee_feedback, $count, Some(frame)));
                            (feedback, pc) = (callee_feedback, callee_feedback.instructions);
                            vm.pass_safe_point();
                            continue 'dispatch;
                        }
                        next!($instruction, $dst => attempt!(vm.$dispatch($count)))
                    }};
                }

                use Instruction as I;
                match *pc {
                    ref i @ I::Move { dst, src } => next!(i, dst => get!(src)),
                    ref i @ I::LoadUndefined { dst } => next!(i, dst => Value::UNDEFINED),
                    ref i @ I::LoadNull { dst } => next!(i, dst => Value::NULL),
                    ref i @ I::LoadBoolean { dst, value } => next!(i, dst => value),
                    ref i @ I::LoadEmpty { dst } => next!(i, dst => Value::EMPTY),
                    ref i @ I::LoadInt { dst, value } => next!(i, dst => Value::int(value.0)),
                    ref i @ I::LoadConstant { dst, constant } => next!(i, dst => feedback.constant(constant)),
                    ref i @ I::LoadCallee { dst } => next!(i, dst => frame.function()),
                    ref i @ I::LoadScope { dst } => next!(i, dst => frame.function().scope.get()),
                    ref i @ I::TakeNewTarget { dst } => {
                        next!(i, dst => std::mem::replace(&mut vm.new_target, Value::UNDEFINED))
                    }
                    ref i @ I::CoerceThis { this } if get!(this).is_object() => next!(i),

                    ref i @ I::NewScope { dst, parent, layout } => {
                        next!(i, dst => Scope::new(vm, cell(feedback.constant(layout)), get!(parent)))
                    }
                    ref i @ I::GetScoped { dst, scope, depth, slot } => {
                        next!(i, dst => scope_at(get!(scope), depth).slots().get_unchecked(slot.0 as usize).get())
                    }
                    ref i @ I::InitScoped { scope, slot, value } => {
                        let scope = cell::<Scope>(get!(scope));
                        scope.slots().get_unchecked(slot.0 as usize).set_in(vm, scope, get!(value));
                        next!(i)
                    }
                    ref i @ I::SetScoped { scope, depth, slot, value, site } => {
                        let (scope, site) = (scope_at(get!(scope), depth), feedback.flags(site));
                        if site.get() == seen::MUTABLE {
                            scope.slots().get_unchecked(slot.0 as usize).set_in(vm, scope, get!(value));
                        } else if scope.assign(vm, slot.0 as usize, get!(value)) {
                            site.set(seen::MUTABLE);
                        }
                        next!(i)
                    }
                    ref i @ I::CheckInitialized { value, .. } if !get!(value).is_empty() => next!(i),
                    ref i @ I::GetGlobal { dst, site, for_typeof } => {
                        let cache = feedback.global(site);
                        match cache.cell.get().value.get().present() {
                            Some(value) => next!(i, dst => value),
                            None => next!(i, dst => attempt!(cache.load(vm, feedback.record.get().unit(), for_typeof))),
                        }
                    }
                    ref i @ I::SetGlobal { site, value, strict } => {
                        let (cache, cell) = (feedback.global(site), feedback.global(site).cell.get());
                        match cell.state() {
                            CellState::Direct => cell.value.set_in(vm, cell, get!(value)),
                            _ => attempt!(cache.store(vm, feedback.record.get().unit(), get!(value), strict)),
                        }
                        next!(i)
                    }

                    ref i @ I::Add { dst, lhs, rhs, site } => binary!(i, Add, dst, lhs, get!(rhs), site),
                    ref i @ I::Subtract { dst, lhs, rhs, site } => binary!(i, Subtract, dst, lhs, get!(rhs), site),
                    ref i @ I::Multiply { dst, lhs, rhs, site } => binary!(i, Multiply, dst, lhs, get!(rhs), site),
                    ref i @ I::Divide { dst, lhs, rhs, site } => binary!(i, Divide, dst, lhs, get!(rhs), site),
                    ref i @ I::Remainder { dst, lhs, rhs, site } => binary!(i, Remainder, dst, lhs, get!(rhs), site),
                    ref i @ I::Exponentiate { dst, lhs, rhs, site } => {
                        binary!(i, Exponentiate, dst, lhs, get!(rhs), site)
                    }
                    ref i @ I::BitAnd { dst, lhs, rhs, site } => binary!(i, BitAnd, dst, lhs, get!(rhs), site),
                    ref i @ I::BitOr { dst, lhs, rhs, site } => binary!(i, BitOr, dst, lhs, get!(rhs), site),
                    ref i @ I::BitXor { dst, lhs, rhs, site } => binary!(i, BitXor, dst, lhs, get!(rhs), site),
                    ref i @ I::ShiftLeft { dst, lhs, rhs, site } => binary!(i, ShiftLeft, dst, lhs, get!(rhs), site),
                    ref i @ I::ShiftRight { dst, lhs, rhs, site } => binary!(i, ShiftRight, dst, lhs, get!(rhs), site),
                    ref i @ I::ShiftRightUnsigned { dst, lhs, rhs, site } => {
                        binary!(i, ShiftRightUnsigned, dst, lhs, get!(rhs), site)
                    }
                    ref i @ I::AddInt { dst, lhs, rhs, site } => binary!(i, Add, dst, lhs, Value::int(rhs.0), site),
                    ref i @ I::SubtractInt { dst, lhs, rhs, site } => {
                        binary!(i, Subtract, dst, lhs, Value::int(rhs.0), site)
                    }
                    ref i @ I::MultiplyInt { dst, lhs, rhs, site } => {
                        binary!(i, Multiply, dst, lhs, Value::int(rhs.0), site)
                    }
                    ref i @ I::BitAndInt { dst, lhs, rhs, site } => {
                        binary!(i, BitAnd, dst, lhs, Value::int(rhs.0), site)
                    }
                    ref i @ I::BitOrInt { dst, lhs, rhs, site } => binary!(i, BitOr, dst, lhs, Value::int(rhs.0), site),
                    ref i @ I::ShiftLeftInt { dst, lhs, rhs, site } => {
                        binary!(i, ShiftLeft, dst, lhs, Value::int(rhs.0), site)
                    }
                    ref i @ I::ShiftRightInt { dst, lhs, rhs, site } => {
                        binary!(i, ShiftRight, dst, lhs, Value::int(rhs.0), site)
                    }
                    ref i @ I::ShiftRightUnsignedInt { dst, lhs, rhs, site } => {
                        binary!(i, ShiftRightUnsigned, dst, lhs, Value::int(rhs.0), site)
                    }
                    ref i @ I::Increment { dst, src, site } => unary!(i, Increment, dst, src, site),
                    ref i @ I::Decrement { dst, src, site } => unary!(i, Decrement, dst, src, site),
                    ref i @ I::Negate { dst, src, site } => unary!(i, Negate, dst, src, site),
                    ref i @ I::BitNot { dst, src, site } => unary!(i, BitNot, dst, src, site),
                    ref i @ I::ToNumber { dst, src, site } => unary!(i, ToNumber, dst, src, site),
                    ref i @ I::ToNumeric { dst, src, site } => unary!(i, ToNumeric, dst, src, site),
                    ref i @ I::ToString { dst, src, site } => unary!(i, ToString, dst, src, site),
                    ref i @ I::ToKey { dst, src } => {
                        next!(i, dst => attempt!(get!(src).to_primitive(vm, Hint::String)))
                    }
                    ref i @ I::Not { dst, src } => next!(i, dst => !get!(src).to_boolean()),
                    ref i @ I::Is { dst, test, when, src } => next!(i, dst => get!(src).passes(test) == when),
                    ref i @ I::Compare { dst, comparison, lhs, rhs, site } => {
                        next!(i, dst => attempt!(operations::compare(vm, comparison, get!(lhs), get!(rhs), feedback.flags(site))))
                    }

                    I::Jump { target } => {
                        pc = pc.byte_offset(target.0 as isize);
                        continue 'dispatch;
                    }
                    ref i @ I::Tick { is_entry, .. } => {
                        (*frame.header()).instruction = pc;
                        if vm.recorder().is_some_and(|recorder| recorder.flag().load(Ordering::Relaxed) != 0) {
                            vm.sample(Tier::Interpreter, is_entry);
                        }
                        next!(i)
                    }
                    I::Loop { target } => {
                        vm.pass_safe_point();
                        attempt!(vm.poll_interrupt());
                        pc = pc.byte_offset(target.0 as isize);
                        feedback.budget.set(feedback.budget.get() - Feedback::LOOP_COST);
                        let is_compiled = feedback.record.get().tier() > Tier::Interpreter;
                        if !is_compiled && (feedback.budget.get() >= 0 || !vm.leave_interpreter(feedback)) {
                            continue 'dispatch;
                        }
                        match finish_compiled(vm, frame, pc) {
                            ControlFlow::Continue(position) => (frame, pc) = position,
                            ControlFlow::Break(result) => return result,
                        }
                        feedback = frame.feedback();
                        continue 'dispatch;
                    }
                    ref i @ I::JumpIfTrue { condition, target } => jump_if!(i, is_true(get!(condition)), target),
                    ref i @ I::JumpIfFalse { condition, target } => jump_if!(i, !is_true(get!(condition)), target),
                    ref i @ I::JumpIfIs { test, when, src, target } => {
                        jump_if!(i, get!(src).passes(test) == when, target)
                    }
                    ref i @ I::JumpIfCompare { comparison, lhs, rhs, target, site } => {
                        jump_if!(
                            i,
                            attempt!(operations::compare(vm, comparison, get!(lhs), get!(rhs), feedback.flags(site))),
                            target
                        )
                    }
                    ref i @ I::JumpIfCompareInt { comparison, lhs, rhs, target, site } => {
                        jump_if!(
                            i,
                            attempt!(operations::compare(
                                vm,
                                comparison,
                                get!(lhs),
                                Value::int(rhs.0),
                                feedback.flags(site)
                            )),
                            target
                        )
                    }
                    ref i @ I::Switch { value, table } => {
                        let table = &feedback.code().jump_tables[table.0 as usize];
                        let index = get!(value)
                            .to_switch_case()
                            .and_then(|case| usize::try_from(i64::from(case) - i64::from(table.first_value)).ok());
                        let Some(&target) = index.and_then(|index| table.targets.get(index)) else { next!(i) };
                        pc = feedback.instructions.byte_add(target as usize);
                        continue 'dispatch;
                    }
                    I::Return { value } => Ok(get!(value)),
                    I::Throw { value } => {
                        (*frame.header()).instruction = pc;
                        Err(vm.throw(get!(value)))
                    }
                    ref i @ I::Suspend { .. } => {
                        Ok(vm.suspend_frame(frame, i, (pc.addr() - feedback.instructions.addr()) as u32))
                    }

                    ref i @ I::GetNamed { dst, object, site } => {
                        match feedback.named(site).load_quickly(get!(object)) {
                            Some(value) => next!(i, dst => value),
                            None => {
                                next!(i, dst => attempt!(feedback.named(site).load(vm, get!(object), get!(object))))
                            }
                        }
                    }
                    ref i @ I::SetNamed { object, value, site } => {
                        if !feedback.named(site).store_quickly(vm, get!(object), get!(value), Access::Store) {
                            attempt!(feedback.named(site).store(vm, get!(object), get!(value)));
                        }
                        next!(i)
                    }
                    ref i @ I::GetKeyed { dst, object, key, site } => {
                        match feedback.keyed(site).load_quickly(get!(object), get!(key)) {
                            Some(value) => next!(i, dst => value),
                            None => next!(i, dst => attempt!(feedback.keyed(site).load(vm, get!(object), get!(key)))),
                        }
                    }
                    ref i @ I::SetKeyed { object, key, value, site } => {
                        (*frame.header()).instruction = pc;
                        if !feedback.keyed(site).store_quickly(vm, get!(object), get!(key), get!(value)) {
                            attempt!(feedback.keyed(site).store(vm, get!(object), get!(key), get!(value)));
                        }
                        next!(i)
                    }
                    ref i @ I::NewObject { dst, keys, values, site } => {
                        (*frame.header()).instruction = pc;
                        next!(i, dst => operations::new_object(vm, feedback, keys, feedback.literal_shape(site), frame.values(values)))
                    }
                    ref i @ I::NewArray { dst, values, .. } => {
                        next!(i, dst => Array::from_slice(vm, frame.values(values)))
                    }
                    ref i @ I::NewClosure { dst, scope, function } => {
                        next!(i, dst => Closure::new(vm, cell(feedback.constant(function)), get!(scope)))
                    }

                    ref i @ I::Call { dst, callee, arguments, site } => {
                        let callee = attempt!(operations::check_callee(vm, get!(callee), false, feedback.call(site)));
                        let count = lay_out(vm.stack.top, frame, callee, Value::UNDEFINED, arguments);
                        call!(i, dst, callee, count, dispatch_checked_call, |vm: &mut Vm, _| vm.poll_interrupt())
                    }
                    ref i @ I::CallMethod { dst, callee, this, arguments, site } => {
                        let callee = attempt!(operations::check_callee(vm, get!(callee), false, feedback.call(site)));
                        let count = lay_out(vm.stack.top, frame, callee, get!(this), arguments);
                        call!(i, dst, callee, count, dispatch_checked_call, |vm: &mut Vm, _| vm.poll_interrupt())
                    }
                    ref i @ I::Construct { dst, callee, new_target, arguments, site } => {
                        let callee = attempt!(operations::check_callee(vm, get!(callee), true, feedback.call(site)));
                        let count = lay_out(vm.stack.top, frame, callee, get!(new_target), arguments);
                        call!(i, dst, callee, count, dispatch_construct, |vm: &mut Vm, closure| vm.begin_construction(
                            closure,
                            cell(get!(new_target)),
                            count
                        ))
                    }
                    ref i @ I::StepIterator { dst, iterator, next, site } => {
                        let mut iteration = Iteration::from_parts(get!(iterator), get!(next));
                        let Some(value) = iteration.step_quickly() else {
                            attempt!(vm.execute(frame, feedback, i));
                            next!(i)
                        };
                        feedback.flags(site).update(|known| known | seen::ARRAY);
                        frame.write(next.0, iteration.parts().1);
                        next!(i, dst => value)
                    }

                    ref i @ (I::CoerceThis { .. }
                    | I::CreateArguments { .. }
                    | I::CreateRest { .. }
                    | I::GetArgumentCount { .. }
                    | I::GetArgument { .. }
                    | I::ApplyArguments { .. }
                    | I::CloneScope { .. }
                    | I::CheckInitialized { .. }
                    | I::InitGlobal { .. }
                    | I::TypeOf { .. }
                    | I::InstanceOf { .. }
                    | I::In { .. }
                    | I::DefineNamed { .. }
                    | I::DefineKeyed { .. }
                    | I::GetSuper { .. }
                    | I::GetPrototype { .. }
                    | I::GetPrivate { .. }
                    | I::SetPrivate { .. }
                    | I::DefinePrivate { .. }
                    | I::NewConstantArray { .. }
                    | I::AppendElements { .. }
                    | I::NewRegExp { .. }
                    | I::CallSpread { .. }
                    | I::ConstructSpread { .. }
                    | I::CallRuntime { .. }
                    | I::OpenIterator { .. }
                    | I::CloseIterator { .. }
                    | I::EnumerateKeys { .. }
                    | I::NextKey { .. }) => {
                        attempt!(vm.execute(frame, feedback, i));
                        next!(i)
                    }
                }
            };
            let next = match outcome {
                Ok(value) => leave(vm, frame, Ok(value)),
                Err(throw) => unwind(vm, frame, throw),
            };
            match next {
                ControlFlow::Continue(position) => (frame, pc) = position,
                ControlFlow::Break(result) => return result,
            }
            feedback = frame.feedback();
        }
    }
}

impl Vm {
    /// Kept out of the loop, whose registers it would crowd.
    #[inline(never)]
    unsafe fn dispatch_checked_call(&mut self, count: usize) -> JsResult<Value> {
        // SAFETY: the loop has laid out the call.
        unsafe { self.dispatch_call(count) }
    }
}

impl Value {
    /// The int32 that this is strictly equal to, if any.
    #[inline]
    pub fn to_switch_case(self) -> Option<i32> {
        self.as_int().or_else(|| Value::number(self.as_number()? + 0.0).as_int())
    }
}

#[inline(always)]
fn is_true(value: Value) -> bool {
    value == Value::TRUE || (value != Value::FALSE && value.to_boolean())
}

/// The cell that the generator guarantees an operand to be.
#[inline(always)]
pub(super) unsafe fn cell<T>(value: Value) -> Gc<T> {
    // SAFETY: upheld by the caller.
    unsafe { Gc::from_address(value.bits() as usize) }
}

#[inline(always)]
unsafe fn scope_at(mut scope: Value, Count(depth): Count) -> Gc<Scope> {
    // SAFETY: the generator has counted the scopes.
    unsafe {
        (0..depth).for_each(|_| scope = cell::<Scope>(scope).parent.get());
        cell(scope)
    }
}

/// Returns the number of arguments.
#[inline(always)]
unsafe fn lay_out(top: Frame, frame: Frame, callee: Object, this: Value, arguments: Arguments) -> usize {
    let (count, leading) = (usize::from(arguments.count), arguments.leading);
    // SAFETY: the stack has slack for one call. Unused leading entries name `this`, so copying all three is harmless.
    unsafe {
        top.lay_out(callee, this, leading.into_iter().map(|register| frame.read(register)));
        (3..count).for_each(|index| {
            top.slot(1 + index).write_volatile(frame.slot(arguments.rest.index() + index - 3).read())
        });
    }
    count
}

/// Ends a frame, and hands its outcome to the caller.
#[inline(always)]
unsafe fn leave(vm: &mut Vm, frame: Frame, outcome: JsResult<Value>) -> ControlFlow<JsResult<Value>, Position> {
    // SAFETY: the frame is the current one, and its caller waits in a call.
    unsafe {
        let Some(caller) = frame.caller() else { return ControlFlow::Break(outcome) };
        vm.return_to(caller, caller.feedback());
        let value = match outcome {
            Ok(value) => value,
            Err(throw) => return unwind(vm, caller, throw),
        };
        let pc = (*caller.header()).instruction;
        match *pc {
            ref call @ Instruction::CallMethod { dst, .. } => deliver(caller, pc, call, dst, value),
            ref call @ Instruction::Call { dst, .. } => deliver(caller, pc, call, dst, value),
            ref call @ (Instruction::Construct { dst, .. } | Instruction::ConstructSpread { dst, .. }) => {
                deliver(caller, pc, call, dst, if value.is_object() { value } else { frame.read(Register::THIS) })
            }
            _ => continue_after(vm, caller, Ok(Some(value))),
        }
    }
}

#[inline(always)]
unsafe fn deliver(
    frame: Frame,
    pc: *const Instruction,
    call: &Instruction,
    dst: Write,
    value: Value,
) -> ControlFlow<JsResult<Value>, Position> {
    // SAFETY: the instruction is this frame's, and is not its last.
    unsafe {
        frame.write(dst.0, value);
        ControlFlow::Continue((frame, pc.byte_add(call.size())))
    }
}

/// Where to go on, given what has become of the frame's running instruction: nothing yet, a result, or a throw.
#[inline(never)]
pub(super) unsafe fn continue_after(
    vm: &mut Vm,
    frame: Frame,
    outcome: JsResult<Option<Value>>,
) -> ControlFlow<JsResult<Value>, Position> {
    // SAFETY: the frame is the current one.
    unsafe {
        let pc = (*frame.header()).instruction;
        match outcome {
            Err(throw) => unwind(vm, frame, throw),
            Ok(None) => ControlFlow::Continue((frame, pc)),
            Ok(Some(value)) => {
                let mut target = None;
                (*pc).roles(|role| match role {
                    carnot_bytecode::Role::Writes(register) => _ = target.get_or_insert(register),
                    carnot_bytecode::Role::JumpsBy(_) | carnot_bytecode::Role::Reads(_) => {}
                });
                target.into_iter().for_each(|register| frame.write(register, value));
                ControlFlow::Continue((frame, pc.byte_add((*pc).size())))
            }
        }
    }
}

/// Finds the handler of the pending exception, in this frame or its callers.
#[cold]
unsafe fn unwind(vm: &mut Vm, frame: Frame, throw: Throw) -> ControlFlow<JsResult<Value>, Position> {
    let Some(exception) = vm.exception.present() else { return ControlFlow::Break(Err(throw)) };
    // SAFETY: the frame is the current one.
    unsafe {
        for frame in frame.with_callers() {
            let (feedback, offset) = (frame.feedback(), frame.describe().offset);
            if let Some(handler) = feedback.code().handlers.iter().find(|handler| handler.covers.contains(&offset)) {
                vm.return_to(frame, feedback);
                feedback.has_caught.set(true);
                frame.write(handler.exception, exception);
                return ControlFlow::Continue((frame, feedback.instructions.byte_add(handler.target as usize)));
            }
        }
    }
    ControlFlow::Break(Err(throw))
}

/// Runs the rest of a frame in compiled code, from the header of a loop.
#[cold]
unsafe fn finish_compiled(
    vm: &mut Vm,
    frame: Frame,
    header: *const Instruction,
) -> ControlFlow<JsResult<Value>, Position> {
    // SAFETY: the frame is the current one, and its function has baseline code.
    unsafe {
        let offset = (header.addr() - frame.feedback().instructions.addr()) as u32;
        // The compiled code shows this frame in stack traces from here on.
        vm.exit.frame = frame.caller().map_or(0, |caller| caller.slot(0).expose_provenance());
        let compiler = vm.options.compiler.unwrap_unchecked();
        let outcome = vm.activate(|vm| compiler.resume(vm, frame, offset));
        leave(vm, frame, outcome)
    }
}
