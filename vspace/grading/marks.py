"""Marks with follow-through: a slip costs only once, if the rest follows from it."""

from vspace.core.language import H
from vspace.core.learner import generalized
from vspace.grading.key import Key
from vspace.grading.mistakes import State, updated
from vspace.traces.runs import WrittenRun


def share(key: Key[H], run: WrittenRun, only_the_end: bool) -> float:
    """The part of the marks that the run earns. Each boundary at each step counts the same."""
    true = key.states(run.learner)
    last = len(true) - 1
    given = {number: key.understood(step) for number, step in enumerate(run.steps[: last + 1])}
    if run.final and (only_the_end or last not in given):
        given[last] = key.understood(run.final)

    def is_earned(number: int, name: str) -> bool:
        members = given.get(number, {}).get(name)
        if members is None:
            return False
        if key.is_right(run, number, name, list(dict.fromkeys(members))):
            return True
        before = {} if only_the_end else given.get(number - 1, {})
        return set(members) in _following(key, before, number, name)

    numbers = [last] if only_the_end or not last else range(1, last + 1)
    earned = [is_earned(number, name) for number in numbers for name in true[number]]
    return sum(earned) / len(earned)


def _following(key: Key[H], before: State, number: int, name: str) -> list[set[H]]:
    """What the step may make of the answer's own last state."""
    if not any(before.values()):
        return []
    language, example = key.language, key.examples[number - 1]
    if name == "h":
        h = list(before["h"])
        return [set(generalized(language, h, example.instance) if example.positive else h)]
    if len(before) < 2:
        return []
    S, G = updated(language, list(before["S"]), list(before["G"]), example)
    if name == "G" or example.positive:
        return [set(G if name == "G" else S)]
    # After a slip S may lie below no member of G. The book then keeps it, and programs do not.
    return [set(S), {s for s in before["S"] if not language.covers(s, example.instance)}]
