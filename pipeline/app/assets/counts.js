// Counts anybody in any set of documents, from the lists that overview.py wrote.

const THIN_BELOW = 10; // documents, in which a share can be wrong by thirty points
const DAY = 24 * 3600 * 1000;

let corpus, people, peopleById, periods, scope;
const roles = {};
const documents = {};

function loadCorpus([data, heading]) {
  corpus = Object.assign(data, heading);
  people = data.people.ids.map((id, index) => ({ id, index, name: data.people.names[index] }));
  const byId = new Array(largest(data.people.ids) + 1); // a Map takes several times as long to fill
  for (const person of people) byId[person.id] = person;
  peopleById = { get: (id) => byId[id], has: (id) => byId[id] !== undefined };
  periods = data.periods.map(describePeriod);
  documents.period = byNumber(data.documents.periods);
  documents.counted = byNumber(data.documents.counted);
  documents.source = byNumber(data.documents.sources.codes);
  documents.place = new Int32Array(documents.period.length);
  data.documents.order.forEach((doc, place) => (documents.place[doc] = place));
  for (const [role, { sizes, ...lists }] of Object.entries(data.roles)) {
    const [starts, ends] = [new Int32Array(people.length), new Int32Array(people.length)];
    for (let index = 0, end = 0; index < sizes.length; index++) {
      starts[index] = end;
      ends[index] = end += sizes[index];
    }
    roles[role] = { starts, ends, ...lists };
  }
  corpus.scopes = new Map();
}

function byNumber(values) {
  const { numbers } = corpus.documents;
  const found = new Int32Array(largest(numbers) + 1);
  numbers.forEach((doc, at) => (found[doc] = values[at]));
  return found;
}

function describePeriod([label, first, last], index) {
  if (!first) return { index, label, name: `Part ${label}`, tick: label };
  const year = first.slice(0, 4);
  const tick = { year, quarter: label.slice(5), month: monthOf(first) }[corpus.unit] ?? dayOf(first);
  const name = corpus.unit === "year" ? year : `${corpus.unit === "week" ? "Week of " : ""}${tick} ${year}`;
  return { index, label, name, tick, year, first, last };
}

const periodCalled = (label) => periods.find((period) => period.label === label);
const unit = () => (periods[0]?.first ? corpus.unit : "part");
const nouns = () => (corpus.entityType === "PER" ? ["person", "people"] : ["entity", "entities"]);
const inOrder = (docs) =>
  Array.from(Int32Array.from(docs, (doc) => documents.place[doc]).sort(), (place) => corpus.documents.order[place]);

// `scope.has` marks the documents that pass the filter.
async function applyFilter(filter) {
  const key = JSON.stringify(filter);
  if (!corpus.scopes.has(key)) corpus.scopes.set(key, await scopeOf(filter));
  scope = corpus.scopes.get(key);
  if (corpus.scopes.size > 8) corpus.scopes.delete([...corpus.scopes.keys()][1]);
}

async function scopeOf(filter) {
  const tests = [];
  if (filter.from || filter.to) {
    const within = periods.map(({ label }) => label >= (filter.from ?? label) && label <= (filter.to ?? label));
    tests.push((doc) => within[documents.period[doc]]);
  }
  for (const [name, value] of Object.entries(filter).filter(([name]) => !["from", "to"].includes(name))) {
    const column = name === "source" ? corpus.documents.sources : await columnOf(name.slice(COLUMN.length));
    const [codes, code] = [byNumber(column.codes), column.values.indexOf(value)];
    tests.push((doc) => code >= 0 && codes[doc] === code);
  }
  const has = new Uint8Array(documents.period.length);
  const chosen = corpus.documents.numbers.filter((doc) => tests.every((test) => test(doc)));
  for (const doc of chosen) has[doc] = 1;
  const base = chosen.filter((doc) => documents.counted[doc]);
  return {
    filter,
    has,
    size: base.length,
    totals: {},
    ...calendarOf(base),
    bySource: tally(base, documents.source),
  };
}

const columnOf = async (name) => (corpus.columns.includes(name) ? ask("column", { name }) : { values: [], codes: [] });

function tally(docs, codes) {
  const counts = new Map();
  for (const doc of docs) counts.set(codes[doc], (counts.get(codes[doc]) ?? 0) + 1);
  return counts;
}

