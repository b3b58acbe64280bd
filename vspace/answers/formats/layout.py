"""From the letters on a PDF's pages to lines, columns and tables.

A PDF says where each letter is, and in which order the letters were drawn. Programs draw in reading
order: cell after cell, and column after column. So a page is cut into rows, and a row into cells,
only where the places and the order agree. Where they do not, the page needs a person.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median_low
from typing import NamedTuple

from vspace.answers.formats.plain import raised, table
from vspace.errors import InputError

# Gaps between letters, as parts of the font's size.
_BLANK = 0.15
_WIDE = 0.9
_TEXT_COLUMN = 8
"""A first cell with so many lines is a column of text, and no part of a table."""
_PAGE_NUMBER = r"[-– ]*((?i:page|p\.|seite|página|pagina) )?{}( ?(/|of|von|de|sur|di) ?\d+)?[-– ]*"
_WRAP = "\v"
"""Stands where a line was full, until it is known whether a word was cut there."""


class Box(NamedTuple):
    """In points. y grows downwards."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Letter(NamedTuple):
    text: str
    left: float
    right: float
    base: float
    size: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return self.base - 0.3 * self.size


class Page(NamedTuple):
    number: int
    box: Box
    letters: list[Letter]
    """In the order in which they were drawn."""
    lines: list[Box]
    has_picture: bool


class _Phrase(NamedTuple):
    """Letters that follow each other on one line. Phrases sort in the order of drawing."""

    page: int
    order: int
    text: str
    left: float
    right: float
    base: float
    size: float

    @property
    def top(self) -> float:
        return self.base - 0.6 * self.size


Block = list[_Phrase]
Span = tuple[float, float]


def in_doubt(page: int, why: str) -> InputError:
    return InputError(
        f"page {page} {why}, so it needs a person to read it. "
        "Or hand in the document that the PDF was made from."
    )


def text_of_pages(pages: Sequence[Page]) -> str:
    rules = {page.number: _Rules(page.lines) for page in pages}
    blocks = [list(_phrases(page, rules[page.number])) for page in pages]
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


class _Rules:
    """The straight lines on a page: borders, underlines, and strokes through text."""

    def __init__(self, lines: list[Box]) -> None:
        level = [line for line in lines if line.right - line.left > line.bottom - line.top]
        upright = [line for line in lines if line.right - line.left < line.bottom - line.top]
        self._level = sorted(level, key=lambda line: line.middle)
        self._upright = sorted(upright, key=lambda line: line.centre)
        self._ys = [line.middle for line in self._level]
        self._xs = [line.centre for line in self._upright]

    def level(self, top: float, bottom: float, x: float) -> bool:
        lines = self._level[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]
        return any(line.left <= x <= line.right for line in lines)

    def upright(self, left: float, right: float, y: float) -> bool:
        lines = self._upright[bisect_left(self._xs, left) : bisect_right(self._xs, right)]
        return any(line.top <= y <= line.bottom for line in lines)

    def part(self, above: Block, below: Block, x: float) -> bool:
        """Whether a border runs between two rows."""
        return self.level(max(p.base + p.size / 5 for p in above), min(p.top for p in below), x)


def _phrases(page: Page, rules: _Rules) -> Iterator[_Phrase]:
    # TeX draws no blanks. Other programs do, so that any gap may be the end of a cell.
    widest = _BLANK if any(letter.text == " " for letter in page.letters) else _WIDE
    runs: list[list[Letter]] = []
    for letter in page.letters:
        last = runs[-1][-1] if runs else None
        if (
            last
            and abs(letter.base - last.base) < 0.6 * (size := max(letter.size, last.size))
            and last.left - size / 2
            < letter.left
            < last.right + size * (_WIDE if last.text == " " else widest)
            and not rules.upright(last.centre, letter.centre, letter.middle)
        ):
            runs[-1].append(letter)
        else:
            runs.append([letter])
    for order, run in enumerate(runs):
        if ink := [letter for letter in run if letter.text != " "]:
            size = max(letter.size for letter in ink)
            base = median_low(letter.base for letter in ink if letter.size > 0.9 * size)
            text = "".join(_spelled(run, base, size, rules)).strip()
            yield _Phrase(page.number, order, text, ink[0].left, ink[-1].right, base, size)


