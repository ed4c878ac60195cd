//! The `WebAssembly` namespace, as a layer over Wasmtime: <https://webassembly.github.io/spec/js-api/>
//!
//! An engine has one Wasmtime store, made on first use, because objects of different stores cannot be linked.
//! A [`Bridge`] is the way to it, from scripts and from the imports that Wasm calls alike.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod bridge;
mod classes;
#[allow(unsafe_code)]
mod compile;
mod convert;
mod exports;
mod failure;
mod function;
mod imports;
mod limits;
mod managed;
mod message;
mod namespace;
#[allow(unsafe_code)]
mod numeric_call;
mod reference;
mod registry;
mod sections;
mod segments;
mod web_idl;

use prelude::*;

mod prelude {
    pub(crate) use carnot_builtins::toolkit;
    pub(crate) use carnot_vm::rows::*;
    pub(crate) use carnot_vm::{
        Args, Array, Attributes, Blueprint, Boxed, Field, Gc, Intrinsic, JsResult, List, Native, Object, Quoted,
        RootId, Throw, Value, Vm, instance,
    };

    pub(crate) use crate::bridge::Bridge;
    pub(crate) use crate::classes::errors::ErrorClass;
    pub(crate) use crate::failure::OrThrow;
    pub(crate) use crate::registry::Address;
    pub(crate) use crate::web_idl::{attribute, operation};
    pub(crate) use crate::{convert, message, web_idl};
}

pub const EXTENSION: carnot_vm::Extension = &[(Intrinsic::Global, &[extra("WebAssembly", &namespace::NAMESPACE)])];
