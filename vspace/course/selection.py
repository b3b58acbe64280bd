"""Which exercises a class gets: one for all, or different ones that suit the questions alike."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, Protocol

from vspace.core.examples import Attribute, Example, Value
from vspace.core.learner import Status
from vspace.course.authoring import Request, refusal
from vspace.course.exercises import Setter, Wanted
from vspace.course.questions import Question
from vspace.course.task import Task
from vspace.errors import InputError, option
from vspace.grading.mistakes import exposes
from vspace.languages import LANGUAGES, name_of

# A seed must go on giving the same exercises, so these numbers cannot change.
_DRAWS = 50
_SHORT_SEARCH, _LONG_SEARCH = 100, 400
_SAMPLE = 80
_FEW, _ENOUGH = 3, 8
_LARGEST_SHIFT = 20


class Selection(Protocol):
    request: Request

    def tasks(self, id: str) -> Iterator[Task]:
        """The exercises that this student may get, one after another."""


def _require_askable(task: Task, questions: Sequence[Question]) -> None:
    for question in questions:
        if obstacle := question.obstacle(task):
            raise InputError(
                f"{question.kind} cannot be asked here, as {obstacle}. Leave it out of "
                f"{option('ask')}, or take other examples or attributes."
            )


def _task(setter: Setter, examples: Sequence[Example]) -> Task:
    data = setter.data(examples, "exercise")
    return Task(setter.model_for(data), data)


class SameRows:
    def __init__(self, task: Task, questions: Sequence[Question]) -> None:
        _require_askable(task, questions)
        self._task = task
        self.request = Request(
            len(task.examples), task.space.status, not task.examples[0].positive, 8
        )

    def tasks(self, id: str) -> Iterator[Task]:
        yield self._task


class MostExposing:
    """For the trace. It exposes all the common mistakes, or as many as the other wishes allow."""

    def __init__(
        self, setter: Setter, wanted: Wanted, questions: Sequence[Question], seed: int
    ) -> None:
        self._setter, self._questions, self._seed = setter, questions, seed
        self.request = setter.request(wanted) if wanted.get("expose") else self._most(wanted)

    def _most(self, wanted: Wanted) -> Request:
        def exposing(*names: str) -> Request:
            return self._setter.request({**wanted, "expose": names})

        def can_meet(request: Request) -> bool:
            found = self._setter.sample(request, self._seed, _SHORT_SEARCH)
            return len(list(islice(found, _FEW))) == _FEW

        if can_meet(exposing("all")):
            return exposing("all")
        kept: list[str] = []
        for name in exposing("all").expose:
            kept += [name] if can_meet(exposing(*kept, name)) else []
        return exposing(*kept)

    def tasks(self, id: str) -> Iterator[Task]:
        for examples in islice(self._setter.examples(self.request, f"{self._seed}:{id}"), _DRAWS):
            _require_askable(task := _task(self._setter, examples), self._questions)
            yield task


class OfLikeDifficulty:
    """For questions about the version space, which few exercises make worth asking.

    A sample of exercises is narrowed down, test by test, for as long as enough of them are left.
    A student gets one of those with its values renamed, which keeps its difficulty exactly.
    """

    request: Request

    def __init__(
        self, setter: Setter, wanted: Wanted, questions: Sequence[Question], seed: int
    ) -> None:
        self._setter, self._seed = setter, seed
        self._tests: list[Callable[[Task], bool]] = [
            lambda task: not any(question.obstacle(task) for question in questions)
        ]
        self._models = self._first_sample(wanted, questions)
        for question in questions:
            self._narrow(question.is_worth_asking, min(_FEW, len(self._models)))
        size = sorted(task.space.size for task in self._models)[len(self._models) * 3 // 4]
        self._narrow(partial(_has_size_near, size), 1)
        work = sorted(map(_work, self._models))[len(self._models) // 2]
        self._narrow(lambda task: abs(_work(task) - work) <= work / 5, 1)
        if not wanted.get("expose"):
            common = setter.request({"outcome": self.request.outcome, "expose": ["all"]}).expose
            exposed = [name for name in common if self._narrow(partial(_exposes, name), _ENOUGH)]
            self.request = self.request._replace(expose=exposed)

    def _first_sample(self, wanted: Wanted, questions: Sequence[Question]) -> list[Task]:
        """Settles the request too. A negative first leaves a larger space than a positive does."""
        setter, expose = self._setter, wanted.get("expose", ())
        if "all" in expose or setter.request(wanted).outcome is not Status.COLLAPSED:
            wanted = {"outcome": Status.OPEN, **wanted}
        self.request = setter.request(wanted)
        requests = [self.request]
        if not expose and not self.request.negative_first:
            requests.insert(0, self.request._replace(negative_first=True))
        first = None
        for request in requests:
            self.request = request
            found = setter.sample(request, self._seed, _LONG_SEARCH)
            tasks = [_task(setter, examples) for examples in islice(found, _SAMPLE)]
            first = first or next(iter(tasks), None)
            if askable := list(filter(self._tests[0], tasks)):
                return askable
        if first:
            _require_askable(first, questions)
        raise refusal(self.request)

    def _narrow(self, test: Callable[[Task], bool], least: int) -> bool:
        passing = list(filter(test, self._models))
        if len(passing) < least:
            return False
        self._models = passing
        self._tests.append(test)
        return True

    def tasks(self, id: str) -> Iterator[Task]:
        """If renaming gives too few different exercises, the search finds more."""
        seed = f"{self._seed}:{id}"
        rng = random.Random(seed)
        # In a language of your own, the values may have an order that renaming would break.
        draws = range(_DRAWS if name_of(type(self._setter.model.language)) in LANGUAGES else 0)
        renamed = (_renamed(rng.choice(self._models), self._setter.values, rng) for _ in draws)
        found = self._setter.examples(self.request, seed)
        for examples in chain(renamed, found):
            task = _task(self._setter, examples)
            if all(test(task) for test in self._tests):
                yield task


def _exposes(mistake: str, task: Task) -> bool:
    return exposes(task.language, task.examples, [mistake])


def _work(task: Task) -> int:
    """How many hypotheses a student writes in the whole run."""
    return sum(len(members) for state in task.boundaries[1:] for members in state.values())


def _has_size_near(typical: float, task: Task) -> bool:
    small, large = sorted([typical, task.space.size])
    return small == large or (isinstance(large, int) and 2 * large <= 3 * small)


def _renamed(task: Task, values: Sequence[Sequence[Value]], rng: random.Random) -> list[Example]:
    """Both halves of a pair are renamed alike."""
    twins = dict(task.language.twins(len(values)))
    names: dict[int, dict[Value, Value]] = {}
    for place, attribute in enumerate(task.language.attributes):
        if place not in names:
            places = place, twins.get(place, place)
            used = {example.instance[i] for example in task.examples for i in places}
            new = _new_names(task, attribute, used, values[place], rng)
            names |= dict.fromkeys(places, new)
    return [
        Example(tuple(names[i][value] for i, value in enumerate(e.instance)), e.positive)
        for e in task.examples
    ]


def _new_names(
    task: Task, attribute: Attribute, used: set[Any], values: Sequence[Any], rng: random.Random
) -> dict[Value, Value]:
    """Integers keep their distances, real numbers their order, and other values their group."""
    if attribute.kind == "integer":
        shift = rng.randrange(_LARGEST_SHIFT)
        return {number: number + shift for number in used}
    if attribute.kind == "real":
        numbers = rng.sample(sorted({*values, *used}), len(used))
        return dict(zip(sorted(used), sorted(numbers), strict=True))
    group_of = {m: group for group, members in task.groups_of(attribute).items() for m in members}
    names: dict[Value, Value] = {}
    for group in dict.fromkeys(map(group_of.get, values)):
        members = [value for value in values if group_of.get(value) == group]
        names |= zip(members, rng.sample(members, len(members)), strict=True)
    return names
