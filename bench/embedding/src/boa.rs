use boa_engine::{Context, JsArgs, JsObject, JsString, JsValue, NativeFunction, Source};

use crate::{Record, Subject};

pub struct Boa(Context);

impl Boa {
    fn function(&mut self, code: &str) -> JsObject {
        self.0.eval(Source::from_bytes(code)).unwrap().as_object().unwrap()
    }

    fn call(&mut self, function: &JsObject, arguments: &[JsValue]) -> JsValue {
        function.call(&JsValue::undefined(), arguments, &mut self.0).unwrap()
    }
}

impl Subject for Boa {
    fn new() -> Self {
        let add = NativeFunction::from_fn_ptr(|_, values, context| {
            Ok((values.get_or_undefined(0).to_number(context)? + values.get_or_undefined(1).to_number(context)?).into())
        });
        let mut context = Context::default();
        context.register_global_callable("add".into(), 2, add).unwrap();
        Boa(context)
    }

    fn eval(&mut self, code: &str) -> f64 {
        self.0.eval(Source::from_bytes(code)).unwrap().as_number().unwrap()
    }

    fn eval_in_new_realm(&mut self, code: &str) -> f64 {
        let realm = self.0.create_realm().unwrap();
        let (outer, result) = (self.0.enter_realm(realm), self.eval(code));
        self.0.enter_realm(outer);
        result
    }

    fn call_numbers(&mut self, count: u32) -> f64 {
        let add = self.function("(a, b) => a + b");
        (0..count).fold(0.0, |sum, _| self.call(&add, &[sum.into(), 1.0.into()]).as_number().unwrap())
    }

    fn call_strings(&mut self, text: &str, count: u32) -> usize {
        let shout = self.function("text => text + '!'");
        (0..count)
            .map(|_| self.call(&shout, &[JsString::from(text).into()]).as_string().unwrap().to_std_string_lossy().len())
            .sum()
    }

    /// Boa converts only to and from `serde_json`'s tree.
    fn round_trip(&mut self, records: &[Record]) -> Vec<Record> {
        let (same, value) = (
            self.function("value => value"),
            JsValue::from_json(&serde_json::to_value(records).unwrap(), &mut self.0).unwrap(),
        );
        serde_json::from_value(self.call(&same, &[value]).to_json(&mut self.0).unwrap().unwrap()).unwrap()
    }
}
