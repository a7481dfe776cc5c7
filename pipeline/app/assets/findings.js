// Who people are, what they are quoted as saying, and the share of each group of them.

const MEASURES = { named: "People named", quoted: "People quoted", mentions: "Mentions" };
const GENDERS = ["woman", "man", "other", ""];
const MOST_VALUES = 30; // of a column of people, past which its menu would be no help

const fieldOf = (person, name) => corpus.people.values[corpus.fields.indexOf(name)]?.[person.index] ?? "";

// The cards of a person's page that need the whole database.
async function findingCards(person) {
  const found = await ask("findings", { person: person.id });
  const [described, quotations] = [found.role, found.quotation].map((rows) => rows.filter(([, doc]) => scope.has[doc]));
  const place = ([, , id, at], ...text) => link(linkTo("document", { id, at }), text);
  const byRole = [...Map.groupBy(described, ([role]) => role.toLowerCase()).values()];
  const rows = byRole.map((uses) => ({
    name: uses[0][0],
    size: new Set(uses.map(([, doc]) => doc)).size,
    href: passagesOf(person, { as: uses[0][0] }),
  }));
  rows.sort((one, other) => other.size - one.size);
  const quotation = (row) =>
    el(
      "li",
      { dir: "auto" },
      `“${shortened(row[0], 400)}” `,
      place(row, row[4] ? longDate(row[4]) : row[2]),
      row[5] < DOUBTFUL_BELOW && el("small", {}, " ", sureness(row[5])),
    );
  const tools = csvButton(`quotations of ${person.name}`, () => [
    ["words", "doc_id", "date", "probability"],
    ...quotations.map(([words, , id, , ...rest]) => [words, id, ...rest]),
  ]);
  const facts = [...found.listed, found.basis && ["gender rests on", found.basis]].filter(Boolean);
  return stack(
    facts.length > 0 && chips(facts),
    found.candidates && el("div", { class: "tools" }, button("Roster…", () => rosterDialog(person, found.candidates))),
    el(
      "div",
      { class: "grid halves" },
      barCard(
        { title: "Roles", subtitle: "Documents", columns: ["role", "documents"] },
        rows,
      ),
      quotations.length > 0 &&
        card(
          { title: counted(quotations.length, "quotation"), tools },
          growing("ul", { class: "quotations" }, quotations, quotation, 4),
        ),
    ),
  );
}

function genderDialog(person) {
  const choice = (gender) =>
    button(capitalised(gender) || "Leave empty", () => settle({ action: "gender", row: person.id, gender }));
  openDialog(`The gender of ${person.name}`, el("div", { class: "tools" }, GENDERS.map(choice)));
}

function rosterDialog(person, candidates) {
  const choose = (id) => settle({ action: "roster", row: person.id, roster_id: id });
  const choice = ([name, id, ...cells]) =>
    el("li", { dir: "auto" }, button(name, () => choose(id)), " ", shortened(cells.filter(Boolean).join(" · "), 120));
  const typed = el("input", { required: true });
  const onsubmit = (event) => (event.preventDefault(), choose(typed.value.trim()));
  openDialog(
    `Who is ${person.name} in the roster?`,
    el("form", { class: "toolbar", onsubmit }, el("label", {}, "Another id ", typed), el("button", {}, "Give this id")),
    el("div", { class: "tools" }, button("Not in the roster", () => choose(""))),
    el("ul", { class: "quotations" }, candidates.map(choice)),
  );
}

