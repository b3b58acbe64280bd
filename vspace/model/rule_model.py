"""Rules as a classifier: the first one that covers an instance gives its class."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

from vspace.bits import bitset_of
from vspace.core.examples import Example, Instance, Taxonomy
from vspace.dataset import Dataset, Source, as_dataset, one_concept_error
from vspace.errors import InputError, LimitError, option
from vspace.languages import DEFAULT_LANGUAGE
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.model import BaseModel, LanguageChoice
from vspace.questions.classification import ClassClaim
from vspace.rules.exact import RuleSet, learn_rules
from vspace.rules.pruned import pruned_rules
from vspace.rules.search import RuleSearch
from vspace.text import cited, plural, printable


class ClassRule(NamedTuple):
    hypothesis: Any
    label: str
    counts: dict[str, int]
    """The training rows that it decides, by their class."""

    @property
    def covers(self) -> int:
        return sum(self.counts.values())

    @property
    def errors(self) -> int:
        return self.covers - self.counts.get(self.label, 0)

    @property
    def record(self) -> str:
        return f"{plural(self.covers, 'row')}, {plural(self.errors, 'error')}"


class RuleModel(BaseModel):
    rules: tuple[ClassRule, ...] = ()
    """In order. The last covers everything."""
    pruned = True
    complete = True
    """False if the time ran out before learning ended."""

    @staticmethod
    def train(
        data: "Dataset | Source",
        language: LanguageChoice = DEFAULT_LANGUAGE,
        taxonomy: Taxonomy | None = None,
        limits: Limits = DEFAULT_LIMITS,
        *,
        prune: bool = True,
    ) -> "RuleModel":
        data = as_dataset(data, predicting=prune)
        model = RuleModel.untrained(data, language, taxonomy or {}, limits)
        model.learn(data, prune)
        return model

    def learn(self, data: Dataset, prune: bool = True) -> None:
        if prune:
            self.learn_pruned(data)
        else:
            self.learn_exact(data)

    def retrained(self, data: Dataset) -> Self:
        model = type(self)(self.schema, self.positive, self.language, self.taxonomy, self.limits)
        if self.complete:
            model.learn(data, self.pruned)
        if not (self.complete and model.complete):
            raise LimitError(
                f"Learning rules took more than {self.limits.max_seconds:g} s, and figures for "
                f"partial rules would vary. Raise {option('max_seconds')}, or leave out "
                f"{option('folds')}."
            )
        return model

    def learn_exact(self, data: Dataset, progress: Progress | None = None) -> RuleSet[Any]:
        """Rules for the one concept, which cover no negative."""
        if self.positive is None:
            raise InputError(f"{one_concept_error(data.class_attribute)} Or use {option('prune')}.")
        examples = data.examples(self.positive)
        found = learn_rules(self.language, examples, self.limits, progress)
        yes, no = self.positive, self.negative
        negatives = sum(label not in (None, yes) for label in data.labels())
        self.rules = (
            *(ClassRule(h, yes, {yes: covers}) for h, covers in found.rules),
            ClassRule(self.language.top, no, {no: negatives, yes: len(found.uncovered)}),
        )
        self.pruned, self.complete = False, found.complete
        return found

    def learn_pruned(self, data: Dataset) -> None:
        deadline = self.limits.deadline("Learning rules")
        examples: list[Example] = []
        places: dict[str, list[int]] = {name: [] for name in self.classes}
        for x, label in zip(data.instances(), data.labels(), strict=True):
            if isinstance(label, str):
                places[label if label in places else self.negative].append(len(examples))
                examples.append(Example(x, label == self.positive))
        if not examples:
            raise InputError(
                f"{data.table.source} has no row with a class to learn from. Add some."
            )
        classes = {name: bitset_of(rows, len(examples)) for name, rows in places.items() if rows}
        search = RuleSearch.of(self.language, examples, self.limits)
        self.rules = tuple(ClassRule(*rule) for rule in pruned_rules(search, classes, deadline))
        self.pruned, self.complete = True, not deadline.passed()

    @property
    def classes(self) -> Sequence[str]:
        """What it can predict: every class value, or the concept and the rest."""
        values = self.schema.class_attribute.values
        return (
            values if self.positive is None or len(values) == 2 else (self.positive, self.negative)
        )

    def narrow(self, positive: str) -> None:
        if self.schema.class_attribute.spellings.find(positive) != self.positive:
            raise InputError(
                f"these rules were not learned for {cited(positive)}. "
                f"Leave out {option('positive')}."
            )

    def deciding(self, x: Instance) -> int:
        """The index of the first rule that covers the instance."""
        return next(k for k, r in enumerate(self.rules) if self.language.covers(r.hypothesis, x))

    def predict(self, instance: Any) -> Any:
        """The class of a sequence of values, or of a dict by name. A DataFrame gives a list."""
        return self._for_each(instance, lambda x: self.rules[self.deciding(x)].label)

    def claims(self) -> dict[str, ClassClaim]:
        deciding = lru_cache(maxsize=1)(self.deciding)  # Each class asks about the same instance.

        def share(label: str, x: Instance) -> float:
            """The class's share of the rule's rows. One more row for its own class breaks a tie."""
            rule = self.rules[deciding(x)]
            own = float(label == rule.label)
            return (rule.counts.get(label, 0) + own) / (rule.covers + 1) if self.pruned else own

        tested = self.language.tested_attributes([rule.hypothesis for rule in self.rules])
        return {label: ClassClaim(partial(share, label), tested) for label in self.classes}

    def lines(self) -> Iterator[str]:
        name, last = printable(self.schema.class_attribute.name), len(self.rules) - 1
        for k, rule in enumerate(self.rules):
            if k < last:
                start = f"{'else if' if k else 'if'} {self.language.describe(rule.hypothesis)} then"
            else:
                start = "otherwise" if k else "always"
            yield f"{start} {name} is {printable(rule.label)} ({rule.record})"

    def __repr__(self) -> str:
        return "\n".join(self.lines())
