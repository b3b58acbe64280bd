"""The words by which people say which boundary they mean, and at which step."""

import re
from typing import NamedTuple

_NOUNS = r"(?:[ _-]?(?:boundar(?:y|ies)|bundary|border|bound|hypothes[ie]s|set|list|h)\b)*+"
_NUMBER = r"[ _]?(?:[\[({](?=\d++[\])}]))?(?P<number>\d{1,5}+)(?!\.\d)[\])}]?"
_NAMES = (
    r"(?P<letter>(?-i:[SGh])|[sg](?=[_\[(]?\d|\s*+[=:])|H(?=[_\[(]?\d|\s*+[=:]))(?:_[a-z]++|[itb]\b)?"
    r"|(?:[a-z]++_)?(?P<S>speci?fic)|(?:[a-z]++_)?(?P<G>gene(?:a?ral|ric))|(?P<h>hypothes[ie]s)"
)
_LABEL = re.compile(
    rf"(?i)(?<![\w'])(?<!find[- ])(?:{_NAMES}){_NOUNS}"
    rf"(?: \(?(?P<again>(?-i:[SGh]))(?![a-z])\)?)?(?:{_NUMBER})?'*+(?![\w'])"
)
_ONE = re.sub(r"\?P<\w+>|^\(\?i\)", lambda m: "?:" if m[0][0] == "?" else "", _LABEL.pattern)
_AND = r"\s*+(?:, and(?= [SGh]_?\d)|[,&/]|and)\s*+"
_EQUALS = r"\s*+(?:==?|equals|[=:]?\s*+(?:is |stays |remains )?(?:the )?same as)\s*+"
CHAIN = re.compile(rf"(?i)(?P<listed>{_ONE}(?:{_AND}{_ONE})*+)(?P<equal>(?:{_EQUALS}{_ONE})*+)")
"""Such as G, "S1, S2" or "S3 = S2"."""

_IN_PASSING = re.compile(
    r"(?i)\b(?:(?<!value )(?<!values )(?<!state )(?<!members )of|from|in|into|to|than|above|below|with|"
    r"against|by|for|under|between|more|less|too|as|if|when|unless|until|whether|removed|dropped|"
    r"discarded|deleted|rejected|old|previous)(?: the| most| our| current)*+ $"
)
REMOVAL = r"remov|drop|discard|delet|reject|eliminated|\blos[et]|inconsistent|\bgoes|leaves|✗|✘|❌"
ASIDE = re.compile(
    rf"(?i){REMOVAL}|cover|consistent|match|except|exclu|without|\badd|candidate(?!.elim)|ations\b|"
    r"\bnot\b|n't|\bwas\b|before|previous|version space|between|predict|classif|\btest|attribute"
)
_AN_UPDATE = re.compile(r"(?i)^\W*+(?:after|once|following)\b|ali[sz]ed?\b|updated|becomes")
_INTRODUCES = re.compile(
    r"(?i)(?:^|[=:→>\d-]|\b(?:is|are|now|becomes?|remains?|stays?|to|be|still|at|as|then|gives?|both|"
    r"unchanged|consists of|contains only|instance))[^\w.]*+$"
)


class Label(NamedTuple):
    name: str
    """S, G or h."""
    number: int | None
    in_words: bool


def labels(chain: str) -> list[Label]:
    found = []
    for match in _LABEL.finditer(chain):
        letter = match["again"] or match["letter"]
        name = letter.upper() if letter else next(name for name in "SGh" if match[name])
        number = int(match["number"]) if match["number"] else None
        found.append(Label(name.replace("H", "h"), number, not letter))
    return found


def is_in_passing(chain: re.Match[str]) -> bool:
    """As in "removed from G:", which does not say what G is."""
    before = chain.string[max(0, chain.start() - 40) : chain.start()]
    return bool(_IN_PASSING.search(before)) and not re.match(
        r"\s*+=", chain.string[chain.end() :][:9]
    )


def introducing(lead: str, chains: list[re.Match[str]], is_title: bool) -> re.Match[str] | None:
    """The labels, if any, whose value the hypotheses after this text are."""
    meant = [chain for chain in chains if not is_in_passing(chain)]
    # In "G has the hypotheses:", the last word is only a noun.
    named = [chain for chain in meant if not re.fullmatch(r"(?i)hypothes[ie]s", chain[0])]
    if not meant or (not named and len(meant) < len(chains)):
        return None
    chain = (named or meant)[-1]
    between = lead[chain.end() :][-200:]
    is_adjective = re.search(r"(?i)(?:ic|al)$", chain[0]) and re.match(
        r",| (?:and|one|enough)", between
    )
    if is_adjective or ASIDE.search(between) and not _AN_UPDATE.search(between):
        return None
    is_short_title = is_title and len(between.split()) < 7 and not between.rstrip().endswith(".")
    return chain if is_short_title or _INTRODUCES.search(between) else None


_EXAMPLE = r"(?:example|instance|row|sample|observation|record|case|tuple|point|ex\b)"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_NO = r"[ :.#=_\[(-]{0,3}(?:(?:no|nr|num|number)[ :.#]{1,3})?"
_HEADING = re.compile(
    rf"""(?ix)\b{_EXAMPLE}s\ \d{{1,5}}(?:\ ?(?:,|-|–|to|and)\ ?(?P<last>\d{{1,5}}))++
    |\b{_EXAMPLE}{_NO}(?P<example>\d{{1,5}})(?![\d.]\d)
    |(?:(?<=after\ )|(?=\d++[a-z]))(?P<nth>\d{{1,5}})(?:st|nd|rd|th)?\ (?:training\ )?{_EXAMPLE}
    |\b(?P<ordinal>{"|".join(_ORDINALS)})\ (?:training\ |data\ )?{_EXAMPLE}
    |(?:^\W*+|after\ |for\ )[xdei]_?(?P<short>\d{{1,5}})\b
    |\b(?:steps?|iteration|iter|round|pass|stage|algorithm|after){_NO}(?P<step>\d{{1,5}})\b
    |^[\s\#(\[]*+(?P<list>\d{{1,5}})(?:[.):\]]|\s*+$)(?!\d)"""
)


def headings(sentence: str, reach: int) -> dict[str, int]:
    """The first number that it gives to an example, a step or a list item, within so many characters."""
    found: dict[str, int] = {}
    for match in _HEADING.finditer(sentence, 0, reach + 30):
        kind = str(match.lastgroup)
        number = _ORDINALS.index(match[kind].lower()) + 1 if kind == "ordinal" else int(match[kind])
        if match.start() < reach:
            found.setdefault(kind if kind in ("step", "list") else "example", number)
    return found
