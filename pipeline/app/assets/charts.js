// Charts are SVG with their looks in attributes, so that a saved one needs no style sheet.

// Okabe and Ito's colours stay apart under colour blindness. Four of Tol's follow.
const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#999933",
  "#aa4499",
  "#8c8c8c",
  "#a0522d",
];
const BAR = "#3b7dc4";
const slots = new Map(); // a person's colour stays, whoever comes and goes beside them

function coloursOf(shown) {
  const taken = new Map();
  for (const { id } of shown)
    if (slots.has(id) && ![...taken.values()].includes(slots.get(id))) taken.set(id, slots.get(id));
  for (const { id } of shown.filter(({ id }) => !taken.has(id))) {
    let slot = Math.max(id - 1, 0) % COLOURS.length;
    while (taken.size < COLOURS.length && [...taken.values()].includes(slot)) slot = (slot + 1) % COLOURS.length;
    taken.set(id, slot);
    slots.set(id, slot);
  }
  return shown.map(({ id }) => COLOURS[taken.get(id)]);
}

const label = (x, y, text, attributes = {}) =>
  svg("text", { x, y, fill: "currentColor", "font-size": 12, "text-anchor": "middle", ...attributes }, text);
const rule = (d, attributes = {}) =>
  svg("path", { d, stroke: "currentColor", "stroke-opacity": 0.16, fill: "none", ...attributes });
// The table under a chart has the same links, for the keyboard.
const mark = (href, tip, ...shapes) => svg("a", { href, tabindex: -1 }, svg("title", {}, tip), shapes);

// `draw(width)` gives a height and marks. `series` have a `person` and a `colour`, and `notes` are sentences.
function chartCard({ title, subtitle, series = [], draw, notes = [], table }, ...content) {
  const plot = el("div", { class: "plot" });
  let drawn;
  function redraw(width) {
    if (!width || width === drawn) return;
    const { height, marks } = draw((drawn = width));
    refill(plot, svg("svg", { viewBox: `0 0 ${width} ${height}`, height, role: "img", "aria-label": title }, marks));
  }
  redraw(Math.min(innerWidth, 1000));
  new ResizeObserver(() => redraw(plot.clientWidth)).observe(plot);
  const standalone = () => standaloneChart(title, [subtitle, filterInWords(), ...notes].filter(Boolean), series, draw);
  const tools = [
    button("SVG", () => saveFile(`${title}.svg`, new Blob([standalone().text], { type: "image/svg+xml" })), {
      "aria-label": `Save ${title} as SVG`,
    }),
    button("PNG", async () => saveFile(`${title}.png`, await asPng(standalone())), {
      "aria-label": `Save ${title} as PNG`,
    }),
    csvButton(title, table),
  ];
  const legend =
    series.length > 1 &&
    el(
      "ul",
      { class: "legend" },
      series.map(({ person, colour }) => el("li", {}, el("i", { style: `background:${colour}` }), personLink(person))),
    );
  return card({ title, subtitle, tools }, legend, plot, notes.length > 0 && quiet(notes.join(" ")), content);
}

// With its title, legend and filter, dark on white.
function standaloneChart(title, captions, series, draw) {
  const [width, margin, start] = [960, 24, { "text-anchor": "start" }];
  const { height, marks } = draw(width - 2 * margin);
  const parts = [label(margin, 34, title, { ...start, "font-size": 18, "font-weight": 600 })];
  let [x, y] = [margin, 38];
  for (const line of captions.flatMap((text) => text.match(/\S.{0,139}(?=\s|$)|\S{140}/g)))
    parts.push(label(margin, (y += 18), line, start));
  y += series.length > 1 ? 28 : 0;
  for (const { person, colour } of series.length > 1 ? series : []) {
    const room = 7.5 * fullLabel(person).length + 36;
    if (x + room > width - margin && x > margin) [x, y] = [margin, y + 20];
    parts.push(
      svg("circle", { cx: x + 5, cy: y - 4, r: 5, fill: colour }),
      label(x + 15, y, fullLabel(person), { ...start, "font-size": 13 }),
    );
    x += room;
  }
  const size = { width, height: y + 16 + height + margin };
  const root = svg(
    "svg",
    { ...size, color: "#1d232b", "font-family": "Helvetica, Arial, sans-serif" },
    svg("rect", { ...size, fill: "#fff" }),
    parts,
    svg("g", { transform: `translate(${margin} ${y + 16})` }, marks),
  );
  for (const each of root.querySelectorAll("a")) each.removeAttribute("href");
  return {
    ...size,
    text: new XMLSerializer().serializeToString(root).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " "),
  };
}

