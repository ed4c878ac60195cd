// Modules that load, so that a program which only imports them runs, and that throw when they are used.
"use strict";

const { unsupported } = require("#errors");
const { lazy, named } = require("#objects");

const SERVERS = "Server createServer";
const CLIENTS = `${SERVERS} Agent get request`;
const LOOKUPS = "Resolver getServers lookup lookupService resolve resolve4 resolve6 reverse setServers";

const REFUSED = {
  async_hooks: "AsyncLocalStorage createHook executionAsyncId executionAsyncResource triggerAsyncId",
  cluster: "Worker disconnect fork setupPrimary",
  dgram: "Socket createSocket",
  dns: LOOKUPS,
  "dns/promises": LOOKUPS,
  domain: "Domain create createDomain",
  http: `${CLIENTS} ClientRequest IncomingMessage OutgoingMessage ServerResponse validateHeaderName validateHeaderValue`,
  http2: "Http2ServerRequest Http2ServerResponse connect createSecureServer createServer",
  https: CLIENTS,
  inspector: "Session close open waitForDebugger",
  net: `${SERVERS} BlockList Socket SocketAddress connect createConnection`,
  repl: "REPLServer Recoverable start",
  tls: `${SERVERS} TLSSocket checkServerIdentity connect createSecureContext`,
  v8: "Deserializer Serializer deserialize getHeapSnapshot getHeapStatistics serialize setFlagsFromString writeHeapSnapshot",
  worker_threads: "BroadcastChannel MessageChannel MessagePort Worker receiveMessageOnPort",
};

/** With no `AsyncLocalStorage`, there is no context to carry. */
class AsyncResource {
  static bind = (callback) => callback;

  bind(callback, receiver) {
    return receiver === undefined ? callback : callback.bind(receiver);
  }

  runInAsyncScope(callback, receiver, ...values) {
    return callback.apply(receiver, values);
  }

  emitDestroy() {
    return this;
  }
}

const isIP = (text) => require("#system").addressFamily(String(text));

/** What needs no network and no threads. */
const WORKING = {
  async_hooks: { AsyncResource },
  cluster: { isMaster: true, isPrimary: true, isWorker: false },
  http: { METHODS: ["CONNECT", "DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT", "TRACE"] },
  http2: { constants: {} },
  inspector: { url() {} },
  net: { isIP, isIPv4: (text) => isIP(text) === 4, isIPv6: (text) => isIP(text) === 6 },
  worker_threads: { isMainThread: true, parentPort: null, threadId: 0, workerData: null },
};

const refusal = (module, name) =>
  named(name, function () {
    throw unsupported(`${module}.${name}`);
  });

for (const [name, members] of Object.entries(REFUSED)) {
  const refusals = () => Object.fromEntries(members.split(" ").map((member) => [member, refusal(name, member)]));
  lazy(module.exports, name, () => ({ ...refusals(), ...WORKING[name] }));
}
