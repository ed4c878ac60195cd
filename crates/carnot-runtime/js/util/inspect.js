// `util.inspect` and `util.format`, over the engine's own way of showing values.
"use strict";

const native = require("#format");

// biome-ignore format: a table
const colors = {
  __proto__: null,
  reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25], inverse: [7, 27],
  hidden: [8, 28], strikethrough: [9, 29], doubleunderline: [21, 24], gray: [90, 39], grey: [90, 39], bgGray: [100, 49],
};
["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"].forEach((name, index) => {
  const background = `bg${name[0].toUpperCase()}${name.slice(1)}`;
  Object.assign(colors, { [name]: [30 + index, 39], [`${name}Bright`]: [90 + index, 39] });
  Object.assign(colors, { [background]: [40 + index, 49], [`${background}Bright`]: [100 + index, 49] });
});

// biome-ignore format: a table
const styles = {
  __proto__: null,
  bigint: "yellow", boolean: "yellow", date: "magenta", module: "underline", null: "bold", number: "yellow", regexp: "red",
  special: "cyan", string: "green", symbol: "green", undefined: "grey",
};

function stylize(text, style) {
  const codes = this?.colors ? colors[styles[style]] : undefined;
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

function inspect(value, given, depth, useColors) {
  const chosen = typeof given === "boolean" ? { showHidden: given, depth, colors: useColors } : given;
  const options = { ...inspect.defaultOptions };
  for (const name in chosen) if (chosen[name] !== undefined) options[name] = chosen[name];
  options.stylize ??= stylize.bind(options);
  const custom = (object, method, depth) => method.call(object, depth, { ...options, depth }, inspect);
  return native.inspect(value, options, options.customInspect ? custom : undefined);
}

Object.assign(inspect, {
  colors,
  custom: Symbol.for("nodejs.util.inspect.custom"),
  // biome-ignore format: a table
  defaultOptions: {
    showHidden: false, depth: 2, colors: false, customInspect: true, maxArrayLength: 100, maxStringLength: 10000,
    breakLength: 80, compact: 3, sorted: false,
  },
  styles,
});

const isBuiltIn = (method) => Function.prototype.toString.call(method).endsWith("{ [native code] }");

function asString(value, options) {
  if (typeof value === "number" || typeof value === "bigint") return inspect(value);
  if (typeof value !== "object" || value === null) return String(value);
  const hasOwnWay = [value.toString, value[Symbol.toPrimitive]].some(
    (method) => typeof method === "function" && !isBuiltIn(method),
  );
  return hasOwnWay ? String(value) : inspect(value, { ...options, colors: false, depth: 0 });
}

function asJson(value) {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error instanceof TypeError && /circular/i.test(error.message)) return "[Circular]";
    throw error;
  }
}

const asNumber = (convert) => (value) =>
  typeof value === "symbol" ? "NaN" : inspect(typeof value === "bigint" ? value : convert(value));

const CONVERSIONS = {
  O: (value, options) => inspect(value, options),
  c: () => "",
  d: asNumber(Number),
  f: (value) => (typeof value === "symbol" ? "NaN" : inspect(parseFloat(value))),
  i: asNumber(parseInt),
  j: asJson,
  o: (value, options) => inspect(value, { ...options, showHidden: true, depth: 4 }),
  s: asString,
};

function formatWithOptions(options, ...values) {
  let used = 1;
  const show = (value) => (typeof value === "string" ? value : inspect(value, options));
  const fill = (mark) =>
    mark === "%%" ? "%" : used < values.length ? CONVERSIONS[mark[1]](values[used++], options) : mark;
  const [first] = values;
  const isTemplate = typeof first === "string" && values.length > 1 && first.includes("%");
  let text = isTemplate ? first.replace(/%[%Ocdfijos]/g, fill) : values.length > 0 ? show(first) : "";
  while (used < values.length) text += ` ${show(values[used++])}`;
  return text;
}

/** The control sequences and the operating system commands of ECMA-48. */
const ESCAPES = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

module.exports = {
  format: (...values) => formatWithOptions(undefined, ...values),
  formatWithOptions,
  inspect,
  stripVTControlCharacters: (text) => require("#errors").checkString(text, "str").replace(ESCAPES, ""),
};
