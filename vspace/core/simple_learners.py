"""The book's other learners, which keep hypotheses and no boundaries."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import Generic, NamedTuple

from vspace.core.examples import Example, checked
from vspace.core.language import H, Language
from vspace.core.learner import generalized
from vspace.core.space import Timed
from vspace.counts import magnitude
from vspace.errors import InputError, LimitError, option
from vspace.limits import DEFAULT_LIMITS, Limits, in_time


class Guess(NamedTuple, Generic[H]):
    """The hypotheses that one of the simpler learners holds after an example."""

    example: Example | None
    hypotheses: tuple[H, ...]
    check: bool = False
    """Whether this is Find-S looking back at a negative example."""


def find_s(
    language: Language[H], examples: Iterable[Example], limits: Limits = DEFAULT_LIMITS
) -> Iterator[Guess[H]]:
    """Keep every least general generalization, then drop those that cover a negative."""
    S: tuple[H, ...] = (language.bottom,)
    negatives, deadline = [], limits.deadline_for_steps("Find-S")
    yield Guess(None, S)
    for example in checked(language.attributes, examples):
        if example.positive:
            with deadline.imposed():
                S = limits.held("S", generalized(Timed(language), S, example.instance))
        else:
            negatives.append(example)
        yield Guess(example, S)
    for example in negatives:
        if not S:
            return
        with deadline.imposed():
            S = tuple(s for s in in_time(S) if not language.covers(s, example.instance))
        yield Guess(example, S, check=True)


def list_then_eliminate(
    language: Language[H], examples: Iterable[Example], limits: Limits = DEFAULT_LIMITS
) -> Iterator[Guess[H]]:
    """List every hypothesis, and strike out those that an example contradicts."""
    rows, ahead = tee(checked(language.attributes, examples))
    space = limits.held("The version space", _all_hypotheses(language, ahead, limits))
    deadline = limits.deadline_for_steps("List-Then-Eliminate", "use candidate-elimination")
    yield Guess(None, space)
    for example in rows:
        if not space:
            return
        with deadline.imposed():
            space = tuple(h for h in in_time(space) if _fits(language, h, example))
        yield Guess(example, space)


def enumeration(
    language: Language[H], examples: Iterable[Example], limits: Limits = DEFAULT_LIMITS
) -> Iterator[Guess[H]]:
    """Hold the first hypothesis, in the language's order, that fits every example so far."""
    rows, ahead = tee(checked(language.attributes, examples))
    untried = iter(_all_hypotheses(language, ahead, limits))
    held, seen = tuple(islice(untried, 1)), []
    deadline = limits.deadline_for_steps("Enumeration", "use find-s")
    yield Guess(None, held)
    for example in rows:
        if not held:
            return
        seen.append(example)
        if not _fits(language, held[0], example):
            consistent = (
                h for h in in_time(untried) if all(_fits(language, h, e) for e in reversed(seen))
            )
            with deadline.imposed():
                held = tuple(islice(consistent, 1))
        yield Guess(example, held)


def _fits(language: Language[H], h: H, example: Example) -> bool:
    return language.covers(h, example.instance) == example.positive


def _all_hypotheses(
    language: Language[H], examples: Iterable[Example], limits: Limits
) -> Iterable[H]:
    with limits.deadline("Counting the hypotheses").imposed():
        size = language.sizes().semantic_hypotheses
    cheaper = "candidate-elimination and find-s need no such walk"
    if size == math.inf:
        raise InputError(f"the hypothesis space is infinite, so it cannot be walked; {cheaper}.")
    if size > limits.max_boundary:
        raise LimitError(
            f"the space has {magnitude(size)} hypotheses, too many to walk. "
            f"Raise {option('max_boundary')} from {limits.max_boundary:,}, "
            f"or go cheaper: {cheaper}."
        )
    return language.hypotheses_for(example.instance for example in examples)
