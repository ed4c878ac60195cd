//! Makes a program from a seed, by expanding a grammar in which `@` and a letter stand for a random choice.

use fastrand::Rng;

/// Everything that a program computes ends up in `hash`. Each function calls only earlier ones.
const PROLOGUE: &str = "
var hash = 0, shared = 1;
let lexical = 2;
const bits = new DataView(new ArrayBuffer(8));
function mix(n) { hash = (Math.imul(hash, 31) + n) | 0; }
function note(v) {
  if (typeof v === 'number' && v === v) { bits.setFloat64(0, v); mix(bits.getInt32(0)); mix(bits.getInt32(4)); }
  else if (typeof v === 'string') { mix(v.length); mix(v.charCodeAt(0) | 0); }
  else mix(v === null ? 1 : v === true ? 2 : (typeof v).length);
}
const short = v => typeof v === 'string' && v.length > 20 ? 's' : v;
class Point { #p = 1; constructor(x, y) { this.x = x; this.y = y; } get z() { return this.x; } set z(v) { this.y = v; }
  m(v) { return v; } swap(v) { const old = this.#p; this.#p = v; return old; } }
class Derived extends Point { constructor(x) { super(x, 2); } m(v) { return super.m(this.x) + 1; } }
function Old(x) { this.x = x; if (x) this.y = 1; }
Old.prototype.m = function (v) { return this.x; };
var point = new Point(1, 2), plain = { x: 1, y: 2.5, m(v) { return 1; } }, list = [1, 2, 3, 4], map = new Map([[1, 2]]);
var ints = new Int32Array(4), bytes = new Uint8ClampedArray(4), wide = new Uint32Array(4), floats = new Float32Array(4);
function f0(a, b) { return a; }
";

#[rustfmt::skip]
const CONSTANTS: &[&str] = &[
    "0", "1", "2", "3", "(-1)", "7", "31", "32", "255", "(-0)", "0.5", "(-1.5)", "2147483647", "(-2147483648)",
    "4294967295", "1073741824", "1e21", "NaN", "Infinity", "undefined", "null", "true", "'x'", "'2'", "''",
];
const VARIABLES: &[&str] = &["a", "b", "c", "d", "a", "b", "c", "d", "shared", "lexical"];
const LEAVES: &[&str] = &["@v", "@v", "@v", "@v", "@n", "@n", "@c", "i"];
const SMALL: &[&str] = &["0", "1", "2", "3", "5", "8"];
const KEYS: &[&str] = &["x", "x", "y", "y", "z", "w"];
const OBJECTS: &[&str] = &["point", "plain", "o", "o"];
const ARRAYS: &[&str] = &["list", "list", "ints", "bytes", "wide", "floats", "own"];
const OPERATORS: &[&str] = &["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"];
const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!=", "===", "!=="];
const FRESH: &[&str] = &["{ x: @l, y: @l, m: f0 }", "new Point(@l, @l)", "new Derived(@l)", "new Old(@l)", "point"];

#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "@l", "@l", "@l", "(@e @b @e)", "(@e @b @e)", "(@e @b @e)", "(@e @b @l)", "(@e @b @n)", "((@e @b @e) | 0)",
    "(@e @q @e)", "(@e @q @e ? @e : @e)", "(@e && @e)", "(@e || @e)", "(@e ?? @e)", "(- @e)", "(~@e)", "(!@e)", "(+ @e)",
    "(@v++)", "(--@v)", "(@v = short(@e))", "(typeof @e)", "@o.@k", "@o.@k", "@o?.@k?.length", "@o['@k']", "@o.m(@e)",
    "@a[@e & 3]", "@a[@l]", "@a[i]", "@a.length", "@f(@e, @e)", "@f(@e)", "@f.call(o, @e, @l)", "@f.apply(null, [@e, @l])",
    "@f(...[@l, @e])", "@f.bind(null, @l)(@e)", "arguments[@n]", "(() => @e)()", "point.swap(@l)", "(@w).@k", "[@e, @e][@l]",
    "Math.abs(@e)", "Math.floor(@e)", "Math.ceil(@e)", "Math.round(@e)", "Math.trunc(@e)", "Math.sqrt(@e)", "Math.min(@e, @e)",
    "Math.max(@e, @e)", "Math.imul(@e, @e)", "Math.clz32(@e)", "Math.fround(@e)", "(@e ** 2)", "'abcd'.charCodeAt(@e)",
    "'ab\\u0100d'[@l]", "`${@l}`", "('@k' in @o)", "(@o instanceof Point)", "map.get(@l)", "map.has(@l)", "list.pop()",
    "own.map(x => x @b @l)[1]", "own.filter(x => x @q @l).length", "own.some(x => x @q @l)", "own.reduce((x, y) => x - y, @l)",
];

#[rustfmt::skip]
const SIMPLE_STATEMENTS: &[&str] = &[
    "@v = short(@e);", "@v = short(@e);", "@v = (@e) - 0;", "@v -= @e;", "@v ^= @e;", "note(@e);", "@o.@k = short(@e);",
    "@a[@e & 7] = short(@e);", "if (list.length < 9) list.push(@l);", "[c, d] = [d, @l];", "o = @w;", "map.set(@l, @l);",
    "({ x: c = @l, y: d } = @o);", "if (@e @q @c) return @e;", "if (@l === @c) throw @l;",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "@t", "@t", "@t", "@t @s", "@s @s", "if (@e) { @s } else { @s }", "if (@e @q @e) { @s }",
    "for (let i = 0; i < @n; i++) { @s @s }", "for (let i = @n; i > 0; i--) { if (@e) continue; @s if (@e) break; }",
    "for (const i of own) { @s }", "for (const i in @o) { note(i); @t }", "try { @s } catch (e) { @s }",
    "try { @s } finally { @t }", "switch (@e) { case 0: @s case 1: @s break; case 2: case 3: @t break; default: @s }",
    "{ let c = @l; const g = () => c++; @s note(g()); }", "for (const i of (function* () { yield @l; yield @l; })()) { @s }",
    "own.forEach(i => { @t });",
];

/// What happens between two rounds of calls.
#[rustfmt::skip]
const UPHEAVALS: &[&str] = &[
    "first = @c;", "second = @c;", "first = @c; second = @c;", "shared = @c;", "lexical = @c;", "plain.@k = @c;",
    "delete plain.@k;", "point = new Derived(@c);", "Object.freeze(plain);", "Object.prototype.w = @c;",
    "Point.prototype.m = function (v) { return @c; };", "Object.setPrototypeOf(plain, point);", "Array.prototype[5] = @c;",
    "Object.defineProperty(Old.prototype, 'y', { get() { return shared++; }, set(v) { note(v); }, configurable: true });",
    "list = [0.5, , @c];", "list.length = 1;", "ints = new Float64Array(2);", "f0 = (a, b) => b;", "Math.abs = x => @c;",
    "first = { valueOf() { point.x = @c; list.length = 2; return 1; } };", "Old.prototype = plain;", "floats.buffer.transfer?.();",
];

const FUNCTION: &str =
    "(a, b) { let c = @n, d = @n, i = 1, own = [a, 2, b], o = point; @s @s note(c); note(d); return @e; }\n";

struct Generator {
    random: Rng,
    text: String,
    /// The functions below this number may be called.
    callable: usize,
}

pub fn generate(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), text: PROLOGUE.into(), callable: 1 };
    for index in 1..=2 {
        generator.callable = index;
        generator.expand(&format!("function f{index}{FUNCTION}"), 4);
    }
    generator.expand("var first = 1, second = 2;\nfunction round() { for (let i = 0; i < 12; i++) ", 0);
    generator.expand("try { note(f2(i & 1 ? first : i, second)); } catch (e) { note(e); } }\n", 0);
    generator.expand(&"round(); try { @u } catch {}\n".repeat(4), 1);
    generator.text + "round(); hash"
}

