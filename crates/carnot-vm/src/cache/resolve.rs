//! Turning a lookup into a handler, for every tier. Runs no script.

use super::{Access, Handler, HandlerKind};
use crate::*;

impl Vm {
    /// The key must be no array index. A store may turn the object into a dictionary if the key is `computed`,
    /// and the handler is then for its new shape.
    pub(super) fn resolve(&mut self, value: Value, key: PropertyKey, access: Access, computed: bool) -> Handler {
        let handler = match (value.as_object(), access) {
            (None, Access::Load) => self.resolve_on_primitive(value, key),
            (None, _) => None,
            (Some(object), _) if object.intercepts(self, key) && !key.is_private() => (object.kind() == Kind::Array
                && access != Access::Define)
                .then_some(Handler::new(ShapeId::NONE, HandlerKind::ArrayLength)),
            (Some(object), _) if object.is_dictionary() => self.resolve_in_dictionary(object, key, access),
            (Some(object), _) => match object.shape(self).find(self, key) {
                Some(property) => self.resolve_own(property, key, access),
                None if access == Access::Load => self.resolve_inherited(object, key),
                None => self.resolve_addition(object, key, access, computed),
            },
        };
        Handler { shape: ShapeId::of(value), ..handler.unwrap_or(Handler::new(ShapeId::NONE, HandlerKind::Generic)) }
    }

    fn resolve_on_primitive(&mut self, value: Value, key: PropertyKey) -> Option<Handler> {
        if value.is_string() && key == self.key(Name::Length) {
            return Some(Handler::new(ShapeId::NONE, HandlerKind::StringLength));
        }
        let prototype = self.primitive_prototype(value).filter(|_| !key.is_private())?;
        // A string has its own length, so `String.prototype` hides nothing else from it.
        prototype.property_cell(self, key).map(through_cell)
    }

    fn resolve_in_dictionary(&mut self, object: Object, key: PropertyKey, access: Access) -> Option<Handler> {
        if access == Access::Define || key.is_private() {
            return None;
        }
        if !object.is_watched() {
            return Some(Handler::new(ShapeId::NONE, HandlerKind::Dictionary));
        }
        match (object.named_attributes(self, key), access) {
            (Some(attributes), _) if attributes.has(Attributes::COMPUTED) => None,
            (_, Access::Load) => object.property_cell(self, key).map(through_cell),
            (Some(attributes), _) if attributes.is_writable() || attributes.is_accessor() => {
                object.property_cell(self, key).map(through_cell)
            }
            _ => None,
        }
    }

    fn resolve_own(&mut self, property: Gc<Shape>, key: PropertyKey, access: Access) -> Option<Handler> {
        let attributes = property.attributes;
        if attributes.has(Attributes::COMPUTED) {
            let is_prototype = access == Access::Load && key == self.key(Name::Prototype);
            return is_prototype.then_some(Handler::new(ShapeId::NONE, HandlerKind::FunctionPrototype));
        }
        let is_allowed = match access {
            Access::Load => true,
            Access::Store => attributes.is_writable() || attributes.is_accessor(),
            Access::Define => attributes == Attributes::DEFAULT && !key.is_private(),
        };
        let kinds = match attributes.is_accessor() {
            true => [HandlerKind::InlineAccessor, HandlerKind::OverflowAccessor],
            false => [HandlerKind::Inline, HandlerKind::Overflow],
        };
        if is_allowed && access != Access::Load {
            property.note_overwrite(self);
        }
        is_allowed.then(|| at_location(property.location, kinds))
    }

    /// The cell for a key that the object lacks.
    fn inherited_cell(&mut self, object: Object, key: PropertyKey) -> Option<Gc<PropertyCell>> {
        match object.prototype(self) {
            _ if key.is_private() => None,
            Some(prototype) => prototype.property_cell(self, key),
            None => {
                let cell = PropertyCell::absent(self);
                // Nothing else keeps this one alive for the megamorphic tables.
                self.promoted.push(cell.erase());
                Some(cell)
            }
        }
    }

    fn resolve_inherited(&mut self, object: Object, key: PropertyKey) -> Option<Handler> {
        let cell = self.inherited_cell(object, key)?;
        let getter = cell.value.get().downcast::<Accessor>().and_then(|accessor| accessor.getter.get().as_native());
        let is_length = object.kind().is_typed_array()
            && getter.is_some_and(|native| matches!(native.leaf, Some(Leaf::TypedArrayLength)));
        Some(if is_length {
            Handler::new(ShapeId::NONE, HandlerKind::TypedArrayLength).with_data(cell)
        } else {
            through_cell(cell)
        })
    }

    fn resolve_addition(
        &mut self,
        object: Object,
        key: PropertyKey,
        access: Access,
        computed: bool,
    ) -> Option<Handler> {
        let shape = object.shape(self);
        if computed
            && object.kind() == Kind::Object
            && key.as_symbol().is_none()
            && shape.looks_like_map()
            && shape.existing_transition(self, key, Attributes::DEFAULT).is_none()
        {
            object.make_dictionary(self, 1);
            return self.resolve_in_dictionary(object, key, access);
        }
        let guard = if access == Access::Store { Some(self.inherited_cell(object, key)?) } else { None };
        if let Some(cell) = guard.filter(|cell| !cell.attributes().is_writable()) {
            return cell.attributes().is_accessor().then(|| through_cell(cell));
        }
        if (object.has_flag(ObjectBase::NOT_EXTENSIBLE) && !key.is_private()) || shape.len() >= Shape::MOST_PROPERTIES {
            return None;
        }
        let child = shape.with_property(self, key, Attributes::DEFAULT);
        guard.into_iter().for_each(|guard| child.guard.set(self, Some(guard)));
        Some(at_location(child.location, [HandlerKind::AddInline, HandlerKind::AddOverflow]).with_data(child))
    }
}

fn through_cell(cell: Gc<PropertyCell>) -> Handler {
    Handler::new(
        ShapeId::NONE,
        if cell.attributes().is_accessor() { HandlerKind::CellAccessor } else { HandlerKind::Cell },
    )
    .with_data(cell)
}

fn at_location(location: Location, [inline, overflow]: [HandlerKind; 2]) -> Handler {
    match location {
        Location::Inline(offset) => Handler { offset, ..Handler::new(ShapeId::NONE, inline) },
        Location::Overflow(offset) => Handler { offset, ..Handler::new(ShapeId::NONE, overflow) },
    }
}
