//! Writing finite numbers in the forms that no library offers.

/// `digits[0].digits[1..] × 10^exponent`
pub(super) struct Decimal {
    sign: &'static str,
    digits: String,
    exponent: i32,
}

/// No double has more significant digits.
const EXACT_DIGITS: usize = 770;

impl Decimal {
    /// With this many digits, or else the fewest that identify the number.
    pub fn of(number: f64, count: Option<usize>) -> Self {
        let magnitude = number.abs();
        let decimal = match count {
            None => Self::parse(&format!("{magnitude:e}")),
            // The standard library rounds a tie to even, and JavaScript rounds it up.
            Some(count) if is_tie(magnitude, count) => Self::parse(&format!("{magnitude:.count$e}")).rounded_up(count),
            Some(count) => Self::parse(&format!("{:.*e}", count - 1, magnitude)),
        };
        Decimal { sign: if number < 0.0 { "-" } else { "" }, ..decimal }
    }

    fn parse(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        Decimal { sign: "", digits: mantissa.replace('.', ""), exponent: exponent.parse().unwrap_or(0) }
    }

    /// Adds one to the last of the first `count` digits.
    fn rounded_up(self, count: usize) -> Self {
        let kept = self.digits[..count].trim_end_matches('9');
        let (digits, exponent) = match kept.bytes().last() {
            Some(last) => (format!("{}{}", &kept[..kept.len() - 1], char::from(last + 1)), self.exponent),
            None => ("1".into(), self.exponent + 1),
        };
        Decimal { digits: format!("{digits:0<count$}"), exponent, ..self }
    }

    pub fn exponential(&self) -> String {
        let (first, rest) = self.digits.split_at(1);
        format!("{}{first}{}{rest}e{:+}", self.sign, if rest.is_empty() { "" } else { "." }, self.exponent)
    }

    pub fn with_precision(&self) -> String {
        match usize::try_from(self.exponent).map(|exponent| self.digits.split_at_checked(exponent + 1)) {
            Ok(Some((whole, ""))) => format!("{}{whole}", self.sign),
            Ok(Some((whole, fraction))) => format!("{}{whole}.{fraction}", self.sign),
            Err(_) if self.exponent >= -6 => {
                format!("{}0.{}{}", self.sign, "0".repeat((-1 - self.exponent) as usize), self.digits)
            }
            _ => self.exponential(),
        }
    }
}

/// Whether the number lies exactly between two that have `count` digits.
fn is_tie(magnitude: f64, count: usize) -> bool {
    let ends_in_five = |precision: usize| {
        Decimal::parse(&format!("{magnitude:.precision$e}")).digits[count..].trim_end_matches('0') == "5"
    };
    ends_in_five(count) && ends_in_five(EXACT_DIGITS)
}

/// As many digits as tell the number from its neighbours.
pub(super) fn in_radix(number: f64, radix: u32) -> String {
    let (magnitude, base) = (number.abs(), f64::from(radix));
    let (mut whole, mut fraction) = (magnitude.trunc(), magnitude.fract());
    let (mut margin, mut digits) = (((magnitude.next_up() - magnitude) / 2.0).max(5e-324), Vec::new());
    while fraction >= margin {
        (fraction, margin) = (fraction * base, margin * base);
        let digit = fraction as u32;
        fraction -= f64::from(digit);
        digits.push(digit);
        if (fraction > 0.5 || (fraction == 0.5 && digit % 2 == 1)) && fraction + margin > 1.0 {
            while digits.pop_if(|digit| *digit + 1 == radix).is_some() {}
            digits.last_mut().map_or_else(|| whole += 1.0, |last| *last += 1);
            break;
        }
    }
    let whole = carnot_vm::BigInt::integer_of(whole).unwrap_or_default();
    let mut text = format!(
        "{}{}{}",
        if number < 0.0 { "-" } else { "" },
        whole.in_radix(radix as _),
        if digits.is_empty() { "" } else { "." }
    );
    text.extend(digits.into_iter().filter_map(|digit| char::from_digit(digit, radix)));
    text
}

/// As in English, with commas and at most three decimals.
pub(super) fn grouped(number: f64) -> String {
    if !number.is_finite() {
        return if number.is_nan() {
            "NaN"
        } else if number < 0.0 {
            "-∞"
        } else {
            "∞"
        }
        .into();
    }
    let text = if number.abs() < 1e21 {
        ryu_js::Buffer::new().format_to_fixed(number, 3).into()
    } else {
        format!("{number}.")
    };
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let fraction = fraction.trim_end_matches('0');
    format!("{}{}{fraction}", with_commas(whole), if fraction.is_empty() { "" } else { "." })
}

pub(super) fn with_commas(integer: &str) -> String {
    let mut text = String::new();
    for (index, digit) in integer.char_indices() {
        let follows_digit = text.ends_with(|previous: char| previous.is_ascii_digit());
        text.extend(
            (follows_digit && (integer.len() - index).is_multiple_of(3)).then_some(',').into_iter().chain([digit]),
        );
    }
    text
}
