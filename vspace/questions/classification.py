"""What a version space says of an unseen instance, and why."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from vspace.core.examples import Instance
from vspace.core.language import H
from vspace.core.space import Space, Verdict
from vspace.counts import fraction

VotingRule = Literal["unanimous", "vote", "specific", "general"]


class Classification(NamedTuple):
    verdict: Verdict
    votes_positive: int | None
    """How many members cover the instance; None if not counted, or if the space is infinite."""
    votes_total: float | None
    """The size of the version space, which may be `math.inf`; None if it was not counted."""
    reason: str


class ClassClaim(NamedTuple):
    """What was learned of one class value."""

    share: Callable[[Instance], float | None]
    """How far the class claims an instance, from 0 to 1, or None for no answer."""
    attributes: Sequence[int]
    """Those on which the share can depend."""


def classify(space: Space[H], x: Instance, vote: bool = True) -> Classification:
    verdict = space.verdict(x)
    total = space.size if vote else None
    votes = space.votes(x) if vote and not space.is_infinite else None
    return Classification(verdict, votes, total, _reason(space, x, verdict))


def _reason(space: Space[H], x: Instance, verdict: Verdict) -> str:
    language = space.language
    if verdict == "collapsed":
        return "no hypothesis fits the training data, so there is no prediction"
    if reason := language.explain_verdict(verdict, x):
        return reason
    if verdict == "positive":
        return f"it satisfies S, and so every surviving hypothesis: {language.describe(space.S[0])}"
    if verdict == "negative":
        return space.solver.rejection(x)
    yes, no = space.covering(x)[0], next(s for s in space.S if not language.covers(s, x))
    if any(attribute.is_numeric for attribute in language.attributes):  # Intervals read badly.
        covering, missing = f"({language.describe(yes)})", f"({language.describe(no)})"
    else:
        covering = f"{language.notated(yes)} ({language.describe(yes)})"
        missing = language.notated(no)
    return f"{covering} covers it, and {missing} does not: {language.explain_miss(no, x)}"


def share(space: Space[H], x: Instance, rule: VotingRule) -> float | None:
    """How far the space claims `x`, from 0 to 1; None where the rule gives no answer."""
    verdict = space.verdict(x)
    if verdict != "undecided":
        return {"positive": 1.0, "negative": 0.0, "collapsed": None}[verdict]
    return disputed_share(rule, lambda: fraction(space.votes(x), space.size))


def disputed_share(rule: VotingRule, vote: Callable[[], float]) -> float | None:
    return vote() if rule == "vote" else {"unanimous": None, "specific": 0.0, "general": 1.0}[rule]


def winner(shares: list[float | None]) -> int | None:
    """The one class with the highest share, if it has any."""
    best = max(share or 0.0 for share in shares)
    return shares.index(best) if best and shares.count(best) == 1 else None
