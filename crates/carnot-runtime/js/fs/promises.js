"use strict";

const { operations, optionsOf, pathOf } = require("#fs/sync");

const callbacks = () => require("#fs/callbacks");
const promised =
  (name) =>
  (...values) =>
    callbacks().promise(operations[name], values);

/** Each piece is written before the next is asked for, since a source may be huge or reuse its buffer. */
async function writePieces(file, pieces, { encoding, flag, flush, mode, signal }, usualFlag) {
  const isOpen = typeof (file?.fd ?? file) === "number";
  if (signal?.aborted) throw require("#errors").abortError(signal);
  const target = isOpen ? file : operations.open(file, flag || usualFlag, mode);
  try {
    for await (const piece of pieces) {
      if (signal?.aborted) throw require("#errors").abortError(signal);
      operations.writeFile(target, piece, { encoding });
    }
    await promised("writeFile")(target, "", { flush });
  } finally {
    if (!isOpen) operations.close(target);
  }
}

const writer = (name, usualFlag) => async (file, data, options) => {
  const isWhole =
    typeof data === "string" || ArrayBuffer.isView(data) || !(data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);
  return isWhole ? promised(name)(file, data, options) : writePieces(file, data, optionsOf(options), usualFlag);
};

class FileHandle {
  constructor(fd) {
    this.fd = fd;
  }

  async close() {
    const { fd } = this;
    this.fd = -1;
    if (fd >= 0) await promised("close")(fd);
  }

  async read(...range) {
    const values = callbacks().withBuffer([this.fd, ...range]);
    return { bytesRead: await promised("read")(...values), buffer: values[1] };
  }

  async readv(buffers, position) {
    return { bytesRead: await promised("readv")(this.fd, buffers, position), buffers };
  }

  async write(buffer, ...range) {
    return { bytesWritten: await promised("write")(this.fd, buffer, ...range), buffer };
  }

  async writev(buffers, position) {
    return { bytesWritten: await promised("writev")(this.fd, buffers, position), buffers };
  }

  createReadStream(options) {
    return require("fs").createReadStream(undefined, { ...optionsOf(options), fd: this });
  }

  createWriteStream(options) {
    return require("fs").createWriteStream(undefined, { ...optionsOf(options), fd: this });
  }

  readLines(options) {
    return require("readline").createInterface({ input: this.createReadStream(options) });
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

const BY_PATH =
  "access chmod chown copyFile lchown link lstat lutimes mkdir mkdtemp opendir readFile readdir readlink realpath rename rm rmdir";
for (const name of `${BY_PATH} stat symlink truncate unlink utimes`.split(" ")) module.exports[name] = promised(name);

Object.assign(module.exports, {
  appendFile: writer("appendFile", "a"),
  constants: require("#fs").constants,
  cp: async (from, to, options) => require("#fs/trees").copyAwaiting(pathOf(from), pathOf(to), options ?? {}),
  open: async (...values) => new FileHandle(await promised("open")(...values)),
  writeFile: writer("writeFile", "w"),
});

for (const name of [
  "appendFile",
  "chmod",
  "chown",
  "datasync",
  "readFile",
  "stat",
  "sync",
  "truncate",
  "utimes",
  "writeFile",
]) {
  const call = name.endsWith("File") ? module.exports[name] : promised(`f${name}`);
  FileHandle.prototype[name] = function (...values) {
    return call(this.fd, ...values);
  };
}
