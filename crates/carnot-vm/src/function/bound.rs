//! Bound functions.

use crate::object::object_type;
use crate::*;

#[repr(C)]
pub struct BoundFunction {
    base: ObjectBase,
    record: Field<Gc<Record>>,
    pub target: Field<Object>,
    pub this: Field<Value>,
    pub arguments: Field<Option<Gc<List>>>,
    pub(super) length: Field<Value>,
    target_name: Field<JsString>,
}

object_type!(BoundFunction, Kind::BoundFunction);

impl BoundFunction {
    /// <https://tc39.es/ecma262/#sec-function.prototype.bind>
    pub fn new(vm: &mut Vm, target: Object, this: Value, arguments: &[Value]) -> JsResult<Gc<BoundFunction>> {
        let prototype = target.get_prototype_of(vm)?;
        let length =
            if target.has_own_property(vm, Name::Length)? { target.get(vm, Name::Length)?.as_number() } else { None };
        let length = (length.unwrap_or(0.0).trunc() - arguments.len() as f64).max(0.0) + 0.0;
        let target_name = target.get(vm, Name::Name)?.as_string().unwrap_or(vm.empty_string());

        let arguments = (!arguments.is_empty()).then(|| List::from_slice(vm, arguments));
        let mut shape = vm.realm_shape(RealmShape::BoundFunction);
        if shape.prototype.get() != prototype {
            shape = vm.function_shape::<BoundFunction>(Kind::BoundFunction, prototype);
        }
        let bound = vm.allocate(BoundFunction {
            base: ObjectBase::new(shape),
            record: Field::new(vm.native_record()),
            target: Field::new(target),
            this: Field::new(this),
            arguments: Field::new(arguments),
            length: Field::new(length.into()),
            target_name: Field::new(target_name),
        });
        bound.set_flag(if target.is_constructor() { ObjectBase::CONSTRUCTOR } else { 0 });
        Ok(bound)
    }

    pub(super) fn name(&self, vm: &mut Vm) -> JsString {
        let (prefix, name) = (vm.string("bound "), self.target_name.get());
        if prefix.len() + name.len() > StringCell::MAX_LENGTH { name } else { prefix.concat(vm, name).unwrap_or(name) }
    }
}
