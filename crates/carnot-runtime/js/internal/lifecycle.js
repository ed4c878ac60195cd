// What the runtime tells the listeners of `process`.
"use strict";

const process = require("process");
let hasExited = false;

module.exports = {
  emitUncaught(error, origin) {
    process.emit("uncaughtExceptionMonitor", error, origin);
    return process.emit("uncaughtException", error, origin);
  },

  emitRejection: (reason, promise) => process.emit("unhandledRejection", reason, promise),

  emitBeforeExit: () => void process.emit("beforeExit", process.exitCode ?? 0),

  /** Gives the exit status, which a listener may change. */
  emitExit(status) {
    if (status !== undefined) process.exitCode = status;
    if (!hasExited) {
      hasExited = process._exiting = true;
      process.emit("exit", process.exitCode ?? 0);
    }
    return process.exitCode ?? 0;
  },
};
