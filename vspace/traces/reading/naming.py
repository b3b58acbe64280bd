"""Which learner a text is about, and which boundary each statement gives."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from vspace.text import taken_apart
from vspace.traces.reading.amendments import drop_announcements, subtract
from vspace.traces.reading.statements import ASIDE, IGNORED, UNLABELLED, Statement
from vspace.traces.reading.vocabulary import Vocabulary
from vspace.traces.runs import ANYTHING, NOTHING, Learner, canonical, doubt

_LABEL_THEM = "Put S = or G = before each set, or h = for Find-S."


def named(
    stated: list[Statement],
    text: str,
    vocabulary: Vocabulary,
    asked: Learner | None,
    only_the_end: bool,
) -> Learner:
    """Leaves no statement unlabelled, and none with the other learner's names."""
    _number_chains(stated, len(vocabulary.rows))
    _name_unlabelled(stated, vocabulary, only_the_end)
    _drop_padding([s for s in stated if s.name == "G" and s.members], vocabulary.width)
    _drop_recalled_start(stated)
    _join_numbered_members(stated)
    _follow_references(stated)
    drop_announcements(stated)
    S, G, h = ([s for s in stated if s.name == name and s.is_given] for name in "SGh")
    is_worded = all(s.in_words for s in S)
    learner = asked or (None if len(G) > 1 else _mentioned_learner(text, is_worded))
    # Many Find-S programs begin by printing the most general hypothesis, too.
    is_decoration = len(G) == 1 and _is(ANYTHING, G[0]) and is_worded and len(S + h) > 1
    if G and not (is_decoration and (h[-1].line > G[0].line if h else learner == "find-s")):
        _rename(stated, {"h": IGNORED if S else "S"})
    elif (h and is_worded) or (S and learner == "find-s"):
        _rename(stated, {"S": "h", "G": IGNORED})
        _reconcile(S, h, vocabulary.is_nested)
        return "find-s"
    elif S and is_worded and learner is None:
        problem = "this could be Find-S's hypothesis, or an S with no G."
        raise doubt(S[0].line, f"{problem} Say which with `algorithm`.")
    _rename(stated, {"h": IGNORED})
    return "candidate-elimination"


def _reconcile(specific: list[Statement], plain: list[Statement], is_nested: bool) -> None:
    """Find-S's text may say both "specific hypothesis" and just "hypothesis"."""
    if not specific or not plain:
        return
    for statement in plain:
        if len(statement.members or ()) > 1 and not is_nested:
            raise doubt(statement.line, f"these may be the members of G. {_LABEL_THEM}")
    first, last = specific[0], plain[-1]
    if first.line > last.line and first.members == last.members and not first.numbers:
        first.is_final = True


def _mentioned_learner(text: str, is_worded: bool) -> Learner | None:
    """It settles only how to take an answer that has no G."""
    if re.search(r"(?i)\bfind[-_ ]?s\b", text):
        return "find-s"
    if re.search(r"(?i)boundar|candidate.elim", text):
        return "candidate-elimination"
    is_maximal = re.search(r"(?i)(?:maximally|most)[ _]specific[ _]hypothesis", text)
    return "find-s" if is_maximal and is_worded else None


def _number_chains(stated: list[Statement], rows: int) -> None:
    """In "S: ◊ → ◊ → ◊", a link for every example makes them the steps."""
    for last in stated:
        links = last.links or []
        if last.is_boundary and not last.numbers and len(links) > 2 and len(links) - rows in (0, 1):
            for number, link in enumerate(links, rows + 1 - len(links)):
                link.name, link.numbers = last.name, (number,)


def _is(extreme: str, statement: Statement) -> bool:
    return {canonical(h) for h in (statement.members or ())[:50]} == {extreme}


def _rename(stated: Sequence[Statement], names: dict[str, str]) -> None:
    for statement in stated:
        statement.name = names.get(statement.name, statement.name)


