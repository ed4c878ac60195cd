//! A rules engine: customers write discounts in JavaScript, and a bad rule harms nobody else.

use std::time::Duration;

use carnot::{Engine, Function, Serde, Source};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
struct Order {
    country: &'static str,
    prices: Vec<f64>,
}

#[derive(Deserialize)]
struct Discount {
    percent: f64,
    reason: String,
}

const RULES: [(&str, &str); 4] = [
    ("bulk", "order => order.prices.length > 2 ? { percent: 5, reason: 'three or more items' } : null"),
    ("abroad", "order => order.country === 'CH' ? { percent: 8, reason: 'export' } : null"),
    ("careless", "order => ({ percent: 'ten', reason: 'why not' })"),
    ("endless", "order => { for (;;); }"),
];

fn apply(engine: &Engine, name: &str, code: &str, order: &Order) -> carnot::Result<Option<Discount>> {
    let rule: Function = engine.eval(Source::new(name, code))?;
    rule.call((Serde(order),)).map(|Serde(discount)| discount)
}

fn review(order: &Order) -> [String; 4] {
    let engine = Engine::builder().memory_limit(16 << 20).time_limit(Duration::from_millis(500)).build();
    RULES.map(|(name, code)| match apply(&engine, name, code, order) {
        Ok(Some(Discount { percent, reason })) => format!("{name}: {percent}% for {reason}"),
        Ok(None) => format!("{name}: does not apply"),
        Err(error) => format!("{name}: failed: {error}"),
    })
}

fn main() {
    println!("{}", review(&Order { country: "FR", prices: vec![12.0, 30.0, 4.5] }).join("\n"));
}

#[test]
fn each_rule_gets_its_own_verdict() {
    let [bulk, abroad, careless, endless] = review(&Order { country: "FR", prices: vec![1.0; 3] });
    assert_eq!((&*bulk, &*abroad), ("bulk: 5% for three or more items", "abroad: does not apply"));
    assert!(careless.contains("percent"), "{careless}");
    assert!(endless.contains("time limit"), "{endless}");
}
