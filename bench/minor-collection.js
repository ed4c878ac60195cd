// Times the same short-lived allocation over a small and over a large old generation.
// Run: carnot --expose-gc bench/minor-collection.js
const BYTES_PER_NODE = 48;
const ring = new Array(64).fill(null);
let old = null;

function churn() {
  const start = Date.now();
  for (let index = 0; index < 1e8; index++) ring[index & 63] = { index };
  return Date.now() - start;
}

let kept = 0;
for (const megabytes of [5, 500]) {
  for (; kept < megabytes * 2 ** 20; kept += BYTES_PER_NODE) old = { old, a: 1, b: 2, c: 3 };
  gc();
  console.log(`${megabytes} MB old: ${Math.min(churn(), churn(), churn())} ms`);
}
