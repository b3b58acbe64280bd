"""Which rows a classifier is trained on and tested on, as Weka's flags choose them."""

from collections.abc import Iterator, Sequence
from typing import Any

from vspace.core.examples import Taxonomy
from vspace.dataset import Dataset, Reading, Source, as_dataset
from vspace.dataset.second_file import read_matching
from vspace.errors import InputError, option
from vspace.evaluation import report
from vspace.evaluation.folds import percentage_split, stratified_folds
from vspace.evaluation.statistics import Classes, Predictions, Statistics, class_priors, predict
from vspace.languages import DEFAULT_LANGUAGE
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import (
    CANDIDATE_ELIMINATION,
    SIMPLE_LEARNERS,
    BaseModel,
    LanguageChoice,
    Method,
    Model,
)
from vspace.model.rule_model import RuleModel
from vspace.text import cited, plural, series

_TITLES = {
    "training": "Error on training data",
    "test": "Error on test data",
    "training_split": "Error on training split",
    "test_split": "Error on test split",
    "cross_validation": "Stratified cross-validation",
}


class Experiment:
    """The rows that a model learns from, and the rows that it is tested on.

    An experiment has up to two parts, which `_TITLES` names: the training rows, and then a test
    set or a cross-validation. The methods take a model that has learned from `training`.
    """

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
            raise InputError(
                f"{option('split')} makes its own test set: leave out {option('test')} and "
                f"{option('folds')}."
            )
        if training is not None and self._folds and not 2 <= self._folds <= len(training):
            raise InputError(
                f"{option('folds', folds)} does not fit the data's {plural(len(training), 'row')}. "
                "Use fewer, from 2."
            )
        if training is not None and split:
            parts = percentage_split(len(training), split, None if preserve_order else seed)
            self.training, self.test = map(training.take, parts)

    def figures(self, model: BaseModel, with_training: bool = True) -> dict[str, Any]:
        """Weka's figures for each part, ready for JSON."""
        parts = self._parts(with_training)
        return {part: report.as_json(self._statistics(model, part)) for part in parts}

    def sections(
        self, model: BaseModel, with_training: bool = True, per_class: bool = False
    ) -> Iterator[list[str]]:
        """The lines of Weka's report, a part at a time."""
        for part in self._parts(with_training):
            above = 1 if part.startswith("training") else 3 if part == "cross_validation" else 2
            lines = report.section(_TITLES[part], self._statistics(model, part), per_class)
            yield [""] * above + list(lines)
        yield [""]

    def prediction_lines(
        self, model: BaseModel, shown: Sequence[int] | None, distribution: bool
    ) -> Iterator[str]:
        """Weka's predictions for the last part, with the attributes that have these numbers."""
        part = self._parts(with_training=True)[-1]
        table = report.PredictionTable(self._classes(model), shown, distribution)
        is_folded = part == "cross_validation"
        where = "under cross-validation" if is_folded else f"on {part.split('_')[0]} data"
        for number, (_, tested, predictions) in enumerate(self._tests(model, part)):
            if number == 0:
                yield from ("", "", f"=== Predictions {where} ===", "", table.heading(tested))
            yield from table.lines(tested, predictions)
        yield ""

    def _parts(self, with_training: bool) -> list[str]:
        suffix = "_split" if self._is_split else ""
        parts = ["training" + suffix] if with_training and self.training is not None else []
        if self.test is not None:
            return [*parts, "test" + suffix]
        return [*parts, "cross_validation"] if self._folds else parts

    def _classes(self, model: BaseModel) -> Classes:
        """A test file may have classes that training had not."""
        label = (model.schema if self.test is None else self.test).class_attribute
        return Classes(label.values, model.positive)

    def _tests(
        self, model: BaseModel, part: str
    ) -> Iterator[tuple[Dataset | None, Dataset, Predictions]]:
        """The training rows, the tested rows and their predictions: once, or for each fold."""
        classes, rows = self._classes(model), self.test if "test" in part else self.training
        assert rows is not None
        if part != "cross_validation":
            yield self.training, rows, predict(model.claims(), classes, rows)
            return
        assert self._folds
        for fold in stratified_folds(list(classes.of(rows)), self._folds, self._seed):
            training, tested = map(rows.take, fold)
            yield training, tested, predict(model.retrained(training).claims(), classes, tested)

    def _statistics(self, model: BaseModel, part: str) -> Statistics:
        classes = self._classes(model)
        statistics = Statistics(classes)
        for training, _, predictions in self._tests(model, part):
            statistics.add(
                predictions, None if training is None else class_priors(classes, training)
            )
        return statistics


def evaluate(
    data: "Dataset | Source | BaseModel",
    test: "Dataset | Source | None" = None,
    *,
    folds: int | None = None,
    split: float | None = None,
    seed: int = 1,
    language: LanguageChoice = DEFAULT_LANGUAGE,
    taxonomy: Taxonomy | None = None,
    limits: Limits = DEFAULT_LIMITS,
    algorithm: str = CANDIDATE_ELIMINATION,
    **method: Any,
) -> dict[str, Any]:
    """Weka's figures for what is learned from the data, or for a model that has already learned.

    `method` holds fields of `Method`, or `prune` for the algorithm "rules".
    """
    if isinstance(data, BaseModel):
        if test is None or folds or split:
            raise InputError(f"a model keeps no rows, so it takes {option('test')} and no more.")
        return Experiment(None, _matched(test, data)).figures(data)
    if algorithm not in (known := (CANDIDATE_ELIMINATION, *SIMPLE_LEARNERS, "rules")):
        raise InputError(f"{option('algorithm')} is {series(known, 'or')}, and not {algorithm!r}.")
    data = as_dataset(data, predicting=algorithm == "rules" and method.get("prune", True))
    kind = RuleModel if algorithm == "rules" else Model
    model = kind.untrained(data, language, taxonomy or {}, limits)
    tested = None if test is None else _matched(test, model)
    experiment = Experiment(data, tested, folds=folds, split=split, seed=seed)
    assert experiment.training is not None
    if isinstance(model, RuleModel):
        model.learn(experiment.training, **method)
    else:
        model.learn(experiment.training, Method(algorithm, **method))
    return experiment.figures(model)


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
    """The same as `evaluate` with the algorithm "rules"."""
    rows: dict[str, Any] = {"folds": folds, "split": split, "seed": seed}
    learner: dict[str, Any] = {"language": language, "taxonomy": taxonomy, "limits": limits}
    return evaluate(data, test, algorithm="rules", prune=prune, **rows, **learner)


def _matched(test: "Dataset | Source", model: BaseModel) -> Dataset:
    if not isinstance(test, Dataset):
        return read_matching(test, model.schema, model.positive, Reading())
    if [a.name for a in test.attributes] != [a.name for a in model.schema.attributes]:
        raise InputError(
            f"{option('test')} has other attributes than the data. Give both the same."
        )
    for ours, theirs in zip(model.schema.attributes, test.attributes, strict=True):
        if ours.is_numeric != theirs.is_numeric:
            raise InputError(
                f"{cited(ours.name)} is {theirs.kind} in {option('test')}, and {ours.kind} in "
                "training. Give the test file's path, so that it is read as the training data was."
            )
    return test
