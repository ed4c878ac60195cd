//! `#encoding`: between text and bytes, in the encodings of `Buffer` and of `TextDecoder`.

use std::sync::Arc;

use base64_simd::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use carnot::{Buffer, Bytes, FromJs, IntoJs, JsString, Latin1, Object, Realm, Result, Utf16, Value};
use encoding_rs::{DecoderResult, Encoding};

use super::{coded, export};
use crate::host::Host;

/// By its place in the list that `buffer` has.
#[derive(Clone, Copy)]
enum Codec {
    Utf8,
    Latin1,
    Ascii,
    Utf16,
    Hex,
    Base64,
    Base64Url,
}

impl FromJs for Codec {
    fn from_js(value: Value) -> Result<Self> {
        use Codec::*;
        let codec = [Utf8, Latin1, Ascii, Utf16, Hex, Base64, Base64Url].get(value.to::<usize>()?).copied();
        codec.ok_or_else(|| coded("TypeError", "ERR_UNKNOWN_ENCODING", "Unknown encoding"))
    }
}

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    exports.set("Decoder", exports.realm()?.class::<Decoder>()?)?;
    export!(exports, host {
        "compare": |Bytes(left): Bytes, right: Buffer| right.with_bytes(|right| (*left).cmp(right) as i8),
        "decode": |bytes: Buffer, codec: Codec, start: usize, end: usize| {
            bytes.with_bytes(|bytes| decode(bytes.get(start..end.min(bytes.len())).unwrap_or_default(), codec))
        },
        "encode": |text: JsString, codec: Codec| encode(&Value::String(text), codec).map(Bytes),
        "find": |within: Buffer, Bytes(sought): Bytes, from: usize, is_forward: bool| within.with_bytes(|bytes| find(bytes, &sought, from, is_forward)),
        "isUtf8": |bytes: Buffer| bytes.with_bytes(|bytes| std::str::from_utf8(bytes).is_ok()),
        "strictBase64": |text: String| base64_simd::forgiving_decode_to_vec(text.as_bytes()).ok().map(Latin1),
        "utf8Length": |text: String| text.len(),
    })
}

pub(crate) fn lossy_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

enum Text {
    Unicode(String),
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
}

impl IntoJs for Text {
    fn into_js(self, realm: &Realm) -> Result<Value> {
        match self {
            Text::Unicode(text) => realm.value(text),
            Text::Narrow(units) => realm.value(Latin1(units)),
            Text::Wide(units) => realm.value(Utf16(units)),
        }
    }
}

fn decode(bytes: &[u8], codec: Codec) -> Text {
    match codec {
        Codec::Utf8 => Text::Unicode(encoding_rs::UTF_8.decode_without_bom_handling(bytes).0.into_owned()),
        Codec::Latin1 => Text::Narrow(bytes.to_vec()),
        Codec::Ascii => Text::Narrow(bytes.iter().map(|byte| byte & 0x7F).collect()),
        Codec::Utf16 => Text::Wide(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()),
        Codec::Hex => Text::Narrow(hex_simd::encode_type(bytes, hex_simd::AsciiCase::Lower)),
        Codec::Base64 => Text::Narrow(STANDARD.encode_type(bytes)),
        Codec::Base64Url => Text::Narrow(URL_SAFE_NO_PAD.encode_type(bytes)),
    }
}

fn encode(text: &Value, codec: Codec) -> Result<Vec<u8>> {
    let narrow = || text.to().map(|Latin1(units)| units);
    Ok(match codec {
        Codec::Utf8 => text.to::<String>()?.into_bytes(),
        Codec::Latin1 | Codec::Ascii => narrow()?,
        Codec::Utf16 => text.to::<Utf16>()?.0.into_iter().flat_map(u16::to_le_bytes).collect(),
        Codec::Hex => {
            let digits = narrow()?;
            let valid = digits.iter().take_while(|digit| digit.is_ascii_hexdigit()).count();
            hex_simd::decode_to_vec(&digits[..valid & !1]).unwrap_or_default()
        }
        Codec::Base64 | Codec::Base64Url => {
            narrow().map(|digits| STANDARD.decode_to_vec(&digits).unwrap_or_else(|_| lenient_base64(&digits)))?
        }
    })
}

/// As Node reads it: either alphabet, up to the first `=`, and skipping all else.
fn lenient_base64(text: &[u8]) -> Vec<u8> {
    let standard = |&digit: &u8| match digit {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        _ => (digit.is_ascii_alphanumeric() || matches!(digit, b'+' | b'/')).then_some(digit),
    };
    let mut digits: Vec<_> = text.iter().take_while(|&&digit| digit != b'=').filter_map(standard).collect();
    let length = digits.len() * 3 / 4;
    digits.resize(digits.len().next_multiple_of(4), b'A');
    let mut bytes = STANDARD_NO_PAD.decode_to_vec(&digits).unwrap_or_default();
    bytes.truncate(length);
    bytes
}

fn find(bytes: &[u8], sought: &[u8], from: usize, is_forward: bool) -> Option<usize> {
    if is_forward {
        memchr::memmem::find(bytes.get(from..)?, sought).map(|offset| from + offset)
    } else {
        memchr::memmem::rfind(&bytes[..bytes.len().min(from.saturating_add(sought.len()))], sought)
    }
}

/// The state of a `TextDecoder`.
struct Decoder {
    encoding: &'static Encoding,
    keeps_mark: bool,
    /// Present in the middle of a stream.
    state: Option<encoding_rs::Decoder>,
}

#[carnot::class]
impl Decoder {
    #[js(constructor)]
    fn new(label: String, keeps_mark: bool) -> Result<Self> {
        let unknown =
            || coded("RangeError", "ERR_ENCODING_NOT_SUPPORTED", format!("The \"{label}\" encoding is not supported"));
        Ok(Decoder {
            encoding: Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)?,
            keeps_mark,
            state: None,
        })
    }

    #[js(getter)]
    fn name(&self) -> String {
        self.encoding.name().to_lowercase()
    }

    fn decode(&mut self, input: Buffer, is_last: bool, is_fatal: bool) -> Result<String> {
        let start = if self.keeps_mark {
            Encoding::new_decoder_without_bom_handling
        } else {
            Encoding::new_decoder_with_bom_removal
        };
        let (mut state, mut text) = (self.state.take().unwrap_or_else(|| start(self.encoding)), String::new());
        let is_valid = input.with_bytes(|bytes| {
            text.reserve(state.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
            if is_fatal {
                return state.decode_to_string_without_replacement(bytes, &mut text, is_last).0
                    == DecoderResult::InputEmpty;
            }
            state.decode_to_string(bytes, &mut text, is_last).0 == encoding_rs::CoderResult::InputEmpty
        })?;
        self.state = (is_valid && !is_last).then_some(state);
        let invalid = || {
            coded(
                "TypeError",
                "ERR_ENCODING_INVALID_ENCODED_DATA",
                format!("The encoded data was not valid for encoding {}", self.name()),
            )
        };
        is_valid.then_some(text).ok_or_else(invalid)
    }
}
