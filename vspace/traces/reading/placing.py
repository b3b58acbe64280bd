"""Each state at its step, with what the text leaves out filled in."""

from collections.abc import Sequence

from vspace.core.learner import Status
from vspace.traces.reading.counting import Counting
from vspace.traces.reading.cues import Cue
from vspace.traces.reading.numbering import Groups, grouped
from vspace.traces.reading.statements import Item, Statement
from vspace.traces.reading.states import NUMBER_THEM, State, States
from vspace.traces.reading.vocabulary import Vocabulary
from vspace.traces.runs import ANYTHING, NOTHING, Aside, Boundary, WrittenRun, WrittenStep, doubt

_START = {"S": (NOTHING,), "h": (NOTHING,), "G": (ANYTHING,)}


class Placer:
    """Fills in a run's `steps` and `final`."""

    def __init__(self, run: WrittenRun, items: Sequence[Item], vocabulary: Vocabulary) -> None:
        self._run, self._items, self._vocabulary = run, items, vocabulary
        self._stated = [s for s in items if isinstance(s, Statement) and s.is_boundary]
        self._states = States({s.name for s in self._stated if s.members is not None}, vocabulary)
        self._rows = len(vocabulary.rows)
        self._recap: State | None = None

    def place(self, only_the_end: bool) -> None:
        run, states = self._run, self._states
        given = {s.name for s in self._stated if s.is_given}
        for statement in (s for s in self._stated if s.is_unread and s.name not in given):
            raise states.unread(statement)
        if only_the_end:
            run.final = states.step(states.merged(self._stated))
            return
        numbering, groups = grouped(self._without_recap(), self._vocabulary)
        run.is_counted = numbering == "order"
        at = self._by_order(groups[None]) if run.is_counted else self._by_number(groups, numbering)
        if self._gives_only_the_end(at, numbering):
            run.final = states.step(self._recap or at[max(at)])
        else:
            run.final = states.step(self._recap) if self._recap else None
            self._fill(at, may_leave_out=numbering == "label")
        run.asides += states.overruled

    def _without_recap(self) -> Sequence[Item]:
        """Set aside a last state that is called final, unless the one before is called so too."""
        spelled = [statement for statement in self._stated if statement.members is not None]
        last = {statement.name: statement for statement in spelled}
        others = {s.name: s for s in spelled if s is not last[s.name]}
        is_every_step = self._states.whole(spelled)[2:] and all(s.is_final for s in others.values())
        if is_every_step or not all(statement.is_final for statement in last.values()):
            return self._items
        self._recap = self._states.state(last)
        return [item for item in self._items if not any(item is s for s in last.values())]

    def _by_order(self, stated: Sequence[Statement]) -> dict[int, State]:
        states = self._states.by_order(stated) if stated else []
        room = self._rows + Counting(states, self._vocabulary).has_start
        if len(states) > max(1, room) and self._rows and states[-1].members == states[-2].members:
            self._recap = self._recap or states[-1]
            states.pop()
        is_repeated = len(states) > 1 and states[0].members == states[-1].members
        if (
            is_repeated
            and not states[0].opening
            and (len(states) == 2 < room or len(states) > room > 0)
        ):
            states.pop(0)  # The end is given twice.
        return dict(zip(Counting(states, self._vocabulary).by_order(), states, strict=True))

    def _by_number(self, groups: Groups, numbering: str) -> dict[int, State]:
        numbers = sorted(number for number in groups if number is not None)
        wholes = {number: self._states.whole(group) for number, group in groups.items()}
        first, last = wholes.get(None, [])[:1], self._states.merged(groups[numbers[-1]])
        if numbers[0] < 2 and first and not first[0].opening and _is_the_end(first[0], last):
            self._recap = self._recap or wholes[None].pop(0)  # The answer, and then the working.
            groups[None] = [s for s in groups[None] if s.line > first[0].line]
        listed = self._before(numbers[0], groups, wholes.get(None, []) if groups.get(None) else [])
        # Some give the state before each step, as well as after it.
        is_doubled = sum(len(wholes[number]) > 1 for number in numbers) > 1
        for number, following in zip(numbers, [*numbers[1:], self._rows + 1], strict=True):
            whole = [] if is_doubled else wholes[number]
            if 1 < len(whole) == following - number and whole[0].opening != "blank":
                listed += enumerate(whole, number)  # The steps between lack their headings.
            elif len(whole) > 1 and number == numbers[-1] and whole[0].opening != "blank":
                listed.append((number, whole[0]))
                self._recap = self._recap or whole[-1]
                earlier = (s.members.items() for _, s in listed if "G" in s.members)
                end = whole[-1].members
                if end != whole[0].members and any(said <= end.items() for said in earlier):
                    problem = "this may be the end, or only recall an earlier step."
                    raise doubt(whole[-1].line, f"{problem} {NUMBER_THEM}")
            else:
                listed.append((number, self._states.merged(groups[number])))
        steps: Sequence[int] = [number for number, _ in listed]
        states = [state for _, state in listed]
        if numbering != "row":
            steps = Counting(states, self._vocabulary).renumbered(list(steps), numbering)
        return dict(zip(steps, states, strict=True))

    def _before(self, first: int, groups: Groups, whole: list[State]) -> list[tuple[int, State]]:
        """The states that stand before the first number."""
        if not whole or (first == 0 and self._states.merged(groups[0]).opening == "blank"):
            return []
        start = 0 if whole[0].opening or whole[0].is_called_initial else 1
        if len(whole) > 1 and start + len(whole) == first:
            return list(enumerate(whole, start))
        return [(min(start, first - 1), self._states.merged(groups[None]))]

    def _gives_only_the_end(self, at: dict[int, State], numbering: str) -> bool:
        states = [state for state in at.values() if state.members]
        if self._rows == 1 and states:
            return False
        if self._recap:
            learned = sum(state.opening != "blank" for state in states)
            if self._run.learner == "find-s" and learned == len(self._vocabulary.positives) > 0:
                return False
            is_start = max(at, default=0) == 0 or (
                numbering == "order" and len(at) < min(3, self._rows)
            )
            return is_start and all(state.opening for state in states)
        *before, end = states
        if not before and end.opening:  # Row 1 is the end, where no other row is positive.
            return numbering == "order" and end.opening != "blank" and not end.is_called_initial
        is_numbered_late = before and numbering != "order" and min(at) > 0
        if (
            len(before) > 1
            or is_numbered_late
            or not all(s.opening == "blank" or s.is_called_initial for s in before)
        ):
            return False
        is_blank = any(map(self._vocabulary.may_be_nothing, end.members.get("S", ())))
        if before and (end.opening or (is_blank and max(at) == 1)):  # It broke off after step 1.
            return False
        return numbering == "order" or max(at) > 1

    # What the text leaves out

    def _fill(self, at: dict[int, State], may_leave_out: bool) -> None:
        """A boundary that is left out is unchanged, unless the text just breaks off."""
        run, last, names = self._run, max(at, default=0), self._states.names
        steps = [self._states.step(at[k]) if k in at else WrittenStep() for k in range(last + 1)]
        run.steps = steps + self._ending(at, steps[-1])
        is_always_whole = all(state.said.keys() == names for k, state in at.items() if k != last)
        breaks_off = (
            is_always_whole and len(at) > 1 and len(run.steps) == len(steps) and at[last].said
        )
        known = {name: Boundary(_START[name], 0) for name in names}
        for number, step in enumerate(run.steps):
            for name in names - step.boundaries.keys() if number else ():
                is_unchanged = number in at and name in at[number].said
                is_said = is_unchanged or (number in at and not at[number].said)
                if step.is_collapsed and not is_unchanged:
                    step.boundaries[name] = Boundary((), step.line)
                elif is_said or may_leave_out or number != last or not breaks_off:
                    step.boundaries[name] = known[name]._replace(is_implied=True)
            known |= step.boundaries
        for number, state in at.items() if not may_leave_out else ():
            following = at[number + 1].said if number + 1 in at else {}
            if any(statement is following.get(name) for name, statement in state.said.items()):
                run.asides.append(Aside((), state.line, is_shared=True))
        self._place_messages()

    def _ending(self, at: dict[int, State], last: WrittenStep) -> list[WrittenStep]:
        """The steps after the last one given, if the text shows that it has not broken off."""
        run, missing = self._run, self._rows - max(at, default=0)
        positives = self._vocabulary.positives
        if missing <= 0 or (last.is_collapsed and max(at, default=0)):
            return []
        if run.final and run.final.is_collapsed:
            return [run.final]
        if run.final:
            return [*(WrittenStep(last.line) for _ in range(missing - 1)), run.final]
        if run.learner == "find-s":  # It may print only after positives.
            is_done = set(at) <= {0, *positives} and max(at) >= max(positives, default=0)
            return [WrittenStep(last.line) for _ in range(missing if is_done else 0)]
        return [WrittenStep.collapsed(last.line)] if run.says_collapsed else []

    def _place_messages(self) -> None:
        messages = [
            c for c in self._items if isinstance(c, Cue) and c.kind in ("converged", "collapsed")
        ]
        for cue in messages[: len(self._run.steps)]:
            before = [step for step in self._run.steps if 0 < step.line <= cue.line]
            is_last = bool(before) and before[-1] is self._run.steps[-1]
            if before and before[-1].boundaries and (is_last or cue.line - before[-1].line < 3):
                before[-1].message = Status(cue.kind)


def _is_the_end(state: State, last: State) -> bool:
    is_called_so = all(statement.is_final for statement in state.said.values())
    return is_called_so or (bool(last.members) and last.members.items() <= state.members.items())
