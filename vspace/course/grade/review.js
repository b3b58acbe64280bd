// The review page. All that comes from a student is added as text, never as HTML.
"use strict";

const content = JSON.parse(document.getElementById("content").textContent);
const { students, outOf } = content;
const byId = (id) => document.getElementById(id);
const waiting = students.filter((s) => s.status !== "graded" && s.status !== "missing");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const short = (number) => String(Math.round(number * 100) / 100);

function warn(text) {
  Object.assign(byId("warning"), { textContent: text, hidden: false });
}

// The teacher's entries. Each has its own key in the browser's store, so two tabs can share them.

const keyOf = (student) => `vspace-review:${location.pathname}:${document.title}:${student.id}`;
const same = (a, b) => markOf(a) === markOf(b) && a.comment.trim() === b.comment.trim();

// A number, null if there is none, or else the text that is no mark.
function markOf({ mark }) {
  const text = mark.trim().replace(",", ".");
  if (!text) return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= outOf ? Number(text) : text;
}

function load(student) {
  let draft = null;
  try {
    draft = JSON.parse(localStorage.getItem(keyOf(student)));
    // Once by-hand.csv has an entry, the file alone decides. Some picks may still wait for the rest.
    const isPicking = draft && !draft.mark && draft.picks.length;
    if (draft && same(draft, student.saved) && !isPicking) localStorage.removeItem(keyOf(student));
  } catch {
    // `store` says so, if it matters.
  }
  // A draft is outdated if by-hand.csv, the work or the full marks have changed since. It is shown, but not used.
  const isCurrent =
    draft && draft.version === student.version && draft.seen.some((e) => same(e, student.saved));
  student.entry = isCurrent ? draft : { ...student.saved, seen: [student.saved], picks: [] };
  student.outdated = draft && !same(draft, student.entry) ? draft : null;
}

