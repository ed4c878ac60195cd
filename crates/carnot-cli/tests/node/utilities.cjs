const assert = require("assert");
const crypto = require("crypto");
const querystring = require("querystring");
const url = require("url");
const util = require("util");
const vm = require("vm");

console.group("%s: %d %i %f %j %o%%", "a", "5", 2.5, "1.5x", { a: 1 }, 7, [new Map([[1, { b: new Set("x") }]])]);
console.table([{ a: 1 }, { b: "x" }]);
console.groupEnd();
console.log({ [util.inspect.custom]: (depth) => `custom ${depth}` }, class A extends Map {}, Array.from({ length: 30 }, (_, index) => index * 7), [, 1], Object.create(null));

require("./show.cjs")(
  () => util.parseArgs({ args: ["-vn3", "--tag=a", "--tag", "b", "--", "-x"], allowPositionals: true, options: { v: { type: "boolean" }, n: { type: "string" }, tag: { type: "string", multiple: true } } }),
  () => util.parseArgs({ args: ["--what"] }),
  () => util.promisify(setTimeout)(1, "late"),
  () => Object.keys(util.types).filter((name) => [new Date(), (function* () {})(), Object(1n), new Map().keys(), new Proxy({}, {}), Promise.resolve(), new WeakSet(), /a/, new DataView(new SharedArrayBuffer(1)), new Error()].some(util.types[name])).sort(),
  () => [[new Set([{}, 1]), new Set([1, {}])], [[0], [-0]], [{ a: undefined }, {}], [new Date(1), new Date(2)]].map((pair) => util.isDeepStrictEqual(...pair)),
  () => assert.deepEqual({ a: 1 }, { a: "1" }),
  () => assert.strict.equal(1, "1"),
  () => assert.throws(() => JSON.parse("{"), { name: /Syntax/ }),
  () => assert.rejects(async () => {}),
  () => [crypto.createHash("sha256").update("a").digest("base64"), crypto.createHmac("md5", "k").update("a").digest("hex"), crypto.pbkdf2Sync("p", "s", 3, 24, "sha1"), crypto.randomUUID().length],
  () => Object.assign(new URL("../é?a=1#h", "https://EXAMPLE.com:443/x/y/"), { port: 8 }),
  () => {
    const address = new URL("http://a/?b=2&a=1");
    address.searchParams.append("c", "x y");
    address.searchParams.sort();
    return [address.href, url.fileURLToPath(url.pathToFileURL("/a b#%?")), url.resolve("/a/b", "../c"), querystring.parse("a=1&a=%C3%A9+&b")];
  },
  () => new URL("no"),
  () => {
    const original = { list: [new Date(0), /a/g, new Map([[1, Uint8Array.of(2)]])] };
    return structuredClone(Object.assign(original, { original }));
  },
  () => structuredClone(() => {}),
  () => require("timers/promises").setTimeout(1e6, 0, { signal: AbortSignal.any([AbortSignal.timeout(1)]) }),
  () => {
    const context = vm.createContext({ count: 1 });
    return [vm.runInContext("var seen = ++count; [] instanceof Array && typeof process", context), context];
  },
);
