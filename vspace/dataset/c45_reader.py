"""C4.5's pair of files: the rows in .data or .test, and the attributes in .names."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vspace._util.errors import error_at
from vspace._util.files import read_lines, require_decoded
from vspace._util.prose import plural
from vspace.core.attributes import Attribute, Value
from vspace.dataset.grid import Grid, Record, read_grid
from vspace.dataset.kinds import make_nominal
from vspace.dataset.table import Column, Table

_UNUSABLE = ("ignore", "label", "date", "time", "timestamp")


class Names(NamedTuple):
    """The contents of a .names file."""

    source: str
    types: dict[str, list[str]]
    """What follows each column's name: its values, or a word such as continuous."""
    target: str
    """The column that is the class."""


def read_names(path: str, encoding: str | None) -> Names:
    """Many .names files are only prose. For those, the error says where they leave the format."""
    entries = _entries(read_lines(path, encoding))
    line, first = next(entries, (1, ":"))
    if len(_split(first, ":")) > 1:
        raise error_at(path, line, "expected the classes, as in: yes, no.")
    types: dict[str, list[str]] = {}
    for line, entry in entries:
        parts = _split(entry, ":")
        name = _plain(parts[0])
        values = [_plain(value) for value in _split(":".join(parts[1:]), ",") if value.strip()]
        if not name or name in types or not values:
            raise error_at(path, line, "expected a new attribute, as in: sky: sunny, rainy.")
        types[name] = values
    classes = [_plain(value) for value in _split(first, ",") if value.strip()]
    if len(classes) == 1 and classes[0] in types:  # C5.0 names the attribute that is the class.
        return Names(path, types, classes[0])
    if not types or len(classes) < 2:
        raise error_at(path, 1, "expected two or more classes, and then the attributes.")
    target = "class"
    while target in types:
        target += "_"
    return Names(path, types | {target: classes}, target)


def _entries(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """An entry ends at a period before a blank, or where a line starts the next."""
    start, parts = 1, list[str]()
    for number, line in enumerate(lines, 1):
        for index, text in enumerate(_split(_split(line, r"\|")[0], r"\.(?!\S)")):
            if parts and (index or len(_split(text, ":")) > 1):
                yield start, " ".join(parts)
                parts = []
            if text.strip():
                start = start if parts else number
                parts.append(text)
    if parts:
        yield start, " ".join(parts)


def _split(text: str, mark: str) -> list[str]:
    return re.split(rf"(?<!\\){mark}", text)


def _plain(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", " ".join(text.split()))


def read_c45(table: Table, lines: Iterable[str], names: Names, match_case: bool) -> None:
    read_grid(table, Grid(_records(lines), _plain, header=False), None, ())
    if len(table.columns) == len(names.types) - 1 and list(names.types)[-1] == names.target:
        del names.types[names.target]  # Rows that are yet to be classified.
        table.note(f"the rows have no class, or else lack an attribute of {names.source}.")
    if len(table.columns) != len(names.types):
        raise table.error(
            table.lines[0],
            f"the row has {plural(len(table.columns), 'value')}, but {names.source} declares "
            f"{len(names.types)}, with the class. Make the two agree.",
        )
    table.declared = table.named = True
    for column, (name, declared) in zip(table.columns, names.types.items(), strict=True):
        require_decoded(name + "".join(declared))
        _declare(table, column, name, declared, match_case)
        if name == names.target:
            table.label = column


def _records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        row = re.sub(r"(?<!\\)\.$", "", _split(line, r"\|")[0].strip())
        yield number, [cell.strip() for cell in _split(row, ",")]


def _declare(table: Table, column: Column, name: str, words: list[str], match_case: bool) -> None:
    kind = words[0].lower() if len(words) == 1 else ""
    column.attribute = Attribute(name)
    if kind in _UNUSABLE:
        column.unusable = f"is marked {kind}"
    elif re.fullmatch("discrete( [0-9]+)?", kind):
        make_nominal(table, column, match_case)
        column.unusable = "" if column.attribute.values else "has no values"
    else:
        values = tuple(dict.fromkeys(word.removeprefix("[ordered] ") for word in words))
        is_real = kind == "continuous"
        column.attribute = Attribute(name, kind="real") if is_real else Attribute(name, values)
        table.recode(column, lambda text: _read(column.attribute, str(text), match_case))


def _read(attribute: Attribute, text: str, match_case: bool) -> Value:
    is_inapplicable = text == "N/A" and text not in attribute.values
    return None if is_inapplicable else attribute.read(text, match_case)
