//! Throwing and catching.

mod describe;
pub mod message;
mod stack;

use std::sync::Arc;

use carnot_bytecode::Source;
pub use describe::{Detail, Details, Quoted};
pub use stack::StackFrame;

use crate::object::{Layout, ObjectBase};
use crate::{Attributes, Boxed, Field, Gc, Intrinsic, Kind, Object, StringBuilder, Value, Vm, WellKnown};

/// Says that an exception is pending in the [`Vm`].
#[derive(Debug)]
#[must_use]
pub struct Throw(());

pub type JsResult<T> = Result<T, Throw>;

const _: () = assert!(size_of::<JsResult<Value>>() == 8);

impl Throw {
    /// For code that has set the exception by other means, or passes on the failure of compiled code.
    #[inline(always)]
    pub fn pending() -> Self {
        Throw(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

impl ErrorKind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Eval => "EvalError",
            Self::Range => "RangeError",
            Self::Reference => "ReferenceError",
            Self::Syntax => "SyntaxError",
            Self::Type => "TypeError",
            Self::Uri => "URIError",
        }
    }

    pub const fn prototype(self) -> Intrinsic {
        match self {
            Self::Error => Intrinsic::ErrorPrototype,
            Self::Eval => Intrinsic::EvalErrorPrototype,
            Self::Range => Intrinsic::RangeErrorPrototype,
            Self::Reference => Intrinsic::ReferenceErrorPrototype,
            Self::Syntax => Intrinsic::SyntaxErrorPrototype,
            Self::Type => Intrinsic::TypeErrorPrototype,
            Self::Uri => Intrinsic::UriErrorPrototype,
        }
    }
}

/// A row of a [`crate::messages!`] table. Each `%` in the template stands for a detail.
#[derive(Clone, Copy, Debug)]
pub struct Message {
    pub kind: ErrorKind,
    pub template: &'static str,
}

/// Defines a table of messages: `NOT_A_FUNCTION: Type = "% is not a function";`
#[macro_export]
macro_rules! messages {
    ($($name:ident: $kind:ident = $template:literal;)*) => {
        $(pub const $name: $crate::Message = $crate::Message { kind: $crate::ErrorKind::$kind, template: $template };)*
    };
}

crate::instance! {
    /// Where the text of a syntax error is.
    struct SyntaxSite { source: Gc<Boxed<Arc<Source>>>, position: u32 }
}

impl Vm {
    #[cold]
    pub fn throw(&mut self, value: impl Into<Value>) -> Throw {
        let value = value.into();
        // A `finally` block throws the same value again, and is not where it came from.
        if value != self.exception || self.throw_site.is_none() {
            self.throw_site = self.current_frame();
        }
        self.exception = value;
        Throw(())
    }

    /// Throws a new error. The details are `()`, one [`Detail`], or a tuple of them.
    #[cold]
    #[inline(never)]
    pub fn raise(&mut self, message: Message, details: impl Details) -> Throw {
        let error = details.with_each(|details| self.format_error(message, details));
        self.throw(error)
    }

    /// The error that [`Vm::raise`] would throw.
    #[cold]
    pub fn new_error(&mut self, message: Message, details: impl Details) -> Object {
        details.with_each(|details| self.format_error(message, details))
    }

    #[inline(never)]
    fn format_error(&mut self, message: Message, details: &[&dyn Detail]) -> Object {
        let mut text = StringBuilder::new();
        for (index, part) in message.template.split('%').enumerate() {
            match index.checked_sub(1).map(|index| details.get(index)) {
                Some(Some(detail)) => detail.describe(self, &mut text),
                Some(None) => text.push_str("%"),
                None => {}
            }
            text.push_str(part);
        }
        let text = self.string_from(text.units());
        (self.library.create_error)(self, message.kind, text)
    }

    /// Takes the pending exception. A termination cannot be caught, and is passed on.
    #[inline]
    pub fn catch(&mut self, throw: Throw) -> JsResult<Value> {
        self.exception.present().ok_or(throw)
    }

    /// Runs `action` and gives what it throws as a value, as a completion record would.
    #[inline]
    pub fn attempt<T>(&mut self, action: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<Result<T, Value>> {
        match action(self) {
            Ok(result) => Ok(Ok(result)),
            Err(throw) => self.catch(throw).map(Err),
        }
    }

    /// The frame that threw this value, if it was the last to be thrown.
    pub fn throw_site(&self, value: Value) -> Option<StackFrame> {
        self.throw_site.filter(|_| value == self.exception)
    }

    pub fn set_syntax_error_site(&mut self, error: Object, source: &Arc<Source>, position: u32) {
        let source = Field::new(Boxed::new(self, source.clone(), 0));
        let site = self.new_instance(None, |base| SyntaxSite { base, source, position: Field::new(position) });
        error.put(self, WellKnown::Site, site, Attributes::NONE);
    }

    pub fn syntax_error_site(&mut self, error: Value) -> Option<(Arc<Source>, u32)> {
        let site = error.as_object()?.get_private(self, WellKnown::Site)?.downcast::<SyntaxSite>()?;
        Some((Arc::clone(&site.source.get()), site.position.get()))
    }

    /// An object with an [[ErrorData]] slot and no properties.
    pub fn new_error_object(&mut self, prototype: Object) -> Object {
        let shape = self.root_shape(Some(prototype), Layout::of::<ObjectBase>(Kind::Error, 6));
        self.new_object_with_shape(shape)
    }
}
