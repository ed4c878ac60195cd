//! Making shapes: the table of ids, and the edges of the transition trees. Both hold shapes weakly.

use std::cell::Cell;

use super::{Attributes, IntegrityLevel, Layout, Location, Mode, Object, Shape, ShapeId};
use crate::heap::{Field, Gc, Header, Kind};
use crate::{Intrinsic, PropertyKey, Vm};

/// How many objects a constructor makes with generous capacity.
const TRIAL_OBJECTS: u8 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Edge {
    Root(Option<Object>, Layout),
    Add(ShapeId, PropertyKey, Attributes),
    Restrict(ShapeId, IntegrityLevel),
}

#[repr(C)]
pub(crate) struct Shapes {
    /// The address of the first element of `by_id`, for compiled code.
    pub first: *const Option<Gc<Shape>>,
    by_id: Vec<Option<Gc<Shape>>>,
    free_ids: Vec<ShapeId>,
    edges: foldhash::HashMap<Edge, Gc<Shape>>,
}

impl Shapes {
    pub fn new() -> Self {
        let by_id = vec![None; ShapeId::FIRST_OBJECT.0 as usize];
        Shapes { first: by_id.as_ptr(), by_id, free_ids: Vec::new(), edges: Default::default() }
    }

    /// # Safety
    /// The id must be that of a live shape.
    #[inline(always)]
    pub unsafe fn get(&self, id: ShapeId) -> Gc<Shape> {
        // SAFETY: upheld by the caller.
        unsafe { self.by_id.get_unchecked(id.0 as usize).unwrap_unchecked() }
    }

    #[inline(always)]
    pub fn try_get(&self, id: ShapeId) -> Option<Gc<Shape>> {
        *self.by_id.get(id.0 as usize)?
    }
}

impl Shape {
    fn root(prototype: Option<Object>, layout: Layout) -> Self {
        Shape {
            header: Header::new(0, Kind::Shape as u8, 0, 0),
            last_transition: Cell::new(ShapeId::NONE),
            object_size: Cell::new(0),
            allocator: Cell::new(0),
            location: Location::Inline(0),
            count: 0,
            overflow_count: 0,
            layout,
            attributes: Attributes::NONE,
            inline_count: 0,
            transition_count: Cell::new(0),
            capacity: Cell::new(layout.capacity),
            most_used: Cell::new(0),
            trial_objects: Cell::new(if layout.mode == Mode::Constructed { TRIAL_OBJECTS } else { 0 }),
            prototype: Field::new(prototype),
            parent: Field::default(),
            root: Field::default(),
            key: Field::default(),
            index: Field::default(),
            guard: Field::default(),
            key_list: Field::default(),
        }
    }
}

impl Vm {
    /// The shape with this id, unless it is that of a primitive.
    pub fn shape_by_id(&self, id: ShapeId) -> Option<Gc<Shape>> {
        self.shapes.try_get(id)
    }

    fn register_shape(&mut self, shape: Shape) -> Gc<Shape> {
        let shape = self.allocate(shape);
        let shapes = &mut self.shapes;
        let id = shapes.free_ids.pop().unwrap_or_else(|| {
            shapes.by_id.push(None);
            shapes.first = shapes.by_id.as_ptr();
            ShapeId(shapes.by_id.len() as u32 - 1)
        });
        shapes.by_id[id.0 as usize] = Some(shape);
        shape.header.shape.set(id.0);
        self.promoted.push(shape.erase());
        if self.recorder().is_some() {
            self.record_shape(shape);
        }
        shape
    }

    #[inline]
    fn follow(&mut self, edge: Edge, create: impl FnOnce(&mut Vm) -> Gc<Shape>) -> Gc<Shape> {
        self.shapes.edges.get(&edge).copied().unwrap_or_else(|| {
            let shape = create(self);
            self.shapes.edges.insert(edge, shape);
            shape
        })
    }

    /// The shape without properties. That of a watched object is a new one each time.
    pub(crate) fn root_shape(&mut self, prototype: Option<Object>, layout: Layout) -> Gc<Shape> {
        let create = |vm: &mut Vm| {
            prototype.into_iter().for_each(|prototype| prototype.watch(vm));
            vm.register_shape(Shape::root(prototype, layout))
        };
        if layout.mode == Mode::Watched { create(self) } else { self.follow(Edge::Root(prototype, layout), create) }
    }

