"""From the phrases on a PDF's pages to lines, columns and tables.

A PDF says where each letter is, and in which order the letters were drawn. Programs draw in reading
order: cell after cell, and column after column. So a page is cut into rows, and a row into cells,
only where the places and the order agree. Where they do not, the page needs a person.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from vspace.answers.documents.pdf_phrases import (
    BLANK,
    WIDE,
    Block,
    Page,
    Phrase,
    Rules,
    in_doubt,
    phrases_of,
)
from vspace.answers.documents.plain import raised, table

_TEXT_COLUMN = 8
"""A first cell with so many lines is a column of text, and no part of a table."""
_MAX_COLUMNS = 64
_PAGE_NUMBER = r"[-– ]*((?i:page|p\.|seite|página|pagina) )?{}( ?(/|of|von|de|sur|di) ?\d+)?[-– ]*"
_WRAP = "\v"
"""Stands where a line was full, until it is known whether a word was cut there."""


Span = tuple[float, float]


def text_of_pages(pages: Sequence[Page]) -> str:
    rules = {page.number: Rules(page.lines) for page in pages}
    blocks = [list(phrases_of(page, rules[page.number])) for page in pages]
    rows = [
        row
        for page, block in zip(pages, _without_margins(pages, blocks), strict=True)
        for row in _rows(block, rules[page.number])
    ]
    if not rows:
        return ""
    box = pages[0].box
    edge = max(box.left + 0.7 * (box.right - box.left), *(_right(row) for row in rows))
    text = _unwrapped(_Layout(rules).text(rows, edge))
    # Plain LaTeX prints < and > as these signs.
    return re.sub(r"¡([^¡¿!,]*+,[^¡¿!]*+)¿", r"<\1>", text)


def _without_margins(pages: Sequence[Page], blocks: list[Block]) -> Iterator[Block]:
    """Leave out page numbers, and what every page repeats: these would cut a step in two."""
    margins = [dict(_margins(page, block)) for page, block in zip(pages, blocks, strict=True)]
    counts = Counter(key for margin in margins for key in margin)
    for page, block, margin in zip(pages, blocks, margins, strict=True):
        left_out: set[Phrase] = set()
        for (text, base), line in margin.items():
            is_title = page.number == 1 and base < page.box.middle
            if not text or (counts[text, base] == len(pages) > 1 and not is_title):
                left_out.update(line)
        yield [phrase for phrase in block if phrase not in left_out]


def _margins(page: Page, block: Block) -> Iterator[tuple[tuple[str, int], Block]]:
    """The first and the last line if they stand apart, by their place and their other text."""
    lines, box = _lines(block), page.box
    number, margin = re.compile(_PAGE_NUMBER.format(page.number)), (box.bottom - box.top) / 5
    for line, inner in (lines[:2], lines[:-3:-1]) if len(lines) > 1 else ():
        base, size = line[0].base, line[0].size
        if box.top + margin < base < box.bottom - margin or abs(base - inner[0].base) < 1.6 * size:
            continue
        text = " ".join(part for part in _joined(line).split("\t") if not number.fullmatch(part))
        if not re.search(r"[=<⟨{\[?]|^[SGh]\d*\b", text):
            yield (text, round(base)), line


def _lines(phrases: Iterable[Phrase]) -> list[Block]:
    """The phrases by their places alone: from top to bottom, and then from left to right."""
    lines: list[Block] = []
    bottom = float("-inf")
    for phrase in sorted(phrases, key=lambda phrase: phrase.top):
        if phrase.top > bottom:
            lines.append([])
        lines[-1].append(phrase)
        bottom = max(bottom, phrase.base + 0.05 * phrase.size)
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def _bands(phrases: Block) -> list[Block]:
    """Cut between lines, except where the drawing goes back up to a new cell or column."""
    lines = _lines(phrases)
    line_of = {phrase: i for i, line in enumerate(lines) for phrase in line}
    reach = list(range(len(lines)))
    started: set[int] = set()
    for before, phrase in pairwise(sorted(phrases)):
        lower, upper = line_of[before], line_of[phrase]
        started.add(lower)
        if upper in started or phrase.left > (before.left + before.right) / 2:
            reach[upper] = max(reach[upper], lower)
    bands: list[Block] = []
    for i, reached in enumerate([-1, *accumulate(reach, max)][:-1]):
        if reached < i:
            bands.append([])
        bands[-1] += lines[i]
    return [sorted(band) for band in bands]


def _rows(phrases: Block, rules: Rules) -> list[Block]:
    """The lines of text and the rows of tables. Columns of text together are one row."""
    rows: list[Block] = []
    cells: list[Block] = []
    for band in _bands(phrases):
        if (
            rows
            and _is_under_last_cell(band, cells)
            and band[0].base - rows[-1][-1].base < 2.5 * band[0].size
            and not rules.part(rows[-1][-1:], band, band[0].left + 1)
        ):
            rows[-1] += band
        else:
            rows.append(band)
            cells = _cells(band)
    return rows


def _is_under_last_cell(band: Block, cells: list[Block]) -> bool:
    """The lower lines of a row's last cell have nothing beside them, and so are cut off."""
    left = _left(band)
    above = [cell for cell in cells if _right(cell) > left]
    if not 0 < len(above) < len(cells):
        return False
    # A line that is stretched to fill its cell looks like several cells.
    return len(above) == 1 or (len(_lines(above[0])) == 1 and _is_open(_letters(above[0])))


