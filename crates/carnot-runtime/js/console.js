"use strict";

const { writeText } = require("#descriptors");
const { wantsColors } = require("#format");
const outputs = require("#outputs");

const inspector = () => require("#inspect");
const ignore = () => {};

/** As in Node, the console does not complain of a stream that has closed. */
function writeTo(stream, text) {
  stream.write(text, (error) => error && stream.listenerCount?.("error") === 0 && stream.once("error", ignore));
}

function standardOutput(fd) {
  let colors;
  const write = (text) => {
    if (outputs[fd] !== undefined) return writeTo(outputs[fd], text);
    try {
      writeText(fd, text);
    } catch (error) {
      if (error.code !== "EPIPE" && error.code !== "EBADF") throw error;
    }
  };
  return { write, options: () => ({ colors: (colors ??= wantsColors(fd)) }) };
}

function formatLine(output, values) {
  if (values.length === 1 && typeof values[0] === "string") return values[0];
  return inspector().formatWithOptions(output.options(), ...values);
}

function duration(milliseconds) {
  return milliseconds >= 1000 ? `${(milliseconds / 1000).toFixed(3)}s` : `${Number(milliseconds.toFixed(3))}ms`;
}

/** The methods close over their state, so that they work when taken from the object. */
function methods(output, errors) {
  const [counts, timers] = [new Map(), new Map()];
  let indent = "";
  const printer =
    (to) =>
    (...values) => {
      const line = formatLine(to, values);
      to.write(`${indent ? indent + line.replaceAll("\n", `\n${indent}`) : line}\n`);
    };
  const [log, warn] = [printer(output), printer(errors)];
  const timeLog = (label = "default", ...values) =>
    timers.has(label)
      ? log(`%s: ${duration(require("#loop").now() - timers.get(label))}`, label, ...values)
      : warn("Warning: No such label '%s'", label);
  const group = (...label) => {
    if (label.length > 0) log(...label);
    indent += "  ";
  };
  function trace(...values) {
    const error = { name: "Trace", message: formatLine(errors, values) };
    Error.captureStackTrace(error, trace);
    warn(error.stack);
  }
  return {
    log,
    warn,
    error: printer(errors),
    dir: (value, options) => log(inspector().inspect(value, { customInspect: false, ...output.options(), ...options })),
    time: (label = "default") => void timers.set(label, require("#loop").now()),
    timeEnd: (label = "default") => void (timeLog(label), timers.delete(label)),
    timeLog,
    trace,
    assert(condition, ...values) {
      if (!condition)
        warn(typeof values[0] === "string" ? `Assertion failed: ${values.shift()}` : "Assertion failed", ...values);
    },
    clear: () => void (output.options().colors && output.write("\x1b[1;1H\x1b[0J")),
    count: (label = "default") => log(`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`),
    countReset: (label = "default") => void counts.delete(label),
    group,
    groupCollapsed: group,
    groupEnd: () => void (indent = indent.slice(2)),
    table: (data, columns) =>
      log(typeof data === "object" && data !== null ? require("#table")(data, columns, output.options()) : data),
    debug: printer(output),
    info: printer(output),
    dirxml: printer(output),
  };
}

function Console(options, errorStream) {
  if (!new.target && !(this instanceof Console)) return new Console(options, errorStream);
  const {
    stdout,
    stderr = stdout,
    colorMode,
    inspectOptions,
  } = options?.write ? { stdout: options, stderr: errorStream } : (options ?? {});
  if (typeof stdout?.write !== "function") {
    throw require("#errors").coded(
      TypeError,
      "ERR_CONSOLE_WRITABLE_STREAM",
      "Console expects a writable stream instance for stdout",
    );
  }
  const over = (stream) => ({
    write: (text) => writeTo(stream, text),
    options: () => ({ colors: typeof colorMode === "boolean" ? colorMode : Boolean(stream.isTTY), ...inspectOptions }),
  });
  // The methods of a subclass come first.
  for (const [name, method] of Object.entries(methods(over(stdout), over(stderr))))
    this[name] = this[name]?.bind(this) ?? method;
}

module.exports = Object.assign(methods(standardOutput(1), standardOutput(2)), { Console });
Object.defineProperty(module.exports, Symbol.toStringTag, { value: "console", configurable: true });
