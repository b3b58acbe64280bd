// Draws a lattice that Python has laid out.

const LINE_HEIGHT = 17;
const MARGINS = { side: 4, top: 20, bottom: 6 };
const TAGS = { general: "G", specific: "S", converged: "S, G" };
const LEGEND = {
  general: "G",
  specific: "S",
  converged: "S and G",
  member: "between",
  "eliminated just": "just out",
  eliminated: "out",
};

const isLive = (role) => !role.startsWith("eliminated");

// Each node's role, with those marked that this very step has eliminated.
function rolesAt(number) {
  const { state } = run.steps[number];
  const [now, before] = [run.scenes[state], run.scenes[state - 1]];
  if (run.states[state].step !== number || before?.lattice !== now.lattice) return now.roles;
  return now.roles.map((role, i) =>
    !isLive(role) && isLive(before.roles[i]) ? `${role} just` : role,
  );
}

function drawNode(lines, { x, top, width, height }, role) {
  const first = top + (height - LINE_HEIGHT * lines.length) / 2 + 13;
  const spans = lines.map((line, i) => svg("tspan", { x, y: first + LINE_HEIGHT * i }, line));
  const node = svg(
    "g",
    { class: `node ${role}` },
    svg("rect", { x: x - width / 2, y: top, width, height }),
    svg("text", {}, ...spans),
  );
  if (role in TAGS)
    node.append(svg("text", { class: "tag", x: x - width / 2 + 2, y: top - 5 }, TAGS[role]));
  return node;
}

function drawEdges(edges, boxes, roles) {
  const lines = edges.map(([a, b]) =>
    svg("line", {
      class: isLive(roles[a]) && isLive(roles[b]) ? "edge live" : "edge",
      x1: boxes[a].x,
      y1: boxes[a].top + boxes[a].height,
      x2: boxes[b].x,
      y2: boxes[b].top,
    }),
  );
  const isDense = lines.filter((line) => line.matches(".live")).length > 80;
  if (isDense) lines.forEach((line) => line.classList.add("dense"));
  return lines.sort((a, b) => a.classList.length - b.classList.length); // Live ones on top.
}

// The middle of S and G, or else of what has just gone.
function focusOf(boxes, roles) {
  const wanted = [(role) => role in TAGS, (role) => role.endsWith("just"), () => true];
  const chosen = wanted
    .map((test) => boxes.filter((_, i) => test(roles[i])))
    .find((found) => found.length);
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  return [
    MARGINS.side + middle(chosen.flatMap(({ x, width }) => [x - width / 2, x + width / 2])),
    MARGINS.top + middle(chosen.flatMap(({ top, height }) => [top - MARGINS.top, top + height])),
  ];
}

// Returns the function that draws the space after a step.
function setUpLattice() {
  const viewport = new Viewport();
  return (number) => {
    const lattice = run.lattices[run.scenes[run.steps[number].state].lattice];
    const boxes = lattice.boxes.map(([x, top, width, height]) => ({ x, top, width, height }));
    const roles = rolesAt(number);
    const { side, top, bottom } = MARGINS;
    const picture = svg(
      "svg",
      {
        class: lattice.isSummary ? "summary" : "",
        viewBox: [-side, -top, lattice.width + 2 * side, lattice.height + top + bottom].join(" "),
        "font-size": DRAWN_FONT_SIZE,
      },
      ...drawEdges(lattice.edges, boxes, roles),
      ...roles.map((role, i) => drawNode(lattice.labels[i], boxes[i], role)),
    );
    showCaption(
      lattice.caption,
      Object.keys(LEGEND)
        .filter((role) => roles.includes(role))
        .map((role) => [
          svg("g", { class: role }, svg("rect", { width: 20, height: 14 })),
          LEGEND[role],
        ]),
    );
    viewport.show(picture, focusOf(boxes, roles));
  };
}
