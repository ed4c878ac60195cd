const fs = require("fs");
const log = (text) => () => console.log(text);

process.on("beforeExit", log("beforeExit")).on("exit", (code) => console.log("exit", code));
process.on("uncaughtException", (error, origin) => console.log(origin, error.message));
Promise.resolve().then(log("job")).then(() => process.nextTick(log("tick from a job")));
process.nextTick(log("tick"));
queueMicrotask(log("microtask"));
clearTimeout(setTimeout(log("cancelled"), 1));
setTimeout(log("unreferenced"), 1e6).unref();
fs.stat(__filename, () => {
  setTimeout(() => {
    console.log("timeout");
    let count = 0;
    const interval = setInterval(() => {
      if (++count === 3) clearInterval(interval);
      if (count === 2) Promise.reject(new Error("rejected"));
      throw new Error(`round ${count}`);
    }, 1);
  }, 20);
  setImmediate(() => (console.log("first immediate"), process.nextTick(log("between"))));
  setImmediate(log("second immediate"));
});
process.exitCode = 3;
