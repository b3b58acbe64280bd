"""Finds the command, and turns every way of ending into its exit code."""

import os
import sys
from importlib import import_module

import click

from vspace import __version__
from vspace._util.errors import InputError, LimitError
from vspace.cli import output
from vspace.cli.options import Command, Exit

COMMANDS = (
    *("train", "diff", "check", "verify", "count", "list", "classify", "query"),
    *("why", "rules", "draw", "generate", "convert", "examples"),
)


class _Commands(Command, click.Group):
    """Imports a command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"vspace.cli.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help", "-help"]})
@click.version_option(__version__, prog_name="vspace", message="%(prog)s %(version)s")
def cli() -> None:
    """Example: vspace train -t figure.arff -v

    Version-space learning: exact candidate elimination, with Weka's trace.
    """


def main(arguments: list[str]) -> int:
    """Run one command, as the process's only work."""
    output.prepare()
    code = run(arguments)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again on its way out, and change the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return code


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
