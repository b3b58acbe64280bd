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
