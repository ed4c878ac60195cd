//! A stable merge sort that uses the runs already in its input.
//!
//! Comparisons run scripts, so they may throw, collect, and contradict each other. The items therefore
//! stay in lists, and no index depends on the order being consistent.

use std::ops::Range;

use carnot_vm::*;

/// A shorter run is extended by insertion.
const SHORTEST_RUN: usize = 24;

/// Sorts in place. `is_less(later, earlier)` says whether an item must come before one that it now follows.
pub(crate) fn merge_sort<T: Word>(
    vm: &mut Vm,
    items: Gc<List<T>>,
    is_less: impl FnMut(&mut Vm, T, T) -> JsResult<bool>,
) -> JsResult<()> {
    let mut sorter = Sorter { items, spare: None, is_less };
    let mut pending: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    while start < items.len() {
        vm.poll_interrupt()?;
        let mut run = start..sorter.sort_run(vm, start)?;
        start = run.end;
        // Each pending run is of a larger size class than the next, which keeps the merges balanced.
        let is_due = |left: &Range<usize>, run: &Range<usize>| left.len().ilog2() <= run.len().ilog2();
        while let Some(left) = pending.pop_if(|left| run.end == items.len() || is_due(left, &run)) {
            sorter.merge(vm, left.clone(), run.end)?;
            run.start = left.start;
        }
        if run.end < items.len() {
            pending.push(run);
        }
    }
    Ok(())
}

struct Sorter<T, F> {
    items: Gc<List<T>>,
    spare: Option<Gc<List<T>>>,
    is_less: F,
}

impl<T: Word, F: FnMut(&mut Vm, T, T) -> JsResult<bool>> Sorter<T, F> {
    /// Makes a sorted run from `start` on, and returns its end.
    fn sort_run(&mut self, vm: &mut Vm, start: usize) -> JsResult<usize> {
        let natural_end = self.find_run(vm, start)?;
        let end = natural_end.max(start + SHORTEST_RUN).min(self.items.len());
        for index in natural_end..end {
            let item = self.items.get(index);
            let place = self.place_of(vm, item, start..index)?;
            (place..index).rev().for_each(|moved| self.items.set(vm, moved + 1, self.items.get(moved)));
            self.items.set(vm, place, item);
        }
        Ok(end)
    }

    /// The end of the run that ascends or strictly descends from `start`. The latter is reversed.
    fn find_run(&mut self, vm: &mut Vm, start: usize) -> JsResult<usize> {
        let (items, mut end, mut descends) = (self.items, start + 1, None);
        while end < items.len() {
            let is_less = (self.is_less)(vm, items.get(end), items.get(end - 1))?;
            if *descends.get_or_insert(is_less) != is_less {
                break;
            }
            end += 1;
        }
        if descends == Some(true) {
            for (low, high) in (start..start.midpoint(end)).zip((start..end).rev()) {
                let item = items.get(low);
                items.set(vm, low, items.get(high));
                items.set(vm, high, item);
            }
        }
        Ok(end)
    }

    /// Where a later item belongs in a sorted range.
    fn place_of(&mut self, vm: &mut Vm, item: T, mut range: Range<usize>) -> JsResult<usize> {
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            if (self.is_less)(vm, item, self.items.get(middle))? {
                range.end = middle;
            } else {
                range.start = middle + 1;
            }
        }
        Ok(range.start)
    }

    /// Merges `left` with the run from its end to `end`.
    fn merge(&mut self, vm: &mut Vm, left: Range<usize>, end: usize) -> JsResult<()> {
        let (items, mut right) = (self.items, left.end);
        let mut output = self.place_of(vm, items.get(right), left)?;
        let spare = *self.spare.get_or_insert_with(|| List::with_capacity(vm, items.len() / 2));
        spare.truncate(0);
        (output..right).for_each(|index| spare.push(vm, items.get(index)));
        for item in spare.iter() {
            while right < end && (self.is_less)(vm, items.get(right), item)? {
                items.set(vm, output, items.get(right));
                (output, right) = (output + 1, right + 1);
            }
            items.set(vm, output, item);
            output += 1;
        }
        Ok(())
    }
}
