"""One exercise: what can be wished of it, and its data and key."""

import math
import os
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

from vspace.core.examples import MAX_INTEGER, Example, Taxonomy, Value
from vspace.core.language import Language
from vspace.core.learner import Status
from vspace.core.space import candidate_elimination
from vspace.counts import power_of_two
from vspace.course.authoring import Request, Search, refusal
from vspace.dataset import Dataset, Reading, example_files, read_dataset
from vspace.errors import InputError, option
from vspace.grading.mistakes import COMMON, MISTAKES, NEED_A_COLLAPSE, NEED_A_NEGATIVE_FIRST
from vspace.languages import DEFAULT_LANGUAGE
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import LanguageChoice, Model
from vspace.text import cited, series, suggestion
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
