"use strict";

const loop = require("#loop");
const { customPromisify, lazy } = require("#objects");

const LONGEST_DELAY = 2 ** 31 - 1;
/** The timers that have been turned into numbers. */
const numbered = new Map();
let lastNumber = 0;
let cancel;

/** A callback that waits in the loop. */
class Scheduled {
  #id;
  #keepsAlive = true;

  static {
    cancel = (scheduled) => {
      if (scheduled.#id !== undefined) loop.cancel(scheduled.#id);
      scheduled.#id = undefined;
    };
  }

  _schedule(callback, delay) {
    cancel(this);
    this.#id = loop.schedule(callback, delay);
    if (!this.#keepsAlive) loop.keepAlive(this.#id, false);
  }

  ref(keepsAlive = true) {
    this.#keepsAlive = keepsAlive;
    if (this.#id !== undefined) loop.keepAlive(this.#id, keepsAlive);
    return this;
  }

  unref() {
    return this.ref(false);
  }

  hasRef() {
    return this.#keepsAlive;
  }

  [Symbol.dispose]() {
    this.close();
  }
}

class Timeout extends Scheduled {
  #delay;
  #fire;
  #number;

  constructor(callback, delay, values, repeats) {
    super();
    this.#delay = delay >= 1 && delay <= LONGEST_DELAY ? Math.trunc(delay) : 1;
    this.#fire = () => {
      if (repeats) this.refresh();
      else numbered.delete(this.#number);
      callback.apply(this, values);
    };
    this.refresh();
  }

  refresh() {
    if (this.#fire !== undefined) this._schedule(this.#fire, this.#delay);
    return this;
  }

  close() {
    cancel(this);
    numbered.delete(this.#number);
    this.#fire = undefined;
    return this;
  }

  [Symbol.toPrimitive]() {
    numbered.set((this.#number ??= ++lastNumber), this);
    return this.#number;
  }
}

class Immediate extends Scheduled {
  constructor(callback, values) {
    super();
    this._schedule(() => callback.apply(this, values));
  }

  close() {
    cancel(this);
  }
}

const checked = (callback) =>
  typeof callback === "function" ? callback : require("#errors").checkFunction(callback, "callback");
const clearTimeout = (timer) =>
  void (
    timer instanceof Timeout ? timer : typeof timer === "object" ? undefined : numbered.get(Number(timer))
  )?.close();

module.exports = {
  clearImmediate: (immediate) => void (immediate instanceof Immediate && immediate.close()),
  clearInterval: (timer) => clearTimeout(timer),
  clearTimeout,
  setImmediate: (callback, ...values) => new Immediate(checked(callback), values),
  setInterval: (callback, delay, ...values) => new Timeout(checked(callback), Number(delay), values, true),
  setTimeout: (callback, delay, ...values) => new Timeout(checked(callback), Number(delay), values, false),
};
lazy(module.exports, "promises", () => require("timers/promises"));
for (const name of ["setImmediate", "setTimeout"])
  lazy(module.exports[name], customPromisify, () => require("timers/promises")[name], false);
