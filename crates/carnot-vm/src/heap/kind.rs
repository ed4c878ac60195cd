//! The kinds of cells.

use super::{AnyCell, Gc, Header};

/// Related kinds are adjacent, so that one comparison tests for the group; the constants below name the bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Kind {
    /// Holds no pointers. Also a cell that is zeroed and not yet initialized.
    Bytes = 0,
    Values,
    List,
    Table,
    Boxed,
    WeakCell,
    WeakTable,
    Shape,
    Accessor,
    PropertyCell,
    Handlers,
    KeyList,
    Scope,
    ScopeRecord,
    Record,
    Feedback,
    Code,
    Unit,
    Realm,

    BigInt,
    Symbol,
    String,

    Object,
    /// An object with internal slots that a [`crate::Class`] describes.
    Instance,
    Error,
    /// Wraps a boolean, number, symbol or BigInt.
    Wrapper,
    Map,
    Set,
    Coroutine,
    ArrayBuffer,
    DataView,
    Array,
    Arguments,

    MappedArguments,
    StringWrapper,
    Namespace,
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float32Array,
    Float64Array,
    Float16Array,
    BigInt64Array,
    BigUint64Array,
    Proxy,

    CallableProxy,
    BoundFunction,
    NativeFunction,
    Closure,
}

impl Kind {
    pub const FIRST_OBJECT: Kind = Kind::Object;
    pub const FIRST_CALLABLE: Kind = Kind::CallableProxy;
    pub const FIRST_TYPED_ARRAY: Kind = Kind::Int8Array;
    pub const LAST_TYPED_ARRAY: Kind = Kind::BigUint64Array;

    #[inline(always)]
    pub fn of(header: &Header) -> Kind {
        debug_assert!(header.kind.get() <= Kind::Closure as u8, "a freed cell is in use");
        // SAFETY: the byte is zero or was written from a `Kind`.
        unsafe { std::mem::transmute(header.kind.get()) }
    }

    #[inline(always)]
    pub const fn header(self) -> Header {
        Header::new(0, self as u8, 0, 0)
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        self >= Self::FIRST_OBJECT
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self >= Self::FIRST_CALLABLE
    }

    #[inline(always)]
    pub fn is_typed_array(self) -> bool {
        (Self::FIRST_TYPED_ARRAY..=Self::LAST_TYPED_ARRAY).contains(&self)
    }

    /// Whether the object holds its elements itself, in the layout of [`crate::Array`].
    #[inline(always)]
    pub fn has_array_layout(self) -> bool {
        matches!(self, Kind::Array | Kind::Arguments)
    }

    /// Whether an [`crate::Exotic`] replaces some of the object's internal methods.
    #[inline(always)]
    pub fn is_exotic(self) -> bool {
        (Kind::MappedArguments..=Kind::CallableProxy).contains(&self)
    }

    #[inline(always)]
    pub fn is_proxy(self) -> bool {
        matches!(self, Kind::Proxy | Kind::CallableProxy)
    }
}

/// A cell layout that can be recognized at run time.
///
/// # Safety
/// `matches` may accept only cells that have this layout.
pub unsafe trait CellType {
    fn matches(cell: Gc<AnyCell>) -> bool;
}

/// States which kinds have a layout.
macro_rules! cell_type {
    ($layout:ty, $kinds:pat $(if $guard:expr)?) => {
        // SAFETY: the module that defines a layout allocates cells of these kinds with no other.
        unsafe impl $crate::heap::CellType for $layout {
            #[inline(always)]
            fn matches(cell: $crate::heap::Gc<$crate::heap::AnyCell>) -> bool {
                matches!(cell.kind(), $kinds $(if $guard)?)
            }
        }
    };
}
pub(crate) use cell_type;
