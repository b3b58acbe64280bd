"""Whose file is this? In doubt, nobody's.

In a name that a site made, only the site's own fields count. Any other name must hold a student's
whole ID, or be their whole name.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from vspace.course.roster import Student
from vspace.course.sites import SITES, senders_of
from vspace.course.sites.base import Participant, Sender, Worksheet
from vspace.errors import option
from vspace.text import cited, series

NO_CLUE = "its path has no ID or name from the roster"

_BESIDE_A_NAME = re.compile(
    r"(?:hw|homework|assignment|exercise|ex|lab|week|sheet|task|q|v|my|by|answers?|solutions?"
    r"|submission|trace|output|final|late|copy|new|scan|photo|page)[0-9]*"
)
"""Any other word may be part of a stranger's longer name. A word that is missing costs no mark."""
_LONGEST_NAME = 8
"""In words."""


class Match(NamedTuple):
    student: Student | None
    reason: str = ""
    """Why the file is nobody's."""
    sender: Sender | None = None


class Directory:
    """Finds the students of a roster in a worksheet, and in the paths of a download."""

    def __init__(
        self,
        students: Iterable[Student],
        worksheet: Worksheet | None = None,
        title: str = "",
        by_number: Mapping[str, Student] | None = None,
    ) -> None:
        """`by_number` has the student of each row of the worksheet, if that is known already."""
        self._students, self._worksheet = list(students), worksheet
        self._title = set(_words(title))
        self._by_id = {_folded(s.file_name): s for s in self._students}
        self._by_id |= {_folded(s.id): s for s in self._students}
        self._by_id_words: defaultdict[str, set[Student]] = defaultdict(set)
        self._by_name: defaultdict[str, set[Student]] = defaultdict(set)
        for student in self._students:
            self._by_id_words[" ".join(_words(student.id))].add(student)
            for spelling in _spellings(student.name):
                self._by_name[spelling].add(student)
        signs = {c for student in self._students for c in student.id if not c.isalnum()} - {" "}
        self._token = re.compile(rf"(?:[^\W_]|[{re.escape(''.join(sorted(signs)))}%])+")
        """What could be one ID. If IDs hold a hyphen, s-1 is not found in s-1-2."""
        self._participants = worksheet.by_number if worksheet else {}
        self._cells = {"".join(_words(c)) for p in self._participants.values() for c in p.ids}
        self._linked = by_number or self._link(list(self._participants.values()))
        self.participants = {s: self._participants[n] for n, s in self._linked.items()}
        """Each student's row of the worksheet, where that is certain."""

    def matches(self, paths: Sequence[str]) -> list[Match]:
        """The paths are those of one download, since each tells something about the others."""
        senders = [senders_of(path) for path in paths]
        # Of several ways to read a name, one that gives a known name is the right one.
        chosen = [next(filter(self._is_known, found), found[0]) for found in senders if found]
        owners = self._owners(set(chosen))
        in_order = iter(chosen)
        return [
            owners[next(in_order)] if found else self._by_path(path)
            for path, found in zip(paths, senders, strict=True)
        ]

    def called(self, text: str) -> set[Student]:
        """The students whose whole ID or name this text is, or both together."""
        if student := self._by_id.get(_folded(text.strip())):
            return {student}
        words = _words(text)
        found = self._named(words) | self._by_id_words.get(" ".join(words), set())
        with_id = filter(None, map(self._by_id.get, self._token.findall(_folded(text))))
        both = {s for s in with_id if s in self._named(_without(words, _words(s.id)))}
        return both or found

    def _named(self, words: Sequence[str]) -> set[Student]:
        return self._by_name.get("".join(words), set())

    def _may_be(self, name: str, other: str) -> bool:
        """A nickname may stand for a name. A classmate's name, or a quite different one, not."""
        words, others = _words(name), _words(other)
        if not words or not others or "".join(words) in _spellings(other):
            return True
        is_alike = any(len(w) > 2 and w in "".join(words) for w in others)
        return (is_alike or any(len(w) > 1 for w in set(words) & set(others))) and (
            self._named(words) <= self._named(others)
        )

    # The worksheet

    def _link(self, people: Sequence[Participant]) -> dict[str, Student]:
        """The student of each row: by an ID, or else by a name that nobody else has."""
        columns = self._id_columns(people)
        linked: dict[str, Student] = {}
        # One kind of ID may equal a classmate's ID of another kind, so the best column goes first.
        for size in sorted({len(pairs) for pairs in columns.values()}, reverse=True):
            _add_certain(linked, set().union(*(p for p in columns.values() if len(p) == size)))
        # A row that has an ID of the roster's kind, but another one, is a namesake's.
        rest = (p for p in people if not any(p.ids[place].strip() for place in columns))
        _add_certain(linked, {(p.number, s) for p in rest for s in self._named(_words(p.name))})
        return linked

    def _id_columns(self, people: Sequence[Participant]) -> dict[int, set[tuple[str, Student]]]:
        """The columns that hold the roster's IDs, each with its pairs of number and student."""
        pairs = defaultdict(set)
        votes = Counter[int]()
        for person in people:
            named = self._named(_words(person.name))
            for place, cell in enumerate(person.ids):
                if student := self._by_id.get(_folded(cell.strip())):
                    votes[place] += 1 if self._may_be(person.name, student.name) else -1
                    if (
                        student in named or not named
                    ):  # A name may change, but not to a classmate's.
                        pairs[place].add((person.number, student))
        return {place: found for place, found in pairs.items() if votes[place] > 0}

    # Names that a site made

    def _is_known(self, sender: Sender) -> bool:
        person = self._participants.get(sender.number)
        is_in_worksheet = person and "".join(_words(sender.name)) in _spellings(person.name)
        return bool(is_in_worksheet or self.called(sender.name))

    def _owners(self, senders: set[Sender]) -> dict[Sender, Match]:
        owners: dict[Sender, Match] = {}
        for site, group in groupby(sorted(senders), lambda sender: sender.site):
            of_site = list(group)
            if self._worksheet and self._worksheet.site.name == site:
                owners |= {sender: self._by_worksheet(sender) for sender in of_site}
            else:
                owners |= self._by_roster(of_site)
        return {sender: match._replace(sender=sender) for sender, match in owners.items()}

    def _by_worksheet(self, sender: Sender) -> Match:
        person = self._participants.get(sender.number)
        if not sender.number:
            return Match(None, "it is anonymous or a group's, so its name has no student's number")
        if person is None:
            return Match(None, f"the worksheet has no number {sender.number}")
        if SITES[sender.site].has_group_numbers and not self._is_persons(sender.name, person):
            whose = person.name or person.ids[0]
            return Match(None, f"it may be a group's, as the number {sender.number} is {whose}'s")
        if student := self._linked.get(sender.number):
            return Match(student)
        if not person.name:
            return Match(None, f"marking is blind, and the roster has no {person.ids[0]}")
        return Match(None, f"{person.name} is in the worksheet, but not for certain in the roster")

    def _is_persons(self, name: str, person: Participant) -> bool:
        if person.name:
            return self._may_be(name, person.name)
        return "".join(_words(name)) not in self._cells  # A group's name would be among them.

    def _by_roster(self, senders: Sequence[Sender]) -> dict[Sender, Match]:
        """Without a worksheet. The roster may have been one, and then its IDs are the numbers."""
        site = SITES[senders[0].site]
        numbered = defaultdict(list)
        for student in self._students:
            numbered[site.number_in(student.id)].append(student)
        by_number = {s: {x for x in numbered[s.number] if self._sent(s, x)} for s in senders}
        by_name = {sender: self.called(sender.name) for sender in senders}
        agreeing = sum(map(bool, by_number.values()))
        is_exported = all(site.is_exported(*student) for student in self._students)
        differing = sum(not by_number[s] for s in senders if by_name[s] or not self._by_name)
        if (agreeing or is_exported) and agreeing + is_exported >= differing:
            # Those whose ID is of another kind can still be found by name.
            found = {
                s: by_number[s] or {x for x in by_name[s] if site.number_in(x.id) is None}
                for s in senders
            }
        else:
            found = by_name
        claims = Counter(x for _, x in {(s.number, x) for s in senders for x in found[s]})
        remedy = f"{option('worksheet')} would tell"
        matches = {}
        for sender in senders:
            matches[sender] = match = _only(found[sender], _stranger(sender))
            if len(found[sender]) > 1:
                matches[sender] = Match(None, f"{match.reason}; {remedy} which")
            elif match.student and claims[match.student] > 1:
                matches[sender] = Match(None, f"two people are called {sender.name}; {remedy} who")
        return matches

    def _sent(self, sender: Sender, student: Student) -> bool:
        """Whether the name bears out a number that is the student's."""
        if student.name:
            return self._may_be(sender.name, student.name)
        # Blind marking has "Participant_7" for "Participant 7".
        is_blind = "".join(_words(sender.name + sender.number)) == "".join(_words(student.id))
        return is_blind or student.id == sender.number

    # Any other name

    def _by_path(self, path: str) -> Match:
        *folders, file = path.split("/")
        fitting = [found for part in [*folders, file] if (found := self._in_part(part))]
        if not fitting:
            return Match(None, NO_CLUE)
        return _only(set.intersection(*fitting) or set.union(*fitting), NO_CLUE)

    def _in_part(self, part: str) -> set[Student]:
        stem = re.sub(r"\.[^\W\d_]\w{0,4}$", "", part)
        for text in (part, stem, stem := re.sub(r" ?\([0-9]+\)$", "", stem)):  # A copy's number.
            if student := self._by_id.get(_folded(text)):
                return {student}
        words = _words(stem)
        if by_id := self._ids_in(stem):
            mentioned = self._names_in(words)
            return by_id if by_id & mentioned else by_id | mentioned
        return self.called(stem) or self.called(" ".join(self._telling(words)))

    def _ids_in(self, text: str) -> set[Student]:
        """An ID without digits is like a name. One of two digits may be the homework's number."""
        return {
            self._by_id[token]
            for place, token in enumerate(self._token.findall(_folded(text)))
            if token in self._by_id
            and re.search("[0-9]", token)
            and (place == 0 or not re.fullmatch("[0-9]{1,2}", token))
        }

    def _names_in(self, words: Sequence[str]) -> set[Student]:
        return {
            student
            for start in range(len(words))
            for length in range(1, _LONGEST_NAME + 1)
            for student in self._named(words[start : start + length])
        }

    def _telling(self, words: Sequence[str]) -> Iterator[str]:
        """The words, less those such as "homework 2"."""
        is_plain = False
        for word in words:
            is_its_number = is_plain and word.isdecimal() and len(word) <= 2
            is_plain = bool(_BESIDE_A_NAME.fullmatch(word)) or (
                word in self._title and not word.isdecimal()
            )
            if not is_plain and not is_its_number:
                yield word


