//! Loops, and the iterator protocol.

use carnot_syntax::Atom;
use carnot_syntax::ast::{DeclarationKind, ExpressionId, ForEachKind, StatementId, StatementKind};
use carnot_syntax::scope::ScopeId;

use super::Generator;
use super::control::Keyword;
use super::pattern::Mode;
use super::scopes::ScopeOptions;
use crate::Instruction::{CloneScope, CloseIterator, EnumerateKeys, Loop, NextKey, OpenIterator, StepIterator};
use crate::{Fault, Label, Read, Register, Runtime, Test, Update, Write};

#[derive(Clone, Copy)]
pub(super) struct OpenedIterator {
    pub iterator: Register,
    pub next: Register,
}

/// The parts of a `for-in` or `for-of` that run on each turn.
#[derive(Clone, Copy)]
struct Turn<'a> {
    labels: &'a [Atom],
    scope: ScopeId,
    target: StatementId,
    body: StatementId,
}

impl Generator<'_> {
    pub(super) fn loop_statement(&mut self, statement: StatementKind, labels: &[Atom]) {
        self.reset_completion();
        let end = self.builder.label();
        self.with_target(Keyword::Break, labels, end, |this| match statement {
            StatementKind::While { test, body } => this.repeat(Some(test), body, labels, end, |_| {}),
            StatementKind::DoWhile { body, test } => {
                this.repeat(None, body, labels, end, |this| this.branch(test, false, end))
            }
            StatementKind::For { scope, init, test, update, body } => {
                this.enter_scope(scope);
                this.disposing(scope, init.as_slice(), |this| {
                    let copied_scope = init.and_then(|init| this.for_init(init));
                    let finished = this.builder.label();
                    this.repeat(test, body, labels, finished, |this| {
                        copied_scope.into_iter().for_each(|scope| this.emit(CloneScope { scope: Update(scope) }));
                        update.into_iter().for_each(|update| this.effect(update));
                    });
                    this.builder.bind(finished);
                });
                this.leave_scope();
            }
            StatementKind::ForEach { kind, scope, target, subject, body } => {
                let turn = Turn { labels, scope, target, body };
                let value = this.loop_subject(turn, subject);
                match kind {
                    ForEachKind::In => this.for_in(turn, value, end),
                    ForEachKind::Of => this.for_of(turn, value, subject, end),
                    ForEachKind::AwaitOf => this.for_await(turn, value, subject, end),
                }
            }
            _ => unreachable!("the caller matched a loop"),
        });
        self.builder.bind(end);
    }

    fn repeat(
        &mut self,
        test: Option<ExpressionId>,
        body: StatementId,
        labels: &[Atom],
        end: Label,
        step: impl FnOnce(&mut Self),
    ) {
        let header = self.builder.loop_header();
        test.into_iter().for_each(|test| self.branch(test, false, end));
        self.loop_body(body, labels);
        step(self);
        self.emit(Loop { target: header });
    }

    fn loop_body(&mut self, body: StatementId, labels: &[Atom]) {
        let next = self.builder.label();
        self.with_target(Keyword::Continue, labels, next, |this| this.statement(body));
        self.builder.bind(next);
    }

    /// Returns the register of the loop's scope, if each turn needs a copy of that.
    ///
    /// <https://tc39.es/ecma262/#sec-createperiterationenvironment>
    fn for_init(&mut self, init: StatementId) -> Option<Register> {
        let closure_count = self.scopes.closure_count;
        let declaration = match self.ast[init].kind {
            StatementKind::Variables(declaration) => declaration,
            StatementKind::Expression(expression) => {
                self.effect(expression);
                return None;
            }
            _ => unreachable!("the parser allows nothing else here"),
        };
        self.declaration(declaration);
        let is_copied = declaration.kind == DeclarationKind::Let && self.innermost_scope().has_slots;
        let scope = is_copied.then(|| self.scope_register())?;
        if self.scopes.closure_count != closure_count {
            self.emit(CloneScope { scope: Update(scope) });
        }
        Some(scope)
    }

    /// Evaluates what is iterated, with the loop's own variables in their dead zones.
    fn loop_subject(&mut self, turn: Turn<'_>, subject: ExpressionId) -> Register {
        if let StatementKind::Variables(declaration) = self.ast[turn.target].kind
            && self.ast[declaration.declarators][0].value.is_some()
        {
            self.declaration(declaration);
        }
        let value = self.temporary();
        self.enter_scope_with(turn.scope, ScopeOptions { is_dead: true, ..Default::default() });
        self.expression(subject, value);
        self.leave_scope();
        self.builder.position = self.ast[subject].span.start;
        value
    }

    fn turn(&mut self, turn: Turn<'_>, value: Register) {
        let (target, kind) = match self.ast[turn.target].kind {
            StatementKind::Variables(declaration) => (self.ast[declaration.declarators][0].target, declaration.kind),
            StatementKind::Expression(target) => (target, DeclarationKind::Var),
            _ => unreachable!("the parser allows nothing else here"),
        };
        let mode = if kind == DeclarationKind::Var { Mode::Assign } else { Mode::Initialize };
        if let Some(name) = self.target_name(target).filter(|_| mode == Mode::Initialize) {
            self.scopes.presets.insert(name, value);
        }
        self.enter_scope(turn.scope);
        self.disposing(turn.scope, &[turn.target], |this| {
            if matches!(kind, DeclarationKind::Using | DeclarationKind::AwaitUsing) {
                this.add_resource(value);
            }
            this.with_temporaries(|this| this.bind_value(target, value, mode));
            this.loop_body(turn.body, turn.labels);
        });
        self.leave_scope();
    }

    fn for_in(&mut self, turn: Turn<'_>, object: Register, end: Label) {
        let (keys, cursor, key) = (self.temporary(), self.temporary(), self.temporary());
        self.emit(EnumerateKeys { keys: Write(keys), cursor: Write(cursor), object: Read(object) });
        let header = self.builder.loop_header();
        self.emit(NextKey { dst: Write(key), object: Read(object), keys: Read(keys), cursor: Update(cursor) });
        self.jump_if_is(Test::Empty, true, key, end);
        self.turn(turn, key);
        self.emit(Loop { target: header });
    }

    /// Calls a script's own `next` in plain instructions, so that an optimizer can inline it.
    fn for_of(&mut self, turn: Turn<'_>, value: Register, subject: ExpressionId, end: Label) {
        let iterator = self.open_iterator(value, Some(subject));
        let header = self.builder.loop_header();
        let call_next = |this: &mut Self| {
            this.call_method(value, iterator.next, iterator.iterator, &[]);
            this.unwrap_iterator_result(value, end);
        };
        self.if_is(Test::Object, iterator.next, call_next, |this| this.step_iterator(iterator, value, end));
        let region = self.protect(|this| this.turn(turn, value));
        self.emit(Loop { target: header });
        self.clean_up(region, |this| this.close_iterator(iterator), |this| this.abort_iterator(iterator));
    }

    fn for_await(&mut self, turn: Turn<'_>, value: Register, subject: ExpressionId, end: Label) {
        let OpenedIterator { iterator, next } = self.get_iterator(Runtime::GetAsyncIterator, value, subject);
        let header = self.builder.loop_header();
        self.call_method(value, next, iterator, &[]);
        self.await_value(value, value);
        self.unwrap_iterator_result(value, end);
        let region = self.protect(|this| this.turn(turn, value));
        self.emit(Loop { target: header });
        let abort = |this: &mut Self| this.try_catch(|this| this.call_return(iterator, true, |_, _| {}), |_, _| {});
        self.clean_up(region, |this| this.call_return(iterator, true, Self::require_iterator_result), abort);
    }

    /// Gets the iterator object itself, where [`Self::open_iterator`] may do without one.
    pub(super) fn get_iterator(
        &mut self,
        operation: Runtime,
        iterable: Register,
        source: ExpressionId,
    ) -> OpenedIterator {
        let (iterator, next) = (self.temporary(), self.temporary());
        self.blame(source);
        self.runtime_into(iterator, operation, &[iterable]);
        self.get_property(next, iterator, "next");
        OpenedIterator { iterator, next }
    }

    /// Calls an iterator's `return` method if it has one, and hands the result to `check`.
    pub(super) fn call_return(&mut self, iterator: Register, is_async: bool, check: impl FnOnce(&mut Self, Register)) {
        let result = self.temporary();
        self.get_property(result, iterator, "return");
        self.only_if_is(Test::Nullish, false, result, |this| {
            this.call_method(result, result, iterator, &[]);
            if is_async {
                this.await_value(result, result);
            }
            check(this, result);
        });
    }

    pub(super) fn require_iterator_result(&mut self, result: Register) {
        self.only_if_is(Test::Object, false, result, |this| {
            this.throw_fault(Fault::IteratorResultNotObject, Some(result))
        });
    }

    pub(super) fn jump_if_done(&mut self, result: Register, done: Label) {
        self.require_iterator_result(result);
        self.with_temporaries(|this| {
            let is_done = this.temporary();
            this.get_property(is_done, result, "done");
            this.jump_if(is_done, true, done);
        });
    }

    /// Replaces an iterator's result with its value, or jumps to `done`.
    fn unwrap_iterator_result(&mut self, result: Register, done: Label) {
        self.jump_if_done(result, done);
        self.get_property(result, result, "value");
    }

    pub(super) fn open_iterator(&mut self, iterable: Register, source: Option<ExpressionId>) -> OpenedIterator {
        let (iterator, next, site) = (self.temporary(), self.temporary(), self.sites.flags());
        source.into_iter().for_each(|source| self.blame(source));
        self.emit(OpenIterator { iterator: Write(iterator), next: Write(next), iterable: Read(iterable), site });
        OpenedIterator { iterator, next }
    }

    pub(super) fn step_iterator(
        &mut self,
        OpenedIterator { iterator, next }: OpenedIterator,
        dst: Register,
        done: Label,
    ) {
        let site = self.sites.flags();
        self.emit(StepIterator { dst: Write(dst), iterator: Read(iterator), next: Update(next), site });
        self.jump_if_is(Test::Empty, true, dst, done);
    }

    pub(super) fn close_iterator(&mut self, OpenedIterator { iterator, next }: OpenedIterator) {
        self.emit(CloseIterator { iterator: Read(iterator), next: Read(next) });
    }

    pub(super) fn abort_iterator(&mut self, OpenedIterator { iterator, next }: OpenedIterator) {
        self.runtime(Runtime::AbortIterator, &[iterator, next]);
    }
}
