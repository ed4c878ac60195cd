// Streams with both sides.
"use strict";

const { coded } = require("#errors");
const { extend } = require("#objects");
const { setUp } = require("#stream/base");
const { Readable, startReadable } = require("#stream/readable");
const { startWritable, writableMembers } = require("#stream/writable");

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  startReadable(this, options);
  startWritable(this, options);
  setUp(this, options);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false)
    Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
  if (options?.writable === false)
    Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
}

extend(Duplex, Readable, {});
Object.defineProperties(Duplex.prototype, writableMembers);

const heldBack = Symbol("the callback of a write that waits for a reader");

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  this[heldBack] = undefined;
  this._readableState.sync = false;
  // A subclass may have its own `_final`, and the readable side must end all the same.
  this.on("prefinish", () => this._final !== flush && flush.call(this, (error) => error && this.destroy(error)));
}

function flush(done) {
  const end = (error, chunk) => {
    if (error) return done(error);
    if (chunk !== null && chunk !== undefined) this.push(chunk);
    this.push(null);
    done();
  };
  if (typeof this._flush === "function" && !this.destroyed) this._flush(end);
  else end();
}

extend(Transform, Duplex, {
  _final: flush,

  _transform() {
    throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _transform() method is not implemented");
  },

  _write(input, encoding, done) {
    const reading = this._readableState;
    const before = reading.length;
    this._transform(input, encoding, (error, chunk) => {
      if (error) return done(error);
      if (chunk !== null && chunk !== undefined) this.push(chunk);
      if (
        this._writableState.ended ||
        reading.ended ||
        reading.length === before ||
        reading.length < reading.highWaterMark
      )
        done();
      else this[heldBack] = done;
    });
  },

  _read() {
    const done = this[heldBack];
    this[heldBack] = undefined;
    done?.();
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}

extend(PassThrough, Transform, { _transform: (chunk, _, done) => done(null, chunk) });

module.exports = { Duplex, PassThrough, Transform };
