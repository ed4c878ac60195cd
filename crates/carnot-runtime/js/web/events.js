// <https://dom.spec.whatwg.org/#events>, for targets that are in no tree.
"use strict";

const { now } = require("#loop");
const { throwLater } = require("#microtask");
const { tag } = require("#objects");

let stateOf;
let listenersOf;

class Event {
  static NONE = 0;
  static CAPTURING_PHASE = 1;
  static AT_TARGET = 2;
  static BUBBLING_PHASE = 3;

  #state;

  static {
    stateOf = (event) => event.#state;
    for (const name of [
      "type",
      "bubbles",
      "cancelable",
      "composed",
      "defaultPrevented",
      "currentTarget",
      "target",
      "timeStamp",
      "isTrusted",
    ]) {
      Object.defineProperty(Event.prototype, name, {
        configurable: true,
        enumerable: true,
        get() {
          return this.#state[name];
        },
      });
    }
  }

  constructor(type, options) {
    if (arguments.length === 0)
      throw require("#errors").coded(TypeError, "ERR_MISSING_ARGS", 'The "type" argument must be specified');
    const [bubbles, cancelable, composed] = ["bubbles", "cancelable", "composed"].map((name) =>
      Boolean(options?.[name]),
    );
    this.#state = {
      type: `${type}`,
      bubbles,
      cancelable,
      composed,
      defaultPrevented: false,
      currentTarget: null,
      target: null,
    };
    Object.assign(this.#state, { timeStamp: now(), isTrusted: false, isStopped: false });
  }

  get eventPhase() {
    return this.currentTarget ? Event.AT_TARGET : Event.NONE;
  }

  composedPath() {
    return this.currentTarget ? [this.currentTarget] : [];
  }

  preventDefault() {
    this.#state.defaultPrevented = this.cancelable;
  }

  stopImmediatePropagation() {
    this.#state.isStopped = true;
  }

  /** There are no other targets to keep the event from. */
  stopPropagation() {}
}

class CustomEvent extends Event {
  #detail;

  constructor(type, options) {
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}

const captures = (options) => Boolean(typeof options === "object" ? options?.capture : options);

class EventTarget {
  /** A set of entries for each type. */
  #listeners = new Map();

  static {
    listenersOf = (target, type) => Array.from(target.#listeners.get(type) ?? [], ({ listener }) => listener);
  }

  #find(type, listener, options) {
    return this.#listeners
      .get(type)
      ?.values()
      .find((entry) => entry.listener === listener && entry.capture === captures(options));
  }

  addEventListener(given, listener, options) {
    const type = `${given}`;
    if (listener === null || listener === undefined || options?.signal?.aborted || this.#find(type, listener, options))
      return;
    if (!this.#listeners.has(type)) this.#listeners.set(type, new Set());
    this.#listeners.get(type).add({ listener, capture: captures(options), once: options?.once });
    options?.signal?.addEventListener("abort", () => this.removeEventListener(type, listener, options));
  }

  removeEventListener(type, listener, options) {
    this.#listeners.get(`${type}`)?.delete(this.#find(`${type}`, listener, options));
  }

  dispatchEvent(event) {
    if (!(event instanceof Event)) throw require("#errors").invalidType("event", "an instance of Event", event);
    const [state, entries] = [
      Object.assign(stateOf(event), { target: this, currentTarget: this }),
      this.#listeners.get(event.type) ?? [],
    ];
    for (const entry of [...entries]) {
      if (state.isStopped || !entries.has(entry)) continue;
      if (entry.once) entries.delete(entry);
      try {
        if (typeof entry.listener === "function") entry.listener.call(this, event);
        else entry.listener.handleEvent(event);
      } catch (error) {
        throwLater(error);
      }
    }
    Object.assign(state, { currentTarget: null, isStopped: false });
    return !state.defaultPrevented;
  }
}

[CustomEvent, Event, EventTarget].forEach(tag);
module.exports = { CustomEvent, Event, EventTarget, listenersOf };
