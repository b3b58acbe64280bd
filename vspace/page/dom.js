// The run as Python wrote it, and the making of elements. Users' text only ever enters as text.

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const lastStep = run.steps.length - 1;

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

// A sentence has a tab on both sides of each hypothesis.
function sentence(text, className = "") {
  const parts = text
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
