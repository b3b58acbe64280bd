"""What a text states about the boundaries: one record for each set of hypotheses, or remark."""

import re
from dataclasses import dataclass
from typing import Any

from vspace.traces.reading.cues import UNCHANGED, Cue
from vspace.traces.reading.labels import Label, labels

UNLABELLED, ASIDE, IGNORED = "unlabelled", "aside", "ignored"


@dataclass
class Statement:
    line: int
    name: str
    """S, G or h; or UNLABELLED; or an ASIDE, which may bear on a boundary; or IGNORED."""
    members: list[str] | None = None
    """None if it is said to be unchanged, or to equal another."""
    numbers: tuple[int, ...] = ()
    """Those in its labels, as in S2, in rising order."""
    equals: Label | None = None
    in_words: bool = False
    is_set: bool = False
    """Whether it has brackets around its members."""
    is_in_a_sentence: bool = False
    is_unread: bool = False
    is_removal: bool = False
    is_addition: bool = False
    less: list[str] | None = None
    """What it lacks of the boundary that it equals, as in G4 = G3 - {◊}."""
    is_pruning: bool = False
    """Whether it is what a sentence leaves of a draft."""
    is_dash: bool = False
    """Whether it is only a dash, which mostly means unchanged, and sometimes empty."""
    is_initial: bool = False
    is_final: bool = False
    as_row: Cue | None = None
    """Its other reading, if it has no label and equals a row of the data."""
    is_called_example: bool = False
    links: "list[Statement] | None" = None
    """The whole chain, if it is the last link of one such as ◊ → ◊ → ◊."""

    @property
    def is_boundary(self) -> bool:
        return self.name in ("S", "G", "h")

    @property
    def is_given(self) -> bool:
        return self.members is not None and not self.is_unread

    @property
    def is_spelled_out(self) -> bool:
        return self.members is not None and not self.equals

    @property
    def is_echo(self) -> bool:
        return self.as_row is not None and self.is_called_example

    def add(self, members: list[str]) -> None:
        self.members = [] if self.members is None else self.members
        self.members += members


Item = Statement | Cue


def stated(
    found: list[Label], line: int, members: list[str] | None, **more: Any
) -> list[Statement]:
    """One statement for each name among the labels."""
    statements = []
    for name in dict.fromkeys(label.name for label in found):
        own = [label for label in found if label.name == name]
        numbers = tuple(sorted({label.number for label in own if label.number is not None}))
        copy = None if members is None else list(members)
        statements.append(Statement(line, name, copy, numbers, in_words=own[0].in_words, **more))
    return statements


_FILLER = (
    r"[\s=:(,]*+(?:(?:is|are|stays?|remains?|becomes?|will|also|both|still|now|the|left|has"
    r"|do(?:es)?|consists of|contains)(?:\b|(?=n't))\s*+)*+"
)
_END = r"\s*+(?:$|[,.;(!)]|[SG]_?\d*+ ?[=:]|(?:and|so|as|since|because)\b)"
_SAME = re.compile(
    rf"(?i){_FILLER}(?:{UNCHANGED}|same|idem|as (?:above|it is|is)|[-–—=\"″]++\s*+$)"
    r"|\s(?:stay|remain)s?\W*+$"
)
_EMPTY = re.compile(
    rf"(?i){_FILLER}(?:(?:the )?empty(?: set)?|none|nothing|null|phi|"
    rf"[#Ø∅Φϕ]|0 (?:hyp|mem)\w++){_END}"
)
MINUS = re.compile(r"\s*+[-\\∖]\s*+")
_IS_SUBJECT = re.compile(r"\s*+(?:[=:]|(?:is|are|stays?|remains?|becomes?|keeps?)\b)")


def in_words(chain: re.Match[str], line: int) -> list[Statement]:
    """What a sentence says of these labels with no hypothesis: G is empty, or S2 = S1."""
    text, end, found = chain.string, chain.end(), list(labels(chain[0]))
    rest = text[end : end + 200]
    is_same = _SAME.match(rest) and not re.fullmatch(r"\s*+[=-]\s*+", rest)
    if _EMPTY.match(rest):
        return stated(found, line, [])
    if chain["equal"] and (re.match(_END, rest) or is_same):
        first, last = found[0], found[-1]
        is_forwards = first.name == last.name and (first.number or 0) < (last.number or 0)
        source = found.pop(0 if is_forwards else -1)
        return stated(found, line, None, equals=source)
    if is_same:
        return stated(found, line, None, is_dash=rest.rstrip()[-1] in "-–—")
    if chain["equal"] and MINUS.fullmatch(rest):
        return []  # A difference, which the hypotheses after it complete.
    if chain["equal"] or re.match(r"\s*+[=:]\s*+(?:[\[{(<⟨]|.*\?)", rest):
        return stated(found[:1], line, [], is_unread=True)
    # Something is said of it that we cannot follow.
    return [Statement(line, ASIDE, [])] if _IS_SUBJECT.match(rest) and found[0].name != "h" else []


def mark_the_ends(items: list[Item], rows: int) -> None:
    """Words such as "initially" and "final answer" hold for the next statement of each name."""
    initial: set[str] = set()
    final: set[str] = set()
    is_step_open = False  # Straight after a heading, "Result:" is that step's.
    for item in items:
        if isinstance(item, Cue):
            names = {"S", "G", "h", UNLABELLED}
            if item.kind in ("example", "step"):
                initial, final, is_step_open = set(), set(), item.value[-1] != rows
            elif item.kind in ("same", "empty"):
                is_step_open = False
            elif item.kind == "initial":
                initial, final = names, set()
            elif item.kind == "final" and not is_step_open:
                initial, final = set(), names
        elif item.members is not None and not item.is_echo:
            item.is_initial = item.name in initial
            item.is_final = item.name in final and not item.numbers
            is_step_open = is_step_open and item.name in (ASIDE, IGNORED)
            if item.name != UNLABELLED:
                initial, final = initial - {item.name}, final - {item.name}
