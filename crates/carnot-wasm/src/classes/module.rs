//! `WebAssembly.Module`: <https://webassembly.github.io/spec/js-api/#modules>

use carnot_vm::ArrayBuffer;
use wasmtime::ExternType;

use crate::prelude::*;
use crate::sections::Sections;

pub(crate) static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Module", 1, construct),
    &[
        extra_prototype(&PROTOTYPE),
        operation("imports", 1, imports),
        operation("exports", 1, exports),
        operation("customSections", 2, custom_sections),
    ],
);

static PROTOTYPE: Blueprint =
    Blueprint::object(&[extra("constructor", &CONSTRUCTOR), to_string_tag("WebAssembly.Module")]);

instance! {
    pub(crate) struct Module { code: Gc<Boxed<wasmtime::Module>>, sections: Gc<Boxed<Sections>> }
}

impl Module {
    pub fn code(&self) -> wasmtime::Module {
        wasmtime::Module::clone(&self.code.get())
    }

    pub fn export_index(&self, position: usize) -> u32 {
        self.sections.get().export_indexes[position]
    }
}

fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let prototype = toolkit::constructed_prototype(vm, args, &PROTOTYPE)?;
    create(vm, prototype, args.get(0)).map(Value::from)
}

pub(crate) fn compile(vm: &mut Vm, source: Value) -> JsResult<Gc<Module>> {
    let prototype = vm.intrinsic(&PROTOTYPE);
    create(vm, prototype, source)
}

fn create(vm: &mut Vm, prototype: Object, source: Value) -> JsResult<Gc<Module>> {
    let bytes = web_idl::bytes(vm, source)?;
    let sections = Sections::read(&bytes);
    let code = Bridge::enter(vm, |bridge| crate::compile::compile(bridge, bytes, &sections))?;
    let image = code.image_range();
    let (sections_size, code_size) = (sections.size(), image.end.addr() - image.start.addr());
    vm.ensure_room(sections_size + code_size)?;
    let code = Field::new(Boxed::new(vm, code, code_size));
    let sections = Field::new(Boxed::new(vm, sections, sections_size));
    Ok(vm.new_instance(Some(prototype), |base| Module { base, code, sections }))
}

fn module_argument(vm: &mut Vm, args: Args) -> JsResult<Gc<Module>> {
    web_idl::interface(vm, args.get(0), "WebAssembly.Module")
}

/// <https://webassembly.github.io/spec/js-api/#dom-module-imports>
fn imports(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let array = Array::new(vm);
    for import in module_argument(vm, args)?.code().imports() {
        let properties = [("module", import.module()), ("name", import.name()), ("kind", kind(&import.ty()))];
        push_descriptor(vm, array, properties)?;
    }
    Ok(array.into())
}

/// <https://webassembly.github.io/spec/js-api/#dom-module-exports>
fn exports(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let array = Array::new(vm);
    for export in module_argument(vm, args)?.code().exports() {
        push_descriptor(vm, array, [("name", export.name()), ("kind", kind(&export.ty()))])?;
    }
    Ok(array.into())
}

fn push_descriptor<const N: usize>(vm: &mut Vm, array: Gc<Array>, texts: [(&str, &str); N]) -> JsResult<()> {
    vm.poll_interrupt()?;
    let properties = texts.map(|(key, text)| (key, vm.string(text).into()));
    let descriptor = toolkit::object_with(vm, &properties);
    array.push(vm, descriptor)
}

fn kind(external_type: &ExternType) -> &'static str {
    match external_type {
        ExternType::Func(_) => "function",
        ExternType::Global(_) => "global",
        ExternType::Memory(_) => "memory",
        ExternType::Table(_) => "table",
        ExternType::Tag(_) => "tag",
    }
}

/// <https://webassembly.github.io/spec/js-api/#dom-module-customsections>
fn custom_sections(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    web_idl::require_arguments(vm, args, 2)?;
    let sections = module_argument(vm, args)?.sections.get();
    let (wanted, array) = (args.get(1).to_string(vm)?, Array::new(vm));
    for (name, bytes) in &sections.custom {
        vm.poll_interrupt()?;
        // Compared as JavaScript strings, so that a lone surrogate matches nothing.
        if vm.string(name).equals(vm, wanted) {
            let buffer = ArrayBuffer::from_vec(vm, bytes.clone())?;
            array.push(vm, buffer.into())?;
        }
    }
    sections.keep_alive();
    Ok(array.into())
}
