// How the table was made: scores, convergence, stages and settings.

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const worded = (key) => capitalised(key.replaceAll("_", " "));

function inputName() {
  const file = run.inputs?.find((input) => input.role === "input")?.file;
  return file?.replace(/(\.(csv|tsv|xlsx?|ods|jsonl?|parquet|xml|gz))+$/i, "") || "the documents";
}

function runView() {
  const stages = run.stages.filter(([, summary]) => summary && Object.keys(summary).length);
  const settings = {
    ...Object.fromEntries((run.inputs ?? []).map(({ role, file }) => [role, file])),
    ...run.settings,
    tagger: run.tagger,
  };
  return el(
    "div",
    { class: "stack" },
    el("h2", { tabindex: -1 }, "About this run"),
    run.notes?.length > 0 &&
      card(
        "Notes",
        null,
        run.notes.map((note) => el("p", {}, note)),
      ),
    scoreCard(),
    convergenceCard(),
    stages.length > 0 && el("h3", {}, "What each stage kept and dropped"),
    el(
      "div",
      { class: "grid" },
      stages.map(([name, summary]) => card(name, null, facts(summary))),
    ),
    card(
      "Settings",
      "run.json has the inputs' digests and the timings.",
      el("div", { class: "in-columns" }, facts(settings)),
    ),
  );
}

function facts(record) {
  const isShown = ([, value]) =>
    value !== null && value !== undefined && (typeof value !== "object" || Object.keys(value).length);
  const fact = ([key, value]) => el("div", {}, el("dt", {}, worded(key)), el("dd", {}, factValue(value)));
  return el("dl", { class: "facts" }, Object.entries(record).filter(isShown).map(fact));
}

function factValue(value) {
  if (Array.isArray(value)) {
    if (value.some(isRecord))
      return value
        .slice(0, 12)
        .map(factValue)
        .concat(value.length > 12 ? `and ${number(value.length - 12)} more` : []);
    return (
      value.slice(0, 12).map(factValue).join("; ") + (value.length > 12 ? ` and ${number(value.length - 12)} more` : "")
    );
  }
  if (isRecord(value)) return facts(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? number(value) : String(value);
}

const B_CUBED = {
  b3: "B-cubed",
  b3_by_person: "B-cubed, each person weighted alike",
  recurring_b3: "B-cubed, people in two or more documents",
};

function scoreCard() {
  if (!run.metrics)
    return card(
      "Scores",
      "Nothing was scored. Draft a gold list with “entitydb draft-gold”, correct it, and pass it to --gold.",
    );
  const gold = run.metrics.gold_list;
  const row = (label, { precision, recall, f1 }) => [
    label,
    ...[precision, recall, f1].map((score) => score?.toFixed(3) ?? ""),
  ];
  const rows = Object.entries(B_CUBED)
    .filter(([key]) => run.metrics[key])
    .map(([key, label]) => row(label, run.metrics[key]));
  if (gold?.people) rows.push(row(`Rows against the gold list of ${number(gold.people)}`, gold));
  if (gold?.baseline_precision)
    rows.push(row("The single-link baseline, at that recall", { ...gold, precision: gold.baseline_precision }));
  const remarks = [
    run.metrics.b3 && `B-cubed is over ${counted(run.metrics.mentions, "labelled name")}.`,
    gold?.people > 0 &&
      "Against a gold list, a row outside the list counts as wrong, so compare precision only with the baseline.",
    gold?.absent.length > 0 && `Left out, as the text never names them: ${gold.absent.join(", ")}.`,
  ];
  const caption =
    "Figure 2 of Eisenstein et al., redrawn for this run: precision and recall against the gold list, beside the single-link baseline.";
  return card(
    "Scores",
    !rows.length && "The gold data names nobody in these documents.",
    el(
      "div",
      { class: "grid scores" },
      el(
        "div",
        {},
        rows.length > 0 && simpleTable(["", "Precision", "Recall", run.metrics.b3 && "F1"], rows),
        el("p", { class: "quiet" }, remarks.filter(Boolean).join(" ")),
      ),
      run.figure &&
        el(
          "figure",
          {},
          el("img", { src: run.figure, alt: "Precision against recall" }),
          el("figcaption", {}, caption),
        ),
    ),
  );
}

function convergenceCard() {
  const { trace, ...others } = run.diagnostics;
  const entries = Object.entries(others).filter(([, value]) => typeof value !== "object");
  const hasTrace = trace?.some((chain) => chain.length > 1);
  return card(
    "Convergence",
    null,
    el("div", { class: "grid" }, hasTrace && traceChart(trace), facts(Object.fromEntries(entries))),
  );
}
