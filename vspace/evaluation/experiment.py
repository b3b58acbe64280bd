"""Which rows a classifier is trained on and tested on, as Weka's flags choose them."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from vspace.core.examples import Instance, Taxonomy
from vspace.dataset import Dataset
from vspace.errors import InputError, LimitError
from vspace.evaluation import report
from vspace.evaluation.folds import percentage_split, stratified_folds
from vspace.evaluation.predictions import Classes, Outcomes, predict
from vspace.evaluation.statistics import Statistics, class_priors
from vspace.languages import DEFAULT_LANGUAGE
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model.model import BaseModel, LanguageChoice, Model
from vspace.model.rule_model import RuleModel
from vspace.model.run import Method, Run
from vspace.questions.classification import Claim
from vspace.text import plural

Claims = dict[str, Claim]
Learn = Callable[[Dataset], Claims]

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


class Experiment:
    """A learner, the rows that it learns from, and the rows that it is tested on."""

    def __init__(
        self,
        training: Dataset | None,
        test: Dataset | None = None,
        *,
        folds: int | None = None,
        split: float | None = None,
        seed: int = 1,
        preserve_order: bool = False,
    ) -> None:
        """A test set overrides folds. A split holds back the rest of that percentage of rows."""
        self.training, self.test, self._seed = training, test, seed
        self._folds, self._is_split = folds if test is None else None, bool(split)
        if split and (test is not None or folds):
            raise InputError("`split` makes its own test set: leave out `test` and `folds`.")
        if training is not None and test is not None and _names(training) != _names(test):
            raise InputError("`test` has other attributes than the data. Give both the same.")
        if training is not None and self._folds and not 2 <= self._folds <= len(training):
            rows = plural(len(training), "row")
            raise InputError(f"`folds={folds}` does not fit the data's {rows}. Use fewer, from 2.")
        if training is not None and split:
            parts = percentage_split(len(training), split, None if preserve_order else seed)
            self.training, self.test = map(training.take, parts)

    def of_model(self, model: Model, runs: dict[str, Run], method: Method) -> "Results":
        def claims(learned: dict[str, Run]) -> Claims:
            return {value: run.claim() for value, run in learned.items()}

        def learn(fold: Dataset) -> Claims:
            return claims(model.blank().learn(fold, method))

        return Results(self, self.classes(model), claims(runs), learn)

    def classes(self, model: BaseModel) -> Classes:
        """A test file may have classes that training had not."""
        label = (model.schema if self.test is None else self.test).class_attribute
        return Classes(label.values, model.positive)

    def parts(self, with_training: bool) -> list[str]:
        """The names of the evaluations, in the order in which they are printed."""
        suffix = "_split" if self._is_split else ""
        parts = ["training" + suffix] if with_training and self.training is not None else []
        if self.test is not None:
            return [*parts, "test" + suffix]
        return [*parts, "cross_validation"] if self._folds else parts

    def folds(self, classes: Classes) -> Iterator[tuple[Dataset, Dataset]]:
        """The training rows and the test rows of each fold."""
        assert self.training is not None and self._folds
        labels = list(classes.of(self.training))
        for training, test in stratified_folds(labels, self._folds, self._seed):
            yield self.training.take(training), self.training.take(test)


class Results(NamedTuple):
    """Each part of an experiment is worked out when it is asked for."""

    experiment: Experiment
    classes: Classes
    claims: Claims
    """What was learned from the training rows."""
    learn: Learn
    """How to learn from a fold."""

    def trials(self, part: str) -> Iterator[Trial]:
        experiment = self.experiment
        if part == "cross_validation":
            for training, tested in experiment.folds(self.classes):
                yield Trial(training, tested, predict(self.learn(training), self.classes, tested))
            return
        rows = experiment.test if part.startswith("test") else experiment.training
        assert rows is not None
        yield Trial(experiment.training, rows, predict(self.claims, self.classes, rows))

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
        part = self.experiment.parts(with_training=True)[-1]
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
        return {
            part: report.as_json(self.statistics(part))
            for part in self.experiment.parts(with_training)
        }


def evaluate(
    data: Dataset,
    test: Dataset | None = None,
    *,
    folds: int | None = None,
    split: float | None = None,
    seed: int = 1,
    language: LanguageChoice = DEFAULT_LANGUAGE,
    taxonomy: Taxonomy | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **method: Any,
) -> dict[str, Any]:
    """Weka's figures for each part of the experiment. `method` holds fields of `Method`."""
    model, chosen = Model.untrained(data, language, taxonomy or {}, limits), Method(**method)
    experiment = Experiment(data, test, folds=folds, split=split, seed=seed)
    runs = model.learn(experiment.training, chosen)
    return experiment.of_model(model, runs, chosen).as_json(with_training=True)


def _names(data: Dataset) -> list[str]:
    return [attribute.name for attribute in data.attributes]


def claims_of(model: RuleModel) -> Claims:
    deciding = lru_cache(maxsize=1)(model.deciding)  # Each class asks about the same instance.

    def share(label: str, x: Instance) -> float:
        return model.chance(model.rules[deciding(x)], label)

    tested = model.language.tested_attributes([rule.hypothesis for rule in model.rules])
    return {label: Claim(partial(share, label), tested) for label in model.classes}


def results_of(experiment: Experiment, model: RuleModel) -> Results:
    def finished(learned: RuleModel) -> RuleModel:
        if not learned.complete:
            raise LimitError(
                f"Learning rules took more than {model.limits.max_seconds:g} s, and figures "
                "for partial rules would vary. Raise `max_seconds`, or leave out `folds`."
            )
        return learned

    def learn(fold: Dataset) -> Claims:
        choices = finished(model).language, model.taxonomy, model.limits
        return claims_of(finished(RuleModel.train(fold, *choices, prune=model.pruned)))

    return Results(experiment, experiment.classes(model), claims_of(model), learn)


def evaluate_rules(
    data: Dataset,
    test: Dataset | None = None,
    *,
    prune: bool = True,
    folds: int | None = None,
    split: float | None = None,
    seed: int = 1,
    language: LanguageChoice = DEFAULT_LANGUAGE,
    taxonomy: Taxonomy | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> dict[str, Any]:
    """Weka's figures for each part of the experiment, as `evaluate` gives them."""
    experiment = Experiment(data, test, folds=folds, split=split, seed=seed)
    assert experiment.training is not None
    model = RuleModel.train(experiment.training, language, taxonomy, limits, prune=prune)
    return results_of(experiment, model).as_json(with_training=True)
