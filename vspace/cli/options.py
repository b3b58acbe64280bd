"""The exit codes, and the options that several commands share."""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any, Protocol, TypeVar

import click

from vspace.cli import output
from vspace.errors import naming_flags
from vspace.languages import DEFAULT_LANGUAGE, LANGUAGES
from vspace.limits import DEFAULT_LIMITS

F = TypeVar("F", bound=Callable[..., Any])


class Decorator(Protocol):
    def __call__(self, function: F, /) -> F: ...


class Exit(IntEnum):
    DONE = 0
    DIFFERENT = 1
    BAD_INPUT = 2
    LIMIT = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class Command(click.Command):
    """Its docstring starts with an example, and so does its help."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        example, _, description = (self.help or "").partition("\n\n")
        formatter.write(example + "\n\n")
        self.format_usage(ctx, formatter)
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(" ".join(description.split()))
        self.format_options(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        flags = {p.name: p.opts + p.secondary_opts for p in self.params if p.name}
        output.use_flags(flags)
        with naming_flags({"only_statistics": ["-o"], "force": ["--force"]} | flags):
            return super().invoke(ctx)

    def get_short_help_str(self, limit: int = 45) -> str:
        return (self.help or "").partition("\n\n")[2].strip().partition(".")[0] + "."


class Number(click.FloatRange):
    """click lets NaN through any range."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("nan is not a number.", param, ctx)
        return number


class _File(click.Path):
    """For completion, and against unset shell variables. The readers say what else is wrong."""

    def __init__(self, is_written: bool) -> None:
        super().__init__(readable=False)
        self._is_written = is_written

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not value or (self._is_written and (value == "-" or value.endswith("/"))):
            self.fail(f"'{value}' is not the name of a file.", param, ctx)
        return value


FILE, TARGET = _File(is_written=False), _File(is_written=True)


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def flag(*names: str, help: str) -> Decorator:
    return click.option(*names, is_flag=True, help=help)


def file_option(*names: str, help: str) -> Decorator:
    return click.option(*names, type=FILE, metavar="FILE", help=help)


def choice(*names: str, of: tuple[str, ...], help: str) -> Decorator:
    """The first choice is the default."""
    return click.option(*names, type=click.Choice(of), default=of[0], show_default=True, help=help)


def format_option(*formats: str) -> Decorator:
    return choice("--format", "form", of=formats or ("text", "json"), help="The output format.")


def count_option(name: str, default: int, help: str, least: int = 1) -> Decorator:
    described = f"{help}  [default: {default}]"
    return click.option(
        name, type=click.IntRange(least), default=default, metavar="N", help=described
    )


def list_option(name: str, metavar: str, help: str) -> Decorator:
    def split(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name.strip() for names in given for name in names.split(",") if name.strip())

    return click.option(name, metavar=metavar, multiple=True, callback=split, help=help)


reading_options: Decorator = together(
    file_option(
        "-t", "data", help="Training data: ARFF, CSV, xlsx, Markdown or C4.5; - is standard input."
    ),
    click.option(
        "-c",
        "class_attribute",
        metavar="first|last|N|NAME",
        help="The class attribute.  [default: last, or the one named class]",
    ),
    click.option(
        "--positive", metavar="VALUE", help="The class value to learn, against all others."
    ),
    list_option("--ignore", "COLS", "Attributes to leave out: names or numbers, with commas."),
    list_option("--numeric", "COLS", "Attributes to read as numbers."),
    list_option("--nominal", "COLS", "Attributes to read as unordered values."),
    click.option("--header/--no-header", default=None, help="Whether a table starts with names."),
    flag("--match-case", help="Keep values apart that differ only in letter case."),
    click.option("--encoding", metavar="NAME", help="The data's encoding.  [default: utf-8]"),
)

data_options: Decorator = together(
    reading_options,
    file_option("--taxonomy", help="Groups of values, in TOML."),
    click.option(
        "--language",
        type=click.Choice(list(LANGUAGES)),
        help=f"The hypothesis language.  [default: {DEFAULT_LANGUAGE}]",
    ),
    choice("--notation", of=("weka", "mitchell"), help="How hypotheses are written."),
    click.option(
        "--max-boundary",
        type=click.IntRange(1),
        default=DEFAULT_LIMITS.max_boundary,
        metavar="N",
        help=f"The most members of S or G to hold.  [default: {DEFAULT_LIMITS.max_boundary}]",
    ),
    click.option(
        "--max-seconds",
        type=Number(0),
        default=DEFAULT_LIMITS.max_seconds,
        metavar="N",
        help=f"The time for one count, search or trace.  [default: {DEFAULT_LIMITS.max_seconds}]",
    ),
)

model_options: Decorator = together(
    file_option("-l", "saved", help="Load a model. With -t, go on learning."), data_options
)
positives_first: Decorator = flag("-R", "positives_first", help="Take the positive examples first.")
force_option: Decorator = flag(
    "--force", help="Overwrite a file of another kind, or a read-only one."
)
save_option: Decorator = together(
    click.option("-d", "save", type=TARGET, metavar="FILE", help="Save the model, as JSON."),
    force_option,
)
rule_option: Decorator = choice(
    "-C",
    "rule",
    of=("unanimous", "vote", "specific", "general"),
    help="How a space that has not converged classifies.",
)
per_class_option: Decorator = flag(
    "-i", "per_class", help="Add precision, recall and ROC area by class."
)
asked_options: Decorator = together(
    click.option(
        "--require",
        type=click.Choice(["steps", "final"]),
        help="Ask for every step, or only the end.",
    ),
    click.option(
        "--algorithm",
        type=click.Choice(["candidate-elimination", "find-s"]),
        help="The learner that was asked for.",
    ),
    click.option("--marks", type=Number(0, 1e6, min_open=True), metavar="N", help="Mark out of N."),
)
