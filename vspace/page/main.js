// Moving between steps: by buttons, keys, the slider and the address.

const practice = run.practice && new Practice(go, () => show(current));
const drawPicture = run.plot ? setUpPlot(showPicture) : setUpLattice(showPicture);
const furthest = () => (practice ? practice.furthest : lastStep);
let current = 0;
let addressTimer;

// While a step is a question, the picture is that of the step before.
function showPicture() {
  const known = practice?.asks(current) ? current - 1 : current;
  byId("size").textContent = stateAt(known).size;
  drawPicture(known, current);
  if (known < current) byId("caption").textContent = "Before this example.";
}

function show(wanted) {
  current = clamp(0, wanted, furthest());
  showPosition(current, furthest());
  showExample(run.steps[current]);
  practice?.show(current);
  const isAsking = practice?.asks(current);
  showOutcome(isAsking ? current - 1 : current);
  if (!isAsking) showStory(current);
  showPicture();
}

function go(wanted) {
  const before = current;
  show(wanted);
  if (current !== before) {
    byId("side").scrollTop = 0;
    if (practice?.asks(current)) byId("ask").focus();
  }
  updateAddress();
}

function stepInAddress() {
  const found = /^#(?:step=?)?(\d+)$/.exec(location.hash);
  if (found) return Number(found[1]);
  return practice ? practice.furthest : run.start;
}

// Browsers ignore a page that changes its address too often, so look again a little later.
function updateAddress() {
  clearTimeout(addressTimer);
  if (location.hash === `#step=${current}` || !location.protocol.match(/^(file|https?):$/)) return;
  if (!location.hash && !practice && current === run.start) return;
  addressTimer = setTimeout(updateAddress, 1000);
  history.pushState(null, "", `#step=${current}`);
}

const MOVES = {
  back: () => current - 1,
  next: () => current + 1,
  "back-change": () => changeBefore(current),
  "next-change": () => changeAfter(current),
};
// Presenters' remotes send Page Up and Page Down.
const KEYS = {
  ArrowLeft: MOVES.back,
  PageUp: MOVES.back,
  ArrowRight: MOVES.next,
  PageDown: MOVES.next,
  " ": MOVES.next,
  Home: () => 0,
  End: furthest,
};
const SHIFTED_KEYS = {
  ArrowLeft: MOVES["back-change"],
  ArrowRight: MOVES["next-change"],
  " ": MOVES.back,
};

// Whether the element that has the focus has its own use for the key.
function isTaken({ key, target }) {
  if (target.closest("#editor, #actions")) return true;
  if (target.matches("button, select, summary")) return key === " ";
  return target.matches("#picture.pans") && key.startsWith("Arrow");
}

addEventListener("keydown", (event) => {
  const move = (event.shiftKey ? SHIFTED_KEYS : KEYS)[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey || isTaken(event)) return;
  event.preventDefault();
  (event.repeat ? show : go)(move());
});
addEventListener("keyup", (event) => {
  if (event.key in KEYS && !event.altKey && !event.metaKey) updateAddress();
});

for (const [id, move] of Object.entries(MOVES)) byId(id).onclick = () => go(move());
// After a click with the pointer, Space must go forward and not press that button again.
addEventListener("click", ({ detail }) => {
  const isOnButton = document.activeElement.matches("nav button, #zoom button");
  if (detail && isOnButton) byId("next").focus({ preventScroll: true });
});
// Nor must it open an axis menu again. Whoever uses the keyboard keeps Up and Down for the menu.
let usesPointer = false;
addEventListener("pointerdown", () => (usesPointer = true));
addEventListener("keydown", () => (usesPointer = false));
byId("axes").onchange = () => usesPointer && byId("next").focus({ preventScroll: true });
byId("slider").oninput = (event) => show(Number(event.target.value));
byId("slider").onchange = updateAddress;
addEventListener("popstate", () => {
  clearTimeout(addressTimer);
  show(stepInAddress());
});

setUpTimeline();
show(stepInAddress());
new ResizeObserver(showPicture).observe(byId("picture"), { box: "border-box" });
