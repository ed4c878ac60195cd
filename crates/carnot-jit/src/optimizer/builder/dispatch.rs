//! The nodes for each instruction.

use carnot_bytecode::{Instruction, Read, Runtime, Test, Write};
use carnot_ir::{Alias, NodeId, Op, Place, Repr, Type};
use carnot_vm::cache::Access;
use carnot_vm::operations::{BinaryOperator as B, UnaryOperator as U};
use carnot_vm::{Value, offsets};

use super::{Build, Builder, Unreachable};
use crate::baseline::arithmetic::Rhs::{Int, Register as Reg};
use crate::operations::Operation;

fn tested_type(test: Test) -> Type {
    match test {
        Test::Undefined => Type::UNDEFINED,
        Test::Null => Type::NULL,
        Test::Nullish => Type::NULLISH,
        Test::Empty => Type::EMPTY,
        Test::Object => Type::OBJECT,
        Test::TypeOfObject => Type::PLAIN_OBJECT | Type::NULL,
        Test::TypeOfFunction => Type::CALLABLE,
        Test::TypeOfString => Type::STRING,
        Test::TypeOfNumber => Type::NUMBER,
        Test::TypeOfBoolean => Type::BOOLEAN,
        Test::TypeOfSymbol => Type::SYMBOL,
        Test::TypeOfBigInt => Type::BIGINT,
    }
}

/// The test for each type that [`tested_type`] gives.
pub fn test_for(kind: Type) -> Option<Test> {
    use Test::*;
    let tests = [
        Undefined,
        Null,
        Nullish,
        Empty,
        Object,
        TypeOfObject,
        TypeOfFunction,
        TypeOfString,
        TypeOfNumber,
        TypeOfBoolean,
        TypeOfSymbol,
        TypeOfBigInt,
    ];
    tests.into_iter().find(|&test| tested_type(test) == kind)
}

