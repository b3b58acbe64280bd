"""Finds the command, and turns every way of ending into its exit code."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from vspace import __version__
from vspace.cli import options, output
from vspace.cli.options import Exit
from vspace.errors import InputError, LimitError
from vspace.text import cited, suggestion

GROUPS = {
    "Learn the algorithm": ("train", "draw", "studio", "examples"),
    "Check work, and set it": ("check", "verify", "generate", "grade", "diff"),
    "Ask a version space": ("count", "list", "classify", "query"),
    "Use your own data": ("convert", "why", "rules"),
}
COMMANDS = tuple(name for names in GROUPS.values() for name in names)


class _Commands(options.Command, click.Group):
    """Each command is in the module of its name, which is imported only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"vspace.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "-t" in args and args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(_command_first(args))
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing:  # That is, unless the shell is completing a word.
            if args[0] == "help":
                args = _help(ctx, args[1:])
            if args[0] not in COMMANDS:
                ctx.fail(_no_such_command(args))
        return super().resolve_command(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in GROUPS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(f"{n:8}", c.get_short_help_str()) for n, c in commands.items() if c]
            with formatter.section(title):
                formatter.write_dl(rows)
        super().format_options(ctx, formatter)
        formatter.write("\nvspace help COMMAND shows the options of a command.\n")

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _exit_codes():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> None:
        with _exit_codes():
            ctx.exit(super().invoke(ctx) or Exit.DONE)


_VERSION = options.printing_flag(
    "--version", text=lambda _: f"vspace {__version__}", help="Show the version."
)


@click.group(cls=_Commands, params=[_VERSION])
def cli() -> None:
    """Example: vspace train -t figure.arff -v

    Version-space learning: exact candidate elimination, with Weka's trace.
    """


def run(arguments: list[str] | None = None) -> int:
    """Run one command, and give its exit code. By default the arguments are the process's own."""
    sys.set_int_max_str_digits(0)  # Counts run to thousands of digits.
    try:
        cli.main(arguments, "vspace")
    except SystemExit as end:
        return int(end.code or Exit.DONE)


def _help(ctx: click.Context, topic: list[str]) -> list[str]:
    """vspace help COMMAND is another way to write vspace COMMAND --help."""
    if not topic or topic[0] in ("data", "help") or topic[0].startswith("-"):
        output.emit([options.data_help(ctx) if topic[:1] == ["data"] else ctx.get_help()])
        ctx.exit()
    return [topic[0], "--help"]


def _no_such_command(words: list[str]) -> str:
    from vspace.dataset import example_path

    if words[0] == "version":
        return "there is no command 'version'. Type: vspace --version"
    if "." in words[0] or example_path(words[0]):
        return _command_first(["-t", *words])
    return f"there is no command {cited(words[0])}. {suggestion(words[0], COMMANDS)}"


def _command_first(words: list[str]) -> str:
    return f"a command comes first. To learn, type: vspace train {options.command_line(words)}"


@contextmanager
def _exit_codes() -> Iterator[None]:
    """By itself click exits 1 for an interrupt or a closed pipe, and 1 means "wrong" here."""
    try:
        try:
            yield
        finally:
            output.stop_progress()
            sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        message, command = error.format_message(), error.ctx.command_path if error.ctx else "vspace"
        # Nothing may follow a command that the user is meant to copy.
        see = f" See {command} -h." if message.endswith((".", "?", ")")) else ""
        raise _failure(message + see, Exit.BAD_INPUT) from None
    except InputError as error:
        raise _failure(str(error), Exit.BAD_INPUT) from None
    except LimitError as error:
        raise _failure(str(error), Exit.LIMIT) from None
    except MemoryError:
        remedy = "Lower --max-boundary, or use fewer rows."
        raise _failure(f"out of memory. {remedy}", Exit.LIMIT) from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(Exit.INTERRUPTED) from None
    except OSError as error:
        on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if isinstance(error, BrokenPipeError) or on_windows:
            raise click.exceptions.Exit(Exit.PIPE_CLOSED) from None
        what = error.filename or "cannot write the output"
        raise _failure(f"{what}: {error.strerror}.", Exit.BAD_INPUT) from None


def _failure(message: str, code: Exit) -> click.exceptions.Exit:
    output.note(message, "error")
    return click.exceptions.Exit(code)
