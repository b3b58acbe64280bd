"""A program as it was handed in: a script, a notebook, a student's folder, or a command."""

import ast
import json
import os
import re
import sys
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from vspace.errors import InputError, option
from vspace.text import cited, series
from vspace.traces.runs import Learner
from vspace.verification.handover import DATA_ENDINGS, base_name

MAX_BYTES = 10_000_000
MAX_FILES = 500
"""With MAX_BYTES, the most that is copied into the scratch folder."""
_MAX_SOURCE = 500_000

_IMPORT = re.compile(r"(?m)(?:^|;)[ \t]*(?:from +([\w.]+) +)?import +([\w., ]+)")
_NOT_PYTHON = re.compile(
    r"(?m)^([ \t]*)(?:(?:\w+ *= *)?[!%][A-Za-z./ ].*|(?:pip3?|conda|cd|ls|pwd)(?: +[^=(\s].*)?)$"
)
_NAME_OF = {
    "candidate-elimination": re.compile(r"(?i)candidate|eliminat|version.?space|general_?h"),
    "find-s": re.compile(r"(?i)find.?s(?![a-z])"),
}


class Program(NamedTuple):
    words: list[str]
    """The command, or the path of the Python program among the files."""
    files: Mapping[str, bytes]
    """What is copied into the scratch folder, by relative path."""
    source: str
    """All the program's text that could be found."""
    cells: Sequence[str] = ()
    """What Python runs. A script is one cell, and a command has none."""
    left_out: int = 0
    """How many files were past the limits."""
    shows_all: bool = False
    """Whether its output takes in each cell's value, its log, and the answers that it saves."""

    @property
    def takes_path(self) -> bool:
        return any("{}" in word for word in self.words)

    @property
    def is_notebook(self) -> bool:
        return len(self.cells) > 0 and self.words[0].lower().endswith(".ipynb")

    @property
    def speaks_of_G(self) -> bool:
        """Whether its name or its source says that it is candidate elimination."""
        return bool(_NAME_OF["candidate-elimination"].search(f"{self.words} {self.source}"))


def is_program(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))


def packages_of(program: Program) -> list[str]:
    """What it imports that is neither its own nor part of Python."""
    own = {part.removesuffix(".py") for name in program.files for part in name.split("/")}
    known = own | sys.stdlib_module_names
    return [name for name in _imports_in(program.source) if name.partition(".")[0] not in known]


def _imports_in(source: str) -> list[str]:
    """The modules that it may import. For `from a import b`, those are a and a.b."""
    modules: list[str] = []
    for package, names in _IMPORT.findall(source):
        members = [name.split()[0] for name in names.split(",") if name.strip()]
        modules += [package, *(f"{package}.{m}" for m in members)] if package else members
    return list(dict.fromkeys(modules))


def parsed(source: str) -> ast.Module | None:
    with warnings.catch_warnings(), suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        warnings.simplefilter("ignore")
        return ast.parse(source)
    return None


def from_command(words: Sequence[str], is_sandboxed: bool) -> Program:
    """A command, with the current folder as its files."""
    if not words:
        raise InputError("the command is a list of words, such as ['python', 'learner.py', '{}'].")
    # java Learner runs what Learner.java says, and ./learner what learner.c says.
    stems, here = {Path(word).stem for word in words}, _walk(Path())
    named = [Path(word) for word in words if os.path.isfile(word)]
    named += [path for path in here if path.stem in stems and not path.parent.parts]
    texts = (_content(path, _MAX_SOURCE) or b"" for path in dict.fromkeys(named))
    source = "\n".join(_decoded(text) for text in texts if b"\0" not in text)
    files, left_out = _read(Path(), sorted(here, key=lambda path: path not in named))
    copied = {".", *files, *(parent.as_posix() for name in files for parent in Path(name).parents)}
    moved = list(words)
    for place, word in enumerate(words):
        is_path = os.path.exists(word) and (place > 0 or os.path.dirname(word))
        if not is_path or (Path(word).as_posix() in copied and (place > 0 or is_sandboxed)):
            continue
        if is_sandboxed and place > 0 and (content := _content(Path(word), MAX_BYTES)):
            moved[place] = Path(word).name
            files[moved[place]] = content
        else:
            moved[place] = os.path.abspath(word)
    return Program(moved, files, source, (), left_out)


def from_path(path: str, algorithm: Learner | None) -> Program:
    """A folder goes whole. Beside one file may be other people's, so only what it needs goes."""
    given = Path(path)
    if given.is_dir():
        first = sorted(_walk(given), key=lambda file: not is_program(file.name))
        files, left_out = _read(given, first)
        return from_files(files, algorithm)._replace(left_out=left_out)
    if not given.is_file() or not is_program(path):
        problem = "is not a .py file, a notebook or a folder" if given.exists() else "was not found"
        raise InputError(
            f"{cited(path)} {problem}. Any other program needs its command, such as "
            "-- java Learner.java {}, which in Python is a list of words."
        )
    folder, wanted, files = given.parent, [given], dict[str, bytes]()
    while wanted and len(files) < MAX_FILES:
        new, _ = _read(folder, wanted)
        files |= new
        source = "\n".join("\n".join(_cells(n, files[n])[0]) for n in new if is_program(n))
        wanted = [p for p in _named_in(source, folder) if _relative(p, folder) not in files]
    if given.name not in files:
        raise InputError(f"{cited(path)} cannot be read, or has over {MAX_BYTES:,} bytes.")
    return from_files(files, algorithm, given.name)


