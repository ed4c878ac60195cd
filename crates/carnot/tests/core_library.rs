//! The core of the standard library, through scripts.

mod support;

use carnot::{Engine, Error, Module, ModuleLoader, ModuleType, Realm, Source};

/// Compares what a script gives, awaited and as the console shows it, with and without constant collection.
#[track_caller]
fn check(script: &str, expected: &str) {
    let driver = format!(
        "var outcome; Promise.resolve().then(() => (0, eval)({script:?}))
            .then(value => outcome = value, error => outcome = `throws ${{error}}`)"
    );
    for stress_gc in [false, true] {
        let engine = Engine::builder().stress_gc(stress_gc).expose_gc(true).module_loader(Modules).build();
        engine.eval::<()>(Source::new("driver.js", &driver)).unwrap();
        assert_eq!(support::show(&engine.global("outcome").unwrap()), expected, "{script}");
    }
}

struct Modules;

impl ModuleLoader for Modules {
    fn load(&self, _: &Realm, name: &str, module_type: ModuleType) -> carnot::Result<Module> {
        let text = match name {
            "counter" => "export let count = 0; export function add() { count++ }",
            "even" => "import { odd } from 'odd'; export function even(n) { return n == 0 || odd(n - 1) }",
            "odd" => "import { even } from 'even'; export function odd(n) { return n != 0 && even(n - 1) }",
            "slow" => "export default await Promise.resolve(7)",
            "waiting" => "import slow from 'slow'; export const twice = slow * 2",
            "barrel" => "export * from 'slow'; export * from 'waiting'; export * as self from 'barrel'",
            "broken" => "import { nothing } from 'counter'",
            "data" => r#"{ "a": [1] }"#,
            _ => return Err(Error::host("no such module")),
        };
        Ok(if module_type == ModuleType::Json {
            Module::Json(text.into())
        } else {
            Module::Source(Source::new(name, text))
        })
    }
}

#[test]
fn objects() {
    check("Object.entries({ b: 1, 2: 2, a: 3 })", "[ [ '2', 2 ], [ 'b', 1 ], [ 'a', 3 ] ]");
    check("Object.assign({}, { get a() { delete this.b }, b: 1 }, null, 'x')", "{ '0': 'x', a: undefined }");
    check("Object.keys(Object.create(null, { a: { enumerable: true }, b: {} }))", "[ 'a' ]");
    check("Object.groupBy([1, 2, 3], x => x % 2)[1]", "[ 1, 3 ]");
    check("[[], /a/, new Date(0)].map(x => toString.call(x)).join('')", "[object Array][object RegExp][object Date]");
    check("var a = {}; a.__proto__ = Object.create(a)", "throws TypeError: Cyclic __proto__ value");
}

#[test]
fn functions() {
    check(
        "[Array.prototype.map, Object.keys].join()",
        "function map() { [native code] },function keys() { [native code] }",
    );
    check("new Function('a', 'b', 'return a + b').bind(null, 1)(2)", "3");
    check("(function () {}).caller", "null");
    check("try { (() => {}).caller } catch (error) { error.name }", "TypeError");
}

#[test]
fn errors() {
    check("new RangeError('a', { cause: 1 }).cause", "1");
    check("function F() { this.e = Error() } new F().e.stack.split('\\n')[1]", "    at new F (<anonymous>:1:25)");
    check("[1].map(() => Error().stack)[0].split('\\n')[2]", "    at Array.map (<anonymous>)");
    check("function f(o) { Error.captureStackTrace(o, f) } var o = {}; f(o); o.stack.includes('at f')", "false");
    check(
        "Error.prepareStackTrace = (_, sites) => sites[0].getFunctionName(); (function f() { return Error().stack })()",
        "f",
    );
    check("Error.stackTraceLimit = 0; new TypeError('a').stack", "TypeError: a");
}

#[test]
fn arrays() {
    check("[1, , 3].map(x => x * 2)", "[ 2, <1 empty item>, 6 ]");
    check("[1, , 3, 4].reverse()", "[ 4, 3, <1 empty item>, 1 ]");
    check("var a = ['x', , 0.5].fill(1); a.push(2.5); [a.indexOf(1), a.indexOf(2.5)]", "[ 0, 3 ]");
    check("var a = [1, 2, 3]; [a.splice(1, 1, 'x', 'y'), a]", "[ [ 2 ], [ 1, 'x', 'y', 3 ] ]");
    check("var a = [1, 2, 3]; a.slice({ valueOf() { a.length = 1; return 0 } })", "[ 1, <2 empty items> ]");
    check("[[NaN].includes(NaN), [NaN].indexOf(NaN), [,].includes(), [-0].indexOf(0)]", "[ true, -1, true, 0 ]");
    check("class A extends Array {} A.of(1).concat([2], 3)", "A(3) [ 1, 2, 3 ]");
    check("var a = [1]; a.push(a, 2); a.join('-')", "1--2");
    check("Array.fromAsync([Promise.resolve(1), 2], async x => x + 1)", "[ 2, 3 ]");
}

