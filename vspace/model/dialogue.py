"""Learning by asking: each query, then its answer, which can be taken back."""

from typing import TYPE_CHECKING, Any

from vspace._util.errors import InputError
from vspace.core.attributes import Instance
from vspace.core.examples import Example
from vspace.core.space import Space
from vspace.reasoning.queries import Query, best_query

if TYPE_CHECKING:
    from vspace.model.version_space import VersionSpace


class Dialogue:
    def __init__(self, space: "VersionSpace[Any]", pool: list[Instance] | None) -> None:
        self.answers: list[Example] = []
        self._space, self._pool = space, pool
        self._earlier: list[Space[Any]] = []

    def ask(self) -> Query:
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
