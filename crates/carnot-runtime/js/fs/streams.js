// Streams over files. They go through the exports of `fs`, which packages patch.
"use strict";

const fs = require("fs");
const { Buffer } = require("#buffer");
const { optionsOf } = require("#fs/sync");
const { extend } = require("#objects");
const { finished } = require("#stream/base");
const { Readable } = require("#stream/readable");
const { Writable } = require("#stream/writable");

const [handle, calls] = [Symbol("file handle"), Symbol("file system")];

function describe(stream, path, { fd = null, flags, fs: given, mode = 0o666, start }, usualFlags) {
  Object.assign(stream, { path, fd: fd?.fd ?? fd, flags: flags ?? usualFlags, mode, start, pos: start });
  stream[calls] = given ?? fs;
  stream[handle] = typeof fd === "object" ? fd : null;
}

const shared = {
  _construct(done) {
    if (this.fd !== null) return done();
    this[calls].open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return done(error);
      this.fd = fd;
      done();
      this.emit("open", fd);
      this.emit("ready");
    });
  },

  _destroy(error, done) {
    const { fd } = this;
    this.fd = null;
    if (this[handle]) this[handle].close().then(() => done(error), done);
    else if (fd === null) done(error);
    else this[calls].close(fd, (failure) => done(error ?? failure));
  },

  close(callback) {
    if (callback) finished(this, () => callback(this.errored));
    if (this instanceof Writable) this.end();
    else this.destroy();
  },

  get pending() {
    return this.fd === null;
  },
};

function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, given);
  const options = optionsOf(given);
  describe(this, path, options, "r");
  Object.assign(this, { end: options.end ?? Infinity, bytesRead: 0 });
  Readable.call(this, { autoDestroy: options.autoClose, ...options });
}

extend(ReadStream, Readable, shared);
ReadStream.prototype._read = function (size) {
  const bytes = Buffer.alloc(Math.max(0, Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead))));
  this[calls].read(this.fd, bytes, 0, bytes.length, this.pos, (error, count) => {
    if (error) return void this.destroy(error);
    this.bytesRead += count;
    if (this.pos !== undefined) this.pos += count;
    this.push(count === 0 ? null : count < size / 2 ? Buffer.from(bytes.subarray(0, count)) : bytes.subarray(0, count));
  });
};

function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, given);
  const options = optionsOf(given);
  describe(this, path, options, "w");
  this.bytesWritten = 0;
  Writable.call(this, {
    autoDestroy: options.autoClose,
    defaultEncoding: options.encoding,
    ...options,
    decodeStrings: true,
  });
}

extend(WriteStream, Writable, shared);
WriteStream.prototype._writev = function (writes, done) {
  const bytes = writes.length === 1 ? writes[0].chunk : Buffer.concat(writes.map(({ chunk }) => chunk));
  this[calls].write(this.fd, bytes, 0, bytes.length, this.pos, (error) => {
    if (!error) this.bytesWritten += bytes.length;
    done(error);
  });
  if (this.pos !== undefined) this.pos += bytes.length;
};

module.exports = { ReadStream, WriteStream };
