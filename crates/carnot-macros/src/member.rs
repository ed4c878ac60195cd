//! One function of a class.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, FnArg, Ident, ImplItemFn, LitStr, Result, Signature};

/// What `#[js(…)]` says.
#[derive(Default)]
struct Marks {
    role: Option<String>,
    name: Option<String>,
}

/// Takes the marks off a function, and gives the statement that adds it to `members`.
pub fn define(function: &mut ImplItemFn) -> Result<TokenStream> {
    let (Marks { role, name }, signature) = (take_marks(function)?, &function.sig);
    let (rust_name, own_name) = (&signature.ident, signature.ident.unraw().to_string());
    let is_setter = role.as_deref() == Some("setter");
    let name = name.unwrap_or_else(|| {
        own_name.strip_prefix("set_").filter(|_| is_setter).unwrap_or(&own_name).to_lower_camel_case()
    });
    let (names, types) = parameters(signature);
    let Some(receiver) = signature.receiver() else {
        return match role.as_deref() {
            Some("skip") => Ok(quote!()),
            Some("constructor") => {
                Ok(quote!(members.constructor(|(#(#names,)*): (#(#types,)*)| Self::#rust_name(#(#names),*));))
            }
            Some("method") => Ok(quote!(members.prototype_function(#name, Self::#rust_name)?;)),
            None => Ok(quote!(members.static_function(#name, Self::#rust_name)?;)),
            Some(_) => Err(Error::new_spanned(signature, "a getter or setter takes `&self` or `&mut self`")),
        };
    };
    let role = match role.as_deref() {
        Some("skip") => return Ok(quote!()),
        _ if receiver.reference.is_none() || signature.asyncness.is_some() => {
            let advice = "this needs the instance itself: use `#[js(method)]` and a parameter `This<Instance<Self>>`";
            return Err(Error::new_spanned(signature, advice));
        }
        Some("getter") => quote!(Getter),
        Some("setter") => quote!(Setter),
        Some("constructor") => return Err(Error::new_spanned(receiver, "a constructor takes no `self`")),
        _ => quote!(Method),
    };
    let borrow = if receiver.mutability.is_some() { quote!(&mut *this.write()?) } else { quote!(&*this.read()?) };
    Ok(quote! {
        members.member(::carnot::internal::Role::#role, #name, |this, (#(#names,)*): (#(#types,)*), reply| {
            reply.send(Self::#rust_name(#borrow, #(#names),*))
        })?;
    })
}

fn take_marks(function: &mut ImplItemFn) -> Result<Marks> {
    let mut marks = Marks::default();
    for attribute in function.attrs.extract_if(.., |attribute| attribute.path().is_ident("js")) {
        attribute.parse_nested_meta(|meta| {
            match meta.path.require_ident()?.to_string().as_str() {
                "name" => marks.name = Some(meta.value()?.parse::<LitStr>()?.value()),
                role @ ("constructor" | "getter" | "method" | "setter" | "skip") => marks.role = Some(role.to_owned()),
                _ => {
                    return Err(
                        meta.error("expected `constructor`, `getter`, `method`, `setter`, `skip` or `name = \"…\"`")
                    );
                }
            }
            Ok(())
        })?;
    }
    Ok(marks)
}

fn parameters(signature: &Signature) -> (Vec<Ident>, Vec<&syn::Type>) {
    let types = signature
        .inputs
        .iter()
        .filter_map(|input| if let FnArg::Typed(typed) = input { Some(&*typed.ty) } else { None });
    types.enumerate().map(|(index, kind)| (format_ident!("parameter_{index}"), kind)).unzip()
}
