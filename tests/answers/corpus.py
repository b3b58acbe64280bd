"""Every answer in this folder, with its true verdict. Half of them are wrong."""

import json
import random
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import vspace as api

FOLDER = Path(__file__).parent
COLLECTIONS = ["shapes", "traps", "languages", "styles", "remarks", "homework"]
CASE = r"(?ms)^=== (\S+\.\w+) ([^\n#]+?)(?: # ([^\n]*))?\n(.*?)(?=^=== \S+\.\w+ |\Z)"


class Answer(NamedTuple):
    name: str
    data: api.Dataset
    text: str
    allowed: list[str]
    """The true verdict: ok, or the first wrong step. "unread" may follow it."""


@cache
def load(name):
    return api.load(FOLDER / name if (FOLDER / name).exists() else name)


def verdict(data, text):
    grade = api.check(data, text)
    return "unread" if grade.error else "ok" if grade.ok else str(grade.first_wrong_step)


def written():
    for collection in COLLECTIONS:
        cases = re.findall(CASE, (FOLDER / f"{collection}.txt").read_text())
        for number, (data, allowed, name, text) in enumerate(cases, 1):
            yield Answer(f"{collection}: {name or number}", load(data), text, allowed.split(" or "))
    for name, expected in json.loads((FOLDER / "expected.json").read_text()).items():
        true = "ok" if expected["ok"] else str(expected["first_wrong_step"])
        yield Answer(name, load("tea.arff"), (FOLDER / name).read_text(), [true])


def wrong_twin(answer):
    """The same words, with another value in the S of the last step, wherever that S stands."""
    language = api.Conjunctions(answer.data.attributes)
    steps = list(api.candidate_elimination(language, answer.data.examples()))
    if not steps[-1].S or any(attribute.is_numeric for attribute in answer.data.attributes):
        return None
    (last,) = steps[-1].S
    cells = language.show(last)[1:-1].split(",")
    place = random.Random(answer.name).choice([i for i, cell in enumerate(cells) if cell != "?"])
    other = next(v for v in answer.data.attributes[place].values if v != cells[place])
    parts = [r"[?*]" if cell == "?" else cell for cell in cells]
    before, after = (
        r"['\", ]+".join([*parts[:place], ""]),
        r"['\", ]+".join(["", *parts[place + 1 :]]),
    )
    text, count = re.subn(f"(?i)({before}){cells[place]}(?={after})", rf"\g<1>{other}", answer.text)
    first = next(number for number, step in enumerate(steps) if last in (*step.S, *step.G))
    # An answer that gives only the end is wrong at the last step.
    allowed = [str(first), str(len(steps) - 1), "unread"]
    return Answer(f"{answer.name}, made wrong", answer.data, text, allowed) if count else None


def half_wrong(answers):
    right = [answer for answer in answers if answer.allowed[0] == "ok"]
    twins = list(filter(None, map(wrong_twin, right)))
    return answers + twins[: 2 * len(right) - len(answers)]


ANSWERS = half_wrong(list(written()))
