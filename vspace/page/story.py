"""The page's words: each example, what it does, and the boundaries that it leaves."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from vspace.core.language import H, Language
from vspace.core.step import Step
from vspace.counts import log10, magnitude
from vspace.limits import in_time
from vspace.text import cell
from vspace.traces.writing import MESSAGES, label
from vspace.views.diagram import Outline
from vspace.views.labels import phrase
from vspace.views.narration import MOST, Narrator

_MOST_MEMBERS = 24
"""Of each kind: new, gone and kept."""
_MOST_AMONG_MANY = 3
"""How many hypotheses the narration names at a time, if a boundary grows large."""
MARK = "\t"
"""Stands on both sides of a hypothesis in a sentence. Users' text never holds it unescaped."""


def story_data(
    language: Language[H], steps: Sequence[Step[H]], changes: Mapping[int, Outline]
) -> dict[str, Any]:
    """`states` has an entry for each change, which the steps up to the next one share."""
    name: Callable[[Any], str] = cache(lambda h: phrase(language, h))
    is_large = any(len(step.S) + len(step.G) > _MOST_MEMBERS for step in steps)
    most = _MOST_AMONG_MANY if is_large else MOST
    narrator = Narrator(language, lambda h: MARK + name(h) + MARK, most)
    told, states = [], list[dict[str, Any]]()
    for number, step in enumerate(in_time(steps)):
        if number in changes:
            before, size = steps[max(0, number - 1)], changes[number].size
            state = {
                "step": number,
                "S": _boundary(name, before.S, step.S),
                "G": _boundary(name, before.G, step.G),
                "status": step.status,
                "message": MESSAGES.get(step.status, ""),
                "size": magnitude(size),
                "digits": None if size == math.inf else round(log10(size + 1), 3),
            }
            states.append(state)
        entry = {
            "state": len(states) - 1,
            "subscript": label(language, "", number),
            "narration": narrator.tell(step),
        }
        if example := step.example:
            cells = list(map(cell, example.instance))
            entry |= {"row": example.row, "sign": example.sign, "cells": cells}
        told.append(entry)
    return {"steps": told, "states": states}


def _boundary(name: Callable[[H], str], old: Sequence[H], new: Sequence[H]) -> dict[str, Any]:
    was, now = set(old), set(new)
    kinds = {
        "new": [h for h in new if h not in was],
        "gone": [h for h in old if h not in now],
        "kept": [h for h in new if h in was],
    }
    return {
        kind: {"count": len(members), "names": [name(h) for h in members[:_MOST_MEMBERS]]}
        for kind, members in kinds.items()
    }
