//! What comes before an object's contents: its class, and for some kinds a summary.

use carnot_bytecode::FunctionKind;

use super::Inspector;
use super::layout::{Block, Style};
use crate::collection::iterator as collection_iterator;
use crate::date::Date;
use crate::error::{self, call_site::name_of};
use crate::prelude::*;
use crate::promise::Promise;
use crate::text::regexp::RegExp;

/// The name of an object's class, or `None` if it has no prototype; and a tag that says more.
struct Class {
    name: Option<String>,
    tag: Option<String>,
}

impl Class {
    fn of(vm: &mut Vm, object: Object) -> Self {
        let name = object.prototype(vm).map(|first| {
            let mut link = Some(first);
            while let Some(prototype) = link {
                if let Some(name) = prototype.constructor_name(vm).filter(|_| is_prototype(vm, prototype)) {
                    return name.to_rust_string(vm);
                }
                link = prototype.prototype(vm);
            }
            "Object <[Object: null prototype] {}>".to_owned()
        });
        let key = WellKnown::ToStringTag.into_key(vm);
        let is_listed = object.ordinary_get_own_property(vm, key).is_some_and(|own| own.attributes.is_enumerable());
        let tag = match object.downcast::<TypedArray>() {
            Some(array) => Some(format!("{:?}", array.kind())),
            None => object.data_property(vm, key).and_then(Value::as_string).map(|tag| tag.to_rust_string(vm)),
        };
        Class { tag: tag.filter(|tag| !is_listed && !tag.is_empty() && Some(tag) != name.as_ref()), name }
    }

    fn is(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name) && self.tag.is_none()
    }

    /// Ends in a space.
    fn prefix(&self, fallback: &str, size: Option<usize>) -> String {
        let size = size.map_or(String::new(), |size| format!("({size})"));
        let tag = self
            .tag
            .as_ref()
            .filter(|&tag| self.name.is_some() || tag != fallback)
            .map_or(String::new(), |tag| format!("[{tag}] "));
        match &self.name {
            Some(name) => format!("{name}{size} {tag}"),
            None => format!("[{fallback}{size}: null prototype] {tag}"),
        }
    }
}

/// Whether an object is the `prototype` of its own `constructor`.
pub(super) fn is_prototype(vm: &mut Vm, object: Object) -> bool {
    let constructor =
        object.ordinary_get_own_property(vm, vm.key(Name::Constructor)).and_then(|own| own.value.as_object());
    constructor.is_some_and(|constructor| constructor.data_property(vm, vm.key(Name::Prototype)) == Some(object.into()))
}

/// What stands for an object that lies too deep.
pub(super) fn abbreviation(vm: &mut Vm, object: Object) -> String {
    let class = Class::of(vm, object);
    let prefix = class.prefix(if object.kind() == Kind::Array { "Array" } else { "Object" }, None);
    if class.name.is_some() { format!("[{}]", prefix.trim_end()) } else { prefix.trim_end().to_owned() }
}

pub(super) fn length_of(vm: &mut Vm, list: Object) -> JsResult<usize> {
    list.downcast::<TypedArray>()
        .map_or_else(|| Ok(list.length_of_array_like(vm)? as usize), |array| Ok(array.length().unwrap_or(0)))
}

