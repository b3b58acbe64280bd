"""The text of Weka 3.6's evaluation sections."""

import math
from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import Any

from vspace.dataset import Dataset
from vspace.evaluation.statistics import ClassDetails, Classes, Prediction, Predictions, Statistics
from vspace.text import cell, printable, quote, rounded


def aligned(number: float, width: int, decimals: int) -> str:
    """The number with its decimal point in a fixed place, unless it is too long for that."""
    text = rounded(number, decimals)
    indent = width - decimals - len(text.partition(".")[0]) - (decimals > 0)
    if decimals >= width or "E" in text or indent < 0:
        return text
    return (" " * indent + text).ljust(width)


def section(title: str, statistics: Statistics, per_class: bool) -> Iterator[str]:
    yield from (f"=== {title} ===", "", *_summary(statistics))
    if per_class:
        yield from ("", "", "=== Detailed Accuracy By Class ===", "", *_details(statistics))
    yield from ("", "", "=== Confusion Matrix ===", "", *_confusion(statistics))


def _summary(s: Statistics) -> Iterator[str]:
    def line(name: str, number: float, after: str = "") -> str:
        return name.ljust(35) + aligned(number, 12, 4) + after

    def with_share(name: str, weight: float) -> str:
        return line(name, weight, f"     {aligned(s.percent(weight), 12, 4)} %")

    if s["labelled"] > 0:
        yield with_share("Correctly Classified Instances", s["correct"])
        yield with_share("Incorrectly Classified Instances", s["incorrect"])
        yield line("Kappa statistic", s.kappa)
        yield line("Mean absolute error", s.mean_absolute_error)
        yield line("Root mean squared error", s.root_mean_squared_error)
        if s.has_priors:
            yield line("Relative absolute error", s.relative_absolute_error, " %")
            yield line("Root relative squared error", s.root_relative_squared_error, " %")
    if s["unclassified"] > 1e-6:
        yield with_share("UnClassified Instances", s["unclassified"])
    yield line("Total Number of Instances", s["labelled"])
    if s["unlabelled"] > 0:
        yield line("Ignored Class Unknown Instances".ljust(43), s["unlabelled"])


def _details(s: Statistics) -> Iterator[str]:
    def figures(details: ClassDetails, area: str) -> str:
        texts = [*(aligned(number, 7, 3) for number in details[:5]), area]
        return "".join(" " * gap + t for gap, t in zip((0, 3, 4, 3, 3, 4), texts, strict=True))

    yield " " * 15 + "TP Rate   FP Rate   Precision   Recall  F-Measure   ROC Area  Class"
    every = [s.details(k) for k in range(len(s.classes))]
    for name, details in zip(s.classes, every, strict=True):
        area = "  ?    " if math.isnan(details.roc_area) else aligned(details.roc_area, 7, 3)
        yield f"{' ' * 15}{figures(details, area)}    {printable(name)}"
    average = s.weighted_details(every)
    yield "Weighted Avg.  " + figures(average, aligned(average.roc_area, 7, 3))


def _confusion(s: Statistics) -> Iterator[str]:
    cells = [number for row in s.confusion for number in row]
    decimals = 2 if any(number - round(number) >= 0.01 for number in cells) else 0
    room = 3 if decimals else 0
    digits = int(math.log(max(cells)) / math.log(10) + room) if max(cells) else 0
    width = 1 + max(digits, int(math.log(len(s.classes)) / math.log(26)))
    letters = [_letters(k) for k in range(len(s.classes))]
    heads = (name.rjust(width - room)[::-1][: max(0, width - room)][::-1] for name in letters)
    yield "".join(f" {head}{' ' * room}" for head in heads) + "   <-- classified as"
    for row, letter, name in zip(s.confusion, letters, s.classes, strict=True):
        numbers = "".join(" " + aligned(number, width, decimals) for number in row)
        yield f"{numbers} | {letter.rjust(width)} = {printable(name)}"


def _letters(k: int) -> str:
    """a to z, then aa, ab and so on."""
    return (_letters(k // 26 - 1) if k >= 26 else "") + ascii_lowercase[k % 26]


def as_json(s: Statistics) -> dict[str, Any]:
    names = ["kappa", "mean_absolute_error", "root_mean_squared_error"]
    if s.has_priors:
        names += ["relative_absolute_error", "root_relative_squared_error"]
    figures = {name: s[name] for name in ("correct", "incorrect", "unclassified")}
    figures |= {"total": s["labelled"]} | {name: getattr(s, name) for name in names}
    finite = {name: x if math.isfinite(x) else None for name, x in figures.items()}
    return finite | {"classes": s.classes, "confusion": s.confusion}


class PredictionTable:
    """The rows that -p prints, each with the attributes that have the given numbers."""

    def __init__(self, classes: Classes, numbers: Sequence[int] | None, distribution: bool) -> None:
        self._classes = classes
        self._numbers = None if numbers is None else set(numbers)
        self._distribution = distribution

    def heading(self, data: Dataset) -> str:
        kind = "distribution" if self._distribution else "prediction"
        names = ",".join(printable(column.attribute.name) for column in self._shown(data))
        extra = "" if self._numbers is None else f" ({names})"
        return f" inst#     actual  predicted error {kind}{extra}"

    def lines(self, data: Dataset, predictions: Predictions) -> Iterator[str]:
        texts, shown = list(map(self._text, predictions.distinct)), self._shown(data)
        for row, (index, *values) in enumerate(zip(predictions.of_rows, *shown, strict=True), 1):
            extra = f"({','.join(map(cell, values))})" if values else ""
            yield f"{row:>6} {texts[index]} {extra}"

    def _shown(self, data: Dataset) -> list[Any]:
        wanted = self._numbers or ()
        return [c for c in data.table.columns if c.number in wanted and c is not data.label]

    def _text(self, prediction: Prediction) -> str:
        names, actual, predicted = self._classes.names, prediction.actual, prediction.predicted
        truth = "1:?" if actual is None else f"{actual + 1}:{quote(names[actual])}"
        guess = "?" if predicted is None else f"{predicted + 1}:{printable(names[predicted])}"
        wrong = None not in (actual, predicted) and actual != predicted
        if predicted is None:
            chance = "?"
        elif self._distribution:
            chances = enumerate(prediction.distribution)
            chance = ",".join(("*" if k == predicted else "") + rounded(p, 3) for k, p in chances)
        else:
            chance = rounded(prediction.distribution[predicted], 3)
        return f"{truth:>10.10} {guess:>10.10} {'+' if wrong else '':^5} {chance}"
