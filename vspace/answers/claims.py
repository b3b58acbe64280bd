"""What each phrase of an answer claims, and the headings that stand between the claims."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise, takewhile
from typing import Any, Literal, NamedTuple

from vspace.answers.members import cells_of, is_instance
from vspace.answers.sentences import (
    LABELS,
    LINKS,
    VALUES,
    Tokens,
    clauses,
    phrases,
    sentences,
    with_labels,
)
from vspace.answers.tokens import Token
from vspace.answers.vocabulary import Vocabulary
from vspace.core.learner import Status

Verb = Literal[
    "is",  # G = {...}
    "same",  # G is unchanged, or G2 = G1
    "equals",  # G = S
    "add",  # G also contains ...
    "remove",  # We drop ...
    "only",  # Only ... are left
    "deny",  # ... is not in G
    "list",  # The version space is ...
    "bare",  # Hypotheses with no word around them
    "unclear",  # Any other phrase with a label or a hypothesis
    "collapse",  # The version space collapses
    "message",  # One of the two messages of Weka's trace
    "words",  # A phrase with no label and no hypothesis
]

TAKING_BACK = frozenset(["unknown", "not", "if", "wrong"])
"""With one of these in its sentence, a claim may not be meant as it stands."""
_LOOKING_BACK = frozenset(["old", "before", "because"])
_SIGNS = frozenset(
    ["newline", "bullet", "item", "number", "stop", "comma", "open", "close", "plus", "minus"]
)
_ACTIONS = frozenset(["add", "remove", "only", "not"])


class Claim(NamedTuple):
    verb: Verb
    line: int
    name: str | None = None
    """S, G or h. A claim with hypotheses and no name is called loose."""
    numbers: tuple[int, ...] = ()
    members: tuple[str, ...] = ()
    source: Token | None = None
    """What stands for the value: G1 in "G2 = G1", or the ordinal in "its first member"."""
    words: frozenset[str] = frozenset()
    """The kinds of token in its sentence."""
    lead: frozenset[str] = frozenset()
    """The kinds of token in the words that lead up to its sentence, or end that sentence."""
    remark: frozenset[str] = frozenset()
    """The kinds of token after its value."""
    wording: str = ""
    place: str = ""
    """It is "start" or "final", if the words before it say so."""
    is_set: bool = False
    is_named_in_words: bool = False
    is_bulleted: bool = False
    is_broken: bool = False
    """Whether a part of the value could not be read."""
    example: tuple[str, ...] = ()
    """The cells, if the text calls the value an example."""
    is_apart: bool = False
    """Whether it stands away from the other claims for its step."""

    @property
    def gives(self) -> bool:
        """Whether it gives the whole value of a boundary."""
        return self.name is not None and self.verb in ("is", "same")

    @property
    def is_understood(self) -> bool:
        return TAKING_BACK.isdisjoint(self.words)

    @property
    def is_firm(self) -> bool:
        """Whether no word that stands near it could take it back."""
        return (TAKING_BACK | _LOOKING_BACK).isdisjoint(self.words | self.lead)


class Heading(NamedTuple):
    style: str
    """One of step, example, row, ordinal and question, or else the word before the number."""
    line: int
    numbers: tuple[int, ...] = ()
    """One number, or for a row each place where the data has it."""
    cells: tuple[str, ...] = ()


Statement = Claim | Heading
KNOWN_STYLES = ("example", "step", "row")


class _Clause(NamedTuple):
    """What a clause says by itself. Its lines count from the first line of its sentence."""

    premise: frozenset[str] | None
    """If it starts with "so", the kinds of token that lead up to it."""
    place: str
    headings: list[Heading]
    claims: list[Claim]


class _Sentence(NamedTuple):
    clauses: list[_Clause]
    words: frozenset[str]
    has_claims: bool
    ends_its_line: bool


class Parser:
    """It remembers short sentences, because the answers of a class repeat each other."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._parsed = partial(_parsed, vocabulary)
        self._remembered = lru_cache(maxsize=4096)(self._parsed)

    def statements(self, tokens: Sequence[Token]) -> list[Statement]:
        context, found = _Context(), list[Statement]()
        has_capitals = any(token.kind == "label" and token.text in "SG" for token in tokens)
        for sentence in sentences(tokens):
            first = sentence[0].line
            moved = tuple([(kind, line - first, *rest) for kind, line, *rest in sentence])
            is_short = len(moved) + sum([len(token.members) for token in sentence]) < 60
            parse = self._remembered if is_short else self._parsed
            found += context.statements(parse(moved, has_capitals), first)
        return found


