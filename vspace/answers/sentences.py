"""From tokens to sentences, clauses and phrases. A phrase makes at most one claim."""

from collections.abc import Iterator, Sequence

from vspace.answers.tokens import Token

Tokens = list[Token]

LABELS = frozenset(["label", "name"])
"""A label is a letter, as in G2. A name is a word, as in "general boundary"."""
VALUES = frozenset(["value", "row"])
LINKS = frozenset(["equals", "colon", "is", "arrow"])

_NAMES = {"specific": "S", "general": "G", "hypothesis": "h", "find-s": "S"}
_SPACING = frozenset(["newline", "gap", "cell", "bullet"])
_ASIDES_AFTER = {"value": ("(", ")", "["), "equals": ()}
_JOINTS = frozenset(["comma", "and", "so", "because"])


def sentences(tokens: Sequence[Token]) -> Iterator[Tokens]:
    """A sentence ends at a stop or with its line. It keeps both, and its bullets."""
    sentence: Tokens = []
    for index, token in enumerate(tokens):
        if token.kind not in ("gap", "cell") and (sentence or token.kind != "newline"):
            sentence.append(token)
        if token.kind == "stop":
            sentence += [t for t in tokens[index + 1 : index + 2] if t.kind == "newline"]
        elif token.kind != "newline" or _goes_on(sentence, tokens[index + 1 : index + 12]):
            continue
        if sentence:
            yield sentence
        sentence = []
    if sentence:
        yield sentence


def _without_asides(sentence: Tokens) -> Tokens:
    """In "G (2 members):" the parentheses must not part the label from its value."""
    opened = 0
    for index, token in enumerate(sentence):
        if token.kind == "open":
            opened = index
        elif (
            token.kind in ("colon", "equals", "newline")
            and opened
            and sentence[index - 1].text == ")"
        ):
            inside = sentence[opened + 1 : index - 1]
            is_about = any(t.kind in ("label", "space", *_NAMES) for t in sentence[:opened][-4:])
            if is_about and VALUES.isdisjoint(t.kind for t in inside):
                words = [t for t in inside if t.kind not in ("number", "comma", "equals")]
                return [*sentence[:opened], *words, *sentence[index:]]
            break
    return sentence


def _goes_on(sentence: Tokens, ahead: Sequence[Token]) -> bool:
    """Whether the next line starts with the value that this line announces."""
    kinds = [token.kind for token in ahead]
    if kinds[:2] == ["equals", "label"]:
        return bool(sentence)
    if "value" not in kinds and "empty" not in kinds:
        return False
    said = [token.kind for token in sentence[-40:] if token.kind not in _SPACING]
    nearby = said[-9:] if said[-2:] == ["close", "colon"] else said[-4:]
    names_a_boundary = not {"label", "specific", "general"}.isdisjoint(nearby)
    skipped = _SPACING | {"item", "number"} if names_a_boundary else _SPACING
    first, second, *_ = [*(token.kind for token in ahead if token.kind not in skipped), "", ""]
    if not said or (first in ("equals", "arrow") and second == "value"):
        return bool(said)
    if said[-1] in LINKS:
        return first == "value" or (first == "empty" and names_a_boundary)
    if names_a_boundary and said[-1] not in VALUES and "comma" in said[-5:]:
        said = said[len(said) - said[::-1].index("comma") :]  # The clause before it is finished.
    is_waiting = {*VALUES, "same", "empty", "remove", "equals"}.isdisjoint(said)
    return first == "value" and is_waiting and not {"label", "space", *_NAMES}.isdisjoint(said)


def with_labels(tokens: Sequence[Token], has_capitals: bool) -> Tokens:
    """With S, G or h as the text of each label, and with filler where one names no boundary."""
    sentence = _without_asides(list(tokens))
    done: Tokens = []
    before = ""
    for index, token in enumerate(sentence):
        if token.kind in _NAMES and not token.text.lower().startswith("find"):
            token = token._replace(kind="name", text=_NAMES[token.kind])
        if token.kind in LABELS:
            is_given = [t.kind for t in sentence[index + 1 : index + 2]] == ["equals"]
            is_a_member = has_capitals and token.text in "sg" and token.number is not None
            name = "h" if token.text in "hH" else token.text.upper()
            if is_a_member or (before == "than" and not is_given):
                token = token._replace(kind="filler")
            else:
                token = token._replace(text=name)
        before = before if token.kind == "filler" and token.text not in "SGh" else token.kind
        done.append(token)
    return done


