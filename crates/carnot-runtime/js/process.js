"use strict";

const EventEmitter = require("events");
const native = require("#process");
const { now } = require("#loop");
const { nextTick } = require("#microtask");
const { lazy } = require("#objects");

/** The release of Node whose interface this follows. Packages compare it with what they need. */
const NODE_VERSION = "24.0.0";

const process = (module.exports = new EventEmitter());
const signalNumber = (name) => require("os").constants.signals[name];
let exitCode;

function environment() {
  const variables = Object.fromEntries(native.environment());
  const set = (target, name, value) => Reflect.set(target, name, `${value}`);
  return new Proxy(variables, { set });
}

function hrtime([startSeconds, startNanoseconds] = [0, 0]) {
  const elapsed = hrtime.bigint() - BigInt(startSeconds) * 1_000_000_000n - BigInt(startNanoseconds);
  return [Number(elapsed / 1_000_000_000n), Number(elapsed % 1_000_000_000n)];
}
hrtime.bigint = () => BigInt(Math.round(now() * 1e6));

function memoryUsage() {
  const heapUsed = native.heapSize();
  return { rss: memoryUsage.rss(), heapTotal: heapUsed, heapUsed, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => native.usage()[2] * 1024;

function emitWarning(warning, type, code) {
  const options = typeof type === "object" && type !== null ? type : { type, code };
  if (typeof warning === "string") {
    warning = Object.assign(new Error(warning), { name: typeof options.type === "string" ? options.type : "Warning" });
    for (const key of ["code", "detail"]) if (typeof options[key] === "string") warning[key] = options[key];
  }
  if (!(warning.name === "DeprecationWarning" && process.noDeprecation))
    nextTick(() => process.emit("warning", warning));
}

function printWarning({ code, detail, message, name }) {
  if (process.env.NODE_NO_WARNINGS === "1") return;
  require("console").error(
    "%s",
    `(carnot:${native.pid}) ${code ? `[${code}] ` : ""}${name}: ${message}${detail ? `\n${detail}` : ""}`,
  );
}

function umask(mask) {
  const before = native.umask(typeof mask === "string" ? parseInt(mask, 8) : (mask ?? 0));
  if (mask === undefined) native.umask(before);
  return before;
}

function kill(pid, signal = "SIGTERM") {
  const number = typeof signal === "number" ? signal : signalNumber(signal);
  if (number === undefined)
    throw require("#errors").coded(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  native.kill(pid, number);
  return true;
}

Object.assign(process, {
  allowedNodeEnvironmentFlags: new Set(),
  arch: native.arch,
  argv: [native.executable, ...native.arguments],
  argv0: "carnot",
  config: { variables: {} },
  execArgv: native.engineOptions,
  execPath: native.executable,
  features: { inspector: false, require_module: true, tls: false, typescript: "transform" },
  pid: native.pid,
  platform: native.platform,
  ppid: native.ppid,
  release: { name: "node" },
  title: "carnot",
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, carnot: native.version },
  abort: () => native.takeDefaultAction(signalNumber("SIGABRT")),
  chdir: (folder) => native.chdir(require("#errors").checkString(folder, "directory")),
  cpuUsage: ({ user, system } = { user: 0, system: 0 }) => ({
    user: native.usage()[0] - user,
    system: native.usage()[1] - system,
  }),
  cwd: () => native.cwd(),
  emitWarning,
  exit: (code) => process.reallyExit(require("#lifecycle").emitExit(code ?? undefined)),
  getBuiltinModule: (name) => require("#modules").builtin(name),
  getegid: () => native.ids()[3],
  geteuid: () => native.ids()[2],
  getgid: () => native.ids()[1],
  getuid: () => native.ids()[0],
  hrtime,
  kill,
  memoryUsage,
  nextTick,
  reallyExit: (code) => native.exit(code | 0),
  // Source maps are always followed.
  setSourceMapsEnabled() {},
  umask,
  uptime: () => now() / 1000,
});

Object.defineProperties(process, {
  [Symbol.toStringTag]: { value: "process", writable: true },
  mainModule: { configurable: true, get: () => require("#commonjs").mainModule() },
  exitCode: {
    enumerable: true,
    get: () => exitCode,
    set(code) {
      const number = typeof code === "string" && code !== "" && !Number.isNaN(Number(code)) ? Number(code) : code;
      exitCode =
        code === undefined || code === null ? undefined : require("#errors").checkInteger(number, "code", -(2 ** 31));
    },
  },
});

function openOutput(fd) {
  const Class = require("tty").isatty(fd) ? require("tty").WriteStream : require("#pipes").StandardWriter;
  return (require("#outputs")[fd] = new Class(fd));
}

lazy(process, "env", environment);
lazy(
  process,
  "stdin",
  () => new (require("tty").isatty(0) ? require("tty").ReadStream : require("#pipes").PipeReader)(0),
);
lazy(process, "stdout", () => openOutput(1));
lazy(process, "stderr", () => openOutput(2));

const watched = new Set();

function watchSignal(name) {
  if (watched.has(name)) return native.setSignalUnheard(signalNumber(name), false);
  const number = typeof name === "string" && name.startsWith("SIG") ? signalNumber(name) : undefined;
  if (number === undefined) return;
  native.watchSignal(number, () => process.emit(name, name, number) || native.takeDefaultAction(number));
  watched.add(name);
}

function releaseSignal(name) {
  if (watched.has(name) && process.listenerCount(name) === 0) native.setSignalUnheard(signalNumber(name), true);
}

process.on("warning", printWarning).on("newListener", watchSignal).on("removeListener", releaseSignal);
require("#lifecycle");
