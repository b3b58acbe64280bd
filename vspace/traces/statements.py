"""Reading, stage 2b: from an outline to what it states, and the cues that stand between."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from vspace.traces.labels import (
    ASIDE,
    CHAIN,
    REMOVAL,
    Label,
    headings,
    introducing,
    is_in_passing,
    labels,
)
from vspace.traces.outline import MALFORMED, ROW, SIGNS, WRAP, Outline
from vspace.traces.tables import MORE, spelled_out
from vspace.traces.vocabulary import Vocabulary

UNLABELLED, PASSING = "unlabelled", "in passing"


@dataclass
class Statement:
    """Hypotheses, and the boundary that the text says they are."""

    line: int
    name: str
    """S, G, h, UNLABELLED or PASSING."""
    members: list[str] | None = None
    """None if it is said to be unchanged, or to equal another."""
    numbers: tuple[int, ...] = ()
    equals: Label | None = None
    in_words: bool = False
    is_set: bool = False
    as_row: "Cue | None" = None
    """Its other reading, if it has no label and equals a row of the data."""
    is_called_example: bool = False
    is_unread: bool = False
    is_initial: bool = False
    is_final: bool = False

    @property
    def is_echo(self) -> bool:
        return self.as_row is not None and self.is_called_example


class Cue(NamedTuple):
    """A heading with its number, an echoed row, or a telling phrase."""

    line: int
    kind: str
    value: Any = None


_REMARK = rf"\([^(){SIGNS}\n]*[a-zA-Z][^(){SIGNS}\n]*+\)"
_BETWEEN = rf"(?:[\s,;&∪]|\b(?:and|or|also)\b|{_REMARK})*+"
_MEMBER = rf"[{SIGNS}]|[\[{{(]\s*+[{SIGNS}]\s*+[\]}})]"
_SET = rf"[\[{{(](?:{_BETWEEN}(?:{_MEMBER}))++{_BETWEEN}[\]}})]"
_PIECE = re.compile(
    rf"[\[{{(]{_SET}[\]}})]|{_SET}|[{SIGNS}]|[\[{{]\s*+(?:\[\]|\{{\}})?\s*+[\]}}]|set\(\)|(?m:(?:^|(?<=^- )|(?<=^  ))(?:[∅Ø]|empty|None)$)"
)
_SENTENCE = re.compile(r"(?:[^\n\t.!?]++|[.!?](?! ++[A-Z])|(?<=\d)\.)++[.!?]?")
_WORD = re.compile(r"[^\W\d_]")
_BULLET = r"[ \t]*+(?:[-+•–·>,]|\d++[.)]|(?:and|or|also|plus|as well as)\b(?: also)?)?[ \t]*+"
_SAME_LINE = re.compile(rf"(?:[ {WRAP},;&∪]|\b(?:and|or|also)\b|{_REMARK})*+")
_NEXT_LINE = re.compile(
    rf"(?P<rest>[^\n]*+)(?P<blank>(?:\n[ \t]*+(?=\n))*+)\n(?P<bullet>{_BULLET})"
)
_ARROW = re.compile(r"\s*+(?:=>?|-+>|[→⇒⟶]|to|becomes)\s*+")
_FILLER = r"[\s=:(,]*+(?:(?:is|are|stays?|remains?|becomes?|will|also|both|still|now|the|left|do(?:es)?|has)\b\s*+)*+"
_UNCHANGED = (
    r"unchanged|unaffected|unmodified|(?:no|not|doesn't) (?:chang|affect|updat)|ditto|as before"
)
_SAME = re.compile(
    rf"(?i){_FILLER}(?:{_UNCHANGED}|same|idem|as (?:above|it is|is)|[-–—\"″]++\s*+$)|\s(?:stay|remain)s?\W*+$"
)
_END = r"\s*+(?:$|[,.;(!]|(?:and|so|as|since|because)\b)"
_EMPTY = re.compile(rf"(?i){_FILLER}(?:(?:the )?empty(?: set)?|none|null|phi|[#Ø∅Φϕ]){_END}")
_CUES = re.compile(
    rf"""(?ix)^\W*+(?:(?P<instance>instance\s*+\d*+\s*+:)|(?P<checking>checking:)
    |(?P<converged>(?:version\ ?space\ (?:has\ )?)?converged(?:\ to\ a\ single|\W*+$))
    |(?P<collapsed>language\ is\ insufficient))
    |\b(?:(?P<initial>initial|start|begin)|(?P<final>final|recap|summary|result|answer|conclu|in\ the\ end|learned|maximally\ specific\ h)
    |(?P<same>{_UNCHANGED.replace(" ", "[ ]")}|nothing\ changes|ignor|skip)
    |(?P<empty>collaps|space\ (?:is|became|becomes)\ (?:now\ )?empty|empty\ version|no\ (?:consistent\ |conjunctive\ )?hypothes[ie]s\ (?:is|fits|exists|left|remain|can|found)|no\ consistent|data\ (?:is|are)\ inconsistent|inconsistent\ (?:training\ )?data))"""
)
_ECHO = re.compile(
    r"(?i)example|instance|row|sample|input|\b[xde]_?\d|posit|negat|\b(?:yes|no)\b|[+-]\W*+$"
)


def statements(outline: Outline, vocabulary: Vocabulary, line: int) -> list[Statement | Cue]:
    found = _Reader(outline, vocabulary, line).read()
    initial: set[str] = set()
    final: set[str] = set()
    # "Final answer:" holds for the next S, the next G and the next h, or for a pair with no labels.
    for item in found:
        if isinstance(item, Statement) and item.members is not None and not item.is_echo:
            item.is_initial, item.is_final = (
                item.name in initial,
                item.name in final and not item.numbers,
            )
            if item.name != UNLABELLED:
                initial, final = initial - {item.name}, final - {item.name}
        elif isinstance(item, Cue) and item.kind in ("initial", "final", "example", "step"):
            names = {"S", "G", "h", UNLABELLED}
            initial = names if item.kind == "initial" else set()
            final = names if item.kind == "final" else set()
    return found


class _Reader:
    """Goes from one set of hypotheses to the next, and reads the words in the gap."""

    def __init__(self, outline: Outline, vocabulary: Vocabulary, line: int) -> None:
        self._text, self._finds = spelled_out(outline.text), iter(outline.finds)
        self._vocabulary = vocabulary
        self._found: list[Statement | Cue] = []
        self._line = line
        self._last: list[Statement] = []
        self._latest: dict[str, Statement] = {}
        self._is_column = False  # Whether the last set is listed under its label, a member a line.
        self._has_capitals = re.search(r"\b[SG][\W_]?\d*+\W? ?[=:]", self._text) is not None

    def read(self) -> list[Statement | Cue]:
        text, position = self._text, 0
        for piece in _PIECE.finditer(text):
            signs = re.sub(f"[^{SIGNS}]++", "", piece[0])
            members = list(islice(self._finds, len(signs)))
            tail = re.split(r"[\n\t]", text[piece.end() : piece.end() + 200], maxsplit=1)[0]
            self._piece(text[position : piece.start()], piece[0], signs, members, tail)
            self._line += _line_ends(piece[0])
            position = piece.end()
        self._gap(text[position:], has_piece=False)
        return self._found

    def _piece(self, gap: str, piece: str, signs: str, members: list[str], tail: str) -> None:
        is_set = len(piece) > 1
        if ROW not in signs and self._goes_on(gap, members, is_set, tail):
            self._line += _line_ends(gap)
            for statement in self._last:
                known = statement.members if self._is_column and _has_words(tail) else ()
                statement.members += [h for h in members if h not in known]  # type: ignore[operator]
        else:
            earlier, (lead, found) = self._last, self._gap(gap, has_piece=True)
            if not found and _ARROW.fullmatch(gap):  # S: ◊ → ◊
                found = [Label(s.name, max(s.numbers, default=None), s.in_words) for s in earlier]
            if lead.lstrip().startswith(MORE) and found[0].name in self._latest:
                self._last = [self._latest[found[0].name]]
                self._last[0].members += members  # type: ignore[operator]
                return
            if (
                self._vocabulary.is_nested
                and re.fullmatch(r"\nh\d* = ", gap)
                and earlier
                and earlier[0].name == "h"
                and earlier[0].numbers == tuple(f.number for f in found if f.number is not None)
            ):
                self._last = earlier  # With pairs, Find-S holds several.
                earlier[0].members += members  # type: ignore[operator]
                return
            self._is_column = (
                "\n" in gap[len(gap.rstrip(" \t-+•–·>0123456789.)")) - 1 :] and not is_set
            )
            if found:
                self._labelled(found, signs, members, is_set, lead)
            else:
                self._unlabelled(signs, members, is_set, lead, tail)
        if (
            self._last and not is_set and re.search(REMOVAL, tail)
        ):  # Listed, but perhaps struck out.
            self._found.append(Statement(self._line, PASSING, list(members)))

    def _goes_on(self, gap: str, members: list[str], is_set: bool, tail: str) -> bool:
        """Whether these are more members of the last set."""
        if not self._last or not members:
            return False
        last = self._last[0]
        is_boundary = last.name not in (UNLABELLED, "h")
        if _SAME_LINE.fullmatch(gap):
            return is_set == last.is_set and (is_boundary or (bool(gap.strip()) and not is_set))
        below = _NEXT_LINE.fullmatch(gap)
        if not below or not is_boundary or last.is_echo:
            return False
        if self._is_column:
            return not CHAIN.search(below["rest"]) or not below["rest"].rstrip().endswith(
                (":", "=")
            )
        is_listed = bool(below["bullet"] or below["rest"].rstrip().endswith(","))
        if not _SAME_LINE.fullmatch(below["rest"]) or _has_words(tail) or below["blank"]:
            return False
        is_next_step = self._is_row(members[0]) or "#" in members[0] or (is_set and not last.is_set)
        return is_listed or not is_next_step

    def _labelled(
        self, found: list[Label], signs: str, members: list[str], is_set: bool, lead: str
    ) -> None:
        if ROW in signs:  # Some programs keep the class in their hypothesis.
            rows = map(self._vocabulary.cells, members)
            members = [f"[{','.join(self._vocabulary.without_class(r) or r)}]" for r in rows]
        self._last = self._stated(found, members)
        for statement in self._last:
            statement.is_set = is_set
            statement.is_unread = bool(
                re.search(r"[\[{(<][^\]})>]*+$", lead[-200:].rpartition("=")[2])
            )
            self._latest[statement.name] = statement

    def _unlabelled(
        self, signs: str, members: list[str], is_set: bool, lead: str, tail: str
    ) -> None:
        self._last = []
        rows = [Cue(self._line, "row", self._vocabulary.cells(row)) for row in members[:1000]]
        if ROW in signs or (len(members) > 1 and all(map(self._is_row, members))):
            self._found += rows
            return
        is_alone = not (_has_words(tail) or ASIDE.search(lead) or MALFORMED in signs)
        name = UNLABELLED if is_alone else PASSING
        statement = Statement(self._line, name, members, is_set=is_set)
        statement.is_called_example = bool(_ECHO.search(lead.rpartition("\n")[2] + " " + tail))
        if len(members) == 1 and self._is_row(members[0]):
            statement.as_row = rows[0]
        self._found.append(statement)
        self._last = [statement]

    def _is_row(self, text: str) -> bool:
        return bool(self._vocabulary.numbers_of(self._vocabulary.cells(text)))

    def _stated(
        self, found: list[Label], members: list[str] | None, **more: Any
    ) -> list[Statement]:
        """One statement for each name among the labels."""
        stated = []
        for name in dict.fromkeys(label.name for label in found):
            own = [label for label in found if label.name == name]
            numbers = tuple(label.number for label in own if label.number is not None)
            copy = None if members is None else list(members)
            stated.append(
                Statement(self._line, name, copy, numbers, in_words=own[0].in_words, **more)
            )
        self._found += stated
        return stated

    def _gap(self, gap: str, has_piece: bool) -> tuple[str, list[Label]]:
        """Note what the words say. The last of them may lead up to the hypotheses that follow."""
        sentences = [s for s in _SENTENCE.finditer(gap) if re.search(r"\w", s[0])]
        last_words = [s for s in sentences if _WORD.search(s[0])][-1:]
        lead, found, counted = "", [], 0
        for sentence in sentences:
            self._line += _line_ends(gap[counted : sentence.start()])
            counted = sentence.start()
            leads = has_piece and sentence in last_words
            is_title = leads and "\n" in gap[sentence.end() :]
            is_tail = sentence.start() == 0 and bool(self._found)
            if not is_tail or leads:
                self._cues(sentence[0], 200 if leads and not is_title else 40, is_tail and is_title)
            if leads:
                lead = sentence[0] + ("" if is_title else gap[sentence.end() :])
                found = self._chains(lead, leads=True, is_title=is_title)
                lead += gap[sentence.end() :] if is_title else ""
            else:
                self._chains(sentence[0], leads=False, is_title=False)
        self._line += _line_ends(gap[counted:])
        return lead, found

    def _cues(self, sentence: str, reach: int, is_remark: bool) -> None:
        if is_remark:
            return
        kinds = dict.fromkeys(str(match.lastgroup) for match in _CUES.finditer(sentence))
        if "empty" in kinds and re.search(
            r"(?i)\b(?:not|never|if|unless|would|without)\b|n't", sentence
        ):
            del kinds["empty"]
        numbered = headings(sentence, reach)
        self._found += (Cue(self._line, kind, number) for kind, number in numbered.items())
        self._found += (Cue(self._line, kind) for kind in kinds if kind != "final" or not numbered)

    def _chains(self, sentence: str, leads: bool, is_title: bool) -> list[Label]:
        """Note each boundary that it gives in words, and return the labels of what follows."""
        chains = [
            c
            for c in CHAIN.finditer(sentence)
            if not (self._has_capitals and re.match(r"[sg]_?\d", c[0]))
        ]
        chosen = introducing(sentence, chains, is_title) if leads else None
        if chosen and is_title and self._is_complete(chosen):
            chosen = None
        for chain in chains:
            if chain is not chosen and not is_in_passing(chain):
                self._without_hypotheses(chain)
        if chosen is None:
            return []
        found = labels(chosen[0])
        is_pair = len({label.name for label in labels(chosen["listed"])}) > 1
        return [] if is_pair and "both" not in sentence else found

    def _is_complete(self, chain: re.Match[str]) -> bool:
        text, end = chain.string, chain.end()
        if text.rstrip().endswith((":", "=")):
            return False
        return bool(chain["equal"] or _SAME.match(text, end) or _EMPTY.match(text, end))

    def _without_hypotheses(self, chain: re.Match[str]) -> None:
        text, end, found = chain.string, chain.end(), labels(chain[0])
        rest = text[end : end + 200]
        if _EMPTY.match(text, end):
            self._stated(found, [])
        elif chain["equal"] and (re.match(_END, rest) or _SAME.match(rest)):
            is_forwards = found[0].name == found[-1].name and (found[0].number or 0) < (
                found[-1].number or 0
            )
            source = found.pop(0 if is_forwards else -1)
            self._stated(found, None, equals=source)
        elif _SAME.match(text, end):
            self._stated(found, None)
        elif chain["equal"] or re.match(r"\s*+[=:]", rest):
            if chain["equal"] or re.match(r"\s*+[=:]\s*+(?:[\[{(<⟨]|.*\?)", rest):
                self._stated(found[:1], [], is_unread=True)
            elif found[0].name != "h":
                self._found.append(Statement(self._line, PASSING, []))


def _has_words(tail: str) -> bool:
    """Whether a sentence goes on after the hypotheses. A remark in brackets does not count."""
    return bool(_WORD.search(re.sub(rf"{_REMARK}|(?:#|%|//) .*|\b(?:and|or)\b", "", tail)))


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count(WRAP)
