"""What is learned from a dataset: a version space for its concept, or one for each class."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from vspace.core.examples import Attribute, Instance, Spellings, Taxonomy, Value, checked_instance
from vspace.core.language import Language
from vspace.dataset import Reading, Source, note_unlabelled
from vspace.dataset.table import Dataset, Schema, one_concept_error
from vspace.errors import InputError
from vspace.languages import DEFAULT_LANGUAGE, language_named
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.model.run import Method, Run, without_noise
from vspace.model.version_space import VersionSpace
from vspace.questions.classification import VotingRule, share, winner
from vspace.text import cited, series

LanguageChoice = str | type[Language[Any]] | Language[Any]
"""A name from the registry, or a language of your own: its class, or an instance."""


class BaseModel:
    """What it takes to read more files like the training data, and to write hypotheses."""

    def __init__(
        self,
        schema: Schema,
        positive: str | None,
        language: LanguageChoice,
        taxonomy: Taxonomy,
        limits: Limits,
    ) -> None:
        self.schema, self.taxonomy, self.limits = schema, taxonomy, limits
        self.positive = positive
        """The class value of the concept, or None where each class is learned."""
        self.language = _built(language, schema.attributes, taxonomy)

    @classmethod
    def untrained(
        cls, data: Dataset, language: LanguageChoice, taxonomy: Taxonomy, limits: Limits
    ) -> Self:
        taxonomy = taxonomy_in_use(taxonomy, data.schema)
        language = language_named(language) if isinstance(language, str) else language
        _complete_domains(data, language.twins(len(data.attributes)), taxonomy, ())
        return cls(data.schema, data.positive, language, taxonomy, limits)

    @property
    def negative(self) -> str:
        """What to call an instance that is outside the concept."""
        others = [value for value in self.schema.class_attribute.values if value != self.positive]
        return others[0] if len(others) == 1 else f"not {self.positive}"


class Model(BaseModel):
    """Version spaces by class value."""

    def __init__(
        self,
        schema: Schema,
        positive: str | None,
        language: LanguageChoice,
        taxonomy: Taxonomy,
        limits: Limits,
    ) -> None:
        super().__init__(schema, positive, language, taxonomy, limits)
        classes = schema.class_attribute.values if positive is None else [positive]
        self.spaces = {value: VersionSpace(self.language, limits) for value in classes}

    @staticmethod
    def train(
        data: Dataset,
        language: LanguageChoice = DEFAULT_LANGUAGE,
        taxonomy: Taxonomy | None = None,
        limits: Limits = DEFAULT_LIMITS,
        *,
        tolerate: int | None = None,
    ) -> "Model":
        model = Model.untrained(data, language, taxonomy or {}, limits)
        model.learn(data, Method(tolerate=tolerate))
        return model

    def blank(self) -> "Model":
        """The same model, before any example."""
        return Model(self.schema, self.positive, self.language, self.taxonomy, self.limits)

    def learn(
        self, data: Dataset | None, method: Method | None = None, progress: Progress | None = None
    ) -> dict[str, Run]:
        """Teach each version space, and say how it went."""
        runs, method = {}, method or Method()
        for value, space in self.spaces.items():
            start, given = space.state, () if data is None else data.examples(value)
            examples, diagnosis = without_noise(start, given, method.tolerate, progress)
            space.learn_many(examples)
            runs[value] = Run(start, examples, space.state, method, diagnosis)
        return runs

    def restore(self, value: str, S: Iterable[Any], negatives: Iterable[Instance]) -> None:
        """Set a class's version space from the JSON of its S, and its negative instances."""
        space = self.spaces[value]
        space.state = space.state.restored(S, negatives)

    @property
    def space(self) -> VersionSpace[Any]:
        """The version space of the one concept."""
        if self.positive is None:
            raise one_concept_error(self.schema.class_attribute)
        return self.spaces[self.positive]

    def heading(self, value: str) -> str | None:
        """The class, if the model has several and its output must say which."""
        return value if self.positive is None else None

    def narrow(self, positive: str) -> None:
        """Keep only one of the classes."""
        try:
            value = str(self.schema.class_attribute.read(positive))
        except InputError as error:
            raise InputError(f"`positive`: {error}") from None
        if value not in self.spaces:
            learned = cited(str(self.positive))
            raise InputError(f"the model learned {learned}, not {cited(value)}. Train one for it.")
        self.positive, self.spaces = value, {value: self.spaces[value]}

    def predict(self, instance: Sequence[Value], rule: VotingRule = "unanimous") -> str | None:
        """The class that alone claims the instance, or None."""
        return self.claimant(checked_instance(self.language.attributes, instance), rule)

    def claimant(self, x: Instance, rule: VotingRule) -> str | None:
        """The same for a row of a test file, which may have values that training had not."""
        names = list(self.spaces)
        shares = [share(space.state, x, rule) for space in self.spaces.values()]
        if self.positive is not None:
            names.append(self.negative)
            shares.append(None if shares[0] is None else 1 - shares[0])
        best = winner(shares)
        return None if best is None else names[best]

    def read_more(self, path: Source, reading: Reading) -> Dataset:
        """More training data. It is not learned yet."""
        from vspace.dataset.matching import check_continuation, read_matching

        old = self.schema
        data = read_matching(path, old, self.positive, reading)
        note_unlabelled(data)
        check_continuation(data, old, reading)
        new_classes = data.class_attribute.values[len(old.class_attribute.values) :]
        if new_classes and self.positive is None:
            raise InputError(
                f"the model has no class {series(map(cited, new_classes))}, and no longer has the "
                "rows to learn one from. Train on all the rows together."
            )
        self.schema = old._replace(class_attribute=data.class_attribute)
        self.make_room(data)
        return data

    def make_room(self, data: Dataset) -> None:
        """Take on the values that these rows bring, so that they can be learned from."""
        known = self.schema.attributes
        _complete_domains(data, self.language.twins(len(known)), {}, known)
        self.schema, notation = (
            self.schema._replace(attributes=data.attributes),
            self.language.notation,
        )
        self.language = _built(type(self.language), data.attributes, self.taxonomy)
        self.language.notation = notation
        for value, space in self.spaces.items():
            self.spaces[value] = VersionSpace(self.language, self.limits)
            self.restore(value, space.state.saved_S(), space.state.negatives)


def taxonomy_in_use(taxonomy: Taxonomy, schema: Schema) -> Taxonomy:
    """The taxonomy without its tables for the columns that are left out."""
    used = {attribute.name for attribute in (*schema.attributes, schema.class_attribute)}
    ignored = Spellings(name for name in schema.layout if name not in used)
    return {name: groups for name, groups in taxonomy.items() if ignored.find(name) is None}


def _built(
    language: LanguageChoice, attributes: Sequence[Attribute], taxonomy: Taxonomy
) -> Language[Any]:
    choice: Any = language_named(language) if isinstance(language, str) else language
    if isinstance(choice, type):
        choice = choice(attributes, taxonomy) if taxonomy else choice(attributes)
    built: Language[Any] = choice
    if [a.name for a in built.attributes] != [a.name for a in attributes]:
        raise InputError("the `language` has other attributes than the data. Make it from those.")
    return built


def _complete_domains(
    data: Dataset, twins: Sequence[tuple[int, int]], taxonomy: Taxonomy, known: Sequence[Attribute]
) -> None:
    if (taxonomy or twins) and not data.table.declared:
        from vspace.dataset.matching import add_grouped_values, share_values

        add_grouped_values(data, taxonomy)
        share_values(data, twins, known)
