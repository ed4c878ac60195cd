//! Defining classes, methods and accessors.

use carnot_bytecode::method;

use crate::*;

/// Links a class to its heritage, which is empty if it has none, and returns its prototype.
pub(super) fn create_class(vm: &mut Vm, constructor: Gc<Constructor>, heritage: Value) -> JsResult<Object> {
    let parent = match heritage.as_object() {
        None if heritage.is_empty() => Some(vm.intrinsic(Intrinsic::ObjectPrototype)),
        None if heritage.is_null() => None,
        Some(superclass) if superclass.is_constructor() => {
            let parent = superclass.get(vm, Name::Prototype)?;
            if !parent.is_object() && !parent.is_null() {
                return Err(vm.raise(message::HERITAGE_PROTOTYPE, parent));
            }
            constructor.object().ordinary_set_prototype_of(vm, Some(superclass));
            parent.as_object()
        }
        _ => return Err(vm.raise(message::HERITAGE_NOT_CONSTRUCTOR, heritage)),
    };
    Ok(constructor.attach_prototype(vm, parent))
}

pub(super) fn define_method(
    vm: &mut Vm,
    object: Object,
    key: PropertyKey,
    function: Object,
    flags: i32,
) -> JsResult<()> {
    let mut descriptor = PropertyDescriptor {
        enumerable: Some(flags & method::ENUMERABLE != 0),
        configurable: Some(true),
        ..Default::default()
    };
    let (field, prefix) = match (flags & method::GETTER != 0, flags & method::SETTER != 0) {
        (true, _) => (&mut descriptor.get, "get "),
        (_, true) => (&mut descriptor.set, "set "),
        _ => {
            descriptor.writable = Some(true);
            (&mut descriptor.value, "")
        }
    };
    *field = Some(function.into());
    if flags & method::SET_NAME != 0 {
        set_function_name(vm, function, key, prefix)?;
    }
    object.define_property_or_throw(vm, key, &descriptor)
}

/// <https://tc39.es/ecma262/#sec-setfunctionname>. A class that has defined its own `name` keeps it.
pub(super) fn set_function_name(vm: &mut Vm, function: Object, key: PropertyKey, prefix: &str) -> JsResult<()> {
    if !function.named_attributes(vm, vm.key(Name::Name)).is_some_and(|attributes| attributes.has(Attributes::COMPUTED))
    {
        return Ok(());
    }
    let mut name = StringBuilder::new();
    name.push_str(prefix);
    let (open, text, close) = match key.as_symbol().map(|symbol| (symbol.description(), symbol.is_private())) {
        Some((Some(description), false)) => ("[", Some(description), "]"),
        Some((description, _)) => ("", description, ""),
        None => ("", key.to_value(vm).as_string(), ""),
    };
    name.push_str(open);
    text.into_iter().for_each(|text| name.push_string(vm, text));
    name.push_str(close);
    let name = name.finish(vm)?;
    function.put(vm, Name::Name, name, Attributes::CONFIGURABLE);
    Ok(())
}
