// The reader's decisions, and the corrections file that they add up to.

const HEADER = ["action", "name", "other", "doc_id", "start"];

// Decisions outlive a reload, but not a new table, whose questions are different.
const storageKey = `entitydb ${location.pathname} ${fingerprint(JSON.stringify([questions, run.corrections, people.length]))}`;
const decisions = new Map(withStorage(() => JSON.parse(localStorage.getItem(storageKey))) ?? []);

function fingerprint(text) {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

// Some browsers deny storage to local files.
function withStorage(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

// `decision` is { answer, rows }, or null to take it back.
function decide(question, decision) {
  if (decision) decisions.set(question, decision);
  else decisions.delete(question);
  withStorage(() => localStorage.setItem(storageKey, JSON.stringify([...decisions])));
  showDecisions();
}

function showDecisions() {
  const bar = document.getElementById("decisions");
  const earlier = run.corrections?.length
    ? ` The file also keeps the ${counted(run.corrections.length, "correction")} in force.`
    : "";
  const options = `${run.diagnostics.model?.startsWith("paper") ? "--model default " : ""}--corrections corrections.csv`;
  bar.hidden = !decisions.size;
  refill(
    bar,
    el(
      "div",
      { class: "page" },
      el(
        "p",
        { role: "status" },
        el("b", {}, counted(decisions.size, "decision")),
        ". To apply, run again with ",
        el("code", {}, options),
        ".",
        earlier,
      ),
      el("button", { class: "primary", onclick: downloadCorrections }, "Download corrections"),
    ),
  );
}

let bearers;

// An alias as a correction must write it to mean this person alone. A lone word or a namesake's name needs the id.
function narrowed(alias, person) {
  if (!bearers) {
    bearers = new Map();
    for (const { name, aliases } of people) {
      for (const key of new Set([name, ...aliases.map(([each]) => each)].map(searchable))) {
        bearers.set(key, (bearers.get(key) ?? 0) + 1);
      }
    }
  }
  return bearers.get(searchable(alias)) > 1 || !alias.includes(" ") ? `${alias} #${person.id}` : alias;
}

// Corrections are matched against the text, so a shown name that the text never writes gives way to the fullest alias.
function reference(person) {
  const renaming = run.corrections?.find((row) => row.action === "rename" && row.other === person.name);
  if (renaming) return renaming.name;
  const aliases = person.aliases.map(([alias]) => alias);
  const isWritten = aliases.some((alias) => searchable(alias).endsWith(searchable(person.name)));
  const fullest = aliases.reduce(
    (best, alias) => (alias.split(" ").length > best.split(" ").length ? alias : best),
    aliases[0],
  );
  return narrowed(isWritten || !fullest ? person.name : fullest, person);
}

// Rows with one subject would contradict each other, so a new one replaces the one in force.
function subject({ action, name, other, doc_id, start }) {
  if (action === "same" || action === "different") return JSON.stringify(["pair", ...[name, other].sort()]);
  return JSON.stringify(doc_id ? ["mention", doc_id, String(start)] : [action, name]);
}

function cell(value) {
  const text = String(value ?? "").replace(/^(?='*(?:[\t\r\n]|\s*[=+\-@＝＋－＠]))/, "'"); // so that no spreadsheet runs it
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function downloadCorrections() {
  const added = [...decisions.values()].flatMap((decision) => decision.rows);
  const replaced = new Set(added.map(subject));
  const kept = (run.corrections ?? []).filter((row) => !replaced.has(subject(row)));
  const rows = [{ action: "format", name: 1 }, ...kept, ...added].map((row) => HEADER.map((key) => cell(row[key])));
  const text = [HEADER, ...rows].map((row) => `${row.join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })); // the mark tells Excel that it is UTF-8
  el("a", { href, download: "corrections.csv" }).click();
}
