"""Whether two texts tell the same run. There is no data here, so neither is known to be right."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, product

from vspace.answers.hypotheses import OWN_ROW, bracketed
from vspace.answers.reader import Reader, without_markup
from vspace.answers.vocabulary import ANY_MARKERS, Vocabulary, is_all_nothing
from vspace.core.examples import Example
from vspace.errors import InputError, error_at
from vspace.files import require_decoded
from vspace.text import EMPTY_MARKERS, QUOTED, cells, unquote
from vspace.traces.comparison import Difference, compare_bytes, compare_runs
from vspace.traces.runs import WrittenRun, doubt

_MOST_READINGS = 20
_TUPLES = 2000
"""So many of each text are enough to show the values."""
_WIDEST = 1000


def diff(
    first: str,
    second: str,
    *,
    strict: bool = False,
    names: tuple[str, str] = ("the first trace", "the second trace"),
) -> Difference | None:
    """How the second text differs from the first in what it says, or if `strict` in any way."""
    reader = reader_without_data([first, second])
    (a, a_doubt), (b, b_doubt) = map(_readings, (reader, reader), names, (first, second))
    plainest, *others = (compare_runs(*pair) for pair in product(a, b))
    is_open = any((other and other.step) != (plainest and plainest.step) for other in others)
    if (problem := a_doubt or b_doubt) and (is_open or _MOST_READINGS in (len(a), len(b))):
        raise problem
    return plainest or (compare_bytes(first, a[0], second) if strict else None)


def _readings(
    reader: Reader, name: str, text: str
) -> tuple[list[list[WrittenRun]], InputError | None]:
    """Each reading's runs, and what to say if it matters which of them is meant."""
    runs, problem = [], None
    try:
        for reading in islice(reader.readings(text), _MOST_READINGS):
            if isinstance(reading.result, InputError):
                raise reading.result
            runs.append(reading.result)
            for line, meanings, _ in reading.choices[:1]:
                problem = doubt(line, f"it is not clear whether {' or '.join(meanings)}.")
    except InputError as error:
        require_decoded(text)
        raise error_at(name, None, error) from None
    return runs, problem and error_at(name, None, problem)


def reader_without_data(texts: Sequence[str]) -> Reader:
    """The texts themselves must show what the values are."""
    texts = [without_markup(text) for text in texts]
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
    return Reader([Vocabulary(values, rows, (), has_groups)])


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