// The periods that have any of these documents.
function calendarOf(docs) {
  const sizes = tally(docs, documents.period);
  const held = periods.filter(({ index }) => sizes.has(index));
  const median = held.map(({ index }) => sizes.get(index)).sort((one, other) => one - other)[held.length >> 1];
  const calendar = held.map((period, place) => ({
    ...period,
    size: sizes.get(period.index),
    thin: sizes.get(period.index) < Math.max(THIN_BELOW, median / 10),
    afterGap: place > 0 && Date.parse(period.first) - Date.parse(held[place - 1].last) > DAY,
  }));
  // Where each period is one chapter, a share could only be all or nothing.
  const byMentions = calendar.every((period) => !period.first && period.size === 1);
  if (byMentions) for (const period of calendar) period.thin = false;
  // Thin periods give way to the others in a chart, unless that would leave little of it.
  const hasOthers = 3 * calendar.filter((period) => !period.thin).length >= calendar.length;
  for (const period of calendar) period.faint = period.thin && hasOthers;
  return { calendar, byMentions, undated: sizes.get(-1) ?? 0, shift: shiftOfSources(docs, calendar) };
}

// A large source that is a far greater part of one period than of another, which can look like a trend in anyone's fame.
function shiftOfSources(docs, calendar) {
  const telling = calendar.filter((period) => period.size >= 50); // in fewer, chance alone moves the mix that far
  const sizes = new Int32Array(10 * periods.length);
  for (const doc of docs)
    if (documents.period[doc] >= 0) sizes[documents.source[doc] * periods.length + documents.period[doc]] += 1;
  const shifts = corpus.documents.sources.values.slice(0, telling.length && 10).map((name, code) => {
    const parts = telling.map((period) => ({
      share: sizes[code * periods.length + period.index] / period.size,
      period: period.name,
    }));
    parts.sort((one, other) => one.share - other.share);
    return { name, least: parts[0], most: parts.at(-1) };
  });
  return shifts.find(({ least, most }) => most.share - least.share >= 0.4);
}

// Everybody's mentions and documents within the filter, by `person.index`.
function totals(role = "named") {
  if (scope.totals[role]) return scope.totals[role];
  const { starts, ends, documents: docs, mentions: uses } = roles[role];
  const [mentions, seen, { has }] = [new Int32Array(people.length), new Int32Array(people.length), scope];
  for (let index = 0; index < people.length; index++) {
    for (let at = starts[index]; at < ends[index]; at++) {
      mentions[index] += has[docs[at]] * uses[at];
      seen[index] += has[docs[at]];
    }
  }
  return (scope.totals[role] = { mentions, documents: seen });
}

const documentsOf = ({ index }, role = "named") =>
  roles[role].documents.slice(roles[role].starts[index], roles[role].ends[index]).filter((doc) => scope.has[doc]);

// A person's mentions in each document that passes the filter.
function appearances(person, role = "named", has = scope.has) {
  const { starts, ends, documents: docs, mentions } = roles[role];
  const found = new Map();
  for (let at = starts[person.index]; at < ends[person.index]; at++) {
    if (!has || has[docs[at]]) found.set(docs[at], mentions[at]);
  }
  return found;
}

// Whatever the filter, and in whatever role.
const sizeOf = ({ index }) =>
  sum(Object.values(roles).map(({ starts, ends, mentions }) => sum(mentions.slice(starts[index], ends[index]))));

// A person's mentions, documents and share in each period, and the `level` that a chart draws.
function timeline(person) {
  const { starts, ends, documents: docs, mentions: uses } = roles.named;
  const [mentions, seen] = [new Int32Array(periods.length), new Int32Array(periods.length)];
  for (let at = starts[person.index]; at < ends[person.index]; at++) {
    const period = documents.period[docs[at]];
    if (!scope.has[docs[at]] || period < 0) continue;
    mentions[period] += uses[at];
    seen[period] += 1;
  }
  return scope.calendar.map(({ index, size }) => ({
    mentions: mentions[index],
    documents: seen[index],
    share: seen[index] / size,
    level: scope.byMentions ? mentions[index] : seen[index] / size,
  }));
}

// The others who have `otherRole` in the documents where the person has `role`, with most documents first.
function companions(person, role = "named", otherRole = "named") {
  const own = new Uint8Array(scope.has.length);
  for (const doc of documentsOf(person, role)) own[doc] = 1;
  const { starts, ends, documents: docs } = roles[otherRole];
  const found = [];
  for (const other of people) {
    let shared = 0;
    for (let at = starts[other.index]; at < ends[other.index]; at++) shared += own[docs[at]];
    if (shared && other !== person) found.push({ other, shared });
  }
  return found.sort((one, other) => other.shared - one.shared);
}
