use carnot_asm::{Address, Assembler, Condition, Label, Operand, Register, Scale, Size, Test, Width};

use crate::{Machine, Random, registers, run};

const SIZES: [(Size, u32); 4] = [(Size::S8, 8), (Size::S16, 16), (Size::S32, 32), (Size::S64, 64)];

const OFFSETS: [i32; 12] = [0, 0, 3, -128, 128, 255, -257, 4095, 4097, 32760, 32768, -0x123_4568];

fn unsigned(value: u64, bits: u32) -> i128 {
    (value << (64 - bits) >> (64 - bits)).into()
}

fn signed(value: u64, bits: u32) -> i128 {
    ((value as i64) << (64 - bits) >> (64 - bits)).into()
}

/// An address of `cell`, with the registers of `machine` set to match.
fn address_of(cell: *mut u64, random: &mut Random, machine: &mut Machine) -> Address {
    let (base, index) = (random.pick(&registers()), random.pick(&registers()));
    let (scale, offset) = (random.pick(&[Scale::X1, Scale::X2, Scale::X4, Scale::X8]), random.pick(&OFFSETS));
    let indexed = base != index && random.pick(&[true, false]);
    machine.registers[index.index()] = 3;
    machine.registers[base.index()] =
        (cell as i64 - i64::from(offset) - ((3 * i64::from(indexed)) << scale as u8)) as u64;
    Address { base, index: indexed.then_some((index, scale)), offset }
}

#[derive(Clone, Copy, Debug)]
struct Case {
    machine: Machine,
    width: Width,
    bits: u32,
    target: Register,
    lhs: Register,
    rhs: Operand,
    values: (u64, u64),
}

fn for_each_case(mut check: impl FnMut(Case, &mut Random)) {
    let mut random = Random(1);
    for _ in 0..4000 {
        let (mut machine, mut cell) = (random.machine(), random.integer());
        let (width, bits) = random.pick(&[(Width::W32, 32), (Width::W64, 64)]);
        let [target, lhs, register] = [(); 3].map(|()| random.pick(&registers()));
        let (rhs, value) = match random.next() % 3 {
            0 => (register.into(), machine.registers[register.index()]),
            1 => ((cell as i32).into(), cell as i32 as u64),
            _ => (address_of(&raw mut cell, &mut random, &mut machine).into(), cell),
        };
        let values = (machine.registers[lhs.index()], value);
        check(Case { machine, width, bits, target, lhs, rhs, values }, &mut random);
    }
}

impl Case {
    fn expect(mut self, result: i128, taken: bool, emit: impl FnOnce(&mut Assembler, Label)) {
        let actual = run(self.machine, emit);
        self.machine.registers[self.target.index()] = unsigned(result as u64, self.bits) as u64;
        assert_eq!(actual, (self.machine, taken), "{self:?}");
    }
}

type Binary = fn(&mut Assembler, Width, Register, Register, Operand);

#[test]
fn arithmetic_writes_its_target_alone() {
    for_each_case(|case @ Case { width, bits, target, lhs, rhs, values: (x, y), .. }, _| {
        let (a, b, count) = (signed(x, bits), signed(y, bits), y as u32 % bits);
        let operations: [(Binary, i128); 10] = [
            (Assembler::add, a + b),
            (Assembler::sub, a - b),
            (Assembler::mul, a * b),
            (Assembler::and, a & b),
            (Assembler::or, a | b),
            (Assembler::xor, a ^ b),
            (Assembler::shift_left, a << count),
            (Assembler::shift_right_signed, a >> count),
            (Assembler::shift_right_unsigned, unsigned(x, bits) >> count),
            (Assembler::rotate_right, unsigned(x, bits) >> count | a << (bits - count)),
        ];
        for (operation, result) in operations {
            case.expect(result, false, |asm, _| operation(asm, width, target, lhs, rhs));
        }
        case.expect(b, false, |asm, _| asm.mov(width, target, rhs));
        Case { bits: 64, ..case }.expect(x.into(), false, |asm, _| asm.mov_immediate(target, x));
        case.expect(!a, false, |asm, _| asm.not(width, target, lhs));
        let zeros = unsigned(x, bits).leading_zeros() + bits - 128;
        case.expect(zeros.into(), false, |asm, _| asm.count_leading_zeros(width, target, lhs));
        let overflows = |result: i128| signed(result as u64, bits) != result;
        case.expect(a + b, overflows(a + b), |asm, to| asm.add_checked(width, target, lhs, rhs, to));
        case.expect(a - b, overflows(a - b), |asm, to| asm.sub_checked(width, target, lhs, rhs, to));
        case.expect(a * b, overflows(a * b), |asm, to| asm.mul_checked(width, target, lhs, rhs, to));
        case.expect(-a, overflows(-a), |asm, to| asm.negate_checked(width, target, lhs, to));
    });
}

