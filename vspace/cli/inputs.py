"""From the data options, on the command line or in NAME.options, to a dataset and a model."""

import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import click

from vspace.cli import options, output
from vspace.core.examples import Example, Taxonomy
from vspace.dataset import Dataset, Reading, example_path, read_dataset
from vspace.errors import InputError
from vspace.files import Target, read_text
from vspace.languages import DEFAULT_LANGUAGE, name_of
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import BaseModel, Model, taxonomy_in_use

if TYPE_CHECKING:
    from vspace.model.rule_model import RuleModel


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
    notation: Literal["weka", "mitchell"] = "weka"
    max_boundary: int = DEFAULT_LIMITS.max_boundary
    max_seconds: float = DEFAULT_LIMITS.max_seconds
    predicting: bool = False
    values: dict[str, list[str]] | None = None

    @property
    def limits(self) -> Limits:
        return Limits(self.max_boundary, self.max_seconds)

    @property
    def reading(self) -> Reading:
        return Reading(*(getattr(self, field) for field in Reading._fields))

    @property
    def path(self) -> str:
        if self.data is None:
            raise click.UsageError("name the data with -t FILE, such as -t figure.arff.")
        return self.data

    def groups(self) -> Taxonomy:
        if self.taxonomy is None:
            return {}
        from vspace.languages.taxonomy import read_taxonomy

        if bundled := example_path(self.taxonomy, ".toml"):
            output.note(f"{self.taxonomy}: not in this folder, so using the bundled example.")
        return read_taxonomy(bundled or self.taxonomy)

    def untrained(self, data: Dataset) -> Model:
        model = Model.untrained(data, self.language or DEFAULT_LANGUAGE, self.groups(), self.limits)
        model.language.notation = self.notation
        return model

    def start(self) -> tuple[Model, Dataset | None]:
        """The model before the training data, and that data if there is any."""
        output.progress("Reading")
        data: Dataset | None
        if self.saved is None:
            data = read_dataset(self.path, self.reading)
            model = self.untrained(data)
        else:
            model = self._loaded(self.saved)
            data = None if self.data is None else model.read_more(self.data, self.reading)
        tell([] if data is None else data.notes)
        output.progress("Learning")
        return model, data

    def start_rules(self) -> "tuple[RuleModel, Dataset | None]":
        """Saved rules, or else a model with no rules yet and its training data."""
        from vspace.model.rule_model import RuleModel

        output.progress("Reading")
        if self.saved is not None:
            model = self._opened(self.saved)
            if not isinstance(model, RuleModel):
                raise InputError(
                    f"{self.saved} holds a version space, not rules. Score it with vspace train "
                    "-l and -T, or save rules with vspace rules -d."
                )
            return model, None
        data = read_dataset(self.path, self.reading)
        language = self.language or DEFAULT_LANGUAGE
        model = RuleModel.untrained(data, language, self.groups(), self.limits)
        model.language.notation = self.notation
        tell(data.notes)
        return model, data

    def learned(self) -> Model:
        model, data = self.start()
        model.learn(data)
        return model

    def classifier(self) -> "Model | RuleModel":
        """For a command that saved rules can serve too."""
        if self.saved is None or self.data is not None:
            return self.learned()
        return self._opened(self.saved)

    def concept(self) -> tuple[Model, Dataset]:
        """For a command that needs the rows, and not a saved model."""
        model, data = self._replace(data=self.path).start()
        assert data is not None
        return model, data

    def matching(self, path: str, model: BaseModel, needs_class: bool = True) -> Dataset:
        """A test file, or a pool."""
        if path == "-" == self.data:
            raise click.UsageError("standard input can serve only one of the files.")
        from vspace.dataset.second_file import read_matching

        data = read_matching(path, model.schema, model.positive, self.reading, needs_class)
        tell(data.notes)
        return data

    def protect(self, target: str | None, *other_inputs: str | None) -> None:
        """Refuse to write over what the command reads."""
        sources = [s for s in (self.data, self.taxonomy, *other_inputs) if s and os.path.exists(s)]
        if target and os.path.exists(target) and any(os.path.samefile(target, s) for s in sources):
            raise InputError(f"{target} is an input of this command. Write to another file.")

    def model_target(self, save: str | None, force: bool, other: str | None) -> Target | None:
        """A model may replace itself, but not where --positive drops its other classes."""
        if save is None:
            return None
        from vspace.model.file import MODEL

        self.protect(save, other, self.saved if self.positive else None)
        return Target(save, MODEL, force)

    def _loaded(self, path: str) -> Model:
        model = self._opened(path)
        if not isinstance(model, Model):
            raise InputError(
                f"{path} holds rules, not a version space. Use it without -t, in vspace classify "
                "-l or vspace rules -l, or save a version space with vspace train -d."
            )
        return model

    def _opened(self, path: str) -> "Model | RuleModel":
        from vspace.model.file import load_model

        model = load_model(path, self.limits)
        other_language = self.language not in (None, name_of(type(model.language)))
        if self.class_attribute or self.ignore or self.numeric or self.values:
            output.note(f"{path} keeps its own class and attributes, whatever the options say.")
        groups = taxonomy_in_use(self.groups(), model.schema)
        if other_language or (self.taxonomy and groups != model.taxonomy):
            raise InputError(f"{path} was learned in another language or taxonomy, which it keeps.")
        if self.positive is not None:
            model.narrow(self.positive)
        model.language.notation = self.notation
        return model


