"""The version space as a library user meets it: teach it examples, then ask."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Generic

from vspace.dataset.attributes import Example, Instance, Value
from vspace.dataset.dataset import Examples
from vspace.errors import InputError
from vspace.languages.language import H, Language
from vspace.learners.step import Status, Step
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.prose import plural
from vspace.reasoning.classification import Classification, classify
from vspace.reasoning.conjunctive import whole_space
from vspace.reasoning.space import Space

if TYPE_CHECKING:
    from vspace.reasoning.queries import Query
    from vspace.reasoning.simulation import LearningCurves

_EXAMPLES_TO_PLOT = 2000


class VersionSpace(Generic[H]):
    """All the hypotheses of a language that are consistent with the examples learned so far."""

    def __init__(self, language: Language[H], limits: Limits = DEFAULT_LIMITS) -> None:
        self.language = language
        self._settled = whole_space(language, limits)
        self._pending: list[Example] = []
        self._to_plot: list[Example] = []

    def learn_one(self, instance: Sequence[Value], positive: bool) -> None:
        self.learn_many([Example(tuple(instance), positive)])

    def learn_many(self, examples: Iterable[Example]) -> None:
        if isinstance(examples, Examples) and examples.attributes == self.language.attributes:
            self._settled = state_of(self).after(examples)
        else:
            examples = list(map(self._checked_example, examples))
            self._pending += examples  # Learned at the next question, all at once.
        if len(self.language.attributes) == 2:
            self._to_plot += islice(examples, _EXAMPLES_TO_PLOT - len(self._to_plot))

    def steps(self, examples: Iterable[Example]) -> Iterator[Step[H]]:
        """Learn the examples in order. Yields the present S and G, then those after each."""
        for step in state_of(self).steps(map(self._checked_example, examples)):
            if step.example is not None:
                self.learn_many([step.example])
            yield step

    @property
    def S(self) -> tuple[H, ...]:
        return state_of(self).S

    @property
    def G(self) -> tuple[H, ...]:
        """Built when it is first asked for. Nothing else needs it."""
        return state_of(self).G

    @property
    def status(self) -> Status:
        return state_of(self).status

    def count(self) -> float:
        """The exact number of members: an `int`, or `math.inf`."""
        return state_of(self).size

    def count_G(self) -> int:
        return state_of(self).size_of_G()

    def members(self) -> Iterator[H]:
        return state_of(self).members()

    def iter_G(self) -> Iterator[H]:
        return state_of(self).stream_G()

    def classify(self, instance: Sequence[Value], vote: bool = True) -> Classification:
        return classify(state_of(self), self._checked(instance), vote)

    def query(self, pool: Iterable[Sequence[Value]] | None = None) -> "Query":
        """The instance, from the pool if there is one, whose label best halves the space."""
        from vspace.reasoning.queries import best_query

        return best_query(state_of(self), None if pool is None else map(self._checked, pool))

    def simulate(
        self, examples: Iterable[Example], trials: int = 10, seed: int = 1
    ) -> "LearningCurves":
        """How this space would shrink under chosen and under random examples. It learns nothing."""
        from vspace.reasoning.simulation import simulate

        return simulate(state_of(self), map(self._checked_example, examples), trials, seed)

    def __repr__(self) -> str:
        return f"<VersionSpace {self.status}, S = [{', '.join(map(self.language.show, self.S))}]>"

    def _repr_svg_(self) -> str:
        from vspace.views.picture import picture

        return picture(state_of(self), self._to_plot)

    def _checked_example(self, example: Example) -> Example:
        return example._replace(
            instance=self._checked(example.instance), positive=bool(example.positive)
        )

    def _checked(self, instance: Sequence[Value]) -> Instance:
        attributes = self.language.attributes
        if isinstance(instance, str) or len(instance) != len(attributes):
            raise InputError(
                f"an instance is a sequence of {plural(len(attributes), 'value')} here."
            )
        values: list[Value] = []
        for attribute, value in zip(attributes, instance, strict=True):
            if attribute.is_numeric and isinstance(value, int | float) and math.isfinite(value):
                values.append(value)
            else:
                values.append(None if value is None else attribute.read(str(value)))
        return tuple(values)


def state_of(space: VersionSpace[H]) -> Space[H]:
    """What the version space is at this moment."""
    if space._pending:
        space._settled, space._pending = space._settled.after(space._pending), []
    return space._settled


def restored(state: Space[H]) -> VersionSpace[H]:
    space = VersionSpace(state.language, state.limits)
    space._settled = state
    return space
