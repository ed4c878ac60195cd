//! The instructions that are too rare or too large for the dispatch loop. Baseline code, whose frames
//! are the same, also hands them here.

use carnot_bytecode::{Arguments, Instruction, Read, Update, Write};

use super::Frame;
use super::run::cell;
use crate::cache::{Access, Feedback};
use crate::operations::{self, LazyArguments};
use crate::*;

impl Vm {
    /// Runs one such instruction.
    ///
    /// # Safety
    /// The frame must be the topmost, and belong to the function that has this feedback and instruction.
    ///
    /// # Panics
    /// For an instruction that the dispatch loop runs itself.
    #[inline(never)]
    pub unsafe fn execute(&mut self, frame: Frame, feedback: Gc<Feedback>, instruction: &Instruction) -> JsResult<()> {
        use Instruction as I;
        let vm = self;
        // SAFETY: see the header of the interpreter's module.
        unsafe {
            let get = |Read(register)| frame.read(register);
            let set = |Write(register), value: Value| frame.write(register, value);
            let lazy = |Update(register)| LazyArguments {
                callee: frame.function(),
                actual: frame.actual_arguments(),
                object: &mut *frame.slot(register.index()),
            };
            match *instruction {
                I::CoerceThis { this } => frame.write(this.0, operations::coerce_this(vm, frame.read(this.0))),
                I::CreateArguments { dst, restricted } => {
                    set(
                        dst,
                        vm.create_arguments((!restricted).then_some(frame.function().into()), frame.actual_arguments())
                            .into(),
                    );
                }
                I::CreateRest { dst, skip } => set(
                    dst,
                    Array::from_slice(vm, frame.actual_arguments().get(usize::from(skip.0)..).unwrap_or_default())
                        .into(),
                ),
                I::GetArgumentCount { dst, arguments } => match get(arguments).present() {
                    Some(object) => set(dst, object.get(vm, Name::Length)?),
                    None => set(dst, frame.actual_arguments().len().into()),
                },
                I::GetArgument { dst, arguments, index, site } => {
                    set(dst, lazy(arguments).get(vm, get(index), feedback.flags(site))?)
                }
                I::ApplyArguments { dst, apply, callee, this, arguments, site } => {
                    set(dst, lazy(arguments).apply(vm, get(apply), get(callee), get(this), feedback.call(site))?);
                }
                I::CloneScope { scope } => {
                    frame.write(scope.0, cell::<Scope>(frame.read(scope.0)).duplicate(vm).into())
                }
                I::CheckInitialized { name, .. } => return Err(operations::uninitialized(vm, feedback.constant(name))),
                I::InitGlobal { site, value } => {
                    feedback.global(site).initialize_binding(vm, feedback.record.get().unit(), get(value))
                }
                I::TypeOf { dst, src } => set(dst, vm.name(get(src).type_of()).into()),
                I::InstanceOf { dst, value, constructor, site } => {
                    set(
                        dst,
                        operations::observed_instance_of(vm, get(value), get(constructor), feedback.call(site))?.into(),
                    );
                }
                I::In { dst, key, object, site } => {
                    set(dst, feedback.keyed(site).has(vm, get(object), get(key))?.into())
                }

                I::DefineNamed { object, value, site } => feedback.named(site).define(vm, get(object), get(value))?,
                I::DefineKeyed { object, key, value, site } => {
                    feedback.keyed(site).define(vm, get(object), get(key), get(value))?
                }
                I::GetSuper { dst, base, receiver, site } => {
                    set(dst, feedback.named(site).load(vm, get(base), get(receiver))?)
                }
                I::GetPrototype { dst, object } => {
                    set(dst, cell::<ObjectBase>(get(object)).prototype(vm).map_or(Value::NULL, Value::from))
                }
                I::GetPrivate { dst, object, key, site } => {
                    set(dst, feedback.keyed(site).load_private(vm, get(object), get(key))?)
                }
                I::SetPrivate { object, key, value, site } => {
                    feedback.keyed(site).store_private(vm, get(object), get(key), get(value), Access::Store)?
                }
                I::DefinePrivate { object, key, value, site } => {
                    feedback.keyed(site).store_private(vm, get(object), get(key), get(value), Access::Define)?
                }

                I::NewConstantArray { dst, constant } => {
                    set(dst, operations::copy_array(vm, cell(feedback.constant(constant)))?.into())
                }
                I::AppendElements { array, values } => {
                    operations::append_elements(vm, cell(get(array)), frame.values(values))?
                }
                I::NewRegExp { dst, constant } => set(dst, operations::new_regexp(vm, feedback, constant)?.into()),

                I::CallSpread { dst, callee, this, array, site }
                | I::ConstructSpread { dst, callee, new_target: this, array, site } => {
                    let constructs = matches!(instruction, I::ConstructSpread { .. });
                    let callee = operations::check_callee(vm, get(callee), constructs, feedback.call(site))?;
                    set(dst, operations::call_spread(vm, callee, get(this), cell(get(array)), constructs)?);
                }
                I::CallRuntime { dst, operation, arguments } => {
                    set(
                        dst,
                        vm.with_arguments(frame, arguments, |vm, values| {
                            operations::call_runtime(vm, operation, frame.function(), values)
                        })?,
                    );
                }

                I::OpenIterator { iterator, next, iterable, site } => {
                    let iteration = Iteration::open(vm, get(iterable))?;
                    feedback.flags(site).update(|seen| seen | iteration.kind());
                    set(iterator, iteration.parts().0);
                    set(next, iteration.parts().1);
                }
                I::StepIterator { dst, iterator, next, site } => {
                    let (mut iteration, mut seen) = (Iteration::from_parts(get(iterator), frame.read(next.0)), 0);
                    let value = iteration.step_slowly(vm, &mut seen);
                    feedback.flags(site).update(|known| known | seen);
                    frame.write(next.0, iteration.parts().1);
                    set(dst, value?.unwrap_or(Value::EMPTY));
                }
                I::CloseIterator { iterator, next } => Iteration::from_parts(get(iterator), get(next)).close(vm)?,
                I::EnumerateKeys { keys, cursor, object } => {
                    set(keys, operations::enumerate_keys(vm, get(object))?.into());
                    set(cursor, Value::int(0));
                }
                I::NextKey { dst, object, keys, cursor } => {
                    let mut index = frame.read(cursor.0).bits() as u32 as usize;
                    let key = operations::next_key(vm, get(object), cell(get(keys)), &mut index)?;
                    frame.write(cursor.0, index.into());
                    set(dst, key);
                }
                _ => unreachable!("{} is no rare instruction", instruction.name()),
            }
        }
        Ok(())
    }

