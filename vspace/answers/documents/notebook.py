"""A Jupyter notebook: its Markdown cells and what its code printed, but never the code."""

import json
import re
from collections.abc import Iterator
from typing import Any

from vspace.answers.documents.plain import PICTURE
from vspace.errors import InputError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PICTURE = re.compile(r"!\[[^][]*+\]\([^()]*+\)")
_CODE = re.compile(r"^```i?python.*?(^```|\Z)", re.M | re.S)


def read(data: bytes) -> str:
    cells = json.loads(data)["cells"]
    parts = [part for cell in cells for part in _parts(cell) if part.strip()]
    if not parts:
        raise InputError("this notebook has only source code. Run it, and save it with its output.")
    return _COLOUR.sub("", "".join(parts))


def _parts(cell: dict[str, Any]) -> Iterator[str]:
    if cell["cell_type"] == "markdown":
        yield _PICTURE.sub(PICTURE, _CODE.sub("", "".join(cell["source"]))) + "\n\n"
    elif cell["cell_type"] == "code":
        yield "".join(map(_output, cell.get("outputs", []))) + "\n"


def _output(output: dict[str, Any]) -> str:
    if output["output_type"] == "stream":  # Warnings go to stderr, and quote the code.
        return "" if output.get("name") == "stderr" else "".join(output["text"])
    if output["output_type"] == "error":  # Its traceback quotes the code, so that is left out.
        return f"\nTraceback (most recent call last):\n{output['ename']}: {output['evalue']}\n"
    forms = output["data"]
    if any(form.startswith("image/") for form in forms):
        return PICTURE + "\n"
    for form in ("text/markdown", "text/latex", "text/html", "text/plain"):
        if form in forms:
            return "".join(forms[form]) + "\n"
    return ""
