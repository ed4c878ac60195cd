//! The Rust functions that compiled code calls. The logic is the VM's; these only adapt it.
//!
//! An [`Operation`] is reached through a thunk that records the calling frame, so it may throw, call
//! JavaScript and walk the stack. It returns zero if it throws. A [`Helper`] does none of these, and is
//! reached through a stub that preserves every register.

use std::cell::Cell;

use carnot_bytecode::{Comparison, ConstantId, Instruction};
use carnot_vm::cache::{CallCache, Feedback, GlobalCache, KeyedCache, NamedCache, seen};
use carnot_vm::operations::{self, BinaryOperator, UnaryOperator};
use carnot_vm::*;

/// What a function hands back to compiled code.
trait Outcome {
    fn into_word(self) -> u64;
}

impl<T: Outcome> Outcome for JsResult<T> {
    #[inline(always)]
    fn into_word(self) -> u64 {
        self.map_or(0, T::into_word)
    }
}

macro_rules! outcomes {
    ($($type:ty: |$this:pat_param| $word:expr;)*) => {$(
        impl Outcome for $type {
            #[inline(always)]
            fn into_word(self) -> u64 {
                let $this = self;
                $word
            }
        }
    )*};
}

outcomes! {
    Value: |value| value.bits();
    bool: |value| Value::from(value).bits();
    (): |()| Value::UNDEFINED.bits();
    Throw: |_| 0;
    u64: |word| word;
}

/// A table of functions, for making a stub of each.
pub trait Listed: Sized + 'static {
    const ALL: &[Self];
}

