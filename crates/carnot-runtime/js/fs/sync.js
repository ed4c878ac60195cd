// The operations of `fs`, each once. The forms with callbacks and promises are made from these.
"use strict";

const descriptors = require("#descriptors");
const native = require("#fs");

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = native.constants;
const [buffers, errors, stats, trees] = ["#buffer", "#errors", "#fs/stats", "#fs/trees"].map((name) => {
  let exports;
  return () => (exports ??= require(name));
});

/** Replacing invalid bytes would give different files one name. */
function nameOf(bytes) {
  const name = buffers().wrap(bytes).toString();
  if (!buffers().wrap(bytes).equals(buffers().toBytes(name)))
    throw errors().invalidValue("path", bytes, "must be UTF-8");
  return name;
}

function pathOf(path) {
  if (path instanceof Uint8Array) return pathOf(nameOf(path));
  if (typeof path?.href === "string" && path.protocol) return pathOf(require("url").fileURLToPath(path));
  if (typeof path !== "string")
    throw errors().invalidType("path", "of type string or an instance of Buffer or URL", path);
  if (path.includes("\0"))
    throw errors().invalidValue("path", path, "must be a string, Uint8Array, or URL without null bytes");
  return path;
}

const fdOf = (fd) => (fd >>> 1 <= 2 ** 30 && fd >>> 0 === fd ? fd : errors().checkInteger(fd, "fd", 0, 2 ** 31 - 1));
const targetOf = (file) => (typeof (file?.fd ?? file) === "number" ? fdOf(file?.fd ?? file) : pathOf(file));
const modeOf = (mode, usual) =>
  errors().checkInteger(typeof mode === "string" ? Number(`0o${mode}`) : (mode ?? usual), "mode", 0, 2 ** 32 - 1);
const optionsOf = (options) => (typeof options === "string" ? { encoding: options } : (options ?? {}));
const positionOf = (position) =>
  (typeof position === "number" || typeof position === "bigint") && position >= 0 ? Number(position) : undefined;

function secondsOf(time) {
  if (typeof time === "number" && time < 0) return Date.now() / 1000;
  if (time instanceof Date) return time.getTime() / 1000;
  return errors().checkNumber(typeof time === "string" ? Number(time) : time, "time");
}

function flagsOf(flags) {
  if (typeof flags === "number") return flags;
  const access = { r: O_RDONLY, w: O_TRUNC | O_CREAT | O_WRONLY, a: O_APPEND | O_CREAT | O_WRONLY }[
    String(flags).replace(/[sx+]/g, "")
  ];
  if (access === undefined) throw errors().invalidValue("flags", flags);
  return (
    (flags.includes("+") ? (access & ~O_WRONLY) | O_RDWR : access) |
    (flags.includes("x") ? O_EXCL : 0) |
    (flags.includes("s") ? O_SYNC : 0)
  );
}

/** A name in the encoding that was asked for. */
function encoded(name, options) {
  const { encoding } = optionsOf(options);
  return !encoding || encoding === "utf8" ? name : buffers().present(buffers().toBytes(name), encoding);
}

const open = (path, flags, mode) =>
  native.open(pathOf(path), flagsOf(flags ?? "r"), mode === undefined ? 0o666 : modeOf(mode, 0o666));

function withFile(file, flags, mode, use) {
  const target = targetOf(file);
  if (typeof target === "number") return use(target);
  const fd = open(target, flags, mode);
  try {
    return use(fd);
  } finally {
    descriptors.close(fd);
  }
}

function readFile(file, options) {
  const { encoding, flag } = optionsOf(options);
  const flags = flag ? flagsOf(flag) : O_RDONLY;
  if (encoding === "utf8" || encoding === "utf-8") return native.readText(targetOf(file), flags);
  return buffers().present(native.readFile(targetOf(file), flags), encoding);
}

function writeFile(file, data, options, usualFlag = "w") {
  const { encoding, flag, flush, mode } = optionsOf(options);
  const bytes = buffers().toBytes(data, encoding);
  withFile(file, flag || usualFlag, mode, (fd) => (descriptors.write(fd, bytes), flush && native.sync(fd)));
}

/** Takes `offset, length, position` as they are or in an object. Gives the part of the view, and the position. */
function rangeOf(view, ...rest) {
  if (!ArrayBuffer.isView(view))
    throw errors().invalidType("buffer", "an instance of Buffer, TypedArray, or DataView", view);
  const { offset, length, position } =
    typeof rest[0] === "object" && rest[0] !== null ? rest[0] : { offset: rest[0], length: rest[1], position: rest[2] };
  const start = errors().checkInteger(offset ?? 0, "offset", 0, view.byteLength);
  const count = errors().checkInteger(length ?? view.byteLength - start, "length", 0, view.byteLength - start);
  return [new Uint8Array(view.buffer, view.byteOffset + start, count), positionOf(position)];
}

const read = (fd, ...range) => descriptors.read(fdOf(fd), ...rangeOf(...range));

