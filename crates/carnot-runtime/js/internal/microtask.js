// Callbacks that run before the loop goes on. An exception in one is an uncaught exception, and no rejection.
"use strict";

const loop = require("#loop");
const settled = Promise.resolve();
const { then } = Promise.prototype;

const check = (callback) => typeof callback === "function" || require("#errors").checkFunction(callback, "callback");

function nextTick(callback, ...values) {
  check(callback);
  loop.nextTick(values.length === 0 ? callback : () => callback(...values));
}

function throwLater(error) {
  loop.nextTick(() => {
    throw error;
  });
}

function queueMicrotask(callback) {
  check(callback);
  then.call(settled, () => {
    try {
      callback();
    } catch (error) {
      throwLater(error);
    }
  });
}

module.exports = { nextTick, queueMicrotask, throwLater };
