"""What candidate elimination needs to know about hypotheses."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from vspace.core.base_language import BaseLanguage
from vspace.core.base_language import H as H
from vspace.core.examples import Attribute, Instance


class Language(BaseLanguage[H]):
    """A set of hypotheses, partially ordered by generality.

    A subclass sets the three attributes and writes the five methods. A hypothesis, of type `H`,
    may be any hashable value, so long as equal hypotheses compare equal.
    """

    attributes: Sequence[Attribute]
    bottom: H
    """The most specific hypothesis, which covers nothing: the first S."""
    top: H
    """The most general hypothesis, which covers everything: the first G."""

    @abstractmethod
    def covers(self, h: H, x: Instance) -> bool:
        """Whether `h` says that the instance `x` is positive."""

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
