//! A plug-in host: a Rust type is a class, and each plug-in is a module in a realm of its own.

use carnot::{Engine, Function, Instance, Module, Object, Realm, Result, Source};

#[derive(Default)]
struct Document {
    lines: Vec<String>,
    filters: Vec<Function>,
}

#[carnot::class(trace(filters))]
impl Document {
    #[js(getter)]
    fn line_count(&self) -> usize {
        self.lines.len()
    }

    fn add_filter(&mut self, filter: Function) {
        self.filters.push(filter);
    }

    fn append(&mut self, line: String) -> Result<()> {
        let line = self.filters.iter().try_fold(line, |line, filter| filter.call((line,)))?;
        self.lines.push(line);
        Ok(())
    }
}

const PLUGINS: [(&str, &str); 2] = [
    ("quotes", r#"export default document => document.addFilter(line => line.replace(/"(.*?)"/g, "“$1”"))"#),
    (
        "footer",
        r#"import { version } from "host";
           export default document => document.append(`${document.lineCount} line by "Editor ${version}"`)"#,
    ),
];

fn load(realm: &Realm, source: Source) -> Result<Function> {
    let host = realm.object()?;
    host.set("version", 2)?;
    realm.define_module("host", Module::Exports(host))?;
    realm.eval_module(source)?.wait::<Object>()?.get("default")
}

fn edit() -> Result<Vec<String>> {
    let engine = Engine::new();
    let document: Instance<Document> =
        engine.instance(Document { lines: vec!["Title".into()], filters: Vec::new() })?;
    for (name, code) in PLUGINS {
        load(&engine.new_realm()?, Source::new(name, code))?.call::<()>((&document,))?;
    }
    document.with(|document| document.lines.clone())
}

fn main() -> Result<()> {
    edit().map(|lines| println!("{}", lines.join("\n")))
}

#[test]
fn plugins_work_on_one_document() {
    assert_eq!(edit().unwrap(), ["Title", "1 line by “Editor 2”"]);
}
