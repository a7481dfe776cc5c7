// The table of people, under a chart of its leaders or of those being compared.

const [LEADERS, ROWS] = [6, 50];
const IN_THE_NAME = ["field.given", "field.middle", "field.suffix"]; // and so only in a saved table

const compared = () =>
  (here().choices.compare ?? "")
    .split(",")
    .map((id) => id && peopleById.get(Number(id)))
    .filter(Boolean);
const comparing = (shown) =>
  [...new Set(shown)]
    .slice(-COLOURS.length)
    .map(({ id }) => id)
    .join(",");

// `key` names a column in the address and in a saved file. Those with an `href` hold counts.
function peopleColumns() {
  const { mentions, documents } = totals();
  const taking = (role, title) =>
    corpus.played.includes(role) && {
      key: role,
      title,
      kind: "wide",
      value: ({ index }) => totals(role).documents[index],
      href: (person) => passagesOf(person, { role }),
    };
  const tracked = (key) =>
    corpus.tracked &&
    !filterInWords() && {
      key,
      title: capitalised(key),
      kind: "wide figure",
      value: ({ index }) => corpus.people[key][index],
    };
  const fields = corpus.fields.map((name, at) => ({
    key: `field.${name}`,
    title: capitalised(name),
    kind: "field",
    value: ({ index }) => corpus.people.values[at][index] ?? "",
  }));
  return [
    { key: "name", title: "Name", kind: "name", value: (person) => person.name },
    ...fields,
    { key: "mentions", title: "Mentions", value: ({ index }) => mentions[index], href: passagesOf },
    { key: "documents", title: "Documents", kind: "wide", value: ({ index }) => documents[index], href: passagesOf },
    {
      key: "share",
      title: "Share",
      value: ({ index }) => documents[index] / (scope.size || 1),
      text: percent,
      href: passagesOf,
    },
    taking("authored", "Wrote"),
    taking("received", "Received"),
    tracked("descriptions"),
    tracked("pronouns"),
  ].filter(Boolean);
}

// Those who are in a document that passes the filter, the most mentioned first.
function ranking() {
  if (scope.ranking) return scope.ranking;
  // They come in that order. Until everyone is loaded, only the first page is filled.
  if (!filterInWords()) return (scope.ranking = Object.assign(people.slice(), { length: corpus.size }));
  const [{ mentions, documents }, authored, received] = Object.keys(roles).map((role) => totals(role));
  const seen = documents.map((count, index) => count + authored.documents[index] + received.documents[index]);
  const present = people.filter(({ index }) => seen[index]);
  return (scope.ranking = present.sort(
    (one, other) => mentions[other.index] - mentions[one.index] || seen[other.index] - seen[one.index],
  ));
}

// Text is compared without case and accents, and empty cells come last. A collator would take a second on a large table.
function sorted(rows, column, descending) {
  const plain = (value) =>
    typeof value === "number"
      ? value
      : (/[^\0-~]/.test(value) ? value.normalize("NFKD").replace(/\p{M}/gu, "") : value).toLowerCase();
  const [keys, sign] = [rows.map((row) => plain(column.value(row))), descending ? -1 : 1];
  const order = [...rows.keys()].filter((at) => keys[at] !== "");
  order.sort((one, other) => (keys[one] < keys[other] ? -sign : keys[one] > keys[other] ? sign : 0));
  return order.map((at) => rows[at]).concat(rows.filter((_, at) => keys[at] === ""));
}

async function peopleView() {
  const [chart, listing] = [el("div"), el("div")];
  let drawing;
  async function draw() {
    const { q = "", sort = "" } = here().choices;
    const matches = q.trim() ? await findPeople(q) : null;
    if (q !== (here().choices.q ?? "")) return;
    const [columns, sortKey] = [peopleColumns(), sort.replace(/^-/, "")];
    const column = (matches || sort !== "-mentions") && columns.find(({ key }) => key === sortKey);
    const found = matches?.map((match) => match.person) ?? ranking();
    if (column && (matches || scope.sorted?.by !== sort))
      scope.sorted = { by: matches ? null : sort, rows: sorted(found, column, sort.startsWith("-")) };
    const rows = column ? scope.sorted.rows : found;
    const aliases = new Map(matches?.map(({ person, alias }) => [person, alias]));
    refill(listing, peopleTable(rows, columns, aliases));
    drawChart();
  }
  function drawChart() {
    const chosen = compared();
    const shown = chosen.length ? chosen : here().choices.q ? [] : ranking().slice(0, LEADERS);
    const hint = chosen.length
      ? link(changed({ compare: null }), "Stop comparing")
      : el("span", { class: "quiet" }, "Tick any rows to compare them.");
    const title =
      chosen.length === 1
        ? `${fullLabel(chosen[0])} over time`
        : chosen.length
          ? "Prominence compared"
          : "Prominence over time";
    refill(chart, scope.calendar.length > 1 && timeCard(shown, title, hint));
  }
  function oninput() {
    remember({ q: input.value, sort: null });
    drawing = Promise.resolve(everyone()).then(draw);
  }
  async function onkeydown(event) {
    onArrows(event, input, listing.querySelectorAll("td.name a"));
    if (event.key !== "Enter" || event.target !== input) return;
    await drawing;
    listing.querySelector("td.name a")?.click();
  }
  const input = searchBox("Search any name or alias", oninput, {
    id: "search",
    value: here().choices.q,
  });
  await draw();
  return el(
    "div",
    { class: "stack", onkeydown },
    el("h2", { tabindex: -1, class: "unseen" }, capitalised(nouns()[1])),
    input,
    chart,
    listing,
  );
}

