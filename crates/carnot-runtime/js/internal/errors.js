// Errors with Node's codes, and the checks of arguments that throw them.
"use strict";

const show = (value) => require("#inspect").inspect(value, { depth: 0 });

function coded(Type, code, message, fields) {
  const error = Object.assign(new Type(message), { code }, fields);
  Error.captureStackTrace(error, coded);
  return error;
}

function received(value) {
  if (value === null || value === undefined) return `Received ${value}`;
  if (typeof value === "function") return `Received function ${value.name}`;
  if (typeof value === "object") return `Received an instance of ${value.constructor?.name ?? "Object"}`;
  return `Received type ${typeof value} (${show(value)})`;
}

const subject = (name) => `"${name}" ${name.includes(".") ? "property" : "argument"}`;

const invalidType = (name, expected, value) =>
  coded(TypeError, "ERR_INVALID_ARG_TYPE", `The ${subject(name)} must be ${expected}. ${received(value)}`);

const invalidValue = (name, value, reason = "is invalid") =>
  coded(TypeError, "ERR_INVALID_ARG_VALUE", `The argument '${name}' ${reason}. Received ${show(value)}`);

const outOfRange = (name, range, value) =>
  coded(
    RangeError,
    "ERR_OUT_OF_RANGE",
    `The value of "${name}" is out of range. It must be ${range}. Received ${value}`,
  );

const unsupported = (what) => coded(Error, "ERR_NOT_SUPPORTED", `${what} is not supported by Carnot`);

const abortError = (signal) =>
  Object.assign(new Error("The operation was aborted", { cause: signal?.reason }), {
    code: "ABORT_ERR",
    name: "AbortError",
  });

const checker = (type) => (value, name) => {
  if (typeof value !== type) throw invalidType(name, `of type ${type}`, value);
  return value;
};
const [checkFunction, checkNumber, checkString] = ["function", "number", "string"].map(checker);

function checkInteger(value, name, least = 0, most = Number.MAX_SAFE_INTEGER) {
  if (!Number.isInteger(checkNumber(value, name))) throw outOfRange(name, "an integer", value);
  if (value < least || value > most) throw outOfRange(name, `>= ${least} && <= ${most}`, value);
  return value;
}

/** Calls `listener` with an `AbortError` when the signal, if there is one, aborts. Gives a way to stop listening. */
function onAbort(signal, listener) {
  const abort = () => listener(abortError(signal));
  if (signal?.aborted) require("#loop").nextTick(abort);
  else signal?.addEventListener("abort", abort, { once: true });
  return () => signal?.removeEventListener("abort", abort);
}

module.exports = {
  abortError,
  checkFunction,
  checkInteger,
  checkNumber,
  checkString,
  coded,
  invalidType,
  invalidValue,
  onAbort,
  outOfRange,
  unsupported,
};
