"use strict";

const { operations, optionsOf } = require("#fs/sync");

const callbacks = () => require("#fs/callbacks");
const promised =
  (name) =>
  (...values) =>
    callbacks().promise(operations[name], values);

/** Data may also come in pieces. */
const writer = (name) => async (file, data, options) => {
  const isWhole =
    typeof data === "string" || ArrayBuffer.isView(data) || !(data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);
  const bytes = (piece) => require("#buffer").toBytes(piece, optionsOf(options).encoding);
  return promised(name)(
    file,
    isWhole ? data : require("#buffer").Buffer.concat(await Array.fromAsync(data, bytes)),
    options,
  );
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
  "access chmod chown copyFile cp lchown link lstat lutimes mkdir mkdtemp opendir readFile readdir readlink realpath rename rm rmdir";
for (const name of `${BY_PATH} stat symlink truncate unlink utimes`.split(" ")) module.exports[name] = promised(name);

Object.assign(module.exports, {
  appendFile: writer("appendFile"),
  constants: require("#fs").constants,
  open: async (...values) => new FileHandle(await promised("open")(...values)),
  writeFile: writer("writeFile"),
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
