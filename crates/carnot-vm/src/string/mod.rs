//! Strings: immutable sequences of UTF-16 code units, stored as Latin-1 where they fit.
//!
//! A string is a rope, or it points to its characters. Those lie right after it (a flat string), or in
//! another cell that the pointer keeps alive (a slice, a flattened rope, or the twin of an interned
//! string). A wide string may hold only Latin-1 characters, so width says nothing about equality.

mod atoms;
mod builder;
mod rope;
mod units;

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;

pub(crate) use atoms::Atoms;
pub use builder::StringBuilder;
use carnot_bytecode::Text;
pub use units::{Unit, Units, is_whitespace};

use crate::heap::{Gc, Header, Kind, Tracer, cell_type};
use crate::object::ShapeId;
use crate::{JsResult, Vm, message};

pub type JsString = Gc<StringCell>;

#[repr(C)]
pub struct StringCell {
    header: Header,
    length: u32,
    /// Zero until it is computed.
    hash: Cell<u32>,
    /// The address of the characters, or of a rope's left half. A rope's right half follows.
    data: Cell<usize>,
}

cell_type!(StringCell, Kind::String);

/// A substring shorter than this is copied, so that it does not keep a long string alive.
const SHORTEST_SLICE: usize = 13;

/// A string this short fits the slack of any memory limit.
const UNCHECKED_LENGTH: usize = 1 << 17;

/// Keeping a string this short alive costs little, and saves the copy.
const SHORT_WHOLE: usize = 200;

impl StringCell {
    pub const MAX_LENGTH: usize = (1 << 29) - 24;
    pub const LENGTH_OFFSET: usize = std::mem::offset_of!(StringCell, length);
    pub const HASH_OFFSET: usize = std::mem::offset_of!(StringCell, hash);
    pub const DATA_OFFSET: usize = std::mem::offset_of!(StringCell, data);

    pub const WIDE: u8 = 1;
    pub const ROPE: u8 = 2;
    /// The one string with its characters in the atom table. Always flat.
    pub const INTERNED: u8 = 4;
    /// Interned and no array index, so that its address is a property key.
    pub const KEY: u8 = 8;
    /// Points to the characters of its interned twin.
    pub const FORWARDED: u8 = 16;
    /// Ends where the used part of its buffer ended when it was flattened.
    const BUFFERED: u8 = 32;

    #[inline(always)]
    fn new(length: usize, flags: u8, data: usize) -> Self {
        let header = Header::new(ShapeId::STRING.0, Kind::String as u8, flags, 0);
        StringCell { header, length: length as u32, hash: Cell::new(0), data: Cell::new(data) }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }
}

impl Vm {
    /// Throws if no string can be this long, or the memory limit has no room for one.
    #[inline]
    pub fn check_string_length(&mut self, length: usize) -> JsResult<()> {
        match length {
            ..=UNCHECKED_LENGTH => Ok(()),
            _ if length > StringCell::MAX_LENGTH => Err(self.raise(message::INVALID_STRING_LENGTH, ())),
            _ => self.ensure_room(length * 2),
        }
    }

    /// A new flat string whose characters `fill` writes.
    ///
    /// # Panics
    /// If the length has not been checked.
    #[inline]
    pub fn string_with<U: Unit>(&mut self, length: usize, fill: impl FnOnce(&mut [U])) -> JsString {
        assert!(length <= StringCell::MAX_LENGTH);
        let flags = if U::IS_WIDE { StringCell::WIDE } else { 0 };
        let string = self.allocate_with_tail(StringCell::new(length, flags, 0), length * size_of::<U>());
        string.data.set(string.tail::<U>().expose_provenance());
        // SAFETY: the tail has room for that many units, and nothing else knows of the string yet.
        fill(unsafe { std::slice::from_raw_parts_mut(string.tail(), length) });
        string
    }

    /// A string with a copy of these characters, narrowed if they allow it.
    #[inline]
    pub fn string_from(&mut self, units: Units) -> JsString {
        match units {
            Units::Latin1(&[]) | Units::Utf16(&[]) => self.empty_string(),
            Units::Latin1(&[unit]) => self.character(unit.into()),
            _ => self.flat_string(units),
        }
    }

    #[inline]
    fn flat_string(&mut self, units: Units) -> JsString {
        if units.fits_latin1() {
            self.string_with::<u8>(units.len(), |to| units.copy_to(to))
        } else {
            self.string_with::<u16>(units.len(), |to| units.copy_to(to))
        }
    }

