"""Branch and bound over conjunctions, with a bit set of rows for each constraint."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import accumulate, takewhile
from operator import and_, itemgetter
from typing import Any

from vspace.bits import unions_from
from vspace.core.examples import MAX_INTEGER, Example, Value
from vspace.core.language import Language
from vspace.languages.constraints import (
    LOWER,
    UPPER,
    Bound,
    Category,
    Conjunction,
    Constraint,
    Domains,
    Hypothesis,
    conjoin,
)
from vspace.languages.fast.rows import RowIndex
from vspace.limits import Limits
from vspace.rules.search import BestRule, Condition, RuleSearch, Stop

Test = tuple[Constraint, int]
"""A constraint, and the rows that it admits."""

_COARSE = 64
"""The most tests of one attribute in a first, greedy look."""
_MOST_VALUES = 1000
"""Pruned rules ask for no rarer value of an attribute than these."""
_SPREAD = 24
"""How many thresholds of a number are tried first."""
_MAX_BITS = 2**31
"""The memory for all tests together. Past it some are left out, and nothing is proven."""


class ConjunctionSearch(RuleSearch[Hypothesis]):
    def __init__(
        self,
        language: Language[Hypothesis],
        domains: Domains,
        examples: Sequence[Example],
        limits: Limits,
    ) -> None:
        super().__init__(language, examples, limits)
        self.width, self._domains = len(domains), domains
        self._all = self.positive | self.negative
        self._positives = [example.instance for example in examples if example.positive]
        self._index = RowIndex(self.instances)
        self._thresholds: dict[int, Thresholds] = {}
        remembered = lru_cache(_MAX_BITS // (8 * len(examples) + 10_000))
        self._rows_of, self._cut = remembered(self._admitted), remembered(self._new_cut)

    # What the rows hold

    def _column(self, i: int) -> int:
        """Where in a row the value stands that the constraints of domain i test."""
        return i

    def _admitted(self, c: Constraint) -> int:
        return self._index.admitted(c)

    def _sizes(self, i: int, positives_only: bool) -> dict[Constraint, int]:
        """How many rows each value and group of a nominal attribute has."""
        counts = Counter(map(itemgetter(i), self._positives if positives_only else self.instances))
        return {c: sum(counts[v] for v in c.members) for c in self._domains.categories(i)}

    # The best conjunction

    @cached_property
    def _coarse(self) -> list[Test]:
        return [t for i in self._attributes_in_time() for t in self._tests(i, _COARSE, 0)[0]]

    def _attributes_in_time(self) -> Iterator[int]:
        return takewhile(lambda _: not self._patience.passed(), range(self.width))

    def rows(self, h: Hypothesis) -> int:
        return 0 if h is None else reduce(and_, map(self._rows_of, h), self._all)

    def _tests(self, i: int, most: int, gain: int) -> tuple[list[Test], bool]:
        """Attribute i's tests that admit more positives than `gain`, and whether that is all."""
        ranked: list[Sequence[Constraint]] = []
        if self._domains[i].attribute.is_numeric:
            counts: Counter[Any] = Counter(map(itemgetter(self._column(i)), self._positives))
            del counts[None]
            for side in (UPPER, LOWER):
                limits = sorted(counts, reverse=side == LOWER)
                within = zip(limits, accumulate(counts[v] for v in limits), strict=True)
                ranked.append(
                    [self._domains.bound(i, side, v) for v, n in within if n > gain][::-1]
                )
            chosen = [c for bounds in ranked for c in bounds[:: len(bounds) // (most + 1) + 1]]
        else:
            ranked.append(_commonest(self._sizes(i, True), gain))
            chosen = list(ranked[0][:most])
        return [(c, self._rows_of(c)) for c in chosen], len(chosen) == sum(map(len, ranked))

    def best(self, wanted: int, pure: bool, stop: Stop) -> BestRule[Hypothesis]:
        best, tests, complete = self._greedy(wanted, pure), self._coarse, False
        if not pure:  # Only a minimum of errors is ever claimed, so only it needs every test.
            most = max(_COARSE, _MAX_BITS // (2 * len(self.instances) * self.width))
            found = [self._tests(i, most, best.gain) for i in self._attributes_in_time()]
            tests, complete = [t for some, _ in found for t in some], all(c for _, c in found)
        stack: list[tuple[Conjunction, int, list[Test]]] = [((), wanted | self.negative, tests)]
        while stack:
            if stop(best.gain) or self._patience.passed():
                return best
            h, rows, tests = stack.pop()
            good, bad = rows & wanted, rows & self.negative
            best = _better(best, h, good, bad, pure)
            if tests := _promising(tests, good, bad, best.gain, pure):
                c, admitted = _next_test(tests, bad)
                # Without this test, leave out too the tests with which it would have come free.
                lost = good & ~admitted
                stack.append((h, rows, [test for test in tests if test[1] & lost]))
                stack.append((conjoin(h, c) or h, rows & admitted, tests))
        return best._replace(proven=complete)

    def _greedy(self, wanted: int, pure: bool) -> BestRule[Hypothesis]:
        """A first answer to beat: keep adding the most informative test, as FOIL does."""
        best: BestRule[Hypothesis] = BestRule(None, 0, False)
        h: Conjunction = ()
        good, bad, tests = wanted, self.negative, self._coarse
        while good:
            best = _better(best, h, good, bad, pure)
            tests = [test for test in tests if bad & ~test[1] and good & test[1]]
            if not tests or self._patience.passed():
                break
            gains = list(_information_gains(tests, good, bad))
            c, admitted = tests[gains.index(max(gains))]
            h, good, bad = conjoin(h, c) or h, good & admitted, bad & admitted
        return best

    def widest_above(self, s: Hypothesis, wanted: int) -> Hypothesis:
        # First to go is the constraint that keeps out the most wanted rows.
        order = sorted(s or (), key=lambda c: (self._rows_of(c) & wanted).bit_count())
        excluded_later = unions_from([self._all ^ self._rows_of(c) for c in order])
        weakened, left = {}, self.negative
        for k, c in enumerate(order, 1):
            exposed = left & ~excluded_later[k]
            if exposed and (weakest := self._weakest(c, exposed)):
                weakened[c] = weakest
                left &= self._rows_of(weakest)
        return tuple(weakened[c] for c in s or () if c in weakened)

    def _weakest(self, c: Constraint, exposed: int) -> Constraint | None:
        """`c`, weakened as far as it goes while it excludes these rows."""
        if isinstance(c, Bound):
            column = self._column(c.attribute)
            nearest = self.instances_in(self._index.nearest(c._replace(attribute=column), exposed))
            return self._domains.weakest(c, (x[column] for x in nearest))
        while (wider := c.weaker()) and not self._rows_of(wider) & exposed:
            c = wider
        return c

    # The parts of pruned rules

    def conditions(self) -> list[Condition[Hypothesis]]:
        return [c for i in self._attributes_in_time() for c in self._conditions_on(i)]

    def _conditions_on(self, i: int) -> list[Condition[Hypothesis]]:
        if self._domains[i].attribute.is_numeric:
            self._thresholds[i] = Thresholds(map(itemgetter(self._column(i)), self.instances))
            limits = self._thresholds[i].spread()
            return [self._cut(i, side, limit) for limit in limits for side in (UPPER, LOWER)]
        common = _commonest(self._sizes(i, False), 1)[:_MOST_VALUES]
        return [Condition((c,), self._rows_of(c)) for c in common]

    def nearby(self, condition: Condition[Hypothesis]) -> list[Condition[Hypothesis]]:
        (c,) = condition.hypothesis or ()
        if not isinstance(c, Bound):
            return []
        limit = c.limit - 1 if c.whole and c.place == LOWER else c.limit
        limits = self._thresholds[c.attribute].around(limit)
        return [self._cut(c.attribute, c.place, near) for near in limits]

    def _new_cut(self, i: int, side: int, limit: float) -> Condition[Hypothesis]:
        """The numbers up to the limit, or those above it."""
        bound = self._domains.bound(i, side, limit)
        if side == LOWER:
            bound = bound._replace(limit=limit + 1) if bound.whole else bound._replace(open=True)
        return Condition((bound,), self._rows_of(bound))

    def conjoined(self, conditions: Sequence[Condition[Hypothesis]]) -> Hypothesis:
        h: Conjunction = ()
        for condition in conditions:
            for c in condition.hypothesis or ():
                h = conjoin(h, c) or h
        return h


class SetSearch(ConjunctionSearch):
    """Sets are conjunctions of "is not this value". Such a test's rows come from the value's own.

    `meanings` has, for each domain, the attribute and the value that it rules out, if any.
    """

    def __init__(
        self,
        language: Language[Hypothesis],
        domains: Domains,
        meanings: Sequence[tuple[int, str | None]],
        examples: Sequence[Example],
        limits: Limits,
    ) -> None:
        super().__init__(language, domains, examples, limits)
        self._meanings = meanings
        self._known = [self._index.having(i, a.values) for i, a in enumerate(language.attributes)]

    def _column(self, i: int) -> int:
        return self._meanings[i][0]

    def _admitted(self, c: Constraint) -> int:
        column, value = self._meanings[c.attribute]
        if isinstance(c, Category):
            return self._known[column] & ~self._index.having(column, [value])
        return self._index.admitted(c._replace(attribute=column))

    def _sizes(self, i: int, positives_only: bool) -> dict[Constraint, int]:
        rows = self.positive if positives_only else self._all
        return {c: (self._rows_of(c) & rows).bit_count() for c in self._domains.categories(i)}


def _commonest(sizes: dict[Constraint, int], rows: int) -> list[Constraint]:
    """The constraints that have more than so many rows."""
    return [c for c in sorted(sizes, key=lambda c: -sizes[c]) if sizes[c] > rows]


def _better(
    best: BestRule[Hypothesis], h: Conjunction, good: int, bad: int, pure: bool
) -> BestRule[Hypothesis]:
    gain = good.bit_count() - bad.bit_count()
    return BestRule(h, gain, False) if gain > best.gain and not (pure and bad) else best


def _information_gains(tests: list[Test], good: int, bad: int) -> Iterator[float]:
    before = math.log(good.bit_count() / (good | bad).bit_count())
    for _, admitted in tests:
        kept, wrong = (good & admitted).bit_count(), (bad & admitted).bit_count()
        yield kept * (math.log(kept / (kept + wrong)) - before)


def _promising(tests: list[Test], good: int, bad: int, gain: int, pure: bool) -> list[Test]:
    """The tests that could still lead past `gain`, those that keep the most good rows first."""
    counted = [
        (kept, t) for t in tests if bad & t[1] != bad and (kept := (good & t[1]).bit_count()) > gain
    ]
    counted.sort(key=itemgetter(0), reverse=True)
    stuck = reduce(and_, [admitted for _, (_, admitted) in counted], bad).bit_count()
    return [] if pure and stuck else [test for kept, test in counted if kept - stuck > gain]


def _next_test(tests: list[Test], bad: int) -> Test:
    """The cheapest way to exclude a negative that is dear to exclude."""
    hard = bad & ~reduce(and_, (admitted for _, admitted in tests))
    for test in tests:
        if not hard & test[1]:
            return test
        hard &= test[1]
    raise AssertionError("some test excludes each hard negative")


class Thresholds:
    """Where a rule may cut a numeric attribute: between any two neighbouring values."""

    def __init__(self, values: Iterable[Value]) -> None:
        self._numbers = sorted(v for v in values if isinstance(v, int | float))
        self._distinct = list(dict.fromkeys(self._numbers))

    def spread(self) -> list[float]:
        """A few to start from: the outermost, and others with about as many rows between them."""
        if len(self._distinct) <= _SPREAD:
            return self._at(range(len(self._distinct)))
        quantiles = (self._numbers[len(self._numbers) * k // _SPREAD] for k in range(_SPREAD))
        gaps = {bisect_left(self._distinct, number) for number in quantiles}
        return self._at(sorted({*gaps, len(self._distinct) - 2}))

    def around(self, limit: float) -> list[float]:
        """Those 1, 2, 4 and more places to either side, so that a few moves reach any."""
        gap = bisect_right(self._distinct, limit) - 1
        steps = (2**k for k in range(len(self._distinct).bit_length()))
        return self._at(gap + sign * step for step in steps for sign in (-1, 1))

    def _at(self, gaps: Iterable[int]) -> list[float]:
        """Gap k lies between the distinct values k and k + 1."""
        last = len(self._distinct) - 1
        return [_between(*self._distinct[k : k + 2]) for k in gaps if 0 <= k < last]


@lru_cache(maxsize=2**16, typed=True)
def _between(low: float, high: float) -> float:
    """A round number near the middle, at least `low` and less than `high`."""
    middle, are_whole = low / 2 + high / 2, low % 1 == high % 1 == 0
    for digits in range(1, 18):
        number = float(f"{middle:.{digits}g}")
        if low <= number < high and abs(number - middle) <= high / 4 - low / 4:
            return math.floor(number) if are_whole and abs(number) < MAX_INTEGER else number
    return low
