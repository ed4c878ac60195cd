//! Building a string piece by piece.

use std::fmt;

use super::{JsString, StringCell, Units};
use crate::{JsResult, Vm};

/// Stays Latin-1 until a wider character comes. It stops growing past the longest string, and
/// [`StringBuilder::finish`] then throws; a long loop can ask [`StringBuilder::check`] earlier.
#[derive(Default)]
pub struct StringBuilder {
    narrow: Vec<u8>,
    /// Holds everything once it is in use.
    wide: Option<Vec<u16>>,
    too_long: bool,
}

impl StringBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        StringBuilder { narrow: Vec::with_capacity(capacity.min(StringCell::MAX_LENGTH)), ..Self::default() }
    }

    #[inline]
    pub fn units(&self) -> Units<'_> {
        self.wide.as_deref().map_or(Units::Latin1(&self.narrow), Units::Utf16)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.units().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn truncate(&mut self, len: usize) {
        self.narrow.truncate(len);
        self.wide.iter_mut().for_each(|wide| wide.truncate(len));
    }

    #[inline]
    pub fn push(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(byte) if self.wide.is_none() && self.narrow.len() < StringCell::MAX_LENGTH => self.narrow.push(byte),
            _ => self.push_units(Units::Utf16(&[unit])),
        }
    }

    pub fn push_code_point(&mut self, code_point: u32) {
        match char::from_u32(code_point) {
            Some(character) if code_point > 0xFFFF => {
                self.push_units(Units::Utf16(character.encode_utf16(&mut [0; 2])))
            }
            _ => self.push(code_point as u16),
        }
    }

    #[inline]
    pub fn push_units(&mut self, units: Units) {
        if self.len() + units.len() > StringCell::MAX_LENGTH {
            self.too_long = true;
            return;
        }
        match (units, &mut self.wide) {
            (Units::Latin1(units), None) => self.narrow.extend_from_slice(units),
            (Units::Latin1(units), Some(wide)) => wide.extend(units.iter().map(|&unit| u16::from(unit))),
            (Units::Utf16(units), Some(wide)) => wide.extend_from_slice(units),
            (Units::Utf16(wide), None) if units.fits_latin1() => {
                self.narrow.extend(wide.iter().map(|&unit| unit as u8))
            }
            (Units::Utf16(units), None) => self.widen_and_push(units),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, units: &[u16]) {
        self.wide =
            Some(std::mem::take(&mut self.narrow).into_iter().map(u16::from).chain(units.iter().copied()).collect());
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        Units::with_str(text, |units| self.push_units(units));
    }

    /// Appends source text: UTF-8 in which lone surrogates may occur.
    pub fn push_wtf8(&mut self, mut bytes: &[u8]) {
        while let Some(chunk) = bytes.utf8_chunks().next() {
            self.push_str(chunk.valid());
            let &[_, middle, last, ref rest @ ..] = &bytes[chunk.valid().len()..] else { return };
            self.push(0xD000 | u16::from(middle & 0x3F) << 6 | u16::from(last & 0x3F));
            bytes = rest;
        }
    }

    #[inline]
    pub fn push_string(&mut self, vm: &mut Vm, string: JsString) {
        self.push_units(string.units(vm));
    }

    /// Throws if the string has become too long.
    #[inline]
    pub fn check(&self, vm: &mut Vm) -> JsResult<()> {
        vm.check_string_length(if self.too_long { usize::MAX } else { self.len() })
    }

    pub fn finish(&self, vm: &mut Vm) -> JsResult<JsString> {
        self.check(vm)?;
        Ok(vm.string_from(self.units()))
    }
}

impl fmt::Write for StringBuilder {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
