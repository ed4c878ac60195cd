// <https://w3c.github.io/hr-time/> and <https://w3c.github.io/user-timing/>
"use strict";

const { now, schedule } = require("#loop");

let entries = [];
const observers = new Map();

class PerformanceEntry {
  constructor(name, entryType, startTime, duration, detail = null) {
    Object.assign(this, { name: `${name}`, entryType, startTime, duration, detail });
  }
}

/** The ways of asking about a list of entries. */
const queries = (list) => ({
  getEntries: () => [...list()],
  getEntriesByName: (name, type) =>
    list().filter((entry) => entry.name === name && (type ?? entry.entryType) === entry.entryType),
  getEntriesByType: (type) => list().filter((entry) => entry.entryType === type),
});

class PerformanceObserver {
  static supportedEntryTypes = ["mark", "measure"];
  #callback;
  #waiting = [];

  constructor(callback) {
    this.#callback = callback;
  }

  observe({ entryTypes, type }) {
    observers.set(
      this,
      (entry) =>
        (entryTypes ?? [type]).includes(entry.entryType) &&
        this.#waiting.push(entry) === 1 &&
        schedule(() => this.#deliver()),
    );
  }

  #deliver() {
    const taken = this.takeRecords();
    if (taken.length > 0)
      this.#callback(
        queries(() => taken),
        this,
      );
  }

  disconnect() {
    observers.delete(this);
    this.takeRecords();
  }

  takeRecords() {
    return this.#waiting.splice(0);
  }
}

function record(entry) {
  entries.push(entry);
  for (const offer of observers.values()) offer(entry);
  return entry;
}

function timeOf(mark) {
  const time =
    typeof mark === "string"
      ? entries.findLast((entry) => entry.name === mark && entry.entryType === "mark")?.startTime
      : mark;
  if (time !== undefined || mark === undefined) return time;
  throw new (require("#web/exception").DOMException)(`The "${mark}" performance mark has not been set`, "SyntaxError");
}

function measure(name, from, to) {
  const { start, end = to, duration, detail } = typeof from === "object" && from !== null ? from : { start: from };
  const last = timeOf(end) ?? (start !== undefined && duration !== undefined ? timeOf(start) + duration : now());
  const first = timeOf(start) ?? (duration === undefined ? 0 : last - duration);
  return record(new PerformanceEntry(name, "measure", first, last - first, detail));
}

const clearer = (type) => (name) =>
  void (entries = entries.filter((entry) => entry.entryType !== type || (name ?? entry.name) !== entry.name));

const performance = {
  ...queries(() => entries),
  clearMarks: clearer("mark"),
  clearMeasures: clearer("measure"),
  mark: (name, options) => record(new PerformanceEntry(name, "mark", options?.startTime ?? now(), 0, options?.detail)),
  measure,
  now,
  timeOrigin: Date.now() - now(),
};

module.exports = { hooks: { PerformanceEntry, PerformanceObserver, performance }, performance };
