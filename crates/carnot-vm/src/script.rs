//! From source text to a function that can be called: scripts, evals and `new Function`.

use std::sync::Arc;

use carnot_bytecode::{CompileError, EvalContext, FunctionInfo, FunctionKind, Source, StackLimit};

use crate::*;

impl Vm {
    pub fn compile_options(&self) -> carnot_bytecode::Options {
        carnot_bytecode::Options {
            stack_limit: StackLimit { lowest: self.stack_limit(), interrupt: Some(self.interrupter.flag()) },
            validate_regexp: self.library.validate_regexp,
            lazy: self.options.lazy,
            allows_natives: self.options.allows_natives,
            profiles: self.recorder().is_some(),
        }
    }

    /// Throws the error that stands for a failure to compile `source`.
    #[cold]
    pub fn raise_compile_error(&mut self, source: Option<&Arc<Source>>, error: CompileError) -> Throw {
        match error {
            CompileError::TooDeep => self.interrupted(),
            CompileError::TooLarge => self.raise(message::FUNCTION_TOO_LARGE, ()),
            CompileError::Syntax { message, span } => {
                let error = self.new_error(message::SYNTAX, message);
                source.into_iter().for_each(|source| self.set_syntax_error_site(error, source, span.start));
                self.throw(error)
            }
        }
    }

    /// Code that any realm of any engine can run.
    pub fn compile_script(&mut self, source: &Arc<Source>) -> JsResult<Arc<FunctionInfo>> {
        carnot_bytecode::compile_script(source, &self.compile_options())
            .map_err(|error| self.raise_compile_error(Some(source), error))
    }

    /// Makes a function of the current realm from a compiled script or function.
    pub fn link(&mut self, info: Arc<FunctionInfo>) -> Gc<Closure> {
        let unit = CodeUnit::new(self, &info.source.name, None, None);
        self.instantiate(unit, info, Value::UNDEFINED)
    }

    pub fn run_script(&mut self, source: &Arc<Source>) -> JsResult<Value> {
        let script = self.compile_script(source).map(|info| self.link(info))?;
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

    /// The tree of dense code takes many times its text, and lies outside the heap.
    fn ensure_room_to_compile(&mut self, length: usize) -> JsResult<()> {
        const BYTES_PER_CHARACTER: usize = 24;
        self.ensure_room(length.saturating_mul(BYTES_PER_CHARACTER))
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
        self.ensure_room_to_compile(code.len())?;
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
        self.ensure_room_to_compile(parameters.len() + body.len())?;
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