    pub fn string(&mut self, text: &str) -> JsString {
        Units::with_str(text, |units| self.string_from(units))
    }

    /// The string of one code unit.
    #[inline]
    pub fn character(&mut self, unit: u16) -> JsString {
        match self.characters.get(usize::from(unit)) {
            Some(&Some(string)) => string,
            Some(None) => self.cache_character(unit as u8),
            None => self.string_with::<u16>(1, |to| to[0] = unit),
        }
    }

    #[cold]
    fn cache_character(&mut self, unit: u8) -> JsString {
        let string = self.intern(Units::Latin1(&[unit]));
        self.characters[usize::from(unit)] = Some(string);
        string
    }

    /// An interned string with the characters of a bytecode constant.
    pub fn intern_text(&mut self, text: &Text) -> JsString {
        self.intern(text.into())
    }
}

impl JsString {
    #[inline(always)]
    pub fn is_wide(self) -> bool {
        self.has_flag(StringCell::WIDE)
    }

    /// The characters. They stay valid for as long as the result is in a local variable.
    #[inline(always)]
    pub fn units<'a>(self, vm: &mut Vm) -> Units<'a> {
        if self.has_flag(StringCell::ROPE) {
            self.flatten(vm);
        }
        self.flat_units()
    }

    /// The characters, unless this is a rope.
    #[inline(always)]
    pub fn try_units<'a>(self) -> Option<Units<'a>> {
        (!self.has_flag(StringCell::ROPE)).then(|| self.flat_units())
    }

    #[inline(always)]
    fn flat_units<'a>(self) -> Units<'a> {
        debug_assert!(!self.has_flag(StringCell::ROPE));
        let data = std::ptr::with_exposed_provenance::<u8>(self.data.get());
        // SAFETY: `data` points to that many units that never change, and a pointer to them is a root.
        unsafe {
            if self.is_wide() {
                Units::Utf16(std::slice::from_raw_parts(data.cast(), self.len()))
            } else {
                Units::Latin1(std::slice::from_raw_parts(data, self.len()))
            }
        }
    }

    /// # Panics
    /// If the range is out of bounds.
    #[inline]
    pub fn substring(self, vm: &mut Vm, range: Range<usize>) -> JsString {
        if range == (0..self.len()) {
            return self;
        }
        let part = self.units(vm).slice(range);
        if part.len() < SHORTEST_SLICE && (part.len() < 2 || self.len() > SHORT_WHOLE || part.is_wide()) {
            return vm.string_from(part);
        }
        let flags = if part.is_wide() { StringCell::WIDE } else { 0 };
        vm.allocate(StringCell::new(part.len(), flags, part.address()))
    }

    #[inline]
    pub fn equals(self, vm: &mut Vm, other: JsString) -> bool {
        if self == other {
            return true;
        }
        let both_interned = self.has_flag(StringCell::INTERNED) && other.has_flag(StringCell::INTERNED);
        !both_interned && self.len() == other.len() && self.units(vm) == other.units(vm)
    }

    pub fn compare(self, vm: &mut Vm, other: JsString) -> Ordering {
        self.units(vm).compare(other.units(vm))
    }

    /// A hash of the characters, which is never zero.
    #[inline]
    pub fn hash_code(self, vm: &mut Vm) -> u32 {
        if self.hash.get() == 0 {
            self.hash.set(self.units(vm).hash_code());
        }
        self.hash.get()
    }

    /// The text, with U+FFFD for lone surrogates.
    pub fn to_rust_string(self, vm: &mut Vm) -> String {
        match self.units(vm) {
            Units::Latin1(units) => encoding_rs::mem::decode_latin1(units).into_owned(),
            Units::Utf16(units) => {
                let mut text = "\0".repeat(units.len() * 3);
                let length = encoding_rs::mem::convert_utf16_to_str(units, &mut text);
                text.truncate(length);
                text
            }
        }
    }

    #[inline(always)]
    pub(crate) fn trace(self, tracer: &mut Tracer) {
        if self.has_flag(StringCell::ROPE) {
            let (left, right) = self.halves();
            tracer.mark(right);
            tracer.mark(left);
        } else if self.data.get() != self.tail::<u8>().addr() {
            tracer.mark_interior(self.data.get());
        }
    }
}
