"use strict";

const EventEmitter = require("events");
const native = require("#child_process");
const process = require("process");
const { Buffer, present, toBytes } = require("#buffer");
const { checkString, coded, onAbort, unsupported } = require("#errors");
const { keepAlive } = require("#loop");
const { customPromisify } = require("#objects");

const signals = () => require("os").constants.signals;
const signalName = (number) => Object.keys(signals()).find((name) => signals()[name] === number) ?? null;
const MAX_BUFFER = 1024 * 1024;

/** Takes `file, args, options, callback`, of which any but the first may be left out. */
function sort(file, ...rest) {
  const options = rest.find((value) => typeof value === "object" && value !== null && !Array.isArray(value)) ?? {};
  return {
    file: checkString(file, "file"),
    args: (rest.find(Array.isArray) ?? []).map(String),
    options,
    callback: rest.find((value) => typeof value === "function"),
  };
}

function streamChoices(stdio = "pipe") {
  if (Array.isArray(stdio) && stdio.slice(3).some((choice) => choice && choice !== "ignore"))
    throw unsupported("A fourth stream to a child process");
  const choose = (choice, fd) =>
    choice === "inherit" ? fd : choice === "overlapped" ? "pipe" : (choice?.fd ?? choice ?? "pipe");
  return [0, 1, 2].map((fd) => choose(Array.isArray(stdio) ? stdio[fd] : stdio, fd));
}

/** What the binding needs to start a program. */
function commandOf({ file, args, options }) {
  const { argv0, cwd, detached, env = process.env, gid, shell, stdio, uid } = options;
  const environment = [];
  for (const name in env ?? process.env)
    if ((env ?? process.env)[name] !== undefined) environment.push([name, `${(env ?? process.env)[name]}`]);
  const program = shell
    ? { file: shell === true ? "/bin/sh" : shell, args: ["-c", [file, ...args].join(" ")] }
    : { file, args };
  const folder = cwd?.href ? require("url").fileURLToPath(cwd) : cwd || undefined;
  return {
    ...program,
    argv0,
    cwd: folder,
    detached: Boolean(detached),
    environment,
    gid,
    stdio: streamChoices(stdio),
    uid,
  };
}

const startFailure = (error, call, { file, args }) =>
  Object.assign(error, { message: `${call} ${file} ${error.code}`, syscall: `${call} ${file}`, spawnargs: args });

class ChildProcess extends EventEmitter {
  #request;
  #open = 1;
  connected = false;
  exitCode = null;
  killed = false;
  signalCode = null;

  spawn(command) {
    Object.assign(this, { spawnfile: command.file, spawnargs: [command.argv0 ?? command.file, ...command.args] });
    try {
      const [pid, request, pipes] = native.start(command, (error, ending) => this.#end(error, ending));
      [this.pid, this.#request] = [pid, request];
      this.#connect(
        pipes.map((fd, index) =>
          fd === undefined ? null : new (require("#pipes")[index === 0 ? "PipeWriter" : "PipeReader"])(fd),
        ),
      );
      process.nextTick(() => this.emit("spawn"));
    } catch (error) {
      if (error.errno === undefined) throw error;
      const { PassThrough } = require("stream");
      this.#connect(
        command.stdio.map((choice, index) =>
          choice !== "pipe" ? null : index === 0 ? new PassThrough() : new PassThrough().end(),
        ),
      );
      process.nextTick(() => this.#end(startFailure(error, "spawn", command), [error.errno]));
    }
  }

  #connect(stdio) {
    Object.assign(this, { stdin: stdio[0], stdout: stdio[1], stderr: stdio[2], stdio });
    for (const output of stdio.slice(1).filter(Boolean)) this.#open++, output.once("close", () => this.#close());
  }

  #end(error, [status, signal] = []) {
    [this.exitCode, this.signalCode, this.#request] = [status ?? null, signalName(signal), undefined];
    this.stdin?.destroy();
    if (error) this.emit("error", error);
    else this.emit("exit", this.exitCode, this.signalCode);
    // Output that nobody reads would keep `close` from coming.
    process.nextTick(() =>
      [this.stdout, this.stderr].forEach((output) => output?.readableFlowing === null && output.resume()),
    );
    this.#close();
  }

  #close() {
    if (--this.#open === 0) this.emit("close", this.exitCode, this.signalCode);
  }

