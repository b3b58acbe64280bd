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
