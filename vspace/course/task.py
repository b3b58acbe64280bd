"""One student's exercise, worked out: what the questions are asked about."""

import hashlib
import math
import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, product
from typing import Any

from vspace.core.examples import Attribute, Example, Instance, Value, instance_text
from vspace.core.language import Language
from vspace.core.learner import is_below
from vspace.core.simple_learners import find_s
from vspace.core.space import Space, candidate_elimination
from vspace.dataset import Dataset
from vspace.errors import LimitError
from vspace.grading.mistakes import MISTAKES, State, mistaken_run
from vspace.grading.verdict import Grader
from vspace.languages import name_of
from vspace.languages.taxonomy import parents_by_attribute
from vspace.model import Model
from vspace.questions.classification import classify
from vspace.questions.queries import Query, best_query
from vspace.text import in_mitchells_notation

VERDICTS = ("positive", "negative", "unknown")

_MOST_INSTANCES = 7000
_MOST_MEMBERS = 5000
_DRAWS = 300


class Task:
    def __init__(self, model: Model, data: Dataset) -> None:
        self.model, self.data, self.language = model, data, model.language
        self.examples = list(data.examples())

    @cached_property
    def grader(self) -> Grader:
        return Grader.of(self.model, self.data)

    @cached_property
    def code(self) -> str:
        """Tells this exercise from any other. It has no digit, which might be read as a step."""
        rows = "\n".join(f"{instance_text(e.instance)},{e.sign}" for e in self.examples)
        digest = hashlib.sha256(rows.encode(errors="replace")).digest()
        return "".join("bcdfghjkmnpqrtvw"[byte % 16] for byte in digest[:10])

    @cached_property
    def space(self) -> Space[Any]:
        return Space.whole(self.language, self.model.limits).after(self.examples)

    @cached_property
    def boundaries(self) -> list[State]:
        """S and G at the start, and after each example. After a collapse they stay empty."""
        steps = candidate_elimination(self.language, self.examples, self.model.limits)
        states: list[State] = [{"S": step.S, "G": step.G} for step in steps]
        return states + states[-1:] * (len(self.examples) + 1 - len(states))

    @cached_property
    def guesses(self) -> list[State]:
        """Find-S's h at the start, and after each example."""
        guesses = find_s(self.language, self.examples, self.model.limits)
        return [{"h": guess.hypotheses} for guess in guesses if not guess.check]

    @cached_property
    def query(self) -> Query:
        return best_query(self.space)

    def verdict(self, x: Instance) -> str:
        return self.space.verdict(x).replace("undecided", "unknown")

    def reason(self, x: Instance) -> str:
        """For the verdict, as a sentence."""
        return f"It is {self.verdict(x)}: {classify(self.space, x, vote=False).reason}."

    def misfit(self, h: Any, examples: Sequence[Example]) -> str | None:
        """The first of these examples that the hypothesis does not fit, in words."""
        for example in examples:
            if self.language.covers(h, example.instance) != example.positive:
                verb = "does not cover" if example.positive else "covers"
                return f"{verb} example {self.examples.index(example) + 1}, which is {example.sign}"
        return None

    @property
    def classes(self) -> dict[str, str]:
        """For each of the data's own class names, whether it is positive or negative."""
        names = self.data.class_attribute.values
        return {name: "positive" if name == self.data.positive else "negative" for name in names}

    def groups_of(self, attribute: Attribute) -> dict[str, list[str]]:
        """The groups that a hypothesis may use for this attribute, each with its members."""
        attributes = self.language.attributes
        if not self.model.taxonomy or name_of(type(self.language)) in ("sets", "unbiased"):
            return {}
        parents = parents_by_attribute(self.model.taxonomy, attributes)
        twins = ([attributes[i] for i in pair] for pair in self.language.twins(len(attributes)))
        names = [attribute.name, *(a.name for pair in twins if attribute in pair for a in pair)]
        groups: dict[str, list[str]] = {}
        for member, group in next((parents[n] for n in names if n in parents), {}).items():
            groups.setdefault(group, []).append(member)
        return groups

    def words_for(self, attribute: Attribute) -> list[str]:
        return [*attribute.values, *self.groups_of(attribute)]

    @property
    def words(self) -> list[str]:
        """All the values, groups and class names."""
        return [*self.classes, *(w for a in self.language.attributes for w in self.words_for(a))]

    @cached_property
    def unseen(self) -> Sequence[Instance]:
        """Three new instances in a random order: one for each verdict, where there is one."""
        rng = random.Random(self.code)
        by_verdict: dict[str, Instance] = {}
        others = []
        for x in self.new_instances(rng):
            if by_verdict.setdefault(self.verdict(x), x) != x:
                others.append(x)
            if len(by_verdict) == len(VERDICTS):
                break
        chosen = [*by_verdict.values(), *others][: len(VERDICTS)]
        return rng.sample(chosen, len(chosen))

    def new_instances(self, rng: random.Random) -> Iterator[Instance]:
        """Instances that are no example: some near the examples, then all if they are few."""
        met = {example.instance for example in self.examples}
        for x in self._drawn(rng):
            if x not in met:
                met.add(x)
                yield x

    def _drawn(self, rng: random.Random) -> Iterator[Instance]:
        if (count := math.prod(map(len, self._values))) <= _DRAWS:
            yield from rng.sample(list(self.instances()), count)
            return
        for _ in range(_DRAWS):
            near, chance = rng.choice(self.examples).instance, rng.random()
            yield tuple(
                rng.choice(values) if value is None or rng.random() < chance else value
                for value, values in zip(near, self._values, strict=True)
            )
        if count <= _MOST_INSTANCES:
            yield from self.instances()

    def instances(self) -> Iterator[Instance]:
        if math.prod(map(len, self._values)) > _MOST_INSTANCES:
            raise LimitError(f"there are more than {_MOST_INSTANCES:,} instances to try.")
        return product(*self._values)

    @cached_property
    def _values(self) -> list[Sequence[Value]]:
        attributes = enumerate(self.language.attributes)
        return [a.values or _numbers(self.examples, i, a.kind) for i, a in attributes]

    @cached_property
    def mistaken_ends(self) -> dict[str, "OwnSpace"]:
        """Where each of the named mistakes would end, if that is not the right end."""
        ends = {}
        for name in MISTAKES:
            *_, end = mistaken_run(self.language, self.examples, "candidate-elimination", [name])
            if not is_same(end, self.boundaries[-1]):
                ends[name] = OwnSpace(self.language, end)
        return ends

    def written(self, members: Sequence[Any]) -> str:
        """A set of hypotheses, in the sheet's notation."""
        return "{" + ", ".join(map(self.language.notated, members)) + "}"

    @property
    def nothing(self) -> str:
        """The constraint that no value satisfies, in the sheet's notation."""
        return "#" if self.language.notation == "weka" else "Ø"

    def in_angles(self, text: str) -> str:
        """From [big,?] to <big, ?>, unless a value holds one of those signs."""
        mitchells = in_mitchells_notation(text)
        if self.language.notation == "mitchell" or {"<", ">"} & set(text):
            return mitchells
        return f"<{mitchells[1:-1]}>"

    def shown(self, x: Instance) -> str:
        return self.in_angles(f"[{instance_text(x)}]")


