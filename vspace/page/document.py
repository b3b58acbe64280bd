"""One self-contained HTML page that steps through a run."""

import hashlib
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from itertools import islice
from string import Template
from typing import Any

from vspace.core.examples import Example
from vspace.core.space import Space
from vspace.core.step import Step
from vspace.errors import InputError
from vspace.limits import in_time
from vspace.page.practice import practice_data
from vspace.page.scenes import scenes_data
from vspace.page.story import story_data
from vspace.questions.sizes import count_steps
from vspace.text import printable
from vspace.views.diagram import Outline
from vspace.views.labels import is_wide

MAX_STEPS = 5000
MAX_PRACTICE_STEPS = 200
_STYLES = ["page.css", "picture.css", "practice.css"]
_SCRIPTS = ["dom", "story", "timeline", "viewport", "lattice", "plot", "judge", "editor"]
_SCRIPTS += ["practice", "main"]


def page(
    title: str, start: Space[Any], examples: Iterable[Example], first_step: int, practice: bool
) -> str:
    rows, language = _rows(start, examples, practice), start.language
    with start.limits.deadline("Making the page", "draw an .svg, or use fewer rows").imposed():
        steps = _steps(start, rows)
        changes = _changes(start, steps)
        run = {
            "attributes": [printable(attribute.name) for attribute in language.attributes],
            "start": min(first_step, len(steps) - 1),
            **story_data(language, steps, changes),
            **scenes_data(language, steps, changes),
            "practice": practice_data(language, steps) if practice else None,
        }
    # With no < in it, the data cannot end its script element, whatever the values are.
    data = json.dumps(run, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_text("page.html")).substitute(
        title=escape(printable(title)),
        width="wide" if is_wide(language) else "",
        css="\n".join(map(_text, _STYLES)),
        script="\n".join(_text(f"{name}.js") for name in _SCRIPTS),
        run=data,
        digest=hashlib.sha256(data.encode()).hexdigest()[:16],
    )


def _rows(start: Space[Any], examples: Iterable[Example], practice: bool) -> list[Example]:
    """The examples of the run, which a collapse may end within the limit."""
    most = MAX_PRACTICE_STEPS if practice else MAX_STEPS
    rows = list(islice(examples, most + 1))
    if len(rows) > most and start.after(rows[:-1]).S:
        what, remedy = ("`practice`", "leave it out") if practice else ("a page", "an .svg")
        raise InputError(f"{what} has a limit of {most:,} steps. Use fewer rows, or {remedy}.")
    if practice and not (rows and start.S):
        raise InputError("`practice` needs examples to learn from, and there are none.")
    return rows


def _steps(start: Space[Any], rows: list[Example]) -> list[Step[Any]]:
    """A step that changes nothing shares the boundaries before it, which may be large."""
    steps: list[Step[Any]] = []
    for step in in_time(start.steps(rows)):
        is_same = steps and (step.S, step.G) == (steps[-1].S, steps[-1].G)
        steps.append(steps[-1]._replace(example=step.example) if is_same else step)
    return steps


def _changes(start: Space[Any], steps: list[Step[Any]]) -> dict[int, Outline]:
    """The version space at the start, and after each step that changes it."""
    numbers = [n for n in range(1, len(steps)) if steps[n][1:] != steps[n - 1][1:]]
    lessons = [example for n in numbers if (example := steps[n].example)]
    sizes = (counted.version_space for counted in in_time(count_steps(start, lessons)))
    return {
        n: Outline(start.language, steps[n].S, steps[n].G, len(steps[n].G), size)
        for n, size in zip([0, *numbers], sizes, strict=True)
    }


def _text(name: str) -> str:
    return files("vspace.page").joinpath(name).read_text("utf-8")
