"""Rules that tolerate noise: an ordered list, in which the first rule that fits a row decides.

The best list is the one that describes the rows' classes in the fewest bits: those of its rules,
and those that point out its errors. As in RIPPER (Cohen, 1995), sequential covering drafts too
many rules, and revision keeps what pays for itself. Sets of rows are bit sets.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from vspace.core.language import H
from vspace.limits import Deadline
from vspace.rules.search import Condition, RuleSearch

Body = tuple[Condition[Any], ...]
"""The conditions of a rule. The last rule of a list has none."""

_REVISIONS = 2
_REDUNDANCY = 0.8
"""Many conditions say much the same, so naming one takes only this share of the bits."""
_BITS_PER_RULE = 3
_LEAST_DOUBT = 16
"""The m of the m-estimate, in rows. It grows as the square root of their number."""


class Draft(NamedTuple):
    body: Body
    label: str


def pruned_rules(
    search: RuleSearch[H], classes: Mapping[str, int], deadline: Deadline
) -> Iterator[tuple[H, str, dict[str, int]]]:
    """From the rows of each class to rules, each with its class and the rows that it decides.

    If the deadline passes, these are the best so far.
    """
    pruner = _Pruner(search, classes, deadline)
    rarest_first = sorted(classes, key=lambda label: classes[label].bit_count())
    lists = [pruner.improved(pruner.draft(order)) for order in (rarest_first, rarest_first[::-1])]
    left = sum(classes.values())
    for body, label in min(lists, key=pruner.bits):
        h = search.conjoined(body)
        rows = search.rows(h) & left
        left &= ~rows
        counts = {name: n for name, own in classes.items() if (n := (rows & own).bit_count())}
        if counts or not body:
            # Revising one rule changes the rows of the later ones, and so perhaps their majority.
            yield h, max([label, *counts], key=lambda name: counts.get(name, 0)), counts


class _Pruner:
    def __init__(
        self, search: RuleSearch[Any], classes: Mapping[str, int], deadline: Deadline
    ) -> None:
        self._search, self._classes, self._deadline = search, classes, deadline
        self._conditions = search.conditions()
        self._all = sum(classes.values())
        self._size = self._all.bit_count()

    # What a list costs

    def bits(self, rules: list[Draft]) -> float:
        errors = self._size - self._right(rules).bit_count()
        return self._error_bits(errors) + sum(self._rule_bits(body) for body, _ in rules[:-1])

    def _rule_bits(self, body: Body) -> float:
        """Name each condition, in any order, and then the rule's end and class."""
        naming = len(body) * math.log2(len(self._conditions) + 1) - _log_factorial(len(body))
        return _REDUNDANCY * naming + _BITS_PER_RULE

    def _error_bits(self, errors: int) -> float:
        """Name the rows that are wrong, and the right class of each."""
        classes = len(self._classes)
        # Past the errors of a blind guess they would take fewer bits, which must not count.
        few = min(errors, self._size * (classes - 1) // classes)
        which = _log_factorial(self._size) - _log_factorial(few) - _log_factorial(self._size - few)
        return which + few * math.log2(max(1, classes - 1)) + errors - few

    def _bits_with(self, errors: int, good: int, bad: int, body: Body) -> float:
        """With one more rule, which puts right the `good` rows it covers and spoils the `bad`."""
        rows = self._rows(body)
        errors += (rows & bad).bit_count() - (rows & good).bit_count()
        return self._error_bits(errors) + self._rule_bits(body)

    # What a list does

    def _rows(self, body: Body) -> int:
        rows = self._all
        for condition in body:
            rows &= condition.rows
        return rows

    def _reaching(self, rules: list[Draft]) -> list[int]:
        """For each rule, and for the place after the last, the rows that no earlier rule takes."""
        left = [self._all]
        for rule in rules:
            left.append(left[-1] & ~self._rows(rule.body))
        return left

    def _right(self, rules: list[Draft], otherwise: int = 0) -> int:
        """The rows that the rules get right, and those of `otherwise` that they leave alone."""
        right = otherwise
        for body, label in reversed(rules):
            rows = self._rows(body)
            right = (rows & self._classes[label]) | (right & ~rows)
        return right

    def _closed(self, rules: list[Draft]) -> list[Draft]:
        """The rules, and a last one that gives the commonest class of the rows that are left."""
        left = self._reaching(rules)[-1]
        sizes = {
            k: ((rows & left).bit_count(), rows.bit_count()) for k, rows in self._classes.items()
        }
        return [*rules, Draft((), max(sizes, key=lambda label: sizes[label]))]

    # Growing one rule

    def _grown(self, body: Body, good: int, bad: int) -> Iterator[Body]:
        """Ever longer rules, each with the condition that best tells good rows from bad."""
        rows = self._rows(body)
        good, bad = good & rows, bad & rows
        if body:
            yield body
        while good and bad and not self._deadline.passed():
            best = _most_informative(self._conditions, good, bad)
            if best is None:
                return
            best = self._sharpened(best, good, bad)
            body, good, bad = (*body, best), good & best.rows, bad & best.rows
            yield body

    def _sharpened(self, condition: Condition[H], good: int, bad: int) -> Condition[H]:
        """Move a threshold for as long as that tells more."""
        while True:
            best = _most_informative([condition, *self._search.nearby(condition)], good, bad)
            if best is None or best == condition:
                return condition
            condition = best

    # The first draft

    def draft(self, order: Sequence[str]) -> list[Draft]:
        """Cover each class but the last in turn, for as long as the rules show promise."""
        rules, left = [], self._all
        for label in order[:-1]:
            while good := left & self._classes[label]:
                doubt = partial(self._doubt, good, left)
                body = min(self._grown((), good, left & ~good), key=doubt, default=())
                body = _shortest(body, doubt)
                if not body or not self._is_promising(good, left, body):
                    break
                rules.append(Draft(body, label))
                left &= ~self._rows(body)
        return self._closed(rules)

    def _doubt(self, good: int, left: int, body: Body) -> float:
        """The m-estimate of a rule's error rate, which draws a narrow rule towards chance."""
        rows, m = self._rows(body) & left, max(_LEAST_DOUBT, math.sqrt(self._size))
        chance = good.bit_count() / left.bit_count()
        return 1 - ((rows & good).bit_count() + m * chance) / (rows.bit_count() + m)

    def _is_promising(self, good: int, left: int, body: Body) -> bool:
        """Whether a rule is mostly right, and tells at least half as many bits as it takes."""
        rows = self._rows(body) & left
        precision = (rows & good).bit_count() / rows.bit_count()
        lift = precision * left.bit_count() / good.bit_count()
        told = (rows & good).bit_count() * math.log2(lift)
        return precision > 0.5 and told > self._rule_bits(body) / 2

    # Revision

    def improved(self, rules: list[Draft]) -> list[Draft]:
        rules = self._revised(rules, regrow=False)
        for _ in range(_REVISIONS):
            before, rules = rules, self._extended(self._revised(rules, regrow=True))
            if rules == before:
                break
        return self._revised(rules, regrow=False)

    def _revised(self, rules: list[Draft], regrow: bool) -> list[Draft]:
        """From last to first, make each rule the best for its place, or drop it."""
        kept: list[Draft] = []
        reaching, right = self._reaching(rules), self._right(rules)
        later = self._right(rules[-1:])
        for place in reversed(range(len(rules) - 1)):
            (body, label), left = rules[place], reaching[place]
            errors = self._size - ((right & ~left) | (later & left)).bit_count()
            good, bad = left & self._classes[label] & ~later, left & ~self._classes[label] & later
            bits = partial(self._bits_with, errors, good, bad)
            starts = [body, *_shorter(body), ()] if regrow else []
            rivals = [min(self._grown(s, good, bad), key=bits, default=body) for s in starts]
            body = min((_shortest(rival, bits) for rival in [body, *rivals]), key=bits)
            if bits(body) < self._error_bits(errors):
                kept.append(Draft(body, label))
                later = self._right(kept[-1:], later)
        return self._closed(kept[::-1])

    def _extended(self, rules: list[Draft]) -> list[Draft]:
        """Add each rule that pays for itself, at the end of the list or as an exception to all."""
        right, left = self._right(rules), self._reaching(rules)[-2]
        for label, is_exception in product(self._classes, (False, True)):
            while body := self._worth_adding(label, self._all if is_exception else left, right):
                place = 0 if is_exception else len(rules) - 1
                rules = [*rules[:place], Draft(body, label), *rules[place:]]
                right, left = self._right(rules), self._reaching(rules)[-2]
        return rules

    def _worth_adding(self, label: str, left: int, right: int) -> Body:
        errors = self._size - right.bit_count()
        good, bad = left & self._classes[label] & ~right, left & ~self._classes[label] & right
        bits = partial(self._bits_with, errors, good, bad)
        body = min(self._grown((), good, bad), key=bits, default=())
        return body if body and bits(body) < self._error_bits(errors) else ()


def _most_informative(
    conditions: Iterable[Condition[H]], good: int, bad: int
) -> Condition[H] | None:
    """By FOIL's gain: the good rows that it keeps, times what it tells about each."""
    surprise = math.log((good | bad).bit_count() / good.bit_count())
    best, most = None, 1e-9
    for condition in conditions:
        kept = (good & condition.rows).bit_count()
        if kept * surprise > most:  # Otherwise it loses even if it keeps no bad row.
            wrong = (bad & condition.rows).bit_count()
            gain = kept * (surprise - math.log((kept + wrong) / kept))
            if gain > most:
                best, most = condition, gain
    return best


def _shorter(body: Body) -> list[Body]:
    """The rules with one condition fewer. One must stay."""
    return [body[:i] + body[i + 1 :] for i in range(len(body))] if len(body) > 1 else []


def _shortest(body: Body, cost: Callable[[Body], float]) -> Body:
    """Drop conditions for as long as that costs nothing."""
    while (best := min([*_shorter(body), body], key=cost)) != body:
        body = best
    return body


def _log_factorial(n: int) -> float:
    return math.lgamma(n + 1) / math.log(2)
