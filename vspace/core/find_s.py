"""Find-S: climb from the most specific hypothesis, on the positive examples alone."""

from collections.abc import Iterable, Iterator

from vspace._util.limits import DEFAULT_LIMITS, Limits, in_time
from vspace.core.candidate_elimination import generalized
from vspace.core.examples import Example, checked
from vspace.core.language import H, Language
from vspace.core.step import Guess


def find_s(
    language: Language[H], examples: Iterable[Example], limits: Limits = DEFAULT_LIMITS
) -> Iterator[Guess[H]]:
    """Keep every least general generalization, then drop those that cover a negative."""
    S: tuple[H, ...] = (language.bottom,)
    negatives, stopwatch = [], limits.stopwatch("Find-S")
    yield Guess(None, S)
    for example in checked(language.attributes, examples):
        if example.positive:
            with stopwatch:
                S = limits.held("S", generalized(language, S, example.instance))
        else:
            negatives.append(example)
        yield Guess(example, S)
    for example in negatives:
        if not S:
            return
        with stopwatch:
            S = tuple(s for s in in_time(S) if not language.covers(s, example.instance))
        yield Guess(example, S, check=True)
