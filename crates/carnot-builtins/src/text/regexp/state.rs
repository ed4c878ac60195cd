//! What a realm keeps for its regular expressions, in one cell so that a match looks it up once.

use std::cell::RefCell;

use carnot_regexp::{Scratch, Tiering};

use super::pattern::Pattern;
use super::{TextSlot, shape_for};
use crate::prelude::*;

instance! {
    pub(super) struct State {
        /// Of the objects that literals make.
        pub(super) shape: Gc<Shape>,
        pub(super) match_shape: Gc<Shape>,
        /// Holds the groups of the last match.
        pub(super) scratch: Gc<Boxed<RefCell<Scratch>>>,
        /// The match that `RegExp.$1` and its kin describe.
        pub(super) last_pattern: Option<Gc<Pattern>>,
        pub(super) last_subject: JsString,
        pub(super) last_start: u32,
        pub(super) input: Option<JsString>,
    }
}

impl State {
    #[inline(always)]
    pub fn of(vm: &mut Vm) -> Gc<State> {
        realm_cache(vm, TextSlot::RegExpState as usize, State::create)
    }

    #[cold]
    fn create(vm: &mut Vm) -> Gc<State> {
        let prototype = vm.intrinsic(Intrinsic::RegExpPrototype);
        let shape = shape_for(vm, prototype);
        let match_shape = vm.array_shape_with(&[Name::Index, Name::Input, Name::Groups].map(|name| vm.key(name)));
        let mut scratch = Scratch::new();
        scratch.set_tiering(if vm.options.max_tier > Tier::Interpreter {
            Tiering::Adaptive
        } else {
            Tiering::Interpreted
        });
        scratch.set_interrupt(vm.interrupter().flag());
        scratch.set_memory_limit((vm.heap().limit() / 8).min(256 << 20));
        let (scratch, empty) = (Boxed::new(vm, RefCell::new(scratch), 2048), vm.empty_string());
        vm.new_instance(None, |base| State {
            base,
            shape: Field::new(shape),
            match_shape: Field::new(match_shape),
            scratch: Field::new(scratch),
            last_pattern: Field::default(),
            last_subject: Field::new(empty),
            last_start: Field::new(0),
            input: Field::default(),
        })
    }
}
