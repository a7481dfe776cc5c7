// The page's data, as people.py and review.py wrote it.

const lines = (name) => document.getElementById(`${name}-data`).textContent.split("\n").slice(0, -1);
const records = (name) => lines(name).map((line) => JSON.parse(line));

const [corpus] = records("corpus");
const [run] = records("run");
const questions = records("questions");

// A count is [period, source, mentions, documents], with each of the first two an index or null.
const people = records("people").map((row, rank) => {
  const [id, name, mentions, documents, descriptions, pronouns, first, last, values, aliases, counts] = row;
  return { rank, id, name, mentions, documents, descriptions, pronouns, first, last, values, aliases, counts };
});
const peopleById = new Map(people.map((person) => [person.id, person]));

// The documents themselves, counted as a person is.
const periodIndex = new Map(corpus.periods.map(([label], index) => [label, index]));
const sourceIndex = new Map(corpus.sources.map((name, index) => [name, index]));
const everyone = {
  counts: corpus.sizes.map(([period, source, size]) => [
    periodIndex.get(period) ?? null,
    sourceIndex.get(source) ?? null,
    0,
    size,
  ]),
};

// A scope is { period, source }, in which an index narrows the documents and undefined does not.
const isWithin = ([period, source], scope) =>
  (scope.period ?? period) === period && (scope.source ?? source) === source;

function total({ counts }, scope = {}) {
  const sum = { mentions: 0, documents: 0 };
  for (const count of counts) {
    if (!isWithin(count, scope)) continue;
    sum.mentions += count[2];
    sum.documents += count[3];
  }
  return sum;
}

// The totals for each period or each source, by index.
function totalsBy(part, { counts }, scope = {}) {
  const groups = new Map();
  for (const count of counts.filter((count) => isWithin(count, scope))) {
    const index = count[part === "period" ? 0 : 1];
    const { mentions = 0, documents = 0 } = groups.get(index) ?? {};
    groups.set(index, { mentions: mentions + count[2], documents: documents + count[3] });
  }
  return groups;
}

const sourceSizes = totalsBy("source", everyone);
const sources = corpus.sources.map((name, index) => ({ index, name, documents: sourceSizes.get(index).documents }));

// The periods in which a source, or by default the corpus, has documents.
function calendarOf(source) {
  const sizes = totalsBy("period", everyone, { source });
  const held = [...corpus.periods.keys()].filter((index) => sizes.has(index));
  const median = held.map((index) => sizes.get(index).documents).sort((one, other) => one - other)[held.length >> 1];
  const thinBelow = Math.max(median / 10, Math.min(10, median / 2));
  const periods = held.map((index, place) => {
    const [label, first] = corpus.periods[index];
    const [year, { documents }] = [first.slice(0, 4), sizes.get(index)];
    const tick = { year, quarter: label.slice(5), month: monthOf(first) }[corpus.unit] ?? dayOf(first);
    const name = corpus.unit === "year" ? year : `${corpus.unit === "week" ? "Week of " : ""}${tick} ${year}`;
    const afterGap = place > 0 && Date.parse(first) - Date.parse(corpus.periods[held[place - 1]][2]) > 24 * 3600 * 1000;
    return { index, name, tick, year, documents, afterGap, thin: documents < thinBelow };
  });
  const shift = source === undefined && shiftOfSources(periods);
  return { source, periods, shift, undated: sizes.get(null)?.documents ?? 0 };
}

// A large source that is a far greater part of one period than of another, which can look like a trend in anyone's fame.
function shiftOfSources(periods) {
  const telling = periods.filter((period) => period.documents >= 50); // in fewer, chance alone moves the mix that far
  const shifts = sources.slice(0, telling.length && 10).map(({ index, name }) => {
    const parts = countsOver(everyone, { source: index, periods: telling })
      .map(({ share }, place) => ({ share, period: telling[place].name }))
      .sort((one, other) => one.share - other.share);
    return { name, least: parts[0], most: parts.at(-1) };
  });
  return shifts.find(({ least, most }) => most.share - least.share >= 0.4);
}

// A person's mentions, documents and share in each period of a calendar.
function countsOver(person, { source, periods }) {
  const totals = totalsBy("period", person, { source });
  return periods.map((period) => {
    const { mentions = 0, documents = 0 } = totals.get(period.index) ?? {};
    return { mentions, documents, share: documents / period.documents };
  });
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
