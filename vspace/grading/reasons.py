"""Why a boundary is wrong: for each member, the example or the hypothesis that shows it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from vspace.core.examples import Example
from vspace.core.language import H, Language
from vspace.views.notation import phrase


def boundary_faults(
    language: Language[H],
    name: str,
    true: Sequence[H],
    claimed: Sequence[H],
    seen: Sequence[Example],
) -> Iterator[str]:
    expected, counts = set(true), Counter(claimed)
    for h, times in counts.items():
        if h not in expected:
            place = "" if name == "h" else f" in {name}"
            yield f"{phrase(language, h)}{place} {_why_not(language, name, h, true, seen)}"
        elif times > 1:
            yield f"{phrase(language, h)} stands {times} times in {name}"
    extreme = "general" if name == "G" else "specific"
    for h in (h for h in true if h not in counts):
        if name == "h":
            yield f"{phrase(language, h)} is the most specific hypothesis that covers the positives"
        else:
            yield (
                f"{phrase(language, h)} is missing from {name}: it is consistent and maximally "
                f"{extreme}"
            )


def _why_not(
    language: Language[H], name: str, h: H, true: Sequence[H], seen: Sequence[Example]
) -> str:
    for example in seen:
        if example.positive and not language.covers(h, example.instance):
            miss = language.explain_miss(h, example.instance)
            return f"does not cover positive row {example.row} ({example}): {miss}"
        if not example.positive and name != "h" and language.covers(h, example.instance):
            return f"covers negative row {example.row} ({example})"
    if name == "G":
        above = phrase(language, next(g for g in true if language.more_general(g, h)))
        return f"is not maximally general, as {above} is consistent and above it"
    below = phrase(language, next(s for s in true if language.more_general(h, s)))
    fits = "covers the positives and is" if name == "h" else "is consistent and"
    return f"is not maximally specific, as {below} {fits} below it"
