//! `JSON.stringify`.

use super::strings::quote;
use super::{RawJson, message};
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-json.stringify>
pub(super) fn stringify(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let replacer = Some(args.get(1)).filter(|replacer| replacer.is_callable());
    let allowed =
        if replacer.is_none() && args.get(1).is_array(vm)? { Some(allowed_keys(vm, args.get(1))?) } else { None };
    let (gap, open) = (gap(vm, args.get(2))?, List::new(vm));
    let holder = if replacer.is_some() { object_with(vm, &[("", args.get(0))]) } else { Value::UNDEFINED };
    let (key, mut writer) =
        (vm.key(Name::Empty), Writer { vm, text: StringBuilder::with_capacity(128), replacer, allowed, gap, open });
    let Some(value) = writer.prepare(holder, key, args.get(0))? else { return Ok(Value::UNDEFINED) };
    writer.value(value)?;
    writer.text.finish(writer.vm).map(Value::from)
}

/// What a wrapper of a number or a string converts to, and any other value as it is.
fn unwrap(vm: &mut Vm, value: Value) -> JsResult<Value> {
    match value.downcast::<Wrapper>().map(|wrapper| wrapper.value.get()) {
        Some(inner) if inner.is_number() => value.to_number(vm).map(Value::from),
        Some(inner) if inner.is_string() => value.to_string(vm).map(Value::from),
        _ => Ok(value),
    }
}

fn allowed_keys(vm: &mut Vm, list: Value) -> JsResult<Gc<List<PropertyKey>>> {
    let (list, keys, mut seen) = (list.to_object(vm)?, List::new(vm), Table::new(vm, 0));
    for index in 0..list.length_of_array_like(vm)? {
        let item = get_index(vm, list, index)?;
        let inner = item.downcast::<Wrapper>().map_or(item, |wrapper| wrapper.value.get());
        let key = (inner.is_string() || inner.is_number())
            .then(|| item.to_string(vm))
            .transpose()?
            .map(|name| name.into_key(vm));
        if let Some(key) = key.filter(|key| seen.find_identical(key.raw()).is_none()) {
            seen.add_identical(vm, |_, grown| seen = grown, key.raw(), Value::UNDEFINED, 0);
            keys.push(vm, key);
        }
    }
    Ok(keys)
}

fn gap<'a>(vm: &mut Vm, space: Value) -> JsResult<Units<'a>> {
    let (text, length) = match unwrap(vm, space)?.unpack() {
        Unpacked::Number(count) => (Units::Latin1(b"          "), count as usize),
        Unpacked::String(text) => (text.units(vm), text.len()),
        _ => (Units::Latin1(&[]), 0),
    };
    Ok(text.slice(0..length.min(10)))
}

struct Writer<'a> {
    vm: &'a mut Vm,
    text: StringBuilder,
    replacer: Option<Value>,
    allowed: Option<Gc<List<PropertyKey>>>,
    gap: Units<'a>,
    /// The objects that are being written.
    open: Gc<List<Object>>,
}

