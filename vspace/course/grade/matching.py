"""Whose file is this? In doubt, nobody's.

In a name that a site made, only the site's own fields count. Any other name must hold a student's
whole ID, or be their whole name.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, takewhile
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
        # Of several ways to read a site's name, one that gives a known name is the right one.
        senders = {
            path: next(filter(self._is_known, found), found[0])
            for path in paths
            if (found := senders_of(path))
        }
        owners = self._owners(set(senders.values()))
        is_from_a_site = any(self._is_known(s) or owner.student for s, owner in owners.items())
        outer = outer_folders([path.split("/") for path in paths])

        def match(path: str, skipped: int) -> Match:
            parts = path.split("/")
            if path not in senders:
                return self._by_path(parts[skipped:])
            # In 101/IMG_2026_10_1.jpg, the file's name only looks like one that Canvas made.
            if not is_from_a_site and parts[outer:-1] and (own := self._with_id(parts[outer])):
                return Match(own)
            return owners[senders[path]]

        inside = [match(path, outer) for path in paths]
        if not outer or self._holds_a_class(paths[0].split("/")[:outer], inside):
            return inside
        return [match(path, 0) for path in paths]

    def _holds_a_class(self, folders: Sequence[str], inside: Sequence[Match]) -> bool:
        """Then the folder "CS 101" is not student 101's. But 1.jpg and 2.jpg may be two pages."""
        students = {m.student for m in inside if m.student and (m.sender or len(m.student.id) > 2)}
        return len(students) > 1 and not any(self.called(f.removesuffix(".zip")) for f in folders)

    def called(self, text: str) -> set[Student]:
        """The students whose whole ID or name this text is, or both together."""
        if student := self._with_id(text):
            return {student}
        words = _words(text)
        found = self._named(words) | self._by_id_words.get(" ".join(words), set())
        with_id = filter(None, map(self._by_id.get, self._token.findall(_folded(text))))
        both = {s for s in with_id if s in self._named(_without(words, _words(s.id)))}
        return both or found

    def _with_id(self, text: str) -> Student | None:
        return self._by_id.get(_folded(text.strip()))

    def _named(self, words: Sequence[str]) -> set[Student]:
        return self._by_name.get("".join(words), set())

    def _may_be(self, name: str, other: str) -> bool:
        """A nickname may stand for a name. A classmate's name, or a quite different one, not."""
        words, others = _words(name), _words(other)
        if not words or not others or "".join(words) in _spellings(other):
            return True
        is_alike = (
            set(others) <= set(words)
            or any(len(word) > 2 and word in "".join(words) for word in others)
            or any(len(word) > 1 and word in words for word in others)
        )
        return is_alike and self._named(words) <= self._named(others)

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
                # A spreadsheet drops the zeros at the start of an ID.
                shortened = (s for s in sorted(named) if cell and s.id.lstrip("0") == cell)
                if student := self._with_id(cell) or next(shortened, None):
                    votes[place] += 1 if self._may_be(person.name, student.name) else -1
                    # A name may change, but not to a classmate's.
                    if student in named or not named:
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
        if SITES[sender.site].has_group_numbers and not self._is_persons(sender, person):
            whose = person.name or person.ids[0]
            return Match(None, f"it may be a group's, as the number {sender.number} is {whose}'s")
        if student := self._linked.get(sender.number):
            return Match(student)
        if not person.name:
            return Match(None, f"marking is blind, and the roster has no {person.ids[0]}")
        return Match(None, f"{person.name} is in the worksheet, but not for certain in the roster")

    def _is_persons(self, sender: Sender, person: Participant) -> bool:
        if not person.name:  # A group's name would be among the worksheet's cells.
            return "".join(_words(sender.name)) not in self._cells
        return _is_blind(sender, person.ids[0]) or self._may_be(sender.name, person.name)

    def _by_roster(self, senders: Sequence[Sender]) -> dict[Sender, Match]:
        """Without a worksheet. The roster may have been one, and then its IDs are the numbers."""
        site = SITES[senders[0].site]
        numbered = defaultdict(list)
        for student in self._students:
            numbered[site.number_in(student.id)].append(student)
        by_number = {s: {x for x in numbered[s.number] if self._sent(s, x)} for s in senders}
        by_name = {sender: self.called(sender.name) for sender in senders}
        # An ID such as s7 ends in Moodle's number 7 by chance, so that needs the whole name too.
        agreeing = sum(
            any(x in by_name[s] or x.id == s.number or _is_blind(s, x.id) for x in by_number[s])
            for s in senders
        )
        differing = sum(not by_number[s] for s in senders if by_name[s] or not self._by_name)
        is_exported = all(site.is_exported(*student) for student in self._students)
        found = by_name
        if agreeing + is_exported >= max(1, differing):
            # Those whose ID is of another kind can still be found by name.
            found = {
                s: by_number[s] or {x for x in by_name[s] if site.number_in(x.id) is None}
                for s in senders
            }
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
        if _is_blind(sender, student.id):
            return True
        if student.name:
            return self._may_be(sender.name, student.name)
        return student.id == sender.number

    # Any other name

    def _by_path(self, parts: Sequence[str]) -> Match:
        fitting = [found for part in parts if (found := self._in_part(part))]
        if not fitting:
            return Match(None, NO_CLUE)
        return _only(set.intersection(*fitting) or set.union(*fitting), NO_CLUE)

    def _in_part(self, part: str) -> set[Student]:
        stem = re.sub(r"\.[^\W\d_]\w{0,4}$", "", part)
        for text in (part, stem, stem := re.sub(r" ?\([0-9]+\)$", "", stem)):  # A copy's number.
            if student := self._with_id(text):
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


def outer_folders(paths: Sequence[Sequence[str]]) -> int:
    """How many folders all these paths start with. Each path is a list of its parts."""
    levels = zip(*(path[:-1] for path in paths), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _is_blind(sender: Sender, id: str) -> bool:
    """Under blind marking, the folder of "Participant 7" is called "Participant_7"."""
    return "".join(_words(sender.name + sender.number)) == "".join(_words(id))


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
