const prices = [];
for (let n = 0; n < 500; n++) {
  prices[n * 90_001] = n; // blame
  // fix: prices[n] = n;
}

function total() {
  let sum = 0;
  for (let n = 0; n < 500; n++) {
    sum += prices[n * 90_001];
    // fix: sum += prices[n];
  }
  return sum;
}

for (let round = 0; round < 8000; round++) total();
console.log(total());
