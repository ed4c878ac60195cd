//! Imports and exports.

use super::{Json, Null, With, Writer, expression, statement};
use crate::Span;
use crate::ast::*;
use crate::lexer::TokenKind;

#[rustfmt::skip]
pub(super) fn item(out: &mut Writer, span: Span, kind: StatementKind) {
    let ast = out.ast;
    let source = |request: Id<ModuleRequest>| With(move |out| expression::string(out, ast[request].specifier));
    let no_attributes = List::<ImportAttribute>::EMPTY;
    match kind {
        StatementKind::Import { request, specifiers } => node!(out, "ImportDeclaration", span,
            "specifiers": With(|out| out.array(&ast[specifiers], |out, &each| import(out, each))),
            "source": source(request), "attributes": ast[request].attributes),
        StatementKind::ExportNamed { request, specifiers } => node!(out, "ExportNamedDeclaration", span, "declaration": Null,
            "specifiers": With(|out| out.array(&ast[specifiers], |out, &each| export(out, each))),
            "source": request.map(source), "attributes": request.map_or(no_attributes, |request| ast[request].attributes)),
        StatementKind::ExportAll { request, alias } =>
            node!(out, "ExportAllDeclaration", span, "exported": alias, "source": source(request), "attributes": ast[request].attributes),
        StatementKind::ExportDeclaration(declaration) => node!(out, "ExportNamedDeclaration", span, "declaration": declaration,
            "specifiers": List::<ExpressionId>::EMPTY, "source": Null, "attributes": no_attributes),
        StatementKind::ExportDefault(inner) => node!(out, "ExportDefaultDeclaration", span, "declaration": statement::unwrapped(inner)),
        _ => unreachable!("the statement is an import or an export"),
    }
}

fn import(out: &mut Writer, Specifier { original, alias }: Specifier) {
    let Some(original) = original else {
        let span = Span::new(out.last_before(alias.span.start, TokenKind::Star).start, alias.span.end);
        return node!(out, "ImportNamespaceSpecifier", span, "local": alias);
    };
    if out.last_token(Span::new(0, alias.span.start)).kind == TokenKind::Import && original.span == alias.span {
        return node!(out, "ImportDefaultSpecifier", alias.span, "local": alias);
    }
    node!(out, "ImportSpecifier", Span::new(original.span.start, alias.span.end), "imported": original, "local": alias);
}

fn export(out: &mut Writer, Specifier { original, alias }: Specifier) {
    let local = original.unwrap_or(alias);
    node!(out, "ExportSpecifier", Span::new(local.span.start, alias.span.end), "local": local, "exported": alias);
}

impl Json for ImportAttribute {
    fn write(&self, out: &mut Writer) {
        let value = With(|out| expression::string(out, self.value));
        node!(out, "ImportAttribute", Span::new(self.key.span.start, self.value.end), "key": self.key, "value": value);
    }
}
