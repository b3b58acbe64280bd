"""From an outline to what it states, and the cues that stand between."""

import re
from functools import lru_cache
from typing import NamedTuple

from vspace.traces.reading.amendments import is_addition, is_hypothetical, is_what_is_left, removals
from vspace.traces.reading.cues import Cue, cues
from vspace.traces.reading.labels import (
    CHAIN,
    IRRELEVANT,
    REASONING,
    REMOVAL,
    Label,
    chains_in,
    introducing,
    is_in_passing,
    label_after,
    labels,
)
from vspace.traces.reading.outline import Outline
from vspace.traces.reading.pieces import Piece, goes_on, has_words, line_ends, pieces
from vspace.traces.reading.statements import (
    ASIDE,
    IGNORED,
    UNLABELLED,
    Item,
    Statement,
    in_words,
    mark_the_ends,
    stated,
)
from vspace.traces.reading.tables import MORE
from vspace.traces.reading.tuples import HYPOTHESIS, MALFORMED, ROW
from vspace.traces.reading.vocabulary import Vocabulary

_SENTENCE = re.compile(r"(?:[^\n\t.!?]++|[.!?](?!\s++[A-Z]))++[.!?]?")
_WORD = re.compile(r"\w")
_ARROW = re.compile(r"\s*+(?:=>?|-+>|[→⇒⟶]|to|becomes)\s*+")
_EARLIER = re.compile(r"(?i)\W*+(?:before|previously|old)\s*+[:,]")
_UNCLOSED = re.compile(r"[\[{(<][^\]})>]*+$")
_AN_EXAMPLE = re.compile(
    r"(?i)example|instance|row|sample|input|\b[xde]_?\d|posit|negat|\b(?:yes|no)\b|[+-]\W*+$"
)


class _Lead(NamedTuple):
    """The last words before a piece."""

    text: str = ""
    labels: tuple[Label, ...] = ()
    is_unclosed: bool = False


def scan(outline: Outline, vocabulary: Vocabulary, line: int) -> list[Item]:
    scanner = _Scanner(vocabulary, line)
    for piece in pieces(outline):
        scanner.take(piece)
    mark_the_ends(scanner.items, len(vocabulary.rows))
    return scanner.items


