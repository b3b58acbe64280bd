"""The value of S and G at one step, from all that the text claims of them there.

Where the claims allow more than one value, each value is a reading.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from vspace.answers.choices import Chooser
from vspace.answers.claims import Claim, Verb
from vspace.answers.members import (
    Members,
    are_between,
    are_same,
    is_above,
    is_pruned,
    listed,
    without,
)
from vspace.traces.runs import ANYTHING, Boundary, Leeway, canonical, doubt

_SIGNS = {"unknown", "equals"}
_TELLING = ("add", "remove", "only", "same", "equals", "collapse")
_LONG_LIST = 100
"""Past so many lines, the rest of a list is one claim, so that the time stays linear."""
_MOST_CLAIMS = 1000


class Surroundings(NamedTuple):
    """What the rest of the answer shows."""

    before: Mapping[str, Members]
    """The boundaries of the step before."""
    by_label: Mapping[tuple[str, int | None], Members]
    """The boundaries of earlier steps, for a claim such as G3 = G1."""
    omits_what_stays: bool
    """Whether it is the answer's habit not to write a boundary that stays as it was."""
    is_terse: bool
    """Whether most claims have no unknown word, so that a claim with one stands out."""
    usual_wordings: Collection[str]
    given_later: Collection[str]
    """The boundaries that a later step writes out."""
    final_G: Members | None
    """The G of the summary at the end, if no later step gives one."""
    following: Mapping[str, Members]
    """The boundaries that the next step writes out."""
    runs_on: bool
    """Whether the next step has no heading, so that the last words here may be about it."""
    is_passed_over: bool
    """Whether this is a negative example, which Find-S does not look at."""
    is_optional: bool
    """Whether the run is whole without this step, as it is without its start or a summary."""


