use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use carnot_regexp::{Flags, MatchError, PARSER_STACK, Scratch, SyntaxError, Text, validate};

use crate::{TIERS, regex, results, utf16};

#[test]
fn exponential_patterns_end() {
    let subject = utf16(&format!("{}!b", "a".repeat(20_000)));
    for pattern in ["(a+)+b", "(a|aa)+$", r"^(\w+\s?)*$", "(a*)*c|(?:a|a){2,}b", "^(?=(a+)+b)", "^(?:a{1,3}){1,40}$"] {
        assert!(results(&regex(pattern, ""), &subject, 0, false).iter().all(Option::is_none), "{pattern}");
    }
    let found = Some(vec![Some(0..20_001), None, Some(0..20_000)]);
    assert!(results(&regex("(a+)+b|(a+)!", ""), &subject, 0, false).iter().all(|groups| *groups == found));
}

#[test]
fn an_interrupt_ends_a_match() {
    for tiering in TIERS {
        let (flag, mut scratch) = (Arc::new(AtomicBool::new(false)), Scratch::new());
        scratch.set_tiering(tiering);
        scratch.set_interrupt(flag.clone());
        let endless = regex(r"(a+)+\1[bc]", "");
        let matching = std::thread::spawn(move || endless.find(Text::Latin1(&[b'a'; 99]), 0, false, &mut scratch));
        std::thread::sleep(Duration::from_millis(10));
        flag.store(true, Ordering::Relaxed);
        assert_eq!(matching.join().unwrap(), Err(MatchError::Interrupted));
    }
}

#[test]
fn the_stack_grows_to_its_limit() {
    let (regex, subject) = (regex("(a|ab)*", ""), vec![b'a'; 100_000]);
    for tiering in TIERS {
        let mut scratch = Scratch::new();
        scratch.set_tiering(tiering);
        assert_eq!(regex.find(Text::Latin1(&subject), 0, false, &mut scratch), Ok(true));
        assert_eq!(regex.captures(&scratch), [0, 100_000, 99_999, 100_000]);
        scratch.set_memory_limit(1 << 16);
        assert_eq!(regex.find(Text::Latin1(&subject), 0, false, &mut scratch), Err(MatchError::OutOfMemory));
    }
}

#[test]
fn nesting_is_bounded() {
    for opening in ["(", "(?=", "["] {
        assert_eq!(validate(opening.repeat(100_000).as_bytes(), Flags::UNICODE_SETS), Err(SyntaxError::TooDeep));
    }
}

#[test]
fn the_deepest_patterns_fit_the_stack_that_they_declare() {
    for (opening, closing) in [("(x|a", "b)*"), ("(?<!x|a", "b)c"), ("(?i:x|a", "b){2,3}?"), ("[^a", "]")] {
        for depth in [1, 256] {
            let pattern = opening.repeat(depth) + &closing.repeat(depth) + "|";
            let regex = with_stack(PARSER_STACK, || regex(&pattern, "v"));
            let all = with_stack(regex.stack_needed(), || results(&regex, &utf16("ab"), 0, false));
            assert!(all.iter().all(Option::is_some));
        }
    }
}

fn with_stack<T: Send>(bytes: usize, run: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}

#[test]
fn patterns_that_would_expand_past_the_limit_are_refused() {
    let namesakes = format!("(?:{}){}", "(?<a>x)|".repeat(5000), r"\k<a>".repeat(5000));
    let nested_loops = "(?:".repeat(200) + &"(a)".repeat(20_000) + &")*".repeat(200);
    for pattern in [namesakes, nested_loops, r"\p{RGI_Emoji}".repeat(1000), "a".repeat(1 << 22)] {
        assert_eq!(validate(pattern.as_bytes(), Flags::UNICODE_SETS), Err(SyntaxError::TooLarge));
    }
}
