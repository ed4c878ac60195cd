//! Records: what all the closures of one function share within a realm.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

use carnot_bytecode::{FunctionInfo, FunctionKind};

use crate::cache::Feedback;
use crate::heap::cell_type;
use crate::*;

/// A script, module or piece of self-hosted code: how its functions find global names and imports.
#[repr(C)]
pub struct CodeUnit {
    header: Header,
    /// What `import()` resolves against.
    pub name: Field<JsString>,
    /// The global object, or for self-hosted code the library's private one.
    pub globals: Field<Object>,
    /// From the names of a module's imports and exported variables to their [`PropertyCell`]s.
    pub bindings: Field<Option<Gc<Table>>>,
    /// The library's record of the module.
    pub module: Field<Option<Value>>,
    /// Counts the source text, which lies outside the heap, against its limit.
    weight: Field<Option<Gc<Boxed<()>>>>,
}

cell_type!(CodeUnit, Kind::Unit);

const BUILTIN: u8 = 1;

/// About what the parser keeps of even the shortest source, in its tables of names.
const OUTLINE_BYTES: usize = 7 << 10;

impl CodeUnit {
    pub fn new(vm: &mut Vm, name: &str, bindings: Option<Gc<Table>>, module: Option<Value>) -> Gc<CodeUnit> {
        let (name, globals) = (Field::new(vm.string(name)), Field::new(vm.global_object()));
        vm.allocate(CodeUnit {
            header: Kind::Unit.header(),
            name,
            globals,
            bindings: Field::new(bindings),
            module: Field::new(module),
            weight: Field::default(),
        })
    }

    pub(crate) fn builtin(vm: &mut Vm) -> Gc<CodeUnit> {
        let (unit, private) = (CodeUnit::new(vm, "", None, None), vm.intrinsic(Intrinsic::Private));
        unit.globals.set(vm, private);
        unit.set_flag(BUILTIN);
        unit
    }

    pub(crate) fn charge(&self, vm: &mut Vm, source_bytes: usize) {
        let weight = Boxed::new(vm, (), source_bytes + OUTLINE_BYTES);
        self.weight.set(vm, Some(weight));
    }

    pub fn is_builtin(&self) -> bool {
        self.header.flags.get() & BUILTIN != 0
    }
}

/// The functions that are no closures share one record in each realm, which has no `info`.
#[repr(C)]
pub struct Record {
    /// The detail byte is the tier, and the shape field the bytes that are charged for the function.
    header: Header,
    /// Where compiled code calls and constructs.
    pub entry: Cell<usize>,
    pub construct_entry: Cell<usize>,
    /// Made by the first call.
    pub feedback: Field<Option<Gc<Feedback>>>,
    pub realm: Field<Gc<Realm>>,
    pub closure_shape: Field<Option<Gc<Shape>>>,
    pub baseline: Field<Option<Gc<Code>>>,
    pub optimized: Field<Option<Gc<Code>>>,
    unit: Field<Option<Gc<CodeUnit>>>,
    name: Field<Option<JsString>>,
    /// The closure, while there has been only one; then `true`.
    pub(crate) only_closure: Field<Option<Value>>,
    info: Option<Arc<FunctionInfo>>,
}

cell_type!(Record, Kind::Record);

/// About what a function that was never compiled takes outside the heap.
const INFO_BYTES: usize = 200;

impl Record {
    pub(crate) fn new(vm: &mut Vm, unit: Gc<CodeUnit>, info: Arc<FunctionInfo>) -> Gc<Record> {
        let is_outermost = matches!(info.kind, FunctionKind::Script | FunctionKind::Eval | FunctionKind::Module);
        let charge = INFO_BYTES + if is_outermost { info.source.text.len() } else { 0 };
        let shape = vm.realm_shape(RealmShape::for_closure(info.kind));
        let record = Self::create(vm, vm.realm(), charge, Some(info));
        record.unit.set(vm, Some(unit));
        record.closure_shape.set(vm, Some(shape));
        vm.drop_when_dead(record);
        record
    }

    pub(crate) fn for_natives(vm: &mut Vm, realm: Gc<Realm>) -> Gc<Record> {
        Self::create(vm, realm, 0, None)
    }

    fn create(vm: &mut Vm, realm: Gc<Realm>, charge: usize, info: Option<Arc<FunctionInfo>>) -> Gc<Record> {
        let record = vm.allocate(Record {
            header: Header::new(
                u32::try_from(charge).unwrap_or(u32::MAX),
                Kind::Record as u8,
                0,
                Tier::Interpreter as u8,
            ),
            entry: Cell::new(0),
            construct_entry: Cell::new(0),
            feedback: Field::default(),
            realm: Field::new(realm),
            closure_shape: Field::default(),
            baseline: Field::default(),
            optimized: Field::default(),
            unit: Field::default(),
            name: Field::default(),
            only_closure: Field::default(),
            info,
        });
        vm.provide_entries(record);
        record
    }

