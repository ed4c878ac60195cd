// `stream/web`: the two kinds of stream, and <https://streams.spec.whatwg.org/#ts>, which joins them.
"use strict";

const { tag } = require("#objects");
const { attempt, invalidState } = require("#web/streams/queue");
const { sourceOf, ...readables } = require("#web/streams/readable");
const { sinkOf, ...writables } = require("#web/streams/writable");

class TransformStream {
  #transformer;
  #readable;
  #writable;
  #controller;
  #cancelled;
  /** Pending while the reader wants nothing. */
  #demand = Promise.withResolvers();

  constructor(transformer = {}, writableStrategy = undefined, readableStrategy = undefined) {
    const started = Promise.withResolvers();
    const start = () => started.promise;
    const sink = {
      start,
      write: (chunk) => this.#write(chunk),
      close: () => this.#close(),
      abort: async (reason) => (await this.#cancel(reason), this.#fail(reason)),
    };
    const source = {
      start,
      pull: () => this.#release(),
      cancel: async (reason) => (await this.#cancel(reason), this.#fail(reason)),
    };
    this.#transformer = transformer;
    this.#writable = new writables.WritableStream(sink, writableStrategy);
    this.#readable = new readables.ReadableStream(source, { highWaterMark: 0, ...readableStrategy });
    this.#controller = this.#makeController(sourceOf(this.#readable));
    started.resolve(transformer.start?.(this.#controller));
  }

  get readable() {
    return this.#readable;
  }

  get writable() {
    return this.#writable;
  }

  #makeController(source) {
    return {
      get desiredSize() {
        return source.controller.desiredSize;
      },
      enqueue: (chunk) => {
        source.controller.enqueue(chunk);
        if (!source.wantsMore) this.#demand ??= Promise.withResolvers();
      },
      error: (error) => this.#fail(error),
      terminate: () => {
        if (source.isOpen) source.close();
        sinkOf(this.#writable).fail(invalidState("TransformStream has been terminated"));
        this.#release();
      },
    };
  }

  #release() {
    this.#demand?.resolve();
    this.#demand = undefined;
  }

  #fail(error) {
    sourceOf(this.#readable).fail(error);
    sinkOf(this.#writable).fail(error);
    this.#release();
  }

  #call(name, ...values) {
    return attempt(this.#transformer, name, ...values).catch((error) => (this.#fail(error), Promise.reject(error)));
  }

  #cancel(reason) {
    return (this.#cancelled ??= this.#call("cancel", reason));
  }

  async #write(chunk) {
    await this.#demand?.promise;
    const sink = sinkOf(this.#writable);
    if (sink.state === "erroring") throw sink.error;
    if (this.#transformer.transform === undefined) this.#controller.enqueue(chunk);
    else await this.#call("transform", chunk, this.#controller);
  }

  async #close() {
    await this.#call("flush", this.#controller);
    const source = sourceOf(this.#readable);
    if (source.state === "errored") throw source.error;
    if (source.isOpen) source.close();
  }
}

class CountQueuingStrategy {
  size = () => 1;

  constructor({ highWaterMark }) {
    this.highWaterMark = Number(highWaterMark);
  }
}

class ByteLengthQueuingStrategy {
  size = (chunk) => chunk.byteLength;

  constructor({ highWaterMark }) {
    this.highWaterMark = Number(highWaterMark);
  }
}

[ByteLengthQueuingStrategy, CountQueuingStrategy, TransformStream].forEach(tag);
module.exports = { ...readables, ...writables, ByteLengthQueuingStrategy, CountQueuingStrategy, TransformStream };
