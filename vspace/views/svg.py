"""SVG elements. Colours are attributes, so any viewer shows them; the page restyles by class."""

from collections.abc import Iterable, Sequence
from html import escape

from vspace.text import printable

INK, MUTED, PAPER, RULE = "#1c2430", "#667080", "#ffffff", "#c9cfd8"
BLUE, PALE_BLUE = "#1558b0", "#dceafd"
ORANGE, PALE_ORANGE = "#b04a00", "#fde6cf"
GREEN, PALE_GREEN = "#17703a", "#dcf3e2"
MONO = "DejaVu Sans Mono, Menlo, Consolas, monospace"
SANS = "DejaVu Sans, Helvetica, Arial, sans-serif"
SIZE = 13
COLUMN = 7.9
"""The width of a character at SIZE."""
LINE = 17
MARGIN = 24


def element(tag: str, content: str = "", **attributes: str | float) -> str:
    """`content` is markup. In a name, _ stands for -, and `kind` for class."""
    texts = (
        f' {"class" if name == "kind" else name.replace("_", "-")}="'
        + (escape(value) if isinstance(value, str) else f"{round(value, 1):g}")
        + '"'
        for name, value in attributes.items()
    )
    return f"<{tag}{''.join(texts)}" + (f">{content}</{tag}>" if content else "/>")


def text(words: str, x: float, y: float, **attributes: str | float) -> str:
    return element("text", escape(printable(words), quote=False), x=x, y=y, **attributes)


def lines(texts: Sequence[str], x: float, y: float, **attributes: str | float) -> str:
    """One text, so that it is found and copied whole, in one line or several."""
    if len(texts) == 1:
        return text(texts[0], x, y, **attributes)
    spans = (
        element("tspan", escape(printable(words), quote=False), x=x, y=y + LINE * number)
        for number, words in enumerate(texts)
    )
    return element("text", "".join(spans), **attributes)


def document(width: float, height: float, caption: str, parts: Iterable[str]) -> str:
    width, height = round(width), round(height)
    frame = [
        element("title", escape(printable(caption))),
        element("rect", kind="paper", width=width, height=height, fill=PAPER),
        text(caption, MARGIN, MARGIN + 6, kind="caption"),
    ]
    return element(
        "svg",
        "\n".join(["", *frame, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        font_family=SANS,
        font_size=SIZE,
        fill=INK,
    )
