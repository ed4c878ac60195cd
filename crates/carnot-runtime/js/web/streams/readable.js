// <https://streams.spec.whatwg.org/#rs>. A stream of bytes is read as any other: there is no BYOB reader.
"use strict";

const { unsupported } = require("#errors");
const { tag } = require("#objects");
const { Queue, attempt, ignore, invalidState, quietPromise } = require("#web/streams/queue");

const inner = Symbol("source");

/** The state that a stream shares with its controller and its reader. */
class Source {
  state = "readable";
  reads = [];
  reader;
  error;
  isClosing = false;
  // Starting counts as a pull, since no other may begin meanwhile.
  #isPulling = true;
  #pullsAgain = true;

  constructor(underlying, strategy) {
    const bytes = { highWaterMark: strategy?.highWaterMark ?? 0, size: (chunk) => chunk.byteLength };
    this.queue = new Queue(underlying.type === "bytes" ? bytes : (strategy ?? {}));
    this.underlying = underlying;
    this.controller = new ReadableStreamDefaultController(this);
    this.#await(underlying.start?.(this.controller));
  }

  get isOpen() {
    return this.state === "readable" && !this.isClosing;
  }

  get wantsMore() {
    return this.isOpen && (this.reads.length > 0 || this.queue.room > 0);
  }

  #await(work) {
    const resume = () => {
      const pullsAgain = this.#pullsAgain;
      this.#isPulling = this.#pullsAgain = false;
      if (pullsAgain) this.#pull();
    };
    Promise.resolve(work).then(resume, (error) => this.fail(error));
  }

  #pull() {
    if (!this.wantsMore) return;
    if (this.#isPulling) return void (this.#pullsAgain = true);
    this.#isPulling = true;
    this.#await(attempt(this.underlying, "pull", this.controller));
  }

  enqueue(value) {
    try {
      if (this.reads.length > 0) this.reads.shift().resolve({ value, done: false });
      else this.queue.add(value);
    } catch (error) {
      this.fail(error);
      throw error;
    }
    this.#pull();
  }

  read() {
    if (this.state === "errored") return Promise.reject(this.error);
    if (this.state === "closed") return Promise.resolve({ value: undefined, done: true });
    const read = Promise.withResolvers();
    if (this.queue.isEmpty) this.reads.push(read);
    else read.resolve({ value: this.queue.take(), done: false });
    if (this.isClosing) this.close();
    else this.#pull();
    return read.promise;
  }

  close() {
    this.isClosing = true;
    if (!this.queue.isEmpty) return;
    this.state = "closed";
    this.reader?.resolve();
    for (const read of this.reads.splice(0)) read.resolve({ value: undefined, done: true });
  }

  fail(error) {
    if (this.state !== "readable") return;
    [this.state, this.error] = ["errored", error];
    this.queue.takeAll();
    this.rejectReader(error);
  }

  rejectReader(error) {
    this.reader?.reject(error);
    for (const read of this.reads.splice(0)) read.reject(error);
  }

  async cancel(reason) {
    if (this.state === "errored") throw this.error;
    if (this.state === "closed") return;
    this.queue.takeAll();
    this.close();
    await attempt(this.underlying, "cancel", reason);
  }
}

class ReadableStreamDefaultController {
  #source;

  constructor(source) {
    this.#source = source;
  }

  #open() {
    if (!this.#source.isOpen) throw invalidState("Controller is already closed");
    return this.#source;
  }

  get desiredSize() {
    return { closed: 0, errored: null, readable: this.#source.queue.room }[this.#source.state];
  }

  close() {
    this.#open().close();
  }

  enqueue(chunk) {
    this.#open().enqueue(chunk);
  }

  error(error) {
    this.#source.fail(error);
  }
}

class ReadableStreamDefaultReader {
  #source;
  #closed = quietPromise();

  constructor(stream) {
    if (stream.locked) throw invalidState("ReadableStream is locked");
    this.#source = Object.assign(stream[inner], { reader: this.#closed });
    if (this.#source.state === "closed") this.#closed.resolve();
    if (this.#source.state === "errored") this.#closed.reject(this.#source.error);
  }

  get closed() {
    return this.#closed.promise;
  }

  read() {
    return this.#source?.read() ?? Promise.reject(invalidState("The reader is not attached to a stream"));
  }

  cancel(reason) {
    return this.#source?.cancel(reason) ?? Promise.reject(invalidState("The reader is not attached to a stream"));
  }

  releaseLock() {
    if (this.#source === undefined) return;
    const error = invalidState("Reader released");
    this.#source.rejectReader(error);
    this.#source = this.#source.reader = undefined;
    (this.#closed = quietPromise()).reject(error);
  }
}

class ReadableStream {
  constructor(underlying = {}, strategy = undefined) {
    Object.defineProperty(this, inner, { value: new Source(underlying, strategy) });
  }

  static from(iterable) {
    const iterator = (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator]).call(iterable);
    const pull = async (controller) => {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(await value);
    };
    return new ReadableStream({ pull, cancel: (reason) => iterator.return?.(reason) }, { highWaterMark: 0 });
  }

  get locked() {
    return this[inner].reader !== undefined;
  }

  cancel(reason) {
    return this.locked ? Promise.reject(invalidState("ReadableStream is locked")) : this[inner].cancel(reason);
  }

  getReader(options) {
    if (options?.mode !== undefined) throw unsupported("A BYOB reader");
    return new ReadableStreamDefaultReader(this);
  }

  pipeThrough({ readable, writable }, options) {
    require("#web/streams/pipe").pipe(this, writable, options).catch(ignore);
    return readable;
  }

  async pipeTo(target, options) {
    await require("#web/streams/pipe").pipe(this, target, options);
  }

  tee() {
    return require("#web/streams/pipe").tee(this);
  }

  values(options) {
    return iterate(this.getReader(), options?.preventCancel);
  }
}

/** Not a generator, whose `return` does nothing before its first `next`. */
function iterate(reader, preventCancel) {
  let [last, isDone] = [Promise.resolve(), false];
  const inTurn = (step, value) => {
    const run = () => (isDone ? { value, done: true } : step());
    return (last = last.then(run, run));
  };
  const finish = () => ((isDone = true), reader.releaseLock());
  const next = async () => {
    const result = await reader.read().catch((error) => (finish(), Promise.reject(error)));
    if (result.done) finish();
    return result;
  };
  const leave = async (value) => {
    const cancelled = preventCancel || reader.cancel(value);
    finish();
    await cancelled;
    return { value, done: true };
  };
  return {
    next: () => inTurn(next),
    return: (value) => inTurn(() => leave(value), value),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

ReadableStream.prototype[Symbol.asyncIterator] = ReadableStream.prototype.values;
[ReadableStream, ReadableStreamDefaultController, ReadableStreamDefaultReader].forEach(tag);

module.exports = {
  ReadableStream,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  sourceOf: (stream) => stream[inner],
};
