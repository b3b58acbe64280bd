"""Sets of hypotheses, compared by their text alone. The reader needs no more than that."""

import re
from collections.abc import Mapping, Sequence

from vspace.text import alternatives, series, taken_apart
from vspace.traces.runs import ANYTHING, NOTHING, canonical

Members = tuple[str, ...]

_MOST_PAIRS = 100_000
"""Nobody writes so many by hand, and comparing more would be slow."""


def cells_of(hypothesis: str) -> list[str]:
    return [part for part in taken_apart(hypothesis) if isinstance(part, str)]


def is_instance(hypothesis: str) -> bool:
    """Whether it has one value in each place."""
    return re.search(r"[?#|{]|\.\.", hypothesis) is None


def is_start_like(hypothesis: str) -> bool:
    """Whether S can be this before it has seen two positives."""
    return is_instance(hypothesis) or canonical(hypothesis) == NOTHING


def is_above(general: str, specific: str) -> bool:
    """Whether one hypothesis is at least as general as the other."""
    if canonical(general) in (ANYTHING, canonical(specific)) or canonical(specific) == NOTHING:
        return True
    mine, theirs = cells_of(general), cells_of(specific)
    return 0 < len(mine) == len(theirs) and all(
        a == "?" or set(alternatives(a)) >= set(alternatives(b))
        for a, b in zip(mine, theirs, strict=True)
    )


def are_same(these: Members, those: Members) -> bool:
    return these == those or set(map(canonical, these)) == set(map(canonical, those))


def without(these: Sequence[str], those: Sequence[str]) -> Members:
    unwanted = set(map(canonical, those))
    return tuple(h for h in these if canonical(h) not in unwanted)


def are_between(members: Members, state: Mapping[str, Members]) -> bool:
    """Whether they all lie in the version space of the answer's own S and G."""
    S, G = state.get("S", ()), state.get("G", ())
    return len(members) * len(S + G) < _MOST_PAIRS and all(
        any(is_above(h, s) for s in S) and any(is_above(g, h) for g in G) for h in members
    )


def is_pruned(name: str, draft: Members, kept: Members, state: Mapping[str, Members]) -> bool:
    """Whether the answer's own other boundary shows why a draft lost the members that it lost."""
    lost, S = without(draft, kept), state.get("S", ())
    if not lost or without(kept, draft) or len(lost) * len(kept + S) > _MOST_PAIRS:
        return False
    if name != "G":
        return not kept and state.get("G") == ()
    return all(
        not any(is_above(h, s) for s in S) or any(is_above(h, g) or is_above(g, h) for g in kept)
        for h in lost
    )


def listed(members: Members) -> str:
    return series((h[:100] for h in members), most=3)
