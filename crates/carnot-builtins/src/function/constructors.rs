//! The constructors that make functions of each kind from text, and the prototypes of the special kinds.

use carnot_bytecode::FunctionKind;

use crate::prelude::*;

pub(crate) static FUNCTION: Blueprint = Blueprint::function(
    Native::constructor("Function", 1, |vm, _, args| {
        create(vm, args, FunctionKind::Normal, Intrinsic::FunctionPrototype)
    }),
    &[prototype(Intrinsic::FunctionPrototype)],
);

macro_rules! function_kinds {
    ($($constructor:ident, $prototype:ident = $kind:ident, $name:ident, $parent:ident $(, $instances:ident)?;)*) => {$(
        pub(crate) static $constructor: Blueprint = Blueprint::function(
            Native::constructor(stringify!($name), 1, |vm, _, args| {
                create(vm, args, FunctionKind::$kind, Intrinsic::$parent)
            }),
            &[prototype(Intrinsic::$parent)],
        )
        .inheriting(Some(Intrinsic::Function));

        pub(crate) static $prototype: Blueprint = Blueprint::object(&[
            $(intrinsic("prototype", Intrinsic::$instances).attributes(Attributes::CONFIGURABLE),)?
            intrinsic("constructor", Intrinsic::$name).attributes(Attributes::CONFIGURABLE),
            to_string_tag(stringify!($name)),
        ])
        .inheriting(Some(Intrinsic::FunctionPrototype));
    )*};
}

function_kinds! {
    ASYNC, ASYNC_PROTOTYPE = Async, AsyncFunction, AsyncFunctionPrototype;
    GENERATOR, GENERATOR_PROTOTYPE = Generator, GeneratorFunction, GeneratorFunctionPrototype, GeneratorPrototype;
    ASYNC_GENERATOR, ASYNC_GENERATOR_PROTOTYPE =
        AsyncGenerator, AsyncGeneratorFunction, AsyncGeneratorFunctionPrototype, AsyncGeneratorPrototype;
}

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>
fn create(vm: &mut Vm, args: Args, kind: FunctionKind, default_prototype: Intrinsic) -> JsResult<Value> {
    let empty = vm.empty_string().into();
    let (body, names) = args.as_slice().split_last().unwrap_or((&empty, &[]));
    let mut parameters = StringBuilder::new();
    for (index, name) in names.iter().enumerate() {
        let name = name.to_string(vm)?;
        parameters.push_str(if index == 0 { "" } else { "," });
        parameters.push_string(vm, name);
    }
    let body = body.to_string(vm)?.units(vm);
    parameters.check(vm)?;
    let function = vm.create_dynamic_function(kind, parameters.units(), body)?.object();
    let prototype = instance_prototype(vm, args, default_prototype)?;
    function.ordinary_set_prototype_of(vm, Some(prototype));
    Ok(function.into())
}
