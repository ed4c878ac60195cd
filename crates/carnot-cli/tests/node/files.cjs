const fs = require("fs");
const os = require("os");
const path = require("path");
const { pipeline } = require("stream/promises");

const root = fs.mkdtempSync(path.join(os.tmpdir(), "carnot é "));
process.chdir(root);
process.on("exit", () => fs.rmSync(root, { recursive: true }));

require("./show.cjs")(
  () => path.basename(fs.mkdirSync("a/b/c", { recursive: true })),
  () => (fs.writeFileSync("a/b/f", "one"), fs.appendFileSync("a/b/f", Buffer.from(" two")), fs.readFileSync("a/b/f", "utf8")),
  () => (fs.symlinkSync("b/f", "a/link"), [fs.lstatSync("a/link").isSymbolicLink(), fs.statSync("a/link").size, fs.readlinkSync("a/link")]),
  () => (fs.cpSync("a", "copy", { recursive: true }), fs.readdirSync("copy", { recursive: true }).sort()),
  () => fs.promises.readFile("absent").catch(({ message, errno, syscall, path }) => [message, errno, syscall, path]),
  () => fs.writeFileSync("a/b/f", "", { flag: "wx" }),
  () => fs.rmSync("a"),
  () => fs.rmdirSync("a"),
  () => fs.readFileSync("a"),
  () => fs.statSync("nul\0"),
  () => fs.closeSync(987),
  () => [fs.statSync("absent", { throwIfNoEntry: false }), fs.existsSync({}), fs.rmSync("absent", { force: true })],
  () => (fs.utimesSync("a", 1, new Date(2500)), fs.statSync("a").mtime),
  async () => {
    const file = await fs.promises.open("a/b/f", "r+");
    await file.write("ONE", 0);
    const { bytesRead, buffer } = await file.read(Buffer.alloc(4), 1, 3, 2);
    await file.close();
    return [bytesRead, buffer];
  },
  async () => {
    await pipeline(fs.createReadStream("a/b/f", { start: 1, end: 5, highWaterMark: 2 }), fs.createWriteStream("out"));
    return new Promise((resolve) => fs.readFile("out", "latin1", (...values) => resolve(values)));
  },
  () => pipeline(fs.createReadStream("absent"), fs.createWriteStream("out")),
  async () => (await Array.fromAsync(await fs.promises.opendir("a"), (entry) => [entry.name, entry.isDirectory()])).sort(),
  () => [path.relative("/a/b", "/a/c/d"), path.normalize("a//../../b/"), path.parse("/x/.a.b"), path.win32.join("C:\\a", "../b"), path.extname("a.")],
);
