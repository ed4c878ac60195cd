//! The rare operations behind `CallRuntime`. Their arguments are listed with [`Runtime`].

use carnot_bytecode::{Constant, ConstantId, Fault, FunctionKind, Runtime};

use super::{append_spread, classes, literals};
use crate::cache::Feedback;
use crate::*;

/// The arguments, whose types the generator guarantees.
#[derive(Clone, Copy)]
struct Operands<'a>(&'a [Value]);

impl Operands<'_> {
    fn value(self, index: usize) -> Value {
        self.0.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    fn cell<T: CellType>(self, index: usize) -> Gc<T> {
        self.0[index].downcast().expect("the generator passes this type")
    }

    fn object(self, index: usize) -> Object {
        self.cell(index)
    }

    fn int(self, index: usize) -> i32 {
        self.0[index].as_int().expect("the generator passes an int32")
    }

    fn flag(self, index: usize) -> bool {
        self.value(index).to_boolean()
    }

    fn key(self, vm: &mut Vm, index: usize) -> JsResult<PropertyKey> {
        self.0[index].to_property_key(vm)
    }
}

/// `function` is the one that is running.
pub fn call_runtime(vm: &mut Vm, operation: Runtime, function: Gc<Closure>, arguments: &[Value]) -> JsResult<Value> {
    let (operands, done) = (Operands(arguments), |()| Value::UNDEFINED);
    let feedback = function.record().prepare(vm)?;
    let (first, unit) = (operands.value(0), function.record().unit());
    match operation {
        Runtime::ThrowFault => Err(vm.raise(fault_message(Fault::ALL[operands.int(0) as usize]), operands.value(1))),
        Runtime::RequireObjectCoercible => require_object_coercible(vm, first),
        Runtime::ToObject => first.to_object(vm).map(Value::from),
        Runtime::Delete => delete(vm, operands),
        Runtime::DeleteGlobal => operands.key(vm, 0).and_then(|name| vm.delete_global(name)).map(Value::from),
        Runtime::SetLiteralPrototype => Ok(set_literal_prototype(vm, operands.object(0), operands.value(1))),
        Runtime::CopyDataProperties => {
            literals::copy_data_properties(vm, operands.object(0), operands.value(1), &arguments[2..]).map(done)
        }
        Runtime::AppendSpread => append_spread(vm, operands.cell(0), operands.value(1)).map(done),
        Runtime::SpreadForCall => spread_for_call(vm, first),
        Runtime::TemplateObject => literals::template_object(vm, feedback, ConstantId(operands.int(0) as u32)),
        Runtime::MapArguments | Runtime::DeclareGlobals | Runtime::DirectEval => with_constant(vm, feedback, operands),

        Runtime::CreateClass => classes::create_class(vm, operands.cell(0), operands.value(1)).map(Value::from),
        Runtime::DefineMethod => {
            let key = operands.key(vm, 1)?;
            classes::define_method(vm, operands.object(0), key, operands.object(2), operands.int(3)).map(done)
        }
        Runtime::SetFunctionName => {
            operands.key(vm, 1).and_then(|key| classes::set_function_name(vm, operands.object(0), key, "")).map(done)
        }
        Runtime::NewPrivateName => Ok(Symbol::new_private(vm, operands.cell(0)).into()),
        Runtime::HasPrivate => {
            let object =
                first.as_object().ok_or_else(|| vm.raise(message::IN_NOT_OBJECT, (operands.value(1), first)))?;
            Ok(object.get_private(vm, operands.cell::<Symbol>(1)).is_some().into())
        }
        Runtime::GetSuperKeyed => {
            let (base, key) = super_reference(vm, operands, message::CANNOT_READ_ANY)?;
            base.get_with_receiver(vm, key, operands.value(2))
        }
        Runtime::SetSuper => {
            let (base, key) = super_reference(vm, operands, message::CANNOT_SET_ANY)?;
            let stored = base.set_with_receiver(vm, key, operands.value(2), operands.value(3))?;
            if stored || !operands.flag(4) {
                Ok(Value::UNDEFINED)
            } else {
                Err(vm.store_refused(operands.value(3), key))
            }
        }

        Runtime::HasWithBinding => has_with_binding(vm, operands).map(Value::from),
        Runtime::GetDynamicBinding => match dynamic_binding(vm, operands, operands.flag(2))? {
            (name, true) => first.get(vm, name),
            (_, false) => Ok(Value::UNDEFINED),
        },
        Runtime::SetDynamicBinding => {
            let (name, _) = dynamic_binding(vm, operands, operands.flag(3))?;
            vm.set_property(first, name, operands.value(2), operands.flag(3)).map(done)
        }
        Runtime::NewVariableObject => Ok(vm.new_object_with_prototype(None).into()),
        Runtime::DeclareEvalVariable => match dynamic_binding(vm, operands, false)? {
            (name, false) => operands.object(0).create_data_property_or_throw(vm, name, Value::UNDEFINED).map(done),
            (_, true) => Ok(Value::UNDEFINED),
        },
        Runtime::DefineGlobalFunction => operands
            .key(vm, 0)
            .and_then(|name| vm.define_global_function(name, operands.value(1), operands.flag(2)))
            .map(done),
        Runtime::SetBlockFunctionGlobal => {
            operands.key(vm, 0).and_then(|name| vm.set_block_function_global(name, operands.value(1))).map(done)
        }
        Runtime::IsEval => Ok((first == vm.intrinsic(Intrinsic::Eval).into()).into()),

        Runtime::AbortIterator => {
            // SAFETY: the generator passes the outputs of `OpenIterator`.
            let iteration = unsafe { Iteration::from_parts(first, operands.value(1)) };
            vm.attempt(|vm| iteration.close(vm)).map(|_| Value::UNDEFINED)
        }
        Runtime::GetIterator => vm.get_iterator(first).map(Value::from),
        Runtime::GetAsyncIterator => vm.get_async_iterator(first).map(Value::from),

        Runtime::NewCoroutine => Coroutine::new(vm, function).map(Value::from),
        Runtime::Await => await_value(vm, operands.cell(0), operands.value(1)),
        Runtime::ResolveAsync => finish_async(vm, operands.cell(0), Ok(operands.value(1))),
        Runtime::RejectAsync => finish_async(vm, operands.cell(0), Err(operands.value(1))),
        Runtime::DynamicImport => (vm.library.dynamic_import)(vm, unit, first, operands.value(1)),
        Runtime::ImportMeta => (vm.library.import_meta)(vm, unit),
        Runtime::GetDisposeMethod => vm.get_dispose_method(first, operands.flag(1)),
        Runtime::NewSuppressedError => Ok((vm.library.create_suppressed_error)(vm, first, operands.value(1)).into()),
    }
}

