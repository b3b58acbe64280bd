"""Finds the command, and turns every way of ending into its exit code."""

import errno
import os
import re
import sys
from importlib import import_module

import click

from vspace import __version__
from vspace.cli import output
from vspace.cli.options import Command, Exit
from vspace.errors import InputError, LimitError

GROUPS = {
    "Learn the algorithm": ("train", "draw", "studio", "examples"),
    "Check work, and set it": ("check", "verify", "generate", "grade", "diff"),
    "Ask a version space": ("count", "list", "classify", "query"),
    "Use your own data": ("convert", "why", "rules"),
}
COMMANDS = tuple(name for names in GROUPS.values() for name in names)


class _Commands(Command, click.Group):
    """Imports a command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"vspace.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in GROUPS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(f"{n:8}", c.get_short_help_str()) for n, c in commands.items() if c]
            with formatter.section(title):
                formatter.write_dl(rows)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help", "-help"]})
@click.version_option(__version__, prog_name="vspace", message="%(prog)s %(version)s")
def cli() -> None:
    """Example: vspace train -t figure.arff -v

    Version-space learning: exact candidate elimination, with Weka's trace.
    """


def main(arguments: list[str]) -> int:
    """Run one command, as the process's only work."""
    output.prepare()
    code = run(_expanded(arguments) if sys.platform == "win32" else arguments)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again on its way out, and change the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return code


def _expanded(arguments: list[str]) -> list[str]:
    """A Windows shell leaves *.txt to the program. What follows -- is another program's."""
    from glob import glob

    end = arguments.index("--") if "--" in arguments else len(arguments)
    is_pattern = re.compile(r"(?!-).*[*?]").match
    # Square brackets are no wildcard there.
    found = ((a, is_pattern(a) and sorted(glob(a.replace("[", "[[]")))) for a in arguments[:end])
    return [path for word, paths in found for path in paths or [word]] + arguments[end:]


def run(arguments: list[str]) -> int:
    """Not click's own main, which exits 1 for an interrupt and for a closed pipe."""
    try:
        try:
            return _dispatch(arguments)
        finally:
            output.stop_progress()
            sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return Exit.BAD_INPUT
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "vspace"
        return _fail(f"{error.format_message()} See {command} -h.", Exit.BAD_INPUT)
    except InputError as error:
        return _fail(str(error), Exit.BAD_INPUT)
    except LimitError as error:
        return _fail(str(error), Exit.LIMIT)
    except MemoryError:
        return _fail("out of memory. Lower --max-boundary, or use fewer rows.", Exit.LIMIT)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        return Exit.PIPE_CLOSED
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            return Exit.PIPE_CLOSED  # That is how Windows reports it.
        return _fail(
            f"{error.filename or 'cannot write the output'}: {error.strerror}.", Exit.BAD_INPUT
        )


def _dispatch(arguments: list[str]) -> int:
    sys.set_int_max_str_digits(0)  # Counts run to thousands of digits.
    if instruction := os.environ.get("_VSPACE_COMPLETE"):
        from click.shell_completion import shell_complete

        failed = shell_complete(cli, {}, "vspace", "_VSPACE_COMPLETE", instruction)
        return Exit.BAD_INPUT if failed else Exit.DONE
    try:
        with cli.make_context("vspace", arguments) as context:
            return cli.invoke(context) or Exit.DONE
    except click.exceptions.Exit as done:
        return done.exit_code


def _fail(message: str, code: Exit) -> Exit:
    output.note(message, "error")
    return code
