//! Closures: a record and a scope.

use std::mem::offset_of;

use carnot_bytecode::FunctionKind;

use crate::object::object_type;
use crate::*;

#[repr(C)]
pub struct Closure {
    base: ObjectBase,
    record: Field<Gc<Record>>,
    /// A [`Scope`], or `undefined`.
    pub scope: Field<Value>,
}

object_type!(Closure, Kind::Closure);

/// A closure with a `prototype` property: a constructor or a generator function.
#[repr(C)]
pub struct Constructor {
    closure: Closure,
    /// `None` until something looks at it.
    pub prototype: Field<Option<Value>>,
    /// The first shape of the objects that `new` makes with this as the new target, once there has been one.
    pub instance_shape: Field<Option<Gc<Shape>>>,
}

// SAFETY: closures with this detail byte are allocated with this layout.
unsafe impl CellType for Constructor {
    #[inline(always)]
    fn matches(cell: Gc<AnyCell>) -> bool {
        cell.kind() == Kind::Closure && cell.header().detail.get() == Closure::HAS_PROTOTYPE
    }
}

// SAFETY: it starts with a closure, which starts with an object's base.
unsafe impl ObjectLayout for Constructor {}

impl Closure {
    pub const RECORD_OFFSET: usize = offset_of!(Closure, record);
    /// The header's detail byte for a [`Constructor`].
    pub const HAS_PROTOTYPE: u8 = 1;

    /// The flags and the detail byte of a closure of this kind.
    #[inline(always)]
    pub fn header_bytes(kind: FunctionKind) -> (u8, u8) {
        match kind {
            FunctionKind::Normal | FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor => {
                (ObjectBase::CONSTRUCTOR, Self::HAS_PROTOTYPE)
            }
            FunctionKind::Generator | FunctionKind::AsyncGenerator => (0, Self::HAS_PROTOTYPE),
            _ => (0, 0),
        }
    }

    #[inline]
    pub fn new(vm: &mut Vm, record: Gc<Record>, scope: Value) -> Gc<Closure> {
        let shape = record.closure_shape.get().expect("a closure's record has a shape");
        let (flags, detail) = Self::header_bytes(record.info().kind);
        let fields = Closure { base: ObjectBase::new(shape), record: Field::new(record), scope: Field::new(scope) };
        let closure =
            vm.allocate_with_tail(fields, usize::from(detail) * (size_of::<Constructor>() - size_of::<Closure>()));
        closure.set_flag(flags);
        closure.header().detail.set(detail);
        match record.only_closure.get() {
            Some(Value::TRUE) => {}
            None => record.only_closure.set(vm, Some(closure.into())),
            Some(_) => {
                record.only_closure.set(vm, Some(Value::TRUE));
                vm.notify_watchers(record);
            }
        }
        closure
    }

    #[inline(always)]
    pub fn record(&self) -> Gc<Record> {
        self.record.get()
    }
}

impl Gc<Closure> {
    /// What `toString` gives, unless the function is self-hosted.
    pub fn source_text(self, vm: &mut Vm) -> Option<JsString> {
        let record = Some(self.record()).filter(|record| !record.unit().is_builtin())?;
        let (info, mut text) = (record.info(), StringBuilder::new());
        text.push_wtf8(&info.source.text[info.span.start as usize..info.span.end as usize]);
        Some(vm.string_from(text.units()))
    }
}

impl Gc<Constructor> {
    #[inline]
    pub fn prototype_property(self, vm: &mut Vm) -> Value {
        self.prototype.get().unwrap_or_else(|| self.create_prototype(vm))
    }

    #[cold]
    fn create_prototype(self, vm: &mut Vm) -> Value {
        let record = self.closure.record();
        let parent = match record.info().kind {
            FunctionKind::Generator => Intrinsic::GeneratorPrototype,
            FunctionKind::AsyncGenerator => Intrinsic::AsyncGeneratorPrototype,
            _ => Intrinsic::ObjectPrototype,
        };
        let parent = vm.in_realm(record.realm.get(), |vm| vm.intrinsic(parent));
        self.attach_prototype(vm, Some(parent)).into()
    }

    /// Makes the prototype object, which is watched from the start since it is about to be one.
    pub(crate) fn attach_prototype(self, vm: &mut Vm, parent: Option<Object>) -> Object {
        let shape = vm.root_shape(parent, Layout::plain(0));
        let prototype = vm.new_object_with_shape(shape);
        prototype.watch(vm);
        if self.object().is_constructor() {
            prototype.add_named(vm, vm.key(Name::Constructor), Property::new(self, Attributes::HIDDEN));
        }
        self.set_prototype(vm, prototype.into());
        prototype
    }

    pub(crate) fn set_prototype(self, vm: &mut Vm, value: Value) {
        if self.prototype.get() != Some(value) {
            self.prototype.set(vm, Some(value));
            self.instance_shape.take();
            vm.notify_watchers(self);
        }
    }
}

impl Vm {
    /// The `this` of a base constructor: <https://tc39.es/ecma262/#sec-ordinarycreatefromconstructor>
    #[inline]
    pub fn create_this(&mut self, new_target: Object) -> JsResult<Object> {
        let known = new_target.downcast::<Constructor>().and_then(|constructor| constructor.instance_shape.get());
        let shape = known.map_or_else(|| self.find_instance_shape(new_target), Ok)?;
        shape.count_construction();
        Ok(self.new_object_with_shape(shape))
    }

    #[cold]
    fn find_instance_shape(&mut self, new_target: Object) -> JsResult<Gc<Shape>> {
        let prototype = new_target.prototype_for_instance(self, Intrinsic::ObjectPrototype)?;
        let shape = self.root_shape(
            Some(prototype),
            Layout { mode: Mode::Constructed, ..Layout::plain(Layout::GENEROUS_CAPACITY) },
        );
        new_target
            .downcast::<Constructor>()
            .into_iter()
            .for_each(|constructor| constructor.instance_shape.set(self, Some(shape)));
        Ok(shape)
    }
}
