const makers = [
  (x, y, z) => ({ x, y, z }),
  (x, y, z) => ({ y, x, z }),
  // fix: (x, y, z) => ({ x, y, z }),
  (x, y, z) => ({ z, y, x }),
  // fix: (x, y, z) => ({ x, y, z }),
];
const points = Array.from({ length: 3000 }, (_, n) => makers[((n * n) >> 3) % 3](n & 7, n & 15, 1));

function volume() {
  let sum = 0;
  for (const point of points) {
    sum += point.x * point.y * point.z; // blame
  }
  return sum;
}

for (let round = 0; round < 8000; round++) volume();
console.log(volume());
