//! The rare operations that `CallRuntime` reaches. Each comment gives the arguments, then the result.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Runtime {
    /// `(fault, detail?)`: throws a [`Fault`], given as an int32. Never returns.
    ThrowFault,
    /// `(value)`: for destructuring; throws if it is nullish.
    RequireObjectCoercible,
    /// `(value) -> object`: for `with`.
    ToObject,
    /// `(object, key, strict) -> boolean`
    Delete,
    /// `(name) -> boolean`: sloppy `delete name` of a global.
    DeleteGlobal,
    /// `(object, value)`: `__proto__: value` in a literal.
    SetLiteralPrototype,
    /// `(target, source, excluded keys…)`: object spread and rest.
    CopyDataProperties,
    /// `(array, iterable)`: spread in an array literal.
    AppendSpread,
    /// `(iterable) -> array`: the arguments of `f(...iterable)`; the same array if it is pristine.
    SpreadForCall,
    /// `(constant as int32) -> array`: the cached object of a [`crate::Constant::Template`].
    TemplateObject,
    /// `(arguments, scope, constant as int32)`: maps an arguments object by a [`crate::Constant::ParameterMap`].
    MapArguments,

    /// `(constructor, heritage or empty) -> prototype`: checks the heritage and links both objects.
    CreateClass,
    /// `(object, key, function, flags)`, with the flags of [`method`]. Throws if the key is not configurable.
    DefineMethod,
    /// `(function, key)`: names an anonymous function or class after a computed key.
    SetFunctionName,
    /// `(description) -> name`, where the description starts with `#`, or is the class name for a brand.
    NewPrivateName,
    /// `(object, name) -> boolean`: `#name in object`.
    HasPrivate,
    /// `(base, key, receiver) -> value`
    GetSuperKeyed,
    /// `(base, key, value, receiver, strict)`
    SetSuper,

    /// `(object, name) -> boolean`: HasBinding of a `with` object, which consults `Symbol.unscopables`.
    HasWithBinding,
    /// `(object, name, strict) -> value`: GetBindingValue of a `with` or eval variable object.
    GetDynamicBinding,
    /// `(object, name, value, strict)`: SetMutableBinding of the same.
    SetDynamicBinding,
    /// `() -> object`: holds the variables that sloppy direct evals declare. It has no prototype, so `In` tests it.
    NewVariableObject,
    /// `(object, name)`: creates the variable as `undefined` unless it exists.
    DeclareEvalVariable,
    /// `(constant as int32)`: all the checks of Global- or EvalDeclarationInstantiation for a
    /// [`crate::Constant::Declarations`], then creates its lexical bindings and its variables.
    DeclareGlobals,
    /// `(name, function, configurable)`: CreateGlobalFunctionBinding.
    DefineGlobalFunction,
    /// `(name, function)`: evaluates a block-level function of Annex B in global code. Assigns unless a
    /// global lexical binding has the name.
    SetBlockFunctionGlobal,
    /// `(callee) -> boolean`: whether this is the current realm's `eval`.
    IsEval,
    /// `(source, scope, constant as int32) -> value`: runs a direct eval within a [`crate::Constant::EvalContext`].
    DirectEval,

    /// `(iterator, next)`: IteratorClose after a throw completion; swallows what `return` throws.
    AbortIterator,
    /// `(iterable) -> iterator`: the real iterator object, for `yield*`.
    GetIterator,
    /// `(iterable) -> iterator`: for `for await` and `yield*`; wraps a synchronous iterator.
    GetAsyncIterator,

    /// `() -> coroutine`, by the kind of the running function. For a generator this is the generator object:
    /// it is made after the parameters are bound, and returned by the first `Suspend`. A module is like
    /// a generator. For an async function it comes first of all.
    NewCoroutine,
    /// `(coroutine, value) -> promise of the async function, or undefined`: arranges the resumption.
    /// The result is the value of the `Suspend` that follows.
    Await,
    /// `(coroutine, value) -> promise`: ends an async function, which then returns the promise. Generators
    /// of both kinds and modules just return or throw; async generators await their operands themselves.
    ResolveAsync,
    /// `(coroutine, error) -> promise`
    RejectAsync,

    /// `(specifier, options) -> promise`
    DynamicImport,
    /// `() -> object`
    ImportMeta,

    /// `(value, is_async) -> method or undefined`: GetDisposeMethod, with its checks; undefined if nullish.
    GetDisposeMethod,
    /// `(error, suppressed) -> SuppressedError`
    NewSuppressedError,
}

/// The flags of [`Runtime::DefineMethod`].
pub mod method {
    pub const ENUMERABLE: i32 = 1;
    pub const GETTER: i32 = 2;
    pub const SETTER: i32 = 4;
    /// The key is computed, so the function still needs its name.
    pub const SET_NAME: i32 = 8;
}

macro_rules! faults {
    ($($(#[$meta:meta])* $name:ident,)*) => {
        /// An error that bytecode raises itself.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Fault {
            $($(#[$meta])* $name,)*
        }

        impl Fault {
            /// Indexed by discriminant.
            pub const ALL: &[Fault] = &[$(Fault::$name),*];
        }
    };
}

faults! {
    AssignToConstant,
    /// A call as the target of an assignment.
    InvalidAssignmentTarget,
    /// The detail is the class name.
    ClassCalledWithoutNew,
    DerivedConstructorResult,
    SuperCalledTwice,
    DeleteSuper,
    /// The detail is the result.
    IteratorResultNotObject,
    IteratorHasNoThrow,
    /// The detail of these three is the private name as a string.
    PrivateMethodWrite,
    PrivateGetterMissing,
    PrivateSetterMissing,
}
