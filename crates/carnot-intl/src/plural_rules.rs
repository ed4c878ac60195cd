//! `Intl.PluralRules`.

use icu_plurals::{PluralCategory, PluralOperands, PluralRuleType, PluralRulesWithRanges};

use crate::data::IN_ROOT;
use crate::number::notation::{self, Notation, Scale};
use crate::number::{self, Amount, Digits};
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("PluralRules", 0, service::construct::<PluralRules>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, service::resolved_options::<PluralRules>),
    method("select", 1, select),
    method("selectRange", 2, select_range),
    to_string_tag(PluralRules::NAME),
]);

choices! {
    Kind { Cardinal = "cardinal", Ordinal = "ordinal" }
}

struct PluralRules {
    locale: String,
    kind: Kind,
    compact_width: Width,
    scale: Scale,
    inner: PluralRulesWithRanges<icu_plurals::PluralRules>,
}

impl Slots for PluralRules {
    const NAME: &str = "Intl.PluralRules";
}

impl Service for PluralRules {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.pluralrules>
    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let (locale, options) = Negotiation::start(vm, locales, options, Options::coerced)?;
        let kind = options.choice(vm, "type")?.unwrap_or(Kind::Cardinal);
        let notation = options.choice(vm, "notation")?.unwrap_or(Notation::Standard);
        let compact_width = notation::read_compact_width(vm, options)?;
        let digits = Digits::read(vm, options, Digits::USUAL_FRACTION, notation == Notation::Compact)?;
        let scale = Scale::new(&locale.data_locale(), "", notation, compact_width, digits);
        let rule_type = if kind == Kind::Cardinal { PluralRuleType::Cardinal } else { PluralRuleType::Ordinal };
        let inner = PluralRulesWithRanges::try_new(locale.language().into(), rule_type.into()).expect(IN_ROOT);
        Ok(PluralRules { locale: locale.tag(), kind, compact_width, scale, inner })
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        record.put("locale", &self.locale).put("type", self.kind).put("notation", self.scale.notation);
        record.put("compactDisplay", (self.scale.notation == Notation::Compact).then_some(self.compact_width));
        self.scale.digits.describe_bounds(record);
        let categories = array_of(record.vm, self.inner.rules().categories().map(name))?;
        self.scale.digits.describe_rounding(record.put("pluralCategories", categories));
        Ok(())
    }
}

impl PluralRules {
    fn operands(&self, amount: Amount) -> Option<PluralOperands> {
        let Amount::Finite(number) = amount else { return None };
        Some(self.scale.operands(&self.scale.apply(number)))
    }

    fn category(&self, operands: Option<PluralOperands>) -> PluralCategory {
        operands.map_or(PluralCategory::Other, |operands| self.inner.rules().category_for(operands))
    }
}

fn name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

/// <https://tc39.es/ecma402/#sec-resolveplural>
fn select(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let rules = service::receiver::<PluralRules>(vm, this, args)?;
    let operands = rules.operands(Amount::of(vm, args.get(0))?);
    Ok(vm.string(name(rules.category(operands))).into())
}

/// <https://tc39.es/ecma402/#sec-resolvepluralrange>
fn select_range(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let rules = service::receiver::<PluralRules>(vm, this, args)?;
    let [start, end] = number::range_arguments(vm, args)?.map(|amount| rules.operands(amount));
    let (first, last) = (rules.category(start), rules.category(end));
    Ok(vm.string(name(if start == end { first } else { rules.inner.resolve_range(first, last) })).into())
}
