"""What the commands share: exit codes, the layout of their help, and options."""

import math
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, Protocol, TypeVar

import click

from vspace.cli import output
from vspace.errors import naming_flags
from vspace.languages import DEFAULT_LANGUAGE, LANGUAGES
from vspace.limits import DEFAULT_LIMITS
from vspace.text import cells, cited, series, unquote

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


class DataOption(click.Option):
    """An option that all the commands for data share. Their help names it under its topic."""

    def __init__(self, *args: Any, topic: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.topic = topic


def printing_flag(*names: str, text: Callable[[click.Context], str], help: str) -> click.Option:
    """Such as --help. click's own would first search the disk for a translation, in every run."""

    def show(ctx: click.Context, _: click.Parameter, is_given: bool) -> None:
        if is_given and not ctx.resilient_parsing:
            output.emit([text(ctx)])
            ctx.exit()

    return click.Option(
        names, is_flag=True, is_eager=True, expose_value=False, callback=show, help=help
    )


_HELP = printing_flag("-h", "-help", "--help", text=click.Context.get_help, help="Show this help.")


class Command(click.Command):
    """Its docstring starts with an example, and so does its help."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        import textwrap

        example, _, description = (self.help or "").partition("\n\n")
        formatter.write(example + "\n\n")
        self.format_usage(ctx, formatter)
        formatter.write_paragraph()
        text = " ".join(description.split())
        for line in textwrap.wrap(text, formatter.width - 2, break_on_hyphens=False):
            formatter.write(f"  {line}\n")
        self.format_options(ctx, formatter)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The command's own options come first, and then the data options, in short."""
        shared = [p for p in self.params if isinstance(p, DataOption)]
        own = [p for p in self.get_params(ctx) if isinstance(p, click.Option) and p not in shared]
        with formatter.section("Options"):
            formatter.write_dl(_described(ctx, own))
        if not shared:
            return
        rows = _described(ctx, (p for p in shared if not p.topic))
        for topic in dict.fromkeys(p.topic for p in shared if p.topic):
            flags = (f for p in shared if p.topic == topic for f in p.opts + p.secondary_opts)
            rows.append((topic, ", ".join(flags)))
        with formatter.section("Data options (vspace help data explains each)"):
            for name, text in rows:  # Not write_dl, which may break a line inside a flag.
                formatter.write(f"  {name:12}{text}\n")

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self.params, _HELP]

    def make_parser(self, ctx: click.Context) -> Any:
        """click first tries -t as a long option, and works out an error that it never shows.

        That takes a twentieth of a short run, so the short options are listed as long ones too.
        """
        parser = super().make_parser(ctx)
        tables = vars(parser)
        tables.get("_long_opt", {}).update(tables.get("_short_opt", {}))
        return parser

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Say what to type where a file was named without its flag."""
        if ctx.resilient_parsing or not any(isinstance(p, DataOption) for p in self.params):
            return super().parse_args(ctx, args)
        words, ctx.allow_extra_args = list(args), True
        extra = super().parse_args(ctx, args)
        if extra == ["help"]:
            ctx.fail(f"to see the options, type: {ctx.command_path} -h")
        if len(extra) == 1 and not (ctx.params.get("data") or ctx.params.get("saved")):
            flag = "-l" if extra[0].endswith(".json") and "saved" in ctx.params else "-t"
            words.insert(words.index(extra[0]), flag)
            ctx.fail(f"{flag} goes before the file. Type: {ctx.command_path} {command_line(words)}")
        if extra:
            ctx.fail(f"no option takes {series(map(cited, extra))}. Each option takes one word.")
        return extra

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, with messages that name its flags."""
        flags = {p.name: p.opts + p.secondary_opts for p in self.params if p.name}
        with naming_flags({"only_statistics": ["-o"], "force": ["--force"]} | flags):
            return super().invoke(ctx)

    def get_short_help_str(self, limit: int = 45) -> str:
        return (self.help or "").partition("\n\n")[2].strip().partition(".")[0] + "."


def _described(ctx: click.Context, given: Iterable[click.Parameter]) -> list[tuple[str, str]]:
    return [row for parameter in given if (row := parameter.get_help_record(ctx))]


def data_help(ctx: click.Context) -> str:
    """What vspace help data prints."""
    formatter = ctx.make_formatter()
    with formatter.section("Data options"):
        formatter.write_dl(_described(ctx, click.command()(model_options(lambda: None)).params))
    return formatter.getvalue().rstrip()


def command_line(words: Iterable[str]) -> str:
    """The words as one would type them."""
    import shlex

    return shlex.join(words)


