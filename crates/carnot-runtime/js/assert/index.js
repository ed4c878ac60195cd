"use strict";

const { checkFunction, coded, invalidType } = require("#errors");
const { areEqual, areLooselyEqual } = require("#assert/equality");
const { mapValues } = require("#objects");

const show = (value) =>
  require("#inspect").inspect(value, { compact: false, depth: 1000, sorted: true, maxArrayLength: Infinity });

/** Marks the lines between the common start and the common end. */
function difference(actual, expected) {
  const [ours, theirs] = [show(actual).split("\n"), show(expected).split("\n")];
  if (ours.length + theirs.length === 2 && ours[0].length + theirs[0].length <= 12)
    return `\n${ours[0]} !== ${theirs[0]}\n`;
  const [start, end] = [[], []];
  while (ours.length > 0 && ours[0] === theirs[0]) start.push(ours.shift()), theirs.shift();
  while (ours.length > 0 && ours.at(-1) === theirs.at(-1)) end.unshift(ours.pop()), theirs.pop();
  const lines = [
    [" ", start],
    ["+", ours],
    ["-", theirs],
    [" ", end],
  ].flatMap(([mark, part]) => part.map((line) => `${mark} ${line}`));
  return `+ actual - expected\n\n${lines.join("\n")}\n`;
}

const MESSAGES = {
  __proto__: null,
  deepEqual: (actual, expected) =>
    `Expected values to be loosely deep-equal:\n\n${show(actual)}\n\nshould loosely deep-equal\n\n${show(expected)}`,
  deepStrictEqual: (actual, expected) => `Expected values to be strictly deep-equal:\n${difference(actual, expected)}`,
  doesNotMatch: (text, pattern) =>
    `The input was expected to not match the regular expression ${pattern}. Input:\n\n${show(text)}\n`,
  match: (text, pattern) => `The input did not match the regular expression ${pattern}. Input:\n\n${show(text)}\n`,
  notDeepEqual: (actual) => `Expected "actual" not to be loosely deep-equal to:\n\n${show(actual)}`,
  notDeepStrictEqual: (actual) => `Expected "actual" not to be strictly deep-equal to:\n\n${show(actual)}\n`,
  notStrictEqual: (actual) => `Expected "actual" to be strictly unequal to: ${show(actual)}`,
  strictEqual: (actual, expected) => `Expected values to be strictly equal:\n${difference(actual, expected)}`,
};

