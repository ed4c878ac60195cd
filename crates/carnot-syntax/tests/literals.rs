//! The values of literals.

use carnot_syntax::literal::{big_int_digits, cooked_value, number_value, raw_value};

#[test]
fn numbers() {
    let cases =
        [("1_000", 1e3), (".5e1", 5.0), ("5.", 5.0), ("017", 15.0), ("019.5", 19.5), ("0b11", 3.0), ("0xF_f", 255.0)];
    for (text, value) in cases {
        assert_eq!(number_value(text.as_bytes()), value, "{text}");
    }
    assert_eq!(big_int_digits(b"0o1_7n"), (8, "17".into()));
}

#[test]
fn long_hexadecimal_numbers_round_once() {
    assert_eq!(number_value(b"0x2000000000000100000000"), 2f64.powi(85));
    assert_eq!(number_value(b"0x2000000000000100000001"), 2f64.powi(85) + 2f64.powi(33));
}

#[test]
fn strings() {
    let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    assert_eq!(cooked_value("\\x41\\u{1F600}é\\\r\n\\101\\400\\q".as_bytes()), units("A😀éA 0q"));
    assert_eq!(cooked_value(b"\\uD800\xED\xA0\x80\xFF"), [0xD800, 0xD800, 0xFFFD]);
    assert_eq!(raw_value(b"a\r\n\\n\r"), units("a\n\\n\n"));
}