def _parsed(vocabulary: Vocabulary, tokens: Sequence[Any], has_capitals: bool) -> _Sentence:
    """`tokens` are plain tuples, which are quicker to make and to look up."""
    sentence = with_labels(list(map(Token._make, tokens)), has_capitals)
    parts = [(clause, _kinds(clause), list(phrases(clause))) for clause in clauses(sentence)]
    kinds = [_kinds(phrase) for _, _, found in parts for phrase in found]
    broken = set(_broken_values(sentence)) if any("open" in k for k in kinds) else set()
    with_values = [index for index, found in enumerate(kinds) if found & VALUES]
    is_a_question = any(t.kind == "stop" and t.text == "?" for t in sentence[-2:])
    asking = frozenset(["wrong"] if is_a_question and with_values else [])
    first, last = min(with_values, default=len(kinds)), max(with_values, default=len(kinds))
    done: list[_Clause] = []
    words: frozenset[str] = frozenset()
    index = 0
    for clause, clause_kinds, found in parts:
        premise, place, headings, claims = None, "", [], []
        if clause[0].kind == "so":
            premise, words = words, frozenset()
        is_an_aside = index > last or (index > first and clause[0].text == "(")
        if not is_an_aside and clause[0].kind != "because":
            place = next((kind for kind in ("start", "final") if kind in clause_kinds), "")
            headings = list(_headings(clause, index == 0)) if clause_kinds & _IN_HEADINGS else []
        for phrase in found:
            words |= kinds[index]
            index += 1
            tail = list(takewhile(VALUES.isdisjoint, kinds[index : index + 9]))
            remark = frozenset().union(*takewhile(_is_remark, tail))
            base = Claim("words", phrase[0].line, words=words | asking, remark=remark)
            for claim in _claims(phrase, base, broken, vocabulary):
                is_led = claim.gives or claim.members
                lead = TAKING_BACK.intersection(chain(*tail)) if is_led else None
                claims.append(claim._replace(lead=lead) if lead else claim)
        done.append(_Clause(premise, place, headings, claims))
    has_claims = bool(with_values or words & {"same", "empty"})
    return _Sentence(done, words, has_claims, _ends_its_line(sentence))


def _ends_its_line(sentence: Tokens) -> bool:
    return [token.kind for token in sentence[-2:]] == ["stop", "newline"]


class _Context:
    """It carries the words of one sentence over to the claims that they lead up to."""

    def __init__(self) -> None:
        self._lead: frozenset[str] = frozenset()
        self._place = ""
        self._led: set[str | None] = set()  # A lead holds for each boundary once.
        self._placed: set[str | None] = set()

    def statements(self, sentence: _Sentence, line: int) -> Iterator[Statement]:
        for premise, place, headings, claims in sentence.clauses:
            if premise is not None:
                self._lead, self._led = self._lead | premise, set()
            if place:
                self._placed = self._placed if place == self._place else set()
                self._place = place
            elif headings and any(heading.style in KNOWN_STYLES for heading in headings):
                self._place = ""
            for heading in headings:
                yield heading._replace(line=line + heading.line)
            for claim in claims:
                yield self._placed_at(line + claim.line, claim)
        self._end(sentence)

    def _placed_at(self, line: int, claim: Claim) -> Claim:
        if not (claim.members or claim.gives):
            return Claim(claim.verb, line, *claim[2:])
        if claim.name in self._led:
            self._lead, self._led = frozenset(), set()
        if claim.name in self._placed and self._place not in claim.words:
            self._place = ""
        if claim.gives or claim.verb == "bare":
            self._led.add(claim.name)
            self._placed.add(claim.name)
        return claim._replace(line=line, lead=self._lead | claim.lead, place=self._place)

    def _end(self, sentence: _Sentence) -> None:
        words = sentence.words
        if sentence.has_claims:
            self._lead |= words
        elif words - _SIGNS:
            kept = words & {"wrong"} | ({"earlier"} if "unknown" in words else set())
            self._lead, self._led = (kept if sentence.ends_its_line else words), set()


def _kinds(tokens: Sequence[Token]) -> frozenset[str]:
    return frozenset([token.kind for token in tokens])


def _is_remark(kinds: frozenset[str]) -> bool:
    return kinds.isdisjoint(("because", *LABELS, *VALUES))


def _broken_values(sentence: Tokens) -> Iterator[Token]:
    """The lists that go on with something that is no hypothesis."""
    tokens = [token for token in sentence if token.kind not in ("newline", "bullet", "stop")]
    for index, token in enumerate(tokens):
        if token.kind == "value":
            after = [t.text for t in tokens[index + 1 : index + 3]]
            is_unclosed = index and tokens[index - 1].text in ("[", "{")
            is_unclosed = is_unclosed and tokens[index - 1].kind == "open"
            goes_on = after in ([",", "<"], [",", "["], [",", "⟨"]) and not token.is_set
            if goes_on or (is_unclosed and after and tokens[index + 1].kind not in LABELS):
                yield token


