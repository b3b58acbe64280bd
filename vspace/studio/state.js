// The student's work, and how it is kept in the address and in the browser.
// Whatever comes from a student, a file or a link goes into the page as text, and never as HTML.

const $ = (id) => document.getElementById(id);
const settings = JSON.parse($("settings").textContent);

const MOST_ROWS = 100;
const MOST_LINES = 2000;
const MOST_SHOWN = 200_000;
const LONGEST_LINK = 60_000;
const LARGEST_FILE = 5_000_000;
const STORE = "vspace studio";
const PRACTICE_STORE = "vspace studio practice";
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
  name: "",
  data: "",
  columns: "",
  label: "",
  positive: "",
  language: "conjunctions",
  taxonomy: "",
  values: "",
  options: "",
  answer: "",
  view: "steps",
  notation: "Weka",
  instance: "",
  seed: "",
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
  (doing, share) => {
    Object.assign($("progress"), { hidden: !share, value: share ?? 0 });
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
  select.replaceChildren(
    ...values.map((value) => new Option(value, value, false, value === chosen)),
  );
  return select;
}

// Saving and sharing

function example(name) {
  const { data, options } = settings.examples[name];
  return { ...BLANK, ...options, name, data };
}

const isBundled = (s) =>
  Object.hasOwn(settings.examples, s.name) && example(s.name).data === s.data;

function stateFrom(text) {
  const given = new URLSearchParams(text);
  if (!given.has("name") && !given.has("data")) return null;
  const name = given.get("name") ?? "";
  const found = {
    ...BLANK,
    data: Object.hasOwn(settings.examples, name) ? example(name).data : "",
  };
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
  $("options").value = state.options;
  $("more").open = Boolean(state.options);
  $("example").value = isBundled(state) ? state.name : "";
  fill($("notation"), Object.keys(NOTATIONS), state.notation);
  clearVerdict();
  update();
}

function change(changes, delay = 0) {
  Object.assign(state, changes);
  save();
  if (Object.keys(changes).some((key) => !["view", "notation", "instance"].includes(key)))
    clearVerdict();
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
