"""Which step each state is.

People count from 0, from 1 or from the header, and Find-S may count only positives. So we try each
way, and prefer those in which the states make a whole run.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from vspace.answers.choices import Chooser
from vspace.answers.claims import KNOWN_STYLES, Statement
from vspace.answers.members import are_same, cells_of, is_start_like
from vspace.answers.states import Grouping, State, heading_styles
from vspace.answers.vocabulary import Vocabulary, is_all_nothing
from vspace.traces.runs import ANYTHING, NOTHING, canonical, doubt

END = -1
"""Stands for the final S and G, where the text gives them apart from the steps."""

Plan = list[tuple[State, int]]
"""The step of each state, in the order of the text."""


class Numbering:
    def __init__(self, vocabulary: Vocabulary, names: str) -> None:
        self._vocabulary, self._names = vocabulary, names
        self._last = len(vocabulary.rows)
        self._is_find_s = names == "h"

    def plan(self, said: Sequence[Statement], only_the_end: bool, chooser: Chooser) -> Plan:
        styles = heading_styles(said)
        states = Grouping(self._names, next(iter(styles), None)).states(said)
        given = [state for state in states if state.has_values]
        if not given:
            return [(state, END) for state in states]
        if only_the_end and self._is_the_end(given[-1], given[:-1]):
            return [(state, END) for state in states[states.index(given[-1]) :]]
        plans = self._whole_plans(said, styles, states) or self._other_plans(states, only_the_end)
        options = {_meaning(plan): plan for plan in plans}
        plan = chooser.choose(given[0].first.line, options)
        if not only_the_end:
            self._require_the_order(plan)
        return plan

    def is_whole(self, said: Sequence[Statement]) -> bool:
        """Whether the statements are an answer by themselves: a whole run, or its end."""
        styles = heading_styles(said)
        states = Grouping(self._names, next(iter(styles), None)).states(said)
        is_given = any(len(state.given) == len(self._names) for state in states)
        plans = self._whole_plans(said, styles, states) if is_given else []
        return any(step != 0 for plan in plans for state, step in plan if state.given)

    def _whole_plans(
        self, said: Sequence[Statement], styles: Sequence[str], states: list[State]
    ) -> list[Plan]:
        others = (Grouping(self._names, style).states(said) for style in styles[1:3])
        if plans := self._best(self._by_number(states)):
            return plans
        if plan := self._only_the_end(states, is_sure=not styles or styles[0] in KNOWN_STYLES):
            return [plan]
        for other in others:
            if plans := self._best(self._by_number(other)):
                return plans
        plans = self._by_order(states)
        if not plans and all(state.number is None for state in states):
            return self._by_order(Grouping(self._names, None, True).states(said))
        shifts = {
            state.number - step
            for plan in plans
            for state, step in plan
            if state.number is not None and state.has_values and step > 0
        }
        if len(shifts) > 1:
            return [*plans, *self._as_numbered(states)]
        if any(s.label - step > 1 for plan in plans for s, step in plan if s.label and step > 0):
            return self._as_numbered(states)  # It starts late, as with S3.
        first = next(state for state in states if state.has_values)
        is_a_run = shifts or all(map(is_start_like, first.members.get(self._names[0], ())))
        is_a_run = is_a_run or first.first.place == "start" or self._is_blank(first)
        return plans if is_a_run or not plans else [*plans, [(state, END) for state in states]]

    def _other_plans(self, states: list[State], only_the_end: bool) -> list[Plan]:
        """The run is not whole. It may stop early, leave steps out, or give its end twice."""
        given = [state for state in states if state.has_values]
        numbers = {state.number for state in given} - {None}
        is_a_run = len(given) > 1 and (self._is_opening(given[0]) or given[0].number == 0)
        if len(numbers) > 1 or (numbers and is_a_run):
            return self._as_numbered(states)
        counts = {state: place for place, state in enumerate(given, 1 - self._is_start(given[0]))}
        in_order = self._plan(states, lambda state: counts.get(state), None)
        the_end = [(state, END) for state in states if not self._is_start(state)]
        if not any(state.has_values for state, _ in the_end) or (only_the_end and is_a_run):
            return [in_order]
        return [*(self._as_numbered(states) if numbers else [in_order]), the_end]

    def _only_the_end(self, states: list[State], is_sure: bool) -> Plan | None:
        """`is_sure` says that the headings do number steps, and not the items of some list."""
        given = [state for state in states if state.has_values]
        real = [state for state in given if not self._is_start(state)]
        if len(given) == 1 and given[0].first.place != "start" and given[0].number is None:
            real = given
        if sum(len(state.given) for state in given) == len({n for s in given for n in s.given}) > 1:
            real, is_sure = given[-1:], is_sure and len(given) == 1  # S and G stand just once.
            real = real if len(given) > 1 or not self._is_start(given[0]) else []
        last = max(self._vocabulary.positives, default=0) if self._is_find_s else self._last
        numbers = [s.label if s.label is not None or not is_sure else s.heading for s in real]
        is_late = all(number is None or number >= last for number in numbers)
        is_said_twice = len(real) == 2 and real[0].members == real[1].members
        is_one = len(real) == 1 or (is_said_twice and not self._is_opening(real[0]))
        if not is_one or not (is_late or real[0].is_collapsed):
            return None
        loose = [c for state in states for c in state.claims if c.members and not c.gives]
        specific = real[0].members.get(self._names[0], ())
        is_early = specific and all(map(is_start_like, specific))
        if loose and is_early and len(self._vocabulary.positives) > 1:
            return None  # It is rather the start, and the later steps have no labels.
        return [(state, END) for state in states if state in real or not self._is_start(state)]

    # Ways to count

    def _by_number(self, states: list[State]) -> Iterator[Plan]:
        if any(state.number is not None and state.has_values for state in states):
            end = self._end(states)
            for step_of in self._ways_to_count():
                yield self._plan(states, lambda s, f=step_of: f(s.number), end)  # type: ignore[misc]

    def _as_numbered(self, states: list[State]) -> list[Plan]:
        """The numbers as they stand, and shifted by one if the start seems to ask for it."""
        plain, back, forth, *_ = self._by_number(states)
        if self._fits(plain) and self._is_in_range(plain):
            return [plain]
        shifted = [p for p in (back, forth) if self._fits(p) and self._is_in_range(p)]
        if not (shifted or self._is_in_range(plain)):
            late = next((s for s, step in plain if step > self._last), plain[0][0])
            raise doubt(late.first.line, "the steps go on, but the data has no more examples.")
        return [plain, *shifted[:1]]

    def _by_order(self, states: list[State]) -> list[Plan]:
        """The whole plans in which the states are simply counted. The last may repeat the end."""
        given = [state for state in states if state.has_values]
        is_repeated = len(given) > 2 and given[-1].members == given[-2].members
        end = self._end(states)
        plans = self._best(self._counted(states, [end])) if end else []
        return plans or self._best(self._counted(states, [None, *given[-1:] * is_repeated]))

    def _counted(self, states: list[State], ends: list[State | None]) -> Iterator[Plan]:
        given = [state for state in states if state.has_values]
        for end in ends:
            steps = [state for state in given if state is not end]
            while len(steps) > 2 and self._is_start(steps[0]) and self._is_start(steps[1], True):
                steps = steps[1:]  # A banner, and then the start itself.
            if len(steps) > 1 and self._is_start(steps[-1]) and steps[-1].first.place == "start":
                steps = steps[:-1]
            counts = {state: place for place, state in enumerate(steps, 1)}
            for step_of in self._ways_to_count():
                yield self._plan(states, lambda s, f=step_of, c=counts: f(c.get(s)), end)  # type: ignore[misc]

    def _ways_to_count(self) -> Iterator[Callable[[int | None], int | None]]:
        for shift in (0, -1, 1):
            yield lambda number, shift=shift: None if number is None else number + shift  # type: ignore[misc]
        positives = [0, *self._vocabulary.positives]
        for shift in (0, -1, 1) if self._is_find_s else ():
            steps = dict(enumerate(positives, -shift))
            yield lambda n, steps=steps: None if n is None else steps.get(n, 10**9)  # type: ignore[misc]

    def _plan(
        self, states: list[State], step_of: Callable[[State], int | None], end: State | None
    ) -> Plan:
        """A state with no number of its own goes with the state before it."""
        steps = [step_of(state) for state in states]
        numbered = [i for i, step in enumerate(steps) if step is not None and states[i].has_values]
        first = steps[numbered[0]] or 0 if numbered else 0
        plan: Plan = []
        latest = 0
        for index, (state, step) in enumerate(zip(states, steps, strict=True)):
            is_before = not numbered or index < numbered[0]
            if state is end:
                step = END
            elif not state.has_values:  # Its number counts only if it is news.
                is_news = step is not None and latest < step <= (first if is_before else self._last)
                step = step if is_news and latest != END else latest
            elif step is None and self._is_start(state):
                step = 0
            elif step is None and is_before:
                is_opening = self._is_opening(state) or state.first.place == "start"
                is_opening |= all(are_same(h, (ANYTHING,)) for h in state.members.values())
                is_a_step = first > 1 and (state.first.is_understood or len(state.given) > 1)
                step = first - 1 if is_a_step else 0 if is_opening else END
            plan.append((state, latest if step is None else step))
            latest = plan[-1][1] if not is_before or plan[-1][1] != END else latest
        return plan

    # What a state looks like

    def _end(self, states: list[State]) -> State | None:
        given = [state for state in states if state.has_values]
        given = [s for s in given if s is given[0] or not self._is_start(s)]
        if len(given) > 1 and self._is_the_end(given[-1], given[:-1]):
            return given[-1]
        is_first = len(given) > 1 and self._is_the_end(given[0], [])
        return given[0] if is_first and not self._is_opening(given[0]) else None

    def _is_the_end(self, state: State, earlier: Sequence[State]) -> bool:
        """It is called final, or it alone has a label or other words than the steps."""
        if len(state.given) < len(self._names) or state.label is not None:
            return False
        wordings = [other.first.wording for other in earlier[-2:]]
        is_odd = len(wordings) == 2 and wordings[0] == wordings[1] != state.first.wording
        is_called = state.first.place == "final" and not any(
            other.first.place == "final" for other in earlier[-1:] if other.number is None
        )
        is_headed = state.heading is not None and bool(earlier)
        return not is_headed and (is_called or (is_odd and self._is_find_s))

    def _is_blank(self, state: State) -> bool:
        members = state.members
        specific = members.get("h", members.get("S"))
        if not members or not _has_widest_G(state) or (specific == () and "G" not in members):
            return False
        return all(canonical(h) == NOTHING or is_all_nothing(cells_of(h)) for h in specific or ())

    def _is_opening(self, state: State) -> bool:
        """Whether S covers nothing yet, or just the example that it may start from."""
        members = state.members
        specific = members.get("h", members.get("S", ()))
        rows = self._vocabulary.row_numbers(cells_of(specific[0])) if len(specific) == 1 else ()
        is_first_row = not {1, *self._vocabulary.positives[:1]}.isdisjoint(rows)
        return self._is_blank(state) or (is_first_row and _has_widest_G(state))

    def _is_start(self, state: State, must_be_called: bool = False) -> bool:
        if not state.given:
            return False
        is_called = state.first.place == "start" and self._is_opening(state)
        may_be_a_step = self._is_find_s and 1 not in self._vocabulary.positives and must_be_called
        return is_called or (self._is_blank(state) and not may_be_a_step)

    # What a plan looks like

    def _best(self, plans: Iterator[Plan]) -> list[Plan]:
        """The whole plans. One with a state for each example beats one that needs fewer."""
        whole = [p for p in plans if self._is_in_range(p) and self._covers(p) and self._fits(p)]
        if not self._is_find_s:
            return whole[:1]
        full = [p for p in whole if len(_steps(p) - {0, END}) == self._last]
        best = (full or whole)[:1]
        is_by_order = any(state.number is None and step > 0 for p in best for state, step in p)
        return whole if is_by_order and self._learns_from_a_negative(best[0]) else best

    def _is_in_range(self, plan: Plan) -> bool:
        numbered = [step for state, step in plan if state.number is not None and state.has_values]
        is_late = self._last and max(_steps(plan), default=0) > self._last
        return not is_late and min(numbered, default=0) >= 0

    def _covers(self, plan: Plan) -> bool:
        steps = _steps(plan)
        if self._is_find_s:
            return steps >= set(self._vocabulary.positives) and bool(steps - {0, END})
        collapses = [step for state, step in plan if state.is_collapsed and step > 0]
        last = min(collapses, default=self._last or max(steps, default=0))
        return last > 0 and steps >= set(range(1, last + 1))

    def _fits(self, plan: Plan) -> bool:
        """Whether step 0 looks like a start, and the step after it does not."""
        given = [(state, step) for state, step in plan if state.given and step != END]
        starts = [state for state, step in given if step == 0]
        later = sorted(((s, step) for s, step in given if step > 0), key=lambda pair: pair[1])
        if not starts:
            first = min(self._vocabulary.positives, default=10**9) if self._is_find_s else 1
            states = [state for state, step in later if first <= step == later[0][1]]
            return not (states and all(map(self._is_blank, states)))
        start = starts[-1]
        is_learned_again = bool(later) and later[0][0].members == start.members
        is_first_row = self._is_opening(start) and (
            is_learned_again or 1 not in self._vocabulary.positives or start.number is None
        )
        is_counted = start.number is None and bool(later) and later[0][0].number is None
        if is_counted and not is_learned_again and 1 in self._vocabulary.positives:
            is_first_row = False
        return self._is_blank(start) or start.first.place == "start" or is_first_row

    def _learns_from_a_negative(self, plan: Plan) -> bool:
        given = [(state, step) for state, step in plan if state.given and step != END]
        positives = {0, *self._vocabulary.positives}
        pairs = pairwise(given)
        return any(step not in positives and a.members != b.members for (a, _), (b, step) in pairs)

    def _require_the_order(self, plan: Plan) -> None:
        given = [(state, step) for state, step in plan if state.given and step > 0]
        moved = [state for state, step in given if state.rows and step not in state.rows]
        headed = list(dict.fromkeys(step for state, step in given if state.label is None))
        is_shuffled = headed != sorted(headed) and not any(s.label for s, _ in given)
        if len(moved) > 1 or is_shuffled:
            line = (moved or [state for state, _ in given])[0].first.line
            raise doubt(line, "the examples seem to come in another order than in the data.")


def _has_widest_G(state: State) -> bool:
    general = state.members.get("G", (ANYTHING,))
    return bool(general) and all(canonical(h) == ANYTHING for h in general)


def _steps(plan: Plan) -> set[int]:
    """The steps of which the text says anything that may bear on S or G."""
    return {
        step
        for state, step in plan
        if state.has_values
        or any(c.name or c.members or "unknown" in c.words for c in state.claims)
    }


def _meaning(plan: Plan) -> str:
    steps = [step for state, step in plan if state.has_values]
    if set(steps) == {END}:
        return "and the lines below it give only the end"
    shown = ["the end" if step == END else str(step) for step in dict.fromkeys(steps)]
    shown = shown if len(shown) < 9 else [*shown[:4], "...", *shown[-3:]]
    return f"and the lines below it give steps {', '.join(shown)}"
