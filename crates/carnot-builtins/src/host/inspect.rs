//! Values as text for people, in the manner of Node's `util.inspect`. Getters and proxy traps do not run.

use crate::date::Date;
use crate::error::call_site::name_of;
use crate::prelude::*;
use crate::promise::Promise;
use crate::text::regexp::RegExp;
use crate::{error, symbol};

const DEEPEST_LEVEL: usize = 2;
const MOST_ITEMS: usize = 100;
const LINE_WIDTH: usize = 76;

pub(super) fn inspect(vm: &mut Vm, value: Value) -> JsResult<String> {
    Inspector { ancestors: List::new(vm) }.value(vm, value)
}

#[derive(Clone, Copy)]
struct Inspector {
    ancestors: Gc<List>,
}

impl Inspector {
    fn value(self, vm: &mut Vm, value: Value) -> JsResult<String> {
        Ok(match value.unpack() {
            Unpacked::Object(object) => self.object(vm, object)?,
            Unpacked::String(string) => quote(string.units(vm)),
            Unpacked::Symbol(symbol) => symbol::descriptive_string(vm, symbol)?.to_rust_string(vm),
            Unpacked::BigInt(bigint) => bigint.to_radix_string(10) + "n",
            _ if value == Value::double(-0.0) => "-0".to_owned(),
            _ => value.to_string(vm)?.to_rust_string(vm),
        })
    }

    fn object(self, vm: &mut Vm, mut object: Object) -> JsResult<String> {
        vm.poll_interrupt()?;
        while let Some(proxy) = object.downcast::<Proxy>() {
            let Some(target) = proxy.target.get() else { return Ok("<Revoked Proxy>".to_owned()) };
            object = target;
        }
        if self.ancestors.as_slice().contains(&object.into()) {
            return Ok("[Circular]".to_owned());
        }
        let (name, summary) = (class_name(vm, object), self.summary(vm, object)?);
        if self.ancestors.len() > DEEPEST_LEVEL {
            return Ok(summary.unwrap_or_else(|| format!("[{}]", name.trim_matches(['[', ']']))));
        }
        self.ancestors.push(vm, object.into());
        let (size, mut items) = self.contents(vm, object)?;
        self.add_properties(vm, object, &mut items)?;
        self.ancestors.pop();
        let is_list = size.is_some() && object.downcast::<KeyedCollection>().is_none();
        let prefix = match (summary, size) {
            (Some(summary), _) if items.is_empty() => return Ok(summary),
            (Some(summary), _) => summary + " ",
            _ if name == if is_list { "Array" } else { "Object" } => String::new(),
            (None, Some(size)) => format!("{name}({size}) "),
            (None, None) => name + " ",
        };
        Ok(self.enclose(&prefix, &items, if is_list { ('[', ']') } else { ('{', '}') }))
    }

    /// The text of an object that has more to say than its properties.
    fn summary(self, vm: &mut Vm, object: Object) -> JsResult<Option<String>> {
        if let Some(wrapper) = object.downcast::<Wrapper>() {
            return Ok(Some(format!("[{}: {}]", class_name(vm, object), self.value(vm, wrapper.value.get())?)));
        }
        let text = match object.kind() {
            _ if object.is_callable() => return Ok(Some(describe_function(vm, object))),
            Kind::Error => return describe_error(vm, object).map(Some),
            _ if object.downcast::<Date>().is_some() => {
                vm.attempt(|vm| Value::from(object).invoke(vm, "toISOString", &[]))?.unwrap_or(object.into())
            }
            _ if object.downcast::<RegExp>().is_some() => object.into(),
            _ => return Ok(None),
        };
        Ok(vm.attempt(|vm| text.to_string(vm))?.ok().map(|text| text.to_rust_string(vm)))
    }

