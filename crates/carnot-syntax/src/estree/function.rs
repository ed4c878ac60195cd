//! Functions and classes.

use super::statement::Prologued;
use super::{Json, With, Writer};
use crate::ast::*;
use crate::lexer::TokenKind;
use crate::{FunctionFlags, FunctionKind, Span};

fn definition(out: &Writer, id: Id<Function>) -> Definition {
    out.ast[id].definition.expect("the whole source was parsed")
}

/// From the brace before `first`, or before the end if there is nothing inside.
fn braces(out: &Writer, first: Option<Span>, end: u32) -> Span {
    Span::new(out.last_before(first.map_or(end, |first| first.start), TokenKind::LeftBrace).start, end)
}

#[rustfmt::skip]
pub(super) fn function(out: &mut Writer, kind: &str, span: Span, id: Id<Function>) {
    let (summary, Definition { parameters, body, .. }) = (&out.whole.outline[out.ast[id].summary], definition(out, id));
    let kind = if summary.kind == FunctionKind::Arrow { "ArrowFunctionExpression" } else { kind };
    let name = summary.name.filter(|_| matches!(summary.kind, FunctionKind::Declaration | FunctionKind::Expression));
    let contents = With(|out| match body {
        Body::Expression(expression) => expression.write(out),
        Body::Statements(list) => {
            let first = out.ast[list].first().map(|&first| out.ast[first].span);
            node!(out, "BlockStatement", braces(out, first, span.end), "body": Prologued(list));
        }
    });
    node!(out, kind, span, "id": name, "expression": matches!(body, Body::Expression(_)), "params": parameters, "body": contents,
        "generator": summary.flags.contains(FunctionFlags::GENERATOR), "async": summary.flags.contains(FunctionFlags::ASYNC));
}

pub(super) fn method(out: &mut Writer, id: Id<Function>) {
    let summary = &out.whole.outline[out.ast[id].summary];
    function(out, "FunctionExpression", Span::new(summary.parameters_start, summary.span.end), id);
}

pub(super) fn accessor(kind: MethodKind) -> Option<&'static str> {
    match kind {
        MethodKind::Method => None,
        MethodKind::Getter => Some("get"),
        MethodKind::Setter => Some("set"),
    }
}

pub(super) fn class(out: &mut Writer, kind: &str, id: Id<Class>) {
    let Class { span, name, heritage, elements, .. } = out.ast[id];
    let body_span = braces(out, out.ast[elements].first().map(|first| first.span), span.end);
    node!(out, kind, span, "id": name, "superClass": heritage, "body": With(|out| node!(out, "ClassBody", body_span, "body": elements)));
}

impl Json for ClassElement {
    #[rustfmt::skip]
    fn write(&self, out: &mut Writer) {
        let body = |id| With(move |out| match definition(out, id).body {
            Body::Expression(expression) => expression.write(out),
            Body::Statements(list) => list.write(out),
        });
        let (key, kind, id) = match self.kind {
            ClassElementKind::StaticBlock(id) => return node!(out, "StaticBlock", self.span, "body": body(id)),
            ClassElementKind::Field { key, initializer } => return node!(out, "PropertyDefinition", self.span, "static": self.is_static,
                "computed": matches!(key, Key::Computed(_)), "key": key, "value": initializer.map(body)),
            ClassElementKind::Constructor(id) => (Key::Name(Name { atom: crate::Atom::EMPTY, span: self.span }), "constructor", id),
            ClassElementKind::Method { key, kind, function } => (key, accessor(kind).unwrap_or("method"), function),
        };
        node!(out, "MethodDefinition", self.span, "static": self.is_static, "computed": matches!(key, Key::Computed(_)), "key": key,
            "kind": kind, "value": With(|out| method(out, id)));
    }
}
