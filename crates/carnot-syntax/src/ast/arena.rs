//! Storage for nodes: one vector per node type, so that dropping a function's tree is a few truncations.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use super::{
    Assignment, Case, Class, ClassElement, Declarator, Expression, ExpressionId, Function, ImportAttribute,
    ModuleRequest, Property, Specifier, Statement, StatementId, TemplatePart,
};
use crate::scope::{Scope, Variable};

/// The index of one node in its [`Ast`].
pub struct Id<T>(NonZeroU32, PhantomData<T>);

impl<T> Id<T> {
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{}", self.index())
    }
}

/// A run of nodes in an [`Ast`].
#[derive(Clone, Copy, Debug)]
pub struct List<T> {
    start: u32,
    len: u32,
    element: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: 0, len: 0, element: PhantomData };

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// The start of a list under construction.
#[derive(Clone, Copy)]
pub(crate) struct OpenList<T>(usize, PhantomData<T>);

#[derive(Debug)]
pub struct Pool<T> {
    nodes: Vec<T>,
    /// The elements of open lists. Lists nest, so they gather on this stack and move over when complete.
    pending: Vec<T>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), pending: Vec::new() }
    }
}

/// A type that an [`Ast`] stores.
pub trait Node: Copy {
    fn pool(ast: &Ast) -> &Pool<Self>;
    fn pool_mut(ast: &mut Ast) -> &mut Pool<Self>;
}

macro_rules! pools {
    ($($field:ident: $node:ty,)*) => {
        /// The nodes, scopes and variables of one parse.
        #[derive(Debug, Default)]
        pub struct Ast {
            $($field: Pool<$node>,)*
        }

        /// The size of an [`Ast`] at some moment.
        #[derive(Clone, Copy)]
        pub(crate) struct Mark {
            $($field: u32,)*
        }

        impl Ast {
            pub(crate) fn mark(&self) -> Mark {
                Mark { $($field: self.$field.nodes.len() as u32,)* }
            }

            /// Drops every node made since `mark`.
            pub(crate) fn rewind(&mut self, mark: &Mark) {
                $(self.$field.nodes.truncate(mark.$field as usize);)*
            }
        }

        $(impl Node for $node {
            #[inline(always)]
            fn pool(ast: &Ast) -> &Pool<Self> {
                &ast.$field
            }

            #[inline(always)]
            fn pool_mut(ast: &mut Ast) -> &mut Pool<Self> {
                &mut ast.$field
            }
        })*
    };
}

pools! {
    expressions: Expression,
    expression_ids: ExpressionId,
    statements: Statement,
    statement_ids: StatementId,
    properties: Property,
    template_parts: TemplatePart,
    declarators: Declarator,
    cases: Case,
    functions: Function,
    classes: Class,
    class_elements: ClassElement,
    requests: ModuleRequest,
    specifiers: Specifier,
    attributes: ImportAttribute,
    scopes: Scope,
    variables: Variable,
    assignments: Assignment,
}

impl Ast {
    /// Every node of one type, in the order in which they were made.
    pub fn all<T: Node>(&self) -> &[T] {
        &T::pool(self).nodes
    }

    #[inline(always)]
    pub(crate) fn add<T: Node>(&mut self, node: T) -> Id<T> {
        let nodes = &mut T::pool_mut(self).nodes;
        let id = Id(NonZeroU32::MIN.saturating_add(nodes.len() as u32), PhantomData);
        nodes.push(node);
        id
    }

    #[inline]
    pub(crate) fn open_list<T: Node>(&self) -> OpenList<T> {
        OpenList(T::pool(self).pending.len(), PhantomData)
    }

    /// Appends to the innermost open list of this type.
    #[inline]
    pub(crate) fn append<T: Node>(&mut self, node: T) {
        T::pool_mut(self).pending.push(node);
    }

    #[inline]
    pub(crate) fn close_list<T: Node>(&mut self, list: OpenList<T>) -> List<T> {
        let Pool { nodes, pending } = T::pool_mut(self);
        let closed = List { start: nodes.len() as u32, len: (pending.len() - list.0) as u32, element: PhantomData };
        match pending[list.0..] {
            [] => return List::EMPTY,
            [only] => nodes.push(only),
            ref elements => nodes.extend_from_slice(elements),
        }
        pending.truncate(list.0);
        closed
    }
}

impl<T: Node> Index<Id<T>> for Ast {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: Id<T>) -> &T {
        &T::pool(self).nodes[id.index()]
    }
}

impl<T: Node> IndexMut<Id<T>> for Ast {
    #[inline(always)]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut T::pool_mut(self).nodes[id.index()]
    }
}

impl<T: Node> Index<List<T>> for Ast {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &T::pool(self).nodes[list.start as usize..][..list.len as usize]
    }
}
