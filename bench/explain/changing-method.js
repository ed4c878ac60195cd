class Filter {
  apply(sample) {
    return sample;
  }
}
const filter = new Filter();
const samples = Array.from({ length: 20000 }, (_, n) => n & 255);

function render() {
  let sum = 0;
  for (let n = 0; n < samples.length; n++) {
    const sample = samples[n];
    const level = (sample * 3 + (sample >> 2)) & 1023;
    sum = (sum + filter.apply(level)) | 0;
  }
  return sum;
}

function setGain(gain) {
  Object.defineProperty(Filter.prototype, "apply", { configurable: true, get: () => amplify }); // blame
  // fix: Filter.prototype.apply === amplify || (Filter.prototype.apply = amplify);
  filter.gain = gain;
}

function amplify(sample) {
  return sample * this.gain;
}

for (let round = 0; round < 1000; round++) {
  setGain(round & 3);
  render();
}
console.log(render());
