//! Runs each instruction on the processor, over many choices of registers, and compares the whole
//! machine state with what Rust computes.
#![cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), unix))]

mod control;
mod doubles;
mod integers;

use carnot_asm::{Address, Assembler, FloatRegister, Register, Width};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Machine {
    registers: [u64; Register::COUNT],
    doubles: [u64; FloatRegister::COUNT],
}

fn registers() -> Vec<Register> {
    [&Register::TEMPORARY[..], &Register::ARGUMENTS, &Register::PRESERVED].concat()
}

/// Runs what `emit` assembles from the state `machine`. Also tells whether it took its label.
fn run(mut machine: Machine, emit: impl FnOnce(&mut Assembler, carnot_asm::Label)) -> (Machine, bool) {
    let slot = |index: usize| Address::new(Register::FRAME, 8 * index as i32);
    let mut asm = Assembler::new();
    let (taken, done) = (asm.label(), asm.near_label());
    asm.enter_frame();
    Register::PRESERVED.iter().for_each(|&register| asm.push_pair(register, Register::FRAME));
    asm.mov(Width::W64, Register::FRAME, Register::ARGUMENTS[0]);
    registers().iter().for_each(|&register| asm.load(Width::W64, register, slot(register.index())));
    FloatRegister::ALLOCATABLE.iter().for_each(|&it| asm.load_double(it, slot(Register::COUNT + it.index())));
    emit(&mut asm, taken);
    asm.jump(done);
    asm.bind(taken);
    asm.store_immediate(slot(Register::STACK.index()), 1);
    asm.bind(done);
    registers().iter().for_each(|&register| asm.store(Width::W64, slot(register.index()), register));
    FloatRegister::ALLOCATABLE.iter().for_each(|&it| asm.store_double(slot(Register::COUNT + it.index()), it));
    Register::PRESERVED.iter().rev().for_each(|&register| asm.pop_pair(register, Register::FRAME));
    asm.leave_frame();
    asm.ret();
    let code = asm.finish().unwrap();
    // SAFETY: the code keeps the C convention, and each test touches only memory that it owns.
    unsafe { std::mem::transmute::<*const u8, extern "C" fn(&mut Machine)>(code.start())(&mut machine) };
    let was_taken = std::mem::take(&mut machine.registers[Register::STACK.index()]) == 1;
    (machine, was_taken)
}

struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.next() as usize % choices.len()]
    }

    fn integer(&mut self) -> u64 {
        let any = self.next();
        // What an AArch64 instruction can hold, and what it just cannot.
        let shifted = (any % 4100) << self.pick(&[0, 12, 16, 32, 48]);
        let period = self.pick(&[2, 4, 8, 16, 32, 64]);
        let run = u64::MAX >> (63 - any % period);
        let repeated =
            (0..64 / period).fold(0, |bits, index| bits | run << (index * period)).rotate_left(self.next() as u32);
        self.pick(&[
            0,
            1,
            127,
            128,
            255,
            1 << 31,
            (1 << 31) - 1,
            1 << 63,
            u64::MAX,
            any,
            any >> 32,
            any % 70,
            shifted,
            repeated,
            !shifted,
        ])
    }

    fn machine(&mut self) -> Machine {
        let doubles = [0.0, -0.0, 1.0, -2.5, 0.1, 3.5, 2147483648.0, -2147483648.0, 1e30, f64::INFINITY, f64::NAN];
        let mut machine = Machine::default();
        registers().iter().for_each(|register| machine.registers[register.index()] = self.integer());
        FloatRegister::ALLOCATABLE.iter().for_each(|it| machine.doubles[it.index()] = self.pick(&doubles).to_bits());
        machine
    }
}
