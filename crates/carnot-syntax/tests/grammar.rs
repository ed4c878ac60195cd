//! What the parser accepts, and what it says about the rest.

use carnot_syntax::{ErrorKind, Goal, Options, StackLimit, parse_program};

fn options() -> Options {
    let validate_regexp = |_: &[u8], flags: &[u8]| if flags == b"gg" { Err("bad flags".into()) } else { Ok(()) };
    Options { stack_limit: StackLimit::after(1 << 20), validate_regexp, lazy: true, allows_natives: false }
}

/// The message and the text that it points at.
fn complaint(source: &str, goal: Goal<'_>) -> Option<(String, String)> {
    let error = parse_program(source.as_bytes(), goal, &options()).err()?;
    Some((error.to_string(), String::from_utf8_lossy(error.span.text(source.as_bytes())).into_owned()))
}

#[track_caller]
fn accepts(source: &str) {
    assert_eq!(complaint(source, Goal::Script), None);
}

#[track_caller]
fn refuses(source: &str, message: &str, at: &str) {
    assert_eq!(complaint(source, Goal::Script), Some((message.into(), at.into())));
}

#[track_caller]
fn refuses_module(source: &str, message: &str, at: &str) {
    assert_eq!(complaint(source, Goal::Module), Some((message.into(), at.into())));
}

#[test]
fn tokens() {
    accepts("\u{feff}#!/usr/bin/env carnot\r\na\r\nb");
    accepts("a /*\u{2028}*/ b <!-- c\n--> d");
    accepts("x = a?.5:1_0n / 2 /3; /[/]\\//.test(`${`}`}`)");
    accepts("var ℘ℓ\u{200d}; o.\\u0069f");
    refuses("'open\n'", "Invalid or unexpected token", "'open");
    refuses("3in x", "Invalid or unexpected token", "3i");
    refuses("1__0", "Only one underscore is allowed as numeric separator", "1__");
    refuses("\\u0069f (a);", "Keyword must not contain escaped characters", "\\u0069f");
    refuses("`\\01`", "Octal escape sequences are not allowed in template strings", "`\\01`");
    refuses("a = /b/gg", "bad flags", "/b/gg");
}

#[test]
fn contextual_keywords() {
    accepts("let, async, of, yield, await, using, static; let\n= 1; async\nfunction f() {}");
    accepts("for (using of of); for (let in a); for (async of => 1;;); for (async.x of y);");
    accepts("class A { get; set; static; async\nx() {} static static() {} get\n*y() {} }");
    refuses("for (async of x);", "The left-hand side of a for-of loop may not be 'async'.", "async");
    refuses("await x", "await is only valid in async functions and the top level bodies of modules", "await");
    refuses("class A { static { await } }", "Unexpected reserved word", "await");
}

#[test]
fn arrows_and_patterns() {
    accepts("({ a = 1 }, [b], ...c) => {}; async ({ a = 1 }) => a; [{ a = 1 }, (b), ...c.d] = e");
    accepts("({ __proto__: a, __proto__: b } = c)");
    refuses("[{ a = 1 }, { b = 1 }.c] = d", "Invalid shorthand property initializer", "=");
    refuses("[...a,] = b", "Rest element must be last element", "...a");
    refuses("([a]) = b", "Invalid left-hand side in assignment", "[a]");
    refuses("a + (b) => c", "Malformed arrow function parameter list", "a + (b)");
    refuses("(a, a) => {}", "Duplicate parameter name not allowed in this context", "a");
    refuses("function* g() { (a = yield) => {} }", "Yield expression not allowed in formal parameter", "yield");
    refuses("a ?? b || c", "Unexpected token '||'", "||");
}

#[test]
fn strictness_reaches_back() {
    refuses("function eval() { 'use strict' }", "Unexpected eval or arguments in strict mode", "eval");
    refuses("function f(static) { 'use strict' }", "Unexpected strict mode reserved word", "static");
    refuses("'\\01'; 'use strict'", "Octal escape sequences are not allowed in strict mode.", "'\\01'");
    refuses("'use strict'\n010", "Octal literals are not allowed in strict mode.", "010");
    accepts("function f() { 'use strict' } 010; ('use strict'); with (a);");
}

#[test]
fn declarations() {
    accepts("try {} catch (e) { var e } { function f() {} function f() {} } let f; { var g } { let g }");
    for source in
        ["{ { var a } let a }", "let a; { var a }", "function f(a, b = 1) { let a }", "try {} catch ([a]) { var a }"]
    {
        refuses(source, "Identifier 'a' has already been declared", "a");
    }
    refuses("class A { f() { this.#a } }", "Private field '#a' must be declared in an enclosing class", "#a");
    accepts("a: b: for (;;) continue a");
    refuses(
        "a: { for (;;) continue a }",
        "Illegal continue statement: 'a' does not denote an iteration statement",
        "a",
    );
    refuses("a: for (;;) () => { break a }", "Undefined label 'a'", "a");
}

#[test]
fn modules() {
    let source = "import a, { 'b c' as d } from 'e' with { type: 'json' }; export { d as '', f }; await using f = a";
    assert_eq!(complaint(source, Goal::Module), None);
    refuses_module("export { a }", "Export 'a' is not defined in module", "a");
    refuses_module("export let a; export * as a from 'b'", "Duplicate export of 'a'", "a");
    refuses("import a from 'b'", "Cannot use import statement outside a module", "import");
}

#[test]
fn deep_nesting_is_an_error() {
    let openers = ["(", "[", "{", "!", "a=", "a?b:", "new ", "`${", "({a:", "()=>", "a**", "if(a)", "class A extends "];
    for opener in openers.into_iter().chain(["function f(){", "++", "(a=", "f("]) {
        let error = parse_program(opener.repeat(200_000).as_bytes(), Goal::Script, &options()).unwrap_err();
        assert_eq!(error.kind, ErrorKind::TooDeep, "{opener}");
    }
}

#[test]
fn long_chains_need_no_stack() {
    for link in ["+a", "&&a", ",a", ".a", "()", "[0]"] {
        accepts(&format!("a{}", link.repeat(200_000)));
    }
    accepts(&format!("{};", "if (a); else ".repeat(200_000)));
}

#[test]
fn arrows_in_default_values_take_no_exponential_time() {
    accepts(&format!("{}0{}", "(a = ".repeat(100), ") => 0".repeat(100)));
}
