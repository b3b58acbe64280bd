"""NAME.options: the data options that go with the data file of that name."""

import os
import shlex
import sys
from typing import Any

import click

from vspace.answers.folders import stem
from vspace.cli import options
from vspace.cli.inputs import Inputs
from vspace.dataset import example_path
from vspace.errors import InputError
from vspace.files import read_text
from vspace.languages import DEFAULT_LANGUAGE


@click.command(add_help_option=False)
@options.positives_first
@options.data_options
def _options_file() -> None:
    """What NAME.options may hold."""


def with_own_options(inputs: Inputs, positives_first: bool, data: str) -> tuple[Inputs, bool]:
    """The inputs for this data file. What the command line sets wins."""
    located = example_path(data) or data
    own = _read(stem(located) + ".options")
    if "taxonomy" in own:  # Beside the data, or else bundled.
        beside = os.path.join(os.path.dirname(located), own["taxonomy"])
        is_bundled = not os.path.exists(beside) and example_path(own["taxonomy"])
        own["taxonomy"] = is_bundled or beside
    own = {k: v for k, v in own.items() if getattr(inputs, k, None) == getattr(Inputs(), k, None)}
    positives_first = own.pop("positives_first", positives_first)
    return inputs._replace(**own)._replace(data=data), positives_first


def _read(path: str) -> dict[str, Any]:
    if not os.path.exists(path):
        return {}
    words = shlex.shlex(read_text(path), posix=True)
    words.whitespace_split = True
    words.escape = (
        "" if sys.platform == "win32" else words.escape
    )  # There a backslash parts a path.
    try:
        context = _options_file.make_context(path, list(words))
    except (ValueError, click.UsageError) as error:
        raise InputError(f"{path}: {error}") from None
    written = click.core.ParameterSource.COMMANDLINE
    return {k: v for k, v in context.params.items() if context.get_parameter_source(k) is written}


def options_text(inputs: Inputs, folder: str) -> str:
    """What NAME.options must hold, for data in this folder to be read as with these inputs."""
    words = (
        ["--language", inputs.language] if inputs.language not in (None, DEFAULT_LANGUAGE) else []
    )
    words += ["--notation", inputs.notation] if inputs.notation != "weka" else []
    if inputs.taxonomy:
        is_bundled = example_path(inputs.taxonomy) is not None
        words += [
            "--taxonomy",
            inputs.taxonomy if is_bundled else _seen_from(folder, inputs.taxonomy),
        ]
    return shlex.join(map(str, words)) + "\n" if words else ""


def _seen_from(folder: str, path: str) -> str:
    """With forward slashes, which every system reads."""
    try:
        path = os.path.relpath(path, folder or ".")
    except ValueError:  # On Windows, another drive.
        path = os.path.abspath(path)
    return path.replace(os.sep, "/")
