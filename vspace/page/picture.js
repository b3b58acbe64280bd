// Pan and zoom. The picture follows what matters until the reader moves it, and then stays put.

const DRAWN_FONT_SIZE = 13;

class Viewport {
  #frame = byId("picture");
  #picture;
  #focus;
  #scale = 1;
  #mode = "follow"; // Or "all", or "free".
  #placed; // Where this class last scrolled to, which tells its own scrolling from the reader's.

  constructor() {
    byId("zoom-in").onclick = () => this.#zoom(1.25);
    byId("zoom-out").onclick = () => this.#zoom(0.8);
    byId("zoom-all").onclick = () => this.#choose("all");
    byId("zoom-follow").onclick = () => this.#choose("follow");
    this.#frame.addEventListener("scroll", () => this.#noticeScroll());
    this.#frame.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey) return; // A pinch on a touchpad comes with Ctrl too.
        event.preventDefault();
        this.#zoom(Math.exp(-clamp(-25, event.deltaY, 25) / 100));
      },
      { passive: false },
    );
    this.#allowDragging();
    this.#allowPinching();
  }

  // `focus` is the point that matters most, in the picture's own units.
  show(picture, focus) {
    if (this.#picture) this.#noticeScroll(); // Its event may be still to come.
    const old = this.#picture && { middle: this.#middle(), box: this.#box };
    this.#picture = picture;
    this.#focus = focus;
    this.#frame.replaceChildren(picture);
    if (this.#mode !== "free") return this.#choose(this.#mode);
    const { middle, box } = old;
    const stretch = [this.#box.width / box.width, this.#box.height / box.height];
    this.#place(
      this.#scale,
      middle.map((value, axis) => value * stretch[axis]),
    );
  }

  get #box() {
    return this.#picture.viewBox.baseVal;
  }

  get #fittingScale() {
    const { offsetWidth, offsetHeight } = this.#frame;
    return Math.min((offsetWidth - 1) / this.#box.width, (offsetHeight - 1) / this.#box.height);
  }

  get #position() {
    const { scrollLeft, scrollTop, offsetWidth, offsetHeight } = this.#frame;
    return { scroll: `${scrollLeft},${scrollTop}`, size: `${offsetWidth},${offsetHeight}` };
  }

  #choose(mode) {
    const legible = labelSize() / DRAWN_FONT_SIZE;
    this.#setMode(mode);
    this.#place(
      clamp(mode === "all" ? 0 : legible, this.#fittingScale, 1.6 * legible),
      this.#focus,
    );
  }

  #setMode(mode) {
    this.#mode = mode;
    byId("zoom-all").ariaPressed = mode === "all";
    byId("zoom-follow").ariaPressed = mode === "follow";
  }

  #zoom(factor) {
    this.#setMode("free");
    this.#place(clamp(Math.min(0.5, this.#fittingScale), this.#scale * factor, 8), this.#middle());
  }

  #middle() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#frame;
    return [
      Math.min(this.#box.width / 2, clientWidth / 2 / this.#scale) + scrollLeft / this.#scale,
      Math.min(this.#box.height / 2, clientHeight / 2 / this.#scale) + scrollTop / this.#scale,
    ];
  }

  #place(scale, [x, y]) {
    const frame = this.#frame;
    this.#scale = scale;
    this.#picture.style.width = `${this.#box.width * scale}px`;
    this.#picture.style.height = `${this.#box.height * scale}px`;
    frame.scrollTo(x * scale - frame.clientWidth / 2, y * scale - frame.clientHeight / 2);
    frame.classList.toggle("pans", scale > this.#fittingScale);
    this.#placed = this.#position;
  }

  // The browser scrolls too, when the frame changes its size.
  #noticeScroll() {
    const { scroll, size } = this.#position;
    if (size === this.#placed.size && scroll !== this.#placed.scroll) this.#setMode("free");
  }

  #allowDragging() {
    const drag = (event) => this.#frame.scrollBy(-event.movementX, -event.movementY);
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
// Draws the examples, and S and G as rectangles, on any two numeric attributes.

const UNBOUNDED = [-0.1, 1.1];

function drawPoint(sign, x, y, attributes = {}) {
  if (sign === "positive")
    return svg("circle", { class: sign, cx: x, cy: y, r: 4.5, ...attributes });
  return svg("path", { class: sign, d: `M${x - 4} ${y - 4}l8 8m0 -8l-8 8`, ...attributes });
}

// One point, or one line, must still show.
function drawBox(role, [left, right], [bottom, top]) {
  const least = role === "specific" ? 16 : 4;
  const [width, height] = [Math.max(least, right - left), Math.max(least, bottom - top)];
  return svg("rect", {
    class: `box ${role}`,
    x: (left + right - width) / 2,
    y: (top + bottom - height) / 2,
    width,
    height,
  });
}

// As many of the ticks as have room for their labels.
function thinned(ticks, length, room) {
  const stride = Math.ceil((ticks.length * room) / length);
  return ticks.filter((_, i) => i % stride === 0);
}

class Plane {
  constructor(across, up) {
    const em = labelSize();
    const longest = (axis) =>
      0.64 * em * Math.max(...run.plot.axes[axis].ticks.map(([, text]) => text.length));
    Object.assign(this, { across, up, em, tickWidth: longest(across) + em });
    this.outerWidth = byId("picture").offsetWidth - 1;
    this.outerHeight = byId("picture").offsetHeight - 1;
    this.left = 2.6 * em + longest(up);
    this.top = 0.8 * em;
    this.width = this.outerWidth - this.left - this.tickWidth / 2;
    this.height = this.outerHeight - this.top - 3.2 * em;
  }

  x = (fraction) => this.left + this.width * fraction;
  y = (fraction) => this.top + this.height * (1 - fraction);

  axes() {
    const { x, y, em, width, height } = this;
    const text = (words, anchor, attributes) =>
      svg("text", { "text-anchor": anchor, ...attributes }, words);
    return [
      ...thinned(run.plot.axes[this.across].ticks, width, this.tickWidth).flatMap(([at, words]) => [
        svg("path", { class: "grid", d: `M${x(at)} ${y(0)}V${y(1)}` }),
        text(words, "middle", { x: x(at), y: y(0) + 1.3 * em }),
      ]),
      ...thinned(run.plot.axes[this.up].ticks, height, 1.6 * em).flatMap(([at, words]) => [
        svg("path", { class: "grid", d: `M${x(0)} ${y(at)}H${x(1)}` }),
        text(words, "end", { x: x(0) - 0.5 * em, y: y(at) + 0.35 * em }),
      ]),
      svg("path", { class: "frame", d: `M${x(0)} ${y(1)}V${y(0)}H${x(1)}` }),
      text(run.attributes[this.across], "middle", { x: x(0.5), y: y(0) + 2.7 * em }),
      text(run.attributes[this.up], "middle", {
        x: -y(0.5),
        y: 1.4 * em,
        transform: "rotate(-90)",
      }),
    ];
  }

  // Members that look alike from here are drawn once, and the frame cuts off unbounded sides.
  boxes(scene) {
    const { left, top, width, height } = this;
    const drawn = (role, members) => {
      const seen = members.map((box) => [box[this.across] ?? UNBOUNDED, box[this.up] ?? UNBOUNDED]);
      const distinct = new Map(seen.map((ends) => [String(ends), ends]));
      return [...distinct.values()].map(([xs, ys]) =>
        drawBox(role, xs.map(this.x), ys.map(this.y)),
      );
    };
    return svg(
      "svg",
      { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` },
      ...drawn("general", scene.G),
      ...drawn("specific", scene.S),
    );
  }

  // An example with a missing value here has no place.
  placeOf(number) {
    const [a, b] = [this.across, this.up].map(
      (axis) => run.plot.axes[axis].places[number - 1] ?? null,
    );
    return a === null || b === null ? null : [this.x(a), this.y(b)];
  }

  points(upTo) {
    return run.steps.slice(0, upTo + 1).flatMap(({ sign }, number) => {
      const place = this.placeOf(number);
      return place ? [drawPoint(sign, ...place, { "data-step": number })] : [];
    });
  }

  marker(number) {
    if (!this.placeOf(number)) return [];
    const [x, y] = this.placeOf(number);
    const [anchor, shift] = x < this.x(0.7) ? ["start", 11] : ["end", -11];
    return [
      svg("circle", { class: "current", cx: x, cy: y, r: 12 }),
      svg(
        "text",
        { class: "halo", x: x + shift, y: y - 11, "text-anchor": anchor },
        `row ${run.steps[number].row}`,
      ),
    ];
  }
}

function plotCaption({ G }, state) {
  const size = state.G.new.count + state.G.kept.count;
  const part = G.length && size > G.length ? ` ${G.length} of ${size} in G.` : "";
  return (
    (run.attributes.length > 2
      ? `Seen in 2 of ${run.attributes.length} attributes.`
      : "S and G as rectangles.") + part
  );
}

// Returns the function that draws the space after one step, with the examples up to another.
function setUpPlot(redraw) {
  const selects = [byId("across"), byId("up")];
  selects.forEach((select, i) => {
    select.append(...run.attributes.map((name) => html("option", {}, name)));
    select.selectedIndex = run.plot.first[i];
    select.onchange = redraw;
  });
  byId("axes").hidden = run.attributes.length === 2;
  byId("zoom").hidden = true;
  return (number, examples) => {
    const { state } = run.steps[number];
    showCaption(plotCaption(run.scenes[state], run.states[state]), [
      [drawPoint("positive", 12, 7), "positive"],
      [drawPoint("negative", 12, 7), "negative"],
      [drawBox("specific", [0, 20], [14, 0]), "S"],
      [drawBox("general", [0, 20], [14, 0]), "G"],
    ]);
    const plane = new Plane(...selects.map((select) => select.selectedIndex));
    byId("picture").replaceChildren(
      svg(
        "svg",
        { width: plane.outerWidth, height: plane.outerHeight },
        ...plane.axes(),
        plane.boxes(run.scenes[state]),
        ...plane.marker(examples),
        ...plane.points(examples),
      ),
    );
  };
}
