"use strict";

const { customPromisify } = require("#objects");
const { Stream, addAbortSignal, defaultHighWaterMarks, finished } = require("#stream/base");
const { Duplex, PassThrough, Transform } = require("#stream/duplex");
const { compose, pipeline, promises } = require("#stream/pipeline");
const { Readable } = require("#stream/readable");
const { Writable } = require("#stream/writable");

finished[customPromisify] = promises.finished;
pipeline[customPromisify] = promises.pipeline;
Duplex.from = (source) => (source instanceof Duplex ? source : compose(source));

module.exports = Object.assign(Stream, {
  Duplex,
  PassThrough,
  Readable,
  Stream,
  Transform,
  Writable,
  addAbortSignal,
  compose,
  finished,
  getDefaultHighWaterMark: (objectMode) => defaultHighWaterMarks[objectMode ? "objects" : "bytes"],
  isErrored: (stream) => Boolean(stream?.errored),
  isReadable: (stream) => stream?.readable ?? null,
  isWritable: (stream) => stream?.writable ?? null,
  pipeline,
  promises,
  setDefaultHighWaterMark: (objectMode, size) => void (defaultHighWaterMarks[objectMode ? "objects" : "bytes"] = size),
});
