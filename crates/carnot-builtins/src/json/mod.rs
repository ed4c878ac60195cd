//! `JSON`.

mod parse;
mod revive;
mod stringify;
mod strings;
mod syntax_error;

use crate::prelude::*;

mod message {
    carnot_vm::messages! {
        BAD_RAW_JSON: Syntax = "Invalid value for JSON.rawJSON";
        BIGINT_IN_JSON: Type = "Do not know how to serialize a BigInt";
        CIRCULAR: Type = "Converting circular structure to JSON";
        JSON_AT: Syntax = "% at position % (line % column %)";
        JSON_ENDS: Syntax = "Unexpected end of JSON input";
        JSON_NEVER_TEXT: Syntax = "\"%\" is not valid JSON";
        JSON_TOKEN: Syntax = "Unexpected token '%', % is not valid JSON";
    }
}

pub(crate) static JSON: Blueprint = Blueprint::object(&[
    method("parse", 2, parse),
    method("stringify", 3, stringify::stringify),
    method("rawJSON", 1, raw_json),
    method("isRawJSON", 1, |_, _, args| Ok(args.get(0).downcast::<RawJson>().is_some().into())),
    to_string_tag("JSON"),
]);

instance! {
    struct RawJson { text: JsString }
}

pub fn parse_text(vm: &mut Vm, text: JsString) -> JsResult<Value> {
    Ok(parse::parse(vm, text, false)?.0)
}

/// <https://tc39.es/ecma262/#sec-json.parse>
fn parse(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    match parse::parse(vm, text, args.get(1).is_callable())? {
        (value, Some(snapshot)) => revive::revive(vm, args.get(1), value, snapshot),
        (value, None) => Ok(value),
    }
}

/// <https://tc39.es/ecma262/#sec-json.rawjson>
fn raw_json(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?;
    if text.units(vm).trim_start().trim_end().len() < text.len() || parse_text(vm, text)?.is_object() {
        return Err(vm.raise(message::BAD_RAW_JSON, ()));
    }
    let raw = vm.new_instance(None, |base| RawJson { base, text: Field::new(text) }).object();
    raw.put(vm, "rawJSON", text, Attributes::DEFAULT);
    raw.set_integrity_level(vm, IntegrityLevel::Frozen).map(|_| raw.into())
}
