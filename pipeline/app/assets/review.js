// One question at a time, with the evidence for each side and a key for each answer.

const QUOTED = 5;
const skipped = new Set();
const answers = []; // the ids of this tab's answers, for Undo
let queue = { version: null };
let reviewKeys = {};

const questionKey = ({ kind, row, others, alias, documents }) =>
  JSON.stringify([kind, row, alias || others, documents[0]]);

async function reviewView() {
  // The question on show stays, so that a key never answers one that has only just appeared.
  const showing = queue.showing;
  if (queue.version !== corpus.version)
    queue = { ...(await ask("review")), version: corpus.version, waiting: new Set() };
  const isOpen = (each) =>
    !skipped.has(questionKey(each)) && [each.row, ...each.others].every((id) => peopleById.has(id));
  const open = queue.questions.filter(isOpen);
  const ready = open.filter((each) => ![each.row, ...each.others].some((id) => queue.waiting.has(id)));
  const question = ready.find((each) => questionKey(each) === showing) ?? ready[0];
  queue.showing = question && questionKey(question);
  const doubt = `By the model's estimate, about ${number(Math.round(queue.wrong))} of ${counted(queue.links, "link")} are still wrong. ${capitalised(counted(Math.max(queue.left - queue.questions.length, 0) + open.length, "question"))} left, the most useful first.`;
  const back = answers.length > 0 && ["u", "Undo the last answer", () => undo(answers.pop())];
  const none = open.length
    ? "Applying your answers…"
    : "No question is left. You can still correct anyone, wherever you see a mistake.";
  const again =
    !open.length && skipped.size > 0 && button("Ask the skipped ones again", () => (skipped.clear(), showView()));
  const content = question
    ? await questionCard(question, back)
    : el("div", { class: "card empty" }, el("p", {}, none), again, keyButtons([back]));
  return stack(el("div", {}, heading("Review"), quiet(doubt)), content);
}

// Each choice is a key, a label and an action.
function keyButtons(choices) {
  const given = choices.filter(Boolean);
  reviewKeys = Object.fromEntries(given.map(([key, , act]) => [key, act]));
  return el(
    "div",
    { class: "tools answers" },
    given.map(([key, text, act]) =>
      button([el("kbd", {}, key.toUpperCase()), el("bdi", {}, text)], act, { "aria-keyshortcuts": key }),
    ),
  );
}

async function questionCard(question, back) {
  const { kind, alias, chance, mentions, documents: docs } = question;
  const [person, ...others] = [question.row, ...question.others].map((id) => peopleById.get(id));
  const selection = kind === "name" ? { row: person.id, alias, documents: docs } : { row: person.id };
  async function answer(request, ...moved) {
    reviewKeys = {};
    const saved = await settle(request);
    if (saved) {
      answers.push(saved.id);
      queue.questions = queue.questions.filter((each) => each !== question);
      queue.left -= 1;
      for (const id of moved) queue.waiting.add(id);
    }
    showView();
  }
  const to = (whom) =>
    answer(
      { action: "move", selection, to: whom },
      ...(whom !== person.id && mentions >= sizeOf(person) ? [person.id] : []),
    );
  const someoneElse = () =>
    openDialog(
      "Who is it?",
      personPicker("Search for who it is, or name somebody new", {
        excluded: [person],
        onPick: (other) => to(other.id),
        onNew: to,
        value: alias,
      }),
    );
  const nobody = ["x", `Not a ${nouns()[0]}`, () => to(null)];
  const pair = { row: others[0]?.id, other: person.id };
  const [title, remark, choices] = {
    pair: () => [
      `Is ${person.name} the same as ${others[0].name}?`,
      `Kept apart, with a ${percent(chance)} chance that they are one.`,
      [
        ["y", `Yes: show both as ${others[0].name}`, () => answer({ action: "join", ...pair }, person.id)],
        ["n", "No, they differ", () => answer({ action: "separate", ...pair })],
      ],
    ],
    person: () => [
      `Is ${person.name} a ${nouns()[0]}?`,
      `A ${percent(chance)} chance that this is a firm, a place or a stray word.`,
      [
        ["y", "Yes", () => answer({ action: "keep", row: person.id })],
        ["n", "No: remove the row", () => to(null)],
      ],
    ],
    name: () => [
      `Who is “${alias}” here?`,
      `${counted(mentions, "mention")} in ${counted(docs.length, "document")}, now linked to ${person.name}.`,
      [
        ...[person, ...others].map((each, at) => [String(at + 1), each.name, () => to(each.id)]),
        ["e", "Someone else…", someoneElse],
        docs.length > 1 && ["m", "Several people", () => answer({ action: "mixed", row: person.id, alias })],
        nobody,
      ],
    ],
  }[kind]();
  const asked = kind === "name" ? aliasEvidence(person, alias, docs) : personEvidence(person, { count: QUOTED - 1 });
  const candidates =
    kind === "name"
      ? [person, ...others].map((each, at) =>
          personEvidence(each, { key: at + 1, without: alias, count: others.length > 1 ? 1 : 2 }),
        )
      : others.map((each) => personEvidence(each, { count: QUOTED - 1 }));
  const [left, ...right] = await Promise.all([asked, ...candidates]);
  const skip = ["s", "Skip", () => (skipped.add(questionKey(question)), showView())];
  return el(
    "section",
    { class: "card question" },
    el("h3", { dir: "auto" }, title),
    quiet(remark),
    keyButtons([...choices, skip, back]),
    el("div", { class: "grid halves" }, left, right.length > 0 && stack(right)),
  );
}

async function aliasEvidence(person, alias, docs) {
  const found = await fetchPassages({ person: person.id, alias, role: null }, spread(inOrder(docs), QUOTED));
  const some = (doc) => documentPassages({ ...doc, passages: spread(doc.passages, Math.ceil(QUOTED / found.length)) });
  return el(
    "div",
    {},
    el(
      "h4",
      { class: "side" },
      "The passages in question",
      docs.length > QUOTED && [" · ", link(address("passages", { person: person.id, alias }), "See all")],
    ),
    found.map(some),
  );
}

// Passages of the person's fullest names, which say most about who they are.
async function personEvidence(person, { key, without, count }) {
  const uses = (await ask("uses", { person: person.id }))
    .filter(([alias]) => alias)
    .sort((one, other) => other[2].length - one[2].length);
  const rest = uses.filter(([alias]) => alias !== without);
  const [alias, role, docs] = rest.find(([each]) => each.includes(" ")) ?? rest[0] ?? uses[0] ?? [null, null, []];
  const found = await fetchPassages({ person: person.id, alias, role }, spread(inOrder(new Set(docs)), count));
  const { firsts, lasts } = corpus.people;
  return el(
    "div",
    {},
    el("h4", { class: "side" }, key && el("kbd", {}, String(key)), personLink(person)),
    quiet(
      joined([
        counted(sizeOf(person), "mention"),
        firsts[person.index] && dateRange(firsts[person.index], lasts[person.index]),
        `as ${uses
          .slice(0, 4)
          .map(([each, , all]) => `${each} (${number(all.length)})`)
          .join(", ")}`,
      ]),
    ),
    found.map((doc) => documentPassages({ ...doc, passages: doc.passages.slice(0, 1) })),
  );
}

addEventListener("keydown", (event) => {
  const act = here().view === "review" && !event.repeat && isShortcut(event) && reviewKeys[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  act();
});
