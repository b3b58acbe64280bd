import os

import click

from vspace.cli import options, output
from vspace.dataset import ABOUT, example_files
from vspace.files import Target, read_text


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
    new = (path for path in texts if force or not _holds(path, texts[path]))
    for target in [Target(path, force=force) for path in new]:
        os.makedirs(os.path.dirname(target.path) or ".", exist_ok=True)
        target.write(texts[target.path])


def _holds(path: str, text: str) -> bool:
    return os.path.isfile(path) and read_text(path) == text
