use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use carnot_regexp::{Flags, MatchError, Scratch, SyntaxError, Text, validate};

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
        let matching =
            std::thread::spawn(move || endless.find(Text::Latin1(&[b'a'; 99]), 0, false, &mut scratch, &mut []));
        std::thread::sleep(Duration::from_millis(10));
        flag.store(true, Ordering::Relaxed);
        assert_eq!(matching.join().unwrap(), Err(MatchError::Interrupted));
    }
}

#[test]
fn the_stack_grows_to_its_limit() {
    let (regex, subject) = (regex("(a|ab)*", ""), vec![b'a'; 100_000]);
    for tiering in TIERS {
        let (mut scratch, mut captures) = (Scratch::new(), [0; 2]);
        scratch.set_tiering(tiering);
        assert_eq!(regex.find(Text::Latin1(&subject), 0, false, &mut scratch, &mut captures), Ok(true));
        assert_eq!(captures, [0, 100_000]);
        scratch.set_memory_limit(1 << 16);
        assert_eq!(regex.find(Text::Latin1(&subject), 0, false, &mut scratch, &mut []), Err(MatchError::OutOfMemory));
    }
}

#[test]
fn nesting_is_bounded_and_fits_a_small_stack() {
    for opening in ["(", "(?=", "["] {
        assert_eq!(validate(opening.repeat(100_000).as_bytes(), Flags::UNICODE_SETS), Err(SyntaxError::TooDeep));
    }
    let deepest = || results(&regex(&("(x|a".repeat(256) + &"b)*".repeat(256)), ""), &utf16("ab"), 0, false);
    let all = std::thread::Builder::new().stack_size(STACK).spawn(deepest).unwrap().join().unwrap();
    assert!(all.iter().all(|groups| groups.as_ref().unwrap()[0] == Some(0..2)));
}

const STACK: usize = 768 << 10;
