//! Leaving statements early: `break`, `continue`, `return`, `try` and `finally`.
//!
//! Code that must run on the way out is compiled once its region is complete, outside the handlers within it. An
//! exit jumps to a label that the region hands out, and is taken up again after the cleanup.

use carnot_syntax::Atom;
use carnot_syntax::ast::{Catch, ExpressionId, ExpressionKind, StatementId};

use super::Generator;
use super::builder::Stretch;
use super::pattern::Mode;
use crate::Instruction::{LoadInt, LoadUndefined, Return, Throw};
use crate::{FunctionKind, Int, Label, Read, Register, Write};

/// A statement that is being compiled, as far as it matters to exits.
pub(super) enum Control {
    Target { keyword: Keyword, labels: Vec<Atom>, needs_label: bool, target: Label },
    Region { value: Register, exits: Vec<(Exit, Label)> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// Leaves the controls above the one at `depth`.
    Jump {
        target: Label,
        depth: usize,
    },
    Return,
}

/// Compiled code whose exits and exceptions have yet to be routed.
pub(super) struct Region {
    pub stretch: Stretch,
    /// Holds what is being returned or thrown.
    pub value: Register,
    pub exits: Vec<(Exit, Label)>,
}

/// How a region ended, while its finalizer runs.
#[derive(Clone, Copy)]
pub(super) struct Completion {
    pub kind: Register,
    pub value: Register,
}

impl Completion {
    const NORMAL: i32 = 0;
    pub const THROW: i32 = 1;
    const FIRST_EXIT: i32 = 2;
}

impl Generator<'_> {
    /// Compiles `body`, in which the keyword leads to `target`.
    pub(super) fn with_target(
        &mut self,
        keyword: Keyword,
        labels: &[Atom],
        target: Label,
        body: impl FnOnce(&mut Self),
    ) {
        self.controls.push(Control::Target { keyword, labels: labels.to_vec(), needs_label: false, target });
        body(self);
        self.controls.pop();
    }

    pub(super) fn labeled_statement(&mut self, labels: Vec<Atom>, body: StatementId) {
        let target = self.builder.label();
        self.controls.push(Control::Target { keyword: Keyword::Break, labels, needs_label: true, target });
        self.statement(body);
        self.controls.pop();
        self.builder.bind(target);
    }

    pub(super) fn find_exit(&self, wanted: Keyword, label: Option<Atom>) -> Exit {
        let exit = self.controls.iter().enumerate().rev().find_map(|(depth, control)| match control {
            Control::Target { keyword, labels, needs_label, target }
                if *keyword == wanted && label.map_or(!needs_label, |label| labels.contains(&label)) =>
            {
                Some(Exit::Jump { target: *target, depth })
            }
            _ => None,
        });
        exit.expect("the parser checked that there is a target")
    }

    /// The label to jump to for an exit, and the register in which a value is expected there.
    pub(super) fn route(&mut self, exit: Exit) -> Option<(Label, Option<Register>)> {
        let floor = if let Exit::Jump { depth, .. } = exit { depth } else { 0 };
        for control in self.controls[floor..].iter_mut().rev() {
            if let Control::Region { value, exits } = control {
                let index = exits.iter().position(|&(known, _)| known == exit).unwrap_or_else(|| {
                    exits.push((exit, self.builder.label()));
                    exits.len() - 1
                });
                return Some((exits[index].1, Some(*value)));
            }
        }
        if let Exit::Jump { target, .. } = exit { Some((target, None)) } else { None }
    }

    /// `value` matters only to a return.
    pub(super) fn take_exit(&mut self, exit: Exit, value: Register) {
        match self.route(exit) {
            Some((label, carrier)) => {
                carrier.into_iter().filter(|_| exit == Exit::Return).for_each(|carrier| self.move_to(carrier, value));
                self.jump(label);
            }
            None if self.info.kind == FunctionKind::Async => self.resolve_async(value),
            None => self.emit(Return { value: Read(value) }),
        }
    }

    pub(super) fn return_value(&mut self, value: Register) {
        self.take_exit(Exit::Return, value);
    }

    pub(super) fn return_undefined(&mut self) {
        self.with_temporaries(|this| {
            let value = this.undefined();
            this.return_value(value);
        });
    }

    pub(super) fn return_expression(&mut self, expression: ExpressionId) {
        if self.must_stop() {
            return;
        }
        self.with_temporaries(|this| match this.ast[expression].kind {
            ExpressionKind::Conditional { test, consequent, alternate } => {
                this.if_else(test, |this| this.return_expression(consequent), |this| this.return_expression(alternate));
            }
            ExpressionKind::Sequence(list) => {
                let last = this.all_but_last(&this.ast[list]);
                this.return_expression(last);
            }
            _ if this.info.kind == FunctionKind::AsyncGenerator => {
                let value = this.fresh_operand(expression);
                this.await_value(value, value);
                this.return_value(value);
            }
            _ => {
                let value = this.operand(expression);
                this.tick(this.statement_start, false);
                this.return_value(value);
            }
        });
    }

