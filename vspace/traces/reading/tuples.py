"""What one run of words is: hypotheses, a row of the data, a near miss, or just words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vspace.text import QUOTED, is_quoted, quote, unquote
from vspace.traces.reading.vocabulary import ANY, NOTHING, Vocabulary, key

HYPOTHESIS, ROW, MALFORMED = SIGNS = "◊▤◈"


class Find(NamedTuple):
    signs: str
    """What takes its place in the outline."""
    texts: Sequence[str] = ()
    """What each sign stands for, as a trace would write it. A row has its class."""


def read_tuple(text: str, bracket: str, vocabulary: Vocabulary) -> Find | None:
    """`bracket` is the one that opens it, if any."""
    words, width = _words(text, vocabulary), vocabulary.width
    is_row = vocabulary.numbers_of(vocabulary.without_class(words) or ())
    if not (bracket or is_row) and len(words) == width + 1 and re.match(r"\d++  ", text):
        words = words[1:]  # A DataFrame's index.
    is_class_column = len(words) > 2 and list(map(key, words)) == vocabulary.labels
    if is_class_column and not vocabulary.numbers_of(words):
        return Find(" ")
    instance = vocabulary.without_class(words)
    if instance and vocabulary.fits(vocabulary.spelled(instance)):
        if vocabulary.numbers_of(instance) or not _has_any(instance):
            number = re.match(r"\d++ *+[|\t]", text) if len(words) > width + 1 else None
            return Find(
                number[0] + ROW if number else ROW,
                [_text([quote(unquote(word)) for word in words])],
            )
        words = list(instance)  # Some programs keep the class in their hypothesis.
    if len(words) == 1 < width:
        return _lone_marker(words[0], bracket)
    if not bracket and "  " in text and len(words) > width + 1:
        return None  # Several columns of a table, each to be found alone.
    several = [vocabulary.spelled(words[i : i + width]) for i in range(0, len(words), width)]
    if several and all(map(vocabulary.fits, several)):
        return Find(", ".join(HYPOTHESIS for _ in several), list(map(_text, several)))
    if text.casefold() == "no change":  # Both may be values, as in EnjoySport.
        return None
    is_mostly_known = 2 * sum(map(vocabulary.is_known, words)) > len(words)
    is_prose = any(len(word.split()) > 2 and not vocabulary.is_known(word) for word in words)
    if len(words) > 1 and not is_prose and (_has_any(words) or (bracket and is_mostly_known)):
        return Find(MALFORMED, [_text(vocabulary.spelled(words))])
    return None


def read_groups(lead: str, groups: Sequence[str], vocabulary: Vocabulary) -> Find | None:
    """A hypothesis that is made of groups, such as a pair."""
    spelled = []
    for group in groups:
        words = _split(group, ",", vocabulary)
        if not any(map(vocabulary.is_known, words)):
            return None
        spelled.append("{" + ",".join(vocabulary.spelled(words)) + "}")
    return Find(HYPOTHESIS, [f"[{lead}{','.join(spelled)}]"])


def _words(text: str, vocabulary: Vocabulary) -> list[str]:
    """The cells: between commas, or else as numpy and C print them."""
    width, by_commas = vocabulary.width, _split(text, ",", vocabulary)
    if named := _by_name(by_commas, vocabulary):
        return named
    words = by_commas
    for gap in (";", r"\s", r",;\s"):
        if len(words) in (width, width + 1):
            return words
        words = _split(text, gap, vocabulary)
    is_plausible = len(words) in (width, width + 1) or all(map(vocabulary.is_known, words))
    return words if is_plausible else by_commas


def _split(text: str, gap: str, vocabulary: Vocabulary) -> list[str]:
    words = re.findall(rf"(?i)(?:{vocabulary.odd_values}{QUOTED}|[^{gap}])++", text)
    return [_bare(word.strip(), vocabulary) for word in words if word.strip(" \t\n|")]


def _bare(word: str, vocabulary: Vocabulary) -> str:
    """The cell without padding, Markdown, or a line end that cut it."""
    if is_quoted(word) and unquote(word) not in vocabulary.words:
        return word[0] + " ".join(word[1:-1].split()) + word[-1]
    plain = re.sub(r"\\(?=[_|<>*])|`|\*\*", "", word).strip("\\")
    spellings = (word, word.replace("\n", ""), plain, plain.strip("*_ "))
    found = next(filter(vocabulary.is_known, spellings), plain)
    return " ".join(found.split()) if "\n" in found else found


def _by_name(words: Sequence[str], vocabulary: Vocabulary) -> list[str] | None:
    """From sky=sunny ∧ wind=strong, or a dictionary's 'sky': 'sunny'."""
    places = ["?"] * vocabulary.width
    for clause in (part for word in words for part in re.split(r"[∧&]| and | AND ", word)):
        name, *value = (part.strip() for part in re.split("[=:]", clause, maxsplit=1))
        place = vocabulary.names.get(key(name))
        if place is None or not value or places[place] != "?":
            return None
        places[place] = value[0]
    return places if words else None


def _lone_marker(word: str, bracket: str) -> Find | None:
    """<?> is a whole hypothesis, and {Ø} an empty set."""
    marker = unquote(word).casefold()
    if marker in ("?", "*") and bracket != "(":
        return Find(HYPOTHESIS, ["[?]"])
    if marker in NOTHING - {"0", "empty"} or (marker == "0" and bracket in "<⟨{"):
        return Find("{}") if bracket in "[{" else Find(HYPOTHESIS, ["[#]"])
    return None


def _has_any(words: Sequence[str]) -> bool:
    return not ANY.isdisjoint(map(key, words))


def _text(words: Sequence[str]) -> str:
    return f"[{','.join(words)}]"