def _cells(row: Block) -> list[Block]:
    """Cut where all that was drawn before is to the left of all that was drawn after."""
    rights = accumulate((phrase.right for phrase in row), max)
    lefts = list(accumulate((phrase.left for phrase in reversed(row)), min))[::-1]
    cuts = [i for i, right in enumerate(rights, 1) if i < len(row) and right < lefts[i] + 0.5]
    return [row[start:end] for start, end in pairwise([0, *cuts, len(row)])]


class _Columns(NamedTuple):
    """What some rows fill from left to right, and the gaps that plainly part two cells of a row."""

    filled: list[Span]
    gaps: list[Span]

    def plus(self, other: "_Columns") -> "_Columns | None":
        """None if one of the gaps is filled in by other rows, so that these are not one table."""
        filled: list[Span] = []
        for left, right in sorted(self.filled + other.filled):
            if filled and left < filled[-1][1] + 0.5:
                filled[-1] = (filled[-1][0], max(right, filled[-1][1]))
            else:
                filled.append((left, right))
        free = [(one[1], next_one[0]) for one, next_one in pairwise(filled)]
        gaps = set()
        for left, right in self.gaps + other.gaps:
            if not (parts := [part for part in free if part[0] < right and left < part[1]]):
                return None
            gaps.add((max(left, parts[0][0]), min(right, parts[-1][1])))
        return _Columns(filled, sorted(gaps))

    def borders(self) -> list[float]:
        """The fewest places that cut every gap."""
        borders: list[float] = []
        for left, right in sorted(self.gaps, key=lambda gap: gap[1]):
            if not borders or borders[-1] < left:
                borders.append(right - 0.25)
        return borders


