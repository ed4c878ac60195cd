//! The JavaScript objects of the things that Wasm can hand out at any time. The store frees none, so neither does this.

use std::collections::HashMap;

use crate::limits;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Address {
    Function(usize),
    JavaScriptTag,
    /// Listed once it has an instance, so that its code stays counted against the memory limit.
    Module(usize),
}

pub(crate) type Registry = HashMap<Address, RootId>;

impl Bridge<'_> {
    /// The object at this address, which `create` makes the first time.
    pub fn object_at(
        &mut self,
        address: Address,
        create: impl FnOnce(&mut Self) -> JsResult<Value>,
    ) -> JsResult<Value> {
        if let Some(&root) = self.state().registry.get(&address) {
            return Ok(self.vm().root(root));
        }
        self.charge(limits::BYTES_PER_OBJECT)?;
        let object = create(self)?;
        let root = self.vm().add_root(object);
        self.state().registry.insert(address, root);
        Ok(object)
    }
}
