"""What a teacher chose for a homework, and the exercises that follow from it.

The options are plain JSON, so that an assignment can store them, and set more exercises later.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from statistics import median_high
from typing import Any, Literal, cast

from vspace.core.examples import Attribute, Example, Taxonomy
from vspace.core.learner import Status
from vspace.course.authoring import Request
from vspace.course.exercises import Exercise, Setter, Wanted
from vspace.course.kinds import Ask, questions_for, weights_in
from vspace.course.task import Task
from vspace.dataset import Dataset
from vspace.dataset.table import Table
from vspace.errors import InputError, option
from vspace.languages import DEFAULT_LANGUAGE, name_of
from vspace.languages.taxonomy import checked_shape
from vspace.limits import Limits
from vspace.model.model import LanguageChoice, Model
from vspace.text import series

MAX_EXAMPLES = 100

_DEFAULTS = {
    "seed": 1,
    "ask": [["trace", 1]],
    "instructions": "",
    "language": DEFAULT_LANGUAGE,
    "taxonomy": {},
    "notation": "weka",
    "form": "arff",
}
_DRAWS = 50
_SAMPLE = 100
_COMMON_ENOUGH = 8
"""Of so many attempts, at least so many must succeed, or a large class would take long."""
_SPREAD = 0.2


class Chosen(Wanted, total=False):
    """The keywords that describe a homework."""

    ask: Ask
    title: str
    instructions: str
    like: Dataset | None
    exercise: Dataset | None
    language: LanguageChoice
    taxonomy: Taxonomy | None
    notation: Literal["weka", "mitchell"]


def as_options(chosen: Chosen, seed: int | None, limits: Limits) -> dict[str, Any]:
    """What was chosen, as JSON. What was left out is absent."""
    options = {name: value for name, value in {"seed": seed, **chosen}.items() if value is not None}
    for name in options.keys() - {"seed", *Chosen.__optional_keys__}:
        raise TypeError(f"unexpected keyword argument {name!r}")
    language = chosen.get("language") or DEFAULT_LANGUAGE
    if "ask" in options:
        options["ask"] = list(weights_in(chosen["ask"]).items())
    if isinstance(language, type):
        options["language"] = name_of(language)
    elif not isinstance(language, str):
        options = {"notation": language.notation, **options, "language": name_of(type(language))}
    for name in options.keys() & {"like", "exercise"}:
        data = cast(Dataset, options[name])
        setter = Setter(data, language, chosen.get("taxonomy") or {}, limits)
        attributes = [[a.name, a.values, a.kind] for a in data.attributes]
        more = {"values": setter.values} if name == "like" else _rows_of(data)
        options[name] = {"attributes": attributes, **more}
        if "taxonomy" in options:
            options["taxonomy"] = setter.model.taxonomy
    return cast(dict[str, Any], json.loads(json.dumps(options, default=list)))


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
        self.questions = questions_for(dict(self.options["ask"]))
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

    def tasks(self, id: str) -> Iterator[Task]:
        """The exercises that this student may get, one after another."""
        if self.is_for_the_same_rows:
            yield self._given_task
            return
        request, (work, size) = self.request, self._difficulty
        seed = f"{self.options['seed']}:{id}"
        tasks = map(self._task, self._setter.examples(request, seed))
        fitting = (t for t in tasks if not work or (self._fits(t) and _is_like(t, work, size)))
        yield from islice(fitting, _DRAWS)

    @cached_property
    def _given_task(self) -> Task:
        given = self.options["exercise"]
        label = Attribute(given["class"][0], tuple(given["class"][1]))
        columns = [*self._setter.like.attributes, label]
        table = Table.of("exercise", columns, [tuple(row) for row in given["rows"]])
        data = Dataset(table, table.columns[-1], given["positive"])
        return self._checked(Task(self.model_for(data), data))

    def _checked(self, task: Task) -> Task:
        for question in self.questions:
            if obstacle := question.obstacle(task):
                raise InputError(
                    f"{question.kind} cannot be asked here, as {obstacle}. Leave it out of "
                    f"{option('ask')}, or take other examples or attributes."
                )
        return task

    def _task(self, examples: Sequence[Example]) -> Task:
        data = self._setter.data(examples, "exercise")
        return Task(self._setter.model_for(data), data)

    # Choosing what all the exercises have in common

    @cached_property
    def _wants_open_space(self) -> bool:
        return any(question.wants_open_space for question in self.questions)

    @cached_property
    def request(self) -> Request:
        """It exposes all the common mistakes, or as many as the other wishes allow."""
        if self.is_for_the_same_rows:
            task = self._given_task
            return Request(len(task.examples), task.space.status, not task.examples[0].positive, 8)
        setter, wanted = self._setter, self._wishes
        if wanted.get("expose"):
            return setter.request(wanted)
        request = setter.request({**wanted, "expose": ["all"]})
        if self._can_meet(request):
            return request
        kept: list[str] = []
        for name in request.expose:
            if self._can_meet(setter.request({**wanted, "expose": [*kept, name]})):
                kept.append(name)
        return setter.request({**wanted, "expose": kept})

    @cached_property
    def _wishes(self) -> Wanted:
        is_collapse_wanted = self._setter.request(self._wanted).outcome is Status.COLLAPSED
        if self._wants_open_space and (
            not is_collapse_wanted or "all" in self._wanted.get("expose", ())
        ):
            return {"outcome": Status.OPEN, **self._wanted}
        return self._wanted

    def _sample(self, request: Request, attempts: int = _SAMPLE) -> Iterator[Task]:
        return map(self._task, self._setter.sample(request, self.options["seed"], attempts))

    def _can_meet(self, request: Request) -> bool:
        if not self._wants_open_space:
            return len(list(islice(self._sample(request), 3))) == 3
        fitting = filter(self._fits, self._sample(request))
        return len(list(islice(fitting, _COMMON_ENOUGH))) == _COMMON_ENOUGH

    @cached_property
    def _demanding(self) -> list[Any]:
        """The questions that enough exercises make worth asking. The others are asked anyway."""
        sample = list(self._sample(self._setter.request(self._wishes)))
        tasks = [t for t in sample if not any(q.obstacle(t) for q in self.questions)]
        if sample and not tasks:
            self._checked(sample[0])
        demanding = []
        for question in self.questions:
            if len(better := list(filter(question.is_worth_asking, tasks))) >= _COMMON_ENOUGH / 2:
                tasks = better
                demanding.append(question)
        return demanding

    def _fits(self, task: Task) -> bool:
        demanding = self._demanding
        can_be_asked = not any(question.obstacle(task) for question in self.questions)
        return can_be_asked and all(question.is_worth_asking(task) for question in demanding)

    @cached_property
    def _difficulty(self) -> tuple[int, float]:
        """The work and the size of a typical exercise. No work means that any exercise will do."""
        if not self._wants_open_space:
            for task in islice(self._sample(self.request), 1):
                self._checked(task)
            return 0, 0
        tasks = list(islice(filter(self._fits, self._sample(self.request, 10 * _SAMPLE)), 20))
        if not tasks:
            kinds = series(question.kind for question in self.questions)
            raise InputError(
                f"the search found no exercise on which to ask {kinds}. Change "
                f"{option('examples')} or {option('outcome')}, or take other attributes."
            )
        size = median_high(task.space.size for task in tasks)
        return median_high(_work(t) for t in tasks if _is_near(t.space.size, size)), size

    def prepare(self) -> None:
        """Settle what all exercises share, so that each core need not do it again."""
        if not self.is_for_the_same_rows:
            _ = self._difficulty


def _work(task: Task) -> int:
    """How many hypotheses a student writes in the whole run."""
    return sum(len(members) for state in task.boundaries[1:] for members in state.values())


def _is_near(size: float, typical: float) -> bool:
    return size == typical or (
        max(size, typical) < 10**300 and 2 * typical <= 3 * size <= 4.5 * typical
    )


def _is_like(task: Task, work: int, size: float) -> bool:
    return abs(_work(task) - work) <= _SPREAD * work and _is_near(task.space.size, size)
