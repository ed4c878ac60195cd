//! `RegExp`: its objects, its constructor and its accessors.

mod escape;
mod exec;
mod generic;
pub(crate) mod iterator;
mod legacy;
mod matcher;
mod pattern;
pub(super) mod protocol;
mod state;

use carnot_regexp::Flags;
use pattern::Pattern;
pub(crate) use pattern::{compile_literal, validate_literal};

use super::{TextSlot, message};
use crate::prelude::*;

instance! {
    pub(crate) struct RegExp { pattern: Gc<Pattern> }
}

const SET_INPUT: &Native = &Native::new("set input", 1, legacy::set_input);

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("RegExp", 2, construct),
    &[
        prototype(Intrinsic::RegExpPrototype),
        getter("get input", legacy::get).setter(SET_INPUT),
        getter("get $_", legacy::get).setter(SET_INPUT),
        getter("get lastMatch", legacy::get),
        getter("get $&", legacy::get),
        getter("get lastParen", legacy::get),
        getter("get $+", legacy::get),
        getter("get leftContext", legacy::get),
        getter("get $`", legacy::get),
        getter("get rightContext", legacy::get),
        getter("get $'", legacy::get),
        getter("get $1", legacy::get),
        getter("get $2", legacy::get),
        getter("get $3", legacy::get),
        getter("get $4", legacy::get),
        getter("get $5", legacy::get),
        getter("get $6", legacy::get),
        getter("get $7", legacy::get),
        getter("get $8", legacy::get),
        getter("get $9", legacy::get),
        method("escape", 1, escape::escape),
        SPECIES,
    ],
);

pub(crate) static PROTOTYPE: Blueprint = Blueprint::object(&[
    intrinsic("constructor", Intrinsic::RegExp),
    method("exec", 1, exec::exec),
    getter("get dotAll", |vm, this, args| flag(vm, this, args, Flags::DOT_ALL)),
    getter("get flags", flags),
    getter("get global", |vm, this, args| flag(vm, this, args, Flags::GLOBAL)),
    getter("get hasIndices", |vm, this, args| flag(vm, this, args, Flags::HAS_INDICES)),
    getter("get ignoreCase", |vm, this, args| flag(vm, this, args, Flags::IGNORE_CASE)),
    getter("get multiline", |vm, this, args| flag(vm, this, args, Flags::MULTILINE)),
    getter("get source", source),
    getter("get sticky", |vm, this, args| flag(vm, this, args, Flags::STICKY)),
    getter("get unicode", |vm, this, args| flag(vm, this, args, Flags::UNICODE)),
    getter("get unicodeSets", |vm, this, args| flag(vm, this, args, Flags::UNICODE_SETS)),
    method("compile", 2, compile),
    method("toString", 0, to_string),
    method("test", 1, exec::test),
    method("[Symbol.match]", 1, |vm, this, args| protocol::run(vm, WellKnown::Match, this, args)).key(WellKnown::Match),
    method("[Symbol.matchAll]", 1, iterator::create).key(WellKnown::MatchAll),
    method("[Symbol.replace]", 2, |vm, this, args| protocol::run(vm, WellKnown::Replace, this, args))
        .key(WellKnown::Replace),
    method("[Symbol.search]", 1, |vm, this, args| protocol::run(vm, WellKnown::Search, this, args))
        .key(WellKnown::Search),
    method("[Symbol.split]", 2, |vm, this, args| protocol::run(vm, WellKnown::Split, this, args)).key(WellKnown::Split),
]);

fn shape_for(vm: &mut Vm, prototype: Object) -> Gc<Shape> {
    vm.instance_shape::<RegExp>(prototype, &[(vm.key(Name::LastIndex), Attributes::WRITABLE)])
}

#[inline]
fn allocate(vm: &mut Vm, shape: Gc<Shape>, pattern: Gc<Pattern>) -> Object {
    vm.new_instance_with_shape(shape, &[Value::int(0)], |base| RegExp { base, pattern: Field::new(pattern) }).object()
}

/// The object of a literal, from the result of [`compile_literal`].
pub(crate) fn create_literal(vm: &mut Vm, pattern: Value) -> Object {
    let shape = state::State::of(vm).shape.get();
    allocate(vm, shape, pattern.downcast().expect("the literal was compiled"))
}

