"""An OpenDocument text, as LibreOffice saves it, with every tracked change accepted."""

from collections.abc import Iterator

from vspace.answers.documents.office import MAX_LABEL, Element, Package, attributes, mathml, tag
from vspace.answers.documents.plain import PICTURE, Style, numeral, table

# Deleted text is kept in tracked-changes, and comments in annotation.
_LEFT_OUT = {"tracked-changes", "annotation", "note-citation", "ruby-text", "number", "forms"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_HOLD_PARAGRAPHS = {"text", "section", "table-cell", "note", "note-body"}
_MAX_REPEATS = 64


def read(data: bytes) -> str:
    package = Package(data)
    content = package.part("content.xml")
    return _Document(package, content).text(content.find("{*}body/{*}text"), Style())


class _Document:
    def __init__(self, package: Package, content: Element) -> None:
        self._package = package
        self._styles = {
            attributes(style).get("name"): style
            for part in (package.part("styles.xml"), content)
            for style in part.iter("{*}style", "{*}list-style")
        }
        self._counts: dict[tuple[str, int], int] = {}

    def text(self, element: Element, style: Style) -> str:
        name, given = tag(element), attributes(element)
        if name in _LEFT_OUT or given.get("display") == "none":
            return ""
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name == "table":
            return table(self._rows(element))
        if name == "list":
            return "".join(self._items(element, given.get("style-name", ""), 1))
        if ":drawing:" in element.tag:
            return "" if style.is_gone else self._drawing(element)
        if name in ("p", "h", "span", "a"):
            style = self._changed(style, given.get("style-name"))
        text = self._inside(element, style)
        if name == "note":
            return style.shown(f" ({text.strip()}) ")
        return text + "\n" if name in ("p", "h") else text

    def _inside(self, element: Element, style: Style) -> str:
        if tag(element) in _HOLD_PARAGRAPHS:
            return "".join(self.text(child, style) for child in element)
        parts = [_shown(element.text, style)]
        for child in element:
            parts += [self.text(child, style), _shown(child.tail, style)]
        return "".join(parts)

    def _changed(self, style: Style, name: str | None) -> Style:
        given: dict[str, str] = {}
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            given = attributes(self._styles[name].find("{*}text-properties")) | given
            name = attributes(self._styles[name]).get("parent-style-name")
        if "text-line-through-style" in given:
            style = style._replace(is_gone=given["text-line-through-style"] != "none")
        if given.get("display") == "none":
            style = style._replace(is_gone=True)
        if "text-position" in given:
            style = style._replace(
                is_raised=not given["text-position"].startswith(("sub", "-", "0"))
            )
        return style._replace(font=given.get("font-name", style.font).rstrip("0123456789"))

    def _items(self, items: Element, list_style: str, depth: int) -> Iterator[str]:
        """The items of a list, each with its label, such as "Step 2:"."""
        levels = self._styles.get(list_style, ())
        level = next((g for g in map(attributes, levels) if g.get("level") == str(depth)), {})
        given, key = attributes(items), (list_style, depth)
        goes_on = given.get("continue-numbering") == "true" or "continue-list" in given
        if not goes_on or key not in self._counts:
            self._counts[key] = int(level.get("start-value", 1)) - 1
        for item in items:
            if tag(item) == "list-item" and len(item) and tag(item[0]) != "list":
                self._counts[key] = int(attributes(item).get("start-value", self._counts[key] + 1))
                yield _label(level, self._counts[key])
            for child in item:
                if tag(child) == "list":
                    yield from self._items(child, list_style, depth + 1)
                else:
                    yield self.text(child, Style())

    def _rows(self, parent: Element) -> Iterator[list[str | None]]:
        for child in parent:
            if tag(child) == "table-row":
                cells = list(self._cells(child))
                yield from [cells] * _count(child, "number-rows-repeated")
            else:
                yield from self._rows(child)

    def _cells(self, row: Element) -> Iterator[str | None]:
        spanned = 0
        for cell in row:
            text = self.text(cell, Style()) if tag(cell) == "table-cell" else None
            for _ in range(_count(cell, "number-columns-repeated")):
                if text is not None:
                    spanned = _count(cell, "number-columns-spanned")
                    yield text
                else:  # Covered by the cell to its left, or else by the one above.
                    yield "" if spanned > 0 else None
                spanned -= 1

    def _drawing(self, drawing: Element) -> str:
        """An equation, or else a picture with any text in it, whose place is not sure."""
        embedded = drawing.find("{*}object")
        if embedded is not None:
            folder = attributes(embedded).get("href", "").removeprefix("./").rstrip("/")
            equation = embedded[0] if len(embedded) else self._package.part(f"{folder}/content.xml")
            if tag(equation) == "math":
                return mathml(equation)
        boxes = "".join(self.text(block, Style()) for block in _blocks(drawing))
        return f" {PICTURE} " + (boxes.strip() and "\n" + boxes)


def _blocks(drawing: Element) -> Iterator[Element]:
    for child in drawing:
        yield from [child] if tag(child) in ("p", "h", "list", "table") else _blocks(child)


def _label(level: dict[str, str], count: int) -> str:
    if not level.get("num-format"):
        return "• "
    number = numeral(count, level["num-format"])
    return f"{level.get('num-prefix', '')}{number}{level.get('num-suffix', '')}"[:MAX_LABEL] + " "


def _shown(text: str | None, style: Style) -> str:
    """A line end in the XML is only a blank."""
    return style.shown(text.replace("\n", " ")) if text else ""


def _count(element: Element, name: str) -> int:
    return min(int(attributes(element).get(name, 1)), _MAX_REPEATS)
