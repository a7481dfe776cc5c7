// The controls and dialogs by which a mistake is mended where it is seen.

const editing = {
  personActions: (person) =>
    el(
      "div",
      { class: "tools" },
      button("Join…", () => joinRow(person)),
      el(
        "a",
        {
          class: "button",
          href: passagesOf(person),
          title: "Tick the documents that are about somebody else, or move an alias",
        },
        "Part…",
      ),
      button("Rename…", () => renameRow(person)),
      corpus.entityType === "PER" && button("Gender…", () => genderDialog(person)),
      button("Remove…", () => removeRow(person)),
    ),

  moveButton: (what, person, selection, suggestion) =>
    button("Move", () => moveDialog(`Who is ${what}?`, [], person, () => selection, suggestion), {
      class: "plain",
      "aria-label": `Move ${what}`,
    }),

  mentionButton: (doc, passage) =>
    button("Correct", () => correctMention(doc, passage), {
      class: "plain",
      "aria-label": `Correct “${passage.mention}”`,
    }),

  // Ticks for the documents of a list of passages, and the button that moves them, or else all that the list covers.
  documentChoice(person, alias, docs) {
    const key = changed({});
    if (ticked.key !== key || ticked.version !== corpus.version)
      Object.assign(ticked, { key, version: corpus.version, docs: new Set() });
    const words = () => (ticked.docs.size ? `Move the ${number(ticked.docs.size)} ticked…` : "Move all these…");
    function move() {
      const chosen = ticked.docs.size ? [...ticked.docs] : docs;
      moveDialog(
        `Who is ${alias ? `“${alias}”` : person.name} in ${counted(chosen.length, "document")}?`,
        [],
        person,
        () => ({ row: person.id, alias, documents: chosen }),
        alias ?? person.name,
      );
    }
    const tools = button(words(), move, { title: "Tick some documents to move only those" });
    function tick(doc) {
      function onchange({ target }) {
        ticked.docs[target.checked ? "add" : "delete"](doc.number);
        tools.textContent = words();
      }
      return el("input", {
        type: "checkbox",
        "aria-label": `Choose ${doc.title || doc.id}`,
        checked: ticked.docs.has(doc.number),
        onchange,
      });
    }
    return docs.length ? { tools, tick } : null;
  },
};
const ticked = {};