#[test]
fn division_overwrites_only_what_it_declares() {
    for_each_case(|case @ Case { width, bits, target, lhs, rhs, values: (x, y), .. }, _| {
        let (a, b, c, d) = (signed(x, bits), signed(y, bits), unsigned(x, bits), unsigned(y, bits));
        if b == 0 || b == -1 {
            return;
        }
        let operations: [(Binary, i128); 6] = [
            (Assembler::divide_signed, a / b),
            (Assembler::remainder_signed, a % b),
            (Assembler::divide_unsigned, c / d),
            (Assembler::remainder_unsigned, c % d),
            (Assembler::mul_high_signed, (a * b) >> bits),
            (Assembler::mul_high_unsigned, c.wrapping_mul(d) >> bits),
        ];
        for (operation, result) in operations {
            case.expect(result, false, |asm, _| {
                operation(asm, width, target, lhs, rhs);
                for register in Register::DIVIDE_CLOBBERS.into_iter().filter(|&register| register != target) {
                    asm.mov_immediate(register, case.machine.registers[register.index()]);
                }
            });
        }
    });
}

#[test]
fn comparisons_hold_at_every_size() {
    for_each_case(|case @ Case { target, lhs, rhs, values: (x, y), machine, .. }, random| {
        let (case, (size, bits)) = (Case { bits: 64, ..case }, random.pick(&SIZES));
        let (condition, holds) = random.pick(&[
            (Condition::Equal, signed(x, bits) == signed(y, bits)),
            (Condition::Less, signed(x, bits) < signed(y, bits)),
            (Condition::Greater, signed(x, bits) > signed(y, bits)),
            (Condition::Below, unsigned(x, bits) < unsigned(y, bits)),
            (Condition::Above, unsigned(x, bits) > unsigned(y, bits)),
        ]);
        let (condition, holds) = random.pick(&[(condition, holds), (condition.negate(), !holds)]);
        let value = |register: Register| machine.registers[register.index()].into();
        case.expect(value(target), holds, |asm, to| asm.branch(size, condition, lhs, rhs, to));
        case.expect(value(target), holds, |asm, to| asm.branch(size, condition.commute(), rhs, lhs, to));
        case.expect(holds.into(), false, |asm, _| asm.set(size, condition, target, lhs, rhs));
        let choices = (random.pick(&registers()), random.pick(&registers()));
        let chosen = value(if holds { choices.0 } else { choices.1 });
        case.expect(chosen, false, |asm, _| asm.select(size, condition, target, (lhs, rhs), choices));
        let zero = unsigned(x & y, bits) == 0;
        case.expect(value(target), zero, |asm, to| asm.branch_test(size, Test::Zero, lhs, rhs, to));
        case.expect((!zero).into(), false, |asm, _| asm.set_test(size, Test::NonZero, target, rhs, lhs));
    });
}

#[test]
fn loads_stores_and_extensions_touch_just_their_size() {
    for_each_case(|mut case @ Case { width, target, lhs, .. }, random| {
        let ((size, bits), old) = (random.pick(&SIZES), random.integer());
        let cell = std::cell::Cell::new(old);
        let address = address_of(cell.as_ptr(), random, &mut case.machine);
        let (wide, x) = (Case { bits: 64, ..case }, case.machine.registers[lhs.index()]);
        wide.expect(unsigned(old, bits), false, |asm, _| asm.load(size, target, address));
        wide.expect(unsigned(x, bits), false, |asm, _| asm.zero_extend(size, target, lhs));
        case.expect(signed(old, bits), false, |asm, _| asm.load_signed(size, width, target, address));
        case.expect(signed(x, bits), false, |asm, _| asm.sign_extend(size, width, target, lhs));
        let (source, x) = random.pick(&[(Operand::from(lhs), x), ((x as i32).into(), x as i32 as u64)]);
        let merged = |new: u64| old ^ unsigned(old ^ new, bits) as u64;
        run(case.machine, |asm, _| asm.store(size, address, source));
        assert_eq!(cell.replace(old), merged(x));
        run(case.machine, |asm, _| asm.add_to_memory(size, address, source));
        assert_eq!(cell.replace(old), merged(old.wrapping_add(x)));
        run(case.machine, |asm, _| asm.or_to_memory(size, address, source));
        assert_eq!(cell.replace(old), merged(old | x));
        run(case.machine, |asm, _| asm.and_to_memory(size, address, source));
        assert_eq!(cell.replace(old), merged(old & x));
        let (_, negative) = run(case.machine, |asm, to| asm.count_down(address, source, to));
        let count = old.wrapping_sub(x) as i32;
        assert_eq!((cell.get() as i32, negative), (count, count < 0));
    });
}
