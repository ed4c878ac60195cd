//! The JSON parser. Objects are built straight into a shape, guessed from the last one at the same depth.

use std::ops::Range;

use super::revive::Snapshot;
use super::strings::plain_run;
use super::syntax_error::Fault;
use crate::prelude::*;

/// An object with more keys is likely a map.
const MOST_SHAPED: usize = 128;
const DEEPEST_GUESS: usize = 32;

/// Gives the value, and if asked the snapshot that a reviver needs.
pub(super) fn parse(vm: &mut Vm, source: JsString, takes_snapshots: bool) -> JsResult<(Value, Option<Gc<Snapshot>>)> {
    let (values, keys, snapshots) =
        (List::with_capacity(vm, 15), List::with_capacity(vm, 15), takes_snapshots.then(|| List::new(vm)));
    let guesses = [None; DEEPEST_GUESS];
    let value = with_units!(source.units(vm), |text| Parser {
        vm,
        source,
        text,
        position: 0,
        depth: 0,
        values,
        keys,
        snapshots,
        guesses
    }
    .document())?;
    Ok((value, snapshots.and_then(|snapshots| snapshots.pop())))
}

struct Parser<'a, U> {
    vm: &'a mut Vm,
    source: JsString,
    text: &'a [U],
    position: usize,
    depth: usize,
    /// The members of all unfinished arrays and objects.
    values: Gc<List>,
    keys: Gc<List<PropertyKey>>,
    snapshots: Option<Gc<List<Gc<Snapshot>>>>,
    guesses: [Option<(Gc<Shape>, Gc<KeyList>)>; DEEPEST_GUESS],
}

