//! The shapes that each realm keeps at hand.

use carnot_bytecode::FunctionKind;

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealmShape {
    Object,
    Array,
    /// `{ value, done }`
    IteratorResult,
    Arguments,
    RestrictedArguments,
    MappedArguments,
    NativeFunction,
    BoundFunction,
    Method,
    Function,
    Class,
    AsyncFunction,
    GeneratorFunction,
    AsyncGeneratorFunction,
}

impl RealmShape {
    pub(super) const COUNT: usize = RealmShape::AsyncGeneratorFunction as usize + 1;

    pub(crate) fn for_closure(kind: FunctionKind) -> Self {
        match kind {
            FunctionKind::Script
            | FunctionKind::Eval
            | FunctionKind::Module
            | FunctionKind::Arrow
            | FunctionKind::Method => Self::Method,
            FunctionKind::Normal => Self::Function,
            FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor => Self::Class,
            FunctionKind::Async => Self::AsyncFunction,
            FunctionKind::Generator => Self::GeneratorFunction,
            FunctionKind::AsyncGenerator => Self::AsyncGeneratorFunction,
        }
    }
}

impl Realm {
    #[inline(always)]
    pub fn known_shape(&self, which: RealmShape) -> Option<Gc<Shape>> {
        self.shapes[which as usize].get()
    }
}

impl Vm {
    #[inline(always)]
    pub fn realm_shape(&mut self, which: RealmShape) -> Gc<Shape> {
        self.realm().known_shape(which).unwrap_or_else(|| self.create_realm_shape(which))
    }

    #[cold]
    fn create_realm_shape(&mut self, which: RealmShape) -> Gc<Shape> {
        let prototype = Some(self.intrinsic(match which {
            RealmShape::Array => Intrinsic::ArrayPrototype,
            RealmShape::AsyncFunction => Intrinsic::AsyncFunctionPrototype,
            RealmShape::GeneratorFunction => Intrinsic::GeneratorFunctionPrototype,
            RealmShape::AsyncGeneratorFunction => Intrinsic::AsyncGeneratorFunctionPrototype,
            _ => Intrinsic::FunctionPrototype,
        }));
        let shape = match which {
            RealmShape::Object => self.literal_shape([].into_iter()),
            RealmShape::IteratorResult => self.literal_shape([self.key(Name::Value), self.key(Name::Done)].into_iter()),
            RealmShape::Array => self.root_shape(prototype, Array::LAYOUT),
            RealmShape::Arguments => self.arguments_shape(Kind::Arguments, false),
            RealmShape::RestrictedArguments => self.arguments_shape(Kind::Arguments, true),
            RealmShape::MappedArguments => self.arguments_shape(Kind::MappedArguments, false),
            RealmShape::NativeFunction => self.function_shape::<NativeFunction>(Kind::NativeFunction, prototype),
            RealmShape::BoundFunction => self.function_shape::<BoundFunction>(Kind::BoundFunction, prototype),
            RealmShape::Method | RealmShape::AsyncFunction => self.function_shape::<Closure>(Kind::Closure, prototype),
            RealmShape::Function
            | RealmShape::Class
            | RealmShape::GeneratorFunction
            | RealmShape::AsyncGeneratorFunction => {
                let attributes = Attributes::COMPUTED.with(Attributes::WRITABLE, which != RealmShape::Class);
                self.function_shape::<Constructor>(Kind::Closure, prototype).with_property(
                    self,
                    self.key(Name::Prototype),
                    attributes,
                )
            }
        };
        let realm = self.realm();
        realm.shapes[which as usize].set(self, Some(shape));
        shape
    }

    /// Has `length` and `name`, which take no slots.
    pub(crate) fn function_shape<T>(&mut self, kind: Kind, prototype: Option<Object>) -> Gc<Shape> {
        let attributes = Attributes::COMPUTED | Attributes::CONFIGURABLE;
        let root = self.root_shape(prototype, Layout { capacity: 0, ..Layout::of::<T>(kind, 0) });
        root.with_property(self, self.key(Name::Length), attributes).with_property(
            self,
            self.key(Name::Name),
            attributes,
        )
    }
}