class AssertionError extends Error {
  constructor({ actual, expected, message, operator, stackStartFn, generatedMessage = message === undefined }) {
    super(message ?? MESSAGES[operator]?.(actual, expected) ?? `${show(actual)} ${operator} ${show(expected)}`);
    Object.assign(this, { generatedMessage, code: "ERR_ASSERTION", actual, expected, operator });
    Object.defineProperty(this, "name", {
      value: "AssertionError [ERR_ASSERTION]",
      configurable: true,
      writable: true,
    });
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    this.name = "AssertionError";
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
}

/** `usual` is the message if the caller gave none. */
function failure(message, fields, usual) {
  return message instanceof Error
    ? message
    : new AssertionError({ ...fields, message: message ?? usual, generatedMessage: message === undefined });
}

const matches = (text, pattern) => {
  if (!(pattern instanceof RegExp)) throw invalidType("regexp", "an instance of RegExp", pattern);
  return typeof text === "string" ? pattern.test(text) : undefined;
};

const TESTS = {
  deepEqual: (actual, expected) => areEqual(actual, expected, false),
  deepStrictEqual: (actual, expected) => areEqual(actual, expected, true),
  doesNotMatch: (text, pattern) => matches(text, pattern) === false,
  equal: areLooselyEqual,
  match: matches,
  notDeepEqual: (actual, expected) => !areEqual(actual, expected, false),
  notDeepStrictEqual: (actual, expected) => !areEqual(actual, expected, true),
  notEqual: (actual, expected) => !areLooselyEqual(actual, expected),
  notStrictEqual: (actual, expected) => !Object.is(actual, expected),
  strictEqual: Object.is,
};

const comparisons = mapValues(
  TESTS,
  (holds, name) =>
    function compare(actual, expected, message) {
      const operator = { equal: "==", notEqual: "!=" }[name] ?? name;
      if (!holds(actual, expected)) throw failure(message, { actual, expected, operator, stackStartFn: compare });
    },
);

const truthCheck = () =>
  function ok(value, message) {
    if (!value)
      throw failure(
        message,
        { actual: value, expected: true, operator: "==", stackStartFn: ok },
        "The expression evaluated to a falsy value",
      );
  };

/** Says what is wrong with an error, if it is not as expected. */
function mismatch(error, expected) {
  if (expected instanceof RegExp) return !expected.test(String(error)) && MESSAGES.match(String(error), expected);
  if (typeof expected === "function") {
    if (expected.prototype !== undefined && error instanceof expected) return false;
    if (expected === Error || Object.prototype.isPrototypeOf.call(Error, expected))
      return `The error is expected to be an instance of "${expected.name}". Received "${error?.name ?? show(error)}"`;
    return (
      expected.call({}, error) !== true &&
      `The validation function is expected to return "true".\n\nCaught error:\n\n${error}`
    );
  }
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  const fits = (key) =>
    expected[key] instanceof RegExp && typeof error?.[key] === "string"
      ? expected[key].test(error[key])
      : key in Object(error) && areEqual(error[key], expected[key], true);
  const part = (object) => Object.fromEntries(keys.map((key) => [key, object?.[key]]));
  return !keys.every(fits) && MESSAGES.deepStrictEqual(part(error), part(expected));
}

/** `thrown` has the error, if there was one. */
function expectError(operator, thrown, ...rest) {
  const [expected, message] = typeof rest[0] === "string" ? [undefined, rest[0]] : rest;
  const missing = `Missing expected ${operator === "throws" ? "exception" : "rejection"}${expected?.name ? ` (${expected.name})` : ""}${message ? `: ${message}` : "."}`;
  if (thrown.length === 0) throw new AssertionError({ expected, operator, message: missing });
  const problem = expected !== undefined && expected !== null && mismatch(thrown[0], expected);
  if (problem) throw failure(message, { actual: thrown[0], expected, operator }, problem);
}

function expectNoError(operator, thrown, ...rest) {
  const [expected, message] = typeof rest[0] === "string" ? [undefined, rest[0]] : rest;
  if (thrown.length === 0) return;
  if (expected && mismatch(thrown[0], expected)) throw thrown[0];
  const what = `Got unwanted ${operator === "doesNotThrow" ? "exception" : "rejection"}${message ? `: ${message}` : "."}`;
  throw new AssertionError({
    actual: thrown[0],
    expected,
    operator,
    message: `${what}\nActual message: "${thrown[0]?.message}"`,
  });
}

function thrownBy(steps) {
  checkFunction(steps, "fn");
  try {
    return steps(), [];
  } catch (error) {
    return [error];
  }
}

async function rejectionOf(given) {
  const promise = typeof given === "function" ? given() : given;
  if (typeof promise?.then !== "function")
    throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", "Expected a promise, or a function that returns one");
  return promise.then(
    () => [],
    (error) => [error],
  );
}

const members = {
  ...comparisons,
  AssertionError,
  doesNotReject: async (promise, ...rest) => expectNoError("doesNotReject", await rejectionOf(promise), ...rest),
  doesNotThrow: (steps, ...rest) => expectNoError("doesNotThrow", thrownBy(steps), ...rest),
  fail(message) {
    throw failure(message, { operator: "fail", stackStartFn: members.fail }, "Failed");
  },
  ifError(actual) {
    if (actual === null || actual === undefined) return;
    throw new AssertionError({
      actual,
      expected: null,
      operator: "ifError",
      message: `ifError got unwanted exception: ${actual.message ?? show(actual)}`,
    });
  },
  ok: truthCheck(),
  rejects: async (promise, ...rest) => expectError("rejects", await rejectionOf(promise), ...rest),
  throws: (steps, ...rest) => expectError("throws", thrownBy(steps), ...rest),
};

const { deepStrictEqual, notDeepStrictEqual, notStrictEqual, strictEqual } = comparisons;
const strict = Object.assign(truthCheck(), members, {
  deepEqual: deepStrictEqual,
  equal: strictEqual,
  notDeepEqual: notDeepStrictEqual,
  notEqual: notStrictEqual,
});
strict.strict = strict;
module.exports = Object.assign(members.ok, members, { strict });
