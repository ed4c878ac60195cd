"use strict";

const native = require("#crypto");
const { Buffer, present, toBytes, wrap } = require("#buffer");
const { checkInteger, checkString, coded, unsupported } = require("#errors");
const { schedule } = require("#loop");
const { bytesOf, lazy } = require("#objects");
const { crypto: webcrypto } = require("#web/crypto");

class Hash {
  #hasher;

  constructor(hasher) {
    this.#hasher = hasher;
  }

  get #active() {
    if (this.#hasher === undefined) throw coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
    return this.#hasher;
  }

  update(data, encoding) {
    this.#active.update(toBytes(data, Buffer.isEncoding(encoding) ? encoding : undefined));
    return this;
  }

  digest(encoding) {
    const bytes = this.#active.digest();
    this.#hasher = undefined;
    return present(bytes, encoding);
  }

  copy() {
    return new Hash(this.#active.copy());
  }
}

// A hash is also a stream. Few programs use that, so it is set up at the first such use.
for (const name of [
  "emit",
  "end",
  "listenerCount",
  "on",
  "once",
  "pipe",
  "prependListener",
  "read",
  "removeListener",
  "setEncoding",
  "write",
]) {
  Hash.prototype[name] = function (...values) {
    const { Transform } = require("#stream/duplex");
    const transform = (chunk, _, done) => (this.update(chunk), done());
    this._stream ??= new Transform({ transform, flush: (done) => done(null, this.digest()) });
    const result = this._stream[name](...values);
    return result === this._stream ? this : result;
  };
}

const createHash = (algorithm) => new Hash(new native.Hasher(checkString(algorithm, "algorithm")));
const createHmac = (algorithm, key) =>
  new Hash(new native.Hasher(checkString(algorithm, "hmac"), toBytes(key, undefined, "key")));

function randomFillSync(target, offset = 0, size = undefined) {
  const [bytes, unit] = [bytesOf(target), target.BYTES_PER_ELEMENT ?? 1];
  const start = checkInteger(offset * unit, "offset", 0, bytes.length);
  native.fillRandom(
    bytes.subarray(
      start,
      start + checkInteger(size === undefined ? bytes.length - start : size * unit, "size", 0, bytes.length - start),
    ),
  );
  return target;
}

function randomInt(...range) {
  const [least, end] = range.length === 1 ? [0, range[0]] : range;
  const count =
    checkInteger(end, "max", checkInteger(least, "min", -Number.MAX_SAFE_INTEGER) + 1, least + 2 ** 48 - 1) - least;
  // Values in the last, partial round would favour small results.
  for (;;) {
    const value = randomFillSync(Buffer.alloc(6)).readUIntBE(0, 6);
    if (value < 2 ** 48 - (2 ** 48 % count)) return least + (value % count);
  }
}

/** <https://www.rfc-editor.org/rfc/rfc8018#section-5.2> */
function pbkdf2Sync(password, salt, iterations, length, digest) {
  const [keyed, blocks] = [createHmac(digest, password), []];
  checkInteger(iterations, "iterations", 1);
  while (blocks.length * (blocks[0]?.length ?? 0) < checkInteger(length, "keylen")) {
    let link = keyed
      .copy()
      .update(salt)
      .update(wrap(Uint32Array.of(blocks.length + 1)).swap32())
      .digest();
    const block = Buffer.from(link);
    for (let round = 1; round < iterations; round++)
      (link = keyed.copy().update(link).digest()).forEach((byte, index) => (block[index] ^= byte));
    blocks.push(block);
  }
  return Buffer.concat(blocks, length);
}

function timingSafeEqual(left, right) {
  if (left.byteLength !== right.byteLength)
    throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  return native.areEqual(bytesOf(left), bytesOf(right));
}

const mayCallBack =
  (make) =>
  (...values) => {
    if (typeof values.at(-1) !== "function") return make(...values);
    const result = make(...values.slice(0, -1));
    schedule(() => values.at(-1)(null, result));
  };

const randomBytes = mayCallBack((size) => randomFillSync(Buffer.alloc(size)));

module.exports = {
  Hash,
  Hmac: Hash,
  constants: {},
  createHash,
  createHmac,
  getFips: () => 0,
  getHashes: () => [...native.algorithms],
  getRandomValues: webcrypto.getRandomValues,
  hash: (algorithm, data, encoding = "hex") => createHash(algorithm).update(data).digest(encoding),
  pbkdf2: mayCallBack(pbkdf2Sync),
  pbkdf2Sync,
  pseudoRandomBytes: randomBytes,
  randomBytes,
  randomFill: mayCallBack(randomFillSync),
  randomFillSync,
  randomInt: mayCallBack(randomInt),
  randomUUID: webcrypto.randomUUID,
  subtle: webcrypto.subtle,
  timingSafeEqual,
  webcrypto,
};

const REFUSED = `KeyObject createCipheriv createDecipheriv createPrivateKey createPublicKey createSecretKey createSign createVerify
  generateKeyPair generateKeyPairSync scrypt scryptSync sign verify`;
for (const name of REFUSED.split(/\s+/)) {
  lazy(
    module.exports,
    name,
    () =>
      function () {
        throw unsupported(`crypto.${name}`);
      },
  );
}