macro_rules! functions {
    ($(#[$table_meta:meta])* $table:ident { $($(#[$meta:meta])* $name:ident($vm:ident $(, $parameter:ident: $type:ty)*) => $body:expr;)* }) => {
        $(#[$table_meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $table {
            $($(#[$meta])* $name),*
        }

        impl Listed for $table {
            const ALL: &[$table] = &[$($table::$name),*];
        }

        impl $table {

            pub fn address(self) -> usize {
                match self {
                    $(Self::$name => {
                        extern "C" fn function($vm: &mut Vm $(, $parameter: $type)*) -> u64 {
                            $body.into_word()
                        }
                        function as *const () as usize
                    })*
                }
            }
        }
    };
}

type Flags<'a> = &'a Cell<u8>;

functions! {
    Operation {
        Interrupt(vm) => vm.interrupted();
        Sample(vm, tier: Tier, is_entry: bool) => vm.sample(tier, is_entry);
        Throw(vm, value: Value) => vm.throw(value);
        CheckCallee(vm, callee: Value, site: &CallCache, constructs: bool) => operations::check_callee(vm, callee, constructs, site).map(Value::from);
        /// Gives the code to go on in, or else `undefined`.
        TierUp(vm, feedback: Gc<Feedback>, frame: Frame, offset: u32) => tier_up(vm, feedback, frame, offset);
        BadCallee(vm, callee: Value, constructs: bool) => operations::bad_callee(vm, callee, constructs);
        /// Runs an instruction on the frame at the top of the stack, which holds just its operands.
        ExecuteDetached(vm, callee: Gc<Closure>, feedback: Gc<Feedback>, instruction: &Instruction) => execute_detached(vm, callee, feedback, instruction);
        SuspendDetached(vm, frame: Frame, instruction: &Instruction, offset: u32, registers: usize) =>
            vm.above_arguments(registers, |vm| suspend(vm, frame, instruction, offset));
        Execute(vm, frame: Frame, feedback: Gc<Feedback>, instruction: &Instruction) => execute(vm, frame, feedback, instruction);
        Suspend(vm, frame: Frame, instruction: &Instruction, offset: u32) => suspend(vm, frame, instruction, offset);

        Add(vm, left: Value, right: Value, site: Flags) => operations::binary(vm, BinaryOperator::Add, left, right, site);
        Binary(vm, left: Value, right: Value, site: Flags, operator: BinaryOperator) => operations::binary(vm, operator, left, right, site);
        Unary(vm, value: Value, site: Flags, operator: UnaryOperator) => operations::unary(vm, operator, value, site);
        Compare(vm, left: Value, right: Value, site: Flags, comparison: Comparison) => operations::compare(vm, comparison, left, right, site);
        ToKey(vm, value: Value) => value.to_primitive(vm, Hint::String);
        InstanceOf(vm, value: Value, constructor: Value, site: &CallCache) => operations::observed_instance_of(vm, value, constructor, site);

        GetNamed(vm, value: Value, cache: &NamedCache) => cache.load(vm, value, value);
        SetNamed(vm, target: Value, value: Value, cache: &NamedCache) => cache.store(vm, target, value);
        DefineNamed(vm, target: Value, value: Value, cache: &NamedCache) => cache.define(vm, target, value);
        GetKeyed(vm, base: Value, key: Value, cache: &KeyedCache) => cache.load(vm, base, key);
        SetKeyed(vm, base: Value, key: Value, value: Value, cache: &KeyedCache) => cache.store(vm, base, key, value);
        In(vm, base: Value, key: Value, cache: &KeyedCache) => cache.has(vm, base, key);
        GetGlobal(vm, cache: &GlobalCache, unit: Gc<CodeUnit>, for_typeof: bool) => cache.load(vm, unit, for_typeof);
        SetGlobal(vm, cache: &GlobalCache, unit: Gc<CodeUnit>, value: Value, strict: bool) => cache.store(vm, unit, value, strict);
        SetScoped(vm, scope: Gc<Scope>, slot: u32, value: Value, site: Flags) =>
            site.set(if scope.assign(vm, slot as usize, value) { seen::MUTABLE } else { 0 });

        CoerceThis(vm, this: Value) => operations::coerce_this(vm, this);
        Concatenate(vm, left: JsString, right: JsString) => left.concat(vm, right).map(Value::from);
        Push(vm, array: Gc<Array>, value: Value) => array.push(vm, value).map(|()| Value::from(array.len()));
        DefineElement(vm, array: Gc<Array>, index: Value, value: Value) => define_element(vm, array, index, value);
        Apply(vm, callee: Object, this: Value, arguments: Value) => operations::apply(vm, callee, this, arguments);
        CallSpread(vm, callee: Object, this: Value, array: Gc<Array>, constructs: bool) => operations::call_spread(vm, callee, this, array, constructs);
        CopyArray(vm, source: Gc<Array>) => operations::copy_array(vm, source).map(Value::from);
        NewRegExp(vm, feedback: Gc<Feedback>, constant: u32) => operations::new_regexp(vm, feedback, ConstantId(constant)).map(Value::from);
        HasOwnProperty(vm, object: Object, key: Value) => key.to_property_key(vm).and_then(|key| object.has_own_property(vm, key));
        CollectionInsert(vm, collection: Gc<KeyedCollection>, key: Value, value: Value) => collection.insert(vm, key, value).map(|()| Value::from(collection));

        // These take a list of values, which may lie at the top of the stack.
        CallWithList(vm, first: *const Value, count: u32, callee: Value, this: Value) =>
            with_list(vm, first, count, |vm, values| vm.call(callee, this, values));
        NewArguments(vm, first: *const Value, count: u32, callee: Value) =>
            with_list(vm, first, count, |vm, values| Value::from(vm.create_arguments(callee.defined(), values)));
        NewArrayOf(vm, first: *const Value, count: u32, skip: usize) =>
            with_list(vm, first, count, |vm, values| Value::from(Array::from_slice(vm, values.get(skip..).unwrap_or_default())));

        NewScope(vm, record: Gc<ScopeRecord>, parent: Value) => Value::from(Scope::new(vm, record, parent));
        NewClosure(vm, record: Gc<Record>, scope: Value) => Value::from(Closure::new(vm, record, scope));
        NewLiteral(vm, frame: Frame, feedback: Gc<Feedback>, instruction: &Instruction) => new_literal(vm, frame, feedback, instruction);
    }
}

functions! {
    /// Each takes at most two arguments.
    Helper {
        /// The barrier for a young cell stored at `slot` of an old one.
        RememberStore(vm, owner: Gc<AnyCell>, slot: usize) => vm.remember_compiled_store(owner, slot);
        /// Makes the allocator of this size have a free cell.
        Refill(vm, size: usize) => vm.refill_allocator(size);
        TruncateDouble(_vm, bits: u64) => u64::from(operations::number_to_int32(f64::from_bits(bits)) as u32);
        /// Gives one or zero.
        StrictEquals(vm, left: Value, right: Value) => u64::from(left.strict_equals(vm, right));
        Flatten(vm, string: JsString) => { string.units(vm); };
        TypeOf(vm, value: Value) => Value::from(vm.name(value.type_of()));
    }
}

functions! {
    /// Called directly as a C function. It may allocate, but neither throws nor runs a script.
    Query {
        Character(vm, unit: u32) => Value::from(vm.character(unit as u16));
        CollectionGet(vm, collection: Gc<KeyedCollection>, key: Value) => collection.lookup(vm, key).unwrap_or(Value::UNDEFINED);
        CollectionHas(vm, collection: Gc<KeyedCollection>, key: Value) => collection.lookup(vm, key).is_some();
    }
}

fn tier_up(vm: &mut Vm, feedback: Gc<Feedback>, frame: Frame, offset: u32) -> u64 {
    crate::tiering::tier_up(vm, feedback, frame, offset, offset != crate::tiering::AT_ENTRY)
        .map_or(Value::UNDEFINED.bits(), |entry| entry as u64)
}

fn define_element(vm: &mut Vm, array: Gc<Array>, index: Value, value: Value) -> JsResult<()> {
    if index == Value::from(array.len()) && array.is_plain(vm) {
        return array.push(vm, value);
    }
    let key = index.to_property_key(vm)?;
    array.object().create_data_property_or_throw(vm, key, value)
}

fn with_list<R>(vm: &mut Vm, first: *const Value, count: u32, action: impl FnOnce(&mut Vm, &[Value]) -> R) -> R {
    // SAFETY: compiled code passes values on the JavaScript stack, and raising the top protects any that lie there.
    vm.above_arguments(count as usize, |vm| action(vm, unsafe { std::slice::from_raw_parts(first, count as usize) }))
}

fn execute_detached(
    vm: &mut Vm,
    callee: Gc<Closure>,
    feedback: Gc<Feedback>,
    instruction: &Instruction,
) -> JsResult<()> {
    let frame = vm.top();
    // SAFETY: the stack has slack for a frame.
    unsafe { (*frame.header()).callee = callee.object() };
    vm.above_arguments(feedback.register_count.into(), |vm| execute(vm, frame, feedback, instruction))
}

pub extern "C" fn dispatch_call(vm: &mut Vm, count: usize) -> u64 {
    // SAFETY: the generic entry has laid out the call.
    unsafe { vm.dispatch_call(count) }.into_word()
}

pub extern "C" fn call_native(vm: &mut Vm, count: usize, callee: Gc<NativeFunction>) -> u64 {
    // SAFETY: the generic entry has laid out the call.
    unsafe { vm.call_native(callee.object(), callee.native.function, None, count) }.into_word()
}

pub extern "C" fn dispatch_construct(vm: &mut Vm, count: usize) -> u64 {
    // SAFETY: the generic entry has laid out the construction.
    unsafe { vm.dispatch_construct(count) }.into_word()
}

#[inline(always)]
fn execute(vm: &mut Vm, frame: Frame, feedback: Gc<Feedback>, instruction: &Instruction) -> JsResult<()> {
    // SAFETY: compiled code passes its own frame, feedback and instruction.
    unsafe { vm.execute(frame, feedback, instruction) }
}

fn suspend(vm: &mut Vm, frame: Frame, instruction: &Instruction, offset: u32) -> Value {
    // SAFETY: compiled code passes its own frame, and the instruction at that offset.
    unsafe { vm.suspend_frame(frame, instruction, offset) }
}

fn new_literal(vm: &mut Vm, frame: Frame, feedback: Gc<Feedback>, instruction: &Instruction) -> Value {
    // SAFETY: compiled code passes its own frame, feedback and instruction.
    unsafe {
        match *instruction {
            Instruction::NewObject { keys, values, site, .. } => {
                operations::new_object(vm, feedback, keys, feedback.literal_shape(site), frame.values(values)).into()
            }
            Instruction::NewArray { values, .. } => Array::from_slice(vm, frame.values(values)).into(),
            _ => unreachable!("the instruction is a literal"),
        }
    }
}
