//! `Intl.ListFormat`.

use std::fmt;

use carnot_vm::{Gc, Iteration, List, Quoted, StringBuilder};
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use icu_locale::LanguageIdentifier;
use writeable::{Part, PartsWrite, Writeable};

use crate::data::IN_ROOT;
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("ListFormat", 0, service::construct::<ListFormat>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, service::resolved_options::<ListFormat>),
    method("format", 1, format),
    method("formatToParts", 1, format_to_parts),
    to_string_tag(ListFormat::NAME),
]);

choices! {
    Kind { Conjunction = "conjunction", Disjunction = "disjunction", Unit = "unit" }
}

struct ListFormat {
    locale: String,
    kind: Kind,
    width: Width,
    joiner: Joiner,
}

impl Slots for ListFormat {
    const NAME: &str = "Intl.ListFormat";
}

impl Service for ListFormat {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.ListFormat>
    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let (locale, options) = Negotiation::start(vm, locales, options, Options::strict)?;
        let kind = options.choice(vm, "type")?.unwrap_or(Kind::Conjunction);
        let width = options.choice(vm, "style")?.unwrap_or(Width::Long);
        Ok(ListFormat { locale: locale.tag(), kind, width, joiner: Joiner::new(locale.language(), kind, width) })
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        record.put("locale", &self.locale).put("type", self.kind).put("style", self.width);
        Ok(())
    }
}

pub struct Joiner(ListFormatter);

impl Joiner {
    pub fn new(language: &LanguageIdentifier, kind: Kind, width: Width) -> Self {
        let create = match kind {
            Kind::Conjunction => ListFormatter::try_new_and,
            Kind::Disjunction => ListFormatter::try_new_or,
            Kind::Unit => ListFormatter::try_new_unit,
        };
        let length = match width {
            Width::Long => ListLength::Wide,
            Width::Short => ListLength::Short,
            Width::Narrow => ListLength::Narrow,
        };
        Joiner(create(language.into(), ListFormatterOptions::default().with_length(length)).expect(IN_ROOT))
    }

    /// The text before each item, and that after the last. It can depend on how an item starts.
    pub fn joints<'a>(&self, items: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
        let mut joints = Joints(vec![String::new()]);
        self.0.format(items).write_to_parts(&mut joints).expect("the sink does not fail");
        joints.0
    }
}

struct Joints(Vec<String>);

impl fmt::Write for Joints {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.last_mut().ok_or(fmt::Error).map(|joint| joint.push_str(text))
    }
}

impl PartsWrite for Joints {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        if part != icu_list::parts::ELEMENT {
            return write(self);
        }
        self.0.push(String::new());
        Ok(())
    }
}

/// <https://tc39.es/ecma402/#sec-createstringlistfromiterable>
fn read_items(vm: &mut Vm, iterable: Value) -> JsResult<Gc<List<JsString>>> {
    let items = List::new(vm);
    if iterable.is_undefined() {
        return Ok(items);
    }
    let mut length = 0;
    Iteration::open(vm, iterable)?.for_each(vm, |vm, item| {
        let item = item.as_string().ok_or_else(|| vm.raise(message::BAD_LIST_ITEM, Quoted(item)))?;
        items.push(vm, item);
        length += item.len() + 1;
        vm.check_string_length(length)?;
        vm.poll_interrupt()
    })?;
    Ok(items)
}

/// Visits each part with its kind. The items stay strings of the engine, which keeps their lone surrogates.
fn for_each_part(
    vm: &mut Vm,
    this: Value,
    args: Args,
    mut visit: impl FnMut(&mut Vm, &str, JsString) -> JsResult<()>,
) -> JsResult<()> {
    let format = service::receiver::<ListFormat>(vm, this, args)?;
    let items = read_items(vm, args.get(0))?;
    let texts: Vec<_> = items.iter().map(|item| item.to_rust_string(vm)).collect();
    for (index, joint) in format.joiner.joints(texts.iter().map(String::as_str)).iter().enumerate() {
        if !joint.is_empty() {
            let joint = vm.string(joint);
            visit(vm, "literal", joint)?;
        }
        if index < items.len() {
            visit(vm, "element", items.get(index))?;
        }
    }
    Ok(())
}

fn format(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let mut text = StringBuilder::new();
    for_each_part(vm, this, args, |vm, _, part| {
        text.push_string(vm, part);
        text.check(vm)
    })?;
    text.finish(vm).map(Value::from)
}

fn format_to_parts(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let parts = Array::new(vm);
    for_each_part(vm, this, args, |vm, kind, text| {
        let part = Record::new(vm).put("type", kind).put("value", Value::from(text)).finish();
        parts.push(vm, part)
    })?;
    Ok(parts.into())
}
