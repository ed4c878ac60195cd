//! Snapshots of the bytecode for each idiom that the tiers count on.

use expect_test::{Expect, expect};

use crate::compile_all;

/// Lists the functions of a script, but not the script itself.
fn check(text: &str, expected: Expect) {
    for lazy in [true, false] {
        let functions = compile_all(text, lazy).unwrap();
        expected.assert_eq(&functions[1..].iter().map(|function| function.listing()).collect::<String>());
    }
}

#[test]
fn loops_compare_and_jump_in_one() {
    check(
        "function f(a, n) { let s = 0; for (let i = 0; i < n; i++) { if (!a[i]) continue; s += a[i] * 2 } return s }",
        expect![[r#"
            Normal f (7 registers)
                LoadInt r4, 0
                LoadInt r5, 0
            L0:
                JumpIfCompare NotLess, r5, r2, L2
                GetKeyed r6, r1, r5
                JumpIfFalse r6, L1
                GetKeyed r6, r1, r5
                MultiplyInt r6, r6, 2
                Add r4, r4, r6
            L1:
                Increment r5, r5
                Loop L0
            L2:
                Return r4
        "#]],
    );
}

#[test]
fn an_operand_is_copied_only_if_a_later_one_assigns_it() {
    check(
        "function f(a, b) { return g(a, b, a = 1) }",
        expect![[r#"
        Normal f (6 registers)
            GetGlobal r4, "g"
            Move r5, r1
            LoadInt r1, 1
            Call r4, r4, (r5, r2, r1)
            Return r4
    "#]],
    );
}

#[test]
fn a_variable_sees_no_intermediate_value() {
    check(
        "function f(a, b) { a = b.c && a; b = b || {}; a = a++ }",
        expect![[r#"
        Normal f (5 registers)
            GetNamed r4, r2, "c"
            JumpIfFalse r4, L0
            Jump L1
        L0:
            Move r1, r4
        L1:
            JumpIfTrue r2, L2
            NewObject r2, {}, []
        L2:
            ToNumeric r4, r1
            Increment r1, r4
            Move r1, r4
            LoadUndefined r4
            Return r4
    "#]],
    );
}

#[test]
fn a_var_is_cleared_only_if_it_can_be_read_first() {
    check(
        "function f(a) { var b = 1, c; if (a) c = 2; return b + c }",
        expect![[r#"
        Normal f (6 registers)
            LoadUndefined r4
            LoadInt r3, 1
            JumpIfFalse r1, L0
            LoadInt r4, 2
        L0:
            Add r5, r3, r4
            Return r5
    "#]],
    );
}

#[test]
fn constants_and_kind_tests_are_folded() {
    check(
        "function f(a) { return typeof a == 'string' || a === void 0 ? (1 << 4) - 1 : a != null }",
        expect![[r#"
        Normal f (4 registers)
            JumpIfIs TypeOfString, true, r1, L0
            JumpIfIs Undefined, false, r1, L1
        L0:
            LoadInt r3, 15
            Return r3
        L1:
            Is r3, Nullish, false, r1
            Return r3
    "#]],
    );
}

#[test]
fn dead_zones_are_checked_once_and_only_where_needed() {
    check(
        "function f() { const early = 1; g(() => early + late + late); let late }",
        expect![[r#"
        Normal f (7 registers)
            LoadScope r1
            NewScope r4, r1, <2 slots>
            LoadInt r2, 1
            InitScoped r4, slot 0, r2
            GetGlobal r5, "g"
            NewClosure r6, r4, <Arrow>
            Call r5, r5, (r6)
            LoadUndefined r3
            InitScoped r4, slot 1, r3
            LoadUndefined r5
            Return r5
        Arrow (4 registers)
            LoadScope r1
            GetScoped r2, r1, depth 0, slot 0
            GetScoped r3, r1, depth 0, slot 1
            CheckInitialized r3, "late"
            Add r2, r2, r3
            GetScoped r3, r1, depth 0, slot 1
            Add r2, r2, r3
            Return r2
    "#]],
    );
}

#[test]
fn each_turn_has_its_own_captured_variable() {
    check(
        "function f() { for (let i = 0; ; i++) g(() => i) }",
        expect![[r#"
        Normal f (5 registers)
            LoadScope r1
            NewScope r2, r1, <1 slots>
            LoadInt r3, 0
            InitScoped r2, slot 0, r3
        L0:
            GetGlobal r3, "g"
            NewClosure r4, r2, <Arrow>
            Call r3, r3, (r4)
            CloneScope r2
            GetScoped r3, r2, depth 0, slot 0
            Increment r3, r3
            SetScoped r2, depth 0, slot 0, r3
            Loop L0
        Arrow (3 registers)
            LoadScope r1
            GetScoped r2, r1, depth 0, slot 0
            Return r2
    "#]],
    );
}

#[test]
fn dense_cases_use_a_table() {
    check(
        "function f(a) { switch (a) { case 1: case 2: return 1; case 4: case 5: a = 0 } return a }",
        expect![[r#"
        Normal f (4 registers)
            Switch r1, from 1 [L1, L1, L0, L2, L2]
        L0:
            Jump L3
        L1:
            LoadInt r3, 1
            Return r3
        L2:
            LoadInt r1, 0
        L3:
            Return r1
    "#]],
    );
}

#[test]
fn finally_resumes_the_exit_that_it_interrupted() {
    check(
        "function f(a) { try { return a() } finally { a() } }",
        expect![[r#"
        Normal f (6 registers)
            LoadUndefined r4
        L0:
            Call r5, r1, ()
            Move r4, r5
            Jump L1
        L1:
            LoadInt r3, 2
            Jump L3
        L2:
            LoadInt r3, 1
        L3:
            Call r5, r1, ()
            JumpIfFalse r3, L5
            JumpIfCompareInt NotStrictEqual, r3, 2, L4
            Return r4
        L4:
            Throw r4
        L5:
            LoadUndefined r3
            Return r3
        catch L0..L1 at L2 in r4
    "#]],
    );
}

#[test]
fn plain_destructuring_needs_no_handler() {
    check(
        "function f([a, b], { c = 1 }) {}",
        expect![[r#"
        Normal f (10 registers)
            OpenIterator r7, r8, r1
            StepIterator r4, r7, r8
            JumpIfIs Empty, true, r4, L0
            StepIterator r5, r7, r8
            JumpIfIs Empty, true, r5, L1
            CloseIterator r7, r8
            Jump L2
        L0:
            LoadUndefined r4
        L1:
            LoadUndefined r5
        L2:
            JumpIfIs Nullish, false, r2, L3
            CallRuntime r7, RequireObjectCoercible, (r2)
        L3:
            GetNamed r6, r2, "c"
            JumpIfIs Undefined, false, r6, L4
            LoadInt r6, 1
        L4:
            LoadUndefined r7
            Return r7
    "#]],
    );
}

#[test]
fn arguments_stay_virtual_until_they_escape() {
    check(
        "function f(a) { return arguments[arguments.length] } function g(a) { return arguments }",
        expect![[r#"
        Normal f (6 registers)
            LoadEmpty r3
            GetArgumentCount r5, r3
            GetArgument r4, r3, r5
            Return r4
        Normal g (7 registers)
            LoadScope r2
            NewScope r4, r2, <1 slots>
            CreateArguments r3
            InitScoped r4, slot 0, r1
            LoadInt r5, 1
            CallRuntime r6, MapArguments, (r3, r4, r5)
            Return r3
    "#]],
    );
}

#[test]
fn an_async_function_settles_its_promise() {
    check(
        "async function f(a) { return await a }",
        expect![[r#"
        Async f (6 registers)
            CallRuntime r2, NewCoroutine, ()
        L0:
            CallRuntime r5, Await, (r2, r1)
            Suspend r2, Await, r5, saved 5, r4, r5
            JumpIfFalse r5, L1
            Throw r4
        L1:
            CallRuntime r5, ResolveAsync, (r2, r4)
            Return r5
        L2:
            CallRuntime r3, RejectAsync, (r2, r3)
            Return r3
        catch L0..L2 at L2 in r3
    "#]],
    );
}

#[test]
fn fields_follow_the_call_of_super() {
    check(
        "(class extends B { #a = 1; constructor() { super(); this.b = 2 } })",
        expect![[r#"
        DerivedConstructor (8 registers)
            TakeNewTarget r1
            JumpIfIs Undefined, false, r1, L0
            LoadConstant r2, ""
            LoadInt r3, 2
            CallRuntime r3, ThrowFault, (r3, r2)
        L0:
            LoadScope r2
            LoadEmpty r0
            LoadCallee r3
            GetPrototype r6, r3
            Construct r5, r6, r1, ()
            JumpIfIs Empty, true, r0, L1
            LoadInt r7, 4
            CallRuntime r7, ThrowFault, (r7)
        L1:
            Move r0, r5
            GetScoped r7, r2, depth 0, slot 0
            CallMethod r7, r7, r5, ()
            LoadInt r5, 2
            SetNamed r0, r5, "b"
            Return r0
        Method <instance_members_initializer> (4 registers)
            LoadScope r1
            LoadInt r2, 1
            GetScoped r3, r1, depth 0, slot 1
            DefinePrivate r0, r3, r2
            LoadUndefined r2
            Return r2
    "#]],
    );
}

#[test]
fn with_tests_its_object_first() {
    check(
        "function f(a, b) { with (a) return b }",
        expect![[r#"
        Normal f (9 registers)
            Move r4, r1
            CallRuntime r4, ToObject, (r4)
            LoadConstant r7, "b"
            Move r6, r4
            CallRuntime r8, HasWithBinding, (r6, r7)
            JumpIfTrue r8, L0
            LoadUndefined r6
        L0:
            JumpIfIs Undefined, false, r6, L1
            Move r5, r2
            Jump L2
        L1:
            LoadConstant r7, "b"
            LoadBoolean r8, false
            CallRuntime r5, GetDynamicBinding, (r6, r7, r8)
        L2:
            Return r5
    "#]],
    );
}
