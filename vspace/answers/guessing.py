"""A vocabulary for diff, which has no data: the texts themselves must show it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from vspace.answers.hypotheses import OWN_ROW, bracketed
from vspace.answers.vocabulary import ANY_MARKERS, Vocabulary, is_all_nothing
from vspace.core.examples import Example
from vspace.text import EMPTY_MARKERS, QUOTED, cells, unquote

_TUPLES = 2000
"""So many of each text are enough to show the values."""
_WIDEST = 1000


def guessed_vocabulary(texts: Sequence[str]) -> Vocabulary:
    rows = max(map(_rows, texts), key=len)
    tuples = [found for text in texts for found in _tuples(text)]
    general = [found for found in tuples if ANY_MARKERS.intersection(map(unquote, found))]
    widths = Counter(map(len, [row.instance for row in rows] or general or tuples))
    values: list[set[str]] = [set() for _ in range(max(widths, key=lambda n: widths[n], default=1))]
    for found in (t for t in tuples if len(t) == len(values) and not is_all_nothing(t)):
        for known, word in zip(values, found, strict=True):
            known |= {unquote(word)} - ANY_MARKERS - EMPTY_MARKERS
    for row in rows:
        for known, value in zip(values, row.instance, strict=False):
            known.add(str(value))
    has_groups = any(re.search(r"(?m)^[SG]\S* = [\[{][\[⟨<][a-z ]*+\{", text) for text in texts)
    return Vocabulary(values, rows, (), has_groups)


def _tuples(text: str) -> list[list[str]]:
    groups = (match[1] for match in islice(re.finditer(bracketed(_WIDEST), text), _TUPLES))
    # A line end may cut a word, and a Markdown table escapes its bars.
    whole = (group.replace("\\|", "|") for group in groups if "\n" not in group)
    found = (cells(g) if "," in g else re.findall(rf"{QUOTED}|\S++", g) for g in whole)
    return [words for words in found if words and max(map(len, words)) < 200]


def _rows(text: str) -> list[Example]:
    """The data, from the Instance: lines of a trace's first run. A positive makes S grow."""
    second = next(islice(re.finditer("(?m)^Initializing ", text), 1, None), None)
    end = second.start() if second else len(text)
    found = (match["own_row"] for match in re.compile(OWN_ROW, re.M).finditer(text, 0, end))
    rows = [list(map(unquote, cells(row))) for row in found]
    grown = re.search(rf"(?m){OWN_ROW}\n[Sh]\S* = (?![\[{{]?[\[⟨]\{{?[#Ø])", text)
    positive = grown and unquote(cells(grown["own_row"])[-1])
    return [Example(tuple(x), label == positive, label=label) for *x, label in rows if x]
