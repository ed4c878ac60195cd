//! The feedback block of a function: what its frames need at hand, then all its sites.

use std::cell::Cell;

use carnot_bytecode::{
    AllocationSite, CallSite, Constant, ConstantId, FlagSite, FunctionCode, FunctionKind, GlobalSite, Instruction,
    KeyedSite, NamedSite, Site,
};

use super::{CallCache, GlobalCache, KeyedCache, NamedCache};
use crate::heap::{Tracer, cell_type};
use crate::*;

/// The bits of a flag site.
pub mod seen {
    // For operators. Operands that are all int32 leave no trace, unless the result is no int32.
    pub const DOUBLE: u8 = 1;
    pub const OVERFLOW: u8 = 2;
    /// An int32 beside an operand that is no number.
    pub const INT: u8 = 4;
    pub const STRING: u8 = 8;
    pub const UNINTERNED_STRING: u8 = 16;
    pub const BIGINT: u8 = 32;
    /// `undefined`, `null` or a boolean.
    pub const CONSTANT: u8 = 64;
    /// An object or a symbol.
    pub const OBJECT: u8 = 128;

    // For iteration.
    pub const ARRAY: u8 = 1;
    pub const OTHER_ITERATOR: u8 = 2;
    pub const HOLE: u8 = 4;

    /// For `SetScoped`: the slot is known to be mutable.
    pub const MUTABLE: u8 = 1;
    /// For `GetArgument`: an index past the end, or anything else that needs a closer look.
    pub const UNUSUAL_ARGUMENT: u8 = 1;
}

#[repr(C)]
pub struct Feedback {
    header: Header,
    pub realm: Field<Gc<Realm>>,
    /// Runs down as the function is called and loops. Below zero, the next tier is asked for.
    pub budget: Cell<i32>,
    pub register_count: u16,
    pub parameter_count: u16,
    /// Where the constants are linked: one slot for each, which some fill only on first use.
    pub constants: Field<Gc<Values>>,
    pub record: Field<Gc<Record>>,
    pub(crate) instructions: *const Instruction,
    code: *const FunctionCode,
    pub kind: FunctionKind,
    pub takes_new_target: bool,
    /// Whether entering takes more than padding the parameters.
    pub(crate) has_special_entry: bool,
    /// Whether baseline code was called since the optimizer last looked: if not, it is stuck in a loop.
    pub was_entered: Cell<bool>,
    /// Whether one of the function's handlers has run.
    pub has_caught: Cell<bool>,
}

cell_type!(Feedback, Kind::Feedback);

impl Feedback {
    /// What a call and a turn of a loop take from the budget.
    pub const CALL_COST: i32 = 10;
    pub const LOOP_COST: i32 = 2;
    const INTERPRETER_BUDGET: i32 = 200;

    pub(crate) fn new(vm: &mut Vm, record: Gc<Record>, code: &FunctionCode) -> JsResult<Gc<Feedback>> {
        let constants = Values::new(vm, code.constants.len());
        for (slot, constant) in constants.slots().iter().zip(&code.constants) {
            let linked = link(vm, record, constant)?;
            slot.set(vm, linked);
        }
        let kind = record.info().kind;
        let fields = Feedback {
            header: Kind::Feedback.header(),
            realm: Field::new(record.realm.get()),
            budget: Cell::new(if vm.options.stress_jit { 0 } else { Self::INTERPRETER_BUDGET }),
            register_count: code.register_count,
            parameter_count: code.parameter_count,
            constants: Field::new(constants),
            record: Field::new(record),
            instructions: code.instructions.as_ptr(),
            code,
            kind,
            takes_new_target: code.takes_new_target,
            has_special_entry: code.keeps_arguments || Self::is_coroutine(kind),
            was_entered: Cell::new(false),
            has_caught: Cell::new(false),
        };
        let feedback = vm.allocate_with_tail(fields, code.sites.size() as usize);
        feedback.initialize_sites(vm);
        Ok(feedback)
    }

    /// Such a function starts with all registers `undefined`, since the collector will see them when it suspends.
    pub fn is_coroutine(kind: FunctionKind) -> bool {
        matches!(
            kind,
            FunctionKind::Generator | FunctionKind::Async | FunctionKind::AsyncGenerator | FunctionKind::Module
        )
    }

    /// Valid for as long as the record lives.
    #[inline(always)]
    pub fn code<'a>(&self) -> &'a FunctionCode {
        // SAFETY: the record owns the code, and this block keeps the record alive.
        unsafe { &*self.code }
    }

    #[inline(always)]
    pub fn frame_words(&self) -> usize {
        usize::from(self.register_count) + FrameHeader::WORDS
    }

