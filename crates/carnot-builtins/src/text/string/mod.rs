//! `String`.

mod access;
mod html;
pub(crate) mod iterator;
mod patterns;
mod search;
mod transform;

use super::message;
use crate::prelude::*;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("String", 1, construct),
    &[
        prototype(Intrinsic::StringPrototype),
        method("fromCharCode", 1, from_char_code).leaf(Leaf::StringFromCharCode),
        method("fromCodePoint", 1, from_code_point),
        method("raw", 1, raw),
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::String),
    method("anchor", 1, |vm, this, args| html::tag(vm, this, args, "a", "name")),
    method("at", 1, access::at),
    method("big", 0, |vm, this, args| html::tag(vm, this, args, "big", "")),
    method("blink", 0, |vm, this, args| html::tag(vm, this, args, "blink", "")),
    method("bold", 0, |vm, this, args| html::tag(vm, this, args, "b", "")),
    method("charAt", 1, access::char_at).leaf(Leaf::StringCharAt),
    method("charCodeAt", 1, access::char_code_at).leaf(Leaf::StringCharCodeAt),
    method("codePointAt", 1, access::code_point_at).leaf(Leaf::StringCodePointAt),
    method("concat", 1, transform::concat),
    method("endsWith", 1, search::ends_with),
    method("fontcolor", 1, |vm, this, args| html::tag(vm, this, args, "font", "color")),
    method("fontsize", 1, |vm, this, args| html::tag(vm, this, args, "font", "size")),
    method("fixed", 0, |vm, this, args| html::tag(vm, this, args, "tt", "")),
    method("includes", 1, search::includes),
    method("indexOf", 1, search::index_of),
    method("isWellFormed", 0, transform::is_well_formed),
    method("italics", 0, |vm, this, args| html::tag(vm, this, args, "i", "")),
    method("lastIndexOf", 1, search::last_index_of),
    method("link", 1, |vm, this, args| html::tag(vm, this, args, "a", "href")),
    method("localeCompare", 1, transform::locale_compare),
    method("match", 1, |vm, this, args| patterns::through_regexp(vm, this, args, WellKnown::Match)),
    method("matchAll", 1, |vm, this, args| patterns::through_regexp(vm, this, args, WellKnown::MatchAll)),
    method("normalize", 0, transform::normalize),
    method("padEnd", 1, |vm, this, args| transform::pad(vm, this, args, false)),
    method("padStart", 1, |vm, this, args| transform::pad(vm, this, args, true)),
    method("repeat", 1, transform::repeat),
    method("replace", 2, |vm, this, args| patterns::replace(vm, this, args, false)),
    method("replaceAll", 2, |vm, this, args| patterns::replace(vm, this, args, true)),
    method("search", 1, |vm, this, args| patterns::through_regexp(vm, this, args, WellKnown::Search)),
    method("slice", 2, access::slice),
    method("small", 0, |vm, this, args| html::tag(vm, this, args, "small", "")),
    method("split", 2, patterns::split),
    method("strike", 0, |vm, this, args| html::tag(vm, this, args, "strike", "")),
    method("sub", 0, |vm, this, args| html::tag(vm, this, args, "sub", "")),
    method("substr", 2, access::substr),
    method("substring", 2, access::substring),
    method("sup", 0, |vm, this, args| html::tag(vm, this, args, "sup", "")),
    method("startsWith", 1, search::starts_with),
    method("toString", 0, value_of),
    method("toWellFormed", 0, transform::to_well_formed),
    method("trim", 0, |vm, this, args| access::trim(vm, this, args, true, true)),
    method("trimStart", 0, |vm, this, args| access::trim(vm, this, args, true, false)),
    alias("trimLeft", "trimStart"),
    method("trimEnd", 0, |vm, this, args| access::trim(vm, this, args, false, true)),
    alias("trimRight", "trimEnd"),
    method("toLocaleLowerCase", 0, transform::to_lower_case),
    method("toLocaleUpperCase", 0, transform::to_upper_case),
    method("toLowerCase", 0, transform::to_lower_case),
    method("toUpperCase", 0, transform::to_upper_case),
    method("valueOf", 0, value_of),
    method("[Symbol.iterator]", 0, iterator::create).key(WellKnown::Iterator),
])
.with_body(Body::Wrapper(|vm| vm.empty_string().into()));

