use carnot_asm::{Assembler, Code, Condition, Register, Section, Width, is_code_address};

const ARGUMENT: Register = Register::ARGUMENTS[0];

fn call(code: &Code, argument: u64) -> u64 {
    // SAFETY: every function in this file takes and returns one integer, by the C convention.
    unsafe { std::mem::transmute::<*const u8, extern "C" fn(u64) -> u64>(code.start())(argument) }
}

#[test]
fn jump_table_reaches_both_sections() {
    let mut asm = Assembler::new();
    let targets = [(); 4].map(|()| asm.label());
    asm.jump_table(ARGUMENT, &targets);
    for (index, target) in targets.into_iter().enumerate() {
        asm.switch_section([Section::Cold, Section::Hot][index % 2]);
        asm.align(16);
        asm.bind(target);
        asm.load_label_address(Register::RETURN, target);
        asm.ret();
    }
    let code = asm.finish().unwrap();
    for (index, target) in targets.into_iter().enumerate() {
        let address = call(&code, index as u64) as usize;
        assert_eq!((address, address % 16), (code.address() + asm.label_offset(target), 0));
    }
    assert!(asm.label_offset(targets[0]) > asm.label_offset(targets[3]));
}

#[test]
fn loops_of_every_length_run_through_padding() {
    let mut asm = Assembler::new();
    for additions in 1..50 {
        asm.reset();
        asm.mov(Width::W64, Register::RETURN, 0);
        let head = asm.here();
        (0..additions).for_each(|_| asm.add(Width::W32, Register::RETURN, Register::RETURN, 1));
        asm.align(if additions < 30 { 32 } else { 1 });
        asm.sub(Width::W64, ARGUMENT, ARGUMENT, 1);
        asm.branch(Width::W64, Condition::NotEqual, ARGUMENT, 0, head);
        asm.ret();
        assert_eq!(call(&asm.finish().unwrap(), 3), 3 * additions);
    }
}

#[test]
fn calls_reach_rust_and_other_code() {
    extern "C" fn double(value: u64) -> u64 {
        value * 2
    }
    let mut asm = Assembler::new();
    asm.jump_absolute(double as *const () as usize);
    let stub = asm.finish().unwrap();
    asm.reset();
    let local = asm.label();
    asm.enter_frame();
    asm.call(local);
    let return_position = asm.position();
    asm.mov(Width::W64, ARGUMENT, Register::RETURN);
    asm.call_absolute(stub.address());
    asm.leave_frame();
    asm.ret();
    asm.bind(local);
    asm.load_return_address(Register::RETURN);
    asm.ret();
    let code = asm.finish().unwrap();
    assert_eq!(call(&code, 0) as usize, 2 * (code.address() + asm.offset_of(return_position)));
    assert!(is_code_address(code.address()) && !is_code_address(double as *const () as usize));
}
