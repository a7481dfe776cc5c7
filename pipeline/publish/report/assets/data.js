// The page's data, as people.py and review.py wrote it.

const lines = (name) => document.getElementById(`${name}-data`).textContent.split("\n").slice(0, -1);
const records = (name) => lines(name).map((line) => JSON.parse(line));

const [corpus] = records("corpus");
const [run] = records("run");
const questions = records("questions");

const people = records("people").map((row, rank) => {
  const [id, name, mentions, documents, descriptions, pronouns, first, last, values, aliases, timeline, sources] = row;
  return { rank, id, name, mentions, documents, descriptions, pronouns, first, last, values, aliases, timeline, sources };
});
const peopleById = new Map(people.map((person) => [person.id, person]));
const sources = corpus.sources.map(([name, documents]) => ({ name, documents }));
const periods = describePeriods();

function describePeriods() {
  const sizes = corpus.periods.map((period) => period[3]).sort((one, other) => one - other);
  const median = sizes[sizes.length >> 1];
  const thinBelow = Math.max(median / 10, Math.min(10, median / 2));
  return corpus.periods.map(([label, first, , documents], index) => {
    const year = first.slice(0, 4);
    const tick = { year, quarter: label.slice(5), month: monthOf(first) }[corpus.unit] ?? dayOf(first);
    const name = corpus.unit === "year" ? year : `${corpus.unit === "week" ? "Week of " : ""}${tick} ${year}`;
    const afterGap = index > 0 && Date.parse(first) - Date.parse(corpus.periods[index - 1][2]) > 24 * 3600 * 1000;
    return { name, tick, year, documents, afterGap, thin: documents < thinBelow };
  });
}

// A person's mentions, documents and share in every period, with zeros where the data has no entry.
function countsOver(person) {
  const counts = periods.map(() => ({ mentions: 0, documents: 0, share: 0 }));
  for (const [index, mentions, documents] of person.timeline) {
    counts[index] = { mentions, documents, share: documents / periods[index].documents };
  }
  return counts;
}

let detailLines;

// Parsed on demand: details are most of the file, and few are ever looked at.
function detailsOf(person) {
  detailLines ??= lines("details");
  const [companions, quotations] = JSON.parse(detailLines[person.rank]);
  return { companions, quotations };
}

const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss" }; // Unicode does not decompose these

const searchable = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’øłđðıæœþß]/gu, (letter) => PLAIN[letter] ?? "")
    .replace(/[\p{P}\s]+/gu, " ");

// Those with every word of the query in their names or fields.
function findPeople(query) {
  const words = searchable(query).split(" ").filter(Boolean);
  if (!words.length) return people;
  return people.filter((person) => {
    person.key ??= searchable([person.name, ...person.aliases.map(([alias]) => alias), ...person.values].join(" "));
    return words.every((word) => person.key.includes(word));
  });
}

