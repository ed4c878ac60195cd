//! Binary data, JSON and dates, through scripts.

mod support;

use carnot::{Engine, Source};

/// Compares what a script gives, awaited and as a string, with and without constant collection.
#[track_caller]
fn check(script: &str, expected: &str) {
    let driver = format!(
        "var outcome; Promise.resolve().then(() => (0, eval)({script:?}))
            .then(String, error => `throws ${{error}}`).then(text => outcome = text)"
    );
    for stress_gc in [false, true] {
        let engine = Engine::builder().stress_gc(stress_gc).expose_test262(true).build();
        engine.eval::<()>(Source::new("driver.js", &driver)).unwrap();
        engine.finish_atomic_waits().unwrap();
        assert_eq!(support::show(&engine.global("outcome").unwrap()), expected, "{script}");
    }
}

#[test]
fn buffers() {
    check("var a = Uint8Array.of(1, 2), b = a.buffer.transfer(3); [a.length, new Uint8Array(b)]", "0,1,2,0");
    check(
        "var b = new ArrayBuffer(2, { maxByteLength: 4 }), a = new Int8Array(b).fill(7); b.resize(1); b.resize(3); a",
        "7,0,0",
    );
    check("var b = new SharedArrayBuffer(1, { maxByteLength: 4 }), a = new Int8Array(b); b.grow(3); a", "0,0,0");
    check("new ArrayBuffer(2 ** 50)", "throws RangeError: Array buffer allocation failed");
}

#[test]
fn conversions_between_element_types() {
    check("new Uint8ClampedArray(Int8Array.of(-1, 5))", "0,5");
    check("new Uint8Array([257, -1, '3', , { valueOf: () => 4 }])", "1,255,3,0,4");
    check("var a = Uint8Array.of(1, 2, 3, 0, 0, 0); new Uint16Array(a.buffer).set(a.subarray(0, 3)); a", "1,0,2,0,3,0");
    check(
        "var a = new Int16Array(3001); a.set(new Float32Array(3000).fill(2.5), 1); [a[0], a[1025], a[3000]]",
        "0,2,2",
    );
    check("Float16Array.of(65519, 65520)", "65504,Infinity");
    check("new BigInt64Array([1])", "throws TypeError: Cannot convert 1 to a BigInt");
}

#[test]
fn sorting_and_searching() {
    check("Array.from(Float32Array.of(NaN, 0, -0, -2, 1).sort(), x => 1 / x)", "-0.5,-Infinity,Infinity,1,NaN");
    check("[BigInt64Array.of(2n, -1n).sort(), Int8Array.of(1, -3, 2).toSorted((a, b) => b - a)]", "-1,2,2,1,-3");
    check("var a = Float64Array.of(-0, NaN); [a.indexOf(0), a.indexOf(NaN), a.includes(NaN)]", "0,-1,true");
    check("[Uint8Array.of(1).indexOf(257), Int16Array.of(-1, -1).lastIndexOf(-1)]", "-1,1");
}

#[test]
fn buffer_shrinks_while_an_argument_converts() {
    let setup = "var b = new ArrayBuffer(4, { maxByteLength: 4 }), a = new Int8Array(b).fill(5);
        var one = { valueOf() { b.resize(2); return 1 } };";
    for (script, expected) in [
        ("a.fill(9, one)", "5,9"),
        ("a.slice(one)", "5,0,0"),
        ("a.includes(undefined, one)", "true"),
        ("a.set([3, one, 3]); a", "3,1"),
    ] {
        check(&format!("{setup} {script}"), expected);
    }
}

#[test]
fn data_views() {
    check(
        "var v = new DataView(new ArrayBuffer(3)); v.setInt16(1, -2); [v.getUint8(1), v.getInt16(1, true)]",
        "255,-257",
    );
    check(
        "new DataView(new ArrayBuffer(3)).getInt32(0)",
        "throws RangeError: Offset is outside the bounds of the DataView",
    );
}

#[test]
fn bytes_as_text() {
    check("Uint8Array.fromBase64(' Zm9v\\nYg').toHex()", "666f6f62");
    check("Uint8Array.fromHex('FBff').toBase64({ alphabet: 'base64url', omitPadding: true })", "-_8");
    check("Object.values(new Uint8Array(4).setFromBase64('Zm9vYmE='))", "4,3");
}

#[test]
fn atomics() {
    check(
        "var a = Int8Array.of(-1); [Atomics.compareExchange(a, 0, 255, 127), Atomics.add(a, 0, 1), a]",
        "-1,127,-128",
    );
    let setup = "var a = new Int32Array(new SharedArrayBuffer(8));";
    for (script, expected) in [
        ("[Atomics.wait(a, 0, 1), Atomics.wait(a, 0, 0, 1)]", "not-equal,timed-out"),
        ("var wait = Atomics.waitAsync(a, 1, 0); Atomics.notify(a, 1); wait.value", "ok"),
        ("Atomics.waitAsync(a, 0, 0); 'nobody could wake it'", "nobody could wake it"),
        (
            "var end; Atomics.waitAsync(a, 0, 0, 1).value.then(x => end = x);
             (async () => { while (!end) await 0; return end })()",
            "timed-out",
        ),
        (
            "$262.agent.start('$262.agent.receiveBroadcast(b => { while (!Atomics.notify(new Int32Array(b), 0)); })');
             $262.agent.broadcast(a.buffer); Atomics.waitAsync(a, 0, 0).value",
            "ok",
        ),
    ] {
        check(&format!("{setup} {script}"), expected);
    }
}

#[test]
fn json() {
    check(
        r#"JSON.stringify(JSON.parse('[{"a":1,"b":2},{"a":3},{"a":4,"a":5,"0":6}]'))"#,
        r#"[{"a":1,"b":2},{"a":3},{"0":6,"a":5}]"#,
    );
    check(r#"JSON.stringify('été, then "more"\n\ud800')"#, r#""été, then \"more\"\n\ud800""#);
    check("JSON.parse('[1.0]', (key, value, { source }) => source ?? value)", "1.0");
    check(
        "JSON.parse('[1\\n 2]')",
        "throws SyntaxError: Expected ',' or ']' after array element in JSON at position 4 (line 2 column 2)",
    );
    check("JSON.parse({})", r#"throws SyntaxError: "[object Object]" is not valid JSON"#);
    check("JSON.parse('['.repeat(1e7))", "throws RangeError: Maximum call stack size exceeded");
}

#[test]
fn dates() {
    check("new Date('5 March 2024 (a (b) c) 3:04 pm EST').toISOString()", "2024-03-05T20:04:00.000Z");
    check(
        "[-8.64e15, 951782400000, -2203891200001].map(time => new Date(time).toJSON())",
        "-271821-04-20T00:00:00.000Z,2000-02-29T00:00:00.000Z,1900-02-28T23:59:59.999Z",
    );
}
