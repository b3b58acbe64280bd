"""The fewest examples that make the version space converge to a given hypothesis."""

import math
import random
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Generic, NamedTuple

from vspace.bits import below, bitset, positions
from vspace.core.examples import Example, Instance, Value
from vspace.core.language import H, Language
from vspace.core.learner import Status
from vspace.core.space import Space
from vspace.errors import InputError, LimitError, option
from vspace.limits import DEFAULT_LIMITS, Limits, in_time
from vspace.text import cited, taken_apart

# Effort is counted in instances and steps, not in seconds, so that every run gives the same lesson.
_ALL_INSTANCES_UP_TO = 7000
_SAMPLES = 100
_STEPS = 20_000


class Lesson(NamedTuple):
    examples: list[Example]
    """The positives come first, and no value is missing."""
    proven: bool
    """Whether it is certain that no fewer will do."""


def teach(language: Language[H], hypothesis: str, limits: Limits = DEFAULT_LIMITS) -> Lesson:
    """A shortest sequence that converges to the hypothesis, written in either notation.

    Where there is none, an `InputError` says why.
    """
    with limits.deadline("The search for a lesson").imposed():
        try:
            h = language.parse(taken_apart(hypothesis))
        except InputError as error:
            raise InputError(f"{cited(hypothesis)} is not a hypothesis: {error}") from None
        values = _values(language, h)
        if (known := language.fast_lesson(h, values)) is not None:
            instances, certain, proven = _held(known, limits), True, True
        else:
            pool, certain = _pool(language, h, values)
            instances, proven = _LessonSearch(language, h, pool, limits).shortest()
        examples = _labelled(language, h, instances)
        space = Space.whole(language, limits).after(examples)
        if space.status is not Status.CONVERGED:
            raise InputError(_no_lesson(space, h, certain))
    return Lesson(examples, proven and certain)


def _held(instances: Iterable[Instance], limits: Limits) -> list[Instance]:
    held = list(islice(in_time(instances), min(limits.max_boundary + 1, sys.maxsize)))
    if len(held) > limits.max_boundary:
        raise LimitError(
            f"the shortest sequence has more than {limits.max_boundary:,} examples. "
            f"Raise {option('max_boundary')}, or leave out attributes with {option('ignore')}."
        )
    return held


def _labelled(language: Language[H], h: H, instances: Sequence[Instance]) -> list[Example]:
    ordered = sorted(instances, key=lambda x: not language.covers(h, x))
    return [Example(x, language.covers(h, x), row) for row, x in enumerate(ordered, 1)]


def _rivals(space: Space[H], h: H) -> Iterator[H]:
    """Members besides `h`. If there are any at all, some are in S or directly above `h`."""
    yield from (s for s in space.S if s != h)
    if not (space.has_no_positive and space.is_infinite):
        yield from (g for g in space.language.parents(h) if g != h and space.is_consistent(g))


def _no_lesson(space: Space[H], h: H, certain: bool) -> str:
    language = space.language
    verdict = "no sequence of examples converges" if certain else "found no sequence that converges"
    start = f"{verdict} to {language.brief(h)}"
    if any(a.kind == "real" for a in language.attributes) or (h in space.S and space.is_infinite):
        return f"{start}: infinitely many hypotheses survive. Make the numbers {option('nominal')}."
    shown = "whichever complete instances are shown" if certain else "with all that were tried"
    rival = language.brief(next(_rivals(space, h)))
    return f"{start}: {shown}, another hypothesis survives, such as {rival}."


def _values(language: Language[H], h: H) -> list[Sequence[Value]]:
    """Each attribute's values. The numbers that matter are those in `h`, and their neighbours."""
    written = re.findall(r"-?[0-9]+", language.show(h))
    numbers = sorted({int(n) + step for n in written or [0] for step in (-1, 0, 1)})
    return [attribute.values or numbers for attribute in language.attributes]


