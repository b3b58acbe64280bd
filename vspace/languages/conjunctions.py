"""The book's language. A hypothesis such as [big,?,circle] is a tuple of constraints.

Here they are "size is big" and "shape is circle". An attribute that may be anything has none.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, product
from typing import TYPE_CHECKING, Any, cast, final

from vspace.core.base_language import Sizes, Update
from vspace.core.examples import Attribute, Example, Instance, Taxonomy, Value, count_instances
from vspace.core.language import Language
from vspace.core.space import Solver
from vspace.errors import InputError
from vspace.languages.constraints import (
    Bound,
    Category,
    Conjunction,
    Constraint,
    Domains,
    Hypothesis,
    attribute_of,
    conjoin,
    implies,
    replaced,
)
from vspace.limits import Limits
from vspace.text import Written, cell, cited, exact, plural, printable, series, unquote

if TYPE_CHECKING:
    from vspace.rules.search import RuleSearch


@final
class Conjunctions(Language[Hypothesis]):
    """At most one constraint on each attribute: a value, a group of values, or an interval."""

    bottom = None  # [#,#,#]
    top = ()  # [?,?,?]

    def __init__(self, attributes: Sequence[Attribute], taxonomy: Taxonomy | None = None) -> None:
        self.attributes = tuple(attributes)
        if taxonomy:
            from vspace.languages.taxonomy import parents_by_attribute

            self.taxonomy_parents = parents_by_attribute(taxonomy, attributes)
        self.domains = Domains.of(attributes, self.taxonomy_parents)
        self._numeric = [a.name for a in attributes if a.is_numeric]
        self._anything = ["?"] * len(attributes)

    def covers(self, h: Hypothesis, x: Instance) -> bool:
        if h is None:
            return False
        for c in h:  # noqa: SIM110 (the hottest loop; all() is twice as slow)
            if not c.admits(x[c.attribute]):
                return False
        return True

    def more_general(self, a: Hypothesis, b: Hypothesis) -> bool:
        """Whatever `a` asks for, `b` asks for too."""
        if a is None or b is None:
            return b is None
        return all(implies(b, c) for c in a)

    def generalize(self, s: Hypothesis, x: Instance) -> list[Hypothesis]:
        """There is only one: each constraint that `x` fails is widened, or dropped."""
        if s is None:
            return [tuple(c for d, v in zip(self.domains, x, strict=True) for c in d.only(v))]
        h = []
        for c in s:
            value = x[c.attribute]
            if c.admits(value):
                h.append(c)
            elif wider := self.domains[c.attribute].widened(c, value):
                h.append(wider)
        return [tuple(h)]

    def specialize(self, g: Hypothesis, x: Instance) -> list[Hypothesis]:
        """Each adds one constraint that `x` fails."""
        if g is None:
            return []
        failed = self.domains.separators(None, x)
        return [h for c in failed if (h := conjoin(g, c))]

    def show(self, h: Hypothesis) -> str:
        return f"[{','.join(self.cells(h))}]"

    # Candidate elimination needs nothing below this line.

    # Listing and counting

    def hypotheses(self) -> Iterator[Hypothesis]:
        choices = [[*((c,) for c in categories), ()] for categories in self._categories()]
        return chain([None], (tuple(chain.from_iterable(parts)) for parts in product(*choices)))

    def sizes(self) -> Sizes:
        if self._numeric:
            return Sizes(math.inf, math.inf, math.inf)
        counts = [len(categories) for categories in self._categories()]
        syntactic, semantic = math.prod(n + 2 for n in counts), 1 + math.prod(n + 1 for n in counts)
        return Sizes(count_instances(self.attributes), syntactic, semantic)

    def parents(self, h: Hypothesis) -> Iterator[Hypothesis]:
        if h is not None:
            return (replaced(h, index, c.weaker()) for index, c in enumerate(h))
        return product(*([c for c in cs if c.name in c.members] for cs in self._categories()))

    def is_infinite_above(self, s: Hypothesis, consistent: Callable[[Hypothesis], bool]) -> bool:
        if s is None:
            return bool(self._numeric)
        bounds = [(index, c) for index, c in enumerate(s) if isinstance(c, Bound)]
        return any(not c.whole or consistent(replaced(s, index, None)) for index, c in bounds)

    def _categories(self) -> list[list[Category]]:
        if self._numeric:
            name = cited(self._numeric[0])
            raise InputError(f"there are infinitely many hypotheses, as {name} is numeric.")
        return [self.domains.categories(i) for i in range(len(self.attributes))]

    def witness(self, h: Hypothesis) -> Instance:
        x: list[Value] = [None] * len(self.attributes)
        for c in h or ():
            values = filter(c.admits, self.attributes[c.attribute].values)
            x[c.attribute] = c.limit if isinstance(c, Bound) else next(values, 0)
        return tuple(x)

    # Words and files

    def cells(self, h: Hypothesis) -> list[str]:
        """The text of each attribute's constraint."""
        if h is None:
            return ["#"] * len(self.attributes)
        cells = self._anything.copy()
        for c in h:
            cells[c.attribute] = c.text
        if self._numeric:
            for i, bounds in _by_attribute([c for c in h if isinstance(c, Bound)]):
                cells[i] = self.domains[i].text(bounds)
        return cells

    def describe(self, h: Hypothesis) -> str:
        if not h:
            return "nothing" if h is None else "anything"
        return " and ".join(self.domains[i].clause(part) for i, part in _by_attribute(h))

    def explain_miss(self, h: Hypothesis, x: Instance) -> str:
        if h is None:
            return "it covers nothing"
        clauses = []
        for i, constraints in _by_attribute(h):
            if not self.covers(constraints, x):
                value, name = x[i], printable(self.attributes[i].name)
                found = exact(value) if isinstance(value, int | float) else cell(value)
                wanted = self.domains[i].demand(constraints, value)
                clauses.append(f"{name} is {'missing' if value is None else found} (not {wanted})")
        return series(clauses, most=4)

    def to_json(self, h: Hypothesis) -> dict[str, str] | None:
        if h is None:
            return None
        return {self.attributes[i].name: self.domains[i].text(c) for i, c in _by_attribute(h)}

    def from_json(self, data: Any) -> Hypothesis:
        if data is None:
            return None
        check_json(data, self.attributes, "a conjunction")
        named = ((domain, data.get(domain.attribute.name)) for domain in self.domains)
        return tuple(c for domain, text in named if text is not None for c in domain.read(text))

    def parse(self, written: Written) -> Hypothesis:
        cells = [text for text in written if isinstance(text, str)]
        if "#" in cells and len(cells) in (1, len(self.attributes)):
            return None
        if len(cells) != len(self.attributes):
            raise InputError(f"a hypothesis has {plural(len(self.attributes), 'place')} here.")
        given = ((d, text) for d, text in zip(self.domains, cells, strict=True) if text != "?")
        return tuple(c for domain, text in given for c in domain.read(unquote(text)))

    # Short cuts. Each is imported when a job first needs it.

    def tested_attributes(self, S: Sequence[Hypothesis]) -> Sequence[int]:
        if None in S:
            return range(len(self.attributes))
        return sorted({c.attribute for s in S for c in s or ()})

    def fast_update(
        self, G: Sequence[Hypothesis], negatives: Sequence[Instance]
    ) -> Update[Hypothesis] | None:
        candidates = len(G) * sum(len(a.values) or 2 for a in self.attributes)
        if candidates <= _TEXTBOOK_CANDIDATES and len(negatives) < _TEXTBOOK_NEGATIVES:
            return None
        from vspace.languages.fast.boundary import conjunction_update

        return conjunction_update(self.domains, G, negatives)

    def all_notated(self, hypotheses: Sequence[Hypothesis]) -> Iterable[str]:
        is_plain = self.notation == "weka" and not self._numeric and all(hypotheses)
        if len(hypotheses) < _WRITTEN_SINGLY or not is_plain:
            return super().all_notated(hypotheses)
        from vspace.languages.fast.boundary import written

        return written(cast(Sequence[Conjunction], hypotheses), self.cells)

    def fast_lesson(self, h: Hypothesis, values: Sequence[Sequence[Value]]) -> Iterable[Instance]:
        from vspace.languages.fast.near_misses import shortest_lesson

        return shortest_lesson(self, h, values)

    def make_solver(
        self, S: tuple[Hypothesis, ...], negatives: Sequence[Instance], limits: Limits
    ) -> Solver[Hypothesis]:
        from vspace.languages.fast.solver import ConjunctionSolver

        return ConjunctionSolver(self, self.domains, S, negatives, limits)

    def make_search(self, examples: Sequence[Example], limits: Limits) -> "RuleSearch[Hypothesis]":
        from vspace.languages.fast.search import ConjunctionSearch

        return ConjunctionSearch(self, self.domains, examples, limits)


def check_json(data: Any, attributes: Sequence[Attribute], what: str) -> None:
    names = {a.name for a in attributes}
    if not isinstance(data, Mapping) or not all(
        name in names and isinstance(text, str) for name, text in data.items()
    ):
        raise InputError(f"{what} must map attribute names to constraints.")


def _by_attribute(h: Iterable[Constraint]) -> Iterator[tuple[int, Conjunction]]:
    return ((i, tuple(constraints)) for i, constraints in groupby(h, attribute_of))


_TEXTBOOK_CANDIDATES = 400
"""The textbook's update compares all specializations of G in pairs, so it serves up to so many."""
_TEXTBOOK_NEGATIVES = 200
_WRITTEN_SINGLY = 500
