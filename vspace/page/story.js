// The words: the example, S and G, and what happens.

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

function showStory(number) {
  const step = run.steps[number];
  const state = run.states[step.state];
  for (const [name, extreme] of [
    ["S", "specific"],
    ["G", "general"],
  ]) {
    const kinds = state.step === number ? state[name] : settled(state[name]);
    showBoundary(name, `${name}${step.subscript}, most ${extreme}`, kinds);
  }
  byId("narration").replaceChildren(
    ...step.narration.map((line) =>
      line.startsWith(" ") ? sentence(line.slice(2), "detail") : sentence(line),
    ),
  );
  Object.assign(byId("message"), { textContent: state.message, className: state.status });
}