async function sharesView(choices) {
  const [withins, ofs] = editing ? await ask("groupings") : block("shares").choices;
  const pick = (key, options, usual) => (options.includes(choices[key]) ? choices[key] : usual);
  const request = {
    measure: pick("measure", Object.keys(MEASURES), "named"),
    of: pick("of", ofs, "gender"),
    within: pick("within", withins, ""),
    known: Boolean(editing && choices.known),
    documents: filterInWords() ? corpus.documents.numbers.filter((doc) => scope.has[doc]) : null,
  };
  const all = editing
    ? await ask("shares", request)
    : block("shares").tables[request.within].filter((row) => row.measure === request.measure);
  const label = (row, column) => row[column] ?? "not known";
  const values = [...new Set(all.filter((row) => row.count).map((row) => label(row, request.of)))];
  const only = pick("only", values, "");
  const wanted = new Set(only ? [only] : values);
  const rows = all.filter((row) => row.total && wanted.has(label(row, request.of)));
  if (values.length > MOST_VALUES) rows.sort((one, other) => other.count - one.count);
  const controls = [
    shareMenu("measure", "Count", request.measure, Object.entries(MEASURES)),
    shareMenu(
      "of",
      "By",
      request.of,
      ofs.map((name) => [name, name]),
    ),
    shareMenu(
      "within",
      "Within each",
      request.within,
      withins.map((name) => [name, name || "(the whole corpus)"]),
    ),
    values.length <= MOST_VALUES &&
      shareMenu(
        "only",
        "Show",
        only,
        ["", ...values].map((each) => [each, each || "all"]),
      ),
    editing &&
      shareMenu("known", "Unknown values", request.known ? "1" : "", [
        ["", "counted"],
        ["1", "left out"],
      ]),
  ];
  const { shown, pager } = paged(rows, ROWS, "rows");
  const group = (row) =>
    peopleById.has(row.entity_id) ? fullLabel(peopleById.get(row.entity_id)) : label(row, request.of);
  const behind = (row) =>
    linkTo("group", {
      measure: request.measure,
      of: request.of,
      within: request.within,
      values: JSON.stringify([request.of === "name" ? row.entity_id : row[request.of], row[request.within]]),
    });
  const cells = (row) => [
    el("bdi", {}, [request.within && label(row, request.within), group(row)].filter(Boolean).join(" · ")),
    [editing && row.count ? link(behind(row), number(row.count)) : number(row.count), ` of ${number(row.total)}`],
    percent(row.share),
    `${percent(row.low)} to ${percent(row.high)}`,
    el("span", {
      class: "interval",
      style: `--low:${100 * row.low}%;--high:${100 * row.high}%;--at:${100 * row.share}%`,
    }),
    number(row.documents),
    number(row.unknown),
    row.versus_rest === "unclear" ? row.versus_rest : el("b", {}, row.versus_rest),
  ];
  const subtitle = joined(
    [
      request.measure !== "mentions" && "A person counts once in each document.",
      "The interval allows for the number of documents and for doubtful links.",
      !editing && filterInWords() !== "" && "This report's shares are of all documents, whatever the filter.",
    ],
    " ",
  );
  const tools = all.length > 0 && csvButton("shares", () => [Object.keys(all[0]), ...all.map(Object.values)]);
  const headings = ["Group", "Count", "Share", "95% interval", "", "Documents", "Not known"];
  headings.push(request.within && "Against the rest");
  return stack(
    heading("Shares"),
    el("div", { class: "toolbar" }, controls),
    card(
      { title: `${MEASURES[request.measure]}, by ${request.of}`, subtitle, tools },
      rows.length ? simpleTable(headings, shown.map(cells)) : quiet("There is nobody to count."),
      pager,
    ),
  );
}

// The passages behind one count of the shares.
async function groupView({ measure, of, within = "", values }) {
  const [group, stratum] = JSON.parse(values);
  const found = await ask("members", { measure, of, within, group, stratum });
  const places = Map.groupBy(found.documents.keys(), (at) => found.documents[at]);
  const docs = inOrder([...places.keys()].filter((doc) => scope.has[doc]));
  const peopleIn = (doc) => places.get(doc).map((at) => found.people[at]);
  const fetchSome = async (some) =>
    (await ask("passages", { documents: some, people: [...new Set(some.flatMap(peopleIn))] })).map((doc) => ({
      ...doc,
      passages: doc.passages
        .map(unpacked)
        .filter(({ role, person }) => role === "named" && peopleIn(doc.number).includes(person)),
    }));
  const { shown, pager } = paged(docs, DOCUMENTS_ON_A_PAGE, "documents");
  const name = of === "name" ? fullLabel(peopleById.get(group)) : `${of} ${group ?? "not known"}`;
  return stack(
    heading(joined([`${MEASURES[measure]}: ${name}`, within && `${within} ${stratum ?? "not known"}`], ", ")),
    card(
      { title: counted(docs.length, "document"), tools: csvButton("passages", () => passageRows(docs, fetchSome)) },
      (await fetchSome(shown)).map((doc) => documentPassages(doc, { named: true })),
      pager,
    ),
  );
}

function shareMenu(key, name, value, options) {
  const onchange = ({ target }) => (location.hash = changed({ [key]: target.value }));
  const option = ([each, text]) => el("option", { value: each, selected: each === value }, shortened(text, 60));
  return el("label", {}, `${name} `, el("select", { id: `shares-${key}`, onchange }, options.map(option)));
}