_IN_HEADINGS = frozenset(["number", "item", "ordinals", "part"])


def _headings(clause: Tokens, is_first: bool) -> Iterator[Heading]:
    """The numbers before the clause's first value, each with the word that it belongs to."""
    before_value = takewhile(lambda token: token.kind not in VALUES, clause)
    tokens = [t for t in before_value if t.kind not in ("filler", "colon", "equals", "bullet")]
    kinds = ["", "", *(token.kind for token in tokens), "", ""]
    for index, token in enumerate(tokens):
        earlier, before, kind, after, later = kinds[index : index + 5]
        shift = int("before" in (earlier, before))
        if kind == "part" or (kind == "number" and before == "question" and index == 1):
            yield Heading("question", token.line)
        elif after == "close" and tokens[index + 1].text == "}":
            continue  # The last key of a dictionary comes after its S and G.
        elif token.number is None or kind in LABELS or "than" in kinds[max(3, index) : index + 2]:
            continue
        elif kind != "ordinals" and before in ("step", "example"):
            yield Heading(before, token.line, (token.number - shift,))
        elif after in ("step", "example") and later != "number":
            yield Heading(after, token.line, (token.number - shift,))
            yield from [Heading("after ", token.line, (token.number,))] * (kind == "item")
        elif kind == "ordinals":
            if (after, later) == ("is", "sign"):
                yield Heading("example", token.line, (token.number,))
            elif index < 2:
                yield Heading("ordinal", token.line, (token.number,))
        elif is_first and index < 8 and {"label", "newline"}.isdisjoint(kinds[: index + 2]):
            word = tokens[index - 1].text.split(" ")[-1] if index else ""
            yield Heading(f"after {word}", token.line, (token.number,))


def _claims(
    phrase: Tokens, base: Claim, broken: set[Token], vocabulary: Vocabulary
) -> Iterator[Claim]:
    labels = [token for token in phrase if token.kind in LABELS]
    places = [index for index, token in enumerate(phrase) if token.kind in VALUES]
    if not places:
        yield from _without_value(phrase, labels, base)
        return
    before, after = phrase[: places[0]], _kinds(phrase[places[-1] + 1 :]) | base.remark
    is_denied = any(token.kind == "not" and token.text != "no" for token in phrase)
    is_denied = is_denied or "if" in _kinds(before)
    base = base._replace(
        words=base.words
        | after
        | ({"wrong"} if is_denied and "equals" in _kinds(before) else set()),
        remark=after,
        wording=" ".join(token.text for token in before if token.kind not in _SIGNS),
        is_bulleted=any(token.kind in ("bullet", "item") for token in before[-2:]),
    )
    values = [_with_value(base, phrase[i], phrase[i] in broken, vocabulary) for i in places]
    if subjects := _subjects(before, phrase[places[0]], after):
        signs = [phrase[index - 1].kind for index in places]
        yield from _assigned(subjects, values, signs, len(vocabulary.rows))
        return
    kinds = _kinds(phrase) | after
    names = {label.text for label in labels if label.kind == "label" or label.text != "h"}
    name = names.pop() if len(names) == 1 else None
    is_called = kinds & {"example", "sign"} and "newline" not in _kinds(before[-3:])
    for index, claim in zip(places, values, strict=True):
        verb = _verb(kinds, _link(phrase[:index]), name, is_after=not _kinds(before) & LABELS)
        if verb == "remove" and not vocabulary.has_groups:  # A misspelled member would stay.
            misfits = (vocabulary.misfits(cells_of(member)) for member in claim.members)
            claim = claim._replace(is_broken=claim.is_broken or any(misfits))
        if is_called and len(claim.members) == 1 and not claim.example and not name:
            claim = claim._replace(example=tuple(cells_of(claim.members[0])))
        numbers = tuple(t.number for t in before if t.kind == "label" and t.number is not None)
        yield claim._replace(
            verb=verb,
            name=name,
            numbers=numbers[:1] if name else (),
            is_named_in_words="label" not in kinds,
        )


def _with_value(base: Claim, value: Token, is_broken: bool, vocabulary: Vocabulary) -> Claim:
    claim = base._replace(
        line=value.line, members=value.members, is_set=value.is_set, is_broken=is_broken
    )
    if value.kind == "value":
        return claim
    cells = cells_of(value.members[0])
    instance = vocabulary.spelled(vocabulary.without_class(cells) or cells)
    return claim._replace(members=(f"[{','.join(instance)}]",), example=tuple(cells))


