//! `Intl.Segmenter`.

use carnot_vm::{Boxed, Field, Gc, WellKnown, instance};
use icu_locale::LanguageIdentifier;
use icu_segmenter::options::{SentenceBreakOptions, WordBreakOptions};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};

use crate::data::IN_ROOT;
use crate::prelude::*;

pub static CONSTRUCTOR: Blueprint = Blueprint::function(
    Native::constructor("Segmenter", 0, service::construct::<Segmenter>),
    &[extra_prototype(&PROTOTYPE), service::SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    extra("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, service::resolved_options::<Segmenter>),
    method("segment", 1, segment),
    to_string_tag(Segmenter::NAME),
]);

static SEGMENTS_PROTOTYPE: Blueprint = Blueprint::object(&[
    method("containing", 1, containing),
    method("[Symbol.iterator]", 0, iterate).key(WellKnown::Iterator),
]);

static ITERATOR_PROTOTYPE: Blueprint = Blueprint::object(&[
    method("next", 0, |vm, this, _| toolkit::next_result(vm, this, step)),
    to_string_tag("Segmenter String Iterator"),
])
.inheriting(Some(Intrinsic::IteratorPrototype));

choices! {
    Granularity { Grapheme = "grapheme", Word = "word", Sentence = "sentence" }
}

enum Rules {
    Grapheme,
    Word(Box<WordSegmenter>),
    Sentence(Box<SentenceSegmenter>),
}

struct Segmenter {
    locale: String,
    granularity: Granularity,
    rules: Rules,
}

/// Where a segment ends, and for words whether it is one.
#[derive(Clone, Copy)]
struct Boundary {
    end: u32,
    is_word_like: Option<bool>,
}

instance! {
    struct Segments { input: JsString, boundaries: Gc<Boxed<Vec<Boundary>>> }
}

instance! {
    struct SegmentIterator { segments: Gc<Segments>, next: usize }
}

impl Slots for Segmenter {
    const NAME: &str = "Intl.Segmenter";
}

impl Service for Segmenter {
    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.segmenter>
    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self> {
        let (locale, options) = Negotiation::start(vm, locales, options, Options::strict)?;
        let granularity = options.choice(vm, "granularity")?.unwrap_or(Granularity::Grapheme);
        Ok(Segmenter { locale: locale.tag(), granularity, rules: Rules::new(locale.language(), granularity) })
    }

    fn describe(&self, record: &mut Record) -> JsResult<()> {
        record.put("locale", &self.locale).put("granularity", self.granularity);
        Ok(())
    }
}

impl Rules {
    fn new(language: &LanguageIdentifier, granularity: Granularity) -> Self {
        match granularity {
            Granularity::Grapheme => Rules::Grapheme,
            Granularity::Word => {
                let mut options = WordBreakOptions::default();
                options.content_locale = Some(language);
                Rules::Word(WordSegmenter::try_new_dictionary(options).expect(IN_ROOT).into())
            }
            Granularity::Sentence => {
                let mut options = SentenceBreakOptions::default();
                options.content_locale = Some(language);
                Rules::Sentence(SentenceSegmenter::try_new(options).expect(IN_ROOT).into())
            }
        }
    }

    /// Works through windows of the text, as ICU4X's dictionaries take quadratic time on an unbroken run. Each
    /// window starts at a boundary, and its last few boundaries are dropped: what follows might move them.
    fn boundaries(&self, vm: &mut Vm, text: &[u16]) -> JsResult<Vec<Boundary>> {
        const WINDOW: usize = 1024;
        const UNSETTLED: usize = 16;
        let (mut all, mut start, mut length) = (Vec::new(), 0, WINDOW);
        while start < text.len() {
            vm.poll_interrupt()?;
            let end = if matches!(self, Rules::Word(_)) { text.len().min(start + length) } else { text.len() };
            let mut found = self.boundaries_within(&text[start..end]);
            if end < text.len() {
                found.truncate(found.len().saturating_sub(UNSETTLED));
            }
            all.extend(found.iter().map(|&boundary| Boundary { end: start as u32 + boundary.end, ..boundary }));
            (start, length) =
                found.last().map_or((start, length + length / 2), |last| (start + last.end as usize, WINDOW));
        }
        Ok(all)
    }

    fn boundaries_within(&self, text: &[u16]) -> Vec<Boundary> {
        let plain = |end| Boundary { end: end as u32, is_word_like: None };
        match self {
            Rules::Grapheme => GraphemeClusterSegmenter::new().segment_utf16(text).skip(1).map(plain).collect(),
            Rules::Sentence(rules) => rules.as_borrowed().segment_utf16(text).skip(1).map(plain).collect(),
            Rules::Word(rules) => {
                let ends = rules.as_borrowed().segment_utf16(text).iter_with_word_type().skip(1);
                ends.map(|(end, kind)| Boundary { is_word_like: Some(kind.is_word_like()), ..plain(end) }).collect()
            }
        }
    }
}

fn segment(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let segmenter = service::receiver::<Segmenter>(vm, this, args)?;
    let input = args.get(0).to_string(vm)?;
    let text: Vec<_> = input.units(vm).iter().collect();
    let boundaries = segmenter.rules.boundaries(vm, &text)?;
    let bytes = size_of_val(boundaries.as_slice());
    let (boundaries, prototype) = (Field::new(Boxed::new(vm, boundaries, bytes)), vm.intrinsic(&SEGMENTS_PROTOTYPE));
    Ok(vm.new_instance(Some(prototype), |base| Segments { base, input: Field::new(input), boundaries }).into())
}

/// <https://tc39.es/ecma402/#sec-createsegmentdataobject>
fn describe_segment(vm: &mut Vm, segments: Gc<Segments>, index: usize) -> Option<Value> {
    let (input, boundaries) = (segments.input.get(), segments.boundaries.get());
    let Boundary { end, is_word_like } = *boundaries.get(index)?;
    let start = index.checked_sub(1).map_or(0, |previous| boundaries[previous].end as usize);
    let text = Value::from(input.substring(vm, start..end as usize));
    let mut record = Record::new(vm);
    record.put("segment", text).put("index", Value::from(start)).put("input", Value::from(input));
    Some(record.put("isWordLike", is_word_like).finish())
}

fn containing(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
    let segments: Gc<Segments> = toolkit::receiver(vm, this, "%Segments.prototype%.containing")?;
    let position = args.get(0).to_integer(vm)?;
    let index = segments.boundaries.get().partition_point(|boundary| f64::from(boundary.end) <= position);
    Ok((position >= 0.0).then(|| describe_segment(vm, segments, index)).flatten().unwrap_or(Value::UNDEFINED))
}

fn iterate(vm: &mut Vm, this: Value, _: Args) -> JsResult<Value> {
    let segments = Field::new(toolkit::receiver(vm, this, "%Segments.prototype%[Symbol.iterator]")?);
    let prototype = vm.intrinsic(&ITERATOR_PROTOTYPE);
    Ok(vm.new_instance(Some(prototype), |base| SegmentIterator { base, segments, next: Field::new(0) }).into())
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator: Gc<SegmentIterator> = toolkit::receiver(vm, this, "%SegmentIterator.prototype%.next")?;
    let segment = describe_segment(vm, iterator.segments.get(), iterator.next.get());
    iterator.next.set(vm, iterator.next.get() + usize::from(segment.is_some()));
    Ok(segment)
}
