//! The objects that each realm has one of. The library gives a [`crate::Blueprint`] for each.

macro_rules! intrinsics {
    ($($name:ident)*) => {
        /// `Private` holds the helpers that self-hosted code sees as its globals.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($name),*
        }

        impl Intrinsic {
            pub const ALL: &[Intrinsic] = &[$(Intrinsic::$name),*];
        }
    };
}

intrinsics! {
    Global Private Console Test262 Object ObjectPrototype ObjectToString Function FunctionPrototype ThrowTypeError
    Eval Reflect Proxy Json Math Atomics ParseInt ParseFloat Boolean BooleanPrototype Number NumberPrototype BigInt
    BigIntPrototype Symbol SymbolPrototype String StringPrototype StringIteratorPrototype Error ErrorPrototype
    EvalError EvalErrorPrototype RangeError RangeErrorPrototype ReferenceError ReferenceErrorPrototype SyntaxError
    SyntaxErrorPrototype TypeError TypeErrorPrototype UriError UriErrorPrototype AggregateError
    AggregateErrorPrototype SuppressedError SuppressedErrorPrototype CallSitePrototype Date DatePrototype RegExp
    RegExpPrototype RegExpStringIteratorPrototype Array ArrayPrototype ArrayValues ArrayToString ArrayUnscopables
    ArrayIteratorPrototype Map MapPrototype MapIteratorPrototype Set SetPrototype SetIteratorPrototype WeakMap
    WeakMapPrototype WeakSet WeakSetPrototype WeakRef WeakRefPrototype FinalizationRegistry
    FinalizationRegistryPrototype ArrayBuffer ArrayBufferPrototype SharedArrayBuffer SharedArrayBufferPrototype
    DataView DataViewPrototype TypedArray TypedArrayPrototype Int8Array Int8ArrayPrototype Uint8Array
    Uint8ArrayPrototype Uint8ClampedArray Uint8ClampedArrayPrototype Int16Array Int16ArrayPrototype Uint16Array
    Uint16ArrayPrototype Int32Array Int32ArrayPrototype Uint32Array Uint32ArrayPrototype Float16Array
    Float16ArrayPrototype Float32Array Float32ArrayPrototype Float64Array Float64ArrayPrototype BigInt64Array
    BigInt64ArrayPrototype BigUint64Array BigUint64ArrayPrototype Iterator IteratorPrototype IteratorHelperPrototype
    WrapForValidIteratorPrototype AsyncIteratorPrototype AsyncFromSyncIteratorPrototype Promise PromisePrototype
    GeneratorFunction GeneratorFunctionPrototype GeneratorPrototype AsyncFunction AsyncFunctionPrototype
    AsyncGeneratorFunction AsyncGeneratorFunctionPrototype AsyncGeneratorPrototype DisposableStack
    DisposableStackPrototype AsyncDisposableStack AsyncDisposableStackPrototype
}
