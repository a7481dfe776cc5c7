// Pieces that several views use.

const personLink = (person) => el("a", { href: `#person/${person.id}` }, el("bdi", {}, person.name));

const card = (title, subtitle, ...content) =>
  el("section", { class: "card" }, el("h3", {}, title), subtitle && el("p", { class: "quiet" }, subtitle), content);

function quote([before, mention, after, probability, docId, date, source, title], index, all) {
  const sharesCaption = all[index + 1]?.[4] === docId && all[index + 1][3] === probability;
  const origin = [date && longDate(date), source, title ?? docId].filter(Boolean);
  return el(
    "figure",
    { class: "quote" },
    el("blockquote", { dir: "auto" }, before, el("mark", {}, mention), after),
    !sharesCaption &&
      el(
        "figcaption",
        { title: `Document ${docId}` },
        origin.map((part, index) => [index > 0 && " · ", el("bdi", {}, part)]),
        probability < 0.95 && el("span", { class: "doubt" }, `${percent(probability)} sure`),
      ),
  );
}

function simpleTable(headings, rows) {
  const row = (tag, cells) =>
    el(
      "tr",
      {},
      cells.map((content, index) => el(tag, { class: index ? "figure" : null }, content)),
    );
  return el(
    "table",
    {},
    el("thead", {}, row("th", headings)),
    el(
      "tbody",
      {},
      rows.map((cells) => row("td", cells)),
    ),
  );
}

// A choice among periods or sources, which calls back with an index, or with undefined for all of them.
function menu(label, all, parts, onChoose) {
  const onchange = ({ target }) => onChoose(target.value ? Number(target.value) : undefined);
  const options = parts.map((part) => el("option", { value: part.index }, part.name));
  return parts.length > 1 && el("select", { "aria-label": label, onchange }, el("option", { value: "" }, all), options);
}

const sourceMenu = (onChoose) => menu("Source", "All sources", sources.slice(0, 200), onChoose);

const periodDocuments = ({ source }) =>
  `each ${corpus.unit}'s documents${source === undefined ? "" : ` from ${sources[source].name}`}`;

// Draws a long list a page at a time. Returns the button that adds the next page to `container`.
function paged(container, items, draw, size) {
  const more = el("button", { class: "more", onclick: () => addPage()?.querySelector("a, button")?.focus() });
  function addPage() {
    const page = items.slice(container.childElementCount, container.childElementCount + size).map((item, index) => draw(item, container.childElementCount + index));
    container.append(...page);
    const left = items.length - container.childElementCount;
    more.hidden = !left;
    more.textContent = `Show ${number(Math.min(size, left))} more of ${number(left)}`;
    return page[0];
  }
  container.replaceChildren();
  addPage();
  return more;
}

// A search box whose matches are buttons. With `onNew`, what was typed can also name somebody who has no row.
function personPicker(label, { excluded, onPick, onNew }) {
  const matches = el("div", { class: "choices" });
  const choice = (name, remark, onclick) => el("button", { onclick }, name, " ", el("small", {}, remark));
  function suggest({ target }) {
    const typed = target.value.trim();
    if (!typed) return refill(matches);
    const found = findPeople(typed)
      .filter((person) => person !== excluded)
      .slice(0, 6);
    refill(
      matches,
      found.map((person) => choice(person.name, counted(person.mentions, "mention"), () => onPick(person))),
      onNew
        ? choice(typed, "a new person", () => onNew(typed))
        : !found.length && el("span", { class: "quiet" }, "Nobody by that name."),
    );
  }
  return el(
    "div",
    { class: "picker" },
    el("input", { type: "search", placeholder: label, "aria-label": label, oninput: suggest }),
    matches,
  );
}

// `controls(choose)` builds the ways to answer. Once one is chosen, they give way to the answer and an Undo button.
function decisionBox(question, controls) {
  const box = el("div", { class: "decision" });
  function draw() {
    const decision = decisions.get(question);
    const undo = el("button", { onclick: () => record(null) }, "Undo");
    refill(
      box,
      decision
        ? [el("span", { class: "answer" }, decision.answer), undo]
        : controls((answer, rows) => record({ answer, rows })),
    );
  }
  function record(decision) {
    decide(question, decision);
    draw();
    box.querySelector("button, input").focus();
  }
  draw();
  return box;
}
