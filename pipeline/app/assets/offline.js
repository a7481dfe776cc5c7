// The report's answers, from the data in the page itself. It changes nothing and stores nothing.

const editing = null;
const OWN_VIEWS = {};
const blocks = {};

const block = (name) => (blocks[name] ??= JSON.parse(document.getElementById(`${name}-data`).textContent));
const quotedDocuments = (numbers) => {
  blocks.byNumber ??= new Map(block("passages").map((doc) => [doc.number, doc]));
  return numbers.map((doc) => blocks.byNumber.get(doc));
};

function hasWords(query) {
  const words = wordsOf(query);
  return ([before, mention, after]) => {
    const text = wordsOf(before + mention + after).join(" ");
    return words.length > 0 && words.every((word) => text.includes(word));
  };
}

const narrowed = (doc, test) => ({ ...doc, passages: doc.passages.filter(test) });

const ANSWERS = {
  corpus: () => [block("corpus"), block("heading")],
  spellings({ person }) {
    const { ids, aliases, mentions } = block("aliases");
    const found = [];
    for (let at = ids.indexOf(person); ids[at] === person; at++) found.push([aliases[at], mentions[at]]);
    return found.filter(([, uses]) => uses >= 0);
  },
  column: ({ name }) => block("columns")[name],
  uses: ({ person }) =>
    block("passages").flatMap((doc) =>
      doc.passages
        .filter((each) => each[3] === person)
        .map(unpacked)
        .map(({ mention, role }) => [mention, role, [doc.number]]),
    ),
  passages: ({ documents, people }) =>
    quotedDocuments(documents).map((doc) => narrowed(doc, (each) => people.includes(each[3]))),
  search: ({ query }) =>
    block("passages")
      .filter((doc) => doc.passages.some(hasWords(query)))
      .map((doc) => doc.number),
  hits: ({ query, documents }) => quotedDocuments(documents).map((doc) => narrowed(doc, hasWords(query))),
};

const ask = async (topic, request) => (ANSWERS[topic] ? ANSWERS[topic](request) : block(topic));
