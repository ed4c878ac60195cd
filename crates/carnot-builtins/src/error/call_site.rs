//! One frame of a stack trace, as text and as a CallSite: <https://v8.dev/docs/stack-trace-api>

use carnot_bytecode::{FunctionInfo, FunctionKind};

use crate::prelude::*;

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    method("getColumnNumber", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.location()?.1.into()))),
    method("getEnclosingColumnNumber", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.start()?.1.into()))),
    method("getEnclosingLineNumber", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.start()?.0.into()))),
    method("getEvalOrigin", 0, |vm, this, _| ask(vm, this, |_, _| Some(Value::UNDEFINED))),
    method("getFileName", 0, get_file_name),
    method("getFunction", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.if_sloppy(site.frame.function?.into())))),
    method("getFunctionName", 0, |vm, this, _| ask(vm, this, |vm, site| Some(site.function_name(vm)?.into()))),
    method("getLineNumber", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.location()?.0.into()))),
    method("getMethodName", 0, |vm, this, _| ask(vm, this, |vm, site| Some(site.method_name(vm)?.into()))),
    method("getPosition", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.frame.position().into()))),
    method("getPromiseIndex", 0, |vm, this, _| ask(vm, this, |_, _| None)),
    method("getScriptNameOrSourceURL", 0, get_file_name),
    method("getThis", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.if_sloppy(site.frame.this)))),
    method("getTypeName", 0, |vm, this, _| ask(vm, this, |vm, site| Some(site.type_name(vm)?.into()))),
    method("isAsync", 0, is_awaiting),
    method("isConstructor", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.constructs.into()))),
    method("isEval", 0, |vm, this, _| ask(vm, this, |_, site| Some((site.info().kind == FunctionKind::Eval).into()))),
    method("isNative", 0, |vm, this, _| ask(vm, this, |_, site| Some(site.is_native().into()))),
    method("isPromiseAll", 0, is_awaiting),
    method("isToplevel", 0, |vm, this, _| ask(vm, this, |vm, site| Some(site.is_top_level(vm).into()))),
    method("toString", 0, to_string),
]);

instance! {
    struct CallSite { record: Gc<Record>, function: Option<Gc<Closure>>, offset: u32, this: Value, constructs: bool }
}

/// Answers a question about the frame of a CallSite. `None` becomes `null`.
fn ask(vm: &mut Vm, this: Value, question: fn(&mut Vm, Site) -> Option<Value>) -> JsResult<Value> {
    let site = receiver::<CallSite>(vm, this, "CallSite")?;
    let frame = StackFrame {
        record: site.record.get(),
        function: site.function.get(),
        offset: site.offset.get(),
        this: site.this.get(),
    };
    Ok(question(vm, Site { frame, constructs: site.constructs.get() }).unwrap_or(Value::NULL))
}

fn get_file_name(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    ask(vm, this, |vm, site| (!site.is_native()).then(|| vm.string(&site.info().source.name).into()))
}

/// A trace lists only running frames, and none that await them.
fn is_awaiting(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    ask(vm, this, |_, _| Some(Value::FALSE))
}

fn to_string(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    ask(vm, this, |vm, site| {
        let text = site.describe(vm);
        Some(vm.string(&text).into())
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub frame: StackFrame,
    constructs: bool,
}

impl Site {
    pub fn new(frame: StackFrame, caller: Option<StackFrame>) -> Self {
        let record = frame.record;
        let constructs = match record.info().kind {
            FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor => true,
            // A native constructor, which has no frame, may be calling back.
            FunctionKind::Normal if frame.this == record.unit().globals.get().into() => false,
            FunctionKind::Normal => frame.this.is_object() && caller.is_some_and(|caller| caller.is_constructing()),
            _ => false,
        };
        Site { frame, constructs }
    }

    pub fn to_object(self, vm: &mut Vm) -> Value {
        let (prototype, StackFrame { record, function, offset, this }) =
            (vm.intrinsic(Intrinsic::CallSitePrototype), self.frame);
        let create = |base| CallSite {
            base,
            record: Field::new(record),
            function: Field::new(function),
            offset: Field::new(offset),
            this: Field::new(this),
            constructs: Field::new(self.constructs),
        };
        vm.new_instance(Some(prototype), create).into()
    }

    /// What follows `at` in a stack.
    pub fn describe(self, vm: &mut Vm) -> String {
        let place = if self.is_native() {
            ANONYMOUS.to_owned()
        } else {
            self.info().source.locate(self.frame.position()).to_string()
        };
        let name = self.function_name(vm).map(|name| name.to_rust_string(vm));
        match (self.type_name(vm).map(|name| name.to_rust_string(vm)), name.as_deref()) {
            (_, name) if self.constructs => format!("new {} ({place})", name.unwrap_or(ANONYMOUS)),
            (Some(owner), name) if !name.is_some_and(|name| name.contains([' ', '.'])) => {
                format!("{owner}.{} ({place})", name.unwrap_or(ANONYMOUS))
            }
            (_, Some(name)) => format!("{name} ({place})"),
            (_, None) => place,
        }
    }

    fn info<'a>(self) -> &'a FunctionInfo {
        self.frame.record.info()
    }

    pub fn is_native(self) -> bool {
        self.frame.record.unit().is_builtin()
    }

    fn is_top_level(self, vm: &Vm) -> bool {
        self.frame.this.is_nullish() || self.frame.this == vm.global_object().into()
    }

    /// Strict code does not give away its function or its `this`.
    fn if_sloppy(self, value: Value) -> Value {
        if self.info().strict { Value::UNDEFINED } else { value }
    }

    fn location(self) -> Option<(u32, u32)> {
        (!self.is_native()).then(|| self.info().source.line_and_column(self.frame.position()))
    }

    fn start(self) -> Option<(u32, u32)> {
        (!self.is_native()).then(|| self.info().source.line_and_column(self.info().span.start))
    }

    pub fn function_name(self, vm: &mut Vm) -> Option<JsString> {
        match self.info().kind {
            FunctionKind::Eval => Some(vm.string("eval")),
            _ => match self.frame.function {
                Some(function) => name_of(vm, function.object()),
                None => Some(self.frame.record.name(vm)).filter(|name| !name.is_empty()),
            },
        }
    }

    /// The function's name, if `this` has the function under it.
    fn method_name(self, vm: &mut Vm) -> Option<JsString> {
        let name = self.function_name(vm)?;
        let key = name.into_key(vm);
        (self.frame.this.as_object()?.data_property(vm, key)? == self.frame.function?.into()).then_some(name)
    }

    fn type_name(self, vm: &mut Vm) -> Option<JsString> {
        if self.is_top_level(vm) || self.constructs {
            return None;
        }
        let object = self.frame.this.as_object().or_else(|| vm.primitive_prototype(self.frame.this))?;
        let class_name = if object.is_constructor() { name_of(vm, object) } else { None };
        class_name.or_else(|| object.constructor_name(vm)).or_else(|| Some(vm.string("Object")))
    }
}

const ANONYMOUS: &str = "<anonymous>";

pub(crate) fn name_of(vm: &mut Vm, function: Object) -> Option<JsString> {
    function.data_property(vm, vm.key(Name::Name))?.as_string().filter(|name| !name.is_empty())
}