class Number(click.FloatRange):
    """click lets NaN through any range."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("nan is not a number.", param, ctx)
        return number


class _Path(click.types.StringParamType):
    """For completion, and against unset shell variables. The readers say what else is wrong."""

    def __init__(self, name: str, is_written: bool = False) -> None:
        self.name, self._is_written = name, is_written

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> Any:
        return click.Path(file_okay=self.name == "file").shell_complete(ctx, param, incomplete)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not value or (self._is_written and (value == "-" or value.endswith("/"))):
            what = "file" if self.name == "file" else "folder"
            self.fail(f"'{value}' is not the name of a {what}.", param, ctx)
        return value


FILE, TARGET, FOLDER = _Path("file"), _Path("file", is_written=True), _Path("dir")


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


def folder_option(*names: str, help: str) -> Decorator:
    return click.option(*names, type=FOLDER, metavar="DIR", help=help)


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


def list_option(name: str, metavar: str, help: str, **settings: Any) -> Decorator:
    def split(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name.strip() for names in given for name in names.split(",") if name.strip())

    return click.option(name, metavar=metavar, multiple=True, callback=split, help=help, **settings)


def _data_option(topic: str, *names: str, **settings: Any) -> Decorator:
    return click.option(*names, cls=DataOption, topic=topic, **settings)


def _columns_option(name: str, help: str) -> Decorator:
    return list_option(name, "COLS", help, cls=DataOption, topic="Columns")


def _more_values(
    ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> dict[str, list[str]] | None:
    values: dict[str, list[str]] = {}
    for text in given:
        name, _, listed = text.partition("=")
        if not name.strip() or not cells(listed):
            raise click.BadParameter(f"{cited(text)} is not like Wind=Strong,Light.", ctx, param)
        values.setdefault(name.strip(), []).extend(map(unquote, cells(listed)))
    return values or None


reading_options: Decorator = together(
    _data_option(
        "",
        "-t",
        "data",
        type=FILE,
        help="The data: ARFF, CSV, xlsx, Markdown or C4.5. - is standard input.",
    ),
    _data_option(
        "Columns",
        "-c",
        "class_attribute",
        metavar="first|last|N|NAME",
        help="The class attribute.  [default: last, or the one named class]",
    ),
    _data_option(
        "Columns",
        "--positive",
        metavar="VALUE",
        help="The class value to learn, against all others.",
    ),
    _columns_option("--ignore", "Attributes to leave out: names or numbers, with commas."),
    _columns_option("--numeric", "Attributes to read as numbers."),
    _columns_option("--nominal", "Attributes to read as unordered values."),
    _data_option(
        "Columns",
        "--values",
        metavar="NAME=A,B",
        multiple=True,
        callback=_more_values,
        help="Values that an attribute has, though no row shows them. Once for each attribute.",
    ),
    _data_option(
        "Reading", "--header/--no-header", default=None, help="Whether a table starts with names."
    ),
    _data_option(
        "Reading",
        "--match-case",
        is_flag=True,
        help="Keep values apart that differ only in letter case.",
    ),
    _data_option(
        "Reading", "--encoding", metavar="NAME", help="The data's encoding.  [default: utf-8]"
    ),
)

data_options: Decorator = together(
    reading_options,
    _data_option(
        "Hypotheses",
        "--language",
        type=click.Choice(list(LANGUAGES)),
        help=f"The hypothesis language.  [default: {DEFAULT_LANGUAGE}]",
    ),
    _data_option("Hypotheses", "--taxonomy", type=FILE, help="Groups of values, in TOML."),
    _data_option(
        "Hypotheses",
        "--notation",
        type=click.Choice(["weka", "mitchell"]),
        default="weka",
        help="How hypotheses are written.  [default: weka]",
    ),
    _data_option(
        "Limits",
        "--max-boundary",
        type=click.IntRange(1),
        default=DEFAULT_LIMITS.max_boundary,
        metavar="N",
        help=f"The most members of S or G to hold.  [default: {DEFAULT_LIMITS.max_boundary}]",
    ),
    _data_option(
        "Limits",
        "--max-seconds",
        type=Number(0),
        default=DEFAULT_LIMITS.max_seconds,
        metavar="N",
        help=f"The time for one count, search or trace.  [default: {DEFAULT_LIMITS.max_seconds}]",
    ),
)

model_options: Decorator = together(
    data_options,
    _data_option("", "-l", "saved", type=FILE, help="Load a model. With -t, go on learning."),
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
