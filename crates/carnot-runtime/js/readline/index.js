"use strict";

const EventEmitter = require("events");
const cursor = require("#readline/cursor");
const emitKeypressEvents = require("#readline/keys");
const { coded, onAbort } = require("#errors");
const { StringDecoder } = require("string_decoder");

const widthOf = (text) => [...require("#inspect").stripVTControlCharacters(text)].length;

class Interface extends EventEmitter {
  #prompt;
  #question;
  #decoder = new StringDecoder();
  #partial = "";
  #followsReturn = false;
  #historyIndex = -1;
  /** How far below the start of the prompt the cursor is. */
  #row = 0;
  line = "";
  cursor = 0;

  constructor(first, output, completer, terminal) {
    super();
    const options = first?.input ? first : { input: first, output, completer, terminal };
    Object.assign(this, {
      input: options.input,
      output: options.output,
      completer: options.completer,
      history: options.history ?? [],
    });
    [this.terminal, this.#prompt] = [Boolean(options.terminal ?? options.output?.isTTY), options.prompt ?? "> "];
    const listeners = Object.entries({
      ...(this.terminal
        ? { keypress: (text, key) => this.#press(text, key) }
        : { data: (chunk) => this.#receive(chunk) }),
      end: () => (this.#partial + this.line && this.#finishLine(this.#partial + this.line), this.close()),
      error: (error) => this.emit("error", error),
    });
    if (this.terminal) emitKeypressEvents(this.input), this.input.setRawMode?.(true);
    for (const listener of listeners) this.input.on(...listener);
    this.once("close", () => listeners.forEach((listener) => this.input.removeListener(...listener)));
    this.once(
      "close",
      onAbort(options.signal, () => this.close()),
    );
    this.input.resume();
  }

  #receive(chunk) {
    const text = this.#decoder.write(chunk);
    const lines = (this.#followsReturn && text[0] === "\n" ? text.slice(1) : text).split(/\r\n|\r|\n/);
    if (text) this.#followsReturn = text.endsWith("\r");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop();
    for (const line of lines) this.#finishLine(line);
  }

  #finishLine(line) {
    const question = this.#question;
    this.#question = undefined;
    if (question === undefined) return void this.emit("line", line);
    this.#prompt = question.prompt;
    question.callback(line);
  }

  #edit(line, position) {
    [this.line, this.cursor] = [line, position];
    this._refreshLine();
  }

  #insert(text) {
    if (this.cursor < this.line.length)
      return this.#edit(
        this.line.slice(0, this.cursor) + text + this.line.slice(this.cursor),
        this.cursor + text.length,
      );
    [this.line, this.cursor] = [this.line + text, this.cursor + text.length];
    this._writeToOutput(text);
  }

  #enter() {
    const { line } = this;
    [this.line, this.cursor, this.#row, this.#historyIndex] = ["", 0, 0, -1];
    this._writeToOutput("\r\n");
    if (line.trim() && line !== this.history[0]) this.history.unshift(line), this.emit("history", this.history);
    this.#finishLine(line);
  }

  #recall(step) {
    this.#historyIndex = Math.max(-1, Math.min(this.#historyIndex + step, this.history.length - 1));
    const line = this.history[this.#historyIndex] ?? "";
    this.#edit(line, line.length);
  }

  async #complete() {
    const before = this.line.slice(0, this.cursor);
    const ask = (resolve) =>
      this.completer.length === 2
        ? this.completer(before, (_, result) => resolve(result))
        : resolve(this.completer(before));
    const [choices, typed] = (await new Promise(ask)) ?? [[]];
    let common = choices[0] ?? "";
    while (!choices.every((choice) => choice.startsWith(common))) common = common.slice(0, -1);
    if (common.length > typed?.length) this.#insert(common.slice(typed.length));
  }

