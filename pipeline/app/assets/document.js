// The whole of a document, with its names marked. Only the workbench has the texts.

async function documentView({ id, at, q }) {
  const doc = await ask("document", { id, query: q });
  const target = at == null ? null : Number(at);
  function name(each) {
    const person = peopleById.get(each.person);
    const isHit = each.role === "hit";
    const kind = [
      isHit ? "hit" : !person ? "nobody" : each.probability < DOUBTFUL_BELOW && "doubtful",
      each.origin === "text" && each.start === target && "target",
    ];
    const look = { class: kind.filter(Boolean).join(" ") };
    if (isHit) return el("mark", { ...look, tabindex: -1 }, each.mention);
    const title = person ? `${fullLabel(person)}, ${percent(each.probability)} sure` : "Nobody";
    const open = (event) => (event.key ?? "Enter") === "Enter" && (event.preventDefault(), correctMention(doc, each));
    return el(
      "mark",
      {
        ...look,
        id: `name-${each.origin}-${each.start}`,
        title,
        role: "button",
        tabindex: 0,
        onclick: open,
        onkeydown: open,
      },
      each.mention || "(no name)",
    );
  }
  const piece = (each) =>
    typeof each === "string"
      ? each
      : typeof each === "number"
        ? el("span", { class: "page-break", "data-page": each })
        : name(unpacked(each));
  const listed = doc.listed.map(unpacked);
  const origins = [...new Set(listed.map((each) => each.origin))];
  const header = origins.map((origin) =>
    el(
      "p",
      {},
      el("small", {}, `${ORIGINS[origin] ?? "Names"}: `),
      joined(listed.filter((each) => each.origin === origin).map(name), ", "),
    ),
  );
  const text = doc.pieces && el("div", { class: "text", dir: "auto" }, doc.pieces.map(piece));
  const counts = new Map();
  for (const { person } of [...listed, ...(doc.pieces ?? []).filter(Array.isArray).map(unpacked)])
    counts.set(person, (counts.get(person) ?? 0) + 1);
  const named = [...counts]
    .filter(([each]) => peopleById.has(each))
    .sort((one, other) => other[1] - one[1])
    .map(([each, size]) => ({
      name: peopleById.get(each).name,
      size,
      person: peopleById.get(each),
      href: passagesOf(peopleById.get(each)),
    }));
  const about = [
    ...originOf(doc),
    `id ${doc.id}`,
    doc.copyOf && link(linkTo("document", { id: doc.copyOf }), "repeats an earlier document"),
    webLink(doc.url),
  ];
  const add = () => addName(doc, text.contains(getSelection().anchorNode) ? String(getSelection()) : "");
  const adding = text && keyButtons([["a", "Add a missed name", add]]);
  return stack(
    el("div", {}, heading(doc.title || `Document ${doc.id}`), el("p", {}, joined(about))),
    el(
      "div",
      { class: "reader" },
      el("section", { class: "card" }, header, text ?? quiet("This folder holds no text of the document.")),
      el(
        "aside",
        { class: "stack" },
        el("div", { class: "unprinted" }, adding, quiet("Choose a marked name to see who it is, or to correct it.")),
        barCard({ title: "Named here", columns: ["name", "mentions"] }, named),
        doc.columns.length > 0 &&
          card({ title: "Columns" }, facts(doc.columns.map(([key, value]) => [key, shortened(value, 500)]))),
      ),
    ),
  );
}
