//! Calls, `new`, `super()`, direct `eval` and tagged templates.

use std::sync::Arc;

use carnot_syntax::ast::{ExpressionId, ExpressionKind, TemplatePart};
use carnot_syntax::{Atom, Context, Span};

use super::Generator;
use super::reference::PropertyKey;
use crate::Instruction::{
    ApplyArguments, Call, CallMethod, CallSpread, Construct, ConstructSpread, GetPrototype, LoadCallee, LoadUndefined,
};
use crate::{Arguments, Constant, EvalContext, Read, Register, Runtime, Text, Update, Write};

/// Longer argument lists go into an array, so that they need few registers.
const REGISTER_ARGUMENT_LIMIT: usize = 1000;

#[derive(Clone, Copy)]
struct Callee {
    expression: ExpressionId,
    function: Register,
    /// Absent if `this` is undefined.
    receiver: Option<Register>,
    position: u32,
}

#[derive(Clone, Copy)]
enum ArgumentList {
    Registers(Arguments),
    Array(Register),
}

impl Generator<'_> {
    pub(super) fn invocation(&mut self, expression: ExpressionId, dst: Register) {
        let (ast, span) = (self.ast, self.ast[expression].span);
        match ast[expression].kind {
            ExpressionKind::Call { callee, arguments, .. } if matches!(ast[callee].kind, ExpressionKind::Super) => {
                self.super_call(&ast[arguments], span, dst);
            }
            ExpressionKind::Call { callee, arguments, is_optional } => {
                let callee = self.callee(callee, span.end, dst);
                self.leave_chain_if_nullish(is_optional, callee.function);
                if !self.forward_arguments(callee, &ast[arguments], dst) {
                    let arguments = self.argument_list(&ast[arguments], span.end);
                    self.call(callee, arguments, dst);
                }
            }
            ExpressionKind::EvalCall { callee, arguments, context } => {
                let callee = self.callee(callee, span.end, dst);
                let arguments = self.argument_list(&ast[arguments], span.end);
                self.eval_call(callee, arguments, context, dst);
            }
            ExpressionKind::TaggedTemplate { tag, parts } => {
                let callee = self.callee(tag, span.end, dst);
                let arguments = self.template_arguments(&ast[parts], span.end);
                self.call(callee, ArgumentList::Registers(arguments), dst);
            }
            ExpressionKind::New { callee, arguments } => {
                let constructor = self.operand_towards(callee, dst);
                let constructor = self.guard(constructor, Span::new(ast[callee].span.end, span.end));
                let arguments = self.argument_list(&ast[arguments], span.end);
                self.builder.position = span.start;
                self.blame(callee);
                self.construct(constructor, constructor, arguments, dst);
            }
            _ => unreachable!("the caller matched one of these"),
        }
    }

    /// Evaluates what is called, and keeps it safe from the code up to the position `until`.
    fn callee(&mut self, expression: ExpressionId, until: u32, towards: Register) -> Callee {
        let span = self.ast[expression].span;
        let (function, receiver, position) = match self.ast[expression].kind {
            _ if self.is_member(expression) => {
                let reference = self.member_reference(expression, until, Some(towards));
                let function = self.temporary();
                self.load(reference, function);
                (function, reference.receiver(), reference.position())
            }
            // Parentheses end the chain but keep the receiver, as in `(a?.b)()`.
            ExpressionKind::Chain(link) if self.is_member(link) => {
                let (function, receiver) = (self.temporary(), self.temporary());
                let links = |this: &mut Self| {
                    let inner = this.callee(link, span.end, receiver);
                    this.move_to(function, inner.function);
                    this.move_to(receiver, inner.receiver.expect("a member has a receiver"));
                };
                self.optional_chain(links, |this| {
                    [function, receiver].into_iter().for_each(|dst| this.emit(LoadUndefined { dst: Write(dst) }));
                });
                (function, Some(receiver), span.end)
            }
            ExpressionKind::Identifier(name) if let scopes @ [_, ..] = self.dynamic_scopes(name).as_slice() => {
                let (function, receiver) = (self.temporary(), self.temporary());
                self.builder.position = span.start;
                let holder = self.search_dynamic_scopes(name, scopes, Some(receiver));
                self.load_dynamic(name, holder, function, false);
                (function, Some(receiver), span.start)
            }
            kind => {
                let function = self.operand_towards(expression, towards);
                let position = if matches!(kind, ExpressionKind::Identifier(_)) {
                    span.start
                } else {
                    self.operator_position(expression)
                };
                (self.guard(function, Span::new(span.end, until)), None, position)
            }
        };
        Callee { expression, function, receiver, position }
    }

    fn is_member(&self, expression: ExpressionId) -> bool {
        use ExpressionKind::{ComputedMember, Member, PrivateMember};
        matches!(self.ast[expression].kind, Member { .. } | ComputedMember { .. } | PrivateMember { .. })
    }

    fn argument_list(&mut self, arguments: &[ExpressionId], until: u32) -> ArgumentList {
        let is_spread = |&argument: &ExpressionId| matches!(self.ast[argument].kind, ExpressionKind::Spread(_));
        if let [only] = *arguments
            && let ExpressionKind::Spread(iterable) = self.ast[only].kind
        {
            let array = self.fresh_operand(iterable);
            self.blame(iterable);
            self.runtime_into(array, Runtime::SpreadForCall, &[array]);
            ArgumentList::Array(array)
        } else if arguments.len() > REGISTER_ARGUMENT_LIMIT || arguments.iter().any(is_spread) {
            let array = self.temporary();
            self.array_literal(arguments, array);
            ArgumentList::Array(array)
        } else {
            ArgumentList::Registers(self.register_arguments(None, arguments, until))
        }
    }

    fn register_arguments(&mut self, first: Option<Register>, others: &[ExpressionId], until: u32) -> Arguments {
        let skipped = usize::from(first.is_some());
        let count = skipped + others.len();
        let mut places = [first.unwrap_or(Register::THIS), Register::THIS, Register::THIS, Register::THIS];
        for (index, &argument) in (skipped..).zip(others) {
            let register = if index < 3 || count == 4 {
                self.operand_before(argument, Span::new(self.ast[argument].span.end, until))
            } else {
                self.fresh_operand(argument)
            };
            if let Some(place) = places.get_mut(index) {
                *place = register;
            }
        }
        // Past a failure the registers are no run, and must not be taken for one.
        let count = if self.failure.is_some() { 0 } else { count as u16 };
        let [leading @ .., rest] = places;
        Arguments { count, leading, rest }
    }

    fn template_arguments(&mut self, parts: &[TemplatePart], until: u32) -> Arguments {
        let cooked = parts.iter().map(|part| part.can_be_cooked.then(|| Text::cooked(self.text(part.text)))).collect();
        let raw = parts.iter().map(|part| Text::raw(self.text(part.text))).collect();
        let strings = self.load_constant_index(Constant::Template { cooked, raw });
        self.runtime_into(strings, Runtime::TemplateObject, &[strings]);
        let substitutions: Vec<_> = parts.iter().filter_map(|part| part.substitution).collect();
        self.register_arguments(Some(strings), &substitutions, until)
    }

    fn call(&mut self, callee: Callee, arguments: ArgumentList, dst: Register) {
        let (dst, function, site) = (Write(dst), Read(callee.function), self.sites.call());
        let instruction = match (arguments, callee.receiver) {
            (ArgumentList::Registers(arguments), None) => Call { dst, callee: function, arguments, site },
            (ArgumentList::Registers(arguments), Some(this)) => {
                CallMethod { dst, callee: function, this: Read(this), arguments, site }
            }
            (ArgumentList::Array(array), receiver) => {
                let this = Read(receiver.unwrap_or_else(|| self.undefined()));
                CallSpread { dst, callee: function, this, array: Read(array), site }
            }
        };
        self.builder.position = callee.position;
        self.blame(callee.expression);
        self.emit(instruction);
    }

    /// A call that the language itself makes.
    pub(super) fn call_method(&mut self, dst: Register, callee: Register, this: Register, arguments: &[Register]) {
        let (arguments, site) = (self.pack_arguments(arguments), self.sites.call());
        self.emit(CallMethod { dst: Write(dst), callee: Read(callee), this: Read(this), arguments, site });
    }

    /// Compiles the arguments and the call of `f.apply(x, arguments)`, if that is what this is.
    fn forward_arguments(&mut self, apply: Callee, arguments: &[ExpressionId], dst: Register) -> bool {
        let ExpressionKind::Member { object, name: Atom::APPLY, .. } = self.ast[apply.expression].kind else {
            return false;
        };
        let (&[this, list], Some(callee)) = (arguments, apply.receiver) else { return false };
        let is_plain = !matches!(self.ast[this].kind, ExpressionKind::Spread(_))
            && !matches!(self.ast[object].kind, ExpressionKind::Super);
        let Some(arguments) = self.forwardable_arguments(list).filter(|_| is_plain) else { return false };
        let (this, site) = (Read(self.operand(this)), self.sites.call());
        self.builder.position = apply.position;
        self.blame(apply.expression);
        let (apply, callee) = (Read(apply.function), Read(callee));
        self.emit(ApplyArguments { dst: Write(dst), apply, callee, this, arguments: Update(arguments), site });
        true
    }

    fn construct(&mut self, constructor: Register, new_target: Register, arguments: ArgumentList, dst: Register) {
        let (dst, callee, new_target, site) = (Write(dst), Read(constructor), Read(new_target), self.sites.call());
        self.emit(match arguments {
            ArgumentList::Registers(arguments) => Construct { dst, callee, new_target, arguments, site },
            ArgumentList::Array(array) => ConstructSpread { dst, callee, new_target, array: Read(array), site },
        });
    }

    /// <https://tc39.es/ecma262/#sec-super-keyword-runtime-semantics-evaluation>
    fn super_call(&mut self, arguments: &[ExpressionId], span: Span, dst: Register) {
        let function = Read(self.hidden_operand(Atom::ACTIVE_FUNCTION));
        let parent = self.produce(|dst| GetPrototype { dst, object: function });
        let arguments = self.argument_list(arguments, span.end);
        let (new_target, instance) = (self.hidden_operand(Atom::NEW_TARGET), self.scratch_for(dst));
        self.builder.position = span.start;
        self.builder.name_culprit(|text| text.extend_from_slice(b"super"));
        self.construct(parent, new_target, arguments, instance);
        self.bind_this(instance);
        self.initialize_instance(instance);
        self.move_to(dst, instance);
    }

    /// What a derived class without a constructor does.
    pub(super) fn construct_parent(&mut self, new_target: Register, arguments: Register, dst: Register) {
        let parent = self.produce(|dst| LoadCallee { dst });
        self.emit(GetPrototype { dst: Write(parent), object: Read(parent) });
        self.builder.name_culprit(|text| text.extend_from_slice(b"super"));
        self.construct(parent, new_target, ArgumentList::Array(arguments), dst);
    }

    /// <https://tc39.es/ecma262/#sec-function-calls-runtime-semantics-evaluation>
    fn eval_call(&mut self, callee: Callee, arguments: ArgumentList, syntax: Context, dst: Register) {
        let is_eval = self.runtime_value(Runtime::IsEval, &[callee.function]);
        let evaluate = |this: &mut Self| {
            let source = this.first_argument(arguments);
            let surroundings = this.surroundings(this.info.origin.surroundings.method);
            let context =
                this.load_constant_index(Constant::EvalContext(Arc::new(EvalContext { surroundings, syntax })));
            this.scopes.closure_count += 1;
            this.builder.position = callee.position;
            this.runtime_into(dst, Runtime::DirectEval, &[source, this.scope_register(), context]);
        };
        self.either(
            |this, other| this.jump_if(is_eval, false, other),
            evaluate,
            |this| this.call(callee, arguments, dst),
        );
    }

    fn first_argument(&mut self, arguments: ArgumentList) -> Register {
        match arguments {
            ArgumentList::Registers(arguments) => arguments.iter().next().unwrap_or_else(|| self.undefined()),
            ArgumentList::Array(array) => {
                let (first, length) = (self.undefined(), self.temporary());
                self.get_property(length, array, "length");
                self.only_if(length, true, |this| {
                    let zero = this.integer(0);
                    this.get(array, PropertyKey::Computed(zero), first);
                });
                first
            }
        }
    }
}
