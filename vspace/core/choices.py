"""A hypothesis as a form to fill in, for those who would rather choose than type."""

from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

H = TypeVar("H")


class Choice(NamedTuple, Generic[H]):
    """One thing to choose. A hypothesis covers what all of its chosen options cover."""

    cell: str
    """Where it stands, such as an attribute's name. The choices of one cell are neighbours."""
    name: str
    """What tells it from the others in its cell, such as "lower bound"."""
    options: Mapping[str, H]
    """The text of each option, and the hypothesis that asks for that and no more."""
    is_box: bool = False
    """Whether it is a box to tick. A cell in which no box is ticked covers nothing."""


def box(cell: str, name: str, ticked: H, unticked: H) -> Choice[H]:
    return Choice(cell, name, {"yes": ticked, "no": unticked}, is_box=True)
