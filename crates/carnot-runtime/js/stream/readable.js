"use strict";

const { Buffer, toBytes, wrap } = require("#buffer");
const { coded } = require("#errors");
const { nextTick } = require("#microtask");
const { extend } = require("#objects");
const { Stream, constructed, destroyIfDone, destroyable, exposing, fail, setUp, sharedState } = require("#stream/base");

function startReadable(stream, options) {
  const flow = {
    flowing: null,
    reading: false,
    sync: true,
    needReadable: false,
    readableListening: false,
    awaitedDrains: new Set(),
  };
  const scheduled = { emittedReadable: false, readingMore: false, resumeScheduled: false };
  const contents = {
    buffer: [],
    first: 0,
    decoder: null,
    encoding: null,
    pipes: [],
    dataEmitted: false,
    endEmitted: false,
  };
  stream._readableState = { ...sharedState(options, "readable"), ...flow, ...scheduled, ...contents };
  if (options?.encoding) stream.setEncoding(options.encoding);
  if (options?.construct ?? stream._construct)
    stream.once(constructed, () => stream._readableState.needReadable && readMore(stream));
}

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  startReadable(this, options);
  setUp(this, options);
}

/** Runs `steps` on the next tick, unless that is planned already. */
function soon(stream, flag, steps) {
  const state = stream._readableState;
  if (state[flag]) return;
  state[flag] = true;
  nextTick(() => ((state[flag] = false), steps(stream, state)));
}

function flow(stream) {
  while (stream._readableState.flowing && stream.read() !== null);
}

function announce(stream) {
  stream._readableState.needReadable = false;
  soon(stream, "emittedReadable", emitReadable);
}

function emitReadable(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) stream.emit("readable");
  state.needReadable = !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream);
}

function readMore(stream) {
  soon(stream, "readingMore", (_, state) => {
    const wantsMore = () => state.length < state.highWaterMark || (state.flowing && state.length === 0);
    for (let before; before !== state.length && !state.ended && !state.reading && wantsMore(); stream.read(0))
      before = state.length;
  });
}

function emitData(stream, chunk) {
  stream._readableState.dataEmitted = true;
  stream.emit("data", chunk);
}

function store(state, chunk, isFirst) {
  state.length += state.objectMode ? 1 : chunk.length;
  if (isFirst) state.buffer.splice(state.first, 0, chunk);
  else state.buffer.push(chunk);
}

function add(stream, chunk, isFirst) {
  const state = stream._readableState;
  const isEmpty = !state.objectMode && !(chunk?.length > 0);
  if (!isEmpty && state.flowing && state.length === 0 && !state.sync && stream.listenerCount("data") > 0)
    emitData(stream, chunk);
  else if (!isEmpty) {
    store(state, chunk, isFirst);
    if (state.needReadable) announce(stream);
  }
  readMore(stream);
}

function end(stream, state) {
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) store(state, rest, false);
  state.ended = true;
  if (state.sync) announce(stream);
  else emitReadable(stream, state);
}

function shift(state) {
  const chunk = state.buffer[state.first];
  state.buffer[state.first++] = undefined;
  if (state.first * 2 >= state.buffer.length) [state.buffer, state.first] = [state.buffer.slice(state.first), 0];
  return chunk;
}

/** Takes `count` bytes or characters, or one object, from the front. */
function take(state, count) {
  state.length -= count;
  if (state.objectMode) return shift(state);
  const parts = [];
  for (let missing = count; missing > 0; missing -= parts.at(-1).length) {
    const first = state.buffer[state.first];
    parts.push(first.length <= missing ? shift(state) : first.slice(0, missing));
    if (first.length > missing) state.buffer[state.first] = first.slice(missing);
  }
  return parts.length === 1 ? parts[0] : state.decoder ? parts.join("") : Buffer.concat(parts, count);
}

