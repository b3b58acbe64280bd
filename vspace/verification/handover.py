"""Runs a student's Python program, and hands it our data file whatever file it asks for.

It runs in the program's own process and Python, so it imports nothing of vspace.
"""

from __future__ import annotations

import ast
import builtins
import io
import json
import linecache
import os
import re
import sys
import time
import traceback
import types
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from numbers import Integral
from pathlib import Path
from typing import Any

DATA_ENDINGS = (".csv", ".tsv", ".txt", ".data", ".dat", ".arff", ".xlsx", ".xls")
KEYBOARD = "<keyboard>"
"""Is noted among the opened files when the program asks for something to be typed."""

_EXCEL_OPTIONS = ("header", "names", "index_col", "usecols", "dtype", "skiprows")
_MOST_PROMPTS = 100
_MENU = re.compile(r"(?i)choice|option")
"""Each entry of a menu is chosen in turn."""
_open, _exists = open, os.path.exists


def base_name(path: str) -> str:
    """The last part of a path of any system, or of a URL."""
    return re.split(r"[/\\]", path.partition("?")[0])[-1]


class _Files:
    """Decides which file the program gets when it asks for a path."""

    def __init__(self, job: dict[str, Any]) -> None:
        self.ours, self.name = job["data"], base_name(job["file"] or "")
        self.has_read = False
        self.written: dict[str, None] = {}
        self._notes: str = job["notes"]
        self._folder: str = os.getcwd()
        self._libraries: tuple[str, ...] = tuple(
            os.path.join(folder, "") for folder in sys.path if folder
        )

    def note(self, name: str) -> None:
        with _open(self._notes, "a", encoding="utf-8", errors="replace") as notes:
            print(repr(name)[1:-1] if not name.isprintable() else name, file=notes)

    def is_data(self, path: Any) -> bool:
        """Libraries open files too. Those are theirs, and are left alone."""
        if not isinstance(path, (str, os.PathLike)):
            return False
        text, caller = str(path), sys._getframe(2).f_code.co_filename
        if caller.startswith(self._folder):
            return not text.startswith(("/dev/", "/proc/")) and not text.endswith(".py")
        is_theirs = text.startswith(self._libraries) and not text.startswith(self._folder)
        return not is_theirs and text.lower().endswith(DATA_ENDINGS)

    def to_read(self, path: Any) -> str:
        """Our file, unless the program asks for another file of its own."""
        name = base_name(str(path))
        self.has_read = True
        self.note(name)
        if name.casefold() == self.name.casefold() or str(path) == self.ours:
            return str(self.ours)
        here = [str(path)] if self._is_here(path) and _exists(path) else []
        alike = (
            os.path.join(folder, file)
            for folder, _, files in os.walk(self._folder)
            for file in files
            if file.casefold() == name.casefold()
        )
        return str([*here, *alike, self.ours][0])

    def to_write(self, path: Any) -> str:
        """A place in the scratch folder."""
        can_stay = self._is_here(path) and _exists(os.path.dirname(os.path.abspath(path)))
        return str(path) if can_stay else os.path.join(self._folder, base_name(str(path)))

    def _is_here(self, path: Any) -> bool:
        return os.path.abspath(str(path)).startswith(os.path.join(self._folder, ""))


