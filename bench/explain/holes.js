const stock = Array.from({ length: 4000 }, (_, n) => n & 31);
for (let n = 0; n < 4000; n += 1 + (n % 7)) {
  delete stock[n]; // blame
  // fix: stock[n] = 0;
}

function count() {
  let sum = 0;
  for (let n = 0; n < stock.length; n++) {
    sum += stock[n] ?? 0;
  }
  return sum;
}

for (let round = 0; round < 30000; round++) count();
console.log(count());
