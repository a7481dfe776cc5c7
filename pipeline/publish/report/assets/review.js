// The questions on which the model is unsure, each with its possible answers.

const pairRow = (action, one, other) => ({ action, name: reference(one), other: reference(other) });

function reviewView() {
  const list = el("ol", { class: "stack questions" });
  const draw = (question, index) =>
    el(
      "li",
      { class: "card" },
      (question.kind === "pair" ? pairQuestion : linkQuestion)(question, `question ${index}`),
    );
  const introduction = questions.length
    ? "Doubtful links, and rows that may be one person. Those that could move most mentions come first. Answer as many as you like, then download the corrections."
    : "The model has no doubtful links and no rows that may be one person. You can still correct anyone from their own page.";
  return el(
    "div",
    { class: "stack" },
    el("div", {}, el("h2", { tabindex: -1 }, "Review"), el("p", { class: "quiet" }, introduction)),
    list,
    paged(list, questions, draw, 25),
  );
}

function pairQuestion({ people: ids, probability }, key) {
  const [one, other] = ids.map((id) => peopleById.get(id));
  const side = (person) =>
    el(
      "div",
      {},
      el(
        "p",
        {},
        el("b", {}, personLink(person)),
        ` ${counted(person.mentions, "mention")} in ${counted(person.documents, "document")}`,
      ),
      el(
        "p",
        { class: "quiet" },
        `As ${person.aliases
          .slice(0, 4)
          .map(([alias]) => alias)
          .join("; ")}`,
      ),
      corpus.hasTexts && detailsOf(person).quotations.slice(0, 1).map(quote),
    );
  return [
    el("h3", {}, `Are ${one.name} and ${other.name} one person?`),
    el("p", { class: "quiet" }, `Kept apart, with a ${percent(probability)} chance that they are one.`),
    el("div", { class: "grid" }, side(one), side(other)),
    decisionBox(key, (choose) => [
      el("button", { onclick: () => choose("One person", [pairRow("same", one, other)]) }, "Yes, one person"),
      el(
        "button",
        { onclick: () => choose("Different people", [pairRow("different", one, other)]) },
        "No, different people",
      ),
    ]),
  ];
}

function linkQuestion({ people: ids, quotations, starts, nearby }, key) {
  const [linked, runnerUp] = ids.map((id) => peopleById.get(id));
  const suggested = linked ?? runnerUp;
  const [, mention, , , doc_id] = quotations[0];
  function controls(choose) {
    const rowsFor = (name) => starts.map((start) => ({ action: "link", name, doc_id, start }));
    const linkTo = (person) => choose(person.name, rowsFor(reference(person)));
    const linkToNew = (name) => choose(`${name}, a new person`, rowsFor(`${name} #new`));
    return [
      el("button", { onclick: () => linkTo(suggested) }, `Yes, ${suggested.name}`),
      runnerUp && runnerUp !== suggested && el("button", { onclick: () => linkTo(runnerUp) }, `No, ${runnerUp.name}`),
      el(
        "button",
        {
          onclick: () =>
            choose(
              "Not a person",
              starts.map((start) => ({ action: "not-person", doc_id, start })),
            ),
        },
        "Not a person",
      ),
      personPicker("No, someone else…", { excluded: suggested, onPick: linkTo, onNew: linkToNew }),
    ];
  }
  return [
    el("h3", {}, `Does “${mention}” here mean `, personLink(suggested), "?"),
    el(
      "p",
      { class: "quiet" },
      `${counted(starts.length, "mention")} in this document${linked ? "" : ", now linked to nobody"}.`,
    ),
    quotations.slice(0, corpus.hasTexts ? undefined : 1).map(quote),
    nearby.length > 0 && el("p", { class: "quiet nearby" }, `Named nearby: ${nearby.join("; ")}`),
    decisionBox(key, controls),
  ];
}
