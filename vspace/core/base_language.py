"""What the commands ask of a language besides learning: to list, explain and save.

Each method has a default that works for any language. Those that count, draw and read hypotheses
back need `hypotheses`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from vspace.core.examples import Attribute, Instance, Value, count_instances, folded, instance_text
from vspace.errors import InputError
from vspace.limits import in_time
from vspace.text import (
    Written,
    alternatives,
    cited,
    in_mitchells_notation,
    is_filled_with,
    taken_apart,
    unquote,
)

H = TypeVar("H", bound=Hashable)

Parents = Mapping[str, Mapping[str, str]]
"""By attribute name, the group that each value or group belongs to."""

Update = Callable[[Sequence[H], Sequence[H], Instance], Iterable[H]]
"""From S, G and a negative instance to the next G."""


class Sizes(NamedTuple):
    """The sizes of a language. Each is an integer, a `Huge` one, or `math.inf`."""

    instances: float
    syntactic_hypotheses: float
    semantic_hypotheses: float


class BaseLanguage(ABC, Generic[H]):
    """Subclass `Language`, which describes the attributes and the abstract methods."""

    attributes: Sequence[Attribute]
    bottom: H
    top: H
    notation: Literal["weka", "mitchell"] = "weka"
    """How traces, sentences and pictures write its hypotheses."""
    taxonomy_parents: Parents = {}  # noqa: RUF012 (a Mapping is never changed)
    """The groups that its constraints may name."""

    @abstractmethod
    def more_general(self, a: H, b: H) -> bool: ...

    @abstractmethod
    def show(self, h: H) -> str: ...

    # Listing and counting

    def hypotheses(self) -> Iterable[H]:
        """Every hypothesis once, in a fixed order."""
        raise InputError(f"{type(self).__name__} cannot list its hypotheses: define hypotheses().")

    def hypotheses_for(self, instances: Iterable[Instance]) -> Iterable[H]:
        """The same, and any more that the language makes for these instances' missing values."""
        return self.hypotheses()

    def sizes(self) -> Sizes:
        hypotheses = sum(1 for _ in in_time(self.hypotheses()))
        return Sizes(count_instances(self.attributes), hypotheses, hypotheses)

    def parents(self, h: H) -> Iterable[H]:
        """The hypotheses directly above `h`."""
        lowest: list[H] = []
        for g in in_time(self.hypotheses()):
            is_above = g != h and self.more_general(g, h)
            if is_above and not any(self.more_general(g, other) for other in lowest):
                lowest = [other for other in lowest if not self.more_general(other, g)] + [g]
        return lowest

    def is_infinite_above(self, s: H, consistent: Callable[[H], bool]) -> bool:
        """Whether infinitely many consistent hypotheses lie above the consistent `s`."""
        return False

    def witness(self, h: H) -> Instance:
        """Values to start from in looking for an instance that `h` covers; None where any do."""
        return (None,) * len(self.attributes)

    def tested_attributes(self, S: Sequence[H]) -> Sequence[int]:
        """The attributes on which any hypothesis above a member of S can depend."""
        return range(len(self.attributes))

    # Words

    def notated(self, h: H) -> str:
        """The hypothesis for a person to read: as shown, but in the chosen notation."""
        return self.show(h) if self.notation == "weka" else in_mitchells_notation(self.show(h))

    def brief(self, h: H) -> str:
        """The same for a sentence or a label: cut short, if it grows with every example."""
        return self.notated(h)

    def describe(self, h: H) -> str:
        """The hypothesis in attribute names."""
        return self.notated(h)

    def explain_miss(self, h: H, x: Instance) -> str:
        """Why `h` does not cover `x`."""
        return f"{self.describe(h)} does not hold of {instance_text(x)}"

    def explain_verdict(self, verdict: str, x: Instance) -> str | None:
        """The reason for a verdict on `x`, if the language alone gives it."""
        return None

    # Saving and reading back

    def to_json(self, h: H) -> Any:
        return self.show(h)

    def from_json(self, data: Any) -> H:
        for h in in_time(self.hypotheses()):
            if self.to_json(h) == data:
                return h
        raise InputError(f"{cited(str(data))} is no hypothesis of this language.")

    def parse(self, written: Written) -> H:
        """The hypothesis that `show` writes so, or the only one that it writes nearly so."""
        alike, wanted = [], _loosely(written)
        for h in in_time(self.hypotheses()):
            shown = taken_apart(self.show(h))
            if shown == written:
                return h
            if _loosely(shown) == wanted:
                alike.append(h)
        if len(alike) == 1:
            return alike[0]
        for marker, h in (("#", self.bottom), ("?", self.top)):
            if is_filled_with(marker, written, len(self.attributes)):
                return h
        raise InputError(f"{type(self).__name__} has no hypothesis that is written so.")

    # Choosing a language for a file

    @staticmethod
    def twins(width: int) -> Sequence[tuple[int, int]]:
        """Among so many attributes, the pairs that must have the same values."""
        return ()

    @staticmethod
    def is_richer_than(other: "BaseLanguage[Any]") -> bool:
        """Whether it can say all that the other language can, and more."""
        return False

    # Short cuts. They change the speed, never the result.

    def fast_update(self, G: Sequence[H], negatives: Sequence[Instance]) -> Update[H] | None:
        """A faster way to specialize the G that these negatives led to, if it is worth having."""
        return None

    def all_notated(self, hypotheses: Sequence[H]) -> Iterable[str]:
        """`notated` for each, which may be quicker for many at once."""
        return map(self.notated, hypotheses)

    def fast_lesson(self, h: H, values: Sequence[Sequence[Value]]) -> Iterable[Instance] | None:
        """The fewest instances, made of these values, whose labels leave only `h`, if any do."""
        return None


def _loosely(written: Written) -> list[object]:
    """Without quotes or letter case, and with the values of a cell in any order."""
    return [
        {folded(unquote(text)) for text in alternatives(item)}
        if isinstance(item, str)
        else _loosely(item)
        for item in written
    ]
