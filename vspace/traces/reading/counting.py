"""Which steps some states are, where they have no numbers or count in a way of their own."""

from collections.abc import Sequence

from vspace.text import plural
from vspace.traces.reading.states import NUMBER_THEM, State
from vspace.traces.reading.vocabulary import Vocabulary
from vspace.traces.runs import doubt


class Counting:
    """It prefers the reading in which the states make a whole run."""

    def __init__(self, states: Sequence[State], vocabulary: Vocabulary) -> None:
        self._states, self._vocabulary = states, vocabulary
        self._rows = list(range(1, len(vocabulary.rows) + 1))
        self._is_find_s = any("h" in state.said for state in states)

    @property
    def has_start(self) -> bool:
        """Whether the first state is plainly from before the first example."""
        states, rows = self._states, self._vocabulary.rows
        # An S that starts as row 1 shows twice, as it then learns that row.
        is_doubled = len(states) > 1 and states[0].members == states[1].members
        is_first_row = is_doubled and not self._is_find_s and rows[:1] != rows[1:2]
        return bool(states) and (states[0].opening == "blank" or is_first_row)

    def by_order(self) -> Sequence[int]:
        states = self._states
        if whole := self._whole_run():
            return whole
        if len(states) > len(self._rows) > 0:
            counts = f"{plural(len(states), 'state')} for {plural(len(self._rows), 'example')}"
            raise doubt(states[-1].line, f"that makes {counts}. {NUMBER_THEM}")
        is_only_the_start = len(states) == 1 and states[0].is_called_initial
        start = 0 if self.has_start or is_only_the_start else 1
        return range(start, start + len(states))

    def renumbered(self, numbers: list[int], numbering: str) -> Sequence[int]:
        """People count from 0, from 1 or from the header, and Find-S may count only positives."""
        if numbers == self._rows and not self.has_start:
            return numbers
        whole, first = self._whole_run(), self._states[0]
        shifts = {number - step for number, step in zip(numbers, whole, strict=False) if step}
        is_a_count = numbers[0] < 2 and numbers[-1] - numbers[0] == len(numbers) - 1
        if numbering == "example" and len(whole) < len(self._rows):
            is_a_count = False  # It names rows, and some are missing.
        if len(whole) > 1 and (is_a_count or shifts in ({-1}, {0}, {1})):
            return whole
        openings = [state.opening for state in self._states[:2]]
        is_late = numbering in ("step", "list") or openings == ["blank", "first row"]
        if numbers[0] == 1 and first.opening == "blank" and is_late and not self._starts_negative():
            return [number - 1 for number in numbers]
        if numbers[0] < 0 or (numbers[0] == 0 and self._is_first_step(first)):
            return [number + 1 for number in numbers]
        return numbers

    def _starts_negative(self) -> bool:
        """Then Find-S's hypothesis is still blank at step 1."""
        return self._is_find_s and 1 not in self._vocabulary.positives

    def _is_first_step(self, state: State) -> bool:
        if state.is_called_initial or self.has_start:
            return False
        is_specialized = len(state.members.get("G", ())) > 1 and 1 not in self._vocabulary.positives
        return state.opening == "first row" or is_specialized or state.is_collapsed

    def _whole_run(self) -> list[int]:
        """The steps, if there are just as many states as some whole run has."""
        rows, positives, states = self._rows, self._vocabulary.positives, self._states
        plans = [
            [0, *rows],
            [0, 0, *rows],
            rows,
            *([[0, *positives], positives] if self._is_find_s else []),
        ]
        fitting = (plan for plan in plans if len(plan) == len(states) and rows and plan)
        return next(filter(self._is_plausible, fitting), [])

    def _is_plausible(self, plan: list[int]) -> bool:
        states, positives = self._states, self._vocabulary.positives
        at = dict(zip(plan, states, strict=True))
        if plan[:2] == [0, 0]:
            return states[1].opening is not None
        if not self._is_find_s:
            return plan[0] == 0 or not self.has_start
        if plan == [0, *self._rows]:
            return True
        if positives and at[positives[0]].opening == "blank":
            return False
        # With one negative, a state for each row is as many as a start and one for each positive.
        is_ambiguous = plan == self._rows and len(plan) == len(positives) + 1 and states[0].opening
        skips = (
            all(at[k].members in ({}, at[k - 1].members) for k in plan[1:] if k not in positives)
            if is_ambiguous
            else True
        )
        return not is_ambiguous or (skips and not states[0].is_called_initial)
