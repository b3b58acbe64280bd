"""The first table of a Markdown text. Those that databases and org-mode print are much the same."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from vspace.dataset.grid import Grid, Record
from vspace.dataset.table import Table


def markdown_grid(table: Table, head: list[str], rest: Iterator[str]) -> Grid | None:
    """The table under a row of names and a rule, or of rows between bars. None if there is none."""
    lines = enumerate(chain(head, rest), 1)
    for index, (line, below) in enumerate(pairwise(head)):
        if "|" in line and not _is_rule(line) and _is_rule(below):
            records = _records(table, islice(lines, index, None))
            return Grid(records, _without_markup, header=True if any(_cells(line)) else None)
    barred = [line.strip() for line in head if "|" in line]
    if len(barred) > 1 and all(line[0] == line[-1] == "|" for line in barred):
        return Grid(_records(table, lines), _without_markup)
    return None


def _is_rule(line: str) -> bool:
    return "-" in line and ("|" in line or "+" in line) and not line.strip("|+-=: \t")


def _records(table: Table, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
    """A table ends at a line of prose, or where another starts."""
    rows, has_ended = 0, False
    for number, line in lines:
        if _is_rule(line) and (rows < 2 or "--" in line):  # Further down, - is a value.
            continue
        if "|" not in line:
            has_ended = rows > 0
        elif has_ended:
            table.note(f"read the first table, and none from line {number} on. Join or move them.")
            return
        else:
            rows += 1
            yield number, _cells(line)


def _cells(line: str) -> list[str]:
    inside = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", inside)]


def _without_markup(cell: str) -> str:
    if emphasis := re.fullmatch(r"(\*{1,3}+|_{1,3}+)(.*[^*_\\])\1", cell):
        cell = emphasis[2]
    if code := re.fullmatch("`([^`]+)`", cell):
        return code[1].replace("\\|", "|")
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", cell)
