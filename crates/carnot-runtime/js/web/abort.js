// <https://dom.spec.whatwg.org/#aborting-ongoing-activities>
"use strict";

const { tag } = require("#objects");
const { Event, EventTarget } = require("#web/events");

const permit = Symbol("may construct a signal");
const exception = (message, name) => new (require("#web/exception").DOMException)(message, name);
let abort;

class AbortSignal extends EventTarget {
  #reason;
  #handler = null;
  #callHandler = (event) => this.#handler?.call(this, event);

  static {
    abort = (signal, reason = exception("This operation was aborted", "AbortError")) => {
      if (signal.aborted) return signal;
      signal.#reason = reason;
      signal.dispatchEvent(new Event("abort"));
      return signal;
    };
  }

  constructor(given) {
    if (given !== permit) throw require("#errors").coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
    super();
  }

  static abort(reason) {
    return abort(new AbortSignal(permit), reason);
  }

  static any(sources) {
    const signal = new AbortSignal(permit);
    for (const source of sources) {
      if (source.aborted) return abort(signal, source.reason);
      source.addEventListener("abort", () => abort(signal, source.reason), { signal });
    }
    return signal;
  }

  static timeout(delay) {
    const signal = new AbortSignal(permit);
    require("timers")
      .setTimeout(() => abort(signal, exception("The operation was aborted due to timeout", "TimeoutError")), delay)
      .unref();
    return signal;
  }

  get aborted() {
    return this.#reason !== undefined;
  }

  get reason() {
    return this.#reason;
  }

  get onabort() {
    return this.#handler;
  }

  set onabort(handler) {
    this.#handler = typeof handler === "function" ? handler : null;
    this.addEventListener("abort", this.#callHandler);
  }

  throwIfAborted() {
    if (this.aborted) throw this.#reason;
  }
}

class AbortController {
  #signal = new AbortSignal(permit);

  get signal() {
    return this.#signal;
  }

  abort(reason) {
    abort(this.#signal, reason);
  }
}

[AbortController, AbortSignal].forEach(tag);
module.exports = { AbortController, AbortSignal };
