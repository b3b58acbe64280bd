"""From a classifier's answers to the figures in Weka's report.

Sums run in Weka's order, so that they round alike.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import repeat
from operator import add
from typing import NamedTuple

from vspace.core.examples import Instance
from vspace.dataset import Dataset, Projection
from vspace.questions.classification import ClassClaim, winner

Distribution = tuple[float, ...]
"""A probability for each class. All are 0 for a row that is left unclassified."""


class Classes:
    """The classes of a report: the class attribute's values, or one of them against the rest."""

    def __init__(self, values: Sequence[str], positive: str | None) -> None:
        self.positive = positive
        whole = positive is None or len(values) == 2
        self.names = list(values) if whole else [str(positive), f"not {positive}"]
        self._index = {v: i if whole else int(v != positive) for i, v in enumerate(values)}

    def of(self, data: Dataset) -> Iterator[int | None]:
        """The index of each row's class."""
        label = data.label
        indexes = [
            self._index.get(value) if isinstance(value, str) else None for value in label.values
        ]
        return map(indexes.__getitem__, label.codes)

    def distribution(self, claims: dict[str, ClassClaim], x: Instance) -> Distribution:
        if self.positive is not None:
            share = claims[self.positive].share(x)
            if share is None:
                return 0.0, 0.0
            return (share, 1 - share) if self.names[0] == self.positive else (1 - share, share)
        shares = [claims[name].share(x) if name in claims else None for name in self.names]
        total = sum(filter(None, shares)) if winner(shares) is not None else 0
        return tuple(share / total if share and total else 0.0 for share in shares)


class Prediction(NamedTuple):
    actual: int | None
    distribution: Distribution
    weight: float

    @property
    def predicted(self) -> int | None:
        highest = max(self.distribution)
        return self.distribution.index(highest) if highest else None


def weights(data: Dataset) -> Iterator[float]:
    given = data.table.weights
    return map(given.get, range(len(data)), repeat(1.0)) if given else repeat(1.0, len(data))


class Predictions(NamedTuple):
    """The distinct predictions, and which of them each row had."""

    distinct: list[Prediction]
    of_rows: list[int]


def predict(claims: dict[str, ClassClaim], classes: Classes, data: Dataset) -> Predictions:
    """Rows that agree in every attribute that matters are classified once."""
    projection = Projection(
        data, sorted({i for claim in claims.values() for i in claim.attributes})
    )
    distinct: dict[Prediction, int] = {}

    @lru_cache(maxsize=100_000)
    def number(codes: tuple[int, ...], actual: int | None, weight: float) -> int:
        distribution = classes.distribution(claims, projection.instance(codes))
        return distinct.setdefault(Prediction(actual, distribution, weight), len(distinct))

    of_rows = list(map(number, projection.keys(), classes.of(data), weights(data)))
    return Predictions(list(distinct), of_rows)


def total(numbers: Iterable[float]) -> float:
    """Plain addition, as `sum` is more exact than Java from Python 3.12 on."""
    return reduce(add, numbers, 0.0)


def ratio(a: float, b: float) -> float:
    """Division as in Java."""
    return a / b if b else math.nan if not a or math.isnan(a) else math.copysign(math.inf, a)


def class_priors(classes: Classes, training: Dataset) -> Distribution:
    """The share of each class in the training data, with one row of each added."""
    counts, everything = [1.0] * len(classes.names), float(len(classes.names))
    rows: Iterable[tuple[int | None, float]] = zip(
        classes.of(training), weights(training), strict=True
    )
    if not training.table.weights:
        rows = Counter(classes.of(training)).items()
    for actual, weight in rows:
        if actual is not None:
            counts[actual] += weight
            everything += weight
    return tuple(count / everything for count in counts)


class ClassDetails(NamedTuple):
    true_positive_rate: float
    false_positive_rate: float
    precision: float
    recall: float
    f_measure: float
    roc_area: float