async function asPng({ width, height, text }) {
  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = el("canvas", { width: 2 * width, height: 2 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, 2 * width, 2 * height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// Bars for one person, and lines for several.
function timeCard(shown, title, ...content) {
  const { calendar, shift, undated } = scope;
  if (!calendar.length || !shown.length) return null;
  const colours = shown.length > 1 ? coloursOf(shown) : [BAR];
  const series = shown.map((person, at) => ({ person, colour: colours[at], counts: timeline(person) }));
  const peak = steadyPeak(series.map(({ counts }) => counts));
  const magnitude = 10 ** Math.floor(Math.log10(peak || 1));
  const ceiling = [1, 2, 3, 4, 6, 8, 10].map((step) => step * magnitude).find((step) => step >= peak);
  const notes = [
    calendar.some((period) => period.thin) && `Hatched ${unit()}s have few documents, so their shares are rough.`,
    series.some(({ counts }) => counts.some(({ level }) => level > ceiling)) && "An arrow marks one above the scale.",
    shift &&
      `The mix of sources changes: ${shift.name} has ${percent(shift.most.share)} of the documents in ${shift.most.period}, and ${percent(shift.least.share)} in ${shift.least.period}. Choose one source before you read a trend.`,
    calendar.some((period) => period.afterGap) && "A dashed line stands for time without documents.",
    undated > 0 && `This leaves out ${counted(undated, "document")} without a usable date.`,
  ].filter(Boolean);
  const table = () => [
    ["entity_id", "name", "period", "mentions", "documents", "period_documents", "share", "thin"],
    ...series.flatMap(({ person, counts }) =>
      counts.map(({ mentions, documents, share }, at) => [
        person.id,
        person.name,
        calendar[at].label,
        mentions,
        documents,
        calendar[at].size,
        share,
        Number(calendar[at].thin),
      ]),
    ),
  ];
  const row = (period, at) => [
    `${period.name}${period.thin ? " (thin)" : ""}`,
    number(period.size),
    ...series.map(({ person, counts }) =>
      counts[at].documents
        ? link(
            passagesOf(person, { period: period.label }),
            scope.byMentions
              ? number(counts[at].mentions)
              : `${number(counts[at].documents)} (${percent(counts[at].share)})`,
          )
        : "0",
    ),
  ];
  const figures = folded("The figures", () =>
    simpleTable([capitalised(unit()), "Documents", ...shown.map(fullLabel)], calendar.map(row)),
  );
  const subtitle = scope.byMentions
    ? `Their mentions in each ${unit()}.`
    : `The share of each ${unit()}'s documents that name them.`;
  return chartCard(
    { title, subtitle, series, notes, table, draw: (width) => drawTime(width, calendar, series, ceiling) },
    el("div", { class: "under" }, figures, content),
  );
}

// One document of one must not flatten all the rest.
function steadyPeak(timelines) {
  const peak = (test) => largest(timelines.flatMap((counts) => counts.filter(test).map((count) => count.level)));
  return peak((_, at) => !scope.calendar[at].faint) || peak(() => true);
}

function drawTime(width, calendar, series, ceiling) {
  const [left, top, bottom] = [42, 14, width < 500 ? 150 : 190];
  const step = (width - left) / calendar.length;
  const x = (at) => left + step * (at + 0.5);
  const y = (level) => bottom - (bottom - top) * Math.min(level / ceiling, 1);
  const every = Math.ceil(48 / step);
  const ticks = [...calendar.entries()].filter(([at]) => at % every === 0 && x(at) < width - 14);

  function point({ person, colour, counts }, at) {
    const [period, { mentions, documents, share, level }] = [calendar[at], counts[at]];
    const tip = `${fullLabel(person)}, ${period.name}: ${counted(mentions, "mention")} in ${number(documents)} of ${counted(period.size, "document")} (${percent(share)})`;
    const look = { fill: colour, "fill-opacity": period.thin ? 0.25 : 1, stroke: colour, class: period.thin && "thin" };
    const [bar, height] = [Math.min(0.72 * step, 56), Math.max(bottom - y(level), 2)];
    const shapes =
      series.length > 1
        ? [
            svg("circle", { cx: x(at), cy: y(level), r: 8, fill: "transparent" }),
            svg("circle", { cx: x(at), cy: y(level), r: step < 10 ? 1.5 : 3.2, ...look }),
          ]
        : [
            svg("rect", { x: x(at) - bar / 2, y: top, width: bar, height: bottom - top, fill: "transparent" }),
            svg("rect", { x: x(at) - bar / 2, y: bottom - height, width: bar, height, ...look }),
          ];
    const arrow = level > ceiling && svg("path", { d: `M${x(at)} ${top - 12}l4 7h-8z`, fill: colour, class: "above" });
    return documents > 0 && mark(passagesOf(person, { period: period.label }), tip, shapes, arrow);
  }
  // A stretch to or from a faint period is only hinted at.
  function line({ colour, counts }) {
    const joins = (at, faint) =>
      at && !calendar[at].afterGap && (calendar[at - 1].faint || calendar[at].faint) === faint;
    const d = (faint) => counts.map(({ level }, at) => `${joins(at, faint) ? "L" : "M"}${x(at)} ${y(level)}`).join("");
    const look = { fill: "none", stroke: colour, "stroke-linejoin": "round" };
    return [
      svg("path", { ...look, d: d(true), "stroke-dasharray": "2 3", "stroke-opacity": 0.7 }),
      svg("path", { ...look, d: d(false), "stroke-width": 2 }),
    ];
  }
  const hatch = { id: "hatch", width: 7, height: 7, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
  const marks = [
    svg("pattern", hatch, rule("M1 0V7")),
    calendar.map((period, at) => [
      period.thin &&
        svg("rect", { x: left + step * at, y: top, width: step, height: bottom - top, fill: "url(#hatch)" }),
      period.afterGap &&
        rule(`M${left + step * at} ${top}V${bottom}`, { "stroke-dasharray": "3 3", "stroke-opacity": 0.5 }),
    ]),
    [0, ceiling / 2, ceiling].map((level) => [
      rule(`M${left} ${y(level)}H${width}`),
      label(left - 6, y(level) + 4, scope.byMentions ? number(level) : `${number(100 * level)}%`, {
        "text-anchor": "end",
        opacity: 0.7,
      }),
    ]),
    ticks.map(([at, { tick, year }], place) => [
      label(x(at), bottom + 18, tick, { opacity: 0.7 }),
      year &&
        tick !== year &&
        year !== ticks[place - 1]?.[1].year &&
        label(x(at), bottom + 33, year, { opacity: 0.7, "font-weight": 600 }),
    ]),
    series.length > 1 && series.map(line).reverse(),
    series.map((each) => calendar.map((_, at) => point(each, at))).reverse(),
  ];
  return { height: bottom + 38, marks };
}

// Scaled to its own peak.
function sparkline(person) {
  const counts = timeline(person);
  const [levels, peak, { calendar }] = [counts.map((count) => count.level), steadyPeak([counts]), scope];
  const bar = (level, at) => `M${at + 0.12} 100v${-Math.max(100 * Math.min(level / peak, 1), 4)}h0.76V100z`;
  const bars = (thin) =>
    svg("path", {
      fill: BAR,
      opacity: thin ? 0.35 : 1,
      d: levels.map((level, at) => (level && calendar[at].thin === thin ? bar(level, at) : "")).join(""),
    });
  const tip = peak
    ? `Peak of ${scope.byMentions ? counted(peak, "mention") : percent(peak)}: ${calendar[levels.indexOf(peak)].name}`
    : "In no dated document";
  const box = { viewBox: `0 0 ${calendar.length} 100`, preserveAspectRatio: "none" };
  return svg("svg", { class: "sparkline", role: "img", ...box }, svg("title", {}, tip), bars(false), bars(true));
}

// The person in the middle of their closest companions. A line is as thick as its two ends share documents.
function networkCard(person, found) {
  const ring = [person, ...found.slice(0, 12).map(({ other }) => other)];
  const sets = ring.map((each) => documentsOf(each));
  const named = new Uint16Array(scope.has.length); // a bit for each of the ring
  sets.forEach((docs, at) => docs.forEach((doc) => (named[doc] |= 1 << at)));
  const shared = (one, other) => sets[other].reduce((count, doc) => count + ((named[doc] >> one) & 1), 0);
  const edges = ring
    .flatMap((_, other) => ring.slice(0, other).map((_, one) => ({ one, other, weight: shared(one, other) })))
    .filter((edge) => edge.weight);
  const [heaviest, greatest] = [found[0].shared, largest(sets.map((set) => set.length))];
  const among = edges
    .filter((edge) => edge.one)
    .sort((one, other) => other.weight - one.weight)
    .slice(0, 16);
  function draw(width) {
    const [height, reach] = [360, Math.min(width / 2 - 48, 230)];
    const places = ring.map((_, at) => {
      const angle = (2 * Math.PI * (at - 1)) / (ring.length - 1);
      return at ? [width / 2 + reach * Math.sin(angle), height / 2 - 140 * Math.cos(angle)] : [width / 2, height / 2];
    });
    const edge = ({ one, other, weight }) =>
      mark(
        passagesOf(ring[one], { also: ring[other].id }),
        `${fullLabel(ring[one])} and ${fullLabel(ring[other])}: ${counted(weight, "document")}`,
        rule(
          `M${places[one]}L${places[other]}`,
          one
            ? { "stroke-width": 1.5 }
            : { stroke: BAR, "stroke-opacity": 0.45, "stroke-width": 1 + (9 * weight) / heaviest },
        ),
      );
    function node(each, at) {
      const [[cx, cy], r] = [places[at], 4 + 12 * Math.sqrt(sets[at].length / greatest)];
      const name =
        at > 0 &&
        label(cx, cy < height / 2 ? cy - r - 6 : cy + r + 14, shortened(fullLabel(each), width < 500 ? 14 : 22), {
          class: "haloed",
        });
      return mark(
        linkTo("person", { id: each.id }),
        fullLabel(each),
        svg("circle", { cx, cy, r, fill: at ? BAR : COLOURS[1] }),
        name,
      );
    }
    return { height, marks: [among.map(edge), edges.filter(({ one }) => !one).map(edge), ring.map(node)] };
  }
  const table = () => [
    ["first_id", "first", "second_id", "second", "documents"],
    ...edges.map(({ one, other, weight }) => [ring[one].id, ring[one].name, ring[other].id, ring[other].name, weight]),
  ];
  return chartCard({
    title: `The network around ${person.name}`,
    subtitle: "A blue line is as thick as they share documents. Grey ones join the others who share most.",
    draw,
    table,
  });
}
