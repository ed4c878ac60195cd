//! The thread that finishes optimizations for all engines of the process. It starts on first need.

use std::sync::OnceLock;
use std::sync::mpsc::{self, SendError, Sender};

use carnot_asm::Assembler;

use crate::optimizer::Job;

/// Passes recurse through cells that are allocated inside each other.
const STACK_BYTES: usize = 16 << 20;

/// Gives the job back if there is no thread to run it.
pub fn submit(job: Box<Job>) -> Result<(), Box<Job>> {
    static QUEUE: OnceLock<Sender<Box<Job>>> = OnceLock::new();
    let queue = QUEUE.get_or_init(|| {
        let (sender, jobs) = mpsc::channel::<Box<Job>>();
        let work = move || {
            let mut assembler = Assembler::new();
            jobs.into_iter().for_each(|job| job.run(&mut assembler));
        };
        // If it cannot start, the receiver is dropped, and sending fails.
        let _ = std::thread::Builder::new().name("carnot-optimizer".into()).stack_size(STACK_BYTES).spawn(work);
        sender
    });
    queue.send(job).map_err(|SendError(job)| job)
}
