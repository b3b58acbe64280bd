"""Conjunctions in which a nominal constraint is any set of values, as in [small|big,red,?].

"small or big" says the same as "not medium". So with one yes-or-no attribute for each value, these
are ordinary conjunctions, and have their fast paths. What differs is that a conjunction which rules
out every value of an attribute covers nothing, and is therefore no hypothesis but `bottom`.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, product
from typing import Any, Self, final

from vspace.core.base_language import BaseLanguage, Sizes, Update
from vspace.core.examples import Attribute, Example, Instance, Taxonomy, Value, count_instances
from vspace.core.learner import Status
from vspace.core.space import LanguageWithSpace, Solver, Space
from vspace.errors import InputError, LimitError, option
from vspace.languages.conjunctions import Conjunctions, check_json
from vspace.languages.constraints import Conjunction, Hypothesis
from vspace.languages.fast.near_misses import shortest_lesson
from vspace.languages.fast.search import SetSearch
from vspace.languages.taxonomy import parents_by_attribute
from vspace.limits import Limits, in_time
from vspace.questions.queries import Halving
from vspace.rules.search import RuleSearch
from vspace.text import (
    Written,
    alternatives,
    cell,
    cited,
    equation,
    is_quoted,
    plural,
    printable,
    quote,
    series,
    unquote,
)

_YES = "yes"
_MAX_CELLS = 50_000_000
"""Rows times binary attributes, which is what binarized rows take in memory."""


@final
class Sets(LanguageWithSpace[Hypothesis]):
    """Any set of values on each nominal attribute, and an interval on each numeric one."""

    bottom = None
    top = ()

    def __init__(self, attributes: Sequence[Attribute], taxonomy: Taxonomy | None = None) -> None:
        self.attributes = tuple(attributes)
        parents_by_attribute(taxonomy or {}, attributes)  # Only checked: any group is a set.
        self._values = [frozenset[Value](a.values) for a in attributes]
        # Each binary attribute stands for a value ruled out. A number stays as it is, under None.
        self._meanings = [(i, v) for i, a in enumerate(attributes) for v in a.values or [None]]
        self._places = {meaning: j for j, meaning in enumerate(self._meanings)}
        self.binary = Conjunctions([_binary(attributes[i], v) for i, v in self._meanings])

    @staticmethod
    def is_richer_than(other: BaseLanguage[Any]) -> bool:
        return isinstance(other, Conjunctions)

    def covers(self, h: Hypothesis, x: Instance) -> bool:
        if h is None:
            return False
        for c in h:
            i, ruled_out = self._meanings[c.attribute]
            if ruled_out is None:
                if not c.admits(x[i]):
                    return False
            elif x[i] == ruled_out or x[i] not in self._values[i]:
                return False
        return True

    def more_general(self, a: Hypothesis, b: Hypothesis) -> bool:
        return self.binary.more_general(a, b)

    def generalize(self, s: Hypothesis, x: Instance) -> list[Hypothesis]:
        return self.binary.generalize(s, self.binarized(x))

    def specialize(self, g: Hypothesis, x: Instance) -> list[Hypothesis]:
        return list(self.satisfiable(self.binary.specialize(g, self.binarized(x))))

    def show(self, h: Hypothesis) -> str:
        cells = ["#" if h is None else "?"] * len(self.attributes)
        for i, part in self._parts(h):
            cells[i] = self._text(i, part)
        return f"[{','.join(cells)}]"

    # Between sets and binary attributes

    def binarized(self, x: Instance) -> Instance:
        """A missing value fails every test of its attribute, and so satisfies only `?`."""
        known = [value in values for value, values in zip(x, self._values, strict=True)]
        return tuple(
            x[i] if v is None else _YES if known[i] and x[i] != v else None
            for i, v in self._meanings
        )

    def all_binarized(self, instances: Sequence[Instance]) -> list[Instance]:
        self._check_size(len(instances))
        return [self.binarized(x) for x in in_time(instances)]

    def _check_size(self, rows: int) -> None:
        if rows * len(self._meanings) > _MAX_CELLS:
            widest = max(self.attributes, key=lambda attribute: len(attribute.values))
            raise LimitError(
                f"with sets, rows times values may not pass {_MAX_CELLS:,}. Use fewer rows, or "
                f"{option('ignore')} {cited(widest.name)}, which has "
                f"{plural(len(widest.values), 'value')}."
            )

    def spanning(self, s: Hypothesis, columns: Sequence[Collection[Any]]) -> Hypothesis:
        """`s`, generalized to cover all the values of each attribute's column at once."""
        for extreme in (min, max):
            x = [None if None in columns[i] or v in columns[i] else _YES for i, v in self._meanings]
            for j, (i, v) in enumerate(self._meanings):
                if v is None and x[j]:
                    x[j] = extreme(columns[i])
            (s,) = self.binary.generalize(s, tuple(x))
        return s

    def covers_any(self, h: Hypothesis, instances: Iterable[Instance]) -> bool:
        """A column at a time, so that an attribute's many values are not gone through per row."""
        for i, part in self._parts(h):
            if allowed := set(self._allowed(i, part)):
                instances = [x for x in instances if x[i] in allowed]
        return any(self.covers(h, x) for x in instances)

    def satisfiable(self, conjunctions: Iterable[Hypothesis]) -> Iterator[Hypothesis]:
        """Those that leave each attribute a value."""
        for h in conjunctions:
            if all(len(part) != len(self._values[i]) for i, part in self._parts(h)):
                yield h

    def _parts(self, h: Hypothesis) -> Iterator[tuple[int, Conjunction]]:
        """Each constrained attribute, with its constraints."""
        grouped = groupby(h or (), lambda c: self._meanings[c.attribute][0])
        return ((i, tuple(part)) for i, part in grouped)

    def _allowed(self, i: int, part: Conjunction) -> list[str]:
        ruled_out = {self._meanings[c.attribute][1] for c in part}
        return [v for v in self.attributes[i].values if v not in ruled_out]

    def _only(self, i: int, allowed: Collection[Value]) -> Conjunction:
        ruled_out = (v for v in self.attributes[i].values if v not in allowed)
        return tuple(self.binary.domains.categories(self._places[i, v])[0] for v in ruled_out)

    # The lattice

    def hypotheses(self) -> Iterator[Hypothesis]:
        if numeric := [a.name for a in self.attributes if a.is_numeric]:
            name = cited(numeric[0])
            raise InputError(f"there are infinitely many hypotheses, as {name} is numeric.")
        return chain([None], map(self._numbered, range(int(self.sizes().semantic_hypotheses) - 1)))

    def _numbered(self, number: int) -> Conjunction:
        """One digit of the number for each attribute, whose bits pick its values."""
        h: Conjunction = ()
        for i, attribute in reversed(list(enumerate(self.attributes))):
            number, digit = divmod(number, 2 ** len(attribute.values) - 1)
            h = self._only(i, {v for k, v in enumerate(attribute.values) if digit + 1 >> k & 1}) + h
        return h

    def sizes(self) -> Sizes:
        if (instances := count_instances(self.attributes)) == math.inf:
            return Sizes(math.inf, math.inf, math.inf)
        subsets = [2 ** len(attribute.values) for attribute in self.attributes]
        return Sizes(instances, math.prod(subsets), 1 + math.prod(n - 1 for n in subsets))

    def parents(self, h: Hypothesis) -> Iterable[Hypothesis]:
        if h is not None:
            return self.binary.parents(h)
        return (self.generalize(h, x)[0] for x in product(*(a.values for a in self.attributes)))

    def is_infinite_above(self, s: Hypothesis, consistent: Callable[[Hypothesis], bool]) -> bool:
        return self.binary.is_infinite_above(s, consistent)

    def witness(self, h: Hypothesis) -> Instance:
        x: list[Value] = [None] * len(self.attributes)
        binary = self.binary.witness(h)
        for i, part in self._parts(h):
            x[i] = self._allowed(i, part)[0] if self._values[i] else binary[part[0].attribute]
        return tuple(x)

    # Notation

    def _text(self, i: int, part: Conjunction) -> str:
        if self._values[i]:
            return _joined(self._allowed(i, part))
        return self.binary.cells(part)[part[0].attribute]

    def _read(self, i: int, text: str) -> Conjunction:
        attribute = self.attributes[i]
        if attribute.is_numeric:
            return self.binary.from_json({attribute.name: unquote(text)}) or ()
        return self._only(i, {attribute.read(unquote(v)) for v in alternatives(text) or [text]})

    def describe(self, h: Hypothesis) -> str:
        if not h:
            return self.binary.describe(h)
        return " and ".join(self._clause(i, part) for i, part in self._parts(h))

    def _clause(self, i: int, part: Conjunction) -> str:
        if not self._values[i]:
            return self.binary.describe(part)
        name, allowed = printable(self.attributes[i].name), self._allowed(i, part)
        if len(allowed) > max(2, len(part)):
            others = [quote(v) for v in self.attributes[i].values if v not in allowed]
            return (
                f"{name} not in {{{', '.join(others)}}}"
                if others[1:]
                else f"{name} is not {others[0]}"
            )
        listed = ", ".join(map(quote, allowed))
        return (
            f"{name} in {{{listed}}}" if allowed[1:] else equation(self.attributes[i].name, listed)
        )

    def explain_miss(self, h: Hypothesis, x: Instance) -> str:
        if h is None:
            return self.binary.explain_miss(h, x)
        misses = (self._miss(i, part, x) for i, part in self._parts(h) if not self.covers(part, x))
        return series(misses, most=4)

    def _miss(self, i: int, part: Conjunction, x: Instance) -> str:
        if not self._values[i]:
            return self.binary.explain_miss(part, self.binarized(x))
        name, wanted = self.attributes[i].name, series(map(quote, self._allowed(i, part)), "or")
        return f"{printable(name)} is {'missing' if x[i] is None else cell(x[i])} (not {wanted})"

    def to_json(self, h: Hypothesis) -> dict[str, str] | None:
        if h is None:
            return None
        return {self.attributes[i].name: self._text(i, part) for i, part in self._parts(h)}

    def from_json(self, data: Any) -> Hypothesis:
        if data is None:
            return None
        check_json(data, self.attributes, "a hypothesis")
        return self.parse(tuple(data.get(a.name, "?") for a in self.attributes))

    def parse(self, written: Written) -> Hypothesis:
        cells = [item if isinstance(item, str) else "|".join(item) for item in written]
        if "#" in cells and len(cells) in (1, len(self.attributes)):
            return None
        if len(cells) != len(self.attributes):
            raise InputError(f"a hypothesis has {plural(len(self.attributes), 'place')} here.")
        return tuple(c for i, text in enumerate(cells) if text != "?" for c in self._read(i, text))

    # Short cuts

    def fast_update(
        self, G: Sequence[Hypothesis], negatives: Sequence[Instance]
    ) -> Update[Hypothesis] | None:
        update = self.binary.fast_update(G, self.all_binarized(negatives))
        if update is None:
            return None

        def specialized(
            S: Sequence[Hypothesis], G: Sequence[Hypothesis], x: Instance
        ) -> Iterable[Hypothesis]:
            members = update(S, G, self.binarized(x))
            return self.satisfiable(members) if None in S else members

        return specialized

    def make_space(
        self, S: Iterable[Hypothesis], negatives: Iterable[Instance], limits: Limits
    ) -> Space[Hypothesis]:
        return SetSpace(self, S, negatives, limits)

    def make_search(self, examples: Sequence[Example], limits: Limits) -> RuleSearch[Hypothesis]:
        self._check_size(len(examples))
        return SetSearch(self, self.binary.domains, self._meanings, examples, limits)

    def fast_lesson(self, h: Hypothesis, values: Sequence[Sequence[Value]]) -> Iterable[Instance]:
        return shortest_lesson(self, h, values)


