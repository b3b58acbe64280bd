"""The first table of a Markdown text. Those that databases and org-mode print are much the same."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, pairwise

from vspace.dataset.formats.grid import Grid, Record
from vspace.dataset.table import Table
from vspace.text import markdown_cells

_MARKS = "*_`\\"


def markdown_grid(table: Table, head: list[str], rest: Iterator[str]) -> Grid | None:
    """The table under a row of names and a rule, or of rows between bars. None if there is none."""
    top = [(number, line) for number, line in enumerate(head, 1) if line.strip()]
    below = ((number, line) for number, line in enumerate(rest, len(head) + 1) if line.strip())
    for index, ((_, line), (_, under)) in enumerate(pairwise(top)):
        if "|" in line and not _is_rule(line) and _is_rule(under):
            if index and _is_in_the_midst(top[index - 1], top[index]):
                break
            rows = _records(table, chain(top[index + 2 :], below))
            records = chain([(top[index][0], markdown_cells(line))], rows)
            header = True if any(markdown_cells(line)) else None
            return Grid(records, _without_markup, _MARKS, header)
    barred = [line.strip() for _, line in top if "|" in line]
    if len(barred) > 1 and all(line[0] == line[-1] == "|" for line in barred):
        lines = dropwhile(lambda numbered: "|" not in numbered[1], chain(top, below))
        return Grid(_records(table, lines), _without_markup, _MARKS)
    return None


def _is_in_the_midst(above: tuple[int, str], row: tuple[int, str]) -> bool:
    """Whether the row goes on from another, so that a rule under it does not mark it as names."""
    is_next = above[0] + 1 == row[0] and not _is_rule(above[1])
    return (
        is_next and "|" in above[1] and len(markdown_cells(above[1])) == len(markdown_cells(row[1]))
    )


def _is_rule(line: str) -> bool:
    if line.strip("|+-=: \t") or ("|" not in line and "+" not in line):
        return False
    return "--" in line or "==" in line or ("-" in line and "+" not in line)


def _records(table: Table, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
    """A table ends at prose, or at the names of another."""
    previous, has_ended = 0, False
    for (number, line), (_, under) in pairwise(chain(lines, [(0, "")])):
        follows_gap, previous = 0 < previous < number - 1, number
        if _is_rule(line) and ("--" in line or "==" in line):  # A single - is a value.
            continue
        if "|" not in line:
            if not (has_ended or follows_gap or line.startswith("```")):
                table.note(f"the table ends above line {number}, which has no |.")
            has_ended = True
        elif has_ended or (follows_gap and _is_rule(under)):
            table.note(f"read the first table, and none from line {number} on. Join or move them.")
            return
        else:
            yield number, markdown_cells(line)


def _without_markup(cell: str) -> str:
    if emphasis := re.fullmatch(r"(\*{1,3}+|_{1,3}+)(.*[^*_\\])\1", cell):
        cell = emphasis[2]
    if code := re.fullmatch("`([^`]+)`", cell):
        return code[1]
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", cell)
