"""Why a version space collapses, and the fewest rows to drop so that it does not."""

from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple

from vspace.bits import positions
from vspace.core.examples import Example, checked
from vspace.core.language import H, Language
from vspace.core.learner import generalized
from vspace.core.space import Space, Timed
from vspace.limits import DEFAULT_LIMITS, Limits, Progress, in_time
from vspace.rules.search import RuleSearch, patience
from vspace.text import plural


class Diagnosis(NamedTuple, Generic[H]):
    """Both lists of examples are empty where some hypothesis fits them all."""

    conflict: tuple[Example, ...]
    """No hypothesis fits these, but one fits without any one of them. The last is the collapse."""
    drop: tuple[Example, ...]
    optimal: bool
    """Whether it is proven that no fewer will do."""
    remaining: tuple[H, ...]
    """S without the dropped examples."""


def why(
    language: Language[H],
    examples: Iterable[Example],
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> Diagnosis[H]:
    """A minimal conflict, and the fewest examples to drop, or the fewest found in time."""
    rows, start = list(checked(language.attributes, examples)), Space.whole(language, limits)
    if S := start.after(rows).S:
        return Diagnosis((), (), True, S)
    deadline = limits.deadline("The search")
    with patience(limits, "Finding the rows in conflict").imposed():
        conflict = minimal_conflict(language, rows, limits)
    search = RuleSearch.of(language, rows, limits)
    positives = search.positive.bit_count()

    def stop(gain: int) -> bool:
        if progress:
            progress(f"best so far: drop {plural(positives - gain, 'row')}")
        return positives - gain == 1 or deadline.passed()  # There is a conflict, so 1 is least.

    fit = search.best(search.positive, False, stop)
    wrong = set(positions(search.rows(fit.hypothesis) ^ search.positive))
    rest = start.after(example for k, example in enumerate(rows) if k not in wrong)
    drop = tuple(rows[k] for k in sorted(wrong))
    return Diagnosis(conflict, drop, fit.proven or len(drop) == 1, rest.S)


def minimal_conflict(
    language: Language[H], rows: Sequence[Example], limits: Limits
) -> tuple[Example, ...]:
    """Of rows that no hypothesis fits, a few that none fits. The last is the collapse."""
    start = Space.whole(language, limits)
    end = _collapsing_row(start, rows)
    last = rows[end]
    for row in rows[:end]:
        if row.instance == last.instance and row.positive != last.positive:
            return row, last
    suspects = _shaping_rows(language, rows[: end + 1], limits)
    # Without the collapsing row all is well, so it stays. Drop the others in ever smaller runs.
    run = len(suspects)
    while run:
        for first in in_time(reversed(range(0, len(suspects), run))):
            fewer = suspects[:first] + suspects[first + run :]
            if not start.after([*(rows[k] for k in fewer), last]).S:
                suspects = fewer
        run //= 2
    return *(rows[k] for k in suspects), last


def _collapsing_row(space: Space[H], rows: Sequence[Example]) -> int:
    """The index of the row that empties S: learn ever longer runs of rows, then ever shorter."""
    learned, run = 0, 1
    while (further := space.after(rows[learned : learned + run])).S:
        space, learned, run = further, learned + run, 2 * run
    while run := run // 2:
        if (further := space.after(rows[learned : learned + run])).S:
            space, learned = further, learned + run
    return learned


def _shaping_rows(language: Language[H], rows: Sequence[Example], limits: Limits) -> list[int]:
    """The indexes of the rows that shaped S, before the last row emptied it."""
    S: Sequence[H] = [language.bottom]
    negatives: list[int] = []
    suspects: set[int] = set()
    last = len(rows) - 1
    for index, (x, positive, *_) in in_time(enumerate(rows)):
        if not positive:
            negatives.append(index)
        elif all(language.covers(s, x) for s in S):
            continue
        else:
            S = limits.held("S", generalized(Timed(language), S, x))
            suspects.add(index)
        if len(S) == 1 and index < last:
            continue  # An only member covers no negative, or S would be empty already.
        against = negatives if positive else [index]
        killers = [
            next((k for k in against if language.covers(s, rows[k].instance)), None)
            for s in in_time(S)
        ]
        suspects.update(k for k in killers if k is not None)
        S = [s for s, killer in zip(S, killers, strict=True) if killer is None]
    return sorted(suspects - {last})
