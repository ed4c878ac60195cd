//! When to collect, and how much.

use crate::collection::Collection;

const FIRST_YOUNG_BUDGET: usize = 4 << 20;
const LARGEST_YOUNG_BUDGET: usize = 32 << 20;
const SMALLEST_OLD_BUDGET: usize = 48 << 20;
/// Each run that an allocator takes from among old cells buys the marking of this many bytes. Old cells that have
/// died cut the runs short, and only a full collection joins them again.
const BYTES_PER_RUN: usize = 8;

/// Under stress, every so many collections are full ones.
const STRESS_FULL_PERIOD: u64 = 8;

#[derive(Debug)]
pub(crate) struct Policy {
    /// Bytes handed to allocators, or charged from outside, since the last collection.
    pub allocated: usize,
    /// Bytes in marked cells.
    pub old: usize,
    /// Bytes outside the heap that cells own.
    pub outside: usize,
    pub limit: usize,
    pub stress: bool,
    pub collections: u64,
    /// Since the last full collection.
    pub short_runs: usize,
    young_budget: usize,
    old_budget: usize,
}

impl Policy {
    pub fn new(limit: usize, stress: bool) -> Self {
        let young_budget = if stress { 0 } else { FIRST_YOUNG_BUDGET.min(limit / 8) };
        let old_budget = SMALLEST_OLD_BUDGET.min(limit);
        Policy {
            allocated: 0,
            old: 0,
            outside: 0,
            limit,
            stress,
            collections: 0,
            short_runs: 0,
            young_budget,
            old_budget,
        }
    }

    pub fn retained(&self) -> usize {
        self.old + self.outside
    }

    pub fn due(&self, request: usize) -> Option<Collection> {
        if self.allocated + request <= self.young_budget {
            return None;
        }
        let stressed = self.stress && self.collections.is_multiple_of(STRESS_FULL_PERIOD);
        let is_fragmented = self.short_runs * BYTES_PER_RUN > self.old;
        Some(if stressed || is_fragmented || self.retained() + request > self.old_budget {
            Collection::Full
        } else {
            Collection::Minor
        })
    }

    /// How much of `available` bytes to hand to an allocator: under stress only a few cells.
    #[inline]
    pub fn run_limit(&self, available: usize, cell_size: usize) -> usize {
        if self.stress { available.min(4 * cell_size) } else { available }
    }

    /// Sets the budgets after a collection that found `old` bytes live and read `root_bytes` of stacks.
    pub fn collected(&mut self, collection: Collection, old: usize, root_bytes: usize) {
        let survived = old.saturating_sub(self.old);
        (self.old, self.allocated) = (old, 0);
        self.collections += 1;
        if self.stress {
            // Less often as the work of a collection grows, so that every program still ends.
            self.young_budget = self.retained() / 32 + root_bytes / 2;
        } else if (survived + root_bytes) * 32 > self.young_budget {
            self.young_budget = (self.young_budget * 2).min(LARGEST_YOUNG_BUDGET).min(self.limit / 8);
        } else if (survived + root_bytes) * 256 < self.young_budget && self.young_budget > FIRST_YOUNG_BUDGET {
            // Memory that is reused sooner is still in the cache.
            self.young_budget /= 2;
        }
        if collection == Collection::Full {
            self.short_runs = 0;
            let grown = self.retained() + self.retained().max(SMALLEST_OLD_BUDGET);
            self.old_budget = grown.min(self.limit);
        }
    }
}
