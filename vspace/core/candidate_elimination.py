"""Candidate elimination (Mitchell, Machine Learning, chapter 2).

The version space is every hypothesis that is consistent with the examples. It lies between S,
its most specific members, and G, its most general ones, so those are all that is kept.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from vspace.core.examples import Example, Instance, checked
from vspace.core.language import H, Language
from vspace.core.step import Step
from vspace.limits import DEFAULT_LIMITS, WITHOUT_G, Limits, in_time


def candidate_elimination(
    language: Language[H], examples: Iterable[Example], limits: Limits = DEFAULT_LIMITS
) -> Iterator[Step[H]]:
    """The first S and G, then those after each example, until the version space is empty."""
    start = Step(None, (language.bottom,), (language.top,))
    return resume(language, start, (), checked(language.attributes, examples), limits)


def resume(
    language: Language[H],
    start: Step[H],
    negatives: Sequence[Instance],
    examples: Iterable[Example],
    limits: Limits,
) -> Iterator[Step[H]]:
    """Go on from the boundaries that earlier examples, with these negatives, led to."""
    _, S, G = start
    negatives, fast = list(negatives), None
    stopwatch = limits.stopwatch("Updating S and G", WITHOUT_G)
    yield start
    for example in examples:
        if not S:
            return
        x = example.instance
        with stopwatch:
            if example.positive:
                G = tuple(g for g in G if language.covers(g, x))
                candidates = generalized(language, S, x)
                S = limits.held("S", (s for s in in_time(candidates) if is_below(language, s, G)))
            else:
                S = tuple(s for s in S if not language.covers(s, x))
                fast = fast or language.fast_update(G, negatives)  # Only once G is large.
                specialize = fast or partial(specialized, language)
                G = limits.held("G", specialize(S, G, x)) if S else ()
                G = G or S  # With nothing else left, what covers nothing is the most general.
                negatives.append(x)
        yield Step(example, S, G)


def generalized(language: Language[H], S: Sequence[H], x: Instance) -> list[H]:
    """S, with each member that misses the positive `x` replaced by its minimal generalizations."""
    kept = [s for s in S if language.covers(s, x)]
    tried = (h for s in S if not language.covers(s, x) for h in language.generalize(s, x))
    new = dict.fromkeys(in_time(tried))
    rivals = [*kept, *new]
    return kept + [
        h for h in in_time(new) if not any(is_strictly_above(language, h, r) for r in rivals)
    ]


def specialized(language: Language[H], S: Sequence[H], G: Sequence[H], x: Instance) -> list[H]:
    """G, with each member that covers the negative `x` replaced by its minimal specializations."""
    kept = [g for g in G if not language.covers(g, x)]
    tried = (h for g in G if language.covers(g, x) for h in language.specialize(g, x))
    new = dict.fromkeys(h for h in in_time(tried) if is_above(language, h, S))
    rivals = [*kept, *new]
    return kept + [
        h for h in in_time(new) if not any(is_strictly_above(language, r, h) for r in rivals)
    ]


def is_above(language: Language[H], h: H, S: Iterable[H]) -> bool:
    return any(language.more_general(h, s) for s in S)


def is_below(language: Language[H], h: H, G: Iterable[H]) -> bool:
    return any(language.more_general(g, h) for g in G)


def is_strictly_above(language: Language[H], a: H, b: H) -> bool:
    return a != b and language.more_general(a, b)