class Statistics:
    def __init__(self, classes: Classes) -> None:
        self.classes = classes.names
        self.has_priors = False
        self._sums: dict[object, float] = defaultdict(float)
        self._predictions: Counter[Prediction] = Counter()

    def add(self, predictions: Predictions, priors: Distribution | None) -> None:
        self.has_priors = priors is not None
        counts = Counter(predictions.of_rows)
        amounts: dict[object, dict[int, float]] = {}
        for index, prediction in enumerate(predictions.distinct):
            self._predictions[prediction] += counts[index]
            for name, amount in _amounts(prediction, priors).items():
                amounts.setdefault(name, {})[index] = amount
        for name, by_outcome in amounts.items():
            if all(map(float.is_integer, by_outcome.values())):  # Then order cannot matter.
                self._sums[name] += sum(amount * counts[i] for i, amount in by_outcome.items())
            else:
                rows = filter(None, map(by_outcome.get, predictions.of_rows))
                self._sums[name] = reduce(add, rows, self._sums[name])

    def __getitem__(self, name: str) -> float:
        """One of the sums that `_amounts` names."""
        return self._sums[name]

    @cached_property
    def confusion(self) -> list[list[float]]:
        classes = range(len(self.classes))
        return [[self._sums[actual, predicted] for predicted in classes] for actual in classes]

    def percent(self, weight: float) -> float:
        return ratio(100 * weight, self["labelled"])

    @property
    def kappa(self) -> float:
        everything = total(cell for row in self.confusion for cell in row)
        columns = zip(*self.confusion, strict=True)
        expected = total(total(r) * total(c) for r, c in zip(self.confusion, columns, strict=True))
        chance = ratio(expected, everything * everything)
        agreement = ratio(total(row[i] for i, row in enumerate(self.confusion)), everything)
        return (agreement - chance) / (1 - chance) if chance < 1 else 1.0

    @property
    def mean_absolute_error(self) -> float:
        return ratio(self["absolute"], self["labelled"] - self["unclassified"])

    @property
    def root_mean_squared_error(self) -> float:
        return math.sqrt(ratio(self["squared"], self["labelled"] - self["unclassified"]))

    @property
    def relative_absolute_error(self) -> float:
        return ratio(
            100 * self.mean_absolute_error, ratio(self["prior absolute"], self["labelled"])
        )

    @property
    def root_relative_squared_error(self) -> float:
        baseline = math.sqrt(ratio(self["prior squared"], self["labelled"]))
        return ratio(100 * self.root_mean_squared_error, baseline)

    def details(self, k: int) -> ClassDetails:
        hits, others = self.confusion[k][k], self.confusion[:k] + self.confusion[k + 1 :]
        recall = _share(hits, total(self.confusion[k]))
        precision = _share(hits, total(row[k] for row in self.confusion))
        false_alarms = _share(
            total(row[k] for row in others), total(c for row in others for c in row)
        )
        f_measure = _share(2 * precision * recall, precision + recall)
        return ClassDetails(recall, false_alarms, precision, recall, f_measure, self._roc_area(k))

    def weighted_details(self, details: list[ClassDetails]) -> ClassDetails:
        sizes = [total(row) for row in self.confusion]
        sums = (
            total(
                value * size
                for value, size in zip(column, sizes, strict=True)
                if not math.isnan(value)
            )
            for column in zip(*details, strict=True)
        )
        return ClassDetails(*(ratio(weighted, total(sizes)) for weighted in sums))

    def _roc_area(self, k: int) -> float:
        """The chance that a row of class k outranks another row. A tie counts half."""
        by_score: dict[float, list[float]] = {}
        for (actual, distribution, weight), count in self._predictions.items():
            by_score.setdefault(distribution[k], [0.0, 0.0])[actual == k] += weight * count
        area = outranked = members = 0.0
        for _, (others, own) in sorted(by_score.items()):
            area += own * (outranked + others / 2)
            outranked, members = outranked + others, members + own
        return ratio(area, outranked * members)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _amounts(prediction: Prediction, priors: Distribution | None) -> dict[object, float]:
    """What one row adds to each sum. A pair of classes names a cell of the confusion matrix."""
    actual, predicted, weight = prediction.actual, prediction.predicted, prediction.weight
    if actual is None:
        return {"unlabelled": weight}
    if predicted is None:
        return {"labelled": weight, "unclassified": weight}
    result = "correct" if predicted == actual else "incorrect"
    amounts: dict[object, float] = dict.fromkeys(["labelled", result, (actual, predicted)], weight)
    for whose, guess in (("", prediction.distribution), ("prior ", priors)):
        if guess:
            gaps = [abs(p - (k == actual)) for k, p in enumerate(guess)]
            amounts[whose + "absolute"] = weight * total(gaps) / len(gaps)
            amounts[whose + "squared"] = weight * total(gap * gap for gap in gaps) / len(gaps)
    return amounts
