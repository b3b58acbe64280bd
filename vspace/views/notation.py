"""What a hypothesis is called in a picture and in a sentence, and what an interval says."""

import math
from typing import NamedTuple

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


class Interval(NamedTuple):
    """A constraint on a number. An open end is not part of the interval."""

    low: float
    high: float
    is_low_open: bool
    is_high_open: bool

    @staticmethod
    def of(text: str) -> "Interval":
        """From the notation of traces and saved models: 4, 4..6, ..8 or 2<..<9."""
        low, high = text.split("..") if ".." in text else (text, text)
        return Interval(
            float(low.removesuffix("<") or -math.inf),
            float(high.removeprefix("<") or math.inf),
            low.endswith("<"),
            high.startswith("<"),
        )
