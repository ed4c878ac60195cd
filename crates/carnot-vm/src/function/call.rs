//! Calling from Rust.
//!
//! A caller lays the callee, `this` and the arguments at the top of the JavaScript stack, where the
//! callee's frame will be, and then dispatches on the kind of the callee. For a construction, the new
//! target takes the place of `this`.

use carnot_bytecode::FunctionKind;

use crate::*;

impl Vm {
    /// Throws unless this many more values fit the stack.
    #[inline(always)]
    pub fn check_argument_count(&mut self, count: usize) -> JsResult<()> {
        if self.stack.has_room_for(count) { Ok(()) } else { Err(self.stack_overflow()) }
    }

    #[inline(always)]
    fn lay_out(&mut self, callee: Object, this: Value, arguments: &[Value]) -> JsResult<()> {
        self.poll_interrupt()?;
        self.check_argument_count(arguments.len())?;
        // SAFETY: the room was just checked, and the arguments lie below the top if they are on the stack.
        unsafe { self.stack.top.lay_out(callee, this, arguments.iter().copied()) };
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-call>
    #[inline]
    pub fn call(&mut self, callee: impl Into<Value>, this: impl Into<Value>, arguments: &[Value]) -> JsResult<Value> {
        self.call_value(callee.into(), this.into(), arguments)
    }

    fn call_value(&mut self, callee: Value, this: Value, arguments: &[Value]) -> JsResult<Value> {
        let Some(function) = callee.as_object().filter(|object| object.is_callable()) else {
            return Err(self.raise(message::NOT_A_FUNCTION, Quoted(callee)));
        };
        self.lay_out(function, this, arguments)?;
        // SAFETY: the call was just laid out.
        unsafe { self.dispatch_call(arguments.len()) }
    }

    /// <https://tc39.es/ecma262/#sec-construct>; the new target, if given, must be a constructor.
    pub fn construct(
        &mut self,
        callee: impl Into<Value>,
        arguments: &[Value],
        new_target: Option<Object>,
    ) -> JsResult<Object> {
        let callee = callee.into();
        let Some(constructor) = callee.as_object().filter(|object| object.is_constructor()) else {
            return Err(self.raise(message::NOT_A_CONSTRUCTOR, Quoted(callee)));
        };
        self.lay_out(constructor, new_target.unwrap_or(constructor).into(), arguments)?;
        // SAFETY: the construction was just laid out.
        let result = unsafe { self.dispatch_construct(arguments.len()) }?;
        Ok(result.as_object().expect("a construction gives an object"))
    }

    /// # Safety
    /// A callable object, `this` and `count` arguments must lie at the top of the stack.
    #[inline(always)]
    pub unsafe fn dispatch_call(&mut self, count: usize) -> JsResult<Value> {
        // SAFETY: upheld by the caller; each arm casts to the layout of its kind.
        unsafe {
            let callee = (*self.stack.top.header()).callee;
            match callee.kind() {
                Kind::Closure => self.call_closure(callee.cast(), count),
                Kind::NativeFunction => {
                    self.call_native(callee, callee.cast::<NativeFunction>().native.function, None, count)
                }
                _ => self.dispatch_rare(callee, None, count),
            }
        }
    }

    /// # Safety
    /// A constructor, a new target and `count` arguments must lie at the top of the stack.
    pub unsafe fn dispatch_construct(&mut self, count: usize) -> JsResult<Value> {
        // SAFETY: upheld by the caller; each arm casts to the layout of its kind.
        unsafe {
            let frame = self.stack.top;
            let (callee, new_target) = ((*frame.header()).callee, frame.slot(0).cast::<Object>().read());
            match callee.kind() {
                Kind::Closure => {
                    let this = self.begin_construction(callee.cast(), new_target, count)?;
                    let result = self.call_closure(callee.cast(), count)?;
                    Ok(if result.is_object() { result } else { this })
                }
                Kind::NativeFunction => {
                    self.call_native(callee, callee.cast::<NativeFunction>().native.function, Some(new_target), count)
                }
                _ => self.dispatch_rare(callee, Some(new_target), count),
            }
        }
    }

    /// Turns the construction at the top of the stack into a call, and returns its `this`.
    ///
    /// # Safety
    /// As for `dispatch_construct`.
    #[inline]
    pub(crate) unsafe fn begin_construction(
        &mut self,
        callee: Gc<Closure>,
        new_target: Object,
        count: usize,
    ) -> JsResult<Value> {
        let (this, feedback) = self.above_arguments(count, |vm| {
            let feedback = callee.record().prepare(vm)?;
            let is_derived = feedback.kind == FunctionKind::DerivedConstructor;
            Ok((if is_derived { Value::UNDEFINED } else { vm.create_this(new_target)?.into() }, feedback))
        })?;
        if feedback.takes_new_target {
            self.new_target = new_target.into();
        }
        // SAFETY: the slot of `this` is part of the call.
        unsafe { self.stack.top.slot(0).write(this) };
        Ok(this)
    }

    /// Runs `action` with the call at the top of the stack safe from other calls, and seen by the collector.
    #[inline(always)]
    pub fn above_arguments<R>(&mut self, count: usize, action: impl FnOnce(&mut Vm) -> R) -> R {
        let frame = self.stack.top;
        self.stack.top = frame.next(count + 1);
        let result = action(self);
        self.stack.top = frame;
        result
    }

    /// # Safety
    /// The call must lie at the top of the stack.
    #[inline(always)]
    pub unsafe fn call_native(
        &mut self,
        callee: Object,
        function: NativeFn,
        new_target: Option<Object>,
        count: usize,
    ) -> JsResult<Value> {
        let frame = self.stack.top;
        // SAFETY: the callee is callable, and the frame stays untouched below the raised top.
        let (realm, this, args) = unsafe {
            (*frame.header()).context = new_target.map(Gc::erase);
            let this = if new_target.is_some() { Value::UNDEFINED } else { frame.slot(0).read() };
            (callee.record().unwrap_unchecked().realm.get(), this, Args::new(frame, count))
        };
        // A proxy has no realm of its own.
        let realm = if callee.kind() == Kind::CallableProxy { self.realm() } else { realm };
        self.above_arguments(count, |vm| vm.in_realm(realm, |vm| function(vm, this, args)))
    }

    /// # Safety
    /// The call must lie at the top of the stack.
    #[inline(always)]
    unsafe fn call_closure(&mut self, callee: Gc<Closure>, count: usize) -> JsResult<Value> {
        let record = callee.record();
        // SAFETY: upheld by the caller; a record above the interpreter has a compiler and an entry.
        unsafe {
            if record.tier() == Tier::Interpreter {
                return self.interpret_call(callee, count);
            }
            let compiler = self.options.compiler.unwrap_unchecked();
            self.activate(|vm| compiler.call(vm, record.entry.get(), count))
        }
    }

    /// Bound functions and proxies.
    ///
    /// # Safety
    /// The call or construction must lie at the top of the stack.
    #[inline(never)]
    unsafe fn dispatch_rare(
        &mut self,
        mut callee: Object,
        mut new_target: Option<Object>,
        mut count: usize,
    ) -> JsResult<Value> {
        let frame = self.stack.top;
        // SAFETY: upheld by the caller, and the room for more arguments is checked.
        unsafe {
            if callee.kind() == Kind::CallableProxy {
                return self.call_native(callee, self.library.call_proxy, new_target, count);
            }
            while let Some(bound) = callee.downcast::<BoundFunction>() {
                if let Some(leading) = bound.arguments.get() {
                    self.check_argument_count(count + leading.len())?;
                    frame.slot(1 + leading.len()).copy_from(frame.slot(1), count);
                    frame.slot(1).copy_from_nonoverlapping(leading.as_slice().as_ptr(), leading.len());
                    count += leading.len();
                }
                new_target = new_target.map(|target| if target == callee { bound.target.get() } else { target });
                callee = bound.target.get();
                frame.lay_out(callee, new_target.map_or(bound.this.get(), Value::from), [].into_iter());
            }
            if new_target.is_some() { self.dispatch_construct(count) } else { self.dispatch_call(count) }
        }
    }
}
