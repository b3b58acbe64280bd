"use strict";
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const last = run.steps.length - 1;
let current = 0;

// Users' text only ever enters the page as textContent.
function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showExample(example) {
  byId("row").textContent = example ? `Row ${example.row} is ${example.sign}` : "No example yet";
  byId("row").className = example ? example.sign : "";
  byId("example").replaceChildren(...run.attributes.map((name, i) => {
    const pair = make("div", "");
    pair.append(make("dt", name), make("dd", example ? example.cells[i] : "–"));
    return pair;
  }));
}

function showBoundary(name, title, { size, members, gone, goneSize }) {
  const more = (count, words) => (count > 0 ? [make("li", `and ${count} ${words}`, "more")] : []);
  byId(name).querySelector("h2").textContent = `${name}, ${title}: ${size || "empty"}`;
  byId(name).querySelector("ul").replaceChildren(
    ...members.map(([text, isNew]) => make("li", text, isNew ? "new" : "")),
    ...more(size - members.length, "more"),
    ...gone.map((text) => make("li", text, "gone")),
    ...more(goneSize - gone.length, "more gone"),
  );
}

function showPicture(svgText) {
  const frame = byId("picture");
  const svg = new DOMParser().parseFromString(svgText, "image/svg+xml").documentElement;
  frame.replaceChildren(svg);
  // On a phone the picture scrolls, rather than shrink past reading.
  const width = Number(svg.getAttribute("width"));
  svg.style.minWidth = `${0.6 * width}px`;
  svg.style.maxWidth = `${width / 10}rem`;
  frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
  for (const point of svg.querySelectorAll("[data-step]")) {
    if (Number(point.dataset.step) > current) point.remove();
  }
}

function makeBars() {
  const finite = run.steps.map((step) => step.digits).filter((digits) => digits !== null);
  const tallest = (Math.max(0, ...finite) || 1) * (finite.length > last ? 1 : 1.5);
  byId("sizes").style.setProperty("--bars", last + 1);
  return run.steps.map((step) => {
    const bar = byId("sizes").appendChild(make("div", ""));
    bar.style.height = `${100 * (step.digits === null ? 1 : step.digits / tallest)}%`;
    bar.title = step.size;
    return bar;
  });
}
const bars = makeBars();

function show(wanted) {
  current = Math.max(0, Math.min(last, wanted));
  const step = run.steps[current];
  showExample(step.example);
  showBoundary("S", "most specific", step.S);
  showBoundary("G", "most general", step.G);
  showPicture(run.pictures[step.picture]);
  byId("narration").replaceChildren(
    ...step.narration.map((line) => make("p", line.trim(), line[0] === " " ? "detail" : "")),
  );
  Object.assign(byId("message"), { textContent: step.message || "", className: step.status });
  byId("size").textContent = step.size;
  bars.forEach((bar, i) => { bar.className = i === current ? "now" : i > current ? "later" : ""; });
  byId("position").textContent = `Step ${current} of ${last}`;
  Object.assign(byId("slider"), { max: last, value: current });
  byId("back").disabled = current === 0;
  byId("next").disabled = current === last;
  if (document.activeElement.disabled) document.activeElement.blur(); // It would swallow keys.
}

byId("back").addEventListener("click", () => show(current - 1));
byId("next").addEventListener("click", () => show(current + 1));
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
document.addEventListener("keydown", (event) => {
  // Presenters' remotes send Page Up and Page Down.
  const moves = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, " ": 1, Home: -last, End: last };
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!(event.key in moves) || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(current + moves[event.key]);
});
show(run.start);