    /// Runs a `Suspend` instruction, and gives the value to return.
    ///
    /// # Safety
    /// The instruction must be the one at `offset` in the function of the frame.
    #[inline]
    pub unsafe fn suspend_frame(&mut self, frame: Frame, instruction: &Instruction, offset: u32) -> Value {
        let Instruction::Suspend { coroutine, reason, value, saved, .. } = *instruction else {
            unreachable!("the instruction suspends")
        };
        // SAFETY: see the header of the interpreter's module.
        unsafe {
            let registers = std::slice::from_raw_parts(frame.slot(0), saved.0.into());
            cell::<Coroutine>(frame.read(coroutine.0)).suspend(self, reason, offset, registers);
            frame.read(value.0)
        }
    }

    /// Gathers scattered arguments at the top of the stack.
    unsafe fn with_arguments<R>(
        &mut self,
        frame: Frame,
        arguments: Arguments,
        action: impl FnOnce(&mut Vm, &[Value]) -> R,
    ) -> R {
        let (top, count) = (self.stack.top, usize::from(arguments.count));
        // SAFETY: the stack has slack for one call, and raising the top protects the values.
        unsafe {
            top.lay_out(
                frame.function().object(),
                Value::UNDEFINED,
                arguments.iter().map(|register| frame.read(register)),
            );
            self.above_arguments(count, |vm| action(vm, std::slice::from_raw_parts(top.slot(1), count)))
        }
    }
}
