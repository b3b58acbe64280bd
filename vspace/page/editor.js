// The form on which a student edits S and G. It changes the draft in place, and says when it has.

class Editor {
  #draft;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  show(draft) {
    this.#draft = draft;
    byId("editor").replaceChildren(this.#boundary("S", "specific"), this.#boundary("G", "general"));
  }

  mark(faults) {
    for (const row of byId("editor").querySelectorAll(".row")) {
      row.classList.toggle(
        "wrong",
        faults.some(({ name, index }) => row.id === `${name}-${index}`),
      );
    }
  }

  #boundary(name, extreme) {
    const members = this.#draft[name];
    const anything = run.practice.known[run.practice.top].ways[0];
    return html(
      "fieldset",
      { class: `boundary ${name}` },
      html("legend", {}, `${name}, most ${extreme}`),
      ...(members.length
        ? members.map((_, index) => this.#row(name, index))
        : [html("p", {}, "No members.")]),
      button(`Add to ${name}`, () => this.#insert(name, members.length, anything), {
        id: `add-${name}`,
      }),
    );
  }

  #row(name, index) {
    const member = this.#draft[name][index];
    const title = `member ${index + 1} of ${name}`;
    const cells = run.practice.form.cells.map((cell) =>
      html(
        "fieldset",
        { class: "cell" },
        html("legend", {}, cell.name),
        ...cell.choices.map((i) => this.#control(member, i, cell, title)),
      ),
    );
    return html(
      "div",
      { id: `${name}-${index}`, class: "row", role: "group", "aria-label": title },
      html("span", { class: "number", "aria-hidden": true }, index + 1),
      ...cells,
      html(
        "span",
        { class: "buttons" },
        button("Copy", () => this.#insert(name, index + 1, member), {
          "aria-label": `Copy ${title}`,
        }),
        button("Remove", () => this.#remove(name, index), { "aria-label": `Remove ${title}` }),
      ),
    );
  }

  #control(member, i, cell, title) {
    const { name, options, isBox } = run.practice.form.choices[i];
    const label = `${`${cell.name} ${name}`.trim()}, ${title}`;
    const choose = (place) => {
      member[i] = options[place];
      this.#onChange();
    };
    if (isBox) {
      const box = html("input", {
        type: "checkbox",
        "aria-label": label,
        onchange: () => choose(box.checked ? 0 : 1),
      });
      box.checked = member[i] === options[0];
      return html("label", {}, box, name);
    }
    const select = html(
      "select",
      { "aria-label": label, title: name, onchange: () => choose(select.selectedIndex) },
      ...options.map((option) => html("option", {}, run.practice.form.texts[option])),
    );
    select.selectedIndex = options.indexOf(member[i]);
    return select;
  }

  #insert(name, index, member) {
    this.#draft[name].splice(index, 0, [...member]);
    this.#redraw(name, index);
  }

  #remove(name, index) {
    this.#draft[name].splice(index, 1);
    this.#redraw(name, index);
  }

  // The focus goes to the member that is now in this place, so that it is never lost.
  #redraw(name, index) {
    this.show(this.#draft);
    this.#onChange();
    (byId(`${name}-${index}`)?.querySelector("select, input") ?? byId(`add-${name}`)).focus();
  }
}
