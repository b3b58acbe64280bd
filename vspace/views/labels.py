"""What a hypothesis is called in a picture, and in a sentence."""

import re
import unicodedata
from functools import lru_cache

from vspace.core.language import H, Language

_LONGEST = 700


def is_wide(language: Language[H]) -> bool:
    """Whether there are too many attributes to tell which is which by its place."""
    return len(language.attributes) > 10


def label(language: Language[H], h: H) -> str:
    """Its notation, such as [big,?,?], or among many attributes its constraints in words."""
    if is_wide(language):
        return _in_words(language, h)
    return _shortened(language.brief(h))


def phrase(language: Language[H], h: H) -> str:
    """The same, but with no intervals to decipher: [plas > 138]."""
    if any(attribute.is_numeric for attribute in language.attributes):
        return _in_words(language, h)
    return label(language, h)


def _in_words(language: Language[H], h: H) -> str:
    opening, closing = "[]" if language.notation == "weka" else "⟨⟩"
    return opening + _shortened(language.describe(h)) + closing


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


@lru_cache(maxsize=1024)
def wrapped(text: str, width: int) -> tuple[str, ...]:
    """The text in lines, broken after commas and blanks, and as near to the width as they allow."""
    lines = [""]
    for piece in re.findall(r"[^, |]{0,40}[,|]? *", text):  # An endless word breaks too.
        if piece and lines[-1] and columns(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return tuple(line.rstrip() for line in lines)