def _pool(
    language: Language[H], h: H, values: Sequence[Sequence[Value]]
) -> tuple[list[Instance], bool]:
    """Instances to choose from, and whether those are all: else positives and their near misses."""
    if math.prod(map(len, values)) <= _ALL_INSTANCES_UP_TO:
        return list(product(*values)), not any(a.is_numeric for a in language.attributes)
    rng, pool = random.Random(0), dict[Instance, None]()
    start = tuple(values[i][0] if v is None else v for i, v in enumerate(language.witness(h)))
    for _ in in_time(range(_SAMPLES)):
        x = start
        for i in rng.sample(range(len(x)), len(x)):
            changed = [(*x[:i], value, *x[i + 1 :]) for value in values[i]]
            pool |= dict.fromkeys(changed)
            x = rng.choice([y for y in changed if language.covers(h, y)] or [x])
    return list(pool), False


class _LessonSearch(Generic[H]):
    """A lesson must refute every rival of `h`, so it is a set cover.

    The rivals are too many to list. Cover those that are known, and see which others survive.
    """

    def __init__(self, language: Language[H], h: H, pool: list[Instance], limits: Limits) -> None:
        self._h, self._whole = h, Space.whole(language, limits)
        self._pool = _labelled(language, h, pool)
        self._refuters: list[int] = []
        """For each known rival, the bit set of the examples that refute it."""
        self._refuted = [0] * len(pool)
        """For each example, the bit set of the known rivals that it refutes."""
        self._steps = 0

    def shortest(self) -> tuple[list[Instance], bool]:
        """The best lesson found, and whether the pool holds no shorter one."""
        best: list[int] = []
        while self._meet_survivors(best):
            if not all(self._refuters):
                return [example.instance for example in self._pool], False
            best = self._greedy_cover(best)
        proven = False
        with suppress(LimitError):
            while (fewer := self._cover(len(best) - 1)) is not None:
                if not self._meet_survivors(fewer):
                    best = fewer
                self._steps += len(self._pool) // 50  # Each new rival meets the whole pool.
            proven = self._steps <= _STEPS
            for spare in [] if proven else best:
                if not self._meet_survivors(fewer := [k for k in best if k != spare]):
                    best = fewer
        return [self._pool[k].instance for k in sorted(best)], proven

    def _meet_survivors(self, chosen: list[int]) -> bool:
        space = self._whole.after([self._pool[k] for k in chosen])
        covers, known = space.language.covers, len(self._refuters)
        for rival in in_time(_rivals(space, self._h)):
            refuters = bitset(covers(rival, e.instance) != e.positive for e in self._pool)
            for k in positions(refuters):
                self._refuted[k] |= 1 << len(self._refuters)
            self._refuters.append(refuters)
            if not refuters:
                break
        return len(self._refuters) > known

    def _greedy_cover(self, start: list[int]) -> list[int]:
        chosen, left = start.copy(), below(len(self._refuters))
        for k in start:
            left &= ~self._refuted[k]
        while left:
            gains = [(refuted & left).bit_count() for refuted in in_time(self._refuted)]
            most = max(gains)
            ties = (k for k, gain in enumerate(gains) if gain == most)
            chosen.append(k := max(ties, key=lambda k: self._novelty(k, chosen[-3:])))
            left &= ~self._refuted[k]
        return chosen

    def _novelty(self, k: int, chosen: list[int]) -> int:
        """An example that is unlike the others refutes more of the rivals yet unknown."""
        x = self._pool[k].instance
        return sum(a != b for j in chosen for a, b in zip(x, self._pool[j].instance, strict=True))

    def _cover(self, most: int) -> list[int] | None:
        """At most so many examples that refute the known rivals, by branch and bound."""
        stack: list[tuple[list[int], int]] = [([], below(len(self._refuters)))]
        while stack and self._steps <= _STEPS:
            self._steps += 1
            chosen, left = stack.pop()
            needs = sorted((self._refuters[r] for r in in_time(positions(left))), key=int.bit_count)
            if len(chosen) + _disjoint(needs) > most:
                continue
            if not needs:
                return chosen
            options = {self._refuted[k] & left: k for k in positions(needs[0])}
            for refuted in sorted(options, key=int.bit_count):
                if not any(refuted != other and not refuted & ~other for other in options):
                    stack.append(([*chosen, options[refuted]], left & ~refuted))
        return None


def _disjoint(sets: Sequence[int]) -> int:
    """How many of the sets are found to share nothing. Each needs an example of its own."""
    taken = count = 0
    for members in sets:
        if not members & taken:
            taken, count = taken | members, count + 1
    return count
