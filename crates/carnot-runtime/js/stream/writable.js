"use strict";

const { Buffer, canonicalEncoding, toBytes, wrap } = require("#buffer");
const { coded } = require("#errors");
const { nextTick } = require("#microtask");
const { extend } = require("#objects");
const {
  Stream,
  constructed,
  destroyIfDone,
  destroyable,
  exposing,
  fail,
  guarded,
  setUp,
  sharedState,
} = require("#stream/base");

const destroyedError = (call) =>
  coded(Error, "ERR_STREAM_DESTROYED", `Cannot call ${call} after a stream was destroyed`);

function startWritable(stream, options) {
  const progress = {
    writing: false,
    corked: 0,
    needDrain: false,
    pendingcb: 0,
    ending: false,
    finalCalled: false,
    finished: false,
  };
  const choices = {
    decodeStrings: options?.decodeStrings !== false,
    defaultEncoding: options?.defaultEncoding ?? "utf8",
  };
  const state = {
    ...sharedState(options, "writable"),
    ...progress,
    ...choices,
    buffered: [],
    first: 0,
    onFinished: [],
  };
  state.abandon = () => (state.buffered.length > 0 || state.onFinished.length > 0) && nextTick(abandon, state);
  stream._writableState = state;
  if (options?.construct ?? stream._construct)
    stream.once(constructed, () => (writeBuffered(stream, state), finishIfDone(stream, state)));
}

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  startWritable(this, options);
  setUp(this, options);
}

/** A `Duplex` counts too, though it inherits from `Readable`. */
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(value) {
    return (
      Function.prototype[Symbol.hasInstance].call(this, value) ||
      (this === Writable && value?._writableState?.abandon !== undefined)
    );
  },
});

/** Tells those who wait that their turn will not come. */
function abandon(state) {
  const waiting = state.buffered.splice(0).slice(state.first);
  state.first = 0;
  for (const { callback } of waiting) callback?.(state.errored ?? destroyedError("write"));
  for (const callback of state.onFinished.splice(0)) callback(state.errored ?? destroyedError("end"));
}

function afterWrite(stream, state, writes, error) {
  state.pendingcb -= writes.length;
  if (!error && state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit("drain");
  }
  for (const { callback } of writes) callback?.(error ?? null);
  if (error) fail(stream, error);
  else finishIfDone(stream, state);
}

function send(stream, state, writes) {
  let [isInside, isDone] = [true, false];
  const done = (error) => {
    if (isDone) return fail(stream, coded(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times"));
    [isDone, state.writing] = [true, false];
    for (const { size } of writes) state.length -= size;
    if (error) state.errored ??= error;
    if (!isInside) writeBuffered(stream, state);
    // Many small writes in a row should not leave as many ticks behind.
    if (isInside && !error && writes.length === 1 && !writes[0].callback && !state.needDrain && !state.ending)
      state.pendingcb--;
    else if (isInside) nextTick(afterWrite, stream, state, writes, error);
    else afterWrite(stream, state, writes, error);
  };
  state.writing = true;
  if (writes.length > 1) stream._writev(writes, done);
  else stream._write(writes[0].chunk, writes[0].encoding, done);
  isInside = false;
}

function writeBuffered(stream, state) {
  while (
    state.first < state.buffered.length &&
    !state.writing &&
    !state.corked &&
    !state.errored &&
    !state.destroyed &&
    state.constructed
  ) {
    const writes = state.buffered.slice(state.first, stream._writev ? undefined : state.first + 1);
    state.first += writes.length;
    if (state.first * 2 >= state.buffered.length)
      [state.buffered, state.first] = [state.buffered.slice(state.first), 0];
    send(stream, state, writes);
  }
}

function finish(stream, state) {
  if (state.errored || state.errorEmitted || state.closeEmitted) return;
  state.finished = true;
  for (const callback of state.onFinished.splice(0)) callback(null);
  stream.emit("finish");
  destroyIfDone(stream);
}

function finishIfDone(stream, state) {
  if (
    !state.ending ||
    state.finalCalled ||
    state.pendingcb > 0 ||
    state.destroyed ||
    state.errored ||
    !state.constructed
  )
    return;
  state.finalCalled = true;
  const final = (done) => (typeof stream._final === "function" ? stream._final(done) : done());
  guarded(final, (error) =>
    error ? fail(stream, error) : (stream.emit("prefinish"), nextTick(finish, stream, state)),
  );
}

function prepare(state, given, encoding, callback) {
  if (given === null) throw coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
  if (state.objectMode) return { chunk: given, encoding, size: 1, callback };
  if (typeof given === "string" && !state.decodeStrings)
    return { chunk: given, encoding, size: given.length, callback };
  const chunk = Buffer.isBuffer(given) ? given : wrap(toBytes(given, encoding, "chunk"));
  return { chunk, encoding: "buffer", size: chunk.length, callback };
}

const members = {
  _write(chunk, encoding, done) {
    if (!this._writev) throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _write() method is not implemented");
    this._writev([{ chunk, encoding }], done);
  },

  _writev: null,

  write(chunk, encoding, callback) {
    if (typeof encoding === "function") [encoding, callback] = [undefined, encoding];
    const state = this._writableState;
    const write = prepare(
      state,
      chunk,
      encoding || state.defaultEncoding,
      typeof callback === "function" ? callback : undefined,
    );
    if (state.ending || state.destroyed) {
      const error = state.ending
        ? coded(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end")
        : destroyedError("write");
      if (write.callback) nextTick(write.callback, error);
      return fail(this, error), false;
    }
    state.length += write.size;
    state.pendingcb++;
    const hasRoom = state.length < state.highWaterMark;
    state.needDrain ||= !hasRoom;
    state.buffered.push(write);
    writeBuffered(this, state);
    return hasRoom && !state.errored && !state.destroyed;
  },

  end(...values) {
    const [state, callback] = [this._writableState, typeof values.at(-1) === "function" ? values.pop() : undefined];
    if (values[0] !== null && values[0] !== undefined) members.write.call(this, values[0], values[1]);
    if (callback && state.finished)
      nextTick(callback, coded(Error, "ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished"));
    else if (callback && state.destroyed) nextTick(callback, state.errored ?? destroyedError("end"));
    else if (callback) state.onFinished.push(callback);
    Object.assign(state, { corked: 0, ending: true, ended: true });
    writeBuffered(this, state);
    finishIfDone(this, state);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    if (this._writableState.corked > 0) this._writableState.corked--;
    writeBuffered(this, this._writableState);
  },

  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = canonicalEncoding(encoding);
    return this;
  },

  get writable() {
    const state = this._writableState;
    return state !== undefined && state.writable !== false && !state.destroyed && !state.errored && !state.ending;
  },

  set writable(writable) {
    if (this._writableState) this._writableState.writable = Boolean(writable);
  },

  get writableNeedDrain() {
    return this.writable && this._writableState.needDrain;
  },
};

const writableMembers = {
  ...Object.getOwnPropertyDescriptors(members),
  ...exposing("_writableState", {
    writableCorked: "corked",
    writableEnded: "ending",
    writableFinished: "finished",
    writableHighWaterMark: "highWaterMark",
    writableLength: "length",
    writableObjectMode: "objectMode",
  }),
};

extend(Writable, Stream, {
  pipe() {
    fail(this, coded(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
  },
});
Object.defineProperties(Writable.prototype, { ...destroyable, ...writableMembers });

module.exports = { Writable, startWritable, writableMembers };
