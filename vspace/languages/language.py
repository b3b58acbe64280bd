"""What candidate elimination needs to know about hypotheses."""

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from vspace.dataset.attributes import Attribute, Instance, instance_text
from vspace.errors import InputError

H = TypeVar("H", bound=Hashable)

Update = Callable[[Sequence[H], Sequence[H], Instance], Iterable[H]]
"""From S, G and a negative instance to the next G."""

Written = tuple[str, ...] | tuple[tuple[str, ...], ...]
"""A hypothesis as a trace has it: its cells, or one group of cells for each object."""


class Sizes(NamedTuple):
    """The sizes of a language. Each is an integer, or `math.inf`."""

    instances: float
    syntactic_hypotheses: float
    semantic_hypotheses: float


class Language(Protocol[H]):
    """A set of hypotheses, partially ordered by generality.

    A subclass sets the three attributes and writes the five abstract methods. A hypothesis may be
    any hashable value, so long as equal hypotheses compare equal.
    """

    attributes: Sequence[Attribute]
    bottom: H
    """The most specific hypothesis, which covers nothing: the first S."""
    top: H
    """The most general hypothesis, which covers everything: the first G."""

    @abstractmethod
    def covers(self, h: H, x: Instance) -> bool: ...

    @abstractmethod
    def more_general(self, a: H, b: H) -> bool:
        """Whether `a` is more general than `b`, or equal to it."""

    @abstractmethod
    def generalize(self, s: H, x: Instance) -> Iterable[H]:
        """The minimal generalizations of `s` that cover `x`."""

    @abstractmethod
    def specialize(self, g: H, x: Instance) -> Iterable[H]:
        """The minimal specializations of `g` that do not cover `x`, `bottom` aside."""

    @abstractmethod
    def show(self, h: H) -> str:
        """The hypothesis as the trace prints it."""

    # Counting, listing and drawing need `hypotheses`. The rest have defaults that work.

    def hypotheses(self) -> Iterable[H]:
        """Every hypothesis once, in a fixed order."""
        raise InputError(f"{type(self).__name__} cannot list its hypotheses: define hypotheses().")

    def sizes(self) -> Sizes:
        hypotheses = sum(1 for _ in self.hypotheses())
        return Sizes(count_instances(self.attributes), hypotheses, hypotheses)

    def parents(self, h: H) -> Iterable[H]:
        """The hypotheses directly above `h`."""
        above = [g for g in self.hypotheses() if g != h and self.more_general(g, h)]
        return [g for g in above if not any(g != b and self.more_general(g, b) for b in above)]

    def is_infinite_above(self, s: H, consistent: Callable[[H], bool]) -> bool:
        """Whether infinitely many consistent hypotheses lie above the consistent `s`."""
        return False

    def witness(self, h: H) -> Instance:
        """Values to start from in looking for an instance that `h` covers; None where any do."""
        return (None,) * len(self.attributes)

    def describe(self, h: H) -> str:
        """The hypothesis in attribute names."""
        return self.show(h)

    def explain_miss(self, h: H, x: Instance) -> str:
        """Why `h` does not cover `x`."""
        return f"{self.describe(h)} does not hold of {instance_text(x)}"

    def ranges(self, h: H) -> Sequence[tuple[float, float]] | None:
        """The box that `h` covers, a range for each attribute, if it is a box of numbers."""
        return None

    def to_json(self, h: H) -> Any:
        return self.show(h)

    def from_json(self, data: Any) -> H:
        raise InputError(f"{type(self).__name__} cannot read its hypotheses back.")

    def parse(self, written: Written) -> H:
        raise InputError(f"{type(self).__name__} cannot read its hypotheses back.")

    # Short cuts. They change the speed, never the result.

    def fast_update(self, G: Sequence[H], negatives: Sequence[Instance]) -> Update[H] | None:
        """A faster way to specialize the G that these negatives led to."""
        return None

    def tested_attributes(self, S: Sequence[H]) -> Sequence[int]:
        """The attributes on which any hypothesis above a member of S can depend."""
        return range(len(self.attributes))


def count_instances(attributes: Sequence[Attribute]) -> float:
    if any(attribute.is_numeric for attribute in attributes):
        return math.inf
    return math.prod(len(attribute.values) for attribute in attributes)
