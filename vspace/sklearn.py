"""Version spaces and rules as scikit-learn classifiers. They take strings as they are."""

import math
import warnings
from collections.abc import Sequence
from functools import partial
from numbers import Integral, Real
from typing import Any, Self, get_args

from vspace.core.examples import Attribute, Instance, Taxonomy, Value
from vspace.dataset import Dataset
from vspace.dataset.columns import means_yes
from vspace.dataset.table import MISSING, Table
from vspace.errors import InputError
from vspace.evaluation.statistics import Classes
from vspace.languages import DEFAULT_LANGUAGE
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import LanguageChoice, Model
from vspace.model.rule_model import RuleModel
from vspace.questions.classification import ClassClaim, VotingRule, share
from vspace.text import cited, exact, series

try:
    import numpy as np
    import pandas as pd
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        f"vspace.sklearn needs scikit-learn 1.6 or later, and pandas ({error}). "
        'In vspace\'s folder, run: pip install ".[sklearn]"'
    ) from None

__all__ = ["RuleClassifier", "VersionSpaceClassifier"]

_SAME_FLAG = {"0": "False", "1": "True", "False": "0", "True": "1"}
_ANY_TABLE = {"dtype": None, "ensure_all_finite": False, "accept_sparse": True}


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """From arrays to a dataset, and from a model's claims to arrays."""

    def _train(self, data: Dataset) -> Model | RuleModel:
        raise NotImplementedError

    def _claims(self) -> dict[str, ClassClaim]:
        return self.model_.claims()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.string = inputs.categorical = inputs.allow_nan = inputs.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        categorical = [dtype.name == "category" for dtype in getattr(X, "dtypes", ())]
        class_name = str(getattr(y, "name", None) or "class")
        X, y = validate_data(self, _unmixed(X), y, **_ANY_TABLE)
        check_classification_targets(y)
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.class_prior_ = counts / len(y)

        columns = _columns(X)
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(len(columns))])
        attributes = [
            _attribute(name, column, is_categorical)
            for name, column, is_categorical in zip(
                names, columns, categorical or [False] * len(columns), strict=True
            )
        ]
        while class_name in names:
            class_name += "_"
        label = Attribute(class_name, tuple(map(str, self.classes_)))
        instances = _instances(attributes, columns)
        rows = [(*x, label.values[code]) for x, code in zip(instances, codes, strict=True)]
        table = Table.of("X", [*attributes, label], rows)
        table.declared = False  # A taxonomy may name values that these rows lack.
        try:
            self.model_ = self._train(
                Dataset(table, table.columns[-1], self._concept(label.values))
            )
        except InputError as error:
            raise ValueError(str(error)) from None
        return self

    def _concept(self, values: Sequence[str]) -> str | None:
        """Of two classes, the one that means yes, or else the later, as scikit-learn has it."""
        if self.positive is not None:
            if self.positive not in self.classes_.tolist() or len(values) > 2:
                raise ValueError(f"`positive` chooses one of two classes, and y has {values}.")
            return str(values[self.classes_.tolist().index(self.positive)])
        return (means_yes(values) or values)[-1] if len(values) == 2 else None

    def predict_proba(self, X: Any) -> Any:
        """Where the model gives no answer, each class gets its share of the training rows."""
        check_is_fitted(self)
        columns = _columns(validate_data(self, _unmixed(X), reset=False, **_ANY_TABLE))
        schema, claims = self.model_.schema, self._claims()
        classes = Classes(schema.class_attribute.values, self.model_.positive)
        found = (classes.distribution(claims, x) for x in _instances(schema.attributes, columns))
        return np.array([shares if any(shares) else self.class_prior_ for shares in found])

    def predict(self, X: Any) -> Any:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


