//! `toLocaleLowerCase` and `toLocaleUpperCase`.

use std::borrow::Cow;

use carnot_vm::StringBuilder;
use icu_casemap::CaseMapper;
use icu_locale::LanguageIdentifier;

use crate::locale::{negotiate, tag};
use crate::marks;
use crate::prelude::*;

type Mapping = for<'a> fn(&'a str, &LanguageIdentifier) -> Cow<'a, str>;

pub fn to_locale_lower_case(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    transform(vm, this, args, |text, language| CaseMapper::new().lowercase_to_string(text, language))
}

pub fn to_locale_upper_case(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    transform(vm, this, args, |text, language| CaseMapper::new().uppercase_to_string(text, language))
}

/// <https://tc39.es/ecma402/#sec-transform-case>
fn transform(vm: &mut Vm, this: Value, args: Args, map: Mapping) -> JsResult<Value> {
    let string = this_string(vm, this, args)?;
    let requested = tag::canonical_list(vm, args.get(0))?.into_iter().next();
    let language = requested.map_or_else(|| negotiate::default_locale(vm), |locale| locale.id);
    if language.language.as_str() == "el"
        && let Units::Utf16(text) = string.units(vm)
        && marks::break_long_runs(text).is_some()
    {
        return Err(vm.raise(message::TOO_MANY_MARKS, marks::LONGEST_RUN));
    }
    let (mut result, mut run) = (StringBuilder::with_capacity(string.len()), String::new());
    for decoded in char::decode_utf16(string.units(vm).iter()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(error) => {
                result.push_str(&map(&std::mem::take(&mut run), &language));
                result.push(error.unpaired_surrogate());
            }
        }
    }
    result.push_str(&map(&run, &language));
    result.finish(vm).map(Value::from)
}

/// The receiver of a method of `String.prototype`.
#[inline]
pub fn this_string(vm: &mut Vm, this: Value, args: Args) -> JsResult<JsString> {
    if this.is_nullish() {
        return Err(vm.raise(message::CALLED_ON_NULLISH, toolkit::callee_name(args)));
    }
    this.to_string(vm)
}
