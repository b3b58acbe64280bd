"""What a teacher chose for a homework.

The options are plain JSON, so that an assignment can store them, and set more exercises later.
"""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, Literal, cast

from vspace.core.examples import Attribute, Taxonomy
from vspace.course.exercises import Exercise, Setter, Wanted
from vspace.course.kinds import KINDS
from vspace.course.selection import MostExposing, OfLikeDifficulty, SameRows, Selection
from vspace.course.task import Task
from vspace.dataset import Dataset
from vspace.dataset.table import Table
from vspace.errors import InputError, option
from vspace.languages import DEFAULT_LANGUAGE, name_of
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
    def selection(self) -> Selection:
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
