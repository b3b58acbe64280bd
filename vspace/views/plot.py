"""Two numeric attributes as a plane: the examples as points, and S and G as rectangles."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from vspace.core.examples import Example
from vspace.core.space import Space
from vspace.counts import magnitude
from vspace.views import svg
from vspace.views.labels import columns
from vspace.views.svg import MARGIN, element, text

_LEFT, _TOP, _WIDTH, _HEIGHT = 84, 56, 520, 420
_DASHES = ("9 4", "3 3", "12 4 3 4", "1.5 4", "18 5", "6 3 1.5 3 1.5 3")
_MOST_RECTANGLES = 12
_MOST_POINTS = 5000
_LARGEST = 1e300


def is_plane(space: Space[Any]) -> bool:
    return len(space.language.ranges(space.language.top) or ()) == 2


class Axis:
    """From numbers to places, between round numbers that enclose them all."""

    def __init__(self, numbers: Sequence[float], whole: bool, start: float, length: float) -> None:
        finite = [n for n in numbers if abs(n) < _LARGEST] or [0]
        low, high = min(finite), max(finite)
        spread = max(high - low, 1e-9 * abs(high), 1e-290) if high > low else max(1, abs(high) / 10)
        power = 10.0 ** math.floor(math.log10(spread / 10))
        step = next(power * m for m in (1, 2, 5, 10, 20) if power * m >= spread / 10)
        self._step = max(step, 1) if whole else step
        self._first, self._last = math.floor(low / self._step) - 1, math.ceil(high / self._step) + 1
        self._start, self._length = start, length

    def __call__(self, number: float) -> float:
        """Where the number lies; an unbounded side runs past the frame, which cuts it off."""
        fraction = (number / self._step - self._first) / (self._last - self._first)
        return self._start + self._length * min(1.1, max(-0.1, fraction))

    def ticks(self, most: int) -> list[tuple[float, str]]:
        numbers = [k * self._step for k in range(self._first, self._last + 1)]
        ticks = [(self(n), f"{n:.11g}") for n in numbers]
        return ticks[:: math.ceil(len(ticks) * (1 + max(len(t) for _, t in ticks)) / most)]


def plot_svg(space: Space[Any], examples: Sequence[Example]) -> str:
    language = space.language
    stride = math.ceil(len(examples) / _MOST_POINTS) or 1
    points = [
        (number, example.positive, a, b)
        for number, example in islice(enumerate(examples, 1), 0, None, stride)
        for a, b in [example.instance]
        if isinstance(a, int | float) and isinstance(b, int | float)
    ]
    G, size_of_G = list(islice(space.stream_G(), _MOST_RECTANGLES)), space.size_of_G()
    boxes = list(filter(None, map(language.ranges, [*space.S, *G])))
    numbers = [[p[2 + i] for p in points] or [n for b in boxes for n in b[i]] for i in (0, 1)]
    whole = [attribute.kind == "integer" for attribute in language.attributes]
    x, y = (
        Axis(numbers[0], whole[0], _LEFT, _WIDTH),
        Axis(numbers[1], whole[1], _TOP + _HEIGHT, -_HEIGHT),
    )
    parts = list(_frame(x, y, [attribute.name for attribute in language.attributes]))
    key = [(_point(True, 15, 0), "positive example"), (_point(False, 15, 0), "negative example")]
    looks = [("S", s, "none") for s in space.S]
    looks += [("G", g, _DASHES[i % len(_DASHES)]) for i, g in enumerate(G)]
    rectangles = ""
    for name, h, dashes in looks:
        if ranges := language.ranges(h):
            (left, right), (low, high) = ranges
            rectangles += _rectangle(name, dashes, x(left), y(high), x(right), y(low))
        key.append((_rectangle(name, dashes, 0, -8, 30, 8), f"{name} {language.notated(h)}"))
    area = f"{_LEFT} {_TOP} {_WIDTH} {_HEIGHT}"
    parts.append(
        element("svg", rectangles, x=_LEFT, y=_TOP, width=_WIDTH, height=_HEIGHT, viewBox=area)
    )
    if size_of_G > len(G):
        key.append(("", f"and {size_of_G - len(G):,} more in G"))
    parts += (element("g", _point(p, x(a), y(b)), data_step=str(n)) for n, p, a, b in points)
    key_left = _LEFT + _WIDTH + 32
    for row, (sample, words) in enumerate(key):
        shift = f"translate({key_left} {_TOP + 12 + 26 * row})"
        parts.append(element("g", sample + text(words, 40, 4.5), kind="legend", transform=shift))
    width = key_left + 40 + svg.COLUMN * max(columns(words) for _, words in key) + MARGIN
    caption = f"S and G as rectangles. Hypotheses in the version space: {magnitude(space.size)}."
    if stride > 1:
        caption += f" One example in {stride} is shown."
    return svg.document(width, _TOP + _HEIGHT + 64, caption, parts)


def _frame(x: Axis, y: Axis, names: list[str]) -> Iterator[str]:
    bottom, right = _TOP + _HEIGHT, _LEFT + _WIDTH
    for at, label in x.ticks(most=62):
        yield element("line", kind="grid", x1=at, x2=at, y1=_TOP, y2=bottom, stroke="#e6e9ee")
        yield text(label, at, bottom + 22, text_anchor="middle")
    for at, label in y.ticks(most=400):
        yield element("line", kind="grid", x1=_LEFT, x2=right, y1=at, y2=at, stroke="#e6e9ee")
        yield text(label, _LEFT - 12, at + 4, text_anchor="end", font_size=min(13, 80 / len(label)))
    yield element(
        "path", kind="edge live", d=f"M{_LEFT} {_TOP}V{bottom}H{right}", fill="none", stroke=svg.INK
    )
    yield text(names[0][:60], _LEFT + _WIDTH / 2, bottom + 46, text_anchor="middle")
    yield text(
        names[1][:50], -_TOP - _HEIGHT / 2, 20, text_anchor="middle", transform="rotate(-90)"
    )


def _rectangle(name: str, dashes: str, left: float, top: float, right: float, bottom: float) -> str:
    colour, slack = (svg.ORANGE, 8) if name == "S" else (svg.BLUE, 2)
    # One point, or one line, must still show.
    wider, taller = max(0, slack * 2 - (right - left)), max(0, slack * 2 - (bottom - top))
    return element(
        "rect",
        kind="box specific" if name == "S" else "box general",
        x=left - wider / 2,
        y=top - taller / 2,
        width=right - left + wider,
        height=bottom - top + taller,
        fill=colour,
        fill_opacity="0.22" if name == "S" else "0.05",
        stroke=colour,
        stroke_width=2,
        stroke_dasharray=dashes,
    )


def _point(positive: bool, x: float, y: float) -> str:
    if positive:
        return element("circle", kind="positive", cx=x, cy=y, r=4.5, fill=svg.GREEN)
    cross = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8"
    return element("path", kind="negative", d=cross, stroke=svg.INK, stroke_width=2)