fn require_this(vm: &mut Vm, this: Value, args: Args) -> JsResult<()> {
    if this.is_nullish() { Err(vm.raise(message::STRING_METHOD_ON_NULLISH, callee_name(args))) } else { Ok(()) }
}

#[inline(always)]
fn this_string(vm: &mut Vm, this: Value, args: Args) -> JsResult<JsString> {
    this.as_string().map_or_else(|| require_this(vm, this, args).and_then(|()| this.to_string(vm)), Ok)
}

/// A position that is clamped to `0..=len`.
#[inline(always)]
fn clamped(vm: &mut Vm, position: Value, len: usize) -> JsResult<usize> {
    if position.is_undefined() { Ok(0) } else { Ok(position.to_i64(vm)?.clamp(0, len as i64) as usize) }
}

/// <https://tc39.es/ecma262/#sec-string-constructor-string-value>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let string = match (args.as_slice().first(), args.new_target()) {
        (None, _) => vm.empty_string(),
        (Some(value), None) if value.downcast::<Symbol>().is_some() => {
            let description =
                value.downcast::<Symbol>().and_then(|symbol| symbol.description()).unwrap_or(vm.empty_string());
            let (open, close) = (vm.string("Symbol("), vm.string(")"));
            open.concat(vm, description)?.concat(vm, close)?
        }
        (Some(value), _) => value.to_string(vm)?,
    };
    if args.new_target().is_none() {
        return Ok(string.into());
    }
    let prototype = instance_prototype(vm, args, Intrinsic::StringPrototype)?;
    Ok(Wrapper::new(vm, prototype, string.into()).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.valueof>
fn value_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let value = this.downcast::<Wrapper>().map_or(this, |wrapper| wrapper.value.get());
    if value.is_string() {
        Ok(value)
    } else {
        Err(vm.raise(message::REQUIRES_THIS, (format!("String.prototype.{}", callee_name(args)), "String")))
    }
}

/// <https://tc39.es/ecma262/#sec-string.fromcharcode>
fn from_char_code(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let units = args
        .as_slice()
        .iter()
        .map(|code| Ok(code.to_int32(vm)? as u16))
        .collect::<JsResult<smallvec::SmallVec<[u16; 16]>>>()?;
    Ok(if let [unit] = units[..] { vm.character(unit) } else { vm.string_from(Units::Utf16(&units)) }.into())
}

/// <https://tc39.es/ecma262/#sec-string.fromcodepoint>
fn from_code_point(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let mut text = StringBuilder::new();
    for &value in args.as_slice() {
        let number = value.to_number(vm)?;
        if f64::from(number as u32) != number || number > f64::from(u32::from(char::MAX)) {
            return Err(vm.raise(message::BAD_CODE_POINT, value));
        }
        text.push_code_point(number as u32);
    }
    text.finish(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-string.raw>
fn raw(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let literals = args.get(0).to_object(vm)?.get(vm, "raw")?.to_object(vm)?;
    let (count, mut text) = (literals.length_of_array_like(vm)?, StringBuilder::new());
    for index in 0..count {
        let substitution = args.as_slice().get(index as usize + 1).filter(|_| index + 1 < count).copied();
        for part in [Some(get_index(vm, literals, index)?), substitution].into_iter().flatten() {
            let part = part.to_string(vm)?;
            text.push_string(vm, part);
        }
        text.check(vm)?;
    }
    text.finish(vm).map(Value::from)
}
