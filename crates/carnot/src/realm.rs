//! Realms: running code, and making values.

use carnot_builtins as builtins;
use carnot_vm::Vm;

use crate::class::Instance;
use crate::entry::{Context, Handle, Raw};
use crate::{
    Bindable, Class, Error, FromJs, Function, IntoJs, Object, Promise, Resolver, Result, Script, Source, Syntax, Value,
};

/// A global object with its own built-ins and modules. A new one costs microseconds, and is freed once nothing
/// refers to it. The realms of an engine share its limits, and can exchange values.
///
/// ```
/// let engine = carnot::Engine::new();
/// let script = engine.compile("globalThis.visits = (globalThis.visits ?? 0) + 1")?;
/// for _ in 0..3 {
///     assert_eq!(engine.new_realm()?.run::<u32>(&script)?, 1);
/// }
/// # Ok::<(), carnot::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Realm(pub(crate) Handle);

impl Realm {
    #[inline]
    pub(crate) fn enter<T>(&self, action: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        self.0.enter(|context, _| action(context))
    }

    /// Converts the result of an operation of the machine.
    pub(crate) fn produce<T: FromJs>(&self, action: impl FnOnce(&mut Vm) -> carnot_vm::JsResult<Raw>) -> Result<T> {
        self.enter(|context| context.run(action).and_then(|value| T::from_raw(value, context)))
    }

    /// Another realm in the same engine.
    pub fn new_realm(&self) -> Result<Realm> {
        self.enter(|context| {
            let realm = context.vm().create_realm();
            context.vm().set_realm(realm);
            crate::builder::expose_hooks(context);
            Ok(context.realm())
        })
    }

    /// Runs a classic script, and gives the value of its last statement.
    pub fn eval<T: FromJs>(&self, source: impl Into<Source>) -> Result<T> {
        let source = source.into();
        self.produce(|vm| vm.run_script(&source.0))
    }

    /// Parses a script once, for any realm of any engine to run.
    pub fn compile(&self, source: impl Into<Source>) -> Result<Script> {
        let source = source.into();
        self.enter(|context| context.run(|vm| vm.compile_script(&source.0))).map(Script)
    }

    pub fn run<T: FromJs>(&self, script: &Script) -> Result<T> {
        self.produce(|vm| {
            let function = vm.link(script.0.clone());
            vm.call(function, vm.global_object(), &[])
        })
    }

    /// A function with the source as its body. Its lines and columns are those of the source.
    pub fn compile_function(&self, parameters: &[&str], body: impl Into<Source>) -> Result<Function> {
        let source = body.into().0.as_function_body(parameters);
        self.produce(|vm| match carnot_bytecode::compile_function_body(&source, &vm.compile_options()) {
            Ok(function) => Ok(vm.link(function).into()),
            Err(error) => Err(vm.raise_compile_error(Some(&source), error)),
        })
    }

    /// Shows a stage of parsing a script or a module, and runs nothing.
    pub fn show_syntax(&self, source: &Source, is_module: bool, stage: Syntax) -> Result<String> {
        let show = |vm: &mut Vm| {
            let shown = carnot_bytecode::show_syntax(&source.0, is_module, stage, &vm.compile_options());
            shown.map_err(|error| vm.raise_compile_error(Some(&source.0), error))
        };
        self.enter(|context| context.run(show))
    }

    pub fn globals(&self) -> Result<Object> {
        self.produce(|vm| Ok(vm.global_object().into()))
    }

    /// A property of the global object.
    pub fn global<T: FromJs>(&self, name: &str) -> Result<T> {
        self.produce(|vm| vm.global_object().get(vm, name))
    }

    /// Sets a property of the global object to a value, or to a function made of a closure.
    pub fn set_global<Kind>(&self, name: &str, value: impl Bindable<Kind>) -> Result<()> {
        self.enter(|context| {
            let key = name.into_key(context)?;
            let value = value.bind(key, context)?;
            context.run(|vm| vm.global_object().set(vm, key, value))
        })
    }

    pub fn value(&self, value: impl IntoJs) -> Result<Value> {
        value.into_js(self)
    }

    /// `{}`
    pub fn object(&self) -> Result<Object> {
        self.produce(|vm| Ok(vm.new_object().into()))
    }

    pub fn function<Kind>(&self, name: &str, closure: impl Bindable<Kind>) -> Result<Function> {
        self.enter(|context| {
            let key = name.into_key(context)?;
            Function::from_raw(closure.bind(key, context)?, context)
        })
    }

    /// `JSON.parse(text)`
    pub fn parse_json<T: FromJs>(&self, text: &str) -> Result<T> {
        self.enter(|context| {
            let text = text.into_raw(context)?;
            let value =
                context.run(|vm| text.to_string(vm).and_then(|text| builtins::toolkit::parse_json(vm, text)))?;
            T::from_raw(value, context)
        })
    }

    /// The constructor of a class in this realm.
    pub fn class<T: Class>(&self) -> Result<Function> {
        self.enter(|context| Function::from_raw(crate::class::definition::<T>(context)?.constructor.into(), context))
    }

    /// Moves a value into a new object of its class.
    pub fn instance<T: Class>(&self, value: T) -> Result<Instance<T>> {
        self.enter(|context| {
            let prototype = crate::class::definition::<T>(context)?.prototype;
            Instance::from_raw(crate::class::instantiate(context, prototype, value), context)
        })
    }

    /// A promise, and the means to settle it later from any thread.
    pub fn promise(&self) -> Result<(Promise, Resolver)> {
        self.enter(|context| {
            let (promise, resolver) = Resolver::new(context);
            Ok((Promise::from_raw(promise, context)?, resolver))
        })
    }

    /// Runs several steps as one use of the engine: no other thread comes between them, they share one time limit,
    /// and jobs wait until the end or until [`Realm::run_jobs`].
    pub fn batch<T>(&self, steps: impl FnOnce() -> Result<T>) -> Result<T> {
        self.enter(|_| steps())
    }

    /// Runs the engine's promise jobs now. They also run whenever the outermost use of the engine ends.
    pub fn run_jobs(&self) -> Result<()> {
        self.enter(|context| context.run(Vm::run_jobs))
    }

    /// Within a [`Realm::batch`]: forgets the jobs that have not run.
    pub fn discard_jobs(&self) -> Result<()> {
        self.enter(|context| {
            context.vm().discard_jobs();
            Ok(())
        })
    }

    /// Settles the promises from `Atomics.waitAsync` whose wait has ended.
    pub fn poll_atomic_waits(&self) -> Result<()> {
        self.enter(|context| {
            builtins::poll_atomic_waits(context.vm());
            Ok(())
        })
    }

    /// Runs jobs, and blocks for as long as a promise from `Atomics.waitAsync` can still settle.
    pub fn finish_atomic_waits(&self) -> Result<()> {
        self.enter(|context| context.run(builtins::run_until_idle))
    }

    /// Within a [`Realm::batch`]: the rejected promises that nothing has handled, each with its reason.
    pub fn take_unhandled_rejections(&self) -> Result<Vec<(Promise, Error)>> {
        self.enter(|context| {
            let promises = builtins::take_unhandled_rejections(context.vm());
            let rejected = promises.filter_map(|promise| Some((promise, builtins::promise_outcome(promise)?.err()?)));
            rejected
                .map(|(promise, reason)| Ok((Promise::from_raw(promise, context)?, context.error_of(reason))))
                .collect()
        })
    }

    /// The bytes that survived the engine's last collection.
    pub fn memory_in_use(&self) -> Result<usize> {
        self.enter(|context| Ok(context.vm().heap().retained()))
    }
}