impl Writer<'_> {
    /// The value to write for a property, if it has one: <https://tc39.es/ecma262/#sec-serializejsonproperty>
    #[inline]
    fn prepare(&mut self, holder: Value, key: PropertyKey, mut value: Value) -> JsResult<Option<Value>> {
        let vm = &mut *self.vm;
        if (value.is_object() || value.downcast::<BigInt>().is_some())
            && let to_json = value.get(vm, Name::ToJson)?
            && to_json.is_callable()
        {
            let name = key.to_value(vm);
            value = vm.call(to_json, value, &[name])?;
        }
        if let Some(replacer) = self.replacer {
            let name = key.to_value(vm);
            value = vm.call(replacer, holder, &[name, value])?;
        }
        if let Some(wrapper) =
            value.downcast::<Wrapper>().filter(|wrapper| wrapper.value.get().downcast::<Symbol>().is_none())
        {
            value = Some(unwrap(vm, value)?).filter(|value| !value.is_object()).unwrap_or(wrapper.value.get());
        }
        Ok(value.defined().filter(|value| !value.is_callable() && value.downcast::<Symbol>().is_none()))
    }

    fn ascii(&mut self, text: &str) {
        self.text.push_units(Units::Latin1(text.as_bytes()));
    }

    fn value(&mut self, value: Value) -> JsResult<()> {
        match (value.as_int(), value.unpack()) {
            (Some(integer), _) => self.ascii(itoa::Buffer::new().format(integer)),
            (_, Unpacked::String(string)) => with_units!(string.units(self.vm), |units| quote(&mut self.text, units)),
            (_, Unpacked::Number(number)) if number.is_finite() => {
                self.ascii(ryu_js::Buffer::new().format_finite(number))
            }
            (_, Unpacked::Boolean(boolean)) => self.ascii(if boolean { "true" } else { "false" }),
            (_, Unpacked::BigInt(_)) => return Err(self.vm.raise(message::BIGINT_IN_JSON, ())),
            (_, Unpacked::Object(object)) => match value.downcast::<RawJson>() {
                Some(raw) => self.text.push_string(self.vm, raw.text.get()),
                None => return self.container(object),
            },
            _ => self.ascii("null"),
        }
        Ok(())
    }

    fn container(&mut self, object: Object) -> JsResult<()> {
        self.vm.poll_interrupt()?;
        if self.open.iter().any(|open| open == object) {
            return Err(self.vm.raise(message::CIRCULAR, ()));
        }
        let is_array = Value::from(object).is_array(self.vm)?;
        self.open.push(self.vm, object);
        self.text.push(if is_array { b'[' } else { b'{' }.into());
        let start = self.text.len();
        if is_array {
            self.elements(object)?
        } else {
            self.properties(object, start)?
        }
        self.open.pop();
        if self.text.len() > start {
            self.new_line();
        }
        self.text.push(if is_array { b']' } else { b'}' }.into());
        self.text.check(self.vm)
    }

    fn new_line(&mut self) {
        if !self.gap.is_empty() {
            self.text.push(b'\n'.into());
            (0..self.open.len()).for_each(|_| self.text.push_units(self.gap));
        }
    }

    fn separate(&mut self, is_first: bool) {
        if !is_first {
            self.text.push(b','.into());
        }
        self.new_line();
    }

    fn elements(&mut self, array: Object) -> JsResult<()> {
        let length = array.length_of_array_like(self.vm)?;
        self.vm.check_string_length(usize::try_from(length).unwrap_or(usize::MAX))?;
        for index in 0..length {
            self.separate(index == 0);
            let element = get_index(self.vm, array, index)?;
            let element = self.prepare(array.into(), PropertyKey::index(index as u32), element)?;
            self.value(element.unwrap_or(Value::NULL))?;
            self.text.check(self.vm)?;
        }
        Ok(())
    }

    fn properties(&mut self, object: Object, start: usize) -> JsResult<()> {
        if let Some(list) = object.key_list(self.vm).filter(|_| self.allowed.is_none()) {
            return (0..list.len())
                .try_for_each(|index| self.property(object, list.key(index), list.read(object, index), start));
        }
        let keys = self.allowed.map_or_else(|| object.enumerable_keys(self.vm), Ok)?;
        keys.iter().try_for_each(|key| self.property(object, key, None, start))
    }

    fn property(&mut self, object: Object, key: PropertyKey, known: Option<Value>, start: usize) -> JsResult<()> {
        self.vm.poll_interrupt()?;
        let value = known.map_or_else(|| object.get(self.vm, key), Ok)?;
        let Some(value) = self.prepare(object.into(), key, value)? else { return Ok(()) };
        self.separate(self.text.len() == start);
        let name = key.to_value(self.vm);
        self.value(name)?;
        self.ascii(if self.gap.is_empty() { ":" } else { ": " });
        self.value(value)
    }
}