class StepReader:
    def __init__(self, claims: Sequence[Claim], around: Surroundings, chooser: Chooser) -> None:
        self._claims = _with_lists_joined(claims)
        self._around, self._before, self._choose = around, around.before, chooser.choose
        self._stated = {**around.before, **_stated(self._claims)}
        self._given = {claim.name for claim in claims if claim.gives}
        self._is_wary = any("wrong" in claim.words for claim in claims)
        last = max((claim.line for claim in claims if claim.gives and claim.name == "G"), default=0)
        self._lines_that_name_G = {c.line for c in claims if c.name == "G" and c.line > last > 0}
        self.boundaries: dict[str, Boundary] = {}
        self.unjudged: set[int] = set()

    def settle(self, names: str) -> None:
        if len(with_members := [c for c in self._claims if c.members]) > _MOST_CLAIMS:
            problem = f"one step has more than {_MOST_CLAIMS:,} statements about hypotheses."
            raise doubt(with_members[0].line, problem)
        self._ask_about_a_correction()
        for name in sorted(names, key=lambda name: name not in self._given):  # For G = S.
            if boundary := self._boundary(name):
                self.boundaries[name] = boundary

    def _ask_about_a_correction(self) -> None:
        """After "Wait, no", we can follow only a boundary that is written out again."""
        ending = list(takewhile(lambda claim: not claim.gives, reversed(self._claims)))[::-1]
        after = list(dropwhile(lambda claim: "correction" not in claim.words, ending))
        options = {"is only a remark": False, "corrects the answer in words": True}
        is_about_it = any(claim.name or claim.members for claim in after)
        if self._given and is_about_it and self._choose(after[0].line, options):
            raise doubt(after[0].line, "this correction needs a person.")

    def _boundary(self, name: str) -> Boundary | None:
        """Start from the last claim that surely counts, and apply what comes after it."""
        about = self._about(name)
        given = [index for index, claim in enumerate(about) if claim.gives]
        if not given:
            return self._unstated(name, about)
        sure = (j for i, j in pairwise(given) if self._replaces(name, about[j], about[i]))
        start = max(sure, default=given[0])
        first = about[start]
        if start == given[0] and self._may_be_a_remark(name, about, start):
            options = {f"gives {name}": False, "is only a remark": True}
            if self._choose(first.line, options):
                return self._unstated(name, [claim for claim in about if claim is not first])
        boundary = self._value(name, first)
        if boundary and first.verb == "is":
            boundary = boundary._replace(members=self._less_what_goes(name, first))
        return boundary and self._changed(name, boundary, first, about[start + 1 :])

    # The claims that bear on a boundary

    def _about(self, name: str) -> list[Claim]:
        about: list[Claim] = []
        last: Claim | None = None
        last_places = {claim.name: i for i, claim in enumerate(self._claims) if claim.gives}
        for index, claim in enumerate(self._claims):
            is_last = index > max(last_places.values(), default=0)
            may_be_about_G = name == "G" and claim.verb == "unclear" and "unknown" in claim.words
            may_be_about_G = may_be_about_G and bool(claim.members) and "S" in last_places
            if claim.name and not (claim.name == "S" and may_be_about_G):
                is_mine = claim.name == name
            elif claim.verb == "bare" and last:
                is_mine = last.name == name and not self._draws_the_space(claim, last, is_last)
            elif claim.members and name == "S":  # Only G gains and loses single members.
                follows_S = last and last.name == "S" and last_places.get("G", -1) < index
                is_mine = bool(follows_S) and claim.verb == "unclear"
                is_mine = is_mine and not self._is_harmless(name, claim)
            else:
                is_mine = not (claim.members and self._is_harmless(name, claim))
            if is_mine and not (is_last and self._goes_in_the_next_step(claim)):
                about.append(claim)
            last = claim if claim.gives else last
        current = [claim for claim in about if not self._is_old(name, claim)]
        return current if any(c.gives and c.is_understood for c in current) else about

    def _is_old(self, name: str, claim: Claim) -> bool:
        """Whether both its words and its value show that it recalls the step before."""
        looks_back = claim.words & {"old", "before", "if", "because"} or "before" in claim.lead
        is_before = name in self._before and are_same(claim.members, self._before[name])
        return claim.verb == "is" and bool(looks_back) and is_before

    def _draws_the_space(self, claim: Claim, last: Claim, is_last: bool) -> bool:
        """Whether the bare hypotheses below a boundary are the version space, and no members."""
        is_set_apart = last.is_set or last.name == "S" or (len(claim.members) > 1 and not is_last)
        if is_set_apart and "and" not in claim.words and self._are_between(claim.members):
            self.unjudged.add(claim.line)
            return True
        return False

    def _is_harmless(self, name: str, claim: Claim) -> bool:
        """Whether loose hypotheses are about the other boundary, or about the version space."""
        if claim.verb == "list":
            self.unjudged.add(claim.line)
            return True
        other = {"S": "G", "G": "S"}.get(name, "")
        others = (*self._stated.get(other, ()), *self._before.get(other, ()))
        is_new = bool(without(claim.members, self._stated.get(name, ())))
        if name not in self._given:
            others = without(others, self._stated.get(other, ()))  # S may also be the new G.
        if name == "G" and not claim.is_understood and claim.line in self._lines_that_name_G:
            others = ()
        if others and not without(claim.members, others) and (is_new or claim.verb != "remove"):
            return True
        gone = without(self._before.get(name, ()), self._stated.get(name, ()))
        if "open" in claim.words and not without(claim.members, gone) and claim.verb == "unclear":
            return True  # A remark in parentheses on a member that has just gone.
        may_be_a_list = claim.verb == "unclear" and (len(claim.members) > 1 or claim.is_understood)
        is_between = may_be_a_list and is_new and self._are_between(claim.members)
        if is_between:
            self.unjudged.add(claim.line)
            return True
        return False

    def _goes_in_the_next_step(self, claim: Claim) -> bool:
        """Whether the answer's own S is a reason to drop its members from G there, and not here."""
        members, following, here = claim.members, self._around.following, self._stated
        if not (members and self._around.runs_on and {"S", "G"} <= following.keys()):
            return False
        if claim.verb in ("add", "bare") or without(members, here.get("G", ())):
            return False
        is_gone = without(members, following["G"]) == members
        above_next_S = (is_above(h, s) for h in members for s in following["S"])
        return is_gone and are_between(members, here) and not any(above_next_S)

    def _are_between(self, members: Members) -> bool:
        """Below a G that this step has not changed yet, they may also be the new G."""
        G = self._stated.get("G", ())
        is_old = not self._around.is_optional and are_same(G, self._before.get("G", (ANYTHING,)))
        return not is_old and are_between(members, self._stated)

    # Claims that give the whole value

    def _value(self, name: str, claim: Claim) -> Boundary | None:
        if claim.is_broken:
            raise doubt(claim.line, f"could not read this {name}. A bracket may be missing.")
        if claim.verb != "same":
            return Boundary(claim.members, claim.line)
        of, number = (claim.source.text, claim.source.number) if claim.source else (name, None)
        members = self._around.by_label.get((of, number), self._before.get(of))
        # A dash may also mean an empty set, and further words may name an exception.
        might_be: Leeway | None = "empty" if "minus" in claim.remark else None
        might_be = "any" if "unknown" in claim.remark else might_be
        if members is None:
            return None
        return Boundary(members, claim.line, not claim.source, might_be, claim.line)

    def _less_what_goes(self, name: str, claim: Claim) -> Members:
        """Words may say that the value is what goes, or that its last member goes."""
        members, before = claim.members, self._before.get(name, ())
        options = {f"gives {name}": members}
        is_a_list = not claim.is_set and (len(members) > 1 or claim.is_bulleted)
        if is_a_list and "remove" in claim.remark:
            options[f"strikes out {members[-1]}"] = members[:-1]
        is_a_habit = "equals" in claim.words or claim.wording in self._around.usual_wordings
        if members and "unknown" in claim.words and not is_a_habit:
            rest = without(before, members)
            if rest and not without(members, before):
                options[f"removes {listed(members)} from {name}"] = rest
        return self._choose(claim.line, options)

    def _may_be_a_remark(self, name: str, about: Sequence[Claim], place: int) -> bool:
        """The first claim for a boundary counts, unless the answer is whole without it."""
        claim, earlier, before = about[place], about[:place], self._before.get(name, ())
        if claim.is_understood or claim.verb == "same":
            return False
        around = self._around
        is_told = any(
            c.verb in _TELLING or (c.members and self._gives_it_all(name, c)) for c in earlier
        )
        is_told |= any(c.verb == "remove" and not without(c.members, before) for c in about)
        is_told |= any("label" in c.words and c.remark == {"colon", "newline"} for c in earlier)
        is_told = is_told and claim.wording not in around.usual_wordings
        may_stay = around.omits_what_stays and around.is_terse and name in self._before
        is_new = name not in self._before or not are_same(claim.members, before)
        is_whole_without = around.is_optional or is_told or may_stay
        return "wrong" in claim.words or (is_whole_without and is_new)

    def _replaces(self, name: str, later: Claim, earlier: Claim) -> bool:
        """Whether the later of two claims is surely the one that counts."""
        if later.verb != "is" or not later.is_understood or self._is_wary:
            return False
        before = self._before.get(name, ())
        draft = earlier.members if earlier.verb == "is" else before
        if is_pruned(name, draft, later.members, self._stated):
            said = later.words | later.lead
            is_a_draft = self._is_draft(name, draft, later.members)
            is_told = is_a_draft or not said.isdisjoint(("remove", "only", "after"))
            is_a_result = is_told and said.isdisjoint(("not", "if"))
            if later.is_apart:
                return later.is_firm and "earlier" not in later.lead
            return later.is_firm or "so" in later.words or is_a_result
        is_alike = bool(later.numbers) or not earlier.numbers
        may_add = _may_add_one(later) and len(draft) == 1 and not are_same(draft, before)
        return later.is_firm and not later.is_apart and is_alike and not may_add

    def _is_draft(self, name: str, draft: Members, kept: Members) -> bool:
        """Whether all that it lost are new specializations, which the answer's own S rules out."""
        lost, before = without(draft, kept), self._before.get(name)
        is_new = bool(kept) and before is not None and without(lost, before) == lost
        return is_new and is_pruned(name, draft, kept, self._stated)

    # Claims that change it

    def _changed(
        self, name: str, boundary: Boundary, first: Claim | None, claims: Sequence[Claim]
    ) -> Boundary:
        """`first` is the claim that gave the boundary, if the step has one."""
        for claim in claims:
            if options := _distinct(self._options(name, boundary.members, first, claim)):
                members = self._choose(claim.line, options)
                if members != boundary.members:
                    is_new = claim.gives or boundary.is_implied
                    boundary = Boundary(members, claim.line if is_new else boundary.line)
            first = claim if claim.gives else first
        might_be, line = _leeway(first, claims)
        last = next((claim for claim in reversed(self._claims) if claim.gives), None)
        if not might_be and last and "unknown" in last.remark:
            might_be, line = "empty", last.line
        if might_be == "empty" and last and self._tells_of_success(last):
            might_be = None
        is_wider = might_be in ("any", "fewer") or (might_be and not boundary.might_be)
        return boundary._replace(might_be=might_be, words_line=line) if is_wider else boundary

    def _tells_of_success(self, last: Claim) -> bool:
        """Whether S meets G, and the words after them say so, with no sign of trouble."""
        words = last.remark.union(*(c.words for c in self._claims if c.line >= last.line))
        trouble = ("not", "if", "wrong", "remove", "empty", "collapsed", "because")
        has_met = are_same(self._stated.get("S", ()), self._stated.get("G", ()))
        return has_met and "converged" in words and words.isdisjoint(trouble)

    def _options(
        self, name: str, members: Members, first: Claim | None, claim: Claim
    ) -> dict[str, Members]:
        """What a claim may make of the members so far, the plainest first."""
        remark = {"is only a remark": members}
        if claim.verb == "collapse":
            return remark | {f"empties {name}": ()} if claim.is_understood else {}
        place = claim.source.number if claim.source and claim.verb == "remove" else None
        value = self._value(name, claim) if claim.gives or claim.members else None
        said = members[place - 1 : place] if place else value.members if value else None
        if said is None:
            return {}
        add = {f"adds {listed(said)} to {name}": (*members, *without(said, members))}
        remove = {f"removes {listed(said)} from {name}": without(members, said)}
        replace = {f"gives {name} = {{{listed(said)}}}": said}
        if claim.gives:
            return remark | replace | (add if _may_add_one(claim) else {})
        if claim.verb == "bare" and first:  # More members, on lines of their own.
            more = {f"adds {listed(said)} to {name}": (*members, *said)}
            is_sure = claim.is_set == first.is_set and (first.is_understood or not first.is_set)
            return more if is_sure or not first.is_set else more | remark | replace

        def is_sure_to_leave(kept: Members) -> bool:
            is_here = not (first and self._around.runs_on)
            return claim.is_understood and (is_here or is_pruned(name, members, kept, self._stated))

        if name == "G" and self._is_borne_out(claim, members):
            return remove
        if claim.verb == "remove":
            is_what_is_left = is_pruned(name, members, said, self._stated)
            others = remark | remove | (replace if is_what_is_left else {})
            return remove if is_sure_to_leave(without(members, said)) else others
        if claim.verb == "only" and not (first and without(said, members)):
            return replace if is_sure_to_leave(said) else remark | remove | replace
        if claim.verb == "add" and first:
            return add if claim.is_understood and "same" not in claim.words else remark | add
        if claim.is_set and claim.name != name and self._is_draft(name, members, said):
            return replace if claim.words.isdisjoint(("not", "if", "wrong")) else remark | replace
        if claim.verb == "deny" and "unknown" not in claim.words:
            return remark | remove
        leaves_nothing = not claim.name and not without(members, said)
        return remark | add | ({} if leaves_nothing else remove) | replace

    def _is_borne_out(self, claim: Claim, members: Members) -> bool:
        """Whether a removal among unknown words agrees with the answer's own S and its summary."""
        words, later = claim.words | claim.remark, self._around.final_G
        words = words.union(*(c.words for c in self._claims[:99] if c.line == claim.line))
        is_said = "remove" in words and words.isdisjoint(("if", "wrong", "same", "add"))
        is_said = is_said and "not" not in claim.words and not without(claim.members, members)
        is_gone = later is not None and without(claim.members, later) == claim.members
        kept = without(members, claim.members)
        return is_said and is_gone and is_pruned("G", members, kept, self._stated)

    # No claim gives it

    def _unstated(self, name: str, about: Sequence[Claim]) -> Boundary | None:
        for claim in about:
            other = self.boundaries.get(claim.source.text) if claim.source else None
            if claim.verb == "collapse" or (claim.verb == "equals" and other):
                return Boundary(other.members if other else (), claim.line)
        changes = [claim for claim in about if claim.members or claim.verb == "remove"]
        if changes and self._gives_it_all(name, changes[0]):
            first, rest = changes[0], about[about.index(changes[0]) + 1 :]
            boundary = self._value(name, first)
            return boundary and self._changed(name, boundary, first, rest)
        labels = [claim for claim in about if claim.name]
        for claim in labels:
            if claim.is_broken:
                raise doubt(claim.line, f"could not read this {name} as a set of hypotheses.")
        words = [c for c in self._claims if "unknown" in c.words or (c.members and not c.gives)]
        if self._around.is_optional and not changes:
            is_kept = name in self._before
            return Boundary(self._before[name], self._claims[0].line, True) if is_kept else None
        if name not in self._before:
            line = next((claim.line for claim in labels + words), None)
            return None if line is None else Boundary((), line, True, "any", line)
        line = self._claims[0].line if self._claims else 0
        kept = Boundary(self._before[name], line, is_implied=True)
        if changes:
            return self._changed(name, kept, None, changes)
        if any(claim.verb == "same" for claim in about):
            return kept
        is_all_words = not (self._around.is_passed_over or any(c.gives for c in self._claims))
        for claim in labels or words * is_all_words:  # It holds the place of an unknown value.
            kept = kept._replace(might_be="any", words_line=claim.line)
            around = self._around
            is_usual = claim.name and claim.wording and claim.wording in around.usual_wordings
            if is_usual or (claim.name and name in around.given_later):
                return kept  # A change with no new value could not have been built on.
            options = {f"leaves {name} as it was": kept, f"gives a wrong {name}": None}
            return self._choose(claim.line, options)
        if words or not self._around.omits_what_stays:
            return kept._replace(might_be="any", words_line=words[0].line if words else line)
        return kept

    def _gives_it_all(self, name: str, claim: Claim) -> bool:
        """As in "G shrinks to {...}", where there is nothing that it could add or remove."""
        is_denied = claim.words & {"not", "wrong"} or claim.verb not in ("unclear", "add", "only")
        if claim.name != name or is_denied:
            return False
        if name not in self._before:
            return True
        is_all_new = without(claim.members, self._before[name]) == claim.members
        return claim.verb == "unclear" and is_all_new and (name != "G" or claim.is_set)


