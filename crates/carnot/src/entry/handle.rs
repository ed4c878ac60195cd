//! What every public handle is: a root, its realm and its engine.

use std::fmt;
use std::sync::Arc;

use carnot_vm::RootId;

use super::{Context, Raw, Shared};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Handle(Arc<Roots>);

struct Roots {
    shared: Arc<Shared>,
    /// `None` if the value is `undefined`.
    value: Option<RootId>,
    /// `None` for the first realm.
    realm: Option<RootId>,
    /// Cells never move, so this tells them apart without the lock.
    identity: u64,
}

impl Roots {
    fn iter(&self) -> impl Iterator<Item = RootId> {
        self.value.into_iter().chain(self.realm)
    }
}

impl Drop for Roots {
    fn drop(&mut self) {
        if self.iter().next().is_some() {
            self.shared.release(self.iter());
        }
    }
}

impl Handle {
    pub fn new(context: &mut Context, value: Raw) -> Self {
        let (root, realm) = (value.defined().map(|value| context.vm().add_root(value)), context.root_realm());
        Handle(Arc::new(Roots { shared: context.shared.clone(), value: root, realm, identity: value.bits() }))
    }

    pub fn of_first_realm(shared: Arc<Shared>) -> Self {
        Handle(Arc::new(Roots { shared, value: None, realm: None, identity: Raw::UNDEFINED.bits() }))
    }

    pub fn shared(&self) -> &Arc<Shared> {
        &self.0.shared
    }

    #[inline]
    pub fn raw(&self, context: &mut Context) -> Result<Raw> {
        if !Arc::ptr_eq(&self.0.shared, context.shared) {
            return Err(Error::WrongEngine);
        }
        self.0.value.map_or(Raw::UNDEFINED, |root| context.vm().root(root)).present().ok_or(Error::Collected)
    }

    /// Runs `action` on the value, in the realm that the handle was made in.
    #[inline]
    pub fn enter<T>(&self, action: impl FnOnce(&mut Context, Raw) -> Result<T>) -> Result<T> {
        self.0.shared.enter(self.0.realm, |context| self.raw(context).and_then(|value| action(context, value)))
    }

    /// The roots, if they belong to this engine and no clone of the handle exists.
    pub fn sole_roots(&self, engine: &Arc<Shared>) -> impl Iterator<Item = RootId> {
        let is_sole = Arc::strong_count(&self.0) == 1 && Arc::ptr_eq(&self.0.shared, engine);
        self.0.iter().filter(move |_| is_sole)
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.0.identity == other.0.identity && Arc::ptr_eq(&self.0.shared, &other.0.shared)
    }
}

impl Eq for Handle {}

impl std::hash::Hash for Handle {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.identity.hash(state);
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:#x}", self.0.identity)
    }
}
