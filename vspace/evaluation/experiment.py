"""Which rows a classifier is trained on and tested on, as Weka's flags choose them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from vspace.dataset.dataset import Dataset
from vspace.evaluation import report
from vspace.evaluation.folds import stratified_folds
from vspace.evaluation.predictions import Claim, Classes, Outcomes, predict
from vspace.evaluation.statistics import Statistics, class_priors

Claims = dict[str, Claim]

_TITLES = {
    "training": "Error on training data",
    "test": "Error on test data",
    "training_split": "Error on training split",
    "test_split": "Error on test split",
    "cross_validation": "Stratified cross-validation",
}


class Trial(NamedTuple):
    """One classifier's outcomes on one set of rows."""

    training: Dataset | None
    tested: Dataset
    outcomes: Outcomes


class Experiment(NamedTuple):
    classes: Classes
    claims: Claims
    """What was learned from the training data."""
    training: Dataset | None
    test: Dataset | None = None
    is_split: bool = False
    folds: int | None = None
    seed: int = 1
    learn: Callable[[Dataset], Claims] | None = None
    """How to learn from a fold."""

    def parts(self, with_training: bool) -> list[str]:
        """The names of the evaluations, in the order in which they are printed."""
        suffix = "_split" * self.is_split
        parts = ["training" + suffix] if with_training and self.training is not None else []
        if self.test is not None:
            return [*parts, "test" + suffix]
        return [*parts, "cross_validation"] if self.folds else parts

    def trials(self, part: str) -> Iterator[Trial]:
        if part != "cross_validation":
            tested = self.test if part.startswith("test") else self.training
            assert tested is not None
            yield Trial(self.training, tested, predict(self.claims, self.classes, tested))
            return
        assert self.training is not None and self.folds and self.learn
        labels = list(self.classes.of(self.training))
        for split in stratified_folds(labels, self.folds, self.seed):
            training, tested = map(self.training.take, split)
            yield Trial(training, tested, predict(self.learn(training), self.classes, tested))

    def statistics(self, part: str) -> Statistics:
        statistics = Statistics(self.classes)
        for training, _, outcomes in self.trials(part):
            statistics.add(
                outcomes, None if training is None else class_priors(self.classes, training)
            )
        return statistics

    def report_lines(self, part: str, per_class: bool) -> Iterator[str]:
        lines = report.section(_TITLES[part], self.statistics(part), per_class)
        above = 1 if part.startswith("training") else 3 if part == "cross_validation" else 2
        return iter([""] * above + list(lines))

    def prediction_lines(self, table: report.PredictionTable) -> Iterator[str]:
        """Of the last evaluation only."""
        part = self.parts(with_training=True)[-1]
        where = (
            "under cross-validation"
            if part == "cross_validation"
            else f"on {part.split('_')[0]} data"
        )
        for number, (_, tested, outcomes) in enumerate(self.trials(part)):
            if number == 0:
                yield from ("", "", f"=== Predictions {where} ===", "", table.heading(tested))
            yield from table.lines(tested, outcomes)
        yield ""

    def as_json(self, with_training: bool) -> dict[str, Any]:
        return {part: report.as_json(self.statistics(part)) for part in self.parts(with_training)}
