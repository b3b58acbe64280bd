"""One exercise from a seed, with its key. Every example changes S or G."""

import math
import os
import random
import tempfile
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

from vspace.core.examples import MAX_INTEGER, Example, Instance, Taxonomy, Value
from vspace.core.language import Language
from vspace.core.learner import CandidateElimination, Status, Step
from vspace.core.space import Space, candidate_elimination
from vspace.counts import Huge, power_of_two
from vspace.dataset import Dataset, Reading, example_files, read_dataset
from vspace.errors import InputError, option
from vspace.grading.mistakes import (
    COMMON,
    MISTAKES,
    NEED_A_COLLAPSE,
    NEED_A_NEGATIVE_FIRST,
    exposes,
)
from vspace.languages import DEFAULT_LANGUAGE
from vspace.limits import DEFAULT_LIMITS, Deadline, Limits
from vspace.model import LanguageChoice, Model
from vspace.text import cited, plural, series, suggestion
from vspace.traces.writing import trace_lines

Form = Literal["arff", "csv"]

_NUMBERS = 9
"""How many different numbers an exercise uses in one attribute."""


class Exercise(NamedTuple):
    data: Dataset
    text: str
    """The data as a file."""
    key: str
    """The trace that train -v prints for that file."""


class Wanted(TypedDict, total=False):
    """What can be asked of an exercise."""

    examples: int
    outcome: str
    negative_first: bool
    max_g: int
    min_g: int
    expose: Sequence[str]
    form: Form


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


def _request(wanted: Wanted) -> Request:
    """A mistake to expose brings the negative first, or the collapse, that it needs."""
    outcome, min_g = wanted.get("outcome"), wanted.get("min_g", 1)
    if outcome not in (None, *Status) or wanted.get("examples", 1) < 1:
        raise InputError(
            f"{option('outcome')} is {series(Status, 'or')}, and {option('examples')} at least 1."
        )
    if wanted.get("max_g", min_g) < min_g:
        raise InputError(f"{option('min_g')} is above {option('max_g')}. Raise {option('max_g')}.")
    names = _mistakes(wanted.get("expose", ()), outcome in (None, Status.COLLAPSED))
    return Request(
        wanted.get("examples", 5),
        Status(outcome or ("collapsed" if NEED_A_COLLAPSE & set(names) else "converged")),
        wanted.get("negative_first", False) or bool(NEED_A_NEGATIVE_FIRST & set(names)),
        wanted.get("max_g", max(8, 2 * min_g)),
        min_g,
        names,
        every_value=wanted.get("form") == "csv",
    )


def _mistakes(expose: Sequence[str], may_collapse: bool) -> list[str]:
    names = {expose} if isinstance(expose, str) else set(expose)
    for name in sorted(names - {*MISTAKES, "all", "none"}):
        hint = suggestion(name, [*MISTAKES])
        raise InputError(f"{option('expose')}: {cited(name)} is no mistake. {hint}")
    if "no-collapse" in names and not may_collapse:
        raise InputError(f"only a collapse exposes no-collapse. Leave out {option('outcome')}.")
    if "all" in names:
        names |= set(COMMON) if may_collapse else set(COMMON) - NEED_A_COLLAPSE
    return [name for name in MISTAKES if name in names]


def generate(
    seed: int = 1,
    *,
    like: Dataset | None = None,
    language: LanguageChoice = DEFAULT_LANGUAGE,
    taxonomy: Taxonomy | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **wanted: Unpack[Wanted],
) -> Exercise:
    """A new exercise on the attributes of `like`."""
    return Setter(like, language, taxonomy or {}, limits).exercise(seed, wanted)


