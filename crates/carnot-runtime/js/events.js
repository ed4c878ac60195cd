"use strict";

const { extend } = require("#objects");

const errors = () => require("#errors");
const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const captures = Symbol("captures rejections");

function EventEmitter(options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    this._events = Object.create(null);
    this._eventsCount = 0;
  }
  this._maxListeners ||= undefined;
  if (options?.captureRejections ?? EventEmitter.captureRejections) this[captures] = true;
}

/** `_events` has a function for one listener and an array for more, because packages read it. A list never changes. */
function listOf(emitter, type) {
  const held = emitter._events?.[type];
  return held === undefined ? [] : typeof held === "function" ? [held] : held;
}

function store(emitter, type, list) {
  const events = (emitter._events ??= Object.create(null));
  emitter._eventsCount += Number(list.length > 0) - Number(events[type] !== undefined);
  if (list.length === 0) delete events[type];
  else events[type] = list.length === 1 ? list[0] : list;
}

function warnOfLeak(emitter, type, count) {
  const message = `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to [${emitter.constructor?.name}].`;
  const warning = new Error(`${message} MaxListeners is ${count - 1}. Use emitter.setMaxListeners() to increase limit`);
  require("process").emitWarning(Object.assign(warning, { name: "MaxListenersExceededWarning", emitter, type, count }));
}

const checked = (listener) =>
  typeof listener === "function" ? listener : errors().checkFunction(listener, "listener");

function add(emitter, type, listener, isFirst) {
  checked(listener);
  if (emitter._events?.newListener !== undefined) emitter.emit("newListener", type, listener.listener ?? listener);
  const others = listOf(emitter, type);
  store(emitter, type, isFirst ? [listener, ...others] : [...others, listener]);
  if (others.length > 0 && others.length === (emitter._maxListeners ?? EventEmitter.defaultMaxListeners))
    warnOfLeak(emitter, type, others.length + 1);
  return emitter;
}

function onlyOnce(emitter, type, listener) {
  let hasFired = false;
  const wrapper = (...values) => {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(type, wrapper);
    return listener.apply(emitter, values);
  };
  wrapper.listener = checked(listener);
  return wrapper;
}

function unhandled(error) {
  if (error instanceof Error) return error;
  return errors().coded(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${require("#inspect").inspect(error)})`, {
    context: error,
  });
}

function deliver(emitter, listener, type, values) {
  const result = listener.apply(emitter, values);
  if (result === undefined || !emitter[captures] || type === "error") return;
  const report = (error) =>
    emitter[captureRejectionSymbol]
      ? emitter[captureRejectionSymbol](error, type, ...values)
      : emitter.emit("error", error);
  result?.then?.(undefined, (error) => require("#microtask").nextTick(report, error));
}

extend(EventEmitter, Object, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(count) {
    if (!(errors().checkNumber(count, "setMaxListeners") >= 0))
      throw errors().outOfRange("setMaxListeners", ">= 0", count);
    this._maxListeners = count;
    return this;
  },

  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },

  emit(type, ...values) {
    if (type === "error" && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...values);
    const held = this._events?.[type];
    if (held === undefined && type === "error") throw unhandled(values[0]);
    if (typeof held === "function") deliver(this, held, type, values);
    else if (held !== undefined) for (const listener of held) deliver(this, listener, type, values);
    return held !== undefined;
  },

  addListener(type, listener) {
    return add(this, type, listener, false);
  },

  prependListener(type, listener) {
    return add(this, type, listener, true);
  },

  once(type, listener) {
    this.on(type, onlyOnce(this, type, listener));
    return this;
  },

  prependOnceListener(type, listener) {
    this.prependListener(type, onlyOnce(this, type, listener));
    return this;
  },

  removeListener(type, listener) {
    checked(listener);
    const list = listOf(this, type);
    const index = list.findLastIndex((other) => other === listener || other.listener === listener);
    if (index < 0) return this;
    store(this, type, list.toSpliced(index, 1));
    if (this._events.removeListener !== undefined) this.emit("removeListener", type, list[index].listener ?? listener);
    return this;
  },

  removeAllListeners(...chosen) {
    const types =
      chosen.length > 0
        ? [chosen[0]]
        : [...this.eventNames().filter((type) => type !== "removeListener"), "removeListener"];
    for (const type of types)
      for (const listener of listOf(this, type).toReversed()) this.removeListener(type, listener);
    return this;
  },

  listeners(type) {
    return listOf(this, type).map((listener) => listener.listener ?? listener);
  },

  rawListeners(type) {
    return [...listOf(this, type)];
  },

  listenerCount(type, listener) {
    const list = listOf(this, type);
    return listener === undefined
      ? list.length
      : list.filter((other) => other === listener || other.listener === listener).length;
  },

  eventNames() {
    return Reflect.ownKeys(this._events ?? {});
  },
});
Object.assign(EventEmitter.prototype, {
  on: EventEmitter.prototype.addListener,
  off: EventEmitter.prototype.removeListener,
});

/** Listens to an emitter or an `EventTarget`, and to its errors and the signal. Gives a way to stop. */
function subscribe(source, listeners, fail, signal) {
  if (signal?.aborted) throw errors().abortError(signal);
  const isEmitter = typeof source.on === "function";
  const all = isEmitter && listeners[0][0] !== "error" ? [...listeners, ["error", fail]] : listeners;
  for (const [type, listener] of all) source[isEmitter ? "on" : "addEventListener"](type, listener);
  const ignoreSignal = errors().onAbort(signal, fail);
  return () => {
    for (const [type, listener] of all) source[isEmitter ? "removeListener" : "removeEventListener"](type, listener);
    ignoreSignal();
  };
}

function once(source, type, options) {
  return new Promise((resolve, reject) => {
    const stop = subscribe(
      source,
      [[type, (...values) => (stop(), resolve(values))]],
      (error) => (stop(), reject(error)),
      options?.signal,
    );
  });
}

function on(source, type, options) {
  let [queue, wake, ending] = [[], undefined, undefined];
  const end = (outcome) => void (stop(), (ending ??= outcome), wake?.());
  const closers = (options?.close ?? []).map((name) => [name, () => end({})]);
  const stop = subscribe(
    source,
    [[type, (...values) => (queue.push(values), wake?.())], ...closers],
    (error) => end({ error }),
    options?.signal,
  );
  return (async function* () {
    try {
      while (queue.length > 0 || ending === undefined) {
        if (queue.length === 0) await new Promise((resolve) => (wake = resolve));
        for (const values of queue.splice(0)) yield values;
      }
      if ("error" in ending) throw ending.error;
    } finally {
      stop();
    }
  })();
}

module.exports = Object.assign(EventEmitter, {
  EventEmitter,
  addAbortListener: (signal, listener) => ({ [Symbol.dispose]: errors().onAbort(signal, () => listener()) }),
  captureRejectionSymbol,
  captureRejections: false,
  defaultMaxListeners: 10,
  errorMonitor,
  getEventListeners: (source, type) => source.listeners?.(type) ?? require("#web/events").listenersOf(source, type),
  getMaxListeners: (source) => source.getMaxListeners?.() ?? 0,
  listenerCount: (emitter, type) => emitter.listenerCount(type),
  on,
  once,
  setMaxListeners(count, ...sources) {
    if (sources.length === 0) EventEmitter.defaultMaxListeners = count;
    for (const source of sources) source.setMaxListeners?.(count);
  },
});