    #[inline(always)]
    pub fn tier(&self) -> Tier {
        // SAFETY: the byte was written from a `Tier`.
        unsafe { std::mem::transmute(self.header.detail.get()) }
    }

    /// Makes calls go to compiled code.
    ///
    /// # Safety
    /// The entries must be this function's, and stay valid until they are replaced.
    pub unsafe fn install(&self, tier: Tier, entry: usize, construct_entry: usize) {
        self.header.detail.set(tier as u8);
        self.entry.set(entry);
        self.construct_entry.set(construct_entry);
    }

    pub fn is_native(&self) -> bool {
        self.info.is_none()
    }

    /// # Panics
    /// For the record of native functions.
    pub fn unit(&self) -> Gc<CodeUnit> {
        self.unit.get().expect("a closure's record has a unit")
    }

    pub fn has_many_closures(&self) -> bool {
        self.only_closure.get() == Some(Value::TRUE)
    }

    /// The closure, if only one was ever made. [`Subject::of`] the record reports a second.
    pub fn only_closure(&self) -> Option<Gc<Closure>> {
        self.only_closure.get()?.downcast()
    }
}

impl Gc<Record> {
    /// Valid for as long as the record lives.
    ///
    /// # Panics
    /// For the record of native functions.
    #[inline]
    pub fn info<'a>(self) -> &'a Arc<FunctionInfo> {
        // SAFETY: the reference points into the cell, and so is itself a root.
        unsafe { &*std::ptr::from_ref(&self.info) }.as_ref().expect("a closure's record has a function")
    }

    pub fn name(self, vm: &mut Vm) -> JsString {
        self.name.get().unwrap_or_else(|| {
            let name = vm.intern_text(&self.info().name);
            self.name.set(vm, Some(name));
            name
        })
    }

    /// The feedback, after compiling the function if this is its first call.
    #[inline]
    pub fn prepare(self, vm: &mut Vm) -> JsResult<Gc<Feedback>> {
        self.feedback.get().map_or_else(|| self.compile(vm), Ok)
    }

    #[cold]
    fn compile(self, vm: &mut Vm) -> JsResult<Gc<Feedback>> {
        vm.in_realm(self.realm.get(), |vm| {
            let (info, was_compiled) = (self.info(), self.info().code().is_some());
            let code = info
                .compile(&vm.compile_options())
                .map_err(|error| vm.raise_compile_error(Some(&info.source), error))?;
            vm.record_first_run(self, was_compiled);
            if let Some(observer) =
                vm.options.on_bytecode.as_ref().filter(|_| !self.unit().is_builtin() && !info.source.is_internal)
            {
                observer(info);
            }
            let extra = (code.instructions.size() * 2).min(u32::MAX - self.header.shape.get());
            self.header.shape.set(self.header.shape.get() + extra);
            vm.heap.charge(extra as usize);
            let feedback = Feedback::new(vm, self, code)?;
            self.feedback.set(vm, Some(feedback));
            Ok(feedback)
        })
    }
}

/// Compiled code, with the cells that it refers to. A frame of optimized code holds a pointer to this.
#[repr(C)]
pub struct Code {
    /// The shape field holds the bytes that are charged for the code.
    header: Header,
    /// The realm lies where it does in a [`Feedback`], because a compiled frame points to one or the other.
    pub realm: Field<Gc<Realm>>,
    pub record: Field<Gc<Record>>,
    pub constants: Field<Option<Gc<List>>>,
    /// The next piece of the same function's code that is entered in its middle.
    pub next: Field<Option<Gc<Code>>>,
    payload: Box<dyn Any + Send>,
}

cell_type!(Code, Kind::Code);

const _: () = assert!(std::mem::offset_of!(Code, realm) == std::mem::offset_of!(Feedback, realm));

impl Code {
    pub fn new(
        vm: &mut Vm,
        record: Gc<Record>,
        constants: Option<Gc<List>>,
        payload: Box<dyn Any + Send>,
        bytes: usize,
    ) -> Gc<Code> {
        let code = vm.allocate(Code {
            header: Header::new(bytes as u32, Kind::Code as u8, 0, 0),
            realm: Field::new(record.realm.get()),
            record: Field::new(record),
            constants: Field::new(constants),
            next: Field::default(),
            payload,
        });
        vm.drop_when_dead(code);
        vm.promoted.push(code.erase());
        code
    }

    /// What the compiler stored.
    pub fn payload<T: Any>(&self) -> Option<&T> {
        self.payload.downcast_ref()
    }
}
