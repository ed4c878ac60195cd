use carnot_asm::{Address, Assembler, Code, Condition, Register, Section, Test, Width, is_code_address};

const ARGUMENT: Register = Register::ARGUMENTS[0];
const COUNTER: Register = Register::TEMPORARY[1];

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
        asm.mov(Width::W64, COUNTER, ARGUMENT);
        asm.mov(Width::W64, Register::RETURN, 0);
        let head = asm.here();
        (0..additions).for_each(|_| asm.add(Width::W32, Register::RETURN, Register::RETURN, 1));
        asm.align(if additions < 30 { 32 } else { 1 });
        asm.sub(Width::W64, COUNTER, COUNTER, 1);
        asm.branch(Width::W64, Condition::NotEqual, COUNTER, 0, head);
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
    asm.load_return_address(Register::RETURN, 0);
    asm.ret();
    let code = asm.finish().unwrap();
    assert_eq!(call(&code, 0) as usize, 2 * (code.address() + asm.offset_of(return_position)));
    assert!(is_code_address(code.address()) && !is_code_address(double as *const () as usize));
}

#[test]
fn branches_and_addresses_reach_across_any_distance() {
    let mut asm = Assembler::new();
    for padding in [0, 16_360, 16_384, 32_760, 32_768, 524_288, 1_048_560, 1_048_576, 3_000_000] {
        asm.reset();
        let targets = [(); 4].map(|()| asm.label());
        let (constant, back) = (asm.data(&77u64.to_le_bytes()), asm.label());
        asm.branch(Width::W64, Condition::Equal, ARGUMENT, 0, targets[0]);
        asm.branch(Width::W64, Condition::Equal, ARGUMENT, 1, targets[1]);
        asm.branch_test(Width::W64, Test::NonZero, ARGUMENT, 1, targets[2]);
        asm.branch(Width::W64, Condition::Equal, ARGUMENT, 4, targets[3]);
        asm.load_label_address(COUNTER, constant);
        asm.load(Width::W64, Register::RETURN, Address::new(COUNTER, 0));
        asm.bind(back);
        asm.ret();
        asm.switch_section(Section::Cold);
        (0..padding / 4).for_each(|_| asm.trap());
        for target in targets {
            asm.bind(target);
            asm.load_label_address(Register::RETURN, target);
            asm.branch(Width::W64, Condition::GreaterOrEqual, Register::RETURN, 0, back);
        }
        let code = asm.finish().unwrap();
        let addresses = targets.map(|target| (code.address() + asm.label_offset(target)) as u64);
        assert_eq!([0, 1, 3, 4].map(|argument| call(&code, argument)), addresses);
        assert_eq!((call(&code, 2), asm.label_offset(constant) % 8), (77, 0));
    }
}

#[test]
fn a_c_function_can_redirect_the_return_of_its_caller() {
    extern "C" fn redirect(callers_stack: *mut usize, target: usize) {
        // SAFETY: the code below passes its stack pointer, under which lies the return address of its call.
        unsafe { callers_stack.sub(1).write(target) };
    }
    let mut asm = Assembler::new();
    let (thunk, redirected) = (asm.label(), asm.label());
    asm.enter_frame();
    asm.mov(Width::W64, ARGUMENT, Register::STACK);
    asm.load_label_address(Register::ARGUMENTS[1], redirected);
    asm.call(thunk);
    asm.trap();
    asm.bind(redirected);
    asm.mov(Width::W64, Register::RETURN, 5);
    asm.leave_frame();
    asm.ret();
    asm.bind(thunk);
    asm.tail_call_c(redirect as *const () as usize);
    assert_eq!(call(&asm.finish().unwrap(), 0), 5);
}