impl Inspector<'_> {
    pub(super) fn heading(&mut self, vm: &mut Vm, object: Object) -> JsResult<Block> {
        let (class, kind) = (Class::of(vm, object), object.kind());
        if let Some(base) = self.summary(vm, object, &class)? {
            return Ok(Block { base, ..Block::braces(String::new(), false) });
        }
        if kind.has_array_layout() || kind == Kind::MappedArguments || kind.is_typed_array() {
            let len = length_of(vm, object)?;
            let prefix = match kind {
                Kind::Arguments | Kind::MappedArguments => "[Arguments] ".to_owned(),
                _ if class.is("Array") => String::new(),
                _ => class.prefix(&format!("{kind:?}"), Some(len)),
            };
            return Ok(Block {
                open: prefix + "[",
                close: ']',
                is_list: true,
                ..Block::braces(String::new(), len > 0)
            });
        }
        if let Some(collection) = object.downcast::<KeyedCollection>() {
            return Ok(Block::braces(
                class.prefix(&format!("{kind:?}"), Some(collection.size())),
                collection.size() > 0,
            ));
        }
        if let Some(name) = collection_iterator::description(object) {
            return Ok(Block::braces(format!("[{name}] "), true));
        }
        let has_contents = matches!(kind, Kind::ArrayBuffer | Kind::DataView)
            || object.downcast::<Promise>().is_some()
            || object.erase().class().is_some_and(|class| matches!(class.name, "WeakCollection" | "WeakRef"));
        let fallback = if kind == Kind::Namespace { "Module" } else { "Object" };
        Ok(Block::braces(if class.is("Object") { String::new() } else { class.prefix(fallback, None) }, has_contents))
    }

    /// The text of an object that has more to say than its properties.
    fn summary(&mut self, vm: &mut Vm, object: Object, class: &Class) -> JsResult<Option<String>> {
        let named = |usual: &str, text: String| if class.is(usual) { text } else { class.prefix(usual, None) + &text };
        Ok(Some(if let Some(wrapper) = object.downcast::<Wrapper>() {
            let (value, plain) = (wrapper.value.get(), super::InspectOptions { colors: false, ..self.options });
            let kind = vm.primitive_prototype(value).and_then(|prototype| prototype.constructor_name(vm));
            let text = format!(
                "[{}: {}]",
                kind.unwrap_or(vm.empty_string()).to_rust_string(vm),
                super::inspect(vm, value, plain, None)?
            );
            self.paint(Style::of(value), &text)
        } else if object.is_callable() {
            self.paint(Style::Special, &describe_function(vm, object, class))
        } else if is_like_error(vm, object) {
            self.indent(&describe_error(vm, object, class)?)
        } else if object.downcast::<Date>().is_some() {
            let text = apply_original(vm, Intrinsic::DatePrototype, "toISOString", object)?;
            self.paint(Style::Date, &named("Date", text.unwrap_or_else(|| "Invalid Date".to_owned())))
        } else if object.downcast::<RegExp>().is_some() {
            let text = apply_original(vm, Intrinsic::RegExpPrototype, "toString", object)?;
            self.paint(Style::RegExp, &named("RegExp", text.unwrap_or_default()))
        } else {
            return Ok(None);
        }))
    }
}

fn is_like_error(vm: &mut Vm, object: Object) -> bool {
    let prototype = vm.intrinsic(Intrinsic::ErrorPrototype);
    object.kind() == Kind::Error
        || std::iter::successors(object.prototype(vm), |link| link.prototype(vm)).any(|link| link == prototype)
}

fn apply_original(vm: &mut Vm, prototype: Intrinsic, name: &str, object: Object) -> JsResult<Option<String>> {
    let text = vm.attempt(|vm| {
        let method = vm.intrinsic(prototype).get(vm, name)?;
        vm.call(method, object, &[])?.to_string(vm)
    })?;
    Ok(text.ok().map(|text| text.to_rust_string(vm)))
}

fn describe_function(vm: &mut Vm, function: Object, class: &Class) -> String {
    let name = name_of(vm, function).map(|name| name.to_rust_string(vm));
    let kind = function.downcast::<Closure>().map(|closure| closure.record().info().kind);
    if matches!(kind, Some(FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor)) {
        let parent = function.prototype(vm).and_then(|parent| name_of(vm, parent));
        let heritage = parent.map_or(String::new(), |parent| format!(" extends {}", parent.to_rust_string(vm)));
        return format!("[class {}{heritage}]", name.as_deref().unwrap_or("(anonymous)"));
    }
    let kind = match kind {
        Some(FunctionKind::Async) => "AsyncFunction",
        Some(FunctionKind::Generator) => "GeneratorFunction",
        Some(FunctionKind::AsyncGenerator) => "AsyncGeneratorFunction",
        _ => "Function",
    };
    let name = name.map_or(" (anonymous)".to_owned(), |name| format!(": {name}"));
    match class.name.as_deref() {
        None => format!("[{kind} (null prototype){name}]"),
        Some(other) if other != kind && other != "Function" => format!("[{kind}{name}] {other}"),
        Some(_) => format!("[{kind}{name}]"),
    }
}

/// The stack, which starts with the name and the message. A subclass that sets no name shows its own.
fn describe_error(vm: &mut Vm, error: Object, class: &Class) -> JsResult<String> {
    let stack =
        vm.attempt(|vm| error.get(vm, Name::Stack))?.ok().and_then(Value::as_string).filter(|stack| !stack.is_empty());
    let text = match stack {
        Some(stack) => Ok(stack),
        None => vm.attempt(|vm| error::to_string(vm, error.into()))?,
    };
    let mut text = text.map_or("Error".to_owned(), |text| text.to_rust_string(vm));
    let first = text.split([':', '\n', ' ']).next().unwrap_or_default().to_owned();
    if let Some(name) =
        class.name.as_ref().filter(|name| name.ends_with("Error") && first.ends_with("Error") && !first.contains(*name))
    {
        text.replace_range(
            ..first.len(),
            &if name.contains(&first) { name.clone() } else { format!("{name} [{first}]") },
        );
    }
    Ok(if text.contains("\n    at ") { text } else { format!("[{text}]") })
}
