//! The actual arguments of a function that uses `arguments` or a rest parameter.

use carnot_asm::Condition;
use carnot_bytecode::{CallSite, FlagSite};
use carnot_ir::{Alias, Format, NodeId, Place, Type};
use carnot_vm::cache::seen;
use carnot_vm::{Intrinsic, Leaf};

use super::{Actual, Build, Builder};
use crate::operations::Operation;

impl Builder<'_> {
    /// The address of the first and their number.
    fn arguments_in_memory(&mut self) -> [NodeId; 2] {
        match self.frame().actual.clone() {
            Actual::OnStack { first, count } => [first, count],
            Actual::Nodes(values) => self.spill_list(&values),
            Actual::Dropped => unreachable!("the function keeps its arguments"),
        }
    }

    pub(super) fn create_arguments(&mut self, restricted: bool) -> NodeId {
        let ([first, count], callee) =
            (self.arguments_in_memory(), if restricted { self.undefined() } else { self.frame().callee });
        self.simple_operation(Operation::NewArguments, &[first, count, callee], Type::PLAIN_OBJECT)
    }

    pub(super) fn create_rest(&mut self, skip: usize) -> NodeId {
        if let Actual::Nodes(values) = self.frame().actual.clone() {
            return self.new_array(values.get(skip..).unwrap_or_default());
        }
        let ([first, count], skip) = (self.arguments_in_memory(), self.word(skip));
        self.simple_operation(Operation::NewArrayOf, &[first, count, skip], Type::PLAIN_OBJECT)
    }

    fn count(&mut self) -> NodeId {
        match &self.frame().actual {
            Actual::Nodes(values) => self.graph.int32(values.len() as i32),
            _ => self.arguments_in_memory()[1],
        }
    }

    /// `object` holds the arguments object once something has forced it, and then this code is left.
    pub(super) fn argument_count(&mut self, object: NodeId) -> Build {
        self.guard_type(object, Type::EMPTY)?;
        let count = self.count();
        Ok(self.boxed(count))
    }

    pub(super) fn argument(&mut self, object: NodeId, key: NodeId, site: FlagSite) -> Build {
        self.guard_type(object, Type::EMPTY)?;
        let (index, count) = (self.index(key, !self.may_guess()), self.count());
        let known = self.graph.as_integer(index).and_then(|index| usize::try_from(index).ok());
        if let (Actual::Nodes(values), Some(index)) = (&self.frame().actual, known)
            && let Some(&value) = values.get(index)
        {
            return Ok(value);
        }
        let is_inside = self.compare(Condition::Below, index, count);
        let inside = |this: &mut Self| {
            let first = this.arguments_in_memory()[0];
            Ok(this.load_value(Place::element(Format::Word, Alias::ENGINE), &[first, index], Type::VALUE))
        };
        if self.flags(site) != seen::UNUSUAL_ARGUMENT || !self.relies_on_holes() {
            return self.guard(is_inside).and_then(|()| inside(self));
        }
        self.cases(|this, join| {
            this.when(is_inside, join, inside)?;
            this.guard_compare(Condition::GreaterOrEqual, index, 0).map(|()| this.undefined())
        })
    }

    pub(super) fn apply_arguments(&mut self, [apply, callee, this, object]: [NodeId; 4], site: CallSite) -> Build {
        self.guard_type(object, Type::EMPTY)?;
        let prototype = self.vm.intrinsic(Intrinsic::FunctionPrototype);
        let key = carnot_vm::IntoKey::into_key("apply", self.vm);
        let original = prototype
            .data_property(self.vm, key)
            .filter(|value| matches!(value.as_native().and_then(|native| native.leaf), Some(Leaf::FunctionApply)));
        let Some(original) = original else { return Err(self.deoptimize()) };
        self.guard_equals(apply, original)?;
        if let Actual::Nodes(values) = self.frame().actual.clone() {
            return self.call(callee, this, &values, Some(site));
        }
        self.guard_type(callee, Type::CALLABLE)?;
        let [first, count] = self.arguments_in_memory();
        Ok(self.operation(Operation::CallWithList, &[first, count, callee, this]))
    }
}
