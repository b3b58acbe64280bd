// Draws the examples, and S and G as rectangles, on any two numeric attributes.

const UNBOUNDED = [-0.1, 1.1];

function drawPoint(sign, x, y, attributes = {}) {
  if (sign === "positive")
    return svg("circle", { class: sign, cx: x, cy: y, r: 4.5, ...attributes });
  return svg("path", { class: sign, d: `M${x - 4} ${y - 4}l8 8m0 -8l-8 8`, ...attributes });
}

// One point, or one line, must still show.
function drawBox(role, [left, right], [bottom, top]) {
  const least = role.startsWith("specific") ? 16 : 4;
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
  boxes(scene, roleOfS) {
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
      ...drawn(roleOfS, scene.S),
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

  marker(number, kind) {
    if (!this.placeOf(number)) return [];
    const [x, y] = this.placeOf(number);
    const [anchor, shift] = x < this.x(0.7) ? ["start", 11] : ["end", -11];
    return [
      svg("circle", { class: `ring ${kind}`, cx: x, cy: y, r: 12 }),
      svg(
        "text",
        {
          class: "halo",
          x: x + shift,
          y: y + (kind === "conflict" ? 24 : -11),
          "text-anchor": anchor,
        },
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
    // After a collapse, the S that has just gone shows why no rectangle fits.
    const hasCollapsed = state > 0 && run.states[state].status === "collapsed";
    const scene = hasCollapsed ? { S: run.scenes[state - 1].S, G: [] } : run.scenes[state];
    const roleOfS = hasCollapsed ? "specific gone" : "specific";
    const inConflict = hasCollapsed ? run.collapse.steps.filter((n) => n !== examples) : [];
    showCaption(plotCaption(scene, run.states[state]), [
      [drawPoint("positive", 12, 7), "positive"],
      [drawPoint("negative", 12, 7), "negative"],
      [drawBox(roleOfS, [0, 20], [14, 0]), hasCollapsed ? "last S" : "S"],
      hasCollapsed
        ? [svg("circle", { class: "ring conflict", cx: 12, cy: 7, r: 6 }), "conflict"]
        : [drawBox("general", [0, 20], [14, 0]), "G"],
    ]);
    const plane = new Plane(...selects.map((select) => select.selectedIndex));
    byId("picture").replaceChildren(
      svg(
        "svg",
        { width: plane.outerWidth, height: plane.outerHeight },
        ...plane.axes(),
        plane.boxes(scene, roleOfS),
        ...plane.points(examples),
        ...inConflict.flatMap((n) => plane.marker(n, "conflict")),
        ...plane.marker(examples, hasCollapsed ? "current conflict" : "current"),
      ),
    );
  };
}
