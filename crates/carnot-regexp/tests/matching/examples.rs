use crate::{regex, results, utf16};

/// `expected` is the groups joined by commas, with `-` for one that took no part.
#[track_caller]
fn check(pattern: &str, flags: &str, subject: &str, expected: Option<&str>) {
    let subject = utf16(subject);
    for groups in results(&regex(pattern, flags), &subject, 0, false) {
        let text = |group: Option<_>| group.map_or("-".into(), |range| String::from_utf16_lossy(&subject[range]));
        assert_eq!(
            groups.map(|groups| groups.into_iter().map(text).collect::<Vec<_>>().join(",")).as_deref(),
            expected
        );
    }
}

#[test]
fn iterations_reset_groups_and_must_consume() {
    check("(z)((a+)?(b+)?(c))*", "", "zaacbbbcac", Some("zaacbbbcac,z,ac,a,-,c"));
    check("(a*)*", "", "b", Some(",-"));
    check("(a*)+", "", "b", Some(","));
    check("(?:|a){2,3}b", "", "aaab", Some("aaab"));
    check("(?:){2000000000}a{0,99999999999999999999}", "", "aa", Some("aa"));
}

#[test]
fn lookarounds_are_atomic_and_keep_their_groups() {
    check(r"(?=(a+))a*b\1", "", "baaabac", Some("aba,a"));
    check(r"(?<=(\d+)(\d+))$", "", "1053", Some(",1,053"));
    check(r"(?<=\1(a))b", "", "abaab", Some("b,a"));
    check("(?!(a)b)a|(?=(c))x|c", "", "c", Some("c,-,-"));
}

#[test]
fn case_follows_the_flags() {
    check("k", "i", "\u{212A}", None);
    check("k", "iu", "\u{212A}", Some("\u{212A}"));
    check("\u{178}\u{39C}", "i", "ÿµ", Some("ÿµ"));
    check(r"\P{Lu}", "iu", "A", Some("A"));
    check(r"\P{Lu}", "iv", "A", None);
    check(r"\W", "iu", "s\u{17F}", None);
    check(r"(𐐀)\1", "iu", "𐐀𐐨", Some("𐐀𐐨,𐐀"));
    check("a(?i:b(?-i:c))", "", "aBCaBc", Some("aBc"));
}

#[test]
fn unicode_mode_never_splits_a_pair() {
    check(r"\ude00", "u", "😀", None);
    check(r"^.$", "u", "😀", Some("😀"));
    check(r"^.$", "", "😀", None);
    check(r"(?<=^[^a])b", "u", "😀b", Some("b"));
    assert!(results(&regex(".", "u"), &utf16("😀"), 1, true).iter().all(|groups| *groups == Some(vec![Some(0..2)])));
}

#[test]
fn sets_hold_strings() {
    check(r"[\q{a|abc|ab}--\q{abc}]", "v", "abc", Some("ab"));
    check(r"[\p{L}&&\p{ASCII}]+", "v", "éab1", Some("ab"));
    check(r"\p{RGI_Emoji}", "v", "a👨‍👩‍👧🇧🇪", Some("👨‍👩‍👧"));
    check(r"\p{RGI_Emoji_Flag_Sequence}", "v", "👨‍👩‍👧🇧🇪", Some("🇧🇪"));
}

#[test]
fn names_may_repeat_across_alternatives() {
    check(r"(?:(?<x>a)|(?<x>b))\k<x>", "", "abb", Some("bb,-,b"));
    assert_eq!(regex("(?<x>a)|()(?<x>b)", "").group_names()[0].groups, [1, 3]);
}

#[test]
fn annex_b_escapes_stand_for_characters() {
    check(r"\1\8\c\k\u{2}]{", "", "\u{1}8\\ckuu]{", Some("\u{1}8\\ckuu]{"));
    check(r"[\d-a\c_]+", "", "1-a\u{1F}b", Some("1-a\u{1F}"));
}

#[test]
fn scanning_finds_a_match_at_every_offset() {
    for (offset, filler) in (0..100).flat_map(|offset| [(offset, "x"), (offset, "\u{4E2D}")]) {
        let subject = format!("{}néedle{}", filler.repeat(offset), filler.repeat(99 - offset));
        check("NÉEDLE", "i", &subject, Some("néedle"));
        check("[^x\u{4E2D}]*dle", "", &subject, Some("néedle"));
        check("needle", "", &subject, None);
    }
}
