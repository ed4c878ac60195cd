//! The time of each statement, and the place of each site in its source.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use carnot_bytecode::{FunctionInfo, FunctionKind, Instruction};
use carnot_vm::recorder::{Log, Sample, Site};

use crate::Place;

/// A function, and where one of its statements starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Statement(pub usize, pub u32);

pub struct Costs<'a> {
    pub log: &'a Log,
    /// The time in the engine's and the host's own functions is that of the statement which called them.
    samples: HashMap<Statement, Vec<Sample>>,
    starts: RefCell<HashMap<usize, BTreeSet<u32>>>,
    positions: RefCell<HashMap<Site, u32>>,
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

impl<'a> Costs<'a> {
    pub fn new(log: &'a Log) -> Self {
        let mut costs =
            Costs { log, samples: HashMap::new(), starts: RefCell::default(), positions: RefCell::default() };
        for &sample in &log.samples {
            let site = costs.sites_of(sample.stack).find(|site| !log.functions[site.function].is_hidden);
            if let Some(statement) = site.map(|site| costs.statement(site)) {
                costs.samples.entry(statement).or_default().push(sample);
            }
        }
        costs
    }

    /// From the innermost outwards.
    pub fn sites_of(&self, stack: usize) -> impl Iterator<Item = Site> + use<'a> {
        let stacks = &self.log.stacks;
        std::iter::successors(Some(stacks[stack]), |stack| stack.caller.map(|caller| stacks[caller]))
            .map(|stack| stack.site)
    }

    pub fn info(&self, function: usize) -> &'a FunctionInfo {
        &self.log.functions[function].info
    }

    pub fn position(&self, site: Site) -> u32 {
        let find = || self.info(site.function).code().map_or(0, |code| code.position_at(site.offset));
        *self.positions.borrow_mut().entry(site).or_insert_with(find)
    }

    pub fn statement(&self, site: Site) -> Statement {
        let (position, info, mut starts) = (self.position(site), self.info(site.function), self.starts.borrow_mut());
        let starts = starts.entry(site.function).or_insert_with(|| {
            let instructions = info.code().into_iter().flat_map(|code| code.instructions.iter());
            let start = |(_, instruction): (u32, &Instruction)| match *instruction {
                Instruction::Tick { statement, .. } => Some(statement.0 as u32),
                _ => None,
            };
            instructions.filter_map(start).collect()
        });
        Statement(site.function, starts.range(..=position).next_back().copied().unwrap_or(position))
    }

    pub fn statements(&self) -> impl Iterator<Item = (Statement, &[Sample])> {
        self.samples.iter().map(|(&statement, samples)| (statement, &samples[..]))
    }

    /// In milliseconds, for the statements that hold these sites, from a time on.
    pub fn time_at(&self, sites: impl IntoIterator<Item = Site>, from: Duration) -> f64 {
        let statements: BTreeSet<_> = sites.into_iter().map(|site| self.statement(site)).collect();
        let samples = statements.iter().filter_map(|statement| self.samples.get(statement)).flatten();
        milliseconds(samples.filter(|sample| sample.end >= from).map(|sample| sample.length).sum())
    }

    pub fn collector_time(&self) -> f64 {
        milliseconds(self.log.collections.iter().map(|pause| pause.length).sum())
    }

    pub fn total_time(&self) -> f64 {
        milliseconds(self.log.samples.iter().map(|sample| sample.length).sum()) + self.collector_time()
    }

    pub fn name(&self, function: usize) -> String {
        let info = self.info(function);
        match (info.kind, info.name.to_string()) {
            (FunctionKind::Script | FunctionKind::Module | FunctionKind::Eval, _) => "(top level)".to_owned(),
            _ if info.source.is_wrapper(info.span.start) => "(top level)".to_owned(),
            (_, name) if name.is_empty() => "(anonymous)".to_owned(),
            (_, name) => name,
        }
    }

    pub fn place_in(&self, function: usize, position: u32) -> Place {
        let excerpt = self.info(function).source.excerpt(position);
        let (location, function) = (excerpt.location, self.name(function));
        Place {
            file: location.file,
            line: location.line,
            column: location.column,
            function,
            before: excerpt.before,
            after: excerpt.after,
        }
    }

    pub fn place(&self, site: Site) -> Place {
        self.place_in(site.function, self.position(site))
    }

    pub fn place_of_function(&self, function: usize) -> Place {
        self.place_in(function, self.info(function).span.start)
    }
}
