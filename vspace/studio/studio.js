// The studio's page. Each view runs the command that it shows, and prints what the command says.
// Whatever comes from a student, a file or a link goes into the page as text, and never as HTML.

const $ = (id) => document.getElementById(id);
const settings = JSON.parse($("settings").textContent);

const MOST_ROWS = 100;
const MOST_LINES = 2000;
const MOST_SHOWN = 200_000;
const LONGEST_LINK = 60_000;
const LARGEST_FILE = 5_000_000;
const STORE = "vspace studio";
const FILE_NAME = /^[\p{L}\p{N}][\p{L}\p{N} _.-]{0,80}\.(arff|csv|tsv|md)$/u;

const NOTATIONS = {
  Weka: ["-v"],
  Mitchell: ["-v", "--notation", "mitchell"],
  LaTeX: ["--format", "latex"],
  "In words": ["--format", "explain"],
};
// A view's title, and its command without the data options.
const VIEWS = {
  steps: ["Steps", () => ["draw", "-o", "steps.html"]],
  trace: ["Trace", () => ["train", ...NOTATIONS[state.notation]]],
  count: ["Count", () => ["count"]],
  list: ["List", () => ["list", "--limit", "1000"]],
  classify: ["Classify", () => ["classify", ...instanceWords()]],
  query: ["Best query", () => ["query"]],
  why: ["Why it collapsed", () => ["why"]],
  practise: ["Practise", () => ["draw", "--practice", "-o", "practice.html"]],
};
// All that a link holds. `values` has a line NAME=VALUE for each value that was added.
const BLANK = {
  name: "", data: "", columns: "", label: "", positive: "", language: "conjunctions", taxonomy: "",
  values: "", answer: "", view: "steps", notation: "Weka", instance: "", seed: "",
};

let state;
let table = null; // How the data was read, or null if it could not be.
let tableKey = null; // What `table` was read from.
let reading = Promise.resolve();
let turn = 0; // A result that arrives after a newer request is dropped.
let timer;
let printed = "";

const python = new Python(
  settings,
  Uint8Array.from(atob($("package").textContent), (letter) => letter.charCodeAt(0)),
  (doing) => {
    $("doing").textContent = doing && doing + "…";
    $("busy").hidden = $("stop").hidden = !doing;
  },
  (why) => ($("failure").textContent = why),
);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fill(select, values, chosen) {
  select.replaceChildren(...values.map((value) => new Option(value, value, false, value === chosen)));
  return select;
}

// Saving and sharing

function example(name) {
  const { data, options } = settings.examples[name];
  return { ...BLANK, ...options, name, data };
}

const isBundled = (s) => Object.hasOwn(settings.examples, s.name) && example(s.name).data === s.data;

function stateFrom(text) {
  const given = new URLSearchParams(text);
  if (!given.has("name") && !given.has("data")) return null;
  const name = given.get("name") ?? "";
  const found = { ...BLANK, data: Object.hasOwn(settings.examples, name) ? example(name).data : "" };
  for (const key in BLANK) found[key] = given.get(key) ?? found[key];
  if (!FILE_NAME.test(found.name)) found.name = "";
  if (!Object.hasOwn(VIEWS, found.view)) found.view = BLANK.view;
  if (!Object.hasOwn(NOTATIONS, found.notation)) found.notation = BLANK.notation;
  if (!settings.languages.includes(found.language)) found.language = BLANK.language;
  return found;
}

function stateText() {
  const isKept = ([key, value]) => (key === "data" ? !isBundled(state) : value !== BLANK[key]);
  return String(new URLSearchParams(Object.entries(state).filter(isKept)));
}

