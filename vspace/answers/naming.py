"""Which learner an answer is about, and which boundary each hypothesis with no label belongs to."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

from vspace.answers.choices import Chooser
from vspace.answers.claims import Claim, Heading, Statement, Verb, is_an_instance
from vspace.answers.members import cells_of
from vspace.answers.vocabulary import Vocabulary
from vspace.text import taken_apart
from vspace.traces.runs import ANYTHING, NOTHING, Learner, canonical, doubt

Claims = dict[int, Claim]
"""Some claims, by their places among the statements."""

_ANNOUNCING = {"colon", "newline"}
_LABEL_THEM = "Put S = or G = before each set, or h = for Find-S."


class Naming:
    """It changes the statements in place. One that is dropped becomes None."""

    def __init__(self, said: Sequence[Statement], vocabulary: Vocabulary, chooser: Chooser) -> None:
        self._said: list[Statement | None] = list(said)
        claims = {i: claim for i, claim in enumerate(said) if isinstance(claim, Claim)}
        self._places = [i for i, claim in claims.items() if claim.verb != "words"]
        self._has_unknown_words = any("unknown" in claim.words for claim in claims.values())
        self._vocabulary, self._chooser = vocabulary, chooser
        self.unjudged: set[int] = set()

    def statements(self) -> list[Statement]:
        return [statement for statement in self._said if statement]

    def learner(self, asked: Learner | None, mentions_find_s: bool, only_the_end: bool) -> Learner:
        self._drop_the_data()
        self._mark_examples()
        learner = self._name(asked, mentions_find_s, only_the_end)
        self._mark_loose_rows()
        self._drop_padding()
        self._join_numbered_members()
        return learner

    def _claims(self) -> Claims:
        """Those that have a label or a hypothesis, or tell of a collapse."""
        return {i: claim for i in self._places if isinstance(claim := self._said[i], Claim)}

    def _given(self, name: str) -> Claims:
        """Also "G shrinks to {...}", whose verb we do not know."""
        return {
            i: claim
            for i, claim in self._claims().items()
            if claim.name == name and (claim.verb == "is" or claim.members)
        }

    def _loose(self) -> Claims:
        return {
            i: claim
            for i, claim in self._claims().items()
            if not claim.name and "value" in claim.words and (claim.members or claim.is_set)
        }

    def _rows(self, claim: Claim) -> tuple[int, ...]:
        cells = claim.example or (cells_of(claim.members[0]) if len(claim.members) == 1 else ())
        return self._vocabulary.row_numbers(cells)

    # The data, which an answer may repeat

    def _drop_the_data(self) -> None:
        vocabulary = self._vocabulary
        values = {i: c for i, c in self._claims().items() if c.members or c.gives}
        for index, claim in values.items():
            rows = (vocabulary.row_numbers(cells_of(member)) for member in claim.members)
            if not claim.name and len(claim.members) > 1 and all(rows):
                self._said[index] = None
        for wanted in (range(1, len(vocabulary.rows) + 1), vocabulary.positives):
            if len({vocabulary.rows[number - 1] for number in wanted}) > 1:
                self._drop_listed(wanted, values)
            # A list of the positives stands before the run, which has some of them as its S.
            values = dict(islice(self._loose().items(), len(vocabulary.positives) + 1))

    def _drop_listed(self, wanted: Sequence[int], values: Claims) -> None:
        """Drop these rows where they stand one after the other, all in the same form."""
        run: list[int] = []
        for index, claim in values.items():
            numbers = () if claim.name else self._rows(claim)
            is_alike = not run or _form(values[run[-1]]) == _form(claim)
            if not (is_alike and wanted[len(run)] in numbers):
                run = []
            if wanted[len(run)] in numbers:
                run.append(index)
            if len(run) == len(wanted):
                self._drop(run)
                run = []

    def _mark_examples(self) -> None:
        """In "Example 3: <?,red>" the word is a heading, and the value is Find-S's hypothesis."""
        called = {i: claim for i, claim in self._claims().items() if claim.example}
        rows = {self._rows(claim) for claim in called.values()}
        is_data = () not in rows or len(rows) > 2 or all(map(is_an_instance, called.values()))
        for index, claim in called.items():
            if "row" in claim.words or (is_data and (self._rows(claim) or is_an_instance(claim))):
                self._mark_row(index, claim)

    def _mark_row(self, index: int, claim: Claim) -> None:
        self._said[index] = Heading("row", claim.line, self._rows(claim), claim.example)
        if not self._rows(claim):
            self.unjudged.add(claim.line)

    def _mark_loose_rows(self) -> None:
        last: Claim | None = None
        for index, claim in self._claims().items():
            is_listed = last and last.is_bulleted and not last.is_set and claim.is_bulleted
            if claim.gives:
                last = claim
            elif not is_an_instance(claim) or (claim.verb == "bare" and is_listed):
                continue
            elif claim.name is None and (claim.verb == "bare" or not self._rows(claim)):
                self._mark_row(index, claim)
            elif self._rows(claim) and (claim.name is None or claim.verb in ("unclear", "deny")):
                self._said[index] = claim._replace(
                    verb="unclear" if claim.name else "words", members=()
                )

    def _without_echoes(self, loose: Claims) -> Claims:
        """Less the rows that a program prints in their order, each before its step."""
        everything = range(1, len(self._vocabulary.rows) + 1)
        indexes = list(loose)
        has_a_G = any(len(c.members) != 1 or _is(ANYTHING, c) for c in list(loose.values())[:9])
        ways = [(everything, 3)] if has_a_G else [(everything, 2), (self._vocabulary.positives, 2)]
        if not has_a_G and len(loose) < 2 * len(everything) + 1:
            loose = self._without_all_rows(loose)
            indexes = list(loose)
        for rows, interval in ways:
            for start in range(6):
                echoes = dict(zip(indexes[start::interval], rows, strict=False))
                differ = len({self._vocabulary.rows[k - 1] for k in echoes.values()}) > 1
                is_enough = len(echoes) > 1 if has_a_G else len(echoes) == len(rows) and differ
                others = {loose[i].wording for i in indexes[start + 1 :: interval]} - {""}
                is_enough = is_enough and sum(loose[i].wording in others for i in echoes) < 2
                if is_enough and all(k in self._rows(loose[i]) for i, k in echoes.items()):
                    for index in echoes:
                        self._mark_row(index, loose[index])
                    return {i: claim for i, claim in loose.items() if i not in echoes}
        return loose

    def _without_all_rows(self, loose: Claims) -> Claims:
        """Find-S may print every row, and its hypothesis only after some of them."""
        echoes: list[int] = []
        for index, claim in loose.items():
            echoes += [index] * (len(echoes) + 1 in self._rows(claim))
        if len(echoes) < max(3, len(self._vocabulary.rows)) or len(set(self._vocabulary.rows)) < 3:
            return loose
        for index in echoes:
            self._mark_row(index, loose.pop(index))
        return loose

    # The learner

    def _name(self, asked: Learner | None, mentions_find_s: bool, only_the_end: bool) -> Learner:
        S, G, h = map(self._given, "SGh")
        loose = {i: c for i, c in self._loose().items() if c.verb not in ("remove", "deny")}
        has_an_S = any(not claim.is_named_in_words for claim in S.values())
        is_find_s = mentions_find_s and (not has_an_S or not G or asked is None)
        if h and asked == "find-s" and not all(c.is_named_in_words for c in h.values()):
            self._set_aside([*S, *G])
            return "find-s"
        if len(G) < 3 and all(
            self._is_aside(c, S, bool(h or loose), is_find_s) for c in G.values()
        ):
            self._set_aside(list(G))
            G = {}
        if S and G:
            self._demote(h)
            self._name_the_other(S, G, loose)
            self._name_steps_before_the_end(S, G, only_the_end)
            return "candidate-elimination"
        loose = self._without_echoes(loose)
        about_G = [c for c in self._claims().values() if c.name == "G" and "label" in c.words]
        is_G_named = len(about_G) > 2 or any(c.remark & {"equals", "colon"} for c in about_G)
        is_G_named = is_G_named or bool(about_G and len(loose) == 1 and not (S or h))
        is_G_named |= any(
            c.name == "G" and c.remark - {"filler"} == _ANNOUNCING for c in self._claims().values()
        )
        is_G_loose = not (S or h) and len(loose) > 1 and _shows_a_G(list(loose.values()))
        if is_G_named and not (G or is_find_s or is_G_loose):  # Its value is told in words.
            return "candidate-elimination"
        if G or (S and len(loose) == len(S) and _shows_a_G([*S.values(), *loose.values()])):
            other = h or (loose if len(loose) == len(G or S) else {})
            self._rename(other, "S" if G else "G")
            if not other and len(loose) > 3:
                self._pair(loose)
            return "candidate-elimination"
        has_an_end = any(not _is(NOTHING, claim) for claim in S.values())
        if has_an_end and 0 < len(loose) < 4 and _shows_a_G([*S.values(), *loose.values()]):
            return "candidate-elimination"
        may_be_pairs = loose and not h and (len(loose) > 3 or not has_an_end)
        if may_be_pairs and self._is_paired(loose, bool(S), asked):
            return "candidate-elimination"
        is_S_alone = S and not h and (has_an_end or not loose)
        if is_S_alone and not self._is_S_find_s(S, has_an_S, asked, mentions_find_s):
            return "candidate-elimination"
        return self._as_find_s(S, h, loose) if S or h or loose else "candidate-elimination"

    def _is_aside(self, G: Claim, S: Claims, has_others: bool, is_find_s: bool) -> bool:
        """Whether the only G stands beside an answer that is whole without it."""
        is_worded = all(claim.is_named_in_words for claim in S.values())
        if _is(ANYTHING, G):  # Many Find-S programs begin with the most general hypothesis.
            steps = [claim for claim in S.values() if not _is(NOTHING, claim)]
            return is_worded and (len(steps) > 1 or (has_others and (not steps or is_find_s)))
        if G.is_understood or G.is_named_in_words or not (is_worded or is_find_s):
            return False
        options = {"is a remark": True, "gives G": False}
        return bool(S or has_others) and self._chooser.choose(G.line, options)

    def _name_the_other(self, S: Claims, G: Claims, loose: Claims) -> None:
        """One boundary may have a label that we do not know, in the same words at each step."""
        wordings = Counter(claim.wording for claim in loose.values() if claim.verb == "unclear")
        others = {index: claim for index, claim in loose.items() if claim.verb == "unclear"}
        if max(wordings.values(), default=0) > 2 and len(others) == abs(len(S) - len(G)):
            self._rename(others, "S" if len(S) < len(G) else "G")

    def _name_steps_before_the_end(self, S: Claims, G: Claims, only_the_end: bool) -> None:
        """A program may label only its start and its end."""
        if sum(claim.gives and claim.name == "S" for claim in self._claims().values()) > 2:
            return
        later = (i for i, c in S.items() if c.place != "start" and not _is(NOTHING, c))
        end = max(later, default=len(self._said))
        loose = {i: claim for i, claim in self._loose().items() if i < end}
        is_printed = sum(claim.verb == "bare" for claim in loose.values()) * 2 >= len(loose)
        has_an_end = end < len(self._said)
        if len(loose) > 3 and is_printed and not (only_the_end and has_an_end):
            self._pair(self._without_echoes(loose))

    def _is_paired(self, loose: Claims, has_an_S: bool, asked: Learner | None) -> bool:
        (index, first), *rest = loose.items()
        if not rest and not has_an_S and len(first.members) < 2:
            options = {"gives Find-S's hypothesis": False, "gives both S and G": True}
            is_both = first.verb == "list" or not first.members
            if is_both or (asked == "candidate-elimination" and self._ask(first, options)):
                self._said[index] = first._replace(verb="is", name="S")
                self._said.insert(index + 1, first._replace(verb="is", name="G"))
                self._places = list(range(len(self._said)))
                return True
            return False
        claims = list(loose.values())
        is_said_twice = len(claims) == 2 and len({(c.members, c.is_set) for c in claims}) == 1
        if is_said_twice and not self._ask(first, {"gives S": True, "gives h": False}):
            return False
        if _shows_a_G(claims) and (asked != "find-s" or len(claims) > 2):
            self._pair(loose)
            return True
        return False

    def _is_S_find_s(
        self, S: Claims, has_an_S: bool, asked: Learner | None, mentions_find_s: bool
    ) -> bool:
        if asked or mentions_find_s:
            return asked != "candidate-elimination"
        options = {"gives an S, and G is missing": False, "gives Find-S's hypothesis": True}
        may_be_find_s = self._has_unknown_words or not has_an_S
        return may_be_find_s and self._ask(next(iter(S.values())), options)

    def _as_find_s(self, S: Claims, h: Claims, loose: Claims) -> Learner:
        for claim in (h | loose).values():
            if len(claim.members) > 1 and not self._vocabulary.has_groups:
                raise doubt(claim.line, f"these may be the members of G. {_LABEL_THEM}")
        if any(claim.numbers for claim in h.values()) or len(h) > 2:
            loose = {i: claim for i, claim in loose.items() if claim.place == "final"}
        else:  # An instance that is not in the data is there to be classified.
            loose = {i: c for i, c in loose.items() if self._rows(c) or not is_an_instance(c)}
        first = next(iter(loose.values()), None)
        if first and len(loose) > 1 and not (S or h or _is_a_start(first)):
            raise doubt(first.line, f"these hypotheses have no known label. {_LABEL_THEM}")
        for index, claim in self._claims().items():
            if claim.name == "S" or (claim.name == "G" and not claim.members):
                self._said[index] = claim._replace(name="h" if claim.name == "S" else None)
            elif claim.verb == "collapse":
                self._said[index] = None
        self._rename(loose, "h")
        return "find-s"

    def _pair(self, loose: Claims) -> None:
        """S and G in turn. G is the more general, and may be the only one printed as a set."""
        claims = list(loose.values())
        pairs = list(zip(claims[::2], claims[1::2], strict=False))
        gaps = (_generality(b) - _generality(a) for a, b in pairs if a.members and b.members)
        names = "SG" if next(filter(None, gaps), 1) > 0 else "GS"
        # The words before each set may be its label. Only a habit shows what they mean.
        wordings = Counter(b.wording for _, b in pairs if b.verb != "bare")
        is_habit = not wordings or max(wordings.values()) >= max(3, len(pairs) - 2)
        is_usual = names == "SG" and all(claim.wording for claim in claims)
        if len(claims) == 2 and wordings and not is_usual:
            options = {f"gives {names[0]}": names, f"gives {names[1]}": names[::-1]}
            names = self._chooser.choose(claims[0].line, options)
        elif not (is_habit or len(claims) == 2 or wordings.total() <= min(2, len(pairs) - 2)):
            raise doubt(claims[0].line, f"these hypotheses have no known label. {_LABEL_THEM}")
        specific = claims[names.index("S") :: 2]
        if (
            wordings
            and any(len(c.members) > 1 for c in specific)
            and not self._vocabulary.has_groups
        ):
            raise doubt(claims[0].line, f"these hypotheses have no known label. {_LABEL_THEM}")
        shapes = {claim.is_set for claim in specific if claim.members}
        general = [claim for claim in claims[names.index("G") :: 2] if not _is(ANYTHING, claim)]
        if len(claims) % 2 == 0 and len(shapes) < 2 and len({c.is_set for c in general}) < 2:
            for place, (index, claim) in enumerate(loose.items()):
                self._rename({index: claim}, names[place % 2])
            return
        found = [(i, j) for i, j in pairwise(loose) if loose[j].is_set and not loose[i].is_set]
        if not found or len(found) != sum(claim.is_set for claim in claims):
            raise doubt(
                claims[0].line, f"these hypotheses do not pair up as S and G. {_LABEL_THEM}"
            )
        self._drop([index for index in loose if index < found[-1][0]])  # Drafts of S.
        for i, j in found:
            self._rename({i: loose[i]}, "S")
            self._rename({j: loose[j]}, "G")

    def _ask(self, claim: Claim, options: dict[str, bool]) -> bool:
        return self._chooser.choose(claim.line, options)

    def _rename(self, claims: Claims, name: str) -> None:
        for index, claim in claims.items():
            self._said[index] = claim._replace(verb="is", name=name)

    def _demote(self, h: Claims) -> None:
        """Beside S and G, "the hypothesis is" gives no boundary, and h = is another question."""
        self._set_aside([i for i, claim in h.items() if not claim.is_named_in_words])
        for index, claim in self._claims().items():
            if claim.name == "h":
                verb: Verb = "unclear" if claim.members else "words"
                self._said[index] = claim._replace(verb=verb, name=None, numbers=())

    def _set_aside(self, indexes: Sequence[int]) -> None:
        claims = self._claims()
        self.unjudged.update(claims[i].line for i in indexes if not _is(ANYTHING, claims[i]))
        self._drop(indexes)

    def _drop(self, indexes: Sequence[int]) -> None:
        for index in indexes:
            self._said[index] = None

    # Habits of programs

    def _drop_padding(self) -> None:
        """Many programs keep G as a square, whose unused rows are all ?."""
        general, width = self._given("G"), self._vocabulary.width
        squares = {i: c for i, c in general.items() if width <= len(c.members) <= width + 1}
        used = {i: [h for h in c.members if canonical(h) != ANYTHING] for i, c in squares.items()}
        is_padded = any(len(squares[i].members) - len(used[i]) > 1 for i in squares)
        if is_padded or (general == squares and all(map(_is_diagonal, squares.values()))):
            for index, claim in squares.items():
                self._said[index] = claim._replace(members=tuple(used[index] or claim.members[:1]))

    def _join_numbered_members(self) -> None:
        """Where S never gets past its first number, G1 and G2 are the members of one G."""
        S, G = list(self._given("S").values()), self._given("G")
        if len({claim.numbers for claim in S}) != 1 or S[0].numbers not in ((), (0,), (1,)):
            return
        if not G or not all(len(c.numbers) == len(c.members) == 1 for c in G.values() if c.numbers):
            return
        G = {index: claim for index, claim in G.items() if claim.numbers}
        first = next(iter(G.values()), S[0])
        firsts = [claim for claim in G.values() if claim.numbers == first.numbers]
        is_repeated = bool(S[0].numbers) and len(S) == len(firsts) > 2
        is_no_start = not _is(ANYTHING, first) and (len(G) > 1 or not _is(NOTHING, S[0]))
        if is_repeated or (len(S) == len(firsts) == 1 and is_no_start):
            for index, claim in (self._given("S") | G).items():
                is_more = claim.name == "G" and claim.numbers != first.numbers
                self._said[index] = claim._replace(verb="add" if is_more else "is", numbers=())