function store(student) {
  try {
    localStorage.setItem(keyOf(student), JSON.stringify({ ...student.entry, version: student.version }));
  } catch {
    warn("This browser cannot keep your entries. Save by-hand.csv before you leave the page.");
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

function enter(student, change) {
  Object.assign(student.entry, change);
  store(student);
  student.show();
  showProgress();
}

const isValid = (student) => typeof markOf(student.entry) !== "string";
const isSettled = (student) => typeof markOf(student.entry) === "number";

function csvCell(text) {
  const safe = /^'*\s*[=+\-@]/.test(text) ? "'" + text : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function save() {
  const invalid = students.find((student) => !isValid(student));
  if (invalid) {
    byId("progress").textContent = `Not saved: the mark of ${invalid.label} is not from 0 to ${outOf}.`;
    return invalid.markBox.focus();
  }
  const more = [...new Set(students.flatMap((student) => Object.keys(student.more)))];
  const rows = students
    .map((s) => [s.id, String(markOf(s.entry) ?? ""), s.entry.comment.trim(), ...more.map((name) => s.more[name] ?? "")])
    .filter((row) => row.slice(1).some(Boolean));
  const lines = [["id", "mark", "comment", ...more], ...rows].map((row) => row.map(csvCell).join(",") + "\n");
  // Excel reads accents rightly only after a byte-order mark.
  const start = lines.some((line) => /[^\0-\x7f]/.test(line)) ? "\ufeff" : "";
  const file = new Blob([start, ...lines], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "by-hand.csv" }).click();
  for (const student of students.filter((s) => !same(s.entry, s.saved))) {
    student.entry.seen.push({ mark: student.entry.mark, comment: student.entry.comment });
    store(student);
  }
}

// The class at a glance

function showProgress() {
  const changed = students.filter((student) => !same(student.entry, student.saved)).length;
  const settled = `${waiting.filter(isSettled).length} of ${waiting.length} settled.`;
  byId("progress").textContent =
    (waiting.length ? settled : "Nothing needs a person.") +
    (changed ? ` ${plural(changed, "change")} not yet in the gradebook.` : "");
  showSpread();
}

function showSpread() {
  const marks = students
    .map((student) => (isSettled(student) ? markOf(student.entry) : student.computed))
    .filter((mark) => mark !== null)
    .sort((a, b) => a - b);
  // The last bar is for full marks alone.
  const counts = Array(11).fill(0);
  for (const mark of marks) counts[Math.floor((mark * 10) / outOf + 1e-9)]++;
  const bars = counts.map((count, place) => {
    const bar = element("i");
    bar.style.height = `${(75 * count) / Math.max(1, ...counts)}%`;
    const from = short((place * outOf) / 10);
    const title = `${plural(count, "student")} with ${from}${place < 10 ? " or a little more" : ""}`;
    return element("div", { title }, count && String(count), bar, element("small", {}, from));
  });
  byId("spread").replaceChildren(...bars);
  const mean = marks.reduce((sum, mark) => sum + mark, 0) / marks.length;
  const median = (marks[(marks.length - 1) >> 1] + marks[marks.length >> 1]) / 2;
  byId("middle").textContent =
    `${marks.length} of ${students.length} have a mark.` +
    (marks.length ? ` Mean ${mean.toFixed(1)} and median ${short(median)}, of ${outOf}.` : "");
}

function showBars(id, rows) {
  const bars = rows.map(({ name, size, words, detail }) => {
    const bar = element("span", { className: "bar" });
    bar.style.width = `${(100 * size) / rows[0].size}%`;
    const below = detail && [element("br"), element("small", {}, detail)];
    return element("p", {}, element("b", {}, name), `: ${words}`, below, bar);
  });
  byId(id).append(...(bars.length ? bars : ["None."]));
}

// One student

function entryBoxes(student) {
  const mark = element("input", { inputMode: "decimal", ariaLabel: `Mark for ${student.label}` });
  const comment = element("textarea", { rows: 1, ariaLabel: `Comment for ${student.label}` });
  const outdated = element("small", { className: "problem" });
  mark.oninput = () => enter(student, { mark: mark.value, picks: [] });
  comment.oninput = () => enter(student, { comment: comment.value });
  student.markBox = mark;
  student.show = () => {
    if (mark.value !== student.entry.mark) mark.value = student.entry.mark;
    if (comment.value !== student.entry.comment) comment.value = student.entry.comment;
    comment.rows = Math.min(6, student.entry.comment.split("\n").length);
    mark.ariaInvalid = String(!isValid(student));
    const old = student.outdated;
    outdated.textContent = old
      ? `Not used, as by-hand.csv, the work or the full marks have changed since you typed it: ${old.mark} ${old.comment}`
      : "";
    student.card?.classList.toggle("settled", isSettled(student));
    student.rows?.forEach((row, doubt) => {
      row.classList.toggle("next", doubt === nextDoubt(student));
      row.querySelectorAll("button").forEach((button, reading) => {
        button.ariaPressed = String(student.entry.picks[doubt] === reading);
      });
    });
  };
  return { mark, comment, outdated };
}

function linesOf(lines, doubtful = []) {
  const items = lines.map((line, place) =>
    element("li", {}, doubtful.includes(place + 1) ? element("mark", {}, line || " ") : line));
  return element("ol", { className: "lines" }, items);
}

function fileView(file) {
  const pictures = file.pictures.map((src) => element("img", { src, alt: `A picture of ${file.path}` }));
  const text = file.lines.length && linesOf(file.lines, file.doubtful);
  return [element("h4", {}, file.path), file.note && element("p", {}, file.note), text, ...pictures];
}

// The first doubt with no reading picked. When all have one, the keys start again at the first.
function nextDoubt({ doubts, entry }) {
  return Math.max(0, doubts.findIndex((_, place) => !Number.isInteger(entry.picks[place])));
}

// There is a mark once every doubt has a reading. Says whether that is so.
function pick(student, doubt, reading) {
  const picks = student.doubts.map((_, place) => (place === doubt ? reading : student.entry.picks[place]));
  const isWhole = picks.every(Number.isInteger);
  const total = () => student.doubts.reduce((sum, d, place) => sum + d.readings[picks[place]][1], student.earned);
  enter(student, isWhole ? { picks, mark: short(total()) } : { picks });
  return isWhole;
}

function readingsRow(student, { question, worth, readings }, doubt) {
  const buttons = readings.map(([meaning, marks], reading) =>
    element("button", { onclick: () => pick(student, doubt, reading) },
      element("kbd", {}, String(reading + 1)), ` ${meaning}: `, element("b", {}, `${short(marks)} of ${short(worth)}`)));
  return element("div", { className: "readings" }, content.questions > 1 && question && element("b", {}, question), buttons);
}

function card(student) {
  const { mark, comment, outdated } = entryBoxes(student);
  const isPartlyMarked = student.doubts[0]?.question && student.doubts.length < content.questions;
  student.rows = student.doubts.map((doubt, place) => readingsRow(student, doubt, place));
  student.card = element("article", { tabIndex: -1, ariaLabel: student.label },
    element("h3", {}, `${student.label}: ${content.statuses[student.status]}`),
    student.reasons.map((reason) => element("p", {}, reason)),
    student.rows,
    isPartlyMarked && element("p", {}, `The other questions earn ${short(student.earned)}. The mark below is the total.`),
    element("div", { className: "entry" },
      element("label", {}, "Mark", mark, `of ${outOf}`), element("label", {}, "Comment", comment)),
    outdated,
    element("div", { className: "sides" },
      element("div", {}, student.files.flatMap(fileView)),
      element("div", { className: "key" },
        student.key.length && element("div", {}, element("h4", {}, "The key"), linesOf(student.key)))));
  student.card.addEventListener("focusin", () => makeCurrent(student));
  return student.card;
}

function tableRow(student) {
  const { mark, comment, outdated } = entryBoxes(student);
  const why = student.reasons.map((reason) => element("p", {}, reason));
  const cells = [student.label, String(student.computed ?? content.statuses.missing), why, mark, [comment, outdated]];
  return element("tr", {}, cells.map((cell) => element("td", {}, cell)));
}

// The keyboard

let current = null;
let lastSettled = -Infinity;

function makeCurrent(student) {
  current?.card.classList.remove("current");
  current = student;
  current.card.classList.add("current");
}

function goTo(student) {
  if (!student) return;
  student.card.focus({ preventScroll: true });
  student.card.scrollIntoView();
}

function onKey(event) {
  if (!current || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const place = waiting.indexOf(current);
  const key = event.key.toLowerCase();
  if (event.target.matches("input, textarea")) {
    if (key === "enter" && event.target === current.markBox && isValid(current)) goTo(waiting[place + 1] ?? current);
    else if (key === "escape" && current.card.contains(event.target)) goTo(current);
    return;
  }
  const doubt = nextDoubt(current);
  const isReading = /^[1-9]$/.test(key) && current.doubts[doubt]?.readings[key - 1];
  // Somebody who types "12" for a mark must not give the 2 to the next student.
  if (isReading && event.timeStamp - lastSettled < 500) return;
  if (isReading && !isInSight(current)) goTo(current);
  else if (isReading) {
    if (doubt === 0) current.entry.picks = [];
    if (pick(current, doubt, key - 1)) {
      lastSettled = event.timeStamp;
      goTo(waiting[place + 1] ?? current);
    }
  } else if (key === "j") goTo(current.card.contains(event.target) ? waiting[place + 1] : current);
  else if (key === "k") goTo(waiting[place - 1]);
  else if (key === "m") {
    current.markBox.focus();
    current.markBox.select();
  } else return;
  event.preventDefault();
}

// A key must never mark a student who has been scrolled out of sight.
function isInSight({ card }) {
  const { top, bottom } = card.getBoundingClientRect();
  return bottom > innerHeight / 5 && top < innerHeight - 60;
}

function followScrolling() {
  const inSight = current && !isInSight(current) && waiting.find(isInSight);
  if (inSight) makeCurrent(inSight);
}

function start() {
  students.forEach(load);
  showBars("mistakes", content.mistakes.map(([name, size, detail]) => (
    { name, size, detail, words: plural(size, "student") })));
  showBars("losses", content.losses.map(([name, size, count]) => (
    { name, size, words: `${plural(size, "mark")}, by ${plural(count, "student")}` })));
  for (const student of students) {
    if (waiting.includes(student)) byId("work").append(card(student));
    else byId("others").append(tableRow(student));
    student.show();
  }
  if (!waiting.length) byId("help").textContent = "There is none.";
  for (const file of content.unmatched) {
    byId("unmatched").append(element("article", {}, element("p", {}, `Unmatched: ${file.reason}.`), fileView(file)));
    byId("unmatched").hidden = false;
  }
  for (const mark of document.querySelectorAll(".lines mark")) {
    mark.closest(".lines").scrollTop = mark.offsetTop - 120;
  }
  if (waiting.length) makeCurrent(waiting.find((student) => !isSettled(student)) ?? waiting[0]);
  showProgress();
  byId("save").onclick = save;
  addEventListener("keydown", onKey);
  addEventListener("scroll", followScrolling, { passive: true });
  addEventListener("storage", (event) => {
    for (const student of students.filter((s) => keyOf(s) === event.key)) {
      load(student);
      student.show();
    }
    showProgress();
  });
}

start();
