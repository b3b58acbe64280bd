"""The words by which people say which boundary they mean."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_NOUNS = r"(?:[\s_-]?(?:bo?undar(?:y|ies)|border|bound|hypothes[ie]s|set|list|h)\b)*+"
_NAME = r"""
    (?P<letter>(?-i:[SGh]) | [sgh](?=[_\[(]?\d|\s*+[=:]))
        (?:_[a-z]++|(?:[itb]|final|initial|init|new)\b)?
    | (?:[a-z]++_)? (?: (?P<S>spe[a-z]{1,2}f[a-z]?[ck] | spec(?=[ _](?:h|bound)))
        | (?P<G>gen[a-z]{1,4}l | generic | gen(?=[ _](?:h|bound))) )
    | (?P<h>hypothes[ie]s)"""
_NUMBER = r"""
    [ _]? (?:[\[({](?=\d++[\])}]))? (?P<number>\d{1,5}+) (?!\.\d)
    (?:(?:[-–,]|\.\.)(?P<last>\d{1,2}+))? [\])}]?"""
_LABEL = re.compile(
    rf"""(?<![\w'])(?<!find[- ]) (?:{_NAME}) {_NOUNS}
    (?:\ \(?(?P<again>(?-i:[SGh]))(?![a-z])\)?)? (?:{_NUMBER})? '*+(?![\w'])""",
    re.IGNORECASE | re.VERBOSE,
)
_ONE = "(?x:" + re.sub(r"\?P<\w+>", "?:", _LABEL.pattern) + ")"
_AND = r"\s*+(?:, and(?= [SGh]_?\d)|[,&/]|and|nor)\s*+"
_EQUALS = r"\s*+(?:==?|equals|[=:]?\s*+(?:is |stays |remains )?(?:the )?same as)\s*+"
_MAY_START = r"\b(?=[sgh]|[a-z]++_)"  # Only for speed.
CHAIN = re.compile(
    rf"(?i){_MAY_START}(?P<listed>{_ONE}(?:{_AND}{_ONE})*+)(?P<equal>(?:{_EQUALS}{_ONE})*+)"
)
"""Such as G, "S1, S2" or "S3 = S2"."""

_IN_PASSING = re.compile(
    r"""\b(?: (?<!value\ )(?<!values\ )(?<!state\ )(?<!members\ )of
    | from|in|on|using|into|to|than|above|below|with|against|by|for|under|between|more|less|too|as
    | if|when|unless|until|whether|removed|dropped|discarded|deleted|rejected|old|previous
    ) (?:\ the|\ most|\ our|\ current)*+\ $""",
    re.IGNORECASE | re.VERBOSE,
)
_A_VERB = re.compile(r"(?i)\b(?!final|initial|both|the\b|sets|boundar)[a-z]++ $")
"""Or a preposition: any word but those that may introduce a list of labels."""
REMOVAL = re.compile(
    r"(?i)remov|drop|discard|delet|reject|eliminated|\blos[et]|inconsistent|\bgoes|leaves|"
    r"except|without|minus"
)
"""The hypotheses near such a word may be ones that leave a boundary."""
IRRELEVANT = re.compile(
    r"(?i)\bwas\b|before|previous|\bold\b|would|version space|between|predict|classif|\btest"
)
"""Those after such a word say nothing of the boundaries at this step."""
REASONING = re.compile(
    rf"{REMOVAL.pattern}|{IRRELEVANT.pattern[4:]}|cover|consistent|match|exclu|\badd|than|"
    r"instead|candidate(?!.elim)|ations\b|\bnot\b|n't|attribute"
)
_AN_UPDATE = re.compile(r"(?i)^\W*+(?:after|once|following)\b|ali[sz]ed?\b|updated|becomes")
_DEFINITION = re.compile(r"(?i)^specific hypothesis [\w ]{,20}(?:consistent|cover)[\w ]+ is\W*+$")
_INTRODUCES = re.compile(
    r"""(?: ^ | [=:→←>\d-] | \b(?:is|are|now|becomes?|remains?|stays?|to|be|still|at|as|then
    |gives?|both|unchanged|consists\ of|contains\ only|instance) ) [^\w.]*+$""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTERWARDS = re.compile(
    rf"(?i)\s*+(?:(?:as|is|are|forms?|on) (?:the |our )?(?:new |final |most )*+|<-+ ?|← ?|\(){_ONE}"
)


class Label(NamedTuple):
    name: str
    """S, G or h."""
    number: int | None
    in_words: bool


@lru_cache(maxsize=1024)
def labels(chain: str) -> tuple[Label, ...]:
    found: list[Label] = []
    for match in _LABEL.finditer(chain + ":"):  # A small s or g is a label only before a sign.
        letter = match["again"] or match["letter"]
        name = letter.upper() if letter else next(name for name in "SGh" if match[name])
        first, last = match["number"], match["last"] or 0
        numbers = range(int(first), max(int(first), int(last)) + 1) if first else [None]
        found += (Label(name.replace("H", "h"), number, not letter) for number in numbers)
    return tuple(found)


def chains_in(text: str) -> Iterator[re.Match[str]]:
    """The comma in "no change in S, G3 = ◊" ends a clause, and joins nothing."""
    for chain in CHAIN.finditer(text):
        start, comma = chain.start(), text.rfind(",", *chain.span("listed"))
        before = CHAIN.fullmatch(text, start, comma) if comma > 0 else None
        after = before and CHAIN.search(text, comma, chain.end() + 2)
        if before and after:
            a, b = labels(before[0])[-1], labels(after[0])[0]
            is_object = _A_VERB.search(text[max(0, start - 40) : start])
            if a.name != b.name and (is_object or a.number != b.number):
                yield from (before, after)
                continue
        yield chain


def is_in_passing(chain: re.Match[str]) -> bool:
    """As in "removed from G:", which does not say what G is."""
    text, (start, end) = chain.string, chain.span()
    is_defined = re.match(r"\s*+(?:=|equal)", text[end : end + 9])
    return bool(_IN_PASSING.search(text[max(0, start - 40) : start])) and not is_defined


def introducing(chains: list[re.Match[str]], is_title: bool) -> re.Match[str] | None:
    """Of the chains in a sentence, the one whose value the hypotheses after it are."""
    meant = [chain for chain in chains if not is_in_passing(chain)]
    # In "G has the hypotheses:", the last word is only a noun.
    named = [chain for chain in meant if not re.fullmatch(r"(?i)hypothes[ie]s", chain[0])]
    if not meant or (not named and len(meant) < len(chains)):
        return None
    chain = (named or meant)[-1]
    between = chain.string[chain.end() :][-200:]
    is_adjective = re.search(r"(?i)(?:ic|al)$", chain[0]) and re.match(",| and| one", between)
    is_sum = chain["equal"] and re.match(r"\s*+[-+\\∖∪]", between)
    is_value = _AN_UPDATE.search(between) or _DEFINITION.search(chain[0] + between)
    if is_adjective or is_sum or (REASONING.search(between) and not is_value):
        return None
    is_short_title = is_title and len(between.split()) < 7 and not between.rstrip().endswith(".")
    return chain if is_short_title or _INTRODUCES.search(between) else None


def label_after(tail: str) -> list[Label]:
    """From "... as the specific boundary", or "... <- G"."""
    match = _AFTERWARDS.match(tail)
    return list(labels(match[0])) if match else []
