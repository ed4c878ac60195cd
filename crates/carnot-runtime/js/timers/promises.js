"use strict";

const { abortError, onAbort } = require("#errors");
const { setImmediate, setTimeout } = require("timers");

function wait(schedule, value, { signal, ref = true } = {}) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const timer = schedule(() => (ignoreSignal(), resolve(value))).ref(ref);
    const ignoreSignal = onAbort(signal, (error) => (timer.close(), reject(error)));
  });
}

const sleep = (delay, value, options) => wait((callback) => setTimeout(callback, delay), value, options);

module.exports = {
  scheduler: { wait: (delay, options) => sleep(delay, undefined, options), yield: () => wait(setImmediate) },
  setImmediate: (value, options) => wait(setImmediate, value, options),
  async *setInterval(delay, value, options) {
    for (;;) yield await sleep(delay, value, options);
  },
  setTimeout: sleep,
};
