// The text of `console.table`.
"use strict";

const { inspect, stripVTControlCharacters } = require("#inspect");

const width = (text) => [...stripVTControlCharacters(text)].length;

function draw(head, rows) {
  const widths = head.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, width(row[column])), width(title)),
  );
  const rule = (left, middle, right) => left + widths.map((length) => "─".repeat(length + 2)).join(middle) + right;
  const line = (cells) =>
    `│ ${cells.map((cell, column) => cell + " ".repeat(widths[column] - width(cell))).join(" │ ")} │`;
  return [rule("┌", "┬", "┐"), line(head), rule("├", "┼", "┤"), ...rows.map(line), rule("└", "┴", "┘")].join("\n");
}

module.exports = function table(data, chosen, options) {
  const isObject = (value) => Object(value) === value;
  const show = (value) => {
    const depth = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2 ? -1 : 0;
    return inspect(value, { ...options, depth, maxArrayLength: 3, breakLength: Infinity });
  };
  if (data instanceof Map)
    return draw(
      ["(iteration index)", "Key", "Values"],
      [...data].map((pair, index) => [index, ...pair].map(show)),
    );
  if (data instanceof Set)
    return draw(
      ["(iteration index)", "Values"],
      [...data].map((value, index) => [index, value].map(show)),
    );
  const entries = Object.entries(data);
  const columns = chosen ?? [...new Set(entries.flatMap(([, row]) => (isObject(row) ? Object.keys(row) : [])))];
  const hasValues = entries.some(([, row]) => !isObject(row));
  const cells = ([key, row]) => [
    key,
    ...columns.map((column) => (isObject(row) && Object.hasOwn(row, column) ? show(row[column]) : "")),
    ...(hasValues ? [isObject(row) ? "" : show(row)] : []),
  ];
  return draw(["(index)", ...columns, ...(hasValues ? ["Values"] : [])], entries.map(cells));
};
