// `Buffer`
"use strict";

const native = require("#encoding");
const { checkInteger, checkNumber, coded, invalidType, invalidValue, outOfRange } = require("#errors");
const { bytesOf, customInspect, isAnyArrayBuffer } = require("#objects");

/** In the order of the binding's numbers. */
const ENCODINGS = ["utf8", "latin1", "ascii", "utf16le", "hex", "base64", "base64url"];
const CODECS = new Map([
  ...ENCODINGS.map((name, codec) => [name, codec]),
  ["utf-8", 0],
  ["binary", 1],
  ["ucs2", 3],
  ["ucs-2", 3],
  ["utf-16le", 3],
]);
const MAX_LENGTH = 2 ** 32;

const findCodec = (encoding) => CODECS.get(encoding) ?? CODECS.get(String(encoding).toLowerCase());

function codecOf(encoding) {
  const codec = encoding ? findCodec(encoding) : 0;
  if (codec === undefined) throw coded(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${encoding}`);
  return codec;
}

class Bytes extends Uint8Array {}

function Buffer(value, encodingOrOffset, length) {
  return typeof value === "number" ? Buffer.alloc(value) : Buffer.from(value, encodingOrOffset, length);
}
Buffer.prototype = Object.defineProperty(Bytes.prototype, "constructor", { value: Buffer });
Object.defineProperty(Object.setPrototypeOf(Buffer, Uint8Array), Symbol.species, { value: Bytes, configurable: true });

/** The same bytes as a `Buffer`. */
const wrap = (view) => new Bytes(view.buffer, view.byteOffset, view.byteLength);
const encode = (text, encoding) => native.encode(text, codecOf(encoding));

function checkBytes(value, name) {
  if (!(value instanceof Uint8Array) && !ArrayBuffer.isView(value))
    throw invalidType(name, "an instance of Buffer or Uint8Array", value);
  return value;
}

/** The bytes of what a module takes as data. */
function toBytes(data, encoding, name = "data") {
  if (typeof data === "string") return encode(data, encoding);
  if (ArrayBuffer.isView(data) || isAnyArrayBuffer(data)) return bytesOf(data);
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

/** Gives text if there is an encoding. */
const present = (bytes, encoding) => (encoding && encoding !== "buffer" ? wrap(bytes).toString(encoding) : wrap(bytes));

function from(value, encodingOrOffset, length) {
  if (typeof value === "string")
    return wrap(encode(value, typeof encodingOrOffset === "string" ? encodingOrOffset : undefined));
  if (typeof value === "object" && value !== null) {
    if (!Array.isArray(value) && !ArrayBuffer.isView(value) && isAnyArrayBuffer(value))
      return new Bytes(value, encodingOrOffset, length);
    const primitive = value.valueOf?.() ?? value;
    if (primitive !== value && (typeof primitive === "string" || typeof primitive === "object"))
      return from(primitive, encodingOrOffset, length);
    if (value.length !== undefined || ArrayBuffer.isView(value))
      return new Bytes(typeof value.length === "number" ? value : 0);
    if (value.type === "Buffer" && Array.isArray(value.data)) return new Bytes(value.data);
    if (value[Symbol.toPrimitive]) return from(value[Symbol.toPrimitive]("string"), encodingOrOffset);
  }
  throw invalidType(
    "first",
    "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object",
    value,
  );
}

function allocate(size) {
  if (!(checkNumber(size, "size") >= 0 && size <= MAX_LENGTH))
    throw outOfRange("size", `>= 0 && <= ${MAX_LENGTH}`, size);
  return new Bytes(size);
}

function concat(list, total) {
  if (!Array.isArray(list)) throw invalidType("list", "an instance of Array", list);
  const result = allocate(
    total ?? list.reduce((sum, part, index) => sum + checkBytes(part, `list[${index}]`).length, 0),
  );
  let offset = 0;
  for (const part of list) {
    result.set(offset + part.length > result.length ? part.subarray(0, result.length - offset) : part, offset);
    offset = Math.min(offset + part.length, result.length);
  }
  return result;
}

function byteLength(value, encoding) {
  if (typeof value !== "string") return toBytes(value, undefined, "string").length;
  return (findCodec(encoding) ?? 0) === 0 ? native.utf8Length(value) : encode(value, encoding).length;
}

Object.assign(Buffer, {
  alloc: (size, filler, encoding) => (filler === undefined ? allocate(size) : allocate(size).fill(filler, encoding)),
  allocUnsafe: allocate,
  allocUnsafeSlow: allocate,
  byteLength,
  compare: (left, right) => native.compare(checkBytes(left, "buf1"), checkBytes(right, "buf2")),
  concat,
  copyBytesFrom: (view, offset = 0, length = Infinity) => wrap(view.slice(offset, offset + length)),
  from,
  isBuffer: (value) => value instanceof Buffer,
  isEncoding: (encoding) => typeof encoding === "string" && findCodec(encoding) !== undefined,
  of: (...bytes) => new Bytes(bytes),
  poolSize: 8192,
});

const clamp = (value, length, absent) =>
  value === undefined ? absent : Math.min(Math.max(Math.trunc(value) || 0, 0), length);

function search(buffer, sought, start, encoding, isForward) {
  if (typeof start === "string") [start, encoding] = [undefined, start];
  const bytes = typeof sought === "number" ? Uint8Array.of(sought) : toBytes(sought, encoding, "value");
  const given = Math.trunc(start);
  const at = Number.isNaN(given) ? (isForward ? 0 : buffer.length) : given < 0 ? given + buffer.length : given;
  return at < 0 && !isForward ? -1 : (native.find(buffer, bytes, clamp(at, buffer.length), isForward) ?? -1);
}

/** The most bytes up to `room` that hold whole characters. */
function fitting(bytes, room, encoding) {
  if (bytes.length <= room) return bytes;
  let length = codecOf(encoding) === 3 ? room - (room % 2) : room;
  while (codecOf(encoding) === 0 && length > 0 && (bytes[length] & 0xc0) === 0x80) length--;
  return bytes.subarray(0, length);
}

const swapper = (size) =>
  function () {
    if (this.length % size !== 0)
      throw coded(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${size * 8}-bits`);
    for (let at = 0; at < this.length; at += size) this.subarray(at, at + size).reverse();
    return this;
  };

