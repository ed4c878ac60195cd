// A context is a realm. Its globals and the properties of its object are copied to each other around each run.
"use strict";

const native = require("#vm");
const { checkString, invalidType, unsupported } = require("#errors");

const contexts = new WeakMap();
const nameOf = (options) => (typeof options === "string" ? options : options?.filename) ?? "evalmachine.<anonymous>";

function createContext(object = {}) {
  if (!contexts.has(object)) {
    const realm = new native.Context();
    contexts.set(object, { realm, builtIn: new Set(Reflect.ownKeys(realm.global)), shared: [] });
  }
  return object;
}

function contextOf(object) {
  if (!contexts.has(object)) throw invalidType("contextifiedObject", "an vm.Context", object);
  return contexts.get(object);
}

/** The globals that stand for the object's properties read and write those, so that later callbacks see changes too. */
function share(object, context) {
  const { global } = context.realm;
  for (const key of context.shared) if (!(key in object)) Reflect.deleteProperty(global, key);
  context.shared = Reflect.ownKeys(object);
  for (const key of context.shared) {
    const forwarding = {
      configurable: true,
      enumerable: true,
      get: () => (object[key] === object ? global : object[key]),
      set: (value) => Reflect.set(object, key, value),
    };
    if (!Reflect.defineProperty(global, key, forwarding)) Reflect.set(global, key, object[key]);
  }
}

function within(object, steps) {
  const context = contextOf(object);
  share(object, context);
  try {
    return steps(context.realm);
  } finally {
    for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(context.realm.global))) {
      if ("value" in property && (!context.builtIn.has(key) || key in object)) Reflect.set(object, key, property.value);
    }
  }
}

class Script {
  #script;

  constructor(code, options) {
    this.#script = new native.Script(nameOf(options), `${code}`);
  }

  #run(realm, options) {
    if (options?.timeout !== undefined) throw unsupported("The timeout option of vm");
    return this.#script.run(realm);
  }

  runInContext(object, options) {
    return within(object, (realm) => this.#run(realm, options));
  }

  runInNewContext(object, options) {
    return this.runInContext(createContext(object), options);
  }

  runInThisContext(options) {
    return this.#run(undefined, options);
  }

  /** There is nothing for the caller to keep. */
  createCachedData() {
    return require("#buffer").Buffer.alloc(0);
  }
}

function compileFunction(code, parameters = [], options = {}) {
  const compile = (realm) =>
    native.compileFunction(realm, options.filename ?? "", parameters, checkString(code, "code"));
  return options.parsingContext ? within(options.parsingContext, compile) : compile(undefined);
}

module.exports = {
  Script,
  compileFunction,
  constants: { USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default") },
  createContext,
  createScript: (code, options) => new Script(code, options),
  isContext: (object) => contexts.has(object),
  runInContext: (code, object, options) => new Script(code, options).runInContext(object, options),
  runInNewContext: (code, object, options) => new Script(code, options).runInNewContext(object, options),
  runInThisContext: (code, options) => new Script(code, options).runInThisContext(options),
};
