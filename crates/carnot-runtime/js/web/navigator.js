"use strict";

const { parallelism, names } = require("#system");

const language = globalThis.Intl?.DateTimeFormat().resolvedOptions().locale ?? "en-US";

module.exports.navigator = {
  hardwareConcurrency: parallelism(),
  language,
  languages: [language],
  platform: names()[0].toLowerCase(),
  userAgent: `Carnot/${require("#process").version}`,
};