/// The operations whose last argument names a constant, which tells them apart.
fn with_constant(vm: &mut Vm, feedback: Gc<Feedback>, operands: Operands) -> JsResult<Value> {
    match &feedback.code().constants[operands.int(operands.0.len() - 1) as usize] {
        Constant::ParameterMap(map) => {
            let arguments = operands.object(0).own_array().expect("the arguments object is new");
            MappedArguments::map(vm, arguments, operands.cell(1), map)?;
        }
        Constant::Declarations(declarations) => vm.declare_globals(declarations)?,
        Constant::EvalContext(context) => {
            return vm.eval(operands.value(0), feedback.record.get().unit(), Some(context), operands.value(1));
        }
        _ => unreachable!("no operation takes another constant"),
    }
    Ok(Value::UNDEFINED)
}

fn fault_message(fault: Fault) -> Message {
    match fault {
        Fault::AssignToConstant => message::ASSIGN_TO_CONSTANT,
        Fault::InvalidAssignmentTarget => message::INVALID_ASSIGNMENT_TARGET,
        Fault::ClassCalledWithoutNew => message::CLASS_CALLED_WITHOUT_NEW,
        Fault::DerivedConstructorResult => message::DERIVED_CONSTRUCTOR_RESULT,
        Fault::SuperCalledTwice => message::SUPER_CALLED_TWICE,
        Fault::DeleteSuper => message::DELETE_SUPER,
        Fault::IteratorResultNotObject => message::ITERATOR_RESULT_NOT_OBJECT,
        Fault::IteratorHasNoThrow => message::ITERATOR_HAS_NO_THROW,
        Fault::PrivateMethodWrite => message::PRIVATE_METHOD_WRITE,
        Fault::PrivateGetterMissing => message::PRIVATE_GETTER_MISSING,
        Fault::PrivateSetterMissing => message::PRIVATE_SETTER_MISSING,
    }
}

