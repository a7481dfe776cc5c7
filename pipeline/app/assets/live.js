// The workbench's answers, from its server, and the news of what each decision changed.

const [WAITING, RESTING] = [100, 2000]; // milliseconds between looks at the server
const OWN_VIEWS = { document: documentView, group: groupView, review: reviewView, decisions: decisionsView };

let pending = null; // this tab's latest decision, until the files have it
let saving = Promise.resolve();
let timer, gathered;
let isLost = false;

// A view may want dozens of small answers, which travel together.
function ask(topic, request = {}) {
  if (!["passages", "spellings", "uses"].includes(topic)) return post(topic, request);
  if (!gathered) {
    const questions = [];
    gathered = { questions, answers: pause(0).then(() => ((gathered = null), post("several", questions))) };
  }
  const at = gathered.questions.push([topic, request]) - 1;
  return gathered.answers.then((answers) => answers[at]);
}

async function post(topic, request) {
  const response = await fetch(topic, { method: "POST", body: JSON.stringify(request) }).catch(() => null);
  if (!response || response.status === 403)
    throw new Error(
      "The workbench has been closed. Your decisions are saved. Start “entitydb open” again, and use its new address.",
    );
  if (!response.ok)
    throw new Error((await response.json().catch(() => ({}))).error ?? "The server failed. Its terminal says why.");
  return response.json();
}

function tell(kind, lines, ...buttons) {
  const bar = document.getElementById("status");
  const [first, ...others] = lines;
  bar.hidden = false;
  bar.className = kind;
  refill(
    bar,
    el(
      "div",
      { class: "page" },
      el(
        "div",
        {},
        el("b", {}, first),
        others.map((line) => el("p", { dir: "auto" }, line)),
      ),
      el(
        "div",
        { class: "tools" },
        buttons,
        button("Close", () => (bar.hidden = true)),
      ),
    ),
  );
}

// Requests go one at a time, so that they are saved in the order made. Returns nothing if the server refuses.
function send(topic, request, after) {
  return (saving = saving.then(async () => {
    try {
      const before = await ask("decisions");
      const answer = await ask(topic, request);
      pending = {
        ...answer,
        topic,
        after,
        since: Date.now(),
        wasIdle: new Set(before.decisions.filter((each) => each.idle).map((each) => each.id)),
      };
      tell("working", ["Saved. Updating the results…"]);
      watch();
      return answer;
    } catch (error) {
      tell("failed", ["Not saved.", error.message]);
    }
  }));
}

const decide = (request, after) => send("decide", request, after);
const undo = (id) => send("undo", { id }, forgetAnswers);

async function watch() {
  clearTimeout(timer);
  let status;
  try {
    const awaited = pending;
    status = await ask("status");
    const isDone = awaited && awaited === pending && status.applied >= awaited.turn;
    if (isDone) pending = null;
    if (isDone) awaited.after?.();
    if (status.version !== corpus.version && !pending && !document.querySelector("dialog")) await reload();
    else if (isDone && here().view === "decisions") await showView();
    if (status.error && (isDone || !watch.hasLooked))
      tell(
        "failed",
        ["Your decisions are saved, but the result files do not have them all yet.", status.error],
        button("Try again", () => send("apply", {})),
      );
    else if (isDone && !pending) await tellChanges(awaited, status.changes);
    else if (pending && !pending.isLate && Date.now() - pending.since > 10_000) {
      pending.isLate = true;
      tell("working", [
        "Saved. Still updating the results…",
        "A large table takes longer, and a run that is using this folder goes first.",
      ]);
    }
    watch.hasLooked ||= status.applied > 0;
    isLost = false;
  } catch (error) {
    if (!isLost) tell("failed", [error.message]);
    isLost = true;
  }
  clearTimeout(timer);
  timer = setTimeout(watch, status && (pending || status.applied < status.asked) ? WAITING : RESTING);
}

async function tellChanges({ id, topic, wasIdle }, changes) {
  const { decisions } = await ask("decisions");
  const own = decisions.find((each) => each.id === id);
  const clashes = decisions.filter((each) => each.idle && each !== own && !wasIdle.has(each.id));
  const title = own?.idle
    ? `Saved, but not in force: ${own.idle}.`
    : own
      ? `Done: ${own.note}.`
      : topic === "undo"
        ? "Undone."
        : "The results are up to date.";
  const lines = [
    ...(changes.length ? changes : ["No mention moved."]),
    ...clashes.map(({ note }) => `This sets aside your earlier decision: ${note}.`),
  ];
  if (!pending)
    tell("done", [title, ...lines], own && button(clashes.length ? "Keep the earlier one" : "Undo", () => undo(id)));
}

async function decisionsView() {
  const { decisions, others } = await ask("decisions");
  const { shown, pager } = paged(decisions, ROWS, "decisions");
  const madeAt = (id) =>
    Date.parse(id.slice(0, 20)) && id[19] === "Z"
      ? new Date(id.slice(0, 20)).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })
      : "Written by hand";
  const item = ({ id, note, idle }) =>
    el(
      "li",
      {},
      el(
        "div",
        {},
        el("p", { dir: "auto" }, note),
        quiet(joined([madeAt(id), idle && el("b", { class: "doubt" }, `Not in force: ${idle}.`)])),
      ),
      button("Undo", () => undo(id), { "aria-label": `Undo: ${note}` }),
    );
  const subtitle = `They are kept in decisions.csv, and every later run into this folder applies them.${others ? ` The ${counted(others, "line")} of --corrections come before them.` : ""}`;
  const tools = csvButton("list of decisions", () => [
    ["decision", "note", "not_in_force"],
    ...decisions.map(({ id, note, idle }) => [id, note, idle]),
  ]);
  return stack(
    heading("Decisions"),
    card(
      { title: counted(decisions.length, "decision"), subtitle, tools },
      el("ol", { class: "decisions" }, shown.map(item)),
      pager,
    ),
  );
}
