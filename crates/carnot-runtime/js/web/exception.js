// <https://webidl.spec.whatwg.org/#idl-DOMException>
"use strict";

/** By their codes. A dash stands for a code that is no longer used. */
const NAMES =
  `- IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound NotSupported InUseAttribute
  InvalidState Syntax InvalidModification Namespace InvalidAccess - TypeMismatch Security Network Abort URLMismatch QuotaExceeded Timeout
  InvalidNodeType DataClone`.split(/\s+/);

class DOMException extends Error {
  #name;

  constructor(message = "", options = "Error") {
    super(message, typeof options === "object" ? options : undefined);
    this.#name = `${typeof options === "object" ? (options.name ?? "Error") : options}`;
    Error.captureStackTrace(this, new.target);
  }

  get name() {
    return #name in this ? this.#name : "Error";
  }

  get code() {
    return Math.max(
      0,
      NAMES.findIndex((name) => `${name}Error` === this.name),
    );
  }
}

require("#objects").tag(DOMException);
module.exports = { DOMException };
