// <https://streams.spec.whatwg.org/#queue-with-sizes>, and what else both kinds of stream need.
"use strict";

const { coded } = require("#errors");

class Queue {
  #incoming = [];
  #outgoing = [];
  #total = 0;
  #limit;
  #sizeOf;

  constructor({ highWaterMark = 1, size = () => 1 } = {}) {
    [this.#limit, this.#sizeOf] = [Number(highWaterMark), size];
    if (!(this.#limit >= 0)) throw coded(RangeError, "ERR_INVALID_ARG_VALUE", "highWaterMark must not be negative");
  }

  get isEmpty() {
    return this.#incoming.length + this.#outgoing.length === 0;
  }

  get room() {
    return this.#limit - this.#total;
  }

  /** The chunk is measured, and the item is kept. */
  add(chunk, item = chunk) {
    const size = Number(this.#sizeOf.call(undefined, chunk));
    if (!(size >= 0 && size < Infinity))
      throw coded(RangeError, "ERR_INVALID_ARG_VALUE", "The chunk has no valid size");
    this.#incoming.push({ item, size });
    this.#total += size;
  }

  peek() {
    if (this.#outgoing.length === 0) this.#outgoing = this.#incoming.splice(0).reverse();
    return this.#outgoing.at(-1).item;
  }

  take() {
    const item = this.peek();
    const { size } = this.#outgoing.pop();
    this.#total = this.isEmpty ? 0 : this.#total - size;
    return item;
  }

  takeAll() {
    const items = [];
    while (!this.isEmpty) items.push(this.take());
    return items;
  }
}

const ignore = () => {};

/** A promise with its resolvers, whose rejection nobody has to handle. */
function quietPromise() {
  const deferred = Promise.withResolvers();
  deferred.promise.catch(ignore);
  return deferred;
}

/** Calls a method that may be absent, and gives its outcome as a promise. */
const attempt = async (object, name, ...values) => object[name]?.(...values);

const invalidState = (message) => coded(TypeError, "ERR_INVALID_STATE", `Invalid state: ${message}`);

module.exports = { Queue, attempt, ignore, invalidState, quietPromise };
