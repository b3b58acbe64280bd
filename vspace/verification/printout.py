"""A second way to read a program's output, which needs to know none of its words.

A program prints in the same way on every file. So we look where it puts the right answer on an
easy file, and then look in the same place on the other files.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from vspace.traces.runs import Learner
from vspace.verification.trials import Trial

Hypotheses = list[tuple[str, ...]]

PYTHON_WORDS = {"np", "str", "array", "dtype", "object", "set", "frozenset", "None", "U"}
"""These come with printing a list, and say nothing."""
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_MOST_PLACES = 10


class Place(NamedTuple):
    label: str
    """The words before some hypotheses."""
    repeats: int
    """How often the same words come again later."""


Printout = dict[Place, Hypotheses | None]
"""From the end of the output backwards. None stands for values that make no whole hypotheses."""


class Format(NamedTuple):
    """Where a program prints its answer."""

    places: dict[str, Place]
    """Of S and G, or of h."""
    later: set[str]
    """The labels of all the hypotheses from the answer to the end."""
    others: Printout
    """What follows the answer's labels when they come again, for data of the program's own."""

    def answer_in(self, output: str, trial: Trial) -> str | None:
        """The answer in plain form, unless this output is built in another way."""
        printout = _printout(output, trial)
        answer = _answer(printout, self.places)
        if answer is None or not _labels_from(printout, self.places) <= self.later:
            return None
        if _others(printout, self.places) != self.others:
            return None
        sets = {name: ", ".join(f"<{', '.join(h)}>" for h in answer[name]) for name in answer}
        return "\n".join(f"{name} = {{{members}}}" for name, members in sets.items())


def format_of(output: str, trial: Trial, learner: Learner) -> Format | None:
    """Where this output has the right answer, if it has."""
    right, printout = _right(trial, learner), _printout(output, trial)
    if "G" in right and right["S"] == right["G"]:  # They could not be told apart.
        return None
    if learner == "find-s" and may_hold_G(output, trial):
        return None
    latest: dict[str, Place] = {}
    for place in filter(printout.get, printout):
        latest.setdefault(place.label, place)
    for chosen in product(list(latest.values())[:_MOST_PLACES], repeat=len(right)):
        places = dict(zip(right, chosen, strict=True))
        answer = _answer(printout, places) or {}
        if {name: set(members) for name, members in answer.items()} == right:
            return Format(places, _labels_from(printout, places), _others(printout, places))
    return None


def may_hold_G(output: str, trial: Trial) -> bool:
    """A right S is Find-S's answer too. But Find-S prints nothing between its h and the top."""
    most = max(h.count("?") for h in _right(trial, "find-s")["h"])
    return any(most < h.count("?") < len(h) for h in _last_first(output, trial))


def ends_with_S_and_G(output: str, trial: Trial) -> bool:
    """Whether its last hypotheses are the right ones, whatever their labels."""
    right = [h for members in _right(trial, "candidate-elimination").values() for h in members]
    return bool(right) and sorted(_last_first(output, trial)[: len(right)]) == sorted(right)


def _right(trial: Trial, learner: Learner) -> dict[str, set[tuple[str, ...]]]:
    end, show = trial.states(learner)[-1], trial.language.show
    return {name: {tuple(show(h)[1:-1].split(",")) for h in end[name]} for name in end}


def _last_first(output: str, trial: Trial) -> Hypotheses:
    return [h for members in _printout(output, trial).values() for h in reversed(members or [])]


def _answer(printout: Printout, places: dict[str, Place]) -> dict[str, Hypotheses] | None:
    answer = {}
    for name, place in places.items():
        if (members := printout.get(place)) is None:
            return None
        answer[name] = members[-1:] if name == "h" else members
    if "G" in places and places["S"] == places["G"]:
        return {"S": answer["S"][:1], "G": answer["G"][1:]}
    return answer


def _labels_from(printout: Printout, places: dict[str, Place]) -> set[str]:
    order = list(printout)
    start = max(map(order.index, places.values()))
    return {p.label for p in order[: start + 1] if not _is_harmless(printout[p])}


def _is_harmless(members: Hypotheses | None) -> bool:
    """Nothing, or only instances, which a program may classify after its answer."""
    return members is not None and not any("?" in h for h in members)


def _others(printout: Printout, places: dict[str, Place]) -> Printout:
    again = (Place(label, n) for label, repeats in places.values() for n in range(repeats))
    return {place: printout[place] for place in again}


def _printout(output: str, trial: Trial) -> Printout:
    printout: Printout = {}
    repeats, width = Counter[str](), len(trial.attributes)
    for label, cells in reversed(list(_labelled_values(output, trial))):
        members = [tuple(cells[start : start + width]) for start in range(0, len(cells), width)]
        is_whole = len(cells) % width == 0 and all(
            cell == "?" or cell in attribute.values
            for h in members
            for cell, attribute in zip(h, trial.attributes, strict=True)
        )
        printout[Place(label, repeats[label])] = members if is_whole else None
        repeats[label] += 1
    return printout


def _labelled_values(output: str, trial: Trial) -> Iterator[tuple[str, list[str]]]:
    """Words, and the values after them. Numbers, signs and attributes' names are passed over."""
    values = {"?", *(value for attribute in trial.attributes for value in attribute.values)}
    names = {attribute.name for attribute in trial.attributes} - values
    known = "|".join(map(re.escape, sorted(values | names, key=len, reverse=True)))
    token = re.compile(rf"\?|(?<!\w)(?:{known})(?!\w)|[^\W\d_]+")
    label, cells, has_own_line = list[str](), list[str](), True
    for line in _COLOUR.sub("", output).splitlines():
        # Values that start on their label's line go on only in indented lines.
        if cells and not has_own_line and not line.startswith((" ", "\t")):
            yield " ".join(label), cells
            label, cells, has_own_line = [], [], True
        is_new_line = True
        for word in token.findall(line):
            if word in values:
                cells.append(word)
                has_own_line &= is_new_line
            elif word not in names and word not in PYTHON_WORDS:
                if cells or is_new_line:
                    yield " ".join(label), cells
                    label, cells, is_new_line, has_own_line = [], [], False, True
                label.append(word)
    yield " ".join(label), cells
