// Charts are drawn in a unit box that stretches, with their labels in HTML, so they fit any width.

const plot = (width, attributes, ...marks) =>
  svg("svg", { viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none", role: "img", ...attributes }, marks);

function bars(periods, shares, top) {
  const outline = (thin) =>
    shares
      .map((share, index) => {
        const height = Math.max((100 * share) / top, 2);
        return share && periods[index].thin === thin ? `M${index + 0.12} 100v${-height}h0.76v${height}z` : "";
      })
      .join("");
  return [svg("path", { class: "bars", d: outline(false) }), svg("path", { class: "bars thin", d: outline(true) })];
}

function sparkline(person, calendar) {
  const { periods } = calendar;
  const shares = countsOver(person, calendar).map((count) => count.share);
  const peak = largest(shares);
  const label = peak > 0 ? `Peak of ${percent(peak)}: ${periods[shares.indexOf(peak)].name}` : "In no dated document";
  return plot(periods.length, { class: "sparkline" }, svg("title", {}, label), bars(periods, shares, peak));
}

// A line through the shares, broken where periods without documents were left out.
function line(periods, shares, top, series) {
  const points = shares.map((share, index) => `${index + 0.5} ${100 - (100 * share) / top}`);
  const steps = points.map((point, index) => (index && !periods[index].afterGap ? `L${point}` : `M${point}h0`));
  return [
    svg("path", { class: `line series-${series}`, d: steps.join("") }),
    periods.length <= 36 && svg("path", { class: `line dots series-${series}`, d: `M${points.join("h0M")}h0` }),
  ];
}

function axisTop(peak) {
  const steps = [0.001, 0.002, 0.004, 0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1];
  return steps.find((step) => step >= peak);
}

function periodAxis(periods) {
  const step = Math.ceil(periods.length / 12);
  const ticks = periods.map((period, place) => ({ ...period, place })).filter(({ place }) => place % step === 0);
  return el(
    "div",
    { class: `x-axis ${ticks.length > 6 ? "crowded" : ""}`, "aria-hidden": true },
    ticks.map(({ tick, year, place }, position) =>
      el(
        "span",
        { style: `left:${(100 * (place + 0.5)) / periods.length}%` },
        tick,
        tick !== year && year !== ticks[position - 1]?.year && el("b", {}, year),
      ),
    ),
  );
}

// `draw(top)` gives the marks, and `explain(index)` the lines of the note that a pointer on that period brings up.
function timeChart({ periods, shift, undated }, { label, peak, draw, explain }) {
  const top = axisTop(peak);
  const column = (period, index) =>
    el(
      "div",
      {
        class: [period.thin && "thin", period.afterGap && "after-gap", 2 * index >= periods.length && "late"]
          .filter(Boolean)
          .join(" "),
      },
      el(
        "p",
        { class: "note" },
        el("b", {}, `${period.name}, ${counted(period.documents, "document")}`),
        explain(index),
      ),
    );
  const notes = [
    periods.some((period) => period.thin) && `Hatched ${corpus.unit}s have few documents, so their shares are rough.`,
    shift &&
      `The mix of sources changes: ${shift.name} has ${percent(shift.most.share)} of the documents in ` +
        `${shift.most.period}, and ${percent(shift.least.share)} in ${shift.least.period}. ` +
        "Choose one source before you read a trend.",
    periods.some((period) => period.afterGap) && "A dashed line stands for time without documents.",
    undated > 0 && `This leaves out ${counted(undated, "undated document")}.`,
  ].filter(Boolean);
  return el(
    "figure",
    { class: "chart" },
    el(
      "div",
      { class: "plot" },
      [1, 0.5, 0].map((part) =>
        el("div", { class: "rule", style: `bottom:${100 * part}%` }, el("span", {}, `${number(100 * top * part)}%`)),
      ),
      el("div", { class: "columns", "aria-hidden": true }, periods.map(column)),
      plot(periods.length, { "aria-label": label }, draw(top)),
    ),
    periodAxis(periods),
    notes.length > 0 && el("figcaption", {}, notes.join(" ")),
  );
}

// Rows of { label, size, text }, each with a bar in proportion to the largest.
function barList(rows) {
  const top = largest(rows.map((row) => row.size));
  const item = ({ label, size, text }) =>
    el("li", { style: `--size:${(100 * size) / top}%` }, el("span", {}, label), el("span", { class: "figure" }, text));
  return el("ul", { class: "bar-list" }, rows.map(item));
}

function traceChart(traces) {
  const values = traces.flat().filter(Number.isFinite);
  const [high, low] = [largest(values), -largest(values.map((value) => -value))];
  const length = largest(traces.map((trace) => trace.length));
  const points = (trace) =>
    trace.map((value, index) => `${index} ${(100 * (high - (value ?? low))) / (high - low || 1)}`);
  const rule = (value, bottom) =>
    el("div", { class: "rule", style: `bottom:${bottom}%` }, el("span", {}, number(Math.round(value))));
  const paths = traces.map((trace, chain) =>
    svg("path", { class: `line series-${chain % 6}`, d: `M${points(trace).join("L")}` }),
  );
  return el(
    "figure",
    { class: "chart trace" },
    el(
      "div",
      { class: "plot" },
      rule(high, 100),
      rule(low, 0),
      plot(length - 1, { "aria-label": "Log probability of each chain" }, paths),
    ),
    el(
      "figcaption",
      {},
      "The log probability of each chain's table, from the first check to the last. Settled chains run level and together.",
    ),
  );
}