// Any dialog that is open gives way to this one.
function openDialog(title, ...content) {
  closeDialog();
  const head = el(
    "div",
    { class: "card-head" },
    el("h3", { dir: "auto" }, title),
    button("Cancel", closeDialog, { class: "plain" }),
  );
  // A search box would otherwise keep Escape for itself.
  const onkeydown = (event) => event.key === "Escape" && (event.stopPropagation(), closeDialog());
  const dialog = el(
    "dialog",
    { class: "card", "aria-label": title, onclose: () => dialog.remove(), onkeydown },
    head,
    stack(content),
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("input:not([type=radio]), .primary")?.focus();
}

function closeDialog() {
  const dialog = document.querySelector("dialog");
  dialog?.close();
  dialog?.remove();
}

function settle(request, after) {
  closeDialog();
  return decide(request, after);
}

// Returns the group, and a function that gives the place of the chosen option.
function radios(legend, labels) {
  const inputs = labels.map((_, at) => el("input", { type: "radio", name: legend, checked: at === 0 }));
  const group = el(
    "fieldset",
    {},
    el("legend", {}, legend),
    labels.map((text, at) => el("label", {}, inputs[at], el("span", {}, text))),
  );
  return [group, () => inputs.findIndex((input) => input.checked)];
}

function moveDialog(title, content, person, selection, value) {
  const to = (whom) => settle({ action: "move", selection: selection(), to: whom });
  const picker = personPicker("Search for who it is, or name somebody new", {
    excluded: [person],
    onPick: (other) => to(other.id),
    onNew: to,
    value,
  });
  openDialog(
    title,
    content,
    picker,
    el(
      "div",
      { class: "tools" },
      button(`Not a ${nouns()[0]}`, () => to(null)),
      person && button(`It is ${fullLabel(person)}`, () => to(person.id)),
    ),
  );
  document.querySelector("dialog input[type=search]").select();
}

function correctMention(doc, passage) {
  const [person, { before, mention, after, start, origin }] = [peopleById.get(passage.person), passage];
  const place = { document: doc.id, start, origin, alias: mention };
  let selection = () => place;
  function choice(scopes) {
    const [group, chosen] = radios(
      "Change",
      scopes.map(({ label, mentions }, at) => (at ? `${label} (${number(mentions)})` : label)),
    );
    selection = () => scopes[chosen()].selection;
    return scopes.length > 1 && group;
  }
  const content = [
    el("blockquote", { dir: "auto" }, before, el("mark", {}, mention), after),
    quiet(person ? ["Now ", personLink(person), `, ${percent(passage.probability)} sure.`] : "Now nobody."),
    later(ask("scopes", place).then(choice)),
  ];
  moveDialog(`Who is “${mention}”?`, content, person, () => selection(), mention);
}

function joinRow(person) {
  function confirm(other) {
    const pair = [other, person].sort((one, two) => sizeOf(two) - sizeOf(one));
    const [group, chosen] = radios(
      "The joined row will be shown as",
      pair.map((each) => `${fullLabel(each)}, ${sizeInWords(each)}`),
    );
    const follow = () => here().view === "person" && history.replaceState(null, "", changed({ id: pair[0].id }));
    const join = () => settle({ action: "join", row: pair[chosen()].id, other: pair[1 - chosen()].id }, follow);
    openDialog(
      `Join ${fullLabel(person)} and ${fullLabel(other)}`,
      group,
      quiet(`It keeps the larger row's id, #${pair[0].id}.`),
      el("div", { class: "tools" }, button("Join", join, { class: "primary" })),
    );
  }
  openDialog(
    `Who is the same as ${person.name}?`,
    personPicker("Search for the other row", { excluded: [person], onPick: confirm }),
  );
}

function renameRow(person) {
  const input = el("input", { value: person.name, required: true, "aria-label": "Name", dir: "auto" });
  function onsubmit(event) {
    event.preventDefault();
    settle({ action: "rename", row: person.id, name: input.value });
  }
  openDialog(
    `Rename ${person.name}`,
    el("form", { class: "toolbar", onsubmit }, input, el("button", { class: "primary" }, "Rename")),
  );
  input.select();
}

function removeRow(person) {
  const remove = () =>
    settle({ action: "move", selection: { row: person.id }, to: null }, () =>
      history.replaceState(null, "", linkTo("people")),
    );
  openDialog(
    `Remove ${person.name}`,
    el("p", {}, `Its ${sizeInWords(person)} will be linked to nobody. You can undo this.`),
    el("div", { class: "tools" }, button(`Not a ${nouns()[0]}`, remove, { class: "primary" })),
  );
}

function addName(doc, selected) {
  const input = el("input", {
    value: selected.trim(),
    required: true,
    "aria-label": "The name as the text has it",
    placeholder: "The name as the text has it",
    dir: "auto",
  });
  const [group, chosen] = radios("Mark it", ["Wherever this document has it", "In every document"]);
  function onsubmit(event) {
    event.preventDefault();
    const request = { action: "add", text: input.value, documents: chosen() ? [] : [doc.id] };
    const to = (whom) => settle({ ...request, to: whom });
    openDialog(
      `Who is “${input.value}”?`,
      personPicker("Search for who it is, or name somebody new", {
        onPick: (person) => to(person.id),
        onNew: to,
        value: input.value,
      }),
    );
  }
  openDialog(
    "Add a missed name",
    el(
      "form",
      { class: "stack", onsubmit },
      input,
      group,
      el("div", { class: "tools" }, el("button", { class: "primary" }, "Next")),
    ),
  );
}
