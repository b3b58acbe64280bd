"""A Word document, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator

from vspace.answers.documents.office import (
    MAX_LABEL,
    Element,
    Package,
    attributes,
    tag,
    word_equation,
)
from vspace.answers.documents.plain import PICTURE, Style, numeral, table
from vspace.errors import InputError

# Fallback repeats what stands beside it, for older programs.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "rt", "phant"}
_PICTURES = {"drawing", "pict", "object", "altChunk", "contentPart", "subDoc"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_MAX_COLUMNS = 64


def read(data: bytes) -> str:
    package = Package(data)
    mains = sorted(name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name))
    if not mains:
        raise InputError(
            "this kind of file is not read, so it needs a person. "
            "Save it as .docx, .odt, PDF or text."
        )
    return _Document(package).text(package.part(mains[0]), Style())


class _Document:
    def __init__(self, package: Package) -> None:
        self._styles = _by("styleId", package.part("word/styles.xml"), "style")
        self._notes = {
            f"{kind}Reference": _by("id", package.part(f"word/{kind}s.xml"), kind)
            for kind in ("footnote", "endnote")
        }
        numbering = package.part("word/numbering.xml")
        self._lists = _by("numId", numbering, "num")
        self._list_styles = _by("abstractNumId", numbering, "abstractNum")
        self._counts: dict[str, dict[int, int]] = {}

    def text(self, element: Element, style: Style) -> str:
        name = tag(element)
        if name in _LEFT_OUT or name.endswith("Pr"):
            return ""
        if name == "t":
            return style.shown(element.text or "")
        if name == "sym":
            symbol = attributes(element)
            return style._replace(font=symbol["font"]).shown(chr(int(symbol["char"], 16)))
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name in _PICTURES:
            return "" if style.is_gone else self._picture(element)
        if name in self._notes:
            note = self._notes[name].pop(attributes(element)["id"], None)
            return "" if note is None else style.shown(f" ({self.text(note, Style()).strip()}) ")
        if name == "p":
            return self._paragraph(element, style)
        if name == "tbl":
            return table(map(self._row, _kept(element, "tr")))
        if name == "r":
            return self._run(element, style)
        if "/math" in element.tag:
            return self._equation(element, style)
        return "".join(self.text(child, style) for child in element)

    def _paragraph(self, paragraph: Element, style: Style) -> str:
        named = list(self._named_styles(_value(paragraph, "pPr/pStyle")))
        for source in named:
            style = _changed(style, _find(source, "rPr"))
        text = "".join(self.text(child, style) for child in paragraph)
        if any(_find(paragraph, f"pPr/rPr/{gone}") is not None for gone in ("del", "moveFrom")):
            return text  # Its end is deleted, so the next paragraph goes on from here.
        label = self._label([paragraph, *reversed(named)])
        return (label + text if text.strip() else style.shown(label)) + "\n"

    def _run(self, run: Element, style: Style) -> str:
        for properties in run.iterfind("{*}rPr"):
            for source in self._named_styles(_value(properties, "rStyle")):
                style = _changed(style, _find(source, "rPr"))
            style = _changed(style, properties)
        return "".join(self.text(child, style) for child in run)

    def _named_styles(self, name: str | None) -> Iterator[Element]:
        """The style and those that it is based on, the most basic one first."""
        chain: dict[str, Element] = {}
        while name is not None and name in self._styles and name not in chain:
            chain[name] = self._styles[name]
            name = _value(chain[name], "basedOn")
        return reversed(chain.values())

    def _label(self, sources: list[Element]) -> str:
        """What Word puts before an item of a list, such as "Step 2:"."""
        number = next(filter(None, (_value(s, "pPr/numPr/numId") for s in sources)), "")
        if number not in self._lists:
            return ""
        depth = int(next(filter(None, (_value(s, "pPr/numPr/ilvl") for s in sources)), 0))
        shared = _value(self._lists[number], "abstractNumId") or ""
        levels = _by("ilvl", self._list_styles.get(shared), "lvl")
        levels |= _by("ilvl", self._lists[number], "lvlOverride/{*}lvl")
        level = levels.get(str(depth))
        if level is None or _value(level, "numFmt") == "bullet":
            return "• "
        counts = self._counts.setdefault(shared, {})
        # Lists of one style count on, unless one says where it starts again.
        restart = _find(
            _by("ilvl", self._lists[number], "lvlOverride").get(str(depth)), "startOverride"
        )
        if restart is not None:
            counts[depth] = int(attributes(restart)["val"]) - 1
            restart.getparent().remove(restart)
        counts[depth] = counts.get(depth, int(_value(level, "start") or 0) - 1) + 1
        for deeper in [d for d in counts if d > depth]:
            del counts[deeper]

        def shown(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            kind = _NUMERALS.get(_value(levels.get(str(at)), "numFmt") or "", "1")
            return numeral(counts.get(at, 1), kind)

        return re.sub(r"%(\d)", shown, (_value(level, "lvlText") or "")[:MAX_LABEL]) + " "

    def _row(self, row: Element) -> list[str | None]:
        cells: list[str | None] = [""] * min(int(_value(row, "trPr/gridBefore") or 0), _MAX_COLUMNS)
        for cell in _kept(row, "tc"):
            merge = _find(cell, "tcPr/vMerge")
            is_merged = merge is not None and attributes(merge).get("val") != "restart"
            cells.append(None if is_merged else self.text(cell, Style()))
            cells += [""] * (min(int(_value(cell, "tcPr/gridSpan") or 1), _MAX_COLUMNS) - 1)
        return cells

    def _equation(self, element: Element, style: Style) -> str:
        name = tag(element)
        properties = _find(element, name + "Pr")
        settings = {
            tag(setting): attributes(setting).get("val", "on")
            for setting in (() if properties is None else properties)
        }
        parts = [self.text(child, style) for child in element if child is not properties]
        is_gone = (
            _changed(style, _find(properties, "ctrlPr/rPr")).is_gone
            or _find(properties, "ctrlPr/del") is not None
        )
        return "".join(parts) if is_gone else word_equation(name, parts, settings)

    def _picture(self, picture: Element) -> str:
        """A text box is read too, but it floats, so its place in the text is not sure."""
        if any("hr" in attributes(shape) for shape in picture):  # A line across the page.
            return ""
        boxes = "".join(self.text(box, Style()) for box in _kept(picture, "txbxContent"))
        return f" {PICTURE} " + (boxes and "\n" + boxes)


def _changed(style: Style, properties: Element) -> Style:
    if properties is None:
        return style
    given = {tag(setting): attributes(setting) for setting in properties}
    if switches := [given[name] for name in ("strike", "dstrike", "vanish") if name in given]:
        is_on = any(switch.get("val") not in ("0", "false", "off") for switch in switches)
        style = style._replace(is_gone=is_on)
    if "vertAlign" in given:
        style = style._replace(is_raised=given["vertAlign"].get("val") == "superscript")
    if "position" in given and "sz" in given:  # Smaller, and moved up or down.
        style = style._replace(is_raised=given["position"]["val"][:1] not in "-0")
    return style._replace(font=given.get("rFonts", {}).get("ascii", style.font))


def _kept(parent: Element, name: str) -> Iterator[Element]:
    """The nearest elements of this name, whatever wraps them, unless they are deleted."""
    for child in parent:
        if tag(child) == name:
            if _find(child, "trPr/del") is None:
                yield child
        elif tag(child) not in _LEFT_OUT:
            yield from _kept(child, name)


def _find(element: Element, path: str) -> Element:
    return None if element is None else element.find("{*}" + path.replace("/", "/{*}"))


def _value(element: Element, path: str) -> str | None:
    return attributes(_find(element, path)).get("val")


def _by(key: str, parent: Element, name: str) -> dict[str, Element]:
    found = () if parent is None else parent.iterfind("{*}" + name)
    return {attributes(element).get(key, ""): element for element in found}
