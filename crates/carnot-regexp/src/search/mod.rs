//! Rules out places where no match can start, without running the pattern.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod prefix;
mod scanner;

pub(crate) use scanner::Scanner;

use crate::text::{Direction, Unit};
use crate::tree::{Kind, MaskedUnit, Node};

/// Over fewer starts than this, a vectorized scan costs more than it saves.
const MIN_SCAN: usize = 32;
/// The most starts that are tried between two looks at the interrupt flag.
const MAX_WINDOW: usize = 1 << 16;

pub(crate) struct Plan {
    /// A match can start only at position 0.
    is_anchored: bool,
    pub min_len: usize,
    /// Finds the first units of a match. Its probes lie within `min_len`.
    pub prefix: Scanner,
    /// Finds a literal that every match holds somewhere, and its length.
    required: Option<(Scanner, usize)>,
}

impl Plan {
    pub fn new(root: &Node) -> Self {
        let is_anchored = is_anchored(root);
        let prefix = Scanner::new(if is_anchored { Vec::new() } else { prefix::unit_sets(root) });
        let literal = longest_literal(root);
        let required = (!is_anchored && !literal.is_empty() && !prefix.is_selective()).then(|| {
            (Scanner::new(literal.iter().take(prefix::MAX_LEN).map(|unit| unit.buckets()).collect()), literal.len())
        });
        Self { is_anchored, min_len: root.min_len as usize, prefix, required }
    }

    /// The last position at which a match could start, unless there can be none.
    #[inline(always)]
    pub fn last_start<U: Unit>(&self, subject: &[U], start: usize, sticky: bool) -> Option<usize> {
        let last = subject.len().checked_sub(self.min_len).filter(|&last| start <= last)?;
        if sticky || self.is_anchored {
            return (start == 0 || !self.is_anchored).then_some(start);
        }
        if last - start >= MIN_SCAN
            && let Some((scanner, len)) = &self.required
        {
            scanner.find(subject, start, subject.len() - len)?;
        }
        Some(last)
    }

    /// The next starts to try within `start..=last`. If the matcher `filters` starts by the prefix
    /// itself, it is left to do so wherever candidates are dense.
    #[inline(always)]
    pub fn next_window<U: Unit>(
        &self,
        subject: &[U],
        start: usize,
        last: usize,
        filters: bool,
    ) -> Option<(usize, usize)> {
        let count = last.checked_sub(start)?;
        if self.prefix.probes().is_empty() || filters && (count < MIN_SCAN || !self.prefix.is_selective()) {
            return Some((start, last.min(start + MAX_WINDOW)));
        }
        let candidate = self.prefix.find(subject, start, last)?;
        let is_dense = filters && candidate - start < MIN_SCAN / 4;
        Some((candidate, if is_dense { last.min(candidate + MIN_SCAN) } else { candidate }))
    }
}

fn is_anchored(node: &Node) -> bool {
    match &node.kind {
        Kind::Edge(direction) => *direction == Direction::Backward,
        // The position never falls below the start, so an anchor anywhere in a sequence holds it.
        Kind::Sequence(parts) => parts.iter().any(is_anchored),
        Kind::Alternation(alternatives) => alternatives.iter().all(is_anchored),
        Kind::Capture { body, .. } => is_anchored(body),
        _ => false,
    }
}

/// The longest literal that every match of `node` consumes.
fn longest_literal(node: &Node) -> &[MaskedUnit] {
    match &node.kind {
        Kind::Literal(units) => units,
        Kind::Sequence(parts) => parts.iter().map(longest_literal).max_by_key(|units| units.len()).unwrap_or(&[]),
        Kind::Capture { body, .. } => longest_literal(body),
        Kind::Repeat { quantifier, body, .. } if quantifier.min > 0 => longest_literal(body),
        _ => &[],
    }
}
