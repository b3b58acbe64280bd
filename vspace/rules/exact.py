"""A disjunction of conjunctions, learned by sequential covering."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Generic, NamedTuple

from vspace.bits import bitset_of, lowest, positions
from vspace.core.examples import Example, checked
from vspace.core.language import H, Language
from vspace.errors import LimitError
from vspace.limits import DEFAULT_LIMITS, Deadline, Limits, Progress
from vspace.rules.search import RuleSearch
from vspace.text import plural

_STEPS_PER_RULE = 300
"""Effort is counted in steps and not in seconds, so that the rules are the same on every run."""
_WORK_PER_RULE = 20_000_000
"""Steps times rows times attributes: wide or long files get fewer steps."""


class Rule(NamedTuple, Generic[H]):
    hypothesis: H
    covers: int
    """How many positive examples."""


class RuleSet(NamedTuple, Generic[H]):
    """No rule covers a negative example, can be made more general, or can be left out."""

    rules: tuple[Rule[H], ...]
    uncovered: tuple[Example, ...]
    """The positives that no rule can separate, and any that were not reached in time."""
    complete: bool
    """False if the time ran out first."""


def learn_rules(
    language: Language[H],
    examples: Iterable[Example],
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> RuleSet[H]:
    """Take the rule that covers the most positives still uncovered, and repeat."""
    rows, deadline = list(checked(language.attributes, examples)), limits.deadline("The search")
    search = RuleSearch.of(language, rows, limits)
    covers: dict[H, Sequence[int]] = {}
    complete = True
    try:
        with deadline.imposed():
            for rule in _covering(search, deadline, progress):
                # Not a bit set, as there may be as many rules as rows.
                covers[rule] = array("I", positions(search.rows(rule)))
    except LimitError:
        if not deadline.passed():
            raise
        complete = False
    kept = sorted(_needed(covers), key=lambda h: (-len(covers[h]), covers[h][0]))
    covered = bitset_of(chain.from_iterable(covers[h] for h in kept), len(rows))
    return RuleSet(
        tuple(Rule(h, len(covers[h])) for h in kept),
        tuple(rows[k] for k in positions(search.positive & ~covered)),
        complete,
    )


def _covering(search: RuleSearch[H], deadline: Deadline, progress: Progress | None) -> Iterator[H]:
    size = len(search.instances) * search.width
    steps = min(_STEPS_PER_RULE, _WORK_PER_RULE // (size + 1))
    wanted, searching = search.positive, True
    while wanted:
        deadline.check()
        if progress:
            progress(f"{plural(wanted.bit_count(), 'row')} to go")
        found = _widest_pure(search, wanted, steps, deadline) if searching else []
        searching = bool(found)
        seed = lowest(wanted)
        if found := found or _pure_around(search, seed):
            yield (rule := search.widest_above(found[0], wanted))
            wanted &= ~search.rows(rule)
        else:
            wanted ^= 1 << seed


def _widest_pure(search: RuleSearch[H], wanted: int, steps: int, deadline: Deadline) -> Sequence[H]:
    taken = count()
    fit = search.best(wanted, True, lambda _: next(taken) > steps or deadline.passed())
    return [fit.hypothesis] if fit.gain else []


def _pure_around(search: RuleSearch[H], row: int) -> Sequence[H]:
    """If even the narrowest rule for a row covers a negative, every rule for it does."""
    narrowest = search.language.generalize(search.language.bottom, search.instances[row])
    return [h for h in narrowest if not search.rows(h) & search.negative]


def _needed(covers: dict[H, Sequence[int]]) -> Iterator[H]:
    """From the narrowest up, leave out each rule whose rows the remaining ones cover."""
    rules_for = Counter(chain.from_iterable(covers.values()))
    for h in sorted(covers, key=lambda h: len(covers[h])):
        if any(rules_for[row] == 1 for row in covers[h]):
            yield h
        else:
            rules_for.subtract(covers[h])
