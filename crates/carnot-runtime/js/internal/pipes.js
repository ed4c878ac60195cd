// Streams over descriptors that have no position: the standard streams, terminals, and the pipes of children.
"use strict";

const descriptors = require("#descriptors");
const loop = require("#loop");
const { wrap } = require("#buffer");
const { Readable } = require("#stream/readable");
const { Writable } = require("#stream/writable");

/** The standard streams stay open, for the report of an error. */
function close(stream, error, done) {
  if (stream.fd > 2) descriptors.close(stream.fd);
  done(error);
}

class PipeReader extends Readable {
  #request;
  #keepsAlive = true;

  constructor(fd) {
    super({ highWaterMark: fd === 0 ? 0 : undefined });
    this.fd = fd;
    // A program that has paused its input may end.
    this.on("pause", () => this.#update()).on("resume", () => this.#update());
  }

  #update() {
    if (this.#request !== undefined)
      loop.keepAlive(this.#request, this.#keepsAlive && !(this.fd === 0 && this.isPaused()));
  }

  _read() {
    this.#request = descriptors.readLater(this.fd, (error, bytes) => {
      this.#request = undefined;
      if (error) this.destroy(error);
      else this.push(bytes.length === 0 ? null : wrap(bytes));
    });
    this.#update();
  }

  _destroy(error, done) {
    if (this.#request !== undefined) loop.cancel(this.#request);
    close(this, error, done);
  }

  ref(keepsAlive = true) {
    this.#keepsAlive = keepsAlive;
    this.#update();
    return this;
  }

  unref() {
    return this.ref(false);
  }
}

/** Writes on another thread, because the reader may be waiting for us. */
class PipeWriter extends Writable {
  constructor(fd) {
    super();
    this.fd = fd;
  }

  _write(bytes, _, done) {
    descriptors.writeLater(this.fd, bytes, (error) => done(error));
  }

  _destroy(error, done) {
    close(this, error, done);
  }
}

/** Writes at once, so that nothing is lost at exit. */
class StandardWriter extends Writable {
  constructor(fd) {
    super({ decodeStrings: false, highWaterMark: Number.MAX_SAFE_INTEGER });
    Object.assign(this, { fd, _isStdio: true });
  }

  _write(chunk, encoding, done) {
    try {
      if (typeof chunk === "string" && encoding === "utf8") descriptors.writeText(this.fd, chunk);
      else
        descriptors.write(this.fd, typeof chunk === "string" ? require("buffer").Buffer.from(chunk, encoding) : chunk);
    } catch (error) {
      return done(error);
    }
    done();
  }
}

module.exports = { PipeReader, PipeWriter, StandardWriter };
