//! The calendars, and which tables of ICU4X belong to each.

use icu_calendar::{AnyCalendar, AnyCalendarKind};
use icu_datetime::provider::Baked;
use icu_datetime::provider::names::*;
use icu_datetime::provider::packed_pattern::PackedPatterns;
use icu_datetime::provider::range_patterns::*;
use icu_datetime::provider::semantic_skeletons::*;
use icu_locale::LanguageIdentifier;
use icu_provider::prelude::*;

use crate::prelude::*;

choices! {
    Calendar {
        Buddhist = "buddhist", Chinese = "chinese", Coptic = "coptic", Dangi = "dangi", AmeteAlem = "ethioaa",
        Ethiopic = "ethiopic", Gregorian = "gregory", Hebrew = "hebrew", Indian = "indian",
        IslamicCivil = "islamic-civil", IslamicTabular = "islamic-tbla", UmmAlQura = "islamic-umalqura",
        Iso = "iso8601", Japanese = "japanese", Persian = "persian", Roc = "roc",
    }
}

type Response<M> = Result<DataResponse<M>, DataError>;

pub struct Tables {
    pub patterns: fn(&DataLocale, &str) -> Option<Data<PackedPatterns<'static>>>,
    pub ranges: fn(&DataLocale, &str) -> Option<Data<PackedRangePatterns<'static>>>,
    years: fn(DataRequest) -> Response<DatetimeNamesYearGregorianV1>,
    months: fn(DataRequest) -> Response<DatetimeNamesMonthGregorianV1>,
}

macro_rules! tables {
    ($($calendars:pat => $patterns:ty, $ranges:ty, $years:ty, $months:ty;)*) => {
        impl Calendar {
            pub fn tables(self) -> Tables {
                use Calendar::*;
                match self {$(
                    $calendars => Tables {
                        patterns: |locale, skeleton| load::<$patterns>(&Baked, locale, skeleton),
                        ranges: |locale, skeleton| load::<$ranges>(&Baked, locale, skeleton),
                        years: |request| DataProvider::<$years>::load(&Baked, request).map(DataResponse::cast),
                        months: |request| DataProvider::<$months>::load(&Baked, request).map(DataResponse::cast),
                    },
                )*}
            }
        }
    };
}

tables! {
    Buddhist => DatetimePatternsDateBuddhistV1, DatetimePatternsRangeDateBuddhistV1,
        DatetimeNamesYearBuddhistV1, DatetimeNamesMonthBuddhistV1;
    Chinese => DatetimePatternsDateChineseV1, DatetimePatternsRangeDateChineseV1,
        DatetimeNamesYearChineseV1, DatetimeNamesMonthChineseV1;
    Coptic => DatetimePatternsDateCopticV1, DatetimePatternsRangeDateCopticV1,
        DatetimeNamesYearCopticV1, DatetimeNamesMonthCopticV1;
    Dangi => DatetimePatternsDateDangiV1, DatetimePatternsRangeDateDangiV1,
        DatetimeNamesYearDangiV1, DatetimeNamesMonthDangiV1;
    AmeteAlem | Ethiopic => DatetimePatternsDateEthiopianV1, DatetimePatternsRangeDateEthiopianV1,
        DatetimeNamesYearEthiopianV1, DatetimeNamesMonthEthiopianV1;
    Gregorian | Iso => DatetimePatternsDateGregorianV1, DatetimePatternsRangeDateGregorianV1,
        DatetimeNamesYearGregorianV1, DatetimeNamesMonthGregorianV1;
    Hebrew => DatetimePatternsDateHebrewV1, DatetimePatternsRangeDateHebrewV1,
        DatetimeNamesYearHebrewV1, DatetimeNamesMonthHebrewV1;
    Indian => DatetimePatternsDateIndianV1, DatetimePatternsRangeDateIndianV1,
        DatetimeNamesYearIndianV1, DatetimeNamesMonthIndianV1;
    IslamicCivil | IslamicTabular | UmmAlQura => DatetimePatternsDateHijriV1, DatetimePatternsRangeDateHijriV1,
        DatetimeNamesYearHijriV1, DatetimeNamesMonthHijriV1;
    Japanese => DatetimePatternsDateJapaneseV1, DatetimePatternsRangeDateJapaneseV1,
        DatetimeNamesYearJapaneseV1, DatetimeNamesMonthJapaneseV1;
    Persian => DatetimePatternsDatePersianV1, DatetimePatternsRangeDatePersianV1,
        DatetimeNamesYearPersianV1, DatetimeNamesMonthPersianV1;
    Roc => DatetimePatternsDateRocV1, DatetimePatternsRangeDateRocV1,
        DatetimeNamesYearRocV1, DatetimeNamesMonthRocV1;
}

// ICU4X writes fields with a type for each calendar. Serving every calendar's names as if they were the Gregorian
// ones lets one type do for all.
impl DataProvider<DatetimeNamesYearGregorianV1> for Calendar {
    fn load(&self, request: DataRequest) -> Response<DatetimeNamesYearGregorianV1> {
        (self.tables().years)(request)
    }
}

impl DataProvider<DatetimeNamesMonthGregorianV1> for Calendar {
    fn load(&self, request: DataRequest) -> Response<DatetimeNamesMonthGregorianV1> {
        (self.tables().months)(request)
    }
}

impl Calendar {
    /// As `named`, but the two Islamic calendars that rest on sightings get an arithmetic one.
    pub fn resolve(name: &str) -> Option<Self> {
        if matches!(name, "islamic" | "islamic-rgsa") { Some(Self::IslamicTabular) } else { Self::named(name) }
    }

    pub fn preferred(language: &LanguageIdentifier) -> Self {
        let kind = AnyCalendarKind::try_new(language.into()).ok();
        Self::ALL.iter().copied().find(|calendar| Some(calendar.kind()) == kind).unwrap_or(Self::Gregorian)
    }

    pub fn is_cyclic(self) -> bool {
        matches!(self, Self::Chinese | Self::Dangi)
    }

    pub fn has_leap_months(self) -> bool {
        self.is_cyclic() || self == Self::Hebrew
    }

    pub fn arithmetic(self) -> AnyCalendar {
        AnyCalendar::new(self.kind())
    }

    fn kind(self) -> AnyCalendarKind {
        match self {
            Self::Buddhist => AnyCalendarKind::Buddhist,
            Self::Chinese => AnyCalendarKind::Chinese,
            Self::Coptic => AnyCalendarKind::Coptic,
            Self::Dangi => AnyCalendarKind::Dangi,
            Self::AmeteAlem => AnyCalendarKind::EthiopianAmeteAlem,
            Self::Ethiopic => AnyCalendarKind::Ethiopian,
            Self::Gregorian | Self::Iso => AnyCalendarKind::Gregorian,
            Self::Hebrew => AnyCalendarKind::Hebrew,
            Self::Indian => AnyCalendarKind::Indian,
            Self::IslamicCivil => AnyCalendarKind::HijriTabularTypeIIFriday,
            Self::IslamicTabular => AnyCalendarKind::HijriTabularTypeIIThursday,
            Self::UmmAlQura => AnyCalendarKind::HijriUmmAlQura,
            Self::Japanese => AnyCalendarKind::Japanese,
            Self::Persian => AnyCalendarKind::Persian,
            Self::Roc => AnyCalendarKind::Roc,
        }
    }
}