def _spelled(run: list[Letter], base: float, size: float, rules: _Rules) -> Iterator[str]:
    right = run[0].left
    for letter in run:
        if letter.left - right > _BLANK * size:
            is_underscore = rules.level(base - 0.6, base + 0.2, (right + letter.left) / 2)
            yield "_" if is_underscore else " "  # TeX draws _ as a line.
        right = max(right, letter.right)
        is_struck = any(
            rules.level(at - 0.5 * height, at - 0.12 * height, letter.centre)
            for at, height in {(base, size), (letter.base, letter.size)}
        )
        if not is_struck:
            is_raised = letter.size < 0.9 * size and letter.base < base - 0.2 * size
            yield raised(letter.text) if is_raised else letter.text


def _without_margins(pages: Sequence[Page], blocks: list[Block]) -> Iterator[Block]:
    """Leave out page numbers, and what every page repeats: these would cut a step in two."""
    margins = [dict(_margins(page, block)) for page, block in zip(pages, blocks, strict=True)]
    counts = Counter(key for margin in margins for key in margin)
    for page, block, margin in zip(pages, blocks, margins, strict=True):
        left_out: set[_Phrase] = set()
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


def _lines(phrases: Iterable[_Phrase]) -> list[Block]:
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


def _rows(phrases: Block, rules: _Rules) -> list[Block]:
    """The lines of text and the rows of tables. Columns of text together are one row."""
    rows: list[Block] = []
    last_cell = float("inf")
    for band in _bands(phrases):
        # The lower lines of a row's last cell have nothing beside them.
        if _left(band) > last_cell and not rules.part(rows[-1][-1:], band, band[0].left + 1):
            rows[-1] += band
            continue
        rows.append(band)
        cells = _cells(band)
        last_cell = _right(cells[-2]) if len(cells) > 1 else float("inf")
    return rows


def _cells(row: Block) -> list[Block]:
    """Cut where all that was drawn before is to the left of all that was drawn after."""
    rights = accumulate((phrase.right for phrase in row), max)
    lefts = list(accumulate((phrase.left for phrase in reversed(row)), min))[::-1]
    cuts = [i for i, right in enumerate(rights, 1) if i < len(row) and right < lefts[i] + 0.5]
    return [row[start:end] for start, end in pairwise([0, *cuts, len(row)])]


class _Columns(NamedTuple):
    """What some rows fill from left to right, and where one of them plainly starts a cell."""

    filled: list[Span]
    starts: list[float]

    def plus(self, other: "_Columns") -> "_Columns":
        filled: list[Span] = []
        for left, right in sorted(self.filled + other.filled):
            if filled and left < filled[-1][1] + 0.5:
                filled[-1] = (filled[-1][0], max(right, filled[-1][1]))
            else:
                filled.append((left, right))
        lefts = [left for left, _ in filled]
        starts = {lefts[bisect_right(lefts, x) - 1] for x in self.starts + other.starts}
        return _Columns(filled, sorted(starts))


