//! The options that say how many digits to show, and rounding by them.

use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode, UnsignedRoundingMode};

use crate::options::number_within;
use crate::prelude::*;

choices! {
    Mode {
        Ceil = "ceil", Floor = "floor", Expand = "expand", Trunc = "trunc", HalfCeil = "halfCeil",
        HalfFloor = "halfFloor", HalfExpand = "halfExpand", HalfTrunc = "halfTrunc", HalfEven = "halfEven",
    }
    Priority { Auto = "auto", MorePrecision = "morePrecision", LessPrecision = "lessPrecision" }
    TrailingZeros { Auto = "auto", StripIfInteger = "stripIfInteger" }
}

const INCREMENTS: [i16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

#[derive(Clone, Copy)]
pub struct Bounds {
    pub least: i16,
    pub most: i16,
}

/// At least one of `fraction` and `significant` is present. With both, `priority` decides.
#[derive(Clone, Copy)]
pub struct Digits {
    pub integer: i16,
    pub fraction: Option<Bounds>,
    pub significant: Option<Bounds>,
    pub increment: i16,
    pub mode: Mode,
    pub priority: Priority,
    pub trailing_zeros: TrailingZeros,
}

impl Digits {
    pub const USUAL_FRACTION: Bounds = Bounds { least: 0, most: 3 };

    pub const USUAL: Digits = Digits {
        integer: 1,
        fraction: Some(Self::USUAL_FRACTION),
        significant: None,
        increment: 1,
        mode: Mode::HalfExpand,
        priority: Priority::Auto,
        trailing_zeros: TrailingZeros::Auto,
    };

    /// <https://tc39.es/ecma402/#sec-setnfdigitoptions>
    pub fn read(vm: &mut Vm, options: Options, mut default: Bounds, is_compact: bool) -> JsResult<Self> {
        let integer = options.number(vm, "minimumIntegerDigits", 1..=21)?.unwrap_or(1);
        let fraction = [options.get(vm, "minimumFractionDigits")?, options.get(vm, "maximumFractionDigits")?];
        let significant = [options.get(vm, "minimumSignificantDigits")?, options.get(vm, "maximumSignificantDigits")?];
        let mut digits = Digits { integer, ..Self::read_rounding(vm, options)? };
        if digits.increment != 1 {
            default.most = default.least;
        }
        let [has_fraction, has_significant] = [fraction, significant].map(|pair| pair.iter().any(Option::is_some));
        let needs_both = digits.priority != Priority::Auto;
        if needs_both || has_significant {
            digits.significant = Some(significant_bounds(vm, significant)?);
        }
        if needs_both || !has_significant && (has_fraction || !is_compact) {
            digits.fraction = Some(fraction_bounds(vm, fraction, default)?);
        } else if !has_significant {
            digits.fraction = Some(Bounds { least: 0, most: 0 });
            digits.significant = Some(Bounds { least: 1, most: 2 });
            digits.priority = Priority::MorePrecision;
        }
        digits.check_increment(vm)
    }

    fn read_rounding(vm: &mut Vm, options: Options) -> JsResult<Self> {
        let increment = options.number(vm, "roundingIncrement", 1..=5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(vm.raise(message::BAD_OPTION, (f64::from(increment), "roundingIncrement")));
        }
        Ok(Digits {
            increment,
            mode: options.choice(vm, "roundingMode")?.unwrap_or(Mode::HalfExpand),
            priority: options.choice(vm, "roundingPriority")?.unwrap_or(Priority::Auto),
            trailing_zeros: options.choice(vm, "trailingZeroDisplay")?.unwrap_or(TrailingZeros::Auto),
            fraction: None,
            ..Self::USUAL
        })
    }

    fn check_increment(self, vm: &mut Vm) -> JsResult<Self> {
        match (self.fraction, self.significant) {
            _ if self.increment == 1 => Ok(self),
            (Some(Bounds { least, most }), None) if least == most => Ok(self),
            (Some(bounds), None) => Err(bad_maximum(vm, bounds)),
            _ => Err(vm.raise(message::CONFLICTING_OPTIONS, ("roundingIncrement", "significant digits"))),
        }
    }

    pub fn describe_bounds(&self, record: &mut Record) {
        record.put("minimumIntegerDigits", self.integer);
        if let Some(Bounds { least, most }) = self.fraction {
            record.put("minimumFractionDigits", least).put("maximumFractionDigits", most);
        }
        if let Some(Bounds { least, most }) = self.significant {
            record.put("minimumSignificantDigits", least).put("maximumSignificantDigits", most);
        }
    }

    pub fn describe_rounding(&self, record: &mut Record) {
        record.put("roundingIncrement", self.increment).put("roundingMode", self.mode);
        record.put("roundingPriority", self.priority).put("trailingZeroDisplay", self.trailing_zeros);
    }

    /// <https://tc39.es/ecma402/#sec-formatnumberstring>
    pub fn round(&self, number: Decimal) -> Decimal {
        let mut rounded = match (self.significant, self.fraction) {
            (Some(significant), Some(fraction)) => {
                let precise = self.to_precision(number.clone(), significant);
                let is_finer = precise.nonzero_magnitude_start() - significant.most < -fraction.most;
                let wants_finer = self.priority == Priority::MorePrecision;
                if is_finer == wants_finer { precise } else { self.to_fixed(number, fraction) }
            }
            (Some(significant), None) => self.to_precision(number, significant),
            (None, fraction) => self.to_fixed(number, fraction.unwrap_or(Self::USUAL_FRACTION)),
        };
        if self.trailing_zeros == TrailingZeros::StripIfInteger {
            rounded.trim_end_if_integer();
        }
        rounded.trim_start();
        rounded.pad_start(self.integer);
        rounded
    }

    fn to_precision(self, mut number: Decimal, bounds: Bounds) -> Decimal {
        number.round_with_mode(number.nonzero_magnitude_start() - bounds.most + 1, self.mode.into());
        let last = number.nonzero_magnitude_start() - bounds.least + 1;
        number.trim_end();
        number.pad_end(last);
        number
    }

    fn to_fixed(self, mut number: Decimal, bounds: Bounds) -> Decimal {
        let (mut position, mut increment) = (-bounds.most, self.increment);
        while increment % 10 == 0 {
            (position, increment) = (position + 1, increment / 10);
        }
        let increment = match increment {
            2 => RoundingIncrement::MultiplesOf2,
            5 => RoundingIncrement::MultiplesOf5,
            25 => RoundingIncrement::MultiplesOf25,
            _ => RoundingIncrement::MultiplesOf1,
        };
        number.round_with_mode_and_increment(position, self.mode.into(), increment);
        number.trim_end();
        number.pad_end(-bounds.least);
        number
    }
}

fn significant_bounds(vm: &mut Vm, [least, most]: [Option<Value>; 2]) -> JsResult<Bounds> {
    let least = number_within(vm, least, "minimumSignificantDigits", 1..=21)?.unwrap_or(1);
    Ok(Bounds { least, most: number_within(vm, most, "maximumSignificantDigits", least..=21)?.unwrap_or(21) })
}

fn fraction_bounds(vm: &mut Vm, [least, most]: [Option<Value>; 2], default: Bounds) -> JsResult<Bounds> {
    let least = number_within(vm, least, "minimumFractionDigits", 0..=100)?;
    let most = number_within(vm, most, "maximumFractionDigits", 0..=100)?;
    let least = least.unwrap_or(default.least.min(most.unwrap_or(default.least)));
    let bounds = Bounds { least, most: most.unwrap_or(default.most.max(least)) };
    if bounds.least <= bounds.most { Ok(bounds) } else { Err(bad_maximum(vm, bounds)) }
}

fn bad_maximum(vm: &mut Vm, bounds: Bounds) -> carnot_vm::Throw {
    vm.raise(message::BAD_OPTION, (f64::from(bounds.most), "maximumFractionDigits"))
}

impl From<Mode> for SignedRoundingMode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Ceil => Self::Ceil,
            Mode::Floor => Self::Floor,
            Mode::HalfCeil => Self::HalfCeil,
            Mode::HalfFloor => Self::HalfFloor,
            Mode::Expand => Self::Unsigned(UnsignedRoundingMode::Expand),
            Mode::Trunc => Self::Unsigned(UnsignedRoundingMode::Trunc),
            Mode::HalfExpand => Self::Unsigned(UnsignedRoundingMode::HalfExpand),
            Mode::HalfTrunc => Self::Unsigned(UnsignedRoundingMode::HalfTrunc),
            Mode::HalfEven => Self::Unsigned(UnsignedRoundingMode::HalfEven),
        }
    }
}
