// The heading, and moving between views.

const VIEWS = {
  people: peopleView,
  person: personView,
  passages: passagesView,
  texts: textsView,
  shares: sharesView,
  run: runView,
  ...OWN_VIEWS,
};
const UNFILTERED = ["review", "decisions", "run", "document"];
const main = document.querySelector("main");
const visit = { turn: 0, place: null };

const isShortcut = (event) =>
  !(
    event.target.matches("input:not([type=checkbox]), select") ||
    document.querySelector("dialog") ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  );

// The first page needs only the leading people. Every other view waits for `everyone`.
async function start() {
  if (!editing || location.hash.replace(/^#(people)?/, "")) return reload();
  loadCorpus(await ask("leaders"));
  showHeading();
  await showView();
  if (people.length < corpus.size) await everyone();
  prepareSearch();
}

function everyone() {
  if (people.length === corpus.size) return null;
  return (corpus.loading ??= ask("corpus").then((whole) => (loadCorpus(whole), applyFilter(currentFilter()))));
}

async function reload() {
  loadCorpus(await ask("corpus"));
  showHeading();
  await showView();
  prepareSearch();
}

const prepareSearch = () => setTimeout(() => nameIndex().catch(() => (corpus.index = null)), 200);

function showHeading() {
  const name = corpus.name.replace(/(\.[a-z0-9]{2,7}){1,2}$/i, "") || "the documents";
  document.title = document.querySelector("h1").textContent = `${capitalised(nouns()[1])} in ${name}`;
  const counts = [
    counted(corpus.size, ...nouns()),
    counted(corpus.mentions, "mention"),
    counted(sum(corpus.documents.counted), "document"),
  ];
  refill(document.getElementById("totals"), joined([...counts, corpus.dates[0] && dateRange(...corpus.dates)]));
}

function showSections(view) {
  const sections = {
    people: capitalised(nouns()[1]),
    texts: "Texts",
    shares: "Shares",
    review: "Review",
    decisions: "Decisions",
    run: "About this run",
  };
  const current = view in sections ? view : "people";
  const tab = ([name, title]) =>
    name in VIEWS &&
    el("a", { id: `section-${name}`, href: linkTo(name), "aria-current": name === current && "page" }, title);
  refill(document.querySelector("nav"), Object.entries(sections).map(tab));
}

// A view that is only drawn again keeps its scroll and its focus. Back returns to the scroll that was left.
async function showView() {
  const [turn, { view, choices }] = [++visit.turn, here()];
  const name = Object.hasOwn(VIEWS, view) ? view : "people";
  main.ariaBusy = true;
  let content, filter;
  try {
    if (turn > 1) await everyone();
    await applyFilter(currentFilter());
    [content, filter] = await Promise.all([VIEWS[name](choices), !UNFILTERED.includes(name) && filterBar()]);
  } catch (error) {
    content = stack(heading("This cannot be shown"), el("p", {}, error.message));
  }
  if (turn !== visit.turn) return;
  const place = JSON.stringify([name, choices.id, choices.person, choices.page]);
  const [focused, scroll] = [document.activeElement.id, place === visit.place ? scrollY : history.state?.scroll];
  // Where a decision has taken away what had the focus, its neighbour gets it. Review has keys of its own.
  const stops = () =>
    [...main.querySelectorAll("a[href], button, input, [role=button]")].filter((each) => each.tabIndex >= 0);
  const stop = name === "review" ? -1 : stops().indexOf(document.activeElement);
  showSections(name);
  refill(document.getElementById("filter"), filter);
  main.replaceChildren(content);
  main.ariaBusy = null;
  const target = main.querySelector(".target");
  const kept = place === visit.place && (document.getElementById(focused) ?? stops()[stop]);
  if (!document.querySelector("dialog"))
    (
      kept ||
      target ||
      (name === "texts" && !choices.q && main.querySelector("input")) ||
      main.querySelector("h2")
    )?.focus({ preventScroll: true });
  if (scroll == null && target) target.scrollIntoView({ block: "center" });
  else scrollTo(0, scroll ?? 0);
  visit.place = place;
}

async function onShortcut(event) {
  if (!isShortcut(event)) return;
  if (event.key === "Escape" && ["person", "passages", "group", "document"].includes(here().view)) history.back();
  if (event.key !== "/") return;
  event.preventDefault();
  if (!document.getElementById("search")) {
    history.pushState(null, "", linkTo("people"));
    await showView();
  }
  document.getElementById("search").focus();
  document.getElementById("search").select();
}

history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ scroll: scrollY }, ""), { capture: true });
addEventListener("hashchange", () => (editing && closeDialog(), showView()));
addEventListener("keydown", onShortcut);
start().then(
  () => editing && watch(),
  (error) => refill(main, quiet(error.message)),
);
