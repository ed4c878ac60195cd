// `process.stdout` and `process.stderr` by descriptor, once they exist. Until then the console needs no streams.
"use strict";

module.exports = [];