    /// Where a site lies within the block.
    #[inline(always)]
    pub const fn offset_of_site(site: u32) -> usize {
        size_of::<Feedback>() + site as usize
    }

    pub fn constant_slot<'a>(&self, ConstantId(id): ConstantId) -> &'a Field<Option<Value>> {
        &self.constants.get().slots()[id as usize]
    }
}

fn link(vm: &mut Vm, record: Gc<Record>, constant: &Constant) -> JsResult<Option<Value>> {
    Ok(Some(match constant {
        Constant::Number(number) => (*number).into(),
        Constant::String(text) => vm.intern_text(text).into(),
        Constant::BigInt { digits, radix } => {
            let integer = BigInt::parse_digits(vm, digits, *radix)?.unwrap_or_default();
            BigInt::new(vm, &integer)?.into()
        }
        Constant::Function(info) => Record::new(vm, record.unit(), info.clone()).into(),
        Constant::Scope(layout) => ScopeRecord::new(vm, *layout).into(),
        Constant::Array(items) => {
            let array = Array::with_capacity(vm, items.len());
            for item in items {
                link(vm, record, item)?.map_or(Ok(()), |value| array.push(vm, value))?;
            }
            array.into()
        }
        Constant::RegExp { .. } | Constant::Keys(_) | Constant::Template { .. } => return Ok(None),
        Constant::ParameterMap(_) | Constant::Declarations(_) | Constant::EvalContext(_) => return Ok(None),
    }))
}

macro_rules! site_accessors {
    ($($name:ident($site:ty) -> $cache:ty;)*) => {$(
        /// # Safety
        /// The site must come from this function's bytecode.
        #[inline(always)]
        pub unsafe fn $name<'a>(self, site: $site) -> &'a $cache {
            const { assert!(size_of::<$cache>() <= <$site>::SIZE as usize) };
            // SAFETY: the block has such a site there, and the reference is itself a root.
            unsafe { &*self.at(Feedback::offset_of_site(site.0)) }
        }
    )*};
}

impl Gc<Feedback> {
    site_accessors! {
        flags(FlagSite) -> Cell<u8>;
        named(NamedSite) -> NamedCache;
        keyed(KeyedSite) -> KeyedCache;
        call(CallSite) -> CallCache;
        global(GlobalSite) -> GlobalCache;
        literal_shape(AllocationSite) -> Field<Option<Gc<Shape>>>;
    }

    /// A constant that is linked from the start.
    ///
    /// # Safety
    /// The id must come from an instruction of this function that loads such a constant.
    #[inline(always)]
    pub unsafe fn constant(self, id: ConstantId) -> Value {
        // SAFETY: upheld by the caller.
        unsafe { self.constants.get().slots().get_unchecked(id.0 as usize).get().unwrap_unchecked() }
    }

    fn initialize_sites(self, vm: &mut Vm) {
        // SAFETY: the table describes this block's sites, and their names are strings that are no indices.
        unsafe {
            let name_of = |name| PropertyKey::from_raw(self.constant(name));
            for (offset, site) in self.code().sites.iter() {
                match site {
                    Site::Named { name, strict } => {
                        self.named(NamedSite(offset)).initialize(Some(name_of(name)), strict)
                    }
                    Site::Keyed { strict } => self.keyed(KeyedSite(offset)).named.initialize(None, strict),
                    Site::Global { name } => self.global(GlobalSite(offset)).initialize(vm, name_of(name)),
                    Site::Call | Site::Allocation | Site::Flags => {}
                }
            }
        }
    }

    pub(crate) fn trace(self, tracer: &mut Tracer) {
        tracer.mark(self.realm.get());
        tracer.mark(self.constants.get());
        tracer.mark(self.record.get());
        tracer.weak.iter_mut().for_each(|weak| weak.feedback.push(self));
        for (offset, site) in self.code().sites.iter() {
            // SAFETY: the table describes this block's sites.
            unsafe {
                match site {
                    Site::Named { .. } => self.named(NamedSite(offset)).trace(tracer),
                    Site::Keyed { .. } => self.keyed(KeyedSite(offset)).named.trace(tracer),
                    Site::Global { .. } => tracer.mark(self.global(GlobalSite(offset)).cell.get()),
                    Site::Call => self.call(CallSite(offset)).trace(tracer),
                    Site::Allocation => tracer.mark(self.literal_shape(AllocationSite(offset)).get()),
                    Site::Flags => {}
                }
            }
        }
    }

    pub(crate) fn forget_dead_targets(self, vm: &Vm) {
        for (offset, _) in self.code().sites.iter().filter(|&(_, site)| site == Site::Call) {
            // SAFETY: the table describes this block's sites.
            unsafe { self.call(CallSite(offset)) }.forget_dead_target(vm);
        }
    }
}
