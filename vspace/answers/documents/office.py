"""What Word and OpenDocument files share: XML parts in a zip file, and equations."""

from io import BytesIO
from typing import Any
from zipfile import ZipFile

from lxml import etree

from vspace.answers.documents.plain import raised
from vspace.errors import InputError

MAX_XML = 20_000_000
"""Bytes of XML that one document may unpack to."""
MAX_LABEL = 100
"""Characters before an item of a list. Each item repeats them."""

Element = Any


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(BytesIO(data))
        self.names = set(self._archive.namelist())
        self._unpacked = 0

    def part(self, name: str) -> Element:
        """The XML of a part. A part that is not there is empty."""
        if name not in self.names:
            return etree.Element("missing")
        self._unpacked += self._archive.getinfo(name).file_size
        if self._unpacked > MAX_XML:
            raise InputError(f"it is past the limit of {MAX_XML:,} bytes of XML in a document.")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(self._archive.read(name), parser)
        if root.getroottree().docinfo.internalDTD is not None:
            etree.strip_elements(root, etree.Entity, with_tail=False)
        return root


def tag(element: Element) -> str:
    """The element's name without its namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    if element is None:
        return {}
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def word_equation(name: str, parts: list[str], settings: dict[str, str]) -> str:
    """One element of a Word equation, from the text of its parts. RTF has the same elements."""
    if name == "d":  # Brackets are settings of the element, and are not in its text.
        inside = settings.get("sepChr", "|").join(parts)
        return settings.get("begChr", "(") + inside + settings.get("endChr", ")")
    if name == "borderBox" and any(
        key.startswith("strike") and value not in ("0", "off", "false")
        for key, value in settings.items()
    ):
        return ""
    if name == "sup":
        return raised("".join(parts))
    if name == "f":
        return ("\n" if settings.get("type") == "noBar" else "/").join(parts)
    if name in ("eqArr", "m", "oMathPara"):
        return "\n".join(parts).replace("&", "")
    if name == "nary":
        return settings.get("chr", "∫") + " ".join(parts)
    return (" " if name == "mr" else "").join(parts)


def mathml(element: Element) -> str:
    """The text of an equation in MathML."""
    name, settings = tag(element), attributes(element)
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if name == "menclose" and "strike" in settings.get("notation", ""):
        return ""
    parts = [mathml(child) for child in element]
    if name == "mfenced":
        inside = settings.get("separators", ",")[:1].join(parts)
        return settings.get("open", "(") + inside + settings.get("close", ")")
    if name in ("msup", "msubsup"):
        parts[-1] = raised(parts[-1])
    if name in ("mi", "mtext") and len(element.text or "") > 1:
        return f" {element.text} "  # Words are set apart by their place, and not by blanks.
    if name == "mspace":
        return " "
    between = {"mtable": "\n", "mtr": " ", "mfrac": "/"}.get(name, "")
    return between.join(parts) if parts else element.text or ""
