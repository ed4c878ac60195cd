"use strict";

const escape = (text) => encodeURIComponent(text);

/** What is not a valid escape stays as it is. */
function unescape(text) {
  return String(text).replace(/(%[0-9a-f]{2})+/gi, (escapes) =>
    require("#buffer").Buffer.from(escapes.replaceAll("%", ""), "hex").toString(),
  );
}

const asText = (value) =>
  ["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value) ? String(value) : "";

function stringify(object, separator, equals, options) {
  const encode = options?.encodeURIComponent ?? module.exports.escape;
  const pairs = ([key, values]) =>
    [values].flat().map((value) => encode(key) + (equals || "=") + encode(asText(value)));
  return typeof object === "object" && object !== null
    ? Object.entries(object)
        .flatMap(pairs)
        .join(separator || "&")
    : "";
}

function parse(query, separator, equals, { decodeURIComponent = module.exports.unescape, maxKeys = 1000 } = {}) {
  const result = Object.create(null);
  const decode = (text) => decodeURIComponent(text.replaceAll("+", "%20"));
  const pairs =
    typeof query === "string"
      ? query.split(separator || "&", maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined)
      : [];
  for (const pair of pairs.filter(Boolean)) {
    const [first, ...rest] = pair.split(equals || "=");
    const [key, value] = [decode(first), decode(rest.join(equals || "="))];
    if (Array.isArray(result[key])) result[key].push(value);
    else result[key] = key in result ? [result[key], value] : value;
  }
  return result;
}

module.exports = { decode: parse, encode: stringify, escape, parse, stringify, unescape };
