//! Generators and async functions: `yield`, `yield*` and `await`.

use carnot_syntax::ast::ExpressionId;

use super::Generator;
use super::iteration::OpenedIterator;
use crate::Instruction::{LoadInt, Loop, Return, Suspend, Throw};
use crate::{Count, Fault, FunctionKind, Int, Read, Register, Resumption, Runtime, Suspension, Test, Write};

impl Generator<'_> {
    fn coroutine_register(&self) -> Register {
        self.coroutine.expect("the parser allows this only in a coroutine")
    }

    fn is_async_generator(&self) -> bool {
        self.info.kind == FunctionKind::AsyncGenerator
    }

    /// Creates the coroutine of a generator or module, and hands it to the caller.
    pub(super) fn start_coroutine(&mut self) {
        let coroutine = self.runtime_value(Runtime::NewCoroutine, &[]);
        self.coroutine = Some(coroutine);
        self.with_temporaries(|this| {
            let saved = this.registers.len();
            let (sent, mode) = (this.temporary(), this.temporary());
            this.suspend(Suspension::Start, coroutine, saved, sent, mode);
            if this.info.kind != FunctionKind::Module {
                this.obey_resumption(sent, mode, false);
            }
        });
    }

    /// Whatever an async function throws, even in its parameters, rejects its promise.
    pub(super) fn async_function(&mut self, contents: impl FnOnce(&mut Self)) {
        let coroutine = self.runtime_value(Runtime::NewCoroutine, &[]);
        self.coroutine = Some(coroutine);
        self.try_catch(contents, |this, error| {
            this.runtime_into(error, Runtime::RejectAsync, &[coroutine, error]);
            this.emit(Return { value: Read(error) });
        });
    }

    pub(super) fn resolve_async(&mut self, value: Register) {
        self.with_temporaries(|this| {
            let promise = this.runtime_value(Runtime::ResolveAsync, &[this.coroutine_register(), value]);
            this.emit(Return { value: Read(promise) });
        });
    }

    fn suspend(&mut self, reason: Suspension, value: Register, saved: usize, sent: Register, mode: Register) {
        let (coroutine, saved) = (Read(self.coroutine_register()), Count(saved as u16));
        self.emit(Suspend { coroutine, reason, value: Read(value), saved, sent: Write(sent), mode: Write(mode) });
    }

    /// <https://tc39.es/ecma262/#await>
    pub(super) fn await_value(&mut self, value: Register, dst: Register) {
        self.with_temporaries(|this| {
            let saved = this.registers.len();
            let (sent, mode) = (this.scratch_for(dst), this.temporary());
            this.runtime_into(mode, Runtime::Await, &[this.coroutine_register(), value]);
            this.suspend(Suspension::Await, mode, saved, sent, mode);
            this.only_if(mode, true, |this| this.emit(Throw { value: Read(sent) }));
            this.move_to(dst, sent);
        });
    }

    pub(super) fn yield_expression(&mut self, argument: Option<ExpressionId>, dst: Register) {
        let saved = self.registers.len();
        let sent = self.scratch_for(dst);
        let mut value = match argument {
            Some(argument) => self.operand_or(argument, sent),
            None => self.undefined(),
        };
        if self.is_async_generator() {
            self.await_value(value, sent);
            value = sent;
        }
        let mode = self.temporary();
        self.suspend(Suspension::Yield, value, saved, sent, mode);
        self.obey_resumption(sent, mode, self.is_async_generator());
        self.move_to(dst, sent);
    }

    /// Throws or returns if the generator was resumed to do that.
    fn obey_resumption(&mut self, sent: Register, mode: Register, awaits_return: bool) {
        self.only_if(mode, true, |this| {
            this.only_if_resumed_by(Resumption::Throw, mode, |this| this.emit(Throw { value: Read(sent) }));
            if awaits_return {
                this.await_value(sent, sent);
            }
            this.return_value(sent);
        });
    }

    fn only_if_resumed_by(&mut self, resumption: Resumption, mode: Register, then: impl FnOnce(&mut Self)) {
        let end = self.builder.label();
        self.jump_unless_equal(mode, resumption as i32, end);
        self.with_temporaries(then);
        self.builder.bind(end);
    }

    /// `yield*`: <https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation>
    pub(super) fn delegate(&mut self, argument: ExpressionId, dst: Register) {
        let is_async = self.is_async_generator();
        let value = self.fresh_operand(argument);
        let operation = if is_async { Runtime::GetAsyncIterator } else { Runtime::GetIterator };
        let inner = self.get_iterator(operation, value, argument);
        let (received, mode) = (self.undefined(), self.integer(Resumption::Next as i32));
        let (header, done) = (self.builder.loop_header(), self.builder.label());

        self.choose_delegated_method(inner, received, mode, value);
        self.call_method(value, value, inner.iterator, &[received]);
        if is_async {
            self.await_value(value, value);
        }
        self.jump_if_done(value, done);
        if is_async {
            self.get_property(value, value, "value");
            self.suspend(Suspension::Yield, value, self.registers.len(), received, mode);
            self.await_returned_value(received, mode);
        } else {
            self.suspend(Suspension::YieldResult, value, self.registers.len(), received, mode);
        }
        self.emit(Loop { target: header });

        self.builder.bind(done);
        self.get_property(value, value, "value");
        self.only_if_resumed_by(Resumption::Return, mode, |this| this.return_value(value));
        self.move_to(dst, value);
    }

    /// Finds the inner iterator's method for the way in which the outer generator was resumed.
    fn choose_delegated_method(&mut self, inner: OpenedIterator, received: Register, mode: Register, method: Register) {
        let is_async = self.is_async_generator();
        let throw = |this: &mut Self| {
            this.get_property(method, inner.iterator, "throw");
            this.only_if_is(Test::Nullish, true, method, |this| {
                this.call_return(inner.iterator, is_async, Self::require_iterator_result);
                this.throw_fault(Fault::IteratorHasNoThrow, None);
            });
        };
        let finish = |this: &mut Self| {
            this.get_property(method, inner.iterator, "return");
            this.only_if_is(Test::Nullish, true, method, |this| {
                if is_async {
                    this.await_value(received, received);
                }
                this.return_value(received);
            });
        };
        self.move_to(method, inner.next);
        self.only_if(mode, true, |this| {
            this.either(|this, other| this.jump_unless_equal(mode, Resumption::Throw as i32, other), throw, finish);
        });
    }

    /// <https://tc39.es/ecma262/#sec-asyncgeneratorunwrapyieldresumption>
    fn await_returned_value(&mut self, received: Register, mode: Register) {
        self.only_if_resumed_by(Resumption::Return, mode, |this| {
            this.try_catch(
                |this| this.await_value(received, received),
                |this, error| {
                    this.move_to(received, error);
                    this.emit(LoadInt { dst: Write(mode), value: Int(Resumption::Throw as i32) });
                },
            );
        });
    }
}
