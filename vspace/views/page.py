"""One self-contained HTML page that steps through a run."""

import json
import math
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import islice
from string import Template
from typing import Any

from vspace._util.errors import InputError
from vspace._util.notation import cell, printable
from vspace._util.prose import magnitude
from vspace.core.examples import Example
from vspace.core.language import Language
from vspace.core.space import Space
from vspace.traces.writing import MESSAGES
from vspace.views.narration import Narrator
from vspace.views.picture import picture

MAX_STEPS = 5000
_MOST_MEMBERS = 40


def page(title: str, space: Space[Any], examples: Iterable[Example], first_step: int) -> str:
    language, narrator = space.language, Narrator(space.language)
    rows = list(islice(examples, MAX_STEPS + 1))
    if len(rows) > MAX_STEPS and space.after(rows[:-1]).S:
        raise InputError(f"a page has a limit of {MAX_STEPS:,} steps. Use fewer rows, or an .svg.")
    frames, pictures, before = [], list[str](), None
    for step in space.steps(rows):
        changed = before is None or step[1:] != before[1:]
        if changed:
            space = space.after([step.example] if step.example else [])
            pictures.append(picture(space, rows))
        before = before or step
        frames.append(
            {
                "example": step.example and _example(step.example),
                "S": _boundary(language, before.S, step.S),
                "G": _boundary(language, before.G, step.G),
                "narration": narrator.tell(step),
                "message": MESSAGES.get(step.status),
                "status": step.status,
                "picture": len(pictures) - 1,
                "size": magnitude(space.size),
                "digits": None if space.size == math.inf else math.log10(space.size + 1),
            }
        )
        before = step
    names = [printable(attribute.name) for attribute in language.attributes]
    run = {"attributes": names, "steps": frames, "pictures": pictures, "start": first_step}
    html, css, script = (
        files("vspace.views").joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    # With no < in it, the data cannot end its script element, whatever the values are.
    data = json.dumps(run, separators=(",", ":")).replace("<", "\\u003c")
    return Template(html).substitute(
        title=escape(printable(title)), css=css, script=script, run=data
    )


def _example(example: Example) -> dict[str, Any]:
    return {"row": example.row, "cells": list(map(cell, example.instance)), "sign": example.sign}


def _boundary(language: Language[Any], old: Sequence[Any], new: Sequence[Any]) -> dict[str, Any]:
    was, now = set(old), set(new)
    gone = [h for h in old if h not in now]
    return {
        "size": len(new),
        "members": [[language.show(h), h not in was] for h in new[:_MOST_MEMBERS]],
        "gone": list(map(language.show, gone[:_MOST_MEMBERS])),
        "goneSize": len(gone),
    }
