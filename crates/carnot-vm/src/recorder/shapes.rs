//! Where each shape was made, and which ones meet at a site.

use std::sync::Arc;

use super::{Incident, Recorder, ShapeOrigin};
use crate::cache::{Handler, HandlerKind};
use crate::*;

/// A program that makes more is told of the first ones only.
const MOST_SHAPES: usize = 500_000;

#[derive(Default)]
pub(super) struct Registry {
    /// An id that is used again is entered again.
    origins: foldhash::HashMap<ShapeId, usize>,
    /// Naming runs code of the object model, which cannot be done while a shape is being made.
    unnamed: Vec<ShapeId>,
}

impl Vm {
    #[cold]
    pub(crate) fn record_shape(&mut self, shape: Gc<Shape>) {
        let Some(recorder) = self.recorder().cloned() else { return };
        let key = shape.parent.get().and_then(|_| shape.key().raw().as_string());
        let label = key.map(|key| key.to_rust_string(self)).unwrap_or_default();
        let state = &mut *recorder.state();
        state.shapes.origins.remove(&shape.id());
        if state.log.shapes.len() < MOST_SHAPES {
            let parent = shape.parent.get().and_then(|parent| state.shapes.origins.get(&parent.id()).copied());
            let site = self.running_site(&mut state.log);
            state.shapes.origins.insert(shape.id(), state.log.shapes.len());
            state.shapes.unnamed.extend(key.is_none().then(|| shape.id()));
            state.log.shapes.push(ShapeOrigin { parent, label, site });
        }
    }

    pub(super) fn name_new_shapes(&mut self, recorder: &Arc<Recorder>) {
        let unnamed = std::mem::take(&mut recorder.state().shapes.unnamed);
        for id in unnamed {
            let Some(shape) = self.shape_by_id(id).filter(|shape| shape.layout.mode != Mode::Watched) else { continue };
            let label = match (shape.is_empty(), shape.prototype.get()) {
                (false, _) => self.describe_key(shape.key()),
                (true, None) => "(no prototype)".to_owned(),
                (true, Some(prototype)) => {
                    prototype.constructor_name(self).map_or("Object".into(), |name| name.to_rust_string(self))
                }
            };
            let state = &mut *recorder.state();
            state
                .shapes
                .origins
                .get(&id)
                .into_iter()
                .for_each(|&origin| state.log.shapes[origin].label.clone_from(&label));
        }
    }

    pub(crate) fn observes_caches(&self) -> bool {
        self.options.diagnostics.trace_ic || self.recorder().is_some()
    }

    /// Takes a site that had the handlers `known`, and has just met `value`, for which it needs `new`.
    #[cold]
    pub(crate) fn observe_cache(&mut self, key: PropertyKey, value: Value, known: &[Handler], new: Handler) {
        if known.iter().any(|handler| handler.shape == new.shape) {
            return;
        }
        let (property, is_megamorphic) = (self.describe_key(key), known.len() == cache::Handlers::COUNT);
        if let Some(frame) =
            self.current_frame().filter(|frame| self.options.diagnostics.trace_ic && !super::is_hidden(frame))
        {
            let state = ["monomorphic", "polymorphic", "megamorphic"]
                [usize::from(!known.is_empty()) + usize::from(is_megamorphic)];
            let (place, met) = (frame.record.info().source.locate(frame.position()), self.describe_briefly(value));
            self.options.diagnostics.write(format_args!("[.{property} at {place} is {state} after {met}]\n"));
        }
        let Some(recorder) = self.recorder().cloned() else { return };
        if new.kind == HandlerKind::Dictionary {
            self.record_here(
                Incident::DictionaryAccess { property: property.clone(), culprit: self.culprit_of(value) },
                None,
            );
        }
        if !known.is_empty() && self.current_frame().is_some_and(|frame| !super::is_hidden(&frame)) {
            self.name_new_shapes(&recorder);
            let origin = |handler: &Handler| recorder.state().shapes.origins.get(&handler.shape).copied();
            let shapes = known.iter().chain([&new]).filter_map(origin).collect();
            self.record_here(Incident::ShapesMet { property, shapes, is_megamorphic }, None);
        }
    }
}
