//! <https://chromedevtools.github.io/devtools-protocol/tot/Profiler/#type-Profile>

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use crate::costs::Costs;
use crate::overview::CallTree;

fn call_frame(name: &str, file: &str, line: i64, column: i64) -> Value {
    json!({ "functionName": name, "scriptId": "0", "url": file, "lineNumber": line, "columnNumber": column })
}

pub fn render(costs: &Costs) -> String {
    let tree = CallTree::new(costs);
    // Ids count from one, and two more nodes follow those of the tree.
    let (collector, idle) = (tree.nodes.len() + 1, tree.nodes.len() + 2);
    let mut lines = vec![BTreeMap::<u32, u32>::new(); tree.nodes.len()];
    for sample in &costs.log.samples {
        let site = costs.log.stacks[sample.stack].site;
        *lines[tree.node_of[sample.stack]]
            .entry(costs.info(site.function).source.locate(costs.position(site)).line)
            .or_default() += 1;
    }
    let describe = |(index, (node, lines)): (usize, (&crate::overview::CallNode, BTreeMap<u32, u32>))| {
        let place = node.function.map(|function| costs.place_of_function(function));
        let frame = place.map_or(call_frame("(root)", "", -1, -1), |place| {
            call_frame(&place.function, &place.file, i64::from(place.line) - 1, i64::from(place.column) - 1)
        });
        let children: Vec<_> = node
            .children
            .iter()
            .map(|child| child + 1)
            .chain([collector, idle].into_iter().filter(|_| index == 0))
            .collect();
        let ticks: Vec<_> = lines.iter().map(|(line, ticks)| json!({ "line": line, "ticks": ticks })).collect();
        json!({ "id": index + 1, "callFrame": frame, "hitCount": lines.values().sum::<u32>(), "children": children, "positionTicks": ticks })
    };
    let special = [(collector, "(garbage collector)"), (idle, "(idle)")]
        .map(|(id, name)| json!({ "id": id, "callFrame": call_frame(name, "", -1, -1) }));
    let nodes: Vec<_> = tree.nodes.iter().zip(lines).enumerate().map(describe).chain(special).collect();
    let (samples, starts, end) = timeline(costs, &tree, collector, idle);
    let deltas: Vec<_> = starts
        .iter()
        .scan(Duration::ZERO, |last, &start| Some((start - std::mem::replace(last, start)).as_micros() as u64))
        .collect();
    json!({ "nodes": nodes, "startTime": 0, "endTime": end.as_micros() as u64, "samples": samples, "timeDeltas": deltas }).to_string()
}

/// A viewer gives a sample the time up to the next, so each is placed at its start. Gives ids, starts and the end.
fn timeline(costs: &Costs, tree: &CallTree, collector: usize, idle: usize) -> (Vec<usize>, Vec<Duration>, Duration) {
    let running = costs.log.samples.iter().map(|sample| (sample.end, sample.length, tree.node_of[sample.stack] + 1));
    let mut spans: Vec<_> =
        running.chain(costs.log.collections.iter().map(|pause| (pause.end, pause.length, collector))).collect();
    spans.sort_unstable();
    let (mut ids, mut starts, mut clock) = (Vec::new(), Vec::new(), Duration::ZERO);
    for (end, length, id) in spans {
        if end > clock + length + crate::INTERVAL {
            ids.push(idle);
            starts.push(std::mem::replace(&mut clock, end - length));
        }
        ids.push(id);
        starts.push(clock);
        clock += length;
    }
    (ids, starts, clock)
}