impl<U: Unit> Parser<'_, U> {
    /// The next unit; zero at the end, and 255 for any that is wider.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.get(self.position).map_or(0, |&unit| u8::try_from(Into::<u16>::into(unit)).unwrap_or(u8::MAX))
    }

    #[inline(always)]
    fn next_token(&mut self) -> u8 {
        while matches!(self.peek(), b' ' | b'\n' | b'\r' | b'\t') {
            self.position += 1;
        }
        self.peek()
    }

    #[inline(always)]
    fn eat(&mut self, token: u8) -> bool {
        // Adding the comparison to the position would be miscompiled: https://github.com/rust-lang/rust/issues/158206
        if self.next_token() != token {
            return false;
        }
        self.position += 1;
        true
    }

    fn document(mut self) -> JsResult<Value> {
        let value = self.value()?;
        self.next_token();
        if self.position < self.text.len() { Err(self.raise(Fault::AfterEnd)) } else { Ok(value) }
    }

    fn value(&mut self) -> JsResult<Value> {
        let (token, start, first_member) =
            (self.next_token(), self.position, self.snapshots.map_or(0, |snapshots| snapshots.len()));
        let first_key = self.keys.len();
        let value = match token {
            b'"' => self.string().map(|text| text.map_or_else(Value::from, |range| self.short_or_shared(range)))?,
            b'{' => self.nested(Self::object)?,
            b'[' => self.nested(Self::array)?,
            b'-' | b'0'..=b'9' => self.number()?,
            b't' => self.word("true", Value::TRUE)?,
            b'f' => self.word("false", Value::FALSE)?,
            b'n' => self.word("null", Value::NULL)?,
            _ => return Err(self.raise(Fault::Unexpected)),
        };
        if let Some(snapshots) = self.snapshots {
            let text = self.source.substring(self.vm, start..self.position);
            let keys = (first_key..self.keys.len()).map(|index| self.keys.get(index));
            let snapshot = Snapshot::take(self.vm, value, text, keys, snapshots, first_member);
            snapshots.push(self.vm, snapshot);
        }
        if token == b'{' {
            self.keys.truncate(first_key);
        }
        Ok(value)
    }

    /// Short strings repeat, and compare quickly once interned. Others are copied, so that the source can die.
    fn short_or_shared(&mut self, range: Range<usize>) -> Value {
        let units = U::wrap(&self.text[range]);
        if units.len() <= 10 { self.vm.intern(units) } else { self.vm.string_from(units) }.into()
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self, usize) -> JsResult<Value>) -> JsResult<Value> {
        let first = self.values.len();
        (self.position, self.depth) = (self.position + 1, self.depth + 1);
        let value = parse(self, first)?;
        self.depth -= 1;
        self.values.truncate(first);
        Ok(value)
    }

    fn member(&mut self) -> JsResult<()> {
        self.vm.poll_interrupt()?;
        if self.values.len() == Array::MOST_DENSE {
            return Err(self.vm.raise(message::INVALID_ARRAY_LENGTH, ()));
        }
        self.value().map(|value| self.values.push(self.vm, value))
    }

    fn array(&mut self, first: usize) -> JsResult<Value> {
        while !self.eat(b']') {
            if self.values.len() > first && !self.eat(b',') {
                return Err(self.fail("Expected ',' or ']' after array element"));
            }
            self.member()?;
        }
        Ok(Array::from_slice(self.vm, &self.values.as_slice()[first..]).into())
    }

    fn object(&mut self, first: usize) -> JsResult<Value> {
        let (first_key, mut guess) = (self.keys.len(), self.guesses[self.depth % DEEPEST_GUESS]);
        while !self.eat(b'}') {
            let index = self.values.len() - first;
            if index > 0 && !self.eat(b',') {
                return Err(self.fail("Expected ',' or '}' after property value"));
            }
            if self.next_token() != b'"' {
                return Err(self.fail(if index == 0 {
                    "Expected property name or '}'"
                } else {
                    "Expected double-quoted property name"
                }));
            }
            let expected = guess.filter(|(_, keys)| index < keys.len()).map(|(_, keys)| keys.key(index));
            let key = self.key(expected)?;
            guess = guess.filter(|_| expected == Some(key));
            self.keys.push(self.vm, key);
            if !self.eat(b':') {
                return Err(self.fail("Expected ':' after property name"));
            }
            self.member()?;
        }
        match guess.filter(|(_, keys)| keys.len() == self.values.len() - first) {
            Some((shape, _)) => Ok(self.vm.new_object_from(shape, &self.values.as_slice()[first..]).into()),
            None => self.build_object(first, first_key).map(Value::from),
        }
    }

    fn key(&mut self, expected: Option<PropertyKey>) -> JsResult<PropertyKey> {
        Ok(match self.string()?.map(|range| U::wrap(&self.text[range])) {
            Ok(units) => expected
                .filter(|key| key.as_string().and_then(JsString::try_units) == Some(units))
                .unwrap_or_else(|| units.into_key(self.vm)),
            Err(string) => string.into_key(self.vm),
        })
    }

    fn build_object(&mut self, first: usize, first_key: usize) -> JsResult<Object> {
        let (list, values) = (self.keys, self.values);
        let keys = (first_key..list.len()).map(|index| list.get(index));
        let is_new = |(index, key): (usize, PropertyKey)| {
            key.as_index().is_none() && keys.clone().take(index).all(|earlier| earlier != key)
        };
        if keys.len() <= MOST_SHAPED && keys.clone().enumerate().all(is_new) {
            let shape = self.vm.literal_shape(keys);
            let object = self.vm.new_object_from(shape, &values.as_slice()[first..]);
            self.guesses[self.depth % DEEPEST_GUESS] = object.key_list(self.vm).map(|keys| (shape, keys));
            return Ok(object);
        }
        let object = self.vm.new_object();
        keys.zip(first..)
            .try_for_each(|(key, index)| object.create_data_property_or_throw(self.vm, key, values.get(index)))?;
        Ok(object)
    }

    /// Where the characters lie, or else the string if it has escapes.
    #[inline]
    fn string(&mut self) -> JsResult<Result<Range<usize>, JsString>> {
        self.position += 1;
        let run = self.plain_run();
        if self.peek() != b'"' {
            return self.escaped_string(run).map(Err);
        }
        self.position += 1;
        Ok(Ok(run))
    }

    #[inline]
    fn plain_run(&mut self) -> Range<usize> {
        let start = self.position;
        self.position += plain_run(&self.text[start..], false);
        start..self.position
    }

    fn escaped_string(&mut self, mut run: Range<usize>) -> JsResult<JsString> {
        let mut text = StringBuilder::with_capacity(run.len() + 16);
        loop {
            text.push_units(U::wrap(&self.text[run]));
            match self.peek() {
                b'"' => break self.position += 1,
                b'\\' => text.push(self.escape()?),
                _ => {
                    return Err(self.fail(if self.position < self.text.len() {
                        "Bad control character in string literal"
                    } else {
                        "Unterminated string"
                    }));
                }
            }
            run = self.plain_run();
        }
        text.finish(self.vm)
    }

    fn escape(&mut self) -> JsResult<u16> {
        self.position += 1;
        let unit = match self.peek() {
            same @ (b'"' | b'\\' | b'/') => same.into(),
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'f' => 12,
            b'r' => 13,
            b'u' => (0..4).try_fold(0, |unit, _| {
                self.position += 1;
                char::from(self.peek())
                    .to_digit(16)
                    .map(|digit| unit * 16 + digit as u16)
                    .ok_or_else(|| self.fail("Bad Unicode escape"))
            })?,
            _ if self.position == self.text.len() => return Err(self.raise(Fault::Unexpected)),
            _ => return Err(self.fail("Bad escaped character")),
        };
        self.position += 1;
        Ok(unit)
    }

    fn digits(&mut self, problem: &'static str) -> JsResult<u64> {
        let (start, mut value) = (self.position, 0_u64);
        while let digit @ b'0'..=b'9' = self.peek() {
            (value, self.position) = (value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), self.position + 1);
        }
        if self.position == start { Err(self.fail(problem)) } else { Ok(value) }
    }

    fn number(&mut self) -> JsResult<Value> {
        let (start, is_negative) = (self.position, self.eat(b'-'));
        let (first_digit, starts_with_zero) = (self.position, self.peek() == b'0');
        let whole = self.digits("No number after minus sign")?;
        if starts_with_zero && self.position > first_digit + 1 {
            self.position = first_digit + 1;
            return Err(self.fail("Unexpected number"));
        }
        if self.position - start < 16 && !matches!(self.peek(), b'.' | b'e' | b'E') {
            return Ok(if is_negative { -(whole as f64) } else { whole as f64 }.into());
        }
        if self.peek() == b'.' {
            self.position += 1;
            self.digits("Unterminated fractional number")?;
        }
        if matches!(self.peek(), b'e' | b'E') {
            self.position += 1;
            self.position += usize::from(matches!(self.peek(), b'+' | b'-'));
            self.digits("Exponent part is missing a number")?;
        }
        Ok(operations::string_to_number(U::wrap(&self.text[start..self.position])).into())
    }

    fn word(&mut self, word: &str, value: Value) -> JsResult<Value> {
        for letter in word.bytes() {
            if self.peek() != letter {
                return Err(self.raise(Fault::Unexpected));
            }
            self.position += 1;
        }
        Ok(value)
    }

    #[cold]
    fn fail(&mut self, problem: &'static str) -> Throw {
        self.raise(Fault::At(problem))
    }

    #[cold]
    fn raise(&mut self, fault: Fault) -> Throw {
        fault.raise(self.vm, U::wrap(self.text), self.position)
    }
}
