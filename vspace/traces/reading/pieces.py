"""The sets of hypotheses in an outline, and whether one goes on from the one before."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from vspace.traces.reading.cues import cues
from vspace.traces.reading.labels import CHAIN, REASONING
from vspace.traces.reading.outline import WRAP, Outline
from vspace.traces.reading.statements import UNLABELLED, Statement
from vspace.traces.reading.tuples import SIGNS

_SIGN = f"[{SIGNS}]"
_REMARK = rf"\((?=[^(){SIGNS}\n]*?[a-zA-Z])[^(){SIGNS}\n]*+\)"
_BETWEEN = rf"(?:[\s,;&∪|✓✔✗✘❌]|\b(?:and|or|also)\b|{_REMARK})*+"
_SET = rf"[\[{{(](?:{_BETWEEN}(?:{_SIGN}|[\[{{(]\s*+{_SIGN}\s*+[\]}})]))++{_BETWEEN}[\]}})]"
_EMPTY_SET = (
    r"[\[{(]\s*+(?:\[\]|\{\})\s*+[\]})]|\[[\s,]*+\]|\{[\s,]*+\}|\b(?:set|list)\(\)"
    r"|Empty DataFrame\s.*\s.*"
    r"|(?m:^[ \t•-]*+\(?(?i:[∅Ø]|empty|none|null)\)?$)"
)
_PIECE = re.compile(rf"[\[{{(]{_SET}[\]}})]|{_SET}|{_SIGN}|{_EMPTY_SET}")
_STRUCK_OUT = re.compile(
    r"(?i) *+(?:[✗✘❌]|\((?:remov|dropp|discard|reject|delet|eliminat|prun)ed(?:\)|[:,;]| because))"
)
_WORD = re.compile(r"[^\W\d_]")


class Piece(NamedTuple):
    """One hypothesis, or several in brackets."""

    gap: str
    """The text since the piece before."""
    text: str
    signs: str
    members: list[str]
    tail: str
    """The start of what follows it on its line."""

    @property
    def is_set(self) -> bool:
        return len(self.text) > 1

    @property
    def is_in_a_sentence(self) -> bool:
        """Whether words go on after it. A remark in brackets or a comment does not count."""
        return has_words(re.sub(rf"{_REMARK}|(?:#|%|//) .*|\b(?:and|or)\b", "", self.tail))

    @property
    def starts_its_line(self) -> bool:
        _, line_end, start = self.gap.rpartition("\n")
        return bool(line_end) and not has_words(start)


def has_words(text: str) -> bool:
    return _WORD.search(text) is not None


def line_ends(text: str) -> int:
    return text.count("\n") + text.count(WRAP)


def pieces(outline: Outline) -> Iterator[Piece]:
    """The last one has no text, and holds the gap up to the end."""
    text, finds, position = outline.text, iter(outline.finds), 0
    for match in _PIECE.finditer(text):
        signs = re.sub(f"[^{SIGNS}]++", "", match[0])
        members = list(islice(finds, len(signs)))
        tail = re.split(r"[\n\t]|\.\s+[A-Z]", text[match.end() : match.end() + 200], maxsplit=1)[0]
        if _STRUCK_OUT.search(match[0]) or (signs == match[0] and _STRUCK_OUT.match(tail)):
            afters = re.split(_SIGN, match[0] + tail)[1:]
            members = [h for h, a in zip(members, afters, strict=False) if not _STRUCK_OUT.match(a)]
        yield Piece(text[position : match.start()], match[0], signs, members, tail)
        position = match.end()
    yield Piece(text[position:], "", "", [], "")


def goes_on(last: Statement, piece: Piece, is_column: bool, may_be_next_step: bool) -> bool:
    """Whether the piece holds more members of the last set.

    It mostly does, as to drop a member in silence could make a wrong answer right.
    """
    rest, line_end, below = piece.gap.partition("\n")
    words = re.sub(rf"{_REMARK}|\b(?:and|or|also|plus|as well as)\b", "", rest)
    if not piece.signs or last.is_echo or CHAIN.search(words) or "\t" in words.strip("\t"):
        return False
    if last.name in (UNLABELLED, "h"):  # Here the next one is G, or the next step's.
        return bool(re.fullmatch(r" *+(?:,|,? and) *+", piece.gap)) and not (
            piece.is_set or last.is_set
        )
    if not line_end:
        return _goes_on_in_line(last, piece, words, may_be_next_step)
    start = re.sub(r"\b(?:and|or|also|plus|as well as)\b", "", below)
    if has_words(start) or (has_words(words) and not is_column):
        return False
    sign = re.fullmatch(r"\s*+\(?([+-])\)? *+", below)
    if sign and may_be_next_step and not (is_column and sign[0].strip() == "-"):
        return False  # The next example, with its class in front.
    is_open = bool(re.search(r"(?:,|\band)\s*+$", rest)) and not last.is_set
    is_listed = (
        is_column or piece.gap.rstrip(" \n").endswith(",") or below.rpartition("\n")[2] != ""
    )
    is_apart = last.is_set and not piece.is_set and "\n" in below and not is_listed
    if is_apart or (piece.is_in_a_sentence and not is_column and not is_open):
        return False
    is_numbered_step = may_be_next_step and not is_column and re.search(r"\d", below)
    is_G_alone = piece.is_set and not last.is_set and last.name == "S"
    return not is_numbered_step and (is_listed or not (may_be_next_step or is_G_alone))


def _goes_on_in_line(last: Statement, piece: Piece, words: str, may_be_row: bool) -> bool:
    if piece.is_set != last.is_set or re.search(r"[=→>\\∖]|-(?!\w)|^\s*+to\s*+$", words):
        return False
    if not has_words(words):
        is_remark = "(" in words and re.search(rf"{REASONING.pattern}|\btoo \w", piece.tail)
        return "." not in words and not is_remark
    is_new_sentence = re.search(r"[.!?:]", words) or cues(words, 0, len(words))
    is_next_item = re.search(r"(?:,|\band)\s*+$", piece.gap) or not REASONING.search(words)
    return bool(is_next_item) and not (
        is_new_sentence or may_be_row or last.is_set or not last.is_boundary
    )
