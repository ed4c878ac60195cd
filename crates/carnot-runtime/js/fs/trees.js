// Operations on whole trees of files.
"use strict";

const native = require("#fs");
const path = require("path");
const { coded } = require("#errors");
const { operations } = require("#fs/sync");

const find = (file, follows) => operations[follows ? "stat" : "lstat"](file, { throwIfNoEntry: false });

/** Gives the first folder that it made. */
function makeFolders(folder, mode) {
  try {
    native.mkdir(folder, mode);
    return path.resolve(folder);
  } catch (error) {
    if (error.code === "EEXIST" && find(folder, true)?.isDirectory()) return undefined;
    if (error.code !== "ENOENT" || folder === "" || find(path.dirname(folder), true)) throw error;
  }
  const first = makeFolders(path.dirname(folder), mode);
  return makeFolders(folder, mode) && first;
}

function remove(file, { force, recursive }) {
  const stats = force ? find(file, false) : operations.lstat(file);
  if (!stats?.isDirectory()) return stats && native.unlink(file);
  if (!recursive)
    throw coded(Error, "ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${file}`, {
      path: file,
    });
  return native.removeTree(file);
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

function checkCopy(from, to, source, target, { recursive }) {
  const refuse = (code, message) => coded(Error, `ERR_FS_${code}`, message, { path: to });
  if (target?.ino === source.ino && target.dev === source.dev)
    throw refuse("CP_EINVAL", `src and dest cannot be the same ${to}`);
  if (!source.isDirectory() && target?.isDirectory())
    throw refuse("CP_NON_DIR_TO_DIR", `Cannot overwrite directory ${to} with non-directory ${from}`);
  if (!source.isDirectory()) return;
  if (target && !target.isDirectory())
    throw refuse("CP_DIR_TO_NON_DIR", `Cannot overwrite non-directory ${to} with directory ${from}`);
  if (!recursive) throw refuse("EISDIR", `Recursive option not enabled, cannot copy a directory: ${from}`);
  if (path.resolve(to).startsWith(`${path.resolve(from)}/`))
    throw refuse("CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`);
}

function copy(from, to, options) {
  if (options.filter && !options.filter(from, to)) return;
  const [source, target] = [operations[options.dereference ? "stat" : "lstat"](from), find(to, options.dereference)];
  checkCopy(from, to, source, target, options);
  makeFolders(source.isDirectory() ? to : path.dirname(to), 0o777);
  if (source.isDirectory()) {
    for (const name of operations.readdir(from)) copy(path.join(from, name), path.join(to, name), options);
    if (!target) native.chmod(to, source.mode);
  } else if (!target || options.force !== false) {
    if (target) native.unlink(to);
    copyEntry(from, to, source, options);
  } else if (options.errorOnExist) throw coded(Error, "ERR_FS_CP_EEXIST", `${to} already exists`, { path: to });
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

module.exports = { copy, list, makeFolders, remove };
