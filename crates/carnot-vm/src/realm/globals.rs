//! The global environment: declaring its bindings, and finding the cell of a name.

use carnot_bytecode::{Declarations, Text};

use crate::*;

impl Gc<Table> {
    /// The cell under a name, in a table of bindings.
    pub fn binding(self, name: PropertyKey) -> Option<Gc<PropertyCell>> {
        self.find_identical(name.raw())?.value.get().downcast()
    }
}

impl Vm {
    fn lexical_binding(&self, name: PropertyKey) -> Option<Gc<PropertyCell>> {
        self.realm().lexicals.get()?.binding(name)
    }

    /// The cell of a module binding or of a global lexical one.
    pub(crate) fn declarative_binding(&self, unit: Gc<CodeUnit>, name: PropertyKey) -> Option<Gc<PropertyCell>> {
        let in_module = unit.bindings.get().and_then(|bindings| bindings.binding(name));
        in_module.or_else(|| self.lexical_binding(name).filter(|_| !unit.is_builtin()))
    }

    /// The checks and declarations of GlobalDeclarationInstantiation, and of EvalDeclarationInstantiation at
    /// global level. Functions are defined afterwards.
    pub(crate) fn declare_globals(&mut self, declarations: &Declarations) -> JsResult<()> {
        self.check_declarations(declarations)?;
        let attributes =
            (Attributes::WRITABLE | Attributes::ENUMERABLE).with(Attributes::CONFIGURABLE, declarations.configurable);
        let global = self.global_object();
        for name in declarations.block_functions.iter().chain(&declarations.functions).chain(&declarations.variables) {
            let name = self.text_key(name);
            if self.lexical_binding(name).is_none() && !global.has_own_property(self, name)? {
                global.add_if_allowed(self, name, Property::new(Value::UNDEFINED, attributes))?;
            }
        }
        for (name, is_constant) in &declarations.lexical {
            let name = self.text_key(name);
            let cell = PropertyCell::new(
                self,
                Property::new(Value::EMPTY, Attributes::NONE.with(Attributes::WRITABLE, !is_constant)),
            );
            let realm = self.realm();
            let lexicals = realm.lexicals.get().unwrap_or_else(|| Table::new(self, 0));
            realm.lexicals.set(self, Some(lexicals));
            lexicals.add_identical(self, |vm, grown| realm.lexicals.set(vm, Some(grown)), name.raw(), cell.into(), 0);
            global.retire_cell(self, name);
        }
        Ok(())
    }

    pub fn text_key(&mut self, text: &Text) -> PropertyKey {
        Units::from(text).into_key(self)
    }

    fn check_declarations(&mut self, declarations: &Declarations) -> JsResult<()> {
        let global = self.global_object();
        let lexical = declarations.lexical.iter().map(|(name, _)| (name, true));
        let variables = || declarations.functions.iter().chain(&declarations.variables);
        for (name, is_lexical) in lexical.chain(variables().map(|name| (name, false))) {
            let name = self.text_key(name);
            let is_restricted = is_lexical
                && global.own_attributes(self, name)?.is_some_and(|attributes| !attributes.is_configurable());
            if is_restricted || self.lexical_binding(name).is_some() {
                return Err(self.raise(message::ALREADY_DECLARED, name));
            }
        }
        for (index, name) in variables().enumerate() {
            let name = self.text_key(name);
            let is_replaceable = |attributes: Attributes| {
                attributes.is_configurable() || (attributes.is_writable() && attributes.is_enumerable())
            };
            match global.own_attributes(self, name)? {
                None if !global.is_extensible(self)? => return Err(self.raise(message::DEFINE_NOT_EXTENSIBLE, name)),
                Some(attributes) if index < declarations.functions.len() && !is_replaceable(attributes) => {
                    return Err(self.raise(message::CANNOT_REDEFINE, name));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-createglobalfunctionbinding>
    pub(crate) fn define_global_function(
        &mut self,
        name: PropertyKey,
        function: Value,
        configurable: bool,
    ) -> JsResult<()> {
        let global = self.global_object();
        let descriptor = match global.own_attributes(self, name)? {
            Some(attributes) if !attributes.is_configurable() => PropertyDescriptor::only_value(function),
            _ => PropertyDescriptor::data(function, Attributes::DEFAULT.with(Attributes::CONFIGURABLE, configurable)),
        };
        global.define_property_or_throw(self, name, &descriptor)
    }

    pub(crate) fn set_block_function_global(&mut self, name: PropertyKey, function: Value) -> JsResult<()> {
        if self.lexical_binding(name).is_some() {
            Ok(())
        } else {
            self.set_property(self.global_object().into(), name, function, false)
        }
    }

    pub(crate) fn delete_global(&mut self, name: PropertyKey) -> JsResult<bool> {
        Ok(self.lexical_binding(name).is_none() && self.global_object().delete(self, name)?)
    }
}
