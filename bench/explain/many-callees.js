const operations = [(x) => x + 1, (x) => x ^ 85, (x) => x >> 1, (x) => x * 3, (x) => x & 4095];

function run(value) {
  for (let step = 0; step < 10000; step++) {
    const kind = step % 5;
    value = operations[kind](value); // blame
    // fix: switch (kind) { case 0: value += 1; break; case 1: value ^= 85; break; case 2: value >>= 1; break; case 3: value *= 3; break; default: value &= 4095; }
  }
  return value;
}

for (let round = 0; round < 6000; round++) run(round);
console.log(run(1));
