"""Tables, spelled out. A cell becomes a sentence: its column's heading, a colon, the cell."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from vspace.answers.tokens import Token

Cell = list[Token]
Row = list[Cell]

_LABELS = frozenset(["label", "specific", "general", "hypothesis", "find-s"])


class _Table(NamedTuple):
    end: int
    rows: Sequence[Row] = ()
    notes: Sequence[list[Token]] = ()
    """The lines of prose that stand between its rows."""


def without_tables(tokens: Sequence[Token]) -> list[Token]:
    lines = [
        list(line)
        for is_end, line in groupby(tokens, lambda token: token.kind == "newline")
        if not is_end
    ]
    done: list[Token] = []
    start = 0
    while start < len(lines):
        end, table, notes = _table_at(lines, start)
        for line in [*_sentences(table), *notes] if table else lines[start:end]:
            done += [*line, Token("newline", line[-1].line)]
        start = end
    return done


def _table_at(lines: Sequence[list[Token]], start: int) -> _Table:
    """The table that has this line as its heading, with S and G as columns."""
    if len(lines[start]) < 4 and (found := _one_cell_a_line(lines, start)):
        return found
    if not _has(lines[start], "cell", "gap"):
        return _Table(start + 1)
    border = "cell" if any(token.kind == "cell" for token in lines[start]) else "gap"
    heading = _cells(lines[start], border)
    names_both = sum(_has(cell, "label", "specific", "general") for cell in heading) > 1
    is_a_sentence = _has(lines[start], "stop") and not (names_both and border == "cell")
    if len(heading) < 2 or is_a_sentence or _has(lines[start], "value", "row", "equals"):
        return _Table(start + 1)
    if border == "gap" and not (names_both and max(map(len, heading)) < 4):  # It may be prose.
        return _Table(start + 1)
    rows, notes, end = [heading], [], start + 1
    for line in (lines[index] for index in range(start + 1, len(lines))):
        row = _cells(line, border)
        if _is_heading(row) and len(rows) == 1:
            break
        extra = [token for cell in row[: max(0, len(row) - len(heading) + 1)] for token in cell]
        if border == "gap" and len(row) > len(heading) and not _has(extra, "value"):
            row[: len(row) - len(heading) + 1] = [extra]  # An example, with blanks in it.
        if len(row) == len(heading) or (border == "cell" and len(row) > 1):
            rows += [] if _is_rule(line) else [row]
            if len(row) < len(heading) - (not heading[-1]) and _has(line, "value"):
                notes.append([Token("fragment", line[0].line)])  # The row may be cut in two.
        elif len(rows) > 1 and all(token.kind in ("value", "bullet", "comma") for token in line):
            # A cell of several lines. Only G has that many members.
            is_G = [_has(cell, "general") or "G" in (t.text for t in cell) for cell in heading]
            rows[-1][min(is_G.index(True) if any(is_G) else -1, len(rows[-1]) - 1)] += line
        elif not _is_rule(line):
            later = (_cells(other, border) for other in lines[end + 1 : end + 3])
            goes_on = any(len(r) == len(heading) > 2 and not _is_heading(r) for r in later)
            if not (goes_on and _has(line, "unknown")):
                break
            notes.append(line)
            end += 1
            continue
        if not any(map(_is_label, [*heading, row[0]])) and not _is_rule(line):
            return _Table(start + 1)
        end += 1
    if not any(map(_is_label, heading)):
        rows = [list(column) for column in zip_longest(*rows, fillvalue=[])]
    is_a_table = len(rows) > 1 and any(map(_is_label, rows[0]))
    return _Table(end, rows, notes) if is_a_table else _Table(start + 1)


def _one_cell_a_line(lines: Sequence[list[Token]], start: int) -> _Table | None:
    """A table of step, S and G, as a word processor pastes it. Only G has several lines."""
    heading = list(lines[start : start + 3])
    if [[token.text for token in line] for line in heading[1:]] != [["S"], ["G"]]:
        return None
    rows, end = [heading], start + 3
    while end < len(lines) and not _has(lines[end], "label", "unknown"):
        line = lines[end]
        if [token.kind for token in line] == ["number"]:
            rows.append([line])
        elif len(rows) > 1 and len(rows[-1]) < 3:
            rows[-1].append(list(line))
        elif len(rows) > 1 and _has(line, "value"):
            rows[-1][-1] += line
        else:
            break
        end += 1
    return _Table(end, rows) if len(rows) > 1 and all(len(row) == 3 for row in rows) else None


def _cells(line: Sequence[Token], border: str) -> Row:
    cells: Row = [[]]
    for token in line:
        if token.kind == border:
            cells.append([])
        elif token.kind not in ("gap", "bullet") or token.text.strip():
            cells[-1].append(token)
    has_left_border = not cells[0] and any(token.text == "|" for token in line[:2])
    return cells[has_left_border:] if len(cells) > 1 else cells


def _sentences(rows: Sequence[Row]) -> Iterator[list[Token]]:
    heading = rows[0]
    is_numbered = False  # Then a row with a blank first cell goes on with the row above.
    for row in rows[1:]:
        goes_on = is_numbered and not row[0]
        is_numbered = is_numbered or (bool(row[0]) and not _is_label(heading[0]))
        line = next((cell[0].line for cell in row if cell), 0)
        for name, cell in zip_longest(heading, row, fillvalue=list[Token]()):
            if not cell and _is_label(name) and line and not goes_on and not _has(name, "unknown"):
                cell = [Token("minus", line)]
            if cell:
                link = Token("add" if goes_on and not _has(name, "remove") else "colon", line)
                is_more = goes_on and _is_label(name) and len(name) < 3
                words = [t._replace(line=line) for t in name if not is_more or t.kind in _LABELS]
                yield [*words, *[link] * bool(name), *cell, Token("stop", cell[-1].line)]


def _is_label(cell: Cell) -> bool:
    return len(cell) < 7 and _has(cell, *_LABELS) and not _has(cell, "value", "row", "equals")


def _is_heading(row: Row) -> bool:
    return sum(map(_is_label, row)) > 1


def _is_rule(line: Sequence[Token]) -> bool:
    signs = ("cell", "minus", "colon", "plus", "gap", "equals", "bullet")
    return all(token.kind in signs for token in line)


def _has(tokens: Sequence[Token], *kinds: str) -> bool:
    return not {token.kind for token in tokens}.isdisjoint(kinds)
