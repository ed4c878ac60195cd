//! The graph as text. Floating nodes appear in place, and no address is shown, so the text is stable.

use std::fmt::{self, Display, Write};

use crate::{Graph, NodeId, Op, Place, Predicate, Repr, Type};

impl Display for Graph {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer { graph: self, numbers: Default::default() };
        for node in self.scheduled().filter(|&node| self[node].repr != Repr::None) {
            printer.numbers.insert(node, printer.numbers.len());
        }
        let number =
            |block| self.order.iter().position(|&other| other == block).map_or("?".into(), |index| format!("b{index}"));
        for &block in &self.order {
            writeln!(out, "{}:{}", number(block), if self[block].is_loop_header { " loop" } else { "" })?;
            let mut last_note = None;
            for &node in &self[block].nodes {
                if let Some(note) = self.note(node).filter(|&note| last_note.replace(note) != Some(note)) {
                    writeln!(out, "{note}")?;
                }
                let targets = self[block].successors.iter().filter(|_| self[node].op.is_terminator());
                let result = printer.numbers.get(&node).map_or(String::new(), |number| format!("v{number} = "));
                writeln!(
                    out,
                    "  {result}{}{}",
                    printer.expression(node),
                    targets.map(|&target| format!(" {}", number(target))).collect::<String>()
                )?;
            }
        }
        Ok(())
    }
}

struct Printer<'a> {
    graph: &'a Graph,
    numbers: foldhash::HashMap<NodeId, usize>,
}

impl Printer<'_> {
    fn operand(&self, node: NodeId) -> String {
        self.numbers.get(&node).map_or_else(|| self.expression(node), |number| format!("v{number}"))
    }

    fn expression(&self, node: NodeId) -> String {
        let mut text = match self.graph[node].op {
            Op::Constant(_) => self.constant(node),
            Op::Box(_) => "Box".into(),
            Op::Test(predicate) => describe(predicate),
            Op::Guard(expected) => if expected { "Guard" } else { "GuardNot" }.into(),
            Op::GuardOn(predicate, expected, load) | Op::BranchOn(predicate, expected, load) => {
                let name = if self.graph[node].op.is_terminator() { "Branch" } else { "Guard" };
                format!(
                    "{name}{} {}{}",
                    if expected { "" } else { "Not" },
                    describe(predicate),
                    load.map_or(String::new(), place)
                )
            }
            Op::Int(operator) => format!("{operator:?}{:?}", self.graph[node].repr),
            Op::Checked(operator) => format!("Checked{operator:?}"),
            Op::Float(operator) => format!("{operator:?}Float64"),
            Op::FloatUnary(operator) => format!("{operator:?}"),
            Op::Phi => format!("Phi{:?}", self.graph[node].repr),
            Op::Load(at) => format!("Load{}", place(at)),
            Op::Store(at, _) => format!("Store{}", place(at)),
            Op::Call(call) => format!("Call{}", format!("{:?}", call.convention).split(' ').next().unwrap_or_default()),
            other => format!("{other:?}"),
        };
        let inputs: Vec<_> = self.graph.inputs(node).iter().map(|&input| self.operand(input)).collect();
        if !inputs.is_empty() {
            let _ = write!(text, "({})", inputs.join(", "));
        }
        text
    }

    fn constant(&self, node: NodeId) -> String {
        match (self.graph.as_integer(node), self.graph.as_float(node)) {
            (Some(value), _) if self.graph[node].repr == Repr::Bool => (value != 0).to_string(),
            (Some(value), _) if self.graph[node].repr == Repr::Word && value > i32::MAX.into() => "<word>".into(),
            (Some(value), _) => value.to_string(),
            (_, Some(value)) => format!("{value:?}"),
            _ => format!("<{}>", type_name(self.graph[node].kind)),
        }
    }
}

fn type_name(kind: Type) -> String {
    if kind == Type::CELL { "cell".into() } else { kind.names().collect::<Vec<_>>().join("|") }
}

fn describe(predicate: Predicate) -> String {
    match predicate {
        Predicate::Compare(condition) => format!("{condition:?}"),
        Predicate::CompareFloat(condition) => format!("{condition:?}Float64"),
        Predicate::Is(kind) => format!("Is<{}>", type_name(kind)),
        other => format!("{other:?}"),
    }
}

fn place(place: Place) -> String {
    format!("[{:?}{} +{}]", place.format, if place.indexed { " indexed" } else { "" }, place.offset)
}
