"""Reading, stage 3c: each state at its step.

It knows the data, and never the right answer, so no reading is chosen for being right.
"""

from collections.abc import Sequence
from itertools import groupby

from vspace._util.prose import plural
from vspace.core.step import Status
from vspace.traces.numbering import SAME, Groups, grouped
from vspace.traces.runs import (
    ANYTHING,
    NOTHING,
    Boundary,
    WrittenRun,
    WrittenStep,
    canonical,
    doubt,
)
from vspace.traces.statements import PASSING, Cue, Statement
from vspace.traces.vocabulary import Vocabulary

State = dict[str, Statement]
"""What is said of each boundary at one step."""

_NUMBER_THEM = "Number the steps, as in S2 = and G2 =."


class Placer:
    def __init__(
        self, run: WrittenRun, found: Sequence[Statement | Cue], vocabulary: Vocabulary
    ) -> None:
        self._run, self._found, self._vocabulary = run, found, vocabulary
        self._stated = [s for s in found if isinstance(s, Statement) and s.name != PASSING]
        self._names = {s.name for s in self._stated if s.members is not None}
        self._is_find_s = run.learner == "find-s"
        self._rows = len(vocabulary.rows)

    def place_the_end(self) -> None:
        self._run.final = self._step(self._merged(self._stated))

    def place(self) -> None:
        last = self._merged(self._stated, note_drafts=False)
        recap = last if last and all(s.is_final for s in last.values()) else {}
        rest = [item for item in self._found if not any(item is s for s in recap.values())]
        numbering, groups = grouped(rest, self._vocabulary)
        states, repeated = self._states(numbering, groups)
        recap = recap or repeated
        if self._gives_only_the_end(numbering, states, bool(recap)):
            self._run.final = self._step(recap or states[max(states)])
            return
        self._fill(states, self._step(recap) if recap else None, numbering == "label")

    # From groups to states

    def _states(self, numbering: str, groups: Groups) -> tuple[dict[int, State], State]:
        """The state at each step, and the last one again if the text repeats it."""
        if numbering == "order":
            self._run.is_counted = True
            return self._by_order(self._in_turn(groups[None]))
        numbers = sorted(number for number in groups if number is not None)
        listed: list[tuple[int, State]] = []
        repeated: State = {}
        if before := self._split(groups.get(None, ())):
            start = 0 if self._is_start(before[0]) else 1
            if len(before) > 1 and start + len(before) == numbers[0]:
                listed += enumerate(before, start)
            elif numbers[0] == 0 and self._is_start(
                self._merged(groups[0], note_drafts=False), is_strict=True
            ):
                groups[0] = groups[None] + groups[0]
            else:
                listed.append((min(start, numbers[0] - 1), self._merged(groups[None])))
        is_doubled = sum(len(self._split(groups[number])) > 1 for number in numbers) > 1
        for number, following in zip(numbers, [*numbers[1:], self._rows + 1], strict=True):
            full = self._split(groups[number])
            if len(full) > 1 and len(full) == following - number and not is_doubled:
                listed += enumerate(full, number)  # Some steps lack their heading.
            elif len(full) > 1 and number == numbers[-1] and not is_doubled:
                listed.append((number, full[0]))
                repeated = full[-1]
            else:
                listed.append((number, self._merged(groups[number])))
        steps = [number for number, _ in listed]
        states = [state for _, state in listed]
        if numbering != "row":
            steps = self._renumbered(steps, states, numbering)
        return dict(zip(steps, states, strict=True)), repeated

    def _merged(self, group: Sequence[Statement], note_drafts: bool = True) -> State:
        """The last word on each boundary. What comes before it is a draft."""
        state: State = {}
        for statement in group:
            earlier = state.get(statement.name)
            if statement.name == SAME or (earlier and _outranks(earlier, statement)):
                continue
            if earlier and earlier.members and note_drafts and _may_stand(earlier, statement):
                self._run.asides.append(Boundary(tuple(earlier.members), statement.line))
            state[statement.name] = statement
        return state

    def _split(self, group: Sequence[Statement]) -> list[State]:
        """The whole states in a group."""
        states = _in_turns(
            [s for s in group if s.members is not None and not s.equals and not s.is_unread]
        )
        return [state for state in states if state.keys() == self._names]

    def _in_turn(self, stated: Sequence[Statement]) -> list[State]:
        """With no numbers, a step ends when it has both boundaries."""
        while stated and stated[0].members is None:
            stated = stated[1:]
        spelled = [s for s in stated if s.members is not None and not s.equals]
        undrafted = [
            self._merged(list(same))[name] for name, same in groupby(spelled, lambda s: s.name)
        ]
        for reading in (stated, spelled, undrafted):
            states = _in_turns(reading)
            if all(
                state.keys() == self._names
                for state in states[: -1 if reading is stated and len(states) > 2 else None]
            ):
                if (
                    reading is stated
                    or len(states) in (1, self._rows, self._rows + 1)
                    or not states[-1]["S" if "S" in self._names else min(self._names)].members
                ):
                    return states
        raise doubt(stated[0].line, f"from here on, S and G do not come in pairs. {_NUMBER_THEM}")

    # From states to steps

    def _by_order(self, states: list[State]) -> tuple[dict[int, State], State]:
        repeated: State = {}
        if len(states) > 1 and _members(states[-1]) == _members(states[-2]):
            room = self._rows + (
                self._is_start(states[0])
                and (self._is_start(states[0], is_strict=True) or self._is_doubled(states))
            )
            repeated = states.pop() if len(states) > room > 0 else {}
        if len(states) > self._rows + 1 > 1:
            counts = f"{plural(len(states), 'state')} for {plural(self._rows, 'example')}"
            raise doubt(
                next(iter(states[-1].values())).line, f"that makes {counts}. {_NUMBER_THEM}"
            )
        is_started = bool(states) and (
            self._is_start(states[0], is_strict=True) or self._is_doubled(states)
        )
        start = 0 if is_started or (len(states) == 1 and self._is_called_initial(states[0])) else 1
        steps = self._whole_run(states) or range(start, start + len(states))
        return dict(zip(steps, states, strict=True)), repeated

    def _renumbered(self, numbers: list[int], states: list[State], numbering: str) -> list[int]:
        """People count from 0, from 1 or from the header, and Find-S may count only positives."""
        whole = self._whole_run(states) or []
        shifts = {a - b for a, b in zip(numbers, whole, strict=False) if b}
        is_consecutive = numbers[-1] - numbers[0] == len(numbers) - 1
        counts_rows = (
            numbering == "example"
            and len(whole) <= len(self._vocabulary.positives) + 1 < self._rows + 1
        )
        if (
            whole
            and (
                shifts in ({-1}, {0}, {1})
                or (is_consecutive and numbers[0] < 2 and not counts_rows)
            )
            and len(whole) > 1
        ):
            return whole
        first = states[0]
        if (
            numbers[0] == 1
            and numbering in ("step", "list")
            and self._is_start(first, is_strict=True)
        ):
            return [number - 1 for number in numbers]
        is_first_step = self._is_start(first) and not self._is_start(first, is_strict=True)
        is_first_step = (
            is_first_step and not self._is_doubled(states) and not self._is_called_initial(first)
        )
        if numbers[0] < 0 or (numbers[0] == 0 and is_first_step and numbers[1:2] == [1]):
            return [number + 1 for number in numbers]
        return numbers

    def _whole_run(self, states: list[State]) -> list[int] | None:
        """The steps, if there are just as many states as a whole run has."""
        rows, positives = list(range(1, self._rows + 1)), self._vocabulary.positives
        plans = [[0, *rows], rows] if rows else []
        if rows and len(states) > 1 and self._is_start(states[1]):  # It starts twice.
            plans.append([0, 0, *rows])
        if self._is_find_s and rows:
            plans += [[0, *positives], positives]
        for plan in (plan for plan in plans if plan and len(plan) == len(states)):
            if plan[0] == 0:
                return plan
            if self._is_find_s:  # A negative changes nothing, so there the hypothesis repeats.
                at = dict(zip(plan, map(_members, states), strict=True))
                repeats = all(at[k] == at[k - 1] for k in plan[1:] if k not in positives)
                is_late = self._is_start(states[0], is_strict=True) and plan[0] in positives
                has_rival = (
                    plan is rows and len(plan) == len(positives) + 1 and self._is_start(states[0])
                )
                if not is_late and not (
                    has_rival and (not repeats or self._is_called_initial(states[0]))
                ):
                    return plan
            elif not self._is_start(states[0], is_strict=True) and not self._is_doubled(states):
                return plan
        return None

    def _is_start(self, state: State, is_strict: bool = False) -> bool:
        """Whether G is everything, and S nothing or, unless strictly, the first row or positive."""
        members, vocabulary = _members(state), self._vocabulary
        if list(map(canonical, members.get("G", [ANYTHING])[:2])) != [ANYTHING]:
            return False
        S = members.get("S", members.get("h", []))
        rows = vocabulary.numbers_of(vocabulary.cells(S[0])) if len(S) == 1 else ()
        if rows and rows[0] in (1, *vocabulary.positives[:1]):
            return not is_strict
        return len(S) < 2 and all(map(vocabulary.may_be_nothing, S))

    def _is_doubled(self, states: list[State]) -> bool:
        """Whether the first state stands twice, as when S starts as row 1 and then learns it."""
        rows = self._vocabulary.rows
        is_repeated = len(states) > 1 and _members(states[0]) == _members(states[1])
        return is_repeated and not self._is_find_s and rows[:1] != rows[1:2]

    def _is_called_initial(self, state: State) -> bool:
        return any(statement.is_initial for statement in state.values())

    def _gives_only_the_end(
        self, numbering: str, states: dict[int, State], has_recap: bool
    ) -> bool:
        later = [number for number, state in states.items() if state and not self._is_start(state)]
        if self._rows < 2 and states:
            return not self._rows and len(states) == len(later) == 1 and numbering == "order"
        if has_recap:
            return not later and (
                max(states, default=0) < 1
                or (numbering == "order" and len(states) < min(3, self._rows))
            )
        if len(states) == 1 and not later:  # S as row 1 is the end, if no other row is positive.
            (state,) = states.values()
            return (
                numbering == "order"
                and not self._is_start(state, is_strict=True)
                and not self._is_called_initial(state)
            )
        if (
            len(later) != 1
            or len(states) > 2
            or (len(states) == 2 and 0 not in states and numbering != "order")
        ):
            return False
        end = _members(states[later[0]])
        if len(states) == 2 and (
            later[0] != max(states)
            or (later[0] == 1 and any(map(self._vocabulary.may_be_nothing, end.get("S", ()))))
        ):
            return False
        is_unplaced = numbering == "order" or (numbering == "step" and later[0] > 1)
        return is_unplaced or later[0] >= self._rows or not any(end.values())

    def _step(self, state: State) -> WrittenStep:
        for statement in state.values():
            if statement.is_unread:
                problem = f"could not read this {statement.name}: a bracket may be missing, or a value misspelled."
                raise doubt(
                    statement.line,
                    f"{problem} Write it as in {self._vocabulary.sample(statement.name)}.",
                )
        given = {name: s for name, s in state.items() if s.members is not None}
        boundaries = {name: Boundary(tuple(s.members or ()), s.line) for name, s in given.items()}
        return WrittenStep(max((s.line for s in state.values()), default=0), boundaries)

    def _fill(self, states: dict[int, State], recap: WrittenStep | None, is_labelled: bool) -> None:
        """What a step leaves out is unchanged, unless the text just breaks off."""
        run, last = self._run, max(states, default=0)
        run.steps = [self._step(states.get(number, {})) for number in range(last + 1)]
        is_over = run.steps[-1].is_collapsed and last > 0
        if not is_over and last < self._rows and not self._is_find_s:
            if recap and recap.is_collapsed:
                run.steps.append(recap)
            elif run.says_collapsed and not recap:
                line = run.steps[-1].line
                run.steps.append(WrittenStep(line, {name: Boundary((), line) for name in "SG"}))
        positives = self._vocabulary.positives
        skips_negatives = (
            self._is_find_s and set(states) <= {0, *positives} and last >= max(positives, default=0)
        )
        if not run.steps[-1].is_collapsed and (recap or skips_negatives) and last < self._rows:
            run.steps += [WrittenStep(run.steps[-1].line) for _ in range(last + 1, self._rows)]
            run.steps.append(recap or WrittenStep(run.steps[-1].line))
        run.final = recap
        is_always_whole = all(states[k].keys() == self._names for k in states if k != last)
        breaks_off = (
            is_always_whole
            and not is_labelled
            and len(states) > 1
            and not is_over
            and len(run.steps) == last + 1
            and bool(states[last])
        )
        known = {
            "S": Boundary((NOTHING,), 0),
            "h": Boundary((NOTHING,), 0),
            "G": Boundary((ANYTHING,), 0),
        }
        for number, step in enumerate(run.steps):
            for name in self._names - step.boundaries.keys():
                is_said = name in states.get(number, {})
                if number and step.is_collapsed:
                    step.boundaries[name] = Boundary((), step.line)
                elif number and (is_said or number != last or not breaks_off):
                    step.boundaries[name] = known[name]._replace(is_implied=not is_said)
            known |= step.boundaries
        for cue in self._found:
            if isinstance(cue, Cue) and cue.kind in ("converged", "collapsed"):
                step = next((s for s in reversed(run.steps) if 0 < s.line <= cue.line), None)
                if step:
                    step.message = Status(cue.kind)


def _in_turns(stated: Sequence[Statement]) -> list[State]:
    states: list[State] = []
    for statement in stated:
        if not states or statement.name in states[-1]:
            states.append({})
        states[-1][statement.name] = statement
    return states


def _outranks(earlier: Statement, later: Statement) -> bool:
    """Hypotheses that are spelled out beat "unchanged", and G3 beats a mention of G2."""
    if later.members is None or later.equals:
        return earlier.members is not None and not earlier.equals
    return bool(earlier.numbers and later.numbers) and max(earlier.numbers) > max(later.numbers)


def _may_stand(earlier: Statement, later: Statement) -> bool:
    """Whether the later one may be a remark, or one more member, and not a correction."""
    is_casual = (earlier.numbers and not later.numbers) or later.in_words > earlier.in_words
    return bool(is_casual) or (len(earlier.members or ()) == 1 and earlier.line >= later.line - 1)


def _members(state: State) -> dict[str, list[str]]:
    return {name: s.members for name, s in state.items() if s.members is not None}
