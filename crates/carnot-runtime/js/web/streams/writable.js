// <https://streams.spec.whatwg.org/#ws>
"use strict";

const { tag } = require("#objects");
const { AbortController } = require("#web/abort");
const { Queue, attempt, invalidState, quietPromise } = require("#web/streams/queue");

const inner = Symbol("sink");

/** The state that a stream shares with its controller and its writer. The sink gets one call at a time. */
class Sink {
  state = "writable";
  error;
  isLocked = false;
  closing;
  closed = quietPromise();
  ready = quietPromise();
  aborter = new AbortController();
  #aborting;
  #isBusy = false;
  #isFull = true;

  constructor(underlying, strategy) {
    this.queue = new Queue(strategy ?? {});
    this.underlying = underlying;
    this.controller = new WritableStreamDefaultController(this);
    this.#updateReady();
    this.#isBusy = true;
    this.#await(underlying.start?.(this.controller));
  }

  #updateReady() {
    const isFull = this.queue.room <= 0 && !this.closing;
    if (this.state !== "writable" || isFull === this.#isFull) return;
    if ((this.#isFull = isFull)) this.ready = quietPromise();
    else this.ready.resolve();
  }

  #await(work, succeed, request) {
    Promise.resolve(work)
      .then(succeed, (error) => (request?.reject(error), this.fail(error)))
      .then(() => ((this.#isBusy = false), this.#advance()));
  }

  #advance() {
    if (this.#isBusy) return;
    if (this.state === "erroring") return this.#finishFailing();
    if (this.state !== "writable" || (this.queue.isEmpty && !this.closing)) return;
    this.#isBusy = true;
    if (this.queue.isEmpty) return this.#await(attempt(this.underlying, "close"), () => this.#finish(), this.closing);
    const request = this.queue.peek();
    const succeed = () => (this.queue.take().resolve(), this.#updateReady());
    this.#await(attempt(this.underlying, "write", request.chunk, this.controller), succeed, request);
  }

  #finish() {
    this.state = "closed";
    for (const request of [this.closing, this.#aborting, this.closed]) request?.resolve();
  }

  #finishFailing() {
    this.state = "errored";
    for (const request of this.queue.takeAll()) request.reject(this.error);
    if (this.#aborting?.isCause) this.#aborting.resolve(attempt(this.underlying, "abort", this.error).then(() => {}));
    else this.#aborting?.reject(this.error);
    for (const request of [this.closing, this.closed]) request?.reject(this.error);
  }

  fail(error) {
    if (this.state !== "writable") return;
    [this.state, this.error] = ["erroring", error];
    if (!this.#isFull) this.ready = quietPromise();
    this.ready.reject(error);
    this.#advance();
  }

  write(chunk) {
    if (this.state.startsWith("error")) return Promise.reject(this.error);
    if (this.closing) return Promise.reject(invalidState("WritableStream is closed"));
    const request = { chunk, ...Promise.withResolvers() };
    try {
      this.queue.add(chunk, request);
    } catch (error) {
      this.fail(error);
      request.reject(error);
    }
    this.#updateReady();
    this.#advance();
    return request.promise;
  }

  close() {
    if (this.closing || this.state === "errored") return Promise.reject(invalidState("WritableStream is closed"));
    this.closing = Promise.withResolvers();
    this.#updateReady();
    this.#advance();
    return this.closing.promise;
  }

  abort(reason) {
    const hasEnded = () => this.state === "closed" || this.state === "errored";
    if (!hasEnded()) this.aborter.abort(reason);
    // A listener of the signal may have ended the stream.
    if (hasEnded()) return Promise.resolve();
    this.#aborting ??= { isCause: this.state === "writable", ...Promise.withResolvers() };
    this.fail(reason);
    return this.#aborting.promise;
  }
}

class WritableStreamDefaultController {
  #sink;

  constructor(sink) {
    this.#sink = sink;
  }

  get signal() {
    return this.#sink.aborter.signal;
  }

  error(error) {
    this.#sink.fail(error);
  }
}

class WritableStreamDefaultWriter {
  #sink;
  #closed = quietPromise();

  constructor(stream) {
    if (stream.locked) throw invalidState("WritableStream is locked");
    this.#sink = Object.assign(stream[inner], { isLocked: true });
    this.#sink.closed.promise.then(this.#closed.resolve, this.#closed.reject);
  }

  get closed() {
    return this.#closed.promise;
  }

  get ready() {
    return this.#sink?.ready.promise ?? this.closed;
  }

  get desiredSize() {
    if (this.#sink === undefined) throw invalidState("Writer has been released");
    return { closed: 0, writable: this.#sink.queue.room }[this.#sink.state] ?? null;
  }

  abort(reason) {
    return this.#sink?.abort(reason) ?? this.closed.then();
  }

  close() {
    return this.#sink?.close() ?? this.closed.then();
  }

  write(chunk) {
    return this.#sink?.write(chunk) ?? this.closed.then();
  }

  releaseLock() {
    if (this.#sink === undefined) return;
    const error = invalidState("Writer has been released");
    this.#sink.isLocked = false;
    this.#sink = undefined;
    this.#closed.reject(error);
    (this.#closed = quietPromise()).reject(error);
  }
}

class WritableStream {
  constructor(underlying = {}, strategy = undefined) {
    Object.defineProperty(this, inner, { value: new Sink(underlying, strategy) });
  }

  get locked() {
    return this[inner].isLocked;
  }

  abort(reason) {
    return this.locked ? Promise.reject(invalidState("WritableStream is locked")) : this[inner].abort(reason);
  }

  close() {
    return this.locked ? Promise.reject(invalidState("WritableStream is locked")) : this[inner].close();
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }
}

[WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter].forEach(tag);

module.exports = {
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
  sinkOf: (stream) => stream[inner],
};