    /// The elements or entries, with their number, or the result of a promise.
    fn contents(self, vm: &mut Vm, object: Object) -> JsResult<(Option<usize>, Vec<String>)> {
        if let Some(collection) = object.downcast::<KeyedCollection>() {
            return Ok((Some(collection.size()), self.entries(vm, collection)?));
        }
        if let Some(promise) = object.downcast::<Promise>() {
            let state = match promise.outcome() {
                None => "<pending>".to_owned(),
                Some(Ok(value)) => self.value(vm, value)?,
                Some(Err(error)) => format!("<rejected> {}", self.value(vm, error)?),
            };
            return Ok((None, vec![state]));
        }
        let len = object.downcast::<Array>().map(|array| array.len());
        let len = len.or_else(|| Some(object.downcast::<TypedArray>()?.length().unwrap_or(0)));
        Ok((len, len.map_or(Ok(Vec::new()), |len| self.elements(vm, object, len))?))
    }

    fn entries(self, vm: &mut Vm, collection: Gc<KeyedCollection>) -> JsResult<Vec<String>> {
        let mut items = Vec::new();
        for (key, value) in collection.cursor().take(MOST_ITEMS) {
            let key = self.value(vm, key)?;
            items.push(if collection.kind() == Kind::Map {
                format!("{key} => {}", self.value(vm, value)?)
            } else {
                key
            });
        }
        items.extend(more_items(collection.size().saturating_sub(MOST_ITEMS)));
        Ok(items)
    }

    fn elements(self, vm: &mut Vm, object: Object, len: usize) -> JsResult<Vec<String>> {
        let indices: Vec<u32> = match object.kind() {
            Kind::Array => object.own_keys(vm)?.iter().map_while(PropertyKey::as_index).take(MOST_ITEMS).collect(),
            _ => (0..len.min(MOST_ITEMS) as u32).collect(),
        };
        let holes = |count: usize| (count > 0).then(|| format!("<{count} empty item{}>", plural(count)));
        let (mut items, mut shown) = (Vec::new(), 0);
        for &index in &indices {
            items.extend(holes(index as usize - shown));
            items.push(self.property(vm, object, PropertyKey::index(index))?);
            shown = index as usize + 1;
        }
        items.extend(if indices.len() < MOST_ITEMS { holes(len - shown) } else { more_items(len - shown) });
        Ok(items)
    }

    fn add_properties(self, vm: &mut Vm, object: Object, items: &mut Vec<String>) -> JsResult<()> {
        let kind = object.kind();
        let shows_elements = !matches!(kind, Kind::Array | Kind::StringWrapper) && !kind.is_typed_array();
        let keys = if kind.is_typed_array() { object.ordinary_own_keys(vm) } else { object.own_keys(vm)? };
        for key in keys.iter().filter(|key| shows_elements || key.as_index().is_none()) {
            let is_enumerable = vm
                .attempt(|vm| object.own_attributes(vm, key))?
                .map_or(true, |found| found.is_some_and(Attributes::is_enumerable));
            let is_detail = |name: JsString| {
                kind == Kind::Error && name.try_units().is_some_and(|name| name == *"cause" || name == *"errors")
            };
            if is_enumerable || key.as_string().is_some_and(is_detail) {
                let label = self.label(vm, key)?;
                let label = if is_enumerable { label } else { format!("[{label}]") };
                items.push(format!("{label}: {}", self.property(vm, object, key)?));
            }
        }
        Ok(())
    }

    fn label(self, vm: &mut Vm, key: PropertyKey) -> JsResult<String> {
        let text = key.as_string().map(|name| name.to_rust_string(vm)).filter(|name| {
            name.starts_with(|first: char| !first.is_ascii_digit())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        });
        let value = key.to_value(vm);
        text.map_or_else(|| self.value(vm, value), Ok)
    }

