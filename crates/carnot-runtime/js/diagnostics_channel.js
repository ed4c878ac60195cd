"use strict";

const { throwLater } = require("#microtask");

const channels = new Map();

class Channel {
  #subscribers = [];

  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }

  subscribe(subscriber) {
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }
}

const channel = (name) => channels.get(name) ?? channels.set(name, new Channel(name)).get(name);
const STAGES = ["start", "end", "asyncStart", "asyncEnd", "error"];

class TracingChannel {
  constructor(name) {
    for (const stage of STAGES) this[stage] = name[stage] ?? channel(`tracing:${name}:${stage}`);
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  subscribe(handlers) {
    for (const stage of STAGES) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  unsubscribe(handlers) {
    return STAGES.filter((stage) => handlers[stage] && !this[stage].unsubscribe(handlers[stage])).length === 0;
  }

  traceSync(traced, context = {}, receiver = undefined, ...values) {
    this.start.publish(context);
    try {
      return (context.result = traced.apply(receiver, values));
    } catch (error) {
      this.error.publish(Object.assign(context, { error }));
      throw error;
    } finally {
      this.end.publish(context);
    }
  }

  async tracePromise(traced, context = {}, ...rest) {
    const promise = this.traceSync(traced, context, ...rest);
    try {
      return (context.result = await promise);
    } catch (error) {
      this.error.publish(Object.assign(context, { error }));
      throw error;
    } finally {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    }
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: (name) => new TracingChannel(name),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
