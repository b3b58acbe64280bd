"""Rules, put through the experiments that version spaces go through."""

from functools import lru_cache, partial
from typing import Any

from vspace._util.errors import LimitError
from vspace._util.limits import DEFAULT_LIMITS, Limits
from vspace.core.attributes import Instance
from vspace.dataset.dataset import Dataset
from vspace.evaluation.experiment import Claims, Experiment, Results
from vspace.languages import DEFAULT_LANGUAGE
from vspace.languages.taxonomy import Taxonomy
from vspace.model.model import LanguageChoice
from vspace.model.rule_model import RuleModel
from vspace.reasoning.classification import Claim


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