function peopleTable(rows, allColumns, aliases) {
  const { q, sort = q ? "" : "-mentions" } = here().choices;
  if (!rows.length)
    return el(
      "p",
      { class: "card empty" },
      q ? "Nobody by that name. " : "Nobody is named in these documents.",
      q && link(linkTo("texts", { q }), "Search the texts for it."),
    );
  const { shown, pager } = paged(rows, ROWS, nouns()[1]);
  const columns = allColumns.filter(
    ({ kind, key, value }) =>
      kind !== "field" || sort.endsWith(key) || (!IN_THE_NAME.includes(key) && shown.some(value)),
  );
  const kindOf = ({ kind = "", href }) => `${kind} ${href ? "figure" : ""}`;
  const hasTrend = scope.calendar.length > 1;

  function header(column) {
    const [first, second] = kindOf(column).includes("figure")
      ? [`-${column.key}`, column.key]
      : [column.key, `-${column.key}`];
    const order = sort === column.key ? "ascending" : sort === `-${column.key}` && "descending";
    return el(
      "th",
      { class: kindOf(column), "aria-sort": order },
      el("a", { id: `sort-${column.key}`, href: changed({ sort: sort === first ? second : first }) }, column.title),
    );
  }
  function cell(column, person) {
    const [value, alias] = [column.value(person), aliases.get(person) ?? person.name];
    const text = typeof value === "number" ? (column.text ?? number)(value) : value;
    const name = () => [personLink(person), alias !== person.name && el("small", {}, " as ", el("bdi", {}, alias))];
    // One stop for each row keeps Tab short. The person's page has these links too.
    const content =
      column.key === "name"
        ? name()
        : column.href && value
          ? el("a", { href: column.href(person), tabindex: -1 }, text)
          : text;
    return el("td", { class: kindOf(column), title: column.kind === "field" && value }, content);
  }
  function tick(person) {
    function onchange({ target }) {
      const others = compared().filter(({ id }) => id !== person.id);
      location.replace(
        changed({ compare: comparing(target.checked ? [...others, person] : others), page: here().choices.page }),
      );
    }
    return el("input", {
      type: "checkbox",
      id: `compare-${person.id}`,
      "aria-label": `Compare ${fullLabel(person)}`,
      checked: compared().includes(person),
      onchange,
    });
  }
  const row = (person) =>
    el(
      "tr",
      {},
      hasTrend && el("td", { class: "tick" }, tick(person)),
      columns.map((column) => cell(column, person)),
      hasTrend && el("td", { class: "trend" }, sparkline(person)),
    );
  const head = el(
    "tr",
    {},
    hasTrend && el("th", { class: "tick" }, el("span", { class: "unseen" }, "Compare")),
    columns.map(header),
    hasTrend && el("th", { class: "trend" }, `By ${unit()}`),
  );
  async function table() {
    await everyone();
    const [all, listed] = [peopleColumns(), rows.length === corpus.size && !rows.at(-1) ? ranking() : rows];
    return [
      ["entity_id", ...all.map(({ key }) => key.replace(/^field\./, ""))],
      ...listed.map((person) => [person.id, ...all.map(({ value }) => value(person))]),
    ];
  }
  return card(
    { title: counted(rows.length, ...nouns()), tools: csvButton(nouns()[1], table) },
    el("div", { class: "scrolling listing" }, el("table", {}, el("thead", {}, head), el("tbody", {}, shown.map(row)))),
    pager,
  );
}
