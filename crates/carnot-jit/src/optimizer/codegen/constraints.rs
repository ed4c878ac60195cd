//! What the code of each node asks of the register allocator.

use carnot_asm::{FloatRegister, Register};
use carnot_ir::{
    Constraints, Convention, FloatOperator, FloatUnary, Graph, IntOperator, Location, Machine, NodeId, Op, Predicate,
    Repr, Type,
};

use crate::convention::*;

const fn bits(registers: &[Register]) -> u32 {
    match registers {
        [] => 0,
        [first, rest @ ..] => 1 << first.index() | bits(rest),
    }
}

const fn float_bits(registers: &[FloatRegister]) -> u32 {
    match registers {
        [] => 0,
        [first, rest @ ..] => 1 << first.index() | float_bits(rest),
    }
}

const fn fixed(register: Register) -> Location {
    Location::Register(register.index() as u8)
}

const fn fixed_float(register: FloatRegister) -> Location {
    Location::FloatRegister(register.index() as u8)
}

const CALLER_SAVED: u32 = bits(&Register::ARGUMENTS) | bits(&Register::TEMPORARY);
const ALLOCATABLE: u32 = CALLER_SAVED | bits(&[SPARE, FEEDBACK, FRAME]);
const FLOATS: u32 = float_bits(&FloatRegister::ALLOCATABLE);

const OPERATION_INPUTS: &[Location] = &[fixed(A1), fixed(A2), fixed(A3), fixed(A4), fixed(A5)];
const CALL_INPUTS: &[Location] =
    &[fixed(CALLEE), fixed(THIS), fixed(ARGUMENTS[0]), fixed(ARGUMENTS[1]), fixed(ARGUMENTS[2]), fixed(ARGUMENTS[3])];
const MATH_INPUTS: &[Location] = &[fixed_float(FloatRegister::ARGUMENTS[0]), fixed_float(FloatRegister::ARGUMENTS[1])];
const RETURN_INPUTS: &[Location] = &[fixed(RESULT)];

pub(super) fn machine() -> Machine {
    Machine { registers: ALLOCATABLE, float_registers: FLOATS, constraints }
}

/// The registers that the inputs of a call go to.
pub(super) fn call_inputs(convention: Convention) -> &'static [Location] {
    match convention {
        Convention::Math => MATH_INPUTS,
        Convention::JavaScript { .. } => CALL_INPUTS,
        Convention::Query | Convention::Sample | Convention::Simple | Convention::Grow | Convention::Operation => {
            OPERATION_INPUTS
        }
    }
}

fn call(convention: Convention) -> Constraints {
    // A call that has an exit leaves every value in the frame, where a stack walk can find it.
    let clobbers = if matches!(convention, Convention::Math | Convention::Query) { CALLER_SAVED } else { ALLOCATABLE };
    let base = Constraints {
        fixed_inputs: call_inputs(convention),
        clobbers,
        float_clobbers: FLOATS,
        ..Constraints::default()
    };
    match convention {
        Convention::Math => Constraints {
            fixed_result: Some(fixed_float(FloatRegister::RETURN)),
            float_clobbers: FLOATS & !(1 << FloatRegister::RETURN.index()),
            ..base
        },
        _ => Constraints { fixed_result: Some(fixed(RESULT)), clobbers: clobbers & !bits(&[RESULT]), ..base },
    }
}

fn needs_temporary(predicate: Predicate) -> bool {
    matches!(predicate, Predicate::Truthy | Predicate::StrictlyEqual | Predicate::Is(Type::NULLISH | Type::BOOLEAN))
}

pub(super) fn constraints(graph: &Graph, node: NodeId) -> Constraints {
    let plain = Constraints::default();
    let (early, temporary) = (Constraints { early_result: true, ..plain }, Constraints { temporary: true, ..plain });
    match graph[node].op {
        Op::Call(target) => call(target.convention),
        Op::Return => Constraints { fixed_inputs: RETURN_INPUTS, ..plain },
        Op::Int(operator) if operator.divides() => {
            Register::DIVIDE_CLOBBERS.split_first().map_or(plain, |(&result, others)| Constraints {
                fixed_result: Some(fixed(result)),
                clobbers: bits(others),
                ..plain
            })
        }
        Op::Box(_) if graph[graph.inputs(node)[0]].repr == Repr::Int64 => {
            Constraints { float_temporary: true, ..early }
        }
        Op::Test(predicate) if needs_temporary(predicate) => early,
        Op::GuardOn(predicate, ..) | Op::BranchOn(predicate, ..) if needs_temporary(predicate) => temporary,
        Op::Float(FloatOperator::Min | FloatOperator::Max) => Constraints { temporary: true, ..early },
        Op::FloatUnary(FloatUnary::RoundHalfUp) | Op::CheckTruncate => Constraints { float_temporary: true, ..early },
        Op::Checked(IntOperator::Multiply) | Op::CheckExact(_) => early,
        Op::CheckNumber | Op::Switch => temporary,
        Op::Allocate(_) | Op::Inherits => Constraints { temporary: true, ..early },
        _ => plain,
    }
}
