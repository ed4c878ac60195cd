'use strict'; ('é😀');
a: for (var i = 0, j; i < 1e400; i++) { if (i) continue a; else break; }
class A extends (B) { ; static #p = 1; q; 'constructor'(x = /}/g) { super(); #p in (x); } static { new.target } async *[k](...r) { yield* r?.a?.[0]?.(1); } get 1() {} }
({ a, b = 0x1Fn, ...c } = { __proto__: null, async m() { for await (const [x, , y] of z) await x; }, set s(v) {}, ...d });
try { t`a${(1) + (2)}\u{`; } catch { x => ({}); async (y) => {}; } finally { switch (1) { case 1: default: } }
do import('x', {}); while (!function f() {}, (a) ||= typeof b)
