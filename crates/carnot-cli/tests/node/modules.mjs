import { createRequire } from "node:module";
import * as fs from "fs";
import data from "./package/data.json" with { type: "json" };
import common, { named } from "./package/common.cjs";
import show from "./show.cjs";

const require = createRequire(import.meta.url);

await show(
  () => [data, common, named, typeof fs.promises.stat, import.meta.filename === `${import.meta.dirname}/modules.mjs`],
  () => require("./package/uses-itself.js"),
  () => import("./package/uses-itself.js").then((module) => module.default),
  () => [require("./package/common.cjs") === common, require("./package/plain.js").value, require("./package/data")],
  () => require("absent"),
  () => import("absent"),
  () => import("./package"),
  () => import("data:text/javascript,export default 7").then((module) => module.default),
);
