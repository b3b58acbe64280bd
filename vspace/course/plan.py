"""What a teacher chose for a homework, and which exercises the students get for it.

The options are plain JSON, so that an assignment can store them, and set more exercises later.
"""

import json
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, Literal, Protocol, cast

from vspace.core.examples import Attribute, Example, Taxonomy, Value
from vspace.core.learner import Status
from vspace.course.exercises import Exercise, Request, Setter, Wanted, refusal
from vspace.course.question import Question
from vspace.course.question_kinds import KINDS
from vspace.course.task import Task
from vspace.dataset import Dataset
from vspace.dataset.table import Table
from vspace.errors import InputError, option
from vspace.grading.mistakes import exposes
from vspace.languages import DEFAULT_LANGUAGE, LANGUAGES, name_of
from vspace.languages.taxonomy import checked_shape
from vspace.limits import Limits
from vspace.model import LanguageChoice, Model
from vspace.text import cited, series, suggestion

MAX_EXAMPLES = 100

Ask = str | Iterable[str] | Mapping[str, float]
"""Such as "trace=6,count", or {"trace": 6, "count": 1}."""

_DEFAULTS = {
    "seed": 1,
    "ask": [["trace", 1]],
    "instructions": "",
    "language": DEFAULT_LANGUAGE,
    "taxonomy": {},
    "notation": "weka",
    "form": "arff",
}


class Chosen(Wanted, total=False):
    """The keywords that describe a homework."""

    ask: Ask
    title: str
    instructions: str
    exercise: Dataset | None
    notation: Literal["weka", "mitchell"]


def as_options(
    seed: int | None,
    like: Dataset | None,
    language: LanguageChoice | None,
    taxonomy: Taxonomy | None,
    chosen: Chosen,
    limits: Limits,
) -> dict[str, Any]:
    """What was chosen, as JSON. What was left out is absent."""
    for name in chosen.keys() - Chosen.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    given = {"seed": seed, "like": like, "language": language, "taxonomy": taxonomy, **chosen}
    options = {name: value for name, value in given.items() if value is not None}
    language = language or DEFAULT_LANGUAGE
    if "ask" in options:
        options["ask"] = list(_weights_in(chosen["ask"]).items())
    if isinstance(language, type):
        options["language"] = name_of(language)
    elif not isinstance(language, str):
        options = {"notation": language.notation, **options, "language": name_of(type(language))}
    for name in options.keys() & {"like", "exercise"}:
        data = cast(Dataset, options[name])
        setter = Setter(data, language, taxonomy or {}, limits)
        attributes = [[a.name, a.values, a.kind] for a in data.attributes]
        more = {"values": setter.values} if name == "like" else _rows_of(data)
        options[name] = {"attributes": attributes, **more}
        if "taxonomy" in options:
            options["taxonomy"] = setter.model.taxonomy
    return cast(dict[str, Any], json.loads(json.dumps(options, default=list)))


def _weights_in(ask: Ask) -> dict[str, float]:
    """The weight of each kind that is asked for, in the order of the questions."""
    if isinstance(ask, Mapping):
        ask = [f"{kind}={weight}" for kind, weight in ask.items()]
    weights: dict[str, float] = {}
    for item in ask.split(",") if isinstance(ask, str) else ask:
        kind, sign, weight = (word.strip() for word in item.lower().partition("="))
        if kind not in KINDS:
            hint = suggestion(kind, list(KINDS))
            raise InputError(f"{option('ask')}: {cited(kind)} is no kind of question. {hint}")
        if kind in weights:
            raise InputError(f"{option('ask')} names {kind} twice. A sheet asks each kind once.")
        if sign and not (re.fullmatch(r"\d{1,4}(\.\d{1,3})?", weight) and float(weight)):
            raise InputError(
                f"{option('ask')}: {cited(weight)} is no weight. Use a number from 0.001 to "
                f"9999, as in {kind}=2."
            )
        weights[kind] = float(weight or 1)
    if not weights:
        raise InputError(f"{option('ask')} names no question. Choose from {series(KINDS, 'or')}.")
    return weights


def _rows_of(data: Dataset) -> dict[str, Any]:
    rows = [[*e.instance, e.label] for e in islice(data.examples(), MAX_EXAMPLES + 1)]
    if not 0 < len(rows) <= MAX_EXAMPLES:
        raise InputError(f"{option('exercise')} takes a file of 1 to {MAX_EXAMPLES} examples.")
    label = data.class_attribute
    return {"class": [label.name, label.values], "positive": data.positive, "rows": rows}