const { fill, set, subarray } = Uint8Array.prototype;

Object.assign(Buffer.prototype, require("#buffer/numbers"), {
  compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
    return native.compare(
      this.subarray(sourceStart, sourceEnd),
      checkBytes(target, "target").subarray(targetStart, targetEnd),
    );
  },

  copy(target, targetStart = 0, start = 0, end = this.length) {
    const room = checkBytes(target, "target").length - checkInteger(Math.trunc(targetStart) || 0, "targetStart");
    const count = Math.max(
      0,
      Math.min(Math.min(end, this.length) - checkInteger(Math.trunc(start) || 0, "sourceStart"), room),
    );
    if (count > 0) set.call(target, subarray.call(this, start, start + count), targetStart);
    return count;
  },

  equals(other) {
    return checkBytes(other, "otherBuffer").length === this.length && native.compare(this, other) === 0;
  },

  fill(value, ...rest) {
    const encoding = typeof rest.at(-1) === "string" ? rest.pop() : undefined;
    const [start = 0, end = this.length] = rest;
    checkInteger(start, "offset");
    checkInteger(end, "end", 0, this.length);
    if (value === "" || (typeof value !== "string" && !ArrayBuffer.isView(value)))
      return fill.call(this, value, start, end);
    const pattern = toBytes(value, encoding);
    if (pattern.length === 0) throw invalidValue("value", value);
    for (let at = start; at < end; at++) this[at] = pattern[(at - start) % pattern.length];
    return this;
  },

  includes(sought, start, encoding) {
    return search(this, sought, start, encoding, true) >= 0;
  },

  indexOf(sought, start, encoding) {
    return search(this, sought, start, encoding, true);
  },

  lastIndexOf(sought, start, encoding) {
    return search(this, sought, start, encoding, false);
  },

  slice: subarray,
  swap16: swapper(2),
  swap32: swapper(4),
  swap64: swapper(8),

  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  },

  toString(encoding, start, end) {
    return native.decode(this, codecOf(encoding), clamp(start, this.length, 0), clamp(end, this.length, this.length));
  },

  write(text, ...rest) {
    const encoding = typeof rest.at(-1) === "string" ? rest.pop() : undefined;
    const [offset = 0, length = this.length] = rest;
    if (typeof text !== "string") throw invalidType("string", "of type string", text);
    const room = Math.min(this.length - checkInteger(offset, "offset", 0, this.length), checkInteger(length, "length"));
    const bytes = fitting(encode(text, encoding), room, encoding);
    set.call(this, bytes, offset);
    return bytes.length;
  },

  [customInspect]() {
    const [shown, more] = [this.toString("hex", 0, 50).replace(/..\B/g, "$& "), this.length - 50];
    return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : ""}>`;
  },
});

// Packages use these shortcuts of Node's, though its documentation leaves them out.
for (const encoding of [...ENCODINGS, "ucs2"]) {
  Object.assign(Buffer.prototype, {
    [`${encoding}Slice`](start, end) {
      return Buffer.prototype.toString.call(this, encoding, start, end);
    },
    [`${encoding}Write`](text, offset, length) {
      return Buffer.prototype.write.call(this, text, offset, length, encoding);
    },
  });
}

module.exports = {
  Buffer,
  MAX_LENGTH,
  canonicalEncoding: (encoding) => ENCODINGS[codecOf(encoding)],
  fitting,
  present,
  toBytes,
  wrap,
};
