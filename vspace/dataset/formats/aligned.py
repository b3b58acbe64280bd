"""Tables as slides and books print them: with only blanks between the cells, or in brackets."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from vspace.dataset.formats.csv import cell_value
from vspace.dataset.formats.grid import Grid, Record
from vspace.dataset.table import Table
from vspace.text import QUOTED, cells, is_quoted

Span = tuple[int, int]

_WORD = re.compile(rf"(?:{QUOTED})(?!\S)|\S+")
_GAP = re.compile(r"\s{2,}|\t")
_SAMPLE = 100


def aligned_grid(lines: Iterable[str]) -> Grid:
    numbered = {n: line.rstrip() for n, line in enumerate(lines, 1) if not _is_filler(line)}
    texts = list(numbered.values())
    titles = _count_titles(texts[:_SAMPLE])
    rows = [[text.strip()] for text in texts[:titles]] + _split(texts[titles:])
    return Grid(zip(numbered, rows, strict=True), _value, "'\"")


def _is_filler(line: str) -> bool:
    """Whether the line is blank, a rule, or a Markdown fence."""
    return all(re.fullmatch("[-=]{2,}|```.*", word) for word in line.split())


def _value(cell: str) -> str:
    return cell[1:-1] if is_quoted(cell) and cell[0] == '"' else cell_value(cell)


def _count_titles(lines: list[str]) -> int:
    """The lines on top that have no wide gap, and do not keep to the columns below them."""
    count = next((i for i, line in enumerate(lines) if _GAP.search(line.strip())), 0)
    if not count or not all(_GAP.search(line.strip()) for line in lines[count:]):
        return 0
    columns, words = len(_spans(lines[count:])), len(_WORD.findall(lines[count - 1]))
    holds_names = words >= columns - 1 and len(_spans(lines[count - 1 :])) >= columns
    return count - 1 if holds_names and words > 1 else count


def _split(lines: list[str]) -> list[list[str]]:
    """By place where the columns line up, as only that shows an empty cell. Otherwise by blanks."""
    has_gaps = any(_GAP.search(line) for line in lines)
    spans = _spans(lines) if has_gaps else []
    by_place = _cut(lines, spans)
    if by_place and all(start - end > 1 for (_, end), (start, _) in pairwise(spans)):
        return by_place
    by_blanks = [_WORD.findall(line) for line in lines]
    if not has_gaps or len(set(map(len, by_blanks))) == 1:
        return by_blanks
    return by_place or [_GAP.split(line.strip()) for line in lines]


def _cut(lines: list[str], spans: list[Span]) -> list[list[str]]:
    """The cells in these places, or none if the lines do not keep to them."""
    if len(spans) < 2 or len(spans) * len(lines) > sum(map(len, lines)):
        return []
    rows = [[line[start:end].strip() for start, end in spans] for line in lines]
    has_stray_gap = any(_GAP.search(cell) for row in rows for cell in row)
    return rows if all(rows[0][1:]) and not has_stray_gap and "\t" not in "".join(lines) else []


def _spans(lines: list[str]) -> list[Span]:
    """The stretches between the places where every line is blank."""
    spans: list[Span] = []
    for start, end in sorted({word.span() for line in lines for word in _WORD.finditer(line)}):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    columns = spans[:1]
    for span in spans[1:]:
        # One blank parts two columns only if each line has something on both sides of it.
        is_close = span[0] - columns[-1][1] == 1
        if is_close and not (_is_filled(lines, columns[-1]) and _is_filled(lines, span)):
            columns[-1] = columns[-1][0], span[1]
        else:
            columns.append(span)
    return columns


def _is_filled(lines: list[str], span: Span) -> bool:
    return all(line[span[0] : span[1]].strip() for line in lines)


# Examples in brackets, such as x1 = <Sunny, Warm>, +

_NAME = r"[^\W\d]{0,8} ?[\d₀-₉]{1,4}(?:\s*+[=:.)]|\s)"
_IN_ANGLES = r"[<⟨〈]([^<>⟨⟩〈〉]++)(?<!,)[>⟩〉]"
_IN_OTHERS = r"\(([^(),]++,[^()]++)\)|\[([^][,]++,[^][]++)\]"
_CLASS = r"(?:\s*+(?:->|=>|[,;:=→]))?+\s*+([^\s,;<>⟨⟩〈〉()]*+)"
_EXAMPLE = rf"(?:{_NAME})?\s*+[<⟨〈(]?(?:{_IN_ANGLES}|{_IN_OTHERS}){_CLASS}[>⟩〉)]?[,;]?"


def are_in_brackets(lines: list[str]) -> bool:
    """Whether most of the lines are such examples. Others may hold a title, or the names."""
    rows = [_example(line) for line in lines[:_SAMPLE] if not _is_filler(line)]
    return 2 * sum(map(bool, rows)) > len(rows)


def bracketed_grid(table: Table, lines: Iterable[str]) -> Grid:
    def records() -> Iterator[Record]:
        has_begun = False
        for number, line in enumerate(lines, 1):
            if example := _example(line):
                has_begun = True
                yield number, example
            elif not _is_filler(line):
                if has_begun:
                    problem = "this line is not like the examples above. Write it as <a, b>, yes."
                    raise table.error(number, problem)
                yield number, _listed(line)

    table.note("read each line as values in brackets, and then the class.")
    return Grid(records(), _value, "'\"")


def _example(line: str) -> list[str]:
    """The values in the brackets, and then any class. Any other line gives none."""
    found = re.fullmatch(_EXAMPLE, line.strip())
    values = _listed(found[1] or found[2] or found[3]) if found else []
    if not found or len(values) < 2:
        return []
    return [*values, found[4].replace("−", "-").replace("–", "-")] if found[4] else values


def _listed(text: str) -> list[str]:
    return cells(text) if "," in text else _WORD.findall(text)
