const { setTimeout: sleep } = require("timers/promises");

const all = (stream) => Array.fromAsync(stream);
const failure = (code) => Object.assign(new Error(), { code });
const endless = (log) => new ReadableStream({ pull: (controller) => controller.enqueue(1), cancel: (reason) => log.push(reason.code) });

require("./show.cjs")(
  () => all(ReadableStream.from([1, 2, 3]).pipeThrough(new TransformStream({ transform: (chunk, controller) => controller.enqueue(chunk * 2), flush: (controller) => controller.enqueue("end") }))),
  () => Promise.all(ReadableStream.from("abc").tee().map(all)),
  () => all(new Blob(["é"]).stream()),
  async () => {
    let pulls = 0;
    const reader = new ReadableStream({ pull: (controller) => controller.enqueue(++pulls) }, new CountQueuingStrategy({ highWaterMark: 3 })).getReader();
    await reader.read();
    await sleep(1);
    return pulls;
  },
  async () => {
    const log = [];
    const source = new ReadableStream({ start: (controller) => ([1, 2, 3].forEach((chunk) => controller.enqueue(chunk)), controller.close()) });
    await source.pipeTo(new WritableStream({ write: (chunk) => sleep(1).then(() => log.push(chunk)), close: () => log.push("closed") }, { highWaterMark: 2 }));
    return [log, source.locked];
  },
  async () => {
    const log = [];
    await endless(log).pipeTo(new WritableStream({ write: () => Promise.reject(failure("FULL")) })).catch((error) => log.push(error.code));
    return log;
  },
  async () => {
    const [log, aborter] = [[], new AbortController()];
    const target = new WritableStream({ write: () => aborter.abort(failure("STOP")), abort: (reason) => log.push(reason.code) });
    await endless(log).pipeTo(target, { signal: aborter.signal }).catch((error) => log.push(error.code));
    return log;
  },
  () => all(new ReadableStream({ pull: () => Promise.reject(failure("SOURCE")) }).pipeThrough(new TransformStream())),
  () => all(ReadableStream.from([1]).pipeThrough(new TransformStream({ transform: () => Promise.reject(failure("STEP")) }))),
  () => ReadableStream.from([1]).pipeTo(new WritableStream({ write: () => sleep(1).then(() => Promise.reject(failure("LAST"))) }, { highWaterMark: 9 })),
  async () => {
    const log = [];
    const stream = new ReadableStream({ pull: (controller) => controller.enqueue(1), cancel: () => log.push("cancelled") });
    for await (const _ of stream) break;
    return [log, stream.locked];
  },
  async () => {
    const writer = new WritableStream().getWriter();
    const sizes = [writer.desiredSize, (writer.write(1), writer.desiredSize)];
    await writer.close();
    return [sizes, await writer.write(2).catch((error) => error.code)];
  },
  () => [0, 1].map(ReadableStream.prototype.getReader.bind(new ReadableStream(), undefined)),
);
