use carnot_regexp::{Flags, validate};

#[test]
fn errors_name_their_cause() {
    for (pattern, flags, message) in [
        ("a**", "", "Nothing to repeat"),
        ("(a", "", "Unterminated group"),
        ("a)", "", "Unmatched ')'"),
        ("[b-a]", "", "Range out of order in character class"),
        ("[😀-😁]", "", "Range out of order in character class"),
        ("a{2,1}", "", "numbers out of order in {} quantifier"),
        ("a{", "u", "Incomplete quantifier"),
        ("\\", "", "\\ at end of pattern"),
        ("(?<a>.)(?:x|(?<a>.))", "", "Duplicate capture group name"),
        (r"(?<a>.)\k<b>", "", "Invalid named capture referenced"),
        ("(?i-i:a)", "", "Repeated flag in flag group"),
        (r"\p{Script=Hans}", "u", "Invalid property name"),
        (r"[^\q{ab}]", "v", "Negated character class may contain strings"),
        ("[a&&b--c]", "v", "Invalid set operation in character class"),
    ] {
        assert_eq!(validate(pattern.as_bytes(), crate::flags(flags)).map_err(|error| error.message()), Err(message));
    }
}

#[test]
fn validation_reads_surrogates() {
    assert_eq!(validate("[😀-😁]".as_bytes(), Flags::UNICODE), Ok(()));
    assert_eq!(validate(b"[\xED\xA0\x80-\xED\xB0\x80]", Flags::UNICODE), Ok(()));
    assert!(validate(b"[\xED\xB0\x80-\xED\xA0\x80]", Flags::UNICODE).is_err());
}

#[test]
fn flags_print_in_order_and_refuse_conflicts() {
    assert_eq!(crate::flags("ymigd").to_string(), "dgimy");
    assert_eq!([b"gg", b"uv", b"gx"].map(|letters| Flags::parse(letters)), [None; 3]);
}
