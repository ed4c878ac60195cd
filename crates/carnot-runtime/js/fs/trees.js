// Operations on whole trees of files.
"use strict";

const native = require("#fs");
const path = require("path");
const { coded, invalidType } = require("#errors");
const { operations } = require("#fs/sync");

const find = (file, follows) => operations[follows ? "stat" : "lstat"](file, { throwIfNoEntry: false });

/** Gives the first folder that it made. */
function makeFolders(folder, mode) {
  try {
    native.mkdir(folder, mode);
    return folder;
  } catch (error) {
    if (error.code === "EEXIST" && find(folder, true)?.isDirectory()) return undefined;
    if (error.code !== "ENOENT" || folder === "" || find(path.dirname(folder), true)) throw error;
  }
  const first = makeFolders(path.dirname(folder), mode);
  const last = makeFolders(folder, mode);
  return first ?? last;
}

/** A text such as "false" must not count as consent. */
function checkSwitches(options, ...names) {
  for (const name of names) {
    if (options[name] !== undefined && typeof options[name] !== "boolean")
      throw invalidType(`options.${name}`, "of type boolean", options[name]);
  }
  return options;
}

function remove(file, options) {
  const { force, recursive } = checkSwitches(options, "force", "recursive");
  const stats = force ? find(file, false) : operations.lstat(file);
  if (!stats?.isDirectory()) return stats && native.unlink(file);
  if (!recursive)
    throw coded(Error, "ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${file}`, {
      path: file,
    });
  // The system refuses to remove `.` and `..`, and must get to say so before they are emptied.
  return /^\.\.?$/.test(path.basename(file)) ? native.rmdir(file) : native.removeTree(file);
}

function list(root, { withFileTypes }) {
  const entries = operations.readdir(root, { withFileTypes: true });
  const pathOf = (entry) => path.join(entry.parentPath, entry.name);
  for (const entry of entries) {
    if (entry.isDirectory())
      for (const inner of operations.readdir(pathOf(entry), { withFileTypes: true })) entries.push(inner);
  }
  return withFileTypes ? entries : entries.map((entry) => path.relative(root, pathOf(entry)));
}

const isSame = (stats, other) => other?.ino === stats.ino && other.dev === stats.dev;

/** Links are followed, since one can lead back into the folder. */
function isInside(file, folder) {
  let existing = path.resolve(file);
  while (!find(existing, true)) existing = path.dirname(existing);
  return path.join(native.realpath(existing), "/").startsWith(path.join(native.realpath(folder), "/"));
}

function checkCopy(from, to, source, target, { recursive }) {
  const refuse = (code, message) => coded(Error, `ERR_FS_${code}`, message, { path: to });
  if (isSame(source, target)) throw refuse("CP_EINVAL", `src and dest cannot be the same ${to}`);
  if (!source.isDirectory() && target?.isDirectory())
    throw refuse("CP_NON_DIR_TO_DIR", `Cannot overwrite directory ${to} with non-directory ${from}`);
  if (source.isSocket()) throw refuse("CP_SOCKET", `Cannot copy a socket file: ${from}`);
  if (source.isFIFO()) throw refuse("CP_FIFO_PIPE", `Cannot copy a FIFO pipe: ${from}`);
  if (!source.isDirectory()) return;
  if (target && !target.isDirectory())
    throw refuse("CP_DIR_TO_NON_DIR", `Cannot overwrite non-directory ${to} with directory ${from}`);
  if (!recursive) throw refuse("EISDIR", `Recursive option not enabled, cannot copy a directory: ${from}`);
  if (isInside(to, from)) throw refuse("CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`);
}

/** Yields each answer of the filter, which may be a promise, and takes back its value. */
function* copySteps(from, to, options) {
  if (options.filter && !(yield options.filter(from, to))) return;
  const [source, target] = [operations[options.dereference ? "stat" : "lstat"](from), find(to, options.dereference)];
  checkCopy(from, to, source, target, options);
  makeFolders(source.isDirectory() ? to : path.dirname(to), 0o777);
  if (source.isDirectory()) {
    for (const name of operations.readdir(from)) yield* copySteps(path.join(from, name), path.join(to, name), options);
    if (!target) native.chmod(to, source.mode);
  } else if (!target || options.force !== false) {
    if (target) makeRoom(from, to, source, target);
    copyEntry(from, to, source, options);
  } else if (options.errorOnExist) throw coded(Error, "ERR_FS_CP_EEXIST", `${to} already exists`, { path: to });
}

/** Removes the target only if the source can take its place. A link never replaces a file, which it may point to. */
function makeRoom(from, to, source, target) {
  if (source.isFile()) native.access(from, native.constants.R_OK);
  if (source.isFile() || (source.isSymbolicLink() && target.isSymbolicLink())) native.unlink(to);
}

const startCopy = (from, to, options) =>
  copySteps(from, to, checkSwitches(options, "dereference", "errorOnExist", "force", "recursive"));

function copy(from, to, options) {
  const steps = startCopy(from, to, options);
  for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
    if (typeof step.value?.then === "function")
      throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", 'The "filter" function of cpSync must not return a promise');
  }
}

async function copyAwaiting(from, to, options) {
  const steps = startCopy(from, to, options);
  for (let step = steps.next(); !step.done; ) step = steps.next(await step.value);
}

function copyEntry(from, to, source, { preserveTimestamps, verbatimSymlinks }) {
  if (source.isSymbolicLink())
    return native.symlink(
      verbatimSymlinks ? native.readlink(from) : path.resolve(path.dirname(from), native.readlink(from)),
      to,
    );
  native.copyFile(from, to);
  return preserveTimestamps && operations.utimes(to, source.atime, source.mtime);
}

module.exports = { copy, copyAwaiting, list, makeFolders, remove };
