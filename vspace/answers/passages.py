"""From statements to passages. A passage is the part of a text that is about one step."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from vspace.answers.claims import KNOWN_STYLES, Claim, Heading, Statement

_SHORTENED = ("example", "ordinal")


@dataclass(eq=False)
class Passage:
    heading: int | None = None
    label: int | None = None
    """The numbers that its heading and its labels give it."""
    claims: list[Claim] = field(default_factory=list)
    given: dict[str, Claim] = field(default_factory=dict)
    """The last claim that gives each boundary, unless an earlier one is much surer."""
    rows: tuple[int, ...] = ()
    """Where the data has the example that stands before it."""
    is_cut: bool = False
    """Whether it begins at a heading of another style than the one that numbers the steps."""

    @property
    def number(self) -> int | None:
        return self.heading if self.label is None else self.label

    @property
    def is_unheaded(self) -> bool:
        """Whether words that stand before its claims may have been taken for the last passage's."""
        return (
            bool(self.given)
            and self.heading is None
            and not self.is_cut
            and self.first.place != "final"
        )

    @property
    def first(self) -> Claim:
        return next((claim for claim in self.claims if claim.gives), self.claims[0])

    @property
    def members(self) -> dict[str, tuple[str, ...]]:
        return {name: claim.members for name, claim in self.given.items() if claim.verb == "is"}

    @property
    def has_values(self) -> bool:
        """Whether it says what S or G is, if only by "no change" or by a collapse."""
        in_words = (c for c in self.claims if c.verb in ("same", "collapse", "equals"))
        is_headed = self.number is not None
        return bool(self.given) or any(is_headed or c.verb == "collapse" for c in in_words)

    @property
    def is_collapsed(self) -> bool:
        is_said = "G" not in self.given and any(claim.verb == "collapse" for claim in self.claims)
        return is_said or self.members.get("G") == ()

    def add(self, *claims: Claim) -> None:
        for claim in claims:
            self.claims.append(claim)
            earlier = self.given.get(claim.name or "")
            is_sure = earlier and earlier.verb == "is" and earlier.is_firm
            if claim.gives and claim.name and (claim.is_understood or not is_sure):
                self.given[claim.name] = claim

    def split_off(self, start: int) -> list[Claim]:
        kept, tail = self.claims[:start], self.claims[start:]
        self.claims, self.given = [], {}
        self.add(*kept)
        return tail


def heading_styles(said: Sequence[Statement]) -> list[str]:
    """The styles of heading that may number the steps, the likeliest first."""
    latest: dict[str, tuple[int, ...]] = {}
    used: dict[str, set[tuple[int, ...]]] = defaultdict(set)
    for statement in said:
        if isinstance(statement, Heading):
            latest[statement.style] = statement.numbers
        elif statement.gives or statement.verb in ("same", "collapse"):
            for style, numbers in latest.items():
                used[style].add(numbers)
            latest.clear()
    styles = [s for s in used if s in KNOWN_STYLES or (len(used[s]) > 1 and s.startswith("after"))]
    order = {style: rank for rank, style in enumerate(KNOWN_STYLES)}
    styles.sort(key=lambda style: (-len(used[style]), order.get(style, len(order))))
    return styles + ["ordinal"] * ("ordinal" in used)


