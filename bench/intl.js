// Sorting and formatting 100,000 values. Run it with `carnot` and with `node`.
const COUNT = 100_000;
const SYLLABLES = ["an", "Bé", "ço", "de", "Él", "fu", "Gö", "ha", "ić", "Jo", "ka", "lü", "Mi", "ño", "or", "Pe"];
const scramble = (n) => Math.imul(n + 1, 0x9e3779b1) >>> 0;
const names = Array.from({ length: COUNT }, (_, n) => [0, 7, 13, 20, 28].map((shift) => SYLLABLES[(scramble(n) >>> shift) & 15]).join(""));

function time(name, job) {
  const start = performance.now();
  job();
  console.log(name.padEnd(20), `${(performance.now() - start).toFixed(0)} ms`);
}

const formatAll = (formatter, make) => () => names.forEach((_, n) => formatter.format(make(scramble(n))));

time("localeCompare", () => names.toSorted((left, right) => left.localeCompare(right)));
time("numbers", formatAll(new Intl.NumberFormat("en-US"), (n) => n / 100));
time("currency", formatAll(new Intl.NumberFormat("de-DE", { style: "currency", currency: "EUR" }), (n) => n / 100));
time("dates", formatAll(new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "Europe/Paris" }), (n) => n * 500));
time("toLocaleString", () => names.forEach((_, n) => (scramble(n) / 100).toLocaleString()));
time("toLocaleDateString", () => names.forEach((_, n) => new Date(scramble(n) * 500).toLocaleDateString()));
