"""LaTeX that compiles under pdfLaTeX and LuaLaTeX alike, and drops no character in silence."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from vspace.limits import in_time

_SPECIAL = {c: rf"\char{ord(c)}{{}}" for c in '\\^~"<>|*'} | {c: "\\" + c for c in "#$%&_{}"}
_SPECIAL |= {
    ",": r",\allowbreak{}",
    "-": "-{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "⟨": r"$\langle$",
    "⟩": r"$\rangle$",
}
_LATIN = re.compile("[ -~À-ÖØ-öø-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț]")
_LONGEST_WORD = 28

_ASCII_FONTS = [r"\usepackage[T1]{fontenc}"]
_ASCII_UNICHAR = [
    "% pdfLaTeX has no glyphs beyond the Latin alphabets, so it prints the code point.",
    r"\ifPDFTeX\newcommand{\unichar}[2]{<U+#1>}\else\newcommand{\unichar}[2]{#2}\fi",
]
_FONTS = [
    r"\ifdefined\Umathchar % LuaLaTeX or XeLaTeX, which would lose letters under T1",
    r"  \usepackage{fontspec}",
    r"  \IfFontExistsTF{DejaVu Sans Mono}{\setmonofont{DejaVu Sans Mono}[Scale=0.87]}{}",
    r"\else",
    r"  \usepackage[T1]{fontenc}",
    r"  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}",
    r"\fi",
]
_UNICHAR = [
    "% A character that the font lacks is printed as its code point.",
    r"\def\unichar#1#2{\texttt{<U+#1>}\allowbreak}",
    r"\ifdefined\Umathchar",
    r"  \def\unichar#1#2{\iffontchar\font\numexpr`#2\relax#2\else\texttt{<U+#1>}\allowbreak\fi}",
    r"\fi",
]


def escaped(text: str) -> str:
    words = re.split("(?<=[, ])", unicodedata.normalize("NFC", text))
    return "".join(map(_word, words))


@lru_cache(maxsize=4096)
def _word(word: str) -> str:
    """One that would run into the next column may break at its marks, as small|big may."""
    if len(word) <= _LONGEST_WORD:
        return "".join(map(_character, word))
    return r"\allowbreak{}".join("".join(map(_character, p)) for p in re.split("(?<=[|_-])", word))


def _character(c: str) -> str:
    if c in _SPECIAL or _LATIN.match(c):
        return _SPECIAL.get(c, c)
    return rf"\unichar{{{ord(c):04X}}}{{{c}}}"


def document(preamble: Iterable[str], body: Iterable[str]) -> Iterator[str]:
    """A whole document. One that is all ASCII asks for no fonts but TeX's own."""
    lines = list(in_time(body))
    is_ascii = all(line.isascii() for line in lines)
    yield r"\documentclass{article}"
    yield from _ASCII_FONTS if is_ascii else _FONTS
    yield from preamble
    yield from _ASCII_UNICHAR if is_ascii else _UNICHAR
    yield from (r"\begin{document}", *lines, r"\end{document}")


def fragment(packages: str, body: Iterable[str]) -> Iterator[str]:
    """For \\input in another document, in which it leaves nothing defined."""
    lines = list(in_time(body))
    yield rf"% Needs \usepackage{{{packages}}}."
    yield r"\begingroup"
    if not all(line.isascii() for line in lines):
        yield r"% Under pdfLaTeX, some accented letters need \usepackage[T1]{fontenc} too."
        yield from _UNICHAR
    yield from (*lines, r"\endgroup")