def _named_in(source: str, folder: Path) -> Iterator[Path]:
    """The modules that it imports, and the data files that it names."""
    names = [module.replace(".", "/") + ".py" for module in _imports_in(source)]
    strings = re.findall(r"""["']([^"'\n]{1,200})["']""", source)
    paths = [text for text in strings if text.lower().endswith(DATA_ENDINGS)]
    names += [*paths, *map(base_name, paths)]
    if re.search(r"\bargv\b|\bargparse\b|\binput\(", source):
        names += [path.name for path in _walk(folder, deep=False) if path.suffix == ".csv"]
    for name in dict.fromkeys(names):
        path = folder / name
        with suppress(OSError, ValueError):
            if path.is_file() and path.resolve() == folder.resolve() / name and is_inside(name):
                yield path


def from_files(
    files: Mapping[str, bytes], algorithm: Learner | None, main: str | None = None
) -> Program:
    """The Python program among one student's files."""
    files = {name: content for name, content in files.items() if is_inside(name)}
    main = main or _main(files, algorithm)
    cells, written = _cells(main, files[main])
    files |= {name: text.encode() for name, text in written.items() if is_inside(name)}
    return Program([main], files, _whole_source(main, files), cells or [""])


def _main(files: Mapping[str, bytes], algorithm: Learner | None) -> str:
    """Of several programs: the one that no other imports, and that looks like the learner."""
    names = [
        name
        for name in files
        if is_program(name) and not any(part.startswith(".") for part in name.split("/"))
    ]
    if not names:
        raise InputError("there is no .py file and no notebook among the files.")
    sources = {name: _whole_source(name, files) for name in names}
    programs = [name for name in names if not re.match(r"test_|conftest|setup\.", base_name(name))]
    imported = {module for name in programs for module in _modules_of(sources[name], names)}
    name_of = _NAME_OF[algorithm or "candidate-elimination"]
    for preferred in (
        programs,
        [name for name in names if name not in imported],
        [name for name in names if "?" in sources[name]],
        [name for name in names if name_of.search(base_name(name))],
        [name for name in names if name_of.search(sources[name])],
    ):
        names = [name for name in names if name in preferred] or names
    if len(names) > 1:
        raise InputError(
            f"{series(map(cited, names), most=5)} could each be the program. Verify one by its "
            "own path."
        )
    return names[0]


def _modules_of(source: str, names: Iterable[str]) -> list[str]:
    endings = tuple(f"/{module.replace('.', '/')}.py" for module in _imports_in(source))
    return [name for name in names if f"/{name}".endswith(endings)]


def _whole_source(main: str, files: Mapping[str, bytes]) -> str:
    """With the source of each of the student's modules that it imports."""
    names, sources = [main], []
    for name in names:
        sources.append("\n".join(_cells(name, files[name])[0]))
        names += [module for module in _modules_of(sources[-1], files) if module not in names]
    return "\n".join(sources)[:_MAX_SOURCE]


def _cells(name: str, content: bytes) -> tuple[list[str], dict[str, str]]:
    """The Python in a script or a notebook, and the files that %%writefile would write."""
    if not name.lower().endswith(".ipynb"):
        script = _decoded(content)
        plain = script if parsed(script) else _plain_python(script)  # Colab saves shell lines too.
        return [plain if parsed(plain) else script], {}
    try:
        notebook = json.loads(content)
        texts = ["".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{cited(name)} is not a notebook that Jupyter would open.") from None
    cells, written = [], {}
    for text in texts:
        first, _, rest = text.lstrip().partition("\n")
        if first.startswith("%%writefile"):
            written[base_name(first.split()[-1])] = rest + "\n"
        elif first.startswith(("%%time", "%%capture")) or not first.startswith("%%"):
            code = rest if first.startswith("%%") else text
            cells.append(code if parsed(code) else _plain_python(code))
    return cells, written


def _plain_python(cell: str) -> str:
    """Without magics and shell lines. Jupyter also takes off the first line's indentation."""
    cell = _NOT_PYTHON.sub(r"\1pass", cell).lstrip("\n")
    indentation = cell[: len(cell) - len(cell.lstrip(" \t"))]
    return "\n".join(line.removeprefix(indentation) for line in cell.split("\n"))


def _decoded(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


def is_inside(name: str) -> bool:
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return bool(parts) and {"/", ".."}.isdisjoint(parts) and not Path(name).anchor


def checked_name(file: str | None) -> str | None:
    if file is not None and not is_inside(file):
        raise InputError(
            f"{option('file')} {cited(file)} is not inside the scratch folder, so writing it could "
            "harm a file of yours. Make the program open a name such as data.csv."
        )
    return file and Path(file).as_posix()


def _walk(folder: Path, deep: bool = True) -> list[Path]:
    """The files, nearest first. Links could lead to anything of the user's, and are left out."""
    files, folders = list[Path](), deque([folder])
    while folders and len(files) + len(folders) <= 10 * MAX_FILES:
        with suppress(OSError):
            for path in sorted(folders.popleft().iterdir()):
                if path.is_symlink() or path.name.startswith((".", "__pycache__", "__MACOSX")):
                    continue
                if path.is_file():
                    files.append(path)
                elif deep and path.is_dir() and not os.path.exists(path / "pyvenv.cfg"):
                    folders.append(path)
    return files


def _read(folder: Path, paths: Iterable[Path]) -> tuple[dict[str, bytes], int]:
    """The files that fit within the limits, and how many did not."""
    files, room, left_out = dict[str, bytes](), MAX_BYTES, 0
    for path in dict.fromkeys(paths):
        content = _content(path, room) if len(files) < MAX_FILES else None
        if content is None:
            left_out += 1
        else:
            files[_relative(path, folder)] = content
            room -= len(content)
    return files, left_out


def _relative(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _content(path: Path, most: int) -> bytes | None:
    with suppress(OSError):
        if path.stat().st_size <= most:
            return path.read_bytes()
    return None
