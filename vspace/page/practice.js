// Practice: each step is a question until it is done.

// Comparing the student's S and G with the ones that Python found.
// A member is a list of the numbers of its options on the form; see practice.py.

const isEmpty = (member) =>
  run.practice.empty.some((options) => options.every((option) => member.includes(option)));

// A member's options, and all the more general ones that they imply.
function implied(member) {
  const found = new Set(member);
  for (const option of found) run.practice.options[option].implies.forEach((o) => found.add(o));
  return found;
}

// A member that is ready to be compared many times.
const prepared = (options) => ({ options, implied: implied(options), isEmpty: isEmpty(options) });

function isAbove(a, b) {
  return b.isEmpty || (!a.isEmpty && a.options.every((option) => b.implied.has(option)));
}

// A known hypothesis is a list of ways to fill it in, as a pair may be either way round.
const knownOf = (places) => places.map((place) => run.practice.known[place].map(prepared));
const isSame = (member, ways) => ways.some((way) => isAbove(member, way) && isAbove(way, member));
const optionsOf = ({ menus, boxes }) => [...menus.flatMap((menu) => menu.options), ...boxes];

// The cells in which a member is too narrow for an example, where there is one way to match them.
function blamed(member, ways) {
  const { cells } = run.practice;
  if (member.isEmpty) return ": it covers nothing";
  if (ways.length !== 1 || cells.length === 1) return "";
  const unmet = member.options.filter((option) => !ways[0].implied.has(option));
  const narrow = cells.filter((cell) => optionsOf(cell).some((option) => unmet.includes(option)));
  return `: it is too narrow in ${new Intl.ListFormat("en").format(narrow.map((cell) => cell.name))}`;
}

// The examples up to a step, the latest first, each as the most specific members that cover it.
function examplesUpTo(number) {
  const examples = run.practice.questions.slice(1, number + 1).map(({ example, least }, i) => {
    const { row, sign } = run.steps[i + 1];
    return { sign, text: `${sign} row ${row} (${example})`, ways: knownOf(least).flat() };
  });
  return examples.reverse();
}

// Why a member is not in the boundary. It never names a member that is.
function whyWrong(member, name, right, examples) {
  for (const { sign, text, ways } of examples) {
    const covers = ways.some((way) => isAbove(member, way));
    if (covers && sign === "negative") return `covers ${text}`;
    if (!covers && sign === "positive") return `misses ${text}${blamed(member, ways)}`;
  }
  const isBeyond = (way) => (name === "G" ? isAbove(way, member) : isAbove(member, way));
  if (!right.flat().some(isBeyond)) return "does not lie between the S and G of the step before";
  const extreme = name === "G" ? "general" : "specific";
  return `is not maximally ${extreme}: a more ${extreme} hypothesis also fits every example`;
}

// Each fault has its words, and the index of its member if it has one.
function faultsIn(name, members, number) {
  const right = knownOf(run.practice.answers[number][name]);
  const examples = examplesUpTo(number);
  const firstIndex = new Map();
  const faults = members.map(prepared).flatMap((member, index) => {
    const fault = (words) => [{ name, index, text: `Member ${index + 1} of ${name} ${words}.` }];
    const match = right.find((ways) => isSame(member, ways));
    if (!match) return fault(whyWrong(member, name, right, examples));
    if (firstIndex.has(match)) return fault(`is the same as member ${firstIndex.get(match) + 1}`);
    firstIndex.set(match, index);
    return [];
  });
  const isIncomplete = !faults.length && firstIndex.size < right.length;
  return isIncomplete ? [{ name, text: `Something is missing from ${name}.` }] : faults;
}

// The form on which a student edits S and G. It changes the draft in place, and says when it has.
class Editor {
  #draft;
  #step;
  #onChange;

  constructor(onChange) {
    this.#onChange = () => onChange(this.#draft);
  }