  #press(text, { name, ctrl, meta } = {}) {
    const { line, cursor: at } = this;
    const [previous, next] = [
      line.slice(0, at).replace(/[^]$/u, "").length,
      at + (/^[^]/u.exec(line.slice(at))?.[0].length ?? 0),
    ];
    const cut = (start, end) => () => this.#edit(line.slice(0, start) + line.slice(end), start);
    const move = (position) => () => this.#edit(line, position);
    const plain = {
      backspace: cut(previous, at),
      delete: cut(at, next),
      end: move(line.length),
      home: move(0),
      left: move(previous),
      right: move(next),
    };
    Object.assign(plain, {
      down: () => this.#recall(-1),
      up: () => this.#recall(1),
      enter: () => this.#enter(),
      return: () => this.#enter(),
    });
    if (this.completer) plain.tab = () => this.#complete();
    const controls = {
      a: plain.home,
      b: plain.left,
      e: plain.end,
      f: plain.right,
      k: cut(at, line.length),
      n: plain.down,
      p: plain.up,
      u: cut(0, at),
    };
    Object.assign(controls, {
      c: () => this.emit("SIGINT") || this.close(),
      d: line ? plain.delete : () => this.close(),
      w: cut(line.slice(0, at).search(/\S*\s*$/), at),
    });
    const action = (ctrl ? controls : plain)[name];
    if (action) action();
    else if (text && !ctrl && !meta) this.#insert(text);
  }

  _writeToOutput(text) {
    this.output?.write(text);
  }

  _refreshLine() {
    const [position, end] = [this.getCursorPos(), this.#positionAfter(this.#prompt + this.line)];
    cursor.moveCursor(this.output, 0, -this.#row);
    cursor.cursorTo(this.output, 0);
    cursor.clearScreenDown(this.output);
    this._writeToOutput(this.#prompt + this.line);
    cursor.cursorTo(this.output, position.cols);
    cursor.moveCursor(this.output, 0, position.rows - end.rows);
    this.#row = position.rows;
  }

  #positionAfter(text) {
    const [columns, widths] = [this.output?.columns || Infinity, text.split("\n").map(widthOf)];
    const last = widths.pop();
    return {
      cols: last % columns,
      rows: widths.reduce((rows, width) => rows + (Math.ceil(width / columns) || 1), Math.floor(last / columns)),
    };
  }

  getCursorPos() {
    return this.#positionAfter(this.#prompt + this.line.slice(0, this.cursor));
  }

  getPrompt() {
    return this.#prompt;
  }

  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  prompt(keepsCursor) {
    this.resume();
    if (this.terminal) this.#edit(this.line, keepsCursor ? this.cursor : 0);
    else this._writeToOutput(this.#prompt);
  }

  question(query, options, callback = options) {
    if (this.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
    const question = (this.#question = { prompt: this.#question?.prompt ?? this.#prompt, callback });
    onAbort(
      options?.signal,
      () => this.#question === question && ([this.#prompt, this.#question] = [question.prompt, undefined]),
    );
    this.#prompt = query;
    this.prompt();
  }

  write(data, key) {
    this.resume();
    if (!this.terminal) this.#receive(data);
    else if (key) this.#press(data, key);
    else
      String(data)
        .split(/\r\n|\r|\n/)
        .forEach((part, index) => (index > 0 && this.#enter(), this.#insert(part)));
  }

  clearLine() {
    this._writeToOutput("\r\n");
    [this.line, this.cursor, this.#row] = ["", 0, 0];
  }

  pause() {
    if (!this.paused) (this.paused = true), this.input.pause(), this.emit("pause");
    return this;
  }

  resume() {
    if (this.paused) (this.paused = false), this.input.resume(), this.emit("resume");
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit("close");
  }

  /** The input waits while lines are being used, so that a large file is never held whole. */
  [Symbol.asyncIterator]() {
    const [reader, lines] = [this, EventEmitter.on(this, "line", { close: ["close"] })];
    let waiting = 0;
    this.on("line", () => ++waiting === 1024 && this.pause());
    return (async function* () {
      try {
        for await (const [line] of lines) {
          if (--waiting === 0 && !reader.closed) reader.resume();
          yield line;
        }
      } finally {
        reader.close();
      }
    })();
  }

  [Symbol.dispose]() {
    this.close();
  }
}

class PromisingInterface extends Interface {
  question(query, options = {}) {
    return new Promise((resolve, reject) => {
      const ignoreSignal = onAbort(options.signal, reject);
      super.question(query, options, (answer) => (ignoreSignal(), resolve(answer)));
    });
  }
}

module.exports = {
  ...cursor,
  Interface,
  createInterface: (...values) => new Interface(...values),
  emitKeypressEvents,
  promises: { Interface: PromisingInterface, createInterface: (...values) => new PromisingInterface(...values) },
};
