"""C4.5's pair of files: the rows in .data or .test, and the attributes in .names."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vspace.core.examples import Attribute, Value
from vspace.dataset.columns import make_nominal
from vspace.dataset.formats.grid import Grid, Record, read_grid
from vspace.dataset.table import Column, Table
from vspace.errors import InputError, error_at
from vspace.files import read_lines, require_decoded
from vspace.text import plural

_UNUSABLE = ("ignore", "label", "date", "time", "timestamp")


class Names(NamedTuple):
    """The contents of a .names file."""

    source: str
    types: dict[str, list[str]]
    """What follows each column's name: its values, or a word such as continuous."""
    target: str
    """The column that is the class."""


def read_names(path: str, encoding: str | None) -> Names | None:
    """None if the file does not start with classes and an attribute: many are only prose."""
    entries = list(_entries(read_lines(path, encoding)))
    if len(entries) < 2 or len(_split(entries[0][1], ":")) > 1:
        return None
    classes, declarations = _list(entries[0][1]), [_declaration(text) for _, text in entries[1:]]
    names_the_class = len(classes) == 1 and classes[0] in dict(declarations)  # As C5.0 may.
    if not all(declarations[0]) or not (len(classes) > 1 or names_the_class):
        return None
    types: dict[str, list[str]] = {}
    for (line, _), (name, values) in zip(entries[1:], declarations, strict=True):
        if not name or name in types or not values:
            raise error_at(path, line, "expected a new attribute, such as: sky: sunny, rainy.")
        types[name] = values
    for line, text in entries:
        try:
            require_decoded(text)
        except InputError as error:
            raise error_at(path, line, error) from None
    if names_the_class:
        return Names(path, types, classes[0])
    target = "class"
    while target in types:
        target += "_"
    return Names(path, types | {target: classes}, target)


def _declaration(entry: str) -> tuple[str, list[str]]:
    name, *rest = _split(entry, ":")
    return _plain(name), _list(":".join(rest))


def _list(text: str) -> list[str]:
    return [_plain(value) for value in _split(text, ",") if value.strip()]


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
    read_grid(table, Grid(_records(lines), _plain, "\\ \t", header=False), None, ())
    if len(table.columns) == len(names.types) - 1 and list(names.types)[-1] == names.target:
        table.columns.append(Column(Attribute(""), len(names.types)))  # Rows yet to be classified.
        table.columns[-1].extend(bytes(len(table)))
        table.note(f"the rows have no class, or else lack an attribute of {names.source}.")
    if len(table.columns) != len(names.types):
        raise table.error(
            table.lines[0],
            f"the row has {plural(len(table.columns), 'value')}, but {names.source} declares "
            f"{len(names.types)}, with the class. Make the two agree.",
        )
    table.declared = table.named = True
    for column, (name, declared) in zip(table.columns, names.types.items(), strict=True):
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
