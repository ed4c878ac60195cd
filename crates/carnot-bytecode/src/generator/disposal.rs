//! `using` and `await using`.
//!
//! Each declaration runs at most once per entry of its scope, so the stack of resources is a fixed set of registers.

use carnot_syntax::ast::{DeclarationKind, StatementId, StatementKind};
use carnot_syntax::scope::{ScopeFlags, ScopeId};

use super::Generator;
use super::control::Completion;
use crate::Instruction::{LoadBoolean, LoadEmpty, LoadInt};
use crate::{Int, Register, Runtime, Test, Write};

#[derive(Clone, Copy)]
pub(super) struct Resource {
    value: Register,
    /// Empty until the declaration has run, and undefined if the value is nullish.
    method: Register,
    is_async: bool,
}

/// An `await using` of nothing owes one `await`, unless a real resource has paid it.
#[derive(Clone, Copy)]
struct Debt {
    needs_await: Register,
    has_awaited: Register,
}

impl Generator<'_> {
    /// Compiles `body`, and then the disposal of what `statements`, which are directly in `scope`, declare.
    pub(super) fn disposing(&mut self, scope: ScopeId, statements: &[StatementId], body: impl FnOnce(&mut Self)) {
        let ast = self.ast;
        if !ast[scope].flags.contains(ScopeFlags::HAS_USING) {
            return body(self);
        }
        let mut resources = Vec::new();
        for &statement in statements {
            if let StatementKind::Variables(declaration) = ast[statement].kind
                && matches!(declaration.kind, DeclarationKind::Using | DeclarationKind::AwaitUsing)
            {
                let is_async = declaration.kind == DeclarationKind::AwaitUsing;
                for _ in &ast[declaration.declarators] {
                    resources.push(Resource {
                        value: self.undefined(),
                        method: self.produce(|dst| LoadEmpty { dst }),
                        is_async,
                    });
                }
            }
        }
        resources.reverse();
        self.resources.extend(&resources);
        let is_async = ast[scope].flags.contains(ScopeFlags::HAS_AWAIT_USING);
        self.try_finally(body, |this, completion| this.dispose_all(&resources, is_async, completion));
    }

    /// <https://tc39.es/proposal-explicit-resource-management/#sec-adddisposableresource>
    pub(super) fn add_resource(&mut self, value: Register) {
        let resource = self.resources.pop().expect("`disposing` reserved one for each declaration");
        self.move_to(resource.value, value);
        self.with_temporaries(|this| {
            let is_async = this.boolean(resource.is_async);
            this.runtime_into(resource.method, Runtime::GetDisposeMethod, &[value, is_async]);
        });
    }

    /// <https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources>
    fn dispose_all(&mut self, last_to_first: &[Resource], is_async: bool, completion: Completion) {
        let debt = is_async.then(|| Debt { needs_await: self.boolean(false), has_awaited: self.boolean(false) });
        for &resource in last_to_first {
            self.only_if_is(Test::Empty, false, resource.method, |this| {
                let owe = |this: &mut Self| {
                    if let Some(debt) = debt.filter(|_| resource.is_async) {
                        this.emit(LoadBoolean { dst: Write(debt.needs_await), value: true });
                    }
                };
                this.if_is(Test::Undefined, resource.method, owe, |this| this.dispose(resource, debt, completion));
            });
        }
        debt.into_iter().for_each(|debt| self.settle_debt(debt));
    }

    fn dispose(&mut self, resource: Resource, debt: Option<Debt>, completion: Completion) {
        debt.into_iter().filter(|_| !resource.is_async).for_each(|debt| self.settle_debt(debt));
        let call = |this: &mut Self| {
            let result = this.temporary();
            this.call_method(result, resource.method, resource.value, &[]);
            if let Some(debt) = debt.filter(|_| resource.is_async) {
                this.emit(LoadBoolean { dst: Write(debt.has_awaited), value: true });
                this.await_value(result, result);
            }
        };
        self.try_catch(call, |this, error| {
            let is_first = this.builder.label();
            this.jump_unless_equal(completion.kind, Completion::THROW, is_first);
            this.runtime_into(error, Runtime::NewSuppressedError, &[error, completion.value]);
            this.builder.bind(is_first);
            this.move_to(completion.value, error);
            this.emit(LoadInt { dst: Write(completion.kind), value: Int(Completion::THROW) });
        });
    }

    fn settle_debt(&mut self, debt: Debt) {
        self.only_if(debt.needs_await, true, |this| {
            this.only_if(debt.has_awaited, false, |this| {
                let nothing = this.undefined();
                this.await_value(nothing, nothing);
                this.emit(LoadBoolean { dst: Write(debt.needs_await), value: false });
            });
        });
    }
}
