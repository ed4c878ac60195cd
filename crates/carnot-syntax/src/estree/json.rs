//! JSON values. Strings are UTF-16, and may hold lone surrogates, which Rust's JSON libraries cannot write.

use super::Writer;
use crate::ast::{List, Node};
use crate::literal;

pub(super) trait Json {
    fn write(&self, out: &mut Writer);
}

pub(super) struct Null;

/// Whatever this function writes.
pub(super) struct With<F: Fn(&mut Writer)>(pub F);

impl Writer<'_> {
    pub(super) fn object<'f>(&mut self, fields: impl IntoIterator<Item = &'f (&'f str, &'f dyn Json)>) {
        self.sequence(['{', '}'], fields, |out, (name, value)| {
            name.write(out);
            out.text.push(':');
            value.write(out);
        });
    }

    pub(super) fn array<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl FnMut(&mut Self, T)) {
        self.sequence(['[', ']'], items, write);
    }

    fn sequence<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.text.push(open);
        for (index, item) in items.into_iter().enumerate() {
            self.text.extend((index > 0).then_some(','));
            write(self, item);
        }
        self.text.push(close);
    }

    fn quote(&mut self, units: impl Iterator<Item = u16>) {
        self.text.push('"');
        for unit in units {
            match u8::try_from(unit).map(char::from) {
                Ok(special @ ('"' | '\\')) => self.text.extend(['\\', special]),
                Ok(plain @ ' '..='~') => self.text.push(plain),
                _ => self.text += &format!("\\u{unit:04x}"),
            }
        }
        self.text.push('"');
    }
}

impl<F: Fn(&mut Writer)> Json for With<F> {
    fn write(&self, out: &mut Writer) {
        self.0(out);
    }
}

impl Json for Null {
    fn write(&self, out: &mut Writer) {
        out.text += "null";
    }
}

impl Json for bool {
    fn write(&self, out: &mut Writer) {
        out.text += if *self { "true" } else { "false" };
    }
}

impl Json for f64 {
    fn write(&self, out: &mut Writer) {
        if self.is_finite() { out.text += &self.to_string() } else { Null.write(out) }
    }
}

impl Json for &str {
    fn write(&self, out: &mut Writer) {
        out.quote(self.encode_utf16());
    }
}

impl Json for Vec<u16> {
    fn write(&self, out: &mut Writer) {
        out.quote(self.iter().copied());
    }
}

/// Source text, as it is written.
impl Json for &[u8] {
    fn write(&self, out: &mut Writer) {
        // A raw value would turn each carriage return into a line feed.
        let pieces: Vec<_> = self.split(|&byte| byte == b'\r').map(literal::raw_value).collect();
        pieces.join(&u16::from(b'\r')).write(out);
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut Writer) {
        self.as_ref().map_or(&Null as &dyn Json, |value| value).write(out);
    }
}

impl<T: Json + Node> Json for List<T> {
    fn write(&self, out: &mut Writer) {
        out.array(&out.ast[*self], |out, item| item.write(out));
    }
}
