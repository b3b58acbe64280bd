// Compares a student's S and G with the ones that Python found. Nothing here learns.
// A member is a list of options, one for each choice on the form; see practice.py.

const isEmpty = (member) =>
  run.practice.form.empty.some((set) => set.every((option) => member.includes(option)));

// Whether the member asks for at least as much as the option does.
const meets = (member, option) =>
  run.practice.form.below[option].some((lower) => member.includes(lower));

function isAbove(a, b) {
  return isEmpty(b) || (!isEmpty(a) && a.every((option) => meets(b, option)));
}

// A known hypothesis may be filled in in several ways, as a pair may be either way round.
const isAboveKnown = (member, known) => known.ways.some((way) => isAbove(member, way));
const isBelowKnown = (member, known) => known.ways.some((way) => isAbove(way, member));
const isSame = (member, known) => isAboveKnown(member, known) && isBelowKnown(member, known);

const knownOf = (numbers) => numbers.map((number) => run.practice.known[number]);
const answerAt = (number, name) => knownOf(run.practice.answers[number][name]);

// The cells in which a member is too narrow for an example, where there is one way to match them.
function blamed(member, least) {
  const { cells } = run.practice.form;
  const ways = least.flatMap((known) => known.ways);
  if (isEmpty(member)) return ": it covers nothing";
  if (ways.length !== 1 || cells.length === 1) return "";
  const narrow = cells.filter((cell) => cell.choices.some((i) => !meets(ways[0], member[i])));
  return `: it is too narrow in ${new Intl.ListFormat("en").format(narrow.map((cell) => cell.name))}`;
}

// The latest example that the member gets wrong, in words.
function refutation(member, upTo) {
  for (let number = upTo; number > 0; number--) {
    const { row, sign } = run.steps[number];
    const question = run.practice.questions[number];
    const least = knownOf(question.least);
    const covers = least.some((known) => isAboveKnown(member, known));
    const example = `${sign} row ${row} (${question.example})`;
    if (covers && sign === "negative") return `covers ${example}`;
    if (!covers && sign === "positive") return `misses ${example}${blamed(member, least)}`;
  }
  return null;
}

function whyExtra(member, name, number) {
  const refuted = refutation(member, number);
  if (refuted) return refuted;
  const [extreme, side, isInside] =
    name === "G" ? ["general", "above", isBelowKnown] : ["specific", "below", isAboveKnown];
  const better = answerAt(number, name).find((known) => isInside(member, known));
  if (better)
    return `is not maximally ${extreme}: \t${better.name}\t is ${side} it and fits every example too`;
  return "does not lie between the boundaries of the step before";
}

// Each fault has its words, and the index of its member if it is an extra one.
function faultsIn(name, members, number) {
  const right = answerAt(number, name);
  const extreme = name === "G" ? "general" : "specific";
  const extra = members.flatMap((member, index) =>
    right.some((known) => isSame(member, known))
      ? []
      : [
          {
            name,
            index,
            text: `Member ${index + 1} of ${name} is extra. It ${whyExtra(member, name, number)}.`,
          },
        ],
  );
  const missing = right
    .filter((known) => !members.some((member) => isSame(member, known)))
    .map((known) => ({
      name,
      text: `\t${known.name}\t is missing from ${name}. It fits every example so far, and nothing more ${extreme} does.`,
    }));
  return [...extra, ...missing];
}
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
// Practice: each step is a question until it is done. The browser keeps the student's place.

const MOST_FAULTS = 6;

class Practice {
  #key = `vspace-practice-${byId("run").dataset.digest}`;
  #progress = this.#saved() ?? this.#fresh();
  #editor = new Editor(() => this.#edited());
  #go;

  constructor(go) {
    this.#go = go;
    byId("question").onsubmit = (event) => {
      event.preventDefault();
      this.#check();
    };
    byId("hint").onclick = () => this.#hint();
    byId("undo").onclick = () => this.#undo();
    byId("reveal").onclick = () => this.#finish("shown");
    byId("restart").onclick = () => this.#restart();
  }

