// One person's page.

function personView(person) {
  const { companions, quotations } = detailsOf(person);
  const fields = corpus.fields.map((field, index) => [field, person.values[index]]).filter(([, value]) => value);
  return el(
    "article",
    { class: "stack" },
    el(
      "div",
      { class: "profile" },
      el("a", { href: "#people", "aria-keyshortcuts": "Escape" }, "← All people"),
      el("h2", { tabindex: -1 }, person.name),
      el("p", {}, personTotals(person)),
      el(
        "dl",
        { class: "chips" },
        [...fields, ["id", String(person.id)]].map(([field, value]) =>
          el("div", {}, el("dt", {}, field), el("dd", {}, value)),
        ),
      ),
    ),
    corpus.periods.length > 1 && Boolean(person.first) && timelineCard(person),
    el("div", { class: "grid" }, aliasCard(person), sourceCard(person), companionCard(companions)),
    corpus.hasTexts &&
      card(
        "In the text",
        quotations.length < person.mentions &&
          `${number(quotations.length)} of ${number(person.mentions)}. All are in entities.sqlite.`,
        quotations.map(quote),
      ),
    correctionCard(person),
  );
}

function personTotals({ mentions, documents, descriptions, pronouns, first, last }) {
  const dates = first ? `, ${dateRange(first, last)}` : "";
  const tracked = corpus.tracked
    ? ` Also ${counted(descriptions, "description")} and ${counted(pronouns, "pronoun")}.`
    : "";
  return `Named ${counted(mentions, "time")} in ${number(documents)} of ${counted(total(everyone).documents, "document")}${dates}.${tracked}`;
}

function timelineCard(person) {
  const body = el("div", {}, timeline(person, calendarOf()));
  const choice = sourceMenu((source) => refill(body, timeline(person, calendarOf(source))));
  return el(
    "section",
    { class: "card" },
    el("div", { class: "card-head" }, el("h3", {}, "Prominence over time"), choice),
    body,
  );
}

function timeline(person, calendar) {
  const { periods } = calendar;
  if (!periods.length) return el("p", { class: "quiet" }, "This source has no dated documents.");
  const counts = countsOver(person, calendar);
  const shares = counts.map((count) => count.share);
  const figures = counts.map(({ mentions, documents, share }, index) => [
    periods[index].name,
    number(mentions),
    `${number(documents)} of ${number(periods[index].documents)}`,
    percent(share),
  ]);
  return [
    el("p", { class: "quiet" }, `The share of ${periodDocuments(calendar)} that name ${person.name}.`),
    timeChart(calendar, {
      label: `Prominence of ${person.name}. The figures follow.`,
      peak: largest(shares),
      draw: (top) => bars(periods, shares, top),
      explain: (index) =>
        `Named in ${number(counts[index].documents)} (${percent(shares[index])}), ${counted(counts[index].mentions, "time")}`,
    }),
    el(
      "details",
      {},
      el("summary", {}, "Figures"),
      simpleTable([capitalised(corpus.unit), "Mentions", "Documents", "Share"], figures),
    ),
  ];
}

// A list of bars whose tail is folded away.
function longBarList(rows) {
  const list = barList(rows);
  const tail = [...list.children].slice(12);
  return [
    list,
    tail.length > 0 &&
      el("details", {}, el("summary", {}, `${number(tail.length)} more`), el("ul", { class: "bar-list" }, tail)),
  ];
}

function aliasCard(person) {
  return card(
    "Aliases",
    "Mentions under each name.",
    longBarList(person.aliases.map(([label, size]) => ({ label, size, text: number(size) }))),
  );
}

function sourceCard(person) {
  const rows = [...totalsBy("source", person)]
    .filter(([index]) => index !== null)
    .map(([index, { documents: size }]) => ({
      label: sources[index].name,
      size,
      text: `${number(size)} of ${number(sources[index].documents)}`,
    }));
  rows.sort((one, other) => other.size - one.size);
  return rows.length > 0 && card("Sources", "Documents from each source.", longBarList(rows));
}

function companionCard(companions) {
  const rows = companions.map(([id, size]) => ({ label: personLink(peopleById.get(id)), size, text: number(size) }));
  return card(
    "Named with",
    rows.length ? "Documents that name both." : "Nobody else is named in the same documents.",
    barList(rows),
  );
}

function correctionCard(person) {
  function rename(choose) {
    const input = el("input", {
      placeholder: "The name to show",
      "aria-label": "The name to show",
      required: "",
      pattern: ".*\\S.*",
    });
    function onsubmit(event) {
      event.preventDefault();
      const other = input.value.trim();
      choose(`To be shown as ${other}`, [{ action: "rename", name: reference(person), other }]);
    }
    return el("form", { onsubmit }, input, el("button", {}, "Rename"));
  }
  const identify = (choose) => [
    personPicker("The same person as…", {
      excluded: person,
      onPick: (other) => choose(`The same person as ${other.name}`, [pairRow("same", other, person)]),
    }),
    el(
      "button",
      {
        onclick: () =>
          choose(
            "Not a person",
            person.aliases.map(([alias]) => ({ action: "not-person", name: narrowed(alias, person) })),
          ),
      },
      "Not a person",
    ),
  ];
  return card(
    "Correct this entry",
    "Decisions go into a corrections file for the next run.",
    decisionBox(`rename ${person.id}`, rename),
    decisionBox(`identify ${person.id}`, identify),
  );
}
