"""Which step each passage is.

People count from 0, from 1 or from the header, and Find-S may count only positives. So we try each
way, and prefer those in which the passages make a whole run.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from vspace.answers.choices import Chooser
from vspace.answers.claims import KNOWN_STYLES, Claim, Statement
from vspace.answers.members import are_same, cells_of, is_start_like
from vspace.answers.passages import Grouping, Passage, heading_styles
from vspace.answers.vocabulary import Vocabulary, is_all_nothing
from vspace.traces.runs import ANYTHING, NOTHING, canonical, doubt

END = -1
"""Stands for the final S and G, where the text gives them apart from the steps."""

Placement = list[tuple[Passage, int]]
"""The step of each passage, in the order of the text."""


class Numbering:
    def __init__(self, vocabulary: Vocabulary, names: str) -> None:
        self._vocabulary, self._names = vocabulary, names
        self._last = len(vocabulary.rows)
        self._is_find_s = names == "h"

    def placement(
        self, said: Sequence[Statement], only_the_end: bool, chooser: Chooser
    ) -> Placement:
        for claim in said:  # With one boundary unread, the others could be counted wrongly.
            if isinstance(claim, Claim) and claim.is_broken and claim.numbers:
                raise doubt(claim.line, f"could not read this {claim.name}. Check its brackets.")
        styles = heading_styles(said)
        passages = Grouping(self._names, next(iter(styles), None)).passages(said)
        given = [passage for passage in passages if passage.has_values]
        if not given:
            return [(passage, END) for passage in passages]
        if only_the_end and self._is_the_end(given[-1], given[:-1]):
            return [(passage, END) for passage in passages[passages.index(given[-1]) :]]
        placements = self._whole_placements(said, styles, passages) or self._other_placements(
            passages, only_the_end
        )
        if self._is_only_a_result(given, placements[0]):
            return [(passage, END) for passage in passages if not self._is_start(passage)]
        options = {_meaning(placement): placement for placement in placements}
        placement = chooser.choose(given[0].first.line, options)
        if not only_the_end:
            self._require_the_order(placement)
        return placement

    def _is_only_a_result(self, given: Sequence[Passage], placement: Placement) -> bool:
        """Whether the only S and G are called final, and a stray number has made them a step."""
        real = [passage for passage in given if passage.members and not self._is_start(passage)]
        is_called = len(real) == 1 and real[0].first.place == "final" and real[0].label is None
        return is_called and 0 < dict(placement).get(real[0], END) < self._last

    def is_whole(self, said: Sequence[Statement]) -> bool:
        """Whether the statements are an answer by themselves: a whole run, or its end."""
        styles = heading_styles(said)
        passages = Grouping(self._names, next(iter(styles), None)).passages(said)
        is_given = any(len(passage.given) == len(self._names) for passage in passages)
        placements = self._whole_placements(said, styles, passages) if is_given else []
        return any(
            step != 0 for placement in placements for passage, step in placement if passage.given
        )

    def _whole_placements(
        self, said: Sequence[Statement], styles: Sequence[str], passages: list[Passage]
    ) -> list[Placement]:
        others = (Grouping(self._names, style).passages(said) for style in styles[1:3])
        if placements := self._best(self._by_number(passages)):
            return placements
        if placement := self._only_the_end(
            passages, is_sure=not styles or styles[0] in KNOWN_STYLES
        ):
            return [placement]
        for other in others:
            if placements := self._best(self._by_number(other)):
                return placements
        placements = self._by_order(passages)
        if not placements and all(passage.number is None for passage in passages):
            return self._by_order(Grouping(self._names, None, True).passages(said))
        shifts = {
            passage.number - step
            for placement in placements
            for passage, step in placement
            if passage.number is not None and passage.has_values and step > 0
        }
        is_labelled = any(passage.label is not None for passage in passages)
        if len(shifts) > 1 or (is_labelled and shifts == {-1}):
            return [*placements, *self._as_numbered(passages)]
        if any(
            s.label - step > 1
            for placement in placements
            for s, step in placement
            if s.label and step > 0
        ):
            return self._as_numbered(passages)  # It starts late, as with S3.
        first = next(passage for passage in passages if passage.has_values)
        is_a_run = shifts or all(map(is_start_like, first.members.get(self._names[0], ())))
        is_a_run = is_a_run or first.first.place == "start" or self._is_blank(first)
        return (
            placements
            if is_a_run or not placements
            else [*placements, [(passage, END) for passage in passages]]
        )

    def _other_placements(self, passages: list[Passage], only_the_end: bool) -> list[Placement]:
        """The run is not whole. It may stop early, leave steps out, or give its end twice."""
        given = [passage for passage in passages if passage.has_values]
        numbers = {passage.number for passage in given} - {None}
        is_a_run = len(given) > 1 and (self._is_opening(given[0]) or given[0].number == 0)
        if len(numbers) > 1 or (numbers and is_a_run):
            return self._as_numbered(passages)
        counts = {
            passage: place for place, passage in enumerate(given, 1 - self._is_start(given[0]))
        }
        in_order = self._placement(passages, list(map(counts.get, passages)), None)
        the_end = [(passage, END) for passage in passages if not self._is_start(passage)]
        if not any(passage.has_values for passage, _ in the_end) or (only_the_end and is_a_run):
            return [in_order]
        return [*(self._as_numbered(passages) if numbers else [in_order]), the_end]

    def _only_the_end(self, passages: list[Passage], is_sure: bool) -> Placement | None:
        """`is_sure` says that the headings do number steps, and not the items of some list."""
        given = [passage for passage in passages if passage.has_values]
        real = [passage for passage in given if not self._is_start(passage)]
        if len(given) == 1 and given[0].first.place != "start" and given[0].number is None:
            real = given
        if (
            sum(len(passage.given) for passage in given)
            == len({n for s in given for n in s.given})
            > 1
        ):
            real, is_sure = given[-1:], is_sure and len(given) == 1  # S and G stand just once.
            real = real if len(given) > 1 or not self._is_start(given[0]) else []
        last = max(self._vocabulary.positives, default=0) if self._is_find_s else self._last
        numbers = [s.label if s.label is not None or not is_sure else s.heading for s in real]
        is_late = all(number is None or number >= last for number in numbers)
        is_said_twice = len(real) == 2 and real[0].members == real[1].members
        is_one = len(real) == 1 or (is_said_twice and not self._is_opening(real[0]))
        if not is_one or not (is_late or real[0].is_collapsed):
            return None
        loose = [c for passage in passages for c in passage.claims if c.members and not c.gives]
        specific = real[0].members.get(self._names[0], ())
        is_early = specific and all(map(is_start_like, specific))
        if loose and is_early and len(self._vocabulary.positives) > 1:
            return None  # It is rather the start, and the later steps have no labels.
        return [
            (passage, END) for passage in passages if passage in real or not self._is_start(passage)
        ]

    # Ways to count

    def _by_number(self, passages: list[Passage]) -> Iterator[Placement]:
        if any(passage.number is not None and passage.has_values for passage in passages):
            end = self._end(passages)
            for steps in self._ways_to_count([passage.number for passage in passages]):
                yield self._placement(passages, steps, end)

    def _as_numbered(self, passages: list[Passage]) -> list[Placement]:
        """The numbers as they stand, and shifted by one if the start seems to ask for it."""
        plain, back, forth, *_ = self._by_number(passages)
        if self._fits(plain) and self._is_in_range(plain):
            return [plain]
        shifted = [p for p in (back, forth) if self._fits(p) and self._is_in_range(p)]
        if not (shifted or self._is_in_range(plain)):
            late = next((s for s, step in plain if step > self._last), plain[0][0])
            raise doubt(late.first.line, "the steps go on, but the data has no more examples.")
        return [plain, *shifted[:1]]

    def _by_order(self, passages: list[Passage]) -> list[Placement]:
        """The whole placements that simply count the passages. The last may repeat the end."""
        given = [passage for passage in passages if passage.has_values]
        is_repeated = len(given) > 2 and given[-1].members == given[-2].members
        end = self._end(passages)
        placements = self._best(self._counted(passages, [end])) if end else []
        return placements or self._best(self._counted(passages, [None, *given[-1:] * is_repeated]))

    def _counted(self, passages: list[Passage], ends: list[Passage | None]) -> Iterator[Placement]:
        given = [passage for passage in passages if passage.has_values]
        for end in ends:
            steps = [passage for passage in given if passage is not end]
            while len(steps) > 2 and self._is_start(steps[0]) and self._is_start(steps[1], True):
                steps = steps[1:]  # A banner, and then the start itself.
            if len(steps) > 1 and self._is_start(steps[-1]) and steps[-1].first.place == "start":
                steps = steps[:-1]
            counts = {passage: place for place, passage in enumerate(steps, 1)}
            for counted in self._ways_to_count(list(map(counts.get, passages))):
                yield self._placement(passages, counted, end)

    def _ways_to_count(self, numbers: Sequence[int | None]) -> Iterator[list[int | None]]:
        """The steps that these numbers may stand for."""
        for shift in (0, -1, 1):
            yield [None if number is None else number + shift for number in numbers]
        positives = [0, *self._vocabulary.positives]
        for shift in (0, -1, 1) if self._is_find_s else ():
            steps = dict(enumerate(positives, -shift))
            yield [None if number is None else steps.get(number, 10**9) for number in numbers]

    def _placement(
        self, passages: list[Passage], steps: Sequence[int | None], end: Passage | None
    ) -> Placement:
        """A passage with no number of its own goes with the passage before it."""
        numbered = [
            i for i, step in enumerate(steps) if step is not None and passages[i].has_values
        ]
        first = steps[numbered[0]] or 0 if numbered else 0
        placement: Placement = []
        latest = 0
        for index, (passage, step) in enumerate(zip(passages, steps, strict=True)):
            is_before = not numbered or index < numbered[0]
            if passage is end:
                step = END
            elif not passage.has_values:  # Its number counts only if it is news.
                is_news = step is not None and latest < step <= (first if is_before else self._last)
                step = step if is_news and latest != END else latest
            elif step is None and self._is_start(passage):
                step = 0
            elif step is None and is_before:
                is_opening = self._is_opening(passage) or passage.first.place == "start"
                is_opening |= all(are_same(h, (ANYTHING,)) for h in passage.members.values())
                is_a_step = first > 1 and (passage.first.is_understood or len(passage.given) > 1)
                step = first - 1 if is_a_step else 0 if is_opening else END
            placement.append((passage, latest if step is None else step))
            latest = placement[-1][1] if not is_before or placement[-1][1] != END else latest
        return placement

    # What a passage looks like

    def _end(self, passages: list[Passage]) -> Passage | None:
        given = [passage for passage in passages if passage.has_values]
        given = [s for s in given if s is given[0] or not self._is_start(s)]
        if len(given) > 1 and self._is_the_end(given[-1], given[:-1]):
            return given[-1]
        is_first = len(given) > 1 and self._is_the_end(given[0], [])
        return given[0] if is_first and not self._is_opening(given[0]) else None

    def _is_the_end(self, passage: Passage, earlier: Sequence[Passage]) -> bool:
        """It is called final, or it alone has a label or other words than the steps."""
        if len(passage.given) < len(self._names) or passage.label is not None:
            return False
        wordings = [other.first.wording for other in earlier[-2:]]
        is_odd = len(wordings) == 2 and wordings[0] == wordings[1] != passage.first.wording
        is_called = passage.first.place == "final" and not any(
            other.first.place == "final" for other in earlier[-1:] if other.number is None
        )
        is_headed = passage.heading is not None and bool(earlier)
        return not is_headed and (is_called or (is_odd and self._is_find_s))

    def _is_blank(self, passage: Passage) -> bool:
        members = passage.members
        specific = members.get("h", members.get("S"))
        if not members or not _has_widest_G(passage) or (specific == () and "G" not in members):
            return False
        return all(canonical(h) == NOTHING or is_all_nothing(cells_of(h)) for h in specific or ())

    def _is_opening(self, passage: Passage) -> bool:
        """Whether S covers nothing yet, or just the example that it may start from."""
        members = passage.members
        specific = members.get("h", members.get("S", ()))
        rows = self._vocabulary.row_numbers(cells_of(specific[0])) if len(specific) == 1 else ()
        is_first_row = not {1, *self._vocabulary.positives[:1]}.isdisjoint(rows)
        return self._is_blank(passage) or (is_first_row and _has_widest_G(passage))

    def _is_start(self, passage: Passage, must_be_called: bool = False) -> bool:
        if not passage.given:
            return False
        is_called = passage.first.place == "start" and self._is_opening(passage)
        may_be_a_step = self._is_find_s and 1 not in self._vocabulary.positives and must_be_called
        return is_called or (self._is_blank(passage) and not may_be_a_step)

    # What a placement looks like

    def _best(self, placements: Iterator[Placement]) -> list[Placement]:
        """The whole placements. One with a passage for each example beats one that needs fewer."""
        whole = [
            p for p in placements if self._is_in_range(p) and self._covers(p) and self._fits(p)
        ]
        if not self._is_find_s:
            return whole[:1]
        full = [p for p in whole if len(_steps(p) - {0, END}) == self._last]
        best = (full or whole)[:1]
        is_by_order = any(passage.number is None and step > 0 for p in best for passage, step in p)
        return whole if is_by_order and self._learns_from_a_negative(best[0]) else best

    def _is_in_range(self, placement: Placement) -> bool:
        numbered = [
            step for passage, step in placement if passage.number is not None and passage.has_values
        ]
        is_late = self._last and max(_steps(placement), default=0) > self._last
        return not is_late and min(numbered, default=0) >= 0

    def _covers(self, placement: Placement) -> bool:
        steps = _steps(placement)
        if self._is_find_s:
            return steps >= set(self._vocabulary.positives) and bool(steps - {0, END})
        collapses = [step for passage, step in placement if passage.is_collapsed and step > 0]
        last = min(collapses, default=self._last or max(steps, default=0))
        return last > 0 and steps >= set(range(1, last + 1))

    def _fits(self, placement: Placement) -> bool:
        """Whether step 0 looks like a start, and the step after it does not."""
        given = [(passage, step) for passage, step in placement if passage.given and step != END]
        starts = [passage for passage, step in given if step == 0]
        later = sorted(((s, step) for s, step in given if step > 0), key=lambda pair: pair[1])
        if not starts:
            first = min(self._vocabulary.positives, default=10**9) if self._is_find_s else 1
            passages = [passage for passage, step in later if first <= step == later[0][1]]
            return not (passages and all(map(self._is_blank, passages)))
        start = starts[-1]
        is_learned_again = bool(later) and later[0][0].members == start.members
        is_first_row = self._is_opening(start) and (
            is_learned_again or 1 not in self._vocabulary.positives or start.number is None
        )
        is_counted = start.number is None and bool(later) and later[0][0].number is None
        if is_counted and not is_learned_again and 1 in self._vocabulary.positives:
            is_first_row = False
        return self._is_blank(start) or start.first.place == "start" or is_first_row

    def _learns_from_a_negative(self, placement: Placement) -> bool:
        given = [(passage, step) for passage, step in placement if passage.given and step != END]
        positives = {0, *self._vocabulary.positives}
        pairs = pairwise(given)
        return any(step not in positives and a.members != b.members for (a, _), (b, step) in pairs)

    def _require_the_order(self, placement: Placement) -> None:
        given = [(passage, step) for passage, step in placement if passage.given and step > 0]
        moved = [passage for passage, step in given if passage.rows and step not in passage.rows]
        headed = list(dict.fromkeys(step for passage, step in given if passage.label is None))
        is_shuffled = headed != sorted(headed) and not any(s.label for s, _ in given)
        if len(moved) > 1 or is_shuffled:
            line = (moved or [passage for passage, _ in given])[0].first.line
            raise doubt(line, "the examples seem to come in another order than in the data.")


def _has_widest_G(passage: Passage) -> bool:
    general = passage.members.get("G", (ANYTHING,))
    return bool(general) and all(canonical(h) == ANYTHING for h in general)


def _steps(placement: Placement) -> set[int]:
    """The steps of which the text says anything that may bear on S or G."""
    return {
        step
        for passage, step in placement
        if passage.has_values
        or any(c.name or c.members or "unknown" in c.words for c in passage.claims)
    }


def _meaning(placement: Placement) -> str:
    steps = [step for passage, step in placement if passage.has_values]
    if set(steps) == {END}:
        return "and the lines below it give only the end"
    shown = ["the end" if step == END else str(step) for step in dict.fromkeys(steps)]
    shown = shown if len(shown) < 9 else [*shown[:4], "...", *shown[-3:]]
    return f"and the lines below it give steps {', '.join(shown)}"
