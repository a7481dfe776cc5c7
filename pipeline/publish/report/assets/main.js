// The heading, and moving between views. The address names the view, so the browser's Back button works.

const main = document.querySelector("main");
const SECTIONS = { people: peopleView, review: reviewView, run: runView };
const visited = new Map(); // a section keeps its search, its scroll and its focus
let current;

function showHeading() {
  const [one, many] = (run.settings?.entity_type ?? "PER") === "PER" ? ["person", "people"] : ["entity", "entities"];
  const mentions = people.reduce((sum, person) => sum + person.mentions, 0);
  const totals = [
    counted(people.length, one, many),
    counted(mentions, "mention"),
    counted(total(everyone).documents, "document"),
  ];
  if (corpus.firstDate) totals.push(dateRange(corpus.firstDate, corpus.lastDate));
  document.title = document.querySelector("h1").textContent = `${capitalised(many)} in ${inputName()}`;
  document.querySelector("nav a").textContent = capitalised(many);
  document.getElementById("totals").textContent = totals.join(" · ");
  if (questions.length)
    document.querySelector("nav [href='#review']").append(el("small", {}, number(questions.length)));
}

function showView() {
  const [name, id] = location.hash.slice(1).split("/");
  const person = name === "person" && peopleById.get(Number(id));
  const section = Object.hasOwn(SECTIONS, name) ? name : "people";
  if (current)
    Object.assign(current, { scroll: scrollY, focus: main.contains(document.activeElement) && document.activeElement });
  if (!person && !visited.has(section)) visited.set(section, { view: SECTIONS[section]() });
  current = person ? { view: personView(person) } : visited.get(section);
  main.replaceChildren(current.view);
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${section}` ? "page" : null;
  (current.focus || current.view.querySelector("h2"))?.focus({ preventScroll: true });
  scrollTo(0, current.scroll ?? 0);
}

function onShortcut(event) {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && location.hash.startsWith("#person")) location.hash = "people";
  if (event.key === "/") {
    event.preventDefault();
    history.pushState(null, "", "#people");
    showView();
    document.getElementById("search").select();
    document.getElementById("search").focus();
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", showView);
addEventListener("keydown", onShortcut);
showHeading();
showDecisions();
showView();
