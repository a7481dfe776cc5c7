// About this run: what was read, what was left out, and how far to trust the result.

const worded = (key) => capitalised(key.replaceAll("_", " "));
const sentences = (...lines) =>
  el(
    "ul",
    { class: "sentences" },
    lines
      .flat()
      .filter(Boolean)
      .map((line) => el("li", {}, line)),
  );
const facts = (pairs) =>
  el(
    "dl",
    { class: "facts" },
    pairs.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", { dir: "auto" }, value))),
  );

function valueInWords(value) {
  if (Array.isArray(value)) return value.map(valueInWords).join("; ");
  if (typeof value === "object")
    return Object.entries(value ?? {})
      .map(([key, each]) => `${key}: ${valueInWords(each)}`)
      .join("; ");
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
}

async function runView() {
  const run = await ask("run");
  const settings = Object.entries(run.settings)
    .map(([key, value]) => [worded(key), valueInWords(value)])
    .filter(([, value]) => value);
  return stack(
    heading("About this run"),
    el(
      "div",
      { class: "grid" },
      card({ title: "What was read" }, whatWasRead(run)),
      card({ title: "What was left out" }, whatWasLeftOut(run)),
    ),
    card({ title: "How far to trust it" }, howFarToTrust(run), run.metrics && scores(run)),
    run.notes.length > 0 && card({ title: "What the run said" }, sentences(run.notes)),
    card(
      { title: "Settings", subtitle: "run.json has these, and each stage's counts and times." },
      el("div", { class: "in-columns" }, facts(settings)),
    ),
  );
}

function whatWasRead({ documents, names, languages, words }) {
  const sources = corpus.documents.sources.values.length;
  const languageNames = new Intl.DisplayNames("en", { type: "language" });
  const tongue = ([code, count]) => `${/^[a-z]{2,3}$/.test(code) ? languageNames.of(code) : code} (${number(count)})`;
  return sentences(
    `${counted(documents.read, "document")}${words ? ` of ${counted(words, "word")}` : ""}${sources ? `, from ${counted(sources, "source")}` : ""}.`,
    corpus.dates[0] && `They run from ${dateRange(...corpus.dates)}.`,
    languages.length > 0 && `Languages: ${languages.map(tongue).join(", ")}.`,
    `${counted(names.found, "name")} found, which belong to ${counted(people.length, ...nouns())}.`,
    !corpus.hasTexts && "Only a list of names was read, without the texts.",
  );
}

function whatWasLeftOut({ documents, names, notes }) {
  const lines = [
    ...notes.filter((note) => note.startsWith("Could not read")),
    names.nobody > 0 && `${counted(names.nobody, "name")} linked to nobody, and in no count.`,
    documents.uncounted > 0 &&
      `${counted(documents.uncounted, "document")} copied from another of the same source. Copies can be read, but are not counted.`,
    names.repeated > 0 &&
      `${counted(names.repeated, "name")} in repeated text, such as quoted replies. They are linked, but are not counted.`,
    names.participants > 0 &&
      `${counted(names.participants, "name")} of authors and recipients. They are counted apart, and not as mentions.`,
    documents.undated > 0 &&
      corpus.dates[0] &&
      `${counted(documents.undated, "document")} without a date: in the totals, but in no chart.`,
    documents.stray > 0 &&
      `${counted(documents.stray, "document")} dated far from all the others: in the totals, but in no chart.`,
  ].filter(Boolean);
  return sentences(
    lines.length ? lines : "Every document and name in the table is counted.",
    notes.length > 0 && "See also what the run said, below.",
  );
}

function howFarToTrust({ names, converged, corrections, metrics }) {
  const thin = scope.calendar.filter((period) => period.thin).length;
  return sentences(
    names.found > 0 &&
      `The model is at least 90% sure of ${percent(names.sure / names.found)} of its links. By its own estimate, about ${number(Math.round(names.wrong))} of ${number(names.found)} are wrong.`,
    "That estimate leaves out the names that it never found. Read the passages behind any number that you publish.",
    converged === true && "Independent runs of the model agreed with each other.",
    converged === false &&
      el(
        "b",
        { class: "doubt" },
        "Independent runs of the model did not agree. Run again with more --sweeps before you rely on the table.",
      ),
    thin > 0 &&
      !filterInWords() &&
      `${number(thin)} of ${counted(scope.calendar.length, unit())} ${thin > 1 ? "have" : "has"} too few documents for a steady share. The charts hatch ${thin > 1 ? "them" : "it"}.`,
    corrections > 0 ? `The table includes ${counted(corrections, "correction")}.` : "Nobody has corrected the table.",
    !metrics &&
      "It has not been scored against labels. For that, draft a list with “entitydb draft-gold”, correct it, and pass it to --gold.",
  );
}

const B_CUBED = {
  b3: "Each name weighted alike",
  b3_by_person: "Each person weighted alike",
  recurring_b3: "People in two or more documents",
};

function scores({ metrics, figure }) {
  const gold = metrics.gold_list;
  const row = (name, { precision, recall, f1 }) => [
    name,
    ...[precision, recall, f1].map((score) => score?.toFixed(3) ?? ""),
  ];
  const rows = Object.entries(B_CUBED)
    .filter(([key]) => metrics[key])
    .map(([key, name]) => row(name, metrics[key]));
  if (gold?.people) rows.push(row(`Rows against the gold list of ${number(gold.people)}`, gold));
  if (gold?.baseline_precision)
    rows.push(row("The single-link baseline, at that recall", { ...gold, precision: gold.baseline_precision }));
  const remarks = [
    metrics.b3 &&
      `The first three are B-cubed, over ${counted(metrics.mentions, "labelled name")}. Precision falls when two people share a row, and recall when one has several.`,
    gold?.people > 0 &&
      "Against a gold list, a row outside the list counts as wrong, so compare precision only with the baseline.",
    gold?.absent.length > 0 && `Left out, as the text never names them: ${gold.absent.join(", ")}.`,
  ];
  const caption =
    "Figure 2 of Eisenstein et al., redrawn for this run: precision and recall against the gold list, beside the single-link baseline.";
  return el(
    "div",
    { class: "grid scores" },
    el(
      "div",
      {},
      rows.length
        ? simpleTable(["Scores against your labels", "Precision", "Recall", metrics.b3 && "F1"], rows)
        : quiet("The gold data names nobody in these documents."),
      quiet(joined(remarks, " ")),
    ),
    figure &&
      el("figure", {}, el("img", { src: figure, alt: "Precision against recall" }), el("figcaption", {}, caption)),
  );
}
