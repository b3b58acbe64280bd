"""The value of one boundary at one step, from all that the text claims of it there.

Where the claims allow more than one value, each is a reading.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from vspace.answers.choices import Chooser
from vspace.answers.claims import TAKING_BACK, Claim, Verb
from vspace.answers.vocabulary import is_above
from vspace.text import series
from vspace.traces.runs import Boundary, Leeway, canonical, doubt

Members = tuple[str, ...]

_CHANGES = ("add", "remove", "only", "deny", "list", "bare", "unclear")


class Step:
    """The claims of one step, and the boundaries that they give."""

    def __init__(
        self,
        claims: Sequence[Claim],
        before: Mapping[str, Members],
        numbered: Mapping[tuple[str, int | None], Members],
        chooser: Chooser,
    ) -> None:
        """`numbered` has what earlier steps gave, by their labels, for claims such as G3 = G1."""
        self._before, self._numbered, self._chooser = before, numbered, chooser
        self._claims = list(_with_lists_joined(claims))
        self._stated = dict(before) | _stated(self._claims)
        self.boundaries: dict[str, Boundary] = {}
        self.unjudged: set[int] = set()
        self.may_be_about_the_next_step = False
        self.omits_what_stays = False
        """Whether the answer has the habit of not writing a boundary that stays as it was."""
        self.is_terse = False
        """Whether the answer's claims are mostly firm, so that one in other words stands out."""

    def settle(self, names: str) -> None:
        has_own_value = {claim.name for claim in self._claims if claim.gives}
        for name in sorted(names, key=lambda name: name not in has_own_value):
            if boundary := self._boundary(name):
                self.boundaries[name] = boundary

    def _boundary(self, name: str) -> Boundary | None:
        about = self._about(name)
        given = [index for index, claim in enumerate(about) if claim.gives]
        if not given:
            return self._unstated(name, about)
        start = given[0]
        for earlier, later in pairwise(given):
            if self._replaces(about[later], about[earlier], name):
                start = later
        first = about[start]
        is_changed_before = any(c.name and c.verb in ("add", "remove") for c in about[:start])
        if start == given[0] and self._may_be_a_remark(first, name, is_changed_before):
            options = {f"gives {name}": False, "is only a remark": True}
            if self._chooser.choose(first.line, options):
                return self._unstated(name, [c for c in about if c is not first])
        return self._amended(name, self._value(first, name), about[start + 1 :], first)

    def _about(self, name: str) -> list[Claim]:
        """The claims that may bear on this boundary."""
        about: list[Claim] = []
        last: Claim | None = None
        later = {c.name: i for i, c in enumerate(self._claims) if c.gives}
        for index, claim in enumerate(self._claims):
            if claim.name:
                is_mine = claim.name == name
            elif claim.verb == "bare" and last:
                is_mine = last.name == name and not self._is_in_the_space(claim, last, index)
            elif claim.members:
                is_explained = later.get("G", -1) > index and name == "S"
                follows_S = bool(last) and last.name == "S" and claim.verb == "unclear"  # type: ignore[union-attr]
                is_mine = name != "S" or (follows_S and not is_explained)
                is_mine = is_mine and not self._is_harmless(claim, name)
            else:
                is_mine = True
            last = claim if claim.gives else last
            about += [claim] * is_mine
        stated = [claim for claim in about if claim.gives and not self._is_old(claim, name)]
        return [c for c in about if not (stated and c.gives and self._is_old(c, name))]

    def _is_old(self, claim: Claim, name: str) -> bool:
        """Whether its words and its value both show that it recalls the step before."""
        looks_back = claim.words & {"old", "before", "if", "because"} or "before" in claim.lead
        is_before = name in self._before and _same(claim.members, self._before[name])
        return claim.verb == "is" and bool(looks_back) and is_before

    def _is_in_the_space(self, claim: Claim, last: Claim, index: int) -> bool:
        """Whether bare hypotheses below a boundary draw the version space, and are no members."""
        is_set_apart = last.is_set or (last.name == "S" and "G" in self._stated)
        if last.name == "G" and not last.is_set:
            is_set_apart = any(c.gives for c in self._claims[index:]) and len(claim.members) > 1
        if is_set_apart and self._are_between(claim.members) and "and" not in claim.words:
            self.unjudged.add(claim.line)
            return True
        return False

    def _is_harmless(self, claim: Claim, name: str) -> bool:
        """Whether a loose hypothesis is about the other boundary, or about the version space."""
        other = "S" if name == "G" else "G"
        known = [*self._stated.get(other, ()), *self._before.get(other, ())] if name != "h" else []
        is_new = bool(_less(claim.members, self._stated.get(name, ())))
        if known and not _less(claim.members, known) and (is_new or claim.verb != "remove"):
            return True
        is_a_list = len(claim.members) > 1 or claim.is_understood
        is_between = is_a_list and is_new and self._are_between(claim.members)
        if claim.verb == "list" or (claim.verb in ("unclear", "bare") and is_between):
            self.unjudged.add(claim.line)
            return True
        return False

    def _are_between(self, members: Members) -> bool:
        S, G = self._stated.get("S", ()), self._stated.get("G", ())
        return len(members) * len(G) < 100_000 and all(
            any(is_above(h, s) for s in S) and any(is_above(g, h) for g in G) for h in members
        )

    # Claims that give the whole value

    def _value(self, claim: Claim, name: str) -> Boundary | None:
        if claim.is_broken:
            raise doubt(claim.line, f"could not read this {name}. A bracket may be missing.")
        if claim.verb == "is":
            return Boundary(self._without_struck(claim, name), claim.line)
        source = claim.source
        of = source.text if source else name
        members = self._numbered.get((of, source.number if source else None))
        members = self._before.get(of) if members is None else members
        if members is None:
            return None
        # A dash may also mean an empty set, and further words may name an exception.
        might_be: Leeway | None = (
            "any" if "unknown" in claim.remark else "empty" if "minus" in claim.remark else None
        )
        return Boundary(members, claim.line, not source, might_be, claim.line)

    def _without_struck(self, claim: Claim, name: str) -> Members:
        """Words after a value may say that it is what goes, or that its last member goes."""
        members, before = claim.members, self._before.get(name, ())
        options = {f"gives {name}": members}
        is_a_list = not claim.is_set and (len(members) > 1 or claim.is_bulleted)
        if "remove" in claim.remark and is_a_list:
            options[f"strikes out {members[-1]}"] = members[:-1]
        is_some = members and _less(before, members) and not _less(members, before)
        is_habit = self.wordings.get(claim.wording, 0) > 1 or "equals" in claim.words
        if is_some and "unknown" in claim.words and not is_habit:
            options[f"removes {_listed(members)} from {name}"] = _less(before, members)
        return self._chooser.choose(claim.line, options)

    wordings: Mapping[str, int] = {}

    def _may_be_a_remark(self, claim: Claim, name: str, is_changed_before: bool) -> bool:
        """The only claim for a boundary counts, unless the answer is whole without it."""
        if claim.is_understood or claim.verb == "same":
            return False
        is_whole_without = is_changed_before or (self.omits_what_stays and self.is_terse)
        is_new = name not in self._before or not _same(claim.members, self._before[name])
        return "wrong" in claim.words or (is_whole_without and is_new)

    def _replaces(self, later: Claim, earlier: Claim, name: str) -> bool:
        """Whether the later claim is surely the one that counts."""
        if later.verb != "is":
            return False
        draft = earlier.members if earlier.verb == "is" else self._before.get(name, ())
        is_pruned = self._is_pruned(draft, later.members, name)
        if later.is_firm and later.is_apart:
            return is_pruned and "earlier" not in later.lead
        if later.is_firm:
            # Two lines "G = <a>" and "G = <b>" may give one member each.
            is_one_more = len(earlier.members) == len(later.members) == 1 and name == "G"
            is_one_more = (
                is_one_more
                and not later.is_set
                and not _same(earlier.members, self._before.get(name, ()))
            )
            is_alike = bool(later.numbers) or not earlier.numbers
            return is_pruned or (is_alike and not is_one_more)
        said = later.words | later.lead
        is_a_result = "so" in later.words or (
            bool(said & {"remove", "only", "after"}) and not said & {"not", "if"}
        )
        is_clear = later.words.isdisjoint(TAKING_BACK) and "wrong" not in said
        return is_pruned and is_a_result and is_clear and not later.is_apart

    def _is_pruned(self, draft: Members, kept: Members, name: str) -> bool:
        """Whether the answer's own other boundary shows why the draft lost these members."""
        lost = _less(draft, kept)
        if not lost or _less(kept, draft) or len(lost) * len(kept) > 100_000:
            return False
        if name != "G":
            return not kept and self._stated.get("G") == ()
        S = self._stated.get("S", ())
        return all(
            not any(is_above(h, s) for s in S)
            or any(is_above(h, g) or is_above(g, h) for g in kept)
            for h in lost
        )

    # Claims that change it

    def _amended(
        self, name: str, boundary: Boundary | None, claims: Sequence[Claim], first: Claim | None
    ) -> Boundary | None:
        if boundary is None:
            return None
        for claim in claims:
            options = self._options(claim, boundary.members, name, first)
            distinct = {frozenset(map(canonical, v)): (k, v) for k, v in reversed(options.items())}
            kept = {k: v for k, v in options.items() if (k, v) in distinct.values()}
            members = self._chooser.choose(claim.line, kept) if kept else boundary.members
            if members != boundary.members:
                line = claim.line if claim.gives or boundary.is_implied else boundary.line
                boundary = Boundary(members, line)
            first = claim if claim.gives else first
        return self._with_later_words(boundary, claims, first)

    def _options(
        self, claim: Claim, members: Members, name: str, first: Claim | None
    ) -> dict[str, Members]:
        place = claim.source.number if claim.source and claim.verb == "remove" else None
        said = members[place - 1 : place] if place else claim.members
        listed = _listed(said)
        remark = {"is only a remark": members}
        add = {f"adds {listed} to {name}": (*members, *_less(said, members))}
        remove = {f"removes {listed} from {name}": _less(members, said)}
        replace = {f"gives {name} = {{{listed}}}": said}
        if claim.gives:
            value = self._value(claim._replace(words=frozenset(), remark=frozenset()), name)
            is_one_more = claim.is_firm and len(said) == 1 and not claim.is_set and name == "G"
            given = {f"gives {name} anew": value.members} if value else {}
            return remark | (replace if said else given) | (add if is_one_more else {})
        if claim.verb == "collapse":
            return remark | {f"empties {name}": ()} if claim.is_understood else {}
        if claim.verb not in _CHANGES or not said:
            return {}
        if claim.is_broken:
            raise doubt(claim.line, f"could not read this {name}. A bracket may be missing.")
        is_part = not _less(said, members)
        if claim.verb == "bare" and first:  # More members, on lines of their own.
            more = {f"adds {listed} to {name}": (*members, *said)}
            return more | (replace if first.is_set and not first.is_understood else {})
        if claim.verb == "remove":
            is_sure = not (first and self.may_be_about_the_next_step) or self._is_pruned(
                members, _less(members, said), name
            )
            is_result = is_part and self._is_pruned(members, said, name)
            return (
                remove
                if claim.is_understood and is_sure
                else remark | remove | (replace if is_result else {})
            )
        if claim.verb == "only" and claim.is_understood and (is_part or not first):
            return (
                replace
                if not (first and self.may_be_about_the_next_step)
                or self._is_pruned(members, said, name)
                else remark | replace
            )
        if claim.verb == "add":
            return (
                add
                if claim.is_understood
                and (claim.name or "add" in claim.words or "and" in claim.words)
                else remark | add
            )
        if claim.verb == "deny" and "unknown" not in claim.words:
            return remark | remove
        leaves_nothing = not _less(members, said) and not claim.name
        return remark | add | ({} if leaves_nothing else remove) | replace

    def _with_later_words(
        self, boundary: Boundary, claims: Sequence[Claim], first: Claim | None
    ) -> Boundary:
        """Words with no hypothesis may still drop members, or say that all is over."""
        for claim in claims:
            is_dropping = claim.verb == "equals" or (not claim.members and "remove" in claim.words)
            if is_dropping:
                return boundary._replace(might_be="fewer", words_line=claim.line)
        if first and not first.is_set and len(first.members) > 1 and "unknown" in first.remark:
            return boundary._replace(might_be="fewer", words_line=first.line)
        unknown = [first] if first and first.remark & {"unknown", "remove"} else []
        unknown += [
            c for c in claims if c.verb == "collapse" or (not c.gives and "unknown" in c.words)
        ]
        if unknown and not boundary.might_be:
            might_be: Leeway = "fewer" if "remove" in unknown[0].remark else "empty"
            return boundary._replace(might_be=might_be, words_line=unknown[0].line)
        return boundary

    # No claim gives it

    def _unstated(self, name: str, about: Sequence[Claim]) -> Boundary | None:
        before = self._before.get(name)
        line = self._claims[0].line if self._claims else 0
        for claim in about:
            if claim.verb == "collapse":
                return Boundary((), claim.line)
            if (
                claim.verb == "equals"
                and claim.source
                and (other := self.boundaries.get(claim.source.text))
            ):
                return Boundary(other.members, claim.line)
        changes = [claim for claim in about if claim.members or claim.verb == "remove"]
        if changes and self._gives_it_all(changes[0], name):
            first = changes[0]._replace(verb="is")
            rest = about[about.index(changes[0]) + 1 :]
            return self._amended(
                name, self._value(first._replace(words=frozenset()), name), rest, first
            )
        words = [c for c in self._claims if (c.members and not c.gives) or "unknown" in c.words]
        if before is None:
            unread = [*(c for c in about if c.name), *words]
            return Boundary((), unread[0].line, True, "any", unread[0].line) if unread else None
        boundary = Boundary(before, line, is_implied=True)
        if changes:
            return self._amended(name, boundary, changes, None)
        if any(claim.verb == "same" for claim in about):
            return boundary
        is_silent = not any(claim.gives for claim in self._claims)
        unread = [claim for claim in about if claim.name] or (words if is_silent else [])
        if unread:  # It holds the boundary's place, and its value is not known.
            kept = boundary._replace(might_be="any", words_line=unread[0].line)
            options = {f"leaves {name} as it was": kept, f"gives a wrong {name}": None}
            return self._chooser.choose(unread[0].line, options)
        if words or not self.omits_what_stays:
            return boundary._replace(might_be="any", words_line=words[0].line if words else line)
        return boundary

    def _gives_it_all(self, claim: Claim, name: str) -> bool:
        """As in "G shrinks to {...}", where there is nothing that it could add or remove."""
        before = self._before.get(name)
        if claim.name != name or claim.verb not in ("unclear", "add", "only"):
            return False
        if before is None or "wrong" in claim.words:
            return before is None and "wrong" not in claim.words
        is_all_new = _less(claim.members, before) == claim.members
        is_whole = name != "G" or claim.is_set
        return claim.verb == "unclear" and is_all_new and is_whole and "not" not in claim.words


