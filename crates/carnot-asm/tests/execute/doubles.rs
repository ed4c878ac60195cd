use carnot_asm::{Address, Assembler, FloatCondition, FloatRegister, NegativeZero, Register, Rounding, Width};

use crate::{Random, registers, run};

#[test]
fn arithmetic_agrees_with_rust() {
    let mut random = Random(2);
    for _ in 0..1000 {
        let (machine, integer) = (random.machine(), random.pick(&registers()));
        let [target, lhs, rhs] = [(); 3].map(|()| random.pick(&FloatRegister::ALLOCATABLE));
        let [a, b] = [lhs, rhs].map(|register| f64::from_bits(machine.doubles[register.index()]));
        let check = |expected: f64, emit: &dyn Fn(&mut Assembler)| {
            let (mut after, _) = run(machine, |asm, _| emit(asm));
            let actual = std::mem::replace(&mut after.doubles[target.index()], machine.doubles[target.index()]);
            assert!(actual == expected.to_bits() || f64::from_bits(actual).is_nan() && expected.is_nan());
            assert_eq!(after, machine);
        };
        check(a + b, &|asm| asm.add_double(target, lhs, rhs));
        check(a - b, &|asm| asm.sub_double(target, lhs, rhs));
        check(a * b, &|asm| asm.mul_double(target, lhs, rhs));
        check(a / b, &|asm| asm.divide_double(target, lhs, rhs));
        check(a.sqrt(), &|asm| asm.sqrt_double(target, lhs));
        check(a.abs(), &|asm| asm.abs_double(target, lhs));
        check(-a, &|asm| asm.negate_double(target, lhs));
        check(a, &|asm| asm.mov_double(target, lhs));
        check(a, &|asm| asm.mov_double_constant(target, a));
        check(a.floor(), &|asm| asm.round_double(Rounding::Floor, target, lhs));
        check(a.ceil(), &|asm| asm.round_double(Rounding::Ceil, target, lhs));
        check(a.trunc(), &|asm| asm.round_double(Rounding::Truncate, target, lhs));
        check(a.round_ties_even(), &|asm| asm.round_double(Rounding::TiesToEven, target, lhs));
        check((a as f32).into(), &|asm| asm.round_to_float32(target, lhs));
        check((a as f32).into(), &|asm| {
            asm.reserve_stack(4);
            asm.store_float32(Address::new(Register::STACK, 0), lhs);
            asm.load_float32(target, Address::new(Register::STACK, 0));
            asm.release_stack(4);
        });
        let bits = machine.registers[integer.index()];
        check((bits as i32).into(), &|asm| asm.int_to_double(Width::W32, target, integer));
        check(bits as i64 as f64, &|asm| asm.int_to_double(Width::W64, target, integer));
        check(f64::from_bits(bits), &|asm| asm.bits_to_double(target, integer));
    }
}

#[test]
fn comparisons_and_conversions_handle_nan_and_negative_zero() {
    let mut random = Random(3);
    for _ in 0..3000 {
        let (machine, target) = (random.machine(), random.pick(&registers()));
        let [lhs, rhs] = [(); 2].map(|()| random.pick(&FloatRegister::ALLOCATABLE));
        let [a, b] = [lhs, rhs].map(|register| f64::from_bits(machine.doubles[register.index()]));
        let result = |(after, failed): (crate::Machine, bool)| (!failed).then_some(after.registers[target.index()]);
        let ordered = !a.is_nan() && !b.is_nan();
        let (condition, holds) = random.pick(&[
            (FloatCondition::Equal, a == b),
            (FloatCondition::NotEqual, ordered && a != b),
            (FloatCondition::Less, a < b),
            (FloatCondition::LessOrEqual, a <= b),
            (FloatCondition::Greater, a > b),
            (FloatCondition::GreaterOrEqual, a >= b),
            (FloatCondition::Ordered, ordered),
        ]);
        for (condition, holds) in [(condition, holds), (condition.negate(), !holds)] {
            assert_eq!(run(machine, |asm, to| asm.branch_double(condition, lhs, rhs, to)), (machine, holds));
            assert_eq!(result(run(machine, |asm, _| asm.set_double(condition, target, lhs, rhs))), Some(holds.into()));
        }
        let int32 = u64::from(a as i32 as u32);
        let truncated = |width| result(run(machine, |asm, to| asm.truncate_double(width, target, lhs, to)));
        assert_eq!(truncated(Width::W32), (a.abs() < 2f64.powi(31)).then_some(int32));
        assert_eq!(truncated(Width::W64), (a.abs() < 2f64.powi(63)).then_some(a as i64 as u64));
        let exact = |zero| result(run(machine, |asm, to| asm.double_to_int32(target, lhs, zero, to)));
        assert_eq!(exact(NegativeZero::Accept), (f64::from(a as i32) == a).then_some(int32));
        assert_eq!(exact(NegativeZero::Reject), (f64::from(a as i32).to_bits() == a.to_bits()).then_some(int32));
    }
}
