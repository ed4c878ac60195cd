//! The methods of Annex B that wrap a string in an HTML tag.

use super::this_string;
use crate::prelude::*;

/// <https://tc39.es/ecma262/#sec-createhtml>
pub(super) fn tag(vm: &mut Vm, this: Value, args: Args, name: &str, attribute: &str) -> JsResult<Value> {
    let (string, mut text) = (this_string(vm, this, args)?, StringBuilder::new());
    text.push_str(&format!("<{name}"));
    if !attribute.is_empty() {
        text.push_str(&format!(" {attribute}=\""));
        for unit in args.get(0).to_string(vm)?.units(vm).iter() {
            if unit == u16::from(b'"') { text.push_str("&quot;") } else { text.push(unit) }
        }
        text.push_str("\"");
    }
    text.push_str(">");
    text.push_string(vm, string);
    text.push_str(&format!("</{name}>"));
    text.finish(vm).map(Value::from)
}
