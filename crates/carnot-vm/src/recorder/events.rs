//! Noting what makes code slow, as it happens.

use std::ops::ControlFlow;
use std::time::Duration;

use carnot_bytecode::Instruction;

use super::{Event, Incident, Log, Site, is_hidden};
use crate::cache::{keyed, seen};
use crate::*;

/// Past this many, the objects that were made slow are forgotten.
const MOST_CULPRITS: usize = 1 << 20;

/// A shorter array is more likely a record than a list of numbers.
const SHORTEST_LIST: usize = 16;

impl Log {
    /// Gives the index of the event.
    fn add(&mut self, time: Duration, site: Site, incident: Incident) -> usize {
        use Incident::{Compiled, Deoptimized, Invalidated, ShapesMet};
        let mut index = self.events.len();
        if !matches!(incident, Compiled(_) | Deoptimized { .. } | Invalidated { .. } | ShapesMet { .. }) {
            index = *self.repeated.entry((site, std::mem::discriminant(&incident))).or_insert(index);
        }
        match self.events.get_mut(index) {
            Some(event) => event.count += 1,
            None => self.events.push(Event { time, site, incident, count: 1 }),
        }
        index
    }
}

/// Looks at the feedback of a function that is being sampled, less and less often.
pub(super) fn note_mixed_operands(log: &mut Log, frame: StackFrame, now: Duration) {
    use Instruction as I;
    let sampled = log.site(frame.record, frame.offset);
    let visits = log.visits.entry(sampled).and_modify(|visits| *visits += 1).or_insert(1);
    let Some(feedback) = frame.record.feedback.get().filter(|_| visits.is_power_of_two()) else { return };
    for (offset, instruction) in feedback.code().instructions.iter() {
        let (site, foreign) = match *instruction {
            I::Add { site, .. } | I::AddInt { site, .. } => (site, seen::CONSTANT),
            I::Subtract { site, .. }
            | I::SubtractInt { site, .. }
            | I::Multiply { site, .. }
            | I::MultiplyInt { site, .. }
            | I::Divide { site, .. }
            | I::Remainder { site, .. } => (site, seen::CONSTANT | seen::STRING | seen::OBJECT),
            _ => continue,
        };
        // SAFETY: the site comes from this function's bytecode.
        let flags = unsafe { feedback.flags(site) }.get();
        // An addition that has met a string is a concatenation.
        if flags & foreign != 0 && flags & seen::STRING & !foreign == 0 {
            log.add(now, Site { offset, ..sampled }, Incident::MixedOperands(flags));
        }
    }
}

impl Vm {
    /// The instruction of the user's that is running.
    pub(super) fn running_site(&self, log: &mut Log) -> Option<Site> {
        let mut site = None;
        self.walk_stack(|frame| {
            site = (!is_hidden(&frame)).then(|| log.site(frame.record, frame.offset));
            if site.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        site
    }

    /// Records an incident at an instruction of a function.
    pub fn record_at(&self, record: Gc<Record>, offset: u32, incident: Incident) {
        if let Some(recorder) = self.recorder() {
            let log = &mut recorder.state().log;
            let site = log.site(record, offset);
            log.add(recorder.start.elapsed(), site, incident);
        }
    }

    /// Records an incident at the instruction that is running, and that it has made an object slow.
    #[cold]
    pub(crate) fn record_here(&self, incident: Incident, victim: Option<Object>) {
        let Some(recorder) = self.recorder() else { return };
        let state = &mut *recorder.state();
        let Some(site) = self.running_site(&mut state.log) else { return };
        let event = state.log.add(recorder.start.elapsed(), site, incident);
        if state.culprits.len() >= MOST_CULPRITS {
            state.culprits.clear();
        }
        state.culprits.extend(victim.map(|victim| (victim.address(), event)));
    }

    pub(super) fn culprit_of(&self, value: Value) -> Option<usize> {
        self.recorder()?.state().culprits.get(&value.as_object()?.address()).copied()
    }

    /// `owner` is the function whose code is left.
    pub fn record_deoptimization(&self, owner: Gc<Record>, record: Gc<Record>, offset: u32, operands: Vec<String>) {
        let owner = self.recorder().map(|recorder| recorder.state().log.site(owner, 0).function);
        owner.into_iter().for_each(|owner| {
            self.record_at(record, offset, Incident::Deoptimized { owner, operands: operands.clone() })
        });
    }

    pub fn record_invalidation(&self, record: Gc<Record>) {
        let by = self.recorder().and_then(|recorder| self.running_site(&mut recorder.state().log));
        self.record_at(record, 0, Incident::Invalidated { by });
    }

    pub(crate) fn record_first_run(&self, record: Gc<Record>, was_compiled: bool) {
        if let Some(recorder) =
            self.recorder().filter(|_| !record.unit().is_builtin() && !record.info().source.is_internal)
        {
            recorder.state().log.count_functions(record.info(), was_compiled);
        }
    }

    /// Takes an access by index that gave a site these new bits of feedback.
    #[cold]
    pub(crate) fn record_element_access(&mut self, base: Value, index: u32, bits: u32, is_store: bool) {
        let Some(array) = base.downcast::<Array>() else { return };
        let culprit = self.culprit_of(base);
        if bits & keyed::OTHER != 0 && array.object().has_flag(ObjectBase::SPARSE) {
            self.record_here(Incident::SparseAccess { culprit }, None);
        } else if bits & keyed::MISSING != 0 && !is_store && (index as usize) < array.len() {
            self.record_here(Incident::HoleRead { culprit }, None);
        }
    }

    /// Takes the first element of an array that is no number.
    #[cold]
    pub(crate) fn record_generic_element(&mut self, array: Gc<Array>, value: Value) {
        if self.recorder().is_some() && array.len() >= SHORTEST_LIST && !array.is(Array::HOLEY) {
            let value = self.describe_briefly(value);
            self.record_here(Incident::MadeGeneric { value }, None);
        }
    }

    pub(crate) fn describe_key(&mut self, key: PropertyKey) -> String {
        let value = key.to_value(self);
        self.describe_plainly(value)
    }

    fn describe_plainly(&mut self, detail: impl Detail) -> String {
        let mut text = StringBuilder::default();
        detail.describe(self, &mut text);
        text.units().to_string().chars().take(40).collect()
    }

    /// A value in a few words.
    pub fn describe_briefly(&mut self, value: Value) -> String {
        match value.as_object() {
            Some(function) if function.is_callable() => {
                let name = function.data_property(self, self.key(Name::Name)).filter(|name| name.is_string());
                format!("function {}", name.map_or(String::new(), |name| self.describe_plainly(name)))
                    .trim_end()
                    .to_owned()
            }
            Some(object) => {
                let (shape, class) = (object.shape(self), object.constructor_name(self));
                let keys: Vec<_> =
                    shape.properties().take(8).map(|property| self.describe_key(property.key())).collect();
                let class = class.map_or("Object".to_owned(), |class| self.describe_plainly(class));
                if keys.is_empty() { class } else { format!("{class} {{ {} }}", keys.join(", ")) }
            }
            None => self.describe_plainly(Quoted(value)),
        }
    }
}