class Plan:
    def __init__(
        self, options: Mapping[str, Any], limits: Limits, language: LanguageChoice | None = None
    ) -> None:
        """`language` is needed where it is one of your own, which a name cannot bring back."""
        self.options: dict[str, Any] = {**_DEFAULTS, **options}
        self.limits = limits
        self.language = language or str(self.options["language"])
        self.taxonomy = checked_shape(self.options["taxonomy"])
        self.title, self.instructions = str(options["title"]), str(self.options["instructions"])
        weights = enumerate(_weights_in(dict(self.options["ask"])).items(), 1)
        self.questions = [KINDS[kind](number, weight) for number, (kind, weight) in weights]
        self.ending = ".csv" if self.options["form"] == "csv" else ".arff"
        self.is_for_the_same_rows = "exercise" in options
        self._wanted = cast(
            Wanted, {k: v for k, v in options.items() if k in Wanted.__optional_keys__}
        )
        wishes = [name for name in (*self._wanted, "like") if name in options and name != "form"]
        if self.is_for_the_same_rows and wishes:
            name = {"like": "data"}.get(wishes[0], wishes[0])
            raise InputError(
                f"{option('exercise')} settles the examples. Leave out {option(name)}."
            )

    def differences(self, options: Mapping[str, Any]) -> list[str]:
        return [name for name, value in options.items() if self.options.get(name) != value]

    def model_for(self, data: Dataset) -> Model:
        model = Model.untrained(data, self.language, self.taxonomy, self.limits)
        model.language.notation = self.options["notation"]
        return model

    @cached_property
    def _setter(self) -> Setter:
        table = self.options.get("exercise") or self.options.get("like")
        like = None
        if table:
            attributes = [
                Attribute(name, tuple(vs), kind) for name, vs, kind in table["attributes"]
            ]
            like = Dataset.from_examples(attributes, [])
        setter = Setter(
            like, self.language, self.taxonomy, self.limits, table and table.get("values")
        )
        setter.model.language.notation = self.options["notation"]
        return setter

    def written(self, task: Task) -> Exercise:
        return self._setter.written(task.data, self.options["form"])

    @cached_property
    def selection(self) -> "Selection":
        """What all the exercises have in common."""
        if self.is_for_the_same_rows:
            return SameRows(self._given_task(), self.questions)
        is_open = any(question.wants_open_space for question in self.questions)
        kind = OfLikeDifficulty if is_open else MostExposing
        return kind(self._setter, self._wanted, self.questions, self.options["seed"])

    def _given_task(self) -> Task:
        given = self.options["exercise"]
        label = Attribute(given["class"][0], tuple(given["class"][1]))
        columns = [*self._setter.like.attributes, label]
        table = Table.of("exercise", columns, [tuple(row) for row in given["rows"]])
        data = Dataset(table, table.columns[-1], given["positive"])
        return Task(self.model_for(data), data)


# Which exercises the students get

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


def _askable(tasks: Sequence[Task], questions: Sequence[Question]) -> Sequence[Task]:
    """Those that suit every question. If none does, the error names the question at fault."""
    for question in questions:
        left = [task for task in tasks if not question.obstacle(task)]
        if not left:
            raise InputError(
                f"{question.kind} cannot be asked here, as {question.obstacle(tasks[0])}. Leave it "
                f"out of {option('ask')}, or take other examples or attributes."
            )
        tasks = left
    return tasks


def _task(setter: Setter, examples: Sequence[Example]) -> Task:
    data = setter.data(examples, "exercise")
    return Task(setter.model_for(data), data)


class SameRows:
    def __init__(self, task: Task, questions: Sequence[Question]) -> None:
        _askable([task], questions)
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
            yield from _askable([_task(self._setter, examples)], self._questions)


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
        self._narrow(_has_members_between, _FEW)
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
        found: list[Task] = []
        for request in requests:
            self.request = request
            sample = islice(setter.sample(request, self._seed, _LONG_SEARCH), _SAMPLE)
            found += [_task(setter, examples) for examples in sample]
            if any(map(self._tests[0], found)):
                break
        if not found:
            raise refusal(self.request)
        return list(_askable(found, questions))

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


def _has_members_between(task: Task) -> bool:
    return task.space.size > sum(map(len, task.boundaries[-1].values()))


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
