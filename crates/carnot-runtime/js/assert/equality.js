// Deep equality, by the rules in Node's documentation of `assert.deepEqual` and `assert.deepStrictEqual`.
"use strict";

const { compare } = require("#encoding");
const { bytesOf, kindOf } = require("#objects");

const isObject = (value) => typeof value === "object" && value !== null;
const { propertyIsEnumerable, toString } = Object.prototype;
// biome-ignore lint/suspicious/noDoubleEquals: this is what loose equality means
const areLooselyEqual = (left, right) => left == right || Object.is(left, right);

class Comparison {
  /** For each object on the way down, those that it is being compared with. */
  #active = new Map();

  constructor(isStrict) {
    this.isStrict = isStrict;
  }

  equal(left, right) {
    if (!isObject(left) || !isObject(right))
      return this.isStrict
        ? Object.is(left, right)
        : !isObject(left) && !isObject(right) && areLooselyEqual(left, right);
    const partners = this.#active.get(left) ?? this.#active.set(left, new Set()).get(left);
    if (left === right || partners.has(right)) return true;
    if (
      toString.call(left) !== toString.call(right) ||
      (this.isStrict && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right))
    )
      return false;
    partners.add(right);
    const result = this.#contents(left, right) && this.#properties(left, right);
    partners.delete(right);
    return result;
  }

  #contents(left, right) {
    const fields = (...names) => names.every((name) => this.equal(left[name], right[name]));
    if (Array.isArray(left)) return fields("length");
    const kind = kindOf(left);
    if (kind !== kindOf(right)) return [kind, kindOf(right)].every((name) => name === "Proxy" || name === "Object");
    if (ArrayBuffer.isView(left) || kind.endsWith("ArrayBuffer"))
      return (
        (!this.isStrict && kind.startsWith("Float") && fields("length")) || compare(bytesOf(left), bytesOf(right)) === 0
      );
    if (kind === "Date" || kind === "Wrapper") return Object.is(left.valueOf(), right.valueOf());
    if (kind === "RegExp") return fields("source", "flags", "lastIndex");
    if (kind === "Error") return fields("name", "message", "cause", "errors");
    if (kind === "Map" || kind === "Set") return left.size === right.size && this.#members(left, right, kind === "Map");
    return kind !== "WeakMap" && kind !== "WeakSet" && (left[Symbol.toStringTag] !== "URL" || fields("href"));
  }

  #members(left, right, isMap) {
    const isMatched = ([key, value], other) => other.has(key) && (!isMap || this.equal(value, other.get(key)));
    const [ours, theirs] = [
      [left, right],
      [right, left],
    ].map(([own, other]) => [...own.entries()].filter((entry) => !isMatched(entry, other)));
    return ours.every((entry) => {
      const index = theirs.findIndex((other) => this.equal(entry, other));
      return index >= 0 && theirs.splice(index, 1);
    });
  }

  #properties(left, right) {
    const symbols = (object) =>
      this.isStrict ? Object.getOwnPropertySymbols(object).filter((key) => propertyIsEnumerable.call(object, key)) : [];
    const [ours, theirs] = [left, right].map((object) => [...Object.keys(object), ...symbols(object)]);
    return (
      ours.length === theirs.length &&
      ours.every((key) => propertyIsEnumerable.call(right, key) && this.equal(left[key], right[key]))
    );
  }
}

module.exports = { areEqual: (left, right, isStrict) => new Comparison(isStrict).equal(left, right), areLooselyEqual };
