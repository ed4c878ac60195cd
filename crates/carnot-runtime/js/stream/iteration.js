// From readable streams to iterators, and back.
"use strict";

const { invalidType, coded } = require("#errors");
const { Readable } = require("#stream/readable");
const { finished } = require("#stream/base");

async function* iterate(stream, { destroyOnReturn = true } = {}) {
  let [wake, ending] = [undefined, undefined];
  const onReadable = () => wake?.();
  const stop = finished(
    stream.on("readable", onReadable),
    { writable: false },
    (error) => ((ending = { error }), wake?.()),
  );
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (ending?.error) throw ending.error;
      else if (ending) return;
      else await new Promise((resolve) => (wake = resolve));
    }
  } finally {
    stream.removeListener("readable", onReadable);
    if (destroyOnReturn && (ending === undefined || ending.error)) stream.destroy();
    else stop();
  }
}

Readable.from = function from(source, options) {
  const iterable = typeof source === "string" || source instanceof Uint8Array ? [source] : source;
  const iterator = iterable?.[Symbol.asyncIterator]?.() ?? iterable?.[Symbol.iterator]?.();
  if (iterator === undefined) throw invalidType("iterable", "an instance of Iterable", source);
  async function next(stream) {
    const { done, value } = await iterator.next();
    if (value === null && !done)
      throw coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
    stream.push(done ? null : await value);
  }
  return new Readable({
    objectMode: true,
    highWaterMark: 1,
    ...options,
    read() {
      next(this).catch((error) => this.destroy(error));
    },
    destroy: (error, done) => void (async () => iterator.return?.())().then(() => done(error), done),
  });
};

/** Each makes a stream from the chunks of another. */
const MAPPINGS = {
  async *drop(chunks, count) {
    for await (const chunk of chunks) if (count-- <= 0) yield chunk;
  },
  async *filter(chunks, accepts, options) {
    for await (const chunk of chunks) if (await accepts(chunk, options)) yield chunk;
  },
  async *flatMap(chunks, convert, options) {
    for await (const chunk of chunks) yield* await convert(chunk, options);
  },
  async *map(chunks, convert, options) {
    for await (const chunk of chunks) yield await convert(chunk, options);
  },
  async *take(chunks, count) {
    if (count <= 0) return;
    for await (const chunk of chunks) {
      yield chunk;
      if (--count <= 0) return;
    }
  },
};

for (const [name, mapping] of Object.entries(MAPPINGS)) {
  Readable.prototype[name] = function (argument, options = {}) {
    return Readable.from(mapping(this, argument, options), { signal: options.signal });
  };
}

Object.assign(Readable.prototype, {
  [Symbol.asyncIterator]() {
    return iterate(this);
  },

  iterator(options) {
    return iterate(this, options);
  },

  toArray() {
    return Array.fromAsync(this);
  },

  async forEach(visit) {
    for await (const chunk of this) await visit(chunk);
  },

  async find(accepts) {
    for await (const chunk of this) if (await accepts(chunk)) return chunk;
  },

  async some(accepts) {
    for await (const chunk of this) if (await accepts(chunk)) return true;
    return false;
  },

  async every(accepts) {
    return !(await this.some(async (chunk) => !(await accepts(chunk))));
  },

  async reduce(combine, ...state) {
    for await (const chunk of this) state = [state.length > 0 ? await combine(state[0], chunk) : chunk];
    if (state.length === 0)
      throw coded(TypeError, "ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
    return state[0];
  },
});
