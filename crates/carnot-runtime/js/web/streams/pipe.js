// Moving the chunks of a web stream to other streams.
"use strict";

const { ignore, invalidState } = require("#web/streams/queue");
const { ReadableStream, sourceOf } = require("#web/streams/readable");

/** <https://streams.spec.whatwg.org/#readable-stream-pipe-to>. Throws at once if a stream is locked. */
function pipe(source, target, options) {
  if (target.locked) throw invalidState("WritableStream is locked");
  const [reader, writer] = [source.getReader(), target.getWriter()];
  return transfer(reader, writer, options ?? {}).finally(() => (reader.releaseLock(), writer.releaseLock()));
}

async function transfer(reader, writer, { preventAbort, preventCancel, preventClose, signal }) {
  // The first reason to stop wins, and says which of the streams must be told.
  const { promise: stopped, resolve } = Promise.withResolvers();
  let [isStopped, written] = [false, undefined];
  const stop = (ending) => ((isStopped = true), resolve(ending));
  const onAbort = () => stop({ error: signal.reason, aborts: true, cancels: true });
  const onWriterEnd = (error) => stop({ error, cancels: true });
  if (signal?.aborted) onAbort();
  signal?.addEventListener("abort", onAbort);
  reader.closed.catch((error) => stop({ error, aborts: true }));
  writer.closed.then(() => onWriterEnd(invalidState("Destination WritableStream is closed")), onWriterEnd);
  const pump = async () => {
    for (await writer.ready; !isStopped; await writer.ready) {
      const { done, value } = await reader.read();
      if (done) return stop();
      (written = writer.write(value)).catch(ignore);
    }
  };
  pump().catch(ignore);
  const ending = await stopped;
  signal?.removeEventListener("abort", onAbort);
  await (ending ? written?.catch(ignore) : written);
  if (!ending) return preventClose || writer.close();
  const { aborts, cancels, error } = ending;
  await Promise.all([
    aborts && !preventAbort && writer.abort(error),
    cancels && !preventCancel && reader.cancel(error),
  ]);
  throw error;
}

/** <https://streams.spec.whatwg.org/#readable-stream-tee> */
function tee(stream) {
  const [reader, reasons, cancelled] = [stream.getReader(), [], Promise.withResolvers()];
  const open = () => branches.map(sourceOf).filter((source) => source.isOpen);
  const deliver = ({ done, value }) => {
    reading = undefined;
    for (const source of open()) done ? source.close() : source.enqueue(value);
    if (done) cancelled.resolve();
  };
  let reading;
  const branch = (index) => ({
    pull: () => (reading ??= reader.read().then(deliver)),
    cancel(reason) {
      reasons[index] = reason;
      if (open().length === 0) cancelled.resolve(reader.cancel(reasons));
      return cancelled.promise;
    },
  });
  const branches = [0, 1].map((index) => new ReadableStream(branch(index)));
  reader.closed.catch((error) => (branches.forEach((each) => sourceOf(each).fail(error)), cancelled.resolve()));
  return branches;
}

module.exports = { pipe, tee };
