// <https://url.spec.whatwg.org/#api>
"use strict";

const native = require("#url");
const { customInspect, tag } = require("#objects");

const PARTS = [
  "href",
  "origin",
  "protocol",
  "username",
  "password",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
];
const text = (value) => `${value}`.toWellFormed();
const parse = (input, base) => native.parse(`${input}`, base === undefined ? undefined : `${base}`);
let attach;

function pairsOf(source) {
  if (Object(source) !== source) return native.decodeForm(`${source}`.replace(/^\?/, ""));
  const pairs = Array.from(source[Symbol.iterator] ? source : Object.entries(source), (pair) => Array.from(pair, text));
  if (pairs.every((pair) => pair.length === 2)) return pairs;
  throw require("#errors").coded(
    TypeError,
    "ERR_INVALID_TUPLE",
    "Each query pair must be an iterable [name, value] tuple",
  );
}

class URLSearchParams {
  #pairs;
  #onChange;

  static {
    attach = (parameters, query, onChange) => {
      [parameters.#pairs, parameters.#onChange] = [pairsOf(query), onChange];
      return parameters;
    };
  }

  constructor(source = "") {
    this.#pairs = pairsOf(source ?? "null");
  }

  #replace(pairs) {
    this.#pairs = pairs;
    this.#onChange?.();
  }

  #matcher(name, value) {
    const wanted = [text(name), value === undefined ? undefined : text(value)];
    return (pair) => pair[0] === wanted[0] && (wanted[1] ?? pair[1]) === pair[1];
  }

  get size() {
    return this.#pairs.length;
  }

  append(name, value) {
    this.#pairs.push([text(name), text(value)]);
    this.#onChange?.();
  }

  delete(name, value) {
    const matches = this.#matcher(name, value);
    this.#replace(this.#pairs.filter((pair) => !matches(pair)));
  }

  get(name) {
    return this.#pairs.find(this.#matcher(name))?.[1] ?? null;
  }

  getAll(name) {
    return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]);
  }

  has(name, value) {
    return this.#pairs.some(this.#matcher(name, value));
  }

  set(name, value) {
    const matches = this.#matcher(name);
    const first = this.#pairs.findIndex(matches);
    this.#replace(
      this.#pairs
        .filter((pair) => !matches(pair))
        .toSpliced(first < 0 ? Infinity : first, 0, [text(name), text(value)]),
    );
  }

  sort() {
    this.#replace(this.#pairs.sort(([left], [right]) => (left < right ? -1 : Number(left > right))));
  }

  *entries() {
    for (let index = 0; index < this.#pairs.length; index++) yield [...this.#pairs[index]];
  }

  keys() {
    return this.entries().map(([name]) => name);
  }

  values() {
    return this.entries().map(([, value]) => value);
  }

  forEach(visit, receiver) {
    for (const [name, value] of this.entries()) visit.call(receiver, value, name, this);
  }

  toString() {
    return native.encodeForm(this.#pairs);
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  [customInspect](_, options, inspect) {
    const pairs = this.#pairs.map((pair) => pair.map((part) => inspect(part, options)).join(" => "));
    return `URLSearchParams {${pairs.length > 0 ? ` ${pairs.join(", ")} ` : ""}}`;
  }
}

class URL {
  #parts;
  #parameters;
  /** The query is written out only when it is needed, so that many changes in a row are quick. */
  #isStale = false;

  static {
    PARTS.forEach((part, index) => {
      function get() {
        return this.#current()[index];
      }
      function set(value) {
        this.#parts = part === "href" ? new URL(value).#parts : native.change(this.#current()[0], part, `${value}`);
        if (part === "href" || part === "search") this.#link(this.#parameters);
      }
      Object.defineProperty(URL.prototype, part, {
        configurable: true,
        enumerable: true,
        get,
        set: part === "origin" ? undefined : set,
      });
    });
  }

  constructor(input, base = undefined) {
    this.#parts = parse(input, base);
    if (this.#parts === undefined)
      throw require("#errors").coded(TypeError, "ERR_INVALID_URL", "Invalid URL", { input: `${input}` });
  }

  static canParse(input, base = undefined) {
    return parse(input, base) !== undefined;
  }

  static parse(input, base = undefined) {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  #current() {
    if (this.#isStale)
      [this.#parts, this.#isStale] = [native.change(this.#parts[0], "search", this.#parameters.toString()), false];
    return this.#parts;
  }

  #link(parameters) {
    this.#isStale = false;
    return parameters && attach(parameters, this.search, () => (this.#isStale = true));
  }

  get searchParams() {
    return (this.#parameters ??= this.#link(new URLSearchParams()));
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }

  [customInspect](depth, options, inspect) {
    const fields = Object.fromEntries(PARTS.toSpliced(-1, 0, "searchParams").map((part) => [part, this[part]]));
    return depth < 0 ? "[URL]" : `${this.constructor.name} ${inspect(fields, options)}`;
  }
}

[URL, URLSearchParams].forEach(tag);
module.exports = { URL, URLSearchParams };
