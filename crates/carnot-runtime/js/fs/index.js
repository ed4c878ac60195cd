"use strict";

const { constants } = require("#fs");
const { exists, operations } = require("#fs/sync");
const { customPromisify, lazy } = require("#objects");

const refusal = (name) => () => {
  throw require("#errors").unsupported(`fs.${name}`);
};

const fs = (module.exports = {
  constants,
  createReadStream: (path, options) => new fs.ReadStream(path, options),
  createWriteStream: (path, options) => new fs.WriteStream(path, options),
  exists: (path, callback) =>
    require("#fs/callbacks").later(
      () => exists(path),
      (_, isThere) => callback(isThere),
    ),
  existsSync: exists,
  unwatchFile() {},
  watch: refusal("watch"),
  watchFile: refusal("watchFile"),
});

for (const name in operations) {
  fs[name] = (...values) => require("#fs/callbacks").callBack(operations[name], name, values);
  fs[`${name}Sync`] = operations[name];
}
fs.cp = (from, to, ...rest) => {
  const callback = require("#errors").checkFunction(rest.pop(), "cb");
  const report = (error) => require("#loop").schedule(() => callback(error));
  require("fs/promises")
    .cp(from, to, ...rest)
    .then(() => report(null), report);
};
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;

const counted =
  (name, key) =>
  (...values) =>
    new Promise((resolve, reject) =>
      fs[name](...values, (error, count, buffer) => (error ? reject(error) : resolve({ [key]: count, buffer }))),
    );
fs.exists[customPromisify] = (path) => new Promise((resolve) => fs.exists(path, resolve));
fs.read[customPromisify] = counted("read", "bytesRead");
fs.write[customPromisify] = counted("write", "bytesWritten");

lazy(fs, "promises", () => require("fs/promises"));
// `import` reads all that is enumerable, and most programs need none of these.
for (const name of ["Dir", "Dirent", "Stats"]) lazy(fs, name, () => require("#fs/stats")[name], false);
for (const name of ["ReadStream", "WriteStream"]) lazy(fs, name, () => require("#fs/streams")[name], false);
