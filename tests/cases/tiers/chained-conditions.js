// A long chain of conditions on conditions compiles in linear time, in variables and through a property.
function chain(target) {
  const steps = Array.from({ length: 41 }, (_, k) => `${target} = ${target} !== (x > ${k});`).join("");
  return Function("x", "o", `let b; ${target} = x < 0; ${steps} return ${target};`);
}
for (const parity of [chain("b"), chain("o.b")]) hot(i => same(parity(i & 7, { b: false }), (i & 1) === 1));
done();
