// What ends a stream or a process.
const { spawn } = require("child_process");
const { once } = require("events");
const { Readable, Writable } = require("stream");
const { finished } = require("stream/promises");

const bothSides = { readable: true, writable: true };
const BUSY = `const listener = () => {};
process.on("SIGTERM", listener).off("SIGTERM", listener);
console.log("ready");
for (const end = Date.now() + 5000; Date.now() < end; );`;

require("./show.cjs")(
  () => finished(new Writable().end(), bothSides),
  () => finished(Readable.from([]).resume(), bothSides),
  async () => {
    const child = spawn(process.execPath, ["-e", `${BUSY} process.exit(3)`]);
    await once(child.stdout, "data");
    child.kill();
    return once(child, "exit");
  },
  () => [typeof require("http2").constants, typeof MessagePort],
);
