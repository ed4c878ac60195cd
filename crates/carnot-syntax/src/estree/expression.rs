//! Expressions and patterns.

use super::{Json, Null, With, Writer, function};
use crate::ast::*;
use crate::{Span, literal};

impl Json for ExpressionId {
    #[rustfmt::skip]
    fn write(&self, out: &mut Writer) {
        use ExpressionKind as E;
        let Expression { span, kind, .. } = out.ast[*self];
        let (raw, tokens) = (out.source(span), out.tokens_from(span.start));
        match kind {
            E::Null => node!(out, "Literal", span, "value": Null, "raw": raw),
            E::Boolean(value) => node!(out, "Literal", span, "value": value, "raw": raw),
            E::Number => node!(out, "Literal", span, "value": literal::number_value(raw), "raw": raw),
            E::BigInt => node!(out, "Literal", span, "value": Null, "raw": raw, "bigint": decimal_digits(raw)),
            E::String => string(out, span),
            E::RegExp { flags_start } => regexp(out, span, flags_start),
            E::Template(parts) => template(out, span.end, parts),
            E::Array(elements) => node!(out, "ArrayExpression", span, "elements": elements),
            E::Object(properties) => object(out, span, properties, false),
            E::Function(id) => function::function(out, "FunctionExpression", span, id),
            E::Class(id) => function::class(out, "ClassExpression", id),
            E::Identifier(_) => tokens[0].write(out),
            E::This => node!(out, "ThisExpression", span),
            E::NewTarget | E::ImportMeta => node!(out, "MetaProperty", span, "meta": tokens[0], "property": tokens[2]),
            E::Super => node!(out, "Super", span),
            E::Member { object, is_optional, .. } | E::PrivateMember { object, is_optional, .. } =>
                node!(out, "MemberExpression", span, "object": object, "property": out.last_token(span), "computed": false, "optional": is_optional),
            E::ComputedMember { object, key, is_optional } =>
                node!(out, "MemberExpression", span, "object": object, "property": key, "computed": true, "optional": is_optional),
            E::Call { callee, arguments, .. } | E::EvalCall { callee, arguments, .. } =>
                node!(out, "CallExpression", span, "callee": callee, "arguments": arguments, "optional": matches!(kind, E::Call { is_optional: true, .. })),
            E::TaggedTemplate { tag, parts } =>
                node!(out, "TaggedTemplateExpression", span, "tag": tag, "quasi": With(|out| template(out, span.end, parts))),
            E::New { callee, arguments } => node!(out, "NewExpression", span, "callee": callee, "arguments": arguments),
            E::ImportCall { specifier, options } => node!(out, "ImportExpression", span, "source": specifier, "options": options),
            E::Chain(inner) => node!(out, "ChainExpression", span, "expression": inner),
            E::Unary { argument, .. } =>
                node!(out, "UnaryExpression", span, "operator": out.operator_at(span.start), "prefix": true, "argument": argument),
            E::Update { is_increment, is_prefix, target } =>
                node!(out, "UpdateExpression", span, "operator": if is_increment { "++" } else { "--" }, "prefix": is_prefix, "argument": target),
            E::Binary { left, right, .. } => infix(out, "BinaryExpression", span, left, right),
            E::PrivateIn { object, .. } => node!(out, "BinaryExpression", span, "left": tokens[0], "operator": "in", "right": object),
            E::Logical { left, right, .. } => infix(out, "LogicalExpression", span, left, right),
            E::Conditional { test, consequent, alternate } =>
                node!(out, "ConditionalExpression", span, "test": test, "consequent": consequent, "alternate": alternate),
            E::Assignment { target, value, .. } => infix(out, "AssignmentExpression", span, target, value),
            E::Sequence(expressions) => node!(out, "SequenceExpression", span, "expressions": expressions),
            E::Yield(argument) => node!(out, "YieldExpression", span, "delegate": false, "argument": argument),
            E::YieldStar(argument) => node!(out, "YieldExpression", span, "delegate": true, "argument": argument),
            E::Await(argument) => node!(out, "AwaitExpression", span, "argument": argument),
            E::Elision => Null.write(out),
            E::Spread(argument) => node!(out, "SpreadElement", span, "argument": argument),
            E::ArrayPattern(elements) => node!(out, "ArrayPattern", span, "elements": elements),
            E::ObjectPattern(properties) => object(out, span, properties, true),
            E::AssignmentPattern { target, default } => node!(out, "AssignmentPattern", span, "left": target, "right": default),
            E::Rest(argument) => node!(out, "RestElement", span, "argument": argument),
        }
    }
}

