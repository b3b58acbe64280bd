"""The figures in Weka's report. Sums run in Weka's order, so that they round alike."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import NamedTuple

from vspace.dataset.dataset import Dataset
from vspace.evaluation.predictions import Classes, Distribution, Outcome, Outcomes, weights


def total(numbers: Iterable[float]) -> float:
    """Plain addition, as `sum` is more exact than Java from Python 3.12 on."""
    return reduce(add, numbers, 0.0)


def ratio(a: float, b: float) -> float:
    """Division as in Java."""
    return a / b if b else math.nan if not a or math.isnan(a) else math.copysign(math.inf, a)


def class_priors(classes: Classes, training: Dataset) -> Distribution:
    """The share of each class in the training data, with one row of each added."""
    counts, everything = dict.fromkeys(range(len(classes.names)), 1.0), float(len(classes.names))
    for actual, weight in zip(classes.of(training), weights(training), strict=True):
        if actual is not None:
            counts[actual] += weight
            everything += weight
    return tuple(count / everything for count in counts.values())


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
        self.confusion = [[0.0] * len(self.classes) for _ in self.classes]
        self.has_priors = False
        self.correct = self.incorrect = self.unclassified = self.labelled = self.unlabelled = 0.0
        self._errors = [0.0] * 4
        self._outcomes: Counter[Outcome] = Counter()

    def add(self, outcomes: Outcomes, priors: Distribution | None) -> None:
        self.has_priors = priors is not None
        effects = [(o.actual, o.predicted, o.weight, _errors(o, priors)) for o in outcomes.distinct]
        absolute, squared, prior_absolute, prior_squared = self._errors
        for actual, predicted, weight, (a, b, c, d) in map(effects.__getitem__, outcomes.of_rows):
            if actual is None:
                self.unlabelled += weight
                continue
            self.labelled += weight
            if predicted is None:
                self.unclassified += weight
                continue
            self.confusion[actual][predicted] += weight
            if predicted == actual:
                self.correct += weight
            else:
                self.incorrect += weight
            absolute += a
            squared += b
            prior_absolute += c
            prior_squared += d
        self._errors = [absolute, squared, prior_absolute, prior_squared]
        for index, count in Counter(outcomes.of_rows).items():
            self._outcomes[outcomes.distinct[index]] += count

    def percent(self, weight: float) -> float:
        return ratio(100 * weight, self.labelled)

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
        return ratio(self._errors[0], self.labelled - self.unclassified)

    @property
    def root_mean_squared_error(self) -> float:
        return math.sqrt(ratio(self._errors[1], self.labelled - self.unclassified))

    @property
    def relative_absolute_error(self) -> float:
        return ratio(100 * self.mean_absolute_error, ratio(self._errors[2], self.labelled))

    @property
    def root_relative_squared_error(self) -> float:
        baseline = math.sqrt(ratio(self._errors[3], self.labelled))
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
        for (actual, distribution, weight), count in self._outcomes.items():
            by_score.setdefault(distribution[k], [0.0, 0.0])[actual == k] += weight * count
        area = outranked = members = 0.0
        for _, (others, own) in sorted(by_score.items()):
            area += own * (outranked + others / 2)
            outranked, members = outranked + others, members + own
        return ratio(area, outranked * members)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _errors(outcome: Outcome, priors: Distribution | None) -> list[float]:
    """A row's absolute and squared error, then those that the priors would have made."""
    errors = []
    for guess in (outcome.distribution, priors or outcome.distribution):
        gaps = [abs(p - (k == outcome.actual)) for k, p in enumerate(guess)]
        errors += [total(gaps), total(gap * gap for gap in gaps)]
    return [outcome.weight * error / len(outcome.distribution) for error in errors]
