"""From the letters on a PDF's page to phrases, without what is struck out."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from statistics import median_low
from typing import NamedTuple

from vspace.answers.documents.plain import raised
from vspace.errors import InputError

# Gaps between letters, as parts of the font's size.
_TIGHT = 0.1
BLANK = 0.2
WIDE = 0.9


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


class Phrase(NamedTuple):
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


Block = list[Phrase]


def in_doubt(page: int, why: str) -> InputError:
    return InputError(
        f"page {page} {why}, so it needs a person to read it. "
        "Or hand in the document that the PDF was made from."
    )


class Rules:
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

    def upright(self, left: float, right: float, y: float) -> list[float]:
        lines = self._upright[bisect_left(self._xs, left) : bisect_right(self._xs, right)]
        return [line.centre for line in lines if line.top <= y <= line.bottom]

    def part(self, above: Block, below: Block, x: float) -> bool:
        """Whether a border runs between two rows."""
        return self.level(max(p.base + p.size / 5 for p in above), min(p.top for p in below), x)


def phrases_of(page: Page, rules: Rules) -> Iterator[Phrase]:
    has_blanks = any(letter.text == " " for letter in page.letters)
    # TeX writes on past the edge. Other programs leave out what is beyond it.
    if has_blanks and any(x.right > page.box.right for x in page.letters if x.text != " "):
        raise in_doubt(page.number, "has text that runs off its edge")
    runs: list[list[Letter]] = []
    for letter in page.letters:
        if runs and _follows(runs[-1][-1], letter, has_blanks, rules):
            runs[-1].append(letter)
        else:
            runs.append([letter])
    for order, run in enumerate(runs):
        if ink := [letter for letter in run if letter.text != " "]:
            size = max(letter.size for letter in ink)
            base = median_low(letter.base for letter in ink if letter.size > 0.9 * size)
            text = "".join(_spelled(run, base, size, rules)).strip()
            yield Phrase(page.number, order, text, ink[0].left, ink[-1].right, base, size)


def _follows(last: Letter, letter: Letter, has_blanks: bool, rules: Rules) -> bool:
    size = max(letter.size, last.size)
    # TeX leaves a gap for a blank. Where blanks are drawn, any gap may be the end of a cell.
    may_end_cell = last.text in ")]}>⟩" or (has_blanks and last.text != " ")
    return (
        abs(letter.base - last.base) < 0.6 * size
        and last.left - size / 2 < letter.left
        and letter.left - last.right < size * (_TIGHT if may_end_cell else WIDE)
        and not rules.upright(last.centre, letter.centre, letter.middle)
    )


def _spelled(run: list[Letter], base: float, size: float, rules: Rules) -> Iterator[str]:
    right = run[0].left
    for letter in run:
        if letter.left - right > BLANK * size:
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
