"""Fresh exercises from a seed, in which every example changes S or G."""

import math
import random
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from vspace.core.examples import Example, Instance, Value
from vspace.core.language import Language
from vspace.core.learner import CandidateElimination, Status, Step
from vspace.core.space import Space
from vspace.counts import Huge
from vspace.errors import InputError, option
from vspace.grading.mistakes import exposes
from vspace.limits import Deadline, Limits
from vspace.text import plural, series

_ATTEMPTS = 240
_DRAWS_PER_STEP = 40
_CHOICES_PER_STEP = 12
_MOST_REMEMBERED = 10_000
_TEXTBOOK_UP_TO = 100
"""The textbook's update compares specializations in pairs. It is the fastest for so many."""


class Request(NamedTuple):
    examples: int
    outcome: Status
    negative_first: bool
    max_boundary: int
    """The most members of S or G that a student must write at any step."""
    min_g: int = 1
    expose: Sequence[str] = ()
    """Mistakes that must give a wrong answer."""
    every_value: bool = False
    """Whether each nominal value must stand in a row, as a CSV file declares none."""


class Search:
    """For exercises that are made of the given values of each attribute.

    The searches for a class meet the same hypotheses and version spaces again and again, so they
    share what they have worked out.
    """

    def __init__(
        self, language: Language[Any], values: Sequence[Sequence[Value]], limits: Limits
    ) -> None:
        self.language, self._values = _remembering(language), values
        self._whole = Space.whole(language, limits)
        self._width = sum(map(len, values))
        self._largest = 0
        self._known: dict[object, _Position] = {}

    def candidates(
        self, request: Request, seed: int | str, attempts: int | None = None
    ) -> Iterator[list[Example]]:
        language, rng = self.language, random.Random(seed)
        deadline = self._whole.limits.deadline("The search", f"ask for fewer {option('examples')}")
        is_plain = request.min_g == 1 and not request.expose and not request.every_value
        for attempt in range(attempts or (_ATTEMPTS if is_plain else 4 * _ATTEMPTS)):
            kind = _Author if attempt < 20 or attempt % 2 else _SlowAuthor
            # A repeated instance makes a dull collapse, so it is the last resort.
            author = kind(self, self._values, request, rng, may_repeat=attempt > _ATTEMPTS // 2)
            examples = author.write(self._start(request.max_boundary), deadline)
            if examples and all(exposes(language, examples, [name]) for name in request.expose):
                yield examples

    def _start(self, largest: int) -> "_Position":
        if largest != self._largest or len(self._known) > _MOST_REMEMBERED:
            whole = self._whole
            start = _Position(Step(None, whole.S, whole.G), whole, ())
            self._largest, self._known = largest, {None: start}
        return self._known[None]

    def after(self, position: "_Position", example: Example) -> "_Position":
        if example not in position.next:
            step = self._step(position, example)
            new = _Position(step, position.space, [example])
            position.next[example] = self._known.setdefault((step.S, frozenset(step.G)), new)
        return position.next[example]

    def _step(self, position: "_Position", example: Example) -> Step[Any]:
        """If G would be too large for an exercise, only a part of it may be found."""
        if len(position.G) * self._width > _TEXTBOOK_UP_TO:
            space = position.space.after([example])
            return Step(example, space.S, tuple(islice(space.walk_G(), self._largest + 1)))
        learner = CandidateElimination(self.language)
        learner.S, learner.G = position.S, position.G
        return list(learner.steps([example]))[-1]


def _remembering(language: Language[Any]) -> Language[Any]:
    remember, remembering = lru_cache(10 * _MOST_REMEMBERED), copy(language)
    vars(remembering).update(
        covers=remember(language.covers),
        more_general=remember(language.more_general),
        generalize=remember(lambda s, x: tuple(language.generalize(s, x))),
        specialize=remember(lambda g, x: tuple(language.specialize(g, x))),
    )
    return remembering


class _Position:
    """A version space on the way through an exercise."""

    def __init__(self, step: Step[Any], before: Space[Any], examples: Sequence[Example]) -> None:
        self.S, self.G, self.status = step.S, step.G, step.status
        self._before, self._examples = before, examples
        self.next: dict[Example, _Position] = {}
        self._verdicts: dict[Instance, str] = {}

    @cached_property
    def space(self) -> Space[Any]:
        return self._before.after(self._examples)

    def verdict(self, x: Instance) -> str:
        if x not in self._verdicts:
            self._verdicts[x] = self.space.verdict(x)
        return self._verdicts[x]


def refusal(request: Request) -> InputError:
    first = "negative" if request.negative_first else "positive"
    more = [
        *([f"G reaches {request.min_g} members"] if request.min_g > 1 else []),
        *(["every value stands in a row"] if request.every_value else []),
        *([f"{series(request.expose)} would show"] if request.expose else []),
    ]
    wants = ["each changes S or G", f"G stays within {request.max_boundary}", *more]
    return InputError(
        f"cannot meet this request: the search found no exercise of "
        f"{plural(request.examples, 'example')}, a {first} first, in which {', '.join(wants)}, "
        f"and the space ends {request.outcome}. "
        f"Change {option('examples')} or {option('outcome')}, raise {option('max_g')}, or take "
        "other attributes."
    )


class _Author:
    """One attempt: think of a concept, and draw examples near it."""

    def __init__(
        self,
        search: Search,
        values: Sequence[Sequence[Value]],
        request: Request,
        rng: random.Random,
        may_repeat: bool,
    ) -> None:
        self._search, self._values, self._request = search, values, request
        self._language = language = search.language
        self._rng, self._may_repeat = rng, may_repeat
        self._largest_G, width = 1, len(values)
        self._fixed = rng.sample(
            range(width), rng.randint(1, max(1, min(width, request.examples - 1)))
        )
        self._free = [i for i in range(width) if i not in self._fixed]
        one = tuple(rng.choice(choices) for choices in values)
        self._anchors = one, self._changed(one, self._free + self._some(self._fixed, 0.15))
        self._concept = language.bottom
        for x in self._anchors:
            self._concept = next(iter(language.generalize(self._concept, x)))

    def _some(self, attributes: list[int], chance: float) -> list[int]:
        return [i for i in attributes if self._rng.random() < chance]

    def _changed(self, x: Instance, attributes: list[int]) -> Instance:
        changed = list(x)
        for i in attributes:
            changed[i] = self._rng.choice([v for v in self._values[i] if v != x[i]] or [x[i]])
        return tuple(changed)

    def _draw(self) -> Example:
        rng = self._rng
        broken = rng.sample(self._fixed, min(len(self._fixed), rng.choice((0, 0, 1, 1, 1, 2, 3))))
        loose = self._some(self._free, rng.choice((0, rng.random(), rng.random(), 1)))
        x = self._changed(rng.choice(self._anchors), loose + broken)
        return Example(x, self._language.covers(self._concept, x))

    def write(self, position: _Position, deadline: Deadline) -> list[Example] | None:
        examples: list[Example] = []
        for left in reversed(range(self._request.examples)):
            deadline.check()
            options = list(islice(self._options(position, examples, left), _CHOICES_PER_STEP))
            if not options:
                return None
            before = position.space
            example, position = min(
                options,
                key=lambda o: (
                    self._shortfall([*examples, o[0]], o[1]),
                    self._off_pace(before, o[1], left),
                ),
            )
            examples.append(example)
            self._largest_G = max(self._largest_G, len(position.G))
        has_both_classes = len({e.positive for e in examples}) == min(2, len(examples))
        return examples if has_both_classes and not self._shortfall(examples, position) else None

    def _shortfall(self, examples: list[Example], position: _Position) -> int:
        """How many members of G, and values, are still wanted."""
        request, wanted = self._request, 0
        if self._largest_G < request.min_g:
            wanted += max(0, request.min_g - len(position.G))
        for i, attribute in enumerate(self._language.attributes if request.every_value else ()):
            wanted += len(set(attribute.values) - {e.instance[i] for e in examples})
        return wanted

    def _options(
        self, position: _Position, examples: list[Example], left: int
    ) -> Iterator[tuple[Example, _Position]]:
        request = self._request
        wanted = request.outcome if left == 0 else Status.OPEN
        used = set() if self._may_repeat else {example.instance for example in examples}
        for example in dict.fromkeys(self._draw() for _ in range(_DRAWS_PER_STEP)):
            verdict = position.verdict(example.instance)
            if wanted is Status.COLLAPSED:
                example = example._replace(positive=verdict != "positive")
            informative = (verdict == "undecided") != (wanted is Status.COLLAPSED)
            in_turn = bool(examples) or example.positive != request.negative_first
            if informative and in_turn and example.instance not in used:
                after = self._search.after(position, example)
                may_converge = left == 1 and request.outcome is Status.COLLAPSED
                on_course = after.status is wanted or (may_converge and bool(after.S))
                if on_course and max(len(after.S), len(after.G)) <= request.max_boundary:
                    yield example, after

    def _off_pace(self, before: Space[Any], after: _Position, left: int) -> float:
        """How far a step is from shrinking the space evenly over the steps that remain."""
        if not after.S or before.has_no_positive or _is_vast(before):
            return 0
        if self._request.outcome is not Status.CONVERGED and after.space.size > 4 * left:
            return 0
        return abs(math.log(after.space.size) - math.log(before.size) * left / (left + 1))


class _SlowAuthor(_Author):
    """For a long exercise in a small space: no concept in mind, and a few hypotheses a step."""

    def _draw(self) -> Example:
        changed = self._some(self._fixed + self._free, self._rng.random())
        return Example(self._changed(self._anchors[0], changed), self._rng.random() < 0.4)

    def _off_pace(self, before: Space[Any], after: _Position, left: int) -> float:
        if _is_vast(before):
            return 0
        end = {Status.COLLAPSED: 0, Status.CONVERGED: 1, Status.OPEN: 2}[self._request.outcome]
        due = end + (int(before.size) - end) * left // (left + 1)
        return abs(after.space.size - due) + (before.size if after.space.size < end + left else 0)


def _is_vast(space: Space[Any]) -> bool:
    return space.is_infinite or isinstance(space.size, Huge)
