//! Functions written in Rust.

use std::marker::PhantomData;

use crate::object::object_type;
use crate::*;

/// Takes the engine, `this` and the arguments.
pub type NativeFn = fn(&mut Vm, Value, Args) -> JsResult<Value>;

/// What an iterator's `next` does, without the result object: takes `this`, and gives `None` at the end.
pub type StepFn = fn(&mut Vm, Value) -> JsResult<Option<Value>>;

/// The arguments of a native function, which lie on the JavaScript stack.
#[derive(Clone, Copy)]
pub struct Args<'call> {
    frame: Frame,
    count: usize,
    lifetime: PhantomData<&'call [Value]>,
}

impl<'call> Args<'call> {
    /// # Safety
    /// The frame must hold a callee, a new target and `count` arguments for all of `'call`.
    #[inline(always)]
    pub(crate) unsafe fn new(frame: Frame, count: usize) -> Self {
        Args { frame, count, lifetime: PhantomData }
    }

    /// `undefined` past the end.
    #[inline(always)]
    pub fn get(self, index: usize) -> Value {
        self.as_slice().get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    pub fn as_slice(self) -> &'call [Value] {
        // SAFETY: the arguments follow `this`, and nothing writes them during the call.
        unsafe { std::slice::from_raw_parts(self.frame.slot(1), self.count) }
    }

    /// The arguments from `start` on.
    #[inline(always)]
    pub fn rest(self, start: usize) -> &'call [Value] {
        self.as_slice().get(start..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn callee(self) -> Object {
        // SAFETY: the header of a running call holds its callee.
        unsafe { (*self.frame.header()).callee }
    }

    /// `None` in an ordinary call.
    #[inline(always)]
    pub fn new_target(self) -> Option<Object> {
        // SAFETY: for a native function, this word of the header holds the new target.
        unsafe { (*self.frame.header()).context }.and_then(Gc::downcast)
    }

    /// The values that [`NativeFunction::new`] stored in the callee.
    #[inline]
    pub fn captures(self) -> [Value; 2] {
        self.callee()
            .downcast::<NativeFunction>()
            .map_or([Value::UNDEFINED; 2], |function| function.captures.each_ref().map(Field::get))
    }
}

/// A built-in that the compilers know, and can replace with inline code or a direct call.
#[derive(Clone, Copy, Debug)]
pub enum Leaf {
    ArrayConstructor,
    ArrayIsArray,
    ArrayPop,
    ArrayPush,
    CollectionGet,
    /// With the kind of the receiver, as for the next two.
    CollectionHas(Kind),
    CollectionInsert(Kind),
    CollectionSize(Kind),
    /// The helpers of self-hosted code, as are `DirectCall`, `LengthOf` and `ToObject`.
    DefineElement,
    DirectCall,
    LengthOf,
    ToObject,
    DataViewGet(ElementType),
    DataViewSet(ElementType),
    FunctionApply,
    FunctionCall,
    FunctionHasInstance,
    HasOwnProperty,
    MathAbs,
    MathCeil,
    MathClz32,
    MathFloor,
    MathFround,
    MathImul,
    MathMax,
    MathMin,
    MathRound,
    MathSqrt,
    MathTrunc,
    /// A function of the number that the first argument converts to, and of nothing else.
    MathUnary(extern "C" fn(f64) -> f64),
    MathBinary(extern "C" fn(f64, f64) -> f64),
    StringCharAt,
    StringCharCodeAt,
    StringCodePointAt,
    StringFromCharCode,
    TypedArrayLength,
}

/// The static description of a native function.
#[derive(Clone, Copy, Debug)]
pub struct Native {
    /// With any `get ` or `set `.
    pub name: &'static str,
    pub length: u8,
    pub function: NativeFn,
    /// Whether it has [[Construct]]; it then tells the two apart by [`Args::new_target`].
    pub constructs: bool,
    pub leaf: Option<Leaf>,
    /// Lets loops step an iterator whose `next` this is without result objects.
    pub step: Option<StepFn>,
}

impl Native {
    /// Stands for the name that a function holds as its second capture.
    pub const CAPTURED_NAME: &str = "#";

    pub const fn new(name: &'static str, length: u8, function: NativeFn) -> Self {
        Native { name, length, function, constructs: false, leaf: None, step: None }
    }

    pub const fn constructor(name: &'static str, length: u8, function: NativeFn) -> Self {
        Native { constructs: true, ..Self::new(name, length, function) }
    }

    pub const fn leaf(self, leaf: Leaf) -> Self {
        Native { leaf: Some(leaf), ..self }
    }
}

#[repr(C)]
pub struct NativeFunction {
    base: ObjectBase,
    record: Field<Gc<Record>>,
    pub native: &'static Native,
    pub captures: [Field<Value>; 2],
}

object_type!(NativeFunction, Kind::NativeFunction);

impl NativeFunction {
    /// A function of the current realm. It reads `captures` through [`Args::captures`].
    #[inline]
    pub fn new(vm: &mut Vm, native: &'static Native, captures: [Value; 2]) -> Gc<NativeFunction> {
        let shape = vm.realm_shape(RealmShape::NativeFunction);
        Self::with_shape(vm, shape, native, captures)
    }

    #[inline]
    pub(crate) fn with_shape(
        vm: &mut Vm,
        shape: Gc<Shape>,
        native: &'static Native,
        captures: [Value; 2],
    ) -> Gc<NativeFunction> {
        let record = Field::new(vm.native_record());
        let function = vm.allocate(NativeFunction {
            base: ObjectBase::new(shape),
            record,
            native,
            captures: captures.map(Field::new),
        });
        function.set_flag(if native.constructs { ObjectBase::CONSTRUCTOR } else { 0 });
        function
    }
}

impl Value {
    #[inline]
    pub fn as_native(self) -> Option<&'static Native> {
        Some(self.downcast::<NativeFunction>()?.native)
    }
}
