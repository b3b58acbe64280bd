"""What a hypothesis is called in a picture, and in a sentence."""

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
