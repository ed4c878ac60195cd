//! The report for a terminal.

use std::fmt::{self, Display, Formatter};

use crate::{Finding, Functions, Place, Report};

/// A program's text must not steer the terminal.
fn printable(text: &str) -> String {
    text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

impl Display for Place {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let file = std::env::current_dir()
            .ok()
            .and_then(|folder| std::path::Path::new(&self.file).strip_prefix(folder).ok()?.to_str());
        write!(out, "{}:{}:{}", printable(file.unwrap_or(&self.file)), self.line, self.column)
    }
}

impl Display for Functions {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Functions { eager, lazy, unused } = self;
        write!(out, "Functions: {eager} compiled eagerly, {lazy} lazily, {unused} never.")
    }
}

fn write_finding(out: &mut Formatter, number: usize, finding: &Finding, total: f64) -> fmt::Result {
    let Finding { cost, place, .. } = finding;
    writeln!(out, "\n{number}. {} (about {cost:.0} ms, {:.0}%)", printable(&finding.summary), 100.0 * cost / total)?;
    let before = printable(place.before.trim_start());
    writeln!(out, "   {place} in {}", printable(&place.function))?;
    writeln!(out, "     {before}{}\n     {}^", printable(&place.after), " ".repeat(before.chars().count()))?;
    for note in &finding.notes {
        let place = note.place.as_ref().map_or(String::new(), |place| format!(" at {place}"));
        writeln!(out, "   - {}{place}", printable(&note.text))?;
    }
    writeln!(out, "   {}", printable(&finding.advice))
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (times, total) = (&self.times, self.times.total.max(f64::MIN_POSITIVE));
        let parts = [
            ("optimized", times.optimized),
            ("baseline", times.baseline),
            ("interpreted", times.interpreter),
            ("collecting", times.collector),
        ];
        let parts = parts.map(|(name, time)| format!("{:.0}% {name}", 100.0 * time / total));
        writeln!(out, "Ran for {:.0} ms: {}.\n{}", times.total, parts.join(", "), self.functions)?;
        if self.findings.is_empty() {
            writeln!(out, "\nNothing stands out.")?;
        }
        self.findings
            .iter()
            .enumerate()
            .try_for_each(|(index, finding)| write_finding(out, index + 1, finding, total))?;
        let hottest: Vec<_> =
            self.hot_functions.iter().take(5).filter(|function| function.time >= (total / 50.0).max(1.0)).collect();
        if !hottest.is_empty() {
            writeln!(out, "\nMost time:")?;
        }
        hottest.iter().try_for_each(|hot| {
            writeln!(out, "{:5.0}%  {}  {}", 100.0 * hot.time / total, printable(&hot.place.function), hot.place)
        })
    }
}
