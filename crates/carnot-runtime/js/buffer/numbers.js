// The methods of `Buffer` that read and write numbers.
"use strict";

const { checkInteger, coded, outOfRange } = require("#errors");

const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);

function checkBounds(buffer, offset, size) {
  if (typeof offset === "number" && buffer[offset] !== undefined && buffer[offset + size - 1] !== undefined) return;
  if (buffer.length < size)
    throw coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", "Attempt to access memory outside buffer bounds");
  checkInteger(offset, "offset", -Infinity);
  throw outOfRange("offset", `>= 0 and <= ${buffer.length - size}`, offset);
}

function checkRange(value, least, most) {
  if (value < least || value > most) throw outOfRange("value", `>= ${least} and <= ${most}`, value);
}

function readInteger(buffer, offset, size, isSigned, isLittle) {
  checkBounds(buffer, offset, size);
  let value = 0;
  for (let index = 0; index < size; index++)
    value = value * 256 + buffer[offset + (isLittle ? size - 1 - index : index)];
  return isSigned && buffer[offset + (isLittle ? size - 1 : 0)] >= 128 ? value - 256 ** size : value;
}

function writeInteger(buffer, given, offset, size, isSigned, isLittle) {
  const count = 256 ** size;
  checkRange(+given, isSigned ? -count / 2 : 0, (isSigned ? count / 2 : count) - 1);
  checkBounds(buffer, offset, size);
  for (let index = 0, value = Math.trunc(given); index < size; index++, value = Math.floor(value / 256)) {
    buffer[offset + (isLittle ? index : size - 1 - index)] = value;
  }
  return offset + size;
}

function define(name, read, write) {
  for (const alias of [name, name.replace("UInt", "Uint")])
    Object.assign(module.exports, { [`read${alias}`]: read, [`write${alias}`]: write });
}

/** Without a size, the caller gives one. */
function defineInteger(name, size, isSigned, isLittle) {
  const sizeOf = (given) => size ?? checkInteger(given, "byteLength", 1, 6);
  define(
    name,
    function (offset = 0, given) {
      return readInteger(this, offset, sizeOf(given), isSigned, isLittle);
    },
    function (value, offset = 0, given) {
      return writeInteger(this, value, offset, sizeOf(given), isSigned, isLittle);
    },
  );
}

function defineThroughView(name, type, size, isLittle, range) {
  const [get, set] = [scratch[`get${type}`], scratch[`set${type}`]];
  define(
    name,
    function (offset = 0) {
      checkBounds(this, offset, size);
      for (let index = 0; index < size; index++) scratchBytes[index] = this[offset + index];
      return get.call(scratch, 0, isLittle);
    },
    function (value, offset = 0) {
      if (range) checkRange(value, ...range);
      checkBounds(this, offset, size);
      set.call(scratch, 0, value, isLittle);
      for (let index = 0; index < size; index++) this[offset + index] = scratchBytes[index];
      return offset + size;
    },
  );
}

defineInteger("Int8", 1, true, true);
defineInteger("UInt8", 1, false, true);
for (const order of ["LE", "BE"]) {
  const isLittle = order === "LE";
  for (const size of [2, 4, undefined]) {
    defineInteger(`Int${size * 8 || ""}${order}`, size, true, isLittle);
    defineInteger(`UInt${size * 8 || ""}${order}`, size, false, isLittle);
  }
  defineThroughView(`Float${order}`, "Float32", 4, isLittle);
  defineThroughView(`Double${order}`, "Float64", 8, isLittle);
  defineThroughView(`BigInt64${order}`, "BigInt64", 8, isLittle, [-(2n ** 63n), 2n ** 63n - 1n]);
  defineThroughView(`BigUInt64${order}`, "BigUint64", 8, isLittle, [0n, 2n ** 64n - 1n]);
}
