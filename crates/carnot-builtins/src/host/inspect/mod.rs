//! Values as text for people, as Node's `util.inspect` gives them. Getters and proxy traps do not run.

mod contents;
mod headings;
mod layout;
mod primitives;

use layout::{Block, Style};

use crate::prelude::*;

/// Takes an object, its `Symbol.for('nodejs.util.inspect.custom')` method, and the depth that is left.
pub type CustomInspection<'a> = &'a dyn Fn(&mut Vm, Object, Value, Option<f64>) -> JsResult<Value>;

/// How to show a value. The fields are those of Node's `util.inspect`.
#[derive(Clone, Copy, Debug)]
pub struct InspectOptions {
    /// `None` for no limit.
    pub depth: Option<f64>,
    pub colors: bool,
    pub show_hidden: bool,
    pub sorted: bool,
    pub break_length: usize,
    /// How many innermost levels may share a line.
    pub compact: usize,
    pub max_array_length: usize,
    pub max_string_length: usize,
}

impl Default for InspectOptions {
    fn default() -> Self {
        InspectOptions {
            depth: Some(2.0),
            colors: false,
            show_hidden: false,
            sorted: false,
            break_length: 80,
            compact: 3,
            max_array_length: 100,
            max_string_length: 10_000,
        }
    }
}

pub fn inspect(
    vm: &mut Vm,
    value: Value,
    options: InspectOptions,
    custom: Option<CustomInspection>,
) -> JsResult<String> {
    let (ancestors, referred) = (List::new(vm), List::new(vm));
    Inspector { options, custom, ancestors, referred, indentation: 0, latest_level: 0, written: 0 }.value(vm, value)
}

/// Shows a value that is no cell.
pub fn inspect_constant(value: Value, options: InspectOptions) -> String {
    let text = match (value.as_number(), value.as_boolean()) {
        _ if value == Value::double(-0.0) => "-0".to_owned(),
        (Some(number), _) => ryu_js::Buffer::new().format(number).to_owned(),
        (_, Some(truth)) => truth.to_string(),
        (None, None) => (if value.is_null() { "null" } else { "undefined" }).to_owned(),
    };
    options.paint(Style::of(value), &text)
}

struct Inspector<'a> {
    options: InspectOptions,
    custom: Option<CustomInspection<'a>>,
    ancestors: Gc<List>,
    /// The ancestors that some descendant refers back to.
    referred: Gc<List>,
    indentation: usize,
    /// Of the object that was last opened.
    latest_level: usize,
    /// The bytes of all leaves so far, which count against the memory limit.
    written: usize,
}

impl Inspector<'_> {
    fn value(&mut self, vm: &mut Vm, value: Value) -> JsResult<String> {
        vm.poll_interrupt()?;
        let Some(receiver) = value.as_object() else {
            let text = self.primitive(vm, value)?;
            self.written += text.len() + self.indentation + 4;
            return vm.check_string_length(self.written).map(|()| text);
        };
        let mut object = receiver;
        while let Some(proxy) = object.downcast::<Proxy>() {
            let Some(target) = proxy.target.get() else { return Ok(self.paint(Style::Special, "<Revoked Proxy>")) };
            object = target;
        }
        if let Some(text) = self.customized(vm, object, receiver)? {
            return Ok(text);
        }
        if self.ancestors.as_slice().contains(&object.into()) {
            if self.reference_to(object).is_none() {
                self.referred.push(vm, object.into());
            }
            return Ok(self.paint(Style::Special, &format!("[Circular *{}]", self.reference_to(object).unwrap_or(0))));
        }
        self.object(vm, object)
    }

    /// As [`Inspector::value`], for something within an object.
    fn nested(&mut self, vm: &mut Vm, value: Value) -> JsResult<String> {
        self.indentation += 2;
        let text = self.value(vm, value);
        self.indentation -= 2;
        text
    }

    fn reference_to(&self, object: Object) -> Option<usize> {
        self.referred.as_slice().iter().position(|&other| other == object.into()).map(|index| index + 1)
    }

    fn depth_left(&self) -> Option<f64> {
        self.options.depth.map(|depth| depth - self.ancestors.len() as f64)
    }

    fn customized(&mut self, vm: &mut Vm, object: Object, receiver: Object) -> JsResult<Option<String>> {
        let Some(custom) = self.custom else { return Ok(None) };
        let name = vm.string("nodejs.util.inspect.custom");
        let key = Symbol::registered(vm, name).into_key(vm);
        let Some(method) = object.data_property(vm, key).filter(|method| method.is_callable()) else { return Ok(None) };
        if headings::is_prototype(vm, object) {
            return Ok(None);
        }
        match custom(vm, receiver, method, self.depth_left())? {
            same if same == receiver.into() => Ok(None),
            other if other.is_object() => self.value(vm, other).map(Some),
            text => Ok(Some(self.indent(&text.to_string(vm)?.to_rust_string(vm)))),
        }
    }

    fn object(&mut self, vm: &mut Vm, object: Object) -> JsResult<String> {
        let mut block = self.heading(vm, object)?;
        let keys = self.shown_keys(vm, object, &block)?;
        if keys.is_empty() && !block.has_contents {
            return Ok(if block.base.is_empty() { format!("{}{}", block.open, block.close) } else { block.base });
        }
        if self.depth_left().is_some_and(|left| left < 0.0) {
            return Ok(self.paint(Style::Special, &headings::abbreviation(vm, object)));
        }
        let level = self.ancestors.len();
        self.ancestors.push(vm, object.into());
        self.latest_level = level;
        let items = self.items(vm, object, keys, &mut block);
        self.ancestors.pop();
        if let Some(number) = self.reference_to(object) {
            let mark = self.paint(Style::Special, &format!("<ref *{number}>"));
            block.base = if block.base.is_empty() { mark } else { format!("{mark} {}", block.base) };
        }
        Ok(self.enclose(&block, items?, level))
    }

    fn items(
        &mut self,
        vm: &mut Vm,
        object: Object,
        keys: Gc<List<PropertyKey>>,
        block: &mut Block,
    ) -> JsResult<Vec<String>> {
        let mut items = self.contents(vm, object, block)?;
        let first_sorted = if block.is_list { items.len() } else { 0 };
        for key in keys.iter() {
            items.push(format!("{}: {}", self.label(vm, object, key)?, self.property(vm, object, key)?));
            block.holds_numbers = false;
        }
        if self.options.sorted {
            items[first_sorted..].sort();
        }
        Ok(items)
    }
}
