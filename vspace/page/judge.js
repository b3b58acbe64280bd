// Compares a student's S and G with the ones that Python found. Nothing here learns.
// A member is a list of options, one for each choice on the form; see practice.py.

const isEmpty = (member) =>
  run.practice.form.empty.some((set) => set.every((option) => member.includes(option)));

// Whether the member asks for at least as much as the option does.
const meets = (member, option) =>
  run.practice.form.below[option].some((lower) => member.includes(lower));

function isAbove(a, b) {
  return isEmpty(b) || (!isEmpty(a) && a.every((option) => meets(b, option)));
}

// A known hypothesis may be filled in in several ways, as a pair may be either way round.
const isAboveKnown = (member, known) => known.ways.some((way) => isAbove(member, way));
const isBelowKnown = (member, known) => known.ways.some((way) => isAbove(way, member));
const isSame = (member, known) => isAboveKnown(member, known) && isBelowKnown(member, known);

const knownOf = (numbers) => numbers.map((number) => run.practice.known[number]);
const answerAt = (number, name) => knownOf(run.practice.answers[number][name]);

// The cells in which a member is too narrow for an example, where there is one way to match them.
function blamed(member, least) {
  const { cells } = run.practice.form;
  const ways = least.flatMap((known) => known.ways);
  if (isEmpty(member)) return ": it covers nothing";
  if (ways.length !== 1 || cells.length === 1) return "";
  const narrow = cells.filter((cell) => cell.choices.some((i) => !meets(ways[0], member[i])));
  return `: it is too narrow in ${new Intl.ListFormat("en").format(narrow.map((cell) => cell.name))}`;
}

// The latest example that the member gets wrong, in words.
function refutation(member, upTo) {
  for (let number = upTo; number > 0; number--) {
    const { row, sign } = run.steps[number];
    const question = run.practice.questions[number];
    const least = knownOf(question.least);
    const covers = least.some((known) => isAboveKnown(member, known));
    const example = `${sign} row ${row} (${question.example})`;
    if (covers && sign === "negative") return `covers ${example}`;
    if (!covers && sign === "positive") return `misses ${example}${blamed(member, least)}`;
  }
  return null;
}

function whyExtra(member, name, number) {
  const refuted = refutation(member, number);
  if (refuted) return refuted;
  const [extreme, side, isInside] =
    name === "G" ? ["general", "above", isBelowKnown] : ["specific", "below", isAboveKnown];
  const better = answerAt(number, name).find((known) => isInside(member, known));
  if (better)
    return `is not maximally ${extreme}: \t${better.name}\t is ${side} it and fits every example too`;
  return "does not lie between the boundaries of the step before";
}

// Each fault has its words, and the index of its member if it is an extra one.
function faultsIn(name, members, number) {
  const right = answerAt(number, name);
  const extreme = name === "G" ? "general" : "specific";
  const extra = members.flatMap((member, index) =>
    right.some((known) => isSame(member, known))
      ? []
      : [
          {
            name,
            index,
            text: `Member ${index + 1} of ${name} is extra. It ${whyExtra(member, name, number)}.`,
          },
        ],
  );
  const missing = right
    .filter((known) => !members.some((member) => isSame(member, known)))
    .map((known) => ({
      name,
      text: `\t${known.name}\t is missing from ${name}. It fits every example so far, and nothing more ${extreme} does.`,
    }));
  return [...extra, ...missing];
}
