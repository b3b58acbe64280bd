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
from vspace.text import QUOTED, plural, unquote

_UNUSABLE = ("ignore", "label", "date", "time", "timestamp")
# Quotes count only around a whole name or value, so that don't and 5" need none.
_QUOTED_OR_ESCAPED = rf"(?:^|(?<=[,:])|(?<=\.\s))\s*+({QUOTED})(?=\s*+(?:[,:|]|\.?$|\.[\s|]))|\\(.)"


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
    if len(entries) < 2 or ":" in entries[0][1]:
        return None
    classes, declarations = _list(entries[0][1]), [_declaration(text) for _, text in entries[1:]]
    if any(". " in value and len(value.split()) > 4 for value in classes):  # These are sentences.
        return None
    names_the_class = len(classes) == 1 and classes[0] in dict(declarations)  # As C5.0 may.
    if not all(declarations[0]) or not (len(classes) > 1 or names_the_class):
        return None
    types: dict[str, list[str]] = {}
    for (line, text), (name, values) in zip(entries[1:], declarations, strict=True):
        if re.search(r":.*\.\s[^,]*:", text):
            problem = "it is not clear which period ends an attribute. Give each a line of its own."
            raise error_at(path, line, problem)
        if not name or name in types or not values:
            raise error_at(path, line, "expected a new attribute, such as: sky: sunny, rainy.")
        types[name] = values
    for line, text in entries:
        try:
            require_decoded(_plain(text))
        except InputError as error:
            raise error_at(path, line, error) from None
    if names_the_class:
        return Names(path, types, classes[0])
    target = "class"
    while target in types:
        target += "_"
    return Names(path, types | {target: classes}, target)


def _declaration(entry: str) -> tuple[str, list[str]]:
    name, _, values = entry.partition(":")
    return _plain(name), _list(values)


def _list(text: str) -> list[str]:
    return [_plain(value) for value in text.split(",") if value.strip()]


def _entries(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """An entry ends at a period at the end of a line, or where the next attribute starts."""
    start, parts = 1, list[str]()
    is_unfinished = True  # At first, the classes are still to come.
    for number, line in enumerate(lines, 1):
        for text in filter(None, _entries_in(_masked(line), is_unfinished)):
            if parts and ":" in text:
                yield start, " ".join(parts)
                parts = []
            start = start if parts else number
            parts.append(text.removesuffix("."))
            is_unfinished = text.endswith((",", ":"))
            if text.endswith("."):
                if entry := " ".join(parts).strip():
                    yield start, entry
                parts = []
    if parts:
        yield start, " ".join(parts)


def _entries_in(line: str, starts_with_values: bool) -> Iterator[str]:
    """Only a period between values and a name parts two entries: not St. Louis or No. of legs."""
    start = position = 0
    for index, text in enumerate(line.split(":")[:-1]):
        last_value = text.rfind(",") + 1
        periods = [found.end() for found in re.finditer(r"\.\s+(?=\S)", text[last_value:])]
        if len(periods) == 1 and (index or starts_with_values):
            end = position + last_value + periods[0]
            yield line[start:end].strip()
            start = end
        position += len(text) + 1
    yield line[start:].strip()


def _masked(line: str) -> str:
    """The line without its comment. Quoted and escaped text is hidden, so it separates nothing."""

    def mask(found: re.Match[str]) -> str:
        text = unquote(found[1]) if found[1] else found[2]
        return f"\0{text.encode(errors='surrogatepass').hex()}\0"

    if "'" in line or '"' in line or "\\" in line:
        line = re.sub(_QUOTED_OR_ESCAPED, mask, line)
    return line.partition("|")[0].strip()


def _plain(text: str) -> str:
    """The value that a masked text stands for."""
    parts = " ".join(text.split()).split("\0")
    parts[1::2] = [bytes.fromhex(part).decode(errors="surrogatepass") for part in parts[1::2]]
    return "".join(parts)


def read_c45(table: Table, lines: Iterable[str], names: Names, match_case: bool) -> None:
    read_grid(table, Grid(_records(lines), _plain, "\0 \t", header=False), None, ())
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
        yield number, [cell.strip() for cell in _masked(line).removesuffix(".").split(",")]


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
