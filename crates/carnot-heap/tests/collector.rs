//! The collector on its own, with cells that the tests mark by hand.

use carnot_heap::{Age, CellPointer, Collection, Heap};

fn collect(heap: &mut Heap, collection: Collection, roots: &[CellPointer]) {
    heap.begin_collection(collection);
    // SAFETY: the tests pass live cells, and touch no others afterwards.
    unsafe {
        roots.iter().for_each(|&root| heap.mark(root.addr().get()));
        while heap.next_marked().is_some() {}
        heap.finish_collection(collection, 0);
    }
}

fn heap() -> Heap {
    Heap::new(64 << 20, false).unwrap()
}

#[test]
fn interior_pointers_find_live_cells_only() {
    let mut heap = heap();
    for size in [16, 48, 1000, 100_000] {
        let (kept, lost) = (heap.allocate(size).unwrap(), heap.allocate(size).unwrap());
        assert_eq!(heap.find_cell(lost.addr().get() + size - 1), Some(lost));
        assert_eq!(heap.find_cell(lost.addr().get() + Heap::rounded_size(size)), None);
        collect(&mut heap, Collection::Full, &[kept]);
        assert_eq!(heap.find_cell(kept.addr().get() + size - 1), Some(kept));
        assert_eq!(heap.find_cell(lost.addr().get()), None);
    }
}

#[test]
fn old_cells_outlive_minor_collections_but_not_full_ones() {
    let mut heap = heap();
    let cell = heap.allocate(32).unwrap();
    collect(&mut heap, Collection::Minor, &[cell]);
    collect(&mut heap, Collection::Minor, &[]);
    assert_eq!((heap.find_cell(cell.addr().get()), heap.retained()), (Some(cell), 32));
    collect(&mut heap, Collection::Full, &[]);
    assert_eq!((heap.find_cell(cell.addr().get()), heap.retained()), (None, 0));
}

#[test]
fn the_barrier_queues_an_old_cell_once() {
    let mut heap = heap();
    let cell = heap.allocate(32).unwrap();
    collect(&mut heap, Collection::Minor, &[cell]);
    // SAFETY: the cell was kept.
    let header = unsafe { cell.as_ref() };
    heap.remember(header);
    heap.remember(header);
    assert_eq!(heap.begin_collection(Collection::Minor).0, [cell]);
    assert_eq!(header.age(), Age::Old);
}

#[test]
fn reused_cells_are_zeroed_and_never_overlap_survivors() {
    let mut heap = heap();
    let mut kept = Vec::new();
    for round in 0..20_usize {
        for index in 0..2000 {
            let cell = heap.allocate(48).unwrap();
            // SAFETY: the cell has six words.
            let word = unsafe { &mut *cell.cast::<usize>().as_ptr().add(5) };
            assert_eq!(*word, 0);
            *word = cell.addr().get();
            if index % (round + 3) == 0 {
                kept.push(cell);
            }
        }
        collect(&mut heap, Collection::Minor, &kept);
    }
    // SAFETY: all these cells were kept.
    assert!(kept.iter().all(|cell| unsafe { *cell.cast::<usize>().as_ptr().add(5) } == cell.addr().get()));
    assert_eq!(heap.retained(), kept.len() * 48);
}
