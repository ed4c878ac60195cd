//! From source text to a function that can be called: scripts, evals and `new Function`.

use std::sync::Arc;

use carnot_bytecode::{CompileError, EvalContext, FunctionInfo, FunctionKind, Source};

use crate::*;

impl Vm {
    pub fn compile_options(&self) -> carnot_bytecode::Options {
        carnot_bytecode::Options {
            stack_limit: self.stack_limit(),
            validate_regexp: self.library.validate_regexp,
            lazy: self.options.lazy,
            allows_natives: self.options.allows_natives,
        }
    }

    /// Throws the error that stands for a failure to compile `source`.
    #[cold]
    pub fn raise_compile_error(&mut self, source: Option<&Arc<Source>>, error: CompileError) -> Throw {
        match error {
            CompileError::TooDeep => self.stack_overflow(),
            CompileError::TooLarge => self.raise(message::FUNCTION_TOO_LARGE, ()),
            CompileError::Syntax { message, span } => {
                let throw = self.raise(message::SYNTAX, message);
                if let Some(source) = source {
                    self.throw_site = Some(ThrowSite::Source(source.clone(), span));
                }
                throw
            }
        }
    }

    /// A function that evaluates the script, when called with the global object as `this`.
    pub fn compile_script(&mut self, source: &Arc<Source>) -> JsResult<Gc<Closure>> {
        let compiled = carnot_bytecode::compile_script(source, &self.compile_options());
        let info = compiled.map_err(|error| self.raise_compile_error(Some(source), error))?;
        let unit = CodeUnit::new(self, &source.name, None, None);
        Ok(self.instantiate(unit, info, Value::UNDEFINED))
    }

    pub fn run_script(&mut self, source: &Arc<Source>) -> JsResult<Value> {
        let script = self.compile_script(source)?;
        self.with_safe_points(|vm| vm.call(script, vm.global_object(), &[]))
    }

    /// A closure of a function that no other function contains.
    pub fn instantiate(&mut self, unit: Gc<CodeUnit>, info: Arc<FunctionInfo>, scope: Value) -> Gc<Closure> {
        if !unit.is_builtin() {
            unit.charge(self, info.source.text.len());
        }
        let record = Record::new(self, unit, info);
        Closure::new(self, record, scope)
    }

    /// The unit for code made from a string: it sees the globals, and resolves imports as its maker does.
    fn dynamic_unit(&mut self) -> Gc<CodeUnit> {
        let unit = CodeUnit::new(self, "", None, None);
        self.current_frame().into_iter().for_each(|frame| unit.name.set(self, frame.record.unit().name.get()));
        unit
    }

    /// <https://tc39.es/ecma262/#sec-performeval>, when not direct.
    pub fn indirect_eval(&mut self, code: Value) -> JsResult<Value> {
        let unit = self.dynamic_unit();
        self.eval(code, unit, None, Value::UNDEFINED)
    }

    pub(crate) fn eval(
        &mut self,
        code: Value,
        unit: Gc<CodeUnit>,
        context: Option<&Arc<EvalContext>>,
        scope: Value,
    ) -> JsResult<Value> {
        let Some(code) = code.as_string() else { return Ok(code) };
        let source = Source::new(ANONYMOUS.into(), code.units(self).to_wtf8());
        let compiled = carnot_bytecode::compile_eval(&source, context, &self.compile_options());
        let info = compiled.map_err(|error| self.raise_compile_error(Some(&source), error))?;
        let function = self.instantiate(unit, info, scope);
        self.call(function, self.global_object(), &[])
    }

    /// The parsing and instantiation of <https://tc39.es/ecma262/#sec-createdynamicfunction>
    pub fn create_dynamic_function(
        &mut self,
        kind: FunctionKind,
        parameters: Units,
        body: Units,
    ) -> JsResult<Gc<Closure>> {
        let (parameters, body) = (parameters.to_wtf8(), body.to_wtf8());
        let compiled = carnot_bytecode::compile_dynamic_function(
            ANONYMOUS.into(),
            kind,
            &parameters,
            &body,
            &self.compile_options(),
        );
        let info = compiled.map_err(|error| self.raise_compile_error(None, error))?;
        let unit = self.dynamic_unit();
        Ok(self.instantiate(unit, info, Value::UNDEFINED))
    }
}

const ANONYMOUS: &str = "<anonymous>";