class SetSpace(Space[Hypothesis]):
    """It learns a column at a time, and remembers which sets are full only by chance."""

    language: Sets
    gaps: frozenset[str] = frozenset()
    """The attributes in which a positive has no value. Only there does S need a true `?`."""

    @cached_property
    def solver(self) -> "SetSolver":
        return SetSolver(self.language, self.S, self.negatives, self.limits)

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), {"gaps": self.gaps}

    def after(self, examples: Iterable[Example]) -> Self:
        if not self.S:
            return self
        language, (s,), rows = self.language, self.S, list(examples)
        columns = [set(c) for c in zip(*(e.instance for e in rows if e.positive), strict=True)]
        s = language.spanning(s, columns) if columns else s
        negatives = dict.fromkeys([*self.negatives, *(e.instance for e in rows if not e.positive)])
        S = [] if language.covers_any(s, negatives) else [s]
        space = type(self)(language, S, negatives, self.limits)
        named = zip(language.attributes, columns, strict=False)
        space.gaps = self.gaps | {a.name for a, column in named if None in column}
        return space

    def saved_S(self) -> list[Any]:
        """Where the positives merely had every value, it lists them, as more may turn up."""
        attributes = self.language.attributes
        seen = {
            a.name: _joined(a.values) for a in attributes if a.values and a.name not in self.gaps
        }
        return [None if s is None else seen | s for s in super().saved_S()]

    def restored(self, saved_S: Iterable[Any], negatives: Iterable[Instance]) -> Self:
        saved = list(saved_S)
        space, names = (
            super().restored(saved, negatives),
            [a.name for a in self.language.attributes],
        )
        space.gaps = frozenset(n for s in saved if s is not None for n in names if n not in s)
        return space

    def votes(self, x: Instance) -> int:
        return self.solver.binary.votes(self.language.binarized(x))


