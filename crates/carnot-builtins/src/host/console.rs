//! `console`: <https://console.spec.whatwg.org/>

use super::inspect::inspect;
use super::output::{Stream, print_line};
use crate::prelude::*;

pub(crate) static CONSOLE: Blueprint = Blueprint::object(&[
    method("debug", 0, log).attributes(Attributes::DEFAULT),
    method("error", 0, log_error).attributes(Attributes::DEFAULT),
    method("info", 0, log).attributes(Attributes::DEFAULT),
    method("log", 0, log).attributes(Attributes::DEFAULT),
    method("warn", 0, log_error).attributes(Attributes::DEFAULT),
    to_string_tag("console"),
]);

fn log(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    print(vm, Stream::Output, args)
}

fn log_error(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    print(vm, Stream::Error, args)
}

fn print(vm: &mut Vm, stream: Stream, args: Args) -> JsResult<Value> {
    let line = format_values(vm, args.as_slice())?;
    print_line(vm, stream, &line).map(|()| Value::UNDEFINED)
}

/// The line that `console.log` prints for these arguments.
pub fn format_values(vm: &mut Vm, values: &[Value]) -> JsResult<String> {
    let Some((&first, rest)) = values.split_first() else { return Ok(String::new()) };
    let (mut line, mut rest) = (display(vm, first)?, rest.iter().copied());
    if first.is_string() && values.len() > 1 {
        line = substitute(vm, &line, &mut rest)?;
    }
    for value in rest {
        line.push(' ');
        line += &display(vm, value)?;
    }
    Ok(line)
}

fn display(vm: &mut Vm, value: Value) -> JsResult<String> {
    match value.as_string() {
        Some(string) => Ok(string.to_rust_string(vm)),
        None => inspect(vm, value),
    }
}

/// <https://console.spec.whatwg.org/#formatter>
fn substitute(vm: &mut Vm, template: &str, values: &mut impl Iterator<Item = Value>) -> JsResult<String> {
    let (mut line, mut characters) = (String::new(), template.chars().peekable());
    while let Some(character) = characters.next() {
        if let Some(&specifier) = characters.peek().filter(|&&next| character == '%' && "sdifoOc".contains(next))
            && let Some(value) = values.next()
        {
            characters.next();
            line += &convert(vm, specifier, value)?;
        } else {
            characters.next_if(|&next| character == '%' && next == '%');
            line.push(character);
        }
    }
    Ok(line)
}

fn convert(vm: &mut Vm, specifier: char, value: Value) -> JsResult<String> {
    let converted = match (specifier, value.type_of()) {
        ('c', _) => return Ok(String::new()),
        ('s', _) => return display(vm, value),
        ('d' | 'i' | 'f', Name::Symbol) => Value::NAN,
        ('o' | 'O', _) | (_, Name::BigInt) => value,
        ('d', _) => value.to_number(vm)?.into(),
        _ => {
            let parse = vm.intrinsic(if specifier == 'i' { Intrinsic::ParseInt } else { Intrinsic::ParseFloat });
            vm.call(parse, Value::UNDEFINED, &[value])?
        }
    };
    inspect(vm, converted)
}