    pub(super) fn protect(&mut self, body: impl FnOnce(&mut Self)) -> Region {
        let value = self.temporary();
        self.protect_with(value, body)
    }

    fn protect_with(&mut self, value: Register, body: impl FnOnce(&mut Self)) -> Region {
        self.controls.push(Control::Region { value, exits: Vec::new() });
        let stretch = self.stretch(body);
        let Some(Control::Region { exits, .. }) = self.controls.pop() else { unreachable!("controls nest") };
        Region { stretch, value, exits }
    }

    pub(super) fn stretch(&mut self, body: impl FnOnce(&mut Self)) -> Stretch {
        let start = self.builder.pin();
        self.with_temporaries(body);
        self.builder.stretch_from(start)
    }

    /// Compiles the abrupt ways out of a region, with a copy of the cleanup for each. Nothing falls in or out.
    pub(super) fn clean_up(&mut self, region: Region, on_exit: impl Fn(&mut Self), on_throw: impl FnOnce(&mut Self)) {
        for (exit, label) in region.exits {
            self.builder.bind(label);
            self.with_temporaries(&on_exit);
            self.take_exit(exit, region.value);
        }
        self.builder.bind_handler(region.stretch, region.value);
        self.with_temporaries(on_throw);
        self.emit(Throw { value: Read(region.value) });
    }

    pub(super) fn try_catch(&mut self, body: impl FnOnce(&mut Self), handler: impl FnOnce(&mut Self, Register)) {
        let (stretch, end) = (self.stretch(body), self.builder.label());
        self.jump(end);
        self.with_temporaries(|this| {
            let exception = this.temporary();
            this.builder.bind_handler(stretch, exception);
            handler(this, exception);
        });
        self.builder.bind(end);
    }

    /// Compiles the finalizer once, and dispatches on how the body ended after it.
    pub(super) fn try_finally(&mut self, body: impl FnOnce(&mut Self), finalizer: impl FnOnce(&mut Self, Completion)) {
        let completion = Completion { kind: self.temporary(), value: self.temporary() };
        self.builder.emit_default(completion.value, LoadUndefined { dst: Write(completion.value) });
        let region = self.protect_with(completion.value, body);
        let (entry, end) = (self.builder.label(), self.builder.label());
        let enter = |this: &mut Self, kind| {
            this.emit(LoadInt { dst: Write(completion.kind), value: Int(kind) });
            this.jump(entry);
        };
        enter(self, Completion::NORMAL);
        for (kind, &(_, label)) in (Completion::FIRST_EXIT..).zip(&region.exits) {
            self.builder.bind(label);
            enter(self, kind);
        }
        self.builder.bind_handler(region.stretch, completion.value);
        enter(self, Completion::THROW);

        self.builder.bind(entry);
        self.with_temporaries(|this| finalizer(this, completion));
        self.jump_if(completion.kind, false, end);
        for (kind, (exit, _)) in (Completion::FIRST_EXIT..).zip(region.exits) {
            let next = self.builder.label();
            self.jump_unless_equal(completion.kind, kind, next);
            self.take_exit(exit, completion.value);
            self.builder.bind(next);
        }
        self.emit(Throw { value: Read(completion.value) });
        self.builder.bind(end);
    }

    /// <https://tc39.es/ecma262/#sec-try-statement-runtime-semantics-evaluation>
    pub(super) fn try_statement(&mut self, block: StatementId, handler: Option<Catch>, finalizer: Option<StatementId>) {
        let guarded = |this: &mut Self| match handler {
            Some(handler) => {
                this.try_catch(|this| this.statement(block), |this, error| this.catch_clause(handler, error))
            }
            None => this.statement(block),
        };
        let Some(finalizer) = finalizer else { return guarded(self) };
        self.try_finally(guarded, |this, _| {
            // A finalizer's own completion value counts only if it leaves abruptly.
            let saved = this.completion.map(|completion| (completion, this.copy(completion)));
            this.reset_completion();
            this.statement(finalizer);
            saved.into_iter().for_each(|(completion, saved)| this.move_to(completion, saved));
        });
    }

    fn catch_clause(&mut self, clause: Catch, error: Register) {
        self.reset_completion();
        if let Some(name) = clause.parameter.and_then(|parameter| self.target_name(parameter)) {
            self.scopes.presets.insert(name, error);
        }
        self.enter_scope(clause.scope);
        if let Some(parameter) = clause.parameter {
            self.with_temporaries(|this| this.bind_value(parameter, error, Mode::Initialize));
        }
        self.statement(clause.body);
        self.leave_scope();
    }
}
