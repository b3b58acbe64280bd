"""The layouts that a program may expect, the likeliest first."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from vspace.core.examples import Attribute, folded
from vspace.dataset import Reading, read_dataset
from vspace.errors import VspaceError
from vspace.verification import clues, layouts
from vspace.verification.handover import DATA_ENDINGS
from vspace.verification.layouts import ID_NAME, Layout, OwnData
from vspace.verification.programs import Program
from vspace.verification.trials import plain_attributes

_USUAL_LABELS = "yes,no Yes,No 1,0 Y,N True,False positive,negative +,- YES,NO"
_ENJOYSPORT = (
    "Sky Sunny Rainy, AirTemp Warm Cold, Humidity Normal High, Wind Strong, Water Warm Cool, "
    "Forecast Same Change"
)
"""Only the values in the book's table. Programs differ on the others."""
_UNSAFE_VALUE = re.compile(r"(?i)|[-+.\d]+|na|n/a|nan|none|null|true|false|.*[^\w -].*")
"""pandas changes these, or they may be taken for a sign or a marker."""
_MOST_VALUES = 3
USUAL_WIDTH = 6
_EASY_WIDTHS = range(3, 9)


def tables_in(name: str, content: bytes) -> list[OwnData]:
    """The ways to understand one of the student's files, if it is a table."""
    if not name.lower().endswith((".arff", ".xlsx")):
        text = content.decode("utf-8-sig", "replace")
        # A program may skip a blank first line, and would then seem to lose a row of ours.
        return layouts.in_text(text) if text.partition("\n")[0].strip() else []
    with tempfile.TemporaryDirectory() as folder, suppress(VspaceError):
        path = Path(folder, "data" + Path(name).suffix)
        path.write_bytes(content)
        return layouts.in_text(read_dataset(path, Reading(), False).to_csv())
    return []


def like_own(tables: Sequence[OwnData], source: str) -> Iterator[Layout]:
    """Each table's layout, first with plain attributes, whose three values expose more mistakes.

    The number of attributes stays if it can. A program may count on it in only a few cases.
    """
    listed = {word for words in clues.word_lists(source) for word in words}
    for layout, trial in tables:
        own = tuple(map(_with_few_values, trial.attributes))
        plain = plain_attributes(len(own) if len(own) in _EASY_WIDTHS else USUAL_WIDTH)
        safe = tuple(
            replace(attribute, values=other.values)
            if any(map(_UNSAFE_VALUE.fullmatch, attribute.values))
            else attribute
            for attribute, other in zip(own, plain_attributes(len(own)), strict=True)
        )
        knows_values = any(not listed.isdisjoint(attribute.values) for attribute in own)
        choices = (safe, own, plain) if knows_values else (plain, safe, own)
        # A right learner may take its own file's header for a negative, and never notice.
        for header, attributes in product(dict.fromkeys([layout.header, False]), choices):
            yield layout._replace(attributes=attributes, header=header)


def _with_few_values(attribute: Attribute) -> Attribute:
    spellings = {folded(value): value for value in reversed(attribute.values)}
    values = [v for v in attribute.values if v in spellings.values() and v not in ("", "?")]
    return replace(attribute, values=tuple(values[:_MOST_VALUES]) or ("same",))


def guesses(program: Program) -> Iterator[Layout]:
    """From the tables that came with the program, and then from the strings in its source."""
    source = program.source
    files = [name for name in program.files if name.lower().endswith(DATA_ENDINGS)][:5]
    tables = [tables_in(name, program.files[name]) for name in files] if program.cells else []
    likeliest = [ways[0] for ways in [*tables, *clues.tables(source)] if ways]
    own = list(like_own(likeliest[:2], source))
    yield from own if program.cells else [Layout()]
    columns = clues.column_names(source)
    ids = [name for name in columns if ID_NAME.fullmatch(name)]
    usual = [tuple(pair.split(",")) for pair in _USUAL_LABELS.split()]
    labels = [*clues.labels(source), *(layout.labels for layout in own)]
    first = plain_attributes(USUAL_WIDTH) if program.cells else None
    attributes = [first, *(layout.attributes for layout in own[:3]), *_attributes(source)]
    shapes: list[dict[str, Any]] = [{}, {"id_name": [*ids, "id"][0]}, {"class_first": True}]
    ends = [words[-1] for words in clues.word_lists(source) if len(words) > 3]
    class_names = [name for name in [*reversed(columns), *ends] if name not in ids][:4]
    choices = [
        _ranked("labels", labels[:8] or usual, step=2 if labels else 0.4),
        _ranked("attributes", attributes, step=0.5),
        _ranked("header", [True, False], step=0.4),
        _ranked("separator", [*clues.separators(source)[:2], ","], step=1),
        _ranked("class_name", [*class_names, "class", "EnjoySport"], step=1 if class_names else 4),
        _ranked("last_newline", [True, False], step=0.5 if "split" in source else 9),
        [(0, shapes[bool(ids)]), (1.5, shapes[not ids]), (2, shapes[2])],
    ]
    for chosen in sorted(product(*choices), key=lambda chosen: sum(cost for cost, _ in chosen)):
        yield Layout(**{name: value for _, fields in chosen for name, value in fields.items()})


def _ranked(name: str, values: Sequence[Any], step: float) -> list[tuple[float, dict[str, Any]]]:
    """Each value is less likely than the one before it, by `step`."""
    return [(place * step, {name: value}) for place, value in enumerate(dict.fromkeys(values))]


def _attributes(source: str) -> list[tuple[Attribute, ...]]:
    words = _ENJOYSPORT.lower() if "sunny" in source else _ENJOYSPORT
    enjoysport = tuple(
        Attribute(name, tuple(values)) for name, *values in map(str.split, words.split(","))
    )
    lists = [words for words in clues.word_lists(source) if 2 < len(words) <= 12][:2]
    named = [
        tuple(replace(a, name=n) for a, n in zip(plain_attributes(len(kept)), kept, strict=True))
        for names in lists
        for kept in (names, names[:-1])
    ]
    widths = sorted([4, 5, 3, 7, 2, 8], key=lambda n: not re.search(rf"\b{n}\b", source))
    domains = list(clues.domains(source))
    likely = [*domains[:1], *named[:2], enjoysport, *domains[1:], *named[2:]]
    return [*likely, *map(plain_attributes, widths)]
