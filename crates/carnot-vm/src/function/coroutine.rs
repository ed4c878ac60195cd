//! Coroutines: the suspended frames of generators, async functions and modules.

use std::mem::offset_of;

use carnot_bytecode::{FunctionKind, Instruction, Resumption, Suspension};

use crate::object::object_type;
use crate::*;

/// For a generator of either kind this is the generator object. Scripts never see the others.
#[repr(C)]
pub struct Coroutine {
    /// The header's detail byte is the state.
    base: ObjectBase,
    pub function: Field<Gc<Closure>>,
    registers: Field<Option<Gc<Values>>>,
    /// Of the `Suspend` instruction.
    offset: Field<u32>,
    /// An async function's promise. For the other kinds, the library's to use.
    pub driver: Field<Value>,
}

object_type!(Coroutine, Kind::Coroutine);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoroutineState {
    Running,
    Suspended(Suspension),
    Finished,
}

impl CoroutineState {
    const ALL: [Self; 6] = [
        Self::Running,
        Self::Finished,
        Self::Suspended(Suspension::Start),
        Self::Suspended(Suspension::Yield),
        Self::Suspended(Suspension::YieldResult),
        Self::Suspended(Suspension::Await),
    ];

    #[inline(always)]
    pub const fn encode(self) -> u8 {
        match self {
            Self::Running => 0,
            Self::Finished => 1,
            Self::Suspended(reason) => 2 + reason as u8,
        }
    }
}

impl Coroutine {
    pub const REGISTERS_OFFSET: usize = offset_of!(Coroutine, registers);
    pub const OFFSET_OFFSET: usize = offset_of!(Coroutine, offset);

    pub(crate) fn new(vm: &mut Vm, function: Gc<Closure>) -> JsResult<Gc<Coroutine>> {
        let (prototype, driver) = match function.record().info().kind {
            FunctionKind::Generator => {
                (Some(function.object().prototype_for_instance(vm, Intrinsic::GeneratorPrototype)?), None)
            }
            FunctionKind::AsyncGenerator => {
                (Some(function.object().prototype_for_instance(vm, Intrinsic::AsyncGeneratorPrototype)?), None)
            }
            FunctionKind::Async => (None, Some((vm.library.create_promise)(vm))),
            _ => (None, None),
        };
        Ok(vm.allocate_object(Kind::Coroutine, prototype, 0, |base| Coroutine {
            base,
            function: Field::new(function),
            registers: Field::default(),
            offset: Field::new(0),
            driver: Field::new(driver.map_or(Value::UNDEFINED, Value::from)),
        }))
    }

    #[inline]
    pub fn function_kind(&self) -> FunctionKind {
        self.function.get().record().info().kind
    }
}

impl Gc<Coroutine> {
    #[inline]
    pub fn state(self) -> CoroutineState {
        CoroutineState::ALL[usize::from(self.header().detail.get())]
    }

    /// Ends a coroutine that is not running, without resuming it.
    pub fn finish(self) {
        self.header().detail.set(CoroutineState::Finished.encode());
        self.registers.take();
    }

    /// # Safety
    /// `offset` must be that of the `Suspend` instruction of this coroutine's function that saves `registers`.
    #[inline]
    pub unsafe fn suspend(self, vm: &mut Vm, reason: Suspension, offset: u32, registers: &[Value]) {
        let storage =
            self.registers.get().filter(|storage| storage.slots().len() >= registers.len()).unwrap_or_else(|| {
                let storage = Values::with_room_for(vm, registers.len() + 2);
                self.registers.set(vm, Some(storage));
                storage
            });
        storage.slots().iter().zip(registers).for_each(|(slot, &value)| slot.set_unbarriered(Some(value)));
        vm.remember(storage);
        self.offset.set_unbarriered(offset);
        self.header().detail.set(CoroutineState::Suspended(reason).encode());
    }

    /// Runs until the next suspension or the end, and gives the value of either; `state` tells which it was.
    ///
    /// # Panics
    /// Unless the coroutine is suspended.
    pub fn resume(self, vm: &mut Vm, value: Value, resumption: Resumption) -> JsResult<Value> {
        assert!(matches!(self.state(), CoroutineState::Suspended(_)));
        let function = self.function.get();
        let (feedback, storage) =
            function.record().feedback.get().zip(self.registers.get()).expect("the coroutine has run");
        vm.poll_interrupt()?;
        vm.check_argument_count(feedback.frame_words())?;
        self.header().detail.set(CoroutineState::Running.encode());
        // SAFETY: `suspend` recorded the offset of a `Suspend`, and the frame that is built here fits the stack.
        let result = unsafe {
            let instruction = feedback.code().instructions.at(self.offset.get());
            let Instruction::Suspend { saved, sent, mode, .. } = *instruction else {
                unreachable!("coroutines stop only there")
            };
            let (frame, saved) = (vm.stack.top, usize::from(saved.0));
            frame.slot(0).copy_from_nonoverlapping(storage.tail(), saved);
            frame.clear(saved..feedback.register_count.into());
            frame.write(sent.0, value);
            frame.write(mode.0, Value::int(resumption as i32));
            vm.resume_frame(function, feedback, self.offset.get() + instruction.size() as u32)
        };
        if self.state() == CoroutineState::Running {
            self.finish();
        }
        result
    }
}
