"use strict";

const { Buffer } = require("#buffer");

const buffer = async (stream) => Buffer.concat(await Array.fromAsync(stream, (chunk) => Buffer.from(chunk)));
const blob = async (stream) => new (require("#buffer/blob").Blob)([await buffer(stream)]);
const text = async (stream) => (await blob(stream)).text();

module.exports = {
  arrayBuffer: async (stream) => (await buffer(stream)).buffer,
  blob,
  buffer,
  json: async (stream) => JSON.parse(await text(stream)),
  text,
};
