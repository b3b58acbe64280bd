"use strict";
const form = document.forms[0];
const settings = JSON.parse(form.dataset.settings);
const names = (part) => [...new Set([...part.querySelectorAll("[name]")].map((box) => box.name))];
const boxNamed = (name) => form.elements.namedItem(name);

// The draft. Each box is stored by itself, so that a second tab cannot wipe the others.

const draftKey = (name) => JSON.stringify(["vspace", settings.id, settings.code, document.title, name]);
let canKeepDraft = true;

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    canKeepDraft = false;
    say("This browser keeps no draft. Save your answers before you close the page.");
  }
}

function restore(storage) {
  for (const name of names(form)) {
    const value = storage.getItem(draftKey(name));
    if (value !== null) boxNamed(name).value = value;
  }
  form.querySelectorAll("[data-form]").forEach(warn);
}

// Warnings. They are about spelling only: this page does not know the answers.

const folded = (text) => text.normalize("NFKC").toLowerCase();
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const markers = settings.markers.map(folded);
const wordsAt = settings.attributes.map((attribute) => attribute.words?.map(folded));
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:e[-+]?\d+)?`;
const INTERVAL = String.raw`(?:${NUMBER}<?)?\.\.(?:<?${NUMBER})?|${NUMBER}`;
const OTHER = String.raw`[^\s,;|<>()[\]{}⟨⟩'"]`;
const known = wordsAt.flatMap((words) => words ?? []).sort((a, b) => b.length - a.length);
const WORD = `(?:${[...known.map(literal), INTERVAL].join("|")})(?!${OTHER})|${OTHER}+`;

function problemIn(text, kind) {
  if (kind === "number") return /^[\d\s,.^*+=]*$/.test(text) ? "" : "Write a whole number.";
  const width = wordsAt.length;
  const found = folded(text).replaceAll("all but", "").matchAll(new RegExp(`(\\|\\s*)?(${WORD})`, "g"));
  let places = 0;
  let last = "";
  for (const [, bar, word] of found) {
    if (!bar || !places) places += 1;
    last = word;
    const place = (places - 1) % width;
    const fits = wordsAt[place]?.includes(word) ?? new RegExp(`^(?:${INTERVAL})$`).test(word);
    if (!fits && (kind === "instance" || !markers.includes(word))) {
      return `"${word}" is not a value of ${settings.attributes[place].name}.`;
    }
  }
  if (kind === "instance") return places && places !== width ? `An instance has ${width} values.` : "";
  const isTooLong = (piece) => piece.split(/[,;]/).filter((word) => word.trim()).length >= width;
  if (settings.isPair && text.split(/[()[\]{}]|(?<!\.)<(?!\.)|[>⟨⟩]/).some(isTooLong)) {
    return "Put each object of a pair in brackets of its own.";
  }
  const isOneMarker = places === 1 && markers.slice(2).includes(last);
  return places % width && !isOneMarker ? `A hypothesis has ${width} places.` : "";
}

function warn(box) {
  box.nextElementSibling.textContent = problemIn(box.value, box.dataset.form);
}

// The saved file

function say(text) {
  const status = form.querySelector("[role=status]");
  if (status) status.textContent = text;
}

function oneLine(text) {
  const lines = text.split("\n").map((line) => line.trim()).filter(Boolean);
  const isOpen = (line, next) => /[,;{[(<⟨]$/.test(line) || /^[,;}\])>⟩]/.test(next);
  return lines.reduce((all, line) => all + (!all ? "" : isOpen(all, line) ? " " : ", ") + line, "");
}

function answerTo(section) {
  const label = section.dataset.question;
  const lines = names(section).map((name) => `${name} ${oneLine(boxNamed(name).value)}`.trim());
  if (!lines.length || lines[0].startsWith(label)) return lines;
  return [`${label}:`, ...lines.filter((line) => !names(section).includes(line))];
}

function save() {
  const id = settings.id ?? (oneLine(boxNamed("student").value) || "all");
  const answers = [...form.querySelectorAll("[data-question]")].map(answerTo);
  const parts = [[`Student: ${id}`, `Sheet: ${settings.code}`], ...answers.filter((a) => a.length)];
  const text = parts.map((lines) => lines.join("\n") + "\n").join("\n");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  link.download = `${settings.file ?? id}.txt`;
  link.click();
  const empty = names(form).filter((name) => !boxNamed(name).value.trim()).length;
  const warned = form.querySelectorAll(".warning:not(:empty)").length;
  say(`Saved ${link.download}.` + (empty ? ` Empty boxes: ${empty}.` : "") + (warned ? ` Boxes with a warning: ${warned}.` : ""));
}

form.addEventListener("input", ({ target }) => {
  if (canKeepDraft) {
    say("");
    withStorage((storage) => storage.setItem(draftKey(target.name), target.value));
  }
  // While a word is half typed, a warning may go, but none appears.
  if (target.dataset.form && !problemIn(target.value, target.dataset.form)) warn(target);
});
form.addEventListener("focusout", ({ target }) => target.dataset.form && warn(target));
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.tagName === "INPUT") event.preventDefault();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
addEventListener("storage", () => withStorage(restore));
withStorage(restore);
