// <https://encoding.spec.whatwg.org/#api>, and Base64 as HTML has it.
"use strict";

const native = require("#encoding");
const { tag } = require("#objects");

const [UTF8, LATIN1, BASE64] = [0, 1, 5];
const invalidCharacter = (message) => new (require("#web/exception").DOMException)(message, "InvalidCharacterError");

class TextEncoder {
  get encoding() {
    return "utf-8";
  }

  encode(text = "") {
    return native.encode(`${text}`, UTF8);
  }

  encodeInto(text, target) {
    // No character takes less than a byte, and one unit more keeps a pair whole.
    const bytes = require("#buffer").fitting(this.encode(`${text}`.slice(0, target.length + 1)), target.length);
    target.set(bytes);
    return { read: native.decode(bytes, UTF8, 0, bytes.length).length, written: bytes.length };
  }
}

const NOTHING = new Uint8Array(0);

class TextDecoder {
  #decoder;
  #fatal;
  #ignoreBOM;

  constructor(label = "utf-8", options = undefined) {
    [this.#fatal, this.#ignoreBOM] = [Boolean(options?.fatal), Boolean(options?.ignoreBOM)];
    this.#decoder = new native.Decoder(`${label}`, this.#ignoreBOM);
  }

  get encoding() {
    return this.#decoder.name;
  }

  get fatal() {
    return this.#fatal;
  }

  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  decode(input = NOTHING, options = undefined) {
    return this.#decoder.decode(input, !options?.stream, this.#fatal);
  }
}

function atob(text) {
  const decoded = native.strictBase64(`${text}`);
  if (decoded === undefined) throw invalidCharacter("The string to be decoded is not correctly encoded.");
  return decoded;
}

function btoa(given) {
  const text = `${given}`;
  if (/[^\0-\xff]/.test(text)) throw invalidCharacter("Invalid character");
  return native.decode(native.encode(text, LATIN1), BASE64, 0, text.length);
}

[TextDecoder, TextEncoder].forEach(tag);
module.exports = { TextDecoder, TextEncoder, atob, btoa };