def _replace_open(files: _Files) -> None:
    def open_file(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if files.is_data(file):
            file = files.to_read(file) if "r" in mode else files.to_write(file)
            if "r" not in mode:
                files.written[file] = None
        return _open(file, mode.replace("U", ""), *args, **options)

    def finding(is_there: Callable[..., bool]) -> Callable[..., bool]:
        def find(path: Any, **options: Any) -> bool:
            return is_there(path, **options) or str(path).lower().endswith(DATA_ENDINGS)

        return find

    def change_folder(path: Any, change: Callable[[Any], None] = os.chdir) -> None:
        with suppress(OSError):
            change(files.to_write(path))

    replacements = [
        (builtins, "open", open_file),
        (io, "open", open_file),
        (os, "chdir", change_folder),
        (os.path, "exists", finding(os.path.exists)),
        (os.path, "isfile", finding(os.path.isfile)),
        (Path, "exists", finding(Path.exists)),
        (Path, "is_file", finding(Path.is_file)),
        (time, "sleep", _do_nothing),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)


def _replace_readers(files: _Files, imports: list[str]) -> None:
    """pandas and numpy fetch URLs and look for files before they call `open`."""

    def reading(read: Callable[..., Any], read_ours: Callable[..., Any] | None = None) -> Any:
        def read_handed(*args: Any, **options: Any) -> Any:
            names = [name for name in ("filepath_or_buffer", "io", "fname") if name in options]
            source, *rest = (*map(options.pop, names), *args)
            if isinstance(source, (str, os.PathLike)):
                source = files.to_read(source)
            if read_ours and not (isinstance(source, str) and source != files.ours):
                return read_ours(
                    files.ours, **{k: options[k] for k in _EXCEL_OPTIONS & options.keys()}
                )
            return read(source, *rest, **options)

        return read_handed

    modules: dict[str, Any] = {}
    for name in ("numpy", "pandas", "matplotlib.pyplot"):
        with suppress(ImportError):  # The program's own import will report it.
            if name in imports or name in sys.modules:
                modules[name] = import_module(name)
    if numpy := modules.get("numpy"):
        numpy.loadtxt, numpy.genfromtxt = reading(numpy.loadtxt), reading(numpy.genfromtxt)
    if pandas := modules.get("pandas"):
        pandas.read_excel = reading(pandas.read_excel, pandas.read_csv)
        pandas.read_csv, pandas.read_table = reading(pandas.read_csv), reading(pandas.read_table)
        _index_by_position(pandas.Series)
    if plots := modules.get("matplotlib.pyplot"):
        plots.show = plots.savefig = plots.pause = _do_nothing


def _index_by_position(series: Any) -> None:
    """Before pandas 3, row[0] was the first value of a row with named columns."""

    def by_position(method: str) -> None:
        by_label = getattr(series, method)

        def index(row: Any, key: Any, *value: Any) -> Any:
            if isinstance(key, Integral) and row.index.inferred_type == "string":
                return getattr(row.iloc, method)(key, *value)
            return by_label(row, key, *value)

        setattr(series, method, index)

    by_position("__getitem__")
    by_position("__setitem__")


def _replace_input(files: _Files, answers: dict[str, str]) -> None:
    """`answers` are by a pattern that fits the prompt."""
    prompts, choices = iter(range(_MOST_PROMPTS)), iter("123456789")

    def answer(prompt: object = "") -> str:
        files.note(KEYBOARD)
        if next(prompts, None) is None:
            raise SystemExit(0)
        if _MENU.search(str(prompt)) and (choice := next(choices, None)):
            return choice
        fitting = [text for words, text in answers.items() if re.search(words, str(prompt), re.I)]
        if not fitting and files.has_read:
            raise SystemExit(0)  # It has learned, and now asks for instances to classify.
        return fitting[0] if fitting else files.name or "data.csv"

    vars(builtins)["input"] = answer


def _imitate_notebooks(files: _Files) -> None:
    """What Colab and Jupyter give a program. Scripts that were saved from there use it too."""

    def content(name: str) -> bytes:
        with _open(files.to_read(name), "rb") as file:
            return file.read()

    class Uploads(dict[str, bytes]):
        def __missing__(self, name: str) -> bytes:
            return content(name)

    def upload(*_: object) -> Uploads:
        name = files.name or "data.csv"
        return Uploads({name: content(name)})

    modules: dict[str, dict[str, Any]] = {
        "google.colab.drive": {"mount": _do_nothing, "flush_and_unmount": _do_nothing},
        "google.colab.files": {"upload": upload, "download": _do_nothing},
        "IPython.display": {"display": print, "clear_output": _do_nothing, "Image": _do_nothing}
        | dict.fromkeys(["Markdown", "HTML", "Latex", "Math"], str),
    }
    for name, members in modules.items():
        vars(_module(name)).update(members)
    shell = types.SimpleNamespace(
        **dict.fromkeys(["run_line_magic", "magic", "system"], _do_nothing)
    )
    vars(builtins).update(display=print, get_ipython=lambda: shell)
    vars(_module("IPython")).update(get_ipython=_do_nothing, version_info=(9, 0))


def _module(name: str) -> types.ModuleType:
    if name not in sys.modules:
        sys.modules[name] = types.ModuleType(name)
        parent, _, own = name.rpartition(".")
        if parent:
            setattr(_module(parent), own, sys.modules[name])
    return sys.modules[name]


def _do_nothing(*_: object, **__: object) -> None:
    pass


def _run_cell(source: str, path: str, names: dict[str, Any], shows_value: bool) -> None:
    linecache.cache[path] = (len(source), None, source.splitlines(True), path)  # For tracebacks.
    tree, shown = ast.parse(source, path), list[ast.expr]()
    if shows_value and tree.body and isinstance(last := tree.body[-1], ast.Expr):
        shown = last.value.elts if isinstance(last.value, ast.Tuple) else [last.value]
        del tree.body[-1]
    exec(compile(tree, path, "exec", dont_inherit=True), names)
    for expression in shown:
        value = eval(compile(ast.Expression(expression), path, "eval"), names)
        if value is not None:
            print(f"{expression.id} = {value!r}" if isinstance(expression, ast.Name) else value)


def _run_cells(cells: list[str], path: str, shows_values: bool) -> int:
    """After a cell that fails, the next ones still run. The first error is the one to report."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__, code = path, 0
    for number, cell in enumerate(cells, 1):
        name = f"{path}, cell {number}" if cells[1:] else path
        try:
            _run_cell(cell, name, vars(main), shows_values)
        except SystemExit as end:
            if end.code is None or isinstance(end.code, int):
                return code or end.code or 0
            print(end.code, file=sys.__stderr__)
            return 1
        except BaseException as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_code.co_filename != name:
                frames = frames.tb_next
            if code == 0:
                traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
            code = 1
    return code


def run(job: dict[str, Any]) -> int:
    """Run the program in this process, and give its exit code."""
    files = _Files(job)
    sys.argv = [os.path.abspath(job["words"][0]), *job["words"][1:]]
    _replace_readers(files, job["imports"])
    _replace_open(files)
    _replace_input(files, job["answers"])
    _imitate_notebooks(files)
    sys.path[:0] = [os.path.dirname(sys.argv[0]), os.getcwd()]
    os.chdir(sys.path[0])
    if job["shows_all"]:
        sys.stderr = sys.stdout  # Where logging goes.
    try:
        return _run_cells(job["cells"], sys.argv[0], job["shows_all"])
    finally:
        with suppress(ValueError, OSError):  # The program may have closed it.
            for path in files.written if job["shows_all"] else ():
                with _open(path, encoding="utf-8") as file:
                    print(text if "?" in (text := file.read()) else "")
            sys.stdout.flush()


if __name__ == "__main__":
    del sys.path[0]
    sys.exit(run(json.loads(Path(sys.argv[1]).read_text())))
