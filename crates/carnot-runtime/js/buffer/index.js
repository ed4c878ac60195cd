"use strict";

const { isUtf8 } = require("#encoding");
const { Buffer, MAX_LENGTH, toBytes } = require("#buffer");
const { lazy } = require("#objects");

const MAX_STRING_LENGTH = 2 ** 29 - 24;

module.exports = {
  Buffer,
  INSPECT_MAX_BYTES: 50,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  isAscii: (input) => toBytes(input).every((byte) => byte < 0x80),
  isUtf8: (input) => isUtf8(toBytes(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  transcode: (source, from, to) => Buffer.from(Buffer.from(source).toString(from), to),
};
for (const name of ["Blob", "File"]) lazy(module.exports, name, () => require("#buffer/blob")[name]);
for (const name of ["atob", "btoa"]) lazy(module.exports, name, () => require("#web/encoding")[name]);