def tell(notes: Iterable[str]) -> None:
    for text in dict.fromkeys(notes):
        output.note(text)


def examples_of(data: Dataset | None, value: str | None) -> Iterable[Example]:
    return () if data is None else data.examples(value)


def dataset_from(words: list[str]) -> Dataset:
    """The data that these options name. The studio asks this, to show the class that was chosen."""
    inputs = Inputs(**_parsed(words, options.reading_options))
    return read_dataset(inputs.path, inputs.reading)


def _parsed(words: list[str], allowed: options.Decorator) -> dict[str, Any]:
    """The values of the options that the words give."""
    context = click.command(add_help_option=False)(allowed(lambda: None)).make_context("", words)
    written = click.core.ParameterSource.COMMANDLINE
    return {k: v for k, v in context.params.items() if context.get_parameter_source(k) is written}


def with_own_options(inputs: Inputs, positives_first: bool, data: str) -> tuple[Inputs, bool]:
    """The inputs for this data file, with those in its NAME.options. The command line wins."""
    from vspace.answers.folders import stem

    located = example_path(data) or data
    own = _options_in(stem(located) + ".options")
    if "taxonomy" in own:  # Beside the data, or else bundled.
        beside = os.path.join(os.path.dirname(located), own["taxonomy"])
        is_bundled = not os.path.exists(beside) and example_path(own["taxonomy"], ".toml")
        own["taxonomy"] = is_bundled or beside
    own = {k: v for k, v in own.items() if getattr(inputs, k, None) == getattr(Inputs(), k, None)}
    positives_first = own.pop("positives_first", positives_first)
    return inputs._replace(**own)._replace(data=data), positives_first


def _options_in(path: str) -> dict[str, Any]:
    if not os.path.exists(path):
        return {}
    import shlex

    words = shlex.shlex(read_text(path), posix=True)
    words.whitespace_split = True
    if sys.platform == "win32":  # There a backslash is part of a path.
        words.escape = ""
    try:
        return _parsed(list(words), options.together(options.positives_first, options.data_options))
    except (ValueError, click.UsageError) as error:
        raise InputError(f"{path}: {error}") from None


def options_text(inputs: Inputs, folder: str) -> str:
    """What NAME.options must hold, for data in this folder to be read as with these inputs."""
    words = (
        ["--language", inputs.language] if inputs.language not in (None, DEFAULT_LANGUAGE) else []
    )
    words += ["--notation", inputs.notation] if inputs.notation != "weka" else []
    if inputs.taxonomy:
        is_bundled = example_path(inputs.taxonomy, ".toml") is not None
        words += [
            "--taxonomy",
            inputs.taxonomy if is_bundled else _seen_from(folder, inputs.taxonomy),
        ]
    return options.command_line(map(str, words)) + "\n" if words else ""


def _seen_from(folder: str, path: str) -> str:
    """With forward slashes, which every system reads."""
    try:
        path = os.path.relpath(path, folder or ".")
    except ValueError:  # On Windows, another drive.
        path = os.path.abspath(path)
    return path.replace(os.sep, "/")