  show(draft, step) {
    [this.#draft, this.#step] = [draft, step];
    byId("editor").replaceChildren(this.#boundary("S", "specific"), this.#boundary("G", "general"));
  }

  mark(faults) {
    const wrong = new Set(faults.map(({ name, index }) => `${name}-${index}`));
    for (const row of byId("editor").querySelectorAll(".row")) {
      row.classList.toggle("wrong", wrong.has(row.id));
    }
  }

  #boundary(name, extreme) {
    const members = this.#draft[name];
    return html(
      "fieldset",
      { class: `boundary ${name}` },
      html("legend", {}, `${name}, most ${extreme}`),
      ...(members.length
        ? members.map((_, index) => this.#row(name, index))
        : [html("p", {}, "No members.")]),
      button(`Add to ${name}`, () => this.#insert(name, members.length, []), { id: `add-${name}` }),
    );
  }

  #row(name, index) {
    const member = this.#draft[name][index];
    const title = `member ${index + 1} of ${name}`;
    const cells = run.practice.cells.map((cell) =>
      html(
        "fieldset",
        { class: "cell" },
        html("legend", {}, cell.name),
        ...cell.menus.map((menu) => this.#menu(member, menu, cell, title)),
        ...cell.boxes.map((option) => this.#box(member, option, cell, title)),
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

  #menu(member, { name, top, options }, cell, title) {
    const offered = options.filter(
      (option) => run.practice.options[option].firstStep <= this.#step,
    );
    const select = html(
      "select",
      {
        "aria-label": `${`${cell.name} ${name}`.trim()}, ${title}`,
        onchange: () => this.#choose(member, options, offered[select.selectedIndex - 1]),
      },
      new Option(top),
      ...offered.map((option) => new Option(run.practice.options[option].text)),
    );
    select.selectedIndex = 1 + offered.findIndex((option) => member.includes(option));
    return name ? html("label", { class: "menu" }, name, select) : select;
  }

  // A box's option rules its value out, so the member has it when the box is not ticked.
  #box(member, option, cell, title) {
    const { text } = run.practice.options[option];
    const box = html("input", {
      type: "checkbox",
      "aria-label": `${cell.name} ${text}, ${title}`,
      onchange: () => this.#choose(member, [option], box.checked ? undefined : option),
    });
    box.checked = !member.includes(option);
    return html("label", { class: "tick" }, box, text);
  }

  // Of these alternatives, the member keeps only the chosen one, if there is one.
  #choose(member, alternatives, chosen) {
    const others = member.filter((option) => !alternatives.includes(option));
    member.splice(0, member.length, ...others, ...(chosen === undefined ? [] : [chosen]));
    this.#onChange();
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
    this.show(this.#draft, this.#step);
    this.#onChange();
    (byId(`${name}-${index}`)?.querySelector("select, input") ?? byId(`add-${name}`)).focus();
  }
}

// The student's work, as a record for each step: its draft, hints, errors and result.
// Every change starts from what the browser holds now, so one tab cannot undo another's work.
class Progress {
  #key = `vspace-practice-${byId("run").dataset.digest}`;
  #records = {};
  #isStored = true; // A browser may refuse storage. The work then lasts until the page is closed.

  constructor(onOtherTab) {
    this.#load();
    addEventListener("storage", ({ key }) => {
      if (key !== this.#key) return;
      this.#load();
      onOtherTab();
    });
  }

  of(step) {
    return { hints: 0, ...this.#records[step] };
  }

  get results() {
    return Object.values(this.#records).flatMap(({ result }) => result ?? []);
  }

  // A step that is done stays as it is.
  update(step, changes) {
    this.#load();
    if (!this.of(step).result)
      this.#save({ ...this.#records, [step]: { ...this.of(step), ...changes } });
  }

  forget() {
    this.#save({});
  }

  #load() {
    try {
      if (this.#isStored) this.#records = JSON.parse(localStorage.getItem(this.#key)) ?? {};
    } catch {
      this.#isStored = false;
    }
  }

  #save(records) {
    this.#records = records;
    try {
      localStorage.setItem(this.#key, JSON.stringify(records));
    } catch {
      this.#isStored = false;
    }
  }
}

const MOST_FAULTS = 6;

class Practice {
  #progress;
  #editor = new Editor((draft) => this.#update({ draft, isChecked: false }));
  #shown; // The step on the screen.
  #go;

  constructor(go, redraw) {
    this.#go = go;
    this.#progress = new Progress(redraw);
    byId("help").append(...run.practice.help.map((text) => sentence(text)));
    byId("help").open = !this.#progress.results.length;
    byId("check").onclick = () => this.#check();
    byId("hint").onclick = () => this.#hint();
    byId("undo").onclick = () => this.#undo();
    byId("reveal").onclick = () => this.#finish("shown");
    byId("restart").onclick = () => this.#askToRestart(true);
    byId("keep").onclick = () => this.#askToRestart(false);
    byId("forget").onclick = () => this.#restart();
  }

  // The first step that has no result. After the last step, it is one more than that.
  get #unanswered() {
    let step = Math.max(1, run.start);
    while (this.#progress.of(step).result) step++;
    return step;
  }

  get furthest() {
    return Math.min(this.#unanswered, lastStep);
  }

  asks(number) {
    return number === this.#unanswered;
  }

  show(number) {
    const isAsking = this.asks(number);
    this.#shown = number;
    document.querySelector("main").classList.toggle("asking", isAsking);
    byId("question").hidden = !isAsking;
    byId("story").hidden = isAsking;
    byId("restart").hidden = !this.#progress.results.length;
    byId("confirm").hidden = true;
    byId("tally").textContent = "Practice";
    byId("result").textContent = this.#verdict(number);
    byId("result").className = this.#progress.of(number).result ?? "";
    drawSizes(this.#unanswered - 1);
    if (!isAsking) return;
    const { row, sign } = run.steps[number];
    byId("ask").textContent = `What are S and G after ${sign} row\u00a0${row}?`;
    this.#editor.show(this.#draft, number);
    this.#showFeedback();
  }

  // The student starts from the S and G of the step before.
  get #draft() {
    const before = run.practice.answers[this.#shown - 1];
    const members = (name) => before[name].map((place) => [...run.practice.known[place][0]]);
    return this.#progress.of(this.#shown).draft ?? { S: members("S"), G: members("G") };
  }

  get #faults() {
    return ["S", "G"].flatMap((name) => faultsIn(name, this.#draft[name], this.#shown));
  }

  // The faults show only while the draft is the one that was checked.
  #showFeedback() {
    const { isChecked, hints: given } = this.#progress.of(this.#shown);
    const faults = isChecked ? this.#faults : [];
    const texts = faults.slice(0, MOST_FAULTS).map((fault) => fault.text);
    if (faults.length > MOST_FAULTS) texts.push(`And ${faults.length - MOST_FAULTS} more.`);
    this.#editor.mark(faults);
    byId("feedback").replaceChildren(
      ...(texts.length ? [sentence("Not yet.")] : []),
      ...texts.map((text) => sentence(text, "fault")),
    );
    const { hints } = run.practice.questions[this.#shown];
    byId("hints").replaceChildren(
      ...hints
        .slice(0, given)
        .map((hint, i) => sentence(`Hint ${i + 1} of ${hints.length}: ${hint}`)),
    );
    byId("hint").ariaDisabled = given === hints.length;
  }

  #verdict(number) {
    const { result } = this.#progress.of(number);
    if (!result) return "";
    const verdict = result === "shown" ? "This is the answer." : "Right.";
    if (number < lastStep) return verdict;
    const { results } = this.#progress;
    const unaided = results.filter((each) => each === "unaided").length;
    return `${verdict} Finished: ${unaided} of ${counted(results.length, "step")} right at the first try, with no hint.`;
  }

  #update(changes) {
    this.#progress.update(this.#shown, changes);
    if (this.asks(this.#shown)) this.#showFeedback();
    else this.#go(this.#shown);
  }

  #check() {
    const { hints, hasErred } = this.#progress.of(this.#shown);
    if (!this.#faults.length) return this.#finish(hints || hasErred ? "aided" : "unaided");
    this.#update({ hasErred: true, isChecked: true });
    byId("feedback").scrollIntoView({ block: "nearest" });
  }

  #hint() {
    const { length } = run.practice.questions[this.#shown].hints;
    this.#update({ hints: Math.min(this.#progress.of(this.#shown).hints + 1, length) });
    byId("hints").lastChild?.scrollIntoView({ block: "nearest" });
  }

  #undo() {
    this.#update({ draft: null, isChecked: false });
    this.#go(this.#shown);
  }

  #finish(result) {
    this.#update({ result, draft: null });
    byId("help").open = false;
    byId("next").focus();
    byId("result").scrollIntoView({ block: "nearest" });
  }

  // The page asks by itself, because a page inside another may not open dialogs.
  #askToRestart(isAsking) {
    byId("confirm").hidden = !isAsking;
    byId("restart").hidden = isAsking;
    byId(isAsking ? "keep" : "restart").focus();
  }

  #restart() {
    this.#progress.forget();
    this.#go(this.furthest);
    byId("ask").focus();
  }
}