class _Layout:
    def __init__(self, rules: dict[int, Rules]) -> None:
        self._rules = rules

    def text(self, rows: list[Block], edge: float) -> str:
        """`edge` is where a full line ends."""
        parts, at = [], 0
        while at < len(rows):
            end, borders = self._table_from(rows, at)
            if end > at + 1:
                parts.append(self._table(rows[at:end], borders))
            else:
                is_wrapped = end < len(rows) and _is_wrapped(rows[at], rows[end], edge)
                parts.append(self._row(rows[at]) + (_WRAP if is_wrapped else "\n"))
            at = end
        return "".join(parts)

    def _block(self, block: Block, edge: float) -> str:
        return self.text(_rows(block, self._rules[block[0].page]), edge).rstrip("\n")

    def _row(self, row: Block) -> str:
        """A row that is no part of a table: one line, or columns of text."""
        cells, lines = _cells(row), _lines(row)
        if len(lines) == 1 and _is_one_line(lines[0]):
            return _joined(lines[0])
        if len(cells) > 1:
            return "\n".join(self._block(cell, _right(cell)) for cell in cells)
        # Small parts, such as the numbers of a list, may have been drawn after the rest.
        is_one_column = max(map(_left, lines)) < min(map(_right, lines)) + 4 * row[0].size
        if is_one_column and all(_is_one_line(x) and "\t" not in _joined(x) for x in lines):
            return "\n".join(map(_joined, lines))
        raise in_doubt(row[0].page, "has text side by side whose order is not sure")

    def _columns(self, row: Block, may_be_heading: bool = False) -> _Columns:
        cells, rules = _cells(row), self._rules[row[0].page]
        is_heading = may_be_heading and _letters(row).replace(" ", "").isalnum()
        gaps: list[Span] = []
        depths = list(accumulate(_depth(_letters(cell)) for cell in cells))
        for (before, cell), depth in zip(pairwise(cells), depths, strict=False):
            left, right, first = _right(before), _left(cell), cell[0]
            if ruled := rules.upright(left, right, first.top):
                gaps += [(x - 0.5, x + 0.5) for x in ruled]
            elif depth > 0 and depths[-1] == 0:  # A bracket that the row closes later.
                continue
            elif is_heading or right - left > WIDE * first.size or before[-1].top > before[0].base:
                gaps.append((left, right))
        return _Columns([(_left(cell), _right(cell)) for cell in cells], gaps)

    def _table_from(self, rows: list[Block], start: int) -> tuple[int, list[float]]:
        """Where the table that starts with this row ends, and the borders of its columns."""
        columns, end = self._columns(rows[start], may_be_heading=True), start + 1
        if not 0 < len(columns.gaps) < _MAX_COLUMNS or _first_cell(rows[start], columns) > 3:
            return end, []
        while end < len(rows) and _first_cell(rows[end], columns) < _TEXT_COLUMN:
            row, borders = self._columns(rows[end]), columns.borders()
            places = {bisect_right(borders, left) for left, _ in row.filled}
            is_row = row.gaps or len(places) > 1 or (end > start + 1 and places != {0})
            wider = columns.plus(row)
            if row.gaps and not wider and rows[end][0].text.isdigit():  # The next step.
                raise in_doubt(rows[end][0].page, "has a table whose cells run into each other")
            if not is_row or not wider:
                break
            if end > start + 2 and len(wider.borders()) > len(borders):  # Another table starts.
                break
            columns, end = wider, end + 1
        borders = columns.borders()
        # Lines that are stretched to the margin have wide gaps too, but inside their brackets.
        firsts = (_letters(p for p in row if p.left < borders[0]) for row in rows[start:end])
        return (start + 1, []) if all(map(_is_open, firsts)) else (end, borders)

    def _table(self, rows: list[Block], borders: list[float]) -> str:
        self._require_no_merged_cells(rows, borders)
        texts: list[list[str]] = []
        for above, row in pairwise([rows[0], *rows]):
            cells: list[Block] = [[] for _ in range(len(borders) + 1)]
            for phrase in row:
                cells[bisect_right(borders, phrase.left)].append(phrase)
            new = [self._cell(cell) for cell in cells]
            # A row goes on after the end of a page, or was wrapped by hand.
            is_cut = above[0].page != row[0].page and not all(new[1:])
            if texts and not new[0] and (is_cut or any(map(_is_open, texts[-1]))):
                texts[-1] = [_cell_text(pair) for pair in zip(texts[-1], new, strict=True)]
            else:
                texts.append(new)
        # A double line has an empty column inside it.
        return table(zip(*filter(any, zip(*texts, strict=True)), strict=True))

    def _cell(self, cell: Block) -> str:
        lines = _lines(cell)
        if not all(map(_is_one_line, lines)) or self._has_border_inside(lines):
            raise in_doubt(cell[0].page, "has a table whose cells are not sure")
        return _cell_text(map(_joined, lines))

    def _has_border_inside(self, lines: list[Block]) -> bool:
        return any(
            self._rules[above[0].page].part(above, below, _left(above) - 1)
            for above, below in pairwise(lines)
        )

    def _require_no_merged_cells(self, rows: list[Block], borders: list[float]) -> None:
        """A line that stops short shows a cell that belongs to several steps."""
        places = [min(map(_left, rows)) + 1, *(x + 4 for x in borders)]
        lines = [
            [self._rules[above[0].page].part(above, below, x) for x in places]
            for above, below in pairwise(rows)
            if above[0].page == below[0].page
        ]
        if any(map(all, lines)) and any(ruled[0] and not all(ruled) for ruled in lines):
            raise in_doubt(rows[0][0].page, "has a table with merged cells")


