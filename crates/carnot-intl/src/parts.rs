//! Formatted text that knows what each stretch of it stands for.

use crate::prelude::*;

choices! {
    /// Which end of a range a part belongs to.
    Source { Shared = "shared", Start = "startRange", End = "endRange" }
}

#[derive(Clone, Copy, PartialEq)]
struct Label {
    kind: &'static str,
    source: Source,
    unit: Option<&'static str>,
}

pub struct Parts {
    text: String,
    /// Each part's label, and where it ends.
    spans: Vec<(Label, usize)>,
    /// Applies to the parts that are pushed next, as `unit` does.
    pub source: Source,
    pub unit: Option<&'static str>,
}

impl Parts {
    pub fn new() -> Self {
        Parts { text: String::with_capacity(48), spans: Vec::with_capacity(16), source: Source::Shared, unit: None }
    }

    pub fn written(write: impl FnOnce(&mut Parts)) -> Self {
        let mut parts = Parts::new();
        write(&mut parts);
        parts
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds what `write` appends as one part. Neighbouring literals are merged.
    pub fn push_with(&mut self, kind: &'static str, write: impl FnOnce(&mut String)) {
        let (label, start) = (Label { kind, source: self.source, unit: self.unit }, self.text.len());
        write(&mut self.text);
        match self.spans.last_mut() {
            _ if self.text.len() == start => {}
            Some((last, end)) if kind == "literal" && *last == label => *end = self.text.len(),
            _ => self.spans.push((label, self.text.len())),
        }
    }

    pub fn push(&mut self, kind: &'static str, text: &str) {
        self.push_with(kind, |all| all.push_str(text));
    }

    pub fn literal(&mut self, text: &str) {
        self.push("literal", text);
    }

    /// As `push`, but spaces and direction marks at either end are literals.
    pub fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        let rest = text.trim_start_matches(is_padding);
        let core = rest.trim_end_matches(is_padding);
        self.literal(&text[..text.len() - rest.len()]);
        self.push(kind, core);
        self.literal(&rest[core.len()..]);
    }

    pub fn append(&mut self, other: &Parts) {
        let offset = self.text.len();
        self.text.push_str(&other.text);
        self.spans.extend(other.spans.iter().map(|&(label, end)| (label, offset + end)));
    }

    pub fn to_js_string(&self, vm: &mut Vm) -> JsResult<Value> {
        Ok(vm.string(&self.text).into())
    }

    pub fn to_array(&self, vm: &mut Vm) -> JsResult<Value> {
        self.list(vm, false)
    }

    pub fn to_range_array(&self, vm: &mut Vm) -> JsResult<Value> {
        self.list(vm, true)
    }

    fn list(&self, vm: &mut Vm, has_sources: bool) -> JsResult<Value> {
        let (array, mut start) = (Array::new(vm), 0);
        for &(label, end) in &self.spans {
            let mut part = Record::new(vm);
            part.put("type", label.kind).put("value", &self.text[start..end]);
            let part = part.put("source", has_sources.then_some(label.source)).put("unit", label.unit).finish();
            array.push(vm, part)?;
            start = end;
        }
        Ok(array.into())
    }
}

pub fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
}
