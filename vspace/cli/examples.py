import os

import click

from vspace.bundled import ABOUT, example_files
from vspace.cli import options, output
from vspace.errors import InputError
from vspace.files import read_text, write_file


@click.command("examples", cls=options.Command)
@click.option(
    "--copy",
    "folder",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Copy the data and its traces into this folder.",
)
@options.flag("--force", help="With --copy, overwrite files that differ.")
@options.format_option()
def command(folder: str | None, force: bool, form: str) -> None:
    """Example: vspace examples --copy course

    List the bundled data, or copy it. -t finds these files by name from any folder.
    """
    texts = {name: read_text(path) for name, path in example_files().items()}
    if folder is not None:
        _copy({os.path.join(folder, name): text for name, text in texts.items()}, force)
    listed = [
        {
            "name": name,
            "options": texts.get(name.removesuffix(".arff") + ".options", "").strip(),
            "about": ABOUT[name],
        }
        for name in ABOUT
    ]
    if form == "json":
        output.emit_json(iter(listed))
    else:
        rows = [(f"{entry['name']} {entry['options']}", entry["about"]) for entry in listed]
        output.emit(output.table_lines(rows, left=(0, 1)))


def _copy(texts: dict[str, str], force: bool) -> None:
    for path, text in texts.items():
        if os.path.exists(path) and not force and read_text(path) != text:
            raise InputError(f"{path} is already there, and differs. Move it, or add --force.")
    for path, text in texts.items():
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        write_file(path, [text])
