// Pieces that several views use.

const MOST_OPTIONS = 300; // in a menu, past which its value is typed

// What tells a person from other rows of the same name: the role, and the id where that does not.
function distinction(person) {
  corpus.namesakes ??= new Map(corpus.people.namesakes.flatMap((ids) => ids.map((id) => [id, ids])));
  const ids = corpus.namesakes.get(person.id);
  if (!ids) return "";
  const role = fieldOf(person, "role");
  const isTelling = role && ids.filter((id) => fieldOf(peopleById.get(id), "role") === role).length === 1;
  return ` (${isTelling ? role : [role, `#${person.id}`].filter(Boolean).join(", ")})`;
}

const personName = (person) => [
  el("bdi", {}, person.name),
  distinction(person) !== "" && el("small", {}, distinction(person)),
];
const fullLabel = (person) => person.name + distinction(person);

// Whatever the filter.
function sizeInWords(person) {
  const mentions = sum([...appearances(person, "named", null).values()]);
  const others = sizeOf(person) - mentions;
  return counted(mentions, "mention") + (others ? ` and ${number(others)} as author or recipient` : "");
}

function activeDates({ index }) {
  const [first, last] = [corpus.people.firsts, corpus.people.lasts].map((days) => days[index]);
  const written = (day) => String(day).padStart(8, "0").replace(/(....)(..)/, "$1-$2-");
  return first > 0 && dateRange(written(first), written(last));
}

function card({ title, subtitle, tools }, ...content) {
  const head = el(
    "div",
    { class: "card-head" },
    el("div", {}, el("h3", {}, title), subtitle && quiet(subtitle)),
    tools && el("div", { class: "tools" }, tools),
  );
  return el("section", { class: "card" }, head, content);
}

const heading = (...title) => el("h2", { tabindex: -1, dir: "auto" }, title);
const stack = (...children) => el("div", { class: "stack" }, children);

// Content that is built only once it is asked for.
function folded(title, build) {
  const box = el(
    "details",
    { ontoggle: () => box.children.length === 1 && box.append(build()) },
    el("summary", {}, title),
  );
  return box;
}

function simpleTable(headings, rows) {
  const row = (tag, cells) =>
    el(
      "tr",
      {},
      cells.map((content, at) => el(tag, { class: at > 0 && "figure" }, content)),
    );
  return el(
    "div",
    { class: "scrolling" },
    el(
      "table",
      {},
      el("thead", {}, row("th", headings)),
      el(
        "tbody",
        {},
        rows.map((cells) => row("td", cells)),
      ),
    ),
  );
}

// The items of the page that the address names, and the links to its neighbours.
function paged(items, size, noun) {
  const last = Math.max(Math.ceil(items.length / size), 1);
  const page = Math.min(Math.max(Math.floor(here().choices.page) || 1, 1), last);
  const step = (name, to) =>
    to >= 1 && to <= last && to !== page && el("a", { class: "button", href: changed({ page: to }) }, name);
  const span = `${number((page - 1) * size + 1)}–${number(Math.min(page * size, items.length))} of ${number(items.length)} ${noun}`;
  const pager =
    last > 1 &&
    el(
      "div",
      { class: "pager" },
      page > 2 && step("First", 1),
      step("Previous", page - 1),
      el("span", {}, span),
      step("Next", page + 1),
      page < last - 1 && step("Last", last),
    );
  return { shown: items.slice((page - 1) * size, page * size), pager };
}

// A list that starts short. Each press of its button makes it five times as long.
function growing(tag, attributes, items, draw, size) {
  const list = el(tag, attributes);
  const more = button(
    "",
    () =>
      grow(5 * list.children.length)
        ?.querySelector("a, button")
        ?.focus(),
    { class: "plain" },
  );
  function grow(length) {
    const added = items.slice(list.children.length, length).map(draw);
    fill(list, {}, added);
    more.hidden = length >= items.length;
    more.textContent = `Show more (${number(items.length - length)} left)`;
    return added[0];
  }
  grow(size);
  return [list, more];
}

// `describe` gives each row, the largest first, a `name`, a `size` and the `href` of its passages.
// A `person`, a `text` for the size, an `action` and the `cells` to save are optional.
function barCard({ title, subtitle, columns }, rows, describe = (row) => row) {
  if (!rows.length) return null;
  const top = describe(rows[0]).size;
  function item(row) {
    const { name, person, size, text = number(size), href, action } = describe(row);
    const count = el(
      "a",
      { href, class: "figure", "aria-label": `Passages of ${person ? fullLabel(person) : name}: ${text}` },
      text,
    );
    const subject = person ? personLink(person) : link(href, el("bdi", {}, name));
    return el("li", {}, el("div", { style: `--size:${(100 * size) / top}%` }, subject, count), action?.());
  }
  const tools = csvButton(title, () => [
    columns,
    ...rows.map(describe).map((row) => row.cells ?? [row.person ? fullLabel(row.person) : row.name, row.size]),
  ]);
  return card({ title, subtitle, tools }, growing("ul", { class: "bar-list" }, rows, item, 8));
}

