"""Whose exercise an answer fits.

Marks with follow-through would give about half to a right answer to another student's exercise.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping

from vspace.course.roster import Student
from vspace.grading.verdict import Grade, Grader
from vspace.traces.runs import Learner, canonical

Fact = Hashable
"""One boundary at one step, such as G after example 3."""

_END = -1


def facts_of_key(grader: Grader, learners: Iterable[Learner]) -> set[Fact]:
    key, facts = grader.keys[0], set[Fact]()
    for learner in learners:
        states = key.states(learner)
        for number, state in [*enumerate(states), (_END, states[-1])]:
            written = {name: map(key.language.show, members) for name, members in state.items()}
            facts.update(_facts(number, written))
    return facts


def facts_of_answer(grades: Iterable[Grade]) -> set[Fact]:
    facts = set[Fact]()
    for run in (grade.read[0] for grade in grades if grade.read):
        steps = enumerate(run.steps) if run.steps else [(_END, step) for step in run.all_steps]
        for number, step in steps:
            facts.update(_facts(number, step.members))
    return facts


def _facts(number: int, boundaries: Mapping[str, Iterable[str]]) -> Iterator[Fact]:
    """The start and a collapse are the same in every exercise, so they tell nothing."""
    for name, members in boundaries.items():
        if number and (hypotheses := frozenset(map(canonical, members))):
            yield number, name, hypotheses


class Keys:
    """The keys of a class, indexed so that no answer has to be marked against them all."""

    def __init__(self, facts: Iterable[tuple[Student, set[Fact]]]) -> None:
        self._students: list[Student] = []
        self._places: dict[Student, int] = {}
        self._holders: defaultdict[Fact, set[int]] = defaultdict(set)
        for place, (student, own) in enumerate(facts):
            self._students.append(student)
            self._places[student] = place
            for fact in own:
                self._holders[fact].add(place)

    def better_fits(self, student: Student, answer: set[Fact]) -> list[Student]:
        """The students whose keys fit the answer best, if they fit far better than its own does.

        A slip can make a boundary equal to a classmate's by chance. So their key must hold all of
        the answer, or most of it and three more boundaries than the student's own.
        """
        if student not in self._places:
            return []
        holders = [self._holders.get(fact, set()) for fact in answer]
        own = sum(self._places[student] in places for places in holders)
        # An answer that gives only the end has two boundaries, and then both must differ.
        if own == len(answer) or (len(answer) <= 4 and len(answer) < own + 2):
            return []
        counts = Counter[int]()
        for places in holders:
            counts.update(places)
        best = max(counts.values(), default=0)
        if best < len(answer) and (best < own + 3 or best < 0.7 * len(answer)):
            return []
        return sorted(self._students[place] for place in counts if counts[place] == best)
