//! No script can hang or kill its host.

use std::time::Duration;

use carnot::{Engine, Error, Tier};

/// Each line never ends, or would take hours.
const RUNAWAYS: &str = include_str!("runaways.txt");

/// Each line wants far more memory than it is given.
const HOARDERS: &str = include_str!("hoarders.txt");

fn assert_works(engine: &Engine) {
    assert_eq!(engine.eval::<String>("[3, 1, 2].toSorted().join()").unwrap(), "1,2,3");
}

#[test]
fn a_time_limit_stops_every_runaway() {
    for (tier, script) in [Tier::Interpreter, Tier::Baseline, Tier::Top]
        .into_iter()
        .flat_map(|tier| RUNAWAYS.lines().map(move |line| (tier, line)))
    {
        let engine = Engine::builder().max_tier(tier).time_limit(Duration::from_millis(100)).build();
        let outcome = engine.eval::<()>(format!("try {{ {script} }} catch {{}} finally {{ }}"));
        assert!(matches!(outcome, Err(Error::TimeLimit)), "{script}: {outcome:?}");
    }
}

#[test]
fn an_engine_works_after_it_was_stopped() {
    let engine = Engine::new();
    let (stop, (started, wait)) = (engine.stop_handle(), std::sync::mpsc::channel());
    engine.set_global("started", move || started.send(())).unwrap();
    std::thread::spawn(move || wait.recv().map(|()| stop.stop()));
    let outcome = engine.eval::<()>("try { started(); for (;;); } finally { globalThis.escaped = true }");
    assert!(matches!(outcome, Err(Error::Stopped)));
    assert_eq!(engine.eval::<String>("typeof escaped").unwrap(), "undefined");
    assert_works(&engine);
}

#[test]
fn a_memory_limit_stops_every_hoarder() {
    for script in HOARDERS.lines() {
        let engine = Engine::builder().memory_limit(16 << 20).build();
        let outcome = engine.eval::<()>(format!("(() => {{ try {{ {script} }} catch {{}} }})()"));
        assert!(matches!(outcome, Err(Error::MemoryLimit)), "{script}: {outcome:?}");
        assert_works(&engine);
    }
}

#[test]
fn deep_recursion_is_a_range_error_on_a_small_thread() {
    let scripts = [
        "(function dive() { dive() })()",
        "(function dive() { again(dive) })()",
        "(function dive() { [1].map(dive) })()",
        "eval('('.repeat(1e5))",
        "JSON.parse('['.repeat(1e6) + ']'.repeat(1e6), (_, value) => value)",
        "let nest = []; for (let n = 0; n < 1e5; n++) nest = [nest]; JSON.stringify(nest)",
        "let proxy = {}; for (let n = 0; n < 1e5; n++) proxy = new Proxy(proxy, {}); proxy.missing",
    ];
    let check = move || {
        let engine = Engine::new();
        engine.set_global("again", |callback: carnot::Function| callback.call::<()>(())).unwrap();
        for script in scripts {
            let name: String = engine.eval(format!("try {{ {script} }} catch (error) {{ error.name }}")).unwrap();
            assert_eq!(name, "RangeError", "{script}");
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_new_engine_reaches_nothing_outside() {
    let engine = Engine::new();
    let types: String = engine.eval("[typeof process, typeof require, typeof fetch, typeof console].join()").unwrap();
    assert_eq!(types, "undefined,undefined,undefined,undefined");
    assert!(engine.import("/etc/passwd").and_then(|promise| promise.wait::<()>()).is_err());
}

#[test]
fn a_run_can_be_repeated() {
    let run = || {
        let clock = || std::time::UNIX_EPOCH + Duration::from_secs(86_400);
        Engine::builder().clock(clock).random_seed(7).build().eval::<(f64, String)>("[Math.random(), Date()]").unwrap()
    };
    assert_eq!(run(), run());
    assert!(run().1.starts_with("Fri Jan 02 1970 00:00:00 GMT+0000"));
}

#[test]
fn a_conversion_cannot_copy_more_than_the_limit() {
    let engine = Engine::builder().memory_limit(16 << 20).build();
    let (strings, nested) = ("new Array(1e5).fill('x'.repeat(1e6))", "new Array(1e5).fill(new Array(1e5).fill(0))");
    assert!(matches!(engine.eval::<Vec<String>>(strings), Err(Error::MemoryLimit)));
    assert!(matches!(engine.eval::<carnot::Serde<Vec<String>>>(strings), Err(Error::MemoryLimit)));
    assert!(matches!(engine.eval::<Vec<Vec<u8>>>(nested), Err(Error::MemoryLimit)));
}

#[test]
fn waiting_for_an_endless_async_loop_ends() {
    let engine = Engine::builder().time_limit(Duration::from_millis(100)).build();
    engine.set_global("step", || async {}).unwrap();
    let endless: carnot::Promise = engine.eval("(async () => { for (;;) await step() })()").unwrap();
    assert!(matches!(endless.wait::<()>(), Err(Error::TimeLimit)));
}
