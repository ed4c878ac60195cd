const rows = Array.from({ length: 500 }, (_, n) => `${n},${n & 15}`.split(","));
// fix: const rows = Array.from({ length: 500 }, (_, n) => `${n},${n & 15}`.split(",").map(Number));

function area() {
  let sum = 0;
  for (const row of rows) {
    sum += row[0] * row[1]; // blame
  }
  return sum;
}

for (let round = 0; round < 8000; round++) area();
console.log(area());
