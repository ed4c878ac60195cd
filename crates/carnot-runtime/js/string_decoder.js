"use strict";

const { Buffer, canonicalEncoding, toBytes, wrap } = require("#buffer");
const { extend } = require("#objects");

const held = Symbol("incomplete character");

function incompleteUtf8(bytes) {
  for (let count = 1; count <= Math.min(3, bytes.length); count++) {
    const byte = bytes[bytes.length - count];
    if ((byte & 0xc0) !== 0x80) return byte < 0xf8 && count < Math.clz32(~(byte << 24)) ? count : 0;
  }
  return 0;
}

function incompleteUtf16(bytes) {
  const odd = bytes.length % 2;
  return odd + ((bytes[bytes.length - odd - 1] & 0xfc) === 0xd8 ? 2 : 0);
}

/** How many bytes at the end must wait for more. */
const INCOMPLETE = {
  base64: (bytes) => bytes.length % 3,
  base64url: (bytes) => bytes.length % 3,
  utf16le: incompleteUtf16,
  utf8: incompleteUtf8,
};

function StringDecoder(encoding) {
  this.encoding = canonicalEncoding(encoding);
  this[held] = undefined;
}

extend(StringDecoder, Object, {
  write(chunk) {
    if (typeof chunk === "string") return chunk;
    const given = wrap(toBytes(chunk, undefined, "buf"));
    const bytes = this[held] ? Buffer.concat([this[held], given]) : given;
    const end = bytes.length - (INCOMPLETE[this.encoding]?.(bytes) ?? 0);
    this[held] = end < bytes.length ? Buffer.from(bytes.subarray(end)) : undefined;
    return bytes.toString(this.encoding, 0, end);
  },

  end(chunk) {
    const text = (chunk === undefined ? "" : this.write(chunk)) + (this[held]?.toString(this.encoding) ?? "");
    this[held] = undefined;
    return text;
  },
});

module.exports = { StringDecoder };
