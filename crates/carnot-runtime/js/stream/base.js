// What all streams share: being constructed, destroyed and watched to their end.
"use strict";

const EventEmitter = require("events");
const { abortError, coded, onAbort } = require("#errors");
const { nextTick } = require("#microtask");
const { extend } = require("#objects");

function Stream(options) {
  EventEmitter.call(this, options);
}

extend(Stream, EventEmitter, {
  /** For emitters that make their own `data` and `end` events. */
  pipe(target, options) {
    const listeners = [
      [this, "data", (chunk) => target.writable && target.write(chunk) === false && this.pause?.()],
      [target, "drain", () => this.readable && this.resume?.()],
      [this, "end", () => (stop(), options?.end !== false && !target._isStdio && target.end())],
      [this, "close", () => stop()],
      [target, "close", () => stop()],
    ];
    const stop = () => listeners.forEach(([source, type, listener]) => source.removeListener(type, listener));
    listeners.forEach(([source, type, listener]) => source.on(type, listener));
    target.emit("pipe", this);
    return target;
  },
});

const defaultHighWaterMarks = { bytes: 65536, objects: 16 };

/** The fields have Node's names, because packages read them. `side` is "readable" or "writable". */
function sharedState(options, side) {
  const objectMode = Boolean(options?.objectMode || options?.[`${side}ObjectMode`]);
  const highWaterMark =
    options?.highWaterMark ??
    options?.[`${side}HighWaterMark`] ??
    defaultHighWaterMarks[objectMode ? "objects" : "bytes"];
  const [autoDestroy, emitClose] = [options?.autoDestroy !== false, options?.emitClose !== false];
  const ending = { closeEmitted: false, closed: false, destroyed: false, errorEmitted: false, errored: null };
  return { objectMode, highWaterMark, length: 0, ended: false, constructed: true, autoDestroy, emitClose, ...ending };
}

const statesOf = (stream) => [stream._readableState, stream._writableState].filter(Boolean);
const mark = (stream, fields) => statesOf(stream).forEach((state) => Object.assign(state, fields));
const stateOf = (stream) => stream._readableState ?? stream._writableState;
const constructed = Symbol("constructed");

/** Takes methods from the options, and calls `_construct`. */
function setUp(stream, options) {
  Stream.call(stream, options);
  for (const name of ["construct", "destroy", "final", "flush", "read", "transform", "write", "writev"]) {
    if (typeof options?.[name] === "function") stream[`_${name}`] = options[name];
  }
  if (options?.signal) addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== "function") return;
  const done = (error) => {
    mark(stream, { constructed: true });
    if (error) stream.destroy(error);
    stream.emit(constructed);
  };
  mark(stream, { constructed: false });
  nextTick(() =>
    guarded(
      (callback) => stream._construct(callback),
      (error) => nextTick(done, error),
    ),
  );
}

/** Calls a method that reports to a callback, and treats a throw as such a report. */
function guarded(method, callback) {
  let hasReported = false;
  const report = (error) => hasReported || ((hasReported = true), callback(error));
  try {
    method(report);
  } catch (error) {
    if (hasReported) throw error;
    report(error);
  }
}

function emitError(stream, error) {
  if (stateOf(stream).errorEmitted) return;
  mark(stream, { errorEmitted: true });
  stream.emit("error", error);
}

function emitEnding(stream, error) {
  if (error) emitError(stream, error);
  mark(stream, { closeEmitted: true });
  if (stateOf(stream).emitClose) stream.emit("close");
}

function fail(stream, error) {
  if (stateOf(stream).destroyed) return;
  if (stateOf(stream).autoDestroy) return void stream.destroy(error);
  mark(stream, { errored: stateOf(stream).errored ?? error });
  nextTick(emitError, stream, error);
}

/** Destroys a stream once all of its sides have ended. */
function destroyIfDone(stream) {
  const [reading, writing] = [stream._readableState, stream._writableState];
  if (stateOf(stream).autoDestroy && (reading?.endEmitted ?? true) && (writing?.finished ?? true)) stream.destroy();
}

const destroyable = {
  destroy(error, callback) {
    if (stateOf(this).destroyed) return callback?.(), this;
    mark(this, { destroyed: true, errored: stateOf(this).errored ?? error ?? null });
    this._writableState?.abandon();
    const done = (failure) => {
      mark(this, { closed: true, errored: stateOf(this).errored ?? failure ?? null });
      callback?.(failure);
      nextTick(emitEnding, this, failure);
    };
    const start = () => guarded((report) => this._destroy(error || null, report), done);
    if (stateOf(this).constructed) start();
    else this.once(constructed, start);
    return this;
  },

  _destroy(error, done) {
    done(error);
  },

  get destroyed() {
    return stateOf(this)?.destroyed ?? false;
  },

  set destroyed(destroyed) {
    mark(this, { destroyed });
  },

  get closed() {
    return stateOf(this).closed;
  },

  get errored() {
    return stateOf(this).errored;
  },

  async [Symbol.asyncDispose]() {
    await new Promise((resolve) => finished(this.destroy(), resolve));
  },
};

/** Getters on a stream for fields of its state. */
const exposing = (state, fields) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [
      name,
      {
        configurable: true,
        get() {
          return this[state]?.[field];
        },
      },
    ]),
  );

const prematureClose = () => coded(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");

/** Calls back once, when a stream has ended, finished or failed. Gives a way to remove its listeners. */
function finished(stream, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  const [reading, writing, state] = [stream._readableState, stream._writableState, stateOf(stream)];
  // A side that the stream lacks never ends, whatever the options say. Only an old stream has no state to tell by.
  const waitsFor = (side, sideState) =>
    options?.[side] !== false && Boolean(sideState || stream[side] || (!state && options?.[side]));
  let isReading = waitsFor("readable", reading) && !reading?.endEmitted;
  let isWriting = waitsFor("writable", writing) && !writing?.finished;
  const willClose = state?.autoDestroy && state.emitClose && options?.readable !== false && options?.writable !== false;
  let isReported = false;
  const report = (error) => isReported || ((isReported = true), ignoreSignal(), callback.call(stream, error));
  const check = () => isReading || isWriting || willClose || report();
  const onClose = () => report(state?.errored ?? (isReading || isWriting ? prematureClose() : undefined));
  const listeners = Object.entries({
    close: onClose,
    end: () => ((isReading = false), check()),
    error: report,
    finish: () => ((isWriting = false), check()),
  });
  for (const [type, listener] of listeners) stream.on(type, listener);
  const ignoreSignal = onAbort(options?.signal, report);
  nextTick(state?.closeEmitted || state?.errorEmitted ? onClose : check);
  return () => listeners.forEach(([type, listener]) => stream.removeListener(type, listener));
}

function addAbortSignal(signal, stream) {
  if (signal.aborted) nextTick(() => stream.destroy(abortError(signal)));
  else
    stream.once(
      "close",
      onAbort(signal, (error) => stream.destroy(error)),
    );
  return stream;
}

module.exports = {
  Stream,
  addAbortSignal,
  constructed,
  defaultHighWaterMarks,
  destroyIfDone,
  destroyable: Object.getOwnPropertyDescriptors(destroyable),
  exposing,
  fail,
  finished,
  guarded,
  setUp,
  sharedState,
};
