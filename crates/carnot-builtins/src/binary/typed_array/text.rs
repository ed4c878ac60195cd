//! `Uint8Array` to and from base64 and hexadecimal text.

use data_encoding::{
    BASE64, BASE64_MIME_PERMISSIVE, BASE64_NOPAD, BASE64URL, BASE64URL_NOPAD, Encoding, HEXLOWER, HEXLOWER_PERMISSIVE,
};

use super::create::Species;
use super::current_length;
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64>
pub(super) fn to_base64(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let array = this_bytes(vm, this, args)?;
    let is_url = is_url_alphabet(vm, args.get(0))?;
    let encoding = match (is_url, option(vm, args.get(0), "omitPadding")?.to_boolean()) {
        (false, false) => BASE64,
        (false, true) => BASE64_NOPAD,
        (true, false) => BASE64URL,
        (true, true) => BASE64URL_NOPAD,
    };
    encode(vm, array, &encoding, args)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tohex>
pub(super) fn to_hex(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let array = this_bytes(vm, this, args)?;
    encode(vm, array, &HEXLOWER, args)
}

/// <https://tc39.es/ecma262/#sec-uint8array.frombase64>
pub(super) fn from_base64(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (text, options) = (require_text(vm, args.get(0))?, Base64Options::read(vm, args.get(1))?);
    decode_base64(text, options, usize::MAX).into_array(vm)
}

/// <https://tc39.es/ecma262/#sec-uint8array.fromhex>
pub(super) fn from_hex(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    decode_hex(require_text(vm, args.get(0))?, usize::MAX).into_array(vm)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.setfrombase64>
pub(super) fn set_from_base64(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let array = this_bytes(vm, this, args)?;
    let (text, options) = (require_text(vm, args.get(0))?, Base64Options::read(vm, args.get(1))?);
    decode_base64(text, options, current_length(vm, array, args)?).write_to(vm, array)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.setfromhex>
pub(super) fn set_from_hex(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (array, text) = (this_bytes(vm, this, args)?, require_text(vm, args.get(0))?);
    decode_hex(text, current_length(vm, array, args)?).write_to(vm, array)
}

fn this_bytes(vm: &mut Vm, this: Value, args: Args) -> JsResult<Gc<TypedArray>> {
    this.downcast::<TypedArray>()
        .filter(|array| array.element_type() == ElementType::Uint8)
        .ok_or_else(|| incompatible_receiver(vm, this, args, "Uint8Array"))
}

fn require_text<'a>(vm: &mut Vm, value: Value) -> JsResult<Units<'a>> {
    Ok(value.as_string().ok_or_else(|| vm.raise(message::INVALID_ARGUMENT, value))?.units(vm))
}

fn option(vm: &mut Vm, options: Value, name: &str) -> JsResult<Value> {
    options.defined().map_or(Ok(Value::UNDEFINED), |options| require_object(vm, options)?.get(vm, name))
}

/// The meaning of an option that is one of some words, of which the first is the default.
fn choice<T: Copy>(vm: &mut Vm, options: Value, name: &str, choices: &[(&str, T)]) -> JsResult<T> {
    let Some(value) = option(vm, options, name)?.defined() else { return Ok(choices[0].1) };
    let text = value.as_string().map(|text| text.units(vm));
    let chosen = choices.iter().find(|(word, _)| text.is_some_and(|text| text == **word));
    chosen.map(|&(_, meaning)| meaning).ok_or_else(|| vm.raise(message::UNKNOWN_CHOICE, (value, name)))
}

fn is_url_alphabet(vm: &mut Vm, options: Value) -> JsResult<bool> {
    choice(vm, options, "alphabet", &[("base64", false), ("base64url", true)])
}

fn encode(vm: &mut Vm, array: Gc<TypedArray>, encoding: &Encoding, args: Args) -> JsResult<Value> {
    let length = current_length(vm, array, args)?;
    vm.check_string_length(encoding.encode_len(length))?;
    let text = encoding.encode(&array.bytes(vm)[..length]);
    Ok(vm.string(&text).into())
}

/// The bytes before the end, the limit or the first error, and how much text they took.
struct Decoded {
    bytes: Vec<u8>,
    read: usize,
    error: Option<Message>,
}

impl Decoded {
    fn check(&self, vm: &mut Vm) -> JsResult<()> {
        self.error.map_or(Ok(()), |error| Err(vm.raise(error, ())))
    }

    fn into_array(self, vm: &mut Vm) -> JsResult<Value> {
        self.check(vm)?;
        let array = Species::intrinsic(vm, ElementType::Uint8).allocate(vm, self.bytes.len())?;
        array.bytes_mut(vm).copy_from_slice(&self.bytes);
        Ok(array.into())
    }

    fn write_to(self, vm: &mut Vm, array: Gc<TypedArray>) -> JsResult<Value> {
        array.bytes_mut(vm)[..self.bytes.len()].copy_from_slice(&self.bytes);
        self.check(vm)?;
        Ok(object_with(vm, &[("read", self.read.into()), ("written", self.bytes.len().into())]))
    }
}

/// Units beyond Latin-1 become 0xFF, which is in no alphabet either.
fn narrow(unit: u16) -> u8 {
    u8::try_from(unit).unwrap_or(u8::MAX)
}

/// <https://tc39.es/ecma262/#sec-fromhex>
fn decode_hex(text: Units, limit: usize) -> Decoded {
    let wanted = text.len().min(limit.saturating_mul(2));
    let is_even = text.len().is_multiple_of(2);
    let digits: Vec<u8> =
        text.iter().take(if is_even { wanted } else { 0 }).map(narrow).take_while(u8::is_ascii_hexdigit).collect();
    let read = digits.len() / 2 * 2;
    let bytes = HEXLOWER_PERMISSIVE.decode(&digits[..read]).expect("the digits were checked");
    Decoded { bytes, read, error: (read < wanted || !is_even).then_some(message::INVALID_HEX) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

#[derive(Clone, Copy)]
struct Base64Options {
    is_url: bool,
    last_chunk: LastChunk,
}

impl Base64Options {
    fn read(vm: &mut Vm, options: Value) -> JsResult<Self> {
        use LastChunk::*;
        let is_url = is_url_alphabet(vm, options)?;
        let choices = [("loose", Loose), ("strict", Strict), ("stop-before-partial", StopBeforePartial)];
        Ok(Base64Options { is_url, last_chunk: choice(vm, options, "lastChunkHandling", &choices)? })
    }

    /// The same digit in the standard alphabet.
    fn standard_digit(self, byte: u8) -> Option<u8> {
        match (byte, self.is_url) {
            (b'-', true) => Some(b'+'),
            (b'_', true) => Some(b'/'),
            (b'+' | b'/', false) => Some(byte),
            _ => Some(byte).filter(u8::is_ascii_alphanumeric),
        }
    }

    /// Whether to decode the digits after the last full chunk, given at most three characters that follow them.
    fn accepts_ending(self, chunk: &[u8], ending: &[u8]) -> Result<bool, Message> {
        use LastChunk::*;
        match (chunk.len(), ending, self.last_chunk) {
            (0, b"", _) | (2 | 3, b"", Loose) => Ok(true),
            (_, b"", StopBeforePartial) | (2, b"=", StopBeforePartial) => Ok(false),
            (2, b"==", Strict) | (3, b"=", Strict) => {
                BASE64_NOPAD.decode(chunk).map(|_| true).map_err(|_| message::BASE64_EXTRA_BITS)
            }
            (2, b"==", _) | (3, b"=", _) => Ok(true),
            (_, b"", _) | (2, b"=", _) => Err(message::BASE64_INCOMPLETE),
            _ => Err(message::INVALID_BASE64),
        }
    }
}

/// <https://tc39.es/ecma262/#sec-frombase64>
fn decode_base64(text: Units, options: Base64Options, limit: usize) -> Decoded {
    let mut characters = text.iter().map(narrow).enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()).peekable();
    let (mut digits, mut read) = (Vec::new(), 0);
    let whole_chunks = |digits: &[u8]| digits.len() / 4 * 4;
    let keeps_last_chunk = loop {
        if digits.len() / 4 * 3 == limit {
            break Ok(false);
        }
        let Some((index, digit)) = characters
            .next_if_map(|(index, byte)| options.standard_digit(byte).map(|digit| (index, digit)).ok_or((index, byte)))
        else {
            let ending: Vec<u8> = characters.map(|(_, byte)| byte).take(3).collect();
            break options.accepts_ending(&digits[whole_chunks(&digits)..], &ending);
        };
        digits.push(digit);
        if digits.len() * 3 / 4 > limit {
            digits.pop();
            break Ok(false);
        }
        if digits.len().is_multiple_of(4) {
            read = index + 1;
        }
    };
    if let Ok(true) = keeps_last_chunk {
        digits.resize(digits.len().next_multiple_of(4), b'=');
        read = text.len();
    }
    let bytes = BASE64_MIME_PERMISSIVE.decode(&digits[..whole_chunks(&digits)]).expect("the digits were checked");
    Decoded { bytes, read, error: keeps_last_chunk.err() }
}
