"""The words by which people say where in the run they are, or that nothing is left or changed."""

import re
from functools import lru_cache
from typing import Any, NamedTuple


class Cue(NamedTuple):
    """A heading with its numbers, an echoed row with its cells, or a telling phrase."""

    line: int
    kind: str
    value: Any = None


_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_EXAMPLE = r"(?:example|instance|row|sample|observation|record|case|tuple|point|ex\b)"
_NO = r"[\s:.\#=_\[(-]{0,3}(?:(?:no|nr|num|number)[ :.\#]{1,3})?"
_N = r"\d{1,5}+"
# Both patterns are for text in lower case, which is several times as fast as ignoring case.
_HEADING = re.compile(
    rf"""\b(?: (?P<examples>{_EXAMPLE}s\ {_N} (?:\ ?(?:[-–,]|to|and)\ ?{_N})++)
    | {_EXAMPLE}{_NO} (?P<example>{_N}(?!\.\d) | (?:{"|".join(_CARDINALS)})\b)
    | (?:(?<=after\ )|(?={_N}[a-z])) (?P<nth>{_N}) (?:st|nd|rd|th)?\ (?:training\ )?{_EXAMPLE}
    | (?P<ordinal>{"|".join(_ORDINALS)})\s(?:training\s|data\s)?{_EXAMPLE} )
    | (?:^\W*+|after\ |for\ ) [xdei]_?(?P<short>{_N})\b
    | \b(?:steps?|iteration|iter|round|pass|stage|algorithm|after|[it](?=\ ?=)){_NO}(?P<step>{_N})\b
    | ^[\s\#(\[]*+ (?P<list>{_N}) (?:[.):\]]|\s*+$)(?!\d)""",
    re.VERBOSE,
)
_SIGNED = re.compile(rf"(positive|negative) (?:training )?{_EXAMPLE}{_NO}({_N})")
_ANY_NUMBER = re.compile("|".join([r"\d", *_ORDINALS, *_CARDINALS]))
UNCHANGED = (
    r"un(?:changed|affected|modified)|(?:no|not|n't)\s(?:chang|affect|updat|effect)|ditto|n/c\b"
    r"|as\s(?:before|it\swas|they\swere)|untouched|intact|left\salone"
)
_PHRASE = re.compile(
    rf"""^\W*+ (?: (?P<instance>instance\s*+\d*+\s*+:) | (?P<checking>checking:)
        | (?P<converged>(?:version\ ?space\ (?:has\ )?)?converged(?:\ to\ a\ single|\W*+$))
        | (?P<collapsed>language\ is\ insufficient) )
    | \b(?=[a-z]) (?: (?P<initial>initial|start|begin)
    | (?P<final>final|recap|summary|result|answer|conclu|in\ the\ end|learned
        | maximally\ specific\ h)
    | (?P<same>{UNCHANGED}|neither|ignor|skip|same\ as|(?:stays?|remains?)\ (?:the\ same|as)
        | nothing\ (?:chang|happen|to\ |needs|is\ (?:chang|remov)) | no\ need|already)
    | (?P<empty>collaps|empty\ version|no\ consistent|vs\ ?=\ ?[∅ø]
        | (?:space|sets|boundaries|both)\ (?:is|are|became|becomes?)\ (?:now\ )?empty
        | no\ (?:conjunctive\ )?hypothes[ie]s\ (?:is|fits|exists|left|remain|can|found)
        | data\ (?:is|are)\ inconsistent|inconsistent\ (?:training\ )?data) )""",
    re.VERBOSE,
)
_NOT_SO = re.compile(r"\b(?:not|never|if|unless|would|without)\b|n't")


def cues(sentence: str, line: int, reach: int) -> list[Cue]:
    """Its first heading of each kind that starts within `reach`, and then its phrases."""
    return [Cue(line, kind, value) for kind, value in _cues(sentence, reach).items()]


@lru_cache(maxsize=1024)  # Headings repeat, in one answer and across a class.
def _cues(sentence: str, reach: int) -> dict[str, range | None]:
    numbers: dict[str, range] = {}
    sentence = sentence.lower().replace("\xa0", " ")
    has_number = _ANY_NUMBER.search(sentence, 0, reach + 30)
    for match in _HEADING.finditer(sentence, 0, reach + 30) if has_number else ():
        kind = str(match.lastgroup)
        is_a_reference = re.search(r"\b(?:as|than|from) (?:in )?$", sentence[: match.start()])
        if match.start() < reach and not is_a_reference:
            numbers.setdefault(kind if kind in ("step", "list") else "example", _range(match[kind]))
    if "example" in numbers and (signed := _SIGNED.search(sentence)):
        numbers[signed[1]] = _range(signed[2])
    phrases = dict.fromkeys(str(match.lastgroup) for match in _PHRASE.finditer(sentence))
    if numbers:  # As in "Finally, example 5".
        phrases.pop("final", None)
    if "empty" in phrases and _NOT_SO.search(sentence):
        del phrases["empty"]
    return numbers | phrases


def _range(text: str) -> range:
    in_words = [k for names in (_ORDINALS, _CARDINALS) for k, n in enumerate(names, 1) if n == text]
    numbers = in_words or [int(digits) for digits in re.findall(r"\d+", text)]
    return range(max(min(numbers), max(numbers) - 9), max(numbers) + 1)
