use carnot::{Engine, Function, Serde};

use crate::{Record, Subject};

pub struct Carnot(Engine);

impl Subject for Carnot {
    fn new() -> Self {
        let engine = Engine::new();
        engine.set_global("add", |left: f64, right: f64| left + right).unwrap();
        Carnot(engine)
    }

    fn eval(&mut self, code: &str) -> f64 {
        self.0.eval(code).unwrap()
    }

    fn eval_in_new_realm(&mut self, code: &str) -> f64 {
        self.0.new_realm().unwrap().eval(code).unwrap()
    }

    fn call_numbers(&mut self, count: u32) -> f64 {
        let add: Function = self.0.eval("(a, b) => a + b").unwrap();
        self.0.batch(|| (0..count).try_fold(0.0, |sum, _| add.call((sum, 1.0)))).unwrap()
    }

    fn call_strings(&mut self, text: &str, count: u32) -> usize {
        let shout: Function = self.0.eval("text => text + '!'").unwrap();
        self.0.batch(|| (0..count).map(|_| shout.call((text,)).map(|text: String| text.len())).sum()).unwrap()
    }

    fn round_trip(&mut self, records: &[Record]) -> Vec<Record> {
        self.0.eval::<Function>("value => value").unwrap().call::<Serde<_>>((Serde(records),)).unwrap().0
    }
}
