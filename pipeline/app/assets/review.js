// One question at a time, with the evidence for each side and a key for each answer.

const QUOTED = 5;
const skipped = new Set();
const answers = []; // the ids of this tab's answers, for Undo
let queue = { version: null };

const questionKey = ({ row, alias, documents }) => JSON.stringify([row, alias, documents]);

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
  return el(
    "div",
    { class: "tools answers" },
    given.map(([key, text, act]) =>
      button([el("kbd", {}, key.toUpperCase()), el("bdi", {}, text)], act, { "aria-keyshortcuts": key }),
    ),
  );
}

async function questionCard(question, back) {
  const [person, ...others] = [question.row, ...question.others].map((id) => peopleById.get(id));
  // Questions about the rows that an answer may retire wait until the table has it.
  async function answer(request, ...retiring) {
    for (const each of main.querySelectorAll(".answers button")) each.disabled = true;
    const saved = await settle(request);
    if (saved) {
      answers.push(saved.id);
      queue.questions = queue.questions.filter((each) => each !== question);
      queue.left -= 1;
      for (const { id } of retiring) queue.waiting.add(id);
    }
    showView();
  }
  const { title, remark, choices, evidence } = (question.alias ? aliasQuestion : rowQuestion)(
    question,
    person,
    others,
    answer,
  );
  const [left, ...right] = await Promise.all(evidence);
  const skip = ["s", "Skip", () => (skipped.add(questionKey(question)), showView())];
  const sides = el("div", { class: "grid halves" }, left, right.length > 0 && stack(right));
  return el(
    "section",
    { class: "card question" },
    el("h3", { dir: "auto" }, title),
    quiet(remark),
    keyButtons([...choices, skip, back]),
    sides,
  );
}

const someoneElse = (options) => [
  "e",
  "Someone else…",
  () => openDialog("Who is it?", personPicker("Search for who it is", options)),
];

function rowQuestion({ chance, mentions }, person, others, answer) {
  // A full name outlives a lone word, and otherwise the larger row's name does.
  const fullness = (each) => [Number(/\S{3,} .*\S\S|\. .*\p{L}{3}/u.test(each.name)), sizeOf(each)];
  function survivor(other) {
    const [[isFull, size], [isOtherFull, otherSize]] = [fullness(person), fullness(other)];
    return (isFull - isOtherFull || size - otherSize) > 0 ? person : other;
  }
  function join(other) {
    const [row, gone] = survivor(other) === other ? [other, person] : [person, other];
    const passed = !others.includes(other) && { asked: person.id, others: others.map(({ id }) => id) };
    answer(
      { action: "join", row: row.id, other: gone.id, ...passed },
      person,
      ...(sizeOf(other) > sizeOf(person) ? [] : [other]),
    );
  }
  const same = (other, at) => [
    String(at + 1),
    `The same as ${other.name}${survivor(other) === other ? "" : `, shown as ${person.name}`}`,
    () => join(other),
  ];
  const keep = () => answer({ action: "keep", row: person.id, others: others.map(({ id }) => id) });
  return {
    title: `Who is ${person.name}?`,
    remark: `A row of ${counted(mentions, "mention")}, with a ${percent(chance)} chance that it is somebody in another row, or nobody.`,
    choices: [
      ...others.map(same),
      ["n", `A separate ${nouns()[0]}`, keep],
      someoneElse({ excluded: [person], onPick: join }),
      ["x", `Not a ${nouns()[0]}`, () => answer({ action: "move", selection: { row: person.id }, to: null }, person)],
    ],
    evidence: [
      personEvidence(person, { count: QUOTED }),
      ...others.map((each, at) => personEvidence(each, { key: at + 1, count: Math.ceil(3 / others.length) })),
    ],
  };
}

function aliasQuestion({ alias, mentions, documents: docs }, person, others, answer) {
  const selection = { row: person.id, alias, ...(docs.length ? { documents: docs } : {}) };
  const to = (whom) =>
    answer(
      { action: "move", selection, to: whom },
      ...(whom !== person.id && mentions >= sizeOf(person) ? [person] : []),
    );
  const candidates = [person, ...others];
  return {
    title: `Who is “${alias}” here?`,
    remark: `${counted(mentions, "mention")}${docs.length ? " in this document" : ""}, now linked to ${person.name}.`,
    choices: [
      ...candidates.map((each, at) => [String(at + 1), each.name, () => to(each.id)]),
      someoneElse({ excluded: [person], onPick: (other) => to(other.id), onNew: to, value: alias }),
      !docs.length && ["m", "Several people", () => answer({ action: "mixed", row: person.id, alias })],
      ["x", `Not a ${nouns()[0]}`, () => to(null)],
    ],
    evidence: [
      aliasEvidence(person, alias, docs),
      ...candidates.map((each, at) =>
        personEvidence(each, { key: at + 1, without: alias, count: others.length > 1 ? 1 : 2 }),
      ),
    ],
  };
}

async function aliasEvidence(person, alias, chosen) {
  const uses = (await ask("uses", { person: person.id })).filter(([text]) => text === alias);
  const docs = chosen.length ? chosen : [...new Set(uses.flatMap(([, , found]) => found))];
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
  const all = (await ask("uses", { person: person.id })).filter(([alias]) => alias);
  const byAlias = [...Map.groupBy(all, ([alias]) => alias)].map(([alias, uses]) => [
    alias,
    uses.flatMap((use) => use[2]),
  ]);
  byAlias.sort((one, other) => other[1].length - one[1].length);
  const merit = ([alias, role]) => 4 * (alias !== without) + 2 * (role === "named") + alias.includes(" ");
  const [alias, role, docs] = all.sort(
    (one, other) => merit(other) - merit(one) || other[2].length - one[2].length,
  )[0] ?? [null, null, []];
  const found = await fetchPassages({ person: person.id, alias, role }, spread(inOrder(new Set(docs)), count));
  const aliases = byAlias.slice(0, 4).map(([each, uses]) => `${each} (${number(uses.length)})`);
  const { firsts, lasts } = corpus.people;
  return el(
    "div",
    {},
    el("h4", { class: "side" }, key && el("kbd", {}, String(key)), personLink(person)),
    quiet(
      joined([
        counted(sizeOf(person), "mention"),
        firsts[person.index] && dateRange(firsts[person.index], lasts[person.index]),
        `as ${aliases.join(", ")}`,
      ]),
    ),
    found.map((doc) => documentPassages({ ...doc, passages: doc.passages.slice(0, 1) })),
  );
}

addEventListener("keydown", (event) => {
  const keyed = [...main.querySelectorAll(".answers button")].find(
    (each) => each.ariaKeyShortcuts === event.key.toLowerCase(),
  );
  if (!keyed || event.repeat || !isShortcut(event)) return;
  event.preventDefault();
  keyed.click();
});
