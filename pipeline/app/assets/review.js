// One question at a time, or a list of like ones, with the evidence for each side and a key for each answer.

const [QUOTED, QUOTED_IN_A_LIST] = [5, 2];
const skipped = new Set();
const answers = []; // the ids of this tab's answers, for Undo
const answered = new Set();
let [queue, fetched, asking] = [null, {}, Promise.resolve()];
let [showing, picked] = [[], null]; // the list on show, and the entry that has been opened

const questionKey = ({ row, alias, documents }) => JSON.stringify([row, alias, documents]);
const rowsOf = (question) => [question.row, ...question.others];

// After an undo, a question may be open again.
function forgetAnswers() {
  answered.clear();
  [queue, fetched, showing] = [null, {}, []];
}

async function reviewView() {
  // A large table's next questions take seconds to find, and the last ones serve meanwhile.
  if (fetched.version !== corpus.version) {
    const next = (fetched = { version: corpus.version, waiting: new Set() });
    // One request at a time, since a browser has few connections.
    const fetchLatest = async () => (next === fetched || !queue ? ask("review") : queue);
    asking = asking.then(fetchLatest, fetchLatest);
    next.ready = asking.then((found) => (queue = next === fetched ? found : (queue ?? found)));
  }
  const isOpen = (each) =>
    ![skipped, answered].some((keys) => keys.has(questionKey(each))) && rowsOf(each).every((id) => peopleById.has(id));
  await Promise.race([fetched.ready, ...(queue?.lists.flat().some(isOpen) ? [pause(150)] : [])]);
  const narrow = (lists, test) => lists.map((list) => list.filter(test)).filter((list) => list.length);
  const open = narrow(queue.lists, isOpen);
  // What is on show stays, so that a key never answers a question that has only just appeared.
  showing =
    narrow([showing, ...open], (each) => isOpen(each) && !rowsOf(each).some((id) => fetched.waiting.has(id)))[0] ?? [];
  if (!showing.includes(picked)) picked = null;
  const doubt = `By the model's estimate, about ${number(Math.round(queue.wrong))} of ${counted(queue.links, "link")} are still wrong. ${capitalised(counted(queue.left - queue.lists.length + open.length, "question"))} left, the most useful first.`;
  const back = answers.length > 0 && ["u", "Undo the last answer", () => undo(answers.pop())];
  const skip = ["s", "Skip", () => (showing.forEach((each) => skipped.add(questionKey(each))), showView())];
  const none = open.length
    ? "Applying your answers…"
    : "No question is left. You can still correct anyone, wherever you see a mistake.";
  const again =
    !open.length && skipped.size > 0 && button("Ask the skipped ones again", () => (skipped.clear(), showView()));
  const content = !showing.length
    ? el("div", { class: "card empty" }, el("p", {}, none), again, keyButtons([back]))
    : picked
      ? await questionCard(picked, [["b", "Back to the list", () => ((picked = null), showView())]])
      : await (showing.length > 1 ? listCard(showing, [skip, back]) : questionCard(showing[0], [skip, back]));
  return stack(el("div", {}, heading("Review"), quiet(doubt)), content);
}

// Questions about the rows that an answer may retire wait until the table has it.
async function answer(questions, request, ...retiring) {
  for (const each of main.querySelectorAll(".answers button")) each.disabled = true;
  const saved = await settle(request);
  if (saved) {
    answers.push(saved.id);
    showing = showing.filter((each) => !questions.includes(each));
    for (const each of questions) answered.add(questionKey(each));
    for (const { id } of retiring) fetched.waiting.add(id);
  }
  showView();
}

