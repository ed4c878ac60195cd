//! `#[carnot::class]`, which the `carnot` crate documents.

#![forbid(unsafe_code)]

mod member;

use proc_macro::TokenStream;
use quote::quote;
use syn::{Error, Ident, ImplItem, ItemImpl, LitStr, Member, Result, Type};

#[derive(Default)]
struct Options {
    name: Option<String>,
    traced: Vec<Member>,
}

#[proc_macro_attribute]
pub fn class(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut options = Options::default();
    let parser = syn::meta::parser(|meta| match meta.path.get_ident().map(Ident::to_string).as_deref() {
        Some("name") => meta.value()?.parse::<LitStr>().map(|name| options.name = Some(name.value())),
        Some("trace") => meta
            .parse_nested_meta(|field| field.path.require_ident().map(|name| options.traced.push(name.clone().into()))),
        _ => Err(meta.error("expected `name = \"…\"` or `trace(field, …)`")),
    });
    syn::parse_macro_input!(arguments with parser);
    expand(options, syn::parse_macro_input!(item)).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(options: Options, mut block: ItemImpl) -> Result<proc_macro2::TokenStream> {
    let owner = block.self_ty.clone();
    let Type::Path(path) = &*owner else { return Err(Error::new_spanned(owner, "a class must be a named type")) };
    let name = options.name.or_else(|| path.path.segments.last().map(|last| last.ident.to_string()));
    let functions =
        block.items.iter_mut().filter_map(|item| if let ImplItem::Fn(function) = item { Some(function) } else { None });
    let members = functions.map(member::define).collect::<Result<Vec<_>>>()?;
    let (traced, (generics, _, bounds)) = (&options.traced, block.generics.split_for_impl());
    let is_traced = !traced.is_empty();
    Ok(quote! {
        #block

        impl #generics ::carnot::Class for #owner #bounds {
            const NAME: &'static str = #name;
            const IS_TRACED: bool = #is_traced;

            fn define(members: &mut ::carnot::internal::Members<Self>) -> ::carnot::Result<()> {
                #(#members)*
                Ok(())
            }

            fn trace_fields(&self, tracer: &mut ::carnot::Tracer) {
                #(::carnot::Trace::trace(&self.#traced, tracer);)*
            }
        }

        impl #generics ::carnot::IntoJs for #owner #bounds {
            fn into_js(self, realm: &::carnot::Realm) -> ::carnot::Result<::carnot::Value> {
                ::carnot::IntoJs::into_js(realm.instance(self)?, realm)
            }
        }
    })
}
