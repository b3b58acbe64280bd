// The views and the verdict. Each runs the command that it shows, and prints what that says.

async function update() {
  const mine = ++turn;
  for (const button of $("views").children) button.ariaPressed = button.value === state.view;
  for (const part of document.querySelectorAll("[data-view]"))
    part.hidden = part.dataset.view !== state.view;
  fill($("language"), settings.languages, state.language);
  $("fresh-command").textContent = state.seed && commandLine(exerciseWords(state.seed));
  $("result").className = "stale";
  printed = "";
  let done = { err: "" };
  try {
    await readData();
    if (mine !== turn) return;
    const [title, wordsOf] = VIEWS[state.view];
    const words = table && withData(wordsOf());
    $("command").textContent = words ? commandLine(words) : "";
    if (isFirst() && state.view === "steps") done.file = settings.first.page;
    else if (words) done = await run(words, title, words[0] === "draw" && words.at(-1));
  } catch (error) {
    done = { err: error.message === $("failure").textContent ? "" : error.message };
  }
  if (mine === turn) showResult(done);
}

function showResult({ out = "", err, file }) {
  const shown = [];
  if (file) {
    shown.push(frame(file));
  } else if (out) {
    shown.push(element("pre", { tabIndex: 0 }, out.slice(0, MOST_SHOWN)));
    if (out.length > MOST_SHOWN) err += "note: This is only the start of a long result.";
  }
  printed = out;
  $("notes").replaceChildren(
    ...messages(err).filter((p) => !$("reading").textContent.includes(p.textContent)),
  );
  $("result").replaceChildren(...shown);
  $("result").className = "";
}

// In a sandbox, a page can reach neither the studio nor the site around it. It has no storage
// either, so the practice page gets this stand-in, and the studio keeps what that page saves.
const STAND_IN = `Object.defineProperty(window, "localStorage", { value: {
  getItem: (key) => JSON.parse(name)[key] ?? null,
  setItem: (key, value) => parent.postMessage((name = JSON.stringify({ [key]: value })), "*"),
}})`;
let practised = ifAllowed(() => localStorage.getItem(PRACTICE_STORE)) ?? "{}";

function frame(page) {
  const made = element("iframe", { title: VIEWS[state.view][0], sandbox: "allow-scripts" });
  if (state.view !== "practise") return Object.assign(made, { srcdoc: page });
  const srcdoc = page.replace("<head>", `<head>${element("script", {}, STAND_IN).outerHTML}`);
  return Object.assign(made, { name: practised, srcdoc });
}

addEventListener("message", ({ source, data }) => {
  if (source !== $("result").firstChild?.contentWindow) return;
  practised = data;
  ifAllowed(() => localStorage.setItem(PRACTICE_STORE, data));
});

const exerciseWords = (seed) => ["generate", "--seed", seed, "-o", "exercise"];

async function newExercise() {
  const seed = String(1 + Math.floor(Math.random() * 999_999));
  const details = { words: exerciseWords(seed), files: {}, wanted: "exercise.arff" };
  const done = await python
    .ask("command", details, "Making an exercise")
    .catch((e) => ({ err: e.message }));
  if (done.file)
    replaceWork({ ...BLANK, name: "exercise.arff", data: done.file, view: "practise", seed });
  else $("notes").replaceChildren(...messages(done.err));
}

// The answer

let checks = 0;

function clearVerdict(text = "") {
  checks++;
  Object.assign($("verdict"), { textContent: text, className: "" });
  $("lines").hidden = true;
  $("check-command").textContent = "";
}

async function check() {
  clearVerdict();
  const mine = checks;
  const say = (className, text) =>
    mine === checks && Object.assign($("verdict"), { className, textContent: text.trim() });
  try {
    await readData();
    if (!table) return say("refused", $("reading").textContent);
    const words = withData(["check", "answer.txt"]);
    const done = await run(words, "Reading your answer");
    const errors = messages(done.err)
      .filter((p) => p.className === "problem")
      .map((p) => p.textContent);
    // The same once more, for the number of the line.
    const record =
      done.code && (await run([...words, "--format", "json"], "Reading your answer")).out;
    if (mine !== checks) return;
    say(["right", "wrong"][done.code] ?? "refused", done.out || errors.join("\n"));
    $("check-command").textContent = commandLine(words);
    if (record) markLine(JSON.parse(record)[0].line);
    $("verdict").scrollIntoView({ block: "nearest" });
  } catch (error) {
    say("refused", error.message);
  }
}

function markLine(number) {
  if (!number) return;
  const start = Math.max(1, number - MOST_LINES);
  const lines = state.answer.split("\n").slice(start - 1, number + MOST_LINES);
  const items = lines.map((line, i) =>
    element("li", {}, start + i === number ? element("mark", {}, line) : line),
  );
  Object.assign($("lines"), { hidden: false, start }).replaceChildren(...items);
  $("lines").scrollTop = (items[number - start]?.offsetTop ?? 0) - $("lines").clientHeight / 2;
}

// The controls

for (const [name, { about }] of Object.entries(settings.examples))
  $("example").add(new Option(about, name));
for (const [view, [title]] of Object.entries(VIEWS)) {
  $("views").append(element("button", { value: view, onclick: () => change({ view }) }, title));
}
$("example").onchange = ({ target }) =>
  target.value && replaceWork({ ...example(target.value), view: state.view });
$("open").onclick = () => $("file").click();
$("file").onchange = ({ target }) => openFile(target.files[0]).then(() => (target.value = ""));
$("data").oninput = ({ target }) => {
  $("example").value = "";
  change(
    {
      data: target.value,
      name: "",
      seed: "",
      columns: state.columns || (table ? columnNames().join() : ""),
    },
    400,
  );
};
$("options").onchange = ({ target }) => change({ options: target.value.trim(), columns: "" });
$("label").onchange = ({ target }) => choose({ label: target.value, positive: "", instance: "" });
$("positive").onchange = ({ target }) => choose({ positive: target.value });
$("language").onchange = ({ target }) => change({ language: target.value });
$("notation").onchange = ({ target }) => change({ notation: target.value });
$("instance").onchange = () => choose({ instance: instance().join("\n") });
$("add").onclick = () => {
  const value = $("value").value.trim();
  if (value)
    choose({
      values: [...new Set([...addedValues(), `${$("attribute").value}=${value}`])].join("\n"),
    });
  $("value").value = "";
};
$("value").onkeydown = ({ key }) => {
  if (key === "Enter") $("add").click();
};
$("answer").oninput = ({ target }) => {
  state.answer = target.value;
  save();
  clearVerdict();
};
$("check").onclick = check;
$("fresh").onclick = newExercise;
$("stop").onclick = () => python.stop();
$("copy").onclick = async () => {
  if (!printed) return;
  getSelection().selectAllChildren($("result"));
  const note = (await copy(printed))
    ? "The trace is copied."
    : "The trace is selected. Press Ctrl+C to copy it.";
  $("notes").replaceChildren(...messages(`note: ${note}`));
};
$("share").onclick = async () => {
  save();
  const link = `${location.href.split("#")[0]}#${stateText()}`;
  if (stateText().length > LONGEST_LINK)
    $("shared").textContent = "This is too much for a link. Share the file.";
  else if (await copy(link))
    $("shared").textContent = "The link is copied. It holds your table and your answer.";
  else $("shared").textContent = `Copy this link: ${link}`;
  $("shared").scrollIntoView({ block: "nearest" });
};
addEventListener("hashchange", restore);
restore();
