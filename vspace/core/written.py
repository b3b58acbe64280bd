"""A hypothesis as text, taken apart but not yet understood."""

import re
from functools import lru_cache

from vspace.text import EMPTY_MARKERS, QUOTED

Written = tuple[str | tuple[str, ...], ...]
"""What stands between a hypothesis's brackets: cells with their quotes, and groups of cells."""

_BRACKETS = ("[]", "⟨⟩", "〈〉", "<>", "()")


@lru_cache(maxsize=4096)  # A class's answers repeat a few hypotheses.
def taken_apart(text: str) -> Written:
    """From [all but {a,b}] to ("all but", ("a", "b")). It reads either notation."""
    text = text.strip()
    if text[:1] + text[-1:] in _BRACKETS:
        text = text[1:-1]
    items = re.findall(rf"\{{(?:{QUOTED}|[^{{}}])*+\}}|(?:{QUOTED}|[^,{{])++|\{{", text)
    return tuple(
        _cells(item[1:-1]) if item[0] + item[-1] == "{}" else _cell(item)
        for item in items
        if item.strip()
    )


def _cells(group: str) -> tuple[str, ...]:
    return tuple(map(_cell, re.findall(rf"(?:{QUOTED}|[^,])++", group)))


def _cell(text: str) -> str:
    return "#" if text.strip() in EMPTY_MARKERS else text.strip()


def alternatives(cell: str) -> list[str]:
    """From small|big to its two values, still quoted."""
    return [text.strip() for text in re.findall(rf"(?:{QUOTED}|[^|])++", cell)]


def is_filled_with(marker: str, written: Written, width: int) -> bool:
    """Whether it is the marker alone, or once for each attribute."""
    return written in ((marker,), (marker,) * width)
