function evens(count) {
  let found = [];
  for (let n = 0; n < count; n += 2) {
    found = [...found, n]; // blame
    // fix: found.push(n);
  }
  return found;
}

for (let round = 0; round < 100; round++) evens(2000);
console.log(evens(2000).length);
