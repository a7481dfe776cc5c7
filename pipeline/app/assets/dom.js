// Building elements, wording numbers and saving files. Every string becomes a text node, so users' text is never markup.

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (label, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, label);
const quiet = (...children) => el("p", { class: "quiet" }, children);
const joined = (parts, between = " · ") => parts.filter(Boolean).map((part, at) => [at > 0 && between, part]);

function refill(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

// A place for what is still being fetched.
function later(promise) {
  const box = el("div", { "aria-busy": true });
  promise.catch((error) => quiet(error.message)).then((content) => refill(box, content).removeAttribute("aria-busy"));
  return box;
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const number = new Intl.NumberFormat("en", { maximumFractionDigits: 3 }).format;
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const largest = (values) => values.reduce((one, other) => Math.max(one, other), 0);
const sum = (values) => values.reduce((one, other) => one + other, 0);
const shortened = (text, length) => ([...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text);

// Up to `count` items, from all over a list.
function spread(items, count) {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, step) => items[Math.floor(((step + 0.5) * items.length) / length)]);
}

function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${number(Number((100 * share).toFixed(share < 0.1 ? 1 : 0)))}%`;
}

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const monthOf = (date) => MONTHS[date.slice(5, 7) - 1];
const dayOf = (date) => `${Number(date.slice(8, 10))} ${monthOf(date)}`;
const longDate = (date) => `${dayOf(date)} ${date.slice(0, 4)}`.replaceAll(" ", "\u00a0");
const dateRange = (first, last) => (first === last ? longDate(first) : `${longDate(first)} to ${longDate(last)}`);

function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name.replace(/[\\/:*?"<>|]+/g, " ") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function csvCell(value) {
  if (typeof value === "number") return value;
  const text = (value ?? "").replace(/^(?='*(?:[\t\r\n]|\s*[=+\-@＝＋－＠]))/, "'"); // so that no spreadsheet runs it
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// `rows()` gives the header and every row, and may be asynchronous.
function csvButton(name, rows) {
  async function save() {
    const lines = (await rows()).map((row) => `${row.map(csvCell).join(",")}\r\n`);
    saveFile(`${name}.csv`, new Blob(["\ufeff", ...lines], { type: "text/csv" })); // the mark tells Excel that it is UTF-8
  }
  return button("CSV", save, { "aria-label": `Save ${name} as CSV` });
}
