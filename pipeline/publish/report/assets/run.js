// How the table was made: scores, convergence, stages and settings.

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const worded = (key) => capitalised(key.replaceAll("_", " "));

function inputName() {
  return "the documents";
}

function runView() {
  const stages = run.stages.filter(([, summary]) => summary && Object.keys(summary).length);
  const settings = { tagger: run.tagger, model: run.model, ...run.settings };
  return el(
    "div",
    { class: "stack" },
    el("h2", { tabindex: -1 }, "About this run"),
    run.notes?.length > 0 && card("Notes", null, run.notes.map((note) => el("p", {}, note))),
    scoreCard(),
    convergenceCard(),
    stages.length > 0 && el("h3", {}, "What each stage kept and dropped"),
    el("div", { class: "grid" }, stages.map(([name, summary]) => card(name, null, facts(summary)))),
    card("Settings", "run.json has the inputs' digests and the timings.", facts(settings)),
  );
}

function facts(record) {
  const isShown = ([, value]) => value !== null && value !== undefined && (typeof value !== "object" || Object.keys(value).length);
  const fact = ([key, value]) => el("div", {}, el("dt", {}, worded(key)), el("dd", {}, factValue(value)));
  return el("dl", { class: "facts" }, Object.entries(record).filter(isShown).map(fact));
}

function factValue(value) {
  if (Array.isArray(value)) {
    if (value.some(isRecord)) return value.slice(0, 12).map(factValue).concat(value.length > 12 ? `and ${number(value.length - 12)} more` : []);
    return value.slice(0, 12).map(factValue).join("; ") + (value.length > 12 ? ` and ${number(value.length - 12)} more` : "");
  }
  if (isRecord(value)) return facts(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? number(value) : String(value);
}

function scoreCard() {
  if (!run.metrics) return card("Scores", "Nothing was scored. Draft a gold list with entitydb draft-gold, correct it, and pass it to --gold.");
  return card("Scores", null, facts(run.metrics), run.figure && el("img", { src: run.figure, alt: "Figure 2" }));
}

function convergenceCard() {
  const { trace, ...others } = run.diagnostics;
  return card("Convergence", null, trace?.some((chain) => chain.length > 1) && traceChart(trace), facts(others));
}

