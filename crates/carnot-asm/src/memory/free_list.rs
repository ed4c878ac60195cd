//! Best-fit allocation of offsets. The untouched tail is the largest run, so it is used last and
//! few pages are faulted in.

use std::collections::{BTreeMap, BTreeSet};

/// The free runs, no two of them adjacent.
#[derive(Default)]
pub(super) struct FreeList {
    len_by_start: BTreeMap<usize, usize>,
    by_len: BTreeSet<(usize, usize)>,
}

impl FreeList {
    pub fn new(size: usize) -> Self {
        let mut list = Self::default();
        list.insert(0, size);
        list
    }

    pub fn allocate(&mut self, len: usize) -> Option<usize> {
        let &(available, start) = self.by_len.range((len, 0)..).next()?;
        self.remove(start, available);
        if available > len {
            self.insert(start + len, available - len);
        }
        Some(start)
    }

    pub fn release(&mut self, mut start: usize, mut len: usize) {
        if let Some(&following) = self.len_by_start.get(&(start + len)) {
            self.remove(start + len, following);
            len += following;
        }
        if let Some((&previous, &previous_len)) = self.len_by_start.range(..start).next_back()
            && previous + previous_len == start
        {
            self.remove(previous, previous_len);
            start = previous;
            len += previous_len;
        }
        self.insert(start, len);
    }

    fn insert(&mut self, start: usize, len: usize) {
        self.len_by_start.insert(start, len);
        self.by_len.insert((len, start));
    }

    fn remove(&mut self, start: usize, len: usize) {
        self.len_by_start.remove(&start);
        self.by_len.remove(&(len, start));
    }
}

#[cfg(test)]
mod tests {
    use super::FreeList;

    #[test]
    fn freed_runs_are_reused_and_merged() {
        let mut list = FreeList::new(100);
        assert_eq!([10, 20, 30].map(|len| list.allocate(len)), [Some(0), Some(10), Some(30)]);
        assert_eq!(list.allocate(41), None);
        list.release(0, 10);
        assert_eq!(list.allocate(10), Some(0));
        list.release(0, 10);
        list.release(30, 30);
        list.release(10, 20);
        assert_eq!(list.allocate(100), Some(0));
    }
}
