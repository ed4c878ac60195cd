//! `CompileError`, `LinkError` and `RuntimeError`: <https://webassembly.github.io/spec/js-api/#error-objects>

use crate::prelude::*;

macro_rules! error_classes {
    ($($class:ident = $name:literal, $constructor:ident, $prototype:ident;)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum ErrorClass {
            $($class),*
        }

        static PROTOTYPES: &[&Blueprint] = &[$(&$prototype),*];

        $(
            pub(crate) static $constructor: Blueprint = Blueprint::function(
                Native::constructor($name, 1, |vm, _, args| toolkit::construct_error(vm, args, &$prototype)),
                &[extra_prototype(&$prototype)],
            )
            .inheriting(Some(Intrinsic::Error));

            static $prototype: Blueprint =
                Blueprint::object(&[extra("constructor", &$constructor), text("name", $name), text("message", "")])
                    .inheriting(Some(Intrinsic::ErrorPrototype));
        )*
    };
}

error_classes! {
    Compile = "CompileError", COMPILE, COMPILE_PROTOTYPE;
    Link = "LinkError", LINK, LINK_PROTOTYPE;
    Runtime = "RuntimeError", RUNTIME, RUNTIME_PROTOTYPE;
}

impl ErrorClass {
    pub fn create(self, vm: &mut Vm, message: &str) -> Object {
        let message = vm.string(message);
        toolkit::create_error(vm, PROTOTYPES[self as usize], message)
    }

    #[cold]
    pub fn raise(self, vm: &mut Vm, message: &str) -> Throw {
        let error = self.create(vm, message);
        vm.throw(error)
    }
}