impl Builder<'_> {
    pub(super) fn instruction(&mut self, instruction: &'static Instruction) -> Build<()> {
        use Instruction as I;
        if self.vm.options.stress_deopt && instruction.can_throw() {
            self.stress_guard()?;
        }
        let (dst, value) = match *instruction {
            I::Move { dst, src } => (dst, self.get(src)),
            I::LoadUndefined { dst } => (dst, self.undefined()),
            I::LoadNull { dst } => (dst, self.constant(Value::NULL)),
            I::LoadBoolean { dst, value } => (dst, self.constant(value.into())),
            I::LoadEmpty { dst } => (dst, self.constant(Value::EMPTY)),
            I::LoadInt { dst, value } => (dst, self.int_value(value.0)),
            I::LoadConstant { dst, constant } => (dst, self.constant(self.linked(constant))),
            I::LoadCallee { dst } => (dst, self.frame().callee),
            I::LoadScope { dst } => (dst, self.closure_scope(self.frame().callee)),
            I::TakeNewTarget { dst } => (dst, self.take_new_target()),
            I::CoerceThis { this } => (Write(this.0), self.coerce_this(self.get(Read(this.0)))?),
            I::CreateArguments { dst, restricted } => (dst, self.create_arguments(restricted)),
            I::CreateRest { dst, skip } => (dst, self.create_rest(skip.0.into())),
            I::GetArgumentCount { dst, arguments } => (dst, self.argument_count(self.get(arguments))?),
            I::GetArgument { dst, arguments, index, site } => {
                (dst, self.argument(self.get(Read(arguments.0)), self.get(index), site)?)
            }
            I::ApplyArguments { dst, apply, callee, this, arguments, site } => (
                dst,
                self.apply_arguments([apply, callee, this, Read(arguments.0)].map(|operand| self.get(operand)), site)?,
            ),

            I::NewScope { dst, parent, layout } => (dst, self.new_scope(self.get(parent), layout)),
            I::GetScoped { dst, scope, depth, slot } => (dst, self.get_scoped(self.get(scope), depth.0, slot)),
            I::InitScoped { scope, slot, value } => {
                return self.set_scoped(self.get(scope), 0, slot, self.get(value), None);
            }
            I::SetScoped { scope, depth, slot, value, site } => {
                return self.set_scoped(self.get(scope), depth.0, slot, self.get(value), Some(site));
            }
            I::CheckInitialized { value, .. } => return self.execute_if(self.get(value), Type::EMPTY),
            I::GetGlobal { dst, site, for_typeof } => (dst, self.get_global(site, for_typeof)?),
            I::SetGlobal { site, value, strict } => return self.set_global(site, self.get(value), strict),

            I::Add { dst, lhs, rhs, site } => (dst, self.binary(B::Add, lhs, Reg(rhs), site)?),
            I::Subtract { dst, lhs, rhs, site } => (dst, self.binary(B::Subtract, lhs, Reg(rhs), site)?),
            I::Multiply { dst, lhs, rhs, site } => (dst, self.binary(B::Multiply, lhs, Reg(rhs), site)?),
            I::Divide { dst, lhs, rhs, site } => (dst, self.binary(B::Divide, lhs, Reg(rhs), site)?),
            I::Remainder { dst, lhs, rhs, site } => (dst, self.binary(B::Remainder, lhs, Reg(rhs), site)?),
            I::Exponentiate { dst, lhs, rhs, site } => (dst, self.binary(B::Exponentiate, lhs, Reg(rhs), site)?),
            I::BitAnd { dst, lhs, rhs, site } => (dst, self.binary(B::BitAnd, lhs, Reg(rhs), site)?),
            I::BitOr { dst, lhs, rhs, site } => (dst, self.binary(B::BitOr, lhs, Reg(rhs), site)?),
            I::BitXor { dst, lhs, rhs, site } => (dst, self.binary(B::BitXor, lhs, Reg(rhs), site)?),
            I::ShiftLeft { dst, lhs, rhs, site } => (dst, self.binary(B::ShiftLeft, lhs, Reg(rhs), site)?),
            I::ShiftRight { dst, lhs, rhs, site } => (dst, self.binary(B::ShiftRight, lhs, Reg(rhs), site)?),
            I::ShiftRightUnsigned { dst, lhs, rhs, site } => {
                (dst, self.binary(B::ShiftRightUnsigned, lhs, Reg(rhs), site)?)
            }
            I::AddInt { dst, lhs, rhs, site } => (dst, self.binary(B::Add, lhs, Int(rhs.0), site)?),
            I::SubtractInt { dst, lhs, rhs, site } => (dst, self.binary(B::Subtract, lhs, Int(rhs.0), site)?),
            I::MultiplyInt { dst, lhs, rhs, site } => (dst, self.binary(B::Multiply, lhs, Int(rhs.0), site)?),
            I::BitAndInt { dst, lhs, rhs, site } => (dst, self.binary(B::BitAnd, lhs, Int(rhs.0), site)?),
            I::BitOrInt { dst, lhs, rhs, site } => (dst, self.binary(B::BitOr, lhs, Int(rhs.0), site)?),
            I::ShiftLeftInt { dst, lhs, rhs, site } => (dst, self.binary(B::ShiftLeft, lhs, Int(rhs.0), site)?),
            I::ShiftRightInt { dst, lhs, rhs, site } => (dst, self.binary(B::ShiftRight, lhs, Int(rhs.0), site)?),
            I::ShiftRightUnsignedInt { dst, lhs, rhs, site } => {
                (dst, self.binary(B::ShiftRightUnsigned, lhs, Int(rhs.0), site)?)
            }
            I::Increment { dst, src, site } => (dst, self.unary(U::Increment, self.get(src), site)?),
            I::Decrement { dst, src, site } => (dst, self.unary(U::Decrement, self.get(src), site)?),
            I::Negate { dst, src, site } => (dst, self.unary(U::Negate, self.get(src), site)?),
            I::BitNot { dst, src, site } => (dst, self.unary(U::BitNot, self.get(src), site)?),
            I::ToNumber { dst, src, site } => (dst, self.unary(U::ToNumber, self.get(src), site)?),
            I::ToNumeric { dst, src, site } => (dst, self.unary(U::ToNumeric, self.get(src), site)?),
            I::ToString { dst, src, site } => (dst, self.unary(U::ToString, self.get(src), site)?),
            I::ToKey { dst, src } => (dst, self.converted_key(self.get(src))?),
            I::Not { dst, src } => {
                let truthy = self.truthy(self.get(src));
                (dst, self.boxed_condition(truthy, false))
            }
            I::TypeOf { dst, src } => {
                let name = self.emit(Op::TypeOf, Repr::Tagged, &[self.get(src)]);
                (dst, self.typed(name, Type::STRING))
            }
            I::Compare { dst, comparison, lhs, rhs, site } => {
                let condition = self.comparison(comparison, lhs, Reg(rhs), site)?;
                (dst, self.boxed(condition))
            }
            I::Is { dst, test, when, src } => {
                let condition = self.is(self.get(src), tested_type(test));
                (dst, self.boxed_condition(condition, when))
            }
            I::InstanceOf { dst, value, constructor, site } => {
                (dst, self.instance_of(self.get(value), self.get(constructor), site)?)
            }
            I::In { dst, key, object, site } => (dst, self.has(self.get(object), self.get(key), site)?),

            I::Jump { target } => return Err(self.jump_to(self.target(target))),
            I::Loop { target } => return Err(self.back_edge(self.target(target))),
            I::JumpIfTrue { condition, target } | I::JumpIfFalse { condition, target } => {
                let truthy = self.truthy(self.get(condition));
                let taken = self.equal_to(truthy, matches!(instruction, I::JumpIfTrue { .. }));
                return self.jump_if(taken, self.target(target));
            }
            I::JumpIfIs { test, when, src, target } => {
                let passes = self.is(self.get(src), tested_type(test));
                let taken = self.equal_to(passes, when);
                return self.jump_if(taken, self.target(target));
            }
            I::JumpIfCompare { comparison, lhs, rhs, target, site } => {
                return self
                    .comparison(comparison, lhs, Reg(rhs), site)
                    .and_then(|taken| self.jump_if(taken, self.target(target)));
            }
            I::JumpIfCompareInt { comparison, lhs, rhs, target, site } => {
                return self
                    .comparison(comparison, lhs, Int(rhs.0), site)
                    .and_then(|taken| self.jump_if(taken, self.target(target)));
            }
            I::Switch { value, table } => return self.switch(self.get(value), table),
            I::Return { value } => return Err(self.return_value(self.get(value))),
            I::Throw { value } => {
                self.operation(Operation::Throw, &[self.get(value)]);
                return Err(self.rethrow());
            }
            I::Suspend { .. } => return Err(self.suspend(instruction)),

            I::GetNamed { dst, object, site } => return self.get_named(dst, self.get(object), site),
            I::SetNamed { object, value, site } => {
                return self.set_named(self.get(object), self.get(value), site, Access::Store);
            }
            I::DefineNamed { object, value, site } => {
                return self.set_named(self.get(object), self.get(value), site, Access::Define);
            }
            I::GetKeyed { dst, object, key, site } => (dst, self.get_keyed(self.get(object), self.get(key), site)?),
            I::SetKeyed { object, key, value, site } => {
                return self.set_keyed(self.get(object), self.get(key), self.get(value), site);
            }
            I::GetSuper { dst, base, receiver, site } => {
                return self.get_super(dst, self.get(base), self.get(receiver), site);
            }
            I::GetPrototype { dst, object } => return self.get_prototype(dst, self.get(object)),
            I::GetPrivate { dst, object, key, site } => {
                return self.get_private(dst, self.get(object), self.get(key), site);
            }
            I::SetPrivate { object, key, value, site } | I::DefinePrivate { object, key, value, site } => {
                return self.set_private(self.get(object), self.get(key), self.get(value), site);
            }

            I::NewObject { dst, keys, values, site } => (dst, self.new_object(keys, values, site)),
            I::NewArray { dst, values, .. } => (dst, self.new_array(&self.get_all(values.iter()))),
            I::NewConstantArray { dst, constant } => (dst, self.copy_array(constant)),
            I::NewRegExp { dst, constant } => (dst, self.new_regexp(constant)),
            I::NewClosure { dst, scope, function } => (dst, self.new_closure(self.get(scope), function)),

            I::Call { dst, callee, arguments, site } => {
                let this = self.undefined();
                return self.call_instruction(dst, self.get(callee), this, &self.get_all(arguments.iter()), site);
            }
            I::CallMethod { dst, callee, this, arguments, site } => {
                return self.call_instruction(
                    dst,
                    self.get(callee),
                    self.get(this),
                    &self.get_all(arguments.iter()),
                    site,
                );
            }
            I::Construct { dst, callee, new_target, arguments, site } => {
                (dst, self.construct(self.get(callee), self.get(new_target), &self.get_all(arguments.iter()), site)?)
            }
            I::CallRuntime { dst, operation: Runtime::RequireObjectCoercible, arguments } => {
                self.execute_if(self.get(Read(arguments.get(0))), Type::NULLISH)?;
                (dst, self.undefined())
            }

            I::CallRuntime { dst, operation: Runtime::SpreadForCall, arguments } => {
                return self.spread_for_call(dst, self.get(Read(arguments.get(0))));
            }
            I::CallSpread { dst, callee, this, array, site }
            | I::ConstructSpread { dst, callee, new_target: this, array, site } => {
                let operands = [callee, this, array].map(|operand| self.get(operand));
                return self.call_spread(dst, operands, site, matches!(instruction, I::ConstructSpread { .. }));
            }
            I::OpenIterator { iterator, next, iterable, site } => {
                return self.open_iterator(iterator, next, self.get(iterable), site);
            }
            I::StepIterator { dst, iterator, next, site } => {
                return self.step_iterator(dst, self.get(iterator), next, site);
            }
            I::CloseIterator { next, .. } => return self.close_iterator(self.get(next)),
            I::NextKey { dst, object, keys, cursor } => {
                return self.next_key(dst, self.get(object), self.get(keys), cursor);
            }

            I::CloneScope { .. }
            | I::InitGlobal { .. }
            | I::DefineKeyed { .. }
            | I::AppendElements { .. }
            | I::CallRuntime { .. }
            | I::EnumerateKeys { .. } => return self.execute(),
        };
        self.set(dst, value);
        Ok(())
    }

    pub(super) fn linked(&self, id: carnot_bytecode::ConstantId) -> Value {
        self.feedback().constant_slot(id).get().expect("the constant is linked from the start")
    }

    pub(super) fn get_all(&self, registers: impl Iterator<Item = carnot_bytecode::Register>) -> Vec<NodeId> {
        registers.map(|register| self.get(Read(register))).collect()
    }

    pub(super) fn equal_to(&mut self, condition: NodeId, expected: bool) -> NodeId {
        if expected { condition } else { self.not(condition) }
    }

    pub(super) fn boxed_condition(&mut self, condition: NodeId, expected: bool) -> NodeId {
        let condition = self.equal_to(condition, expected);
        self.boxed(condition)
    }

    /// For an instruction that does nothing but throw if the value has a type.
    fn execute_if(&mut self, value: NodeId, kind: Type) -> Build<()> {
        let throws = self.is(value, kind);
        if self.may_guess() {
            return self.guard_not(throws);
        }
        self.when(throws, &mut Default::default(), |this| {
            let registers = this.frame().registers.clone();
            this.execute()?;
            this.frame_mut().registers = registers;
            Err(this.rethrow())
        })
    }

    fn take_new_target(&mut self) -> NodeId {
        self.frame().new_target.unwrap_or_else(|| {
            let (engine, place, undefined) =
                (self.engine(), Place::word(offsets::NEW_TARGET, Alias::ENGINE), self.undefined());
            let new_target = self.load_value(place, &[engine], Type::CALLABLE | Type::UNDEFINED);
            self.store(place, engine, undefined);
            new_target
        })
    }

    fn coerce_this(&mut self, this: NodeId) -> Build {
        if self.type_of(this).is(Type::NULLISH) {
            return Ok(self.constant(self.vm.global_object().into()));
        }
        if self.may_guess() {
            return self.guard_type(this, Type::OBJECT).map(|()| this);
        }
        self.cases(|builder, join| {
            let is_object = builder.is(this, Type::OBJECT);
            builder.when(is_object, join, |_| Ok(this))?;
            Ok(builder.simple_operation(Operation::CoerceThis, &[this], Type::OBJECT))
        })
    }

    fn converted_key(&mut self, key: NodeId) -> Build {
        let is_object = self.is(key, Type::OBJECT);
        match self.graph.unboxed(key) {
            Some(_) => Ok(key),
            None if self.may_guess() => self.guard_not(is_object).map(|()| key),
            None => Ok(self.operation(Operation::ToKey, &[key])),
        }
    }

    fn suspend(&mut self, instruction: &'static Instruction) -> Unreachable {
        let Instruction::Suspend { coroutine, value, saved, .. } = *instruction else {
            unreachable!("the instruction suspends")
        };
        let (live, undefined) = (self.frame().analysis.live_before(self.frame().offset), self.undefined());
        let registers = (0..saved.0).map(carnot_bytecode::Register).chain([coroutine.0, value.0]);
        let values: Vec<_> = registers
            .map(|register| {
                (register.index(), if live.contains(register) { self.get(Read(register)) } else { undefined })
            })
            .collect();
        let top = self.spill(values);
        let inputs = [
            top,
            self.word(std::ptr::from_ref(instruction).expose_provenance()),
            self.word(self.frame().offset as usize),
            self.word(self.feedback().register_count.into()),
        ];
        let result = self.simple_operation(Operation::SuspendDetached, &inputs, Type::VALUE);
        self.return_value(result)
    }
}
