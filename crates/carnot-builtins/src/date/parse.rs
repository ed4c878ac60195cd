//! `Date.parse`: the standard's format, and then the loose ones that programs expect of V8.

use carnot_vm::Vm;

use super::calendar::{clip, join};
use super::format::MONTHS;
use super::zone;

/// The parts, and the offset in minutes unless the time is local.
type Parsed = ([i64; 7], Option<i64>);

pub(super) fn parse(vm: &mut Vm, text: &str) -> f64 {
    let Some((parts, offset)) =
        standard(Scanner(text)).or_else(|| Loose::default().read(Scanner(text))).filter(|&(parts, _)| is_valid(parts))
    else {
        return f64::NAN;
    };
    let time = join(parts.map(|part| part as f64));
    clip(offset.map_or_else(|| zone::to_utc(vm, time), |minutes| time - minutes as f64 * 60_000.0))
}

fn is_valid([_, month, day, hour, minute, second, millisecond]: [i64; 7]) -> bool {
    let is_time = (hour < 24 && minute < 60 && second < 60) || [hour, minute, second, millisecond] == [24, 0, 0, 0];
    (0..12).contains(&month) && (1..=31).contains(&day) && is_time
}

struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    fn eat(&mut self, any_of: &str) -> Option<char> {
        let next = self.0.chars().next().filter(|&next| any_of.contains(next))?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    fn run(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'a str {
        let (run, rest) = self.0.split_at(self.0.find(|next| !belongs(next)).unwrap_or(self.0.len()));
        self.0 = rest;
        run
    }

    /// Skips text in parentheses, which nest.
    fn skip_comment(&mut self) {
        let mut depth = 0;
        self.run(|next| {
            depth += i32::from(next == '(') - i32::from(next == ')');
            depth > 0
        });
    }

    fn digits(&mut self) -> &'a str {
        self.run(|next| next.is_ascii_digit())
    }

    fn fixed(&mut self, count: usize) -> Option<i64> {
        let digits = self.0.get(..count).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()))?;
        self.0 = &self.0[count..];
        digits.parse().ok()
    }

    /// Two digits after a separator, or the default if the separator is not there.
    fn optional(&mut self, separator: &str, default: i64) -> Option<i64> {
        self.eat(separator).map_or(Some(default), |_| self.fixed(2))
    }

    fn milliseconds(&mut self) -> Option<i64> {
        self.eat(".").map_or(Some(0), |_| {
            Some(self.digits())
                .filter(|digits| !digits.is_empty())
                .and_then(|digits| format!("{digits:0<3.3}").parse().ok())
        })
    }
}

/// <https://tc39.es/ecma262/#sec-date-time-string-format>
fn standard(mut text: Scanner) -> Option<Parsed> {
    let year = match text.eat("+-") {
        Some('-') => -text.fixed(6).filter(|&year| year != 0)?,
        sign => text.fixed(if sign.is_some() { 6 } else { 4 })?,
    };
    let (month, day) = (text.optional("-", 1)? - 1, text.optional("-", 1)?);
    if text.eat("Tt").is_none() {
        return text.0.is_empty().then_some(([year, month, day, 0, 0, 0, 0], Some(0)));
    }
    let parts = [
        year,
        month,
        day,
        text.fixed(2)?,
        text.eat(":").and_then(|_| text.fixed(2))?,
        text.optional(":", 0)?,
        text.milliseconds()?,
    ];
    let offset = match text.eat("Zz+-") {
        Some(sign @ ('+' | '-')) => {
            let (hours, _, minutes) = (
                text.fixed(2).filter(|&hours| hours < 24)?,
                text.eat(":"),
                text.fixed(2).filter(|&minutes| minutes < 60)?,
            );
            Some((hours * 60 + minutes) * if sign == '-' { -1 } else { 1 })
        }
        zulu => zulu.map(|_| 0),
    };
    text.0.is_empty().then_some((parts, offset))
}

/// Numbers and words in almost any order.
#[derive(Default)]
struct Loose {
    numbers: Vec<i64>,
    month: Option<i64>,
    time: Option<[i64; 4]>,
    offset: Option<i64>,
}

const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

