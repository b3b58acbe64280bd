// Draws the lattice, with S and G always in view.
// Python lays out the diagrams. If S and G do not fit in any of them, they are drawn alone.

const DRAWN_FONT_SIZE = 13;
const SMALLEST_SCALE = 12.05 / DRAWN_FONT_SIZE; // Labels of 12 px can still be read.
const LINE_HEIGHT = 17;
const LEAST_GAP = 22;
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
const bestScale = () => labelSize() / DRAWN_FONT_SIZE;

// The room for the picture in pixels, less that for a scroll bar.
function room() {
  const { offsetWidth, offsetHeight } = byId("picture");
  return { width: offsetWidth - 2, height: offsetHeight - 12 };
}

function scaleToFit({ width, height }) {
  return Math.max(0.01, Math.min(room().width / width, room().height / height));
}

// The rectangle around these nodes and their tags.
function around(nodes) {
  const x = Math.min(...nodes.map((node) => node.x - node.width / 2)) - MARGINS.side;
  const y = Math.min(...nodes.map((node) => node.top)) - MARGINS.top;
  const right = Math.max(...nodes.map((node) => node.x + node.width / 2)) + MARGINS.side;
  const bottom = Math.max(...nodes.map((node) => node.top + node.height)) + MARGINS.bottom;
  return { x, y, width: right - x, height: bottom - y };
}

// What must stay in view: S and G, or else what has just gone.
function focusOf({ nodes }) {
  const wanted = [(node) => node.tag, (node) => node.role.endsWith("just"), () => true];
  return around(wanted.map((test) => nodes.filter(test)).find((found) => found.length));
}

// One of Python's diagrams. Its ranks move closer together if the screen is low.
function laidOut({ lattice, roles, caption }, isChange) {
  const { height, gap, labels, boxes, edges } = run.lattices[lattice];
  const tops = [...new Set(boxes.map(([, top]) => top))].sort((a, b) => a - b);
  const excess = height + MARGINS.top + MARGINS.bottom - room().height / bestScale();
  const squeeze = clamp(0, excess / (tops.length - 1 || 1), gap - LEAST_GAP);
  const nodes = boxes.map(([x, top, width, height], i) => ({
    ...{ x, width, height, lines: labels[i], tag: TAGS[roles[i]] },
    top: top - squeeze * tops.indexOf(top),
    role: isChange ? roles[i] : roles[i].replace(" just", ""),
  }));
  return { nodes, edges, caption };
}

// S and G alone

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${DRAWN_FONT_SIZE}px ${getComputedStyle(document.body).getPropertyValue("--mono")}`;
const textWidth = (text) => ruler.measureText(text.trimEnd()).width;

// A node that is at most so wide. Its text is broken after commas and blanks, and may be cut short.
function wrappedNode(text, role, tag, mostWidth, mostLines) {
  let lines = [""];
  for (const piece of text.match(/[^, |]{0,20}[,|]? */gu).filter(Boolean)) {
    if (lines.at(-1) && textWidth(lines.at(-1) + piece) > mostWidth - 32) lines.push("");
    lines[lines.length - 1] += piece;
  }
  lines = lines.map((line) => line.trimEnd());
  if (lines.length > mostLines)
    lines = [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]}…`];
  const width = Math.max(...lines.map(textWidth)) + 16;
  return { lines, role, tag, width, height: LINE_HEIGHT * lines.length + 11 };
}

const rowWidth = (row) => row.reduce((sum, node) => sum + node.width + 12, -12);

function inRows(nodes, width) {
  const rows = [[]];
  for (const node of nodes) {
    if (rows.at(-1).length && rowWidth([...rows.at(-1), node]) > width) rows.push([]);
    rows.at(-1).push(node);
  }
  return rows;
}