def _may_add_one(claim: Claim) -> bool:
    """Two lines "G = <a>" and "G = <b>" may give one member each."""
    return claim.name == "G" and claim.is_firm and len(claim.members) == 1 and not claim.is_set


def _distinct(options: Mapping[str, Members]) -> dict[str, Members]:
    meanings: dict[frozenset[object], str] = {}
    for meaning, members in options.items():
        meanings.setdefault(frozenset(map(canonical, members)), meaning)
    return {meaning: options[meaning] for meaning in meanings.values()}


def _leeway(first: Claim | None, later: Sequence[Claim]) -> tuple[Leeway | None, int]:
    """Words with no hypothesis may still drop members, or say that no member is left."""
    for claim, following in pairwise([first, *later] if first else later):
        if claim.gives and claim.is_set and not claim.is_understood and following.verb == "bare":
            return "any", claim.line  # It may stand in the middle of another list.
    for claim in later:
        if claim.verb == "unclear" and not claim.members and {"equals", "open"} <= claim.remark:
            return "any", claim.line  # A later value that could not be read.
        if claim.verb == "equals" or ("remove" in claim.words and not claim.members):
            return "fewer", claim.line
    if first and first.remark & {"remove", "unknown"}:
        is_a_list = not first.is_set and len(first.members) > 1
        return "fewer" if is_a_list or "remove" in first.remark else "empty", first.line
    for claim in later:
        if claim.verb == "collapse" or ("unknown" in claim.words and not claim.gives):
            return "empty", claim.line
    return None, 0


