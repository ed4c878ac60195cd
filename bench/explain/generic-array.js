const readings = Array.from({ length: 2000 }, (_, n) => n & 127);
for (const [index, text] of [[7, "12"], [900, "3"]]) {
  readings[index] = text; // blame
  // fix: readings[index] = Number(text);
}

function energy() {
  let sum = 0;
  for (let n = 0; n < readings.length; n++) {
    sum += readings[n] * readings[n] - readings[n];
  }
  return sum;
}

for (let round = 0; round < 15000; round++) energy();
console.log(energy());
