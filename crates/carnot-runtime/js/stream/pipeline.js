// Joining streams, iterables and functions of iterables.
"use strict";

const { checkFunction, coded, onAbort } = require("#errors");
const { nextTick } = require("#microtask");
const { finished } = require("#stream/base");
const { Duplex, PassThrough } = require("#stream/duplex");
const { Readable } = require("#stream/readable");

const isStream = (value) =>
  typeof value?.on === "function" && (typeof value.pipe === "function" || typeof value.write === "function");
const asStream = (source) => (isStream(source) ? source : Readable.from(source));

function run(given, { signal, end = true }, callback) {
  const stages = Array.isArray(given[0]) && given.length === 1 ? given[0] : given;
  if (stages.length < 2) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "streams" argument must be specified');
  const streams = [];
  let [waiting, failure, result] = [1, undefined, undefined];
  const fail = (error) => {
    // The first real cause is worth more than the closings that follow it.
    if (failure === undefined || failure.code === "ERR_STREAM_PREMATURE_CLOSE") failure = error;
    for (const stream of streams) if (!stream._isStdio) stream.destroy?.(error);
  };
  const settle = (error) => {
    if (error) fail(error);
    if (--waiting === 0) nextTick(() => (ignoreSignal(), callback(failure, result)));
  };
  const ignoreSignal = onAbort(signal, fail);
  const last = stages.reduce((previous, stage, index) => {
    const isLast = index === stages.length - 1;
    const output =
      typeof stage === "function" ? (index === 0 ? stage({ signal }) : stage(previous, { signal })) : stage;
    if (isLast && typeof output?.then === "function") {
      waiting++;
      output.then((value) => ((result = value), settle()), settle);
      return output;
    }
    const stream = asStream(output);
    const isFed = index > 0 && stream === stage;
    streams.push(stream);
    if (isFed) previous.pipe(stream, { end: end || !isLast });
    if (isFed && isLast && (!end || stream._isStdio)) return stream;
    waiting++;
    finished(stream, { readable: !isLast || !isFed, writable: isFed }, settle);
    return isLast && !isFed ? stream.resume() : stream;
  }, undefined);
  settle();
  return last;
}

function pipeline(...stages) {
  return run(stages.slice(0, -1), {}, checkFunction(stages.at(-1), "streams[stream.length - 1]"));
}

/** One stream that writes to the first stage and reads from the last. */
function compose(...stages) {
  const [input, output] = [new PassThrough({ objectMode: true }), new PassThrough({ objectMode: true })];
  const isSource = typeof stages[0] === "function" ? stages[0].length === 0 : !stages[0].writable;
  const isSink = isStream(stages.at(-1)) && !stages.at(-1).readable;
  const whole = new Duplex({
    objectMode: true,
    readable: !isSink,
    writable: !isSource,
    read: () => output.resume(),
    write: (chunk, encoding, done) => input.write(chunk, encoding, done),
    final: (done) => (input.end(), isSink ? finished(stages.at(-1), done) : done()),
  });
  output.on("data", (chunk) => whole.push(chunk) || output.pause()).on("end", () => whole.push(null));
  run(
    [...(isSource ? [] : [input]), ...stages, ...(isSink ? [] : [output])],
    {},
    (error) => error && whole.destroy(error),
  );
  return whole;
}

const promised = (start) =>
  new Promise((resolve, reject) => void start((error, value) => (error ? reject(error) : resolve(value))));
const isOptions = (value) =>
  Object.getPrototypeOf(value ?? 0) === Object.prototype && !isStream(value) && !(Symbol.asyncIterator in value);

const promises = {
  finished: (stream, options) => promised((done) => finished(stream, options, done)),
  pipeline: (...stages) =>
    promised((done) =>
      isOptions(stages.at(-1)) ? run(stages.slice(0, -1), stages.at(-1), done) : run(stages, {}, done),
    ),
};

module.exports = { compose, pipeline, promises };
