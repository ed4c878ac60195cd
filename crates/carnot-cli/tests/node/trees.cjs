// Copies, removals and writes that must not lose or damage a file.
const { execFileSync, execSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");

const root = fs.mkdtempSync(path.join(os.tmpdir(), "carnot-"));
process.chdir(root);
process.on("exit", () => fs.rmSync(root, { recursive: true }));
fs.mkdirSync("folder/inner", { recursive: true });
fs.writeFileSync("folder/secret", "secret");
fs.writeFileSync("file", "kept");
fs.symlinkSync("file", "link");
fs.symlinkSync("folder", "shortcut");
execSync("mkfifo pipe");

const read = (file) => fs.readFileSync(file, "utf8");
const filtered = { recursive: true, filter: async (file) => !file.endsWith("secret") };

function* reusingBuffer() {
  const buffer = Buffer.alloc(1);
  for (const letter of "abc") yield buffer.fill(letter);
}

require("./show.cjs")(
  () => fs.promises.cp("folder", "promised", filtered).then(() => fs.readdirSync("promised")),
  () => new Promise((resolve) => fs.cp("folder", "called", filtered, () => resolve(fs.readdirSync("called")))),
  () => fs.cpSync("folder", "refused", filtered),
  () => fs.promises.cp("link", "file"),
  () => fs.promises.cp("pipe", "file"),
  () => read("file"),
  () => fs.promises.cp("folder", "shortcut/inner/copy", { recursive: true }),
  () => fs.promises.rm("folder/.", { recursive: true }),
  () => fs.rmSync("folder", { recursive: "false" }),
  () => fs.readdirSync("folder", { recursive: true }).sort(),
  () => fs.promises.copyFile("folder", "new", fs.constants.COPYFILE_EXCL).catch(() => fs.existsSync("new")),
  () => fs.promises.writeFile("pieces", reusingBuffer()).then(() => read("pieces")),
  () => (fs.appendFileSync("pieces", "d", { flag: null }), read("pieces")),
  () => fs.truncateSync("pieces", "1"),
  () => (fs.utimesSync("pieces", -1, -1), fs.statSync("pieces").mtimeMs > 1e12),
  () => fs.mkdirSync("x/../y/z", { recursive: true }),
  async () => {
    const open = (_, ...rest) => fs.open("file", ...rest);
    return (await fs.createReadStream("absent", { encoding: "utf8", fs: { ...fs, open } }).toArray()).join();
  },
  () => {
    fs.writeFileSync("folder/found.js", "module.exports = 7");
    const env = { NODE_PATH: path.resolve("folder") };
    return execFileSync(process.execPath, ["-p", "require('found')"], { encoding: "utf8", env });
  },
);
