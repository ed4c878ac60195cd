//! The `stack` of errors. Frames are captured at once, and turned into text only when it is first read.
//!
//! A private symbol holds a list: three words for each frame, the number of frames to show, and the value of
//! `stack` once there is one.

use std::ops::ControlFlow;

use super::call_site::Site;
use crate::prelude::*;

const WORDS_PER_FRAME: usize = 3;

/// The `stack` property that all errors of a realm share.
pub(super) fn accessor(vm: &mut Vm) -> Property {
    static HALVES: [Native; 2] = [Native::new("", 0, get_stack), Native::new("", 1, set_stack)];
    let accessor = realm_cache(vm, Slot::StackAccessor as usize, |vm| {
        let [getter, setter] = HALVES.each_ref().map(|native| closure(vm, native, []));
        Accessor::new(vm, getter, setter)
    });
    Property::new(accessor, Attributes::CONFIGURABLE | Attributes::ACCESSOR)
}

/// Records the running frames, without the innermost call of `hidden` and those above it.
pub(super) fn capture(vm: &mut Vm, object: Object, mut hidden: Option<Gc<Closure>>) {
    let limit = vm.intrinsic(Intrinsic::Error).data_property(vm, vm.key(Name::StackTraceLimit));
    let Some(limit) = limit.and_then(Value::as_number).map(|limit| limit as usize) else {
        return object.put(vm, WellKnown::Stack, Value::UNDEFINED, Attributes::WRITABLE);
    };
    // The frames keep these values alive. One frame past the limit tells whether the last is a construction.
    let mut words = Vec::with_capacity((limit.min(16) + 1) * WORDS_PER_FRAME + 2);
    let mut count = 0;
    vm.walk_stack(|frame| {
        match hidden {
            Some(function) => hidden = (Some(function) != frame.function).then_some(function),
            None => {
                words.extend([
                    frame.function.map_or(frame.record.into(), Value::from),
                    frame.offset.into(),
                    frame.this,
                ]);
                count += 1;
            }
        }
        if count > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    words.extend([count.min(limit).into(), Value::EMPTY]);
    let frames = List::<Value>::from_slice(vm, &words);
    for (index, shape) in words.iter().enumerate().filter_map(|(index, word)| Some((index, word.downcast::<Shape>()?)))
    {
        // Optimized code never made this receiver; an empty object of its class names the frame just as well.
        let stand_in = vm.new_object_with_prototype(shape.prototype.get());
        frames.set(vm, index, stand_in.into());
    }
    object.put(vm, WellKnown::Stack, frames, Attributes::WRITABLE);
}

/// The frames that [`capture`] recorded, innermost first.
fn sites(words: Gc<List>) -> impl Iterator<Item = Site> {
    let frame = move |index: usize| {
        let &[function, offset, this] = words.as_slice().as_chunks::<WORDS_PER_FRAME>().0.get(index)?;
        let closure = function.downcast::<Closure>();
        let record = closure.map(|closure| closure.record()).or_else(|| function.downcast())?;
        Some(StackFrame { record, function: closure, offset: offset.as_int()? as u32, this })
    };
    let count = words.get(words.len() - 2).as_int().unwrap_or(0) as usize;
    (0..count).filter_map(move |index| Some(Site::new(frame(index)?, frame(index + 1))))
}

/// The frames that made an error, innermost first.
pub(crate) fn sites_of(vm: &mut Vm, error: Value) -> impl Iterator<Item = Site> + use<> {
    let words = error.as_object().and_then(|error| error.get_private(vm, WellKnown::Stack)?.downcast());
    words.into_iter().flat_map(sites)
}

/// <https://v8.dev/docs/stack-trace-api#stack-trace-collection-for-custom-exceptions>
pub(super) fn capture_stack_trace(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let object = args.get(0).as_object().filter(|object| !object.kind().is_proxy());
    let object = object.ok_or_else(|| vm.raise(message::INVALID_ARGUMENT, args.get(0)))?;
    let descriptor = accessor(vm).into();
    object.define_property_or_throw(vm, vm.key(Name::Stack), &descriptor)?;
    capture(vm, object, args.get(1).downcast());
    Ok(Value::UNDEFINED)
}

/// The nearest of `this` and its prototypes that has a stack, and what it holds.
fn find_holder(vm: &mut Vm, this: Value) -> Option<(Object, Value)> {
    let mut object = this.as_object()?;
    loop {
        match object.get_private(vm, WellKnown::Stack) {
            Some(stack) => return Some((object, stack)),
            None => object = object.prototype(vm)?,
        }
    }
}

fn get_stack(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let Some((holder, stored)) = find_holder(vm, this) else { return Ok(Value::UNDEFINED) };
    let Some(words) = stored.downcast::<List>() else { return Ok(stored) };
    let stack = words.get(words.len() - 1).present().map_or_else(|| prepare(vm, holder, words), Ok)?;
    words.set(vm, words.len() - 1, stack);
    Ok(stack)
}

fn set_stack(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    match find_holder(vm, this).map(|(holder, stored)| (holder, stored.downcast::<List>())) {
        Some((_, Some(words))) => words.set(vm, words.len() - 1, args.get(0)),
        Some((holder, None)) => holder.put(vm, WellKnown::Stack, args.get(0), Attributes::WRITABLE),
        None => {}
    }
    Ok(Value::UNDEFINED)
}

/// Whether `Error.prepareStackTrace` is running. The stacks that it reads get the usual form.
#[derive(Default)]
struct Preparing(bool);

/// <https://v8.dev/docs/stack-trace-api#customizing-stack-traces>
fn prepare(vm: &mut Vm, error: Object, words: Gc<List>) -> JsResult<Value> {
    let constructor = vm.intrinsic(Intrinsic::Error);
    let hook = constructor.get(vm, "prepareStackTrace")?;
    if !hook.is_callable() || vm.extension::<Preparing>().0 {
        return format(vm, error, words).map(Value::from);
    }
    let call_sites = Array::new(vm);
    for site in sites(words) {
        let call_site = site.to_object(vm);
        call_sites.push(vm, call_site)?;
    }
    vm.extension::<Preparing>().0 = true;
    let result = vm.call(hook, constructor, &[error.into(), call_sites.into()]);
    vm.extension::<Preparing>().0 = false;
    result
}

fn format(vm: &mut Vm, error: Object, words: Gc<List>) -> JsResult<JsString> {
    let mut text = StringBuilder::new();
    match vm.attempt(|vm| super::to_string(vm, error.into()))? {
        Ok(header) => text.push_string(vm, header),
        Err(_) => text.push_str("<error>"),
    }
    for site in sites(words) {
        text.push_str("\n    at ");
        text.push_str(&site.describe(vm));
    }
    text.finish(vm)
}
