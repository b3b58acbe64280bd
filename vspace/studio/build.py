"""Writes the studio's page, with this package and the libraries that it needs packed inside."""

import base64
import json
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from importlib.resources import files
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlsplit

from vspace import __version__
from vspace.dataset import ABOUT, example_files, load
from vspace.errors import InputError, option
from vspace.files import Kind, read_text
from vspace.languages import LANGUAGES
from vspace.model import Model
from vspace.rendering import render
from vspace.text import cited

PYODIDE_VERSION = "314.0.8"
DEFAULT_RUNTIME = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
STUDIO = Kind("a studio by vspace", lambda text: "<title>vspace studio</title>" in text)

_SCRIPTS = ("python.js", "state.js", "data.js", "studio.js")
_FIRST = "enjoysport.arff"
# By the name to import and the name to install. rich is only for a terminal.
_LIBRARIES = {"click": "click", "arff": "liac-arff", "webencodings": "webencodings"}


def studio_page(runtime: str = DEFAULT_RUNTIME) -> str:
    """`runtime` is the folder that holds Pyodide: an address, or a path from the page."""
    settings = {
        "runtime": _folder(runtime),
        "worker": _asset("worker.js"),
        "languages": list(LANGUAGES),
        "examples": dict(_examples()),
        "first": _first_view(),
    }
    return Template(_asset("studio.html")).substitute(
        version=__version__,
        css=_asset("studio.css"),
        script="\n".join(map(_asset, _SCRIPTS)),
        # With no < in them, the settings cannot end their script element.
        settings=json.dumps(settings).replace("<", "\\u003c"),
        package=base64.b64encode(_packed()).decode(),
    )


def _folder(runtime: str) -> str:
    try:
        address = urlsplit(runtime)
    except ValueError:
        address = None
    if not address or address.scheme not in ("", "http", "https") or not runtime.strip():
        raise InputError(
            f"a browser cannot load Pyodide from {cited(runtime)}. Give {option('runtime')} a "
            "web address, or a folder beside the page, such as pyodide/."
        )
    return runtime.removesuffix("pyodide.mjs").removesuffix("pyodide.js").rstrip("/") + "/"


def _asset(name: str) -> str:
    return files("vspace.studio").joinpath(name).read_text("utf-8")


def _examples() -> Iterator[tuple[str, dict[str, Any]]]:
    paths = example_files()
    for name, about in ABOUT.items():
        options = paths.get(name.removesuffix(".arff") + ".options")
        words = read_text(options).split() if options else []
        chosen = {
            flag.lstrip("-"): value for flag, value in zip(words[::2], words[1::2], strict=True)
        }
        yield name, {"about": about, "data": read_text(paths[name]), "options": chosen}


def _first_view() -> dict[str, Any]:
    """What the page shows before Python has loaded, in the form that the worker gives it."""
    data = load(example_files()[_FIRST])
    label, positive = data.class_attribute.name, data.class_attribute.values[0]
    language, examples = Model.train(data).language, data.examples(positive)
    attributes = [column.attribute for column in data.table.columns]
    return {
        "name": _FIRST,
        "table": {
            "attributes": [[a.name, a.values] for a in attributes],
            "rows": list(data.table),
            "label": label,
            "positive": positive,
        },
        "page": render(language, examples, "html", title=_FIRST, concept=f"{label} = {positive}"),
    }


def _packed() -> bytes:
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, path in sorted(dict(_contents()).items()):
            # With no date in it, the same package gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _contents() -> Iterator[tuple[str, Path]]:
    for module in ("vspace", *_LIBRARIES):
        spec = find_spec(module)
        assert spec and spec.origin
        origin = Path(spec.origin)
        if not spec.submodule_search_locations:
            yield origin.name, origin
            continue
        for path in origin.parent.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                yield path.relative_to(origin.parent.parent).as_posix(), path
    yield from ((f"vspace/data/{name}", Path(path)) for name, path in example_files().items())
    for library in _LIBRARIES.values():
        for file in distribution(library).files or ():
            if file.name.startswith("LICENSE"):
                yield f"licenses/{library}/{file.name}", Path(file.locate())
