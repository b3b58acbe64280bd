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