function searchBox(name, oninput, attributes = {}) {
  return el("input", {
    type: "search",
    placeholder: name,
    "aria-label": name,
    autocomplete: "off",
    dir: "auto",
    oninput,
    ...attributes,
  });
}

// Moves among `items` with the arrow keys, from and back to the `input` above them.
function onArrows(event, input, items) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [input, ...items];
  if (!step || !stops.includes(event.target)) return;
  event.preventDefault();
  stops[stops.indexOf(event.target) + step]?.focus();
}

// A search box whose matches are buttons. With `onNew`, what was typed can also name somebody who has no row.
function personPicker(name, { excluded = [], onPick, onNew, value = "" }) {
  const matches = el("div", { class: "choices" });
  let suggesting;
  const choice = (text, remark, onclick) => button([el("bdi", {}, text), " ", el("small", {}, remark)], onclick);
  async function suggest() {
    const typed = input.value.trim();
    const found = (await findPeople(typed)).filter(({ person }) => !excluded.includes(person)).slice(0, 6);
    if (typed !== input.value.trim()) return;
    const remark = ({ person, alias }) =>
      [alias !== person.name && `as ${alias}`, fieldOf(person, "role"), sizeInWords(person), `#${person.id}`]
        .filter(Boolean)
        .join(" · ");
    refill(
      matches,
      found.map((match) => choice(match.person.name, remark(match), () => onPick(match.person))),
      typed !== "" &&
        (onNew
          ? choice(typed, `a new ${nouns()[0]}`, () => onNew(typed))
          : !found.length && quiet("Nobody by that name.")),
    );
  }
  async function onkeydown(event) {
    onArrows(event, input, matches.querySelectorAll("button"));
    if (event.key !== "Enter" || event.target !== input) return;
    event.preventDefault();
    if (event.repeat) return; // the key that opened the dialog is still down
    await suggesting;
    matches.querySelector("button")?.click();
  }
  const input = searchBox(name, () => (suggesting = suggest()), { value });
  if (value) suggesting = suggest();
  return el("div", { class: "picker", onkeydown }, input, matches);
}

function filterInWords() {
  const { from, to, source, ...columns } = scope.filter;
  const [first, last] = [from, to].map((label) => label && (periodCalled(label)?.name ?? label));
  const parts = [
    first && first === last ? first : [first && `from ${first}`, last && `up to ${last}`].filter(Boolean).join(" "),
    source && `source is ${source}`,
    ...Object.entries(columns).map(([name, value]) => `${name.slice(COLUMN.length)} is ${value}`),
  ].filter(Boolean);
  return parts.length ? `Filter: ${parts.join("; ")} (${counted(scope.size, "document")}).` : "";
}

// A choice among `options`, each a value and its name, that goes into the address under `key`.
function menu(key, name, all, options) {
  const value = scope.filter[key] ?? "";
  const attributes = {
    id: `filter-${key}`,
    "aria-label": name,
    onchange: ({ target }) => (location.hash = changed({ [key]: target.value })),
  };
  if (options.length > MOST_OPTIONS && !["from", "to"].includes(key)) {
    const list = el(
      "datalist",
      { id: `values-${key}` },
      options.slice(0, 10 * MOST_OPTIONS).map(([value]) => el("option", { value })),
    );
    return [el("input", { ...attributes, list: list.id, placeholder: all, value }), list];
  }
  const known = options.some(([each]) => each === value) || !value ? options : [[value, value], ...options];
  return el(
    "select",
    { ...attributes, class: value && "chosen" },
    [["", all], ...known].map(([each, text]) =>
      el("option", { value: each, selected: each === value }, shortened(text, 60)),
    ),
  );
}

async function filterBar() {
  const valuesOf = ({ values }) => values.map((value) => [value, value]);
  const columnMenu = async (name) => menu(COLUMN + name, name, `Any ${name}`, valuesOf(await columnOf(name)));
  const active = corpus.columns.filter((name) => COLUMN + name in scope.filter);
  const idle = corpus.columns.filter((name) => !active.includes(name));
  const [labels, sources] = [periods.map(({ label, name }) => [label, name]), valuesOf(corpus.documents.sources)];
  const opened = el("span");
  async function open({ target }) {
    refill(opened, target.value && (await columnMenu(target.value)));
  }
  const controls = [
    labels.length > 1 && [menu("from", "From", "From the start", labels), menu("to", "Up to", "To the end", labels)],
    sources.length > 1 && menu("source", "Source", "All sources", sources),
    await Promise.all(active.map(columnMenu)),
    idle.length > 0 &&
      el(
        "select",
        { "aria-label": "Filter by a column", onchange: open },
        el("option", { value: "" }, "Filter by…"),
        idle.map((name) => el("option", { value: name }, name)),
      ),
    opened,
  ];
  const clear = link(changed(Object.fromEntries(Object.keys(scope.filter).map((key) => [key, null]))), "Clear");
  return [
    el("div", { class: "toolbar", role: "group", "aria-label": "Filter" }, controls),
    filterInWords() !== "" && el("p", { class: "in-force" }, filterInWords(), " ", clear),
  ];
}
