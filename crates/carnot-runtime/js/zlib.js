"use strict";

const native = require("#zlib");
const { MAX_LENGTH, toBytes, wrap } = require("#buffer");
const { checkFunction, unsupported } = require("#errors");
const { later } = require("#fs/callbacks");
const { extend, named } = require("#objects");
const { Transform } = require("#stream/duplex");

// biome-ignore format: a table
const constants = {
  Z_NO_FLUSH: 0, Z_PARTIAL_FLUSH: 1, Z_SYNC_FLUSH: 2, Z_FULL_FLUSH: 3, Z_FINISH: 4,
  Z_OK: 0, Z_STREAM_END: 1, Z_DATA_ERROR: -3, Z_BUF_ERROR: -5,
  Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1, Z_DEFAULT_STRATEGY: 0,
};

const coderFor = (name, options, room) =>
  new native.Coder(name, options?.level ?? -1, options?.maxOutputLength ?? room);
const [coder, lastFlush] = [Symbol("coder"), Symbol("last flush")];
/** The empty chunks that stand for a flush, with its kind. */
const flushes = new WeakMap();

function Zlib(name, options) {
  Transform.call(this, { ...options, flush: undefined, objectMode: false, encoding: undefined });
  Object.assign(this, {
    bytesWritten: 0,
    [coder]: coderFor(name, options, Number.MAX_SAFE_INTEGER),
    [lastFlush]: options?.finishFlush ?? constants.Z_FINISH,
  });
}

function step(stream, bytes, flush, done) {
  stream.bytesWritten += bytes.length;
  later(() => wrap(stream[coder].write(bytes, flush)), done);
}

extend(Zlib, Transform, {
  _transform(chunk, _, done) {
    step(this, chunk, flushes.get(chunk) ?? constants.Z_NO_FLUSH, done);
  },

  _flush(done) {
    step(this, toBytes(""), this[lastFlush], done);
  },

  flush(kind, callback = typeof kind === "function" ? kind : undefined) {
    const marker = wrap(toBytes(""));
    flushes.set(marker, typeof kind === "number" ? kind : constants.Z_FULL_FLUSH);
    this.write(marker, callback);
  },

  close(callback) {
    this.destroy(undefined, callback);
  },
});

function define(name) {
  const Class = named(name, function (options) {
    if (!(this instanceof Class)) return new Class(options);
    Zlib.call(this, name, options);
  });
  extend(Class, Zlib, {});
  const whole = (data, options) =>
    wrap(
      coderFor(name, options, MAX_LENGTH).write(
        toBytes(data, undefined, "buffer"),
        options?.finishFlush ?? constants.Z_FINISH,
      ),
    );
  const verb = name[0].toLowerCase() + name.slice(1);
  return {
    [name]: Class,
    [`create${name}`]: (options) => new Class(options),
    [verb]: (data, options, callback) =>
      later(() => whole(data, callback && options), checkFunction(callback ?? options, "callback")),
    [`${verb}Sync`]: whole,
  };
}

function crc32(data, start = 0) {
  if (start !== 0) throw unsupported("A starting value for zlib.crc32");
  return native.crc32(toBytes(data));
}

module.exports = Object.assign(
  { constants, crc32 },
  constants,
  ...["Deflate", "DeflateRaw", "Gunzip", "Gzip", "Inflate", "InflateRaw", "Unzip"].map(define),
);

for (const name of ["BrotliCompress", "BrotliDecompress"].flatMap((name) => [
  `create${name}`,
  `b${name.slice(1)}`,
  `b${name.slice(1)}Sync`,
])) {
  module.exports[name] = () => {
    throw unsupported(`zlib.${name}`);
  };
}