/// <https://tc39.es/ecma262/#sec-regexpcreate>
pub(super) fn create_from(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Object> {
    Pattern::from_values(vm, source, flags).map(|pattern| create_literal(vm, pattern.into()))
}

/// <https://tc39.es/ecma262/#sec-isregexp>
#[inline]
pub(super) fn is_regexp(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    Ok(object.get(vm, WellKnown::Match)?.defined().map_or(value.downcast::<RegExp>().is_some(), Value::to_boolean))
}

/// <https://tc39.es/ecma262/#sec-regexp-pattern-flags>
fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let (given, flags) = (args.get(0), args.get(1));
    let is_like_regexp = is_regexp(vm, given)?;
    if args.new_target().is_none()
        && is_like_regexp
        && flags.is_undefined()
        && given.get(vm, Name::Constructor)? == args.callee().into()
    {
        return Ok(given);
    }
    let (source, flags) = match given.downcast::<RegExp>().map(|regexp| regexp.pattern.get()) {
        Some(pattern) => (pattern.source.get().into(), flags.defined().unwrap_or(pattern.flag_text.get().into())),
        None if is_like_regexp => {
            (given.get(vm, "source")?, flags.defined().map_or_else(|| given.get(vm, Name::Flags), Ok)?)
        }
        None => (given, flags),
    };
    let prototype = instance_prototype(vm, args, Intrinsic::RegExpPrototype)?;
    let (shape, pattern) = (shape_for(vm, prototype), Pattern::from_values(vm, source, flags)?);
    Ok(allocate(vm, shape, pattern).into())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.compile>
fn compile(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let regexp: Gc<RegExp> = receiver(vm, this, "RegExp.prototype.compile")?;
    let pattern = match args.get(0).downcast::<RegExp>() {
        Some(_) if !args.get(1).is_undefined() => return Err(vm.raise(message::FLAGS_BESIDE_REGEXP, ())),
        Some(other) => other.pattern.get(),
        None => Pattern::from_values(vm, args.get(0), args.get(1))?,
    };
    regexp.pattern.set(vm, pattern);
    regexp.object().set(vm, Name::LastIndex, 0).map(|()| this)
}

/// The pattern of `this`, or `None` for the prototype itself.
fn pattern_of(vm: &mut Vm, this: Value, args: Args) -> JsResult<Option<Gc<Pattern>>> {
    match this.downcast::<RegExp>() {
        Some(regexp) => Ok(Some(regexp.pattern.get())),
        None if this == vm.intrinsic(Intrinsic::RegExpPrototype).into() => Ok(None),
        None => Err(incompatible_receiver(vm, this, args, "RegExp")),
    }
}

fn this_object(vm: &mut Vm, this: Value, args: Args) -> JsResult<Object> {
    this.as_object().ok_or_else(|| incompatible_receiver(vm, this, args, "RegExp"))
}

/// <https://tc39.es/ecma262/#sec-regexphasflag>
fn flag(vm: &mut Vm, this: Value, args: Args, flag: Flags) -> JsResult<Value> {
    Ok(pattern_of(vm, this, args)?.map_or(Value::UNDEFINED, |pattern| pattern.flags().contains(flag).into()))
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.flags>
fn flags(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    const NAMES: [&str; 8] =
        ["hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"];
    if let Some(pristine) = exec::Pristine::of(vm, this) {
        return Ok(pristine.pattern.flag_text.get().into());
    }
    let (object, mut letters) = (this_object(vm, this, args)?, String::new());
    for (name, letter) in NAMES.into_iter().zip("dgimsuvy".chars()) {
        letters.extend(object.get(vm, name)?.to_boolean().then_some(letter));
    }
    Ok(vm.string(&letters).into())
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.source>
fn source(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    match pattern_of(vm, this, args)?.map(|pattern| pattern.source.get()).filter(|source| !source.is_empty()) {
        Some(source) => escape::for_literal(vm, source).map(Value::from),
        None => Ok(vm.string("(?:)").into()),
    }
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.tostring>
fn to_string(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let (object, mut text) = (this_object(vm, this, args)?, StringBuilder::new());
    for name in ["source", "flags"] {
        let part = object.get(vm, name)?.to_string(vm)?;
        text.push_str("/");
        text.push_string(vm, part);
    }
    text.finish(vm).map(Value::from)
}
