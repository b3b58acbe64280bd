// The run as Python wrote it, and the making of elements. Users' text only ever enters as text.

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const lastStep = run.steps.length - 1;
const stateAt = (number) => run.states[run.steps[number].state];

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(byId("sizes").namespaceURI, tag), attributes, children);
}

function button(text, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, text);
}

// A long hypothesis shows its start, and the rest on request.
function folded(name) {
  const cut = name.length > 260 ? name.indexOf(" ", 170) : -1;
  if (cut < 0) return [name];
  const rest = html("span", { tabindex: -1 }, name.slice(cut));
  const opener = button(
    "…",
    () => {
      opener.replaceWith(rest);
      rest.focus();
    },
    { "aria-label": "Show the rest of this hypothesis" },
  );
  return [name.slice(0, cut), " ", opener];
}

// A sentence has a tab on both sides of each hypothesis. A detail starts with blanks.
function sentence(text, className = text.startsWith(" ") ? "detail" : "") {
  const parts = text
    .replace(/^ +/, "")
    .split("\t")
    .map((part, i) => (i % 2 ? html("code", {}, ...folded(part)) : part));
  return html("p", { class: className }, ...parts);
}

const clamp = (low, value, high) => Math.max(low, Math.min(value, high));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const labelSize = () => parseFloat(getComputedStyle(byId("picture")).fontSize);

// Each entry is a sample, drawn in a box of 20 by 14, and its words.
function showCaption(caption, legend) {
  byId("caption").textContent = caption;
  byId("legend").replaceChildren(
    ...legend.map(([sample, words]) =>
      html("span", {}, svg("svg", { viewBox: "0 0 20 14" }, sample), words),
    ),
  );
}

// The words: the example, the outcome, S and G, and what happens.

const FEW_MEMBERS = 18;
const FEW_OF_MANY = 2;

function showExample({ row, sign, cells }) {
  byId("row").textContent = sign ? `Row ${row} is ${sign}` : "No example yet";
  byId("row").className = sign ?? "";
  byId("values").replaceChildren(
    ...run.attributes.map((name, i) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, cells ? cells[i] : "–")),
    ),
  );
}

// The first few members of one kind, and a button for the others.
function memberItems(kind, { count, names }, few) {
  const items = names.map((name) => html("li", { class: kind }, ...folded(name)));
  const more = (shown) => `${(count - shown).toLocaleString("en")} ${shown ? "more " : ""}${kind}`;
  if (count > names.length) items.push(html("li", { class: "more" }, `and ${more(names.length)}`));
  if (names.length <= few) return items;
  const opener = html(
    "li",
    { class: "more" },
    button(more(few), () => {
      opener.replaceWith(...items.slice(few));
      items[few].tabIndex = -1;
      items[few].focus();
    }),
  );
  return [...items.slice(0, few), opener];
}

// Where a step changes nothing, what came in at the last change is simply kept.
function settled({ new: added, kept }) {
  const none = { count: 0, names: [] };
  const all = { count: kept.count + added.count, names: [...kept.names, ...added.names] };
  return { new: none, gone: none, kept: all };
}

function showBoundary(name, title, kinds) {
  const size = kinds.new.count + kinds.kept.count;
  const isLarge = size + kinds.gone.count > FEW_MEMBERS;
  const changes = ["new", "gone"].filter((kind) => isLarge && kinds[kind].count);
  const counts = [
    size ? counted(size, "member") : "empty",
    ...changes.map((k) => `${kinds[k].count} ${k}`),
  ];
  byId(name)
    .querySelector("h2")
    .replaceChildren(title, html("span", {}, `: ${counts.join(", ")}`));
  const few = (kind) => (kind === "kept" && changes.length ? 0 : FEW_OF_MANY);
  byId(name)
    .querySelector("ul")
    .replaceChildren(
      ...["new", "gone", "kept"].flatMap((kind) =>
        memberItems(kind, kinds[kind], isLarge ? few(kind) : Infinity),
      ),
    );
}

// The end of the run comes before the reasons, which may be long.
function showOutcome(number) {
  const { status, message, outcome, size } = stateAt(number);
  const isOpenEnd = status === "open" && number === lastStep && number > 0;
  const collapse = status === "collapsed" && run.collapse;
  const headline = collapse ? `Collapsed. ${message} ${collapse.unused}` : message;
  byId("message").textContent = isOpenEnd
    ? `No more rows, and ${size} hypotheses still fit.`
    : headline;
  byId("message").className = byId("outcome").className = status;
  const lines = [...(collapse ? collapse.lines : []), outcome].filter(Boolean);
  byId("outcome").replaceChildren(...lines.map((line) => sentence(line)));
}

function showStory(number) {
  const step = run.steps[number];
  const state = stateAt(number);
  for (const [name, extreme] of [
    ["S", "specific"],
    ["G", "general"],
  ]) {
    const kinds = state.step === number ? state[name] : settled(state[name]);
    showBoundary(name, `${name}${step.subscript}, most ${extreme}`, kinds);
  }
  byId("narration").replaceChildren(...step.narration.map((line) => sentence(line)));
}

// The slider, the sizes above it, and the steps that change something.

const changingSteps = run.states.slice(1).map((state) => state.step);
const changeAfter = (number) => changingSteps.find((step) => step > number) ?? number;
const changeBefore = (number) => changingSteps.findLast((step) => step < number) ?? 0;

// Each state's height from 0 to 1. An infinite space stands above all the finite ones.
function sizeHeights() {
  const finite = run.states.map((state) => state.digits).filter((digits) => digits !== null);
  const tallest = (Math.max(0, ...finite) || 1) * (finite.length < run.states.length ? 1.5 : 1);
  return run.states.map((state) => (state.digits === null ? 1 : state.digits / tallest));
}

// In practice, only the steps that are done may show.
function drawSizes(upTo) {
  const heights = sizeHeights();
  const points = run.states
    .map((state, i) => [state.step, 0.7 - 0.7 * heights[i]])
    .filter(([step]) => step <= upTo);
  const area = `M0 1${points.map(([step, y]) => `H${step}V${y}`).join("")}H${upTo}V1Z`;
  const marks = points
    .slice(1)
    .map(([step, y]) => `M${step} 1V${y}`)
    .join("");
  byId("sizes").setAttribute("viewBox", `0 0 ${lastStep || 1} 1`);
  byId("sizes").replaceChildren(
    svg("path", { class: "area", d: area }),
    svg("path", { class: "marks", d: marks }),
  );
}

function setUpTimeline() {
  byId("slider").max = lastStep;
  if (run.practice) return;
  drawSizes(lastStep);
  if (changingSteps.length < lastStep) {
    byId("changes").hidden = false;
    byId("tally").textContent = counted(changingSteps.length, "change");
  }
}

function showPosition(number, furthest) {
  byId("position").textContent = `Step ${number} of ${lastStep}`;
  byId("slider").value = number;
  // A button that was really disabled would lose the focus.
  byId("back").ariaDisabled = byId("back-change").ariaDisabled = number === 0;
  byId("next").ariaDisabled = number === furthest;
  byId("next-change").ariaDisabled = changeAfter(number) === number;
}