def _name_unlabelled(stated: list[Statement], vocabulary: Vocabulary, only_the_end: bool) -> None:
    """Hypotheses with no label are the steps, if no more than the start and the end have one."""
    labelled = [s for s in stated if s.name in ("S", "G", "h") and s.is_given]
    ends = [s for s in labelled if not (s.is_initial or _is(NOTHING, s) or _is(ANYTHING, s))]
    loose = _without_echoes([s for s in stated if s.name == UNLABELLED], vocabulary)
    loose = [s for s in loose if not ends or s.line < ends[-1].line]
    has_labels = max(Counter(s.name for s in labelled).values(), default=0) > 2
    _rename(stated, {UNLABELLED: ASIDE})
    if not loose or has_labels or (ends and (len(loose) < 2 or only_the_end)):
        return
    if any(s.name == "G" and not _is(ANYTHING, s) for s in labelled) or _shows_a_G(loose):
        _pair(loose)
    else:
        _rename(loose, {ASIDE: "h"})
        if len(ends) == 1 and not ends[0].numbers and ends[0].members == loose[-1].members:
            ends[0].is_final = True  # The only one with a label repeats the last step.
    for statement in (s for s in loose if s.is_boundary):
        statement.as_row = None


def _without_echoes(loose: list[Statement], vocabulary: Vocabulary) -> list[Statement]:
    """Less the data: rows that are called examples, or that come in order at even intervals."""
    # In "Example 3: <?,red>" the heading is all that stands before Find-S's hypothesis.
    called = [s for s in loose if s.is_called_example]
    if (
        all(s.as_row for s in called)
        or len({tuple(s.members or ()) for s in called if s.as_row}) > 1
    ):
        loose = [s for s in loose if not s.is_echo]
    everything, positives = range(1, len(vocabulary.rows) + 1), vocabulary.positives
    loose = _without(loose, everything, 1, vocabulary)
    if any(len(s.members or ()) != 1 or _is(ANYTHING, s) for s in loose[:9]):  # There is a G.
        return _without(loose, everything, 3, vocabulary)
    loose = _without(loose, positives, 1, vocabulary)
    return _without(_without(loose, everything, 2, vocabulary), positives, 2, vocabulary)


def _without(
    loose: list[Statement], rows: Sequence[int], interval: int, vocabulary: Vocabulary
) -> list[Statement]:
    """Less these rows, if they stand so far apart. Echoes at each step may end at a collapse."""
    for start in range(6):
        places = range(start, len(loose), interval)[: len(rows)]
        echoes = [loose[place].as_row for place in places]
        is_whole = len(places) == len(rows) or interval == 3
        differ = len({vocabulary.rows[k - 1] for k in rows[: len(places)]}) > 1
        if len(places) < 2 or not is_whole or not (differ or interval == 3):
            continue
        if all(
            e and k in vocabulary.numbers_of(e.value) for k, e in zip(rows, echoes, strict=False)
        ):
            return [s for place, s in enumerate(loose) if place not in places]
    return loose


def _generality(statement: Statement) -> int:
    members = statement.members or []
    if len(members) != 1:
        return 10**9 if members else 0
    return -1 if canonical(members[0]) == NOTHING else taken_apart(members[0]).count("?")


def _shows_a_G(loose: list[Statement]) -> bool:
    """Find-S has one hypothesis, of one form, which never gets more specific but by a slip."""
    falls = sum(_generality(a) > _generality(b) for a, b in pairwise(loose))
    first = loose[0]
    is_end = len(loose) == 2 and not _is(NOTHING, first) and (first.is_set or not first.as_row)
    return (
        any(len(s.members or ()) != 1 or s.is_set != loose[0].is_set for s in loose)
        or falls > (0 if any(_is(ANYTHING, s) for s in loose) else 1)
        or is_end
    )


