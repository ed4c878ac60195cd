//! Values, errors, classes and futures on their way between Rust and JavaScript.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use carnot::{
    Bytes, Engine, Error, Function, Instance, Module, ModuleLoader, ModuleType, Object, Promise, Realm, Serde, Source,
};
use serde::{Deserialize, Serialize};

#[test]
fn conversions_refuse_what_does_not_fit() {
    let engine = Engine::new();
    assert_eq!(
        engine.eval::<(u8, Option<String>, Vec<i64>)>("[255, null, [-1, 2n]]").unwrap(),
        (255, None, vec![-1, 2])
    );
    assert_eq!(engine.eval::<Bytes>("Uint8Array.of(1, 2, 3).subarray(1)").unwrap().0, [2, 3]);
    for script in ["256", "1.5", "'1'", "undefined"] {
        assert!(matches!(engine.eval::<u8>(script), Err(Error::Conversion(_))), "{script}");
    }
}

#[derive(Debug, Deserialize, PartialEq, Serialize)]
enum Shape {
    Empty,
    Circle(f64),
    Labelled { names: BTreeMap<String, u64>, inner: Option<Box<Shape>> },
}

#[test]
fn serde_values_survive_a_round_trip() {
    let names = [("é\u{1F600}".to_owned(), u64::MAX), ("0".to_owned(), 1), ("__proto__".to_owned(), 2)].into();
    let shapes = vec![Shape::Empty, Shape::Labelled { names, inner: Some(Box::new(Shape::Circle(0.5))) }];
    let engine = Engine::builder().stress_gc(true).build();
    let Serde(back): Serde<Vec<Shape>> =
        engine.eval::<Function>("all => [...all]").unwrap().call((Serde(&shapes),)).unwrap();
    assert_eq!(back, shapes);
    let cyclic = "const shape = { Labelled: { names: {} } }; shape.Labelled.inner = shape";
    assert!(engine.eval::<Serde<Shape>>(cyclic).is_err());
}

#[test]
fn an_exception_is_data() {
    let source = Source::new(
        "rules.js",
        "function check() {\n  throw new RangeError('late', { cause: new Error('rain') });\n}\ncheck()",
    );
    let error = Engine::new().eval::<()>(source).unwrap_err();
    let exception = error.as_exception().unwrap();
    assert_eq!((exception.name(), exception.message()), ("RangeError", "late"));
    assert_eq!(exception.cause().unwrap().to_string(), "Error: rain");
    assert_eq!((exception.frames()[0].function(), exception.frames()[0].location().unwrap().line), (Some("check"), 2));
}

#[test]
fn a_host_error_comes_back_whole() {
    let engine = Engine::new();
    engine.set_global("open", || Err::<(), _>(std::io::Error::from(std::io::ErrorKind::NotFound))).unwrap();
    let promise: Promise =
        engine.eval("(async () => { try { open() } catch (error) { await 0; throw error } })()").unwrap();
    let error = promise.wait::<()>().unwrap_err();
    assert_eq!(error.downcast_ref::<std::io::Error>().unwrap().kind(), std::io::ErrorKind::NotFound);
}

#[test]
fn a_host_panic_resumes_outside_the_script() {
    let engine = Engine::builder().stress_jit(true).build();
    engine.set_global("step", |count: u32| assert!(count < 5000, "too many")).unwrap();
    let run = || engine.eval::<()>("for (let n = 0; ; n++) try { step(n) } catch {}");
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"too many"));
    assert_eq!(engine.eval::<i32>("6 * 7").unwrap(), 42);
}

#[test]
fn a_handle_belongs_to_one_engine() {
    let (first, second) = (Engine::new(), Engine::new());
    let object = first.object().unwrap();
    assert!(matches!(second.set_global("stranger", &object), Err(Error::WrongEngine)));
    drop(first);
    assert!(matches!(object.keys(), Err(Error::EngineDropped)));
}

struct Node {
    _token: Arc<()>,
    link: Option<Object>,
}

#[carnot::class(trace(link))]
impl Node {
    #[js(getter)]
    fn link(&self) -> Option<Object> {
        self.link.clone()
    }

    #[js(setter)]
    fn set_link(&mut self, link: Object) {
        self.link = Some(link);
    }
}

#[test]
fn a_cycle_through_rust_is_collected() {
    let (engine, token) = (Engine::new(), Arc::new(()));
    let shared = token.clone();
    engine.set_global("node", move || Node { _token: shared.clone(), link: None }).unwrap();
    let kept: Instance<Node> =
        engine.eval("for (let n = 0; n < 100; n++) { var last = node(); last.link = { n, last } } last").unwrap();
    engine.collect_garbage().unwrap();
    // The stack is scanned conservatively, so a few may stay.
    assert!(Arc::strong_count(&token) < 10);
    assert_eq!(kept.get::<Object>("link").unwrap().get::<i32>("n").unwrap(), 99);
    drop(engine);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_script_runs_in_many_realms_and_engines() {
    let engines = [Engine::new(), Engine::new()];
    let script = engines[0].compile("var count = (count ?? 0) + 1; Array.prototype.mark = count").unwrap();
    let realms = [(*engines[0]).clone(), engines[0].new_realm().unwrap(), (*engines[1]).clone()];
    for round in 1..3 {
        assert_eq!(realms.each_ref().map(|realm| realm.run::<i32>(&script).unwrap()), [round; 3]);
    }
}

struct Remote;

impl ModuleLoader for Remote {
    fn load(&self, _: &Realm, name: &str, _: ModuleType) -> carnot::Result<Module> {
        let depth: u32 = name.parse().map_err(Error::host)?;
        let text = match depth {
            0 => "export default 1".to_owned(),
            _ => format!("import below from '{}'; export default below * 2", depth - 1),
        };
        Ok(Module::pending(async move {
            tokio::time::sleep(Duration::from_millis(1)).await;
            Ok(Module::Source(Source::new(depth.to_string(), text)))
        }))
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn one_engine_serves_many_tasks() {
    let engine = Engine::builder().module_loader(Remote).build();
    engine.set_global("pause", |millis: u64| tokio::time::sleep(Duration::from_millis(millis))).unwrap();
    let work: Function =
        engine.eval("async n => { await pause(n % 3); return (await import(`${n % 8}`)).default + n }").unwrap();
    let start = |number: u32| {
        let work = work.clone();
        tokio::spawn(async move { work.call::<Promise>((number,))?.settled::<u32>().await })
    };
    for (number, task) in (0..200).map(start).collect::<Vec<_>>().into_iter().enumerate() {
        assert_eq!(task.await.unwrap().unwrap() as usize, (1 << (number % 8)) + number);
    }
    assert!(engine.import("none").map(|promise| promise.wait::<()>()).unwrap().is_err());
}