#[test]
fn sorting() {
    check("[10, undefined, 9, , 1].sort()", "[ 1, 10, 9, undefined, <1 empty item> ]");
    check(
        "Array.from({ length: 300 }, (_, i) => [i * 7 % 5, i]).sort((a, b) => a[0] - b[0])
            .map(p => p[0] * 300 + p[1]).every((x, i, all) => !i || all[i - 1] < x)",
        "true",
    );
    check("var n = 0; new Set([...Array(300).keys()].sort(() => n++ * 7 % 5 - 2)).size", "300");
}

#[test]
fn collections() {
    check("new Map([[-0, 'a'], [NaN, 'b'], [0, 'c']])", "Map(2) { 0 => 'c', NaN => 'b' }");
    check("var s = new Set([1]), n = 0; for (const x of s) { s.delete(x); if (n++ < 99) s.add(x + 1) } n", "100");
    check("new Set([1, 2]).symmetricDifference(new Set([2, 3]))", "Set(2) { 1, 3 }");
    check("var key = {}, m = new WeakMap; m.getOrInsert(key, [1]); gc(); m.get(key)", "[ 1 ]");
    check(
        "Map.prototype.get.call(new Set)",
        "throws TypeError: Method Map.prototype.get called on incompatible receiver #<Set>",
    );
    check(
        "var r = new FinalizationRegistry(Object); r.register(r, 1, r); [r.unregister(r), r.unregister(r)]",
        "[ true, false ]",
    );
}

#[test]
fn iterators() {
    check("[1, 2, 3, 4].values().drop(1).flatMap(x => [x, -x]).take(3).toArray()", "[ 2, -2, 3 ]");
    check("[...Iterator.zip([[1, 2], [3]], { mode: 'longest', padding: [0, 0] })]", "[ [ 1, 3 ], [ 2, 0 ] ]");
    check("[...Iterator.concat([1], [2, 3]).windows(2)]", "[ [ 1, 2 ], [ 2, 3 ] ]");
    check("var closed; (function* () { try { yield 1 } finally { closed = true } })().some(x => x); closed", "true");
    check("var g = (function* () { g.next() })(); g.next()", "throws TypeError: Generator is already running");
}

#[test]
fn promises() {
    check(
        "var log = []; (async () => { await 0; log.push(1) })(); Promise.resolve().then(() => log.concat(2))",
        "[ 1, 2 ]",
    );
    check("Promise.all([1, Promise.resolve(2), { then: resolve => resolve(3) }])", "[ 1, 2, 3 ]");
    check("Promise.allSettled([Promise.reject(1)])", "[ { status: 'rejected', reason: 1 } ]");
    check("Promise.any([])", "throws AggregateError: All promises were rejected");
    check("Promise.reject(1).finally(() => 2)", "throws 1");
    check(
        "var g = (async function* () { yield 1 })(); Promise.all([g.next(), g.return(2)])",
        "[ { value: 1, done: false }, { value: 2, done: true } ]",
    );
}

#[test]
fn proxies() {
    check("Reflect.ownKeys(new Proxy({}, { ownKeys: () => ['b', '1'] }))", "[ 'b', '1' ]");
    check("new Proxy(x => x, { apply: (f, _, [x]) => f(x) + 1 })(1)", "2");
    check("try { new Proxy(Object.freeze({ a: 1 }), { get: () => 2 }).a } catch (error) { error.name }", "TypeError");
}

#[test]
fn disposable_stacks() {
    check(
        "var log = [], s = new DisposableStack; [1, 2].forEach(x => s.adopt(x, log.push.bind(log))); s.dispose(); log",
        "[ 2, 1 ]",
    );
    check("var s = new AsyncDisposableStack; s.defer(() => Promise.reject(1)); s.disposeAsync()", "throws 1");
}

#[test]
fn modules() {
    check("import('counter').then(m => (m.add(), m.count))", "1");
    check("import('even').then(m => m.even(5))", "false");
    check("import('barrel').then(m => [Object.keys(m), m.self.twice])", "[ [ 'self', 'twice' ], 14 ]");
    check("JSON.parse = null; import('data', { with: { type: 'json' } }).then(m => m.default)", "{ a: [ 1 ] }");
    check(
        "import('broken')",
        "throws SyntaxError: The requested module 'counter' does not provide an export named 'nothing'",
    );
    check("import('absent')", "throws Error: no such module");
}

#[test]
fn inspection() {
    check(
        "var o = { 'a b': -0, get c() {}, d: { e: { f: {} } } }; o.o = o",
        "<ref *1> {\n  'a b': -0,\n  c: [Getter],\n  d: { e: { f: {} } },\n  o: [Circular *1]\n}",
    );
    check("[class A {}, function f() {}, Symbol('s'), 1n, /a/g]", "[ [class A], [Function: f], Symbol(s), 1n, /a/g ]");
}