fn infix(out: &mut Writer, kind: &str, span: Span, left: ExpressionId, right: ExpressionId) {
    node!(out, kind, span, "left": left, "operator": out.operator_at(out.ast[left].span.end), "right": right);
}

pub(super) fn string(out: &mut Writer, span: Span) {
    let raw = out.source(span);
    node!(out, "Literal", span, "value": literal::cooked_value(&raw[1..raw.len() - 1]), "raw": raw);
}

fn regexp(out: &mut Writer, span: Span, flags_start: u32) {
    let [pattern, flags] =
        [Span::new(span.start + 1, flags_start - 1), Span::new(flags_start, span.end)].map(|part| out.source(part));
    let parts = With(|out| out.object(&[("pattern", &pattern as &dyn Json), ("flags", &flags)]));
    node!(out, "Literal", span, "value": Null, "raw": out.source(span), "regex": parts);
}

fn decimal_digits(literal: &[u8]) -> Vec<u16> {
    let ((radix, text), mut digits) = (literal::big_int_digits(literal), vec![0]);
    for mut carry in text.chars().filter_map(|digit| digit.to_digit(radix)) {
        for digit in &mut digits {
            (carry, *digit) = ((*digit * radix + carry) / 10, (*digit * radix + carry) % 10);
        }
        while carry > 0 {
            digits.push(carry % 10);
            carry /= 10;
        }
    }
    digits.iter().rev().map(|&digit| u16::from(b'0') + digit as u16).collect()
}

fn template(out: &mut Writer, end: u32, parts: List<TemplatePart>) {
    let all = &out.ast[parts];
    let expressions =
        With(|out| out.array(all.iter().filter_map(|part| part.substitution), |out, each| each.write(out)));
    node!(out, "TemplateLiteral", Span::new(all[0].text.start - 1, end), "expressions": expressions, "quasis": parts);
}

impl Json for TemplatePart {
    fn write(&self, out: &mut Writer) {
        let text = out.source(self.text);
        let (raw, cooked) = (literal::raw_value(text), self.can_be_cooked.then(|| literal::cooked_value(text)));
        let value = With(|out| out.object(&[("raw", &raw as &dyn Json), ("cooked", &cooked)]));
        node!(out, "TemplateElement", self.text, "value": value, "tail": self.substitution.is_none());
    }
}

fn object(out: &mut Writer, span: Span, properties: List<Property>, is_pattern: bool) {
    let properties = With(|out| out.array(&out.ast[properties], |out, &each| property(out, each, is_pattern)));
    node!(out, if is_pattern { "ObjectPattern" } else { "ObjectExpression" }, span, "properties": properties);
}

#[rustfmt::skip]
fn property(out: &mut Writer, Property { span, kind, value }: Property, is_pattern: bool) {
    let (key, method) = match kind {
        PropertyKind::Value(key) | PropertyKind::Prototype(key) => (key, None),
        PropertyKind::Shorthand(name) => (Key::Name(name), None),
        PropertyKind::Method(key, method) => (key, Some(method)),
        PropertyKind::Spread => return node!(out, if is_pattern { "RestElement" } else { "SpreadElement" }, span, "argument": value),
    };
    let value = With(|out| match out.ast[value].kind {
        ExpressionKind::Function(id) if method.is_some() => function::method(out, id),
        _ => value.write(out),
    });
    node!(out, "Property", span, "method": method == Some(MethodKind::Method), "shorthand": matches!(kind, PropertyKind::Shorthand(_)),
        "computed": matches!(key, Key::Computed(_)), "key": key, "value": value, "kind": method.and_then(function::accessor).unwrap_or("init"));
}

impl Json for Key {
    fn write(&self, out: &mut Writer) {
        match self {
            Key::Name(name) | Key::Private(name) => name.write(out),
            Key::Literal(expression) | Key::Computed(expression) => expression.write(out),
        }
    }
}