    fn property(self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<String> {
        let Ok(Some(property)) = vm.attempt(|vm| object.get_own_property(vm, key))? else {
            return Ok("<uninitialized>".to_owned());
        };
        let Some(accessor) = property.accessor() else { return self.value(vm, property.value) };
        let text = match (accessor.getter.get().defined(), accessor.setter.get().defined()) {
            (Some(_), Some(_)) => "[Getter/Setter]",
            (Some(_), None) => "[Getter]",
            (None, Some(_)) => "[Setter]",
            (None, None) => "undefined",
        };
        Ok(text.to_owned())
    }

    /// One line if it fits, or else a line for each item.
    fn enclose(self, prefix: &str, items: &[String], (open, close): (char, char)) -> String {
        let width =
            self.ancestors.len() * 2 + prefix.len() + items.iter().map(|item| item.chars().count() + 2).sum::<usize>();
        if items.is_empty() {
            format!("{prefix}{open}{close}")
        } else if width <= LINE_WIDTH && !prefix.contains('\n') && !items.iter().any(|item| item.contains('\n')) {
            format!("{prefix}{open} {} {close}", items.join(", "))
        } else {
            format!("{prefix}{open}\n  {}\n{close}", items.join(",\n").replace('\n', "\n  "))
        }
    }
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn more_items(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... {count} more item{}", plural(count)))
}

fn class_name(vm: &mut Vm, object: Object) -> String {
    let tag = WellKnown::ToStringTag.into_key(vm);
    let tag = object.data_property(vm, tag).and_then(Value::as_string).map(|tag| tag.to_rust_string(vm));
    match (object.constructor_name(vm).map(|name| name.to_rust_string(vm)), tag) {
        (_, tag) if object.prototype(vm).is_none() => {
            format!("[{}: null prototype]", tag.as_deref().unwrap_or("Object"))
        }
        (name, Some(tag)) if name.as_ref() != Some(&tag) => format!("{} [{tag}]", name.as_deref().unwrap_or("Object")),
        (name, _) => name.unwrap_or_else(|| "Object".to_owned()),
    }
}

fn describe_function(vm: &mut Vm, function: Object) -> String {
    use carnot_bytecode::FunctionKind::{BaseConstructor, DerivedConstructor};
    let name = name_of(vm, function).map(|name| name.to_rust_string(vm));
    match (function.downcast::<Closure>().map(|closure| closure.record().info().kind), name) {
        (Some(BaseConstructor | DerivedConstructor), name) => {
            let parent = function.prototype(vm).and_then(|parent| name_of(vm, parent));
            let heritage = parent.map_or(String::new(), |parent| format!(" extends {}", parent.to_rust_string(vm)));
            format!("[class {}{heritage}]", name.as_deref().unwrap_or("(anonymous)"))
        }
        (_, Some(name)) => format!("[{}: {name}]", class_name(vm, function)),
        (_, None) => format!("[{} (anonymous)]", class_name(vm, function)),
    }
}

/// The stack, which starts with the name and the message. A subclass that sets no name shows its own.
fn describe_error(vm: &mut Vm, error: Object) -> JsResult<String> {
    let stack =
        vm.attempt(|vm| error.get(vm, Name::Stack))?.ok().and_then(Value::as_string).filter(|stack| !stack.is_empty());
    let text = match stack {
        Some(stack) => Ok(stack),
        None => vm.attempt(|vm| error::to_string(vm, error.into()))?,
    };
    let (text, class) = (text.map_or("Error".to_owned(), |text| text.to_rust_string(vm)), class_name(vm, error));
    let rest =
        text.strip_prefix("Error").filter(|rest| class.ends_with("Error") && !rest.starts_with(char::is_alphanumeric));
    Ok(rest.map_or_else(|| text.clone(), |rest| class + rest))
}

fn quote(units: Units) -> String {
    let mark = ['\'', '"', '`'].into_iter().find(|&mark| units.iter().all(|unit| unit != mark as u16)).unwrap_or('\'');
    let mut text = String::from(mark);
    for decoded in char::decode_utf16(units.iter()) {
        match decoded {
            Ok(character @ ('\n' | '\r' | '\t' | '\\')) => text.extend(character.escape_default()),
            Ok(character) if character == mark => text.extend(['\\', mark]),
            Ok(character) if character.is_control() => text += &format!("\\x{:02X}", u32::from(character)),
            Ok(character) => text.push(character),
            Err(error) => text += &format!("\\u{:04X}", error.unpaired_surrogate()),
        }
    }
    text.push(mark);
    text
}