def clauses(sentence: Tokens) -> list[Tokens]:
    """Each clause starts with the joint or the parenthesis that opens it."""
    found: list[Tokens] = [[]]
    for index, token in enumerate(sentence):
        is_joint = token.kind in _JOINTS and not _joins_labels(sentence, index)
        brackets = _ASIDES_AFTER.get(sentence[index - 1].kind, ("(", ")"))
        if (is_joint or token.text in brackets) and token.kind not in VALUES and found[-1]:
            found.append([])
        found[-1].append(token)
    return [_without_hypothesis_word(clause) for clause in found]


def _joins_labels(sentence: Tokens, index: int) -> bool:
    """As in "S and G", but not in "S2 = S1, G2 = ..."."""
    before = [t.kind for t in sentence[max(0, index - 8) : index] if t.kind != "filler"]
    after = [t.kind for t in sentence[index + 1 : index + 5] if t.kind != "filler"]
    kinds = ["", "", "", *before]
    is_a_value = kinds[-2] in ("equals", "is", "same") and kinds[-3] in LABELS
    is_between_labels = kinds[-1] in LABELS and not LABELS.isdisjoint(after[:1])
    is_a_list = sentence[index].kind in ("comma", "and")
    return is_a_list and is_between_labels and not is_a_value


def _without_hypothesis_word(clause: Tokens) -> Tokens:
    """Beside another label, "hypothesis" and the h of specific_h name nothing."""
    has_other = any(token.kind in LABELS and not _is_plain_h(token) for token in clause)
    return [t._replace(kind="filler") if has_other and _is_plain_h(t) else t for t in clause]


def _is_plain_h(token: Token) -> bool:
    return token.kind in LABELS and token.text == "h" and token.number is None


def phrases(clause: Tokens) -> Iterator[Tokens]:
    phrase: Tokens = []
    labels: Tokens = []
    before, value_end = "", 0
    for index, token in enumerate(clause):
        if token.kind in LABELS:
            ahead = [t.kind for t in clause[index + 1 : index + 6] if t.kind != "filler"]
            is_new = _starts_a_phrase(token, labels, before, bool(value_end), ahead)
        else:
            is_linked = before in LINKS or before in ("minus", "plus")
            is_new = token.kind in VALUES and bool(value_end) and not is_linked
        if is_new:
            # In "S = <a> drop <b>" the words belong to what follows, in "<a> goes S = <b>" not.
            is_complete = labels and value_end and phrase[value_end - 1].kind in VALUES
            is_label_first = is_complete and labels[0] in phrase[:value_end]
            cut = value_end if is_label_first else len(phrase)
            shared = phrase[value_end:cut] if token.kind in VALUES else []  # Between two values.
            yield phrase[:cut]
            phrase, value_end = [t for t in shared if t.kind not in LABELS] + phrase[cut:], 0
            labels = [t for t in phrase if t.kind in LABELS]
        phrase.append(token)
        if token.kind in LABELS:
            labels.append(token)
        if token.kind in VALUES:
            value_end = len(phrase)
        if token.kind not in ("filler", "open", *_SPACING):
            before = token.kind
    yield phrase


def _starts_a_phrase(
    label: Token, labels: Tokens, before: str, has_value: bool, ahead: Sequence[str]
) -> bool:
    is_last = {*VALUES, "same", "empty", "equals"}.isdisjoint(ahead)
    if has_value:
        return bool(labels) or not is_last
    if not labels or before in ("equals", "is", "comma", "and") or (before == "same" and is_last):
        return False
    is_the_same = label.text == labels[-1].text and None in (label.number, labels[-1].number)
    return not is_the_same
