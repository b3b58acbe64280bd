"""What the page needs to ask for S and G: a form, the right answers on it, and hints.

The page never learns. It is given the order of the form's options, which lets it compare what the
student chose with any hypothesis here. To cover an example is to be above the most specific
hypothesis that does, so the same comparison finds the example that refutes a wrong member.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Generic

from vspace.core.examples import Example, instance_text
from vspace.core.language import H, Language
from vspace.core.learner import Step
from vspace.limits import in_time
from vspace.text import plural, printable, series
from vspace.views.notation import phrase

MARK = "\t"


def practice_data(language: Language[H], steps: Sequence[Step[H]]) -> dict[str, Any]:
    examples = [step.example for step in steps if step.example]
    least = [list(language.generalize(language.bottom, e.instance)) for e in examples]
    groups = [[language.top], *least, *(step.S + step.G for step in steps)]
    known = list(dict.fromkeys(h for group in groups for h in group))
    number, form = {h: i for i, h in enumerate(known)}, Form(language, known)
    questions = [
        {
            "example": instance_text(example.instance),
            "least": [number[h] for h in covering],
            "hints": list(_hints(language, before, after, example)),
        }
        for example, covering, before, after in zip(examples, least, steps, steps[1:], strict=False)
    ]
    return {
        "form": form.data(),
        "known": [{"name": phrase(language, h), "ways": form.ways(h)} for h in in_time(known)],
        "top": number[language.top],
        "answers": [
            {"S": [number[s] for s in S], "G": [number[g] for g in G]} for _, S, G in steps
        ],
        "questions": [None, *questions],
    }


class Form(Generic[H]):
    """A language's choices, with all their options numbered in one sequence."""

    def __init__(self, language: Language[H], hypotheses: Sequence[H]) -> None:
        self._language = language
        self._choices = language.choices(hypotheses)
        self._texts: list[str] = []
        self._options: list[H] = []
        self._numbers: list[range] = []
        for choice in self._choices:
            options = dict(choice.options)
            if not choice.is_box and language.bottom not in options.values():
                options["#" if language.notation == "weka" else "Ø"] = language.bottom
            self._numbers.append(range(len(self._options), len(self._options) + len(options)))
            self._texts += options.keys()
            self._options += options.values()
        positions = range(len(self._choices))
        self._cells = [list(c) for _, c in groupby(positions, lambda i: self._choices[i].cell)]
        self._below = [below for cell in self._cells for below in self._order(cell)]

    def _order(self, cell: list[int]) -> Iterator[list[int]]:
        """For each option of the cell, those of the cell that it is above or equal to."""
        numbers, options = [n for i in cell for n in self._numbers[i]], self._options
        for a in in_time(numbers):
            yield [b for b in numbers if self._language.more_general(options[a], options[b])]

    def ways(self, h: H) -> list[list[int]]:
        """Each way to fill in `h`: for every choice, the most specific option above it."""
        fits = [self._language.matchings(option, h) for option in self._options]
        return [
            [
                min((n for n in numbers if above[n]), key=lambda n: len(self._below[n]))
                for numbers in self._numbers
            ]
            for above in zip(*fits, strict=True)
        ]

    def data(self) -> dict[str, Any]:
        choices = [
            {"name": choice.name, "isBox": choice.is_box, "options": list(numbers)}
            for choice, numbers in zip(self._choices, self._numbers, strict=True)
        ]
        cells = [{"name": printable(self._choices[c[0]].cell), "choices": c} for c in self._cells]
        return {
            "cells": cells,
            "choices": choices,
            "texts": self._texts,
            "below": self._below,
            "empty": list(self._empty()),
        }

    def _empty(self) -> Iterator[list[int]]:
        """The sets of options that, chosen together, cover nothing."""
        yield from ([n] for n, h in enumerate(self._options) if h == self._language.bottom)
        for cell in self._cells:
            if all(self._choices[i].is_box for i in cell):
                yield [self._numbers[i][-1] for i in cell]


def _hints(language: Language[H], before: Step[H], after: Step[H], e: Example) -> Iterator[str]:
    """Each gives away more than the last."""
    if e.positive:
        yield (
            "A positive removes the members of G that miss it. Each member of S that misses it "
            "is generalized just enough to cover it, and must stay below a member of G."
        )
    else:
        yield (
            "A negative removes the members of S that cover it. Each member of G that covers it "
            "is specialized just enough to exclude it, in every way that stays above a member of "
            "S. Then whatever is below another member of G goes."
        )
    faults = []
    for name, members in (("S", before.S), ("G", before.G)):
        wrong = [h for h in members if language.covers(h, e.instance) != e.positive]
        names = series((MARK + phrase(language, h) + MARK for h in wrong), most=4)
        verb = "get" if len(wrong) > 1 else "gets"
        faults.append(f"In {name}, {names or 'no member'} {verb} this example wrong.")
    yield " ".join(faults)
    yield f"After this step, S has {plural(len(after.S), 'member')} and G has {len(after.G):,}."
