use carnot::{InspectOptions, Value};

/// A value as `console.log` shows it.
pub fn show(value: &Value) -> String {
    value.to().or_else(|_| value.inspect(InspectOptions::default(), None)).unwrap()
}