def _with_lists_joined(claims: Iterable[Claim]) -> list[Claim]:
    """Bare hypotheses go on with the claim on the line above. After words, they are loose."""
    joined: list[tuple[Claim, list[str]]] = []
    last: tuple[Claim, list[str]] | None = None
    line = 0
    for claim in claims:
        if claim.verb == "bare" and last and not last[0].name:
            last[1].extend(claim.members)
        else:
            if claim.verb == "bare" and not last and "and" not in claim.words:
                verb: Verb = "list" if "space" in claim.lead else "unclear"
                claim = claim._replace(verb=verb, words=claim.words | claim.lead)
            joined.append((claim, []))
            if claim.members or claim.gives:
                last = joined[-1] if claim.verb != "bare" else last
            elif claim.line != line:
                last = None
        line = claim.line if claim.members or claim.gives else line
    return [
        claim._replace(members=(*claim.members, *more)) if more else claim for claim, more in joined
    ]


def _stated(claims: Iterable[Claim]) -> dict[str, Members]:
    """The last value that is written for each boundary, as a first view of the step."""
    stated: dict[str, list[str]] = {}
    is_open = False
    for claim in claims:
        if claim.name and claim.verb == "is":
            stated[claim.name] = list(claim.members)
            is_open = claim.name == "G" and not claim.is_set
        elif is_open and claim.verb in ("bare", "add"):
            stated["G"] += claim.members
    return {name: tuple(members) for name, members in stated.items()}


def _same(these: Members, those: Members) -> bool:
    return these == those or set(map(canonical, these)) == set(map(canonical, those))


def _less(these: Sequence[str], those: Sequence[str]) -> Members:
    unwanted = set(map(canonical, those))
    return tuple(h for h in these if canonical(h) not in unwanted)


def _listed(members: Members) -> str:
    return series((h[:100] for h in members), most=3)
