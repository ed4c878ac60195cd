//! The report as one HTML page. The program's text reaches it only as JSON, which its script shows as text.

use std::collections::{BTreeMap, BTreeSet};

use carnot_bytecode::Location;
use carnot_vm::recorder::{Event, Incident};
use serde_json::{Value, json};

use crate::costs::{Costs, milliseconds};
use crate::overview::CallTree;
use crate::{HotFunction, Report};

/// These keep the page of a large program quick to open.
const NARROWEST_FLAME: f64 = 0.0005;
const MOST_SHAPES: usize = 250;
const MOST_LINES: usize = 1500;
const TIMELINE_COLUMNS: f64 = 500.0;

pub fn render(costs: &Costs) -> String {
    let report = Report::new(costs);
    let end = costs.log.samples.last().map_or(1.0, |sample| milliseconds(sample.end));
    let pauses: Vec<_> = costs
        .log
        .collections
        .iter()
        .map(|pause| json!([milliseconds(pause.end), milliseconds(pause.length), pause.is_full]))
        .collect();
    let functions: Vec<_> = report.hot_functions.iter().map(|hot| function(costs, hot, end)).collect();
    let data = json!({ "report": report, "end": end, "flame": flame(costs), "pauses": pauses, "shapes": shapes(costs), "functions": functions });
    // With no `<`, nothing in the data can end its element or start a comment.
    let data = data.to_string().replace('<', "\\u003c");
    format!(include_str!("page.html"), style = include_str!("page.css"), data = data, script = include_str!("page.js"))
}

/// Each node as its parent's index, its name, its place and its time.
fn flame(costs: &Costs) -> Vec<Value> {
    let (tree, mut indices) = (CallTree::new(costs), BTreeMap::new());
    let wide = tree.nodes.iter().enumerate().filter(|(_, node)| node.time >= tree.nodes[0].time * NARROWEST_FLAME);
    let describe = |(index, node): (usize, &crate::overview::CallNode)| {
        indices.insert(index, indices.len());
        let place = node.function.map(|function| costs.place_of_function(function));
        let (name, place) =
            place.map_or(("all".to_owned(), String::new()), |place| (place.function.clone(), place.to_string()));
        json!([indices[&node.parent], name, place, node.time])
    };
    wide.map(describe).collect()
}

/// The shapes that have met at a site, the slowest sites first, with their ancestors.
fn shapes(costs: &Costs) -> Vec<Value> {
    let origins = &costs.log.shapes;
    let met = |event: &'_ Event| match &event.incident {
        Incident::ShapesMet { shapes, .. } => Some((costs.time_at([event.site], event.time), shapes.clone())),
        _ => None,
    };
    let mut meetings: Vec<_> = costs.log.events.iter().filter_map(met).collect();
    meetings.sort_by(|left, right| right.0.total_cmp(&left.0));
    let (mut chosen, mut leaves) = (BTreeSet::new(), BTreeSet::new());
    let own = (0..origins.len()).filter(|&shape| origins[shape].site.is_some() && origins[shape].parent.is_some());
    let others = own.filter(|_| meetings.is_empty());
    for shape in meetings.iter().flat_map(|(_, shapes)| shapes.iter().copied()).chain(others) {
        if chosen.len() < MOST_SHAPES {
            leaves.extend((!meetings.is_empty()).then_some(shape));
            chosen.extend(std::iter::successors(Some(shape), |&shape| origins[shape].parent));
        }
    }
    let describe = |&shape: &usize| {
        let (origin, place) = (&origins[shape], origins[shape].site.map(|site| costs.place(site).to_string()));
        json!({ "id": shape, "parent": origin.parent, "label": origin.label, "place": place, "meets": leaves.contains(&shape) })
    };
    chosen.iter().map(describe).collect()
}

fn function(costs: &Costs, hot: &HotFunction, end: f64) -> Value {
    let (mut columns, mut line_times) = (BTreeSet::new(), BTreeMap::<u32, f64>::new());
    for (statement, samples) in costs.statements().filter(|(statement, _)| statement.0 == hot.id) {
        let time = milliseconds(samples.iter().map(|sample| sample.length).sum());
        *line_times.entry(costs.info(hot.id).source.locate(statement.1).line).or_default() += time;
        columns.extend(
            samples
                .iter()
                .map(|sample| ((milliseconds(sample.end) / end * TIMELINE_COLUMNS) as u32, sample.tier as u8)),
        );
    }
    let mark = |event: &Event| match &event.incident {
        Incident::Compiled(tier) if event.site.function == hot.id => {
            Some(json!([milliseconds(event.time), false, format!("compiled: {tier:?}")]))
        }
        Incident::Deoptimized { owner, operands } if *owner == hot.id => Some(json!([
            milliseconds(event.time),
            true,
            format!("deoptimized at {} by {}", costs.place(event.site), operands.join(", "))
        ])),
        Incident::Invalidated { .. } if event.site.function == hot.id => {
            Some(json!([milliseconds(event.time), true, "invalidated"]))
        }
        _ => None,
    };
    let (listing, cut) = (costs.log.listings.get(&hot.id), |text: &str| {
        text.lines().take(MOST_LINES).map(str::to_owned).collect::<Vec<_>>()
    });
    json!({
        "columns": columns,
        "marks": costs.log.events.iter().filter_map(mark).collect::<Vec<_>>(),
        "lineTimes": line_times,
        "source": source_lines(costs, hot),
        "bytecode": cut(&costs.info(hot.id).full_listing()),
        "graph": listing.map(|listing| cut(&listing.graph)),
        "machineCode": listing.map(|listing| cut(&listing.machine_code)),
    })
}

/// From the line of the function's place on.
fn source_lines(costs: &Costs, hot: &HotFunction) -> Vec<String> {
    let info = costs.info(hot.id);
    let shorten = |line: &str| line.chars().take(2000).collect();
    let Some(map) = &info.source.map else {
        let start = (info.span.start..info.span.end)
            .find(|&position| !info.source.is_wrapper(position))
            .unwrap_or(info.span.end);
        let text = String::from_utf8_lossy(&info.source.text[start as usize..info.span.end as usize]);
        return text.lines().take(MOST_LINES).map(shorten).collect();
    };
    let line_at = |line| map.line_text(&Location { file: hot.place.file.clone(), line, column: 1 });
    (hot.place.line..=info.source.locate(info.span.end - 1).line)
        .take(MOST_LINES)
        .map_while(line_at)
        .map(|line| shorten(&line))
        .collect()
}
