// Moving the cursor of a terminal, and clearing it.
"use strict";

function send(stream, text, callback) {
  if (stream) return stream.write(text, callback);
  if (callback) require("#microtask").nextTick(callback, null);
  return true;
}

const step = (count, backward, forward) => (count ? `\x1b[${Math.abs(count)}${count < 0 ? backward : forward}` : "");

module.exports = {
  clearLine: (stream, direction, callback) =>
    send(stream, `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, callback),
  clearScreenDown: (stream, callback) => send(stream, "\x1b[0J", callback),
  cursorTo: (stream, x, y, callback) =>
    typeof y === "number"
      ? send(stream, `\x1b[${y + 1};${x + 1}H`, callback)
      : send(stream, `\x1b[${x + 1}G`, callback ?? y),
  moveCursor: (stream, x, y, callback) => send(stream, step(x, "D", "C") + step(y, "A", "B"), callback),
};
