//! The queue of promise jobs.

use std::collections::VecDeque;

use crate::{Gc, JsResult, Realm, Value, Vm};

pub type JobFn = fn(&mut Vm, [Value; 3]) -> JsResult<()>;

struct Job {
    run: JobFn,
    values: [Value; 3],
    realm: Gc<Realm>,
}

#[derive(Default)]
pub(crate) struct Jobs {
    queue: VecDeque<Job>,
    /// This many at the back were added since the last collection.
    young: usize,
}

impl Jobs {
    pub fn list_roots(&mut self, roots: &mut Vec<Value>, all: bool) {
        let young = std::mem::take(&mut self.young);
        for job in self.queue.iter().rev().take(if all { usize::MAX } else { young }) {
            roots.extend(job.values);
            roots.push(job.realm.into());
        }
    }
}

impl Vm {
    /// The job runs in the current realm.
    #[inline]
    pub fn enqueue_job(&mut self, run: JobFn, values: [Value; 3]) {
        self.jobs.queue.push_back(Job { run, values, realm: self.realm() });
        self.jobs.young += 1;
    }

    pub fn discard_jobs(&mut self) {
        self.jobs = Jobs::default();
    }

    pub fn has_jobs(&self) -> bool {
        !self.jobs.queue.is_empty()
    }

    /// Runs jobs until none is left, or one throws.
    pub fn run_jobs(&mut self) -> JsResult<()> {
        self.kept_objects = None;
        while let Some(Job { run, values, realm }) = self.jobs.queue.pop_front() {
            self.poll_interrupt()?;
            self.in_realm(realm, |vm| run(vm, values))?;
        }
        self.kept_objects = None;
        Ok(())
    }
}
