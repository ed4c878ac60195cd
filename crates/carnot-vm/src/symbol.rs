//! Symbols, and the private names of classes, which are symbols that scripts cannot obtain.

use crate::heap::{Field, Gc, Header, Kind, Table, cell_type};
use crate::object::ShapeId;
use crate::{JsString, Value, Vm};

#[repr(C)]
pub struct Symbol {
    header: Header,
    description: Field<Option<JsString>>,
}

cell_type!(Symbol, Kind::Symbol);

const PRIVATE: u8 = 1;
const REGISTERED: u8 = 2;

impl Symbol {
    pub fn new(vm: &mut Vm, description: Option<JsString>) -> Gc<Symbol> {
        // The key flag is the one that strings have, so that one test finds both kinds of key.
        let header = Header::new(ShapeId::SYMBOL.0, Kind::Symbol as u8, crate::StringCell::KEY, 0);
        vm.allocate(Symbol { header, description: Field::new(description) })
    }

    /// A key that is never inherited, listed or passed to a proxy.
    pub fn new_private(vm: &mut Vm, description: JsString) -> Gc<Symbol> {
        let symbol = Symbol::new(vm, Some(description));
        symbol.set_flag(PRIVATE);
        symbol
    }

    /// <https://tc39.es/ecma262/#sec-symbol.for>
    pub fn registered(vm: &mut Vm, key: JsString) -> Gc<Symbol> {
        let key = key.interned(vm);
        let registry = vm.symbol_registry.unwrap_or_else(|| Table::new(vm, 0));
        vm.symbol_registry = Some(registry);
        registry.find_identical(key.into()).and_then(|entry| entry.value.get().downcast()).unwrap_or_else(|| {
            let symbol = Symbol::new(vm, Some(key));
            symbol.set_flag(REGISTERED);
            registry.add_identical(
                vm,
                |vm, table| vm.symbol_registry = Some(table),
                key.into(),
                Value::from(symbol),
                0,
            );
            symbol
        })
    }

    pub fn description(&self) -> Option<JsString> {
        self.description.get()
    }
}

impl Gc<Symbol> {
    #[inline]
    pub fn is_private(self) -> bool {
        self.has_flag(PRIVATE)
    }

    pub fn is_registered(self) -> bool {
        self.has_flag(REGISTERED)
    }
}