def _add_certain(linked: dict[str, Student], pairs: set[tuple[str, Student]]) -> None:
    """Add the pairs whose number and student are still free, and stand in no other pair."""
    taken = set(linked.values())
    free = [(number, s) for number, s in sorted(pairs) if number not in linked and s not in taken]
    uses = Counter[object](half for pair in free for half in pair)
    linked.update((number, s) for number, s in free if uses[number] == uses[s] == 1)


def _only(students: set[Student], reason_for_none: str) -> Match:
    if len(students) == 1:
        return Match(next(iter(students)))
    return Match(None, f"it fits {series(sorted(students))}" if students else reason_for_none)


def _stranger(sender: Sender) -> str:
    number = f" with the number {sender.number}" if sender.number else ""
    return (
        f"{sender.site} says that it is from {cited(sender.name)}{number}, who is not in the roster"
    )


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _words(text: str) -> list[str]:
    """Without case, accents or punctuation. The vowel signs of Indic scripts are no accents."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def _without(words: Sequence[str], others: Sequence[str]) -> list[str]:
    return [word for word in words if word not in others]


def _spellings(name: str) -> set[str]:
    """Its words run together, first name first or last. Canvas may drop letters beyond ASCII."""
    words, in_ascii = _words(name), _words(name.encode("ascii", "ignore").decode())
    forms = [words, in_ascii] if len(in_ascii) >= len(words) else [words]
    return {"".join(form[k:] + form[:k]) for form in forms for k in range(len(form))}
