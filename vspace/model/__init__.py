"""What was learned? A model has a version space for its concept, or one for each class."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, get_args

from vspace.core.examples import (
    Attribute,
    Example,
    Instance,
    Spellings,
    Taxonomy,
    checked_instance,
    in_order,
)
from vspace.core.language import Language
from vspace.core.learner import Status, Step
from vspace.core.space import Space
from vspace.dataset import (
    Dataset,
    Reading,
    Schema,
    Source,
    as_dataset,
    note_unlabelled,
    one_concept_error,
)
from vspace.errors import InputError, option
from vspace.languages import DEFAULT_LANGUAGE, language_named
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.model.version_space import VersionSpace
from vspace.text import cited, printable, series

if TYPE_CHECKING:  # Learning needs none of these, so each is imported where it is used.
    from vspace.core.simple_learners import Guess
    from vspace.questions.classification import ClassClaim, VotingRule
    from vspace.questions.conflicts import Diagnosis

T = TypeVar("T")

LanguageChoice = str | type[Language[Any]] | Language[Any]
"""A name from the registry, or a language of your own: its class, or an instance."""

CANDIDATE_ELIMINATION = "candidate-elimination"
SIMPLE_LEARNERS = {
    "find-s": "Find-S",
    "list-then-eliminate": "List-Then-Eliminate",
    "enumerate": "Enumeration",
}
"""The titles of the learners that keep hypotheses and no boundaries."""


class Method(NamedTuple):
    """How a model learns, and how it classifies what its hypotheses dispute."""

    algorithm: str = CANDIDATE_ELIMINATION
    tolerate: int | None = None
    positives_first: bool = False
    rule: "VotingRule" = "unanimous"


class BaseModel:
    """What version spaces and rules share: the attributes, the class and the language."""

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

    def claims(self) -> "dict[str, ClassClaim]":
        """For each class that was learned, how far it claims an instance."""
        raise NotImplementedError

    def retrained(self, data: Dataset) -> Self:
        """A model that is made in the same way from other rows, such as those of a fold."""
        raise NotImplementedError

    def _for_each(self, given: Any, predict: Callable[[Instance], T]) -> T | list[T]:
        """The prediction for one instance, or a list of them for a DataFrame or a list of rows."""
        if getattr(given, "ndim", 1) == 2 and hasattr(given, "columns"):
            return list(map(predict, self._rows_of(given)))
        check = partial(checked_instance, self.schema.attributes)
        first = given[0] if isinstance(given, list) and given else None
        if isinstance(first, Mapping | list | tuple) or getattr(given, "ndim", 1) == 2:
            return [predict(check(row)) for row in given]
        return predict(check(given))

    def _rows_of(self, frame: Any) -> Iterator[Instance]:
        import warnings

        from vspace.dataset.second_file import read_matching

        names = [attribute.name for attribute in self.schema.attributes]
        if set(names) <= set(frame.columns):
            frame = frame[names]
        data = read_matching(frame, self.schema, self.positive, Reading(), needs_class=False)
        for note in data.notes:
            warnings.warn(note, stacklevel=4)
        return data.instances()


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
        self._method = Method()
        self._guessing: dict[str, Run] = {}
        """The runs of a learner that classifies by its own hypotheses, and not by the space."""

    @staticmethod
    def train(
        data: "Dataset | Source",
        language: LanguageChoice = DEFAULT_LANGUAGE,
        taxonomy: Taxonomy | None = None,
        limits: Limits = DEFAULT_LIMITS,
        *,
        tolerate: int | None = None,
    ) -> "Model":
        data = as_dataset(data)
        model = Model.untrained(data, language, taxonomy or {}, limits)
        model.learn(data, Method(tolerate=tolerate))
        return model

    def learn(
        self, data: Dataset | None, method: Method | None = None, progress: Progress | None = None
    ) -> "dict[str, Run]":
        """Teach each version space, and say how it went."""
        runs, self._method = {}, method or Method()
        for value, space in self.spaces.items():
            start, given = space.state, () if data is None else data.examples(value)
            examples, diagnosis = _without_noise(start, given, self._method.tolerate, progress)
            space.learn_many(examples)
            runs[value] = Run(start, examples, space.state, self._method, diagnosis)
        self._guessing = {value: run for value, run in runs.items() if not run.keeps_all}
        return runs

    def retrained(self, data: Dataset) -> Self:
        model = type(self)(self.schema, self.positive, self.language, self.taxonomy, self.limits)
        model.learn(data, self._method)
        return model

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
            raise InputError(f"{option('positive')}: {error}") from None
        if value not in self.spaces:
            learned = cited(str(self.positive))
            raise InputError(f"the model learned {learned}, not {cited(value)}. Train one for it.")
        self.positive, self.spaces = value, {value: self.spaces[value]}

    def predict(self, instance: Any, rule: "VotingRule" = "unanimous") -> Any:
        """The class that alone claims the instance, or None.

        An instance is a sequence of values, or a dict by name. A DataFrame gives a list.
        """
        return self._for_each(instance, partial(self.claimant, rule=_checked_rule(rule)))

    def claimant(self, x: Instance, rule: "VotingRule") -> str | None:
        """The same for a row of a test file, which may have values that training had not."""

        from vspace.questions.classification import share, winner

        names = list(self.spaces)
        shares = [share(space.state, x, rule) for space in self.spaces.values()]
        if self.positive is not None:
            names.append(self.negative)
            shares.append(None if shares[0] is None else 1 - shares[0])
        best = winner(shares)
        return None if best is None else names[best]

    def claims(self) -> "dict[str, ClassClaim]":
        from vspace.questions.classification import ClassClaim, disputed_share, share

        language, rule = self.language, _checked_rule(self._method.rule)

        def share_of(held: Sequence[Any], x: Instance) -> float | None:
            votes = sum(language.covers(h, x) for h in held)
            if 0 < votes < len(held):
                return disputed_share(rule, lambda: votes / len(held))
            return votes / len(held) if held else None

        def claim(value: str, space: Space[Any]) -> ClassClaim:
            if value in self._guessing:
                held = self._guessing[value].last_guess.hypotheses
                return ClassClaim(partial(share_of, held), language.tested_attributes(held))
            return ClassClaim(partial(share, space, rule=rule), language.tested_attributes(space.S))

        return {value: claim(value, space.state) for value, space in self.spaces.items()}

    def __repr__(self) -> str:
        lines = (f"{printable(value)}: {space}" for value, space in self.spaces.items())
        return "\n".join(lines)

    def read_more(self, path: Source, reading: Reading) -> Dataset:
        """More training data. It is not learned yet."""
        from vspace.dataset.second_file import check_continuation, read_matching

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


class Run:
    """How one concept's rows took a space to its `end`. Steps are worked out on request."""

    def __init__(
        self,
        start: Space[Any],
        examples: Iterable[Example],
        end: Space[Any],
        method: Method,
        diagnosis: "Diagnosis[Any] | None",
    ) -> None:
        self.language, self.end = start.language, end
        self.simple_learner = SIMPLE_LEARNERS.get(method.algorithm)
        """Its title, or None for candidate elimination."""
        self.keeps_all = method.algorithm in (CANDIDATE_ELIMINATION, "list-then-eliminate")
        """Whether the learner keeps every consistent hypothesis."""
        self.diagnosis = diagnosis
        """Why the rows would have collapsed the space, if the method tolerates noise."""
        self.set_aside = diagnosis.drop if diagnosis and end.S else ()
        self._start, self._examples, self._method = start, examples, method

    def steps(self) -> Iterator[Step[Any]]:
        return self._start.steps(in_order(self._examples, self._method.positives_first))

    def guesses(self) -> "Iterator[Guess[Any]]":
        from vspace.core.simple_learners import enumeration, find_s, list_then_eliminate

        learners = dict(
            zip(SIMPLE_LEARNERS, (find_s, list_then_eliminate, enumeration), strict=True)
        )
        examples = in_order(self._examples, self._method.positives_first)
        return learners[self._method.algorithm](self.language, examples, self._start.limits)

    @cached_property
    def last_guess(self) -> "Guess[Any]":
        return deque(self.guesses(), maxlen=1)[0]

    def meets(self, expectation: str) -> bool:
        if expectation in ("converged", "open"):
            return self.end.status is Status(expectation)
        return bool(self.end.S) == (expectation == "consistent")


