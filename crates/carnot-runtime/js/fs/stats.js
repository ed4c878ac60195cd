// What is known of a file.
"use strict";

const { constants } = require("#fs");
const { extend, mapValues } = require("#objects");

const mode = Symbol("mode");
const KINDS = {
  BlockDevice: "BLK",
  CharacterDevice: "CHR",
  Directory: "DIR",
  FIFO: "IFO",
  File: "REG",
  Socket: "SOCK",
  SymbolicLink: "LNK",
};

function Stats(fields) {
  this.dev = fields[0];
  this.mode = fields[1];
  this.nlink = fields[2];
  this.uid = fields[3];
  this.gid = fields[4];
  this.rdev = fields[5];
  this.blksize = fields[6];
  this.ino = fields[7];
  this.size = fields[8];
  this.blocks = fields[9];
  this.atimeMs = fields[10];
  this.mtimeMs = fields[11];
  this.ctimeMs = fields[12];
  this.birthtimeMs = fields[13];
}

const TIMES = ["atime", "mtime", "ctime", "birthtime"];
for (const name of TIMES) {
  Object.defineProperty(Stats.prototype, name, {
    configurable: true,
    enumerable: true,
    get() {
      return (this[name] = new Date(Math.round(Number(this[`${name}Ms`]))));
    },
    set(value) {
      Object.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
    },
  });
}

function bigIntStats(fields) {
  const stats = new Stats(fields.map((field) => BigInt(Math.floor(field))));
  TIMES.forEach((name, index) => (stats[`${name}Ns`] = BigInt(Math.round(fields[10 + index] * 1e3)) * 1000n));
  return stats;
}

function Dirent(name, kind, parentPath) {
  this.name = name;
  this.parentPath = parentPath;
  this[mode] = kind;
}

for (const [Class, field] of [
  [Stats, "mode"],
  [Dirent, mode],
]) {
  const tests = mapValues(KINDS, (name) => {
    const bits = constants[`S_IF${name}`];
    return function () {
      return (Number(this[field]) & constants.S_IFMT) === bits;
    };
  });
  extend(Class, Object, Object.fromEntries(Object.entries(tests).map(([name, test]) => [`is${name}`, test])));
}

/** The entries of a folder, as they were when it was opened. */
class Dir {
  #entries;

  constructor(path, entries) {
    this.path = path;
    this.#entries = entries.values();
  }

  readSync() {
    if (this.#entries === undefined)
      throw require("#errors").coded(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries.next().value ?? null;
  }

  closeSync() {
    this.#entries = undefined;
  }

  read(callback) {
    return require("#fs/callbacks").later(() => this.readSync(), callback);
  }

  close(callback) {
    return require("#fs/callbacks").later(() => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry; (entry = this.readSync()); ) yield entry;
    } finally {
      this.closeSync();
    }
  }
}

module.exports = {
  Dir,
  Dirent,
  Stats,
  statsOf: (fields, options) => fields && (options?.bigint ? bigIntStats(fields) : new Stats(fields)),
};