class SetSolver(Solver[Hypothesis]):
    """Hands its questions to the space of the binary conjunctions."""

    language: Sets

    @cached_property
    def binary(self) -> Space[Hypothesis]:
        negatives = self.language.all_binarized(self.negatives)
        return Space(self.language.binary, self.S, negatives, self.limits)

    @property
    def has_no_positive(self) -> bool:
        return None in self.S

    def is_consistent(self, h: Hypothesis) -> bool:
        return self.binary.is_consistent(h)

    def find_G(self) -> tuple[Hypothesis, ...]:
        return tuple(self._as_G(self.binary.G))

    def walk_G(self) -> Iterator[Hypothesis]:
        return self._as_G(self.binary.walk_G())

    def stream_G(self) -> Iterator[Hypothesis]:
        return self._as_G(self.binary.stream_G())

    def _as_G(self, members: Iterable[Hypothesis]) -> Iterator[Hypothesis]:
        if not self.has_no_positive:  # Whatever is above a positive is satisfiable.
            return iter(members)
        kept = self.language.satisfiable(members)
        return chain([next(kept, None)], kept)

    def size_of_G(self) -> int:
        return sum(1 for _ in self.walk_G()) if self.has_no_positive else self.binary.size_of_G()

    def is_maximal(self) -> bool:
        if not self.has_no_positive:
            return self.binary.status is Status.CONVERGED
        return sum(None not in x for x in self.negatives) == self.language.sizes().instances

    def climb(self) -> Iterator[Hypothesis]:
        return self.binary.members()

    def count_above_S(self) -> int:
        return int(self.binary.size)

    def count_ruled_out(self) -> int:
        return self.binary.solver.count_ruled_out()

    def try_queries(self, search: Halving) -> bool | None:
        """One value outside S costs at least half the votes, and a second can only cost more."""
        attributes = self.language.attributes
        if self.has_no_positive or any(a.is_numeric for a in attributes):
            return None
        witness = zip(attributes, self.language.witness(self.S[0]), strict=True)
        x = [a.values[0] if value is None else value for a, value in witness]
        search.try_all((*x[:i], v, *x[i + 1 :]) for i, a in enumerate(attributes) for v in a.values)
        return True


def _binary(attribute: Attribute, value: str | None) -> Attribute:
    return attribute if value is None else Attribute(f"{attribute.name} is not {value}", (_YES,))


def _joined(values: Iterable[str]) -> str:
    texts = map(quote, values)
    return "|".join(f"'{text}'" if "|" in text and not is_quoted(text) else text for text in texts)
