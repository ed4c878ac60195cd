//! Seeded random programs: whatever parses must give valid bytecode, and as many functions lazily as eagerly.

use carnot_bytecode::CompileError;

use crate::compile_all;

/// In a form, `S` stands for a statement, `E` an expression, `P` a pattern and `N` a name.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "E;", "E;", "{ S S S }", "var P = E;", "{ let P = E; S }", "{ S const N = E; S }", "{ using N = E; S }",
    "{ await using N = E; S }", "if (E) S else S", "while (E) { S if (E) break; S }", "do { S continue } while (E);",
    "for (let N = E; E; E) S", "for (const P of E) { S if (E) continue; S }", "for (N in E) S",
    "for await (let P of E) { S break }", "l: { S if (E) break l; S }", "return E;", "throw E;",
    "switch (E) { case E: S let N = E; default: S break; case 1: S }", "try { S } catch (P) { S }",
    "try { S } finally { S }", "with (E) S", "{ function N(P) { S } S }",
];
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "N", "N", "1", "this", "arguments[E]", "(N = E)", "(N += E)", "N++", "(E + E)", "(E < E)", "(E && E)", "(E ?? E)",
    "(N ||= E)", "(E ? E : E)", "N.p", "N?.[E](E)", "N(E, E)", "N(...E)", "new N(E)", "(N[E] *= E)", "[E, , ...E]",
    "({ p: E, [E]: E, m() { super.p; S } })", "`${E}`", "([P, N] = E)", "(yield E)", "(yield* E)", "(await E)",
    "eval(E)", "(typeof N)", "(P => E)", "(async function* N(P, P) { S S })",
    "(class extends N { #p = E; static [E] = E; constructor() { S super(E); S } })",
];
const PATTERNS: &[&str] = &["N", "N", "N", "[N, N = E, ...P]", "{ p: P, [E]: N = E, ...N }", "[N, , N]"];

struct Random(u64);

impl Random {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        choices[(self.0 >> 33) as usize % choices.len()]
    }

    fn expand(&mut self, form: &str, depth: u32, text: &mut String) {
        for character in form.chars() {
            let choices = match character {
                'S' => STATEMENTS,
                'E' => EXPRESSIONS,
                'P' => PATTERNS,
                'N' => &["a", "b", "c", "d", "e", "f", "g", "h"],
                _ => {
                    text.push(character);
                    continue;
                }
            };
            let form = self.pick(if depth == 0 && character != 'N' { &choices[..1] } else { choices });
            self.expand(form, depth.saturating_sub(1), text);
        }
    }
}

#[test]
fn random_programs_compile_to_valid_bytecode() {
    let mut compiled = 0;
    for seed in 0..4000 {
        let mut text = String::new();
        Random(seed).expand("async function* main(a, b) { S S }", 2 + seed as u32 % 3, &mut text);
        let [lazy, eager] = [true, false].map(|lazy| compile_all(&text, lazy).map(|functions| functions.len()));
        assert_eq!(lazy, eager, "{text}");
        assert!(matches!(lazy, Ok(_) | Err(CompileError::Syntax { .. })), "{text}");
        compiled += u32::from(lazy.is_ok());
    }
    assert!(compiled > 1000, "only {compiled} programs were well-formed");
}
