//! The constant pool, in which each string, number and global occurs once.

use carnot_syntax::{Atom, Span};
use rustc_hash::FxHashMap;

use super::Generator;
use crate::Instruction::{GetNamed, LoadConstant};
use crate::{Constant, ConstantId, GlobalSite, NamedSite, Read, Register, Text, Write};

#[derive(Default)]
pub(super) struct Constants {
    list: Vec<Constant>,
    names: FxHashMap<Atom, ConstantId>,
    strings: FxHashMap<Text, ConstantId>,
    numbers: FxHashMap<u64, ConstantId>,
    globals: FxHashMap<Atom, GlobalSite>,
}

impl Constants {
    pub fn add(&mut self, constant: Constant) -> ConstantId {
        push(&mut self.list, constant)
    }

    pub fn string(&mut self, text: Text) -> ConstantId {
        *self.strings.entry(text).or_insert_with_key(|text| push(&mut self.list, Constant::String(text.clone())))
    }

    pub fn number(&mut self, value: f64) -> ConstantId {
        *self.numbers.entry(value.to_bits()).or_insert_with(|| push(&mut self.list, Constant::Number(value)))
    }

    pub fn into_list(self) -> Box<[Constant]> {
        self.list.into()
    }
}

fn push(list: &mut Vec<Constant>, constant: Constant) -> ConstantId {
    list.push(constant);
    ConstantId(list.len() as u32 - 1)
}

impl Generator<'_> {
    pub(super) fn name_constant(&mut self, atom: Atom) -> ConstantId {
        let name = self.name(atom);
        let Constants { names, list, .. } = &mut self.constants;
        *names.entry(atom).or_insert_with(|| push(list, Constant::String(name.into())))
    }

    pub(super) fn global_site(&mut self, atom: Atom) -> GlobalSite {
        let name = self.name_constant(atom);
        *self.constants.globals.entry(atom).or_insert_with(|| self.sites.global(name))
    }

    pub(super) fn named_site(&mut self, name: ConstantId) -> NamedSite {
        self.sites.named(name, self.is_strict)
    }

    /// The value of the string literal at `span`.
    pub(super) fn string_value(&self, span: Span) -> Text {
        Text::cooked(self.text(Span::new(span.start + 1, span.end - 1)))
    }

    pub(super) fn load_constant(&mut self, constant: ConstantId) -> Register {
        self.produce(|dst| LoadConstant { dst, constant })
    }

    pub(super) fn load_name(&mut self, atom: Atom) -> Register {
        let constant = self.name_constant(atom);
        self.load_constant(constant)
    }

    /// Adds a constant and loads its index, for a runtime operation.
    pub(super) fn load_constant_index(&mut self, constant: Constant) -> Register {
        let ConstantId(index) = self.constants.add(constant);
        self.integer(index.cast_signed())
    }

    /// Reads a property that the language itself names.
    pub(super) fn get_property(&mut self, dst: Register, object: Register, name: &str) {
        let name = self.constants.string(name.into());
        let site = self.named_site(name);
        self.emit(GetNamed { dst: Write(dst), object: Read(object), site });
    }
}