def _letters(block: Iterable[Phrase]) -> str:
    return "".join(phrase.text for phrase in block)


def _left(block: Block) -> float:
    return min(phrase.left for phrase in block)


def _right(block: Block) -> float:
    return max(phrase.right for phrase in block)


def _first_cell(row: Block, columns: _Columns) -> int:
    """The number of lines in the row's first column."""
    border = columns.borders()[0]
    return len(_lines(phrase for phrase in row if phrase.left < border))


def _is_one_line(line: Block) -> bool:
    """Whether no phrase stands over another, and none is between two lines."""
    size, bases = max(p.size for p in line), [phrase.base for phrase in line]
    is_apart = all(one.right < other.left + size / 2 for one, other in pairwise(line))
    return is_apart and max(bases) - min(bases) < 0.8 * size


def _joined(line: Block) -> str:
    parts = [line[0].text]
    for before, phrase in pairwise(line):
        gap = (phrase.left - before.right) / max(before.size, phrase.size)
        is_raised = phrase.size < 0.9 * before.size and phrase.base < before.base - before.size / 5
        parts.append("\t" if gap > WIDE else " " if gap > BLANK else "")
        parts.append(raised(phrase.text) if is_raised else phrase.text)
    return "".join(parts)


def _cell_text(lines: Iterable[str]) -> str:
    text = ""
    for line in filter(None, lines):
        text += (_WRAP if _is_open(text[-500:]) or text.endswith("-") else "\n") + line
    return text.strip()


def _is_open(text: str) -> bool:
    """Whether the text stops inside a hypothesis or a set."""
    return _depth(text) > 0 or text.endswith(",")


def _depth(text: str) -> int:
    """How many more brackets the text opens than it closes. Comparisons and arrows are none."""
    text = re.sub(r"[<>]=|[-=]>|[<>] ?-?\d+(?![\d,])", "", text)
    return sum(map(text.count, "([{<⟨〈¡")) - sum(map(text.count, ")]}>⟩〉¿"))


def _is_wrapped(row: Block, below: Block, edge: float) -> bool:
    """Whether a sentence or a hypothesis goes on in the next line, because this one was full."""
    last, first = row[-1], below[0]
    word = first.text.partition(" ")[0]
    width = (first.right - first.left) * (len(word) + 2) / max(1, len(first.text))
    is_next = last.page != first.page or 0 < first.base - last.base < 1.6 * last.size
    is_unfinished = last.text[-1:].isalpha() or last.text.endswith((",", "-", "="))
    return is_next and last.right + width > edge and (is_unfinished or _is_open(_joined(row)))


def _unwrapped(text: str) -> str:
    """The rest of the text shows whether a word was cut at the end of a line."""
    with_hyphen = set(re.findall(r"\b(?=(\w++-\w+))", text))
    words = Counter(re.findall(r"\w+", text))

    def join(match: re.Match[str]) -> str:
        start, hyphen, end = match.groups()
        if hyphen:
            is_cut = (start + end).isalpha() and f"{start}-{end}" not in with_hyphen
        else:
            is_cut = words[start + end] >= min(words[start], words[end])
        return start + ("" if is_cut else hyphen or " ") + end

    return re.sub(rf"\b(\w++)(-?){_WRAP}(\w+)", join, text).replace(_WRAP, " ")