class VersionSpaceClassifier(_Classifier):
    """Candidate elimination: one version space for two classes, and otherwise one for each.

    `rule` decides what the hypotheses dispute: "vote", "specific", "general" or "unanimous".
    Up to `tolerate` rows that block learning are set aside. `model_` is the fitted `Model`.
    """

    def __init__(
        self,
        language: LanguageChoice = DEFAULT_LANGUAGE,
        *,
        taxonomy: Taxonomy | None = None,
        positive: Any = None,
        rule: VotingRule = "vote",
        tolerate: int | None = None,
        max_seconds: float = DEFAULT_LIMITS.max_seconds,
    ) -> None:
        self.language, self.taxonomy, self.positive = language, taxonomy, positive
        self.rule, self.tolerate, self.max_seconds = rule, tolerate, max_seconds

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # Classes that overlap leave no hypothesis.
        return tags

    def _train(self, data: Dataset) -> Model:
        if self.rule not in get_args(VotingRule):
            raise ValueError(f"`rule` is {self.rule!r}. Choose from {get_args(VotingRule)}.")
        limits = Limits(max_seconds=self.max_seconds)
        model = Model.train(data, self.language, self.taxonomy, limits, tolerate=self.tolerate)
        if collapsed := [value for value, space in model.spaces.items() if not space.S]:
            warnings.warn(
                f"no hypothesis fits the class {series(map(cited, collapsed))}, so the commonest "
                "class is predicted instead. Raise `tolerate`, or use RuleClassifier.",
                stacklevel=3,
            )
        return model

    def _claims(self) -> dict[str, ClassClaim]:
        def claim(space: Any) -> ClassClaim:
            # An infinite space has no vote, so it abstains.
            rule = "unanimous" if self.rule == "vote" and space.is_infinite else self.rule
            return ClassClaim(partial(share, space, rule=rule), ())

        assert isinstance(self.model_, Model)
        return {value: claim(space.state) for value, space in self.model_.spaces.items()}


class RuleClassifier(_Classifier):
    """A few ordered rules that tolerate noise, or with `prune=False` exact rules for two classes.

    `model_` is the fitted `RuleModel`, which prints as its rules.
    """

    def __init__(
        self,
        language: LanguageChoice = DEFAULT_LANGUAGE,
        *,
        taxonomy: Taxonomy | None = None,
        positive: Any = None,
        prune: bool = True,
        max_seconds: float = DEFAULT_LIMITS.max_seconds,
    ) -> None:
        self.language, self.taxonomy, self.positive = language, taxonomy, positive
        self.prune, self.max_seconds = prune, max_seconds

    def _train(self, data: Dataset) -> RuleModel:
        limits = Limits(max_seconds=self.max_seconds)
        model = RuleModel.train(data, self.language, self.taxonomy, limits, prune=self.prune)
        if not model.complete:
            message = "the time ran out, so the rules are partial. Raise `max_seconds`."
            warnings.warn(message, stacklevel=3)
        return model


def _unmixed(X: Any) -> Any:
    """NumPy would turn the numbers among strings into strings, and categories into floats."""
    if isinstance(X, pd.DataFrame):
        return X.astype(object)
    return np.array(X, dtype=object) if isinstance(X, list | tuple) else X


def _columns(X: Any) -> list[list[Any]]:
    """As Python's values, with None for those that are missing."""
    cells = (X.toarray() if hasattr(X, "toarray") else X).astype(object)
    cells[pd.isna(cells)] = None
    return [[None if _text(v) in MISSING else v for v in column] for column in cells.T.tolist()]


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _text(value: Any) -> str:
    """A missing value turns a column of integers into floats, so 1.0 must be 1."""
    return exact(float(value)) if isinstance(value, float) else str(value)


def _attribute(name: str, column: list[Any], is_categorical: bool) -> Attribute:
    """Numbers are numeric, unless they are all 0 or 1. Anything else is nominal."""
    known = [value for value in column if value is not None]
    if is_categorical or not all(map(_is_number, known)) or set(known) <= {0, 1}:
        return Attribute(name, tuple(sorted(set(map(_text, known)))))
    return Attribute(
        name, kind="integer" if all(isinstance(v, Integral) for v in known) else "real"
    )


def _instances(attributes: Sequence[Attribute], columns: list[list[Any]]) -> list[Instance]:
    pairs = zip(attributes, columns, strict=True)
    return list(zip(*([_value(a, v) for v in column] for a, column in pairs), strict=True))


def _value(attribute: Attribute, value: Any) -> Value:
    """A value that training never saw meets no condition, just like a missing one."""
    if value is None:
        return None
    if not attribute.is_numeric:
        find, text = attribute.spellings.find, _text(value)
        return find(text, match_case=True) or find(_SAME_FLAG.get(text, text), match_case=True)
    if not _is_number(value) or math.isinf(value):
        raise ValueError(
            f"{cited(attribute.name)} takes finite numbers, not {value!r}. Use NaN for none."
        )
    return int(value) if isinstance(value, Integral) else float(value)