// G above S, with the number of hypotheses between them. After a collapse, the S and G that went.
function boundariesAlone(state, width, mostMembers, mostLines) {
  const note = (text) => wrappedNode(text, "note", undefined, width, Infinity);
  const isGone = state.status === "collapsed";
  const rowsOf = (name, role) => {
    const kinds = isGone ? [state[name].gone] : [state[name].new, state[name].kept];
    const names = kinds.flatMap((kind) => kind.names).slice(0, mostMembers);
    const others = kinds.reduce((sum, kind) => sum + kind.count, -names.length);
    const nodes = names.map((text) =>
      wrappedNode(text, isGone ? "eliminated just" : role, TAGS[role], width, mostLines),
    );
    if (others) nodes.push(note(`and ${others.toLocaleString("en")} more in ${name}`));
    return nodes.length ? inRows(nodes, width) : [];
  };
  const middle = note(isGone ? "no hypothesis is left" : state.between);
  const rows =
    state.status === "converged"
      ? rowsOf("S", "converged")
      : [...rowsOf("G", "general"), [middle], ...rowsOf("S", "specific")];
  const heights = rows.map((row) => Math.max(...row.map((node) => node.height)));
  const spare = room().height / bestScale() - heights.reduce((a, b) => a + b + LEAST_GAP, 4);
  const centre = rows.findIndex((row) => row[0] === middle);
  let top = 0;
  rows.forEach((row, r) => {
    let left = -rowWidth(row) / 2;
    for (const node of row) {
      Object.assign(node, { x: left + node.width / 2, top });
      left += node.width + 12;
    }
    top +=
      heights[r] + LEAST_GAP + (r === centre || r === centre - 1 ? clamp(0, spare / 2, 30) : 0);
  });
  const nodes = rows.flat();
  const m = nodes.indexOf(middle);
  const edges = nodes.flatMap(({ tag }, i) => (tag && m >= 0 ? [i < m ? [i, m] : [m, i]] : []));
  return { nodes, edges, isSummary: true };
}

// As many members, and as much of each, as can be read on this screen.
function fittedBoundaries(state) {
  const attempts = [
    [bestScale(), 48, Infinity],
    [SMALLEST_SCALE, 48, Infinity],
    ...[16, 12, 9, 6, 4, 3, 2, 1].map((members) => [SMALLEST_SCALE, members, 6]),
    ...[4, 3, 2, 1].map((lines) => [SMALLEST_SCALE, 1, lines]),
  ];
  let diagram;
  for (const [scale, members, lines] of attempts) {
    diagram = boundariesAlone(state, room().width / scale - 2 * MARGINS.side, members, lines);
    if (scaleToFit(around(diagram.nodes)) >= scale) break;
  }
  return diagram;
}

// Drawing

function drawNode({ lines, x, top, width, height, role, tag }) {
  const first = top + (height - LINE_HEIGHT * lines.length) / 2 + 13;
  const spans = lines.map((line, i) => svg("tspan", { x, y: first + LINE_HEIGHT * i }, line));
  return svg(
    "g",
    { class: `node ${role}` },
    svg("rect", { x: x - width / 2, y: top, width, height }),
    svg("text", {}, ...spans),
    ...(tag ? [svg("text", { class: "tag", x: x - width / 2 + 2, y: top - 5 }, tag)] : []),
  );
}

function drawEdges({ nodes, edges }) {
  const lines = edges.map(([a, b]) =>
    svg("line", {
      class: isLive(nodes[a].role) && isLive(nodes[b].role) ? "edge live" : "edge",
      x1: nodes[a].x,
      y1: nodes[a].top + nodes[a].height,
      x2: nodes[b].x,
      y2: nodes[b].top,
    }),
  );
  const isDense = lines.filter((line) => line.matches(".live")).length > 80;
  if (isDense) lines.forEach((line) => line.classList.add("dense"));
  return lines.sort((a, b) => a.classList.length - b.classList.length); // Live ones on top.
}

function drawDiagram(diagram) {
  const { x, y, width, height } = around(diagram.nodes);
  return svg(
    "svg",
    {
      class: diagram.isSummary ? "summary" : "",
      viewBox: `${x} ${y} ${width} ${height}`,
      "font-size": DRAWN_FONT_SIZE,
    },
    ...drawEdges(diagram),
    ...diagram.nodes.map(drawNode),
  );
}

function legendOf({ nodes }) {
  return Object.keys(LEGEND)
    .filter((role) => nodes.some((node) => node.role === role))
    .map((role) => [
      svg("g", { class: role }, svg("rect", { width: 20, height: 14 })),
      LEGEND[role],
    ]);
}

// Pan and zoom. The picture follows S and G until the reader zooms it or drags it with the mouse.
// A swipe only scrolls, so the next step brings S and G back.
class Viewport {
  #frame = byId("picture");
  #mode = "follow"; // Or "all", or "free".
  #choice = 0; // Which of the step's diagrams is shown.
  #picture;
  #scale = 1;

  constructor(redraw) {
    byId("zoom-in").onclick = () => this.#zoom(1.25);
    byId("zoom-out").onclick = () => this.#zoom(0.8);
    for (const mode of ["all", "follow"]) {
      byId(`zoom-${mode}`).onclick = () => {
        this.#setMode(mode);
        redraw();
      };
    }
    this.#setMode("follow");
    this.#allowWheel();
    this.#allowDragging();
    this.#allowPinching();
  }

