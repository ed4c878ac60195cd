// From what a terminal sends to `keypress` events.
"use strict";

const { StringDecoder } = require("string_decoder");

const KEYS = /\x1b(?:\[[0-9;]*[~A-Za-z]|O[A-Za-z]|[^])?|\r\n|[^]/gu;
const SEQUENCES = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  F: "end",
  H: "home",
  Z: "tab",
  1: "home",
  2: "insert",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
};
const CHARACTERS = {
  "\r": "return",
  "\r\n": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  "\x1b": "escape",
  " ": "space",
};

function describe(sequence) {
  const key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const [, number, modifiers = 1, last] = /^\x1b[[O](\d*)(?:;(\d+))?(.)$/.exec(sequence) ?? [];
  if (last !== undefined) {
    const bits = modifiers - 1;
    return {
      ...key,
      name: SEQUENCES[last === "~" ? number : last],
      ctrl: Boolean(bits & 4),
      meta: Boolean(bits & 10),
      shift: Boolean(bits & 1) || last === "Z",
    };
  }
  const character = sequence.replace(/^\x1b(?=[^])/, "");
  key.meta = sequence[0] === "\x1b";
  if (character in CHARACTERS) return { ...key, name: CHARACTERS[character] };
  if (character <= "\x1a") return { ...key, name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  return /^[0-9a-z]$/i.test(character)
    ? { ...key, name: character.toLowerCase(), shift: /[A-Z]/.test(character) }
    : key;
}

const decoding = new WeakSet();

module.exports = function emitKeypressEvents(input) {
  if (decoding.has(input)) return;
  decoding.add(input);
  const decoder = new StringDecoder();
  const onData = (chunk) => {
    for (const sequence of decoder.write(chunk).match(KEYS) ?? [])
      input.emit("keypress", sequence[0] === "\x1b" ? undefined : sequence, describe(sequence));
  };
  // Reading starts with the first listener, so that a program with none can end.
  const onListener = (type) =>
    type === "keypress" && input.removeListener("newListener", onListener).on("data", onData);
  if (input.listenerCount("keypress") > 0) input.on("data", onData);
  else input.on("newListener", onListener);
};