class Setter:
    """Sets exercises on one dataset's attributes, or else on size, color and shape."""

    def __init__(
        self,
        like: Dataset | None,
        language: LanguageChoice,
        taxonomy: Taxonomy,
        limits: Limits,
        values: list[list[Value]] | None = None,
    ) -> None:
        """`values` are those to draw from, where `like` no longer has its rows."""
        if like is None:
            like = read_dataset(example_files()["figure.arff"], Reading(), False)
        self.model = Model.untrained(like, language, taxonomy, limits)
        self.like, self.values = like, values or _values(like)
        self._search = Search(self.model.language, self.values, limits)

    def request(self, wanted: Wanted) -> Request:
        """With no bias a space converges only when it has seen every instance, so it stays open."""
        request, sizes = _request(wanted), self.model.language.sizes()
        is_unbiased = sizes.semantic_hypotheses == power_of_two(sizes.instances)
        is_default = request.outcome is Status.CONVERGED and "outcome" not in wanted
        if is_default and is_unbiased and request.examples < sizes.instances < math.inf:
            return request._replace(outcome=Status.OPEN)
        return request

    def sample(self, request: Request, seed: int, attempts: int) -> Iterator[list[Example]]:
        """What a short search finds."""
        return self._search.candidates(request, seed, attempts)

    def examples(self, request: Request, seed: int | str) -> Iterator[list[Example]]:
        """Those of one exercise after another, until the search gives up."""
        yield from self._search.candidates(request, seed)
        raise refusal(request)

    def exercise(self, seed: int, wanted: Wanted) -> Exercise:
        examples = next(self.examples(self.request(wanted), seed))
        return self.written(self.data(examples, f"exercise-{seed}"), wanted.get("form", "arff"))

    def data(self, examples: Sequence[Example], name: str) -> Dataset:
        return Dataset.from_examples(self.model.language.attributes, examples, name)

    def model_for(self, data: Dataset) -> Model:
        model = self.model
        return Model(data.schema, data.positive, model.language, model.taxonomy, model.limits)

    def written(self, data: Dataset, form: Form) -> Exercise:
        if form != "csv":
            return Exercise(data, data.to_arff(), key_of(self.model, data))
        # The values of a CSV file come in the order of its rows, and so does G.
        text, own = data.to_csv(), self.model
        data = _read_back(text, data.positive)
        model = Model.untrained(data, type(own.language), own.taxonomy, own.limits)
        model.language.notation = own.language.notation
        if _domains(model.language) != _domains(own.language):
            raise InputError(
                f"as CSV, these rows would lose some values or types. Leave out {option('form')}."
            )
        return Exercise(data, text, key_of(model, data))


def key_of(model: Model, data: Dataset) -> str:
    """The trace that train -v prints."""
    steps = candidate_elimination(model.language, data.examples(), model.limits)
    return "".join(line + "\n" for line in trace_lines(model.language, steps))


def _domains(language: Language[Any]) -> list[set[str]]:
    return [set(attribute.values) for attribute in language.attributes]


def _read_back(text: str, positive: str | None) -> Dataset:
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "exercise.csv")
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
        return read_dataset(path, Reading(positive=positive))


def _values(source: Dataset) -> list[list[Value]]:
    """Each attribute's values. Integers are consecutive, so that S and G can meet."""
    values: list[list[Value]] = []
    for i, attribute in enumerate(source.attributes):
        column = (x[i] for x in source.instances()) if attribute.is_numeric else ()
        seen = sorted({round(v, 6) for v in column if isinstance(v, int | float)})
        if attribute.kind == "real" and len(seen) > 2:
            values.append(list(seen[:: 1 + len(seen) // _NUMBERS]))
        else:
            start = int(min(seen, default=1))
            if abs(start) + _NUMBERS > MAX_INTEGER:  # As floats, the next numbers would be equal.
                start = 1
            values.append(list(attribute.values or range(start, start + _NUMBERS)))
    return values


# The search for examples. A seed must go on giving the same exercise, so its draws cannot change.

_ATTEMPTS = 240
_DRAWS_PER_STEP = 40
_CHOICES_PER_STEP = 12
_MOST_REMEMBERED = 10_000
_TEXTBOOK_UP_TO = 100
"""The textbook's update compares specializations in pairs. It is the fastest for so many."""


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
            if not (best := self._best_option(position, examples, left)):
                return None
            example, position = best
            examples.append(example)
            self._largest_G = max(self._largest_G, len(position.G))
        has_both_classes = len({e.positive for e in examples}) == min(2, len(examples))
        return examples if has_both_classes and not self._shortfall(examples, position) else None

    def _best_option(
        self, position: _Position, examples: list[Example], left: int
    ) -> tuple[Example, _Position] | None:
        best, least = None, (math.inf, math.inf)
        for example, after in islice(self._options(position, examples, left), _CHOICES_PER_STEP):
            shortfall = self._shortfall([*examples, example], after)
            if (cost := (shortfall, self._off_pace(position.space, after, left))) < least:
                best, least = (example, after), cost
            if least == (0, 0):
                break
        return best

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