function available(state, wanted) {
  if (wanted <= 0 || state.length === 0) return 0;
  if (state.objectMode) return 1;
  if (Number.isNaN(wanted)) return state.flowing ? state.buffer[state.first].length : state.length;
  return wanted <= state.length ? wanted : state.ended ? state.length : 0;
}

function request(stream, state) {
  state.reading = state.sync = true;
  state.needReadable ||= state.length === 0;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

function emitEnd(stream, state) {
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit("end");
  if (stream.allowHalfOpen === false && stream.writable) nextTick(() => stream.writable && stream.end());
  else destroyIfDone(stream);
}

function updateListening(stream) {
  const state = stream._readableState;
  const wasListening = state.readableListening;
  state.readableListening = stream.listenerCount("readable") > 0;
  if (!wasListening || state.readableListening) return;
  state.flowing = null;
  if (stream.listenerCount("data") > 0) stream.resume();
}

const hasRoom = (state) => !state.ended && (state.length < state.highWaterMark || state.length === 0);
const asChunk = (state, chunk, encoding) =>
  state.objectMode || chunk === undefined || Buffer.isBuffer(chunk) ? chunk : wrap(toBytes(chunk, encoding, "chunk"));
const decoded = (state, chunk) => (state.decoder && ArrayBuffer.isView(chunk) ? state.decoder.write(chunk) : chunk);
const isAsDecoded = (state, chunk, encoding) =>
  typeof chunk === "string" && state.decoder !== null && (encoding ?? "utf8") === state.encoding;

extend(Readable, Stream, {
  _read() {
    throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _read() method is not implemented");
  },

  push(given, encoding) {
    const state = this._readableState;
    state.reading = false;
    if (given === null) end(this, state);
    else if (state.ended) fail(this, coded(Error, "ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"));
    else if (state.destroyed || state.errored) return false;
    else if (isAsDecoded(state, given, encoding)) add(this, given, false);
    else add(this, decoded(state, asChunk(state, given, encoding)), false);
    return hasRoom(state);
  },

  unshift(given, encoding) {
    const state = this._readableState;
    if (given === null) end(this, state);
    else if (state.endEmitted)
      fail(this, coded(Error, "ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event"));
    else
      add(
        this,
        state.decoder && !state.objectMode
          ? typeof given === "string"
            ? given
            : wrap(given).toString(state.encoding)
          : asChunk(state, given, encoding),
        true,
      );
    return hasRoom(state);
  },

  read(size) {
    const [state, wanted] = [this._readableState, Math.trunc(size ?? NaN)];
    if (wanted > state.highWaterMark) state.highWaterMark = wanted;
    if (
      wanted === 0 &&
      state.needReadable &&
      (state.ended || (state.length > 0 && state.length >= state.highWaterMark))
    ) {
      if (state.length > 0) return announce(this), null;
    }
    const isLow =
      state.needReadable || state.length === 0 || state.length - available(state, wanted) < state.highWaterMark;
    if (isLow && !state.ended && !state.reading && !state.destroyed && !state.errored && state.constructed)
      request(this, state);
    const count = available(state, wanted);
    const chunk = count > 0 ? take(state, count) : null;
    if (count === 0) state.needReadable = state.length <= state.highWaterMark;
    if (state.length === 0 && state.ended) nextTick(emitEnd, this, state);
    else if (state.length === 0) state.needReadable = true;
    if (count > 0 && !state.errorEmitted && !state.closeEmitted) emitData(this, chunk);
    return chunk;
  },

  setEncoding(encoding) {
    const state = this._readableState;
    const decoder = new (require("string_decoder").StringDecoder)(encoding);
    const waiting = state.buffer
      .slice(state.first)
      .map((chunk) => decoder.write(chunk))
      .join("");
    Object.assign(state, { decoder, encoding: decoder.encoding, buffer: [], first: 0, length: 0 });
    if (waiting) store(state, waiting, false);
    return this;
  },

  on(type, listener) {
    Stream.prototype.on.call(this, type, listener);
    const state = this._readableState;
    if (type === "data" && state.flowing !== false) this.resume();
    if (type === "readable" && !state.endEmitted && !state.readableListening) {
      Object.assign(state, { readableListening: true, needReadable: true, flowing: false });
      if (state.length > 0) announce(this);
      else if (!state.reading) nextTick(() => this.read(0));
    }
    return this;
  },

  removeListener(type, listener) {
    if (type === "readable") nextTick(updateListening, this);
    return Stream.prototype.removeListener.call(this, type, listener);
  },

  resume() {
    const state = this._readableState;
    if (state.flowing) return this;
    state.flowing = !state.readableListening;
    soon(this, "resumeScheduled", () => {
      if (!state.reading) this.read(0);
      this.emit("resume");
      flow(this);
    });
    return this;
  },

  pause() {
    if (this._readableState.flowing === false) return this;
    this._readableState.flowing = false;
    this.emit("pause");
    return this;
  },

  isPaused() {
    return this._readableState.flowing === false && !this._readableState.readableListening;
  },

  pipe(target, options) {
    const state = this._readableState;
    const awaitDrain = () => (state.awaitedDrains.add(target), this.pause());
    const drained = () =>
      state.awaitedDrains.delete(target) &&
      state.awaitedDrains.size === 0 &&
      this.listenerCount("data") > 0 &&
      this.resume();
    const [unpipe, onEnd] = [
      () => this.unpipe(target),
      () => (options?.end !== false && !target._isStdio ? target.end() : unpipe()),
    ];
    const listeners = [
      [this, "data", (chunk) => target.write(chunk) === false && state.pipes.includes(target) && awaitDrain()],
      [this, "end", onEnd],
      [target, "drain", drained],
      [target, "error", (error) => (unpipe(), target.listenerCount("error") === 0 && target.emit("error", error))],
      [target, "close", unpipe],
      [target, "finish", unpipe],
      [
        target,
        "unpipe",
        (source) =>
          source === this && (listeners.forEach(([from, ...pair]) => from.removeListener(...pair)), drained()),
      ],
    ];
    state.pipes.push(target);
    for (const [from, type, listener] of listeners) from[type === "error" ? "prependListener" : "on"](type, listener);
    if (state.endEmitted) nextTick(onEnd);
    target.emit("pipe", this);
    if (target.writableNeedDrain) awaitDrain();
    else this.resume();
    return target;
  },

  unpipe(chosen) {
    const state = this._readableState;
    const leaving = state.pipes.filter((target) => chosen === undefined || target === chosen);
    state.pipes = state.pipes.filter((target) => !leaving.includes(target));
    if (leaving.length > 0 && state.pipes.length === 0) this.pause();
    for (const target of leaving) target.emit("unpipe", this);
    return this;
  },

  /** Reads from an emitter of `data` and `end` events. */
  wrap(source) {
    source.on("data", (chunk) => this.push(chunk) || source.pause?.()).on("end", () => this.push(null));
    source.on("error", (error) => fail(this, error));
    this._read = () => source.resume?.();
    return this;
  },

  get readable() {
    const state = this._readableState;
    return (
      state !== undefined && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted
    );
  },

  set readable(readable) {
    if (this._readableState) this._readableState.readable = Boolean(readable);
  },

  get readableAborted() {
    return Boolean(this.destroyed || this.errored) && !this.readableEnded;
  },
});

Object.assign(Readable.prototype, { addListener: Readable.prototype.on, off: Readable.prototype.removeListener });
Object.defineProperties(Readable.prototype, {
  ...destroyable,
  ...exposing("_readableState", {
    readableDidRead: "dataEmitted",
    readableEncoding: "encoding",
    readableEnded: "endEmitted",
    readableFlowing: "flowing",
    readableHighWaterMark: "highWaterMark",
    readableLength: "length",
    readableObjectMode: "objectMode",
  }),
});

module.exports = { Readable, startReadable };
require("#stream/iteration");
