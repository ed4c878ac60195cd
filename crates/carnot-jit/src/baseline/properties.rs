//! Property access. The object is in `A1`.

use std::mem::offset_of;

use carnot_asm::Condition::*;
use carnot_asm::Size::{S8, S32};
use carnot_asm::Width::W64;
use carnot_asm::{Label, Register};
use carnot_bytecode::{Instruction, KeyedSite, NamedSite, Read, Write};
use carnot_vm::cache::{Handler, HandlerKind, KeyedCache, NamedCache, keyed};
use carnot_vm::{Array, CellState, ElementType, Kind, ObjectBase, PropertyCell, Shape, ShapeId, StringCell, Value};

use super::Compiler;
use crate::convention::*;
use crate::masm::Masm;
use crate::operations::Operation;
use crate::stubs::Stub;

/// The one kind of element that a keyed site has met.
#[derive(Clone, Copy)]
enum Elements {
    Dense,
    Typed(ElementType),
}

impl Elements {
    fn of(cache: &KeyedCache) -> Option<Self> {
        let kinds = cache.seen.get() & !(keyed::MISSING | keyed::DOUBLE_VALUE | keyed::DOUBLE_INDEX | keyed::OTHER);
        let typed = || {
            ElementType::ALL.iter().copied().find(|&each| keyed::typed(each) == kinds && Masm::is_simple_element(each))
        };
        if kinds == keyed::ARRAY { Some(Elements::Dense) } else { typed().map(Elements::Typed) }
    }

    fn check(self, masm: &mut Masm, slow: Label) {
        let kind = if let Elements::Typed(element_type) = self { element_type.kind() } else { Kind::Array };
        masm.branch_if_kind(A1, kind..=kind, false, slow);
        masm.branch_if_int(A2, false, slow);
    }
}

/// The handlers of a site that have one of the kinds, if there are any.
fn inlinable(cache: &NamedCache, kinds: &[HandlerKind]) -> Option<Vec<Handler>> {
    let is_cell = |handler: &Handler| handler.shape >= ShapeId::FIRST_OBJECT || handler.shape == ShapeId::STRING;
    Some(cache.handlers().filter(|handler| kinds.contains(&handler.kind) && is_cell(handler)).collect::<Vec<_>>())
        .filter(|handlers| !handlers.is_empty())
}

const LOADS: &[HandlerKind] = &[
    HandlerKind::Inline,
    HandlerKind::Overflow,
    HandlerKind::Cell,
    HandlerKind::ArrayLength,
    HandlerKind::StringLength,
];
const STORES: &[HandlerKind] = &[HandlerKind::Inline, HandlerKind::Overflow, HandlerKind::AddInline];