  // The step that is to be answered next, or the last one.
  get furthest() {
    return Math.min(this.#progress.step, lastStep);
  }

  asks(number) {
    return number === this.#progress.step;
  }

  show(number) {
    const { step, results } = this.#progress;
    const asking = this.asks(number);
    document.querySelector("main").classList.toggle("asking", asking);
    byId("question").hidden = !asking;
    byId("story").hidden = asking;
    byId("restart").hidden = !Object.keys(results).length;
    byId("tally").textContent = "Practice";
    Object.assign(byId("result"), {
      textContent: this.#verdict(number),
      className: results[number] ?? "",
    });
    drawSizes(step - 1);
    if (asking) {
      const { row, sign } = run.steps[number];
      byId("ask").textContent = `What are S and G after ${sign} row\u00a0${row}?`;
      this.#editor.show(this.#progress.draft);
      this.#say([]);
    }
  }

  #fresh() {
    return this.#arrivedAt(Math.max(1, run.start), {});
  }

  #arrivedAt(step, results) {
    return { step, results, draft: this.#boundariesBefore(step), hints: 0, hasErred: false };
  }

  #boundariesBefore(step) {
    const members = (name) => answerAt(step - 1, name).map((known) => [...known.ways[0]]);
    return { S: members("S"), G: members("G") };
  }

  #verdict(number) {
    const { results } = this.#progress;
    if (!(number in results)) return "";
    const verdict = results[number] === "shown" ? "This is the answer." : "Right.";
    if (number < lastStep) return verdict;
    const all = Object.values(results);
    const unaided = all.filter((result) => result === "unaided").length;
    return `${verdict} Finished: ${unaided} of ${counted(all.length, "step")} right at the first try, with no hint.`;
  }

  #check() {
    const { step, draft, hints, hasErred } = this.#progress;
    const faults = ["S", "G"].flatMap((name) => faultsIn(name, draft[name], step));
    if (!faults.length) return this.#finish(hints || hasErred ? "aided" : "unaided");
    this.#progress.hasErred = true;
    this.#save();
    this.#editor.mark(faults);
    const texts = faults.slice(0, MOST_FAULTS).map((fault) => fault.text);
    if (faults.length > MOST_FAULTS) texts.push(`And ${faults.length - MOST_FAULTS} more.`);
    this.#say([sentence("Not yet."), ...texts.map((text) => sentence(text, "fault"))]);
  }

  #hint() {
    const { hints } = run.practice.questions[this.#progress.step];
    const given = (this.#progress.hints = Math.min(this.#progress.hints + 1, hints.length));
    this.#save();
    this.#say(
      hints.slice(0, given).map((hint, i) => sentence(`Hint ${i + 1} of ${hints.length}: ${hint}`)),
    );
  }

  #say(paragraphs) {
    byId("feedback").replaceChildren(...paragraphs);
    if (paragraphs.length) byId("feedback").scrollIntoView({ block: "nearest" });
  }

  #edited() {
    this.#editor.mark([]);
    this.#save();
  }

  #undo() {
    this.#progress.draft = this.#boundariesBefore(this.#progress.step);
    this.#save();
    this.show(this.#progress.step);
  }

  #finish(result) {
    const { step, results } = this.#progress;
    this.#progress = this.#arrivedAt(step + 1, { ...results, [step]: result });
    this.#save();
    this.#go(step);
    byId("next").focus();
    byId("result").scrollIntoView({ block: "nearest" });
  }

  #restart() {
    if (!confirm("Forget your answers, and start again?")) return;
    this.#progress = this.#fresh();
    this.#save();
    this.#go(this.furthest);
    byId("ask").focus();
  }

  // A browser may refuse storage. Practice then lasts until the page is closed.
  #saved() {
    try {
      return JSON.parse(localStorage.getItem(this.#key));
    } catch {
      return null;
    }
  }

  #save() {
    try {
      localStorage.setItem(this.#key, JSON.stringify(this.#progress));
    } catch {
      // As above.
    }
  }
}