def _link(before: Tokens) -> str:
    """The last token before a value, apart from those that say nothing."""
    silent = ("filler", "open", "newline", "bullet", "item", "number")
    return next((token.kind for token in reversed(before) if token.kind not in silent), "")


def _subjects(before: Tokens, value: Token, after: frozenset[str]) -> Tokens:
    """The labels that the value is given to, if the phrase has the form "label is value"."""
    labels = [token for token in before if token.kind in LABELS]
    if not labels:
        return []
    kinds, link = _kinds(before), _link(before)
    between = _kinds(before[before.index(labels[-1]) + 1 :])
    is_below = "newline" in between
    actions = kinds & {"remove", "not"} or "add" in (between if link == "is" else kinds)
    is_a_change = actions and "after" not in kinds
    is_a_remark = after & _ACTIONS and link in LABELS
    is_linked = link in (
        *LINKS,
        *LABELS,
        "contains",
        "same",
        "minus",
        "plus",
        "old",
        "final",
        "after",
    )
    if link != "equals" and (is_a_change or is_a_remark or not (is_linked or is_below)):
        return []
    if len({label.text for label in labels}) == 1:
        return labels
    joints = _kinds(before[before.index(labels[0]) : before.index(labels[-1])])
    if is_below and "equals" not in joints:
        return []  # It only announces the two values.
    is_one_value = "and" in joints and len(value.members) < 2 and "unknown" not in kinds
    return labels if "equals" in joints or is_one_value else labels[-1:]


def _assigned(
    labels: Tokens, values: Sequence[Claim], signs: Sequence[str], rows: int
) -> Iterator[Claim]:
    """From "G = A", "G = A → B", "G4 = G3 - A" and "G4 = G3 - A = B"."""
    changes: dict[str, Verb] = {"minus": "remove", "plus": "add"}
    is_derived = len(labels) > 1 and signs[0] in changes
    verbs = [changes.get(s, "is") if i or is_derived else "is" for i, s in enumerate(signs)]
    subjects = labels[:-1] if is_derived else labels
    for subject in _each_name(subjects, values[0]):
        if verbs.count("is") == len(verbs) > 2 and len(verbs) - rows in (0, 1):
            for number, value in enumerate(values, rows + 1 - len(values)):  # One for each step.
                yield _named(value, subject)._replace(verb="is", numbers=(number,))
            continue
        if "is" not in verbs and (labels[-1].number is not None or labels[-1].text != subject.name):
            yield subject._replace(verb="same", members=(), source=labels[-1])
        # Words after the last link may be about that link alone, so the one before it stays.
        whole = [i for i, verb in enumerate(verbs) if verb == "is"]
        kept = whole[-2:] if values[-1].remark & (TAKING_BACK | _ACTIONS) else whole[-1:]
        for verb, value in list(zip(verbs, values, strict=True))[min(kept, default=0) :]:
            yield _named(value, subject)._replace(verb=verb)


def _each_name(labels: Tokens, base: Claim) -> Iterator[Claim]:
    for name in dict.fromkeys(label.text for label in labels):
        own = [label for label in labels if label.text == name]
        yield base._replace(
            name=name,
            numbers=tuple(sorted({label.number for label in own if label.number is not None})),
            is_named_in_words=all(label.kind == "name" for label in own),
        )


def _named(value: Claim, subject: Claim) -> Claim:
    return value._replace(
        name=subject.name,
        numbers=subject.numbers,
        is_named_in_words=subject.is_named_in_words,
        example=(),
    )


def _verb(kinds: frozenset[str], link: str, name: str | None, is_after: bool) -> Verb:
    """What a phrase does with hypotheses that it does not simply give to a label."""
    if "remove" in kinds and "not" not in kinds:
        return "only" if link == "is" or (link == "colon" and "after" in kinds) else "remove"
    if "not" in kinds:
        return "deny" if kinds.isdisjoint(("add", "remove", "only", "same")) else "unclear"
    if "only" in kinds:
        return "only"
    if kinds & {"add", "same", "contains"}:
        return "add"
    if name:  # As in "<a> is the general boundary".
        return (
            "is" if is_after and kinds <= {*_SIGNS, "value", "name", "is", "filler"} else "unclear"
        )
    if kinds & {"space", "converged"}:
        return "list"
    return "bare" if kinds <= {*_SIGNS, *VALUES, "and"} else "unclear"


