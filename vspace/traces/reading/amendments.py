"""Sentences that change a boundary without stating it: removals, additions, and what is left."""

import re
from bisect import bisect_right

from vspace.traces.reading.labels import CHAIN, REMOVAL, Label, labels
from vspace.traces.reading.statements import IGNORED, MINUS, Statement, stated
from vspace.traces.reading.tuples import SIGNS
from vspace.traces.runs import doubt

_G = Label("G", None, in_words=False)
_DENIAL = re.compile(r"(?i)\bnot\b|n't|would|could|\bif\b")
_ALSO = re.compile(r"(?i)\balso\b|\btoo\W*+$|as well|in addition|another")
_MORE_MEMBERS = rf"(?:[{SIGNS},\s]|and)*+"
_FROM = re.compile(rf"(?i){_MORE_MEMBERS}(?P<passive>(?:is|are) \w++ )?from (?:the )?")
_REMOVE = re.compile(r"(?i)\b(?:remove|drop|discard|delete|prune|eliminate)\W*+$")
_NEW_CLAUSE = re.compile(
    r"(?i)\b(?:so|therefore|thus|hence|now|new|becomes?)\b|;|[,:] (?=\w+ ?[=:])"
)
_NOT_NOW = re.compile(
    r"(?i)\b(?:if|would|could|might|old|previous|used to|cannot|can't|tempting|at first|suppose"
    r"|instead of|rather than|because|never|before (?:prun|remov|this))\b|^\W*+check"
)
_WHAT_IS_LEFT = re.compile(
    r"(?i)after (?:prun|remov|drop|discard|filter|elimin|check|compar)|\bkeep|\bkept|\bremain"
    r"|\bleav(?:es|ing)|\bleft|\bgiv(?:es|ing)|we get|surviv|\bonly|\bpruned"
)


def is_hypothetical(lead: str, tail: str) -> bool:
    """As in "if we had kept G = ◊" or "the old G = ◊", which do not say what G is now."""
    clause = _NEW_CLAUSE.split(lead[-200:])[-1]
    is_withdrawn = re.match(r"(?i)\W*+(?:would|but that would)\b", tail)
    return bool(_NOT_NOW.search(clause) or is_withdrawn or "(before" in lead)


def is_addition(sentence: str) -> bool:
    """As in "G also contains ◊"."""
    is_denied = _DENIAL.search(sentence) or REMOVAL.search(sentence) or " but " in sentence
    is_named = re.search(r"\b[SG]\d*+\b|boundary", sentence)
    return bool(is_named and _ALSO.search(sentence) and not is_denied)


def removals(lead: str, tail: str, line: int, members: list[str]) -> list[Statement]:
    """From "G4 = G3 - ◊" or "remove ◊ from G": the boundary that is left."""
    for chain in CHAIN.finditer(lead):
        if chain["equal"] and MINUS.fullmatch(lead[chain.end() :][:9]):
            *found, source = labels(chain[0])
            return stated(found, line, None, equals=source, less=members)
    said = _FROM.match(tail)
    if said and (named := CHAIN.match(tail, said.end())):
        source = labels(named[0])[0]._replace(number=None)
        is_removal = REMOVAL.search(said["passive"] or lead[-30:])
    else:
        source, is_removal = _G, _REMOVE.search(lead[-30:])
    if not is_removal or _DENIAL.search(lead):
        return []
    is_pruning = source == _G and bool(re.search(r"\bS\d*+\b", lead + tail))
    return stated([source], line, None, equals=source, less=members, is_pruning=is_pruning)


def is_what_is_left(lead: str, members: list[str], G: Statement | None) -> bool:
    """As in "after pruning: {◊}", with some members of the last G."""
    last = _folded(G.members if G else None)
    is_said = _WHAT_IS_LEFT.search(lead) and not re.search(r"(?i)would|could|\bif\b", lead)
    return bool(is_said and last) and _folded(members) <= last


def subtract(statement: Statement, less: list[str]) -> None:
    """To remove what is not there says nothing that we can follow."""
    members = {h.casefold(): h for h in statement.members or ()}
    if all(members.pop(h.casefold(), None) for h in less):
        statement.members = list(members.values())
        statement.equals = None if statement.is_pruning else statement.equals
    elif statement.numbers:
        statement.members, statement.is_unread = [], True
    else:
        statement.name, statement.members = IGNORED, None


def drop_announcements(stated: list[Statement]) -> None:
    """Pruning that leads to the next G belongs to that one's step, and does not amend the last."""
    following: Statement | None = None
    for statement in reversed([s for s in stated if s.name == "G" and s.members is not None]):
        if statement.less and following is None:
            statement.equals = None  # The last word on G.
        if statement.is_pruning and following and following.is_spelled_out:
            is_same = _folded(following.members) == _folded(statement.members)
            if is_same and following.line - statement.line < 3:
                statement.name = IGNORED
        following = statement


def doubt_additions(stated: list[Statement]) -> None:
    """A member that a sentence adds must stand in a boundary nearby, or we would miss it."""
    given = [s for s in stated if s.is_boundary and s.members is not None]
    lines = [s.line for s in given]
    for aside in (s for s in stated if s.is_addition and not s.is_boundary and not s.as_row):
        at = bisect_right(lines, aside.line)
        near = set[str]().union(*(_folded(s.members) for s in given[max(0, at - 2) : at + 2]))
        if at and not _folded(aside.members) <= near:
            raise doubt(aside.line, "this may or may not add a member. List each set in full.")


def _folded(members: list[str] | None) -> set[str]:
    return {h.casefold() for h in members or ()}