class _Layout:
    def __init__(self, rules: dict[int, _Rules]) -> None:
        self._rules = rules

    def text(self, rows: list[Block], edge: float) -> str:
        """`edge` is where a full line ends."""
        parts, at = [], 0
        while at < len(rows):
            end, starts = self._table_from(rows, at)
            if end > at + 1:
                parts.append(self._table(rows[at:end], starts))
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

    def _columns(self, row: Block) -> _Columns:
        cells, rules = _cells(row), self._rules[row[0].page]
        starts = [_left(cells[0])]
        for before, cell in pairwise(cells):
            gap, first = (_right(before), _left(cell)), cell[0]
            is_ruled = rules.upright(gap[0] - 1, gap[1] + 1, first.top)
            if is_ruled or gap[1] - gap[0] > _WIDE * first.size or len(before) > 1:
                starts.append(gap[1])
        return _Columns([(_left(cell), _right(cell)) for cell in cells], starts)

    def _table_from(self, rows: list[Block], start: int) -> tuple[int, list[float]]:
        """Where the table that starts with this row ends, and where its columns start."""
        columns, end = self._columns(rows[start]), start + 1
        if len(columns.starts) < 2 or len(_lines(_cells(rows[start])[0])) > 3:
            return end, []
        while end < len(rows) and not _is_columns_of_text(rows[end], columns.starts[1]):
            wider = columns.plus(self._columns(rows[end]))
            if len(wider.starts) < len(columns.starts) or _right(rows[end]) < wider.starts[1]:
                break
            columns, end = wider, end + 1
        # Lines that are stretched to the margin have wide gaps too, but inside their brackets.
        if all(_is_open(_joined(_cells(row)[0])) for row in rows[start:end]):
            return start + 1, []
        return end, columns.starts

    def _table(self, rows: list[Block], starts: list[float]) -> str:
        self._require_no_merged_cells(rows, starts)
        texts: list[list[str]] = []
        for row in rows:
            cells: list[Block] = [[] for _ in starts]
            for phrase in row:
                cells[bisect_right(starts, phrase.left) - 1].append(phrase)
            new = [self._cell(cell) for cell in cells]
            # A row goes on after the end of a page, or was wrapped by hand.
            if texts and not new[0] and any(map(_is_open, texts[-1])):
                texts[-1] = [_cell_text(pair) for pair in zip(texts[-1], new, strict=True)]
            else:
                texts.append(new)
        return table(texts)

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

    def _require_no_merged_cells(self, rows: list[Block], starts: list[float]) -> None:
        """A border that stops short shows a cell that belongs to several steps."""
        borders = [
            [self._rules[above[0].page].part(above, below, x + 1) for x in starts]
            for above, below in pairwise(rows)
            if above[0].page == below[0].page
        ]
        if any(map(all, borders)) and any(ruled[0] and not all(ruled) for ruled in borders):
            raise in_doubt(rows[0][0].page, "has a table with merged cells")


def _left(block: Block) -> float:
    return min(phrase.left for phrase in block)


def _right(block: Block) -> float:
    return max(phrase.right for phrase in block)


def _is_columns_of_text(row: Block, second_column: float) -> bool:
    return len(_lines(phrase for phrase in row if phrase.right < second_column)) >= _TEXT_COLUMN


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
        parts.append("\t" if gap > _WIDE else " " if gap > _BLANK else "")
        parts.append(raised(phrase.text) if is_raised else phrase.text)
    return "".join(parts)


def _cell_text(lines: Iterable[str]) -> str:
    text = ""
    for line in filter(None, lines):
        text += (_WRAP if _is_open(text[-500:]) else "\n") + line
    return text.strip()


def _is_open(text: str) -> bool:
    """Whether the text stops inside a hypothesis or a set."""
    text = re.sub(r"[<>]=|[-=]>|[<>] ?-?\d+(?![\d,])", "", text)
    depth = sum(map(text.count, "([{<⟨〈¡")) - sum(map(text.count, ")]}>⟩〉¿"))
    return depth > 0 or text.endswith(",")


def _is_wrapped(row: Block, below: Block, edge: float) -> bool:
    """Whether a sentence or a hypothesis goes on in the next line, because this one was full."""
    last, first = row[-1], below[0]
    word = first.text.partition(" ")[0]
    width = (first.right - first.left) * (len(word) + 2) / max(1, len(first.text))
    is_next = last.page != first.page or 0 < first.base - last.base < 1.6 * last.size
    is_unfinished = last.text[-1:].isalpha() or last.text.endswith((",", "-", "="))
    return is_next and last.right + width > edge and (is_unfinished or _is_open(_joined(row)))


def _unwrapped(text: str) -> str:
    """A word was cut at the end of a line if the text has it in one piece elsewhere."""
    words = Counter(re.findall(r"\w+", text))

    def join(match: re.Match[str]) -> str:
        start, hyphen, end = match.groups()
        if words[start + end] and (hyphen or words[start + end] >= min(words[start], words[end])):
            return start + end
        return start + (hyphen or " ") + end

    return re.sub(rf"\b(\w++)(-?){_WRAP}(\w+)", join, text).replace(_WRAP, " ")
