//! Calls with spread arguments. An array whose length the graph knows, as that of an inlined function's rest
//! parameter, becomes a plain list of arguments.

use carnot_asm::Condition;
use carnot_bytecode::{CallSite, Write};
use carnot_ir::{NodeId, Type};
use carnot_vm::{Array, RealmShape, Watchpoint};

use super::{Build, Builder};
use crate::operations::Operation;

impl Builder<'_> {
    /// An array without holes that iterates as usual serves as it is.
    pub(super) fn spread_for_call(&mut self, dst: Write, iterable: NodeId) -> Build<()> {
        if !self.may_guess() || !self.relies_on(Watchpoint::ArrayIteration) {
            return self.execute();
        }
        let shape = self.vm.realm_shape(RealmShape::Array).id();
        self.guard_shape(iterable, shape)?;
        self.guard_unrestricted(iterable, Array::HOLEY)?;
        self.set(dst, iterable);
        Ok(())
    }

    /// `this` is the new target if the call `constructs`.
    pub(super) fn call_spread(
        &mut self,
        dst: Write,
        [callee, this, array]: [NodeId; 3],
        site: CallSite,
        constructs: bool,
    ) -> Build<()> {
        let result = match self.known_elements(array)? {
            Some(arguments) if constructs => self.construct(callee, this, &arguments, site)?,
            Some(arguments) => return self.call_instruction(dst, callee, this, &arguments, site),
            None => {
                self.require_callee(callee, constructs)?;
                let inputs = [callee, this, array, self.word(constructs.into())];
                let result = self.operation(Operation::CallSpread, &inputs);
                self.typed(result, if constructs { Type::OBJECT } else { Type::VALUE })
            }
        };
        self.set(dst, result);
        Ok(())
    }

    /// Guesses that an array still has the length that it was made with. If nothing has touched it, the passes
    /// remove the guess, the loads and the array.
    fn known_elements(&mut self, array: NodeId) -> Build<Option<Vec<NodeId>>> {
        let sizes = self.initial_word(array, Array::LENGTH_OFFSET).filter(|_| self.may_guess());
        let Some(count) = sizes.and_then(|word| self.graph.as_integer(word)).map(|sizes| sizes as i32) else {
            return Ok(None);
        };
        let length = self.array_length(array);
        self.guard_compare(Condition::Equal, length, count.into())?;
        let element = |index| {
            let index = self.graph.int32(index);
            self.load_dense(array, index, false)
        };
        (0..count).map(element).collect::<Build<_>>().map(Some)
    }
}