class _Scanner:
    def __init__(self, vocabulary: Vocabulary, line: int) -> None:
        self.items: list[Item] = []
        self._vocabulary, self._line = vocabulary, line
        self._open: list[Statement] = []  # Those that the next piece may add members to.
        self._is_column = False  # Whether their members stand one to a line, under the label.
        self._latest: dict[str, Statement] = {}
        self._subject: list[Statement] = []  # What "→ ◊" would go on about.
        self._waiting: list[Label] = []  # The G of "S and G are ◊ and ◊".
        self._is_earlier = False  # Whether this line only recalls the step before.
        self._section: Label | None = None  # The S of "S:" above "after example 1: ◊".

    def take(self, piece: Piece) -> None:
        if self._lies_above_S(piece):
            self._line += line_ends(piece.gap)
            self._open = [Statement(self._line, ASIDE, piece.members)]
            self.items += self._open
        elif self._open and self._goes_on(piece):
            self._line += line_ends(piece.gap)
            for statement in self._open:  # A sentence about a member does not list it again.
                known = statement.members or () if piece.is_in_a_sentence else ()
                statement.add([h for h in piece.members if h not in known])
        elif self._subject and _ARROW.fullmatch(piece.gap) and piece.text:
            self._line += line_ends(piece.gap)
            self._replace(piece)
        else:
            self._start(piece, self._read_gap(piece))
        if self._open and not piece.is_set and REMOVAL.search(piece.tail):
            self.items.append(Statement(self._line, ASIDE, piece.members, is_removal=True))
        self._line += line_ends(piece.text)

    def _lies_above_S(self, piece: Piece) -> bool:
        """Textbooks draw the rest of the version space on the lines between S and G."""
        S = self._open[0] if self._open else None
        if not S or S.name != "S" or not S.members or piece.is_set or not piece.members:
            return False
        is_row = piece.tail.lstrip(" ,").startswith(HYPOTHESIS)
        is_apart = piece.gap.isspace() and piece.gap.count("\n") > (0 if S.is_set or is_row else 1)
        h, s = piece.members[0], S.members[0]
        return is_apart and h != s and "#" not in s and self._is_above(h, s)

    def _goes_on(self, piece: Piece) -> bool:
        if ROW in piece.signs or self._waiting or label_after(piece.tail):
            return False
        first = piece.members[0] if piece.members else ""
        may_be_next_step = "#" in first or self._vocabulary.is_row(first)
        return goes_on(self._open[0], piece, self._is_column, may_be_next_step)

    # A new set

    def _start(self, piece: Piece, lead: _Lead) -> None:
        found = list(lead.labels) or self._waiting[:1] or label_after(piece.tail)
        self._waiting = self._waiting[1:] if not lead.labels else []
        if len({label.name for label in found}) > 1 and not re.search(
            r"both|equal|same|onverge|[SG]\S* ?= ?[SG]", lead.text
        ):
            found, self._waiting = found[:1], found[1:]
        self._is_column = piece.starts_its_line and not piece.is_set
        self._open = []
        if not piece.text:
            return
        if "\n" in piece.gap or re.search(r"(?i)before|previous|old|after|new|now", lead.text):
            self._is_earlier = bool(_EARLIER.match(lead.text))
        if self._is_earlier or self._announces_convergence(piece, lead.text):
            self._open = [Statement(self._line, IGNORED, [], is_set=piece.is_set)]
        elif found and found[0].name in self._latest and is_hypothetical(lead.text, piece.tail):
            self._open, self._subject = [Statement(self._line, ASIDE, piece.members)], []
            self.items += self._open
        elif not found and self._is_pruned_G(piece, lead.text):
            self._open = [
                Statement(self._line, "G", piece.members, is_set=piece.is_set, is_pruning=True)
            ]
            self._state(self._open)
        elif not found:
            self._unlabelled(piece, lead.text)
        elif lead.text.startswith(MORE) and found[0].name in self._latest:
            self._open = [self._latest[found[0].name]]
            self._open[0].add(piece.members)
        elif self._is_another_h(piece, found):
            self._latest["h"].add(piece.members)
        else:
            members = (
                list(map(self._vocabulary.less_class, piece.members))
                if ROW in piece.signs
                else piece.members
            )
            self._state(
                stated(found, self._line, members, is_set=piece.is_set, is_unread=lead.is_unclosed)
            )
            for statement in self._subject:
                statement.is_in_a_sentence = piece.is_in_a_sentence
            self._open = self._subject

    def _announces_convergence(self, piece: Piece, lead: str) -> bool:
        """With the hypothesis that S and G were just said to be, which makes no new step."""
        last = (self._latest.get(name) for name in "SG")
        return "onverge" in lead and all(s and s.members == piece.members for s in last)

    def _is_pruned_G(self, piece: Piece, lead: str) -> bool:
        is_whole = (piece.is_set or lead.rstrip().endswith(":")) and not piece.is_in_a_sentence
        if not is_whole or not is_what_is_left(lead, piece.members, self._latest.get("G")):
            return False
        # "Pruned:" may as well list those that go, which are not above the answer's own S.
        S = self._latest["S"].members if "S" in self._latest else None
        is_plain = not re.search(r"(?i)pruned\W*+$", lead)
        return is_plain or all(self._is_above(h, s) for h in piece.members for s in (S or ())[:1])

    def _is_above(self, general: str, specific: str) -> bool:
        pairs = zip(*map(self._vocabulary.cells, (general, specific)), strict=False)
        return all(g == "?" or s in (g, "#") for g, s in pairs)

    def _is_another_h(self, piece: Piece, found: list[Label]) -> bool:
        """With pairs Find-S holds several hypotheses, and we print a line for each."""
        last = self._latest.get("h")
        numbers = tuple(label.number for label in found if label.number is not None)
        is_next_line = self._vocabulary.is_nested and re.fullmatch(r"\nh\d* = ", piece.gap)
        return bool(is_next_line and last and last is self.items[-1] and last.numbers == numbers)

    def _state(self, statements: list[Statement]) -> None:
        self.items += statements
        self._subject = [statement for statement in statements if statement.is_boundary]
        self._latest |= {statement.name: statement for statement in self._subject}

    def _replace(self, piece: Piece) -> None:
        """In "S: ◊ → ◊" the last link counts."""
        old, self._is_column = self._subject, False
        found = [Label(s.name, number, s.in_words) for s in old for number in s.numbers or [None]]
        new = stated(found, self._line, piece.members, is_set=piece.is_set)
        for statement, successor in zip(old, new, strict=True):
            statement.name, successor.links = IGNORED, statement.links or [statement]
            successor.links.append(successor)
        self._state(new)
        self._open = new

    def _unlabelled(self, piece: Piece, lead: str) -> None:
        members, vocabulary = piece.members, self._vocabulary
        if ROW in piece.signs or (len(members) > 1 and all(map(vocabulary.is_row, members))):
            self.items += (Cue(self._line, "row", vocabulary.cells(row)) for row in members)
            return
        statement = Statement(self._line, UNLABELLED, members, is_set=piece.is_set)
        if IRRELEVANT.search(lead):
            statement.name = IGNORED
        elif piece.is_in_a_sentence or REASONING.search(lead) or MALFORMED in piece.signs:
            statement.name = ASIDE
        statement.is_removal = bool(REMOVAL.search(lead + piece.tail))
        statement.is_addition = is_addition(lead + piece.tail)
        self._state(left := removals(lead, piece.tail, self._line, members))
        if left:
            statement.name, statement.is_removal = ASIDE, True
        own_line = "" if piece.starts_its_line else lead
        statement.is_called_example = bool(_AN_EXAMPLE.search(f"{own_line} {piece.tail}"))
        if len(members) == 1 and statement.name != IGNORED and vocabulary.is_row(members[0]):
            statement.as_row = Cue(self._line, "row", vocabulary.cells(members[0]))
        self.items.append(statement)
        self._open = [statement]

    # The words between two sets

    def _read_gap(self, piece: Piece) -> _Lead:
        gap, lead, counted = piece.gap, _Lead(), 0
        sentences = [match for match in _SENTENCE.finditer(gap) if _WORD.search(match[0])]
        worded = [sentence for sentence in sentences if has_words(sentence[0])]
        if "\n" in gap:
            self._subject = []
        for sentence in sentences:
            self._line += line_ends(gap[counted : sentence.start()])
            counted, rest = (
                sentence.start(),
                gap[sentence.end() :] if sentence in worded[-1:] else "",
            )
            # What follows a set on its line is a remark on it, unless it leads to the next.
            is_remark = sentence.start() == 0 and bool(self.items)
            is_closed_remark = (
                is_remark and "\n" in rest and not re.search(r"[=:]\s*+$", sentence[0])
            )
            if piece.text and sentence in worded[-1:] and not is_closed_remark:
                before = worded[-2][0] if len(worded) > 1 else ""
                lead = self._read_lead(sentence[0], rest, before, piece)
            else:
                self._read_sentence(sentence[0], is_remark)
        self._line += line_ends(gap[counted:])
        return lead

    def _read_sentence(self, sentence: str, is_remark: bool) -> None:
        found = cues(sentence, self._line, 0 if is_remark else 40)
        self.items += found
        for chain in _telling_chains(sentence):
            self._note(chain)
        if not found and not is_remark and len(sentence.split()) > 2:
            self.items.append(Cue(self._line, "prose"))

    def _note(self, chain: re.Match[str]) -> None:
        if not is_in_passing(chain) and (said := in_words(chain, self._line)):
            self._state(said)

    def _read_lead(self, sentence: str, rest: str, before: str, piece: Piece) -> _Lead:
        is_title = "\n" in rest
        text = sentence if is_title else sentence + rest
        found = cues(sentence, self._line, 40 if is_title else 200)
        if section := self._in_section(before, found, is_title or bool(CHAIN.search(text))):
            return _Lead(text, section)
        self.items += found
        if re.match(r"\s*+to\b", piece.tail):  # "S changes from ◊ to ◊"
            text = re.sub(r"\b(?:goes )?from\s*+$", "=", text)
        chains = list(chains_in(text))
        chosen = introducing(chains, is_title)
        if chosen and is_title and _is_no_title(chosen, before):
            chosen = None
        for chain in (chain for chain in chains if chain is not chosen):
            self._note(chain)
        if chosen:
            after = text[chosen.end() :] + (rest if is_title else "")
            return _Lead(text, labels(chosen[0]), bool(_UNCLOSED.search(after[-200:])))
        return _Lead(text)

    def _in_section(self, before: str, found: list[Cue], is_own: bool) -> tuple[Label, ...]:
        if (title := CHAIN.fullmatch(before.strip(" #-:"))) and len(labels(title[0])) == 1:
            self._section = labels(title[0])[0]
        numbers = [
            cue.value[-1] if cue.value else 0 for cue in found if cue.value or cue.kind == "initial"
        ]
        if self._section and numbers and not is_own:
            return (self._section._replace(number=numbers[0]),)
        self._section = None
        return ()


@lru_cache(maxsize=1024)  # A class's answers share many sentences, such as the question's.
def _telling_chains(sentence: str) -> list[re.Match[str]]:
    return [chain for chain in chains_in(sentence) if in_words(chain, 0)]


def _is_no_title(chain: re.Match[str], before: str) -> bool:
    """The line says all there is to say, or is one of the headings of a table, a cell a line."""
    if chain.string.rstrip().endswith((":", "=")):
        return False
    is_said = any(s.is_boundary and not s.is_unread for s in in_words(chain, 0))
    return is_said or {before.strip(), chain.string.strip()} == {"S", "G"}