def is_same(a: State, b: State) -> bool:
    return all(set(a[name]) == set(b[name]) for name in a)


def _numbers(examples: Sequence[Example], place: int, kind: str) -> list[float]:
    """The numbers in the examples, and one in each gap between them."""
    column = (example.instance[place] for example in examples)
    seen = sorted({value for value in column if isinstance(value, int | float)}) or [0]
    if kind == "integer":
        return sorted({number + step for number in seen for step in (-1, 0, 1)})
    middles = [round(a / 2 + b / 2, 6) for a, b in pairwise(seen)]
    return sorted({*seen, *middles})


class OwnSpace:
    """The hypotheses between an S and a G that need not be right, such as a student's."""

    def __init__(self, language: Language[Any], state: State) -> None:
        self._language, self._S, self._G = language, state["S"], state["G"]

    def _is_below_G(self, h: Any) -> bool:
        return is_below(self._language, h, self._G)

    @cached_property
    def members(self) -> list[Any] | None:
        """None if they are infinitely many."""
        found = list(dict.fromkeys(filter(self._is_below_G, self._S)))
        if any(self._language.is_infinite_above(s, self._is_below_G) for s in found):
            return None
        met = set(found)
        for h in found:  # The list grows as we climb.
            for parent in self._language.parents(h):
                if parent not in met and self._is_below_G(parent):
                    met.add(parent)
                    found.append(parent)
                if len(found) > _MOST_MEMBERS:
                    raise LimitError(f"more than {_MOST_MEMBERS:,} hypotheses lie between them.")
        return found

    def votes(self, x: Instance) -> int:
        return sum(self._language.covers(h, x) for h in self.members or ())

    def verdicts(self, x: Instance) -> set[str]:
        """By the boundaries as written, and by what lies between them.

        The two differ only where S and G do not fit each other. An empty boundary gives none.
        """
        language, S, G = self._language, self._S, self._G
        fitting_S = list(filter(self._is_below_G, S))
        fitting_G = [g for g in G if any(language.more_general(g, s) for s in S)]
        verdicts = set()
        for specific, general in ((S, G), (fitting_S, fitting_G)):
            if not specific or not general:
                continue
            if all(language.covers(s, x) for s in specific):
                verdicts.add("positive")
            else:
                is_covered = any(language.covers(g, x) for g in general)
                verdicts.add("unknown" if is_covered else "negative")
        return verdicts
