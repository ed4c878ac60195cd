//! Property keys, and the names and symbols that the engine itself uses.

use crate::heap::Gc;
use crate::{JsString, StringCell, Symbol, Units, Value, Vm};

/// An array index, an interned string that is none, or a symbol. Equal keys have equal bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct PropertyKey(Value);

impl PropertyKey {
    /// `index` must be below `u32::MAX`.
    #[inline(always)]
    pub const fn index(index: u32) -> Self {
        debug_assert!(index != u32::MAX);
        PropertyKey(Value::int(index as i32))
    }

    /// The word that stands for this key in tables. An index of 2^31 or more looks negative.
    #[inline(always)]
    pub fn raw(self) -> Value {
        self.0
    }

    /// Undoes [`PropertyKey::raw`].
    #[inline(always)]
    pub fn from_raw(raw: Value) -> Self {
        PropertyKey(raw)
    }

    /// The key that a value is already, with no conversion.
    #[inline(always)]
    pub fn try_from_value(value: Value) -> Option<Self> {
        match value.as_cell() {
            Some(cell) if cell.kind().is_object() => None,
            Some(cell) if cell.has_flag(StringCell::KEY) => Some(PropertyKey(value)),
            Some(cell) => cell
                .downcast()
                .and_then(JsString::known_atom)
                .filter(|atom| atom.has_flag(StringCell::KEY))
                .map(|atom| PropertyKey(atom.into())),
            None => value.as_int().filter(|&index| index >= 0).map(|_| PropertyKey(value)),
        }
    }

    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int().map(|index| index as u32)
    }

    /// The string, unless this is an index or a symbol.
    #[inline]
    pub fn as_string(self) -> Option<JsString> {
        self.0.as_string()
    }

    #[inline]
    pub fn as_symbol(self) -> Option<Gc<Symbol>> {
        self.0.downcast()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(Gc::is_private)
    }

    /// The string or symbol that a script sees.
    #[inline]
    pub fn to_value(self, vm: &mut Vm) -> Value {
        self.as_index().map_or(self.0, |index| vm.integer_to_string(index.into()).into())
    }
}

/// What can name a property. A `&str` is interned on each use; hot paths use a [`Name`].
pub trait IntoKey {
    fn into_key(self, vm: &mut Vm) -> PropertyKey;
}

macro_rules! into_keys {
    ($($type:ty: |$this:ident, $vm:tt| $key:expr;)*) => {$(
        impl IntoKey for $type {
            #[inline(always)]
            fn into_key(self, $vm: &mut Vm) -> PropertyKey {
                let $this = self;
                $key
            }
        }
    )*};
}

into_keys! {
    PropertyKey: |key, _| key;
    Gc<Symbol>: |symbol, _| PropertyKey(symbol.into());
    JsString: |string, vm| string_key(vm, string);
    Units<'_>: |units, vm| units.as_array_index().map_or_else(|| PropertyKey(vm.intern(units).into()), PropertyKey::index);
    &str: |text, vm| Units::with_str(text, |units| units.into_key(vm));
    u32: |index, vm| u64::from(index).into_key(vm);
    usize: |index, vm| (index as u64).into_key(vm);
    u64: |index, vm| if index < u32::MAX.into() { PropertyKey::index(index as u32) } else { large_index_key(vm, index) };
    Name: |name, vm| vm.key(name);
    WellKnown: |symbol, vm| PropertyKey(vm.symbol(symbol).into());
}

#[inline]
fn string_key(vm: &mut Vm, string: JsString) -> PropertyKey {
    if string.has_flag(StringCell::KEY) {
        return PropertyKey(string.into());
    }
    string.units(vm).as_array_index().map_or_else(|| PropertyKey(string.interned(vm).into()), PropertyKey::index)
}

#[cold]
fn large_index_key(vm: &mut Vm, index: u64) -> PropertyKey {
    itoa::Buffer::new().format(index).into_key(vm)
}

macro_rules! texts {
    ($(#[$meta:meta])* $table:ident { $($variant:ident = $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $table {
            $($variant),*
        }

        impl $table {
            pub const ALL: &[$table] = &[$($table::$variant),*];

            pub const fn text(self) -> &'static str {
                match self {
                    $($table::$variant => $text),*
                }
            }
        }
    };
}

texts! {
    /// The strings that every engine interns at its start.
    Name {
        Empty = "", BigInt = "bigint", Boolean = "boolean", Callee = "callee", Cause = "cause",
        Configurable = "configurable", Constructor = "constructor", Default = "default", Done = "done",
        Enumerable = "enumerable", Exec = "exec", False = "false", Flags = "flags", Function = "function",
        Get = "get", Groups = "groups", Has = "has", Index = "index", Input = "input", Join = "join",
        LastIndex = "lastIndex", Length = "length", Message = "message", Name = "name", Next = "next",
        Null = "null", Number = "number", Object = "object", Prototype = "prototype", Resolve = "resolve",
        Return = "return", Set = "set", Stack = "stack", StackTraceLimit = "stackTraceLimit", String = "string",
        Symbol = "symbol", Then = "then", Throw = "throw", ToJson = "toJSON", ToString = "toString", True = "true",
        Undefined = "undefined", Value = "value", ValueOf = "valueOf", Writable = "writable",
    }
}

texts! {
    /// The well-known symbols, and the private ones of the engine, whose text starts with `#`.
    WellKnown {
        AsyncDispose = "Symbol.asyncDispose", AsyncIterator = "Symbol.asyncIterator", Dispose = "Symbol.dispose",
        HasInstance = "Symbol.hasInstance", IsConcatSpreadable = "Symbol.isConcatSpreadable",
        Iterator = "Symbol.iterator", Match = "Symbol.match", MatchAll = "Symbol.matchAll", Replace = "Symbol.replace",
        Search = "Symbol.search", Species = "Symbol.species", Split = "Symbol.split", ToPrimitive = "Symbol.toPrimitive",
        ToStringTag = "Symbol.toStringTag", Unscopables = "Symbol.unscopables", Stack = "#stack", Site = "#site", Host = "#host",
    }
}

impl Vm {
    #[inline(always)]
    pub fn name(&self, name: Name) -> JsString {
        // SAFETY: `create_names` fills the table before anything else runs.
        unsafe { self.names[name as usize].unwrap_unchecked() }
    }

    #[inline(always)]
    pub fn key(&self, name: Name) -> PropertyKey {
        PropertyKey(self.name(name).into())
    }

    #[inline(always)]
    pub fn symbol(&self, symbol: WellKnown) -> Gc<Symbol> {
        // SAFETY: as for `name`.
        unsafe { self.symbols[symbol as usize].unwrap_unchecked() }
    }

    #[inline(always)]
    pub fn empty_string(&self) -> JsString {
        self.name(Name::Empty)
    }

    pub(crate) fn create_names(&mut self) {
        for &name in Name::ALL {
            self.names[name as usize] = Some(self.intern(Units::Latin1(name.text().as_bytes())));
        }
        for &symbol in WellKnown::ALL {
            let description = self.string(symbol.text());
            let is_private = symbol.text().starts_with('#');
            self.symbols[symbol as usize] = Some(if is_private {
                Symbol::new_private(self, description)
            } else {
                Symbol::new(self, Some(description))
            });
        }
    }
}