impl Generator {
    fn expand(&mut self, template: &str, depth: u32) {
        let mut parts = template.split('@');
        self.text.extend(parts.next());
        for part in parts {
            let (symbol, rest) = part.split_at(1);
            self.choose(symbol, depth);
            self.text += rest;
        }
    }

    fn choose(&mut self, symbol: &str, depth: u32) {
        let choices = match symbol {
            "f" => return self.text += &format!("f{}", self.random.usize(..self.callable)),
            "e" if depth == 0 => LEAVES,
            "s" if depth < 3 => SIMPLE_STATEMENTS,
            "a" => ARRAYS,
            "b" => OPERATORS,
            "c" => CONSTANTS,
            "e" => EXPRESSIONS,
            "k" => KEYS,
            "l" => LEAVES,
            "n" => SMALL,
            "o" => OBJECTS,
            "q" => COMPARISONS,
            "s" => STATEMENTS,
            "t" => SIMPLE_STATEMENTS,
            "u" => UPHEAVALS,
            "v" => VARIABLES,
            "w" => FRESH,
            _ => panic!("the grammar has no @{symbol}"),
        };
        let choice = choices[self.random.usize(..choices.len())];
        // Statements do not use up the depth of the expressions in them.
        self.expand(
            choice,
            if matches!(symbol, "s" | "t") { depth.saturating_sub(1).max(2) } else { depth.saturating_sub(1) },
        );
    }
}
