//! `#vm`: compiling code, and running it in this realm or another.

use std::sync::Arc;

use carnot::{Instance, Object, Realm, Result, Source, Value};

use crate::host::Host;

struct Context(Realm);

#[carnot::class]
impl Context {
    #[js(constructor)]
    fn new(realm: Realm) -> Result<Self> {
        realm.new_realm().map(Context)
    }

    #[js(getter)]
    fn global(&self) -> Result<Object> {
        self.0.globals()
    }
}

struct Script(carnot::Script);

fn realm_of(own: Realm, context: Option<Instance<Context>>) -> Result<Realm> {
    context.map_or(Ok(own), |context| context.with(|context| context.0.clone()))
}

#[carnot::class]
impl Script {
    #[js(constructor)]
    fn new(realm: Realm, name: String, text: String) -> Result<Self> {
        realm.compile(Source::new(name, text)).map(Script)
    }

    fn run(&self, own: Realm, context: Option<Instance<Context>>) -> Result<Value> {
        realm_of(own, context)?.run(&self.0)
    }
}

pub(crate) fn bind(_: &Arc<Host>, exports: &Object) -> Result<()> {
    let realm = exports.realm()?;
    exports.set("Context", realm.class::<Context>()?)?;
    exports.set("Script", realm.class::<Script>()?)?;
    exports.set(
        "compileFunction",
        |own: Realm, context: Option<Instance<Context>>, name: String, parameters: Vec<String>, text: String| {
            realm_of(own, context)?
                .compile_function(&parameters.iter().map(String::as_str).collect::<Vec<_>>(), Source::new(name, text))
        },
    )
}
