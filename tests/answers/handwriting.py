"""Writes a run down in a random mix of the ways in which people and programs do."""

import html

import vspace

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
HEADINGS = [
    "Step {k}",
    "### Step {k}:",
    "After example {k}:",
    "Example {k}: {row} is {sign}",
    "Iteration {k}",
    "Training instance No. {k}",
    "Instance {k} is {row}\nInstance is {sign}",
    "x{k} = {row}, {mark}",
    "Now take {row}, which is {sign}.",
    "{k}) {sign} example",
]
LABELS = [
    ("S", "G"), ("Specific boundary", "General boundary"), ("specific_h", "general_h"),
    ("Most specific hypotheses", "Most general hypotheses"), ("S-set", "G-set"),
]  # fmt: skip
SAYING = [
    "{} = {}",
    "{}: {}",
    "{} is now {}.",
    "So {} = {} (as expected)",
    "  - **{}:** `{}`",
    "{} =\n  {}",
]
PROSE = [
    "We check both boundaries.",
    "Remove from G whatever is inconsistent.",
    "S must stay below G.",
]


def states_of(language, examples):
    """The members of S and G at each step, as lists of cells."""
    return [
        {name: [language.show(h)[1:-1].split(",") for h in getattr(step, name)] for name in "SG"}
        for step in vspace.candidate_elimination(language, examples)
    ]


class Hand:
    def __init__(self, rng, examples):
        self.rng, self.examples = rng, examples
        self.markup = rng.choice(["", "", "", "latex", "html"])
        self.quotes = not self.markup and rng.random() < 0.3
        self.any = rng.choice(["?", "?", "*", "any"])
        self.none = rng.choice(["Ø", "∅", "0", "#", "ϕ", "null", "-", "None"])
        self.brackets = rng.choice(["<>", "⟨⟩", "()", "[]"])
        self.outer = rng.choice(["{}", "{}", "[]", ""])
        self.comma = rng.choice([", ", ", ", ",", " "])
        self.case = rng.choice([str, str, str.title])
        self.names = "SG" if rng.random() < 0.75 else "GS"
        self.has_start = rng.random() < 0.75

    def hypothesis(self, cells):
        words = [{"?": self.any, "#": self.none}.get(c) or self.case(c) for c in cells]
        text = self.comma.join(map(repr, words) if self.quotes else words)
        return self.brackets[0] + text + self.brackets[1]

    def boundary(self, members, between=", "):
        if not members:
            return self.rng.choice(["{}", "[]", "∅", "empty"])
        texts = [self.hypothesis(h) for h in self.rng.sample(members, len(members))]
        return self.outer[:1] + between.join(texts) + self.outer[1:]

    def heading(self, form, k):
        example = self.examples[k - 1]
        mark = "+" if example.positive else "-"
        return form.format(k=k, row=self.hypothesis(example.instance), sign=example.sign, mark=mark)

    def write(self, states):
        shape = self.rng.choice(
            [self.numbered, self.headed, self.headed, self.table, self.printout]
        )
        text = "\n".join(shape(states)) + "\n"
        if self.markup == "html":
            return "".join(f"<p>{html.escape(line)}</p>" for line in text.split("\n"))
        if self.markup == "latex":
            signs = {
                "{": r"\{",
                "}": r"\}",
                "<": r"\langle ",
                ">": r"\rangle ",
                "#": r"\#",
                "\n": " \\\\\n",
            }
            body = text.translate(str.maketrans(signs | {"∅": r"\emptyset ", "Ø": r"\varnothing "}))
            return "\\begin{document}\n" + body + "\\end{document}\n"
        return text

    def steps(self, states):
        return list(enumerate(states))[not self.has_start :]

    def numbered(self, states):
        rng = self.rng
        form, saying = rng.choice(["{}{}", "{}_{}", "{}[{}]", "{}({})", "sub"]), rng.choice(SAYING)
        same = rng.choice(["", "", "equal", "unchanged", "chain"])

        def label(name, k):
            return name + str(k).translate(SUBSCRIPTS) if form == "sub" else form.format(name, k)

        for k, state in self.steps(states):
            yield from rng.sample(PROSE, rng.random() < 0.3)
            for name in self.names:
                text = self.boundary(state[name])
                if k > 1 and same and state[name] == states[k - 1][name]:
                    earlier = label(name, k - 1)
                    value = {"equal": earlier, "unchanged": same, "chain": f"{earlier} = {text}"}[
                        same
                    ]
                    yield f"{label(name, k)} = {value}"
                    continue
                if name == "G" and k and not self.examples[k - 1].positive and rng.random() < 0.2:
                    draft = [*state["G"], list(self.examples[k - 1].instance), states[0]["G"][0]]
                    yield from (
                        saying.format(label(name, k), self.boundary(draft)),
                        "After pruning:",
                    )
                yield saying.format(label(name, k), text)
        yield from self.recap(states)

    def headed(self, states):
        rng = self.rng
        form, saying = rng.choice([*HEADINGS, ""]), rng.choice([*SAYING, "{}:\n- {}"])
        labels = dict(zip("SG", rng.choice(LABELS), strict=True))
        same = rng.choice(["", "", "unchanged", "no change"])
        if "\n-" in saying:
            self.outer = ""
        if rng.random() < 0.3:
            yield from (", ".join([*e.instance, e.sign]) for e in self.examples)
        for k, state in self.steps(states):
            yield self.heading(form, k) if k else rng.choice(["Initially", "Start:", ""])
            yield from rng.sample(PROSE, rng.random() < 0.3)
            for name in self.names:
                if k > 1 and same and state[name] == states[k - 1][name]:
                    yield f"{labels[name]}: {same}"
                else:
                    yield saying.format(
                        labels[name],
                        self.boundary(state[name], "\n- " if "\n-" in saying else ", "),
                    )
        yield from self.recap(states)

    def table(self, states):
        row = self.rng.choice([lambda cells: "| " + " | ".join(cells) + " |", "\t".join])
        yield row(["Step", "Example", *self.names])
        for k, state in self.steps(states):
            example = self.heading("{row} {mark}", k) if k else ""
            yield row([str(k), example, *(self.boundary(state[name]) for name in self.names)])

    def printout(self, states):
        form = self.rng.choice(["", "Step {k}", "{row}", "Instance {k} is {row}"])
        self.outer = "[]"
        for k, state in self.steps(states):
            yield self.heading(form, k) if k else ""
            yield from (self.boundary(state[name]) if state[name] else "[]" for name in self.names)

    def recap(self, states):
        if self.rng.random() < 0.3:
            yield self.rng.choice(["Final answer:", "In summary,"])
            yield from (f"{name} = {self.boundary(states[-1][name])}" for name in self.names)