function write(fd, data, ...rest) {
  const [bytes, position] =
    typeof data === "string" ? [buffers().toBytes(data, rest[1]), positionOf(rest[0])] : rangeOf(data, ...rest);
  descriptors.write(fdOf(fd), bytes, position);
  return bytes.length;
}

/** Reads or writes several views, up to the first that is not done in full. */
const vectored = (transfer) => (fd, views, position) => {
  let total = 0;
  for (const view of views) {
    const count = transfer(fd, view, { position: positionOf(position) === undefined ? null : position + total });
    total += count;
    if (count < view.byteLength) break;
  }
  return total;
};

function readdir(path, options) {
  const folder = pathOf(path);
  if (options?.recursive) return trees().list(folder, options);
  const [names, kinds] = native.readdir(folder);
  const shown = options ? names.map((name) => encoded(name, options)) : names;
  return options?.withFileTypes ? shown.map((name, index) => new (stats().Dirent)(name, kinds[index], folder)) : shown;
}

function mkdir(path, options) {
  const mode = modeOf(typeof options === "object" ? options?.mode : options, 0o777);
  return options?.recursive ? trees().makeFolders(pathOf(path), mode) : native.mkdir(pathOf(path), mode);
}

function copyFile(from, to, mode) {
  const isExclusive = mode & native.constants.COPYFILE_EXCL;
  if (isExclusive) native.access(pathOf(from), native.constants.R_OK), descriptors.close(open(to, "wx"));
  try {
    native.copyFile(pathOf(from), pathOf(to));
  } catch (error) {
    // A copy that fails must leave no new file behind.
    if (isExclusive) native.unlink(pathOf(to));
    throw error;
  }
}

const stat = (target, follows, options) =>
  stats().statsOf(native.stat(target, follows, options?.throwIfNoEntry === false), options);
const utimes = (target, follows, accessed, modified) =>
  native.utimes(target, [secondsOf(accessed), secondsOf(modified)], follows);

const operations = {
  access: (path, mode) => native.access(pathOf(path), mode ?? 0),
  appendFile: (file, data, options) => writeFile(file, data, options, "a"),
  chmod: (path, mode) => native.chmod(pathOf(path), modeOf(mode)),
  chown: (path, user, group) => native.chown(pathOf(path), [user, group], true),
  close: (fd) => descriptors.close(fdOf(fd)),
  copyFile,
  cp: (from, to, options) => trees().copy(pathOf(from), pathOf(to), options ?? {}),
  fchmod: (fd, mode) => native.chmod(fdOf(fd), modeOf(mode)),
  fchown: (fd, user, group) => native.chown(fdOf(fd), [user, group], true),
  fdatasync: (fd) => native.sync(fdOf(fd)),
  fstat: (fd, options) => stat(fdOf(fd), true, options),
  fsync: (fd) => native.sync(fdOf(fd)),
  ftruncate: (fd, length = 0) =>
    native.truncate(fdOf(fd), Math.max(0, errors().checkInteger(length, "len", -Infinity))),
  futimes: (fd, ...times) => utimes(fdOf(fd), true, ...times),
  lchown: (path, user, group) => native.chown(pathOf(path), [user, group], false),
  link: (from, to) => native.link(pathOf(from), pathOf(to)),
  lstat: (path, options) => stat(pathOf(path), false, options),
  lutimes: (path, ...times) => utimes(pathOf(path), false, ...times),
  mkdir,
  mkdtemp: (prefix, options) => encoded(native.mkdtemp(pathOf(prefix)), options),
  open,
  opendir: (path, options) => new (stats().Dir)(path, readdir(path, { ...options, withFileTypes: true })),
  read,
  readFile,
  readdir,
  readlink: (path, options) => encoded(native.readlink(pathOf(path)), options),
  readv: vectored(read),
  realpath: (path, options) => encoded(native.realpath(pathOf(path) || "."), options),
  rename: (from, to) => native.rename(pathOf(from), pathOf(to)),
  rm: (path, options) => trees().remove(pathOf(path), options ?? {}),
  rmdir: (path, options) =>
    options?.recursive && stat(pathOf(path), false).isDirectory()
      ? operations.rm(path, options)
      : native.rmdir(pathOf(path)),
  stat: (path, options) => stat(pathOf(path), true, options),
  symlink: (target, path) => native.symlink(pathOf(target), pathOf(path)),
  truncate: (path, length) => withFile(path, "r+", undefined, (fd) => operations.ftruncate(fd, length)),
  unlink: (path) => native.unlink(pathOf(path)),
  utimes: (path, ...times) => utimes(pathOf(path), true, ...times),
  write,
  writeFile: (file, data, options) => writeFile(file, data, options),
  writev: vectored(write),
};

function exists(path) {
  try {
    return native.exists(pathOf(path));
  } catch {
    return false;
  }
}

module.exports = { exists, operations, optionsOf, pathOf };