impl Loose {
    fn read(mut self, mut text: Scanner) -> Option<Parsed> {
        while let Some(next) = text.0.chars().next() {
            match next {
                '0'..='9' => self.number(&mut text, 1)?,
                '(' => text.skip_comment(),
                '+' | '-' if self.time.is_some() || self.offset == Some(0) => self.numeric_offset(&mut text)?,
                '-' if self.month.is_some() && self.numbers.len() == 1 && text.0[1..].starts_with("00") => {
                    text.eat("-").and_then(|_| self.number(&mut text, -1))?
                }
                _ if next.is_alphabetic() => self.word(&text.run(char::is_alphabetic).to_ascii_lowercase())?,
                '+' | '-' if text.0[1..].starts_with("000000") => return None,
                _ => text.0 = &text.0[next.len_utf8()..],
            }
        }
        let ([year, month, day], [hour, minute, second, millisecond]) = (self.date()?, self.time.unwrap_or_default());
        Some(([year, month - 1, day, hour, minute, second, millisecond], self.offset))
    }

    fn number(&mut self, text: &mut Scanner, sign: i64) -> Option<()> {
        let digits = text.digits();
        let number: i64 = digits.parse::<i32>().ok()?.into();
        if text.eat(":").is_none() {
            // A year that is written out is meant as it stands.
            self.numbers.push(if digits.len() >= 4 { WRITTEN_OUT + sign * number } else { number });
            return (self.numbers.len() <= 3).then_some(());
        }
        let (minute, second) =
            (text.digits().parse().unwrap_or(0), text.eat(":").map_or(Some(0), |_| text.digits().parse().ok())?);
        self.time.replace([number, minute, second, text.milliseconds()?]).is_none().then_some(())
    }

    fn numeric_offset(&mut self, text: &mut Scanner) -> Option<()> {
        let (sign, digits) = (if text.eat("+-")? == '-' { -1 } else { 1 }, text.digits());
        let number: i64 = digits.parse::<i16>().ok()?.into();
        let minutes =
            if digits.len() > 2 { number / 100 * 60 + number % 100 } else { number * 60 + text.optional(":", 0)? };
        self.offset = Some(sign * minutes);
        Some(())
    }

    fn word(&mut self, word: &str) -> Option<()> {
        let month = MONTHS.iter().position(|name| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(name)));
        match (month, ZONES.iter().find(|&&(name, _)| name == word), &mut self.time) {
            (Some(month), ..) => self.month = Some(month as i64 + 1),
            (_, Some(&(_, hours)), _) => self.offset = Some(hours * 60),
            (.., Some([hour @ ..=12, ..])) if word == "am" || word == "pm" => {
                *hour = *hour % 12 + if word == "pm" { 12 } else { 0 }
            }
            // Words that mean nothing, such as weekdays, may only come first.
            _ => return (word == "t" || (self.numbers.is_empty() && self.time.is_none())).then_some(()),
        }
        Some(())
    }

    fn date(&self) -> Option<[i64; 3]> {
        let is_day = |number: i64| (1..=31).contains(&number);
        let [year, month, day] = match (self.month, &self.numbers[..]) {
            (_, []) => return None,
            (Some(month), &[only]) => {
                if is_day(only) {
                    [2001, month, only]
                } else {
                    [only, month, 1]
                }
            }
            (Some(month), &[first, second]) => {
                if is_day(first) {
                    [second, month, first]
                } else {
                    [first, month, second]
                }
            }
            (Some(_), _) => return None,
            (None, &[first, ref rest @ ..]) => {
                let [second, third] = [0, 1].map(|index| rest.get(index).copied());
                if is_day(first) {
                    [third.unwrap_or(2001), first, second.unwrap_or(1)]
                } else {
                    [first, second.unwrap_or(1), third.unwrap_or(1)]
                }
            }
        };
        let year = match year {
            0..50 => 2000 + year,
            50..100 => 1900 + year,
            _ if year > WRITTEN_OUT / 2 => year - WRITTEN_OUT,
            _ => year,
        };
        Some([year, month, day])
    }
}

/// Added to a number of four digits or more, which can only be a year.
const WRITTEN_OUT: i64 = 1 << 40;
