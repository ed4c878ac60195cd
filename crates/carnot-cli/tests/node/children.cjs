const { execFile, execSync, spawn, spawnSync } = require("child_process");
const { once } = require("events");
const { text } = require("stream/consumers");

const self = (code, options) => spawnSync(process.execPath, ["-e", code], { encoding: "utf8", ...options });

require("./show.cjs")(
  () => execSync("echo $WORD", { env: { WORD: "a b" } }),
  () => self("process.stdin.pipe(process.stdout)", { input: "x".repeat(3e5) }).stdout.length,
  () => self("process.on('exit', () => process.exitCode++); try { process.exit(4) } finally { console.log('no') }").output,
  () => self("process.on('SIGTERM', name => process.exit(name.length)); process.kill(process.pid); setTimeout(() => {}, 1e5)").status,
  () => self("setInterval(() => {}, 1e5)", { timeout: 200 }).error.code,
  () => spawnSync("no such program").error.code,
  () => once(spawn("no such program"), "close"),
  () => require("util").promisify(execFile)("printf", ["%s", "$HOME; `x`"]),
  () => require("util").promisify(execFile)("printf", ["\\377\\376"], { encoding: "latin1" }),
  () => require("util").promisify(execFile)("printf", ["\\377\\376ab"], { encoding: "base64" }),
  () => require("util").promisify(execFile)("printf", ["é"], { encoding: "buffer" }),
  () => spawnSync("cat", { input: "ff", encoding: "hex" }).stdout,
  async () => {
    const child = spawn("cat");
    child.stdin.end("through");
    return Promise.all([text(child.stdout), once(child, "close")]);
  },
  () => execSync(`"${process.execPath}" -e "for (let n = 0; n < 2e4; n++) console.log(n)" | head -n 1`, { encoding: "utf8" }),
);
