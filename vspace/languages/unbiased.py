"""No bias at all: every set of instances is a hypothesis.

S is the positives, and G is everything but the negatives, so nothing lists the instance space.
A row with a missing value is remembered as it stands. It is none of the instances that are counted.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, islice, product
from typing import Any, Self, final

from vspace.core.base_language import BaseLanguage, Sizes
from vspace.core.examples import (
    Attribute,
    Example,
    Instance,
    Taxonomy,
    Value,
    checked_instance,
    count_instances,
)
from vspace.core.space import LanguageWithSpace, Solver, Space, Verdict
from vspace.counts import power_of_two
from vspace.errors import InputError, option
from vspace.languages.taxonomy import parents_by_attribute
from vspace.limits import Limits
from vspace.questions.queries import Halving
from vspace.rules.search import BestRule, RuleSearch, Stop
from vspace.text import (
    Written,
    cell,
    cited,
    exact,
    in_mitchells_notation,
    is_filled_with,
    plural,
    series,
    unquote,
)

_NAMED = 5
"""How many instances a sentence names."""


@dataclass(frozen=True, eq=False)
class Concept:
    """The listed instances, or all but those. Two are equal if they cover the same."""

    attributes: Sequence[Attribute] = field(repr=False)
    instances: float = field(repr=False)
    """How many there are in all."""
    all_but: bool
    listed: dict[Instance, None] = field(default_factory=dict)
    complete: frozenset[Instance] = field(default=frozenset(), repr=False)
    """Those of the listed instances that have all their values."""

    def covers(self, x: Instance) -> bool:
        return (x in self.listed) != self.all_but

    def toggled(self, instances: Iterable[Instance]) -> "Concept":
        """The concept that disagrees with this one on just these instances."""
        changed = dict.fromkeys(instances)
        listed, complete = (
            self.listed | changed,
            self.complete | {x for x in changed if None not in x},
        )
        if gone := {x for x in changed if x in self.listed}:
            listed, complete = {x: None for x in listed if x not in gone}, complete - gone
        return replace(self, listed=listed, complete=complete)

    @property
    def size(self) -> float:
        return self.instances - len(self.complete) if self.all_but else len(self.complete)

    def __ge__(self, other: "Concept") -> bool:
        mine, theirs = self.listed.keys(), other.listed.keys()
        if self.all_but:
            return mine <= theirs if other.all_but else mine.isdisjoint(theirs)
        if other.all_but:  # A list holds all but some instances only if none is left over.
            return self.size >= other.size and len(self.complete | other.complete) == self.instances
        return mine >= theirs

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Concept) or self.size != other.size:
            return False
        return self is other or self >= other >= self

    def __hash__(self) -> int:
        """By the smaller of the set and its complement, whichever of them is listed."""
        if self.all_but == (2 * self.size > self.instances) or self.instances == math.inf:
            return hash(self.complete)
        return hash(frozenset(_instances(self.attributes)) - self.complete)


@final
class Unbiased(LanguageWithSpace[Concept]):
    """Every set of instances. It fits any data that does not contradict itself."""

    def __init__(self, attributes: Sequence[Attribute], taxonomy: Taxonomy | None = None) -> None:
        self.attributes = tuple(attributes)
        parents_by_attribute(taxonomy or {}, attributes)  # Only checked: groups add nothing here.
        self.bottom = Concept(self.attributes, count_instances(attributes), all_but=False)
        self.top = replace(self.bottom, all_but=True)

    @staticmethod
    def is_richer_than(other: BaseLanguage[Any]) -> bool:
        return not isinstance(other, Unbiased)

    def covers(self, h: Concept, x: Instance) -> bool:
        return h.covers(x)

    def more_general(self, a: Concept, b: Concept) -> bool:
        return a >= b

    def generalize(self, s: Concept, x: Instance) -> list[Concept]:
        return [s if s.covers(x) else s.toggled([x])]

    def specialize(self, g: Concept, x: Instance) -> list[Concept]:
        return [g.toggled([x]) if g.covers(x) else g]

    def show(self, h: Concept) -> str:
        return self._shown(h, map(_group, h.listed))

    # The lattice

    def outside(self, *concepts: Concept) -> Iterator[Instance]:
        """The instances that none of the concepts covers, one at a time."""
        return (x for x in _instances(self.attributes) if not any(h.covers(x) for h in concepts))

    def hypotheses(self) -> Iterator[Concept]:
        return _extensions(self.bottom, _instances(self.attributes))

    def hypotheses_for(self, instances: Iterable[Instance]) -> Iterator[Concept]:
        incomplete = dict.fromkeys(x for x in instances if None in x)
        return _extensions(self.bottom, chain(_instances(self.attributes), incomplete))

    def sizes(self) -> Sizes:
        concepts = power_of_two(self.top.size)
        return Sizes(self.top.size, concepts, concepts)

    def parents(self, h: Concept) -> Iterator[Concept]:
        return (h.toggled([x]) for x in self.outside(h))

    def is_infinite_above(self, s: Concept, consistent: Callable[[Concept], bool]) -> bool:
        return self.top.size == math.inf and not s.all_but

    # Notation

    def _shown(self, h: Concept, groups: Iterable[str]) -> str:
        if not h.listed:
            return f"[{','.join(['?' if h.all_but else '#'] * len(self.attributes))}]"
        return f"[{'all but ' if h.all_but else ''}{','.join(groups)}]"

    def brief(self, h: Concept) -> str:
        text = self._shown(h, _first_groups(h))
        return text if self.notation == "weka" else in_mitchells_notation(text)

    def describe(self, h: Concept) -> str:
        if not h.listed:
            return "anything" if h.all_but else "nothing"
        return ("anything but " if h.all_but else "exactly ") + series(_first_groups(h), "or")

    def explain_miss(self, h: Concept, x: Instance) -> str:
        if not h.listed:
            return "it covers nothing"
        return f"{_group(x)} is {'listed as an exception' if h.all_but else 'not in its list'}"

    def explain_verdict(self, verdict: str, x: Instance) -> str | None:
        if verdict == "undecided" and None in x:
            return "it has a missing value and is no training example, so nothing decides it"
        return {
            "positive": "it is a positive example, and without a bias nothing else is certain",
            "negative": "it is a negative example, and without a bias nothing else is certain",
            "undecided": "it is no training example, so each hypothesis that covers it has a twin "
            "that differs only in leaving it out, and exactly half say yes",
        }.get(verdict)

    def to_json(self, h: Concept) -> dict[str, list[list[Value]]] | None:
        if not h.listed:
            return {} if h.all_but else None
        return {"all_but" if h.all_but else "only": list(map(list, h.listed))}

    def from_json(self, data: Any) -> Concept:
        if data is None or data == {}:
            return self.bottom if data is None else self.top
        for name, start in (("only", self.bottom), ("all_but", self.top)):
            rows = data.get(name) if isinstance(data, Mapping) and len(data) == 1 else None
            if isinstance(rows, list) and all(isinstance(x, list) for x in rows):
                return start.toggled(checked_instance(self.attributes, x) for x in rows)
        raise InputError('a hypothesis must list instances under "only" or "all_but".')

    def parse(self, written: Written) -> Concept:
        for marker, h in (("#", self.bottom), ("?", self.top)):
            if is_filled_with(marker, written, len(self.attributes)):
                return h
        words = " ".join(item for item in written if isinstance(item, str)).casefold().split()
        groups = [item for item in written if isinstance(item, tuple)]
        if words not in ([], ["all", "but"]) or {len(g) for g in groups} != {len(self.attributes)}:
            raise InputError(
                f"a hypothesis lists instances of {plural(len(self.attributes), 'value')} here, "
                "as in [{a,b},{c,d}] or [all but {a,b}]."
            )
        return (self.top if words else self.bottom).toggled(map(self._read, groups))

    def _read(self, cells: Sequence[str]) -> Instance:
        pairs = zip(self.attributes, cells, strict=True)
        return tuple(None if text == "?" else a.read(unquote(text)) for a, text in pairs)

    # Short cuts

    def make_space(
        self, S: Iterable[Concept], negatives: Iterable[Instance], limits: Limits
    ) -> Space[Concept]:
        return UnbiasedSpace(self, S, negatives, limits)

    def make_search(self, examples: Sequence[Example], limits: Limits) -> RuleSearch[Concept]:
        return MajoritySearch(self, examples, limits)

    def fast_lesson(self, h: Concept, values: Sequence[Sequence[Value]]) -> Iterable[Instance]:
        """No label says anything of another instance, so every one must be shown."""
        return chain(product(*values), (x for x in h.listed if None in x and h.covers(x)))


class UnbiasedSpace(Space[Concept]):
    """S has one member and G has one. Each instance between them doubles the space."""

    language: Unbiased

    @cached_property
    def _negative(self) -> Concept:
        return self.language.bottom.toggled(self.negatives)

    def after(self, examples: Iterable[Example]) -> Self:
        if not self.S:
            return self
        rows, (s,), negative = list(examples), self.S, self._negative
        s = s.toggled(e.instance for e in rows if e.positive and not s.covers(e.instance))
        new = (e.instance for e in rows if not e.positive and not negative.covers(e.instance))
        negative = negative.toggled(new)
        clash = any(s.covers(e.instance) and negative.covers(e.instance) for e in rows)
        space = type(self)(self.language, [] if clash else [s], negative.listed, self.limits)
        space._negative = negative
        return space

    def trimmed(self) -> Self:
        return self

    @cached_property
    def solver(self) -> Solver[Concept]:
        solver = UnbiasedSolver(self.language, self.S, self.negatives, self.limits)
        solver.G = (replace(self._negative, all_but=True),)
        return solver

    def require_finite(self, wanted: str) -> None:
        if self.is_infinite:
            raise InputError(
                f"the version space is infinite, so there is no {wanted}: a numeric attribute "
                f"makes infinitely many instances. Make it {option('nominal')}, "
                f"or {option('ignore')} it."
            )

    def members(self) -> Iterator[Concept]:
        self.require_finite("list of its members")
        if not self.S:
            return iter(())
        return _extensions(self.S[0], self.language.outside(self.S[0], self._negative))

    @cached_property
    def _unseen(self) -> float:
        return self.G[0].size - self.S[0].size

    @cached_property
    def size(self) -> Any:
        return power_of_two(self._unseen) if self.S else 0

    def size_since(self, before: Self, size_before: float, example: Example) -> Any:
        return self.size

    def verdict(self, x: Instance) -> Verdict:
        if not self.S:
            return "collapsed"
        if self.S[0].covers(x):
            return "positive"
        return "negative" if self._negative.covers(x) else "undecided"

    def votes(self, x: Instance) -> Any:
        self.require_finite("vote")
        if self.verdict(x) == "undecided" and self._unseen:
            return power_of_two(self._unseen - 1)
        return self.size if self.verdict(x) == "positive" else 0


class UnbiasedSolver(Solver[Concept]):
    language: Unbiased

    def try_queries(self, search: Halving) -> bool:
        """Any instance that has no label yet splits the space in half."""
        negative = replace(self.G[0], all_but=False)
        search.try_all(self.language.outside(*self.S, negative))
        return True


class MajoritySearch(RuleSearch[Concept]):
    def best(self, wanted: int, pure: bool, stop: Stop) -> BestRule[Concept]:
        """Each instance is a choice of its own: it is in if that gains more rows than it loses."""
        good, bad = Counter(self.instances_in(wanted)), Counter(self.instances_in(self.negative))
        chosen = [x for x in good if (not bad[x] if pure else good[x] > bad[x])]
        gain = sum(good[x] - bad[x] for x in chosen)
        return BestRule(self.language.bottom.toggled(chosen), gain, True)


def _instances(attributes: Sequence[Attribute]) -> Iterator[Instance]:
    if numeric := [a.name for a in attributes if a.is_numeric]:
        raise InputError(f"there are infinitely many instances, as {cited(numeric[0])} is numeric.")
    return product(*(attribute.values for attribute in attributes))


def _extensions(h: Concept, instances: Iterable[Instance]) -> Iterator[Concept]:
    """`h` with each subset of the instances. One is read only when the earlier ones are used up."""
    yield h
    earlier: list[Instance] = []
    for x in instances:
        for subset in range(2 ** len(earlier)):
            yield h.toggled([*(y for k, y in enumerate(earlier) if subset >> k & 1), x])
        earlier.append(x)


@lru_cache(maxsize=2**16)  # A trace writes each instance again at every later step.
def _group(x: Instance) -> str:
    return "{" + ",".join(exact(v) if isinstance(v, int | float) else cell(v) for v in x) + "}"


def _first_groups(h: Concept) -> list[str]:
    if len(h.listed) <= _NAMED:
        return list(map(_group, h.listed))
    return [*map(_group, islice(h.listed, 2)), f"{len(h.listed) - 2:,} more"]
