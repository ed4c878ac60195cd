//! Calls and constructions: finding out what is called, and calling what is not inlined.

use std::mem::offset_of;

use carnot_asm::Condition;
use carnot_bytecode::{CallSite, FunctionKind, Write};
use carnot_ir::{Alias, Convention, Format, NodeId, Op, Place, Repr, Type};
use carnot_vm::cache::{CallCache, CallState};
use carnot_vm::*;

use super::{Build, Builder, Join, Resume};
use crate::convention::{ARGUMENTS, FLAGS};
use crate::operations::Operation;

/// A phi of at most this many known functions becomes a call of each.
const MOST_TARGETS: usize = 4;

impl Builder<'_> {
    pub(super) fn call_cache<'a>(&self, site: CallSite) -> &'a CallCache {
        // SAFETY: the site comes from an instruction of this function.
        unsafe { self.feedback().call(site) }
    }

    /// The record of a callee, if the graph alone tells.
    fn known_record(&self, callee: NodeId) -> Option<Gc<Record>> {
        let allocated =
            || self.initial_word(callee, Closure::RECORD_OFFSET).filter(|_| self.type_of(callee) == Type::CALLABLE);
        self.cell_of::<ObjectBase>(callee).and_then(Object::record).or_else(|| self.cell_of(allocated()?))
    }

    /// Guards that the callee is what the site has met. Gives a node that says more of it, and its record.
    fn identify(&mut self, callee: NodeId, site: Option<CallSite>) -> Build<(NodeId, Option<Gc<Record>>)> {
        let cache = site.map(|site| self.call_cache(site));
        if cache.is_some_and(|cache| cache.state.get() == CallState::Unused) {
            self.skip_unused()?;
        }
        let cache = cache.filter(|_| self.known_record(callee).is_none() && self.trusts_feedback());
        if let Some(only) = cache.and_then(|cache| cache.callee.get()) {
            return Ok((self.guard_equals(callee, only.into())?, only.record()));
        }
        let Some(record) = cache.and_then(|cache| cache.record.get()) else {
            return Ok((callee, self.known_record(callee)));
        };
        self.guard_type(callee, Type::CALLABLE)?;
        let actual = self.load_value(Place::word(Closure::RECORD_OFFSET, Alias::CONSTANT), &[callee], Type::INTERNAL);
        self.guard_equals(actual, record.into())?;
        Ok((callee, Some(record)))
    }

    pub(super) fn call_instruction(
        &mut self,
        dst: Write,
        callee: NodeId,
        this: NodeId,
        arguments: &[NodeId],
        site: CallSite,
    ) -> Build<()> {
        let results = self.call_paths(callee, this, arguments, Some(site));
        Err(self.scatter(results, dst))
    }

    pub(super) fn call(&mut self, callee: NodeId, this: NodeId, arguments: &[NodeId], site: Option<CallSite>) -> Build {
        let results = self.call_paths(callee, this, arguments, site);
        self.meet(results)
    }

    /// Builds a call, and returns each path on which it has a result.
    fn call_paths(&mut self, callee: NodeId, this: NodeId, arguments: &[NodeId], site: Option<CallSite>) -> Join {
        let mut results = Join::default();
        let count = site.map_or(u32::MAX, |site| self.call_cache(site).count.get());
        let last = self.identify(callee, site).and_then(|(callee, record)| {
            let candidates = self.candidates(callee).filter(|_| record.is_none());
            let Some((&last, others)) = candidates.as_deref().and_then(<[_]>::split_last) else {
                return self.call_target(&mut results, (callee, record), this, arguments, count);
            };
            for &candidate in others {
                let (is_this_one, mut unused) = (self.compare(Condition::Equal, callee, candidate), Join::default());
                self.when(is_this_one, &mut unused, |builder| {
                    let value = builder.call_target(
                        &mut results,
                        (candidate, builder.known_record(candidate)),
                        this,
                        arguments,
                        count,
                    );
                    builder.arrive(&mut results, value);
                    Err(super::Unreachable)
                })?;
            }
            self.call_target(&mut results, (last, self.known_record(last)), this, arguments, count)
        });
        self.arrive(&mut results, last);
        results
    }

    /// The functions that a phi chooses among, as the load of a method from several shapes makes.
    fn candidates(&self, callee: NodeId) -> Option<Vec<NodeId>> {
        // The phi of a loop has only its first input so far.
        let mut inputs = Some(self.graph.inputs(callee).to_vec())
            .filter(|inputs| self.graph[callee].op == Op::Phi && inputs.len() > 1)?;
        inputs.sort_unstable();
        inputs.dedup();
        (inputs.len() <= MOST_TARGETS
            && inputs.iter().all(|&input| self.value_of(input).is_some_and(Value::is_callable)))
        .then_some(inputs)
    }

    /// Gives the result, or else adds the paths of an inlined function to `results`.
    fn call_target(
        &mut self,
        results: &mut Join,
        (callee, record): (NodeId, Option<Gc<Record>>),
        this: NodeId,
        arguments: &[NodeId],
        count: u32,
    ) -> Build {
        if let Some(bound) =
            self.cell_of::<BoundFunction>(callee).filter(|bound| bound.target.get().kind() != Kind::BoundFunction)
        {
            let leading: Vec<_> = bound
                .arguments
                .get()
                .into_iter()
                .flat_map(|list| list.iter())
                .take(32)
                .map(|value| self.constant(value))
                .collect();
            if leading.len() < 32 {
                let (target, this) = (self.constant(bound.target.get().into()), self.constant(bound.this.get()));
                return self.call_target(
                    results,
                    (target, self.known_record(target)),
                    this,
                    &[&leading, arguments].concat(),
                    count,
                );
            }
        }
        if let Some(result) =
            self.leaf_of(callee).map(|leaf| self.call_leaf(leaf, this, arguments)).transpose()?.flatten()
        {
            return Ok(result);
        }
        if let Some(feedback) = record.and_then(|record| self.inlinable(record, count)) {
            let undefined = self.undefined();
            results.extend(self.inline(feedback, callee, this, undefined, arguments));
            return Err(super::Unreachable);
        }
        if record.is_none() {
            self.note_obstacle(None, recorder::Obstacle::ManyCallees);
            self.require_callee(callee, false)?;
        }
        Ok(self.invoke(callee, record, offset_of!(Record, entry), this, arguments))
    }

    /// What the compilers know of a native function of this realm.
    fn leaf_of(&self, callee: NodeId) -> Option<Leaf> {
        let function = self.cell_of::<NativeFunction>(callee)?;
        function.native.leaf.filter(|_| {
            function.object().record().is_some_and(|record| record.realm.get() == self.feedback().realm.get())
        })
    }

    pub(super) fn require_callee(&mut self, callee: NodeId, constructs: bool) -> Build<()> {
        let check = |this: &mut Self, is_bad: NodeId| match this.trusts_feedback() {
            true => this.guard_not(is_bad),
            false => this.when(is_bad, &mut Join::default(), |this| {
                let constructs = this.word(constructs.into());
                this.operation(Operation::BadCallee, &[callee, constructs]);
                Err(this.rethrow())
            }),
        };
        let is_callable = self.is(callee, Type::CALLABLE);
        let is_other = self.not(is_callable);
        check(self, is_other)?;
        if !constructs {
            return Ok(());
        }
        let flags = self.load(Place::new(FLAGS, Format::U8, Alias::OTHER), Repr::Int32, &[callee]);
        let is_constructor = self.has_bits(flags, ObjectBase::CONSTRUCTOR);
        let is_other = self.not(is_constructor);
        check(self, is_other)
    }

    /// Calls through the entry at this offset of the callee's record.
    fn invoke(
        &mut self,
        callee: NodeId,
        record: Option<Gc<Record>>,
        entry: usize,
        this: NodeId,
        arguments: &[NodeId],
    ) -> NodeId {
        let in_registers = arguments.len().min(ARGUMENTS.len());
        if arguments.len() > in_registers {
            self.spill(arguments.iter().enumerate().skip(in_registers).map(|(index, &argument)| (1 + index, argument)));
        }
        record.into_iter().for_each(|record| self.keep_alive(record.into()));
        let convention = Convention::JavaScript { count: arguments.len() as u16, indirect: record.is_none() };
        let inputs = [&[callee, this], &arguments[..in_registers]].concat();
        self.throwing_call(record.map_or(0, Gc::address) + entry, convention, &inputs, Resume::WithResult)
    }

    pub(super) fn construct(
        &mut self,
        callee: NodeId,
        new_target: NodeId,
        arguments: &[NodeId],
        site: CallSite,
    ) -> Build {
        let (identified, record) = self.identify(callee, Some(site))?;
        let (new_target, callee) = (if new_target == callee { identified } else { new_target }, identified);
        let is_known = self.cell_of::<ObjectBase>(callee).is_some_and(Object::is_constructor);
        if !is_known {
            self.require_callee(callee, true)?;
        }
        if matches!(self.leaf_of(callee), Some(Leaf::ArrayConstructor)) && new_target == callee && arguments.len() != 1
        {
            return Ok(self.new_array(arguments));
        }
        let feedback = record.and_then(|record| self.inlinable(record, self.call_cache(site).count.get()));
        let Some((feedback, this)) =
            feedback.and_then(|feedback| Some((feedback, self.create_this(feedback.kind, new_target)?)))
        else {
            let result = self.invoke(callee, record, offset_of!(Record, construct_entry), new_target, arguments);
            return Ok(self.typed(result, Type::OBJECT));
        };
        let results = self.inline(feedback, callee, this, new_target, arguments);
        let result = self.meet(results)?;
        if feedback.kind == FunctionKind::DerivedConstructor {
            return Ok(result);
        }
        let is_object = self.is(result, Type::OBJECT);
        Ok(self.select(is_object, result, this))
    }

    /// The `this` for an inlined constructor, if its shape is known.
    fn create_this(&mut self, kind: FunctionKind, new_target: NodeId) -> Option<NodeId> {
        if kind == FunctionKind::DerivedConstructor {
            return Some(self.undefined());
        }
        let constructor = self.cell_of::<Constructor>(new_target)?;
        let shape = constructor.instance_shape.get()?;
        shape.settle_capacity();
        self.watch_cell(constructor);
        let this = self.allocate_object(shape, &[]);
        self.last_this = Some((this, shape));
        Some(this)
    }
}
