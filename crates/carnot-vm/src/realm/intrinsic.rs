//! The objects that each realm has one of. The library gives a [`crate::Blueprint`] for each.

use crate::{Blueprint, Object, Table, Value, Vm};

/// An [`Intrinsic`], or the static [`Blueprint`] of an extension.
pub trait IntrinsicName: Copy {
    /// The object in the current realm.
    fn resolve(self, vm: &mut Vm) -> Object;
}

impl IntrinsicName for Intrinsic {
    #[inline]
    fn resolve(self, vm: &mut Vm) -> Object {
        vm.realm().known_intrinsic(self).unwrap_or_else(|| vm.create_intrinsic(self))
    }
}

impl IntrinsicName for &'static Blueprint {
    fn resolve(self, vm: &mut Vm) -> Object {
        let (realm, key) = (vm.realm(), Value::double(std::ptr::from_ref(self).addr() as f64));
        let known = realm.extra_intrinsics.get().and_then(|table| table.find_identical(key)?.value.get().as_object());
        known.unwrap_or_else(|| {
            let object = vm.create_body(self);
            let table = realm.extra_intrinsics.get().unwrap_or_else(|| Table::new(vm, 0));
            realm.extra_intrinsics.set(vm, Some(table));
            table.add_identical(vm, |vm, grown| realm.extra_intrinsics.set(vm, Some(grown)), key, object.into(), 0);
            vm.install_builtins(object, self.properties);
            object
        })
    }
}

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
    Global Private Test262 Object ObjectPrototype ObjectToString Function FunctionPrototype ThrowTypeError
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