def _without_value(phrase: Tokens, labels: Tokens, base: Claim) -> Iterator[Claim]:
    kinds = _kinds(phrase)
    message = next((token.text.lower() for token in phrase if token.kind == "message"), "")
    if message:
        status = Status.COLLAPSED if message.startswith("language") else Status.CONVERGED
        yield base._replace(verb="message", wording=status)
    is_meant = {"not", "if", "wrong"}.isdisjoint(kinds) and "if" not in base.words
    is_over = "collapsed" in kinds or {"space", "empty"} <= kinds
    labels = [label for label in labels if label.kind == "label" or label.text != "h"]
    if (is_over and not labels) or message.startswith("language"):
        yield base._replace(verb="collapse" if is_meant else "words", words=kinds)
    elif labels:
        yield from _about_labels(phrase, labels, base, is_meant)
    elif "same" in kinds and is_meant and kinds.isdisjoint(("unknown", *_ACTIONS)):
        yield base._replace(verb="same", words=kinds)
    elif kinds - _SIGNS:
        yield base._replace(words=kinds)


def _about_labels(phrase: Tokens, labels: Tokens, base: Claim, is_meant: bool) -> Iterator[Claim]:
    """From "G is unchanged", "S and G are empty", "G2 = G1" and "S = G"."""
    kinds = _kinds(phrase)
    start, end = phrase.index(labels[0]), len(phrase) - phrase[::-1].index(labels[-1])
    between, after = _kinds(phrase[start:end]), [token.kind for token in phrase[end:]]
    said = [kind for kind in after if kind not in (*LINKS, "filler", "stop", "newline")]
    base = base._replace(words=base.words | base.remark, remark=frozenset(after) | base.remark)
    is_meant = is_meant and kinds.isdisjoint(("remove", "only"))
    is_empty = said[:1] in (["empty"], ["collapsed"]) or ("empty" in kinds and base.is_understood)
    is_stay = "same" in kinds and (said[:1] == ["same"] or kinds.isdisjoint(("than", "unknown")))
    is_stay = is_stay or (said[-1:] == ["same"] and "than" not in kinds)
    is_same = is_stay or (said == ["minus"] and not LINKS.isdisjoint(after))
    is_linked = bool(between & {"equals", "is"}) or (
        "same" in between and "and" not in between and {*after} <= {"stop", "newline"}
    )
    if (is_meant and is_empty) or after[:2] == ["equals", "empty"]:
        words = base.words if is_meant else base.words | {"wrong"}
        yield from _each_name(labels, base._replace(verb="is", is_set=True, words=words))
    elif is_meant and is_linked and "unknown" not in between | {*said}:
        yield from _references(labels, base)
    elif {"remove", "ordinals"} <= kinds and base.is_understood and "example" not in kinds:
        place = next(token for token in phrase if token.kind == "ordinals")
        yield from _each_name(labels[-1:], base._replace(verb="remove", source=place))
    elif is_meant and phrase[0].kind == "equals" and not said:  # The end of "G = {...} = S".
        other = labels[0]._replace(text="S" if labels[0].text == "G" else "G")
        yield base._replace(verb="equals", name=labels[0].text, source=other)
    elif is_meant and is_same:
        for claim in _each_name(labels, base._replace(verb="same")):
            yield claim._replace(numbers=claim.numbers[1:] or claim.numbers)
    elif "label" in kinds or {*LINKS, "same"} & {*after} or start < 2:
        wording = " ".join(token.text for token in phrase[end:] if token.kind == "unknown")
        link, bracket, *_ = [*(token.text for token in phrase[end : end + 2]), "", ""]
        is_broken = link in ("=", ":") and bracket in ("[", "{") and "label" in kinds
        claim = base._replace(verb="unclear", wording=wording, is_broken=is_broken)
        yield from _each_name(labels, claim)
    else:
        yield base._replace(words=kinds)


def _references(labels: Tokens, base: Claim) -> Iterator[Claim]:
    if len({label.text for label in labels}) == 1 and None not in (t.number for t in labels):
        labels = sorted(labels, key=lambda label: -(label.number or 0))  # G0 = G1 gives G1.
    for label, source in reversed(list(pairwise(labels))):
        (claim,) = _each_name([label], base._replace(source=source))
        if label.text == source.text or label.number != source.number:
            yield claim._replace(verb="same")
        else:  # Either of the two may be the one that is known.
            (other,) = _each_name([source], base._replace(source=label))
            yield from (claim._replace(verb="equals"), other._replace(verb="equals"))


def is_an_instance(claim: Claim) -> bool:
    return len(claim.members) == 1 and is_instance(claim.members[0])
