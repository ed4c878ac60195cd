//! Errors on their way into and out of a script. Describing an exception runs no script.

use std::sync::Arc;

use carnot_builtins::Place;
use carnot_vm::{Attributes, ErrorKind, Message, Name, Object, Throw, WellKnown};

use super::exception::Detail;
use crate::entry::{Context, Raw};
use crate::host::HostData;
use crate::{Error, Exception, Frame, FromJs, IntoJs, Result, Value};

/// A longer chain of causes, which may be a cycle, is cut.
const MOST_CAUSES: usize = 8;

type HostError = Arc<dyn std::error::Error + Send + Sync>;

impl Context<'_> {
    /// Takes the pending exception.
    #[cold]
    pub(crate) fn catch(&mut self, throw: Throw) -> Error {
        match self.vm().catch(throw) {
            Ok(value) => self.error_of(value),
            Err(_) => self.vm().termination().map_or(Error::Stopped, Error::from),
        }
    }

    pub(crate) fn error_of(&mut self, thrown: Raw) -> Error {
        self.describe(thrown, MOST_CAUSES)
    }

    fn describe(&mut self, thrown: Raw, causes: usize) -> Error {
        let from_host = thrown.as_object().and_then(|error| error.get_private(self.vm(), WellKnown::Host));
        if let Some(error) = from_host.and_then(HostData::get::<HostError>) {
            return Error::Host(error.value().clone());
        }
        let (name, message) =
            thrown.as_object().map_or((None, None), |error| (self.name_of(error), self.text_of(error, Name::Message)));
        let is_shown_whole = !thrown.is_object() && !thrown.is_string();
        let whole = is_shown_whole
            .then(|| carnot_builtins::inspect(self.vm(), thrown, Default::default(), None).ok())
            .flatten();
        let message = message.or(whole).or_else(|| Some(thrown.as_string()?.to_rust_string(self.vm())));
        let cause = thrown.as_object().filter(|_| causes > 0).and_then(|error| self.property_of(error, Name::Cause));
        let frames = carnot_builtins::frames_of(self.vm(), thrown)
            .into_iter()
            .map(|(function, place)| Frame { function, place });
        Error::from(Exception {
            name: name.unwrap_or_default(),
            message: message.unwrap_or_default(),
            frames: frames.collect(),
            place: Place::of_exception(self.vm(), thrown),
            value: Value::from_raw(thrown, self).ok(),
            cause: cause.map(|cause| self.describe(cause, causes - 1)),
            properties: Vec::new(),
        })
    }

    fn property_of(&mut self, error: Object, name: Name) -> Option<Raw> {
        let key = self.vm().key(name);
        error.data_property(self.vm(), key)
    }

    fn text_of(&mut self, error: Object, name: Name) -> Option<String> {
        Some(self.property_of(error, name)?.as_string()?.to_rust_string(self.vm()))
    }

    fn name_of(&mut self, error: Object) -> Option<String> {
        self.text_of(error, Name::Name).or_else(|| Some(error.constructor_name(self.vm())?.to_rust_string(self.vm())))
    }

    #[cold]
    pub(crate) fn throw(&mut self, error: Error) -> Throw {
        if self.vm().termination().is_some() {
            return self.vm().interrupted();
        }
        match self.value_of(error) {
            Ok(value) => self.vm().throw(value),
            Err(other) => self.throw(other),
        }
    }

    /// What a script sees of an error.
    pub(crate) fn value_of(&mut self, error: Error) -> Result<Raw> {
        match error {
            Error::Exception(exception) => self.value_of_exception(*exception),
            Error::Conversion(message) => Ok(self.new_error(ErrorKind::Type, &message).into()),
            Error::Host(error) => Ok(self.carry(error)),
            other => Ok(self.carry(Arc::new(other))),
        }
    }

    fn new_error(&mut self, kind: ErrorKind, message: &str) -> Object {
        self.vm().new_error(Message { kind, template: "%" }, message)
    }

    /// An `Error` that holds a host's error, so that it can come back as it is.
    fn carry(&mut self, error: HostError) -> Raw {
        let object = self.new_error(ErrorKind::Error, &error.to_string());
        let data = HostData::create(self, None, error, None);
        object.put(self.vm(), WellKnown::Host, data, Attributes::NONE);
        object.into()
    }

    fn value_of_exception(&mut self, exception: Exception) -> Result<Raw> {
        match exception.value.as_ref().map(|value| value.into_raw(self)) {
            // One from another engine is made again from its data.
            None | Some(Err(Error::WrongEngine | Error::EngineDropped)) => {}
            Some(value) => return value,
        }
        let kinds = [
            ErrorKind::Error,
            ErrorKind::Eval,
            ErrorKind::Range,
            ErrorKind::Reference,
            ErrorKind::Syntax,
            ErrorKind::Type,
            ErrorKind::Uri,
        ];
        let kind = kinds.into_iter().find(|kind| kind.name() == exception.name);
        let error = self.new_error(kind.unwrap_or(ErrorKind::Error), &exception.message);
        if kind.is_none() {
            let name = exception.name.into_raw(self)?;
            error.put(self.vm(), Name::Name, name, Attributes::HIDDEN);
        }
        if let Some(place) = exception.place {
            self.vm().set_syntax_error_site(error, &place.source, place.position);
        }
        for (key, detail) in exception.properties {
            let value = match detail {
                Detail::Text(text) => text.into_raw(self)?,
                Detail::Number(number) => number.into(),
            };
            self.run(|vm| error.create_data_property_or_throw(vm, key, value))?;
        }
        Ok(error.into())
    }
}

/// What a script would catch.
impl IntoJs for Error {
    crate::convert::into_js_by_raw!();

    fn into_raw(self, context: &mut Context) -> Result<Raw> {
        context.value_of(self)
    }
}
