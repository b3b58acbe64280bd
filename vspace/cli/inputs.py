"""From the data options to a dataset and a model."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import click

from vspace.bundled import example_path
from vspace.cli import output
from vspace.dataset.attributes import Example
from vspace.dataset.dataset import Dataset
from vspace.dataset.loading import Reading, read_dataset
from vspace.dataset.schema import read_matching
from vspace.errors import InputError
from vspace.languages.taxonomy import Taxonomy, read_taxonomy
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import (
    Model,
    continued,
    learn,
    narrowed,
    only_space,
    schema_of,
    taxonomy_in_use,
    untrained,
)


class Inputs(NamedTuple):
    """The values of `options.model_options`."""

    data: str | None = None
    saved: str | None = None
    class_attribute: str | None = None
    positive: str | None = None
    ignore: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    header: bool | None = None
    match_case: bool = False
    encoding: str | None = None
    taxonomy: str | None = None
    language: str | None = None
    max_boundary: int = DEFAULT_LIMITS.max_boundary
    max_seconds: float = DEFAULT_LIMITS.max_seconds

    @property
    def limits(self) -> Limits:
        return Limits(self.max_boundary, self.max_seconds)

    @property
    def reading(self) -> Reading:
        given: dict[str, Any] = self._asdict() | {"class_attribute": self.class_attribute or "last"}
        return Reading(*(given[field] for field in Reading._fields))

    @property
    def path(self) -> str:
        if self.data is None:
            raise click.UsageError("name the data with -t FILE, such as -t figure.arff.")
        return self.data

    def groups(self) -> Taxonomy:
        if self.taxonomy is None:
            return {}
        if bundled := example_path(self.taxonomy):
            output.note(f"{self.taxonomy}: not in this folder, so using the bundled example.")
        return read_taxonomy(bundled or self.taxonomy)

    def start(self) -> tuple[Model, Dataset | None]:
        """The model before the training data, and that data if there is any."""
        output.progress("Reading")
        if self.saved is None:
            data = read_dataset(self.path, self.reading)
            model = untrained(data, self.language or "conjunctions", self.groups(), self.limits)
        elif self.data is None:
            return self._loaded(self.saved), None
        else:
            model, data = continued(self._loaded(self.saved), self.data, self.reading)
        tell(data.notes)
        output.progress("Learning")
        return model, data

    def learned(self) -> Model:
        model, data = self.start()
        if data is not None:
            learn(model, data)
        return model

    def concept(self) -> tuple[Model, Dataset]:
        """For a command that needs the rows of one concept."""
        model, data = self._replace(data=self.path).start()
        assert data is not None
        only_space(model)
        return model, data

    def matching(self, path: str, model: Model, needs_class: bool = True) -> Dataset:
        """A test file, or a pool."""
        if path == "-" == self.data:
            raise click.UsageError("standard input can serve only one of the files.")
        data = read_matching(path, schema_of(model), model.positive, self.reading, needs_class)
        tell(data.notes)
        return data

    def protect(self, target: str | None, *other_inputs: str | None) -> None:
        """Refuse to write over what the command reads."""
        sources = [s for s in (self.data, self.taxonomy, *other_inputs) if s and os.path.exists(s)]
        if target and os.path.exists(target) and any(os.path.samefile(target, s) for s in sources):
            raise InputError(f"{target} is an input of this command. Write to another file.")

    def protect_from_saving(self, target: str | None, other_input: str | None) -> None:
        """A model may replace itself, but not where --positive drops its other classes."""
        self.protect(target, other_input, self.saved if self.positive else None)

    def _loaded(self, path: str) -> Model:
        from vspace.model_file import load_model

        model = load_model(path, self.limits)
        other_language = self.language not in (None, model._language_name)
        if self.class_attribute or self.ignore or self.numeric:
            output.note(f"{path} keeps its own class and attributes, whatever the options say.")
        groups = taxonomy_in_use(self.groups(), schema_of(model))
        if other_language or (self.taxonomy and groups != model._taxonomy):
            raise InputError(f"{path} was learned in another language or taxonomy, which it keeps.")
        return model if self.positive is None else narrowed(model, self.positive)


def tell(notes: Iterable[str]) -> None:
    for text in dict.fromkeys(notes):
        output.note(text)


def examples_of(data: Dataset | None, value: str | None) -> Iterable[Example]:
    return () if data is None else data.examples(value)


def heading(model: Model, value: str) -> str | None:
    """The class, if the model has several and its output must say which."""
    return value if model.positive is None else None
