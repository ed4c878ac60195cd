//! The instruction table: the one place where an instruction is defined.
//!
//! Control flow is reducible. Each loop has one header and one `Loop` instruction, which is its only
//! backward jump and its last instruction; nothing jumps into a loop past its header. A handler lies
//! after the range that it covers, and is entered like the target of a forward jump: it may lie past the
//! end of a loop that the range is in.

use crate::operands::*;
use crate::printer::Printable;
use crate::runtime::Runtime;
use crate::sites::*;

macro_rules! instructions {
    (@is_throws throws) => { true };
    (@is_throws $other:ident) => { false };
    (@is_ends ends) => { true };
    (@is_ends $other:ident) => { false };
    ($($(#[doc = $doc:literal])* $([$($property:ident),*])? $name:ident { $($field:ident: $kind:ty),* },)*) => {
        /// An instruction as it lies in a [`crate::Stream`]: an opcode byte, then its packed operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Instruction {
            $($(#[doc = $doc])* $name { $($field: $kind),* },)*
        }

        impl Instruction {
            /// The encoded size in bytes.
            #[inline(always)]
            pub const fn size(&self) -> usize {
                match self {
                    $(Self::$name { .. } => 1 $(+ size_of::<$kind>())*,)*
                }
            }

            pub const fn name(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => stringify!($name),)*
                }
            }

            pub const fn can_throw(&self) -> bool {
                match self {
                    $(Self::$name { .. } => false $($(|| instructions!(@is_throws $property))*)?,)*
                }
            }

            /// Whether its place in the source is kept.
            pub const fn has_position(&self) -> bool {
                self.can_throw() || matches!(self, Self::NewObject { .. } | Self::Tick { .. })
            }

            pub const fn falls_through(&self) -> bool {
                match self {
                    $(Self::$name { .. } => true $($(&& !instructions!(@is_ends $property))*)?,)*
                }
            }

            pub(crate) fn visit_operands(&self, mut visit: impl FnMut(&'static str, &dyn Printable)) {
                match *self {
                    $(Self::$name { $($field),* } => { $(visit(stringify!($field), &$field);)* })*
                }
            }

            /// Reports the registers that are read and written, and the jump target.
            pub fn roles(&self, mut visit: impl FnMut(Role)) {
                match *self {
                    $(Self::$name { $($field),* } => { $($field.roles(&mut visit);)* })*
                }
            }
        }
    };
}

const _: () = assert!(align_of::<Instruction>() == 1);

instructions! {
    // Registers and constants.

    Move { dst: Write, src: Read },
    LoadUndefined { dst: Write },
    LoadNull { dst: Write },
    LoadBoolean { dst: Write, value: bool },
    /// Loads the marker of a binding in its temporal dead zone. Only moves, scope slots, `Test::Empty`,
    /// `CheckInitialized` and operands that say so may see it.
    LoadEmpty { dst: Write },
    LoadInt { dst: Write, value: Int },
    /// Loads a number, string or BigInt.
    LoadConstant { dst: Write, constant: ConstantId },

    // The frame.

    LoadCallee { dst: Write },
    /// Loads the scope that the running closure was made with.
    LoadScope { dst: Write },
    /// Loads `new.target`. If present, it is the first instruction, and [`crate::FunctionCode::takes_new_target`] is set.
    TakeNewTarget { dst: Write },
    /// Turns the `this` of a sloppy function into an object. Scripts get the global object without it.
    CoerceThis { this: Update },
    /// Makes an arguments object that is not mapped; `callee` is the function unless `restricted`.
    /// This and the next four need [`crate::FunctionCode::keeps_arguments`], and cannot follow a `Suspend`.
    CreateArguments { dst: Write, restricted: bool },
    CreateRest { dst: Write, skip: Count },
    /// `dst = arguments.length`, where `arguments` is empty until something forces the VM to create the object.
    [throws] GetArgumentCount { dst: Write, arguments: Read },
    /// `dst = arguments[index]`, with `arguments` as for `GetArgumentCount`.
    [throws] GetArgument { dst: Write, arguments: Update, index: Read, site: FlagSite },
    /// `dst = apply.call(callee, this, arguments)`, where `apply` is the value of `callee.apply` and
    /// `arguments` is as for `GetArgumentCount`.
    [throws] ApplyArguments { dst: Write, apply: Read, callee: Read, this: Read, arguments: Update, site: CallSite },

    // Scopes and globals.

    /// `layout` is a [`crate::Constant::Scope`]. `parent` may hold `undefined`.
    NewScope { dst: Write, parent: Read, layout: ConstantId },
    /// Copies a scope for the next turn of a `for (let …)` loop.
    CloneScope { scope: Update },
    /// Reads a slot of the scope that is `depth` parents above `scope`.
    GetScoped { dst: Write, scope: Read, depth: Count, slot: Slot },
    /// The first write to a slot that is certain to be empty or `undefined` still.
    InitScoped { scope: Read, slot: Slot, value: Read },
    /// Any other write to a slot.
    SetScoped { scope: Read, depth: Count, slot: Slot, value: Read, site: FlagSite },
    /// Throws the ReferenceError for `name` (which may be "this") if `value` is empty.
    [throws] CheckInitialized { value: Read, name: ConstantId },
    /// Reads a name from the module's imports and exports, else the global lexical bindings, else the
    /// global object. Checks the dead zone. An unknown name gives `undefined` under `for_typeof`.
    [throws] GetGlobal { dst: Write, site: GlobalSite, for_typeof: bool },
    /// Assigns to such a name. The generator itself rejects assignments to a module's imports and constants.
    [throws] SetGlobal { site: GlobalSite, value: Read, strict: bool },
    /// Initializes a lexical binding of a script, or any exported binding of a module.
    InitGlobal { site: GlobalSite, value: Read },

    // Operators.

    [throws] Add { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] Subtract { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] Multiply { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] Divide { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] Remainder { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] Exponentiate { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] BitAnd { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] BitOr { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] BitXor { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] ShiftLeft { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] ShiftRight { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] ShiftRightUnsigned { dst: Write, lhs: Read, rhs: Read, site: FlagSite },
    [throws] AddInt { dst: Write, lhs: Read, rhs: Int, site: FlagSite },
    [throws] SubtractInt { dst: Write, lhs: Read, rhs: Int, site: FlagSite },
    [throws] MultiplyInt { dst: Write, lhs: Read, rhs: Int, site: FlagSite },
    [throws] BitAndInt { dst: Write, lhs: Read, rhs: Int, site: FlagSite },
    [throws] BitOrInt { dst: Write, lhs: Read, rhs: Int, site: FlagSite },
    [throws] ShiftLeftInt { dst: Write, lhs: Read, rhs: Int, site: FlagSite },
    [throws] ShiftRightInt { dst: Write, lhs: Read, rhs: Int, site: FlagSite },
    [throws] ShiftRightUnsignedInt { dst: Write, lhs: Read, rhs: Int, site: FlagSite },
    /// `dst = ToNumeric(src) + 1`, for numbers and BigInts.
    [throws] Increment { dst: Write, src: Read, site: FlagSite },
    [throws] Decrement { dst: Write, src: Read, site: FlagSite },
    [throws] Negate { dst: Write, src: Read, site: FlagSite },
    [throws] BitNot { dst: Write, src: Read, site: FlagSite },
    [throws] ToNumber { dst: Write, src: Read, site: FlagSite },
    [throws] ToNumeric { dst: Write, src: Read, site: FlagSite },
    [throws] ToString { dst: Write, src: Read, site: FlagSite },
    /// Converts an object to a key, and leaves a primitive as it is: converting that is not observable.
    [throws] ToKey { dst: Write, src: Read },
    Not { dst: Write, src: Read },
    TypeOf { dst: Write, src: Read },
    [throws] Compare { dst: Write, comparison: Comparison, lhs: Read, rhs: Read, site: FlagSite },
    /// `dst = test(src) == when`
    Is { dst: Write, test: Test, when: bool, src: Read },
    [throws] InstanceOf { dst: Write, value: Read, constructor: Read, site: CallSite },
    [throws] In { dst: Write, key: Read, object: Read, site: KeyedSite },

    // Control flow.

    [ends] Jump { target: Label },
    /// The backward jump of a loop. Polls for interrupts and counts towards the next tier.
    [throws, ends] Loop { target: Label },
    /// Only while profiling: takes a sample if one is due, for the statement that starts at this position.
    Tick { statement: Int, is_entry: bool },
    JumpIfTrue { condition: Read, target: Label },
    JumpIfFalse { condition: Read, target: Label },
    /// Jumps if `test(src) == when`.
    JumpIfIs { test: Test, when: bool, src: Read, target: Label },
    [throws] JumpIfCompare { comparison: Comparison, lhs: Read, rhs: Read, target: Label, site: FlagSite },
    [throws] JumpIfCompareInt { comparison: Comparison, lhs: Read, rhs: Int, target: Label, site: FlagSite },
    /// Jumps through the table if `value` is a number equal to one of its integers, else falls through.
    Switch { value: Read, table: TableId },
    [ends] Return { value: Read },
    [throws, ends] Throw { value: Read },
    /// Saves the first `saved` registers in `coroutine` and returns `value`. On resumption they are
    /// restored, all others are `undefined`, and `sent` and `mode` (a [`Resumption`]) are written.
    Suspend { coroutine: Read, reason: Suspension, value: Read, saved: Count, sent: Write, mode: Write },

    // Properties. A site of a named access holds the name.

    [throws] GetNamed { dst: Write, object: Read, site: NamedSite },
    [throws] SetNamed { object: Read, value: Read, site: NamedSite },
    /// CreateDataPropertyOrThrow, for literals and class fields.
    [throws] DefineNamed { object: Read, value: Read, site: NamedSite },
    /// Checks that `object` is not nullish before it converts `key`, as `SetKeyed` does.
    [throws] GetKeyed { dst: Write, object: Read, key: Read, site: KeyedSite },
    [throws] SetKeyed { object: Read, key: Read, value: Read, site: KeyedSite },
    [throws] DefineKeyed { object: Read, key: Read, value: Read, site: KeyedSite },
    /// `dst = base.[[Get]](name, receiver)`; throws if `base` is null.
    [throws] GetSuper { dst: Write, base: Read, receiver: Read, site: NamedSite },
    /// The prototype of an ordinary object: a home object, or the active function for `super()`.
    GetPrototype { dst: Write, object: Read },
    /// `key` is a private name. Private methods and accessors live in hidden variables, and an object
    /// that has them carries one brand: a private field whose read is the check.
    [throws] GetPrivate { dst: Write, object: Read, key: Read, site: KeyedSite },
    [throws] SetPrivate { object: Read, key: Read, value: Read, site: KeyedSite },
    [throws] DefinePrivate { object: Read, key: Read, value: Read, site: KeyedSite },

    // Literals.

    /// Makes an object with the keys of a [`crate::Constant::Keys`], one for each of `values`.
    NewObject { dst: Write, keys: ConstantId, values: Range, site: AllocationSite },
    /// Makes an array of at most [`crate::LITERAL_CHUNK`] values, none of them a hole.
    NewArray { dst: Write, values: Range, site: AllocationSite },
    /// Makes an array from a [`crate::Constant::Array`].
    NewConstantArray { dst: Write, constant: ConstantId },
    /// Appends to an array literal under construction. An empty value leaves a hole.
    [throws] AppendElements { array: Read, values: Range },
    /// `function` is a [`crate::Constant::Function`]. `scope` may hold `undefined`.
    NewClosure { dst: Write, scope: Read, function: ConstantId },
    /// `constant` is a [`crate::Constant::RegExp`].
    [throws] NewRegExp { dst: Write, constant: ConstantId },

    // Calls.

    /// A call whose `this` is `undefined`.
    [throws] Call { dst: Write, callee: Read, arguments: Arguments, site: CallSite },
    [throws] CallMethod { dst: Write, callee: Read, this: Read, arguments: Arguments, site: CallSite },
    /// The VM makes `this` for all but derived constructors, and returns it in place of a primitive result.
    /// A derived constructor checks its own result, and a class constructor throws if it has no `new.target`.
    [throws] Construct { dst: Write, callee: Read, new_target: Read, arguments: Arguments, site: CallSite },
    /// `array` is a literal without holes, a rest array that nothing else has seen, or from [`Runtime::SpreadForCall`].
    [throws] CallSpread { dst: Write, callee: Read, this: Read, array: Read, site: CallSite },
    [throws] ConstructSpread { dst: Write, callee: Read, new_target: Read, array: Read, site: CallSite },
    /// A rare operation. Always writes `dst`, with `undefined` if it has no result.
    [throws] CallRuntime { dst: Write, operation: Runtime, arguments: Arguments },

    // Iteration.

    /// GetIterator. The two outputs are private to these instructions, since a pristine array or built-in
    /// iterator is stepped directly; but where `next` is an object, they are the iterator and its method.
    [throws] OpenIterator { iterator: Write, next: Write, iterable: Read, site: FlagSite },
    /// IteratorStepValue, for any opened iterator: `dst` is the value, or empty at the end.
    [throws] StepIterator { dst: Write, iterator: Read, next: Update, site: FlagSite },
    /// IteratorClose after a normal or return completion.
    [throws] CloseIterator { iterator: Read, next: Read },
    /// Starts `for (… in object)`, for any value. `cursor` is private to `NextKey`.
    [throws] EnumerateKeys { keys: Write, cursor: Write, object: Read },
    /// `dst` is the next key that `object` (which must not have changed) still has, or empty at the end.
    [throws] NextKey { dst: Write, object: Read, keys: Read, cursor: Update },
}
