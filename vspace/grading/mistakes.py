"""Common mistakes, each a small variant of the learner. An answer has one if it reproduces it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from vspace.core.examples import Example, Instance
from vspace.core.language import H, Language
from vspace.core.learner import generalized, is_above, is_below, is_strictly_above

MISTAKES = {
    "no-collapse": "S was never tested against the negatives. A member of S that covers a "
    "negative must go, even if that leaves nothing.",
    "first-row": "S started as row 1, which is negative. S starts as the hypothesis that covers "
    "nothing, and only a positive makes it grow.",
    "diagonal": "G was kept as one slot for each attribute, overwritten by each negative. Each "
    "member of G that covers a negative is specialized further, and keeps the constraints it had.",
    "never-prunes": "A positive removed nothing from G. Every member of G that misses a positive "
    "must go.",
    "no-test-against-s": "Specializations stayed in G though they are not above S. Only those "
    "that are at least as general as a member of S stay.",
    "not-maximal": "G kept a member that lies below another. After a negative, drop each member "
    "of G that is more specific than another.",
    "stops-at-convergence": "Learning stopped when S met G. It goes on to the last example, which "
    "may still collapse the version space.",
    "one-member": "A negative changed only one member of G. Every member that covers it must be "
    "specialized.",
    "skips-early-negatives": "Negatives before the first positive were skipped. They specialize G "
    "like any other, as every specialization is above the first S.",
    "skips-first-row": "Row 1 was left out, perhaps as a header. Every row is an example.",
    "learns-from-negatives": "S was generalized to cover a negative. Only a positive makes S grow.",
}
"""What was done, and what the algorithm does instead."""

COMMON = tuple(MISTAKES)[:6]
NEED_A_COLLAPSE = {"no-collapse", "stops-at-convergence"}
NEED_A_NEGATIVE_FIRST = {"first-row", "skips-early-negatives"}

VARIANTS: dict[str, list[tuple[str, ...]]] = {
    "candidate-elimination": [
        *((name,) for name in MISTAKES),
        ("first-row", "diagonal"),  # The program that is copied most.
        ("first-row", "no-collapse"),
        ("skips-early-negatives", "diagonal"),
    ],
    "find-s": [("first-row",), ("skips-first-row",), ("learns-from-negatives",)],
}

State = Mapping[str, Sequence[Any]]
"""The members of S and G, or of Find-S's h."""

_LARGEST_G = 300
"""Past this, a variant is too slow to follow, and nobody would have written its G."""


def mistaken_run(
    language: Language[H], examples: Sequence[Example], learner: str, mistakes: Collection[str]
) -> Iterator[State]:
    """The state after each example, for as long as a learner with these mistakes goes on."""
    S, G = [language.bottom], [language.top]
    if "first-row" in mistakes and examples:
        S = generalized(language, S, examples[0].instance)
    for index, example in enumerate(examples):
        is_early = not example.positive and language.bottom in S
        if (is_early and "skips-early-negatives" in mistakes) or (
            index == 0 and "skips-first-row" in mistakes
        ):
            pass
        elif learner == "find-s" or (not example.positive and "learns-from-negatives" in mistakes):
            if example.positive or "learns-from-negatives" in mistakes:
                S = generalized(language, S, example.instance)
        else:
            S, G = updated(language, S, G, example, mistakes)
        yield {"h": S} if learner == "find-s" else {"S": S, "G": G}
        if not S or len(G) > _LARGEST_G or (S == G and "stops-at-convergence" in mistakes):
            return


def updated(
    language: Language[H],
    S: Sequence[H],
    G: Sequence[H],
    example: Example,
    mistakes: Collection[str] = (),
) -> tuple[list[H], list[H]]:
    """One step from any S and G, right or not."""
    x = example.instance
    if example.positive:
        S = generalized(language, S, x)
        G = G if "never-prunes" in mistakes else [g for g in G if language.covers(g, x)]
    elif "diagonal" in mistakes:
        slots = () if language.bottom in S else language.specialize(language.top, x)
        G = [g for g in slots if is_above(language, g, S)]
    else:
        G = _specialized(language, S, G, x, mistakes)
    if "diagonal" in mistakes:
        return list(S), list(G) or [language.top]
    if not G and list(S) == [language.bottom]:
        G = S
    if "no-collapse" not in mistakes:
        S = [
            s
            for s in S
            if is_below(language, s, G) and (example.positive or not language.covers(s, x))
        ]
    return list(S), list(G)


def _specialized(
    language: Language[H], S: Sequence[H], G: Sequence[H], x: Instance, mistakes: Collection[str]
) -> list[H]:
    covering = [g for g in G if language.covers(g, x)][: 1 if "one-member" in mistakes else None]
    new = [h for g in covering for h in language.specialize(g, x)]
    if "no-test-against-s" not in mistakes:
        new = [h for h in new if is_above(language, h, S)]
    G = list(dict.fromkeys([*(g for g in G if g not in covering), *new]))
    if "not-maximal" in mistakes or len(G) > 10 * _LARGEST_G:
        return G
    return [h for h in G if not any(is_strictly_above(language, g, h) for g in G)]


def exposes(
    language: Language[H],
    examples: Sequence[Example],
    mistakes: Collection[str],
    at_the_end: bool = False,
) -> bool:
    """Whether candidate elimination with these mistakes goes wrong on the examples."""
    right, wrong = (
        (
            {name: set(state[name]) for name in state}
            for state in mistaken_run(language, examples, "candidate-elimination", made)
        )
        for made in ((), mistakes)
    )
    if at_the_end:
        return list(right)[-1:] != list(wrong)[-1:]
    return any(a != b for a, b in zip_longest(right, wrong))


def reproduces(
    language: Language[H],
    examples: Sequence[Example],
    learner: str,
    mistakes: Collection[str],
    steps: Sequence[State],
    end: State | None,
) -> bool:
    """Whether the variant gives these states after each example, and this end."""

    def agree(made: State, given: State) -> bool:
        # Dropping the unused slots of a diagonal G may leave none.
        unused = {language.top} if "diagonal" in mistakes else set()
        return all(set(made[name]) - unused == set(given[name]) - unused for name in given)

    made: State = {}
    rest = iter(steps)
    for made in mistaken_run(language, examples, learner, mistakes):
        if steps and ((given := next(rest, None)) is None or not agree(made, given)):
            return False
    return bool(made) and all(agree(made, given) for given in (*rest, end or {}))