def _pair(loose: list[Statement]) -> None:
    """S and G in turn. G is the more general, and may be the only one that is printed as a set."""
    pairs = list(zip(loose[::2], loose[1::2], strict=False))
    gaps = (_generality(b) - _generality(a) for a, b in pairs if a.members and b.members)
    names = "SG" if next(filter(None, gaps), 1) > 0 else "GS"
    specific = loose[names.index("S") :: 2]
    if len(loose) % 2 == 0 and len({s.is_set for s in specific if s.members}) < 2:
        for index, statement in enumerate(loose):
            statement.name = names[index % 2]
        return
    found = [(a, b) for a, b in pairwise(loose) if b.is_set and not a.is_set]
    if not found or len(found) != sum(s.is_set for s in loose):
        raise doubt(loose[0].line, f"these hypotheses do not pair up as S and G. {_LABEL_THEM}")
    for S, G in found:
        S.name, G.name = "S", "G"


def _drop_padding(general: list[Statement], width: int) -> None:
    """Many programs keep G as a square, whose unused rows are all ?."""
    squares = [s for s in general if width <= len(s.members or ()) <= width + 1]
    rows = [[h for h in s.members or () if canonical(h) != ANYTHING] for s in squares]
    is_padded = any(len(s.members or ()) - len(r) > 1 for s, r in zip(squares, rows, strict=True))
    if is_padded or (len(general) == len(squares) and all(map(_is_diagonal, squares))):
        for statement, used in zip(squares, rows, strict=True):
            statement.members = used or [ANYTHING]


def _is_diagonal(statement: Statement) -> bool:
    rows = enumerate(map(taken_apart, statement.members or ()))
    return all(cell == "?" for i, row in rows for j, cell in enumerate(row) if i != j)


def _drop_recalled_start(stated: list[Statement]) -> None:
    """As in "we started from G = {<?,?>}", after the last real one."""
    for name, start in (("S", NOTHING), ("G", ANYTHING), ("h", NOTHING)):
        given = [s for s in stated if s.name == name and s.is_given]
        if len(given) > 1 and not _is(start, given[-2]):
            last = given[-1]
            if last.is_initial and not last.numbers and _is(start, last):
                last.name = IGNORED


def _join_numbered_members(stated: list[Statement]) -> None:
    """Where S never gets past its first number, G1 and G2 are the members of one G."""
    S, G = ([s for s in stated if s.name == name] for name in "SG")
    if len({s.numbers for s in S}) != 1 or S[0].numbers not in ((), (0,), (1,)):
        return
    if not G or not all(len(s.numbers) == len(s.members or ()) == 1 for s in G):
        return
    firsts = [s for s in G if s.numbers == G[0].numbers]
    is_repeated = bool(S[0].numbers) and len(S) == len(firsts) > 2
    is_no_start = not _is(ANYTHING, G[0]) and (len(G) > 1 or not _is(NOTHING, S[0]))
    if is_repeated or (len(S) == len(firsts) == 1 and is_no_start):
        whole, first = G[0], G[0].numbers
        for statement in G[1:]:
            if statement.numbers == first:
                whole = statement
            else:
                whole.add(statement.members or [])
                statement.name = IGNORED
        for statement in (*S, *G):
            statement.numbers = ()


def _follow_references(stated: list[Statement]) -> None:
    """G3 = G2 gets the members of G2. One whose G2 is nowhere given stays as it was."""
    numbered: dict[tuple[str, int | None], list[str] | None]
    numbered = {("S", 0): [NOTHING], ("G", 0): [ANYTHING]}
    numbered |= {(s.name, n): s.members for s in stated if s.is_given for n in s.numbers}
    latest: dict[str, list[str] | None] = {}
    for statement in stated:
        if source := statement.equals:
            is_other = source.name != statement.name or statement.less
            other = latest.get(source.name) if is_other else None
            statement.members = numbered.get((source.name, source.number), other)
            if statement.less:
                subtract(statement, statement.less)
            for number in statement.numbers:
                numbered.setdefault((statement.name, number), statement.members)
        if statement.is_given:
            latest[statement.name] = statement.members
