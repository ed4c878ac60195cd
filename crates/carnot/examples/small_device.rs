//! An engine in a 2 MB heap, with no thread, file or clock. `cargo xtask cross wasm` runs this as WebAssembly.

use carnot::{Engine, Error, Result};

fn main() -> Result<()> {
    assert_eq!(Engine::new().eval::<i32>("6 * 7")?, 42);

    let engine = Engine::builder().memory_limit(2 << 20).build();
    let churn = "
        const tree = depth => depth ? { left: tree(depth - 1), right: tree(depth - 1) } : { name: 'leaf' + depth };
        const count = node => node.left ? count(node.left) + count(node.right) : node.name.length;
        const kept = new Map();
        for (let turn = 0; turn < 2000; turn++) kept.set(turn % 10, tree(7));
        [...kept.values()].map(count).reduce((sum, size) => sum + size)";
    assert_eq!(engine.eval::<i32>(churn)?, 6400);
    assert_eq!(engine.eval::<String>("String(2n ** 100n / 3n)")?, "422550200076076467165567735125");
    assert!(engine.eval::<bool>("Date.now() >= 0 && Math.random() < 1")?);
    assert_eq!(engine.eval::<i32>("Atomics.notify(new Int32Array(new SharedArrayBuffer(4)), 0)")?, 0);

    // Each limit gives an error, and the engine goes on.
    for endless in [
        "eval('f('.repeat(1e4))",
        "const a = []; a.push(a); a.flat(Infinity)",
        "({ get x() { return this.x } }).x",
        "JSON.parse('['.repeat(1e5))",
    ] {
        assert!(engine.eval::<bool>(format!("try {{ {endless} }} catch (error) {{ error instanceof RangeError }}"))?);
    }
    assert!(matches!(engine.eval::<()>("{ let list; for (;;) list = { list } }"), Err(Error::MemoryLimit)));
    assert_eq!(engine.eval::<i32>("count(kept.get(3))")?, 640);
    Ok(())
}
