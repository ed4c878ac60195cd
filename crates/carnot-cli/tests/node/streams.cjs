const { once, on, EventEmitter } = require("events");
const readline = require("readline");
const { PassThrough, Readable, Transform, Writable, finished, pipeline, promises } = require("stream");
const { text } = require("stream/consumers");
const zlib = require("zlib");

function trace(stream, ...types) {
  const seen = [];
  for (const type of types) stream.on(type, (value) => seen.push(value === undefined ? type : `${type} ${value}`));
  return new Promise((resolve) => stream.on("close", () => resolve(seen)));
}

require("./show.cjs")(
  () => trace(Readable.from(["a", "b"]), "data", "end", "close"),
  () => trace(new PassThrough().end("x"), "data", "end", "finish", "close"),
  () => trace(new Writable({ write: (chunk, _, done) => done(new Error("full")) }).end("x"), "error", "finish", "close"),
  async () => {
    const written = [];
    const slow = new Writable({ highWaterMark: 2, write: (chunk, _, done) => (written.push(`${chunk}`), setImmediate(done)) });
    const results = [slow.write("a"), slow.write("b"), slow.writableLength];
    await once(slow, "drain");
    await promises.finished(Readable.from(["c", "d", "e"]).pipe(slow));
    return [results, written];
  },
  async () => {
    const source = new Readable({ read() {} });
    for (const chunk of ["ab", "cde", null]) source.push(chunk);
    await once(source, "readable");
    return [source.read(3), source.unshift(Buffer.from("z")), source.read(9)];
  },
  () => text(Readable.from(["a", "b"]).pipe(new Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()), flush: (done) => done(null, "!") }))),
  () => promises.pipeline([1, 2, 3], async function* (numbers) { for await (const number of numbers) yield number * 2; }, (numbers) => Array.fromAsync(numbers)),
  () => new Promise((resolve) => pipeline(new Readable({ read() { this.destroy(); } }), new PassThrough(), (error) => resolve(error.code))),
  () => new Promise((resolve) => finished(new PassThrough().destroy(new Error("gone")), (error) => resolve(error.message))),
  () => Readable.from([1, 2, 3, 4]).filter((number) => number % 2).map(String).toArray(),
  () => Array.fromAsync(readline.createInterface({ input: Readable.from([Buffer.from("a\r"), Buffer.from("\nb\n\nc")]) })),
  () => text(Readable.from(["é".repeat(1e5)]).pipe(zlib.createGzip()).pipe(zlib.createUnzip())).then((result) => result.length),
  () => [zlib.inflateRawSync(zlib.deflateRawSync("abc")), zlib.crc32("abc")],
  () => zlib.gunzipSync(zlib.gzipSync("abc").subarray(0, 12)),
  async () => {
    function Old() { EventEmitter.call(this); }
    require("util").inherits(Old, EventEmitter);
    const old = new Old().once("n", console.log).prependListener("n", () => console.log("first"));
    const numbers = on(old, "n");
    return [old.emit("n", 1), old.emit("n", 2), old.emit("other"), old.listenerCount("n"), (await numbers.next()).value];
  },
  () => new EventEmitter().emit("error", 5),
);
