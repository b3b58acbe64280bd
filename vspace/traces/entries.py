"""Cutting a text into the entries of a trace: each keyword, and what follows it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from vspace._util.notation import QUOTED

_LABEL = r"[SG](?:\s?_?[\d₀-₉]{1,5}+|\[\d{1,5}\])?"
_KEYWORD = re.compile(
    rf"""[\s•*–-]*+(?:step\s*+\d++\s*+[:.]\s*+)?
    (?:(?P<start>initiali[sz]ing\b)
    |(?P<heading>class:)
    |(?P<instance>instance\s*+\d*+\s*+:)
    |(?P<labels>{_LABEL}(?:\s*+,\s*+{_LABEL})*+)\s*+[=:]
    |(?P<converged>(?:version\s*+space\s++(?:has\s++)?)?converged)
    |(?P<collapsed>language\s++is\s++insufficient)
    )\s*+""",
    re.VERBOSE | re.IGNORECASE,
)
_SECOND_BOUNDARY = re.compile(rf"{QUOTED}|(?<=[\]}}>)])[,;]?\s++(?P<next>){_LABEL}\s*+[=:]")
_MORE_MEMBERS = re.compile(r"\s*+(?:and\s|,)?\s*+(?=[\[{<⟨(].*[,?])")
_REMARK = re.compile(r"(?<=[\]}>)])\s++(?:\([\w ]++\)|(?:#|%|//) [^\]}>)]*+)\s*+$")


@dataclass
class Entry:
    kind: str
    """start, heading, instance, S, G, more (members of the boundary above), or a message."""
    line: int
    parts: list[str]
    """Its text, which may be wrapped over several lines."""
    steps: tuple[int, ...] = ()
    """The numbers in labels such as S2, or G0, G1."""
    depth: int = 0

    @property
    def text(self) -> str:
        return "\n".join(self.parts).strip()

    @property
    def is_boundary(self) -> bool:
        return self.kind in ("S", "G", "more")


def entries(text: str) -> list[Entry]:
    found: list[Entry] = []
    last: Entry | None = None
    for number, line in _lines(text):
        if keyword := _KEYWORD.match(line):
            last, line = _entry(keyword, number), line[keyword.end() :]
            found.append(last)
        elif last and _is_wrapped(last, line):
            pass
        elif last and last.is_boundary and (more := _MORE_MEMBERS.match(line)):
            last, line = Entry("more", number, []), line[more.end() :]
            found.append(last)
        else:
            last = None
            continue
        unquoted = re.sub(QUOTED, "", line) if "'" in line or '"' in line else line
        last.depth += sum(map(unquoted.count, "[{")) - sum(map(unquoted.count, "]}"))
        has_remark = last.is_boundary and line[-1:] != "]"
        last.parts.append((_REMARK.sub("", line) if has_remark else line).strip("\t"))
    return found


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. One that holds both S and G counts as two."""
    uncoloured = re.sub(r"\x1b\[[0-9;]*+m", "", text)  # As captured from a terminal.
    for number, line in enumerate(re.split(r"\r\n|\r|\n", uncoloured), 1):
        splits = _SECOND_BOUNDARY.finditer(line) if " G" in line else ()
        if split := next((match for match in splits if match["next"] is not None), None):
            yield from ((number, line[: split.start()]), (number, line[split.start("next") :]))
        elif line.strip():
            yield number, line


def _entry(keyword: re.Match[str], line: int) -> Entry:
    if labels := keyword["labels"]:
        steps = re.findall(r"\d+", unicodedata.normalize("NFKC", labels))
        return Entry(labels[0].upper(), line, [], tuple(map(int, steps)))
    return Entry(str(keyword.lastgroup), line, [])


def _is_wrapped(entry: Entry, line: str) -> bool:
    end = entry.parts[-1].rstrip()
    if entry.kind == "instance":
        return not end or end.endswith(",") or line.lstrip().startswith(",")
    open_member = end.endswith(",") and end[-2:-1] not in ("]", "}", ">", ")")
    return entry.is_boundary and (entry.depth > 0 or not end or open_member)
