//! Generated programs, whose types, shapes and prototypes change while they are hot, give the same result in
//! every tier. `cargo xtask tiers` runs more of them.

mod program;

use carnot::{Builder, Engine, Source, Tier};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn result(builder: Builder, source: &Source) -> String {
    builder.build().unwrap().evaluate(source).unwrap_or_else(|error| panic!("{error}"))
}

fn compiled(seed: u64) -> Builder {
    let builder = Engine::builder().stress_jit(true);
    match seed % 8 {
        0 => builder.max_tier(Tier::Baseline),
        1 => builder.stress_deopt(true),
        2 => builder.stress_gc(true),
        _ => builder,
    }
}

#[test]
fn tiers_agree() {
    let (first, count) = (setting("CARNOT_FIRST_SEED", 0), setting("CARNOT_PROGRAM_COUNT", 300));
    let differing: Vec<_> = (first..first + count)
        .filter(|&seed| {
            let text = program::generate(seed);
            let source = Source::new("generated.js", &text);
            let differs =
                result(Engine::builder().max_tier(Tier::Interpreter), &source) != result(compiled(seed), &source);
            if differs {
                std::fs::write(format!("{}/differs-{seed}.js", env!("CARGO_TARGET_TMPDIR")), text).unwrap();
            }
            differs
        })
        .collect();
    assert!(differing.is_empty(), "seeds {differing:?} differ; their programs are in {}", env!("CARGO_TARGET_TMPDIR"));
}
