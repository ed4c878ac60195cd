"use strict";

const inspector = require("#inspect");
const { checkFunction, coded, invalidType, invalidValue } = require("#errors");
const { nextTick } = require("#microtask");
const { customPromisify, lazy } = require("#objects");

const process = () => require("process");

function promisify(original) {
  const custom = checkFunction(original, "original")[customPromisify];
  if (custom !== undefined) return checkFunction(custom, "util.promisify.custom");
  function promising(...values) {
    return new Promise((resolve, reject) => {
      original.call(this, ...values, (error, value) => (error ? reject(error) : resolve(value)));
    });
  }
  Object.defineProperty(promising, customPromisify, { value: promising, configurable: true });
  return Object.defineProperties(promising, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = customPromisify;

function callbackify(original) {
  checkFunction(original, "original");
  return function (...values) {
    const callback = checkFunction(values.pop(), "last argument").bind(this);
    const falsy = (reason) =>
      coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value", { reason });
    original.apply(this, values).then(
      (value) => nextTick(callback, null, value),
      (reason) => nextTick(callback, reason || falsy(reason)),
    );
  };
}

function inherits(Class, Parent) {
  checkFunction(Class, "ctor");
  if (Parent?.prototype === undefined) throw invalidType("superCtor.prototype", "of type object", Parent?.prototype);
  Object.defineProperty(Class, "super_", { value: Parent, writable: true, configurable: true });
  Object.setPrototypeOf(Class.prototype, Parent.prototype);
}

function deprecate(original, message, code) {
  let hasWarned = false;
  function deprecated(...values) {
    if (!hasWarned) process().emitWarning(message, "DeprecationWarning", code);
    hasWarned = true;
    return new.target ? Reflect.construct(original, values, new.target) : original.apply(this, values);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

function debuglog(section, onFirstUse) {
  const patterns = (process().env.NODE_DEBUG ?? "")
    .split(",")
    .map((name) => name.trim().split("*").map(RegExp.escape).join(".*"));
  const enabled = new RegExp(`^(${patterns.join("|")})$`, "i").test(section);
  const write = (...values) => {
    if (enabled) process().stderr.write(`${section.toUpperCase()} ${process().pid}: ${inspector.format(...values)}\n`);
  };
  const log = (...values) => {
    onFirstUse?.(write);
    onFirstUse = undefined;
    write(...values);
  };
  return Object.assign(log, { enabled });
}

function styleText(format, text, { validateStream = true, stream } = {}) {
  const styles = [format].flat().filter((name) => name !== "none");
  const codes = styles.map((name) => {
    if (!(name in inspector.inspect.colors)) throw invalidValue("format", name);
    return inspector.inspect.colors[name];
  });
  if (
    validateStream &&
    !(stream && stream.fd === undefined ? stream.isTTY : require("#format").wantsColors(stream?.fd ?? 1))
  )
    return text;
  return codes.reduceRight((inner, [open, close]) => `\x1b[${open}m${inner}\x1b[${close}m`, text);
}

function getSystemErrorName(number) {
  return (
    require("#system")
      .errors()
      .find(([, errno]) => errno === -number)?.[0] ?? `Unknown system error ${number}`
  );
}

module.exports = {
  ...inspector,
  _extend: (target, source) => Object.assign(target, source),
  aborted: (signal) => new Promise((resolve) => void require("#errors").onAbort(signal, () => resolve())),
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  getSystemErrorName,
  inherits,
  isArray: Array.isArray,
  isDeepStrictEqual: (left, right) => require("#assert/equality").areEqual(left, right, true),
  parseArgs: (configuration) => require("#util/arguments")(configuration),
  promisify,
  styleText,
  toUSVString: (value) => `${value}`.toWellFormed(),
};
lazy(module.exports, "TextDecoder", () => require("#web/encoding").TextDecoder);
lazy(module.exports, "TextEncoder", () => require("#web/encoding").TextEncoder);
lazy(module.exports, "types", () => require("util/types"));
