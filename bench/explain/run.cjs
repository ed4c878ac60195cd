// Checks `carnot explain` on programs with one planted problem each: `carnot bench/explain/run.cjs`.
// The line to blame ends in `// blame`. A line `// fix: CODE` replaces the line above it, as the advice says to.
"use strict";

const { spawnSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "explain"));
const run = (...words) => spawnSync(process.execPath, words, { encoding: "utf8" });

function time(file) {
  const once = (start = performance.now()) => (run(file), performance.now() - start);
  return Math.min(once(), once(), once());
}

for (const name of fs.readdirSync(__dirname).filter((name) => name.endsWith(".js"))) {
  const [slow, fixed] = [path.join(__dirname, name), path.join(folder, name)];
  const text = fs.readFileSync(slow, "utf8");
  fs.writeFileSync(fixed, text.replace(/^.*\n *\/\/ fix:/gm, ""));
  const [first] = JSON.parse(run("explain", "--json", slow).stderr).findings;
  const isRight =
    text.split("\n")[first?.place.line - 1]?.endsWith("// blame") && run(slow).stdout === run(fixed).stdout;
  console.log(
    name.padEnd(22),
    `${isRight ? "right" : "WRONG"}: ${first?.cause}`.padEnd(24),
    `${(time(slow) / time(fixed)).toFixed(1)}x faster once fixed`,
  );
  if (!isRight) process.exitCode = 1;
}
fs.rmSync(folder, { recursive: true });
