// The first view: the most prominent people over time, and the table of everyone.

const CHARTED = 6;

function peopleView() {
  const state = { query: "", calendar: calendarOf(), period: undefined, column: "Mentions", descending: true };
  const [overview, head, body, footer] = [el("div"), el("tr"), el("tbody", { onkeydown: moveByArrow }), el("div")];
  const status = el("p", { class: "quiet", role: "status" });
  const columns = peopleColumns();

  function update(change) {
    Object.assign(state, change);
    const rows = rowsIn({ period: state.period, source: state.calendar.source }, findPeople(state.query));
    refill(overview, state.calendar.periods.length > 1 && rows.length > 0 && overviewChart(rows, state.calendar));
    overview.classList.toggle("wide", Boolean(state.query)); // on a phone it would push the matches out of sight
    sortRows(
      rows,
      columns.find((column) => column.id === state.column),
      state.descending,
    );
    columns.forEach((column, index) => {
      const order = state.descending ? "descending" : "ascending";
      head.children[index].setAttribute("aria-sort", column.id === state.column ? order : "none");
    });
    status.textContent = rows.length === people.length ? "" : `${number(rows.length)} of ${number(people.length)}`;
    const draw = (row) =>
      el(
        "tr",
        {},
        columns.map((column) => el("td", { class: column.class }, column.show(row, state.calendar))),
      );
    const empty = people.length
      ? "Nobody matches. Try fewer letters, or more documents."
      : "No names were found in these documents.";
    refill(footer, paged(body, rows, draw, 100), !rows.length && el("p", { class: "empty" }, empty));
  }

  function heading(column) {
    const onclick = () =>
      update({
        column: column.id,
        descending: column.id === state.column ? !state.descending : column.class.includes("figure"),
      });
    return el(
      "th",
      { scope: "col", class: column.class, title: column.hint },
      column.key ? el("button", { onclick }, column.title) : column.title,
    );
  }

  const search = el("input", {
    id: "search",
    type: "search",
    placeholder: "Search any name or alias",
    "aria-label": "Search any name or alias",
    "aria-keyshortcuts": "/",
    oninput: () => update({ query: search.value }),
    onkeydown(event) {
      if (event.key === "Enter") body.querySelector("a")?.click();
      if (event.key === "ArrowDown") moveByArrow(event, body.firstElementChild);
    },
  });
  const menus = [
    menu(capitalised(corpus.unit), `All ${corpus.unit}s`, state.calendar.periods, (period) => update({ period })),
    sourceMenu((source) => update({ calendar: calendarOf(source) })),
  ];
  refill(head, columns.map(heading));
  update({});
  return el(
    "div",
    { class: "stack" },
    el("div", { class: "toolbar" }, search, menus, status),
    overview,
    el(
      "section",
      { class: "card listing" },
      el("table", { "aria-label": "People" }, el("thead", {}, head), body),
      footer,
    ),
  );
}

function peopleColumns() {
  const count = (title, key, hint, narrow = "") => ({
    id: title,
    title,
    hint,
    class: `figure ${narrow}`,
    key,
    show: (row) => number(key(row)),
  });
  const field = (title, index) => {
    const key = ({ person }) => person.values[index] || null;
    return { id: `field ${index}`, title: capitalised(title), class: "field", key, show: key };
  };
  const isUsed = (column) => people.some((person) => column.key({ person }));
  return [
    {
      id: "Name",
      title: "Name",
      class: "name",
      key: ({ person }) => person.name,
      show: ({ person }) => personLink(person),
    },
    corpus.fields.map(field).filter(isUsed),
    count("Mentions", (row) => row.mentions, "Mentions by name"),
    corpus.tracked &&
      count(
        "Other",
        ({ person }) => person.descriptions + person.pronouns,
        "Descriptions and pronouns, in all documents",
        "wide",
      ),
    count("Documents", (row) => row.documents, "Documents that name this person", "wide"),
    {
      ...count("Share", (row) => row.share, "Share of documents that name this person"),
      show: (row) => percent(row.share),
    },
    corpus.periods.length > 1 && {
      title: `By ${corpus.unit}`,
      class: "trend",
      hint: "Share of each period's documents, scaled to this person's peak",
      show: ({ person }, calendar) => sparkline(person, calendar),
    },
  ]
    .flat()
    .filter(Boolean);
}

function rowsIn(scope, found) {
  const size = total(everyone, scope).documents;
  const rows = found.map((person) => {
    const { mentions, documents } = total(person, scope);
    return { person, mentions, documents, share: documents / (size || 1) };
  });
  return scope.period === undefined && scope.source === undefined ? rows : rows.filter((row) => row.documents);
}

const collator = new Intl.Collator("en", { sensitivity: "base", numeric: true });

// Empty cells go last in either direction.
function sortRows(rows, { key }, descending) {
  rows.sort((one, other) => {
    const [first, second] = [key(one), key(other)];
    if (first === null || second === null) return (first === null) - (second === null);
    return (descending ? -1 : 1) * (typeof first === "number" ? first - second : collator.compare(first, second));
  });
}

function overviewChart(rows, calendar) {
  const charted = [...rows]
    .sort((one, other) => other.documents - one.documents)
    .slice(0, CHARTED)
    .map((row) => row.person);
  const shares = charted.map((person) => countsOver(person, calendar).map((count) => count.share));
  const key = (series) => el("i", { class: `key series-${series}` });
  const highlight = (series) => () => {
    for (const path of chart.querySelectorAll(".line"))
      path.classList.toggle("faded", series !== null && !path.matches(`.series-${series}`));
  };
  const highlighter = (series) => ({
    onpointerenter: highlight(series),
    onfocusin: highlight(series),
    onpointerleave: highlight(null),
    onfocusout: highlight(null),
  });
  const chart = card(
    "Prominence over time",
    `The share of ${periodDocuments(calendar)} that name the leading people below.`,
    el(
      "ul",
      { class: "legend" },
      charted.map((person, series) => el("li", highlighter(series), key(series), personLink(person))),
    ),
    timeChart(calendar, {
      label: `Prominence of ${charted.map((person) => person.name).join(", ")}`,
      peak: largest(shares.flat()),
      draw: (top) => shares.map((series, index) => line(calendar.periods, series, top, index)).reverse(),
      explain: (index) =>
        charted.map((person, series) =>
          el("span", {}, key(series), `${percent(shares[series][index])} ${person.name}`),
        ),
    }),
  );
  return chart;
}

function moveByArrow(event, row) {
  const here = event.target.closest("tr");
  row ??= { ArrowDown: here?.nextElementSibling, ArrowUp: here?.previousElementSibling }[event.key];
  if (!row) return;
  event.preventDefault();
  row.querySelector("a").focus();
}
