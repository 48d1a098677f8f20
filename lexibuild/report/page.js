"use strict";

const PAGE = 25;
const byId = (id) => document.getElementById(id);
// One array for each column; a row is an index into them.
const data = JSON.parse(byId("data").textContent);
const everyRow = data.phrase.map((_, row) => row);
const body = byId("table").tBodies[0];
const alphabet = new Intl.Collator(body.lang);

let order = { column: "frequency", direction: -1 };
let sorted = [];
let matching = [];
let searchable = null;

// Lower-casing İ leaves a combining dot, which goes with the other accents.
const fold = (text) =>
  text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/ı/g, "i").replace(/’/g, "'");
const signed = (score) => (score < 0 ? "−" : "+") + Math.abs(score).toFixed(2);

// Strings are appended as text nodes, so nothing in a review can become markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function tableRow(row) {
  const quote = element("blockquote", "", data.before[row], element("mark", "", data.marked[row]), data.after[row]);
  const phrase = element("b", "", data.phrase[row]);
  phrase.title = data.variants[row];
  return element(
    "tr",
    data.positive[row] ? "positive" : "negative",
    element("td", "", phrase, quote),
    element("td", "number", signed(data.score[row])),
    element("td", "number", data.confidence[row]?.toFixed(2) ?? ""),
    element("td", "number", data.frequency[row].toLocaleString("en")),
  );
}

function showMore(count) {
  body.append(...matching.slice(body.rows.length, body.rows.length + count).map(tableRow));
  byId("more").hidden = body.rows.length === matching.length;
}

function sort() {
  const { column, direction } = order;
  const values = data[column];
  const compare = column === "phrase" ? alphabet.compare : (a, b) => a - b;
  sorted = everyRow.slice().sort((a, b) => direction * compare(values[a], values[b]));
  for (const header of byId("table").tHead.rows[0].cells) {
    header.ariaSort = header.dataset.column !== column ? null : direction > 0 ? "ascending" : "descending";
  }
  filter();
}

function filter() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const polarity = byId("polarity").value;
  const pattern = byId("pattern").value;
  const least = Number(byId("confidence").value);
  if (words.length) {
    searchable ??= everyRow.map((row) => fold(`${data.phrase[row]} ${data.subject[row]} ${data.variants[row]}`));
  }
  matching = sorted.filter(
    (row) =>
      (!polarity || data.positive[row] === (polarity === "positive")) &&
      (!pattern || data.pattern[row] === pattern) &&
      (data.confidence[row] ?? 1) >= least &&
      words.every((word) => searchable[row].includes(word)),
  );
  const [found, all] = [matching, everyRow].map((rows) => rows.length.toLocaleString("en"));
  byId("status").textContent = `${found} of ${all} phrases`;
  body.replaceChildren();
  showMore(PAGE);
  draw();
}

const canvas = byId("plot");
const MARGIN = { left: 52, right: 18, top: 10, bottom: 42 };
const decades = Math.ceil(Math.log10(data.frequency.reduce((a, b) => Math.max(a, b), 10)));

// Where a frequency (on a log scale) and a score lie on the canvas.
function scales() {
  const width = canvas.clientWidth - MARGIN.left - MARGIN.right;
  const height = canvas.clientHeight - MARGIN.top - MARGIN.bottom;
  return {
    x: (frequency) => MARGIN.left + (width * Math.log10(Math.max(frequency, 1))) / decades,
    y: (score) => MARGIN.top + (height * (1 - score)) / 2,
  };
}

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  const { x, y } = scales();
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, { strokeStyle: colour("line"), fillStyle: colour("faint") });
  for (const score of [-1, -0.5, 0, 0.5, 1]) {
    pen.strokeRect(x(1), y(score), x(10 ** decades) - x(1), 0);
    pen.fillText(score ? signed(score).slice(0, -1) : "0", MARGIN.left - 18, y(score));
  }
  for (let power = 0; power <= decades; power++) {
    pen.strokeRect(x(10 ** power), y(1), 0, y(-1) - y(1));
    pen.fillText((10 ** power).toLocaleString("en", { notation: "compact" }), x(10 ** power), y(-1) + 14);
  }
  pen.fillText("frequency", x(10 ** (decades / 2)), y(-1) + 32);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText("score", -y(0), 8);
  pen.restore();

  const fills = [colour("negative"), colour("positive")];
  const size = matching.length > 300 ? 3 : 6;
  const drawn = new Set(); // most phrases are rare, and fall on the same few spots
  pen.globalAlpha = 0.6;
  for (const row of matching) {
    const [left, top] = [Math.round(x(data.frequency[row])), Math.round(y(data.score[row]))];
    if (drawn.has(left * 4096 + top)) continue;
    drawn.add(left * 4096 + top);
    pen.fillStyle = fills[Number(data.positive[row])];
    pen.fillRect(left - size / 2, top - size / 2, size, size);
  }
}

function point(event) {
  const { x, y } = scales();
  let [nearest, least] = [null, 20];
  for (const row of matching) {
    const distance = Math.hypot(x(data.frequency[row]) - event.offsetX, y(data.score[row]) - event.offsetY);
    if (distance < least) [nearest, least] = [row, distance];
  }
  if (nearest === null) return;
  const figures = `: ${signed(data.score[nearest])}, seen ${data.frequency[nearest].toLocaleString("en")} times`;
  byId("pointed").replaceChildren(element("b", "", data.phrase[nearest]), figures);
}

byId("table").tHead.addEventListener("click", (event) => {
  const column = event.target.closest("th")?.dataset.column;
  if (!column) return;
  order = { column, direction: column === order.column ? -order.direction : column === "phrase" ? 1 : -1 };
  sort();
});
byId("filters").addEventListener("input", filter);
byId("more").addEventListener("click", () => showMore(4 * PAGE));
canvas.addEventListener("pointermove", point);
canvas.addEventListener("pointerdown", point);
addEventListener("resize", draw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
sort();
