// One person: when, where, under which names and with whom. Every count leads to its passages.

function personView({ id }) {
  const person = peopleById.get(Number(id));
  if (!person)
    return stack(
      heading("No such row"),
      quiet(`Nobody has the id ${id}. The row may have been joined to another, or removed.`),
    );
  const found = companions(person);
  const uses = editing && ask("uses", { person: person.id });
  const pairs = (title, subtitle, rows, choices = {}) =>
    barCard({ title, subtitle, columns: ["name", "documents"] }, rows, ({ other, shared }) => ({
      name: other.name,
      size: shared,
      person: other,
      href: passagesOf(person, { also: other.id, ...choices }),
    }));
  const toCompare = link(linkTo("people", { compare: comparing([...compared(), person]) }), "Compare with others");
  return stack(
    profile(person, uses),
    scope.calendar.length > 1 &&
      totals().documents[person.index] > 0 &&
      timeCard([person], `${fullLabel(person)} over time`, toCompare),
    el(
      "div",
      { class: "grid" },
      later(aliasCard(person, uses)),
      corpus.documents.sources.values.length > 1 && sourceCard(person),
      pairs("Named with", "Documents that name both.", found),
      pairs("Wrote to", "Messages.", companions(person, "authored", "received"), {
        role: "authored",
        alsoRole: "received",
      }),
      pairs("Heard from", "Messages.", companions(person, "received", "authored"), {
        role: "received",
        alsoRole: "authored",
      }),
    ),
    editing && later(findingCards(person)),
    el("div", { class: "grid halves" }, later(sampleCard(person)), found.length > 1 && networkCard(person, found)),
  );
}

function profile(person, uses) {
  const { values } = corpus.people;
  const [{ index }, { mentions, documents }] = [person, totals()];
  const taken = (role, words) =>
    totals(role).documents[index] > 0 &&
    link(passagesOf(person, { role }), `${words} ${counted(totals(role).documents[index], "document")}`);
  const counts = [
    link(passagesOf(person), `${counted(mentions[index], "mention")} in ${counted(documents[index], "document")}`),
    taken("authored", "wrote or spoke in"),
    taken("received", "received"),
    !filterInWords() && activeDates(person),
  ];
  const line = el("p", {}, joined(counts));
  uses?.then((found) => {
    const repeats = sum(
      found.filter(([, role]) => role === "repeated").map(([, , docs]) => docs.filter((doc) => scope.has[doc]).length),
    );
    if (repeats)
      line.append(
        " · ",
        link(passagesOf(person, { role: "repeated" }), `${number(repeats)} more in repeated text, not counted`),
      );
  });
  const fields = [["id", String(person.id)], ...corpus.fields.map((name, at) => [name, values[at][index]])].filter(
    ([, value]) => value,
  );
  return el(
    "div",
    { class: "profile" },
    el("div", {}, heading(person.name), line, chips(fields)),
    editing?.personActions(person),
  );
}

const chips = (pairs) =>
  el(
    "dl",
    { class: "chips" },
    pairs.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", { dir: "auto" }, value))),
  );

// The report knows each alias's count only for the whole corpus.
async function aliasCard(person, uses) {
  const counts = uses
    ? (await uses)
        .filter(([, role]) => role !== "repeated")
        .map(([alias, role, docs]) => ({ alias, role, size: docs.filter((doc) => scope.has[doc]).length }))
    : (await aliasesOf(person)).map(({ alias, uses }) => ({ alias, role: "named", size: uses }));
  const rows = counts
    .filter(({ alias, size }) => alias && size)
    .sort((one, other) => other.size - one.size)
    .map(({ alias, role, size }) => ({
      name: alias,
      size,
      text: role === "named" ? number(size) : `${number(size)} ${role === "authored" ? "as author" : "as recipient"}`,
      href: passagesOf(person, { alias, role: role === "named" ? null : role }),
      action: () =>
        editing?.moveButton(`“${alias}”, wherever it is now ${person.name}`, person, { row: person.id, alias }, alias),
    }));
  return barCard(
    {
      title: "Aliases",
      subtitle: uses || !filterInWords() ? "Mentions." : "Mentions, whatever the filter.",
      columns: ["alias", "mentions"],
    },
    rows,
  );
}

function sourceCard(person) {
  const sizes = [...tally(documentsOf(person), documents.source)]
    .filter(([code]) => code >= 0)
    .sort((one, other) => other[1] - one[1]);
  const describe = ([code, size]) => {
    const [name, all] = [corpus.documents.sources.values[code], scope.bySource.get(code) ?? size];
    return {
      name,
      size,
      text: `${number(size)} of ${number(all)}`,
      cells: [name, size, all],
      href: passagesOf(person, { in: name }),
    };
  };
  return barCard(
    { title: "Sources", subtitle: "Documents that name them.", columns: ["source", "documents", "source_documents"] },
    sizes,
    describe,
  );
}

async function sampleCard(person) {
  const query = { person: person.id };
  const { docs, mentions } = await findPassages(query);
  const found = await fetchPassages(query, spread(docs, 4));
  const one = (doc) => documentPassages({ ...doc, passages: spread(doc.passages, 1) });
  const all = link(passagesOf(person), editing ? `All ${counted(mentions, "passage")}` : "All that are quoted");
  return (
    docs.length > 0 && card({ title: "Passages", subtitle: "A few, from first to last.", tools: all }, found.map(one))
  );
}