class Grouping:
    """A heading, a new number, or a second round of S and G starts a new passage."""

    def __init__(self, names: str, style: str | None, any_repeat: bool = False) -> None:
        """With `any_repeat`, a passage needs neither both boundaries nor their usual order."""
        self._names, self._style, self._any_repeat = names, style, any_repeat
        self._passages = [Passage()]
        self._by_label: dict[int, Passage] = {}
        self._leader: str | None = None
        self._headings: list[int] = []
        self._cut: int | None = None  # Where a heading of another style stands in the last passage.
        self._rows: tuple[int, ...] = ()

    def passages(self, said: Sequence[Statement]) -> list[Passage]:
        given = {i: s for i, s in enumerate(said) if isinstance(s, Claim) and s.gives}
        last = max((i for i, claim in given.items() if claim.numbers), default=len(said))
        self._leader = _leader(list(given.values()))
        for index, statement in enumerate(said):
            if isinstance(statement, Heading):
                self._take_heading(statement)
            elif statement.verb in ("words", "unclear") and not statement.numbers:
                self._passages[-1].claims.append(statement)
                continue
            elif statement.numbers and statement.verb in ("is", "same", "equals"):
                for number in statement.numbers:
                    passage = self._passage_numbered(number, statement)
                    passage.add(statement._replace(is_apart=passage is not self._passages[-1]))
            elif index > last and statement.numbers and _may_correct(statement):
                self._by_label.get(statement.numbers[0], self._passages[-1]).add(statement)
            else:
                passage = self._passage_for(statement)
                passage.add(statement._replace(is_apart=self._is_apart(statement, passage)))
            if isinstance(statement, Claim) and statement.gives:
                self._passages[-1].rows = self._passages[-1].rows or self._rows
                self._cut, self._rows = None, ()
        return self._mended([passage for passage in self._passages if passage.claims])

    def _take_heading(self, heading: Heading) -> None:
        passage = self._passages[-1]
        if heading.style == "row":
            self._rows = heading.numbers
        # "The first example" may be followed by just "the second".
        is_mine = heading.style == self._style or (heading.style, self._style) == _SHORTENED
        number = self._new_number(heading) if is_mine else None
        if number is not None:
            self._headings = [*self._headings[-1:], number]
            self._passages.append(Passage(heading=number))
            self._rows = heading.numbers if heading.style == "row" else ()
            self._cut = None
        elif heading.style in (*KNOWN_STYLES, "ordinal") and passage.given and self._cut is None:
            self._cut = len(passage.claims)

    def _new_number(self, heading: Heading) -> int | None:
        """None for a number that only looks back at an earlier step."""
        last = self._headings[-1] if self._headings else -1
        if heading.style == "row":
            is_repeated = last in heading.numbers and not self._passages[-1].has_values
            return None if is_repeated else next((n for n in heading.numbers if n > last), None)
        (number,) = heading.numbers
        is_skipped = min(self._headings, default=0) < number < last
        return number if number > last or is_skipped or number <= 1 < last else None

    def _passage_numbered(self, number: int, claim: Claim) -> Passage:
        passage, earlier = self._passages[-1], self._by_label.get(number)
        if passage.label == number:
            return passage
        if earlier and claim.name in earlier.given:
            self._passages.insert(-1, Passage(label=number))
            return self._passages[-2]
        is_other = passage.given and passage.first.place != claim.place
        if passage.label is not None or claim.name in passage.given or is_other:
            passage = self._new_passage()
        passage.label = number
        self._by_label[number] = passage
        return passage

    def _passage_for(self, claim: Claim) -> Passage:
        passage = self._passages[-1]
        is_whole = len(passage.given) == len(self._names)
        if claim.verb == "collapse":
            is_new = is_whole and claim.is_understood and all(passage.members.values())
        elif not claim.gives or not passage.given:
            is_new = False
        elif claim.place and claim.place != passage.first.place:
            is_new = True
        elif self._any_repeat:
            is_new = claim.name in passage.given and claim.is_understood
        else:
            is_new = is_whole and claim.name == self._leader
        return self._new_passage() if is_new else passage

    def _is_apart(self, claim: Claim, passage: Passage) -> bool:
        """With no numbers, words in between may have begun a step that we could not read."""
        if passage.number is not None or not claim.gives or claim.name not in passage.given:
            return False
        since = takewhile(lambda other: not other.gives, reversed(passage.claims))
        return self._cut is not None or any(other.name not in (None, claim.name) for other in since)

    def _new_passage(self) -> Passage:
        passage = Passage(is_cut=self._cut is not None)
        if self._cut is not None:
            passage.add(*self._passages[-1].split_off(self._cut))
        self._passages.append(passage)
        self._cut = None
        return passage

    def _mended(self, passages: list[Passage]) -> list[Passage]:
        if len(passages) > 1 and _is_a_preface(*passages[:2]):
            # Before the first step, "S stays below G" is no claim that S is as it was.
            preface = passages[0].split_off(0)
            passages[0].add(*(c._replace(verb="unclear") if c.gives else c for c in preface))
            passages[0].heading = None
        done: list[Passage] = []
        shift = 0  # From a heading's number to a label's: "Step 1" may head S0.
        last = -1
        for passage in passages:
            if passage.heading is not None:  # If the numbers start again, the last was a title's.
                shift, last = shift if passage.heading > last else 0, passage.heading
            if passage.heading is not None and passage.label is not None:
                shift = passage.label - passage.heading
            elif passage.heading is not None:
                passage.heading += shift
            if done and passage.heading is None and passage.label is not None:
                _take_over(done[-1], passage)
            is_partial = 0 < len(passage.given) < len(self._names) and not self._any_repeat
            if done and passage.number is None and is_partial and passage.first.place != "start":
                done[-1].add(*passage.claims)
            else:
                done.append(passage)
        return done


def _is_a_preface(first: Passage, second: Passage) -> bool:
    is_a_title = first.label is None and (first.heading or 0) > (second.number or 0)
    return not first.members and (first.number is None or (is_a_title and bool(second.number)))


def _leader(given: Sequence[Claim]) -> str | None:
    """Which of S and G the answer writes first. A remark may stand before a line with both."""
    if len(given) > 2 and given[0].line < given[1].line == given[2].line:
        is_a_remark = not given[0].is_understood and given[2].is_understood
        return given[is_a_remark].name
    return given[0].name if given else None


def _may_correct(claim: Claim) -> bool:
    """Whether a claim after the run may change the step that its label names."""
    return claim.is_set or claim.verb == "add"


def _take_over(earlier: Passage, passage: Passage) -> None:
    """In "G1 = A. G is unchanged. S2 = B" the second claim is about step 2."""
    given = [index for index, claim in enumerate(earlier.claims) if claim.gives]
    if len(given) < 2:
        return
    claim = earlier.claims[given[-1]]
    is_a_repeat = any(earlier.claims[index].name == claim.name for index in given[:-1])
    later = passage.given.get(claim.name or "")
    agrees = not later or later.members == claim.members or claim.verb == "same"
    if is_a_repeat and not claim.numbers and agrees:
        passage.add(*earlier.split_off(given[-1]), *passage.split_off(0))
