// CommonJS, with the hooks on `Module` that tools replace.
"use strict";

const modules = require("#modules");
const path = require("path");

function Module(id = "", parent = undefined) {
  Object.assign(this, {
    id,
    path: path.dirname(id),
    exports: {},
    filename: null,
    loaded: false,
    children: [],
    paths: [],
  });
  Object.defineProperty(this, "parent", { value: parent, writable: true, configurable: true });
  parent?.children?.push(this);
}

/** Bodies that were compiled to find out what kind of module a file is. */
const compiledEarly = new Map();
/** By folder and specifier. */
const resolved = new Map();
let mainModule;

function run(module, body) {
  const { exports, filename } = module;
  return body.call(exports, exports, requireFor(module), module, filename, path.dirname(filename));
}

/** `__esModule` tells transpiled code where the default export is. */
function exportsOfNamespace(namespace) {
  if ("module.exports" in namespace) return namespace["module.exports"];
  if (!("default" in namespace) || "__esModule" in namespace) return namespace;
  const live = Object.keys(namespace).map((name) => [name, { enumerable: true, get: () => namespace[name] }]);
  return Object.create(null, { ...Object.fromEntries(live), __esModule: { enumerable: true, value: true } });
}

function loadScript(module, filename) {
  const early = compiledEarly.get(filename);
  compiledEarly.delete(filename);
  if (module._compile !== compileText) return void module._compile(modules.readText(filename), filename);
  const compiled = early ?? modules.compileFile(filename);
  if (typeof compiled === "function") run(module, compiled);
  else module.exports = exportsOfNamespace(compiled);
}

function loadJson(module, filename) {
  const text = modules.readText(filename);
  try {
    module.exports = JSON.parse(text);
  } catch (error) {
    error.message = `${filename}: ${error.message}`;
    throw error;
  }
}

function loadAddon(_, filename) {
  throw Object.assign(require("#errors").unsupported(`The native addon ${filename}`), { code: "ERR_DLOPEN_FAILED" });
}

function compileText(text, filename) {
  this.filename ??= filename;
  return run(this, modules.compileText(filename, text));
}

Object.assign(Module.prototype, {
  _compile: compileText,

  load(filename) {
    Object.assign(this, { filename, paths: nodeModulePaths(path.dirname(filename)) });
    (Module._extensions[path.extname(filename)] ?? Module._extensions[".js"])(this, filename);
    this.loaded = true;
  },

  require(id) {
    if (require("#errors").checkString(id, "id") === "")
      throw require("#errors").invalidValue("id", id, "must be a non-empty string");
    return Module._load(id, this, false);
  },
});

function nodeModulePaths(from) {
  const folders = [];
  for (let folder = path.resolve(from), last; folder !== last; last = folder, folder = path.dirname(folder)) {
    if (!folder.endsWith("/node_modules")) folders.push(path.join(folder, "node_modules"));
  }
  return folders;
}

const isPath = (request) => request[0] === "/" || /^\.\.?(\/|$)/.test(request);
const folderOf = (parent) => (parent?.filename ? path.dirname(parent.filename) : path.resolve());

function notFound(request, parent) {
  const requireStack = [];
  for (let module = parent; module; module = module.parent) requireStack.push(module.filename ?? module.id);
  const list = (title, items) => (items?.length ? `\n${title}:\n- ${items.join("\n- ")}` : "");
  const places = list("Require stack", requireStack) + list("Looked in", isPath(request) ? [] : parent?.paths);
  return require("#errors").coded(Error, "MODULE_NOT_FOUND", `Cannot find module '${request}'${places}`, {
    requireStack,
  });
}

const globalPaths = () => (require("process").env.NODE_PATH ?? "").split(":").filter(Boolean);

function search(request, parent, options) {
  const extensions = Object.keys(Module._extensions);
  for (const folder of options?.paths ?? [folderOf(parent)]) {
    const found = modules.resolve(request, path.resolve(folder), extensions);
    if (found !== undefined) return found;
  }
  // A program may have added folders of its own to the list.
  for (const folder of isPath(request) ? [] : [...((!options?.paths && parent?.paths) || []), ...globalPaths()]) {
    const found = folder.endsWith("node_modules") ? [request, path.dirname(folder)] : [`./${request}`, folder];
    const file = modules.resolve(found[0], path.resolve(found[1]), extensions);
    if (file !== undefined) return file;
  }
  throw notFound(request, parent);
}

