//! What lies between an object's brackets.

use super::Inspector;
use super::layout::{Block, Style};
use super::primitives::quote;
use crate::collection::iterator as collection_iterator;
use crate::prelude::*;
use crate::promise::Promise;

impl Inspector<'_> {
    /// The keys that the heading and the contents do not cover.
    pub(super) fn shown_keys(&self, vm: &mut Vm, object: Object, block: &Block) -> JsResult<Gc<List<PropertyKey>>> {
        let all = if block.is_list { object.own_names(vm) } else { object.own_keys(vm)? };
        let shown = List::new(vm);
        for key in all.iter().filter(|key| key.as_index().is_none() || object.kind() != Kind::StringWrapper) {
            let name = key.as_string().filter(|_| object.kind() == Kind::Error).map(|name| name.to_rust_string(vm));
            let is_shown = match name.as_deref() {
                Some("cause" | "errors") => true,
                Some("name" | "message" | "stack")
                    if !self.options.show_hidden && is_in(vm, object, key, &block.base) =>
                {
                    false
                }
                _ => self.options.show_hidden || is_enumerable(vm, object, key)?,
            };
            if is_shown {
                shown.push(vm, key);
            }
        }
        Ok(shown)
    }

    pub(super) fn contents(&mut self, vm: &mut Vm, object: Object, block: &mut Block) -> JsResult<Vec<String>> {
        if let Some(collection) = object.downcast::<KeyedCollection>() {
            let is_map = collection.kind() == Kind::Map;
            let show = |this: &mut Self, vm: &mut Vm, (key, value)| {
                let key = this.nested(vm, key)?;
                Ok(if is_map { format!("{key} => {}", this.nested(vm, value)?) } else { key })
            };
            return self.limited(vm, collection.cursor(), collection.size(), show);
        }
        if let Some(remaining) = collection_iterator::remaining(vm, object) {
            return self.limited(vm, remaining.iter(), remaining.len(), Self::nested);
        }
        if let Some(promise) = object.downcast::<Promise>() {
            return Ok(vec![match promise.outcome() {
                None => self.paint(Style::Special, "<pending>"),
                Some(Ok(value)) => self.nested(vm, value)?,
                Some(Err(error)) => format!("{} {}", self.paint(Style::Special, "<rejected>"), self.nested(vm, error)?),
            }]);
        }
        match (object.kind(), object.erase().class().map(|class| class.name)) {
            _ if block.is_list => self.elements(vm, object, block),
            (Kind::ArrayBuffer | Kind::DataView, _) => self.binary(vm, object),
            (_, Some("WeakCollection")) => Ok(vec![self.paint(Style::Special, "<items unknown>")]),
            (_, Some("WeakRef")) => {
                Ok(vec![Value::from(object).invoke(vm, "deref", &[]).and_then(|target| self.nested(vm, target))?])
            }
            _ => Ok(Vec::new()),
        }
    }

    fn limited<T>(
        &mut self,
        vm: &mut Vm,
        entries: impl Iterator<Item = T>,
        count: usize,
        mut show: impl FnMut(&mut Self, &mut Vm, T) -> JsResult<String>,
    ) -> JsResult<Vec<String>> {
        let limit = self.options.max_array_length;
        let mut items = entries.take(limit).map(|entry| show(self, vm, entry)).collect::<JsResult<Vec<_>>>()?;
        items.extend(more_items(count.saturating_sub(limit)));
        Ok(items)
    }

    fn elements(&mut self, vm: &mut Vm, object: Object, block: &mut Block) -> JsResult<Vec<String>> {
        let (len, limit) = (super::headings::length_of(vm, object)?, self.options.max_array_length);
        let is_dense =
            object.kind().is_typed_array() || object.downcast::<Array>().is_some_and(|array| !array.is(Array::HOLEY));
        let indices: Vec<u32> = match is_dense {
            true => (0..len.min(limit) as u32).collect(),
            false => object.own_keys(vm)?.iter().map_while(PropertyKey::as_index).take(limit).collect(),
        };
        let (mut items, mut shown) = (Vec::new(), 0);
        block.holds_numbers = true;
        for index in indices.iter().map(|&index| index as usize).chain((indices.len() < limit).then_some(len)) {
            if index > shown && items.len() < limit {
                items.push(
                    self.paint(Style::Undefined, &format!("<{} empty item{}>", index - shown, plural(index - shown))),
                );
                (shown, block.holds_numbers) = (index, false);
            }
            if index < len && items.len() < limit {
                let key = PropertyKey::index(index as u32);
                let value = object.get_own_property(vm, key)?.map_or(Value::UNDEFINED, |property| property.value);
                block.holds_numbers &= value.is_number() || value.downcast::<BigInt>().is_some();
                items.push(self.property(vm, object, key)?);
                shown = index + 1;
            }
        }
        block.is_cut = shown < len;
        items.extend(more_items(len.saturating_sub(shown)));
        Ok(items)
    }

    fn binary(&mut self, vm: &mut Vm, object: Object) -> JsResult<Vec<String>> {
        let (mut items, mut names) = (Vec::new(), &["byteLength", "byteOffset", "buffer"][..]);
        if let Some(buffer) = object.downcast::<ArrayBuffer>() {
            let bytes = buffer.bytes(vm);
            let mut parts: Vec<_> =
                bytes.iter().take(self.options.max_array_length).map(|byte| format!("{byte:02x}")).collect();
            let left = bytes.len() - parts.len();
            parts.extend((left > 0).then(|| format!("... {left} more byte{}", plural(left))));
            let label = self.paint(Style::Special, if buffer.is_detached() { "(detached)" } else { "[Uint8Contents]" });
            items.push(if buffer.is_detached() { label } else { format!("{label}: <{}>", parts.join(" ")) });
            names = &names[..1];
        }
        for name in names {
            let value = vm.attempt(|vm| object.get(vm, *name))?.unwrap_or(Value::UNDEFINED);
            items.push(format!("[{name}]: {}", self.nested(vm, value)?));
        }
        Ok(items)
    }

    pub(super) fn label(&mut self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<String> {
        let is_enumerable = is_enumerable(vm, object, key)?;
        let value = key.to_value(vm);
        if key.as_symbol().is_some() {
            let text = self.primitive(vm, value)?;
            return Ok(if is_enumerable { text } else { format!("[{text}]") });
        }
        let name = value.to_string(vm)?.units(vm);
        let text = name.to_string();
        let is_identifier = text.starts_with(|first: char| !first.is_ascii_digit())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        Ok(match is_enumerable {
            _ if text == "__proto__" => "['__proto__']".to_owned(),
            false => format!("[{text}]"),
            true if is_identifier => text,
            true => self.paint(Style::String, &quote(name)),
        })
    }

    pub(super) fn property(&mut self, vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<String> {
        let Ok(Some(property)) = vm.attempt(|vm| object.get_own_property(vm, key))? else {
            return Ok(self.paint(Style::Special, "<uninitialized>"));
        };
        let Some(accessor) = property.accessor() else { return self.nested(vm, property.value) };
        Ok(match (accessor.getter.get().defined(), accessor.setter.get().defined()) {
            (Some(_), Some(_)) => self.paint(Style::Special, "[Getter/Setter]"),
            (Some(_), None) => self.paint(Style::Special, "[Getter]"),
            (None, Some(_)) => self.paint(Style::Special, "[Setter]"),
            (None, None) => self.paint(Style::Undefined, "undefined"),
        })
    }
}

/// An export that is not yet initialized throws, and is enumerable.
fn is_enumerable(vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
    Ok(vm
        .attempt(|vm| object.own_attributes(vm, key))?
        .map_or(true, |found| found.is_some_and(Attributes::is_enumerable)))
}

/// Whether an error's heading says what one of its properties does.
fn is_in(vm: &mut Vm, error: Object, key: PropertyKey, heading: &str) -> bool {
    let text = error.data_property(vm, key).map(Value::as_string);
    text.is_none_or(|text| text.is_some_and(|text| heading.contains(&text.to_rust_string(vm))))
}

pub(super) fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn more_items(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... {count} more item{}", plural(count)))
}
