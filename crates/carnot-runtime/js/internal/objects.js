// Ways of putting Node's classes and modules together.
"use strict";

/** Makes a class of a plain function. Packages call Node's constructors without `new`, which `class` forbids. */
function extend(Class, Parent, members) {
  Object.setPrototypeOf(Class.prototype, Parent.prototype);
  if (Parent !== Object) Object.setPrototypeOf(Class, Parent);
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}

/** Defines a property that is made when it is first read. */
function lazy(target, name, make, enumerable = true) {
  const set = (value) => Object.defineProperty(target, name, { value, enumerable, configurable: true, writable: true });
  Object.defineProperty(target, name, { enumerable, configurable: true, get: () => set(make())[name], set });
}

/** An object with what `convert` makes of each property. */
const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, convert(value, name)]));

const named = (name, callable) => Object.defineProperty(callable, "name", { value: name });

const tag = (Class) =>
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });

/** The engine has one kind for each of these families, whose members differ in their tags. */
const FAMILIES = new Set(["ArrayBuffer", "CollectionIterator", "Coroutine", "WeakCollection"]);

/** What an object was made as. */
function kindOf(object) {
  const kind = require("#format").kindOf(object);
  return FAMILIES.has(kind) ? (object[Symbol.toStringTag] ?? kind) : kind;
}

const isAnyArrayBuffer = (value) =>
  typeof value === "object" && value !== null && kindOf(value).endsWith("ArrayBuffer");

/** The bytes of a view or a buffer, with no copy. */
const bytesOf = (source) =>
  ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);

module.exports = {
  bytesOf,
  customInspect: Symbol.for("nodejs.util.inspect.custom"),
  customPromisify: Symbol.for("nodejs.util.promisify.custom"),
  extend,
  isAnyArrayBuffer,
  kindOf,
  lazy,
  mapValues,
  named,
  tag,
};