function resolveFilename(request, parent, _, options) {
  if (modules.isBuiltin(request)) return request;
  if (request.startsWith("node:"))
    throw require("#errors").coded(Error, "ERR_UNKNOWN_BUILTIN_MODULE", `No such built-in module: ${request}`);
  if (options?.paths || !parent?.filename) return search(request, parent, options);
  const key = `${parent.path}\0${request}`;
  if (!(resolved.get(key) in Module._cache)) resolved.set(key, search(request, parent));
  return resolved.get(key);
}

function load(request, parent, isMain) {
  const filename = Module._resolveFilename(request, parent, isMain);
  const known = Module._cache[filename];
  if (known !== undefined) return known.exports;
  return modules.builtin(filename) ?? loadFile(filename, parent, isMain);
}

function loadFile(filename, parent, isMain) {
  const module = (Module._cache[filename] = new Module(filename, parent));
  if (isMain) mainModule = Object.assign(module, { id: "." });
  try {
    module.load(filename);
  } finally {
    if (!module.loaded) delete Module._cache[filename];
  }
  return module.exports;
}

function requireFor(module) {
  const resolve = (request, options) =>
    Module._resolveFilename(require("#errors").checkString(request, "request"), module, false, options);
  resolve.paths = (request) =>
    modules.isBuiltin(request) ? null : isPath(request) ? [folderOf(module)] : module.paths;
  const members = { resolve, main: mainModule, extensions: Module._extensions, cache: Module._cache };
  return Object.assign(function require(id) {
    return module.require(id);
  }, members);
}

/** A module that is in no file, or that is not to be run. */
const standIn = (filename) =>
  Object.assign(new Module(filename), { filename, paths: nodeModulePaths(path.dirname(filename)) });

function createRequire(place) {
  const filename = String(place).startsWith("file:") ? require("url").fileURLToPath(String(place)) : place;
  if (typeof filename !== "string" || !path.isAbsolute(filename)) {
    throw require("#errors").invalidValue(
      "filename",
      place,
      "must be a file URL object, file URL string, or absolute path string",
    );
  }
  return requireFor(standIn(filename.endsWith("/") ? `${filename}noop.js` : filename));
}

const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };

function refuseHooks() {
  throw require("#errors").unsupported("Registering module hooks");
}

Object.assign(Module, {
  Module,
  _cache: Object.create(null),
  _extensions: { __proto__: null, ".js": loadScript, ".json": loadJson, ".node": loadAddon },
  _load: load,
  _nodeModulePaths: nodeModulePaths,
  _resolveFilename: resolveFilename,
  builtinModules: modules.builtinNames(),
  constants: { compileCacheStatus },
  createRequire,
  // The engine decides by itself what to keep between runs.
  enableCompileCache: () => ({ status: compileCacheStatus.DISABLED }),
  flushCompileCache() {},
  getCompileCacheDir() {},
  globalPaths: [],
  isBuiltin: (name) => typeof name === "string" && modules.isBuiltin(name),
  register: refuseHooks,
  registerHooks: refuseHooks,
  wrap: (text) => `(function (exports, require, module, __filename, __dirname) { ${text}\n});`,
});

function loadCompiled(filename, body, isMain) {
  if (filename in Module._cache) return Module._cache[filename].exports;
  compiledEarly.set(filename, body);
  return loadFile(filename, isMain ? null : undefined, isMain);
}

/** The exports that `import` sees. The names that are not listed can still be asked for. */
function importCommonJs(name, body) {
  const exports = body === undefined ? modules.builtin(name) : loadCompiled(name, body, false);
  const view = Object.create(Object(exports) === exports ? exports : null);
  const add = (key, descriptor) =>
    Object.defineProperty(view, key, { enumerable: true, configurable: true, ...descriptor });
  for (const key of Object(exports) === exports ? Object.keys(exports) : []) add(key, { get: () => exports[key] });
  if (body !== undefined && Object.hasOwn(Object(exports), "__esModule"))
    add("__esModule", { value: exports.__esModule });
  if (body !== undefined) add("module.exports", { value: exports });
  return add("default", { value: exports });
}

function exposeGlobals(name) {
  const module = standIn(path.resolve(name));
  Object.assign(globalThis, {
    module,
    exports: module.exports,
    require: requireFor(module),
    __filename: name,
    __dirname: ".",
  });
  const names = Module.builtinModules.filter((name) => !name.includes("/") && !(name in globalThis));
  for (const name of names) require("#objects").lazy(globalThis, name, () => require(name), false);
}

module.exports = {
  Module,
  exposeGlobals,
  importCommonJs,
  mainModule: () => mainModule,
  preload: (specifier) => void standIn(path.resolve("[preload]")).require(specifier),
  runMain: (filename, body) => void loadCompiled(filename, body, true),
};
