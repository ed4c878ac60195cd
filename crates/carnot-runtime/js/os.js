"use strict";

const native = require("#system");
const { arch, platform, signals } = require("#process");

const environment = () => require("process").env;
const idleProcessor = () => ({ model: "unknown", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } });

function userInfo() {
  const [uid, gid, username, homedir, shell] = native.user();
  return { uid, gid, username, homedir, shell };
}

module.exports = {
  EOL: "\n",
  arch: () => arch,
  availableParallelism: () => native.parallelism(),
  constants: {
    errno: Object.fromEntries(native.errors()),
    signals: { __proto__: null, ...Object.fromEntries(signals()) },
  },
  cpus: () => Array.from({ length: native.parallelism() }, idleProcessor),
  devNull: "/dev/null",
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? "LE" : "BE"),
  freemem: () => native.status()[1],
  homedir: () => environment().HOME ?? userInfo().homedir,
  hostname: () => native.names()[1],
  loadavg: () => native.status()[3],
  machine: () => native.names()[4],
  networkInterfaces: () => ({}),
  platform: () => platform,
  release: () => native.names()[2],
  tmpdir: () => (environment().TMPDIR || environment().TMP || environment().TEMP || "/tmp").replace(/(?<=.)\/$/, ""),
  totalmem: () => native.status()[0],
  type: () => native.names()[0],
  uptime: () => native.status()[2],
  userInfo,
  version: () => native.names()[3],
};
