//! An engine in a 2 MB heap, with no thread, file or clock. `cargo xtask cross wasm` runs this as WebAssembly.

use carnot::{Engine, Error, Source};

fn evaluate(engine: &mut Engine, code: &str) -> Result<String, Error> {
    engine.evaluate(&Source::new("main.js", code))
}

fn main() -> Result<(), Error> {
    assert_eq!(evaluate(&mut Engine::builder().build()?, "6 * 7")?, "42");

    let engine = &mut Engine::builder().heap_limit(2 << 20).build()?;
    let churn = "
        const tree = depth => depth ? { left: tree(depth - 1), right: tree(depth - 1) } : { name: 'leaf' + depth };
        const count = node => node.left ? count(node.left) + count(node.right) : node.name.length;
        const kept = new Map();
        for (let turn = 0; turn < 2000; turn++) kept.set(turn % 10, tree(7));
        [...kept.values()].map(count).reduce((sum, size) => sum + size)";
    assert_eq!(evaluate(engine, churn)?, "6400");
    assert_eq!(evaluate(engine, "2n ** 100n / 3n")?, "422550200076076467165567735125n");
    assert_eq!(evaluate(engine, "Date.now() >= 0 && Math.random() < 1")?, "true");
    assert_eq!(evaluate(engine, "Atomics.notify(new Int32Array(new SharedArrayBuffer(4)), 0)")?, "0");

    // Each limit gives an error, and the engine goes on.
    for endless in [
        "eval('f('.repeat(1e4))",
        "const a = []; a.push(a); a.flat(Infinity)",
        "(function f() { f() })()",
        "({ get x() { return this.x } }).x",
        "JSON.parse('['.repeat(1e5))",
    ] {
        assert_eq!(
            evaluate(engine, &format!("try {{ {endless} }} catch (error) {{ error instanceof RangeError }}"))?,
            "true"
        );
    }
    let hoard = "{ let list; for (;;) list = { list } }";
    assert!(matches!(evaluate(engine, hoard), Err(Error::OutOfMemory)));
    assert_eq!(evaluate(engine, "count(kept.get(3))")?, "640");
    Ok(())
}