impl Compiler<'_> {
    fn named<'a>(&self, site: NamedSite) -> &'a NamedCache {
        // SAFETY: the site comes from an instruction of this function.
        unsafe { self.feedback.named(site) }
    }

    fn keyed<'a>(&self, site: KeyedSite) -> &'a KeyedCache {
        // SAFETY: the site comes from an instruction of this function.
        unsafe { self.feedback.keyed(site) }
    }

    /// Emits `body` for each handler, behind a test of its shape.
    fn by_shape(&mut self, handlers: Vec<Handler>, slow: Label, mut body: impl FnMut(&mut Self, Handler)) {
        for handler in &handlers {
            [self.vm.shape_by_id(handler.shape).map(Value::from), handler.data.map(Value::from)]
                .into_iter()
                .flatten()
                .for_each(|cell| self.keep_alive(cell));
        }
        let done = self.masm.label();
        self.masm.branch_if_cell(A1, false, slow);
        for (index, &handler) in handlers.iter().enumerate() {
            let next = (index + 1 < handlers.len()).then(|| self.masm.label());
            self.masm.branch(S32, NotEqual, at(A1, SHAPE), handler.shape.0 as i32, next.unwrap_or(slow));
            body(self, handler);
            if let Some(next) = next {
                self.masm.jump(done);
                self.masm.bind(next);
            }
        }
        self.masm.bind(done);
    }

    fn load_by_shape(&mut self, handlers: Vec<Handler>, slow: Label) {
        self.by_shape(handlers, slow, |this, handler| match (handler.kind, handler.cell()) {
            (_, Some(cell)) => {
                this.masm.mov_value(RESULT, cell.into());
                this.masm.load(W64, RESULT, at(RESULT, offset_of!(PropertyCell, value)));
                this.masm.branch_if_constant(RESULT, Value::EMPTY, true, slow);
            }
            (HandlerKind::ArrayLength | HandlerKind::StringLength, _) => {
                let offset = if handler.kind == HandlerKind::ArrayLength {
                    Array::LENGTH_OFFSET
                } else {
                    StringCell::LENGTH_OFFSET
                };
                this.masm.load(S32, RESULT, at(A1, offset));
                this.masm.branch(S32, Less, RESULT, 0, slow);
                this.masm.box_int(RESULT, RESULT);
            }
            _ => {
                let owner = this.slot_owner(handler);
                this.masm.load(W64, RESULT, at(owner, handler.offset.into()));
            }
        });
    }

    fn slot_owner(&mut self, handler: Handler) -> Register {
        if handler.kind != HandlerKind::Overflow {
            return A1;
        }
        self.masm.load(W64, RESULT, at(A1, ObjectBase::STORAGE_OFFSET));
        RESULT
    }

    fn store_by_shape(&mut self, handlers: Vec<Handler>, value: Register, defines: bool, slow: Label) {
        self.by_shape(handlers, slow, |this, handler| {
            if let Some(shape) = handler.new_shape() {
                if !defines {
                    this.masm.mov_value(RESULT, shape.into());
                    this.masm.load(W64, RESULT, at(RESULT, offset_of!(Shape, guard)));
                    this.masm.branch(S8, Equal, at(RESULT, DETAIL), CellState::Dead as i32, slow);
                }
                this.masm.store(S32, at(A1, SHAPE), shape.id().0 as i32);
            }
            let owner = this.slot_owner(handler);
            this.masm.store_field(owner, at(owner, handler.offset.into()), value);
        });
    }

    pub(super) fn get_named(&mut self, dst: Write, object: Read, site: NamedSite) {
        self.load([(A1, object)]);
        let cache = self.named(site);
        self.specialized(inlinable(cache, LOADS), Self::load_by_shape, |this| {
            this.pass_site(A2, site.0);
            this.call_stub(if cache.is_megamorphic() { Stub::GetMegamorphic } else { Stub::GetNamed });
        });
        self.store_result(dst);
    }

    pub(super) fn set_named(&mut self, object: Read, value: Read, site: NamedSite, defines: bool) {
        self.load([(A1, object), (A2, value)]);
        let fast = |this: &mut Self, handlers, slow| this.store_by_shape(handlers, A2, defines, slow);
        self.specialized(inlinable(self.named(site), STORES), fast, |this| {
            this.pass_site(A3, site.0);
            if defines { this.call(Operation::DefineNamed) } else { this.call_stub(Stub::SetNamed) }
        });
    }

    pub(super) fn get_keyed(&mut self, dst: Write, object: Read, key: Read, site: KeyedSite) {
        self.load([(A1, object), (A2, key)]);
        let fast = |this: &mut Self, elements: Elements, slow| {
            elements.check(&mut this.masm, slow);
            if let Elements::Typed(element_type) = elements {
                return this.masm.load_typed(element_type, slow);
            }
            this.masm.load_dense(slow);
            this.masm.branch(W64, Equal, RESULT, 0, slow);
        };
        self.specialized(Elements::of(self.keyed(site)), fast, |this| {
            this.pass_site(A3, site.0);
            this.call_stub(Stub::GetKeyed);
        });
        self.store_result(dst);
    }

    pub(super) fn set_keyed(&mut self, object: Read, key: Read, value: Read, site: KeyedSite) {
        self.load([(A1, object), (A2, key), (A3, value)]);
        let seen = self.site(site.0).plus(offset_of!(KeyedCache, seen) as i32);
        let fast = |this: &mut Self, elements: Elements, slow| {
            elements.check(&mut this.masm, slow);
            match elements {
                Elements::Dense => {
                    this.masm.store_dense(slow, |masm| masm.or_to_memory(S32, seen, keyed::MISSING as i32))
                }
                Elements::Typed(element_type) => this.masm.store_typed(element_type, slow),
            }
        };
        self.specialized(Elements::of(self.keyed(site)), fast, |this| {
            this.pass_site(A4, site.0);
            this.call_stub(Stub::SetKeyed);
        });
    }

    /// The handlers of a site that has met one private name, with that name.
    fn private_handlers(&self, site: KeyedSite, kinds: &[HandlerKind]) -> Option<(Vec<Handler>, Value)> {
        let cache = &self.keyed(site).named;
        Some((inlinable(cache, kinds)?, cache.name.get()?.raw()))
    }

    fn check_name(&mut self, name: Value, slow: Label) {
        self.keep_alive(name);
        self.masm.mov_value(RESULT, name);
        self.masm.branch(W64, NotEqual, A2, RESULT, slow);
    }

    pub(super) fn get_private(
        &mut self,
        instruction: &Instruction,
        dst: Write,
        object: Read,
        key: Read,
        site: KeyedSite,
    ) {
        self.load([(A1, object), (A2, key)]);
        let fast = |this: &mut Self, (handlers, name), slow| {
            this.check_name(name, slow);
            this.load_by_shape(handlers, slow);
        };
        self.specialized(self.private_handlers(site, LOADS), fast, |this| this.execute_for_result(instruction, dst));
        self.store_result(dst);
    }

    pub(super) fn set_private(
        &mut self,
        instruction: &Instruction,
        object: Read,
        key: Read,
        value: Read,
        site: KeyedSite,
    ) {
        self.load([(A1, object), (A2, key), (A3, value)]);
        let fast = |this: &mut Self, (handlers, name), slow| {
            this.check_name(name, slow);
            this.store_by_shape(handlers, A3, true, slow);
        };
        self.specialized(self.private_handlers(site, STORES), fast, |this| {
            this.call_with_frame(Operation::Execute, instruction)
        });
    }
}
