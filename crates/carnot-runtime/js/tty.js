"use strict";

const descriptors = require("#descriptors");
const { lazy, named } = require("#objects");

function defineReadStream() {
  return class ReadStream extends require("#pipes").PipeReader {
    isRaw = false;
    isTTY = true;

    setRawMode(isRaw) {
      descriptors.setRaw(this.fd, Boolean(isRaw));
      this.isRaw = Boolean(isRaw);
      return this;
    }
  };
}

/** In bits. */
function getColorDepth(environment = require("process").env) {
  const { FORCE_COLOR, NO_COLOR, COLORTERM, TERM = "" } = environment;
  if (FORCE_COLOR !== undefined) return { "": 4, 1: 4, true: 4, 2: 8, 3: 24 }[FORCE_COLOR] ?? 1;
  if (NO_COLOR !== undefined || TERM === "dumb") return 1;
  return COLORTERM === "truecolor" || COLORTERM === "24bit" ? 24 : TERM.includes("256") ? 8 : 4;
}

function defineWriteStream() {
  class WriteStream extends require("#pipes").StandardWriter {
    constructor(fd) {
      super(fd);
      [this.columns, this.rows] = this.getWindowSize();
    }

    getWindowSize() {
      return descriptors.terminalSize(this.fd) ?? [80, 24];
    }

    hasColors(count, environment) {
      return typeof count === "number" ? count <= 2 ** getColorDepth(environment) : getColorDepth(count) >= 4;
    }
  }
  for (const name of ["clearLine", "clearScreenDown", "cursorTo", "moveCursor"]) {
    WriteStream.prototype[name] = named(name, function (...values) {
      return require("readline")[name](this, ...values);
    });
  }
  Object.assign(WriteStream.prototype, { getColorDepth, isTTY: true });
  return WriteStream;
}

module.exports.isatty = (fd) => Number.isInteger(fd) && fd >= 0 && fd < 2 ** 31 && descriptors.isTerminal(fd);
lazy(module.exports, "ReadStream", defineReadStream);
lazy(module.exports, "WriteStream", defineWriteStream);