def _with_lists_joined(claims: Iterable[Claim]) -> list[Claim]:
    """Bare hypotheses go on with the claim on the line above. After other words they are loose."""
    joined: list[tuple[Claim, list[str]]] = []
    above: tuple[Claim, list[str]] | None = None
    line, names = 0, set()
    for claim in claims:
        is_more = claim.words & {"contains", "equals"} == {"contains"}
        if claim.verb == "is" and is_more and claim.name in names:
            claim = claim._replace(verb="add")
        elif claim.verb == "is" and claim.name in names and claim.words & _SIGNS == {"unknown"}:
            claim = claim._replace(verb="unclear")  # As in "Those above S: {...}".
        if claim.verb == "bare" and not above and "and" not in claim.words:
            verb: Verb = "list" if "space" in claim.lead else "unclear"
            claim = claim._replace(verb=verb, words=claim.words | claim.lead)
        if claim.verb == "bare" and above and not above[0].name:
            above[1].extend(claim.members)
        elif claim.verb == "bare" and len(joined) > _LONG_LIST and joined[-1][0].verb == "bare":
            joined[-1][1].extend(claim.members)
        else:
            joined.append((claim, list(claim.members)))
        if claim.members or claim.gives:
            above, line = above if claim.verb == "bare" else joined[-1], claim.line
        elif claim.line != line:
            above = None
        names |= {claim.name} if claim.gives else set()
    return [
        claim if len(members) == len(claim.members) else claim._replace(members=tuple(members))
        for claim, members in joined
    ]


def _stated(claims: Iterable[Claim]) -> dict[str, Members]:
    """The last value that is written for each boundary, as a first view of the step."""
    stated: dict[str, list[str]] = {}
    is_open = False
    for claim in claims:
        if claim.name and claim.verb == "is" and (claim.is_understood or claim.name not in stated):
            stated[claim.name] = list(claim.members)
            is_open = claim.name == "G" and not claim.is_set
        elif claim.gives:
            is_open = False
        elif is_open and claim.verb in ("bare", "add"):
            stated["G"] += claim.members
    return {name: tuple(members) for name, members in stated.items()}
