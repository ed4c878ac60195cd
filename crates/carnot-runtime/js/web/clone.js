// <https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone>
"use strict";

const { kindOf } = require("#objects");

const ERRORS = { __proto__: null, Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const refusal = (value) =>
  new (require("#web/exception").DOMException)(
    `${typeof value === "object" ? `#<${kindOf(value)}>` : String(value)} could not be cloned.`,
    "DataCloneError",
  );

function copyBuffer(buffer) {
  const copy = new ArrayBuffer(
    buffer.byteLength,
    buffer.resizable ? { maxByteLength: buffer.maxByteLength } : undefined,
  );
  new Uint8Array(copy).set(new Uint8Array(buffer));
  return copy;
}

/** Each gives the copy, still without what it refers to. */
const SHELLS = {
  __proto__: null,
  Arguments: () => ({}),
  Array: (array) => (array.length > 0 && !(0 in array && array.length - 1 in array) ? new Array(array.length) : []),
  ArrayBuffer: copyBuffer,
  Date: (date) => new Date(date.getTime()),
  Error: (error) => Object.assign(new (ERRORS[error.name] ?? Error)(error.message), { stack: error.stack }),
  Map: () => new Map(),
  Object: () => ({}),
  RegExp: (pattern) => new RegExp(pattern.source, pattern.flags),
  Set: () => new Set(),
  SharedArrayBuffer: (buffer) => buffer,
  Wrapper: (wrapper) => Object(wrapper.valueOf()),
};

function fill(copy, value, kind, clone) {
  const define = (key, enumerable) =>
    Object.defineProperty(copy, key, { value: clone(value[key]), enumerable, configurable: true, writable: true });
  if (kind === "Map") for (const [key, item] of [...value]) copy.set(clone(key), clone(item));
  else if (kind === "Set") for (const item of [...value]) copy.add(clone(item));
  else if (kind === "Error" && Object.hasOwn(value, "cause")) define("cause", false);
  else if (kind === "Object" || kind === "Array" || kind === "Arguments") {
    for (const key of Object.keys(value)) key === "__proto__" ? define(key, true) : (copy[key] = clone(value[key]));
  }
}

function structuredClone(root, options) {
  if (arguments.length === 0)
    throw require("#errors").coded(TypeError, "ERR_MISSING_ARGS", 'The "value" argument must be specified');
  const copies = new Map();
  function clone(value) {
    if (typeof value === "symbol" || typeof value === "function") throw refusal(value);
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const kind = kindOf(value);
    const copy = ArrayBuffer.isView(value)
      ? new globalThis[kind](clone(value.buffer), value.byteOffset, value.length ?? value.byteLength)
      : SHELLS[kind]?.(value);
    if (copy === undefined) throw refusal(value);
    copies.set(value, copy);
    fill(copy, value, kind, clone);
    return copy;
  }
  const result = clone(root);
  for (const buffer of options?.transfer ?? []) buffer.transfer(0);
  return result;
}

module.exports = { structuredClone };
