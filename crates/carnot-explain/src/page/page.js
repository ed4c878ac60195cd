"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const { report } = data;
const TIERS = ["interpreter", "baseline", "mid tier", "top tier"];
const ROW = 18;
/** In percent of the graph's width. Narrower boxes cannot be seen, and thousands of them make the page slow. */
const NARROWEST_BOX = 0.25;
const LONGEST_LABEL = 24;

/** Children that are strings become text, and never markup. */
function create(tag, attributes, ...children) {
  const isDrawn = ["svg", "g", "path", "rect", "text", "title"].includes(tag);
  const element = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const part = (id) => document.getElementById(id);
const percent = (time) => `${Math.round((100 * time) / (report.times.total || 1))}%`;
const placeText = (place) => `${place.file.split("/").at(-1)}:${place.line}:${place.column}`;

/** The report puts code between backticks. */
const withCode = (text) =>
  text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? create("code", {}, piece) : piece));

/** Marks the word at the place, since a caret on the next line would drift after wide characters. */
function excerpt({ before, after }) {
  const [word] = /^(?:[\p{ID_Continue}$#]+|.|)/u.exec(after);
  return create("pre", {}, before.trimStart(), create("mark", {}, word), after.slice(word.length));
}

function showFindings() {
  const { times, functions } = report;
  const shares = `${percent(times.optimized)} optimized, ${percent(times.baseline)} baseline, ${percent(times.interpreter)} interpreted, ${percent(times.collector)} collecting`;
  part("summary").textContent =
    `Ran for ${Math.round(times.total)} ms: ${shares}. Functions: ${functions.eager} compiled eagerly, ${functions.lazy} lazily, ${functions.unused} never.`;
  if (report.findings.length === 0) part("findings").append(create("p", {}, "Nothing stands out."));
  for (const { advice, cost, notes, place, summary } of report.findings) {
    const items = notes.map((note) =>
      create("li", {}, note.place ? `${note.text} at ${placeText(note.place)}` : note.text),
    );
    const where = create(
      "p",
      { class: "hint", title: place.file },
      `about ${Math.round(cost)} ms, ${percent(cost)} · ${placeText(place)} in ${place.function}`,
    );
    part("findings").append(
      create(
        "article",
        {},
        create("h3", {}, ...withCode(summary)),
        where,
        excerpt(place),
        create("ul", {}, ...items),
        create("p", {}, ...withCode(advice)),
      ),
    );
  }
}

function showFlame(focus) {
  const boxes = [];
  const draw = (index, left, width, depth) => {
    const [, name, place, time] = data.flame[index];
    const hue = 15 + ([...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % 35);
    const style = `left: ${left}%; width: ${width}%; top: ${depth * ROW}px; background: hsl(${hue} 85% 68%)`;
    boxes.push(
      Object.assign(
        create("div", { style, title: `${name} ${place}\n${time.toFixed(1)} ms, ${percent(time)}` }, name),
        { depth, onclick: () => showFlame(index) },
      ),
    );
  };
  const ancestors = [];
  for (let index = focus; index !== 0; index = data.flame[index][0]) ancestors.unshift(data.flame[index][0]);
  ancestors.forEach((index, depth) => draw(index, 0, 100, depth));
  const frames = new Map([[focus, { next: 0, depth: ancestors.length }]]);
  draw(focus, 0, 100, ancestors.length);
  data.flame.forEach(([parentIndex, , , time], index) => {
    const [parent, width] = [frames.get(parentIndex), (100 * time) / data.flame[focus][3]];
    if (index <= focus || parent === undefined || width < NARROWEST_BOX) return;
    frames.set(index, { next: parent.next, depth: parent.depth + 1 });
    draw(index, parent.next, width, parent.depth + 1);
    parent.next += width;
  });
  part("flame").replaceChildren(...boxes);
  part("flame").style.height = `${(boxes.reduce((most, box) => Math.max(most, box.depth), 0) + 1) * ROW}px`;
}

function showTimeline() {
  const bar = (x, width, fill, title, y = 0) =>
    create("rect", { x, width, y, height: ROW - 2 * y, fill }, create("title", {}, title));
  const at = (time) => (500 * time) / data.end;
  const lane = (name, bars) =>
    part("timeline").append(
      create("span", { title: name }, name),
      create("svg", { viewBox: `0 0 501 ${ROW}`, preserveAspectRatio: "none" }, ...bars),
    );
  const keys = [
    ...TIERS.map((name, tier) => [name, `var(--tier-${tier})`]),
    ["compiled", "CanvasText"],
    ["deoptimized, or a full collection", "var(--wrong)"],
  ];
  part("legend").append(
    `0 to ${Math.round(data.end)} ms`,
    ...keys.flatMap(([name, color]) => [create("i", { style: `background: ${color}` }), name]),
  );
  data.functions.slice(0, 15).forEach(({ columns, marks }, index) => {
    const runs = columns.map(([column, tier]) => bar(column, 1.1, `var(--tier-${tier})`, TIERS[tier], 3));
    lane(report.hotFunctions[index].place.function, [
      ...runs,
      ...marks.map(([time, isWrong, text]) =>
        bar(at(time), isWrong ? 1.2 : 0.5, isWrong ? "var(--wrong)" : "CanvasText", text),
      ),
    ]);
  });
  const pause = ([end, length, isFull]) =>
    bar(
      at(end - length),
      Math.max(at(length), 0.2),
      isFull ? "var(--wrong)" : "var(--quiet)",
      `${length.toFixed(1)} ms`,
    );
  lane("collections", data.pauses.map(pause));
}

function showShapes() {
  const children = Map.groupBy(data.shapes, (shape) => shape.parent);
  const drawing = create("svg", {});
  let [rows, right] = [0, 0];
  const pending = (children.get(null) ?? []).map((shape) => ({ shape, x: 1, isFirst: false })).reverse();
  while (pending.length > 0) {
    const { shape, x, from, isFirst } = pending.pop();
    const label =
      shape.label.length > LONGEST_LABEL ? `${shape.label.slice(0, LONGEST_LABEL - 1)}…` : shape.label || "?";
    const [y, width] = [(isFirst ? rows - 1 : rows++) * 28 + 2, label.length * 7.3 + 12];
    if (from !== undefined) drawing.append(create("path", { d: `M${x - 20} ${from + 10} h8 V${y + 10} H${x}` }));
    const title = create("title", {}, `${shape.label}\n${shape.place ? `made at ${shape.place}` : "built in"}`);
    drawing.append(
      create(
        "g",
        { class: shape.meets ? "meets" : "" },
        title,
        create("rect", { x, y, width, height: 20, rx: 4 }),
        create("text", { x: x + 6, y: y + 14 }, label),
      ),
    );
    pending.push(
      ...(children.get(shape.id) ?? [])
        .map((child, index) => ({ shape: child, x: x + width + 20, from: y, isFirst: index === 0 }))
        .reverse(),
    );
    right = Math.max(right, x + width);
  }
  Object.assign(drawing.style, { width: `${right + 2}px`, height: `${rows * 28}px` });
  part("shapes").append(drawing);
}

/** A comment such as `; app.js:12  text` leads the rows that came from that line. */
function listingRows(lines) {
  let line = "";
  return lines.map((text) => {
    const [, file, number, rest] = /^; (.*?):(\d+) {2}(.*)$/.exec(text) ?? [];
    if (file !== undefined) line = `${file}:${number}`;
    // The tables after the bytecode belong to no line.
    else if (/^(catch|constant) /.test(text)) line = "";
    return create(
      "div",
      { class: file === undefined ? "" : "comment", "data-line": line },
      file === undefined ? text : `; ${number}  ${rest}`,
    );
  });
}

function showCode(index) {
  const [{ bytecode, graph, lineTimes, machineCode, source }, { place }] = [
    data.functions[index],
    report.hotFunctions[index],
  ];
  const sourceRows = source.map((text, offset) => {
    const line = place.line + offset;
    return create(
      "div",
      { "data-line": `${place.file}:${line}` },
      `${(lineTimes[line] ? percent(lineTimes[line]) : "").padStart(4)} ${String(line).padStart(4)}  ${text}`,
    );
  });
  const absent = ["This function was not optimized by itself."];
  const stages = {
    Source: sourceRows,
    Bytecode: listingRows(bytecode),
    Graph: listingRows(graph ?? absent),
    "Machine code": listingRows(machineCode ?? absent),
  };
  part("code").replaceChildren(
    ...Object.entries(stages).map(([title, rows]) =>
      create("div", {}, create("h3", {}, title), create("div", { class: "rows" }, ...rows)),
    ),
  );
  const [hottest] = Object.keys(lineTimes).sort((left, right) => lineTimes[right] - lineTimes[left]);
  choose(`${place.file}:${hottest}`);
}

function choose(line, clicked) {
  for (const pane of document.querySelectorAll(".rows")) {
    const chosen = [...pane.children].filter((row) => row.classList.toggle("chosen", row.dataset.line === line));
    if (chosen.length > 0 && pane !== clicked) pane.scrollTop = chosen[0].offsetTop - 4 * ROW;
  }
}

showFindings();
showFlame(0);
showTimeline();
showShapes();
part("chooser").append(
  ...report.hotFunctions.map(({ place, time }, value) =>
    create("option", { value }, `${percent(time)} ${place.function} ${placeText(place)}`),
  ),
);
part("chooser").onchange = (event) => showCode(event.target.value);
part("code").onclick = ({ target }) => target.dataset.line && choose(target.dataset.line, target.parentNode);
if (data.functions.length > 0) showCode(0);
