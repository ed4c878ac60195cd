"use strict";

const { isAnyArrayBuffer, kindOf } = require("#objects");

const kind = (value) => (Object(value) === value ? kindOf(value) : "");
const is = (name) => (value) => kind(value) === name;
const tagOf = (value) => value[Symbol.toStringTag] ?? "";

/** Only the object's own type has a `valueOf` that accepts it. */
const wraps = (Type) => (value) => {
  try {
    return kind(value) === "Wrapper" && Type.prototype.valueOf.call(value) !== undefined;
  } catch {
    return false;
  }
};

const BY_KIND =
  `ArrayBuffer BigInt64Array BigUint64Array DataView Date Float16Array Float32Array Float64Array Int16Array Int32Array Int8Array
  Map Promise Proxy RegExp Set SharedArrayBuffer Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakSet`.split(
    /\s+/,
  );

module.exports = {
  ...Object.fromEntries(BY_KIND.map((name) => [`is${name}`, is(name)])),
  ...Object.fromEntries([BigInt, Boolean, Number, String, Symbol].map((Type) => [`is${Type.name}Object`, wraps(Type)])),
  isAnyArrayBuffer,
  isArgumentsObject: is("Arguments"),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: (value) => typeof value === "function" && tagOf(value).startsWith("Async"),
  isBoxedPrimitive: is("Wrapper"),
  isCryptoKey: () => false,
  isExternal: () => false,
  isGeneratorFunction: (value) => typeof value === "function" && tagOf(value).endsWith("GeneratorFunction"),
  isGeneratorObject: (value) => kind(value).endsWith("Generator"),
  isKeyObject: () => false,
  isMapIterator: is("Map Iterator"),
  isModuleNamespaceObject: (value) => kind(value).endsWith("Namespace"),
  isNativeError: is("Error"),
  isSetIterator: is("Set Iterator"),
  isTypedArray: (value) => ArrayBuffer.isView(value) && kind(value) !== "DataView",
};
