// Work on files is done at once, which is quicker than a trip to another thread. Its outcome waits for the loop.
"use strict";

const { schedule } = require("#loop");
const { abortError, checkFunction } = require("#errors");

const isMisuse = (error) => /^ERR_(INVALID_ARG|OUT_OF_RANGE|UNKNOWN_ENCODING)/.test(error?.code);

/** Without a callback, gives a promise. `more` follows the result. */
function later(work, callback, ...more) {
  if (callback === undefined)
    return new Promise((resolve, reject) => later(work, (error, value) => (error ? reject(error) : resolve(value))));
  try {
    const result = work();
    schedule(() => (result === undefined ? callback(null) : callback(null, result, ...more)));
  } catch (error) {
    if (isMisuse(error)) throw error;
    schedule(() => callback(error));
  }
}

function attempt(operation, values) {
  const signal = values.at(-1)?.signal;
  if (signal?.aborted) throw abortError(signal);
  return operation(...values);
}

/** `read` may be given no buffer, or one among its options. */
function withBuffer([fd, buffer, ...rest]) {
  return ArrayBuffer.isView(buffer)
    ? [fd, buffer, ...rest]
    : [fd, buffer?.buffer ?? require("#buffer").Buffer.alloc(16384), buffer];
}

function callBack(operation, name, given) {
  const at = given.findLastIndex((value) => typeof value === "function");
  const callback = name === "close" && at < 0 ? () => {} : checkFunction(given.at(at), "cb");
  const values = name === "read" ? withBuffer(given.slice(0, at)) : at < 0 ? given : given.slice(0, at);
  later(() => attempt(operation, values), callback, ...(/^(read|write)v?$/.test(name) ? [values[1]] : []));
}

module.exports = {
  callBack,
  later,
  promise: (operation, values) => later(() => attempt(operation, values)),
  withBuffer,
};