  kill(signal) {
    try {
      return this.#request !== undefined && (this.killed = process.kill(this.pid, signal));
    } catch (error) {
      if (error.code === "ESRCH") return false;
      throw error;
    }
  }

  ref(keepsAlive = true) {
    if (this.#request !== undefined) keepAlive(this.#request, keepsAlive);
  }

  unref() {
    this.ref(false);
  }
}

function start(call) {
  const [child, { killSignal, signal, timeout }] = [new ChildProcess(), call.options];
  child.spawn(commandOf(call));
  const timer =
    timeout > 0
      ? require("timers")
          .setTimeout(() => child.kill(killSignal), timeout)
          .unref()
      : undefined;
  const ignoreSignal = onAbort(signal, (error) => child.kill(killSignal) && child.emit("error", error));
  return child.once("exit", () => (timer?.close(), ignoreSignal()));
}

function startCollecting(call) {
  const { encoding = "utf8", killSignal, maxBuffer = MAX_BUFFER } = call.options;
  const [child, cmd] = [
    start({ ...call, options: { ...call.options, stdio: "pipe" } }),
    [call.file, ...call.args].join(" "),
  ];
  let failure;
  const collect = (name) => {
    let [chunks, length] = [[], 0];
    child[name].on("data", (chunk) => {
      chunks.push(Buffer.from(chunk, child[name].readableEncoding));
      if ((length += chunks.at(-1).length) <= maxBuffer) return;
      failure ??= coded(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`);
      child[name].destroy();
      child.kill(killSignal);
    });
    if (encoding && encoding !== "buffer") child[name].setEncoding(encoding);
    return () => present(Buffer.concat(chunks, Math.min(length, maxBuffer)), encoding);
  };
  const outputs = ["stdout", "stderr"].map(collect);
  child.on("error", (error) => (failure ??= error));
  return child.on("close", (code, signal) => {
    const [stdout, stderr] = outputs.map((output) => output());
    if (code !== 0)
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), { code, killed: child.killed, signal });
    call.callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout, stderr);
  });
}

function run(call) {
  const { encoding, input, killSignal = "SIGTERM", maxBuffer = MAX_BUFFER, timeout } = call.options;
  const command = {
    ...commandOf(call),
    input: input
      ? toBytes(input, encoding === "buffer" ? undefined : (encoding ?? undefined), "options.input")
      : undefined,
    maxBuffer,
    timeout: timeout || undefined,
  };
  if (input) command.stdio[0] = "pipe";
  try {
    const [pid, [status = null, signal], outputs, code] = native.run({
      ...command,
      killSignal: signals()[killSignal] ?? killSignal,
    });
    const [stdout, stderr] = outputs.map((bytes) => (bytes ? present(bytes, encoding) : null));
    const error = code && { error: startFailure(Object.assign(new Error(), { code }), "spawnSync", command) };
    return { ...error, status, signal: signalName(signal), output: [null, stdout, stderr], pid, stdout, stderr };
  } catch (error) {
    if (error.errno === undefined) throw error;
    return {
      error: startFailure(error, "spawnSync", command),
      status: null,
      signal: null,
      output: null,
      pid: 0,
      stdout: null,
      stderr: null,
    };
  }
}

function runChecked(call) {
  const result = run(call);
  if (!call.options.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const message = `Command failed: ${[call.file, ...call.args].join(" ")}${result.stderr?.length ? `\n${result.stderr}` : ""}`;
  throw Object.assign(result.error ?? new Error(message), result);
}

const throughShell = (call) => ({ ...call, options: { ...call.options, shell: call.options.shell || true } });

module.exports = {
  ChildProcess,
  exec: (...values) => startCollecting(throughShell(sort(...values))),
  execFile: (...values) => startCollecting(sort(...values)),
  execFileSync: (...values) => runChecked(sort(...values)),
  execSync: (...values) => runChecked(throughShell(sort(...values))),
  fork() {
    throw unsupported("child_process.fork, with its channel for messages,");
  },
  spawn: (...values) => start(sort(...values)),
  spawnSync: (...values) => run(sort(...values)),
};

for (const starter of [module.exports.exec, module.exports.execFile]) {
  starter[customPromisify] = (...values) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    const child = starter(...values, (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }),
    );
    return Object.assign(promise, { child });
  };
}
