// <https://w3c.github.io/webcrypto/>: random values and digests.
"use strict";

const { Hasher, fillRandom } = require("#crypto");

const MOST_BYTES = 65536;
const exception = (message, name) => new (require("#web/exception").DOMException)(message, name);

function getRandomValues(array) {
  if (!/^(Big)?(Int|Uint)\d/.test(ArrayBuffer.isView(array) && array[Symbol.toStringTag])) {
    throw exception("The data argument must be an integer-type TypedArray", "TypeMismatchError");
  }
  if (array.byteLength > MOST_BYTES) throw exception("The requested length exceeds 65,536 bytes", "QuotaExceededError");
  fillRandom(array);
  return array;
}

function randomUUID() {
  const bytes = getRandomValues(new Uint8Array(16));
  [bytes[6], bytes[8]] = [(bytes[6] & 0x0f) | 0x40, (bytes[8] & 0x3f) | 0x80];
  return bytes.toHex().replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

async function digest(algorithm, data) {
  const hasher = new Hasher(algorithm.name ?? algorithm);
  hasher.update(data);
  return hasher.digest().buffer;
}

module.exports = { crypto: { getRandomValues, randomUUID, subtle: { digest }, [Symbol.toStringTag]: "Crypto" } };