// A course site may forbid storage, or changes to the address. The studio works without them.
function ifAllowed(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

// The part of an address after # is never sent to a server.
function save(how = "replaceState") {
  const text = stateText();
  ifAllowed(() => history[how](null, "", text.length > LONGEST_LINK ? "#" : "#" + text));
  ifAllowed(() => localStorage.setItem(STORE, text));
  $("shared").textContent = "";
}

function restore() {
  const stored = ifAllowed(() => localStorage.getItem(STORE)) ?? "";
  begin(stateFrom(location.hash.slice(1)) ?? stateFrom(stored) ?? example(settings.first.name));
}

// The browser's Back button returns to the work that this replaces.
function replaceWork(next) {
  save();
  begin(next);
  save("pushState");
}

function begin(next) {
  state = next;
  $("data").value = state.data;
  $("answer").value = state.answer;
  fill($("notation"), Object.keys(NOTATIONS), state.notation);
  clearVerdict();
  update();
}

function change(changes, delay = 0) {
  Object.assign(state, changes);
  save();
  if (Object.keys(changes).some((key) => !["view", "notation", "instance"].includes(key))) clearVerdict();
  turn++;
  $("result").className = "stale";
  clearTimeout(timer);
  timer = setTimeout(update, delay);
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

// Commands

const fileName = () => state.name || (/^\s*@relation/im.test(state.data) ? "data.arff" : "data.txt");
const addedValues = () => state.values.split("\n").filter(Boolean);
const valueWords = () => addedValues().flatMap((value) => ["--values", value]);
const quoted = (word) => (/^[\w.,=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const commandLine = (words) => ["vspace", ...words].map(quoted).join(" ");

function withData([command, ...rest]) {
  const words = [command, "-t", fileName(), ...valueWords()];
  // By its number, because a name such as "first" would mean another column.
  const place = table?.attributes.findIndex(([name]) => name === state.label) ?? -1;
  if (place >= 0) words.push("-c", /^(first|last|\d+)$/.test(state.label) ? `${place + 1}` : state.label);
  if (table?.needsPositive) words.push("--positive", table.positive);
  if (state.language !== BLANK.language) words.push("--language", state.language);
  if (state.taxonomy) words.push("--taxonomy", state.taxonomy);
  return [...words, ...rest];
}

function run(words, label, wanted) {
  const files = { [fileName()]: state.data, "answer.txt": state.answer };
  return python.ask("command", { words, files, wanted }, label);
}

function messages(text) {
  const lines = new Set(text.split("\n").filter((line) => line && !line.endsWith("bundled example.")));
  return [...lines].map((line) =>
    element("p", { className: line.startsWith("note: ") ? "note" : "problem" }, line.replace(/^(note|error): /, "")),
  );
}

// The data

const isFirst = () =>
  state.name === settings.first.name && isBundled(state) &&
  ["label", "positive", "values", "taxonomy", "language"].every((key) => state[key] === BLANK[key]);

// One reading at a time, and only when something has changed.
function readData() {
  const key = () => JSON.stringify([state.name, state.data, state.label, state.positive, state.values]);
  reading = reading.then(async () => {
    while (tableKey !== key()) {
      const wanted = key();
      const [found, said] = await readTable().catch((error) => [undefined, error.message]);
      table = found ?? null;
      tableKey = found === undefined ? null : wanted;
      $("reading").replaceChildren(...messages(said === $("failure").textContent ? "" : said));
      showTable();
      if (found === undefined) throw new Error(said);
    }
  });
  const mine = reading;
  reading = reading.catch(() => {});
  return mine;
}

async function readTable() {
  if (isFirst()) return [settings.first.table, ""];
  const convert = (words) => run(["convert", "-t", fileName(), "--format", "json", ...words], "Reading");
  let done = await convert([]);
  if (done.code) return [null, done.err];
  // The choices that were made for one table mean nothing for another.
  const columns = JSON.parse(done.out).attributes.map(([name]) => name).join();
  if (state.columns && state.columns !== columns) {
    Object.assign(state, { label: "", positive: "", values: "", taxonomy: "", instance: "", columns: "" });
  }
  if (state.values) done = await convert(valueWords());
  if (done.code) return [null, done.err];
  const { attributes, rows } = JSON.parse(done.out);
  const place = attributes.findIndex(([name]) => name === state.label) + 1;
  const usual = await python
    .ask("concept", { name: fileName(), label: place || undefined }, "Reading")
    .catch((error) => {
      if (!error.message.startsWith("vspace.errors")) throw error;
      return { label: state.label || attributes.at(-1)[0] }; // Each view will say what is wrong.
    });
  const classes = valuesOf(attributes.find(([name]) => name === usual.label));
  const positive = classes.includes(state.positive) ? state.positive : usual.positive ?? classes[0];
  const needsPositive = positive !== undefined && positive !== usual.positive;
  return [{ attributes, rows, label: usual.label, positive, needsPositive }, done.err];
}

const valuesOf = (attribute) => (Array.isArray(attribute?.[1]) ? attribute[1] : []);
const columnNames = () => table.attributes.map(([name]) => name);
const choose = (changes) => change({ ...changes, columns: table ? columnNames().join() : "" });

function showTable() {
  $("read").hidden = !table;
  $("added").replaceChildren(
    ...addedValues().map((value) =>
      element("button", {
        textContent: `${value} ×`,
        ariaLabel: `Remove ${value}`,
        onclick: () => change({ values: addedValues().filter((other) => other !== value).join("\n") }),
      }),
    ),
  );
  if (!table) return;
  const { attributes, rows, label, positive } = table;
  const place = columnNames().indexOf(label);
  const cell = (value, i) =>
    element("td", { className: i !== place ? "" : value === positive ? "positive" : "negative" }, value ?? "?");
  const heading = (a, i) =>
    element("th", { className: i === place ? "label" : "", title: valuesOf(a).join(", ") || "numbers" }, a[0]);
  $("table").replaceChildren(
    element("caption", {}, rows.length > MOST_ROWS ? `The first ${MOST_ROWS} of ${rows.length} rows` : ""),
    element("tr", {}, ...attributes.map(heading)),
    ...rows.slice(0, MOST_ROWS).map((row) => element("tr", {}, ...row.map(cell))),
  );
  $("table").caption.hidden = rows.length <= MOST_ROWS;
  fill($("label"), columnNames(), label);
  fill($("positive"), valuesOf(attributes[place]), positive);
  const nominal = attributes.filter((a) => valuesOf(a).length).map(([name]) => name);
  fill($("attribute"), nominal, $("attribute").value);
  showInstance(attributes.filter((_, i) => i !== place), (rows[0] ?? []).filter((_, i) => i !== place));
}

function showInstance(attributes, firstRow) {
  const chosen = state.instance ? state.instance.split("\n") : firstRow;
  $("instance").replaceChildren(
    ...attributes.map((attribute, i) => {
      const control = valuesOf(attribute).length
        ? fill(element("select"), valuesOf(attribute), chosen[i])
        : element("input", { type: "number", step: "any", value: chosen[i] ?? 0 });
      return element("label", {}, attribute[0], control);
    }),
  );
}

const instance = () => [...$("instance").querySelectorAll("select, input")].map((box) => box.value);
const asCell = (value) => (/[,'"\\]/.test(value) ? `'${value.replace(/['\\]/g, "\\$&")}'` : value);

function instanceWords() {
  const text = instance().map(asCell).join();
  return text.startsWith("-") ? ["--", text] : [text];
}

async function openFile(file) {
  const reader = new FileReader();
  if (file.size <= LARGEST_FILE) {
    await new Promise((done) => Object.assign(reader, { onloadend: done }).readAsText(file));
  }
  if (reader.result !== null && !/[\0\ufffd]/.test(reader.result)) {
    const name = FILE_NAME.test(file.name) ? file.name : "";
    return replaceWork({ ...BLANK, name, data: reader.result, view: state.view });
  }
  const why = reader.result === null ? "is past the limit of 5 MB, or cannot be read" : "is not UTF-8 text";
  $("reading").replaceChildren(...messages(`${file.name} ${why}. Copy its cells, and paste them here.`));
}

// The views

async function update() {
  const mine = ++turn;
  for (const button of $("views").children) button.ariaPressed = button.value === state.view;
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== state.view;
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
    // In a sandbox, the page can reach neither the studio nor the site around it.
    shown.push(element("iframe", { title: VIEWS[state.view][0], sandbox: "allow-scripts", srcdoc: file }));
  } else if (out) {
    shown.push(element("pre", { tabIndex: 0 }, out.slice(0, MOST_SHOWN)));
    if (out.length > MOST_SHOWN) err += "note: This is only the start of a long result.";
  }
  printed = out;
  $("notes").replaceChildren(...messages(err).filter((p) => !$("reading").textContent.includes(p.textContent)));
  $("result").replaceChildren(...shown);
  $("result").className = "";
}

const exerciseWords = (seed) => ["generate", "--seed", seed, "-o", "exercise"];

async function newExercise() {
  const seed = String(1 + Math.floor(Math.random() * 999_999));
  const details = { words: exerciseWords(seed), files: {}, wanted: "exercise.arff" };
  const done = await python.ask("command", details, "Making an exercise").catch((e) => ({ err: e.message }));
  if (done.file) replaceWork({ ...BLANK, name: "exercise.arff", data: done.file, view: "practise", seed });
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
  const say = (className, text) => mine === checks && Object.assign($("verdict"), { className, textContent: text.trim() });
  try {
    await readData();
    if (!table) return say("refused", $("reading").textContent);
    const words = withData(["check", "answer.txt"]);
    const done = await run(words, "Reading your answer");
    const errors = messages(done.err).filter((p) => p.className === "problem").map((p) => p.textContent);
    // The same once more, for the number of the line.
    const record = done.code && (await run([...words, "--format", "json"], "Reading your answer")).out;
    if (mine !== checks) return;
    say(["right", "wrong"][done.code] ?? "refused", done.out || errors.join("\n"));
    $("check-command").textContent = commandLine(words);
    if (record) markLine(JSON.parse(record)[0].line);
  } catch (error) {
    say("refused", error.message);
  }
}

function markLine(number) {
  if (!number) return;
  const start = Math.max(1, number - MOST_LINES);
  const lines = state.answer.split("\n").slice(start - 1, number + MOST_LINES);
  const items = lines.map((line, i) => element("li", {}, start + i === number ? element("mark", {}, line) : line));
  Object.assign($("lines"), { hidden: false, start }).replaceChildren(...items);
  $("lines").scrollTop = (items[number - start]?.offsetTop ?? 0) - $("lines").clientHeight / 2;
}

// The controls

for (const [name, { about }] of Object.entries(settings.examples)) $("example").add(new Option(about, name));
for (const [view, [title]] of Object.entries(VIEWS)) {
  $("views").append(element("button", { value: view, onclick: () => change({ view }) }, title));
}
$("example").onchange = ({ target }) => target.value && replaceWork({ ...example(target.value), view: state.view });
$("open").onclick = () => $("file").click();
$("file").onchange = ({ target }) => openFile(target.files[0]).then(() => (target.value = ""));
$("data").oninput = ({ target }) => {
  $("example").value = "";
  change({ data: target.value, name: "", seed: "", columns: state.columns || (table ? columnNames().join() : "") }, 400);
};
$("label").onchange = ({ target }) => choose({ label: target.value, positive: "", instance: "" });
$("positive").onchange = ({ target }) => choose({ positive: target.value });
$("language").onchange = ({ target }) => change({ language: target.value });
$("notation").onchange = ({ target }) => change({ notation: target.value });
$("instance").onchange = () => choose({ instance: instance().join("\n") });
$("add").onclick = () => {
  const value = $("value").value.trim();
  if (value) choose({ values: [...new Set([...addedValues(), `${$("attribute").value}=${value}`])].join("\n") });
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
  const note = (await copy(printed)) ? "The trace is copied." : "The trace is selected. Press Ctrl+C to copy it.";
  $("notes").replaceChildren(...messages(`note: ${note}`));
};
$("share").onclick = async () => {
  save();
  const link = `${location.href.split("#")[0]}#${stateText()}`;
  if (stateText().length > LONGEST_LINK) $("shared").textContent = "This is too much for a link. Share the file.";
  else if (await copy(link)) $("shared").textContent = "The link is copied. It holds your table and your answer.";
  else $("shared").textContent = `Copy this link: ${link}`;
  $("shared").scrollIntoView({ block: "nearest" });
};
addEventListener("hashchange", restore);
restore();
