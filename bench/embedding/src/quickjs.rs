use rquickjs::{Context, Function, Runtime};

use crate::{Record, Subject};

pub struct QuickJs(Context);

impl Subject for QuickJs {
    fn new() -> Self {
        let context = Context::full(&Runtime::new().unwrap()).unwrap();
        context
            .with(|scope| {
                scope.globals().set("add", Function::new(scope.clone(), |left: f64, right: f64| left + right))
            })
            .unwrap();
        QuickJs(context)
    }

    fn eval(&mut self, code: &str) -> f64 {
        self.0.with(|scope| scope.eval(code)).unwrap()
    }

    fn eval_in_new_realm(&mut self, code: &str) -> f64 {
        Context::full(self.0.runtime()).unwrap().with(|scope| scope.eval(code)).unwrap()
    }

    fn call_numbers(&mut self, count: u32) -> f64 {
        self.0.with(|scope| {
            let add: Function = scope.eval("(a, b) => a + b").unwrap();
            (0..count).fold(0.0, |sum, _| add.call((sum, 1.0)).unwrap())
        })
    }

    fn call_strings(&mut self, text: &str, count: u32) -> usize {
        self.0.with(|scope| {
            let shout: Function = scope.eval("text => text + '!'").unwrap();
            (0..count).map(|_| shout.call::<_, String>((text,)).unwrap().len()).sum()
        })
    }

    fn round_trip(&mut self, records: &[Record]) -> Vec<Record> {
        self.0.with(|scope| {
            let same: Function = scope.eval("value => value").unwrap();
            rquickjs_serde::from_value(same.call((rquickjs_serde::to_value(scope, records).unwrap(),)).unwrap())
                .unwrap()
        })
    }
}
