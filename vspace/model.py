"""What is learned from a file: a version space for its concept, or one for each of its classes."""

from collections.abc import Sequence
from typing import Any

from vspace.dataset.attributes import Attribute, Spellings, Value
from vspace.dataset.dataset import Dataset, one_concept_error
from vspace.dataset.loading import Reading, note_unlabelled
from vspace.dataset.schema import Schema, check_continuation, read_matching
from vspace.errors import InputError
from vspace.files import Path
from vspace.languages.conjunctions import Conjunctions
from vspace.languages.language import Language
from vspace.languages.taxonomy import Taxonomy
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.prose import cited, series
from vspace.reasoning.classification import Rule, share, winner
from vspace.version_space import VersionSpace, restored, state_of

LANGUAGES = ("conjunctions", "pairs")


class Model:
    """Version spaces by class value, with what it takes to read more files of the same kind."""

    def __init__(
        self,
        schema: Schema,
        positive: str | None,
        language: str,
        taxonomy: Taxonomy,
        limits: Limits,
    ) -> None:
        self._schema = schema
        self._language_name = language
        self._taxonomy = taxonomy
        self._limits = limits
        self.positive = positive
        """The class value of the concept, or None where each class has its own version space."""
        self.language = _language(language, schema.attributes, taxonomy)
        classes = schema.class_attribute.values if positive is None else [positive]
        self.spaces = {value: VersionSpace(self.language, limits) for value in classes}

    @staticmethod
    def train(
        data: Dataset,
        language: str = "conjunctions",
        taxonomy: Taxonomy | None = None,
        limits: Limits = DEFAULT_LIMITS,
    ) -> "Model":
        model = untrained(data, language, taxonomy or {}, limits)
        learn(model, data)
        return model

    def predict(self, instance: Sequence[Value], rule: Rule = "unanimous") -> str | None:
        """The class that alone claims the instance, or None."""
        shares = [share(state_of(s), s._checked(instance), rule) for s in self.spaces.values()]
        return chosen_class(self, shares)


def learn(model: Model, data: Dataset) -> None:
    for value, space in model.spaces.items():
        space.learn_many(data.examples(value))


def chosen_class(model: Model, shares: list[float | None]) -> str | None:
    """The class that these shares, one for each version space, speak for."""
    names = list(model.spaces)
    if model.positive is not None:
        others = [v for v in schema_of(model).class_attribute.values if v != model.positive]
        names.append(others[0] if len(others) == 1 else f"not {model.positive}")
        shares = [shares[0], None if shares[0] is None else 1 - shares[0]]
    best = winner(shares)
    return None if best is None else names[best]


def schema_of(model: Model) -> Schema:
    return model._schema


def only_space(model: Model) -> VersionSpace[Any]:
    if model.positive is None:
        raise one_concept_error(model._schema.class_attribute)
    return model.spaces[model.positive]


def taxonomy_in_use(taxonomy: Taxonomy, schema: Schema) -> Taxonomy:
    """The taxonomy without its tables for the columns that are left out."""
    used = {attribute.name for attribute in (*schema.attributes, schema.class_attribute)}
    ignored = Spellings(name for name in schema.layout if name not in used)
    return {name: groups for name, groups in taxonomy.items() if ignored.find(name) is None}


def untrained(data: Dataset, language: str, taxonomy: Taxonomy, limits: Limits) -> Model:
    taxonomy = taxonomy_in_use(taxonomy, Schema.of(data))
    _complete_domains(data, language, taxonomy, ())
    return Model(Schema.of(data), data.positive, language, taxonomy, limits)


def blank_like(model: Model, schema: Schema | None = None) -> Model:
    schema = schema or model._schema
    return Model(schema, model.positive, model._language_name, model._taxonomy, model._limits)


def narrowed(model: Model, positive: str) -> Model:
    """The model of one of its classes."""
    try:
        value = str(model._schema.class_attribute.read(positive))
    except InputError as error:
        raise InputError(f"--positive: {error}") from None
    if value not in model.spaces:
        learned = cited(str(model.positive))
        raise InputError(f"the model learned {learned}, not {cited(value)}. Train one for it.")
    model.positive, model.spaces = value, {value: model.spaces[value]}
    return model


def continued(model: Model, path: Path, reading: Reading) -> tuple[Model, Dataset]:
    """More training data, and the model with room for the values that it brings."""
    old = model._schema
    data = read_matching(path, old, model.positive, reading)
    note_unlabelled(data)
    check_continuation(data, old, reading)
    _complete_domains(data, model._language_name, {}, old.attributes)
    new_classes = data.class_attribute.values[len(old.class_attribute.values) :]
    if new_classes and model.positive is None:
        raise InputError(
            f"the model has no class {series(map(cited, new_classes))}, and no longer has the "
            "rows to learn one from. Train on all the rows together."
        )
    schema = old._replace(attributes=data.attributes, class_attribute=data.class_attribute)
    wider = blank_like(model, schema)
    for value, space in model.spaces.items():
        S = [wider.language.from_json(model.language.to_json(s)) for s in space.S]
        set_state(wider, value, S, state_of(space).negatives)
    return wider, data


def set_state(model: Model, value: str, S: Sequence[Any], negatives: Sequence[Any]) -> None:
    kind = type(state_of(model.spaces[value]))
    model.spaces[value] = restored(kind(model.language, S, negatives, model._limits))


def _language(name: str, attributes: Sequence[Attribute], taxonomy: Taxonomy) -> Language[Any]:
    if name not in LANGUAGES:
        raise InputError(f"there is no language {cited(name)}. Use {series(LANGUAGES, 'or')}.")
    if name == "pairs":
        from vspace.languages.pairs import Pairs

        return Pairs(attributes, taxonomy)
    return Conjunctions(attributes, taxonomy)


def _complete_domains(
    data: Dataset, language: str, taxonomy: Taxonomy, known: Sequence[Attribute]
) -> None:
    if Schema.of(data).declared or not (taxonomy or language == "pairs"):
        return
    from vspace.dataset.domains import add_grouped_values, share_between_halves

    add_grouped_values(data, taxonomy)
    if language == "pairs" and len(data.attributes) % 2 == 0:
        share_between_halves(data, known)