fn require_object_coercible(vm: &mut Vm, value: Value) -> JsResult<Value> {
    if !value.is_nullish() {
        return Ok(Value::UNDEFINED);
    }
    let culprit = vm.culprit(value);
    Err(vm.raise(message::CANNOT_DESTRUCTURE, (culprit, value)))
}

fn delete(vm: &mut Vm, operands: Operands) -> JsResult<Value> {
    let (object, key) = (operands.value(0).to_object(vm)?, operands.key(vm, 1)?);
    if operands.flag(2) {
        object.delete_property_or_throw(vm, key).map(|()| Value::TRUE)
    } else {
        object.delete(vm, key).map(Value::from)
    }
}

fn set_literal_prototype(vm: &mut Vm, object: Object, prototype: Value) -> Value {
    if prototype.is_object() || prototype.is_null() {
        object.ordinary_set_prototype_of(vm, prototype.as_object());
    }
    Value::UNDEFINED
}

fn spread_for_call(vm: &mut Vm, iterable: Value) -> JsResult<Value> {
    if vm.as_pristine_array(iterable).is_some_and(|array| !array.is(Array::HOLEY)) {
        return Ok(iterable);
    }
    let array = Array::new(vm);
    append_spread(vm, array, iterable).map(|()| array.into())
}

fn super_reference(vm: &mut Vm, operands: Operands, error: Message) -> JsResult<(Object, PropertyKey)> {
    let base = operands.value(0).as_object().ok_or_else(|| vm.raise(error, operands.value(0)))?;
    Ok((base, operands.key(vm, 1)?))
}

/// <https://tc39.es/ecma262/#sec-object-environment-records-hasbinding-n>
fn has_with_binding(vm: &mut Vm, operands: Operands) -> JsResult<bool> {
    let (name, true) = dynamic_binding(vm, operands, false)? else { return Ok(false) };
    match operands.object(0).get(vm, WellKnown::Unscopables)?.as_object() {
        Some(unscopables) => Ok(!unscopables.get(vm, name)?.to_boolean()),
        None => Ok(true),
    }
}

/// The name and whether the object still has it, which it must if `required`.
fn dynamic_binding(vm: &mut Vm, operands: Operands, required: bool) -> JsResult<(PropertyKey, bool)> {
    let name = operands.key(vm, 1)?;
    let exists = operands.object(0).has_property(vm, name)?;
    if required && !exists { Err(vm.raise(message::NOT_DEFINED, name)) } else { Ok((name, exists)) }
}

fn await_value(vm: &mut Vm, coroutine: Gc<Coroutine>, value: Value) -> JsResult<Value> {
    (vm.library.await_value)(vm, coroutine, value)?;
    Ok(if coroutine.function_kind() == FunctionKind::Async { coroutine.driver.get() } else { Value::UNDEFINED })
}

fn finish_async(vm: &mut Vm, coroutine: Gc<Coroutine>, outcome: Result<Value, Value>) -> JsResult<Value> {
    let promise = coroutine.driver.get().as_object().expect("an async function has a promise");
    (vm.library.settle_promise)(vm, promise, outcome).map(|()| promise.into())
}

impl Vm {
    /// <https://tc39.es/proposal-explicit-resource-management/#sec-getdisposemethod>, with the checks of
    /// CreateDisposableResource; `undefined` for a nullish value.
    pub fn get_dispose_method(&mut self, value: Value, is_async: bool) -> JsResult<Value> {
        static DISCARD_RESULT: Native = Native::new("", 0, |vm, this, args| {
            let promise = (vm.library.create_promise)(vm);
            let outcome = vm.attempt(|vm| vm.call(args.captures()[0], this, &[]))?;
            (vm.library.settle_promise)(vm, promise, outcome.map(|_| Value::UNDEFINED)).map(|()| promise.into())
        });
        if value.is_nullish() {
            return Ok(Value::UNDEFINED);
        }
        let lookup = |vm: &mut Vm, key| if value.is_object() { value.get_method(vm, key) } else { Ok(None) };
        if is_async && let Some(method) = lookup(self, WellKnown::AsyncDispose)? {
            return Ok(method);
        }
        let method = lookup(self, WellKnown::Dispose)?.ok_or_else(|| self.raise(message::NOT_DISPOSABLE, value))?;
        Ok(if is_async {
            NativeFunction::new(self, &DISCARD_RESULT, [method, Value::UNDEFINED]).into()
        } else {
            method
        })
    }
}