def _is(extreme: str, claim: Claim) -> bool:
    return {canonical(h) for h in claim.members[:50]} == {extreme}


def _is_a_start(claim: Claim) -> bool:
    """Find-S starts from the hypothesis that covers nothing, or from an example."""
    return _is(NOTHING, claim) or (is_an_instance(claim) and not claim.is_set)


def _form(claim: Claim) -> tuple[bool, int]:
    return claim.is_set, len(claim.example)


def _generality(claim: Claim) -> int:
    if len(claim.members) != 1:
        return 10**9 if claim.members else 0
    return -1 if _is(NOTHING, claim) else taken_apart(claim.members[0]).count("?")


def _shows_a_G(claims: Sequence[Claim]) -> bool:
    """Find-S has one hypothesis, of one form, which never gets more specific but by a slip."""
    claims = sorted(claims, key=lambda claim: claim.line)
    falls = sum(_generality(a) > _generality(b) for a, b in pairwise(claims))
    first = claims[0]
    is_a_start = any(map(_is_a_start, claims[:2]))
    return (
        any(len(claim.members) != 1 or claim.is_set != first.is_set for claim in claims)
        or falls > (0 if any(_is(ANYTHING, claim) for claim in claims) else 1)
        or (len(claims) == 2 and not is_a_start)
    )


def _is_diagonal(claim: Claim) -> bool:
    rows = enumerate(map(taken_apart, claim.members))
    return all(cell == "?" for i, row in rows for j, cell in enumerate(row) if i != j)
