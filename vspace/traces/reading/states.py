"""From a group of statements to what they say of one step, or of several in turn."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from vspace.traces.reading.statements import Statement
from vspace.traces.reading.vocabulary import Vocabulary
from vspace.traces.runs import ANYTHING, Aside, Boundary, WrittenStep, canonical, doubt

NUMBER_THEM = "Number the steps, as in S2 = and G2 =."


class State(NamedTuple):
    """The last word on each boundary at one step."""

    said: dict[str, Statement]
    opening: Literal["blank", "first row"] | None
    """How it looks, if G is still everything: S covers nothing, or just the first row."""

    @property
    def members(self) -> dict[str, list[str]]:
        return {name: s.members for name, s in self.said.items() if s.members is not None}

    @property
    def line(self) -> int:
        return max((statement.line for statement in self.said.values()), default=0)

    @property
    def is_called_initial(self) -> bool:
        return any(statement.is_initial for statement in self.said.values())

    @property
    def is_collapsed(self) -> bool:
        return bool(self.members) and not any(self.members.values())


class States:
    """Makes the states of one run. A whole state has each of the `names` that the run uses."""

    def __init__(self, names: set[str], vocabulary: Vocabulary) -> None:
        self.names, self._vocabulary = names, vocabulary
        self.overruled: list[Aside] = []

    def merged(self, group: Sequence[Statement]) -> State:
        """One state. What comes before the last word on a boundary is a draft."""
        said: dict[str, Statement] = {}
        for statement in (s for s in group if s.is_boundary):
            earlier = said.get(statement.name)
            if earlier and _outranks(earlier, statement):
                continue
            if earlier and earlier.members and _may_stand(earlier, statement):
                self.overruled.append(Aside(tuple(earlier.members), statement.line))
            said[statement.name] = statement
        return self.state(said)

    def whole(self, group: Sequence[Statement]) -> list[State]:
        """The states in a group that spell out every boundary."""
        spelled = [s for s in group if s.is_boundary and s.is_spelled_out and not s.is_unread]
        return [state for state in self._in_turns(spelled) if state.said.keys() == self.names]

    def by_order(self, stated: Sequence[Statement]) -> list[State]:
        """With no numbers, a step ends when it has every boundary."""
        stated = stated[next((i for i, s in enumerate(stated) if s.members is not None), 0) :]
        states = self._in_turns(stated)
        if self._are_whole(states[:-1] if len(states) > 2 else states):
            return states
        rows = len(self._vocabulary.rows)
        for states in map(self._in_turns, self._other_readings(stated)):
            is_finished = len(states) in (1, rows, rows + 1) or (states and states[-1].is_collapsed)
            if is_finished and self._are_whole(states):
                return states
        raise doubt(stated[0].line, f"from here on, S and G do not come in pairs. {NUMBER_THEM}")

    def _other_readings(self, stated: Sequence[Statement]) -> Iterator[list[Statement]]:
        """Without remarks such as "S is unchanged", and then without drafts too."""
        spelled = [statement for statement in stated if statement.is_spelled_out]
        yield spelled
        runs = groupby(spelled, lambda statement: statement.name)
        yield [self.merged(list(same)).said[name] for name, same in runs]

    def _are_whole(self, states: Sequence[State]) -> bool:
        return all(state.said.keys() == self.names for state in states)

    def _in_turns(self, stated: Sequence[Statement]) -> list[State]:
        turns: list[dict[str, Statement]] = []
        for statement in stated:
            if not turns or statement.name in turns[-1]:
                turns.append({})
            turns[-1][statement.name] = statement
        return list(map(self.state, turns))

    def state(self, said: dict[str, Statement]) -> State:
        members, vocabulary = State(said, None).members, self._vocabulary
        S = members.get("S", members.get("h", []))
        if (
            not members
            or len(S) > 1
            or list(map(canonical, members.get("G", [ANYTHING])[:2])) != [ANYTHING]
        ):
            return State(said, None)
        rows = vocabulary.numbers_of(vocabulary.cells(S[0])) if S else ()
        if rows and rows[0] in (1, *vocabulary.positives[:1]):
            return State(said, "first row")
        return State(said, "blank" if all(map(vocabulary.may_be_nothing, S)) else None)

    def unread(self, statement: Statement) -> Exception:
        problem = f"could not read this {statement.name}. Write it out, as in"
        return doubt(statement.line, f"{problem} {self._vocabulary.sample(statement.name)}.")

    def step(self, state: State) -> WrittenStep:
        boundaries = {}
        for name, statement in state.said.items():
            if statement.is_unread:
                raise self.unread(statement)
            if statement.members is not None:
                boundaries[name] = Boundary(tuple(statement.members), statement.line)
        return WrittenStep(state.line, boundaries)


def _outranks(earlier: Statement, later: Statement) -> bool:
    """Hypotheses that are spelled out beat "unchanged", and G3 beats a mention of G2."""
    if not later.is_spelled_out:
        return earlier.is_spelled_out or bool(later.less and earlier.numbers and not later.numbers)
    return bool(earlier.numbers and later.numbers) and earlier.numbers[-1] > later.numbers[-1]


def _may_stand(earlier: Statement, later: Statement) -> bool:
    """Whether the later one may be a remark, or one more member, and not a correction."""
    is_casual = (earlier.numbers and not later.numbers) or later.in_words > earlier.in_words
    is_casual = is_casual or later.is_in_a_sentence > earlier.is_in_a_sentence
    is_next = earlier.line >= later.line - 1 and bool(earlier.numbers) >= bool(later.numbers)
    return bool(is_casual) or (len(earlier.members or ()) == 1 and is_next)
