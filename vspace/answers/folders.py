"""Which files to check, and the data that stands beside each."""

import os
from collections.abc import Iterator, Sequence
from functools import cache

from vspace.errors import InputError, option
from vspace.text import series

DATA_ENDINGS = (".arff", ".csv", ".arff.gz", ".csv.gz")
NEVER_ANSWERS = (*DATA_ENDINGS, ".toml", ".options")
_JUNK = ("__macosx", "__pycache__", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r")


def stem(path: str) -> str:
    return os.path.splitext(path.removesuffix(".gz"))[0]


def is_junk(name: str) -> bool:
    """Whether a file or folder is hidden, or was left by the system or by an open editor."""
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name.lower() in _JUNK


def files_in(folder: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    """Its files at any depth, links followed and junk left out.

    A folder that cannot be listed is given as if it were a file, so that it gets its own error.
    """
    real = os.path.realpath(folder)
    if real in above:  # A link back up the tree.
        return
    try:
        names = sorted(name for name in os.listdir(folder) if not is_junk(name))
    except OSError:
        yield folder
        return
    for path in (os.path.join(folder, name) for name in names):
        if os.path.isdir(path):
            yield from files_in(path, (*above, real))
        elif os.path.isfile(path) or not os.path.exists(path):  # A pipe would never end.
            yield path


def keys_in(paths: Sequence[str]) -> dict[str, list[str]]:
    """Each NAME.trace that is there or ought to be, with the data files of that name."""
    found, beside = {}, cache(_data_files)
    for path in paths:
        files = list(files_in(path)) if os.path.isdir(path) else [path]
        keys = [stem(f) + ".trace" for f in files if f.lower().endswith(DATA_ENDINGS)]
        named = [
            f
            for f in files
            if f.endswith(".trace") or (f == path and not keys) or not os.path.isfile(f)
        ]
        if not keys and not named:
            raise nothing_to_check(path)
        for trace in sorted({*keys, *named}):
            folder, name = os.path.split(stem(trace))
            found[trace] = beside(folder).get(name, [])
    return found


def require_file(path: str) -> None:
    """`files_in` gives a folder only when it could not list that folder."""
    if os.path.isdir(path):
        raise InputError(f"cannot look into the folder {path}. Check its permissions.")


def only_data(trace: str, data: Sequence[str]) -> str:
    require_file(trace)
    if not data:
        name = os.path.basename(stem(trace))
        raise InputError(
            f"no {name}.arff or {name}.csv stands beside {trace}. "
            f"Name the data with {option('data')}."
        )
    if len(data) > 1:
        raise InputError(f"{series(data)} would share one key. Rename one of them.")
    return data[0]


def nothing_to_check(path: str) -> InputError:
    return InputError(f"{path} has nothing to check. Name a folder with traces in it.")


def _data_files(folder: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in sorted(os.listdir(folder or ".")) if os.path.isdir(folder or ".") else []:
        if name.lower().endswith(DATA_ENDINGS):
            found.setdefault(stem(name), []).append(os.path.join(folder, name))
    return found
