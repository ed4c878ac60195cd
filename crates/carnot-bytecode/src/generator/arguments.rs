//! The `arguments` object, which is not created if the function only reads through it.
//!
//! The generator first assumes that. If it then meets any other use, the function is generated again.

use carnot_syntax::ast::{ExpressionId, ExpressionKind};
use carnot_syntax::scope::{ScopeId, Usage, VariableKind};
use carnot_syntax::{Atom, FunctionFlags, Summary};
use rustc_hash::FxHashSet;

use super::Generator;
use super::variables::{Resolved, Storage};
use crate::Instruction::{CreateArguments, LoadEmpty};
use crate::{Constant, Register, Runtime, Write};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ArgumentsObject {
    Undecided,
    /// A real object would alias the parameters if `is_mapped`.
    Virtual {
        is_mapped: bool,
    },
    /// It was assumed to be virtual, and is not.
    Escaped,
    Real,
}

impl Generator<'_> {
    /// Decides on the arguments object, and returns whether it aliases the parameters.
    pub(super) fn plan_arguments_object(&mut self, summary: &Summary, scope: ScopeId) -> bool {
        let variables = || self.ast.variables(scope);
        let is_used = summary.flags.contains(FunctionFlags::USES_ARGUMENTS);
        let Some(arguments) = variables().take_while(|_| is_used).find(|each| each.kind == VariableKind::Arguments)
        else {
            return false;
        };
        self.keeps_arguments = true;
        let is_mapped = !self.is_restricted(summary) && summary.parameter_count > 0;
        let may_diverge = is_mapped
            && variables().any(|each| each.kind == VariableKind::Parameter && each.usage.contains(Usage::ASSIGNED));
        let is_virtual = self.arguments_object == ArgumentsObject::Undecided
            && !arguments.usage.intersects(Usage::CAPTURED | Usage::ASSIGNED)
            && !summary.flags.intersects(FunctionFlags::ASYNC | FunctionFlags::GENERATOR)
            // The VM takes an object that it has to create late for a plain one of the function's own strictness.
            && (self.is_strict || summary.flags.contains(FunctionFlags::SIMPLE_PARAMETERS))
            && !may_diverge;
        self.arguments_object = if is_virtual { ArgumentsObject::Virtual { is_mapped } } else { ArgumentsObject::Real };
        is_mapped && !is_virtual
    }

    fn is_restricted(&self, summary: &Summary) -> bool {
        self.is_strict || !summary.flags.contains(FunctionFlags::SIMPLE_PARAMETERS)
    }

    pub(super) fn create_arguments(&mut self, summary: &Summary) -> Register {
        let is_in_register = self.resolve(Atom::ARGUMENTS).plain_register().is_some();
        if self.arguments_object != ArgumentsObject::Real && !is_in_register {
            self.arguments_object = ArgumentsObject::Escaped;
        }
        let dst = self.initialization_target(Atom::ARGUMENTS);
        self.emit(match self.arguments_object {
            ArgumentsObject::Real => CreateArguments { dst: Write(dst), restricted: self.is_restricted(summary) },
            _ => LoadEmpty { dst: Write(dst) },
        });
        dst
    }

    pub(super) fn map_arguments(&mut self, parameters: &[ExpressionId]) {
        let mut seen = FxHashSet::default();
        let mut slot_of = |&parameter: &ExpressionId| {
            let name = self.target_name(parameter).filter(|&name| seen.insert(name))?;
            if let Storage::Slot(address) = self.resolve(name).storage { Some(address.slot) } else { None }
        };
        let mut slots: Box<[_]> = parameters.iter().rev().map(&mut slot_of).collect();
        slots.reverse();
        let (arguments, map) =
            (self.hidden_operand(Atom::ARGUMENTS), self.load_constant_index(Constant::ParameterMap(slots)));
        self.runtime(Runtime::MapArguments, &[arguments, self.scope_register(), map]);
    }

    /// Notes that the value of a variable in a register is needed.
    pub(super) fn note_variable_use(&mut self, variable: Resolved) {
        if variable.kind == VariableKind::Arguments && matches!(self.arguments_object, ArgumentsObject::Virtual { .. })
        {
            self.arguments_object = ArgumentsObject::Escaped;
        }
    }

    /// The register of `arguments`, if that is what the expression is and the object is virtual.
    pub(super) fn virtual_arguments(&self, expression: ExpressionId) -> Option<Register> {
        let is_virtual = matches!(self.arguments_object, ArgumentsObject::Virtual { .. });
        if !is_virtual || !matches!(self.ast[expression].kind, ExpressionKind::Identifier(Atom::ARGUMENTS)) {
            return None;
        }
        self.resolve_static(Atom::ARGUMENTS)
            .filter(|variable| variable.kind == VariableKind::Arguments)?
            .plain_register()
    }

    /// The same, for handing to an `apply` that may turn out to keep or change it.
    pub(super) fn forwardable_arguments(&self, expression: ExpressionId) -> Option<Register> {
        self.virtual_arguments(expression)
            .filter(|_| self.arguments_object == ArgumentsObject::Virtual { is_mapped: false })
    }
}
