//! How error messages name an expression, as in "a.b(...).c is not a function".

use carnot_syntax::ast::{Ast, ExpressionId, ExpressionKind};

use super::{Generator, Unit};

/// Keeps the table linear in the length of a chain of calls.
const LINK_LIMIT: u32 = 12;
const LITERAL_LIMIT: usize = 40;

impl Generator<'_> {
    /// Blames the errors of the next instruction on this expression.
    pub(super) fn blame(&mut self, expression: ExpressionId) {
        self.builder
            .name_culprit(|text| Describer { ast: self.ast, unit: self.unit, text }.describe(expression, LINK_LIMIT));
    }
}

struct Describer<'a> {
    ast: &'a Ast,
    unit: &'a Unit,
    text: &'a mut Vec<u8>,
}

impl Describer<'_> {
    fn write(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    fn describe(&mut self, expression: ExpressionId, links: u32) {
        use ExpressionKind as Kind;
        let (node, names) = (&self.ast[expression], &self.unit.outline.names);
        let source = node.span.text(&self.unit.source.text);
        match node.kind {
            Kind::Identifier(name) => self.write(names.text(name)),
            Kind::This | Kind::Null | Kind::Boolean(_) | Kind::Number => self.text.extend_from_slice(source),
            Kind::String if source.len() <= LITERAL_LIMIT => {
                self.write("\"");
                self.text.extend_from_slice(&source[1..source.len() - 1]);
                self.write("\"");
            }
            Kind::Array(elements) if elements.is_empty() => self.write("[]"),
            Kind::Object(properties) if properties.is_empty() => self.write("{}"),
            Kind::Chain(link) => self.describe(link, links),
            Kind::Member { object, name, is_optional } | Kind::PrivateMember { object, name, is_optional }
                if links > 0 =>
            {
                self.describe(object, links - 1);
                self.write(if is_optional { "?." } else { "." });
                self.write(names.text(name));
            }
            Kind::ComputedMember { object, key, is_optional } if links > 0 => {
                self.describe(object, links - 1);
                self.write(if is_optional { "?.[" } else { "[" });
                self.describe(key, links / 4);
                self.write("]");
            }
            Kind::Call { callee, .. } | Kind::EvalCall { callee, .. } | Kind::TaggedTemplate { tag: callee, .. }
                if links > 0 =>
            {
                self.describe(callee, links - 1);
                self.write("(...)");
            }
            // Bundlers call imports as `(0, module.name)()`.
            Kind::Sequence(list) if links > 0 && list.len() == 2 => {
                self.write("(");
                self.describe(self.ast[list][0], 0);
                self.write(" , ");
                self.describe(self.ast[list][1], links - 1);
                self.write(")");
            }
            _ => self.write("(intermediate value)"),
        }
    }
}