function posed(question) {
  const [person, ...others] = rowsOf(question).map((id) => peopleById.get(id));
  const give = (...reply) => answer([question], ...reply);
  return { person, others, ...(question.alias ? aliasQuestion : rowQuestion)(question, person, others, give) };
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

async function questionCard(question, extras) {
  const { title, remark, choices, evidence } = posed(question);
  const [left, ...right] = await Promise.all(evidence());
  const sides = el("div", { class: "grid halves" }, left, right.length > 0 && stack(right));
  return el(
    "section",
    { class: "card question" },
    el("h3", { dir: "auto" }, title),
    quiet(remark),
    keyButtons([...choices, ...extras]),
    sides,
  );
}

async function listCard(questions, extras) {
  async function entry(question, at) {
    const { person, others, likeliest } = posed(question);
    const { alias, documents, mentions } = question;
    const open = () => ((picked = question), showView());
    const sides = await Promise.all([
      alias
        ? aliasEvidence(person, alias, documents, QUOTED_IN_A_LIST, [
            `“${alias}” is `,
            personLink(person),
            el("small", {}, ` ${counted(mentions, "mention")}`),
          ])
        : personEvidence(person, { count: QUOTED_IN_A_LIST }),
      others.length > 0 && personEvidence(others[0], { without: alias, count: 1, opening: "Or is it " }),
    ]);
    const [, text, act] = likeliest ?? [null, "This is wrong…", open];
    const tools = keyButtons([[String(at + 1), text, act], likeliest && ["abcdefgh"[at], "Another answer…", open]]);
    return el("li", { class: "grid halves" }, sides[0], el("div", {}, sides[1], tools));
  }
  const confirm = () => answer(questions, { action: "confirm", questions });
  return el(
    "section",
    { class: "card question" },
    el(
      "h3",
      {},
      questions[0].alias
        ? "Are all these names linked rightly?"
        : `Is each of these a ${nouns()[0]} with no other row?`,
    ),
    quiet("Each is probably right. If one is not, give the key of its answer."),
    keyButtons([["y", "Yes, all of them", confirm], ...extras]),
    el("ol", { class: "entries" }, await Promise.all(questions.map(entry))),
  );
}

const someoneElse = (options) => [
  "e",
  "Someone else…",
  () => openDialog("Who is it?", personPicker("Search for who it is", options)),
];

function rowQuestion({ chance }, person, others, answer) {
  // A full name outlives a lone word, and otherwise the larger row's name does.
  const fullness = (each) => [Number(/\S{3,} .*\S\S|\. .*\p{L}{3}/u.test(each.name)), sizeOf(each)];
  function survivor(other) {
    const [[isFull, size], [isOtherFull, otherSize]] = [fullness(person), fullness(other)];
    return (isFull - isOtherFull || size - otherSize) > 0 ? person : other;
  }
  function join(other) {
    const [row, gone] = survivor(other) === other ? [other, person] : [person, other];
    const isOffered = others.includes(other);
    const passed = (!isOffered || row === person) && {
      asked: person.id,
      others: isOffered ? [] : others.map(({ id }) => id),
    };
    answer(
      { action: "join", row: row.id, other: gone.id, ...passed },
      person,
      ...(sizeOf(other) > sizeOf(person) ? [] : [other]),
    );
  }
  const same = (other, at) => [
    String(at + 1),
    `The same as ${fullLabel(other)}${survivor(other) === other ? "" : `, shown as ${person.name}`}`,
    () => join(other),
  ];
  const keep = () => answer({ action: "keep", row: person.id, others: others.map(({ id }) => id) });
  return {
    title: `Who is ${fullLabel(person)}?`,
    remark: `A row of ${sizeInWords(person)}, with a ${percent(chance)} chance that it is somebody in another row, or nobody.`,
    likeliest: others.map(same)[0],
    choices: [
      ...others.map(same),
      ["n", `A separate ${nouns()[0]}`, keep],
      someoneElse({ excluded: [person], onPick: join }),
      ["x", `Not a ${nouns()[0]}`, () => answer({ action: "move", selection: { row: person.id }, to: null }, person)],
    ],
    evidence: () => [
      personEvidence(person, { count: QUOTED }),
      ...others.map((each, at) => personEvidence(each, { key: at + 1, count: Math.ceil(3 / others.length) })),
    ],
  };
}

function aliasQuestion(question, person, others, answer) {
  const { alias, mentions, documents: docs } = question;
  const selection = { row: person.id, alias, ...(docs.length ? { documents: docs } : {}) };
  const to = (whom) =>
    answer(
      whom === person.id ? { action: "confirm", questions: [question] } : { action: "move", selection, to: whom },
      ...(whom !== person.id && mentions >= sizeOf(person) ? [person] : []),
    );
  const candidates = [person, ...others];
  return {
    title: `Who is “${alias}” here?`,
    remark: `${counted(mentions, "mention")}${docs.length ? ` in ${counted(docs.length, "document")}` : ""}, now linked to ${fullLabel(person)}.`,
    likeliest: others.length
      ? [
          "",
          `${mentions > 1 ? `All ${number(mentions)} are` : "It is"} ${fullLabel(others[0])}`,
          () => to(others[0].id),
        ]
      : null,
    choices: [
      ...candidates.map((each, at) => [String(at + 1), fullLabel(each), () => to(each.id)]),
      someoneElse({ excluded: [person], onPick: (other) => to(other.id), onNew: to, value: alias }),
      docs.length !== 1 && ["m", "Several people", () => answer({ action: "mixed", row: person.id, alias })],
      ["x", `Not a ${nouns()[0]}`, () => to(null)],
    ],
    evidence: () => [
      aliasEvidence(person, alias, docs, QUOTED, "The passages in question"),
      ...candidates.map((each, at) =>
        personEvidence(each, { key: at + 1, without: alias, count: others.length > 1 ? 1 : 2 }),
      ),
    ],
  };
}

async function aliasEvidence(person, alias, chosen, count, title) {
  const uses = chosen.length ? [] : (await ask("uses", { person: person.id })).filter(([text]) => text === alias);
  const docs = [...new Set([...chosen, ...uses.flatMap(([, , found]) => found)])];
  const found = await fetchPassages({ person: person.id, alias, role: null }, spread(inOrder(docs), count));
  const some = (doc) => documentPassages({ ...doc, passages: spread(doc.passages, Math.ceil(count / found.length)) });
  const all = docs.length > count && [" · ", link(address("passages", { person: person.id, alias }), "See all")];
  return el("div", {}, el("h4", { class: "side" }, title, all), found.map(some));
}

// Passages of the person's fullest names, which say most about who they are.
async function personEvidence(person, { key, opening, without, count }) {
  const docs =
    Object.values(roles)
      .map(({ starts, ends, documents }) => documents.slice(starts[person.index], ends[person.index]))
      .find((found) => found.length) ?? (await ask("uses", { person: person.id })).flatMap((use) => use[2]);
  const [found, aliases] = await Promise.all([
    fetchPassages({ person: person.id, role: null }, inOrder(spread(docs, 3 * count + 3))),
    aliasesOf(person),
  ]);
  const merit = ({ mention, origin }) => 4 * (mention !== without) + 2 * (origin === "text") + mention.includes(" ");
  const best = found
    .filter((doc) => doc.passages.length)
    .map((doc) => ({
      ...doc,
      passages: [doc.passages.reduce((one, other) => (merit(other) > merit(one) ? other : one))],
    }));
  const top = largest(best.map((doc) => merit(doc.passages[0])));
  const facts = [
    fieldOf(person, "role"),
    sizeInWords(person),
    activeDates(person),
    aliases.length > 1 &&
      `as ${aliases
        .slice(0, 4)
        .map(({ alias }) => alias)
        .join(", ")}`,
  ];
  return el(
    "div",
    {},
    el("h4", { class: "side" }, key && el("kbd", {}, String(key)), opening, personLink(person)),
    quiet(joined(facts)),
    spread(
      best.filter((doc) => merit(doc.passages[0]) === top),
      count,
    ).map((doc) => documentPassages(doc)),
  );
}

addEventListener("keydown", (event) => {
  const keyed = [...main.querySelectorAll(".answers button[aria-keyshortcuts]")].find(
    (each) => each.ariaKeyShortcuts === event.key.toLowerCase(),
  );
  if (!keyed || event.repeat || main.ariaBusy || !isShortcut(event)) return;
  event.preventDefault();
  keyed.click();
});
