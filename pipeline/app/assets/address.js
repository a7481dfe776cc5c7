// The address holds the view and all its choices, so they survive Back and reload, and can be sent to somebody.

const COLUMN = "column."; // before the name of one of the user's columns
const isFilter = (key) => ["from", "to", "source"].includes(key) || key.startsWith(COLUMN);

function here() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { view: view || "people", choices: query ? Object.fromEntries(new URLSearchParams(query)) : {} };
}

function address(view, choices) {
  const query = String(new URLSearchParams(Object.entries(choices).filter(([, value]) => (value ?? "") !== "")));
  return `#${view}${query && "?"}${query}`;
}

const currentFilter = () => Object.fromEntries(Object.entries(here().choices).filter(([key]) => isFilter(key)));

// The filter, and the people being compared, follow from view to view.
const linkTo = (view, choices = {}) =>
  address(view, { ...currentFilter(), compare: here().choices.compare, ...choices });
const changed = (choices) => address(here().view, { ...here().choices, page: null, ...choices });
const link = (href, ...children) => el("a", { href }, children);
const personLink = (person) => link(linkTo("person", { id: person.id }), personName(person));
const passagesOf = (person, choices = {}) => linkTo("passages", { person: person.id, ...choices });

// For a choice that the view has already drawn, such as each letter of a search.
const remember = (choices) => history.replaceState(history.state, "", changed(choices));
