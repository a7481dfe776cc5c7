// The evidence: the passages behind a count or a search, and the whole of a document.

const [DOCUMENTS_ON_A_PAGE, DOUBTFUL_BELOW] = [20, 0.9];
const ORIGINS = { title: "Headline", sender: "From", recipient: "To", byline: "By", speaker: "Speaker" };
const ROLE_WORDS = { authored: "as author", received: "as recipient", repeated: "in repeated text" };

// The documents that a query covers, in order, and how many documents and mentions there are. The report holds fewer.
async function findPassages({ person: id, role = "named", alias, also, alsoRole = "named", period, in: source, as }) {
  const [person, other] = [id, also].map((each) => peopleById.get(Number(each)));
  const found = as
    ? countsOf((await describedAs(id, as)).map(([, doc]) => doc))
    : alias || role === "repeated"
      ? await quotedUses(person, role, alias)
      : appearances(person, role);
  const shared = other && appearances(other, alsoRole);
  const [periodIndex, sourceCode] = [periodCalled(period)?.index, corpus.documents.sources.values.indexOf(source)];
  const isCovered = (doc) =>
    scope.has[doc] &&
    (!also || shared?.has(doc)) &&
    (!period || documents.period[doc] === periodIndex) &&
    (!source || documents.source[doc] === sourceCode);
  const all = [...found.keys()].filter(isCovered);
  const held = editing ? found : await quotedUses(person, role, alias);
  const docs = inOrder(all.filter((doc) => held.has(doc)));
  return {
    docs,
    size: all.length,
    mentions: sum(all.map((doc) => found.get(doc))),
    quoted: sum(docs.map((doc) => held.get(doc))),
  };
}

async function quotedUses(person, role, alias) {
  const uses = await ask("uses", { person: person.id });
  return countsOf(uses.flatMap(([text, own, docs]) => (own === role && text === (alias ?? text) ? docs : [])));
}

const countsOf = (docs) => tally(docs.keys(), docs);
// Where a text gives the person this role in life: each place has its document's number and id, and the name's offset.
const describedAs = async (id, as) =>
  (await ask("findings", { person: Number(id) })).role.filter(([words]) => words.toLowerCase() === as.toLowerCase());

async function fetchPassages({ person, role = "named", alias, also, alsoRole = "named", as }, docs) {
  const places = as && new Set((await describedAs(person, as)).map(([, doc, , start]) => `${doc} ${start}`));
  const found = await ask("passages", {
    documents: docs,
    people: [person, also].filter((id) => id != null).map(Number),
  });
  const isWanted = (each) =>
    each.person === Number(person)
      ? each.role === (role ?? each.role) && each.mention === (alias ?? each.mention)
      : each.role === alsoRole;
  return found.map((doc) => ({
    ...doc,
    passages: doc.passages
      .map(unpacked)
      .filter((each) => isWanted(each) && (!as || places.has(`${doc.number} ${each.start}`))),
  }));
}

const unpacked = ([before, mention, after, person, probability, start, origin, page, role]) => ({
  before,
  mention,
  after,
  person,
  probability,
  start,
  origin,
  page,
  role,
});

// Only a web address becomes a link: another scheme could run something.
const webLink = (url, page) =>
  /^https?:\/\//i.test(url ?? "") &&
  el(
    "a",
    { href: page && !url.includes("#") ? `${url}#page=${page}` : url, target: "_blank", rel: "noreferrer" },
    "Original ↗",
  );
const sureness = (probability) => el("b", { class: "doubt" }, `${percent(probability)} sure`);
const originOf = (doc) => [
  doc.date ? longDate(doc.date) : periodCalled(doc.period)?.name,
  doc.source && el("bdi", {}, doc.source),
];

// With `named`, each passage says whose it is. `control` goes before the document's title.
function documentPassages(doc, { named, q, control } = {}) {
  const opening = ({ start, origin }) =>
    editing && linkTo("document", { id: doc.id, at: origin === "text" ? start : null, q });
  function item(each) {
    const person = peopleById.get(each.person);
    const remarks = [
      named && person && fullLabel(person),
      each.page && `page ${each.page}`,
      each.probability < DOUBTFUL_BELOW && sureness(each.probability),
    ];
    const name = el("mark", {}, each.mention || "(no name)");
    const words = [
      ORIGINS[each.origin] && el("small", {}, `${ORIGINS[each.origin]}: `),
      each.before,
      editing ? el("a", { href: opening(each), title: "Open the document here" }, name) : name,
      each.after,
    ];
    return el(
      "li",
      {},
      el("blockquote", { dir: "auto" }, words, remarks.some(Boolean) && el("small", {}, " ", joined(remarks))),
      person && editing?.mentionButton(doc, each),
    );
  }
  const title = el("bdi", { class: "title" }, doc.title || `Document ${doc.id}`);
  const head = joined([
    editing ? link(opening(doc.passages[0] ?? {}), title) : title,
    ...originOf(doc),
    webLink(doc.url, doc.passages[0]?.page),
  ]);
  return el("article", { class: "passages" }, el("h4", {}, control, head), growing("ul", {}, doc.passages, item, 5));
}

