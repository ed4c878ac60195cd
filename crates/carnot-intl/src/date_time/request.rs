//! Which fields the options ask for, and in what form.

use crate::prelude::*;

choices! {
    Form { Long = "long", Short = "short", Narrow = "narrow", Numeric = "numeric", TwoDigit = "2-digit" }
    Style { Full = "full", Long = "long", Medium = "medium", Short = "short" }
    ZoneForm {
        Short = "short", Long = "long", ShortOffset = "shortOffset", LongOffset = "longOffset",
        ShortGeneric = "shortGeneric", LongGeneric = "longGeneric",
    }
    FormatMatcher { Basic = "basic", BestFit = "best fit" }
    Component {
        Weekday = "weekday", Era = "era", Year = "year", Month = "month", Day = "day", DayPeriod = "dayPeriod",
        Hour = "hour", Minute = "minute", Second = "second",
    }
}

use Component::*;

pub const DATE: [Component; 4] = [Weekday, Year, Month, Day];
pub const TIME: [Component; 4] = [DayPeriod, Hour, Minute, Second];

/// The standard's `required` and `defaults`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fields {
    Date,
    Time,
    Both,
}

#[derive(Clone, Copy, Default)]
pub struct Request {
    pub forms: [Option<Form>; 9],
    pub fraction_digits: Option<i16>,
    pub zone: Option<ZoneForm>,
    /// With a style, `forms` says only which fields are there: the locale decides how they look.
    pub date_style: Option<Style>,
    pub time_style: Option<Style>,
}

impl Request {
    pub fn read(vm: &mut Vm, options: Options, required: Fields) -> JsResult<Self> {
        let mut request = Request::default();
        for &component in Component::ALL {
            let allowed = match component {
                Month => Form::ALL,
                Weekday | Era | DayPeriod => &Form::ALL[..Form::Numeric as usize],
                _ => &Form::ALL[Form::Numeric as usize..],
            };
            request.forms[component as usize] = options.among(vm, component.name(), allowed)?;
        }
        request.fraction_digits = options.number(vm, "fractionalSecondDigits", 1..=3)?;
        request.zone = options.choice(vm, "timeZoneName")?;
        options.choice::<FormatMatcher>(vm, "formatMatcher")?;
        (request.date_style, request.time_style) = (options.choice(vm, "dateStyle")?, options.choice(vm, "timeStyle")?);
        let has_fields = request.has_any(Component::ALL) || request.has_time() || request.zone.is_some();
        let conflict = match (request.date_style, request.time_style, required) {
            (Some(_), ..) if has_fields => ("dateStyle", "options for single fields"),
            (_, Some(_), _) if has_fields => ("timeStyle", "options for single fields"),
            (_, Some(_), Fields::Date) => ("timeStyle", "a date alone"),
            (Some(_), _, Fields::Time) => ("dateStyle", "a time alone"),
            _ => return Ok(request.with_fields_of_styles()),
        };
        Err(vm.raise(message::CONFLICTING_OPTIONS, conflict))
    }

    fn with_fields_of_styles(mut self) -> Self {
        if let Some(style) = self.date_style {
            self.add(&[Year, Month, Day]);
            self.forms[Weekday as usize] = (style == Style::Full).then_some(Form::Long);
        }
        if let Some(style) = self.time_style {
            self.add(if style == Style::Short { &[Hour, Minute] } else { &[Hour, Minute, Second] });
            self.zone = [Some(ZoneForm::Long), Some(ZoneForm::Short), None, None][style as usize];
        }
        self
    }

    /// Adds the default fields, unless there is a required one.
    pub fn or_defaults(mut self, required: Fields, defaults: Fields) -> Self {
        if required != Fields::Time && self.has_date() || required != Fields::Date && self.has_time() {
            return self;
        }
        if defaults != Fields::Time {
            self.add(&[Year, Month, Day]);
        }
        if defaults != Fields::Date {
            self.add(&[Hour, Minute, Second]);
        }
        self
    }

    /// Those that are missing become numeric.
    pub fn add(&mut self, components: &[Component]) {
        for &component in components {
            self.forms[component as usize].get_or_insert(Form::Numeric);
        }
    }

    pub fn form(&self, component: Component) -> Option<Form> {
        self.forms[component as usize]
    }

    pub fn has(&self, component: Component) -> bool {
        self.form(component).is_some()
    }

    pub fn has_any(&self, components: &[Component]) -> bool {
        components.iter().any(|&component| self.has(component))
    }

    pub fn has_date(&self) -> bool {
        self.has_any(&DATE)
    }

    pub fn has_time(&self) -> bool {
        self.has_any(&TIME) || self.fraction_digits.is_some()
    }
}
