// <https://w3c.github.io/FileAPI/>
"use strict";

const { Buffer, toBytes } = require("#buffer");
const { isAnyArrayBuffer, tag } = require("#objects");

class Blob {
  #bytes;
  #type;

  constructor(parts = [], { type = "" } = {}) {
    const bytes = (part) =>
      part instanceof Blob
        ? part.#bytes
        : toBytes(ArrayBuffer.isView(part) || isAnyArrayBuffer(part) ? part : String(part));
    this.#bytes = Buffer.concat(Array.from(parts, bytes));
    this.#type = /^[ -~]*$/.test(type) ? String(type).toLowerCase() : "";
  }

  get size() {
    return this.#bytes.length;
  }

  get type() {
    return this.#type;
  }

  slice(start, end, type) {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }

  async bytes() {
    return new Uint8Array(this.#bytes);
  }

  stream() {
    return require("stream/web").ReadableStream.from(this.size > 0 ? [new Uint8Array(this.#bytes)] : []);
  }

  async text() {
    return this.#bytes.toString().replace(/^\ufeff/, "");
  }
}

class File extends Blob {
  constructor(parts, name, options) {
    super(parts, options);
    Object.assign(this, { name: String(name), lastModified: options?.lastModified ?? Date.now() });
  }
}

[Blob, File].forEach(tag);
module.exports = { Blob, File };
