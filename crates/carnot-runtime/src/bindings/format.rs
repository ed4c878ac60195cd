//! `#format`: showing values, for `console` and `util`.

use std::sync::Arc;

use carnot::{Function, InspectOptions, Object, Result, Value};

use super::export;
use crate::host::Host;

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "inspect": |value: Value, options: Object, custom: Option<Function>| value.inspect(options_of(&options)?, custom.as_ref()),
        "kindOf": |object: Object| object.kind(),
        "wantsColors": move |number: i32| wants_colors(&host, number),
    })
}

/// Takes the options of `util.inspect`, with all present. `null` stands for no limit.
fn options_of(options: &Object) -> Result<InspectOptions> {
    let limit = |name: &str| {
        Ok::<_, carnot::Error>(options.get::<Option<f64>>(name)?.map_or(usize::MAX, |limit| limit as usize))
    };
    let flag = |name: &str| options.get(name).map(|carnot::Coerced(truth)| truth);
    let compact = match options.get("compact")? {
        Value::Number(levels) => levels as usize,
        Value::Boolean(true) => usize::MAX,
        _ => 0,
    };
    Ok(InspectOptions {
        depth: options.get("depth")?,
        colors: flag("colors")?,
        show_hidden: flag("showHidden")?,
        sorted: flag("sorted")?,
        break_length: limit("breakLength")?,
        compact,
        max_array_length: limit("maxArrayLength")?,
        max_string_length: limit("maxStringLength")?,
    })
}

/// <https://no-color.org> and <https://force-color.org>
fn wants_colors(host: &Host, number: i32) -> bool {
    use std::env::var;
    let is_refused = || {
        ["NO_COLOR", "NODE_DISABLE_COLORS"].iter().any(|name| var(name).is_ok_and(|value| !value.is_empty()))
            || var("TERM").as_deref() == Ok("dumb")
    };
    let is_terminal = || host.descriptors.get(number).is_ok_and(|file| std::io::IsTerminal::is_terminal(&*file));
    var("FORCE_COLOR").map_or_else(
        |_| is_terminal() && !is_refused(),
        |level| matches!(level.as_str(), "" | "1" | "2" | "3" | "true"),
    )
}
