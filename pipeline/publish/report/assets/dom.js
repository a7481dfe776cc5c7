// Building elements and wording numbers. Every string becomes a text node, so users' text is never parsed as markup.

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value != null) node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function refill(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

const number = new Intl.NumberFormat("en", { maximumFractionDigits: 3 }).format;
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const largest = (values) => values.reduce((one, other) => Math.max(one, other), -Infinity);

function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${number(Number((100 * share).toFixed(share < 0.1 ? 1 : 0)))}%`;
}

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const monthOf = (date) => MONTHS[date.slice(5, 7) - 1];
const dayOf = (date) => `${Number(date.slice(8, 10))} ${monthOf(date)}`;
const longDate = (date) => `${dayOf(date)} ${date.slice(0, 4)}`.replaceAll(" ", "\u00a0");
const dateRange = (first, last) => (first === last ? longDate(first) : `${longDate(first)} to ${longDate(last)}`);
