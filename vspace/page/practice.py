"""What the page needs to ask for S and G: a form, the right answers on it, and hints.

The page does not run the learner. It compares what the student chose with the hypotheses that it
is given. To cover an example is to be above a most specific hypothesis that covers it, so the same
comparison finds the example that refutes a wrong member.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from vspace.core.examples import Example, instance_text
from vspace.core.language import H, Language
from vspace.core.learner import Step
from vspace.limits import in_time
from vspace.page.form import form_for
from vspace.text import plural, series

_RULES = {
    True: "A positive removes the members of G that miss it. Each member of S that misses it is "
    "generalized just enough to cover it, and must stay below a member of G.",
    False: "A negative removes the members of S that cover it. Each member of G that covers it is "
    "specialized just enough to exclude it, in every way that stays above a member of S. Then "
    "whatever is below another member of G goes.",
}
_TASK = (
    "S holds the most specific hypotheses that fit every example so far, and G the most general. "
    "If no hypothesis fits, remove every member of both."
)


def practice_data(
    language: Language[H], steps: Sequence[Step[H]], show: Callable[[H], str]
) -> dict[str, Any]:
    """Each hypothesis is filled in once, in `known`, and is named elsewhere by its place there."""
    form, places = form_for(language, steps), dict[H, int]()

    def known(hypotheses: Sequence[H]) -> list[int]:
        return [places.setdefault(h, len(places)) for h in hypotheses]

    answers = [{"S": known(step.S), "G": known(step.G)} for step in in_time(steps)]
    questions = [
        {
            "example": instance_text(example.instance),
            "least": known(list(language.generalize(language.bottom, example.instance))),
            "hints": list(_hints(language, before, after, example, show)),
        }
        for before, after in in_time(pairwise(steps))
        if (example := after.example)
    ]
    return {
        "cells": form.cells,
        "options": [
            {"text": text, "implies": implies, "firstStep": first_step}
            for text, implies, first_step in form.options
        ],
        "empty": form.empty,
        "help": [*form.help, _TASK],
        "known": [form.ways(h) for h in in_time(places)],
        "answers": answers,
        "questions": [None, *questions],
    }


def _hints(
    language: Language[H],
    before: Step[H],
    after: Step[H],
    example: Example,
    show: Callable[[H], str],
) -> Iterator[str]:
    """Each tells more than the last, and none names a new member."""
    yield _RULES[example.positive]
    wrong = {
        name: [h for h in members if language.covers(h, example.instance) != example.positive]
        for name, members in (("S", before.S), ("G", before.G))
    }
    yield " ".join(
        f"In {name}, {series(map(show, members), most=4) or 'no member'} "
        f"{'get' if len(members) > 1 else 'gets'} this example wrong."
        for name, members in wrong.items()
    )
    yield f"After this step, S has {plural(len(after.S), 'member')} and G has {len(after.G):,}."
    if not after.S:
        yield "Look for one hypothesis that fits this example and all earlier ones. Is there any?"
    elif not wrong["S" if example.positive else "G"]:
        yield "No new member is needed. Keep exactly the members that get this example right."
    else:
        s = wrong["S"][0] if example.positive else after.S[0]
        yield _differences(language, s, example, show)


def _differences(language: Language[H], s: H, example: Example, show: Callable[[H], str]) -> str:
    """Where the example differs from a member of S, which is where the new members come from."""
    if s == language.bottom:
        if example.positive:
            return (
                "S covers nothing yet. Make it cover this example, and as little else as you can."
            )
        return "S covers nothing yet, so every smallest change that excludes this example counts."
    miss = language.explain_miss(s, example.instance)
    if example.positive:
        return f"{show(s)} misses this example because {miss}. Loosen only that."
    return f"{show(s)} excludes this example because {miss}. G can use each such difference."