def why(
    language: "Language[Any] | Dataset | Source",
    examples: Iterable[Example] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> "Diagnosis[Any]":
    """The examples that collapse the space, and the fewest to drop.

    Give a language and examples, or else only a dataset, which is learned with conjunctions.
    """
    from vspace.questions import conflicts

    if not isinstance(language, Language):
        data = as_dataset(language)
        examples = data.examples() if examples is None else examples
        language = _built(DEFAULT_LANGUAGE, data.attributes, {})
    if examples is None:
        raise InputError("why needs a dataset, or else a language and examples.")
    return conflicts.why(language, examples, limits, progress)


def _without_noise(
    start: Space[Any], examples: Iterable[Example], tolerate: int | None, progress: Progress | None
) -> tuple[Iterable[Example], "Diagnosis[Any] | None"]:
    """The examples, less the fewest that block learning if they are few enough."""
    if tolerate is None or start.after(examples).S:
        return examples, None
    diagnosis = why(start.language, examples, start.limits, progress)
    if len(diagnosis.drop) > tolerate:
        return examples, diagnosis
    noise = set(diagnosis.drop)
    return [example for example in examples if example not in noise], diagnosis


def _checked_rule(rule: "VotingRule") -> "VotingRule":
    from vspace.questions.classification import VotingRule

    if rule not in get_args(VotingRule):
        raise InputError(
            f"{option('rule')} is {series(get_args(VotingRule), 'or')}, and not {rule!r}."
        )
    return rule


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
        raise InputError(
            f"the {option('language')} has other attributes than the data. Make it from those."
        )
    return built


def _complete_domains(
    data: Dataset, twins: Sequence[tuple[int, int]], taxonomy: Taxonomy, known: Sequence[Attribute]
) -> None:
    if (taxonomy or twins) and not data.table.declared:
        from vspace.dataset.second_file import add_grouped_values, share_values

        add_grouped_values(data, taxonomy)
        share_values(data, twins, known)