    /// The shape of an object literal with these keys, which must be distinct and no array indices.
    ///
    /// # Panics
    /// If there are more than 250.
    pub fn literal_shape(&mut self, keys: impl ExactSizeIterator<Item = PropertyKey>) -> Gc<Shape> {
        assert!(keys.len() <= 250);
        let capacity = if keys.len() == 0 { Layout::DEFAULT_CAPACITY } else { keys.len() as u8 };
        let prototype = self.intrinsic(Intrinsic::ObjectPrototype);
        let root = self.root_shape(Some(prototype), Layout::plain(capacity));
        keys.fold(root, |shape, key| shape.with_property(self, key, Attributes::DEFAULT))
    }

    pub(crate) fn forget_dead_shapes(&mut self) {
        let Vm { shapes: Shapes { by_id, free_ids, edges, .. }, heap, .. } = self;
        for (id, slot) in by_id.iter_mut().enumerate() {
            if slot.take_if(|shape| !heap.is_marked(shape.header().into())).is_some() {
                free_ids.push(ShapeId(id as u32));
            }
        }
        let is_live = |id: ShapeId| by_id[id.0 as usize].is_some();
        edges.retain(|edge, target| {
            is_live(target.id()) && !matches!(*edge, Edge::Restrict(source, _) if !is_live(source))
        });
    }
}

impl Gc<Shape> {
    /// The child for this property, if some object has had it.
    #[inline]
    pub(crate) fn existing_transition(self, vm: &Vm, key: PropertyKey, attributes: Attributes) -> Option<Gc<Shape>> {
        let last = vm.shapes.try_get(self.last_transition.get());
        last.filter(|child| {
            child.key.get() == Some(key) && child.attributes == attributes && child.parent.get() == Some(self)
        })
        .or_else(|| {
            let child = *vm.shapes.edges.get(&Edge::Add(self.id(), key, attributes))?;
            self.last_transition.set(child.id());
            Some(child)
        })
    }

    #[inline]
    pub(crate) fn with_property(self, vm: &mut Vm, key: PropertyKey, attributes: Attributes) -> Gc<Shape> {
        self.existing_transition(vm, key, attributes).unwrap_or_else(|| self.create_child(vm, key, attributes))
    }

    /// Whether objects of this shape look like maps, so that one more computed key should not make a shape.
    pub(crate) fn looks_like_map(self) -> bool {
        self.len() >= 24 || self.transition_count.get() == u8::MAX
    }

    #[cold]
    fn create_child(self, vm: &mut Vm, key: PropertyKey, attributes: Attributes) -> Gc<Shape> {
        let root = self.root();
        let mut child = Shape {
            count: self.count + 1,
            inline_count: self.inline_count,
            overflow_count: self.overflow_count,
            attributes,
            parent: Field::new(Some(self)),
            root: Field::new(Some(root)),
            key: Field::new(Some(key)),
            ..Shape::root(self.prototype.get(), self.layout)
        };
        if !attributes.has(Attributes::COMPUTED) {
            child.take_slot(root);
        }
        self.note_departure(vm);
        let child = vm.register_shape(child);
        vm.shapes.edges.insert(Edge::Add(self.id(), key, attributes), child);
        self.last_transition.set(child.id());
        self.transition_count.set(self.transition_count.get().saturating_add(1));
        child
    }

    /// A shape with the same locations under another prototype, with attributes changed by `change`.
    pub(super) fn rebuilt(
        self,
        vm: &mut Vm,
        prototype: Option<Object>,
        extensible: bool,
        change: impl Fn(PropertyKey, Attributes) -> Attributes,
    ) -> Gc<Shape> {
        let layout = Layout { mode: Mode::Shaped, capacity: self.inline_capacity() as u8, extensible, ..self.layout };
        let root = vm.root_shape(prototype, layout);
        self.properties().fold(root, |shape, property| {
            // The object may be written under the new shape, and then come back to this one.
            property.note_overwrite(vm);
            shape.with_property(vm, property.key(), change(property.key(), property.attributes))
        })
    }

    pub(super) fn restricted(self, vm: &mut Vm, level: IntegrityLevel) -> Gc<Shape> {
        let restrict =
            |key: PropertyKey, attributes| if key.is_private() { attributes } else { level.restrict(attributes) };
        vm.follow(Edge::Restrict(self.id(), level), |vm| self.rebuilt(vm, self.prototype.get(), false, restrict))
    }
}

impl Shape {
    fn take_slot(&mut self, root: Gc<Shape>) {
        if self.inline_count < root.capacity.get() {
            self.location = Location::Inline((u16::from(self.layout.fixed_words) + u16::from(self.inline_count)) * 8);
            self.inline_count += 1;
            root.most_used.set(root.most_used.get().max(self.inline_count));
        } else {
            // The header and the pointer to the elements come first.
            self.location = Location::Overflow((2 + self.overflow_count) * 8);
            self.overflow_count += 1;
        }
    }
}
