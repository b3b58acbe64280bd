"""A version space that learns as examples come, and the questions that it answers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic

from vspace.core.examples import Example, Examples, Instance, Value, checked, checked_instance
from vspace.core.language import H, Language
from vspace.core.learner import Status, Step
from vspace.core.space import Space, readable, readable_step
from vspace.errors import InputError
from vspace.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:  # These are imported on first use, which keeps start-up short.
    from vspace.questions.classification import Classification
    from vspace.questions.queries import LearningCurves, Query
    from vspace.questions.sizes import StepSizes

_EXAMPLES_TO_PLOT = 2000


class VersionSpace(Generic[H]):
    """All the hypotheses of a language that are consistent with the examples learned so far."""

    def __init__(self, language: Language[H], limits: Limits = DEFAULT_LIMITS) -> None:
        self.language = language
        self._settled = Space.whole(language, limits)
        self._pending: list[Example] = []
        self._G: tuple[H, ...] | None = None
        self._to_plot: list[Example] = []

    @property
    def state(self) -> Space[H]:
        """What the version space is at this moment. That never changes, so it can be put back."""
        if self._pending:
            self.state = self._settled.after(self._pending)
        return self._settled

    @state.setter
    def state(self, state: Space[H]) -> None:
        self._settled, self._pending, self._G = state, [], None

    def learn_one(self, instance: Sequence[Value], positive: bool) -> None:
        self.learn_many([Example(self._checked(instance), positive)])

    def learn_many(self, examples: Iterable[Example]) -> None:
        examples = checked(self.language.attributes, examples)
        if isinstance(examples, Examples):
            self.state = self.state.after(examples)
        else:
            examples = list(examples)
            self._pending += examples  # Learned at the next question, all at once.
        if len(self.language.attributes) == 2:
            self._to_plot += islice(examples, _EXAMPLES_TO_PLOT - len(self._to_plot))

    def steps(self, examples: Iterable[Example]) -> Iterator[Step[H]]:
        """Learn the examples in order. Yields the present S and G, then those after each."""
        for step in self.state.steps(checked(self.language.attributes, examples)):
            if step.example is not None:
                self.learn_many([step.example])
            yield readable_step(self.language, step)

    @property
    def S(self) -> tuple[H, ...]:
        return readable(self.language, self.state.S)

    @property
    def G(self) -> tuple[H, ...]:
        """Built when it is first asked for. Nothing else needs it."""
        state = self.state
        if self._G is None:
            self._G = readable(self.language, state.G)
        return self._G

    @property
    def status(self) -> Status:
        return self.state.status

    def count(self) -> float:
        """The exact number of members: an `int`, or `math.inf`."""
        return self.state.size

    def count_G(self) -> int:
        return self.state.size_of_G()

    def count_steps(self, examples: Iterable[Example]) -> Iterator["StepSizes"]:
        """The sizes now, and as they would be after each example. It learns nothing."""
        from vspace.questions.sizes import count_steps

        return count_steps(self.state, checked(self.language.attributes, examples))

    def members(self) -> Iterator[H]:
        return self.state.members()

    def iter_G(self) -> Iterator[H]:
        return self.state.stream_G()

    def classify(self, instance: Sequence[Value], vote: bool = True) -> "Classification":
        from vspace.questions.classification import classify

        return classify(self.state, self._checked(instance), vote)

    def query(self, pool: Iterable[Sequence[Value]] | None = None) -> "Query":
        """The instance, from the pool if there is one, whose label best halves the space."""
        from vspace.questions.queries import best_query

        return best_query(self.state, None if pool is None else map(self._checked, pool))

    def dialogue(self, pool: Iterable[Sequence[Value]] | None = None) -> "Dialogue":
        """Queries one after another, whose answers teach this space."""
        return Dialogue(self, None if pool is None else list(map(self._checked, pool)))

    def simulate(
        self, examples: Iterable[Example], trials: int = 10, seed: int = 1
    ) -> "LearningCurves":
        """How this space would shrink under chosen and under random examples. It learns nothing."""
        from vspace.questions.queries import simulate

        return simulate(self.state, checked(self.language.attributes, examples), trials, seed)

    def __repr__(self) -> str:
        return f"<VersionSpace {self.status}, S = [{', '.join(map(self.language.show, self.S))}]>"

    def _repr_svg_(self) -> str:
        from vspace.views.pictures import picture

        return picture(self.state, self._to_plot)

    def _checked(self, instance: Sequence[Value]) -> Instance:
        return checked_instance(self.language.attributes, instance)


class Dialogue:
    """Learning by asking: each query, then its answer, which can be taken back."""

    def __init__(self, space: VersionSpace[Any], pool: list[Instance] | None) -> None:
        self.answers: list[Example] = []
        self._space, self._pool = space, pool
        self._earlier: list[Space[Any]] = []

    def ask(self) -> "Query":
        from vspace.questions.queries import best_query

        return best_query(self._space.state, self._pool)

    def answer(self, instance: Instance, positive: bool) -> None:
        before = self._space.state
        self._space.learn_one(instance, positive)
        self._earlier.append(before)
        self.answers.append(Example(instance, positive, len(self.answers) + 1))

    def undo(self) -> None:
        if not self.answers:
            raise InputError("there is nothing to undo.")
        self.answers.pop()
        self._space.state = self._earlier.pop()