// Every page of a list of passages, as rows.
async function passageRows(docs, fetchSome) {
  const rows = [
    [
      "doc_id",
      "date",
      "source",
      "title",
      "url",
      "page",
      "start",
      "before",
      "mention",
      "after",
      "entity_id",
      "name",
      "probability",
    ],
  ];
  for (let at = 0; at < docs.length; at += 500) {
    for (const doc of await fetchSome(docs.slice(at, at + 500))) {
      for (const { page, start, before, mention, after, person, probability } of doc.passages) {
        rows.push([
          doc.id,
          doc.date,
          doc.source,
          doc.title,
          doc.url,
          page,
          start,
          before,
          mention,
          after,
          person,
          peopleById.get(person)?.name,
          person == null ? null : probability,
        ]);
      }
    }
  }
  return rows;
}

async function passagesView(query) {
  const [person, other] = [query.person, query.also].map((id) => peopleById.get(Number(id)));
  if (!person) return personView({ id: query.person });
  const { docs, size, mentions, quoted } = await findPassages(query);
  const { shown, pager } = paged(docs, DOCUMENTS_ON_A_PAGE, "documents");
  const limits = [
    query.alias && `as “${query.alias}”`,
    query.as && `called ${query.as}`,
    ROLE_WORDS[query.role],
    query.period && `in ${periodCalled(query.period)?.name ?? query.period}`,
    query.in && `in ${query.in}`,
  ];
  const all = other
    ? `${counted(size, "document")} with both`
    : `${counted(mentions, "mention")} in ${counted(size, "document")}`;
  const sample = `This is a sample: the report quotes ${number(quoted)}${query.alias ? "" : ` of ${all}`}. The workbench, “entitydb open”, has them all.`;
  const isSample = !editing && (quoted < mentions || (query.alias && (await isSampled(person))));
  const choosing = editing?.documentChoice(person, query.alias, docs);
  const found = await fetchPassages(query, shown);
  const tools = [choosing?.tools, csvButton("passages", () => passageRows(docs, (some) => fetchPassages(query, some)))];
  return stack(
    heading(
      personLink(person),
      other && [" and ", personLink(other)],
      limits.some(Boolean) && el("small", {}, " ", joined(limits, ", ")),
    ),
    card(
      {
        title: isSample ? "Passages" : all,
        subtitle: isSample ? sample : !corpus.hasTexts && "The table was fitted without the texts.",
        tools,
      },
      found.map((doc) => documentPassages(doc, { named: Boolean(other), control: choosing?.tick(doc) })),
      pager,
    ),
  );
}

async function isSampled(person) {
  return sum([...(await quotedUses(person, "named")).values()]) < sum([...appearances(person, "named", null).values()]);
}

async function textsView({ q = "" }) {
  function onsubmit(event) {
    event.preventDefault();
    location.hash = changed({ q: input.value });
  }
  const input = searchBox("Search the texts", null, { id: "search", value: q });
  const form = el("form", { class: "toolbar", onsubmit }, input, el("button", { class: "primary" }, "Search"));
  const hint = !editing
    ? "This searches only the passages that the report quotes. The workbench, “entitydb open”, searches the whole texts."
    : corpus.searchable
      ? 'Finds the documents with all the words. Put a phrase in "quotes", and a * after the start of a word.'
      : "This folder holds no texts. Run on the documents to search them.";
  const top = [el("h2", { tabindex: -1, class: "unseen" }, "Texts"), form, quiet(hint)];
  if (!q.trim()) return stack(top);
  const docs = inOrder((await ask("search", { query: q })).filter((doc) => scope.has[doc]));
  const { shown, pager } = paged(docs, DOCUMENTS_ON_A_PAGE, "documents");
  const fetchSome = async (some) =>
    (await ask("hits", { query: q, documents: some })).map((doc) => ({ ...doc, passages: doc.passages.map(unpacked) }));
  const found = (await fetchSome(shown)).map((doc) => documentPassages(doc, { q }));
  return stack(
    top,
    card(
      {
        title: counted(docs.length, "document"),
        tools: docs.length > 0 && csvButton("passages", () => passageRows(docs, fetchSome)),
      },
      found,
      pager,
    ),
  );
}