  // The space after one step, on the page of the same step, or of a question about the next.
  show(number, current) {
    const state = stateAt(number);
    const scene = run.scenes[run.steps[number].state];
    const diagrams = scene.map((view) => laidOut(view, state.step === current));
    const caption = diagrams.length ? 'Only S and G fit. Press "All" for more.' : "Only S and G.";
    diagrams.push({ ...fittedBoundaries(state), caption });
    const diagram = this.#choose(diagrams);
    const middle = this.#picture && this.#middle();
    showCaption(diagram.caption, legendOf(diagram));
    this.#picture = drawDiagram(diagram);
    this.#frame.replaceChildren(this.#picture);
    if (this.#mode === "free") return this.#place(this.#scale, middle);
    const [whole, focus] = [around(diagram.nodes), focusOf(diagram)];
    const showsAll = this.#mode === "all" || scaleToFit(whole) >= SMALLEST_SCALE;
    const least = showsAll ? 0 : Math.min(bestScale(), scaleToFit(focus));
    this.#place(clamp(least, scaleToFit(whole), 2 * bestScale()), [
      (focus.x + focus.width / 2 - whole.x) / whole.width,
      (focus.y + focus.height / 2 - whole.y) / whole.height,
    ]);
  }

  // The last diagram is that of S and G alone, which always fits.
  #choose(diagrams) {
    const fits = (diagram) => diagram.isSummary || scaleToFit(focusOf(diagram)) >= SMALLEST_SCALE;
    if (this.#mode !== "free") this.#choice = this.#mode === "all" ? 0 : diagrams.findIndex(fits);
    return diagrams[this.#choice] ?? diagrams.at(-1);
  }

  #setMode(mode) {
    this.#mode = mode;
    this.#frame.classList.toggle("follows", mode === "follow");
    byId("zoom-all").ariaPressed = mode === "all";
    byId("zoom-follow").ariaPressed = mode === "follow";
  }

  #zoom(factor) {
    const smallest = Math.min(0.5, scaleToFit(this.#picture.viewBox.baseVal));
    this.#setMode("free");
    this.#place(clamp(smallest, this.#scale * factor, 8), this.#middle());
  }

  // The middle of the frame, as fractions of the picture's width and height.
  #middle() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } =
      this.#frame;
    return [
      (scrollLeft + clientWidth / 2) / scrollWidth,
      (scrollTop + clientHeight / 2) / scrollHeight,
    ];
  }

  #place(scale, [x, y]) {
    const [frame, box] = [this.#frame, this.#picture.viewBox.baseVal];
    const [width, height] = [box.width * scale, box.height * scale];
    this.#scale = scale;
    Object.assign(this.#picture.style, { width: `${width}px`, height: `${height}px` });
    frame.scrollTo(x * width - frame.clientWidth / 2, y * height - frame.clientHeight / 2);
    frame.classList.toggle("pans", width > frame.clientWidth || height > frame.clientHeight);
  }

  #allowWheel() {
    const zoom = (event) => {
      if (!event.ctrlKey) return; // A pinch on a touchpad comes with Ctrl too.
      event.preventDefault();
      this.#zoom(Math.exp(-clamp(-25, event.deltaY, 25) / 100));
    };
    this.#frame.addEventListener("wheel", zoom, { passive: false });
  }

  #allowDragging() {
    const drag = ({ movementX, movementY }) => {
      if (!this.#frame.matches(".pans") || !(movementX || movementY)) return;
      this.#setMode("free");
      this.#frame.scrollBy(-movementX, -movementY);
    };
    this.#frame.addEventListener("mousedown", (event) => {
      event.preventDefault(); // So the focus stays where the keys turn the steps.
      addEventListener("mousemove", drag);
    });
    addEventListener("mouseup", () => removeEventListener("mousemove", drag));
  }

  #allowPinching() {
    let apart = 0;
    const pinch = ({ type, touches }) => {
      const [a, b] = touches;
      const now = b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
      if (type === "touchmove" && apart && now) this.#zoom(now / apart);
      apart = now;
    };
    this.#frame.addEventListener("touchstart", pinch, { passive: true });
    this.#frame.addEventListener("touchmove", pinch, { passive: true });
  }
}

// Returns the function that draws the space after a step.
function setUpLattice(redraw) {
  const viewport = new Viewport(redraw);
  return (number, current) => viewport.show(number, current);
}
