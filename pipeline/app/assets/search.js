// Finds people by any name that they go by: exact names first, then all the words, then their starts and misspellings.

const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss" }; // Unicode does not decompose these
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/u;
const NOT_LATIN = /[^\0-\u024f]/;
const [WHOLE, START, MISSPELT] = [0, 1, 3]; // what each way of matching a word costs

const wordsOf = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[øłđðıæœþß]/g, (letter) => PLAIN[letter])
    .replace(/[^\p{L}\p{N}\s.\-‐–]/gu, "")
    .split(/[\s.\-‐–]+/)
    .filter(Boolean);

// Every alias and shown name, by column: its person's id, its uses, and its words as they are compared.
// `text` has all the keys, a line each, which begin at `starts`.
function nameIndex() {
  return (corpus.index ??= ask("aliases").then(({ ids, aliases, mentions, folded }) => {
    for (let at = 0, end = ids.length; at < end; at++) {
      if (mentions[at] < 0) [mentions[at], folded[at]] = [0, wordsOf(aliases[at]).join(" ")];
      else if (NOT_LATIN.test(aliases[at])) {
        // The database spells every script in Latin letters.
        (ids.push(ids[at]), aliases.push(aliases[at]), mentions.push(mentions[at]));
        folded.push(wordsOf(aliases[at]).join(" "));
      }
    }
    const starts = new Int32Array(ids.length + 1);
    for (let at = 0; at < ids.length; at++) starts[at + 1] = starts[at] + folded[at].length + 1;
    const name = (at) => ({ id: ids[at], alias: aliases[at], uses: mentions[at], key: folded[at] });
    return { ids, keys: folded, name, starts, text: folded.join("\n") };
  }));
}

// The commonest first.
async function aliasesOf(person) {
  const found = (await ask("spellings", { person: person.id })).map(([alias, uses]) => ({ alias, uses }));
  return found.sort((one, other) => other.uses - one.uses);
}

// The places of the names that hold any of these pieces.
function holding(pieces, { text, starts }) {
  const [isHeld, found] = [new Uint8Array(starts.length), []];
  for (const piece of pieces) {
    for (
      let at = 0, from = text.indexOf(piece);
      from >= 0 && at < starts.length - 1;
      from = text.indexOf(piece, starts[++at])
    ) {
      while (starts[at + 1] <= from) at++;
      if (!isHeld[at]) found.push(at);
      isHeld[at] = 1;
    }
  }
  return found;
}

// Whether `most` insertions, deletions, replacements or swaps turn one word into the other.
function isNear(one, other, most, at = 0, to = 0) {
  if (Math.abs(one.length - at - other.length + to) > most) return false;
  while (at < one.length && one[at] === other[to]) [at, to] = [at + 1, to + 1];
  if (at >= one.length || to >= other.length) return Math.max(one.length - at, other.length - to) <= most;
  if (!most) return false;
  const isSwap = one[at] === other[to + 1] && one[at + 1] === other[to];
  return (
    isNear(one, other, most - 1, at + 1, to + 1) ||
    isNear(one, other, most - 1, at + 1, to) ||
    isNear(one, other, most - 1, at, to + 1) ||
    (isSwap && isNear(one, other, most - 1, at + 2, to + 2))
  );
}

// For each person with a word like this one: its least cost, and the names that have it.
function bearersOf(word, names, mayBeMisspelt) {
  const slips = !mayBeMisspelt || word.length < 4 ? 0 : word.length < 8 ? 1 : 2;
  const [found, isUnspaced] = [new Map(), UNSPACED.test(word)];
  // One of these pieces outlives the slips, so most names are passed over at a glance.
  const cut = (at) => Math.round((at * (word.length + 1)) / (slips + 1));
  const pieces = Array.from({ length: slips + 1 }, (_, at) => word.slice(cut(at), cut(at + 1) - 1));
  function costOf(other) {
    if (other === word) return WHOLE;
    if (isUnspaced ? other.includes(word) : other.startsWith(word)) return START;
    return slips && isNear(word, other, slips) ? MISSPELT : Infinity;
  }
  for (const at of holding(pieces, names)) {
    let cost = Infinity;
    for (const other of names.keys[at].split(" ")) cost = Math.min(cost, costOf(other));
    if (cost === Infinity) continue;
    const [name, best] = [names.name(at), found.get(names.ids[at])];
    if (cost < (best?.cost ?? Infinity)) found.set(name.id, { cost, names: [name] });
    else if (cost === best?.cost) best.names.push(name);
  }
  return found;
}

// Each match has the `person`, and the `alias` that matched best.
async function findPeople(query) {
  const numbered = query.match(/^\s*#(\d+)\s*$/)?.[1];
  if (numbered)
    return [peopleById.get(Number(numbered))].filter(Boolean).map((person) => ({ person, alias: person.name }));
  const [words, names] = [wordsOf(query), await nameIndex()];
  const asSpelt = matching(words, names, false);
  return (asSpelt.some((match) => match.cost <= WHOLE) ? asSpelt : matching(words, names, true)).sort(
    (one, other) => one.cost - other.cost || other.uses - one.uses,
  );
}

function matching(words, names, mayBeMisspelt) {
  const [key, { mentions }] = [words.join(" "), totals()];
  const bearers = words
    .map((word) => bearersOf(word, names, mayBeMisspelt))
    .sort((one, other) => one.size - other.size);
  const matches = [];
  for (const id of bearers[0]?.keys() ?? []) {
    const [person, found] = [peopleById.get(id), bearers.map((each) => each.get(id))];
    if (!person || found.includes(undefined)) continue;
    const merit = (name) =>
      4 * (name.key === key) + 2 * found.every((each) => each.names.includes(name)) + (name.alias === person.name);
    const best = found[0].names.reduce((one, other) =>
      (merit(other) - merit(one) || other.uses - one.uses) > 0 ? other : one,
    );
    const isExact = best.key === key;
    // Whoever is most often called so comes first: a stray row shown as "Obama" must not hide Barack Obama.
    const uses =
      isExact && best.alias !== person.name
        ? sum(found[0].names.map((name) => name.uses * (name.key === key)))
        : mentions[person.index];
    matches.push({ person, alias: best.alias, cost: isExact ? -1 : sum(found.map((each) => each.cost)), uses });
  }
  return matches;
}
